"""Sizes in pixels, and the places that Python works out for the charts."""

import math
import unicodedata
from bisect import bisect
from functools import cache
from itertools import accumulate

WIDTH = 324
ROW_HEIGHT = 44
RADAR_SIZE = 340
RADAR_RADIUS = 104
RADAR_AXES = range(3, 9)


def radar_point(position: int, count: int, share: float) -> dict[str, float]:
    """Where a share lies on an axis. The first axis points up and the rest follow clockwise."""
    angle, centre = math.tau * position / count, RADAR_SIZE / 2
    return {
        "x": round(centre + RADAR_RADIUS * share * math.sin(angle), 1),
        "y": round(centre - RADAR_RADIUS * share * math.cos(angle), 1),
    }


def ems(text: str) -> float:
    """About how wide a text is. An estimate is the same on every machine, which fonts are not."""
    return sum(map(_ems, text))


def cut(text: str, width: float) -> str:
    """One line of at most `width` ems."""
    text = " ".join(text.split())[: int(width * 4)]
    ends = list(accumulate(map(_ems, text)))
    if not ends or ends[-1] <= width:
        return text
    return f"{text[: bisect(ends, width - 1)].rstrip()}…"


def shorten(text: str, width: float) -> str:
    """As `cut`, but between words where one ends near the limit."""
    line, whole = cut(text, width), " ".join(text.split())
    kept = line[:-1]
    if line == whole or whole.startswith(f"{kept} "):
        return line
    space = kept.rfind(" ", len(kept) * 3 // 4)
    return f"{kept[:space]}…" if space > 0 else line


@cache
def wrap(text: str, width: float, most: int = 20) -> tuple[str, ...]:
    """Lines of at most `width` ems, broken between words where they can be."""
    lines: list[str] = []
    rest = cut(text, width * (most + 1))
    while ems(rest) > width and len(lines) < most - 1:
        fitting = len(cut(rest, width + 0.5).removesuffix("…"))
        end = space if (space := rest.rfind(" ", 0, fitting + 1)) > 0 else fitting
        lines.append(rest[:end])
        rest = rest[end:].lstrip()
    return (*lines, cut(rest, width)) if rest else tuple(lines)


@cache
def _ems(character: str) -> float:
    if unicodedata.east_asian_width(character) in "WF":
        return 0.9
    if character in " .,:;|!'/()-ijlftI1":
        return 0.34
    return 0.7 if character.isupper() or character in "mw" else 0.58
