"""The question page, with every model's result, and the list of all questions."""

import datetime
from collections.abc import Iterator
from functools import partial

from scorer.magazine.documents import Question
from scorer.magazine.records import CellKey
from scorer.results.points import CellResult
from scorer.results.rotation import due_dates
from site_src.pages.cases import excerpt
from site_src.pages.edition import Edition
from site_src.press import File, Section

MOST_MODELS_WITH_EXCERPTS = 12


def listing(edition: Edition) -> File:
    return edition.page(edition.urls.questions, "questions.html")


def sections(edition: Edition) -> Iterator[Section]:
    """One for each thread."""
    due = due_dates(edition.manifest)
    shared = edition.theme.cache.name(
        (edition.setting, edition.names, sorted(edition.written), edition.manifest.first_released)
    )
    for turns in edition.threads.values():
        cells = "".join(own[q.id] for q in turns for own in edition.cell_inputs.values())
        yield Section(f"{shared}{turns[0].id} {cells}", partial(_pages, edition, turns, due))


def _pages(edition: Edition, turns: list[Question], due: dict[str, datetime.date]) -> list[File]:
    results = [(question, _results(edition, question.id)) for question in turns]
    return [
        edition.page(edition.urls.question(turns[0].id), "question.html", turns=results, due=due)
    ]


def _results(edition: Edition, question: str) -> list[tuple[str, CellResult, str | None, str]]:
    """Each model's result, its answer's address and how that begins, the best first."""
    with_excerpts = len(edition.names) <= MOST_MODELS_WITH_EXCERPTS
    rows = []
    for model in edition.names:
        key = CellKey(model, question)
        answer = edition.snapshot.answers.get(key)
        address = edition.urls.answer(model, question) if answer else None
        opening = excerpt(answer.text) if answer and with_excerpts else ""
        rows.append((model, edition.results.cells[key], address, opening))
    return sorted(rows, key=lambda row: (row[1].points is None, -(row[1].points or 0), not row[2]))
