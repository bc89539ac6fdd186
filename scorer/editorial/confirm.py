"""Keeping manual verdicts that a mere typo made stale."""

import datetime
from collections.abc import Collection

from scorer.editorial.working_copy import WorkingCopy
from scorer.errors import AxyError
from scorer.magazine.folder import Magazine
from scorer.magazine.records import CellKey, Verdict


def confirm(
    magazine: Magazine, judge_id: str, questions: Collection[str], today: datetime.date
) -> tuple[list[CellKey], list[CellKey]]:
    """Record stale verdicts again, each naming its original. Returns those kept and those left.

    A verdict on another answer or another scale is never kept: that is no typo.
    """
    if magazine.policy.judge(judge_id).kind != "manual":
        raise AxyError(
            f"'{judge_id}' is not a manual judge; `axy score` judges its stale cells again."
        )
    with magazine.store.transaction():
        kept, left = _confirmations(WorkingCopy(magazine.reopen()), judge_id, questions, today)
        magazine.add_verdicts(kept)
    return [verdict.key for verdict in kept], left


def _confirmations(
    working: WorkingCopy, judge_id: str, questions: Collection[str], today: datetime.date
) -> tuple[list[Verdict], list[CellKey]]:
    kept, left = [], []
    for key, old in working.verdicts(judge_id).stale.items():
        if questions and key.question not in questions:
            continue
        basis = working.basis(working.cells[key], judge_id)
        same_scales = old.basis.axes.partition("-")[0] == basis.axes.partition("-")[0]
        if same_scales and (old.basis.answer, old.basis.judge) == (basis.answer, basis.judge):
            # Marks have no place once a fact is added or removed.
            facts = old.facts if len(old.facts) == len(working.cells[key].question.facts) else ()
            kept.append(old.replace(facts=facts, basis=basis, confirms=old.digest, date=today))
        else:
            left.append(key)
    return kept, left
