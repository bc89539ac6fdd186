"""A magazine's index entries and exam results: adding them, and choosing what to publish."""

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from scorer.indices.records import ExamResult, IndexEntry, Indices, exam_entry
from scorer.magazine import paths
from scorer.magazine.documents import Site
from scorer.magazine.folder import Magazine
from scorer.magazine.text import canonical_json


class Restricted(NamedTuple):
    """A source whose terms forbid republishing its figures without a licence."""

    id: str
    name: str
    url: str
    spelling: re.Pattern[str]


ARTIFICIAL_ANALYSIS = Restricted(
    "artificial-analysis",
    "Artificial Analysis",
    "https://artificialanalysis.ai/",
    re.compile(r"artificial[\W_]*analysis|아티피셜\s*[애어]널리시스|^aa\b", re.I | re.M),
)


def is_withheld(entry: IndexEntry, site: Site) -> bool:
    """Whether readers get only a link, however the entry came in."""
    spelling = ARTIFICIAL_ANALYSIS.spelling
    restricted = spelling.search(f"{entry.source}\n{entry.index}\n{entry.url or ''}")
    return bool(restricted) and not any(map(spelling.search, site.licensed_indices))


def published_indices(magazine: Magazine, model_ids: Collection[str] | None = None) -> Indices:
    """The latest entry of each series, for these models or all, and the exam results cited."""
    wanted = magazine.models if model_ids is None else model_ids
    stored = [e for area in paths.AREAS for e in _entries(magazine, area) if e.model in wanted]
    shown = [_link_to(entry) if is_withheld(entry, magazine.site) else entry for entry in stored]
    # Once a source is licensed, its figures take the place of the links that stood for them.
    replaced = {_link_to(entry).digest for entry in shown if entry.value is not None}
    entries = _latest(entry for entry in shown if entry.digest not in replaced)
    cited = {entry.sitting for entry in entries}
    exam_results = {r.digest: r for r in magazine.store.read_lines(paths.exams("*"), ExamResult)}
    return Indices(
        entries=tuple(entries),
        exam_results=tuple(
            exam_results[digest] for digest in sorted(exam_results) if digest in cited
        ),
    )


def add_entries(magazine: Magazine, entries: Collection[IndexEntry]) -> list[IndexEntry]:
    """Append the entries that are not in force already, all or none, and return them.

    A withheld figure goes to private/, and only its link to content/, which may be public.
    """
    withheld = [entry for entry in entries if is_withheld(entry, magazine.site)]
    public = [entry for entry in entries if not is_withheld(entry, magazine.site)]
    with magazine.store.transaction():
        if withheld:
            magazine.keep_private_out_of_git()
            _append(magazine, paths.CONTENT, list(map(_link_to, withheld)))
        return _append(magazine, paths.CONTENT, public) + _append(magazine, paths.PRIVATE, withheld)


def _append(magazine: Magazine, area: str, entries: list[IndexEntry]) -> list[IndexEntry]:
    in_force = {(series(entry), entry.date): entry for entry in _entries(magazine, area)}
    new = [entry for entry in entries if in_force.get((series(entry), entry.date)) != entry]
    for model in sorted({entry.model for entry in new}):
        magazine.store.append(paths.indices(model, area), [e for e in new if e.model == model])
    return new


def add_exam_result(magazine: Magazine, result: ExamResult) -> None:
    """Disclose a result, then cite it, so that a kill never leaves an entry without letters."""
    name = paths.exams(result.model)
    with magazine.store.transaction():
        if result.digest not in {r.digest for r in magazine.store.read_lines(name, ExamResult)}:
            magazine.store.append(name, [result])
        add_entries(magazine, [exam_entry(result)])


def imported_entries(magazine: Magazine) -> list[IndexEntry]:
    return [entry for entry in _entries(magazine) if entry.sitting is None]


def _entries(magazine: Magazine, area: str = paths.CONTENT) -> list[IndexEntry]:
    return magazine.store.read_lines(paths.indices("*", area), IndexEntry)


def series(entry: IndexEntry) -> tuple[str, str, str, str]:
    """Figures under other conditions stand side by side and never replace each other."""
    return entry.model, entry.index, entry.source, canonical_json(entry.conditions)


def _latest(entries: Iterable[IndexEntry]) -> list[IndexEntry]:
    latest = {series(entry): entry for entry in sorted(entries, key=lambda entry: entry.date)}
    return [latest[key] for key in sorted(latest)]


def _link_to(entry: IndexEntry) -> IndexEntry:
    """Conditions go too, since a person may have typed a figure into them."""
    return IndexEntry(
        model=entry.model,
        index=entry.index,
        date=entry.date,
        source=entry.source,
        url=entry.url or ARTIFICIAL_ANALYSIS.url,
    )
