"""A grader's steps: each is saved at once, and each can be taken back."""

import datetime
import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile
from typing import Annotated

from markupsafe import Markup
from pydantic import Field, StrictInt, StringConstraints

from scorer.magazine.base import Record
from scorer.magazine.cell import Cell, fits
from scorer.magazine.records import CellKey, Grade, Refusal, Verdict
from scorer.models.thinking import split_thinking
from site_src.desk import notes
from site_src.desk.blinding import COVER, Mask, pseudonym
from site_src.desk.workspace import Reading, Refused, Workspace
from site_src.markdown import render_answer
from site_src.quotes import highlight

NOTE_CHARACTERS = 10_000
Note = Annotated[str, StringConstraints(strip_whitespace=True, max_length=NOTE_CHARACTERS)]


class Step(Record):
    """A change to one cell's grade. What it leaves out stays as it is."""

    version: str
    """Of the cell as the grader saw it."""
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


def find_cell(reading: Reading, handle: str) -> Cell:
    if handle not in reading.keys:
        raise Refused("cell_gone", 404)
    return reading.working.cells[reading.keys[handle]]


def version(reading: Reading, cell: Cell) -> str:
    """Changes whenever a verdict on the cell would go stale."""
    return pseudonym(reading.secret, *cell.key, reading.working.basis(cell, reading.judge).digest)


def own_grade(reading: Reading, key: CellKey) -> Verdict | None:
    """The desk's judge's verdict on a cell, or as much of one as there is."""
    return reading.graded.get(key) or notes.unfinished(reading).current.get(key)


def shown_answer(reading: Reading, cell: Cell) -> Markup:
    """What any judge reads, which leaves out reasoning, with the contestants' names covered."""
    return _rendered(reading.mask, cell.answer.text)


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

    def take(self, reading: Reading, handle: str, step: Step) -> Cell:
        cell = find_cell(reading, handle)
        if step.version != version(reading, cell):
            raise Refused("cell_changed", 409)
        _check(reading, cell, step)
        before = own_grade(reading, cell.key)
        if (grade := _stepped(before, step)) != _stepped(before, Step(version=step.version)):
            after = _verdict(reading, cell, grade) if grade != Grade() else None
            self._put(reading, cell, after)
            self._history.append(_Change(handle, step.version, before, after))
        if step.reviewed and cell.key in reading.graded:
            notes.reviewed(reading).keep(cell.key, _verdict(reading, cell, None))
        return cell

    def undo(self, reading: Reading) -> Cell:
        """Take back the last step, unless something else has changed its cell since."""
        if not self._history:
            raise Refused("nothing_to_undo", 409)
        change = self._history[-1]
        cell = reading.working.cells.get(reading.keys.get(change.handle, CellKey("", "")))
        now = cell and (version(reading, cell), own_grade(reading, cell.key))
        if cell is None or now != (change.version, change.after):
            self._history = [kept for kept in self._history if kept.handle != change.handle]
            raise Refused("undo_overtaken", 409)
        self._put(reading, cell, change.before)
        self._history.pop()
        return cell

    def _put(self, reading: Reading, cell: Cell, verdict: Verdict | None) -> None:
        """Make this the judge's grade: a verdict if it gives every axis, and else only a note."""
        key = cell.key
        if verdict and fits(verdict, reading.policy):
            self._workspace.record([verdict])
            reading.graded[key] = verdict
            notes.unfinished(reading).keep(key, None)
            return
        notes.unfinished(reading).keep(key, verdict)
        if key in reading.graded:
            withdrawal = _verdict(reading, cell, None, withdrawn=True)
            self._workspace.record([withdrawal, *_stale(reading, withdrawal)])
            del reading.graded[key]


def _stale(reading: Reading, withdrawal: Verdict) -> list[Verdict]:
    """The stale verdict that a withdrawal would take with it: `axy confirm` may still want it."""
    given = (
        v for v in reversed(reading.magazine.verdicts(reading.judge)) if v.key == withdrawal.key
    )
    working = takewhile(lambda verdict: not verdict.withdrawn, given)
    return [v for v in working if v.basis != withdrawal.basis and not v.failure][:1]


def _verdict(reading: Reading, cell: Cell, grade: Grade | None, withdrawn: bool = False) -> Verdict:
    today = datetime.date.today()
    return reading.working.verdict(cell, reading.judge, grade, date=today, withdrawn=withdrawn)


def _check(reading: Reading, cell: Cell, step: Step) -> None:
    scales = reading.policy.scales
    if step.quotes.keys() - scales.keys() or any(
        level > scales.get(axis, 0) for axis, level in step.levels.items()
    ):
        raise Refused("no_such_level")
    for quote in filter(None, step.quotes.values()):
        answer = shown_answer(reading, cell)
        if highlight(answer, [_uncovered(quote)]) == answer:
            raise Refused("quote_not_found")


def _uncovered(quote: str) -> str:
    """A covered name becomes a cut, so that the rest is still found in the answer as published."""
    return " ".join(re.sub(f"[{COVER}]+", "…", quote).split())


def _stepped(before: Grade | None, step: Step) -> Grade:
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
