"""FastChat's question, answer and single-judgment files. Of repeated records the last counts."""

import datetime
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import Field, PositiveInt

from scorer.errors import AxyError
from scorer.exchange.fastchat_prompts import exchanges
from scorer.exchange.incoming import (
    Foreign,
    NewAnswer,
    NewQuestion,
    Run,
    Score,
    chosen,
    day,
    new_thread,
    thread_name,
    turn_name,
)
from scorer.exchange.merging import same_text
from scorer.tables.folders import files_at
from scorer.tables.json_files import read_objects
from scorer.tables.rows import parse
from scorer.tables.values import storable_name

API_FAILURE = "$ERROR$"


class _Question(Foreign):
    question_id: str
    category: str | None = None
    turns: list[str]
    reference: list[str | None] | None = None


class _Choice(Foreign):
    turns: list[str | None]


class _Answer(Foreign):
    question_id: str
    model_id: str | None = None
    choices: list[_Choice] = Field(min_length=1)
    tstamp: datetime.datetime | None = None


class _Judgment(Foreign):
    question_id: str
    model: str
    judge: list[str] | str = "unknown"
    user_prompt: str | None = None
    judgment: str | None = None
    score: float | None
    turn: PositiveInt = 1
    tstamp: datetime.datetime | None = None

    @property
    def judge_name(self) -> str:
        return self.judge if isinstance(self.judge, str) else next(iter(self.judge), "unknown")

    @property
    def failed(self) -> bool:
        return self.score is None or self.score < 0


class _Turn(NamedTuple):
    model: str
    question_id: str
    turn: int
    """From 0."""


@dataclass
class _Files:
    """Records by kind, which their keys tell, each with its place."""

    questions: dict[str, tuple[str, _Question]] = field(default_factory=dict)
    references: dict[str, list[str | None]] = field(default_factory=dict)
    answers: list[tuple[str, Path, _Answer]] = field(default_factory=list)
    judgments: list[tuple[str, _Judgment]] = field(default_factory=list)
    pairs: int = 0

    def read(self, file: Path) -> None:
        for place, record in read_objects(file):
            if "choices" in record and file.parent.name == "reference_answer":
                answer = parse(_Answer, record, place)
                self.references[answer.question_id] = answer.choices[0].turns
            elif "choices" in record:
                self.answers.append((place, file, parse(_Answer, record, place)))
            elif "model_1" in record:
                self.pairs += 1
            elif record.keys() & {"score", "judgment"}:
                self.judgments.append((place, parse(_Judgment, record, place)))
            elif "turns" in record:
                question = parse(_Question, record, place)
                self.questions[question.question_id] = place, question


def read(path: Path, score: str | None = None) -> Run:
    files = _Files()
    for file in files_at(path, [".jsonl"]):
        files.read(file)
    if not files.questions and (files.answers or files.judgments):
        _read_questions_nearby(files, path.resolve())
    run = Run("FastChat", "unknown", [], [], top=10, bottom=1)
    judgments = _judgments(files, score, run)
    judged = _judged_exchanges(judgments)
    run.questions = _questions(files, judgments, judged, run)
    if not run.questions:
        raise AxyError(f"{path}: no FastChat question file (question.jsonl) here")
    run.answers = _answers(files, judgments, judged)
    if files.pairs:
        run.notes.append(f"Pair judgments give no score, and were left out: {files.pairs:,}.")
    return run


def _read_questions_nearby(files: _Files, path: Path) -> None:
    """An answer or judgment file has its question file beside it, or one folder up."""
    for folder in path.parents[: 2 if path.is_file() else 1]:
        for file in sorted(folder.glob("question*.jsonl")):
            if not files.questions and file != path:
                files.read(file)


def _judgments(files: _Files, wanted: str | None, run: Run) -> dict[_Turn, tuple[str, _Judgment]]:
    if not files.judgments:
        return {}
    judges = Counter(judgment.judge_name for _, judgment in files.judgments)
    run.judge = chosen([name for name, _ in judges.most_common()], wanted, run)
    last: dict[_Turn, tuple[str, _Judgment]] = {}
    # A grade outlasts a failure, whichever came later.
    for place, judgment in sorted(files.judgments, key=lambda entry: not entry[1].failed):
        if judgment.judge_name == run.judge:
            last[_Turn(judgment.model, judgment.question_id, judgment.turn - 1)] = place, judgment
    if repeated := judges[run.judge] - len(last):
        run.notes.append(f"Repeated judgments, of which the last grade counts: {repeated:,}.")
    return last


def _judged_exchanges(
    judgments: dict[_Turn, tuple[str, _Judgment]],
) -> dict[_Turn, tuple[str, str]]:
    """The question and the answer that each judge's prompt quotes."""
    judged: dict[_Turn, tuple[str, str]] = {}
    for key in sorted(judgments, key=lambda key: key.turn):
        first = judged.get(key._replace(turn=0))
        quoted = exchanges(judgments[key][1].user_prompt or "", first[1] if first else None)
        if len(quoted) == key.turn + 1:
            for turn, exchange in enumerate(quoted):
                judged.setdefault(key._replace(turn=turn), exchange)
    return judged


def _questions(
    files: _Files,
    judgments: dict[_Turn, tuple[str, _Judgment]],
    judged: dict[_Turn, tuple[str, str]],
    run: Run,
) -> list[NewQuestion]:
    """The question file's, or for want of one those that the judge's prompts quote."""
    quoted = {(key.question_id, key.turn): question for key, (question, _) in judged.items()}
    questions = dict(files.questions)
    for key, (place, _) in judgments.items():
        if key.question_id not in questions and (key.question_id, 0) in quoted:
            turns = [quoted[k] for turn in (0, 1) if (k := (key.question_id, turn)) in quoted]
            questions[key.question_id] = place, _Question(question_id=key.question_id, turns=turns)
    threads = {
        key: new_thread(
            place,
            thread_name(key),
            question.category or "",
            question.turns,
            question.reference or files.references.get(key, []),
        )
        for key, (place, question) in questions.items()
    }
    if reworded := sum(
        not same_text(quoted.get((key, turn), new.question.prompt), new.question.prompt)
        for key, thread in threads.items()
        for turn, new in enumerate(thread)
    ):
        run.notes.append(
            f"The judge was shown other wording than the question file's for {reworded} turns. "
            "The question file's was kept."
        )
    return [new for thread in threads.values() for new in thread]


def _answers(
    files: _Files,
    judgments: dict[_Turn, tuple[str, _Judgment]],
    judged: dict[_Turn, tuple[str, str]],
) -> list[NewAnswer]:
    """The answer files' texts, or for want of one the text that the judge's prompt quotes."""
    judged_models = {key.model for key in judgments}
    found: dict[tuple[_Turn, int], tuple[str, dict[str, Any]]] = {}
    for place, file, answer in files.answers:
        # Judgments name a model after its answer file, and not after `model_id`.
        stem = storable_name(file.stem)
        model = stem if stem in judged_models else answer.model_id or stem
        for repeat, choice in enumerate(answer.choices):
            for turn, text in enumerate(choice.turns):
                keys = _text_keys(text) | {"date": day(answer.tstamp), "repeat": repeat}
                slot = _Turn(model, answer.question_id, turn), repeat
                if "text" in keys or slot not in found:
                    found[slot] = place, keys
    for key, (place, _) in judgments.items():
        for shown in (key, key._replace(turn=0)):
            if shown in judged:
                found.setdefault((shown, 0), (place, _text_keys(judged[shown][1])))
        if (key, 0) not in found:
            raise AxyError(
                f"{place}: no answer of '{key.model}' to question {key.question_id}, in an answer "
                "file or inside `user_prompt`; name the folder that holds model_answer/ too"
            )
    return [
        NewAnswer(
            place,
            key.model,
            turn_name(thread_name(key.question_id), key.turn),
            keys,
            score=_score(judgments[key][1], judged.get(key), keys) if key in judgments else None,
        )
        for (key, _), (place, keys) in found.items()
    ]


def _text_keys(text: str | None) -> dict[str, Any]:
    if text is None or text.strip() == API_FAILURE:
        return {"failure": "FastChat recorded an API failure"}
    return {"text": text}


def _score(judgment: _Judgment, quoted: tuple[str, str] | None, keys: dict[str, Any]) -> Score:
    date, reason = day(judgment.tstamp), judgment.judgment or ""
    if judgment.failed:
        return Score(None, f"FastChat could not read a score. {reason}", date)
    if quoted and (
        quoted[1].strip() == API_FAILURE or quoted[1].strip() not in keys.get("text", "")
    ):
        return Score(None, "The judge was shown another answer than the answer file's.", date)
    return Score(judgment.score, reason, date)
