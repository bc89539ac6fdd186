"""One page against the data.

A mark is an element with `data-shows`, and its scope is the `data-` attributes around it.
docs/data-format.md lists both.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import unquote

from pydantic_core import from_json
from selectolax.lexbor import LexborHTMLParser, LexborNode

from scorer.bundle import limits
from scorer.bundle.limits import at_most
from scorer.bundle.publication import snapshot_id
from scorer.bundle.report import Problem
from scorer.bundle.verify import is_close
from scorer.magazine.records import CellKey
from scorer.results.compare import pair_tables
from site_src import forwarding
from site_src.verify import charts, fields
from site_src.verify.lookup import Lookup, Mismatch, Scope, SiteData

_SCOPE_NAMES = (
    "snapshot board category model rival retired question fact repeat axis "
    "attempt index study figure since cause"
)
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
_LINK = re.compile(rb'<a\s[^<>]*?href="([^"#?:/][^"#?:]*)["#?]')
_FORWARDING = re.compile(r"episodes/([^/]+)/((?:questions|answers/([^/]+))/([^/]+)\.html)")
_LINKING = ("href", "src", "data-src")
_TIES = {"ties", "tie-runs", "tie-count"}
_BARE_NUMBER = re.compile(r"[+−]?\d[\d.–]*[%점]?(?: ~ [+−][\d.]+)?")
# By an entry's scope, the marks that its numbers have.
_NUMBERS_OF_ENTRIES = [
    ({"model", "question", "axis"}, {"ratio", "weight", "axis-points"}),
    ({"model", "question"}, {"points"}),
    ({"model", "axis"}, {"share"}),
    ({"model", "board"}, {"rank", "score", "interval"}),
]
# What a site has to show somewhere: a field, a snapshot, and a board or a cell.
Shown = tuple[str, str, str]


@dataclass(slots=True)
class MarkedElement:
    field: str
    scope: Scope
    node: LexborNode

    @property
    def text(self) -> str:
        return self.node.text()

    def __str__(self) -> str:
        scope = [f"{key} {self.scope[key]}" for key in _SCOPES.values() if key in self.scope]
        return ", ".join([*scope, self.field])


class ParsedPage:
    """A page, parsed as a browser would."""

    def __init__(self, html: bytes, name: str) -> None:
        if (tags := html.count(b"<")) > _SMALL_PAGE_TAGS:
            at_most(limits.PAGE_TAGS, tags, f"tags in {name}")
            # Parsing takes time in the square of the depth.
            at_most(limits.PAGE_DEPTH, _depth(html), f"levels of nesting in {name}")
        self.root = LexborHTMLParser(html).css("html")[0]
        self._scopes: dict[int, Scope] = {}

    def marks(self, within: LexborNode | None = None) -> Iterator[MarkedElement]:
        for node in (within or self.root).css("[data-shows]"):
            yield MarkedElement(node.attrs.sget("data-shows"), self.scope(node), node)

    def entries(self) -> Iterator[MarkedElement]:
        """The rows, items and cards that have a scope of their own."""
        for node in self.root.css(_ENTRIES):
            yield MarkedElement(node.tag or "", self.scope(node), node)

    def hidden_marks(self) -> Iterator[MarkedElement]:
        """Marks that a reader would not see, or not see whole."""
        for hidden in self.root.css("[hidden]"):
            yield from self.marks(hidden)
            holder = hidden.parent
            while holder and holder.is_element_node:
                if field := holder.attrs.get("data-shows"):
                    yield MarkedElement(field, self.scope(holder), holder)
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


@dataclass
class PageFindings:
    problems: list[Problem] = field(default_factory=list)
    shown: set[Shown] = field(default_factory=set)
    links: dict[tuple[str, bytes], str] = field(default_factory=dict)
    """By folder and link as written, a page that has it."""
    forwarded: set[tuple[str, str, str]] = field(default_factory=set)
    """By snapshot, model and question, the answers whose address leads to a later episode."""
    marks: int = 0

    def add(self, other: "PageFindings") -> None:
        self.problems += other.problems
        self.shown |= other.shown
        self.links |= other.links
        self.forwarded |= other.forwarded
        self.marks += other.marks


def target(folder: str, link: str) -> str:
    """The file that a relative link leads to."""
    name = posixpath.normpath(posixpath.join(folder, unquote(link)))
    return posixpath.normpath(f"{name}/index.html") if link.endswith("/") else name


def check_forward(name: str, html: bytes, to: str, data: SiteData, findings: PageFindings) -> None:
    """A forwarding page shows nothing, and leads to the same answers with the same grades."""
    episodes, address = data.publication.episodes, _FORWARDING.fullmatch(name)
    episode, path, model, first = address.groups() if address else ("", "", "", "")
    is_fixed = html == forwarding.page(data.publication.site.language, to, path)
    if is_fixed and episode in episodes and to in episodes:
        own, later = episodes[episode], episodes[to].snapshot.manifest.number
        manifest, questions = own.snapshot.manifest, data.threads(own).get(first, [])
        keys = [CellKey(model, question) for question in questions] if model else []
        if manifest.number < later <= data.history.unchanged_until(own, keys or questions):
            findings.forwarded.update((snapshot_id(manifest), *key) for key in keys)
            findings.links["", f"episodes/{to}/{path}".encode()] = name
            return
    findings.problems.append(Problem(name, "forwards, but not to the same answers and grades"))


class PageCheck:
    def __init__(
        self, name: str, html: bytes, data: SiteData, read: Callable[[str], bytes]
    ) -> None:
        self._name, self._folder = name, posixpath.dirname(name)
        self._html, self._data, self._read = html, data, read
        self._document = ParsedPage(html, name)
        self._lookups: dict[int, Lookup] = {}

    def check(self, findings: PageFindings) -> None:
        marks, shown = list(self._document.marks()), set[Shown]()
        for mark in marks:
            try:
                self._check(mark, shown)
            except Mismatch as e:
                problem = Problem(self._name, e.message, str(mark), e.expected, e.found)
                findings.problems.append(problem)
        for mark in self._document.hidden_marks():
            findings.problems.append(Problem(self._name, "is hidden from readers", str(mark)))
        for entry in self._document.entries():
            if number := self._unmarked_number(entry):
                message = "shows a number that has lost its mark"
                findings.problems.append(Problem(self._name, message, str(entry), None, number))
        if not any(mark.field == "digest" for mark in marks):
            findings.problems.append(Problem(self._name, "does not show the data's digest"))
        findings.marks += len(marks)
        # Other pages print answers too, which does not excuse an answer's own page.
        findings.shown |= {s for s in shown if s[0] != "rendered" or ("raw", *s[1:]) in shown}
        findings.links |= {(self._folder, link): self._name for link in _LINK.findall(self._html)}

    def _check(self, mark: MarkedElement, shown: set[Shown]) -> None:
        # Marks under one element share its scope, and so what is looked up for it.
        if not (at := self._lookups.get(id(mark.scope))):
            at = self._lookups[id(mark.scope)] = Lookup(self._data, mark.scope)
        name = mark.field
        if name in ("raw", "rendered", "points", "citations") and "repeat" not in mark.scope:
            shown.add((name, at.name_of("snapshot"), str(at.key)))
        if name in fields.TEXTS:
            fields.TEXTS[name](mark.text, at)
        elif name in fields.ELEMENTS:
            fields.ELEMENTS[name](mark.node, at)
        elif name in fields.CHART_FILES:
            fields.CHART_FILES[name](ParsedPage(*self._linked(mark)).root, at)
        elif name in fields.TABLE_FILES:
            charts.table(self._linked(mark)[0], fields.TABLE_FILES[name](at))
        elif name == "table":
            shown.add((name, at.name_of("snapshot"), at.name_of("board")))
            self._check_table(mark, at)
        elif name == "pair-tables":
            if not is_close(pair_tables(at.results), self._loaded(mark, "loadTables")):
                raise Mismatch("leads to other numbers than the data's")
        elif name == "pair-answers":
            self._check_answers(self._loaded(mark, "loadAnswers"), at)
        elif name == "grid":
            self._check_grid(mark, at)
        else:
            raise Mismatch("is not a mark that this axy knows")

    def _unmarked_number(self, entry: MarkedElement) -> str | None:
        """Taking a mark away must not be a way past the check."""
        usual = next((marks for keys, marks in _NUMBERS_OF_ENTRIES if keys <= {*entry.scope}), None)
        if "rival" not in entry.scope and (
            not usual or usual <= {mark.field for mark in self._document.marks(entry.node)}
        ):
            return None
        bare = filter(_BARE_NUMBER.fullmatch, unmarked_texts(entry.node))
        return next((text for text in bare if text not in self._data.names), None)

    def _linked(self, mark: MarkedElement) -> tuple[bytes, str]:
        name = target(self._folder, next(filter(None, map(mark.node.attrs.get, _LINKING)), ""))
        return self._read(name), name

    def _loaded(self, mark: MarkedElement, function: str) -> Any:
        """The value in a script that only hands it to this function."""
        content, name = self._linked(mark)
        with suppress(ValueError):
            if call := re.fullmatch(rf"{function}\((.*)\);\n".encode(), content):
                return from_json(call[1])
        raise Mismatch(f"leads to {name}, which is not plain data")

    def _check_answers(self, texts: Any, at: Lookup) -> None:
        if not (isinstance(texts, dict) and all(isinstance(text, str) for text in texts.values())):
            raise Mismatch("leads to no answers")
        for model, html in texts.items():
            root = ParsedPage(f"<body>{html}".encode(), self._name).root
            if root.css_first("[hidden]"):
                raise Mismatch(f"hides a part of the answer of {model}")
            fields.TEXTS["rendered"](root.text(), Lookup(self._data, at.scope | {"model": model}))

    def _check_table(self, table: MarkedElement, at: Lookup) -> None:
        """Every row is there, in order, and marks what a board has to say."""
        marked: dict[str, set[str]] = defaultdict(set)
        place = [at.scope[key] for key in ("snapshot", "board")]
        for mark in self._document.marks(table.node):
            if [mark.scope.get(key) for key in ("snapshot", "board")] != place:
                raise Mismatch("holds a value of another board", None, str(mark))
            if "model" in mark.scope:
                marked[mark.scope["model"]].add(mark.field)
        rows = at.board.rows
        if list(marked) != (order := [row.model for row in rows]):
            raise Mismatch("has other rows, or another order", order, list(marked))
        for row in rows:
            missing = {"name", "rank", "score"} - marked[row.model]
            if row.tied_with and not _TIES & marked[row.model]:
                missing.add("ties")
            if missing:
                raise Mismatch(f"the row of {row.model} marks no {', '.join(sorted(missing))}")

    def _check_grid(self, grid: MarkedElement, at: Lookup) -> None:
        """Every model has its row, the best first, with all its marks and figures in order."""
        marked: dict[str, list[tuple[str, str | None]]] = defaultdict(list)
        for mark in self._document.marks(grid.node):
            if any(mark.scope.get(key) != at.name_of(key) for key in ("snapshot", "question")):
                raise Mismatch("holds a value of another question", None, str(mark))
            if "model" in mark.scope:
                marked[mark.scope["model"]].append((mark.field, mark.scope.get("fact")))
        if marked.keys() != at.names.keys():
            raise Mismatch("has other rows", list(at.names), list(marked))
        rows = [Lookup(self._data, at.scope | {"model": model}) for model in marked]
        points = [row.cell.points for row in rows if row.cell.points is not None]
        if points != sorted(points, reverse=True):
            raise Mismatch("has its rows in another order")
        for row, (model, found) in zip(rows, marked.items(), strict=True):
            if found != (expected := list(fields.grid_row(row))):
                raise Mismatch(f"the row of {model} has other marks", expected, found)
