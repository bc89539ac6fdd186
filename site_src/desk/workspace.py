"""The magazine as the desk holds it in memory, read again when another command changes it."""

import secrets
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path

from scorer.editorial.blinding import Mask, pseudonym
from scorer.editorial.working_copy import WorkingCopy
from scorer.errors import AxyError
from scorer.exchange.merging import default_judge
from scorer.magazine import paths
from scorer.magazine.folder import Magazine
from scorer.magazine.policy import Policy
from scorer.magazine.records import CellKey, Verdict
from scorer.magazine.store import Store
from scorer.magazine.text import suggestion
from scorer.magazine.watching import Stamps, stamps
from scorer.models.names import listed_judge


class Refused(AxyError):
    """A request that the desk turns down, by the key of its wording. It names no model."""

    def __init__(self, key: str, status: int = 400) -> None:
        super().__init__(key)
        self.key, self.status = key, status


def manual_judge(policy: Policy, name: str | None) -> str:
    """The judge as whom the desk grades."""
    judge_id = listed_judge(name, policy.judges) if name else default_judge(policy)
    if judge_id and policy.judges[judge_id].kind == "manual":
        return judge_id
    cause = f"'{name}' is a model judge" if judge_id else f"No judge '{name}'"
    hint = suggestion(name or "", (k for k, j in policy.judges.items() if j.kind == "manual"))
    raise AxyError(
        f"{cause}. The desk needs one with `kind: manual` under `judges` in scoring.yaml; {hint}"
    )


class DeskState:
    """One reading of the magazine, with the verdicts of the desk's judge kept up to date."""

    def __init__(self, magazine: Magazine, judge: str, secret: bytes) -> None:
        self.magazine, self.policy = magazine, magazine.policy
        self.judge, self.secret = manual_judge(magazine.policy, judge), secret
        self.working = WorkingCopy(magazine)
        self.graded = self.working.verdicts(self.judge).current

    @cached_property
    def handles(self) -> dict[CellKey, str]:
        """What the browser calls each cell."""
        return {key: pseudonym(self.secret, *key) for key in self.working.judged_cells}

    @cached_property
    def keys(self) -> dict[str, CellKey]:
        return {handle: key for key, handle in self.handles.items()}

    @cached_property
    def mask(self) -> Mask:
        return Mask(self.working)


class Workspace:
    def __init__(self, root: Path, judge: str | None) -> None:
        self.store = Store(root)
        self._secret = secrets.token_bytes(32)
        self._turn = threading.RLock()
        self._stamps = self._stamp()
        magazine = Magazine(root, self.store)
        self.judge = manual_judge(magazine.policy, judge)
        self._state = DeskState(magazine, self.judge, self._secret)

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
                magazine = self._state.magazine.reopen()
                self._state, self._stamps = DeskState(magazine, self.judge, self._secret), now
            yield self._state

    @contextmanager
    def writing(self) -> Iterator[DeskState]:
        """The same, with other writers locked out. A failure takes every change back."""
        with self._turn, self.store.transaction(), self.reading() as state:
            try:
                yield state
            except OSError:
                self._stamps = {}  # Memory may be ahead of the files that are being rolled back.
                raise

    def record(self, verdicts: Sequence[Verdict]) -> None:
        """Append the judge's verdicts while `writing`, without reading everything again."""
        self._state.magazine.add_verdicts(verdicts)
        self._stamps |= {n: s for n, s in self._stamp().items() if _holds_verdicts(n, self.judge)}

    def _stamp(self) -> Stamps:
        return stamps(self.store.root, paths.POLICY, *paths.AREAS)

    def _is_another_judges(self, name: str) -> bool:
        return _holds_verdicts(name, "*") and not _holds_verdicts(name, self.judge)


def _holds_verdicts(name: str, judge: str) -> bool:
    return any(fnmatchcase(name, paths.verdicts(area, judge, "*")) for area in paths.AREAS)
