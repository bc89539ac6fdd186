"""The answer page: one model on one thread, with the arithmetic behind its points."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple
from urllib.parse import quote

from markupsafe import Markup

from scorer.magazine.documents import Question
from scorer.magazine.records import Answer, CellKey, Verdict
from scorer.magazine.snapshot import Override
from scorer.results.points import CellResult
from site_src.markdown import render_answer
from site_src.output import File
from site_src.pages.episode import Episode
from site_src.quotes import highlight

_render_question = cache(render_answer)
_quote_once = cache(quote)


class AnswerTurn(NamedTuple):
    question: Question
    result: CellResult
    answer: Answer | None
    verdict: Verdict | None
    second: Verdict | None
    repeats: list[Answer]
    erratum: str | None
    refusal_overridden: bool

    @property
    def prompt(self) -> Markup:
        return _render_question(self.question.prompt)

    @property
    def reference(self) -> Markup:
        return _render_question(self.question.reference)

    @property
    def rendered(self) -> Markup:
        quotes = self.verdict.quotes.values() if self.verdict else ()
        return highlight(render_answer(self.answer.text if self.answer else ""), quotes)


@dataclass(frozen=True)
class ModelAnswers:
    """One model's answer pages: a job for a worker."""

    episode: Episode
    model: str
    repeats: Mapping[CellKey, list[Answer]]
    errata: Mapping[CellKey, str]
    reclassed: Mapping[CellKey, Override]
    """The editor's overrides of a refusal class."""

    def pages(self) -> Iterator[File]:
        episode = self.episode
        judge_note = Markup(episode.theme.macro("parts/common.html", "judge_note", episode.judge))
        for questions in episode.threads.values():
            turns = list(map(self._turn, questions))
            if not any(turn.answer for turn in turns):
                continue
            address = episode.urls.answer(self.model, turns[0].question.id)
            yield episode.page(
                address,
                "answer.html",
                model=episode.snapshot.models[self.model],
                turns=turns,
                judge_note=judge_note,
                correction=self._correction_link(turns[0].question, address),
            )

    def _correction_link(self, question: Question, address: str) -> str:
        site, strings = self.episode.theme.site, self.episode.theme.strings
        if not site.repository:
            return "/errata.html#report"
        repository = site.repository.rstrip("/").removesuffix(".git")
        cell = f"{self.episode.manifest.episode} {self.model}/{question.id}"
        page = (site.url or "").rstrip("/") + address
        title = _quote_once(strings.correction_title) + quote(f" {cell}")
        body = quote(f"{page}\n\n") + _quote_once(strings.correction_body)
        return f"{repository}/issues/new?title={title}&body={body}"

    def _turn(self, question: Question) -> AnswerTurn:
        snapshot, key = self.episode.snapshot, CellKey(self.model, question.id)
        result = self.episode.results.cells[key]
        is_scored = result.state == "scored"
        return AnswerTurn(
            question,
            result,
            snapshot.answers.get(key),
            snapshot.verdicts[key] if is_scored else None,
            snapshot.second_verdicts.get(key) if is_scored else None,
            self.repeats.get(key, []),
            self.errata.get(key),
            is_scored
            and key in self.reclassed
            and snapshot.verdicts[key].refusal != result.refusal,
        )


def by_model(episode: Episode) -> list[ModelAnswers]:
    snapshot = episode.snapshot
    repeats = defaultdict(list)
    for repeat in snapshot.repeats:
        repeats[repeat.key].append(repeat)
    errata = {c.key: r.anchor for r in episode.revisions for c in r.changes.cells}
    overrides = episode.manifest.overrides
    reclassed = {CellKey(o.model, o.question): o for o in overrides if o.axis == "refusal"}
    return [ModelAnswers(episode, model, repeats, errata, reclassed) for model in snapshot.models]
