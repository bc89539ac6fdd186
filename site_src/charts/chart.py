"""A chart with its words and downloads, and the pictures made of one."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from markupsafe import Markup, escape

from scorer.tables.writer import csv_bytes
from site_src.charts.drawing import with_colours
from site_src.formatting import wrap
from site_src.output import File
from site_src.theme import Theme

_HEIGHT = re.compile(r' height="(\d+)"')


@dataclass(frozen=True)
class Chart:
    address: str
    """Of its downloads, without the extension."""
    title: str
    subtitle: str
    note: str
    source: str
    svg: str
    header: Sequence[str]
    rows: Sequence[Sequence[object]]
    leaders: str = ""
    """A tie at the top, for pictures, which have no table beside them to carry the marker."""

    def inline(self, svg: str | None = None) -> Markup:
        label = escape(f"{self.title} · {self.subtitle}")
        return Markup((svg or self.svg).replace("<svg", f'<svg role="img" aria-label="{label}"', 1))

    def downloads(self, theme: Theme, notice: str) -> Iterator[File]:
        rows = [(*row, notice) for row in self.rows]
        yield f"{self.address}.csv", csv_bytes([*self.header, "notice"], rows)
        context = {"figure": self, "notice": notice} | _chart(self.svg)
        yield f"{self.address}.svg", with_colours(theme.render("pictures/figure.svg", **context))


def picture(theme: Theme, template: str, chart: str = "", **context: object) -> str:
    """An SVG, which the build turns into the PNG that its address names."""
    return theme.render(f"pictures/{template}", **_chart(chart), **context)


def _chart(svg: str) -> dict[str, object]:
    height = _HEIGHT.search(svg)
    return {"chart": Markup(svg), "chart_height": int(height[1]) if height else 0, "wrap": wrap}
