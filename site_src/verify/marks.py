"""Finding what a page says that it shows. docs/publishing.md lists the marks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from selectolax.lexbor import LexborHTMLParser, LexborNode

from scorer.bundle import limits
from scorer.bundle.limits import at_most

Scope = dict[str, str]
_SCOPE_NAMES = "snapshot board category model question repeat axis attempt index"
_SCOPES = {f"data-{name}": name for name in _SCOPE_NAMES.split()}
_TAG = re.compile(rb"<(/?)([a-zA-Z][^\s/>]*)[^<>]*?(/?)>")
# Elements that need no end tag.
_UNCLOSED = frozenset(
    b"br hr img input meta link col source wbr p li dt dd tr td th option".split()
)
_ENTRIES = (
    ":is(tr, tbody, li, article, p):is([data-board],[data-model],[data-question],[data-axis])"
)
_SMALL_PAGE_TAGS = 5_000


class Mismatch(Exception):
    """What a mark shows is not in the data."""

    def __init__(self, message: str, expected: object = None, found: object = None) -> None:
        self.message, self.expected, self.found = message, expected, found


@dataclass(slots=True)
class Mark:
    field: str
    scope: Scope
    node: LexborNode

    @property
    def text(self) -> str:
        return self.node.text()

    def __str__(self) -> str:
        scope = [f"{key} {self.scope[key]}" for key in _SCOPES.values() if key in self.scope]
        return ", ".join([*scope, self.field])


class Document:
    """A page, parsed as a browser would."""

    def __init__(self, html: bytes, name: str) -> None:
        if (tags := html.count(b"<")) > _SMALL_PAGE_TAGS:
            at_most(limits.PAGE_TAGS, tags, f"tags in {name}")
            # Parsing takes time in the square of the depth.
            at_most(limits.PAGE_DEPTH, _depth(html), f"levels of nesting in {name}")
        self.root = LexborHTMLParser(html).css("html")[0]
        self._scopes: dict[int, Scope] = {}

    def marks(self, within: LexborNode | None = None) -> Iterator[Mark]:
        for node in (within or self.root).css("[data-shows]"):
            yield Mark(node.attrs.sget("data-shows"), self.scope(node), node)

    def entries(self) -> Iterator[Mark]:
        """The rows, items and cards that have a scope of their own."""
        for node in self.root.css(_ENTRIES):
            yield Mark(node.tag or "", self.scope(node), node)

    def hidden_marks(self) -> Iterator[Mark]:
        """Marks that a reader would not see, or not see whole."""
        for hidden in self.root.css("[hidden]"):
            yield from self.marks(hidden)
            holder = hidden.parent
            while holder and holder.is_element_node:
                if field := holder.attrs.get("data-shows"):
                    yield Mark(field, self.scope(holder), holder)
                holder = holder.parent

    def scope(self, node: LexborNode) -> Scope:
        """The scope attributes of an element and its ancestors; the nearest wins."""
        unknown = []
        step: LexborNode | None = node
        while step is not None and step.mem_id not in self._scopes:
            unknown.append(step)
            step = step.parent
        scope = {} if step is None else self._scopes[step.mem_id]
        for element in reversed(unknown):
            if not _SCOPES.keys().isdisjoint(attributes := element.attributes):
                scope = scope | {_SCOPES[k]: v or "" for k, v in attributes.items() if k in _SCOPES}
            self._scopes[element.mem_id] = scope
        return scope


def unmarked_texts(element: LexborNode) -> Iterator[str]:
    waiting = [element]
    while waiting:
        for node in waiting.pop().iter(include_text=True):
            if node.is_text_node:
                yield node.text().strip()
            elif node.is_element_node and "data-shows" not in node.attrs:
                waiting.append(node)


def _depth(html: bytes) -> int:
    opened: list[bytes] = []
    deepest = 0
    for closes, tag, is_empty in _TAG.findall(html):
        if closes and opened[-1:] == [tag]:
            opened.pop()
        elif not (closes or tag in _UNCLOSED or (is_empty and b"svg" in opened[-16:])):
            opened.append(tag)
            deepest = max(deepest, len(opened))
    return deepest
