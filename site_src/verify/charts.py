"""Charts and their downloads against the numbers that they draw."""

import csv
import io
import re
from collections.abc import Mapping, Sequence
from itertools import chain

from selectolax.lexbor import LexborNode

from scorer.bundle.verify import is_close
from scorer.magazine.records import CellKey
from scorer.magazine.text import spellings
from scorer.results.boards import Row
from scorer.results.compare import priced
from scorer.tables.writer import unguarded
from site_src.charts import WIDTH
from site_src.charts.plots import COST_NAME_EMS, cost_points, cost_scales, radar_point
from site_src.formatting import ROW_COLUMNS, cut
from site_src.verify import texts
from site_src.verify.lookup import Lookup, Mismatch

# A row of a chart, with the names that it may go by.
Line = tuple[Sequence[str], Row]
_COORDINATE = re.compile(r"-?\d+(?:\.\d+)?")
_FLOAT = re.compile(rf"{_COORDINATE.pattern}(?:e-\d+)?")
_PIXELS = 0.11  # coordinates are rounded to a tenth


def board_chart(chart: LexborNode, at: Lookup, may_be_cut: bool = False) -> None:
    """An excerpt draws the first rows. Ticks, where there are any, are each row's cells."""
    names, board, cells = at.names, at.board, at.results.cells
    rows = [row for row in board.rows if row.score is not None]
    if may_be_cut:
        rows = rows[: len(chart.css("svg .names text")) or 1]
    _intervals(chart, [([names[row.model]], row) for row in rows])
    if ticks := [_origin(tick)[0] for tick in chart.css("svg .cases line")]:
        points = [{cells[CellKey(row.model, q)].points for q in board.questions} for row in rows]
        wanted = [
            p * WIDTH / 100 for own in points for p in sorted(p for p in own if p is not None)
        ]
        _at("the ticks", wanted, ticks)


def _category_rows(at: Lookup) -> dict[str, Row]:
    model, boards = at.model.id, at.results.category_boards
    return {
        category: row
        for category, board in boards.items()
        for row in board.rows
        if row.model == model and row.score is not None
    }


def category_chart(chart: LexborNode, at: Lookup) -> None:
    policy, rows = at.results.policy, _category_rows(at)
    _intervals(chart, [(spellings(policy.category(key).name), row) for key, row in rows.items()])


def _intervals(chart: LexborNode, lines: list[Line]) -> None:
    """Each row's name, value, dot and interval."""
    layers = ("names text", "values text", "dots path", "intervals line")
    drawn = [chart.css(f"svg .{layer}") for layer in layers]
    if (counts := {len(layer) for layer in drawn}) != {len(lines)}:
        raise Mismatch("draws another number of rows", len(lines), sorted(counts))
    last_height = -1.0
    for (names, row), name, value, dot, interval in zip(lines, *drawn, strict=True):
        _label(name.text(), names)
        texts.numbers(value.text(), row.score)
        (x, y), (start, interval_y) = _origin(dot), _origin(interval)
        length = sum(_coordinates(interval, "x2"))
        wanted = [(end or 0) * WIDTH / 100 for end in (row.score, row.low, row.high)]
        _at(f"the dot or interval of {names[0]}", wanted, [x, start, start + length])
        heights = [_origin(name)[1], _origin(value)[1], y, interval_y]
        if min(heights) <= last_height:
            raise Mismatch(f"draws a part of the row of {names[0]} in another row")
        last_height = max(heights)


def radar(chart: LexborNode, at: Lookup) -> None:
    """The model's outline, and its rival's if it has one."""
    models = [at, at.swapped] if "rival" in at.scope else [at]
    outlines = [list(model.shares.values()) for model in models]
    for layer, shares in zip(("outline", "second"), [*outlines, []], strict=False):
        corners = [radar_point(n, len(shares), share / 100) for n, share in enumerate(shares)]
        drawn = [
            value for path in chart.css(f"svg .{layer} path") for value in _coordinates(path, "d")
        ]
        _at("the outline", [corner[axis] for corner in corners for axis in "xy"], drawn)
    # Where the chart has its own labels, names and values alternate.
    for label, *shares in zip(chart.css("svg .labels text")[1::2], *outlines, strict=False):
        texts.numbers(label.text(), *shares)


def cost_chart(chart: LexborNode, at: Lookup) -> None:
    """Every dot, the scales, and that each name stands by its model's dot."""
    if not (costs := priced(at.results, at.board)):
        raise Mismatch("draws costs that the data does not have")
    dots = cost_points([(own.cost, own.score) for own in costs])
    drawn = [_origin(dot) for dot in chart.css("svg .dots path")]
    _at("the dots", [dot[axis] for dot in dots for axis in "xy"], [*chain.from_iterable(drawn)])
    if not {_origin(dot) for dot in chart.css("svg .named path")} <= set(drawn):
        raise Mismatch("draws a dot that is no model's")
    ticks = [tick.text() for tick in chart.css("svg .ticks text")]
    texts.same(
        " ".join(ticks), " ".join(label for label, _ in cost_scales([own.cost for own in costs]))
    )
    heights = [
        (cut(at.names[own.model], COST_NAME_EMS), y)
        for own, (_, y) in zip(costs, drawn, strict=True)
    ]
    for label in chart.css("svg .names text"):
        if not any(name == label.text() and abs(y - _origin(label)[1]) < 20 for name, y in heights):
            raise Mismatch("draws a name away from its model", None, label.text())


def _label(shown: str, names: Sequence[str]) -> None:
    """A name, whole or cut short."""
    for name in names:
        name, shown = ("".join(filter(str.isprintable, "".join(t.split()))) for t in (name, shown))
        if shown == name or (shown.endswith("…") and name.startswith(shown[:-1] or "…")):
            return
    raise Mismatch("draws another name", names[0], shown)


def _coordinates(node: LexborNode, attribute: str) -> list[float]:
    return [float(number) for number in _COORDINATE.findall(node.attrs.sget(attribute))]


def _origin(node: LexborNode) -> tuple[float, float]:
    if len(origin := _coordinates(node, "transform")) != 2:
        raise Mismatch("has a part whose place cannot be read", None, node.attrs.get("transform"))
    return origin[0], origin[1]


def _at(what: str, wanted: list[float], drawn: list[float]) -> None:
    if len(wanted) != len(drawn) or any(
        abs(a - b) > _PIXELS for a, b in zip(wanted, drawn, strict=True)
    ):
        raise Mismatch(f"draws {what} elsewhere", [round(x, 1) for x in wanted], drawn)


def board_table(at: Lookup) -> list[dict[str, object]]:
    names = at.names
    return [
        {"id": row.model, "model": names[row.model]}
        | {column: getattr(row, column) for column in ROW_COLUMNS}
        | {"tied_with": ", ".join([names[other] for other in row.tied_with])}
        for row in at.board.rows
    ]


def category_table(at: Lookup) -> list[dict[str, object]]:
    return [
        {"category": category, "score": row.score, "low": row.low, "high": row.high}
        for category, row in _category_rows(at).items()
    ]


def radar_table(at: Lookup) -> list[dict[str, object]]:
    columns = {"share": at.shares} | (
        {"rival_share": at.swapped.shares} if "rival" in at.scope else {}
    )
    return [
        {"axis": axis} | {column: round(shares[axis], 4) for column, shares in columns.items()}
        for axis in at.shares
    ]


def cost_table(at: Lookup) -> list[dict[str, object]]:
    costs = priced(at.results, at.board)
    return [own._asdict() | {"id": own.model, "model": at.names[own.model]} for own in costs]


def table(data: bytes, expected: Sequence[Mapping[str, object]]) -> None:
    """A CSV file has these rows. It may have further columns."""
    try:
        rows = list(csv.DictReader(io.StringIO(data.decode("utf-8-sig", "replace"), newline="")))
    except csv.Error as error:
        raise Mismatch(f"is not readable as CSV: {error}") from None
    if len(rows) != len(expected):
        raise Mismatch("has another number of rows", len(expected), len(rows))
    for number, (row, wanted) in enumerate(zip(rows, expected, strict=True), 1):
        for column, value in wanted.items():
            if (cell := row.get(column)) is None or not _holds(unguarded(cell), value):
                raise Mismatch(f"has another `{column}` in row {number}", value, cell)


def _holds(cell: str, value: object) -> bool:
    if isinstance(value, float):
        return bool(_FLOAT.fullmatch(cell)) and is_close(value, float(cell))
    return cell == ("" if value is None else str(value))
