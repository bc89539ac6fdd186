"""The grades that a person should check, each with its evidence, the most suspect first."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain
from statistics import fmean
from typing import Any, Literal, NamedTuple

from scorer import workers
from scorer.editorial.draft import Draft
from scorer.editorial.score import case_of
from scorer.figures import Figure, FigureMatch, match_figures, states, texts_of
from scorer.judges.case import Case
from scorer.judges.judge import settle
from scorer.judges.precedents import FEWEST_FOR_WORKERS, expected_grades
from scorer.magazine.cell import Cell
from scorer.magazine.records import CellKey
from scorer.results.points import score_levels
from scorer.results.summary import Results
from scorer.thinking import split_thinking

# Points from its precedents or the second coder, or of a judge's own doubt, that list a grade.
SUSPECT_POINTS = 15
# Where precedents predict grades poorly, a gap also has to be this many times the usual one,
# though never more than SURE_POINTS.
SUSPECT_DEVIATIONS, SURE_POINTS = 2, 200 / 3
# How far, from 0 to 1, the first axis may lie from the share of facts or figures that are right.
SUSPECT_SHARE = 0.6
_DIGITS = set(range(-9, 10))


class Suspicion(NamedTuple):
    kind: Literal[
        "precedents", "figures", "facts", "second_coder", "cross_check", "repeats", "uncertain"
    ]
    weight: float
    """About how many points it puts in doubt."""
    data: dict[str, Any]


@dataclass(frozen=True)
class SuspectCell:
    key: CellKey
    points: float
    evidence: list[Suspicion]


Evidence = tuple[CellKey, Suspicion]
Found = Iterator[Evidence]


def suspect_cells(draft: Draft, results: Results, may_fork: bool = False) -> list[SuspectCell]:
    """`results` are those of `draft.with_private`. A cell that the editor overrode is settled.

    A server must not fork, since another of its threads may hold a lock.
    """
    points = {key: cell.points for key, cell in results.cells.items() if cell.points is not None}
    fork = may_fork and len(points) >= FEWEST_FOR_WORKERS
    checks = _facts, _figures, _second_coder, _cross_check, _repeats, _uncertain
    jobs = [partial(list[Evidence], check(draft, results, points)) for check in checks]
    found: dict[CellKey, list[Suspicion]] = defaultdict(list)
    with workers.started(jobs, fork) as done:
        for key, evidence in chain(_precedents(draft, points, fork), chain.from_iterable(done)):
            if key in points and not draft.overrides.get(key):
                found[key].append(evidence)
    order = sorted(found, key=lambda key: (-sum(each.weight for each in found[key]), key))
    return [SuspectCell(key, points[key], found[key]) for key in order]


def figures_against(cell: Cell, expected: str, answer: str) -> FigureMatch:
    """An answer's figures against those of a text, less those that the conversation gives."""
    said, _ = split_thinking(answer)
    return FigureMatch(*map(_telling, match_figures(cell.prompts, expected, (), said)))


def _key_figures(cell: Cell, answer: str) -> FigureMatch:
    """Against the required facts if they have figures, or else against the reference."""
    facts = "\n".join(cell.question.facts)
    has_figures = figures_against(cell, facts, "").missed
    return figures_against(cell, facts if has_figures else cell.question.reference, answer)


def _telling(figures: tuple[Figure, ...]) -> tuple[Figure, ...]:
    """A right answer need not cite an article, and any answer has small bare numbers."""
    return tuple(
        f for f in figures if f.kind != "article" and (f.kind != "number" or f.value not in _DIGITS)
    )


def _precedents(draft: Draft, points: dict[CellKey, float], fork: bool) -> Found:
    cases = {}
    for key in points:
        case = settle(case_of(draft.magazine, draft.working.cells[key]), draft.magazine.policy.axes)
        if isinstance(case, Case):
            cases[key] = case
    expected = expected_grades(cases, {key: points[key] / 100 for key in cases}, fork)
    gaps = {key: abs(points[key] - 100 * own.grade) for key, own in expected.items()}
    usual = fmean([gap**2 for gap in gaps.values()] or [0]) ** 0.5
    for key, gap in gaps.items():
        if gap >= min(max(SUSPECT_POINTS, SUSPECT_DEVIATIONS * usual), SURE_POINTS):
            nearest = [(other.model, points[other]) for other in expected[key].nearest]
            data = {"expected": 100 * expected[key].grade, "nearest": nearest}
            yield key, Suspicion("precedents", gap, data)


def _facts(draft: Draft, results: Results, points: dict[CellKey, float]) -> Found:
    for key in points:
        if marks := [fact.mark for fact in results.snapshot.verdicts[key].facts if fact.mark]:
            ratio = results.cells[key].axes[0].ratio
            gap = abs(ratio - marks.count("stated") / len(marks))
            if gap >= SUSPECT_SHARE or (ratio == 1 and "wrong" in marks):
                data = {mark: marks.count(mark) for mark in ("stated", "wrong", "missing")}
                yield key, Suspicion("facts", 40 * max(gap, SUSPECT_SHARE), data)


def _figures(draft: Draft, results: Results, points: dict[CellKey, float]) -> Found:
    for key in points:
        cell = draft.working.cells[key]
        if not _key_figures(cell, "").missed:
            continue
        match = _key_figures(cell, cell.answer.text)
        share = len(match.found) / (len(match.found) + len(match.missed))
        gap = results.cells[key].axes[0].ratio - share
        # One right figure does not make an answer right, nor do right ones beside wrong ones.
        if gap >= SUSPECT_SHARE or (
            -gap >= SUSPECT_SHARE and len(match.found) > len(match.others) + 1
        ):
            data = {"found": texts_of(match.found), "missed": texts_of(match.missed)}
            yield key, Suspicion("figures", 25 * abs(gap), data)


def _second_coder(draft: Draft, results: Results, points: dict[CellKey, float]) -> Found:
    if not results.policy.rules.double_coding.enabled:
        return
    for key, second in draft.second_verdicts.current.items():
        category = draft.working.questions[key.question].category
        other = score_levels(results.policy, category, second.levels, second.refusal).points or 0
        if (gap := abs(points.get(key, other) - other)) >= SUSPECT_POINTS:
            yield key, Suspicion("second_coder", gap, {"points": other})


def _cross_check(draft: Draft, results: Results, points: dict[CellKey, float]) -> Found:
    for pair in draft.results.cross_check if draft.magazine.comparisons else ():
        if pair.outcome == "disagrees":
            higher, lower = (CellKey(model, pair.question) for model in (pair.higher, pair.lower))
            weight = 5 + (points[higher] - points[lower]) / 2
            for key, other in ((higher, lower), (lower, higher)):
                data = {"other": other.model, "points": points[other], "preferred": key == lower}
                yield key, Suspicion("cross_check", weight, data)


def _repeats(draft: Draft, results: Results, points: dict[CellKey, float]) -> Found:
    """A repeat contradicts the scored answer where each has a figure in place of the other's."""
    seen = set()
    for repeat in draft.working.repeats:
        cell = draft.working.cells[repeat.key]
        scored, again = _key_figures(cell, cell.answer.text), _key_figures(cell, repeat.text)
        own, other = _only_in(scored, again), _only_in(again, scored)
        differs = scored.found != again.found or not (scored.found or _shares_any(scored, again))
        if differs and {f.kind for f in own} & {f.kind for f in other} and repeat.key not in seen:
            seen.add(repeat.key)
            data = {"scored": texts_of(own), "repeat": texts_of(other)}
            yield repeat.key, Suspicion("repeats", 20, data)


def _only_in(match: FigureMatch, rival: FigureMatch) -> tuple[Figure, ...]:
    others = rival.found + rival.others
    return tuple(f for f in match.found + match.others if not any(states(o, f) for o in others))


def _shares_any(match: FigureMatch, rival: FigureMatch) -> bool:
    return len(_only_in(match, rival)) < len(match.found + match.others)


def _uncertain(draft: Draft, results: Results, points: dict[CellKey, float]) -> Found:
    """The points by which the judge's own probabilities expect its levels to be off."""
    for key in points:
        distributions, doubt = results.snapshot.verdicts[key].distributions, 0.0
        for axis in results.cells[key].axes if distributions else ():
            levels = results.policy.axes[axis.axis].grading_levels
            shares = zip(levels, distributions.get(axis.axis, ()), strict=False)
            doubt += axis.weight * sum(p * abs(level.ratio - axis.ratio) for level, p in shares)
        if doubt >= SUSPECT_POINTS:
            yield key, Suspicion("uncertain", doubt / 2, {"points": doubt})
