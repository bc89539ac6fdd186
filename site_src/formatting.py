"""Numbers, titles and lists of names, as pages and charts write them."""

import math
import re
import unicodedata
from bisect import bisect
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import accumulate, groupby

from markupsafe import Markup, escape
from pydantic_core import to_json

from scorer.results.boards import Board, Row
from scorer.rounding import half_up

ABSENT = "–"
SHORTEST_RANGE = 5  # of tied models that are written as "first ⋯ last"
FACT_SIGNS = {"stated": "○", "wrong": "×", "missing": "–"}
MOST_FIGURES = 6
ROW_COLUMNS = ("score", "low", "high", "rank_min", "rank_max", "scored", "unscored")  # in a CSV
_AMOUNT = re.compile(r"\d[\d,.]*[천만억조]+ [원명개건]")


def fixed(value: float | None, decimals: int = 1) -> str:
    return ABSENT if value is None else half_up(value, f".{decimals}f")


def percent(share: float | None, decimals: int = 0) -> str:
    return ABSENT if share is None else half_up(share, f".{decimals}%")


def headline(text: str) -> Markup:
    """A line never breaks between an amount and its unit, as in 485만 원."""
    return Markup(_AMOUNT.sub(r'<span class="unbroken">\g<0></span>', str(escape(text))))


def short(value: float) -> str:
    """A number without trailing zeros."""
    return half_up(value, ".4f").rstrip("0").rstrip(".")


def signed(value: float | None) -> str:
    return ABSENT if value is None else half_up(value, "+.1f").replace("-", "−")


def significant(value: float | None) -> str:
    """Three digits, for costs and waits, which differ a thousandfold."""
    return (
        ABSENT if value is None else fixed(value, max(2 - math.floor(math.log10(value or 100)), 0))
    )


def script(function: str, value: object) -> bytes:
    """Data as a call, since a page that is opened from a folder may not fetch JSON."""
    return b"%s(%s);\n" % (function.encode(), to_json(value))


def first_few(figures: Sequence[str]) -> str:
    return " · ".join(figures[:MOST_FIGURES]) + ("\u00a0…" if figures[MOST_FIGURES:] else "")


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


def board_id(board: Board) -> str:
    """How a page's `data-board` names it."""
    return f"{board.view}/{board.category}" if board.category else board.view


def tie_runs(board: Board, row: Row) -> list[tuple[str, ...]]:
    """The tied models, grouped where they are neighbours on the board."""
    tied = set(row.tied_with)
    others = (other.model for other in board.rows if other.model != row.model)
    return [tuple(run) for is_tied, run in groupby(others, key=tied.__contains__) if is_tied]


def tie_text(board: Board, row: Row, names: Mapping[str, str]) -> str:
    return ", ".join(
        f"{names[run[0]]} ⋯ {names[run[-1]]}"
        if len(run) >= SHORTEST_RANGE
        else ", ".join(names[model] for model in run)
        for run in tie_runs(board, row)
    )
