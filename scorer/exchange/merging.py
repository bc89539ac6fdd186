"""What every import shares: it is all or nothing, adds nothing twice, and says what it did."""

import uuid
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from scorer.errors import AxyError
from scorer.magazine import yaml_files
from scorer.magazine.folder import Magazine
from scorer.tables.reader import Columns, Table
from scorer.tables.rows import shortened
from scorer.tables.values import as_typed


@dataclass
class Outcome:
    added: Counter[str] = field(default_factory=Counter)
    replaced: Counter[str] = field(default_factory=Counter)
    unchanged: Counter[str] = field(default_factory=Counter)
    """Each by kind: `questions`, `models`, `answers`, `verdicts`."""
    notes: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, path: Path, table: Table, known: Columns) -> Self:
        """The start of a table's import, which says what it will not read."""
        if not table.rows:
            raise AxyError(f"{path} has a header and no rows")
        unread = ", ".join(shortened(name) for name in table.columns if name not in known)
        return cls(notes=[f"Columns that were not read: {unread}."] if unread else [])

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)


@contextmanager
def importing(magazine: Magazine) -> Iterator[Magazine]:
    """The magazine as it stands once other writers are locked out. A failure undoes everything."""
    with magazine.store.transaction():
        yield magazine.reopen()


def same_text(one: object, other: object) -> bool:
    """Equal, but for what saving a file changes: line ends, Hangul's form and spaces around."""
    if one != other and isinstance(one, str) and isinstance(other, str):
        return as_typed(one).strip() == as_typed(other).strip()
    return one == other


def unedited(magazine: Magazine, name: str) -> dict[str, object] | None:
    """A YAML file's keys if it is just as axy would write it, so that no comment can be lost."""
    if not magazine.store.exists(name):
        return None
    source = magazine.store.read_text(name).encode()
    data = yaml_files.load(source, name).data
    return data if yaml_files.dump(data) == source else None


def set_aside(magazine: Magazine, name: str) -> None:
    magazine.store.move(name, f".axy/replaced/{uuid.uuid4().hex}/{name.rpartition('/')[2]}")
