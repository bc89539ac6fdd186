"""The files under results/: what follows from the records, as lines of JSON.

These types are part of the format, so they do not follow changes to those in scorer.results.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from scorer.bundle.publication import Publication, snapshot_id
from scorer.magazine.policy import View
from scorer.magazine.records import Refusal
from scorer.results.changes import Changes
from scorer.results.cross_check import Outcome
from scorer.results.points import DECIMALS, State
from scorer.stats.kappa import Kappa


@dataclass
class CellLine:
    """One model on one question."""

    snapshot: str
    model: str
    question: str
    state: State
    points: float | None
    refusal: Refusal
    axes: dict[str, float]


@dataclass
class BoardLine:
    """One row of one board."""

    snapshot: str
    view: View
    category: str | None
    model: str
    position: int
    score: float | None
    low: float | None
    high: float | None
    rank_min: int | None
    rank_max: int | None
    tied_with: list[str]
    scored: int
    unscored: int
    not_applicable: int
    observations: int


@dataclass
class KappaLine:
    """Two coders' agreement on one axis, or pooled where `axis` is null."""

    snapshot: str
    failed_attempt: int | None
    axis: str | None
    kappa: float | None
    low: float | None
    high: float | None
    n: int
    exact: float | None
    confusion: list[list[int]] | None
    plain_kappa: float | None
    """The pooled kappa of the sample alone, where earlier cells count toward chance."""


@dataclass
class CrossCheckLine:
    """Two answers that are neighbours in points."""

    snapshot: str
    question: str
    higher: str
    lower: str
    judge: str | None
    outcome: Outcome


@dataclass
class CorrectionLine:
    """A revision's erratum, with the questions and cells that it changed."""

    snapshot: str
    reason: str
    credit: str
    questions: list[str]
    cells: dict[str, dict[str, float | None]]


def _cells(publication: Publication) -> Iterator[CellLine]:
    for name, results in publication.results.items():
        for (model, question), cell in sorted(results.cells.items()):
            axes = {axis.axis: axis.points for axis in cell.axes}
            yield CellLine(name, model, question, cell.state, cell.points, cell.refusal, axes)


def _boards(publication: Publication) -> Iterator[BoardLine]:
    for name, results in publication.results.items():
        for board in (*results.boards.values(), *results.category_boards.values()):
            for position, row in enumerate(board.rows, 1):
                yield BoardLine(
                    *(name, board.view, board.category, row.model, position),
                    *(row.score, row.low, row.high, row.rank_min, row.rank_max),
                    list(row.tied_with),
                    *(row.scored, row.unscored, row.not_applicable, row.observations),
                )


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, DECIMALS)


def _kappas(publication: Publication) -> Iterator[KappaLine]:
    for name, results in publication.results.items():
        attempts = [(None, results.agreement), *enumerate(results.failed_attempts, 1)]
        for attempt, agreement in attempts:
            if agreement is None:
                continue
            kappas: list[tuple[str | None, Kappa]] = [(None, agreement.pooled)]
            for axis, k in (*kappas, *sorted(agreement.axes.items())):
                yield KappaLine(
                    *(name, attempt, axis, _rounded(k.value), _rounded(k.low), _rounded(k.high)),
                    *(k.n, _rounded(k.exact), None if axis is None else agreement.confusion[axis]),
                    _rounded(agreement.plain.value)
                    if axis is None and agreement.coding.earlier
                    else None,
                )


def _cross_checks(publication: Publication) -> Iterator[CrossCheckLine]:
    for name, results in publication.results.items():
        for p in results.cross_check:
            yield CrossCheckLine(name, p.question, p.higher, p.lower, p.judge, p.outcome)


def _corrections(publication: Publication) -> Iterator[CorrectionLine]:
    for results in publication.results.values():
        manifest = results.snapshot.manifest
        if manifest.correction and (before := publication.previous(manifest)):
            moved = Changes(before, results)
            yield CorrectionLine(
                snapshot_id(manifest),
                manifest.correction.reason,
                manifest.correction.credit,
                sorted({change.question for change in moved.questions}),
                {str(c.key): {"old": c.old.points, "new": c.new.points} for c in moved.cells},
            )


class ResultFile(NamedTuple):
    title: str
    kind: type
    identity: tuple[str, ...]
    """The fields that tell its lines apart."""
    lines: Callable[[Publication], Iterator[Any]]


CELLS, BOARDS = "results/cells.jsonl", "results/boards.jsonl"
RESULT_FILES = {
    CELLS: ResultFile("cells", CellLine, ("snapshot", "model", "question"), _cells),
    BOARDS: ResultFile(
        "scores, intervals, ranks and ties of board rows",
        BoardLine,
        ("snapshot", "view", "category", "model"),
        _boards,
    ),
    "results/kappa.jsonl": ResultFile(
        "kappas", KappaLine, ("snapshot", "failed_attempt", "axis"), _kappas
    ),
    "results/cross-check.jsonl": ResultFile(
        "cross-checked pairs",
        CrossCheckLine,
        ("snapshot", "question", "higher", "lower"),
        _cross_checks,
    ),
    "results/corrections.jsonl": ResultFile(
        "corrections", CorrectionLine, ("snapshot",), _corrections
    ),
}
