"""Pairs of answers with a vote on which is better."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from scorer.judges.case import Case
from scorer.magazine.text import fingerprint, well_formed
from scorer.studies.records import DataSet

A, TIE, B = 1.0, 0.5, 0.0
"""A vote is the share of it that the first answer gets."""
_ENGLISH = frozenset({"the", "of", "and", "to", "is", "that", "for", "with", "you", "what"})
_SCRIPTS = {"ko": "[가-힣]", "ja": "[ぁ-ヿ]", "zh": "[一-鿿]"}


@dataclass(frozen=True)
class Pair:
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


def distinct_cases(pairs: Sequence[Pair]) -> list[Case]:
    return list(dict.fromkeys(case for pair in pairs for case in (pair.a, pair.b)))


def sample(pairs: Sequence[Pair], limit: int | None, seed: int) -> list[Pair]:
    """A seeded sample. It ignores the file's order, and a larger one holds every smaller one."""
    if limit is None or limit >= len(pairs):
        return list(pairs)
    copies: dict[str, int] = {}

    def ticket(pair: Pair) -> str:
        key = pair.key
        copies[key] = copies.get(key, 0) + 1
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
    paths: Sequence[Path], pairs: Sequence[Pair], described: Mapping[str, str | None]
) -> DataSet:
    return data_set_of(paths, distinct_cases(pairs), (pair.key for pair in pairs), described)
