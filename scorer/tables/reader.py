"""Finding a table in a file, whatever its format and however its header is spelt."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import product, takewhile
from pathlib import Path

from scorer.errors import AxyError
from scorer.tables import grids, workbooks
from scorer.tables.files import decode, read_file, read_objects
from scorer.tables.grids import TOP_LINES, Line
from scorer.tables.rows import TableRow, shortened
from scorer.tables.values import as_text, is_blank, plain

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".parquet", *JSON_SUFFIXES)
# Each column's name, with its other spellings from the most to the least fitting.
Columns = Mapping[str, Sequence[str]]
# A header whose remark in brackets says that the column is for the editor alone.
_EDITORS_OWN = re.compile(
    r"(?!private|비공개).*[(\[].*(메모|비고|내부|비공개|memo|note|comment|internal|private)"
)
_TOTAL = re.compile(r"(grand|sub)?totals?|sum|average|mean|(전체|총)?(합계|소계|총계|평균)|총합|계")
_FIGURE = re.compile(r"[\W\d]+[개명건점원]?")
_FOOTNOTE = re.compile(r"※|\*+ |주\d?\)|(주|출처|자료|notes?|sources?) ?:")


class MissingColumns(AxyError):
    """No line of the file is a header with the required columns."""


@dataclass(frozen=True)
class Table:
    columns: tuple[str, ...]
    """Known columns under the caller's names, and the others as the file spells them."""
    rows: list[TableRow]
    headers: dict[str, str] = field(default_factory=dict)
    """How the file spells each known column."""
    remarks: tuple[str, ...] = ()
    """The text around the table: titles, notes beside it, and its sheet's name."""
    other_sheets: tuple[str, ...] = ()
    other_rows: tuple[str, ...] = ()
    """The first cells of the totals and footnotes, which are no rows."""
    separator: str = ""

    @property
    def unread(self) -> list[str]:
        """The columns that the caller does not know."""
        return [column for column in self.columns if column not in self.headers]

    def notes(self) -> list[str]:
        """For the user: which column became what, and what was not read."""
        lists = {
            "Read": [
                f"{shortened(header)} as {column}"
                for column, header in self.headers.items()
                if header_key(header) != header_key(column)
            ],
            "Columns that were not read:": list(map(shortened, self.unread)),
            "Rows that were not read:": list(map(shortened, self.other_rows)),
            "Sheets that were not read:": list(map(shortened, self.other_sheets)),
        }
        return [f"{what} {', '.join(names)}." for what, names in lists.items() if names]


def spelled(headers: str) -> tuple[str, ...]:
    """Spellings that are written with commas between."""
    return tuple(header.strip() for header in headers.split(","))


@lru_cache(maxsize=1024)
def header_key(name: str) -> str:
    """What is left of a header once case, spaces and punctuation are set aside."""
    return re.sub(r"[\W_]+", "", plain(name))


def read_table(
    path: Path, columns: Columns, required: Collection[str] = (), unlike: Collection[str] = ()
) -> Table:
    """The table under the line that best matches `columns`. Title and empty rows are skipped.

    A sheet with one of the columns in `unlike` is passed over while another fits.
    """
    header = _HeaderMatcher(columns, required)
    if path.suffix.lower() in JSON_SUFFIXES:
        return _from_objects(path, header)
    data = read_file(path)
    if path.suffix.lower() == ".parquet":
        return _from_lines(path, grids.parquet(data, path), header)
    if data.startswith(workbooks.SIGNATURES):
        return _from_sheets(path, workbooks.sheets(data, path), header, unlike)
    return _from_text(path, decode(data, path), header)


def read_grid(path: Path) -> list[Line]:
    """The lines of a table with no header; of a workbook, the first sheet that has any."""
    data = read_file(path)
    if data.startswith(workbooks.SIGNATURES):
        return next(filter(None, workbooks.sheets(data, path).values()), [])
    text = decode(data, path)
    return grids.delimited(text, path, grids.separator_of(text, path, _evenness))


def _evenness(top: list[list[str]]) -> int:
    """How many lines agree on a number of cells."""
    return max(Counter(len(cells) for cells in top if len(cells) > 1).values(), default=0)


class _HeaderMatcher:
    def __init__(self, columns: Columns, required: Collection[str]) -> None:
        self.required = required
        # A column's own name is its best spelling, unless the list gives it another place.
        self.spellings = {
            column: [*others] if column in others else [column, *others]
            for column, others in (dict.fromkeys(required, ()) | dict(columns)).items()
        }

    def positions(self, cells: Iterable[object]) -> dict[str, int]:
        """Where each known column stands. A remark in brackets after a header is set aside."""
        texts = [plain(as_text(cell)[:200]) for cell in cells]
        exact = [header_key(text) for text in texts]
        bare = [
            "" if _EDITORS_OWN.match(t) else header_key(re.split(r"[(\[]", t)[0]) for t in texts
        ]
        found: dict[str, int] = {}
        for keys, (column, spellings) in product((exact, bare), self.spellings.items()):
            for key in map(header_key, spellings):
                if key and key in keys and keys.index(key) not in found.values():
                    found.setdefault(column, keys.index(key))
        return found

    def score(self, cells: Iterable[object]) -> int:
        """Required columns count for more than all the others."""
        return sum(1000 if column in self.required else 1 for column in self.positions(cells))

    def is_complete(self, cells: Iterable[object]) -> bool:
        return self.positions(cells).keys() >= set(self.required)

    def best(self, lines: list[Line]) -> Line:
        return max(lines[:TOP_LINES], key=lambda line: self.score(line.cells))

    def names(self, line: Line, width: int = 0) -> list[str]:
        """Each cell's column. One with no name of its own goes by its place: `column 5`."""
        names = [as_text(cell).strip() for cell in line.cells] + [""] * (width - len(line.cells))
        keys = [header_key(name) for name in names]
        positions, taken = self.positions(names), set(self.spellings)
        for n, name in enumerate(names):
            if not name or name in taken:
                names[n] = f"column {n + 1} {name}".strip()
            taken.add(name)
        for column, position in positions.items():
            if keys.count(keys[position]) > 1:
                raise AxyError(f"{line.place}: two columns are both '{column}'; keep one")
            names[position] = column
        return names

    def headers(self, cells: Sequence[object]) -> dict[str, str]:
        places = sorted(self.positions(cells).items(), key=lambda entry: entry[1])
        return {column: as_text(cells[n]).strip() for column, n in places}

    def check(self, line: Line) -> None:
        found = self.positions(line.cells)
        if missing := [column for column in self.required if column not in found]:
            wanted = " and ".join(f"'{column}'" for column in missing)
            seen = list(map(shortened, _texts(line)))
            raise MissingColumns(
                f"{line.place}: no column {wanted} among {', '.join(seen[:12])}. "
                f"The header needs: {', '.join(self.required)}"
            )


def _from_text(path: Path, text: str, header: _HeaderMatcher) -> Table:
    """A header such as `id, text` shows that a space after the separator is not part of a cell."""
    separator = grids.separator_of(text, path, lambda top: max(map(header.score, top), default=0))
    lines = grids.delimited(text, path, separator)
    later_names = header.best(lines).cells[1:] if lines else []
    if later_names and all(str(name).startswith(" ") for name in later_names):
        lines = grids.delimited(text, path, separator, spaced=True)
    return _from_lines(path, lines, header, separator)


def _from_sheets(
    path: Path,
    sheets: Mapping[str, list[Line] | None],
    header: _HeaderMatcher,
    unlike: Collection[str],
) -> Table:
    tops = {name: header.best(lines).cells for name, lines in sheets.items() if lines}
    fitting = [name for name, top in tops.items() if header.is_complete(top)]
    fitting = [n for n in fitting if header.positions(tops[n]).keys().isdisjoint(unlike)] or fitting
    if header.required and len(fitting) > 1:
        raise AxyError(
            f"{path}: the sheets {' and '.join(fitting)} each hold such a table; "
            "join them, or hide all but one and import each in turn"
        )
    best = max(fitting or tops, key=lambda name: header.score(tops[name]), default="")
    table = _from_lines(path, sheets.get(best) or [], header)
    others = [name for name, lines in sheets.items() if name != best and lines != []]
    return replace(table, remarks=(best, *table.remarks), other_sheets=tuple(others))


def _from_lines(
    path: Path, lines: list[Line], header: _HeaderMatcher, separator: str = ""
) -> Table:
    if not lines:
        raise AxyError(f"{path} is empty")
    top = header.best(lines)
    header.check(top)
    headed = [n for n, cell in enumerate(top.cells) if not is_blank(cell)]
    names = header.names(top, max(len(line.cells) for line in lines))
    start = lines.index(top)
    rows, around = [], lines[:start]
    for line in lines[start + 1 :]:
        if line.cells == top.cells or _is_rule(line):
            continue
        if separator and not all(map(is_blank, line.cells[headed[-1] + 1 :])):
            raise AxyError(
                f"{line.place}: {len(line.cells)} cells under {headed[-1] + 1} headers; head every "
                "column, and put quotation marks around a cell that holds the separator"
            )
        if any(not is_blank(line.cells[n]) for n in headed if n < len(line.cells)):
            rows.append(line)
        else:
            around.append(line)
    totals = list(filter(_is_total, rows))
    rows = [line for line in rows if not _is_total(line)]
    footnotes = list(takewhile(_is_footnote, reversed(rows))) if len(headed) > 1 else []
    rows = rows[: len(rows) - len(footnotes)]
    used = sorted(
        {*headed, *(n for row in rows for n, c in enumerate(row.cells) if not is_blank(c))}
    )
    return Table(
        tuple(names[n] for n in used),
        [
            TableRow(place, {names[n]: cells[n] for n in used if n < len(cells)}, hidden)
            for place, cells, hidden in rows
        ],
        header.headers(top.cells),
        tuple(text for line in around + footnotes for text in _texts(line)),
        other_rows=tuple(_texts(line)[0] for line in totals + footnotes),
        separator=separator,
    )


def _texts(line: Line) -> list[str]:
    return [as_text(cell).strip() for cell in line.cells if not is_blank(cell)]


def _is_total(line: Line) -> bool:
    """A label such as 합계, with nothing beside it but figures."""
    label, *others = _texts(line)
    return bool(_TOTAL.fullmatch(header_key(label[:20]))) and all(map(_FIGURE.fullmatch, others))


def _is_footnote(line: Line) -> bool:
    texts = _texts(line)
    return len(texts) == 1 and bool(_FOOTNOTE.match(texts[0].lower()))


def _is_rule(line: Line) -> bool:
    """A row of dashes, or a Markdown fence, that only sets other rows apart."""
    return all(
        isinstance(cell, str) and not re.sub(r"^```(csv|tsv)?$", "", cell).strip("-=_: ")
        for cell in line.cells
    )


def _from_objects(path: Path, header: _HeaderMatcher) -> Table:
    if not (objects := read_objects(path)):
        raise AxyError(f"{path} is empty")
    names: dict[tuple[str, ...], list[str]] = {}
    rows = []
    for place, record in objects:
        if (keys := tuple(record)) not in names:
            names[keys] = header.names(grids.within_columns(Line(place, keys)))
        rows.append(TableRow(place, dict(zip(names[keys], record.values(), strict=True))))
    columns = tuple({name: None for listed in names.values() for name in listed})
    header.check(Line(objects[0][0], columns))
    headers = {column: key for keys in names for column, key in header.headers(keys).items()}
    return Table(columns, [r for r in rows if not all(map(is_blank, r.cells.values()))], headers)
