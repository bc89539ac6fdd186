"""The text between the tags of rendered HTML, and wrapping characters of it in an element."""

import html
import re
from collections.abc import Mapping
from itertools import accumulate, groupby

from markupsafe import Markup

_TAG = re.compile(r"(<[^>]*>)")


class HtmlText:
    def __init__(self, rendered: Markup) -> None:
        self._parts = _TAG.split(str(rendered))
        texts = [html.unescape(part) for part in self._parts[::2]]
        self.text = "".join(texts)
        starts = accumulate(map(len, texts), initial=0)
        self.stretches = [range(at, at + len(own)) for at, own in zip(starts, texts, strict=False)]
        """The places in `text` from each tag to the next."""

    def wrapped(self, element: str, attributes: Mapping[int, str]) -> Markup:
        """With an element around the places that have attributes, in pieces where tags cross."""
        parts = self._parts.copy()
        for index, stretch in enumerate(self.stretches):
            if not attributes.keys().isdisjoint(stretch):
                runs = groupby(stretch, key=attributes.get)
                parts[2 * index] = "".join(
                    _element(element, given, "".join(self.text[at] for at in run))
                    for given, run in runs
                )
        return Markup("".join(parts))


def _element(name: str, attributes: str | None, text: str) -> str:
    escaped = html.escape(text)
    if attributes is None or text.isspace():
        return escaped
    opening = f"{name} {attributes}" if attributes else name
    return f"<{opening}>{escaped}</{name}>"
