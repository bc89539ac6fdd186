"""One page against the data."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from urllib.parse import unquote

from scorer.bundle.report import Problem
from site_src.verify import fields, figures
from site_src.verify.marks import Document, Mark, Mismatch, unmarked_texts
from site_src.verify.subjects import Data, Subject

_LINK = re.compile(rb'<a\s[^<>]*?href="([^"#?:/][^"#?:]*)["#?]')
_TIES = {"ties", "tie-runs", "tie-count"}
_BARE_NUMBER = re.compile(r"\d[\d.–]*[%점]?")
# By an entry's scope, the marks that its numbers have.
_NUMBERS_OF_ENTRIES = [
    ({"model", "question", "axis"}, {"ratio", "weight", "axis-points"}),
    ({"model", "question"}, {"points"}),
    ({"model", "axis"}, {"share"}),
    ({"model", "board"}, {"rank", "score", "interval"}),
]
# What a site has to show somewhere: a field, a snapshot, and a board or a cell.
Shown = tuple[str, str, str]


@dataclass
class Findings:
    problems: list[Problem] = field(default_factory=list)
    shown: set[Shown] = field(default_factory=set)
    links: dict[tuple[str, bytes], str] = field(default_factory=dict)
    """By folder and link as written, a page that has it."""
    marks: int = 0

    def add(self, other: "Findings") -> None:
        self.problems += other.problems
        self.shown |= other.shown
        self.links |= other.links
        self.marks += other.marks


def target(folder: str, link: str) -> str:
    """The file that a relative link leads to."""
    name = posixpath.normpath(posixpath.join(folder, unquote(link)))
    return posixpath.normpath(f"{name}/index.html") if link.endswith("/") else name


class Page:
    def __init__(self, name: str, html: bytes, data: Data, read: Callable[[str], bytes]) -> None:
        self._name, self._folder = name, posixpath.dirname(name)
        self._html, self._data, self._read = html, data, read
        self._document = Document(html, name)
        self._subjects: dict[int, Subject] = {}

    def check(self, findings: Findings) -> None:
        marks = list(self._document.marks())
        for mark in marks:
            try:
                self._check(mark, findings.shown)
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
        findings.links |= {(self._folder, link): self._name for link in _LINK.findall(self._html)}

    def _check(self, mark: Mark, shown: set[Shown]) -> None:
        # Marks under one element share its scope, and so what is looked up for it.
        if not (subject := self._subjects.get(id(mark.scope))):
            subject = self._subjects[id(mark.scope)] = Subject(self._data, mark.scope)
        name = mark.field
        if name in ("raw", "rendered", "points") and "repeat" not in mark.scope:
            shown.add((name, subject.name_of("snapshot"), str(subject.key)))
        if name in fields.TEXTS:
            fields.TEXTS[name](mark.text, subject)
        elif name in fields.CHARTS:
            fields.CHARTS[name](mark.node, subject)
        elif name in fields.CHART_FILES:
            fields.CHART_FILES[name](Document(*self._linked(mark)).root, subject)
        elif name in fields.TABLE_FILES:
            figures.table(self._linked(mark)[0], fields.TABLE_FILES[name](subject))
        elif name == "table":
            shown.add((name, subject.name_of("snapshot"), subject.name_of("board")))
            self._check_table(mark, subject)
        else:
            raise Mismatch("is not a mark that this axy knows")

    def _unmarked_number(self, entry: Mark) -> str | None:
        """Taking a mark away must not be a way past the check."""
        usual = next((marks for keys, marks in _NUMBERS_OF_ENTRIES if keys <= {*entry.scope}), None)
        if not usual or usual <= {mark.field for mark in self._document.marks(entry.node)}:
            return None
        bare = filter(_BARE_NUMBER.fullmatch, unmarked_texts(entry.node))
        return next((text for text in bare if text not in self._data.names), None)

    def _linked(self, mark: Mark) -> tuple[bytes, str]:
        name = target(self._folder, mark.node.attrs.sget("href"))
        return self._read(name), name

    def _check_table(self, table: Mark, subject: Subject) -> None:
        """Every row is there, in order, and marks what a board has to say."""
        marked: dict[str, set[str]] = defaultdict(set)
        place = [subject.scope[key] for key in ("snapshot", "board")]
        for mark in self._document.marks(table.node):
            if [mark.scope.get(key) for key in ("snapshot", "board")] != place:
                raise Mismatch("holds a value of another board", None, str(mark))
            if "model" in mark.scope:
                marked[mark.scope["model"]].add(mark.field)
        rows = subject.board.rows
        if list(marked) != (order := [row.model for row in rows]):
            raise Mismatch("has other rows, or another order", order, list(marked))
        for row in rows:
            missing = {"name", "rank", "score"} - marked[row.model]
            if row.tied_with and not _TIES & marked[row.model]:
                missing.add("ties")
            if missing:
                raise Mismatch(f"the row of {row.model} marks no {', '.join(sorted(missing))}")
