"""Excel's workbooks, with each cell as the sheet shows it.

calamine reads the values. It keeps no number formats, hidden rows or formulas, so those are read
beside it: from the XML of an .xlsx file, and by xlrd from an .xls file.
"""

import io
import re
import struct
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any
from xml.etree import ElementTree

from scorer.errors import AxyError
from scorer.tables import files
from scorer.tables.grids import Line, without_empty
from scorer.tables.number_formats import BUILT_IN, formatted
from scorer.tables.values import ErrorCell

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # how .xlsx and .xls files begin
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)
_DAMAGE = (*ZIP_ERRORS, ElementTree.ParseError, LookupError, struct.error)
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c\b[^<>]*?\br="([A-Z]{1,3})(\d{1,9})"[^<>]*(?<!/)>')
_UNCALCULATED = ErrorCell(
    "=…", "is a formula with no saved result (open the file in a spreadsheet and save it)"
)


@dataclass
class _SheetExtras:
    """What a sheet holds beside its values, by row and column from 0."""

    formats: dict[tuple[int, int], str] = field(default_factory=dict)
    uncalculated: list[tuple[int, int]] = field(default_factory=list)
    hidden_rows: set[int] = field(default_factory=set)


def sheets(data: bytes, path: Path) -> dict[str, list[Line] | None]:
    """Each sheet's lines by its name, or None for a hidden sheet."""
    import python_calamine as calamine

    try:
        archive = zipfile.ZipFile(io.BytesIO(data)) if data.startswith(b"PK") else None
        if archive:
            _check_archive(archive, path)
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        extras = dict(_xlsx_extras(archive) if archive else _xls_extras(data))
        found: dict[str, list[Line] | None] = {}
        for about in book.sheets_metadata:
            if about.visible != calamine.SheetVisibleEnum.Visible:
                found[about.name] = None
            elif about.typ == calamine.SheetTypeEnum.WorkSheet:
                sheet = book.get_sheet_by_name(about.name, load_merged_cells=True)
                found[about.name] = without_empty(_lines(sheet, extras[about.name], path), path)
        return found
    except (calamine.CalamineError, *_DAMAGE) as error:
        raise AxyError(f"{path}: not a workbook, or damaged or locked ({error})") from None


def _check_archive(archive: zipfile.ZipFile, path: Path) -> None:
    """Refuse a workbook before the library unpacks it into one dense rectangle."""
    if "mimetype" in archive.namelist():  # The library can neither bound nor unmerge its cells.
        raise AxyError(f"{path}: OpenDocument files are not read; save it as .xlsx or .csv")
    files.check_unpacked_size((member.file_size for member in archive.infolist()), path)
    for name in archive.namelist():
        if "worksheets/" in name and (cells := _FILLED_CELL.findall(archive.read(name))):
            letters = max((column for column, _ in cells), key=lambda c: (len(c), c)).decode()
            if _column(letters) * (height := max(int(row) for _, row in cells)) > files.SHEET_CELLS:
                raise AxyError(
                    f"{path}: values reach {letters}{height}, "
                    f"past the limit of {files.SHEET_CELLS:,} cells a sheet"
                )


def _column(address: str) -> int:
    """The column of `AB` or `AB12`, from 1."""
    letters = address.rstrip("0123456789")[::-1]
    return sum((ord(letter) - 64) * int(26**power) for power, letter in enumerate(letters))


def _xlsx_extras(archive: zipfile.ZipFile) -> Iterator[tuple[str, _SheetExtras]]:
    def elements(member: str, path: str) -> list[ElementTree.Element]:
        if member not in archive.namelist():
            return []
        return ElementTree.fromstring(archive.read(member)).findall(path)

    own = elements("xl/styles.xml", "{*}numFmts/{*}numFmt")
    codes = BUILT_IN | {int(e.attrib["numFmtId"]): e.attrib["formatCode"] for e in own}
    styles = elements("xl/styles.xml", "{*}cellXfs/{*}xf")
    formats = {str(n): codes.get(int(e.get("numFmtId", 0)), "") for n, e in enumerate(styles)}
    targets = {
        e.get("Id"): e.get("Target", "") for e in elements("xl/_rels/workbook.xml.rels", "*")
    }
    # A program that writes formulas without calculating them asks for this, and may save a 0.
    may_be_stale = any(
        e.get("fullCalcOnLoad") in ("1", "true") for e in elements("xl/workbook.xml", "{*}calcPr")
    )
    for sheet in elements("xl/workbook.xml", "{*}sheets/{*}sheet"):
        target = next((targets[v] for key, v in sheet.items() if key.endswith("}id")), "")
        member = "xl/" + target.removeprefix("/").removeprefix("xl/")
        yield sheet.attrib["name"], _sheet_extras(archive.read(member), formats, may_be_stale)


def _sheet_extras(xml: bytes, formats: dict[str, str], may_be_stale: bool) -> _SheetExtras:
    extras, y = _SheetExtras(), -1
    for _, row in ElementTree.iterparse(io.BytesIO(xml)):
        if row.tag.rpartition("}")[2] != "row":
            continue
        x, y = -1, int(row.get("r", y + 2)) - 1
        if row.get("hidden") in ("1", "true"):
            extras.hidden_rows.add(y)
        for cell in row:
            x = _column(cell.get("r", "")) - 1 if "r" in cell.attrib else x + 1
            parts = {part.tag.rpartition("}")[2]: part.text or "" for part in cell}
            saved = parts.get("v", "")
            is_missing = not saved and cell.get("t") != "str"  # A text formula may give "".
            is_unsaved = is_missing or (may_be_stale and saved in ("", "0"))
            if "f" in parts and is_unsaved:
                extras.uncalculated.append((y, x))
            elif saved and (code := formats.get(cell.get("s", "0"))):
                extras.formats[y, x] = code
        row.clear()
    return extras


def _xls_extras(data: bytes) -> Iterator[tuple[str, _SheetExtras]]:
    import xlrd

    try:
        book = xlrd.open_workbook(
            file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        )
    except Exception as error:  # the library raises no narrower kind
        raise ValueError(error) from None
    # The file spells out built-in formats too, in American forms.
    codes = {key: each.format_str or "" for key, each in book.format_map.items()} | BUILT_IN
    for sheet in book.sheets():
        formats = {
            (y, x): codes.get(book.xf_list[cell.xf_index].format_key, "")
            for y, row in enumerate(sheet.get_rows())
            for x, cell in enumerate(row)
        }
        hidden = {y for y, row in sheet.rowinfo_map.items() if row.hidden}
        yield sheet.name, _SheetExtras(formats, hidden_rows=hidden)


def _lines(sheet: "CalamineSheet", extras: _SheetExtras, path: Path) -> Iterator[Line]:
    from python_calamine import CellError

    values: list[Any] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    rows: list[list[Any]] = [
        [
            ErrorCell(value.value, f"shows the error {value.value}")
            if isinstance(value, CellError)
            else formatted(value, extras.formats.get((y, x), ""))
            for x, value in enumerate(row)
        ]
        for y, row in enumerate(values)
    ]
    for y, x in extras.uncalculated:
        if y < len(rows):
            rows[y] += [""] * (x + 1 - len(rows[y]))
            rows[y][x] = _UNCALCULATED
    # A value merged down several rows belongs to each of them.
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        for row in rows[top + 1 : bottom + 1]:
            row[left : left + 1] = rows[top][left : left + 1]
    for y, row in enumerate(rows):
        yield Line(f"{path}, sheet {sheet.name}, row {y + 1}", row, y in extras.hidden_rows)
