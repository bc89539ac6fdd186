"""Delimited text and Parquet files as lines of cells, before any line is taken for a header."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from scorer.errors import AxyError
from scorer.magazine.limits import MB
from scorer.tables import files
from scorer.tables.values import is_blank

TOP_LINES = 50  # how far down a header may stand
_SEPARATORS = ",\t;|"


class Line(NamedTuple):
    place: str
    """The file with the line or row, for messages."""
    cells: Sequence[object]
    hidden: bool = False


def within_columns(line: Line) -> Line:
    if len(line.cells) > files.COLUMNS:
        raise AxyError(f"{line.place}: past the limit of {files.COLUMNS:,} columns")
    return line


def without_empty(lines: Iterable[Line], path: Path) -> list[Line]:
    """The lines that hold anything, within the limit on rows."""
    kept = (line for line in lines if not all(map(is_blank, line.cells)))
    if len(found := list(islice(kept, files.ROWS + 1))) > files.ROWS:
        raise AxyError(f"{path}: past the limit of {files.ROWS:,} rows")
    return found


def separator_of(text: str, path: Path, score: Callable[[list[list[str]]], float]) -> str:
    """The separator under which the top of the file gets the best score."""
    csv.field_size_limit(files.FILE_BYTES)

    def top(separator: str) -> list[list[str]]:
        lines = csv.reader(io.StringIO(text[: 2 * MB], newline=""), delimiter=separator)
        return [cells[: files.COLUMNS] for cells in islice(lines, TOP_LINES)]

    candidates = ("\t" if path.suffix.lower() == ".tsv" else "") + _SEPARATORS
    return max(candidates, key=lambda separator: score(top(separator)))


def delimited(text: str, path: Path, separator: str, spaced: bool = False) -> list[Line]:
    """`spaced` drops the spaces after each separator."""
    return without_empty(_split(text, path, separator, spaced), path)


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
    files.check_unpacked_size([size], path)
    return without_empty(lines, path)
