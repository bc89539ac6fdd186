"""LogicKor's `evaluated/<maker>/<model>/<strategy>.jsonl` files, or its generated ones."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

from scorer.errors import AxyError
from scorer.exchange.imported import (
    NewAnswer,
    NewQuestion,
    ToolRecord,
    ToolResults,
    ToolScore,
    new_thread,
    turn_name,
)
from scorer.tables.files import files_at, read_objects
from scorer.tables.rows import parse
from scorer.tables.values import storable_name

STRATEGIES = ("default", "1-shot", "cot-1-shot")
FAILURE = "Impossible to judge"
TURNS = 2  # LogicKor asks no more, though one of its questions lists a third


class _TurnGrade(ToolRecord):
    judge_message: str | None = None
    judge_score: float | None = None

    def score(self) -> ToolScore:
        message = self.judge_message or ""
        failed = message.lstrip().startswith(FAILURE) and not self.judge_score
        return ToolScore(None if failed else self.judge_score, message)


class _ResultLine(ToolRecord):
    id: str
    category: str = ""
    questions: list[str]
    references: list[str | None] | None = None
    outputs: list[str | None] = []
    query_single: _TurnGrade | None = None
    query_multi: _TurnGrade | None = None

    @property
    def name(self) -> str:
        return f"logickor-{self.id.zfill(2)}"


class _ModelName(NamedTuple):
    maker: str
    name: str


def read(path: Path, score: str | None = None) -> ToolResults:
    questions: dict[tuple[str | None, ...], list[NewQuestion]] = {}
    results: dict[_ModelName, list[tuple[str, _ResultLine]]] = {}
    # Where a model has both, its evaluated file takes the place of its generated one.
    for file in sorted(files_at(path, [".jsonl"]), key=lambda file: "evaluated" in file.parts):
        objects = read_objects(file)
        if file != path and not any("questions" in record for _, record in objects):
            continue
        rows = [(place, parse(_ResultLine, record, place)) for place, record in objects]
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
    return ToolResults("LogicKor", "GPT-4", turns, answers, top=10)


def _contestant(file: Path) -> _ModelName:
    """Only the path names the model. Each prompting strategy is a contestant of its own."""
    file = Path(storable_name(str(file.parent.resolve() / file.name)))
    if file.stem not in STRATEGIES:
        return _ModelName("", file.stem)
    folder = file.parent
    maker = "" if folder.parent.name in ("evaluated", "generated") else folder.parent.name
    return _ModelName(maker, folder.name + ("" if file.stem == "default" else f" ({file.stem})"))


def _answers(place: str, row: _ResultLine, model: str, maker: str) -> list[NewAnswer]:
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
