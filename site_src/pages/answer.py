"""The answer page: one model on one thread, with the arithmetic behind its points."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, partial
from typing import NamedTuple
from urllib.parse import quote

from markupsafe import Markup

from scorer.magazine.documents import Question
from scorer.magazine.records import Answer, CellKey, Verdict
from scorer.magazine.snapshot import Override
from scorer.results.points import CellResult
from site_src.markdown import render_answer
from site_src.pages.edition import Edition
from site_src.press import File, Section
from site_src.quotes import highlight

THREADS_IN_A_SECTION = 12
_render_question = cache(render_answer)
_quote_once = cache(quote)


class Turn(NamedTuple):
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
class Batch:
    """One model's answer pages. They show nothing of any other model, so they can be cached."""

    edition: Edition
    model: str
    repeats: Mapping[CellKey, list[Answer]]
    errata: Mapping[CellKey, str]
    reclassed: Mapping[CellKey, Override]
    """The editor's overrides of a refusal class."""

    def sections(self) -> Iterator[Section]:
        threads = list(self.edition.threads.values())
        for start in range(0, len(threads), THREADS_IN_A_SECTION):
            part = threads[start : start + THREADS_IN_A_SECTION]
            yield Section(self._inputs(part), partial(self._pages, part))

    def _inputs(self, threads: list[list[Question]]) -> str:
        edition, model = self.edition, self.edition.snapshot.models[self.model]
        keys = [CellKey(model.id, turn.id) for turns in threads for turn in turns]
        beside = (edition.snapshot.second_verdicts, self.repeats, self.errata, self.reclassed)
        others = [{key: own[key] for key in keys if key in own} for own in beside]
        cells = "".join(edition.cell_inputs[model.id][key.question] for key in keys)
        return f"{edition.setting}{model.digest}{keys[0]}{others}{cells}"

    def _pages(self, threads: list[list[Question]]) -> Iterator[File]:
        edition = self.edition
        judge_note = Markup(edition.theme.macro("parts/common.html", "judge_note", edition.judge))
        for questions in threads:
            turns = list(map(self._turn, questions))
            if not any(turn.answer for turn in turns):
                continue
            address = edition.urls.answer(self.model, turns[0].question.id)
            yield edition.page(
                address,
                "answer.html",
                model=edition.snapshot.models[self.model],
                turns=turns,
                judge_note=judge_note,
                correction=self._correction_link(turns[0].question, address),
            )

    def _correction_link(self, question: Question, address: str) -> str | None:
        site, strings = self.edition.theme.site, self.edition.theme.strings
        if not site.repository:
            return None
        repository = site.repository.rstrip("/").removesuffix(".git")
        cell = f"{self.edition.manifest.episode} {self.model}/{question.id}"
        page = (site.url or "").rstrip("/") + address
        title = _quote_once(strings.correction_title) + quote(f" {cell}")
        body = quote(f"{page}\n\n") + _quote_once(strings.correction_body)
        return f"{repository}/issues/new?title={title}&body={body}"

    def _turn(self, question: Question) -> Turn:
        snapshot, key = self.edition.snapshot, CellKey(self.model, question.id)
        result = self.edition.results.cells[key]
        is_scored = result.state == "scored"
        return Turn(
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


def batches(edition: Edition) -> list[Batch]:
    snapshot = edition.snapshot
    repeats = defaultdict(list)
    for repeat in snapshot.repeats:
        repeats[repeat.key].append(repeat)
    errata = {c.key: r.anchor for r in edition.revisions for c in r.changes.cells}
    overrides = edition.manifest.overrides
    reclassed = {CellKey(o.model, o.question): o for o in overrides if o.axis == "refusal"}
    return [Batch(edition, model, repeats, errata, reclassed) for model in snapshot.models]
