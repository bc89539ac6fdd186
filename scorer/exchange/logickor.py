"""LogicKor's `evaluated/<maker>/<model>/<strategy>.jsonl` files, or its generated ones."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

from scorer.errors import AxyError
from scorer.exchange.incoming import (
    Foreign,
    NewAnswer,
    NewQuestion,
    Run,
    Score,
    new_thread,
    turn_name,
)
from scorer.tables.folders import files_at
from scorer.tables.json_files import read_objects
from scorer.tables.rows import parse
from scorer.tables.values import storable_name

STRATEGIES = ("default", "1-shot", "cot-1-shot")
FAILURE = "Impossible to judge"
TURNS = 2  # LogicKor asks no more, though one of its questions lists a third


class _Judgment(Foreign):
    judge_message: str | None = None
    judge_score: float | None = None

    def score(self) -> Score:
        message = self.judge_message or ""
        failed = message.lstrip().startswith(FAILURE) and not self.judge_score
        return Score(None if failed else self.judge_score, message)


class _Row(Foreign):
    id: str
    category: str = ""
    questions: list[str]
    references: list[str | None] | None = None
    outputs: list[str | None] = []
    query_single: _Judgment | None = None
    query_multi: _Judgment | None = None

    @property
    def name(self) -> str:
        return f"logickor-{self.id.zfill(2)}"


class _Contestant(NamedTuple):
    maker: str
    name: str


def read(path: Path, score: str | None = None) -> Run:
    questions: dict[tuple[str | None, ...], list[NewQuestion]] = {}
    results: dict[_Contestant, list[tuple[str, _Row]]] = {}
    # Where a model has both, its evaluated file takes the place of its generated one.
    for file in sorted(files_at(path, [".jsonl"]), key=lambda file: "evaluated" in file.parts):
        objects = read_objects(file)
        if file != path and not any("questions" in record for _, record in objects):
            continue
        rows = [(place, parse(_Row, record, place)) for place, record in objects]
        for place, row in rows:
            references = row.references or []
            if (key := (row.id, row.category, *row.questions, *references)) not in questions:
                questions[key] = new_thread(
                    place, row.name, row.category, row.questions[:TURNS], references
                )
        if any(row.outputs for _, row in rows):
            results[_contestant(file)] = rows
    if not questions:
        raise AxyError(f"{path}: no LogicKor questions or results (.jsonl) here")
    shared = Counter(contestant.name.lower() for contestant in results)
    answers = [
        answer
        for (maker, name), rows in results.items()
        for place, row in rows
        for answer in _answers(
            place, row, f"{maker}/{name}" if shared[name.lower()] > 1 else name, maker
        )
    ]
    turns = sorted(
        (t for thread in questions.values() for t in thread), key=lambda t: t.question.id
    )
    return Run("LogicKor", "GPT-4", turns, answers, top=10)


def _contestant(file: Path) -> _Contestant:
    """Only the path names the model. Each prompting strategy is a contestant of its own."""
    file = Path(storable_name(str(file.parent.resolve() / file.name)))
    if file.stem not in STRATEGIES:
        return _Contestant("", file.stem)
    folder = file.parent
    maker = "" if folder.parent.name in ("evaluated", "generated") else folder.parent.name
    return _Contestant(maker, folder.name + ("" if file.stem == "default" else f" ({file.stem})"))


def _answers(place: str, row: _Row, model: str, maker: str) -> list[NewAnswer]:
    judgments = dict(enumerate((row.query_single, row.query_multi)))
    return [
        NewAnswer(
            place,
            model,
            turn_name(row.name, turn),
            {"failure": "LogicKor recorded no output"} if text is None else {"text": text},
            {"maker": maker},
            judgment.score() if (judgment := judgments.get(turn)) else None,
        )
        for turn, text in enumerate(row.outputs)
    ]
