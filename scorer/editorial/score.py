"""Judging the cells of a magazine, and recording each verdict as it arrives."""

import datetime
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from scorer.editorial.working_copy import WorkingCopy
from scorer.judges.case import Case, Judgement, Turn
from scorer.magazine.cell import Cell
from scorer.magazine.folder import Magazine
from scorer.magazine.records import CellKey
from scorer.magazine.text import slug
from scorer.models.gguf import open_model
from scorer.models.messages import Failure, Image
from scorer.models.names import resolve_name
from scorer.models.runner import Runner, Tally, Work
from scorer.progress import notice


def case_of(magazine: Magazine, cell: Cell) -> Case:
    question, answer = cell.question, cell.answer
    return Case(
        question=question.prompt,
        answer=answer.text,
        reference=question.reference,
        facts=question.facts,
        earlier=tuple(Turn(turn.question.prompt, turn.answer.text) for turn in cell.earlier),
        images=tuple(
            _shared(image)
            for turn in (*cell.earlier, cell)
            for image in magazine.images(turn.question)
        ),
        valid_on=question.valid_on,
        sensitive=magazine.policy.category(question.category).sensitive,
        private=question.private,
        blocked=answer.blocked,
        cut_off=answer.cut_off,
    )


@cache
def _shared(image: Image) -> Image:
    """One copy in memory, however many models answered the question."""
    return image


class Scoring(Work[Cell, Judgement]):
    """Those of some cells that have no current verdict from a judge."""

    def __init__(self, working: WorkingCopy, judge_id: str, keys: Iterable[CellKey]) -> None:
        self.working, self.judge_id, self.keys = working, judge_id, set(keys)
        self.judge = working.judge(judge_id)
        self.judge.check()
        self.label, self.store = f"Judging with {judge_id}", working.magazine.store
        self.locks = {f"score-{slug(judge_id)}-{key.model}" for key in self.keys}

    def missing(self) -> list[Cell]:
        """By question, for prompt caches; failures last, so that a limit is not spent on them."""
        working = self.working
        working.magazine.forget_records()  # Another process may have done some meanwhile.
        verdicts = working.verdicts(self.judge_id)
        if replaced := sum(
            verdict.basis == working.basis(working.cells[key], self.judge_id)
            for key, verdict in verdicts.stale.items()
        ):
            notice(f"{replaced:,} verdicts came from another file than the judge's; now stale.")
        keys = sorted(
            self.keys.intersection(verdicts.unfinished),
            key=lambda key: (key in verdicts.failed, key.question, key.model),
        )
        return [working.cells[key] for key in keys]

    def attempt(
        self, items: Sequence[Cell], runner: Runner
    ) -> Iterator[tuple[Cell, Judgement | Failure]]:
        magazine = self.working.magazine
        # A judge's first verdicts are estimated by the primary judge's.
        past = magazine.verdicts(self.judge_id) or magazine.verdicts(
            magazine.policy.rules.primary_judge
        )
        is_own = any(v.basis.judge == self.judge.identity.settings for v in past)
        runner.expect(self.judge.settings, (v.usage for v in past if not v.failure), is_own=is_own)
        cases = [case_of(magazine, cell) for cell in items]
        return ((items[index], outcome) for index, outcome in self.judge.grade(cases, runner))

    def save(self, item: Cell, outcome: Judgement | Failure) -> None:
        details: dict[str, object] = {"date": datetime.date.today(), "usage": outcome.usage}
        if isinstance(outcome, Failure):
            given, details["failure"] = None, outcome.reason
        else:
            given, details["provenance"] = outcome.grade, outcome.provenance
        verdict = self.working.verdict(item, self.judge_id, given, **details)
        self.working.magazine.add_verdicts([verdict])


def judge_unless_manual(
    working: WorkingCopy, judge_id: str, keys: Iterable[CellKey], runner: Runner
) -> Tally | None:
    if working.policy.judge(judge_id).kind == "manual":
        return None
    return runner.run(Scoring(working, judge_id, keys))


def score(
    magazine: Magazine, judge_id: str, models: Sequence[str], limit: int | None, runner: Runner
) -> Tally:
    """Judge the missing, stale and failed cells of the named models, or of all."""
    named = {magazine.model(name).id for name in models}
    working = WorkingCopy(magazine, retired=named)  # A correction may need a retired one judged.
    chosen = named or working.models.keys()
    keys = (key for key in working.judged_cells if key.model in chosen)
    return runner.run(Scoring(working, judge_id, keys), limit)


def choose_judge(magazine: Magazine, name: str | None, save: bool) -> str:
    """The id of the judge that `--judge` names, added to the magazine if it is new."""
    policy = magazine.policy
    name = name or policy.rules.primary_judge
    judge_id, judge = resolve_name(name, magazine.root, policy.judges)
    if judge_id not in policy.judges:
        if save:
            open_model(judge, magazine.root).close()  # A mistaken name leaves no file behind.
            magazine.add_judge(judge_id, judge)
        else:
            magazine.policy = policy.replace(judges=policy.judges | {judge_id: judge})
    return judge_id
