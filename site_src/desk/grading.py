"""Saving a grade. A save names the answer and the grade that were on screen, or it is refused."""

import datetime
import re
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial
from itertools import takewhile
from typing import Annotated, Self
from unicodedata import normalize

from pydantic import Field, StrictInt

from scorer.editorial.blinding import COVER, Mask, pseudonym
from scorer.editorial.override import set_overrides
from scorer.magazine import paths
from scorer.magazine.base import Record
from scorer.magazine.cell import Cell, fits
from scorer.magazine.records import REFUSALS, CellKey, FactMark, Grade, Refusal, Verdict
from scorer.magazine.text import nfc
from site_src.desk.workspace import DeskState, Refused, Workspace
from site_src.quotes import highlight

NOTE_CHARACTERS = 10_000


class GradeForm(Record):
    """The parts of a grade that the page shows and changes."""

    levels: dict[str, Annotated[StrictInt, Field(ge=1)]] = Field(default_factory=dict)
    refusal: Refusal = "none"
    reason: str = ""
    quotes: dict[str, str] = Field(default_factory=dict)
    facts: tuple[FactMark, ...] = ()

    @classmethod
    def of(cls, grade: Grade | None) -> Self:
        return cls(**{name: getattr(grade or Grade(), name) for name in cls.model_fields})

    @property
    def all_quotes(self) -> list[str]:
        return [*self.quotes.values(), *(fact.quote for fact in self.facts if fact.quote)]

    def with_quotes(self, change: Callable[[str], str]) -> Self:
        return self.replace(
            quotes={axis: change(quote) for axis, quote in self.quotes.items() if quote},
            facts=tuple(fact.replace(quote=change(fact.quote)) for fact in self.facts),
        )

    def blind(self, mask: Mask) -> Self:
        """As the page may have it. The reason is the grader's own words, so it stays whole."""
        facts = self.facts if any(fact.mark for fact in self.facts) else ()
        form = self.replace(reason=self.reason.strip(), facts=facts)
        return form.with_quotes(partial(_without_names, mask))


def _without_names(mask: Mask, quote: str) -> str:
    """A name becomes a cut, so that the rest is still found in the answer as published."""
    return " ".join(re.sub(f"[{COVER}]+", "…", mask(quote)).split())


class GradeSave(Record):
    version: str
    """Of the question, answer and rubric that were shown."""
    revision: str
    """Of the stored grade that was shown."""
    grade: GradeForm
    checked: bool = False
    """The editor has finished with this cell of the review queue."""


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
    """Cells of the review queue with which the editor has finished."""
    return Notes(state, "reviewed")


class ShownGrade(ABC):
    """The grade that the page shows for one cell, and takes changes to."""

    def __init__(self, workspace: Workspace, state: DeskState, cell: Cell) -> None:
        self.workspace, self.state, self.cell, self.key = workspace, state, cell, cell.key

    @property
    @abstractmethod
    def form(self) -> GradeForm: ...

    @property
    @abstractmethod
    def cleared(self) -> GradeForm:
        """The form without anything that the grader entered."""

    @property
    @abstractmethod
    def is_complete(self) -> bool: ...

    @abstractmethod
    def _store(self, form: GradeForm) -> None: ...

    @property
    def version(self) -> str:
        """Changes whenever a verdict on the cell would go stale, or the judge gives another."""
        basis = self.state.working.basis(self.cell, self.state.judge)
        return pseudonym(self.state.secret, *self.key, basis.digest, self.cleared.digest)

    @property
    def revision(self) -> str:
        return pseudonym(self.state.secret, self.version, self.form.digest)

    def save(self, save: GradeSave) -> None:
        """Call it while the workspace is `writing`."""
        if save.version != self.version:
            raise Refused("cell_changed", 409)
        if save.revision != self.revision:
            raise Refused("grade_changed", 409)
        if (form := save.grade.blind(self.state.mask)) != self.form:
            self._check(form)
            self._store(form)
        if save.checked:
            reviewed(self.state).keep(self.key, self._verdict(None))

    def _check(self, form: GradeForm) -> None:
        scales = self.state.policy.scales
        if (
            form.quotes.keys() - scales.keys()
            or any(level > scales.get(axis, 0) for axis, level in form.levels.items())
            or len(form.facts) not in (0, len(self.cell.question.facts))
            or any(fact.quote and fact.mark in (None, "missing") for fact in form.facts)
        ):
            raise Refused("no_such_level")
        written = {form.reason, *form.all_quotes} - {self.form.reason, *self.form.all_quotes}
        if any(len(text) > NOTE_CHARACTERS for text in written):
            raise Refused("too_long")

    def _form_of(self, grade: Grade | None) -> GradeForm:
        return GradeForm.of(grade).blind(self.state.mask)

    def _verdict(self, grade: Grade | None, withdrawn: bool = False) -> Verdict:
        working, today = self.state.working, datetime.date.today()
        return working.verdict(self.cell, self.state.judge, grade, date=today, withdrawn=withdrawn)


class OwnGrade(ShownGrade):
    """The grader's own: a verdict once it gives every axis, and only a note until then."""

    @property
    def form(self) -> GradeForm:
        return self._form_of(self._stored)

    @property
    def cleared(self) -> GradeForm:
        return GradeForm()

    @property
    def is_complete(self) -> bool:
        return self.key in self.state.graded

    @property
    def _stored(self) -> Verdict | None:
        return self.state.graded.get(self.key) or unfinished(self.state).current.get(self.key)

    def _store(self, form: GradeForm) -> None:
        state, key = self.state, self.key
        if (verdict := self._verdict_for(self._with_stored_quotes(form))) == self._stored:
            return
        replaced = self.workspace.replaced.pop(key, [])
        self.workspace.replaced[key] = replaced + ([state.graded[key]] if self.is_complete else [])
        if key in state.sample:
            state.record_draw()
        if verdict and fits(verdict, state.policy):
            self.workspace.record([verdict])
            state.graded[key] = verdict
            unfinished(state).keep(key, None)
            return
        unfinished(state).keep(key, verdict)
        if self.is_complete:
            withdrawal = self._verdict(None, withdrawn=True)
            self.workspace.record([withdrawal, *_stale(state, withdrawal)])
            del state.graded[key]

    @property
    def _earlier(self) -> list[Verdict]:
        """The stored grade, then those that this run replaced while the cell was as it is."""
        basis = self.state.working.basis(self.cell, self.state.judge)
        verdicts = [self._stored, *reversed(self.workspace.replaced.get(self.key, []))]
        return [verdict for verdict in verdicts if verdict and verdict.basis == basis]

    def _with_stored_quotes(self, form: GradeForm) -> GradeForm:
        """A quote on file gets its names back. A fact's quote is the answer's own characters."""
        on_file = [quote for each in self._earlier for quote in GradeForm.of(each).all_quotes]
        whole = {_without_names(self.state.mask, quote): quote for quote in on_file}
        answer = self.state.answer(self.cell)
        if any(highlight(answer, [q]) == answer for q in form.all_quotes if q not in whole):
            raise Refused("quote_not_found")
        form = form.with_quotes(lambda quote: whole.get(quote, quote))
        text = self.cell.answer.text
        facts = tuple(fact.replace(quote=_passage(text, fact.quote)) for fact in form.facts)
        return form.replace(facts=facts)

    def _verdict_for(self, form: GradeForm) -> Verdict | None:
        """Going back to an earlier grade brings back that very verdict, with its digest."""
        if form == GradeForm():
            return None
        for verdict in self._earlier:
            if self._form_of(verdict) == form.blind(self.state.mask):
                return verdict
        before = self._stored or Grade()
        reasons = {
            axis: text
            for axis, text in before.reasons.items()
            if form.levels.get(axis) == before.levels.get(axis)
        }
        return self._verdict(Grade(**dict(form), reasons=reasons))


class OverruledGrade(ShownGrade):
    """The primary judge's, under the editor's override. That counts once it has a reason."""

    def __init__(self, workspace: Workspace, state: DeskState, cell: Cell) -> None:
        super().__init__(workspace, state, cell)
        if not (state.may_review and state.draft.is_unreleased(cell.key)):
            raise Refused("cell_gone", 404)
        self._judged = state.draft.verdicts.current[cell.key]
        self._notes = Notes(state, "overruling")

    @property
    def form(self) -> GradeForm:
        form = self.cleared
        if overrides := self.state.draft.overrides.get(self.key):
            levels = form.levels | {override.axis: override.level for override in overrides}
            position = levels.pop("refusal", None)
            refusal = REFUSALS[position - 1] if position else form.refusal
            return form.replace(levels=levels, refusal=refusal, reason=overrides[-1].reason)
        if note := self._notes.current.get(self.key):
            return form.replace(levels=note.levels, refusal=note.refusal, reason=note.reason)
        return form

    @property
    def cleared(self) -> GradeForm:
        refusal = self._judged.refusal_of(self.cell.answer)
        return self._form_of(self._judged).replace(refusal=refusal, reason="")

    @property
    def judges_words(self) -> list[str]:
        reasons = (self._judged.reason, *self._judged.reasons.values())
        return [self.state.mask(reason) for reason in reasons if reason]

    @property
    def is_complete(self) -> bool:
        form = self.form
        return bool(form.reason) or form == self.cleared

    def _store(self, form: GradeForm) -> None:
        grade = Grade(levels=form.levels, refusal=form.refusal, reason=form.reason)
        if not fits(grade, self.state.policy):
            raise Refused("no_such_level")
        counts = bool(form.reason) and form.replace(reason="") != self.cleared
        if counts or self.state.draft.overrides.get(self.key):
            levels = form.levels | {"refusal": REFUSALS.index(form.refusal) + 1}
            set_overrides(self.state.draft, {self.key: levels if counts else {}}, form.reason)
        self._notes.keep(self.key, None if counts or form == self.cleared else self._verdict(grade))


def _passage(text: str, selected: str) -> str:
    """The shortest part of an answer that holds what was selected, markup and names included."""
    if selected in text:
        return selected
    wanted = re.sub(r"[\s…]", "", normalize("NFC" if nfc(text) == text else "NFD", selected))
    spans = []
    for first in re.finditer(re.escape(wanted[0]), text):
        end = first.end()
        if not all(end := text.find(character, end) + 1 for character in wanted[1:]):
            break
        spans.append(text[first.start() : end])
    if not spans:  # A formula, for one, is shown with other characters than it was written in.
        raise Refused("quote_not_found")
    return min(spans, key=len)


def _stale(state: DeskState, withdrawal: Verdict) -> list[Verdict]:
    """The stale verdict that a withdrawal would take with it: `axy confirm` may still want it."""
    given = (v for v in reversed(state.magazine.verdicts(state.judge)) if v.key == withdrawal.key)
    since_withdrawal = takewhile(lambda verdict: not verdict.withdrawn, given)
    return [v for v in since_withdrawal if v.basis != withdrawal.basis and not v.failure][:1]
