"""A table's row, which reads its cells by type, and mistakes reported by their place."""

import datetime
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from scorer.errors import AxyError, Problems
from scorer.magazine.files import describe
from scorer.tables import values
from scorer.tables.values import ErrorCell, FormattedCell, as_text

MOST_PROBLEMS = 200
_SHOWN_AS_TYPED = re.compile(r"[1-9]\d?[-/][1-9]\d?")  # `1-1`, though it has become a date
S = TypeVar("S")
T = TypeVar("T")
M = TypeVar("M", bound=BaseModel)


def shortened(text: str) -> str:
    """A cell's text, short enough to quote in a message."""
    return repr(text if len(text) <= 60 else f"{text[:57]}...")


@dataclass(frozen=True)
class TableRow:
    place: str
    """The file with the line or row, for messages."""
    cells: dict[str, Any]
    """As the file has them, with JSON's nested values kept."""
    hidden: bool = False

    def error(self, cause: str) -> AxyError:
        return AxyError(f"{self.place}: {cause}")

    def verbatim(self, column: str) -> str:
        """The cell's text untouched; empty if the cell or the column is missing."""
        value = self.cells.get(column)
        if isinstance(value, ErrorCell):
            raise self.error(f"{column}: the cell {value.cause}")
        if isinstance(value, list | dict):
            raise self.error(f"{column}: expected text, not a list or an object")
        return as_text(value)

    def text(self, column: str) -> str:
        """Trimmed, with Hangul composed and line ends as LF."""
        return values.as_typed(self.verbatim(column)).strip()

    def required(self, column: str) -> str:
        if not (text := self.text(column)):
            raise self.error(f"{column} is empty")
        return text

    def name(self, column: str) -> str:
        """An id, unless a spreadsheet made a date of it, as it does of `1-1`."""
        cell, text = self.cells.get(column), self.text(column)
        if isinstance(cell, FormattedCell) and cell.is_date and not _SHOWN_AS_TYPED.fullmatch(text):
            raise self.error(
                f"{column}: the spreadsheet made the date {shortened(text)} of it; "
                "format the column as text, and type it again"
            )
        return text

    def exact(self, column: str) -> str:
        """As `text`, but a workbook's number or date is unrounded and in a standard form."""
        cell = self.cells.get(column)
        return cell.exact if isinstance(cell, FormattedCell) else self.text(column)

    def number(self, column: str) -> float | None:
        return self.parsed(column, values.parse_number)

    def date(self, column: str) -> datetime.date | None:
        return self.parsed(column, values.parse_date)

    def flag(self, column: str) -> bool | None:
        return self.parsed(column, values.parse_flag)

    def parsed(self, column: str, parse: Callable[[str], T]) -> T | None:
        """None where the cell says nothing. A ValueError of `parse` says what is wrong."""
        if values.says_nothing(text := self.exact(column)):
            return None
        try:
            return parse(text)
        except ValueError as error:
            raise self.error(f"{column}: {shortened(text)} {error}") from None


def parse(kind: type[M], value: object, place: object) -> M:
    try:
        return kind.model_validate(value)
    except ValidationError as error:
        raise AxyError(f"{place}: {describe(error)}") from None


def convert_rows(
    rows: Iterable[S], convert: Callable[[S], T], heading: str = "Nothing was imported"
) -> list[T]:
    """Convert every row, or report the mistakes of all of them together."""
    converted, problems = [], []
    for row in rows:
        try:
            converted.append(convert(row))
        except AxyError as error:
            problems.append(str(error))
            if len(problems) == MOST_PROBLEMS:
                raise Problems(f"{heading} (the check stopped early)", problems) from None
    if problems:
        raise Problems(heading, problems)
    return converted
