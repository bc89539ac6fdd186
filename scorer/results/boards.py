"""Boards: scores, intervals, ties and rank ranges for a view or a category."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from statistics import fmean

import numpy as np

from scorer.magazine.cell import is_vision, thread
from scorer.magazine.documents import Question
from scorer.magazine.policy import View
from scorer.magazine.records import CellKey
from scorer.magazine.snapshot import Snapshot
from scorer.results.points import DECIMALS, CellResult
from scorer.stats.ties import Table, half_widths, separate

Cells = Mapping[CellKey, CellResult]


@dataclass(frozen=True)
class Row:
    model: str
    """The model's id, as are those in `tied_with`."""
    score: float | None
    """None when every cell that it can take is unscored; so are `low` and `high`."""
    low: float | None
    high: float | None
    rank_min: int | None
    """None for a model that is short of coverage; so is `rank_max`."""
    rank_max: int | None
    tied_with: tuple[str, ...]
    scored: int
    unscored: int
    not_applicable: int
    observations: int


@dataclass(frozen=True)
class Board:
    view: View
    category: str | None
    rows: tuple[Row, ...]
    """Ranked models by score, then the unranked."""
    questions: tuple[str, ...]
    observations: int
    """How many a model can have: a thread counts once."""
    residual_sd: float
    df: int
    quantile: float | None


def scope(
    snapshot: Snapshot, view: View, category: str | None = None
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The ids of the models and questions on a board."""
    policy, questions = snapshot.policy, snapshot.questions
    models = [key for key, m in snapshot.models.items() if m.vision or view != "vision_capable"]
    included = [
        key
        for key, question in questions.items()
        if policy.is_scored(question.category)
        and category in (None, question.category)
        and not (view == "text_only" and is_vision(question, questions, policy))
    ]
    return tuple(sorted(models)), tuple(sorted(included))


def threads(ids: Iterable[str], questions: Mapping[str, Question]) -> list[list[str]]:
    """Question ids grouped by conversation."""
    grouped = defaultdict(list)
    for key in ids:
        grouped[thread(questions[key], questions)[0].id].append(key)
    return list(grouped.values())


def observations(cells: Cells, models: Sequence[str], turns: Sequence[Sequence[str]]) -> Table:
    """A row for each model and a column for each thread, which is missing if a turn is."""
    return _by_thread(_grid(cells, models, turns), turns)


def _grid(
    cells: Cells, models: Sequence[str], turns: Sequence[Sequence[str]]
) -> list[list[CellResult]]:
    """A row for each model, and a column for each turn of each thread."""
    questions = list(chain.from_iterable(turns))
    return [[cells[CellKey(model, question)] for question in questions] for model in models]


def _by_thread(grid: list[list[CellResult]], turns: Sequence[Sequence[str]]) -> Table:
    lengths = [len(questions) for questions in turns]
    if not (grid and turns):
        return np.empty((len(grid), len(turns)))
    earned = np.array([list(map(_earned, row)) for row in grid])
    return np.add.reduceat(earned, np.cumsum([0, *lengths[:-1]]), axis=1) / lengths


def _earned(cell: CellResult) -> float:
    if cell.state == "not_applicable":
        return 0.0
    return math.nan if cell.points is None else cell.points


def make_board(snapshot: Snapshot, cells: Cells, view: View, category: str | None = None) -> Board:
    rules = snapshot.policy.rules.confidence_interval
    models, questions = scope(snapshot, view, category)
    turns = threads(questions, snapshot.questions)
    own = _grid(cells, models, turns)
    table = _by_thread(own, turns)
    states = [Counter(cell.state for cell in row) for row in own]
    scores = {
        i: round(fmean([_earned(cell) for cell in row if cell.state != "unscored"]), DECIMALS)
        for i, row in enumerate(own)
        if states[i]["scored"] or (row and not states[i]["unscored"])
    }
    observed = (~np.isnan(table)).sum(axis=1).tolist()

    def is_covered(i: int) -> bool:
        enough = len(turns) - observed[i] <= 1 or observed[i] / len(turns) >= rules.minimum_coverage
        return enough and observed[i] > 0 and i in scores

    by_score = sorted(range(len(models)), key=lambda i: -scores.get(i, -1))
    ranked = [i for i in by_score if is_covered(i)]
    separation = separate(table[ranked], rules.level, rules.minimum_gap, rules.minimum_sd)
    beats, positions = separation.beats, {i: position for position, i in enumerate(ranked)}
    tied = ~(beats | beats.T | np.eye(len(ranked), dtype=bool))
    names = np.array([models[i] for i in ranked], dtype=object)
    above, below = beats.sum(axis=0).tolist(), beats.sum(axis=1).tolist()
    halves = half_widths(table, rules.level, rules.minimum_sd)

    def row(i: int) -> Row:
        score, at, half = scores.get(i), positions.get(i), halves[i]
        return Row(
            model=models[i],
            score=score,
            low=None if score is None else round(max(score - half, 0.0), DECIMALS),
            high=None if score is None else round(min(score + half, 100.0), DECIMALS),
            rank_min=None if at is None else 1 + above[at],
            rank_max=None if at is None else len(ranked) - below[at],
            tied_with=() if at is None else tuple(names[tied[at]].tolist()),
            scored=states[i]["scored"],
            unscored=states[i]["unscored"],
            not_applicable=states[i]["not_applicable"],
            observations=observed[i],
        )

    order = ranked + [i for i in by_score if i not in positions]
    return Board(
        view,
        category,
        rows=tuple(row(i) for i in order) if questions else (),
        questions=questions,
        observations=len(turns),
        residual_sd=round(separation.residual_sd, DECIMALS),
        df=separation.df,
        quantile=separation.quantile,
    )


def row_of(board: Board, model: str) -> Row | None:
    return next((row for row in board.rows if row.model == model), None)


def separated_from(board: Board, row: Row) -> tuple[list[str], list[str]]:
    """The models that beat this row's, and those that it beats, each in the board's order."""
    if not row.rank_min:
        return [], []
    apart = [r.model for r in board.rows if r.rank_min and r.model not in row.tied_with]
    at = apart.index(row.model)
    return apart[:at], apart[at + 1 :]


def published_views(snapshot: Snapshot) -> list[View]:
    """The default view first; none that is empty or the same as an earlier one."""
    rules = snapshot.policy.rules.leaderboard_views
    scopes = {view: scope(snapshot, view) for view in (*rules.views, "all", "text_only")}
    views = sorted(rules.views, key=lambda view: view != rules.default)
    if scopes["all"] == scopes["text_only"]:
        # With no vision questions, there is no cause to lead with the models that read images.
        views.sort(key=lambda view: view == "vision_capable")
    distinct: dict[object, View] = {}
    for view in views:
        if all(scopes[view]):
            distinct.setdefault(scopes[view], view)
    return list(distinct.values())


def category_view(snapshot: Snapshot, category: str) -> View:
    """A category's board has every model, unless all of its questions need vision."""
    return "all" if scope(snapshot, "text_only", category)[1] else "vision_capable"
