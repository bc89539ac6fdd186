"""Keeping the answers and manual verdicts that a mere typo made lapse or go stale."""

import datetime
from collections.abc import Collection
from dataclasses import dataclass, field

from scorer.editorial.working_copy import WorkingCopy
from scorer.errors import AxyError
from scorer.magazine.cell import prompts_hash
from scorer.magazine.folder import Magazine
from scorer.magazine.records import CellKey


@dataclass
class Confirmed:
    answers: list[CellKey]
    verdicts: list[CellKey] = field(default_factory=list)
    left: list[CellKey] = field(default_factory=list)
    """Stale verdicts on another answer or another scale, which is no typo."""


def confirm(
    magazine: Magazine, judge_id: str, questions: Collection[str], today: datetime.date
) -> Confirmed:
    """Record held-back answers and stale verdicts again, each naming its original."""
    with magazine.store.transaction():
        confirmed = Confirmed(_confirm_answers(WorkingCopy(magazine.reopen()), questions))
        if magazine.policy.judge(judge_id).kind == "manual":
            _confirm_verdicts(WorkingCopy(magazine.reopen()), judge_id, questions, today, confirmed)
        elif not confirmed.answers:
            raise AxyError(
                f"No answer is held back, and '{judge_id}' is not a manual judge; "
                "`axy score` judges its stale cells again."
            )
    return confirmed


def _confirm_answers(working: WorkingCopy, questions: Collection[str]) -> list[CellKey]:
    keys = [key for key in working.held_back if not questions or key.question in questions]
    working.magazine.add_answers(
        answer.replace(
            asked=prompts_hash(working.questions[key.question], working.questions),
            confirms=answer.digest,
        )
        for key in keys
        for answer in working.newest(key).values()
        if answer.source != "asked"
    )
    return keys


def _confirm_verdicts(
    working: WorkingCopy,
    judge_id: str,
    questions: Collection[str],
    today: datetime.date,
    confirmed: Confirmed,
) -> None:
    kept = []
    for key, old in working.verdicts(judge_id).stale.items():
        if questions and key.question not in questions:
            continue
        basis = working.basis(working.cells[key], judge_id)
        same_scales = old.basis.axes.partition("-")[0] == basis.axes.partition("-")[0]
        if same_scales and (old.basis.answer, old.basis.judge) == (basis.answer, basis.judge):
            # Marks have no place once a fact is added or removed.
            facts = old.facts if len(old.facts) == len(working.cells[key].question.facts) else ()
            kept.append(old.replace(facts=facts, basis=basis, confirms=old.digest, date=today))
            confirmed.verdicts.append(key)
        else:
            confirmed.left.append(key)
    working.magazine.add_verdicts(kept)
