"""Delimited text and workbooks as lines of cells, before any line is taken for a header."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from scorer.errors import AxyError
from scorer.magazine.limits import MB
from scorer.tables import files

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

TOP_LINES = 50  # how far down a header may stand
WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)
_SEPARATORS = ",\t;|"
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c\b[^<>]*?\br="([A-Z]{1,3})(\d{1,9})"[^<>]*(?<!/)>')


class Line(NamedTuple):
    place: str
    """The file with the line or row, for messages."""
    cells: Sequence[object]


class ErrorCell(NamedTuple):
    """A spreadsheet's `#N/A` or `#REF!`, which is not text."""

    shown: str


def is_blank(value: object) -> bool:
    """Nothing, only spaces, or the NaN that pandas writes for nothing."""
    return not value.strip() if isinstance(value, str) else value is None or value != value


def within_columns(line: Line) -> Line:
    if len(line.cells) > files.COLUMNS:
        raise AxyError(f"{line.place}: past the limit of {files.COLUMNS:,} columns")
    return line


def _filled(lines: Iterable[Line], path: Path) -> list[Line]:
    kept = (line for line in lines if not all(map(is_blank, line.cells)))
    if len(filled := list(islice(kept, files.ROWS + 1))) > files.ROWS:
        raise AxyError(f"{path}: past the limit of {files.ROWS:,} rows")
    return filled


def separator_of(text: str, path: Path, merit: Callable[[list[list[str]]], float]) -> str:
    """The separator under which the top of the file has the most merit."""
    csv.field_size_limit(files.FILE_BYTES)

    def top(separator: str) -> list[list[str]]:
        lines = csv.reader(io.StringIO(text[: 2 * MB], newline=""), delimiter=separator)
        return [cells[: files.COLUMNS] for cells in islice(lines, TOP_LINES)]

    candidates = ("\t" if path.suffix.lower() == ".tsv" else "") + _SEPARATORS
    return max(candidates, key=lambda separator: merit(top(separator)))


def delimited(text: str, path: Path, separator: str, spaced: bool = False) -> list[Line]:
    """`spaced` drops the spaces after each separator."""
    return _filled(_split(text, path, separator, spaced), path)


def _split(text: str, path: Path, separator: str, spaced: bool) -> Iterator[Line]:
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=spaced, strict=True
    )
    start = 1
    try:
        for cells in reader:
            if cells and not (start == 1 and re.fullmatch(r"sep=.?", cells[0])):
                yield within_columns(Line(f"{path}:{start}", cells))
            start = reader.line_num + 1
    except csv.Error:
        raise AxyError(
            f"{path}:{start}: a cell opens with a quotation mark and does not end with one; "
            "quote the whole cell and double each mark inside it"
        ) from None


def parquet(data: bytes, path: Path) -> list[Line]:
    """The column names, then the rows, with lists kept as lists."""
    from arro3.io import read_parquet

    if not data[:4] == data[-4:] == b"PAR1":  # the library would panic
        raise AxyError(f"{path}: not a Parquet file, or cut short")
    lines, size = [], 0
    try:
        batches = read_parquet(io.BytesIO(data))
        lines.append(Line(str(path), batches.schema.names))
        for batch in batches:
            if (size := size + batch.nbytes) > files.FILE_BYTES or len(lines) > files.ROWS:
                break
            for cells in zip(*(column.to_pylist() for column in batch.columns), strict=True):
                lines.append(Line(f"{path}, row {len(lines)}", cells))
    except (KeyboardInterrupt, MemoryError):
        raise
    except BaseException as error:  # the library raises no narrower kind
        raise AxyError(f"{path}: a damaged Parquet file ({error})") from None
    check_unpacked_size([size], path)
    return _filled(lines, path)


def sheets(data: bytes, path: Path) -> dict[str, list[Line]]:
    """A workbook's visible sheets by name."""
    import python_calamine as calamine

    try:
        if data.startswith(b"PK"):
            _check_archive(data, path)
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        visible = [
            book.get_sheet_by_name(sheet.name, load_merged_cells=True)
            for sheet in book.sheets_metadata
            if sheet.visible == calamine.SheetVisibleEnum.Visible
            and sheet.typ == calamine.SheetTypeEnum.WorkSheet
        ]
        return {sheet.name: _filled(_sheet_lines(sheet, path), path) for sheet in visible}
    except (calamine.CalamineError, *ZIP_ERRORS) as error:
        raise AxyError(f"{path}: not a workbook, or damaged or locked ({error})") from None


def _check_archive(data: bytes, path: Path) -> None:
    """Refuse a workbook before the library unpacks it into one dense rectangle."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    if "mimetype" in archive.namelist():  # The library can neither bound nor unmerge its cells.
        raise AxyError(f"{path}: OpenDocument files are not read; save it as .xlsx or .csv")
    check_unpacked_size((member.file_size for member in archive.infolist()), path)
    for name in archive.namelist():
        if "worksheets/" in name and (cells := _FILLED_CELL.findall(archive.read(name))):
            letters = max((column for column, _ in cells), key=lambda c: (len(c), c))
            width = sum((letter - 64) * 26**power for power, letter in enumerate(letters[::-1]))
            if width * (height := max(int(row) for _, row in cells)) > files.SHEET_CELLS:
                raise AxyError(
                    f"{path}: values reach {letters.decode()}{height}, "
                    f"past the limit of {files.SHEET_CELLS:,} cells a sheet"
                )


def check_unpacked_size(sizes: Iterable[int], path: Path) -> None:
    if sum(sizes) > files.FILE_BYTES:
        raise AxyError(f"{path}: unpacks past the limit of {files.FILE_BYTES // MB} MB")


def _sheet_lines(sheet: "CalamineSheet", path: Path) -> Iterator[Line]:
    from python_calamine import CellError

    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    # A value merged down several rows belongs to each of them.
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        for row in rows[top + 1 : bottom + 1]:
            row[left : left + 1] = rows[top][left : left + 1]
    for number, row in enumerate(rows, 1):
        cells = [ErrorCell(cell.value) if isinstance(cell, CellError) else cell for cell in row]
        yield Line(f"{path}, sheet {sheet.name}, row {number}", cells)
