"""Which cells wait for the grader, and in what order."""

import datetime
from collections.abc import Collection, Iterable
from typing import TypedDict

from scorer.editorial.blinding import pseudonym
from scorer.editorial.draft import Draft
from scorer.editorial.review_cells import suspect_cells
from scorer.magazine.records import CellKey
from scorer.results.summary import Results
from site_src.desk.grading import reviewed, unfinished
from site_src.desk.workspace import DeskState, Workspace


class Queue(TypedDict):
    """Cells by their handles."""

    cells: list[str]
    done: list[str]


Queues = dict[str, Queue | None]
"""By name. Ranking the review queue takes seconds, so it is None until it is opened."""


def open_queues(workspace: Workspace, state: DeskState, wanted: str) -> tuple[str, Queues]:
    """The queue to work on, which is the first with work left unless one is wanted, and all."""
    names = _names(state)
    queues: Queues = dict.fromkeys(names)
    for name, keys in (("ungraded", state.handles), ("sample", state.sample)):
        if name in names:
            queues[name] = _queue(workspace, state, _shuffled(state, keys), state.graded)
    for name in [wanted] if wanted in names else names:
        queue = queues[name] = queues[name] or _review(workspace, state)
        if name == wanted or len(queue["done"]) < len(queue["cells"]):
            return name, queues
    return names[0], queues


def _names(state: DeskState) -> list[str]:
    """The queues on offer, in order. Review comes early where another judge is the primary."""
    if state.sample_only:
        return ["sample"]
    if state.is_primary or state.was_named:
        return ["ungraded", "review"]
    return ["sample", "review", "ungraded"] if state.is_second_coder else ["review", "ungraded"]


def _review(workspace: Workspace, state: DeskState) -> Queue:
    """The most suspect first. Another judge's released verdict takes an erratum, not the desk."""
    if not state.may_review:
        return Queue(cells=[], done=[])
    draft = Draft(state.magazine)
    suspects = suspect_cells(draft, Results(draft.with_private))
    workspace.suspects |= {cell.key: cell for cell in suspects}
    keys, done = [cell.key for cell in suspects], set(reviewed(state).current)
    if not state.is_primary:
        overruled = [key for key, overrides in draft.overrides.items() if overrides]
        keys = list(filter(draft.is_unreleased, keys + _shuffled(state, overruled)))
        done.update(overruled)
    return _queue(workspace, state, keys, done)


def _queue(
    workspace: Workspace, state: DeskState, keys: list[CellKey], done: Collection[CellKey]
) -> Queue:
    """What is done leads, in the order of doing, then what was begun, then the rest."""
    begun = unfinished(state).current
    recency = {key: place for place, key in enumerate(workspace.replaced)}

    def when_graded(key: CellKey) -> tuple[int, datetime.date]:
        verdict = state.graded.get(key)
        return recency.get(key, -1), (verdict and verdict.date) or datetime.date.min

    finished = sorted((key for key in keys if key in done), key=when_graded)
    left = sorted((key for key in keys if key not in done), key=lambda key: key not in begun)
    handles = [state.handles[key] for key in (*finished, *left)]
    return Queue(cells=handles, done=handles[: len(finished)])


def _shuffled(state: DeskState, keys: Iterable[CellKey]) -> list[CellKey]:
    """A question's answers stay together, so that its reference is read once."""
    places = {key: pseudonym(state.secret, key) for key in state.working.questions}
    return sorted(keys, key=lambda key: (places[key.question], state.handles[key]))
