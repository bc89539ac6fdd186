"""Matching an answer's figures to those of the reference, by value."""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from scorer.figures.reading import Figure, read_figures


class FigureMatch(NamedTuple):
    """Each value once, and none that the question itself gives."""

    found: tuple[Figure, ...]
    """Those of the facts and the reference that the answer has, as they write them."""
    missed: tuple[Figure, ...]
    others: tuple[Figure, ...]
    """The answer's own."""


def match_figures(question: str, reference: str, facts: Sequence[str], answer: str) -> FigureMatch:
    return match_written(question, reference, facts, read_figures(answer))


def match_written(
    question: str, reference: str, facts: Sequence[str], figures: Iterable[Figure]
) -> FigureMatch:
    """For an answer whose figures have been read already."""
    reference = "\n".join([*facts, reference])
    stated, others = set[int](), []
    for own in _distinct(figures):
        bare = Figure(own.kind, own.value, 0, 0, "", own.unit, own.tolerance)
        positions, is_other = _place(question, reference, bare)
        stated.update(positions)
        others += [own] * is_other
    wanted = _given_and_wanted(question, reference)[1]
    found = tuple(figure for at, figure in enumerate(wanted) if at in stated)
    missed = tuple(figure for at, figure in enumerate(wanted) if at not in stated)
    return FigureMatch(found, missed, tuple(others))


@lru_cache(maxsize=65536)  # The answers to one question repeat each other's figures.
def _place(question: str, reference: str, own: Figure) -> tuple[list[int], bool]:
    """Which of the reference's figures this one states, and whether it is the answer's own."""
    given, wanted = _given_and_wanted(question, reference)
    positions = [at for at, figure in enumerate(wanted) if states(own, figure)]
    return positions, not positions and not any(states(known, own) for known in given + wanted)


@lru_cache(maxsize=4096)
def _given_and_wanted(question: str, reference: str) -> tuple[list[Figure], list[Figure]]:
    given, wanted = _distinct(read_figures(question)), list[Figure]()
    for figure in read_figures(reference):
        if not any(states(known, figure) for known in given + wanted):
            wanted.append(figure)
    return given, wanted


def _distinct(figures: Iterable[Figure]) -> list[Figure]:
    first: dict[object, Figure] = {}
    for figure in figures:
        first.setdefault((figure.kind, figure.unit, figure.value, figure.tolerance), figure)
    return list(first.values())


def states(given: Figure, wanted: Figure) -> bool:
    """Whether one who writes `given` has said `wanted`."""
    a, b = given.value, wanted.value
    if given.kind != wanted.kind:
        return (given.kind == "number" or wanted.kind == "number") and _bare_match(given, wanted)
    if isinstance(a, tuple) and isinstance(b, tuple):
        agree = all(x is None or y is None or x == y for x, y in zip(a, b, strict=True))
        if given.kind != "date":
            return agree
        # A year may be left out before a month and a day, and nothing else may.
        needed = range(1 if b[1] or b[2] else 0, 3)
        return agree and all(a[part] is not None for part in needed if b[part] is not None)
    return given.unit == wanted.unit and _close(given, wanted)


def _bare_match(given: Figure, wanted: Figure) -> bool:
    """An amount, an age or a year may be written as a bare number."""
    if given.kind == "date" and isinstance(given.value, tuple):
        return given.value[0] == wanted.value
    if wanted.kind == "date":
        return wanted.value == (given.value, None, None)
    return bool({"amount", "age"} & {given.kind, wanted.kind}) and _close(given, wanted)


def _close(one: Figure, other: Figure) -> bool:
    a, b = one.value, other.value
    if isinstance(a, tuple) or isinstance(b, tuple):
        return False
    if one.kind != "number" or other.kind != "number":
        a, b = abs(a), abs(b)  # A deduction is written with its minus sign or without.
    return abs(a - b) < max(one.tolerance, other.tolerance) * 0.999 or math.isclose(a, b)
