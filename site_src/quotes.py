"""Finding a judge's quotes in a rendered answer, whatever markup lies across them."""

import html
import re
from collections.abc import Iterable
from itertools import groupby

from markupsafe import Markup

from site_src.markdown import render_answer, text_content

_TAG = re.compile(r"(<[^>]*>)")
_ELLIPSIS = re.compile(r"…|\.{3}")
_IGNORED = frozenset("*_`~|#")
SHORTEST_QUOTE = 2


def highlight(rendered: Markup, quotes: Iterable[str]) -> Markup:
    """The same text, with the first occurrence of each quote marked."""
    passages = [passage for quote in quotes for passage in _ELLIPSIS.split(quote)]
    if not passages:
        return rendered
    parts = _TAG.split(str(rendered))
    texts = {index: html.unescape(parts[index]) for index in range(0, len(parts), 2)}
    places = [(i, at) for i, text in texts.items() for at, c in enumerate(text) if _counts(c)]
    letters = "".join(texts[index][at] for index, at in places)

    marked: dict[int, set[int]] = {}
    for passage in passages:
        start, end = _find(passage, letters)
        for index, run in groupby(places[start:end], key=lambda place: place[0]):
            offsets = [at for _, at in run]
            marked.setdefault(index, set()).update(range(offsets[0], offsets[-1] + 1))
    for index, chosen in marked.items():
        parts[index] = _marked(texts[index], chosen)
    return Markup("".join(parts))


def _counts(character: str) -> bool:
    return not character.isspace() and character not in _IGNORED


def _find(passage: str, letters: str) -> tuple[int, int]:
    """A judge may quote the raw text, with its list markers and links, or what it says."""
    for form in (passage, text_content(render_answer(passage))):
        wanted = "".join(filter(_counts, form))
        if len(wanted) >= SHORTEST_QUOTE and (start := letters.find(wanted)) >= 0:
            return start, start + len(wanted)
    return 0, 0


def _marked(text: str, chosen: set[int]) -> str:
    pieces = []
    for is_marked, run in groupby(range(len(text)), key=chosen.__contains__):
        piece = html.escape("".join(text[at] for at in run))
        pieces.append(f"<mark>{piece}</mark>" if is_marked else piece)
    return "".join(pieces)
