"""Reading votes: axy's pairs table, and the layouts of Chatbot Arena, PandaLM and LLMBar."""

import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic_core import from_json

from scorer.errors import AxyError
from scorer.judges.case import Case, Turn
from scorer.magazine import limits
from scorer.studies.pairs import TIE, A, B, Pair, vote_by
from scorer.tables.reader import Table, header_key, read_table
from scorer.tables.rows import Row, as_text, convert_rows, shortened
from scorer.tables.values import as_typed

COLUMNS = {
    "question": ["prompt", "질문", "문항", "문제"],
    "answer_a": ["response_a", "답변 A", "답 A", "응답 A", "답변 1"],
    "answer_b": ["response_b", "답변 B", "답 B", "응답 B", "답변 2"],
    "winner": ["vote", "승자", "선택", "우세", "판정"],
    "score_a": ["점수 A"],
    "score_b": ["점수 B"],
    "reference": ["기준 답안", "모범 답안"],
}
_SPELLINGS = {
    A: ("a", "1", "model_a", "answer_a", "답변 A"),
    B: ("b", "2", "model_b", "answer_b", "답변 B"),
    TIE: ("tie", "0", "draw", "tie (bothbad)", "both_bad", "tie (inconsistent)", "무승부", "동점"),
}
_VOTES = {header_key(word): vote for vote, words in _SPELLINGS.items() for word in words}
_ONE_HOT = {"winner_model_a": A, "winner_model_b": B, "winner_tie": TIE}


def read_pairs(path: Path) -> list[Pair]:
    """Every vote in a file, ties included. The layout is told by its columns."""
    return pairs_in(read_table(path, COLUMNS), path)


def pairs_in(table: Table, path: Path) -> list[Pair]:
    for needed, convert in _LAYOUTS.items():
        if set(needed) <= set(table.columns):
            return convert_rows(table.rows, convert, "Mistakes in the pairs")
    raise AxyError(
        f"{path}: no pairs among the columns {', '.join(map(shortened, table.columns[:12]))}. "
        "A pairs table needs question, answer_a, answer_b and winner; "
        "the layouts of Chatbot Arena, PandaLM and LLMBar are read too."
    )


def _known_vote(value: object) -> float | None:
    text = as_text(value).strip()
    return None if text.startswith("-") else _VOTES.get(header_key(text[:40]))


def _vote(row: Row, column: str) -> float:
    if (vote := _known_vote(row.required(column))) is None:
        raise row.error(f"{column}: {shortened(row.text(column))} is not a, b or tie")
    return vote


def _pair(row: Row, a: Case, b: Case, vote: float, **recorded: Any) -> Pair:
    """A pair with what the row holds of a judge: two scores, or a column such as `gpt4_winner`."""
    if max(len(a.answer), len(b.answer)) > limits.ANSWER_CHARACTERS:
        raise row.error(f"an answer is past the limit of {limits.ANSWER_CHARACTERS:,} characters")
    first, second = recorded.get("scores") or (row.number("score_a"), row.number("score_b"))
    if first is not None and second is not None:
        return Pair(a, b, vote, vote_by(first, second), (first, second))
    named = [_known_vote(v) for k, v in row.cells.items() if k.endswith(("_winner", "_result"))]
    return Pair(a, b, vote, next(iter(named), recorded.get("verdict")))


def _cases(row: Row, question: str, first: str, second: str) -> tuple[Case, Case]:
    reference = row.text("reference")
    return (
        Case(question, as_typed(row.verbatim(first)), reference),
        Case(question, as_typed(row.verbatim(second)), reference),
    )


def _table(row: Row) -> Pair:
    cases = _cases(row, row.required("question"), "answer_a", "answer_b")
    return _pair(row, *cases, _vote(row, "winner"))


def _list(row: Row, column: str) -> list[Any]:
    """A cell's list, which a CSV file holds as JSON text."""
    value = row.cells.get(column)
    if isinstance(value, str):
        with suppress(ValueError):
            value = from_json(value)
    if not isinstance(value, list) or not value:
        raise row.error(f"{column}: expected a JSON list that is not empty")
    return value


def _content(message: dict[str, Any]) -> str:
    content = message.get("content")
    if isinstance(content, list):
        return "".join(as_text(part.get("text")) for part in content if isinstance(part, dict))
    return as_text(content)


def _conversation(row: Row, column: str) -> Case:
    """The turn that was voted on, which is the last unless `turn` names an earlier one."""
    messages = [message for message in _list(row, column) if isinstance(message, dict)]
    asked, answered = (
        [_content(message) for message in messages if message.get("role") == role]
        for role in ("user", "assistant")
    )
    turn = row.number("turn") or len(answered)
    if not 1 <= turn <= min(len(asked), len(answered)):
        raise row.error(f"{column}: no question and answer for turn {turn or 1:g}")
    return _last_turn(asked[: int(turn)], answered)


def _last_turn(asked: list[Any], answered: list[Any]) -> Case:
    *earlier, last = (
        Turn(*(as_typed(as_text(text)) for text in turn))
        for turn in zip(asked, answered, strict=False)
    )
    return Case(last.question, last.answer, earlier=tuple(earlier))


def _arena(row: Row) -> Pair:
    a, b = _conversation(row, "conversation_a"), _conversation(row, "conversation_b")
    return _pair(row, a, b, _vote(row, "winner"))


def _flat_arena(row: Row) -> Pair:
    """Arena's table form: turns as lists, and a column of 0 or 1 for each outcome."""
    a, b = (_last_turn(_list(row, "question"), _list(row, c)) for c in ("answer_a", "answer_b"))
    if len(votes := [vote for column, vote in _ONE_HOT.items() if row.number(column)]) != 1:
        raise row.error(f"exactly one of {', '.join(_ONE_HOT)} has to be 1")
    return _pair(row, a, b, votes[0])


def _pandalm(row: Row) -> Pair:
    """The vote is that of most annotators, and a tie where there is no majority."""
    question = f"{row.text('instruction')}\n\n{row.text('input')}".strip()
    annotators = [c for c in row.cells if re.fullmatch(r"annotator\d+", c) and row.text(c)]
    votes = [_vote(row, column) for column in annotators or ["annotator1"]]
    vote, count = Counter(votes).most_common(1)[0]
    cases = _cases(row, question, "response1", "response2")
    return _pair(row, *cases, vote if 2 * count > len(votes) else TIE)


def _llmbar(row: Row) -> Pair:
    cases = _cases(row, row.required("input"), "output_1", "output_2")
    match row.cells.get("results"):
        case [*_, {"score_1": [first, *_], "score_2": [second, *_]}]:
            scores = [float(s) if as_text(s).strip().isdecimal() else None for s in (first, second)]
            return _pair(row, *cases, _vote(row, "label"), scores=scores)
        case [*_, {"swap = False": {"winner": first}, "swap = True": {"winner": second}}]:
            votes = {_known_vote(first), _known_vote(second)}
            verdict = None if None in votes else votes.pop() if len(votes) == 1 else TIE
            return _pair(row, *cases, _vote(row, "label"), verdict=verdict)
    return _pair(row, *cases, _vote(row, "label"))


_LAYOUTS: dict[tuple[str, ...], Callable[[Row], Pair]] = {
    ("conversation_a", "conversation_b", "winner"): _arena,
    ("question", "answer_a", "answer_b", "winner"): _table,
    ("question", "answer_a", "answer_b", *_ONE_HOT): _flat_arena,
    ("instruction", "response1", "response2", "annotator1"): _pandalm,
    ("input", "output_1", "output_2", "label"): _llmbar,
}
