"""Pairs of answers with a vote, in axy's table or the layout of a public data set."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic_core import from_json

from scorer.errors import AxyError
from scorer.judges.case import Case, Turn
from scorer.magazine import limits
from scorer.magazine.text import fingerprint, well_formed
from scorer.studies.records import DataSet
from scorer.tables.reader import Table, header_key, read_table
from scorer.tables.rows import TableRow, convert_rows, shortened
from scorer.tables.values import as_text, as_typed

A, TIE, B = 1.0, 0.5, 0.0
"""A vote is the share of it that the first answer gets."""
_ENGLISH = frozenset({"the", "of", "and", "to", "is", "that", "for", "with", "you", "what"})
_SCRIPTS = {"ko": "[가-힣]", "ja": "[ぁ-ヿ]", "zh": "[一-鿿]"}
COLUMNS = {
    "question": ["prompt", "질문", "문항", "문제"],
    "answer_a": ["response_a", "답변 A", "답 A", "응답 A", "답변 1"],
    "answer_b": ["response_b", "답변 B", "답 B", "응답 B", "답변 2"],
    "winner": ["vote", "승자", "선택", "우세", "판정"],
    "score_a": ["점수 A"],
    "score_b": ["점수 B"],
    "reference": ["기준 답안", "모범 답안"],
    **{column: [] for column in ("response1", "response2", "label", "scenario")},
}
_SPELLINGS = {
    A: ("a", "1", "model_a", "answer_a", "답변 A"),
    B: ("b", "2", "model_b", "answer_b", "답변 B"),
    TIE: ("tie", "0", "draw", "tie (bothbad)", "both_bad", "tie (inconsistent)", "무승부", "동점"),
}
_VOTES = {header_key(word): vote for vote, words in _SPELLINGS.items() for word in words}
_ONE_HOT = {"winner_model_a": A, "winner_model_b": B, "winner_tie": TIE}


@dataclass(frozen=True)
class VotedPair:
    a: Case
    b: Case
    vote: float
    recorded: float | None = None
    """The vote of a judge whose verdicts are in the file."""
    scores: tuple[float, float] | None = None
    """That judge's scores, if it gave any."""

    @property
    def key(self) -> str:
        return fingerprint(case_key(self.a), case_key(self.b), self.vote)

    @property
    def longer(self) -> float:
        """The vote of 'the longer answer wins', in characters."""
        return vote_by(len(self.a.answer), len(self.b.answer))


def vote_by(first: float, second: float) -> float:
    return TIE if abs(first - second) < 1e-9 else A if first > second else B


def case_key(case: Case) -> str:
    """A hash of the text of a case from a file."""
    return fingerprint(case.question, case.answer, case.reference, case.earlier)


def question_key(case: Case) -> str:
    """What clusters cases: a conversation's first question, whatever its spacing."""
    first = case.earlier[0].question if case.earlier else case.question
    return fingerprint(first.split())


def distinct_cases(pairs: Sequence[VotedPair]) -> list[Case]:
    return list(dict.fromkeys(case for pair in pairs for case in (pair.a, pair.b)))


def sample(pairs: Sequence[VotedPair], limit: int | None, seed: int) -> list[VotedPair]:
    """A seeded sample. It ignores the file's order, and a larger one holds every smaller one."""
    if limit is None or limit >= len(pairs):
        return list(pairs)
    copies: Counter[str] = Counter()

    def ticket(pair: VotedPair) -> str:
        copies[key := pair.key] += 1
        return fingerprint(seed, key, copies[key])

    return sorted(pairs, key=ticket)[:limit]


def language_of(cases: Sequence[Case]) -> str:
    """Korean, Japanese, Chinese or English where the text plainly is, and otherwise `und`."""
    spread = cases[:: len(cases) // 500 + 1]
    text = " ".join(f"{case.question[:300]} {case.answer[:300]}" for case in spread)
    letters = sum(map(str.isalpha, text))
    for code, script in _SCRIPTS.items():
        if len(re.findall(script, text)) > 0.2 * letters:
            return code
    words = text.lower().split()
    return "en" if sum(word in _ENGLISH for word in words) > 0.06 * len(words) else "und"


def data_set_of(
    paths: Sequence[Path],
    cases: Sequence[Case],
    keys: Iterable[str],
    described: Mapping[str, str | None],
) -> DataSet:
    """What the user said of some files, completed from their names and their text."""
    told = {key: well_formed(value) for key, value in described.items() if value}
    name = told.pop("title", None) or well_formed(", ".join(path.stem for path in paths))
    found = {"name": name, "language": language_of(cases), "contents": fingerprint(sorted(keys))}
    return DataSet.model_validate(found | told)


def pairs_data_set(
    paths: Sequence[Path], pairs: Sequence[VotedPair], described: Mapping[str, str | None]
) -> DataSet:
    return data_set_of(paths, distinct_cases(pairs), (pair.key for pair in pairs), described)


def read_pairs(path: Path) -> list[VotedPair]:
    """Every vote in a file, ties included. The layout is told by its columns."""
    return pairs_in(read_table(path, COLUMNS), path)


def pairs_in(table: Table, path: Path) -> list[VotedPair]:
    for needed, convert in _LAYOUTS.items():
        if set(needed) <= set(table.columns):
            return convert_rows(table.rows, convert, "Mistakes in the pairs")
    raise AxyError(
        f"{path}: no pairs among the columns {', '.join(map(shortened, table.columns[:12]))}. "
        "A pairs table needs question, answer_a, answer_b and winner; "
        "the layouts of Chatbot Arena, PandaLM, LLMBar and Auto-J are read too."
    )


def _known_vote(value: object) -> float | None:
    text = as_text(value).strip()
    return None if text.startswith("-") else _VOTES.get(header_key(text[:40]))


def _vote(row: TableRow, column: str) -> float:
    if (vote := _known_vote(row.required(column))) is None:
        raise row.error(f"{column}: {shortened(row.text(column))} is not a, b or tie")
    return vote


def _pair(row: TableRow, a: Case, b: Case, vote: float, **recorded: Any) -> VotedPair:
    """A pair with what the row holds of a judge: two scores, or a column such as `gpt4_winner`."""
    if max(len(a.answer), len(b.answer)) > limits.ANSWER_CHARACTERS:
        raise row.error(f"an answer is past the limit of {limits.ANSWER_CHARACTERS:,} characters")
    first, second = recorded.get("scores") or (row.number("score_a"), row.number("score_b"))
    if first is not None and second is not None:
        return VotedPair(a, b, vote, vote_by(first, second), (first, second))
    named = [_known_vote(v) for k, v in row.cells.items() if k.endswith(("_winner", "_result"))]
    return VotedPair(a, b, vote, next(iter(named), recorded.get("verdict")))


def _cases(row: TableRow, question: str, first: str, second: str) -> tuple[Case, Case]:
    reference = row.text("reference")
    return (
        Case(question, as_typed(row.verbatim(first)), reference),
        Case(question, as_typed(row.verbatim(second)), reference),
    )


def _table(row: TableRow) -> VotedPair:
    cases = _cases(row, row.required("question"), "answer_a", "answer_b")
    return _pair(row, *cases, _vote(row, "winner"))


def _list(row: TableRow, column: str) -> list[Any]:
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


def _conversation(row: TableRow, column: str) -> Case:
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


def _arena(row: TableRow) -> VotedPair:
    a, b = _conversation(row, "conversation_a"), _conversation(row, "conversation_b")
    return _pair(row, a, b, _vote(row, "winner"))


def _flat_arena(row: TableRow) -> VotedPair:
    """Arena's table form: turns as lists, and a column of 0 or 1 for each outcome."""
    a, b = (_last_turn(_list(row, "question"), _list(row, c)) for c in ("answer_a", "answer_b"))
    if len(votes := [vote for column, vote in _ONE_HOT.items() if row.number(column)]) != 1:
        raise row.error(f"exactly one of {', '.join(_ONE_HOT)} has to be 1")
    return _pair(row, a, b, votes[0])


def _pandalm(row: TableRow) -> VotedPair:
    """The vote is that of most annotators, and a tie where there is no majority."""
    question = f"{row.text('instruction')}\n\n{row.text('input')}".strip()
    annotators = [c for c in row.cells if re.fullmatch(r"annotator\d+", c) and row.text(c)]
    votes = [_vote(row, column) for column in annotators or ["annotator1"]]
    vote, count = Counter(votes).most_common(1)[0]
    cases = _cases(row, question, "response1", "response2")
    return _pair(row, *cases, vote if 2 * count > len(votes) else TIE)


def _llmbar(row: TableRow) -> VotedPair:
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


def _auto_j(row: TableRow) -> VotedPair:
    """Its labels count from 0, unlike the others', so its `scenario` column has to be there."""
    if (label := row.number("label")) not in (0, 1, 2):
        raise row.error("label: expected 0 for the first answer, 1 for the second or 2 for a tie")
    cases = _cases(row, row.required("question"), "response1", "response2")
    return _pair(row, *cases, (A, B, TIE)[int(label)])


_LAYOUTS: dict[tuple[str, ...], Callable[[TableRow], VotedPair]] = {
    ("conversation_a", "conversation_b", "winner"): _arena,
    ("question", "answer_a", "answer_b", "winner"): _table,
    ("question", "answer_a", "answer_b", *_ONE_HOT): _flat_arena,
    ("instruction", "response1", "response2", "annotator1"): _pandalm,
    ("input", "output_1", "output_2", "label"): _llmbar,
    ("scenario", "question", "response1", "response2", "label"): _auto_j,
}
