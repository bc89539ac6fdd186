"""The magazine as the desk holds it in memory, read again when another command changes it."""

import re
import secrets
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from fnmatch import fnmatchcase
from functools import cached_property, lru_cache, partial
from pathlib import Path

from markupsafe import Markup

from scorer.editorial.blinding import Mask, pseudonym
from scorer.editorial.double_code import draw
from scorer.editorial.draft import Draft
from scorer.editorial.review_cells import SuspectCell
from scorer.errors import AxyError
from scorer.magazine import paths
from scorer.magazine.cell import Cell
from scorer.magazine.documents import Question
from scorer.magazine.folder import Magazine
from scorer.magazine.policy import Policy
from scorer.magazine.records import CellKey, Verdict
from scorer.magazine.store import Store
from scorer.magazine.text import suggestion
from scorer.magazine.watching import Stamps, stamps
from scorer.models.names import default_manual_judge, listed_judge
from scorer.thinking import split_thinking
from site_src.markdown import render_answer


class Refused(AxyError):
    """A request that the desk turns down, by the key of its wording. It names no model."""

    def __init__(self, key: str, status: int = 400) -> None:
        super().__init__(key)
        self.key, self.status = key, status


def manual_judge(policy: Policy, name: str | None) -> str:
    """The judge as whom the desk grades."""
    judge_id = listed_judge(name, policy.judges) if name else default_manual_judge(policy, "editor")
    if judge_id and policy.judges[judge_id].kind == "manual":
        return judge_id
    cause = f"'{name}' is a model judge" if judge_id else f"No judge '{name}'"
    hint = suggestion(name or "", (k for k, j in policy.judges.items() if j.kind == "manual"))
    raise AxyError(
        f"{cause}. The desk needs one with `kind: manual` under `judges` in scoring.yaml; {hint}"
    )


def in_order(questions: Iterable[Question]) -> list[Question]:
    """By category, then by id with its numbers read as numbers: q2 comes before q10."""

    def place(question: Question) -> list[str | int]:
        parts = re.split("([0-9]+)", question.id)
        return [question.category, *(int(part) if part.isdigit() else part for part in parts)]

    return sorted(questions, key=place)


class DeskState:
    """The magazine as last read, with the grader's own verdicts kept up to date."""

    def __init__(self, magazine: Magazine, judge: str, secret: bytes, was_named: bool) -> None:
        self.magazine, self.policy = magazine, magazine.policy
        self.judge, self.secret = manual_judge(magazine.policy, judge), secret
        self.draft = Draft(magazine)
        self.working = self.draft.working
        self.graded = self.working.verdicts(self.judge).current
        rules = self.policy.rules
        self.is_primary = self.judge == rules.primary_judge
        self.is_second_coder = (
            rules.double_coding.enabled
            and rules.double_coding.judge == self.judge
            and not self.is_primary
        )
        # An editor who is also the second coder gets the whole desk by giving no --judge.
        self.sample_only = self.is_second_coder and was_named
        self.was_named, self._is_drawn = was_named, False

    @property
    def sample(self) -> list[CellKey]:
        """Only the second coder gets it: the first would know which grades are checked."""
        return self.draft.sample if self.is_second_coder else []

    def record_draw(self) -> None:
        """The first grade in the sample makes it binding. Looking at it does not."""
        if not self._is_drawn:
            draw(self.magazine)
            self._is_drawn = True

    @property
    def may_review(self) -> bool:
        """The review queue shows the primary judge's levels, so the sample is coded first."""
        return not self.sample_only and all(key in self.graded for key in self.sample)

    @cached_property
    def handles(self) -> dict[CellKey, str]:
        """What the browser calls each cell that this grader may see."""
        keys = self.sample if self.sample_only else self.working.judged_cells
        return {key: pseudonym(self.secret, *key) for key in keys}

    @cached_property
    def keys(self) -> dict[str, CellKey]:
        return {handle: key for key, handle in self.handles.items()}

    @cached_property
    def mask(self) -> Mask:
        return Mask(self.working)

    def cell(self, handle: str) -> Cell:
        if handle not in self.keys:
            raise Refused("cell_gone", 404)
        return self.working.cells[self.keys[handle]]

    def answer(self, cell: Cell) -> Markup:
        """What any judge reads, which leaves out reasoning, with the contestants' names covered."""
        return _rendered(self.mask, cell.answer.text)


@lru_cache(maxsize=64)
def _rendered(mask: Mask, text: str) -> Markup:
    return render_answer(mask(split_thinking(text)[0]))


class Workspace:
    def __init__(self, root: Path, judge: str | None) -> None:
        self.store = Store(root)
        self._turn = threading.RLock()
        self._stamps = self._stamp()
        magazine = Magazine(root, self.store)
        self.judge = manual_judge(magazine.policy, judge)
        secret = secrets.token_bytes(32)
        self._read = partial(DeskState, judge=self.judge, secret=secret, was_named=bool(judge))
        self._state = self._read(magazine)
        self.replaced: dict[CellKey, list[Verdict]] = {}
        """For each cell that this run changed, the latest last: the verdicts that it replaced."""
        self.suspects: dict[CellKey, SuspectCell] = {}
        """Why each cell was put in the review queue."""

    @property
    def sample_only(self) -> bool:
        return self._state.sample_only

    @property
    def language(self) -> str:
        return self._state.magazine.site.language

    @contextmanager
    def reading(self, other_judges: bool = False) -> Iterator[DeskState]:
        """The magazine as it now is, for one request at a time.

        Other judges' verdicts count as a change only on request, so that a running
        `axy score` does not slow down every key.
        """
        with self._turn:
            now = self._stamp()
            changed = {name for name, _ in now.items() ^ self._stamps.items()}
            if any(other_judges or not self._is_another_judges(name) for name in changed):
                self._state, self._stamps = self._read(self._state.magazine.reopen()), now
            yield self._state

    @contextmanager
    def writing(self, other_judges: bool = False) -> Iterator[DeskState]:
        """The same, with other writers locked out. A failure takes every change back."""
        with self._turn, self.store.transaction(), self.reading(other_judges) as state:
            try:
                yield state
            except OSError:
                self._stamps = {}  # Memory may be ahead of the files that are being rolled back.
                raise

    def record(self, verdicts: Sequence[Verdict]) -> None:
        """Append the judge's verdicts while `writing`, without reading everything again."""
        self._state.magazine.add_verdicts(verdicts)
        files = (paths.verdicts(area, v.judge, v.model) for v in verdicts for area in paths.AREAS)
        self._stamps |= stamps(self.store.root, *files)

    def _stamp(self) -> Stamps:
        return stamps(self.store.root, paths.POLICY, *paths.AREAS)

    def _is_another_judges(self, name: str) -> bool:
        return _holds_verdicts(name, "*") and not _holds_verdicts(name, self.judge)


def _holds_verdicts(name: str, judge: str) -> bool:
    return any(fnmatchcase(name, paths.verdicts(area, judge, "*")) for area in paths.AREAS)
