"""A cell's value: text, a number, a date, or yes or no, as people type them.

A parser's ValueError says what is wrong.
"""

import datetime
import math
import re
import unicodedata
from collections.abc import Iterable, Set
from typing import NamedTuple

from scorer.magazine.text import nfc, well_formed

_NOTHING = {"", "-", "–", "—", "n/a", "na", "#n/a", "nan", "null", "none", "unknown"}
_NOTHING |= {"없음", "모름"}
_YES = {"true", "yes", "y", "t", "1", "1.0", "o", "○", "✓", "✔", "예", "네", "참", "있음"}
_NO = {"false", "no", "n", "f", "0", "0.0", "x", "×", "아니오", "아니요", "거짓"}
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_TIME = r"(?:(?:t|\s+)(?:오[전후]\s*)?\d{1,2}:\d\d.*)?"
_YEAR_FIRST = re.compile(
    rf"(\d{{4}})\s*[-./년 ]\s*(\d\d?)\s*[-./월 ]\s*(\d\d?)[.일]?(?:\s*\(.\))?{_TIME}"
)
_YEAR_LAST = re.compile(rf"(\d\d?)\s*[-./]\s*(\d\d?)\s*[-./]\s*(\d{{4}})\.?{_TIME}")
_MONTH_NAME = re.compile(
    rf"(?:(\d\d?)[- ])?([a-z]{{3}})[a-z]*\.?[- ](?:(\d\d?),? )?(\d{{4}}){_TIME}"
)
_THOUSANDS_OR_DECIMALS = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}")
EXCEL_EPOCH = datetime.date(1899, 12, 30)


class ErrorCell(NamedTuple):
    """A workbook's cell that has no value, such as `#REF!`."""

    shown: str
    cause: str


class FormattedCell(NamedTuple):
    """A workbook's number, date or time."""

    shown: str
    exact: str
    """Unrounded and in a standard form, such as `88.5%` or `2027-01-02`."""
    is_date: bool = False


def is_blank(value: object) -> bool:
    """Nothing, only spaces, or the NaN that pandas writes for nothing."""
    return not value.strip() if isinstance(value, str) else value is None or value != value


def as_text(value: object) -> str:
    """A cell as its author sees it: a workbook's 7.0 is `7`."""
    if isinstance(value, str):
        return value
    if isinstance(value, ErrorCell | FormattedCell):
        return value.shown
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e16:
        return str(int(value))
    return "" if is_blank(value) else str(value)


def as_typed(text: str) -> str:
    """Without what saving a file changes: Hangul is composed, and line ends are LF."""
    return nfc(text).replace("\r\n", "\n")


def same_text(one: object, other: object) -> bool:
    """Equal, but for what saving a file changes: line ends, Hangul's form and spaces around."""
    if one != other and isinstance(one, str) and isinstance(other, str):
        return as_typed(one).strip() == as_typed(other).strip()
    return one == other


def storable_name(name: str) -> str:
    """A name from a path or the command line, which may be decomposed or not UTF-8 at all."""
    return nfc(well_formed(name))


def plain(text: str) -> str:
    """Lower case, without full-width forms, decomposed Hangul or spaces around."""
    return unicodedata.normalize("NFKC", text).casefold().strip()


def says_nothing(text: str) -> bool:
    return plain(text) in _NOTHING


def decimal_marks(texts: Iterable[str]) -> set[str]:
    """Which of `.` and `,` the numbers in these texts show to be a decimal mark."""
    marks = set()
    for number in re.findall(r"\d+(?:[.,]\d+)+", plain(" ".join(texts))):
        *others, last = re.findall(r"[.,]", number)
        if last in others:
            if re.fullmatch(r"\d+([.,]\d{3})+", number):  # 1.234.567 or 1,234,567
                marks.add("," if last == "." else ".")
        elif not _THOUSANDS_OR_DECIMALS.fullmatch(number) and len(others) < 2:
            marks.add(last)
    return marks


def parse_number(text: str, marks: Set[str] = frozenset()) -> float:
    """Reads `0.75`, `0,75`, `75%` and `1,234.5`.

    `1,234` and `1.234` follow the decimal mark that the file's other numbers show, in `marks`.
    With none only the point is taken for one, and with both neither is.
    """
    typed = re.sub(r"(?<=\d)[ '](?=\d{3}\b)", "", plain(text).replace("−", "-"))
    digits = typed.removesuffix("%").strip()
    if found := _THOUSANDS_OR_DECIMALS.fullmatch(digits):
        whole = digits.replace(found[1], "")
        if len(marks) > 1 or (not marks and found[1] == ","):
            decimal = digits.replace(",", ".")
            raise ValueError(f"could be {whole} or {decimal}; write {whole} or {decimal}0")
        digits = whole if marks - {found[1]} else digits.replace(",", ".")
    if re.fullmatch(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?", digits):
        digits = digits.replace(",", "")
    elif re.fullmatch(r"[-+]?[1-9]\d{0,2}((\.\d{3})+,\d+|(\.\d{3}){2,})", digits):
        digits = digits.replace(".", "")
    digits = digits.replace(",", ".")
    if not re.fullmatch(r"[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?", digits):
        raise ValueError("is not a number")
    if not math.isfinite(number := float(digits)):
        raise ValueError("is too large")
    return number / 100 if typed.endswith("%") else number


def parse_flag(text: str) -> bool:
    if plain(text) not in _YES | _NO:
        raise ValueError("is neither yes nor no")
    return plain(text) in _YES


def parse_date(text: str) -> datetime.date:
    """Reads `2027-01-02`, `2027. 1. 2.`, `2027년 1월 2일`, `2 Jan 2027` and Excel's day numbers."""
    typed = plain(text)
    if re.fullmatch(r"[3-6]\d{4}(\.\d+)?", typed):
        return EXCEL_EPOCH + datetime.timedelta(int(float(typed)))
    if re.fullmatch(r"1\d{9}(\d{3}|\.\d+)?", typed):  # Unix time, in seconds or milliseconds
        return datetime.datetime.fromtimestamp(int(typed[:10]), datetime.UTC).date()
    year, month, day = _date_parts(typed)
    try:
        return datetime.date(year, month, day)
    except ValueError:
        raise ValueError("is not a day in the calendar") from None


def _date_parts(typed: str) -> tuple[int, int, int]:
    if match := _YEAR_FIRST.fullmatch(typed) or re.fullmatch(r"(\d{4})(\d\d)(\d\d)", typed):
        return int(match[1]), int(match[2]), int(match[3])
    if match := _YEAR_LAST.fullmatch(typed):
        month, day = sorted((int(match[1]), int(match[2])))
        if day <= 12 and day != month:
            raise ValueError("could be day first or month first; write it as YYYY-MM-DD")
        return int(match[3]), month, day
    if (match := _MONTH_NAME.fullmatch(typed)) and match[2] in _MONTHS and (match[1] or match[3]):
        return int(match[4]), _MONTHS.index(match[2]) + 1, int(match[1] or match[3])
    raise ValueError("is not a date; write it as YYYY-MM-DD")
