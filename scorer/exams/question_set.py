"""A multiple-choice set as it will be asked: its questions, and the examples for each subject."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

from scorer.errors import AxyError
from scorer.exams import catalog, files, keys, layouts
from scorer.exams.files import ExamFile
from scorer.exams.layouts import Layout, RowWithChoices
from scorer.magazine.text import canonical_json, sha256, suggestion
from scorer.progress import notice
from scorer.tables.reader import header_key
from scorer.tables.rows import TableRow, convert_rows
from scorer.tables.values import storable_name

_SCRIPTS = {"ko": re.compile(r"[가-힣]"), "zh": re.compile(r"^[^ぁ-ヿ]*[一-鿿][^ぁ-ヿ]*$")}
_MISTAKES = "Questions that cannot be read"


@dataclass(frozen=True)
class Item:
    subject: str
    question: str
    choices: tuple[str, ...]
    key: int
    keyed_by_text: bool
    family: str
    group: str
    fault: str | None
    corrected: frozenset[int]
    human_accuracy: float | None
    row: TableRow


@dataclass(frozen=True)
class QuestionSet:
    name: str
    items: list[Item]
    examples: dict[str, list[Item]]
    """By the subject's `header_key`."""
    limit: int | None

    def examples_for(self, item: Item, shots: int) -> list[Item]:
        """The subject's first examples, never the question itself."""
        pool = self.examples.get(header_key(item.subject), [])[: shots + 1]
        return [e for e in pool if (e.question, e.choices) != (item.question, item.choices)][:shots]

    @cached_property
    def language(self) -> str:
        """Korean or Chinese if most questions are written so, and otherwise English."""
        for language, script in _SCRIPTS.items():
            written = sum(bool(script.search(item.question[:200])) for item in self.items)
            if 2 * written > len(self.items):
                return language
        return "en"

    @property
    def digest(self) -> str:
        asked = [(item.subject, item.question, item.choices, item.key) for item in self.items]
        return sha256(canonical_json(asked).encode())

    def column(self, name: str) -> str:
        """The column that `--by` names."""
        columns = {column: None for item in self.items for column in item.row.cells}
        if (column := layouts.column_named(name, columns | {"subject": None})) is None:
            raise AxyError(f"No column '{name}' to split by; {suggestion(name, columns)}")
        return column


@dataclass(frozen=True)
class Selection:
    subjects: Sequence[str] = ()
    limit: int | None = None
    """The most questions of each subject."""
    with_examples: bool = True
    dev: Path | None = None
    key_base: int | None = None
    ignored: Sequence[str] = ()
    """Columns that are no part of a question."""


def read_question_set(path: Path, selection: Selection, name: str | None = None) -> QuestionSet:
    subjects, limit, dev = selection.subjects, selection.limit, selection.dev
    tests = _files_of_subjects(files.question_files(path), subjects)
    examples = files.dev_files(dev) if dev else files.example_files(path, tests)
    read = _read([*tests, *examples] if selection.with_examples else tests, selection)
    items = _selected([item for file in tests for item in read[file]], subjects, limit)
    if not items:
        raise AxyError(f"{path} holds no questions")
    asked = (item.row for item in items)
    if unread := layouts.check_other_columns(asked, selection.ignored):
        notice(f"Columns that the model is not shown: {', '.join(unread)}.")
    _warn_of_mixing({file: read[file] for file in tests})
    pools = defaultdict(list)
    for item in (item for file in examples for item in read.get(file, ())):
        pools[header_key(item.subject)].append(item)
    # A dev set that the user names for one subject serves it, whatever its file is called.
    if dev and len(pools) == len({item.subject for item in items}) == 1:
        pools[header_key(items[0].subject)] = next(iter(pools.values()))
    name = storable_name((name or "").strip() or _name(path, items))
    return QuestionSet(name, items, dict(pools), limit)


def _warn_of_mixing(read: dict[ExamFile, list[Item]]) -> None:
    """Two languages or formats of one set in a folder would be pooled without a word."""
    first: dict[str, ExamFile] = {}
    for file, items in read.items():
        for subject in sorted({item.subject for item in items}):
            if (other := first.setdefault(subject, file)).unsharded != file.unsharded:
                notice(
                    f"'{subject}' is in both {other.path} and {file.path}, and they are counted "
                    "together. If they are editions of one set, name only one."
                )
                return


def _files_of_subjects(tests: list[ExamFile], subjects: Sequence[str]) -> list[ExamFile]:
    """Only the subjects' own files, where each has one."""
    wanted = set(map(header_key, subjects))
    own = [file for file in tests if header_key(file.subject) in wanted]
    return own if own and {header_key(file.subject) for file in own} == wanted else tests


def _read(listed: Iterable[ExamFile], selection: Selection) -> dict[ExamFile, list[Item]]:
    """Files of one layout share a key base, so a five-row dev file needs no evidence of its own."""
    tables = {}
    pooled: dict[Layout, list[RowWithChoices]] = defaultdict(list)
    for file in listed:
        layout, rows = layouts.read_rows(file.path)
        with_choices = convert_rows(rows, lambda row: (row, layouts.choices_of(row)), _MISTAKES)
        tables[file] = layout, with_choices
        pooled[layout] += with_choices
    bases = {
        layout: keys.key_base(layout, rows) if selection.key_base is None else selection.key_base
        for layout, rows in pooled.items()
    }
    return {
        file: convert_rows(rows, partial(_item, file, layout, bases[layout]), _MISTAKES)
        for file, (layout, rows) in tables.items()
    }


def _item(file: ExamFile, layout: Layout, base: int | None, entry: RowWithChoices) -> Item:
    row, choices = entry
    question = layouts.question_of(row)
    if (size := len(question) + sum(map(len, choices))) > layouts.QUESTION_CHARACTERS:
        raise row.error(f"{size:,} characters is past the limit of {layouts.QUESTION_CHARACTERS:,}")
    subject = row.text("subject")
    if header_key(subject) in ("", header_key(file.subject)):
        subject = file.subject
    return Item(
        subject=subject,
        question=question,
        choices=choices,
        key=keys.key_of(row, layout, choices, base),
        keyed_by_text=base is None,
        family=layout.family,
        group=catalog.subject_groups(layout.family).get(header_key(subject)) or row.text("group"),
        fault=keys.fault_of(row),
        corrected=keys.corrected_keys(row, choices, base),
        human_accuracy=_human_accuracy(row),
        row=row,
    )


def _human_accuracy(row: TableRow) -> float | None:
    """KMMLU writes 0 where it is unknown."""
    share = row.number("human_accuracy")
    return share if share and 0 < share <= 1 else None


def _selected(items: list[Item], subjects: Sequence[str], limit: int | None) -> list[Item]:
    """Subjects that differ only in case or spacing are one, under its first spelling."""
    known: dict[str, str] = {}
    for item in items:
        known.setdefault(header_key(item.subject), item.subject)
    for subject in subjects:
        if header_key(subject) not in known:
            raise AxyError(f"No subject '{subject}'; {suggestion(subject, known.values())}")
    wanted = set(map(header_key, subjects)) or known.keys()
    taken: Counter[str] = Counter()
    selected = []
    for item in items:
        if item.subject != (subject := known[header_key(item.subject)]):
            item = replace(item, subject=subject)
        taken[item.subject] += 1
        if header_key(item.subject) in wanted and (limit is None or taken[item.subject] <= limit):
            selected.append(item)
    return selected


def _name(path: Path, items: list[Item]) -> str:
    """A published set's name only where the path or the subjects agree with the columns."""
    family, path = items[0].family, path.resolve()
    said = header_key("".join(path.parts[-3:]))
    for edition, base in (("KMMLU-Hard", "KMMLU"), ("KMMLU-Redux", "KMMLU-Pro")):
        if family == base and header_key(edition) in said:
            return edition
    groups = catalog.subject_groups(family)
    if family and (
        header_key(family) in said or all(header_key(i.subject) in groups for i in items)
    ):
        return family
    return path.name if path.is_dir() else files.describe(path).subject
