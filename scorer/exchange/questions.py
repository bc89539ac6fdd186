"""A table of questions."""

import re
from pathlib import Path

from scorer.errors import AxyError
from scorer.exchange import headers
from scorer.exchange.conversations import image_name
from scorer.exchange.incoming import NewQuestion, new_question
from scorer.exchange.merging import Outcome, importing
from scorer.exchange.new_questions import merge_questions
from scorer.magazine import limits
from scorer.magazine.files import read_bytes
from scorer.magazine.folder import Magazine
from scorer.magazine.loading import IMAGE_TYPES
from scorer.magazine.text import nfc
from scorer.tables.reader import header_key, read_table
from scorer.tables.rows import NOTHING_IMPORTED, Row, as_text, convert_rows, shortened
from scorer.tables.values import plain, says_nothing

_PRIVACY_WORDS = {"private": True, "비공개": True, "public": False, "공개": False}


def import_questions(magazine: Magazine, path: Path, replace: bool) -> Outcome:
    table = read_table(path, headers.QUESTIONS, ("id", "category", "prompt"))
    outcome = Outcome.of(path, table, headers.QUESTIONS)
    incoming = convert_rows(table.rows, lambda row: _question(row, path.parent), NOTHING_IMPORTED)
    _refuse_unclear_privacy(table.rows)
    with importing(magazine) as magazine:
        merge_questions(magazine, incoming, replace, outcome)
    return outcome


def _question(row: Row, folder: Path) -> NewQuestion:
    images = dict(_image(row, folder, name) for name in _listed(row, "image", r"[\n;|]"))
    return new_question(
        row.place,
        row.required("id"),
        images,
        category=row.required("category"),
        prompt=row.required("prompt"),
        title=row.text("title"),
        reference=row.text("reference"),
        facts=_listed(row, "facts", r"\n"),
        sources=_listed(row, "sources", r"\n|;\s|\s\|\s|[;|,]\s*(?=https?://)"),
        valid_on=row.date("valid_on"),
        valid_until=row.date("valid_until"),
        follows=None if says_nothing(row.text("follows")) else row.text("follows"),
        private=_is_private(row),
    )


def _listed(row: Row, column: str, separator: str) -> list[object]:
    """A JSON list as it is, or a cell's text in pieces."""
    if isinstance(value := row.cells.get(column), list):
        return value
    if isinstance(value, dict):
        return [value]
    pieces = re.split(separator, row.text(column))
    return [piece.strip() for piece in pieces if not says_nothing(piece)]


def _is_private(row: Row) -> bool | None:
    for column in ("private", "public"):
        if (word := header_key(row.text(column))) in _PRIVACY_WORDS:
            return _PRIVACY_WORDS[word]
        if (flag := row.flag(column)) is not None:
            return flag == (column == "private")
    return None


def _refuse_unclear_privacy(rows: list[Row]) -> None:
    """An empty cell means public, unless the marks in the others suggest the opposite."""
    if not (blank := [row for row in rows if _is_private(row) is None]):
        return
    if any(row.text("public") for row in rows) and all(_is_private(r) is not True for r in rows):
        raise blank[0].error("public is empty, while other rows say yes; put yes or no in each")
    marks = {plain(row.text("private")) for row in rows} - {""}
    if marks and marks <= {"x", "×"}:
        row = next(row for row in rows if row.text("private"))
        raise row.error("private: among empty cells, X could mean yes or no; write which")


def _image(row: Row, folder: Path, name: object) -> tuple[str, bytes]:
    """An image by its path from the table's folder, and a name that no other image can share."""
    path = folder / nfc(as_text(name)).replace("\\", "/")
    if path.suffix.lower() not in IMAGE_TYPES:
        raise row.error(f"image: {shortened(path.name)} is not one of {', '.join(IMAGE_TYPES)}")
    try:
        beside = {nfc(other.name): other for other in path.parent.iterdir()}
        data = read_bytes(beside.get(path.name, path), limits.IMAGE_BYTES)
    except (OSError, ValueError):
        raise row.error(f"image: cannot read {path}; paths start from the table's folder") from None
    except AxyError as error:
        raise row.error(f"image: {error}") from None
    return image_name(data, path.suffix.lower()), data
