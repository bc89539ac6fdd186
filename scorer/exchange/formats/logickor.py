"""LogicKor's `evaluated/<maker>/<model>/<strategy>.jsonl` or `results/judge_<model>.jsonl`.

Every file repeats the questions, and where they disagree the commonest wording is the question.
"""

from collections import Counter, defaultdict
from difflib import SequenceMatcher
from itertools import chain
from pathlib import Path
from statistics import mode
from typing import NamedTuple

from scorer.errors import AxyError
from scorer.exchange.imported import (
    NewAnswer,
    NewQuestion,
    ToolId,
    ToolRecord,
    ToolResults,
    ToolScore,
    new_thread,
    turn_name,
)
from scorer.magazine.text import nfc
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
    id: ToolId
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


def read(path: Path, score: str | None) -> ToolResults:
    """LogicKor records one score, so there is none to choose."""
    copies: dict[str, list[tuple[str, _ResultLine]]] = defaultdict(list)
    outputs: dict[_ModelName, list[tuple[str, _ResultLine]]] = {}
    for file in files_at(path, [".jsonl"]):
        objects = read_objects(file)
        if file != path and not any("questions" in record for _, record in objects):
            continue
        rows = [(place, parse(_ResultLine, record, place)) for place, record in objects]
        for place, row in rows:
            copies[row.name].append((place, row))
        # Where a model has both, its graded file takes the place of its generated one.
        if any(row.outputs for _, row in rows) and (
            _contestant(file) not in outputs or any(row.query_single for _, row in rows)
        ):
            outputs[_contestant(file)] = rows
    if not copies:
        raise AxyError(f"{path}: no LogicKor questions or results (.jsonl) here")
    threads = {name: _thread(rows) for name, rows in sorted(copies.items())}
    results = ToolResults("LogicKor", "GPT-4", list(chain(*threads.values())), [], top=10)
    shared = Counter(contestant.name.lower() for contestant in outputs)
    for (maker, name), rows in outputs.items():
        model = f"{maker}/{name}" if shared[name.lower()] > 1 else name
        for place, row in rows:
            prompts = [new.question.prompt for new in threads[row.name]]
            if all(map(_is_rewording, row.questions, prompts)):
                results.answers += _answers(place, row, model, maker)
            else:
                results.notes.append(f"{place} was left out: it answers another {row.name}.")
    return results


def _thread(copies: list[tuple[str, _ResultLine]]) -> list[NewQuestion]:
    """The commonest version. Among equals, that of the question file, and else the shortest."""
    copies.sort(key=lambda copy: (bool(copy[1].outputs), sum(map(len, copy[1].questions))))
    rows = [row for _, row in copies]
    prompts = mode(tuple(row.questions[:TURNS]) for row in rows)
    references = mode(tuple(row.references or ()) for row in rows)
    category = mode(row.category for row in rows)
    return new_thread(copies[0][0], rows[0].name, category, prompts, references)


def _is_rewording(asked: str, prompt: str) -> bool:
    texts = nfc(asked)[:2000], nfc(prompt)[:2000]
    return asked == prompt or SequenceMatcher(None, *texts).ratio() > 0.5


def _contestant(file: Path) -> _ModelName:
    """Only the path names the model. Each prompting strategy is a contestant of its own."""
    file = Path(storable_name(str(file.parent.resolve() / file.name)))
    if file.stem not in STRATEGIES:
        return _ModelName("", file.stem.removeprefix("judge_"))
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
            row.questions[turn] if turn < len(row.questions) else "",
        )
        for turn, text in enumerate(row.outputs)
    ]
