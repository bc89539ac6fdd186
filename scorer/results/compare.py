"""Two models head to head, under the same rule for ties as the board that they share."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean, median
from typing import Any, NamedTuple

from scorer.magazine.policy import View
from scorer.magazine.records import CellKey, FactState
from scorer.results.boards import Board, Row, observations, threads
from scorer.results.points import DECIMALS
from scorer.results.summary import Results
from scorer.stats.ties import Separation, separate


@dataclass(frozen=True)
class Profile:
    """One model over some questions."""

    axes: dict[str, float]
    """Each axis's mean share of its own maximum, from 0 to 1."""
    facts: Counter[FactState]
    cost: float | None
    """Mean US dollars an answer, of those that have a cost."""
    seconds: float | None
    """The median wait for an answer."""


@dataclass(frozen=True)
class HeadToHead:
    a: str
    b: str
    view: View
    gap: float | None
    """A's mean lead on the conversations that both have a score for; None if there are none."""
    low: float
    high: float
    tied: bool
    questions_needed: int | None
    """About how many more would separate the two if the gap held; None if no number would."""
    points: dict[str, tuple[float, float]]
    """By question, where both have a score."""
    profiles: tuple[Profile, Profile]

    @property
    def wins(self) -> int:
        return sum(a > b for a, b in self.points.values())

    @property
    def losses(self) -> int:
        return sum(a < b for a, b in self.points.values())

    @property
    def even(self) -> int:
        return len(self.points) - self.wins - self.losses


class Priced(NamedTuple):
    model: str
    score: float
    cost: float
    seconds: float | None


def shared_board(results: Results, *models: str) -> Board:
    """The first board that has these models, if possible one whose questions they can all take."""

    def rows(board: Board) -> list[Row]:
        return [row for row in board.rows if row.model in models]

    whole = results.board("all")
    boards = [b for b in (*results.boards.values(), whole) if len(rows(b)) == len(set(models))]
    return min(boards, key=lambda b: any(row.not_applicable for row in rows(b)), default=whole)


def default_rival(results: Results, model: str, view: View | None = None) -> str | None:
    """The predecessor if it has a score, or else the best other model."""

    def scored(board: Board) -> list[str]:
        return [row.model for row in board.rows if row.model != model and row.score is not None]

    if (after := results.snapshot.models[model].after) in scored(results.board(view or "all")):
        return after
    best = scored(results.board(view) if view else shared_board(results, model))
    return next(iter(best or scored(results.board(view or "all"))), None)


def all_gaps(results: Results, board: Board, *also: str) -> tuple[list[str], Separation]:
    """The board's ranked models and any others named, with the gap between every two."""
    rules = results.policy.rules.confidence_interval
    models = [row.model for row in board.rows if row.rank_min or row.model in also]
    turns = threads(board.questions, results.snapshot.questions)
    table = observations(results.cells, models, turns)
    return models, separate(table, rules.level, rules.minimum_gap, rules.minimum_sd)


def pair_tables(results: Results) -> list[dict[str, Any]]:
    """What a page needs to compare any two ranked models, for each board that they may share."""
    tables = []
    for board in results.boards.values():
        models, found = all_gaps(results, board)
        rows = board.rows[: len(models)]
        tables.append(
            {
                "view": board.view,
                "models": models,
                "scores": [row.score for row in rows],
                "not_applicable": [row.not_applicable for row in rows],
                "axes": [results.axis_shares(model, board.questions) for model in models],
                "points": {
                    question: [results.cells[CellKey(model, question)].points for model in models]
                    for question in board.questions
                },
                "gaps": found.gap.round(DECIMALS).tolist(),
                "margins": found.margin.clip(max=200).round(DECIMALS).tolist(),
                "beats": found.beats.astype(int).tolist(),
            }
        )
    return tables


def compare(results: Results, a: str, b: str, view: View | None = None) -> HeadToHead:
    """Both models have to be on the board."""
    board = results.board(view) if view else shared_board(results, a, b)
    models, found = all_gaps(results, board, a, b)
    i, j = models.index(a), models.index(b)
    gap, margin, shared = (float(each[i, j]) for each in (found.gap, found.margin, found.shared))
    tied = not (found.beats[i, j] or found.beats[j, i])
    needed: int | None = 0
    if tied:
        # The margin narrows with the square root of the number of questions.
        separable = abs(gap) > results.policy.rules.confidence_interval.minimum_gap
        factor = (margin / gap) ** 2 if separable else math.inf
        needed = max(math.ceil(shared * (factor - 1)), 1) if math.isfinite(factor) else None
    points = {}
    for question in board.questions:
        first, second = (results.cells[CellKey(model, question)].points for model in (a, b))
        if first is not None and second is not None:
            points[question] = first, second
    return HeadToHead(
        a,
        b,
        board.view,
        gap=round(gap, DECIMALS) if shared else None,
        low=round(max(gap - margin, -100.0), DECIMALS),
        high=round(min(gap + margin, 100.0), DECIMALS),
        tied=tied,
        questions_needed=needed,
        points=points,
        profiles=(profile(results, a, points), profile(results, b, points)),
    )


def profile(results: Results, model: str, questions: Iterable[str]) -> Profile:
    snapshot, keys = results.snapshot, [CellKey(model, question) for question in questions]
    verdicts = [snapshot.verdicts[key] for key in keys if key in snapshot.verdicts]
    cost, seconds = _cost_and_wait(results, keys)
    return Profile(
        axes=results.axis_shares(model, [key.question for key in keys]),
        facts=Counter(fact.mark for verdict in verdicts for fact in verdict.facts if fact.mark),
        cost=cost,
        seconds=seconds,
    )


def priced(results: Results, board: Board) -> list[Priced]:
    """The ranked models whose answers have a cost, the cheapest first."""
    found = []
    for row in board.rows:
        cost, seconds = _cost_and_wait(results, [CellKey(row.model, q) for q in board.questions])
        if row.rank_min and row.score is not None and cost is not None:
            found.append(Priced(row.model, row.score, cost, seconds))
    return sorted(found, key=lambda own: own.cost)


def _cost_and_wait(results: Results, keys: list[CellKey]) -> tuple[float | None, float | None]:
    answers = results.snapshot.answers
    usages = [usage for key in keys if key in answers and (usage := answers[key].usage)]
    costs = [usage.cost for usage in usages if usage.cost is not None]
    seconds = [usage.seconds for usage in usages if usage.seconds is not None]
    return fmean(costs) if costs else None, median(seconds) if seconds else None
