"""The numbers of each kind of chart, laid out for its specification."""

import math
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from scorer.rounding import half_up
from scorer.studies.records import Bin
from site_src.charts.cache import ChartCache
from site_src.charts.drawing import Drawing, draw, prepare
from site_src.formatting import cut

# In pixels.
WIDTH = 324
ROW_HEIGHT = 44
RADAR_SIZE = 340
RADAR_RADIUS = 104

RADAR_AXES = range(3, 9)  # How many axes make a radar.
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
    """Make `intervals` quick for many charts without ticks."""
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


def radar(cache: ChartCache, shares: Sequence[tuple[str, float]]) -> str:
    """Each axis's name and its share of its own maximum."""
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
        "labels": [at | {"y": at["y"] + shift} for at in outside for shift in (-8, 8)],
    }
    labels = [text for name, share in shares for text in (cut(name, 6), half_up(share, ".0%"))]
    return draw(cache, Drawing("radar", RADAR_SIZE, data, {"labels": labels}))


def without_labels(svg: str) -> str:
    """A radar for a page, where buttons name the axes."""
    return _LABELS.sub("", svg)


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
