"""A model's own page, across episodes: its scores, its cost, and the facts that it misses."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from scorer.magazine.records import CellKey
from scorer.results.boards import Board, Row
from scorer.results.compare import profile
from scorer.results.facts import FactResult
from scorer.results.history import Move
from site_src.output import File
from site_src.pages.episode import Episode

MOST_FACTS = 6


class Appearance(NamedTuple):
    episode: Episode
    board: Board
    row: Row
    move: Move | None
    """Since its appearance before."""
    corrected: str | None
    """The anchor of the last erratum that moved this score."""


class MissedFact(NamedTuple):
    episode: Episode
    question: str
    number: int
    result: FactResult


def pages(episodes: list[Episode]) -> Iterator[File]:
    for model in episodes[-1].history.appearances:
        own = [episode for episode in episodes if model in episode.names]
        last, appearances = own[-1], list(_appearances(own, model))
        boards = [appearances[-1].board] if appearances and appearances[-1].episode is last else []
        boards += last.results.category_boards.values() if boards else ()
        yield episodes[-1].page(
            last.urls.history(model),
            "history.html",
            last=last,
            model=last.snapshot.models[model],
            appearances=appearances[::-1],
            profiles=[(board, profile(last.results, model, board.questions)) for board in boards],
            missed=list(islice(_missed_facts(own, model), MOST_FACTS)),
            relatives=[
                (episodes[-1].others[seen[-1].snapshot.manifest.number], other)
                for other, seen in last.history.appearances.items()
                if other == last.snapshot.models[model].after
                or seen[-1].snapshot.models[other].after == model
            ],
            corrections=[r for episode in own for r in episode.revisions if model in r.models],
        )


def _appearances(episodes: list[Episode], model: str) -> Iterator[Appearance]:
    for before, episode in zip([None, *episodes], episodes, strict=False):
        if place := episode.fair_row(model):
            history, view = episode.history, place[0].view
            errata = [r for r in episode.revisions if history.move(r.before, r.after, model, view)]
            move = history.move(before.results, episode.results, model, view) if before else None
            yield Appearance(episode, *place, move, errata[-1].anchor if errata else None)


def _missed_facts(episodes: list[Episode], model: str) -> Iterator[MissedFact]:
    """Those marked wrong, then those marked missing, then any with none of their figures.

    Of each kind, an answer gives only its first, and the worst answers come first.
    """
    graded: dict[CellKey, Episode] = {}
    for episode in reversed(episodes):
        for question in episode.snapshot.questions.values():
            key = CellKey(model, question.id)
            if question.facts and episode.results.cells[key].state == "scored":
                graded.setdefault(key, episode)
    worst_first = sorted(graded.items(), key=lambda own: own[1].results.cells[own[0]].points or 0)
    for mark in ("wrong", "missing", None):
        for key, episode in worst_first:
            marks = [fact.mark for fact in episode.snapshot.verdicts[key].facts] or [None]
            facts = episode.check_facts(key).facts if mark in marks else ()
            for number, fact in enumerate(facts, 1):
                if fact.mark == mark and (mark or (fact.figures and not fact.found)):
                    yield MissedFact(episode, key.question, number, fact)
                    break
