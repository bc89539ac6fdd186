"""Tables that Excel opens as they were written, in which no text can run as a formula."""

import csv
import io
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from scorer.errors import AxyError
from scorer.magazine.files import write_whole

CELL_UNITS = 32_767  # Excel's limit, in UTF-16 units
SUFFIXES = (".xlsx", ".csv", ".tsv", ".jsonl", ".json")
Rows = Iterable[Sequence[object]]
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@＝＋－＠])")


def guarded(text: str) -> str:
    """Text that a spreadsheet would run as a formula, behind an apostrophe."""
    return f"'{text}" if _FORMULA.match(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def cell_parts(text: str) -> list[str]:
    """Text in as many pieces as it takes to fit Excel's cells, with room for a guard."""
    if 2 * len(text) < CELL_UNITS:
        return [text]
    parts, units = [], text.encode("utf-16-le")
    while units:
        parts.append(units[: 2 * (CELL_UNITS - 1)].decode("utf-16-le", "ignore"))
        units = units[len(parts[-1].encode("utf-16-le")) :]
    return parts


def csv_bytes(header: Sequence[str], rows: Rows, separator: str = ",") -> bytes:
    """UTF-8 with the mark that Excel needs. Numbers stay numbers, and None is an empty cell."""
    file = io.BytesIO()
    with io.TextIOWrapper(file, "utf-8-sig", newline="", write_through=True) as text:
        csv.writer(text, delimiter=separator).writerows(
            [guarded(cell) if isinstance(cell, str) else cell for cell in row]
            for row in (header, *rows)
        )
        return file.getvalue()


def xlsx_bytes(
    header: Sequence[str], rows: Rows, choices: Mapping[str, Sequence[str]] | None = None
) -> bytes:
    """One sheet. `choices` gives the columns that get a drop-down list."""
    import xlsxwriter

    table = [header, *rows]
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        wrapped = book.add_format({"text_wrap": True, "valign": "top"})
        sheet.freeze_panes(1, 0)
        sheet.set_row(0, None, book.add_format({"bold": True}))
        for x, column in enumerate(zip(*table, strict=True)):
            longest = max(len(str(cell or "")) for cell in column)
            sheet.set_column(x, x, min(max(longest * 1.5, 14), 70), wrapped)
            for y, cell in enumerate(column):
                if isinstance(cell, int | float):
                    sheet.write(y, x, cell)
                elif cell and len(cell_parts(str(cell))) > 1:
                    raise AxyError(
                        f"Row {y + 1}, {header[x]}: past Excel's {CELL_UNITS:,} characters a cell; "
                        "write a .jsonl or .csv file"
                    )
                elif cell:
                    sheet.write_string(y, x, str(cell))
        _add_choices(book, sheet, table, choices or {})
    return file.getvalue()


def _add_choices(
    book: Any, sheet: Any, table: list[Sequence[object]], choices: Mapping[str, Sequence[str]]
) -> None:
    """The lists stand on a hidden sheet, since one given inline holds only 255 characters."""
    if not choices:
        return
    lists = book.add_worksheet("choices")
    lists.hide()
    for y, (column, options) in enumerate(choices.items()):
        for x, option in enumerate(options):
            lists.write_string(y, x, option)
        x = table[0].index(column)
        source = f"=OFFSET(choices!$A${y + 1},0,0,1,{len(options)})"
        rule = {"validate": "list", "source": source, "show_error": False}
        sheet.data_validation(1, x, len(table) - 1, x, rule)


def write_table(
    path: Path,
    header: Sequence[str],
    rows: Rows,
    choices: Mapping[str, Sequence[str]] | None = None,
) -> None:
    """Write in the format that the extension names."""
    suffix = path.suffix.lower()
    if suffix not in SUFFIXES:
        raise AxyError(f"{path}: the name must end in one of {', '.join(SUFFIXES)}")
    if suffix == ".xlsx":
        data = xlsx_bytes(header, rows, choices)
    elif suffix in (".csv", ".tsv"):
        data = csv_bytes(header, rows, "," if suffix == ".csv" else "\t")
    else:
        records = (dict(zip(header, row, strict=True)) for row in rows)
        lines = (json.dumps(each, ensure_ascii=False, default=str).encode() for each in records)
        frame, between = (b"%b\n", b"\n") if suffix == ".jsonl" else (b"[\n%b\n]\n", b",\n")
        data = frame % between.join(lines)
    write_whole(path, data)
