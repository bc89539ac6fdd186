"""Telling which questions of a table are private."""

import re
from collections.abc import Collection
from pathlib import Path

from scorer.errors import AxyError
from scorer.tables.reader import Table, header_key
from scorer.tables.rows import TableRow, convert_rows, shortened
from scorer.tables.values import ErrorCell, as_text, plain, says_nothing, storable_name

# Words that mean private wherever they stand, and then those that do so only on their own.
_PLAIN_WORDS = (
    r"[비미]\s?공개|대외비|내부용|공개\s?(?:안\s?함|불가|금지|하지 않음|x)"
    r"|private|confidential|(?:hold|held).?out|no[nt].?public"
)
_WORDS = rf"{_PLAIN_WORDS}|비밀|secret|hidden"
_WHOLE_CELL = re.compile(rf"\W*(?:{_WORDS})\s?(?:문항|질문|문제)?\W*")
_TAG = re.compile(rf"^(?:{_WORDS})$|[(\[【](?:{_WORDS})[)\]】]")
_MENTION = re.compile(rf"(?<![a-z])(?:{_PLAIN_WORDS})(?![a-z])")
_NOTE_CHARACTERS = 200  # A longer cell is a passage, which may be about anything.
_PRIVACY_HEADER = re.compile(
    rf"{_WORDS}|공개(?!\s?일)|privacy|public(?!ation)|publish(?!er|ed.)|visib"
)
_PUBLIC = ("공개", "public", "전체공개", "공개문항")
# A column of answers or passages, which may be about anything however short they are.
_TEXT_HEADER = re.compile(r"(answer|response|output|context|passage|답변|응답|본문|지문)s?$")
_REMEDY = "say yes or no under a column headed 'private' (비공개)"


def private_marks(path: Path, table: Table, known: Collection[str]) -> list[bool | None]:
    """Whether each row is private, or None where the table does not say. Doubt is refused."""
    marks = convert_rows(table.rows, lambda row: _mark(row, known))
    blank = [row for row, mark in zip(table.rows, marks, strict=True) if mark is None]
    if not blank or True in marks:
        return marks
    # An empty cell means public, unless something else in the table suggests the opposite.
    typed = {plain(row.text("private")) for row in table.rows} - {""}
    if typed and typed <= {"x", "×"}:
        row = next(row for row in table.rows if row.text("private"))
        raise row.error("private: among empty cells, X could mean yes or no; write which")
    if False in marks and not typed:
        raise blank[0].error("unmarked, while other rows are marked public; mark every row")
    for remark in (*table.remarks, storable_name(path.stem)):
        if _MENTION.search(plain(remark)):
            raise AxyError(f"{path}: {shortened(remark)} suggests private questions; {_REMEDY}")
    return marks


def _mark(row: TableRow, known: Collection[str]) -> bool | None:
    """A row is private if any column but its texts says so, whatever that column's header."""
    texts = {column: plain(as_text(cell)) for column, cell in row.cells.items()}
    may_mark = [c for c in texts if c not in known or c in ("private", "public", "category")]
    if any(_WHOLE_CELL.fullmatch(texts[column]) for column in may_mark):
        return True
    stated = [
        header_key(text) not in _PUBLIC and row.flag(column) is means_private
        for column, means_private in (("private", True), ("public", False))
        if not says_nothing(text := row.text(column))
    ]
    if stated:
        return any(stated)
    for column, text in texts.items():
        if _TAG.search(text) or (column not in known and _may_be_mark(row, column, text)):
            cell = row.cells[column]
            cause = cell.cause if isinstance(cell, ErrorCell) else f"says {shortened(text)}"
            raise row.error(f"the question may be private, since '{column}' {cause}; {_REMEDY}")
    # As a category, `public` is a subject, like finance or law.
    if any(
        header_key(texts[c]) in _PUBLIC and (c, texts[c]) != ("category", "public")
        for c in may_mark
    ):
        return False
    if row.hidden:
        raise row.error(f"the row is hidden, so it may be private; unhide it, or {_REMEDY}")
    return None


def _may_be_mark(row: TableRow, column: str, text: str) -> bool:
    if isinstance(row.cells[column], ErrorCell):
        return True
    if _PRIVACY_HEADER.search(plain(column)):
        return header_key(text) not in ("", *_PUBLIC)
    is_note = len(text) <= _NOTE_CHARACTERS and not _TEXT_HEADER.search(plain(column))
    return is_note and bool(_MENTION.search(text))
