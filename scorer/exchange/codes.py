"""The code that stands for a cell in an exported sheet."""

import re
from functools import cached_property

from scorer.editorial.working_copy import WorkingCopy
from scorer.magazine.cell import Cell
from scorer.magazine.text import fingerprint
from scorer.tables.rows import Row, shortened


def code(cell: Cell) -> str:
    """Which cell, then what it held. A letter leads, so that Excel takes it for text."""
    held = fingerprint(cell.key, cell.question_hash, cell.answer_hash)
    return f"x{fingerprint(cell.key)[:12]}-{held[:6]}"


def is_code(text: str) -> bool:
    return bool(re.fullmatch(r"x[0-9a-f]{12}-[0-9a-f]{6}", text.lower()))


class Codes:
    def __init__(self, working: WorkingCopy) -> None:
        self._working = working

    @cached_property
    def _cells(self) -> dict[str, Cell]:
        return {code(cell).partition("-")[0]: cell for cell in self._working.cells.values()}

    def cell(self, row: Row) -> Cell:
        given = row.required("code").lower()
        if not is_code(given) or not (cell := self._cells.get(given.partition("-")[0])):
            raise row.error(f"no answer in this magazine has the code {shortened(given)}")
        if code(cell) != given:
            raise row.error(
                "the answer or its question changed after this sheet was exported; "
                "delete the row, and grade the answer on a new sheet"
            )
        return cell
