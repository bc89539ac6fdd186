"""From a picture's SVG to its PNG."""

import re
from contextlib import suppress
from functools import cache
from typing import Any
from xml.etree import ElementTree

import uharfbuzz

from scorer.errors import AxyError
from site_src.charts import renderer
from site_src.charts.drawing import with_colours

_SVG = "{http://www.w3.org/2000/svg}"
_TIMES, _LOOKALIKES = re.compile(r"(?<=\d) ?[xX] ?(?=\d)"), str.maketrans("xX", "хХ")
_FONTS = {"400": "Pretendard-Regular.otf", "700": "Pretendard-Bold.otf"}
_ANCHORS = {"start": 0, "middle": 0.5, "end": 1}
_PLAIN_ATTRIBUTES = {
    *("x", "y", "width", "height", "viewBox", "version", "class", "transform", "fill", "opacity"),
    *("stroke-miterlimit", "font-family", "font-size", "font-weight", "text-anchor"),
}


def to_png(svg: str) -> bytes:
    # The font would turn 8x22B into 8×22B, and no setting stops it here. Cyrillic х looks alike.
    source = _TIMES.sub(lambda x: x[0].translate(_LOOKALIKES), with_colours(svg))
    try:
        root = ElementTree.fromstring(source)
        if root.find(f".//{_SVG}style") is None:
            _outline_texts(root, {})
        for chart in root.iterfind(f".//{_SVG}svg"):
            chart.set("overflow", chart.get("overflow", "visible"))  # Clipping is slow.
        png: bytes = renderer.library().svg_to_png(ElementTree.tostring(root, encoding="unicode"))
    except (ValueError, ElementTree.ParseError) as error:
        raise AxyError(f"A picture could not be drawn: {error}") from None
    return png


def _outline_texts(element: ElementTree.Element, inherited: dict[str, str]) -> None:
    """Turn plain texts into paths, since vl-convert opens the font anew for every letter.

    Any other text, such as one with a letter that the bundled font lacks, is left to vl-convert.
    """
    style = inherited | element.attrib
    for child in element:
        _outline_texts(child, style)
    is_plain = style.get("font-family") == "Pretendard" and style.keys() <= _PLAIN_ATTRIBUTES
    if element.tag == f"{_SVG}text" and is_plain and len(element) == 0:
        with suppress(KeyError, ValueError):
            element.append(_outlines(element, style))
            element.tag, element.text = f"{_SVG}g", None


def _outlines(text: ElementTree.Element, style: dict[str, str]) -> ElementTree.Element:
    font, line = _font(style.get("font-weight", "400")), uharfbuzz.Buffer()
    line.add_str(" ".join((text.text or "").split()))
    line.guess_segment_properties()
    uharfbuzz.shape(font, line)
    group, width = ElementTree.Element(f"{_SVG}g"), 0
    for glyph, place in zip(line.glyph_infos, line.glyph_positions or (), strict=True):
        at = f"translate({width + place.x_offset} {place.y_offset})"
        ElementTree.SubElement(group, f"{_SVG}path", d=_path(font, glyph.codepoint), transform=at)
        width += place.x_advance
    scale = float(style["font-size"].removesuffix("px")) / font.face.upem
    x = float(text.get("x", 0)) - width * scale * _ANCHORS[style.get("text-anchor", "start")]
    group.set("transform", f"matrix({scale} 0 0 {-scale} {x} {float(text.get('y', 0))})")
    return group


@cache
def _font(weight: str) -> Any:
    return uharfbuzz.Font(uharfbuzz.Face((renderer.FONTS / _FONTS[weight]).read_bytes()))


@cache
def _path(font: Any, glyph: int) -> str:
    if not glyph:
        raise KeyError("The font lacks this letter.")
    steps, pen = list[str](), uharfbuzz.DrawFuncs()
    pen.set_move_to_func(lambda x, y, _: steps.append(f"M{x:g} {y:g}"))
    pen.set_line_to_func(lambda x, y, _: steps.append(f"L{x:g} {y:g}"))
    pen.set_cubic_to_func(lambda *at: steps.append("C{:g} {:g} {:g} {:g} {:g} {:g}".format(*at)))
    font.draw_glyph(glyph, pen)
    return "".join(steps)
