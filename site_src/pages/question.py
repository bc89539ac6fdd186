"""The question page, with every model's result, and the list of all questions."""

from collections.abc import Iterator

from scorer.magazine.records import CellKey
from scorer.results.points import CellResult
from scorer.results.rotation import due_dates
from site_src.output import File
from site_src.pages.episode import Episode
from site_src.pages.highlights import excerpt

MOST_MODELS_WITH_EXCERPTS = 12


def pages(episode: Episode) -> Iterator[File]:
    """The list, and a page for each thread."""
    yield episode.page(episode.urls.questions, "questions.html")
    due = due_dates(episode.manifest)
    for first, turns in episode.threads.items():
        results = [(question, _results(episode, question.id)) for question in turns]
        yield episode.page(episode.urls.question(first), "question.html", turns=results, due=due)


def _results(episode: Episode, question: str) -> list[tuple[str, CellResult, str | None, str]]:
    """Each model's result, its answer's address and how that begins, the best first."""
    with_excerpts = len(episode.names) <= MOST_MODELS_WITH_EXCERPTS
    rows = []
    for model in episode.names:
        key = CellKey(model, question)
        answer = episode.snapshot.answers.get(key)
        address = episode.urls.answer(model, question) if answer else None
        opening = excerpt(answer.text) if answer and with_excerpts else ""
        rows.append((model, episode.results.cells[key], address, opening))
    return sorted(rows, key=lambda row: (row[1].points is None, -(row[1].points or 0), not row[2]))
