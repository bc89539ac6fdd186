"""The answer page: one model on one thread, with the arithmetic behind its points.

An answer that stays the same over several episodes has one page, in the last of them.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property, lru_cache
from urllib.parse import quote

from markupsafe import Markup

from scorer.magazine.documents import Question
from scorer.magazine.records import Answer, CellKey
from scorer.results.facts import FactCheck
from site_src.markdown import render_answer, render_repeated
from site_src.output import File
from site_src.pages.episode import Episode
from site_src.quotes import highlight

_quote_once = cache(quote)


class AnswerTurn:
    """One model on one question. Its own page and the question's share what is rendered."""

    def __init__(self, episode: Episode, model: str, question: Question) -> None:
        self._episode, snapshot = episode, episode.snapshot
        self.model, self.question = model, question
        self.key = key = CellKey(model, question.id)
        self.result = episode.results.cells[key]
        self.answer, self.repeats = snapshot.answers.get(key), episode.repeats.get(key, [])
        is_scored = self.result.state == "scored"
        self.verdict = snapshot.verdicts[key] if is_scored else None
        self.second = snapshot.second_verdicts.get(key) if is_scored else None

    @property
    def prompt(self) -> Markup:
        return render_repeated(self.question.prompt)

    @property
    def reference(self) -> Markup:
        return render_repeated(self.question.reference)

    @cached_property
    def rendered(self) -> Markup:
        quotes = self.verdict.quotes.values() if self.verdict else ()
        return highlight(render_answer(self.answer.text if self.answer else ""), quotes)

    @property
    def checked(self) -> FactCheck | None:
        """None without an answer, and in a demonstration corner."""
        is_shown = self.answer and self.result.state != "demonstration"
        return self._episode.check_facts(self.key) if is_shown else None

    @property
    def as_sampled(self) -> Answer | None:
        """The answer, with the temperature that really applied."""
        if not (answer := self.answer):
            return None
        applied = self._episode.results.applied_temperature(answer)
        is_same = applied == answer.applied_temperature
        return answer if is_same else answer.replace(applied_temperature=applied)

    @property
    def erratum(self) -> str | None:
        """The anchor of the last correction of its answer or its points."""
        revisions = reversed(self._episode.revisions)
        return next((revision.anchor for revision in revisions if self.key in revision.moved), None)

    @cached_property
    def overrides(self) -> dict[str, str]:
        """The editor's reason for each axis that they overruled, and for `refusal`."""
        own = self._episode.results.overrides.get(self.key, {})
        return {axis: self._episode.history.reason(override) for axis, override in own.items()}

    @property
    def refusal_overridden(self) -> bool:
        is_other = self.verdict and self.verdict.refusal != self.result.refusal
        return bool(is_other and "refusal" in self.overrides)


def pages(episode: Episode, answers: Mapping[str, Sequence[AnswerTurn]]) -> Iterator[File]:
    """For one thread, given each model's turns."""
    answered = [model for model, turns in answers.items() if any(turn.answer for turn in turns)]
    answered.sort(key=lambda model: episode.names[model].casefold())
    for at, model in enumerate(answered):
        turns = answers[model]
        if not (same := episode.unchanged_since([turn.key for turn in turns])):
            continue
        keys, address = [turn.key for turn in turns], episode.urls.answer(*turns[0].key)
        neighbours = answered[at - 1], answered[(at + 1) % len(answered)]
        yield episode.page(
            address,
            "answer.html",
            model=episode.snapshot.models[model],
            turns=turns,
            since=same[0],
            neighbours=neighbours if len(answered) > 1 else (),
            corrections=[revision for each in same for revision in each.corrections_of(keys)],
            judge_note=_judge_note(episode),
            correction=_correction_link(episode, turns[0].key, address),
        )


def forwards(episode: Episode) -> Iterator[tuple[str, Episode]]:
    """The addresses that lead to a later episode, each with that episode."""
    for model in episode.names:
        for first, questions in episode.threads.items():
            keys = [CellKey(model, question.id) for question in questions]
            last = episode.unchanged_until(keys)
            if last is not episode and any(key in episode.snapshot.answers for key in keys):
                yield episode.urls.answer(model, first), last


@lru_cache(maxsize=1)
def _judge_note(episode: Episode) -> Markup:
    return Markup(episode.theme.macro("parts/common.html", "judge_note", episode.judge))


def _correction_link(episode: Episode, key: CellKey, address: str) -> str:
    site, strings = episode.theme.site, episode.theme.strings
    if not site.repository:
        return "/errata.html#report"
    repository = site.repository.rstrip("/").removesuffix(".git")
    page = (site.url or "").rstrip("/") + address
    title = _quote_once(strings.correction_title) + quote(f" {episode.manifest.episode} {key}")
    body = quote(f"{page}\n\n") + _quote_once(strings.correction_body)
    return f"{repository}/issues/new?title={title}&body={body}"
