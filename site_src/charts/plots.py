"""The numbers of each kind of chart, laid out for its specification."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from scorer.rounding import half_up
from scorer.studies.records import Bin
from site_src.charts import RADAR_SIZE, WIDTH
from site_src.charts.cache import ChartCache
from site_src.charts.drawing import Drawing, draw, prepare
from site_src.formatting import cut, ems

# In pixels.
ROW_HEIGHT = 44
COSTS_HEIGHT = 260
RADAR_RADIUS = 104

RADAR_AXES = range(3, 9)  # How many axes make a radar.
COST_NAME_EMS = 11
_NAME_EMS = 20
_LABELS = re.compile(r'<g class="labels".*?</g>', re.DOTALL)


class Dot(NamedTuple):
    """On a scale from 0 to 100."""

    name: str
    score: float
    low: float
    high: float
    cases: tuple[float, ...] = ()
    """Single scores, drawn as ticks."""


def intervals(cache: ChartCache, dots: Sequence[Dot]) -> str:
    return draw(cache, _intervals(dots))


def prepare_intervals(cache: ChartCache, charts: Iterable[Sequence[Dot]]) -> None:
    """Make `intervals` quick for many charts."""
    prepare(cache, map(_intervals, charts))


def _intervals(dots: Sequence[Dot]) -> Drawing:
    rows, cases = [], []
    for position, dot in enumerate(dots):
        y = (position + 1) * ROW_HEIGHT - 10
        rows.append({"y": y, "score": dot.score, "low": dot.low, "high": dot.high})
        cases += [{"y": y - 6, "score": score} for score in sorted(set(dot.cases))]
    labels = {
        "names": [cut(dot.name, _NAME_EMS) for dot in dots],
        "values": [half_up(dot.score, ".1f") for dot in dots],
    }
    return Drawing("intervals", len(dots) * ROW_HEIGHT, {"rows": rows, "cases": cases}, labels)


def radar_point(position: int, count: int, share: float) -> dict[str, float]:
    """Where a share lies on an axis. The first axis points up and the rest follow clockwise."""
    angle, centre = math.tau * position / count, RADAR_SIZE / 2
    return {
        "x": round(centre + RADAR_RADIUS * share * math.sin(angle), 1),
        "y": round(centre - RADAR_RADIUS * share * math.cos(angle), 1),
    }


def radar(
    cache: ChartCache, shares: Sequence[tuple[str, float]], second: Sequence[float] = ()
) -> str:
    """Each axis's name and its share of its own maximum, and perhaps a second model's shares."""
    count = len(shares)
    centre, axes = radar_point(0, count, 0), range(count)
    outside = [radar_point(axis, count, 1.3) for axis in axes]
    data = {
        "rings": [
            radar_point(axis, count, ring / 4) | {"ring": ring, "order": axis}
            for ring in range(1, 5)
            for axis in axes
        ],
        "spokes": [radar_point(a, count, 1) | {"x2": centre["x"], "y2": centre["y"]} for a in axes],
        "corners": [radar_point(a, count, shares[a][1]) | {"order": a} for a in axes],
        "second": [radar_point(a, count, share) | {"order": a} for a, share in enumerate(second)],
        "labels": [at | {"y": at["y"] + shift} for at in outside for shift in (-8, 8)],
    }
    labels = []
    for axis, (name, share) in enumerate(shares):
        both = " : ".join(half_up(100 * own, ".0f") for own in (share, *second[axis : axis + 1]))
        labels += [cut(name, 6), both if second else f"{both}%"]
    return draw(cache, Drawing("radar", RADAR_SIZE, data, {"labels": labels}))


def without_labels(svg: str) -> str:
    """A radar for a page, where buttons name the axes."""
    return _LABELS.sub("", svg)


def _cost_ticks(costs: Iterable[float]) -> dict[float, float]:
    """Where each power of ten lies. A logarithm has no place for zero, so that is a step apart."""
    ordered = sorted(costs)
    powers = [math.log10(cost) for cost in ordered if cost] or [0]
    low = math.floor(powers[0])
    ticks = [float(f"1e{power}") for power in range(low, max(math.ceil(powers[-1]), low + 1) + 1)]
    ticks = ticks if ordered[0] else [0.0, *ticks]
    step = (WIDTH - 64) / (len(ticks) - 1)
    return {tick: 40 + position * step for position, tick in enumerate(ticks)}


def cost_points(points: Sequence[tuple[float, float]]) -> list[dict[str, float]]:
    """Where each cost and score lies."""
    ticks = _cost_ticks(cost for cost, _ in points)
    (lowest, start), (_, second) = [tick for tick in ticks.items() if tick[0]][:2]

    def x(cost: float) -> float:
        return start + (second - start) * math.log10(cost / lowest) if cost else ticks[0]

    return [{"x": round(x(cost), 1), "y": round(_cost_y(score), 1)} for cost, score in points]


def cost_scales(costs: Sequence[float]) -> list[tuple[str, dict[str, float]]]:
    """The labels of both axes, with their places."""
    ticks = list(_cost_ticks(costs).items())
    return [(str(score), {"x": 11, "y": _cost_y(score)}) for score in range(0, 101, 25)] + [
        (f"${Decimal(repr(cost)).normalize():f}", {"x": x, "y": COSTS_HEIGHT + 14})
        for cost, x in ticks[:: len(ticks) // 6 + 1]
    ]


def _cost_y(score: float) -> float:
    return COSTS_HEIGHT * (1 - score / 100)


def costs(
    cache: ChartCache, points: Sequence[tuple[float, float]], names: Mapping[int, str]
) -> str:
    """Each model's cost and score. `names` labels some by position, as far as there is room."""
    dots, scales = cost_points(points), cost_scales([cost for cost, _ in points])
    labels = list(_placed(names, dots))
    data = {
        "grid": [
            at
            | (
                {"y": 0, "x2": at["x"], "y2": COSTS_HEIGHT}
                if "$" in text
                else {"x": 28, "x2": WIDTH, "y2": at["y"]}
            )
            for text, at in scales
        ],
        "ticks": [at for _, at in scales],
        "dots": dots,
        "named": [dots[position] for position in names],
        "names": [{"x": x, "y": y} for _, x, y in labels],
    }
    words = {"ticks": [text for text, _ in scales], "names": [label[0] for label in labels]}
    return draw(cache, Drawing("costs", COSTS_HEIGHT, data, words))


def _placed(
    names: Mapping[int, str], dots: list[dict[str, float]]
) -> Iterator[tuple[str, float, float]]:
    """Each name left of its dot, or else over, right of or under it, clear of all that is drawn."""
    taken = [(dot["x"], dot["y"], 5.0) for dot in dots]
    for position, name in names.items():
        name, x, y = cut(name, COST_NAME_EMS), dots[position]["x"], dots[position]["y"]
        half = round(6.5 * ems(name), 1)
        level = min(max(x, half + 24), WIDTH - half)
        for a, b in ((x - half - 9, y), (level, y - 14), (x + half + 9, y), (level, y + 14)):
            is_clear = all(abs(a - c) > half + size or abs(b - d) > 12 for c, d, size in taken)
            if is_clear and half + 23 < a < WIDTH - half + 1:
                taken.append((a, b, half))
                yield name, round(a, 1), b
                break


def histogram(cache: ChartCache, bins: Sequence[Bin]) -> str:
    rows = [
        {
            "low": bar.low,
            "high": bar.high,
            "middle": (bar.low + bar.high) / 2,
            "count": bar.count,
        }
        for bar in bins
    ]
    counts = [str(bar.count or "") for bar in bins]
    return draw(cache, Drawing("histogram", 120, {"bins": rows}, {"counts": counts}))
