"""Finding a table in a file, whatever its format and however its header is spelt."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from scorer.errors import AxyError
from scorer.tables import grids
from scorer.tables.files import decode, read_file, read_objects
from scorer.tables.grids import TOP_LINES, Line, is_blank
from scorer.tables.rows import Row, as_text, shortened
from scorer.tables.values import plain

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".parquet", *JSON_SUFFIXES)
# Each column's name, with its other spellings from the most to the least fitting.
Columns = Mapping[str, Sequence[str]]


class MissingColumns(AxyError):
    """No line of the file is a header with the required columns."""


@dataclass(frozen=True)
class Table:
    columns: tuple[str, ...]
    """Known columns under the caller's names, and the others as the file spells them."""
    rows: list[Row]


@lru_cache(maxsize=1024)
def header_key(name: str) -> str:
    """What is left of a header once case, spaces and punctuation are set aside."""
    return re.sub(r"[\W_]+", "", plain(name))


def read_table(path: Path, columns: Columns, required: Collection[str] = ()) -> Table:
    """The table under the line that best matches `columns`. Title and empty rows are skipped."""
    header = _HeaderMatcher(columns, required)
    if path.suffix.lower() in JSON_SUFFIXES:
        return _from_objects(path, header)
    data = read_file(path)
    if path.suffix.lower() == ".parquet":
        return _from_lines(path, grids.parquet(data, path), header)
    if not data.startswith(grids.WORKBOOK_MARKS):
        return _from_lines(path, _headed_lines(decode(data, path), path, header), header, True)
    return _from_lines(path, _best_sheet(path, grids.sheets(data, path), header), header)


def read_grid(path: Path) -> list[Line]:
    """The filled lines of a table with no header; of a workbook, the first filled sheet's."""
    data = read_file(path)
    if data.startswith(grids.WORKBOOK_MARKS):
        return next(filter(None, grids.sheets(data, path).values()), [])
    text = decode(data, path)
    return grids.delimited(text, path, grids.separator_of(text, path, _evenness))


def _evenness(top: list[list[str]]) -> int:
    """How many lines agree on a number of cells."""
    return max(Counter(len(cells) for cells in top if len(cells) > 1).values(), default=0)


class _HeaderMatcher:
    def __init__(self, columns: Columns, required: Collection[str]) -> None:
        self.required = required
        self.spellings = {
            column: [*others] if column in others else [column, *others]
            for column, others in (dict.fromkeys(required, ()) | dict(columns)).items()
        }

    def positions(self, cells: Iterable[object]) -> dict[str, int]:
        """Where each known column stands. A remark in brackets after a header is set aside."""
        texts = [plain(as_text(cell)[:200]) for cell in cells]
        exact = [header_key(text) for text in texts]
        bare = [header_key(re.sub(r"[(\[].*", "", text)) for text in texts]
        found: dict[str, int] = {}
        for keys in (exact, bare):
            for column, spellings in self.spellings.items():
                for key in filter(None, map(header_key, spellings)):
                    if (
                        column not in found
                        and key in keys
                        and keys.index(key) not in found.values()
                    ):
                        found[column] = keys.index(key)
        return found

    def merit(self, cells: Iterable[object]) -> int:
        """Required columns count for more than all the others."""
        return sum(1000 if column in self.required else 1 for column in self.positions(cells))

    def is_complete(self, cells: Iterable[object]) -> bool:
        return self.positions(cells).keys() >= set(self.required)

    def best(self, lines: list[Line]) -> Line:
        return max(lines[:TOP_LINES], key=lambda line: self.merit(line.cells))

    def names(self, line: Line) -> list[str]:
        """Each cell's column, or nothing for one without a name."""
        names = [as_text(cell).strip() for cell in line.cells]
        keys = [header_key(name) for name in names]
        positions = self.positions(names)
        names = ["" if name in self.spellings else name for name in names]
        for column, position in positions.items():
            if keys.count(keys[position]) > 1:
                raise AxyError(f"{line.place}: two columns are both '{column}'; keep one")
            names[position] = column
        return names

    def check(self, line: Line) -> None:
        found = self.positions(line.cells)
        if missing := [column for column in self.required if column not in found]:
            wanted = " and ".join(f"'{column}'" for column in missing)
            seen = [shortened(as_text(cell)) for cell in line.cells if not is_blank(cell)]
            raise MissingColumns(
                f"{line.place}: no column {wanted} among {', '.join(seen[:12])}. "
                f"The header needs: {', '.join(self.required)}"
            )


def _headed_lines(text: str, path: Path, header: _HeaderMatcher) -> list[Line]:
    """A header such as `id, text` shows that a space after the separator is not part of a cell."""
    separator = grids.separator_of(text, path, lambda top: max(map(header.merit, top), default=0))
    lines = grids.delimited(text, path, separator)
    later_names = header.best(lines).cells[1:] if lines else []
    if later_names and all(str(name).startswith(" ") for name in later_names):
        return grids.delimited(text, path, separator, spaced=True)
    return lines


def _best_sheet(path: Path, sheets: dict[str, list[Line]], header: _HeaderMatcher) -> list[Line]:
    tops = {name: header.best(lines).cells for name, lines in sheets.items() if lines}
    fitting = [name for name, top in tops.items() if header.is_complete(top)]
    if header.required and len(fitting) > 1:
        raise AxyError(
            f"{path}: the sheets {' and '.join(fitting)} each hold such a table; "
            "join them, or hide all but one"
        )
    return sheets[max(tops, key=lambda name: header.merit(tops[name]))] if tops else []


def _from_lines(
    path: Path, lines: list[Line], header: _HeaderMatcher, delimited: bool = False
) -> Table:
    if not lines:
        raise AxyError(f"{path} is empty")
    top = header.best(lines)
    header.check(top)
    names = header.names(top)
    width = max((n for n, cell in enumerate(top.cells, 1) if not is_blank(cell)), default=0)
    rows = []
    for line in lines[lines.index(top) + 1 :]:
        if line.cells == top.cells or _is_rule(line):
            continue
        if delimited and not all(map(is_blank, line.cells[width:])):
            raise AxyError(
                f"{line.place}: {len(line.cells)} cells under {width} headers; "
                "put quotation marks around a cell that holds the separator"
            )
        cells = {name: cell for name, cell in zip(names, line.cells, strict=False) if name}
        if not all(map(is_blank, cells.values())):
            rows.append(Row(line.place, cells))
    return Table(tuple(filter(None, names)), rows)


def _is_rule(line: Line) -> bool:
    """A row of dashes that only sets other rows apart."""
    return all(isinstance(cell, str) and not cell.strip("-=_: ") for cell in line.cells)


def _from_objects(path: Path, header: _HeaderMatcher) -> Table:
    if not (objects := read_objects(path)):
        raise AxyError(f"{path} is empty")
    names: dict[tuple[str, ...], list[str]] = {}
    rows = []
    for place, record in objects:
        if (keys := tuple(record)) not in names:
            names[keys] = header.names(grids.within_columns(Line(place, keys)))
        cells = zip(names[keys], record.values(), strict=True)
        rows.append(Row(place, {name: cell for name, cell in cells if name}))
    columns = tuple({name: None for listed in names.values() for name in listed if name})
    header.check(Line(objects[0][0], columns))
    return Table(columns, [row for row in rows if not all(map(is_blank, row.cells.values()))])
