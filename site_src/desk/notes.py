"""Work at the desk that is no verdict. It lies in .axy/, which git and every build ignore."""

from scorer.magazine.records import CellKey, Verdict
from scorer.magazine.text import slug
from site_src.desk.workspace import Reading


class Notes:
    """At most one note a cell, in the form of a verdict. It lapses as a verdict would."""

    def __init__(self, reading: Reading, kind: str) -> None:
        self._store = reading.magazine.store
        self._name = f".axy/desk/{slug(reading.judge)}/{kind}.jsonl"
        working = reading.working
        self._recorded = {note.key: note for note in self._store.read_lines(self._name, Verdict)}
        self.current = {
            key: note
            for key, note in self._recorded.items()
            if (cell := working.judged_cells.get(key))
            and note.basis == working.basis(cell, reading.judge)
        }

    def keep(self, key: CellKey, note: Verdict | None) -> None:
        if note != self._recorded.get(key):
            notes = (self._recorded | {key: note}).values()
            self._store.write(self._name, b"".join(n.line() + b"\n" for n in notes if n))


def unfinished(reading: Reading) -> Notes:
    """Grades that do not give every axis yet."""
    return Notes(reading, "unfinished")


def reviewed(reading: Reading) -> Notes:
    """Grades at which the judge looked again after the cross-check disagreed."""
    return Notes(reading, "reviewed")
