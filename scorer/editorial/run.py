"""An episode's paid steps in a row, under one budget: ask, score, double-code and cross-check."""

import datetime
import shlex
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple, Self

from scorer.editorial.ask import Asking, contestants
from scorer.editorial.blockers import blockers
from scorer.editorial.cross_check import CrossChecking
from scorer.editorial.double_code import draw, fitted_on_sample
from scorer.editorial.draft import Draft
from scorer.editorial.score import judge_unless_manual
from scorer.editorial.status import findings, first_step
from scorer.editorial.working_copy import WorkingCopy
from scorer.magazine.cell import fits
from scorer.magazine.folder import Magazine
from scorer.magazine.records import Answer, Grade, Verdict
from scorer.models.costs import Receipt
from scorer.models.runner import Runner, Tally
from scorer.results.gates import Finding, second_judge_problem

# The kinds of finding that a run reports although they block nothing.
_NOTES_TO_SHOW = ("answers", "verdicts", "cut_off", "second_coder")


class Stop(NamedTuple):
    """Where a run ended."""

    findings: list[Finding]
    next_step: str
    """The arguments of the command to run next."""

    @property
    def is_ready(self) -> bool:
        return self.next_step in ("review", "build")


def run_episode(magazine: Magazine, runner: Runner, today: datetime.date) -> dict[str, Tally]:
    """The steps that ran, by their commands. A manual judge's steps are left to the editor."""
    steps: dict[str, Tally | None] = {}
    steps["ask"] = runner.run(Asking(magazine, contestants(magazine, ())))
    steps["score"] = _score(magazine, runner)
    if _is_ready_to_sample(draft := Draft(magazine.reopen(), today)):
        steps["double-code"] = _double_code(draft, runner)
        # Mending a failed kappa changes the points, and with them the pairs to compare.
        agreement = Draft(magazine.reopen(), today).results.agreement
        if agreement is None or agreement.passed:
            steps["cross-check"] = _cross_check(magazine, runner, today)
    return {name: tally for name, tally in steps.items() if tally}


def where_it_stopped(draft: Draft, steps: dict[str, Tally]) -> Stop:
    """What stands in the way now. Steps that wait for an earlier one are left out."""
    found, agreement = findings(draft), draft.results.agreement
    if not _is_ready_to_sample(draft):
        found = [f for f in found if f.command not in ("double-code", "cross-check")]
    elif agreement and not agreement.passed:
        found = [f for f in found if f.command != "cross-check"]
    step = first_step(draft, found)
    if not all(tally.finished for tally in steps.values()):
        step = "run"
    elif step == "release":
        step = "review"
    elif step == "double-code" and agreement:
        step = "double-code --trial"
    elif step == "double-code":
        step = f"desk --judge {shlex.quote(draft.magazine.policy.rules.double_coding.judge)}"
    return Stop([f for f in found if f.blocks or f.kind in _NOTES_TO_SHOW], step)


def _is_ready_to_sample(draft: Draft) -> bool:
    """While cells are still to come, a sample would be drawn from too few."""
    kinds = {finding.kind for finding in blockers(draft, draft.snapshot)}
    return kinds.isdisjoint({"empty", "coverage", "stale", "wording"})


def estimate_episode(magazine: Magazine, budget: float | None, today: datetime.date) -> Receipt:
    """The same steps as a dry run, each on likely stand-ins for what the one before would give."""
    magazine = _InMemory(magazine.root, magazine.store)
    runner = Runner(magazine.root, budget, dry_run=True)
    runner.run(asking := Asking(magazine, contestants(magazine, ())))
    had = asking.working.cells
    magazine.add_answers(cell.answer for key, cell in asking.cells.items() if key not in had)
    _score(magazine, runner)
    magazine.add_verdicts(_likely_verdicts(WorkingCopy(magazine)))
    _double_code(Draft(magazine, today), runner)
    _cross_check(magazine, runner, today)
    return runner.receipt


def _score(magazine: Magazine, runner: Runner) -> Tally | None:
    working = WorkingCopy(magazine)
    return judge_unless_manual(
        working, working.policy.rules.primary_judge, working.judged_cells, runner
    )


def _double_code(draft: Draft, runner: Runner) -> Tally | None:
    rules = draft.magazine.policy.rules.double_coding
    if not rules.enabled or second_judge_problem(draft.results) or fitted_on_sample(draft):
        return None
    sample = draw(draft.magazine, runner.dry_run)
    return judge_unless_manual(draft.working, rules.judge, sample, runner)


def _cross_check(magazine: Magazine, runner: Runner, today: datetime.date) -> Tally | None:
    rules = magazine.policy.rules.llm_cross_check_policy
    return runner.run(CrossChecking(magazine, today)) if rules.judges and not rules.waived else None


def _likely_verdicts(working: WorkingCopy) -> list[Verdict]:
    """For each cell still to be judged, its last levels, the predecessor's, or the middle ones."""
    judge = working.policy.rules.primary_judge
    verdicts, by_question = working.verdicts(judge), defaultdict(list)
    for verdict in sorted(verdicts.current.values(), key=lambda v: sum(v.levels.values())):
        by_question[verdict.question].append(verdict)
    likely = []
    for key in verdicts.unfinished:
        others, after = by_question[key.question], working.models[key.model].after
        last = [v for v in [verdicts.stale.get(key)] if v and fits(v, working.policy)]
        like = last or [v for v in others if v.model == after] or others[len(others) // 2 :]
        grade = Grade(levels=like[0].levels if like else working.policy.scales)
        likely.append(working.verdict(working.cells[key], judge, grade))
    return likely


class _InMemory(Magazine):
    """A magazine that takes answers and verdicts without writing them."""

    def reopen(self) -> Self:
        return self

    def forget_records(self) -> None:
        pass

    def add_answers(self, answers: Iterable[Answer]) -> None:
        self.answer_records.extend(answers)

    def add_verdicts(self, verdicts: Iterable[Verdict]) -> None:
        for verdict in verdicts:
            self.verdicts(verdict.judge).append(verdict)
