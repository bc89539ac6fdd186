"""Drawing a specification with its data."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from functools import partial
from typing import NamedTuple
from xml.etree import ElementTree

from site_src.charts import renderer
from site_src.charts.cache import ChartCache

Rows = Sequence[Mapping[str, object]]

# The light theme, for files that are read without the stylesheet.
COLOURS = {
    "paper": "#fbf8f2",
    "ink": "#1f1b16",
    "muted": "#625b50",
    "rule": "#d8d0c2",
    "accent": "#b3301c",
    "band": "#cb7462",
}
_VARIABLE = re.compile(r"var\(--(\w+)\)")
_TEXT = re.compile(r">[^<]+")
_LAYER = re.compile(r"(\w+)_(?:marks|pathgroup)")
_LONG_NUMBER = re.compile(r"-?\d+\.\d{2,}(?:e-?\d+)?")
_GEOMETRY = ("d", "transform", "x2", "y2")
# Without a font of its own, a chart takes that of its page or picture.
_UNNEEDED = (
    "class",
    "role",
    "aria-roledescription",
    "aria-hidden",
    "pointer-events",
    "font-family",
)


class Drawing(NamedTuple):
    kind: str
    height: int
    data: Mapping[str, Rows]
    labels: Mapping[str, Sequence[str]]
    """Each text layer's words. They go in after drawing, since Vega would spend most of its time
    measuring them, and nothing here depends on their size."""


def draw(cache: ChartCache, drawing: Drawing) -> str:
    """An SVG element whose colours are the stylesheet's variables. A layer's name is its class."""
    return cache.get(drawing, lambda _: _tidy(_run_vega(cache, drawing), drawing))


def prepare(cache: ChartCache, drawings: Iterable[Drawing]) -> None:
    """Draw many charts on top of each other and cache them apart, which saves Vega's set-up.

    They are of one kind. A layer has one mark for each row of the data of its name, or of `rows`.
    """
    by_height = defaultdict(list)
    for drawing in drawings:
        if not cache.holds(drawing):
            by_height[drawing.height].append(drawing)
    for alike in by_height.values():
        data = {name: [row for each in alike for row in each.data[name]] for name in alike[0].data}
        root = _run_vega(cache, alike[0]._replace(data=data))
        layers = [
            (g, found[1], list(g))
            for g in root.iter()
            if (found := _LAYER.search(g.get("class", "")))
        ]
        for drawing in alike:
            for layer, name, marks in layers:
                count = len(drawing.data.get(name, drawing.data["rows"]))
                layer[:], marks[:count] = marks[:count], []
            cache.get(drawing, partial(_tidy, deepcopy(root)))


def with_colours(svg: str) -> str:
    return _VARIABLE.sub(lambda match: COLOURS.get(match[1], match[0]), svg)


def _run_vega(cache: ChartCache, drawing: Drawing) -> ElementTree.Element:
    spec, data = cache.get(drawing.kind, partial(renderer.convert, "specification")), drawing.data
    sets = [s | {"values": data[s["name"]]} if s["name"] in data else s for s in spec["data"]]
    svg = renderer.convert("svg", spec | {"height": drawing.height, "data": sets})
    return ElementTree.fromstring(svg)


def _tidy(root: ElementTree.Element, drawing: Drawing) -> str:
    """A third of the size: no idle groups or digits, and shared attributes said once."""
    _tidy_element(root)
    for layer, texts in drawing.labels.items():
        for element, text in zip(root.iterfind(f".//g[@class='{layer}']/text"), texts, strict=True):
            element.text = text
    # Links are found by their quotation marks, so text may hold none.
    tidied = ElementTree.tostring(root, encoding="unicode")
    return _TEXT.sub(lambda text: text[0].replace('"', "&quot;"), tidied)


def _tidy_element(element: ElementTree.Element) -> None:
    element.tag = element.tag.rpartition("}")[2]
    layer = _LAYER.search(element.get("class", ""))
    for name in _UNNEEDED:
        element.attrib.pop(name, None)
    if layer:
        element.set("class", layer[1])
    for name in element.attrib.keys() & _GEOMETRY:
        element.set(name, _LONG_NUMBER.sub(_rounded, element.attrib[name]))

    children = []
    for child in element:
        if child.get("class") in ("background", "foreground") or child.get("fill") == "transparent":
            continue
        _tidy_element(child)
        children += list(child) if child.tag == "g" and not child.attrib else [child]
    element[:] = children
    if len(children) > 1 and element.tag == "g":
        for name, value in list(children[0].attrib.items()):
            inherited = name not in (*_GEOMETRY, "opacity", "class")
            if inherited and all(child.get(name) == value for child in children):
                element.set(name, value)
                for child in children:
                    del child.attrib[name]


def _rounded(match: re.Match[str]) -> str:
    return f"{round(float(match[0]), 1):zg}"
