"""A transaction's steps, each noted on disk before it is taken, so that any process can undo them.

Undoing only renames, cuts and removes, so it works on a full disk. It cuts or removes only
what is still as its step wrote it, so that an edit made after a kill stays.
"""

import os
import shutil
import uuid
import zlib
from pathlib import Path, PurePath
from typing import Literal, Self

from pydantic import NonNegativeInt, field_validator

from scorer.magazine import files
from scorer.magazine.base import Record

FOLDER = ".axy/journal"


class Step(Record):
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
    """Whoever changes it holds the magazine's write lock."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._folder = root / FOLDER
        self._log = self._folder / "steps.jsonl"

    def unfinished(self) -> bool:
        return self._log.exists()

    def spare_name(self) -> str:
        """A place for a replaced file, until the transaction ends."""
        return f"{FOLDER}/{uuid.uuid4().hex}"

    def note(self, step: Step) -> None:
        files.append_lines(self._log, step.line() + b"\n")

    def finish(self) -> None:
        """Removing the log is the moment at which the changes count."""
        if self.unfinished():
            self._log.unlink()
            shutil.rmtree(self._folder, ignore_errors=True)

    def roll_back(self) -> None:
        if not self.unfinished():
            return
        # A note without its line end was cut short, and its step never began.
        whole = self._log.read_bytes().rpartition(b"\n")[0]
        steps, end = files.parse_lines(whole, Step, self._log), len(whole) + 1
        if steps:
            files.remove_unfinished((self._root / steps[-1].name).parent)
        for step in reversed(steps):
            self._undo(step)
            # Struck off at once, so that rolling back can itself be interrupted.
            end = whole.rfind(b"\n", 0, end - 1) + 1
            os.truncate(self._log, end)
        self.finish()

    def _undo(self, step: Step) -> None:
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


def _still_as_written(path: Path, step: Step) -> bool:
    written = path.stat().st_size - step.start
    if written != step.length:
        return step.kind == "append" and 0 <= written < step.length  # cut short
    with path.open("rb") as file:
        file.seek(step.start)
        return zlib.crc32(file.read()) == step.checksum
