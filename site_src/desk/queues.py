"""Which cells wait for the grader, and in what order."""

import datetime
from collections.abc import Collection, Iterable
from typing import TypedDict

from scorer.editorial.blinding import pseudonym
from scorer.magazine.records import CellKey
from site_src.desk.grading import reviewed, unfinished
from site_src.desk.workspace import DeskState


class Queue(TypedDict):
    """Cells by their handles."""

    cells: list[str]
    done: list[str]


def queue_names(state: DeskState) -> list[str]:
    """This grader's queues. The desk opens on the first that has work left."""
    if state.sample_only:
        return ["sample"]
    return ["sample", "review", "ungraded"] if state.is_second_coder else ["ungraded", "review"]


def queues(state: DeskState, changed: Iterable[CellKey]) -> dict[str, Queue]:
    """What is done leads, in the order of doing, then what was begun, then the rest."""
    begun, recency = unfinished(state).current, {key: at for at, key in enumerate(changed)}

    def queue(keys: Iterable[CellKey], done: Collection[CellKey]) -> Queue:
        keys = list(keys)
        finished = sorted((key for key in keys if key in done), key=when_graded)
        left = sorted((key for key in keys if key not in done), key=lambda key: key not in begun)
        handles = [state.handles[key] for key in (*finished, *left)]
        return Queue(cells=handles, done=handles[: len(finished)])

    def when_graded(key: CellKey) -> tuple[int, datetime.date]:
        verdict = state.graded.get(key)
        return recency.get(key, -1), (verdict and verdict.date) or datetime.date.min

    makers = {
        "ungraded": lambda: queue(_shuffled(state, state.handles), state.graded),
        "sample": lambda: queue(_shuffled(state, state.sample), state.graded),
        "review": lambda: queue(_shuffled(state, _disputed(state)), reviewed(state).current),
    }
    return {name: makers[name]() for name in queue_names(state)}


def _disputed(state: DeskState) -> set[CellKey]:
    if not state.may_review:
        return set()
    pairs = state.draft.results.cross_check if state.magazine.comparisons else []
    return {
        CellKey(model, pair.question)
        for pair in pairs
        if pair.outcome == "disagrees"
        for model in pair.models
    }


def _shuffled(state: DeskState, keys: Iterable[CellKey]) -> list[CellKey]:
    """A question's answers stay together, so that its reference is read once."""
    places = {key: pseudonym(state.secret, key) for key in state.working.questions}
    return sorted(keys, key=lambda key: (places[key.question], state.handles[key]))
