"""Finding a judge's quotes in a rendered answer, whatever markup lies across them."""

import re
from collections.abc import Iterable
from itertools import groupby

from markupsafe import Markup

from site_src.html_text import HtmlText
from site_src.markdown import render_answer, text_content

_ELLIPSIS = re.compile(r"…|\.{3}")
_IGNORED = frozenset("*_`~|#")
SHORTEST_QUOTE = 2


def highlight(rendered: Markup, quotes: Iterable[str]) -> Markup:
    """The same text, with the first occurrence of each quote marked."""
    passages = [passage for quote in quotes for passage in _ELLIPSIS.split(quote)]
    if not passages:
        return rendered
    page = HtmlText(rendered)
    text = page.text
    places = [(i, at) for i, own in enumerate(page.stretches) for at in own if _counts(text[at])]
    letters = "".join(text[at] for _, at in places)

    marked: set[int] = set()
    for passage in passages:
        start, end = _find(passage, letters)
        for _, run in groupby(places[start:end], key=lambda place: place[0]):
            offsets = [at for _, at in run]
            marked.update(range(offsets[0], offsets[-1] + 1))
    return page.wrapped("mark", dict.fromkeys(marked, ""))


def _counts(character: str) -> bool:
    return not character.isspace() and character not in _IGNORED


def _find(passage: str, letters: str) -> tuple[int, int]:
    """A judge may quote the raw text, with its list markers and links, or what it says."""
    for form in (passage, text_content(render_answer(passage))):
        wanted = "".join(filter(_counts, form))
        if len(wanted) >= SHORTEST_QUOTE and (start := letters.find(wanted)) >= 0:
            return start, start + len(wanted)
    return 0, 0
