"""The question page: who got which fact, and every answer. And the list of all questions."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from markupsafe import Markup

from scorer.results.points import CellResult
from site_src.formatting import script
from site_src.output import File
from site_src.pages import answer
from site_src.pages.answer import AnswerTurn
from site_src.pages.episode import Episode

# With more models, the best answers are printed as far as the page stays light on a phone.
MOST_MODELS_IN_FULL = 30
ANSWER_BYTES, HEADING_BYTES = 50_000, 600


class ResultRow(NamedTuple):
    model: str
    result: CellResult
    url: str | None
    """Of its answer, if it gave one."""
    text: Markup
    """The answer, if this page prints it."""


def pages(episode: Episode) -> Iterator[File]:
    yield episode.page(episode.urls.questions, "questions.html")


def thread_files(episode: Episode, first: str) -> Iterator[File]:
    """All that prints the answers to one thread, so that each is rendered once."""
    questions = episode.threads[first]
    answers = {m: [AnswerTurn(episode, m, q) for q in questions] for m in episode.names}
    yield from answer.pages(episode, answers)
    if _forwarded_to(episode, first):
        return
    ids = [question.id for question in questions]
    last, same = episode.unchanged_until(ids), episode.unchanged_since(ids) or [episode]
    room = math.inf if len(answers) <= MOST_MODELS_IN_FULL else ANSWER_BYTES / len(questions)
    turns, grids = [], {}
    for at, question in enumerate(questions):
        grids[question.id] = ranked = sorted((own[at] for own in answers.values()), key=_best_first)
        turns.append((question, list(_rows(episode, ranked, room if last is episode else 0))))
        if episode.is_newest and episode.policy.is_scored(question.category):
            texts = {turn.model: turn.rendered for turn in ranked if turn.verdict}
            yield f"/compare/answers/{question.id}.js", script("loadAnswers", texts)
    yield episode.page(
        episode.urls.question(first),
        "question.html",
        turns=turns,
        grids=grids,
        later=None if last is episode else last,
        retired={m: each for each in same for m in each.names if m not in episode.names},
        due=episode.due,
        corrections=[
            revision
            for each in same
            for revision in each.revisions
            if any(key.question in ids for key in revision.touched)
        ],
    )


def forwards(episode: Episode) -> Iterator[tuple[str, Episode]]:
    """The addresses that lead to a later episode, each with that episode."""
    for first in episode.threads:
        if last := _forwarded_to(episode, first):
            yield episode.urls.question(first), last


def _forwarded_to(episode: Episode, first: str) -> Episode | None:
    """While only its models change, a thread has a page in its first episode and its last."""
    ids = [question.id for question in episode.threads[first]]
    last, before = episode.unchanged_until(ids), episode.others.get(episode.number - 1)
    return last if last is not episode and before and before.unchanged_until(ids) is last else None


def grid(episode: Episode, question: str) -> list[AnswerTurn]:
    asked = episode.snapshot.questions[question]
    return sorted((AnswerTurn(episode, model, asked) for model in episode.names), key=_best_first)


def _best_first(turn: AnswerTurn) -> tuple[bool, float, bool]:
    points = turn.result.points
    return points is None, -(points or 0), not turn.answer


def _rows(episode: Episode, turns: list[AnswerTurn], room: float) -> Iterator[ResultRow]:
    """`room` is for the answers with their headings, in bytes."""
    for turn in turns:
        text = turn.rendered if turn.answer and room > 0 else Markup()
        room -= len(text.encode()) + HEADING_BYTES
        url = episode.urls.answer(*turn.key) if turn.answer else None
        yield ResultRow(turn.model, turn.result, url, text if room >= 0 else Markup())
