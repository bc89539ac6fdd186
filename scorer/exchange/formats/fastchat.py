"""The question, answer and single-judgment files of FastChat, and of Arena-Hard, which follows it.

Of repeated records the last counts.
"""

import datetime
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import BeforeValidator, Field, PositiveInt

from scorer.errors import AxyError
from scorer.exchange.formats import chat
from scorer.exchange.imported import (
    NewAnswer,
    NewQuestion,
    ToolId,
    ToolRecord,
    ToolResults,
    ToolScore,
    chosen_score,
    date_of,
    new_thread,
    thread_name,
    turn_name,
)
from scorer.tables.files import files_at, read_objects
from scorer.tables.rows import parse
from scorer.tables.values import same_text, storable_name

API_FAILURE = "$ERROR$"


def _turn_text(turn: object) -> object:
    """Arena-Hard wraps a turn's text in `content`, and an answer's again in `answer`."""
    for key in ("content", "answer"):
        if isinstance(turn, dict) and key in turn:
            turn = turn[key]
    return turn


def _as_fastchat(record: dict[str, Any]) -> dict[str, Any]:
    """A record of Arena-Hard v2 under FastChat's keys. Any other stays as it is."""
    if "uid" in record:
        record = {"question_id": record["uid"]} | record
    if "prompt" in record:
        return {"turns": [record["prompt"]]} | record
    if chat.is_conversation(messages := record.get("messages")):
        turns: list[object] = [message for message in messages if message["role"] == "assistant"]
        return {"model_id": record.get("model"), "choices": [{"turns": turns or [None]}]} | record
    return record


class _QuestionLine(ToolRecord):
    question_id: ToolId
    category: str | None = None
    turns: list[Annotated[str, BeforeValidator(_turn_text)]]
    reference: list[str | None] | None = None


class _AnswerTurns(ToolRecord):
    turns: list[Annotated[str | None, BeforeValidator(_turn_text)]]


class _AnswerLine(ToolRecord):
    question_id: ToolId
    model_id: str | None = None
    choices: list[_AnswerTurns] = Field(min_length=1)
    tstamp: datetime.datetime | None = None


class _JudgmentLine(ToolRecord):
    question_id: ToolId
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


class _TurnKey(NamedTuple):
    model: str
    question_id: str
    turn: int
    """From 0."""


_Judgments = dict[_TurnKey, tuple[str, _JudgmentLine]]  # each with its place
_Exchanges = dict[_TurnKey, tuple[str, str]]  # a question and its answer


@dataclass
class _Records:
    """Records by kind, which their keys tell, each with its place."""

    questions: dict[str, tuple[str, _QuestionLine]] = field(default_factory=dict)
    references: dict[str, list[str | None]] = field(default_factory=dict)
    answers: list[tuple[str, Path, _AnswerLine]] = field(default_factory=list)
    judgments: list[tuple[str, _JudgmentLine]] = field(default_factory=list)
    pairs: int = 0

    def read(self, file: Path) -> None:
        for place, line in read_objects(file):
            record = _as_fastchat(line)
            if "choices" in record and file.parent.name == "reference_answer":
                answer = parse(_AnswerLine, record, place)
                self.references[answer.question_id] = answer.choices[0].turns
            elif "choices" in record:
                self.answers.append((place, file, parse(_AnswerLine, record, place)))
            elif record.keys() & {"model_1", "games"}:
                self.pairs += 1
            elif record.keys() & {"score", "judgment"}:
                self.judgments.append((place, parse(_JudgmentLine, record, place)))
            elif "turns" in record:
                question = parse(_QuestionLine, record, place)
                self.questions[question.question_id] = place, question


def read(path: Path, score: str | None) -> ToolResults:
    files = _Records()
    for file in files_at(path, [".jsonl"]):
        files.read(file)
    if not files.questions and (files.answers or files.judgments):
        _read_questions_nearby(files, path.resolve())
    results = ToolResults("FastChat", "unknown", [], [], top=10, bottom=1)
    judgments = _judgments(files, score, results)
    judged = _judged_exchanges(judgments)
    results.questions = _questions(files, judgments, judged, results)
    if not results.questions:
        raise AxyError(f"{path}: no FastChat question file (question.jsonl) here")
    results.answers = _answers(files, judgments, judged)
    if files.pairs:
        results.notes.append(f"Pair judgments give no score, and were left out: {files.pairs:,}.")
    return results


def _read_questions_nearby(files: _Records, path: Path) -> None:
    """An answer or judgment file has its question file beside it, or one folder up."""
    for folder in path.parents[: 2 if path.is_file() else 1]:
        for file in sorted(folder.glob("question*.jsonl")):
            if not files.questions and file != path:
                files.read(file)


def _judgments(files: _Records, wanted: str | None, results: ToolResults) -> _Judgments:
    if not files.judgments:
        return {}
    judges = Counter(judgment.judge_name for _, judgment in files.judgments)
    results.judge = chosen_score([name for name, _ in judges.most_common()], wanted, results)
    last: _Judgments = {}
    # A grade outlasts a failure, whichever came later.
    for place, judgment in sorted(files.judgments, key=lambda entry: not entry[1].failed):
        if judgment.judge_name == results.judge:
            key = _TurnKey(judgment.model, judgment.question_id, judgment.turn - 1)
            last[key] = place, judgment
    if repeated := judges[results.judge] - len(last):
        results.notes.append(f"Repeated judgments, of which the last grade counts: {repeated:,}.")
    return last


def _judged_exchanges(judgments: _Judgments) -> _Exchanges:
    """The question and the answer that each judge's prompt quotes."""
    judged: _Exchanges = {}
    for key in sorted(judgments, key=lambda key: key.turn):
        first = judged.get(key._replace(turn=0))
        quoted = exchanges(judgments[key][1].user_prompt or "", first[1] if first else None)
        if len(quoted) == key.turn + 1:
            for turn, exchange in enumerate(quoted):
                judged.setdefault(key._replace(turn=turn), exchange)
    return judged


def _questions(
    files: _Records, judgments: _Judgments, judged: _Exchanges, results: ToolResults
) -> list[NewQuestion]:
    """The question file's, or for want of one those that the judge's prompts quote."""
    quoted = {(key.question_id, key.turn): question for key, (question, _) in judged.items()}
    questions = dict(files.questions)
    for key, (place, _) in judgments.items():
        if key.question_id not in questions and (key.question_id, 0) in quoted:
            turns = [quoted[k] for turn in (0, 1) if (k := (key.question_id, turn)) in quoted]
            question = _QuestionLine(question_id=key.question_id, turns=turns)
            questions[key.question_id] = place, question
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
        results.notes.append(
            f"The judge was shown other wording than the question file's for {reworded} turns. "
            "The question file's was kept."
        )
    return [new for thread in threads.values() for new in thread]


def _answers(files: _Records, judgments: _Judgments, judged: _Exchanges) -> list[NewAnswer]:
    """The answer files' texts, or for want of one the text that the judge's prompt quotes."""
    judged_models = {key.model for key in judgments}
    stems = defaultdict(set)
    for _, file, answer in files.answers:
        stems[answer.model_id].add(file.stem)
    found: dict[tuple[_TurnKey, int], tuple[str, dict[str, Any]]] = {}
    for place, file, answer in files.answers:
        # Judgments name a model after its answer file, and two files may share a `model_id`.
        stem = storable_name(file.stem)
        by_file = stem in judged_models or len(stems[answer.model_id]) > 1
        model = stem if by_file else answer.model_id or stem
        for repeat, choice in enumerate(answer.choices):
            for turn, text in enumerate(choice.turns):
                keys = _text_keys(text) | {"date": date_of(answer.tstamp), "repeat": repeat}
                slot = _TurnKey(model, answer.question_id, turn), repeat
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


def _score(
    judgment: _JudgmentLine, quoted: tuple[str, str] | None, keys: dict[str, Any]
) -> ToolScore:
    date, reason = date_of(judgment.tstamp), judgment.judgment or ""
    if judgment.failed:
        return ToolScore(None, f"FastChat could not read a score. {reason}", date)
    shown = quoted[1].strip() if quoted else ""
    if shown == API_FAILURE or shown not in keys.get("text", ""):
        return ToolScore(None, "The judge was shown another answer than the answer file's.", date)
    return ToolScore(judgment.score, reason, date)


# The parts of a judge's prompt, in MT-Bench's wording or KoMT-Bench's.
_USER = re.compile(r"\n\n### (?:User|사용자):\n")
_ASSISTANT = re.compile(r"\n\n### (?:Assistant|어시스턴트) A:\n")
_CONVERSATION = re.compile(
    r"<\|(?:The Start of Assistant A's Conversation with User|어시스턴트 A와 [^|\n]*시작)\|>"
)
_QUESTION = re.compile(r"^\[(?:Question|사용자 질문)\]\n", re.MULTILINE)
_REFERENCE = re.compile(r"\n\n\[(?:The Start of Reference Answer|참조용 답변 시작)\]\n")
_ANSWER = re.compile(r"\n\[(?:The Start of Assistant's Answer|어시스턴트 답변 시작)\]\n")


def exchanges(prompt: str, first_answer: str | None = None) -> list[tuple[str, str]]:
    """Each turn's question and answer, or nothing if the prompt has another form.

    A first answer may itself hold the markers between turns, so it is given where known.
    """
    body, _, closing = prompt.rstrip().rpartition("\n")
    if closing.startswith("<|") and (opening := _CONVERSATION.search(body)):
        return _two_turns(body[opening.end() :].removesuffix("\n"), first_answer or "")
    if closing.startswith("[") and (answer := _ANSWER.search(body + "\n")):
        question = _QUESTION.split(body[: answer.start()], 1)[-1]
        return [(_REFERENCE.split(question, 1)[0].strip(), body[answer.end() :])]
    return []


def _two_turns(conversation: str, first_answer: str) -> list[tuple[str, str]]:
    if not (opening := _USER.match(conversation)) or not (reply := _ASSISTANT.search(conversation)):
        return []
    known = len(first_answer) if conversation.startswith(first_answer, reply.end()) else 0
    follow_up = _USER.search(conversation, reply.end() + known)
    if not follow_up or not (last := _ASSISTANT.search(conversation, follow_up.end())):
        return []
    return [
        (
            conversation[opening.end() : reply.start()],
            conversation[reply.end() : follow_up.start()],
        ),
        (conversation[follow_up.end() : last.start()], conversation[last.end() :]),
    ]
