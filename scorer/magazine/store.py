"""Writing to a magazine folder: locks, appends, and changes that happen whole or not at all."""

import datetime
import os
import shutil
import sys
import time
import uuid
import weakref
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from operator import attrgetter
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Literal, Self, TypeVar

from pydantic import NonNegativeInt, field_validator

from scorer.errors import AxyError
from scorer.magazine import files, limits, paths
from scorer.magazine.base import LONG_AGO, Appended, Record

if TYPE_CHECKING:
    from filelock import BaseFileLock

R = TypeVar("R", bound=Record)
QUIET_WAIT_SECONDS = 2
_SAVED = attrgetter("saved")
SYNC_SECONDS = 1  # A run syncs its records this often, and at its end.


class JournalStep(Record):
    kind: Literal["append", "create", "move"]
    name: str
    origin: str = ""
    """Where a moved file came from."""
    start: NonNegativeInt = 0
    length: NonNegativeInt = 0
    checksum: int = 0

    @field_validator("name", "origin")
    @classmethod
    def _within_the_magazine(cls, name: str) -> str:
        if (path := PurePath(os.path.normpath(name))).anchor or ".." in path.parts:
            raise ValueError("lies outside the magazine")
        return name

    @classmethod
    def adding(cls, kind: Literal["append", "create"], name: str, data: bytes, start: int) -> Self:
        return cls(kind=kind, name=name, start=start, length=len(data), checksum=zlib.crc32(data))


class Journal:
    """A transaction's steps, each noted on disk before it is taken, so any process can undo them.

    Undoing only renames, cuts and removes, so it works on a full disk. It cuts or removes only
    what is still as its step wrote it, so an edit made after a kill stays. Callers hold the
    magazine's write lock.
    """

    def __init__(self, root: Path) -> None:
        self._root = root
        self._folder = root / paths.JOURNAL
        self._log = self._folder / "steps.jsonl"

    def unfinished(self) -> bool:
        return self._log.exists()

    def spare_name(self) -> str:
        """A place for a replaced file, until the transaction ends."""
        return f"{paths.JOURNAL}/{uuid.uuid4().hex}"

    def note(self, step: JournalStep) -> None:
        is_first = not self.unfinished()
        files.append_lines(self._log, step.line() + b"\n")
        _sync_all({self._log, *([self._folder, self._folder.parent] if is_first else [])})

    def finish(self) -> None:
        """Commit: once the log is gone, the changes are no longer undone."""
        if self.unfinished():
            self._log.unlink()
            files.sync(self._folder)
            shutil.rmtree(self._folder, ignore_errors=True)

    def roll_back(self) -> None:
        if not self.unfinished():
            return
        # A note without its line end was cut short, and its step never began.
        whole = self._log.read_bytes().rpartition(b"\n")[0]
        steps, end = files.parse_lines(whole, JournalStep, self._log), len(whole) + 1
        if steps:
            files.remove_unfinished((self._root / steps[-1].name).parent)
        for step in reversed(steps):
            self._undo(step)
            # Drop each step's note once it is undone, in case this is interrupted too.
            end = whole.rfind(b"\n", 0, end - 1) + 1
            os.truncate(self._log, end)
        self.finish()

    def _undo(self, step: JournalStep) -> None:
        path = self._root / step.name
        if not path.exists():
            return
        if step.kind == "move":
            if not (origin := self._root / step.origin).exists():
                path.rename(origin)
        elif _still_as_written(path, step):
            if step.start:
                os.truncate(path, step.start)
            else:
                path.unlink()


def _still_as_written(path: Path, step: JournalStep) -> bool:
    written = path.stat().st_size - step.start
    if written != step.length:
        return step.kind == "append" and 0 <= written < step.length  # cut short
    with path.open("rb") as file:
        file.seek(step.start)
        return zlib.crc32(file.read()) == step.checksum


def _sync_all(changed: set[Path]) -> None:
    while changed:
        files.sync(changed.pop())


class Store:
    """Files by their path within the magazine, such as `content/answers/owl.jsonl`."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._journal = Journal(root)
        self._in_transaction = False
        self._unsynced: set[Path] = set()
        self._sync_due = 0.0
        self._last_saved = LONG_AGO
        weakref.finalize(self, _sync_all, self._unsynced)

    def names(self, pattern: str) -> list[str]:
        found = (path for path in self.root.glob(pattern) if not path.name.startswith("."))
        return sorted(path.relative_to(self.root).as_posix() for path in found)

    def exists(self, name: str) -> bool:
        return (self.root / name).exists()

    def read_bytes(self, name: str, limit: int = limits.RECORD_FILE_BYTES) -> bytes:
        return files.read_bytes(self.root / name, limit)

    def read_text(self, name: str) -> str:
        """A file that a person wrote, with its line ends as LF."""
        try:
            text = self.read_bytes(name, limits.DOCUMENT_BYTES).decode("utf-8-sig")
        except UnicodeDecodeError:
            raise AxyError(f"{name}: save the file as UTF-8 text") from None
        return text.replace("\r\n", "\n").replace("\r", "\n")

    def read_lines(self, pattern: str | list[str], kind: type[R]) -> list[R]:
        """The records of every JSONL file that a pattern matches, in the order written."""
        patterns = [pattern] if isinstance(pattern, str) else pattern
        names = [name for each in patterns for name in self.names(each)]
        records = [r for name in names for r in files.read_lines(self.root / name, kind)]
        if records and issubclass(kind, Appended):
            records.sort(key=_SAVED)
            self._last_saved = max(self._last_saved, _SAVED(records[-1]))
        return records

    def _stamped(self, record: Record) -> Record:
        """Later than any record read so far, even one from a machine whose clock runs ahead."""
        if not isinstance(record, Appended):
            return record
        now = datetime.datetime.now(datetime.UTC)
        self._last_saved = max(now, self._last_saved + datetime.timedelta(microseconds=1))
        return record.replace(saved=self._last_saved)

    def append(self, name: str, records: Iterable[Record]) -> None:
        path = self.root / name
        if data := b"".join(self._stamped(r).stored_line() + b"\n" for r in records):
            with self._writing():
                size = files.mend_last_line(path)
                if self._in_transaction:
                    self._journal.note(JournalStep.adding("append", name, data, size))
                files.append_lines(path, data)
                self._unsynced.add(path)
                self._changed([] if size else [name], urgent=time.monotonic() >= self._sync_due)

    def write(self, name: str, data: bytes) -> None:
        if self._in_transaction:
            if self.exists(name):
                self.remove(name)
            self._journal.note(JournalStep.adding("create", name, data, 0))
        files.write_whole(self.root / name, data, synced=True)
        self._changed([name])

    def create(self, name: str, data: bytes) -> None:
        """Write a file that the editor will own."""
        if self.exists(name):
            raise AxyError(f"{name} exists already, and axy does not rewrite your files")
        self.write(name, data)

    def remove(self, name: str) -> None:
        """Only within a transaction, which keeps the file until it ends."""
        self.move(name, self._journal.spare_name())

    def move(self, name: str, new_name: str) -> None:
        source, target = self.root / name, self.root / new_name
        if target.exists():
            raise AxyError(f"Cannot move {name}: {new_name} exists already")
        if self._in_transaction:
            self._journal.note(JournalStep(kind="move", name=new_name, origin=name))
        target.parent.mkdir(parents=True, exist_ok=True)
        source.rename(target)
        self._changed([name, new_name])

    def _changed(self, names: list[str], urgent: bool = True) -> None:
        """Sync the folders that lead to these names; a transaction does so when it ends."""
        self._unsynced.update(self.root / up for name in names for up in PurePath(name).parents)
        if urgent and not self._in_transaction:
            _sync_all(self._unsynced)
            self._sync_due = time.monotonic() + SYNC_SECONDS

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Keep other writers out, and take back every change if the block does not finish.

        If the process is killed, the next one to open or change the magazine takes them back.
        """
        with self._writing():
            if self._in_transaction:
                yield
                return
            try:
                self._in_transaction = True
                yield
                _sync_all(self._unsynced)
                self._journal.finish()
            finally:
                self._in_transaction = False
                self._journal.roll_back()

    def settle(self) -> None:
        """Before reading: wait for a transaction that is under way, or undo an abandoned one."""
        if self._journal.unfinished():
            try:
                with self._writing():
                    pass
            except OSError as error:
                raise AxyError(
                    f"{self.root.resolve()} holds a change that another axy command has not "
                    f"finished, and it cannot be taken back from here ({error.strerror}). "
                    "Run `axy status` as someone who can write to the folder."
                ) from None

    def lock(self, name: str) -> "BaseFileLock":
        """A lock between processes, which the system frees when its holder dies."""
        from filelock import FileLock

        folder = self.root / paths.STATE
        if not (folder / ".gitignore").exists():
            files.write_whole(folder / ".gitignore", b"*\n")
        return FileLock(self.root / paths.lock(name))

    @cached_property
    def _write_lock(self) -> "BaseFileLock":
        return self.lock("write")

    @contextmanager
    def _writing(self) -> Iterator[None]:
        """Hold the write lock. A journal found while holding it was left by a killed process."""
        try:
            held = self._write_lock.acquire(timeout=QUIET_WAIT_SECONDS)
        except TimeoutError:
            print("Waiting for another axy process that is writing here.", file=sys.stderr)
            held = self._write_lock.acquire()
        with held:
            if not self._in_transaction and self._journal.unfinished():
                self._journal.roll_back()
                print("Took back the unfinished changes of a killed command.", file=sys.stderr)
            yield
