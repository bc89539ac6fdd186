"""Importing outside figures from a table, LMArena or Artificial Analysis, matched to models."""

import datetime
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from scorer.errors import AxyError, Problems
from scorer.indices.records import SOURCE, IndexEntry
from scorer.indices.stored import (
    ARTIFICIAL_ANALYSIS,
    add_entries,
    imported_entries,
    is_withheld,
    series,
)
from scorer.magazine.documents import Model
from scorer.magazine.folder import Magazine
from scorer.magazine.text import suggestion, well_formed
from scorer.progress import notice
from scorer.tables.files import read_values
from scorer.tables.reader import MissingColumns, Table, read_table
from scorer.tables.rows import TableRow, convert_rows, parse, shortened
from scorer.tables.values import decimal_marks, parse_number, plain, says_nothing

_COLUMNS = {
    "model": ["모델", "모델명", "model_name"],
    "index": ["지수", "지표", "benchmark", "벤치마크"],
    "value": ["값", "점수", "score"],
    "interval": ["구간", "신뢰구간", "오차", "ci", "95% ci"],
    "low": ["하한", "lower", "ci_low"],
    "high": ["상한", "upper", "ci_high"],
    "scale": ["척도", "단위", "unit"],
    "date": ["날짜", "일자", "기준일"],
    "source": ["출처"],
    "url": ["link", "링크", "주소", "source_url"],
    "conditions": ["조건", "측정 조건", "condition"],
}
_ARENA_COLUMNS: dict[str, list[str]] = {
    "model_name": [],
    "rating": [],
    "rating_q025": ["rating_lower"],
    "rating_q975": ["rating_upper"],
    "category": [],
    "leaderboard_publish_date": [],
}
_ARENA_DEFAULTS = ("full", "overall", "korean")
_ARENAS = (
    r"(?:text|image)[-_]to[-_](?:image|video)|(?:image|video)[-_]edit"
    r"|text|vision|webdev|search|image|video|document|copilot"
)
_ARENA = re.compile(rf"(?<![a-z])({_ARENAS})(?![a-z])")
_ARENA_FOLDER = re.compile(
    rf"(?:(?:lm)?arena[-_ ]|leaderboard[-_ ])?({_ARENAS})(?:[-_ ]style.?control)?"
)
_ANALYSIS_INDEX = re.compile(r"artificial_analysis_(\w+)_index")
_NUMBER = r"\d+(?:[.,]\d+)*?"
_MARGIN = re.compile(rf"(?:±|\+/?-)?\s*({_NUMBER})")
_MARGINS = re.compile(rf"\+\s*({_NUMBER})\s*[/,]\s*[-−]\s*({_NUMBER})")
_RANGE = re.compile(rf"(-?{_NUMBER})\s*(?:[-–—~;]|\.\.|to|,\s|,(?=\d*\.))\s*(-?{_NUMBER})")
_ADDRESS = re.compile(r"https?://[^\s)]+")


@dataclass(frozen=True)
class IndexRow:
    """A row in the table's columns, with every name under which its source knows the model."""

    names: tuple[str, ...]
    row: TableRow
    marks: Set[str] = frozenset()
    """The decimal marks of its file."""
    unnamed_arena: bool = False


def _read_figures(path: Path, categories: Sequence[str]) -> list[IndexRow]:
    """`categories` chooses among LMArena's; the overall and the Korean one by default."""
    values = [value for _, value in read_values(path)] if path.suffix.lower() == ".json" else []
    document = values[0] if len(values) == 1 else values
    if models := _analysis_models(document):
        version = document.get("intelligence_index_version") if isinstance(document, dict) else None
        return [figure for model in models for figure in _analysis(path, model, version)]
    if ratings := list(_arena_ratings(path, document)):
        return _arena(path, ratings, categories)
    try:
        table = read_table(path, _COLUMNS, required=["model", "index", "value"])
    except MissingColumns as error:
        try:
            rows = read_table(path, _ARENA_COLUMNS, ["model_name", "rating", "category"]).rows
        except MissingColumns:
            raise error from None
        return _arena(path, rows, categories)
    for note in table.notes():
        notice(note)
    marks = _decimal_marks(table)
    return [IndexRow((row.text("model"),), row, marks) for row in table.rows]


def _analysis_models(document: object) -> list[dict[str, Any]]:
    """Artificial Analysis's records: a list of them, such a list under `data`, or just one."""
    listed = document.get("data", [document]) if isinstance(document, dict) else document
    if not isinstance(listed, list):
        return []
    return [m for m in listed if isinstance(m, dict) and isinstance(m.get("evaluations"), dict)]


def _analysis(path: Path, model: dict[str, Any], version: object) -> Iterator[IndexRow]:
    names = tuple(str(model[key]) for key in ("name", "slug", "id") if model.get(key))
    slug = str(model.get("slug") or "")
    page = f"models/{slug}" if re.fullmatch(r"[\w.-]+", slug) else ""
    for key, value in model["evaluations"].items():
        if names and value is not None and (kind := _ANALYSIS_INDEX.fullmatch(key)):
            cells = {
                "index": f"{ARTIFICIAL_ANALYSIS.name} {kind[1].replace('_', ' ').title()} Index",
                "value": value,
                "scale": "0–100",
                "source": ARTIFICIAL_ANALYSIS.name,
                "url": ARTIFICIAL_ANALYSIS.url + page,
                "conditions": names[0] + (f"; v{str(version).lstrip('v')}" if version else ""),
            }
            yield IndexRow(names, TableRow(f"{path}: {names[0]}", cells))


def _arena_ratings(path: Path, document: object) -> Iterator[TableRow]:
    """The catalogue's {category: {model: rating}}, as rows of the table that Arena publishes."""
    for category, models in document.items() if isinstance(document, dict) else ():
        for name, rating in models.items() if isinstance(models, dict) else ():
            if isinstance(rating, dict) and "rating" in rating:
                cells = rating | {"model_name": name, "category": category}
                yield TableRow(f"{path}: {category}: {name}", cells)


def _arena(path: Path, rows: list[TableRow], categories: Sequence[str]) -> list[IndexRow]:
    known = {row.text("category"): None for row in rows}
    wanted = list(categories) or [name for name in _ARENA_DEFAULTS if name in known] or ["full"]
    for category in wanted:
        if category not in known:
            hint = suggestion(category, known)
            raise AxyError(f"{path} has no category '{category}' (see --category); {hint}")
    arena, is_controlled = _which_arena(path)
    board = f"LMArena {arena}".strip()
    controlled = "; style control" if is_controlled else ""
    figures = []
    for row in rows:
        if (category := row.text("category")) in wanted:
            name = row.text("model_name")
            cells = {
                "index": f"{board} ({category})",
                "value": _rating(row, "rating"),
                "low": _rating(row, "rating_q025"),
                "high": _rating(row, "rating_q975"),
                "scale": "Arena score",
                "date": row.date("leaderboard_publish_date"),
                "source": "LMArena",
                "url": "https://arena.ai/leaderboard",
                "conditions": f"{name}; blind pairwise votes{controlled}; 95% interval",
            }
            figures.append(IndexRow((name,), TableRow(row.place, cells), unnamed_arena=not arena))
    return figures


def _which_arena(path: Path) -> tuple[str, bool]:
    """The arena, and whether its ratings control for style. Only the path tells them."""
    stem = path.stem.lower()
    names = [stem, *(folder.name.lower() for folder in path.resolve().parents[:2])]
    found = _ARENA.search(stem) or next(filter(None, map(_ARENA_FOLDER.fullmatch, names)), None)
    arena, named_in = (found[1].replace("_", "-"), found.string) if found else ("", "")
    return arena, bool(re.search(r"style.?control", stem + named_in))


def _rating(row: TableRow, column: str) -> float | None:
    rating = row.number(column)
    return None if rating is None else round(rating, 2)


@dataclass(frozen=True)
class IndexImport:
    added: list[IndexEntry]
    unchanged: int
    unmatched: list[str]
    withheld: int
    """How many of the file's figures readers will see only as a link."""


def import_index(
    magazine: Magazine,
    path: Path,
    date: datetime.date | None,
    source: str | None,
    categories: Sequence[str],
) -> IndexImport:
    """All or nothing. `date` and `source` stand in where the file gives none."""
    figures = _read_figures(path, categories)
    if not figures:
        raise AxyError(f"{path} holds no figures")
    if not date and not any(figure.row.text("date") for figure in figures):
        raise AxyError(
            f"{path} gives no date. Say when its figures were published: --date YYYY-MM-DD"
        )
    by_name = _models_by_name(magazine.models.values())
    read = convert_rows(figures, lambda figure: _entry(figure, date, source))
    entries: dict[object, IndexEntry] = {}
    spellings = {plain(entry.index): entry.index for entry in imported_entries(magazine)}
    unmatched, problems = [], []
    for figure, entry in zip(figures, read, strict=True):
        if not (model := _model_of(figure, by_name)):
            unmatched.append(figure.names[0])
            continue
        index = spellings.setdefault(plain(entry.index), entry.index)
        entry = entry.replace(model=model, index=index)
        if entries.setdefault((series(entry), entry.date), entry) != entry:
            problems.append(f"{figure.row.place}: an earlier row has another figure for {model}")
    if problems:
        raise Problems("Figures of one index, date and source need different conditions", problems)
    if figures[0].unnamed_arena:
        _refuse_second_arena(magazine, path, entries.values())
    added = add_entries(magazine, entries.values())
    withheld = sum(is_withheld(entry, magazine.site) for entry in entries.values())
    return IndexImport(added, len(entries) - len(added), sorted(set(unmatched)), withheld)


def _refuse_second_arena(magazine: Magazine, path: Path, entries: Iterable[IndexEntry]) -> None:
    """Two files that name no arena could be the text and the vision board, so one has to say."""
    stored = imported_entries(magazine)
    taken = {(entry.model, entry.index) for entry in stored}
    if any((entry.model, entry.index) in taken and entry not in stored for entry in entries):
        raise AxyError(
            f"{path} does not say which arena it is, and neither did an earlier file; "
            f"name it after its arena, as in text{path.suffix} or vision{path.suffix}"
        )


def _models_by_name(models: Iterable[Model]) -> dict[str, set[str]]:
    """The models that answer to each name. Only case and character width are set aside."""
    by_name = defaultdict(set)
    for model in models:
        for name in (model.id, model.name, *model.aliases):
            by_name[plain(name)].add(model.id)
    return by_name


def _model_of(figure: IndexRow, by_name: dict[str, set[str]]) -> str | None:
    found = sorted({model for name in figure.names for model in by_name.get(plain(name), ())})
    if len(found) > 1:
        raise figure.row.error(
            f"'{figure.names[0]}' names {' and '.join(found)}; keep it in one model's file"
        )
    return found[0] if found else None


def _entry(figure: IndexRow, date: datetime.date | None, source: str | None) -> IndexEntry:
    """The row's entry, as yet for no model."""
    row = figure.row
    if not (date := row.date("date") or date):
        raise row.error("date is empty; fill it in, or pass --date")
    if says_nothing(source := row.text("source") or well_formed(source or "")):
        raise row.error("source is empty; fill it in, or pass --source")
    if source == SOURCE:
        raise row.error(f"the source '{SOURCE}' is kept for figures with disclosed letters")
    if "model" in row.cells:
        row.required("model")
    if (value := _figure(row, "value", figure.marks)) is None:
        raise row.error("value is empty")
    low, high = _interval(row, value, figure.marks)
    address = _ADDRESS.search(source)
    keys = {
        "model": "unmatched",
        "index": row.required("index"),
        "value": value,
        "low": low,
        "high": high,
        "scale": row.text("scale") or ("%" if row.exact("value").endswith("%") else ""),
        "date": date,
        "source": source,
        "url": row.text("url") or (address[0] if address else None),
        "conditions": row.text("conditions"),
    }
    return parse(IndexEntry, keys, row.place)


def _figure(row: TableRow, column: str, marks: Set[str]) -> float | None:
    """A figure stays on its own scale: 88.7% is 88.7."""
    marks = marks if isinstance(row.cells.get(column), str) else {"."}
    return row.parsed(column, lambda text: parse_number(text.removesuffix("%"), marks))


def _decimal_marks(table: Table) -> set[str]:
    """Semicolons may stand for a decimal comma, so there the figures have to show the mark."""
    cells = (
        row.cells.get(key) for row in table.rows for key in ("value", "low", "high", "interval")
    )
    marks = decimal_marks(cell for cell in cells if isinstance(cell, str))
    return marks or ({".", ","} if table.separator == ";" else set())


def _interval(row: TableRow, value: float, marks: Set[str]) -> tuple[float | None, float | None]:
    low, high = _figure(row, "low", marks), _figure(row, "high", marks)
    listed = row.cells.get("interval")
    text = "; ".join(map(str, listed)) if isinstance(listed, list) else row.exact("interval")
    if not says_nothing(text):
        marks = marks if isinstance(listed, str) else {"."}
        try:
            low, high = _ends(re.sub(r"%p?", "", plain(text)).strip("[]() "), value, marks)
        except ValueError:
            cause = "is none of ±1.5, 87.2–90.2 and +3/-4"
            raise row.error(f"interval: {shortened(text)} {cause}") from None
    if low is None and high is None:
        return None, None
    if low is None or high is None or not low <= value <= high:
        raise row.error(f"the interval from {low} to {high} does not hold the value {value:g}")
    return low, high


def _ends(text: str, value: float, marks: Set[str]) -> tuple[float, float]:
    if ends := _RANGE.fullmatch(text):
        return parse_number(ends[1], marks), parse_number(ends[2], marks)
    if margins := _MARGINS.fullmatch(text):
        above, below = parse_number(margins[1], marks), parse_number(margins[2], marks)
    elif margin := _MARGIN.fullmatch(text):
        above = below = parse_number(margin[1], marks)
    else:
        raise ValueError(text)
    return round(value - below, 10), round(value + above, 10)
