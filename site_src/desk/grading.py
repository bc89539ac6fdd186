"""Changes to a grade: each is saved at once, and each can be undone."""

import datetime
import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile
from typing import Annotated

from markupsafe import Markup
from pydantic import Field, StrictInt, StringConstraints

from scorer.editorial.blinding import COVER, Mask, pseudonym
from scorer.magazine import paths
from scorer.magazine.base import Record
from scorer.magazine.cell import Cell, fits
from scorer.magazine.records import CellKey, Grade, Refusal, Verdict
from scorer.models.thinking import split_thinking
from site_src.desk.workspace import DeskState, Refused, Workspace
from site_src.markdown import render_answer
from site_src.quotes import highlight

NOTE_CHARACTERS = 10_000
Note = Annotated[str, StringConstraints(strip_whitespace=True, max_length=NOTE_CHARACTERS)]


class GradeEdit(Record):
    """A change to one cell's grade. What it leaves out stays as it is."""

    version: str
    """The cell's `version` when it was shown."""
    levels: dict[str, Annotated[StrictInt, Field(ge=1)]] = Field(default_factory=dict)
    refusal: Refusal | None = None
    reason: Note | None = None
    quotes: dict[str, Note] = Field(default_factory=dict)
    """An empty quote removes the axis's."""
    clear: bool = False
    reviewed: bool = False
    """The grader has looked again at a cell that the cross-check disputes."""


@dataclass(frozen=True)
class _Change:
    handle: str
    version: str
    before: Verdict | None
    after: Verdict | None


def find_cell(state: DeskState, handle: str) -> Cell:
    if handle not in state.keys:
        raise Refused("cell_gone", 404)
    return state.working.cells[state.keys[handle]]


def version(state: DeskState, cell: Cell) -> str:
    """Changes whenever a verdict on the cell would go stale."""
    return pseudonym(state.secret, *cell.key, state.working.basis(cell, state.judge).digest)


def own_grade(state: DeskState, key: CellKey) -> Verdict | None:
    """The grader's verdict on a cell, or else their unfinished grade."""
    return state.graded.get(key) or unfinished(state).current.get(key)


def shown_answer(state: DeskState, cell: Cell) -> Markup:
    """What any judge reads, which leaves out reasoning, with the contestants' names covered."""
    return _rendered(state.mask, cell.answer.text)


@lru_cache(maxsize=16)
def _rendered(mask: Mask, text: str) -> Markup:
    return render_answer(mask(split_thinking(text)[0]))


class Grader:
    """Call it while the workspace is `writing`."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._history: list[_Change] = []

    @property
    def can_undo(self) -> bool:
        return bool(self._history)

    def take(self, state: DeskState, handle: str, step: GradeEdit) -> Cell:
        cell = find_cell(state, handle)
        if step.version != version(state, cell):
            raise Refused("cell_changed", 409)
        _check(state, cell, step)
        before = own_grade(state, cell.key)
        if (grade := _stepped(before, step)) != _stepped(before, GradeEdit(version=step.version)):
            after = _verdict(state, cell, grade) if grade != Grade() else None
            self._put(state, cell, after)
            self._history.append(_Change(handle, step.version, before, after))
        if step.reviewed and cell.key in state.graded:
            reviewed(state).keep(cell.key, _verdict(state, cell, None))
        return cell

    def undo(self, state: DeskState) -> Cell:
        """Take back the last step, unless something else has changed its cell since."""
        if not self._history:
            raise Refused("nothing_to_undo", 409)
        change = self._history[-1]
        cell = state.working.cells.get(state.keys.get(change.handle, CellKey("", "")))
        now = cell and (version(state, cell), own_grade(state, cell.key))
        if cell is None or now != (change.version, change.after):
            self._history = [kept for kept in self._history if kept.handle != change.handle]
            raise Refused("undo_overtaken", 409)
        self._put(state, cell, change.before)
        self._history.pop()
        return cell

    def _put(self, state: DeskState, cell: Cell, verdict: Verdict | None) -> None:
        """Make this the judge's grade: a verdict if it gives every axis, and else only a note."""
        key = cell.key
        if verdict and fits(verdict, state.policy):
            self._workspace.record([verdict])
            state.graded[key] = verdict
            unfinished(state).keep(key, None)
            return
        unfinished(state).keep(key, verdict)
        if key in state.graded:
            withdrawal = _verdict(state, cell, None, withdrawn=True)
            self._workspace.record([withdrawal, *_stale(state, withdrawal)])
            del state.graded[key]


def _stale(state: DeskState, withdrawal: Verdict) -> list[Verdict]:
    """The stale verdict that a withdrawal would take with it: `axy confirm` may still want it."""
    given = (v for v in reversed(state.magazine.verdicts(state.judge)) if v.key == withdrawal.key)
    working = takewhile(lambda verdict: not verdict.withdrawn, given)
    return [v for v in working if v.basis != withdrawal.basis and not v.failure][:1]


def _verdict(state: DeskState, cell: Cell, grade: Grade | None, withdrawn: bool = False) -> Verdict:
    today = datetime.date.today()
    return state.working.verdict(cell, state.judge, grade, date=today, withdrawn=withdrawn)


def _check(state: DeskState, cell: Cell, step: GradeEdit) -> None:
    scales = state.policy.scales
    if step.quotes.keys() - scales.keys() or any(
        level > scales.get(axis, 0) for axis, level in step.levels.items()
    ):
        raise Refused("no_such_level")
    for quote in filter(None, step.quotes.values()):
        answer = shown_answer(state, cell)
        if highlight(answer, [_uncovered(quote)]) == answer:
            raise Refused("quote_not_found")


def _uncovered(quote: str) -> str:
    """A covered name becomes a cut, so that the rest is still found in the answer as published."""
    return " ".join(re.sub(f"[{COVER}]+", "…", quote).split())


def _stepped(before: Grade | None, step: GradeEdit) -> Grade:
    if step.clear:
        return Grade()
    grade = before or Grade()
    levels = grade.levels | step.levels
    quotes = grade.quotes | {axis: _uncovered(quote) for axis, quote in step.quotes.items()}
    return Grade(
        levels=levels,
        refusal=step.refusal or grade.refusal,
        reason=grade.reason if step.reason is None else step.reason,
        reasons={
            k: text for k, text in grade.reasons.items() if levels.get(k) == grade.levels.get(k)
        },
        quotes={axis: quote for axis, quote in quotes.items() if quote},
    )


class Notes:
    """Desk work that is no score, one verdict a cell. It lies in .axy/, which git ignores."""

    def __init__(self, state: DeskState, kind: str) -> None:
        self._store = state.magazine.store
        self._name = paths.desk_notes(state.judge, kind)
        working = state.working
        self._recorded = {note.key: note for note in self._store.read_lines(self._name, Verdict)}
        self.current = {
            key: note
            for key, note in self._recorded.items()
            if (cell := working.judged_cells.get(key))
            and note.basis == working.basis(cell, state.judge)
        }

    def keep(self, key: CellKey, note: Verdict | None) -> None:
        if note != self._recorded.get(key):
            notes = (self._recorded | {key: note}).values()
            self._store.write(self._name, b"".join(n.line() + b"\n" for n in notes if n))


def unfinished(state: DeskState) -> Notes:
    """Grades that do not give every axis yet."""
    return Notes(state, "unfinished")


def reviewed(state: DeskState) -> Notes:
    """Grades at which the judge looked again after the cross-check disagreed."""
    return Notes(state, "reviewed")
