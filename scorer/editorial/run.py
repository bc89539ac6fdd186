"""An episode's paid steps in a row, under one budget: ask, score, double-code and cross-check."""

import datetime
from collections import defaultdict
from collections.abc import Iterable
from typing import Self

from scorer.editorial.ask import Asking, contestants
from scorer.editorial.cross_check import CrossChecking
from scorer.editorial.double_code import draw, fitted_on_sample
from scorer.editorial.draft import Draft
from scorer.editorial.release import blockers
from scorer.editorial.score import judge_unless_manual
from scorer.editorial.working_copy import WorkingCopy
from scorer.magazine.folder import Magazine
from scorer.magazine.records import Answer, Grade, Verdict
from scorer.models.costs import Receipt
from scorer.models.runner import Runner, Tally
from scorer.results.gates import second_judge_problem

# While one of these blocks, cells are still to come, and a sample would be drawn from too few.
_INCOMPLETE = ("empty", "coverage", "stale", "wording")


def run_episode(magazine: Magazine, runner: Runner, today: datetime.date) -> dict[str, Tally]:
    """The steps that ran, by their commands. A manual judge's steps are left to the editor."""
    steps: dict[str, Tally | None] = {}
    steps["ask"] = runner.run(Asking(magazine, contestants(magazine, ())))
    steps["score"] = _score(magazine, runner)
    draft = Draft(magazine.reopen(), today)
    if not any(finding.kind in _INCOMPLETE for finding in blockers(draft, draft.snapshot)):
        steps["double-code"] = _double_code(draft, runner)
        # Mending a failed kappa changes the points, and with them the pairs to compare.
        agreement = Draft(magazine.reopen(), today).results.agreement
        if agreement is None or agreement.passed:
            steps["cross-check"] = _cross_check(magazine, runner, today)
    return {name: tally for name, tally in steps.items() if tally}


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
    """For each cell still to be judged, the predecessor's levels or its question's middle ones."""
    judge = working.policy.rules.primary_judge
    verdicts, by_question = working.verdicts(judge), defaultdict(list)
    for verdict in sorted(verdicts.current.values(), key=lambda v: sum(v.levels.values())):
        by_question[verdict.question].append(verdict)
    likely = []
    for key in verdicts.unfinished:
        others, after = by_question[key.question], working.models[key.model].after
        like = [v for v in others if v.model == after] or others[len(others) // 2 :]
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
