"""The cross-check: which neighbouring answers are compared, by whom, and with what outcome."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import fmean
from typing import Literal

from scorer.magazine.cell import Cell
from scorer.magazine.policy import Policy
from scorer.magazine.records import CellKey
from scorer.magazine.snapshot import Snapshot
from scorer.magazine.text import fingerprint
from scorer.results.points import CellResult, score_cells

# `tie`: no preference, or one that flipped with the order. `even`: a preference between answers
# that have equal points. `skipped`: no judge is eligible. `pending`: not compared yet.
Outcome = Literal["agrees", "disagrees", "tie", "even", "skipped", "pending"]

# A judge that gives this share of its picks to one position is not reading the answers.
ONE_SIDED = 0.9
# Nor is one that prefers neither answer in this many pairs that lie this far apart in points.
FEWEST_CLEAR_PAIRS, CLEAR_POINTS = 5, 10


@dataclass(frozen=True)
class Pair:
    question: str
    higher: str
    lower: str
    judge: str | None
    outcome: Outcome

    @property
    def models(self) -> tuple[str, str]:
        return min(self.higher, self.lower), max(self.higher, self.lower)


def family(stated: str | None, own_id: str) -> str:
    """One whose family is not stated is a family of its own."""
    return (stated or own_id).casefold()


def eligible_judge(snapshot: Snapshot, *models: str) -> str | None:
    """The first listed judge of a family other than the primary judge's and the contestants'."""
    policy = snapshot.policy
    rules, primary = policy.rules.llm_cross_check_policy, policy.rules.primary_judge
    taken = {family(snapshot.models[model].family, model) for model in models}
    taken.add(family(policy.judge(primary).family, primary))
    for key in rules.judges:
        if not (judge := policy.judges.get(key)):
            continue
        is_primary = snapshot.manifest.format >= 2 and judge.runs_same_model(policy.judge(primary))
        is_related = family(judge.family, key) in taken or (is_primary and not judge.family)
        if not (rules.different_family and is_related):
            return key
    return None


def comparison_basis(policy: Policy, judge_id: str, cells: Sequence[Cell], rubric: str) -> str:
    """A hash of what a comparison rests on, given the source of the pairwise rubric."""
    return fingerprint(
        cells[0].question_hash,
        [cell.answer_hash for cell in cells],
        policy.judge(judge_id).settings(),
        policy.rules.llm_cross_check_policy.orders,
        rubric,
    )


def pairs(snapshot: Snapshot, cells: Mapping[CellKey, CellResult]) -> list[Pair]:
    """For each question, every two answers that are next to each other in points.

    From format 2 the judge's own points choose the neighbours, so an override needs no new pair.
    """
    manifest, judged = snapshot.manifest, cells
    if manifest.overrides and manifest.format >= 2:
        judged = score_cells(replace(snapshot, manifest=manifest.replace(overrides=())))
    winners = {(c.judge, c.question, *c.models): set(c.winners) for c in snapshot.comparisons}
    found = []
    for question in snapshot.questions:
        earned = _by_points(snapshot, cells, question)
        for neighbours in pairwise(_by_points(snapshot, judged, question)):
            higher, lower = sorted(neighbours, key=lambda model: (-earned[model], model))
            judge = eligible_judge(snapshot, higher, lower)
            preferred = winners.get((judge or "", question, min(higher, lower), max(higher, lower)))
            outcome: Outcome
            if preferred is None:
                outcome = "pending" if judge else "skipped"
            elif preferred not in ({higher}, {lower}):
                outcome = "tie"
            elif earned[higher] == earned[lower]:
                outcome = "even"
            else:
                outcome = "agrees" if preferred == {higher} else "disagrees"
            found.append(Pair(question, higher, lower, judge, outcome))
    return found


def _by_points(
    snapshot: Snapshot, cells: Mapping[CellKey, CellResult], question: str
) -> dict[str, float]:
    """The points of each model that is scored on a question, the highest first."""
    earned = ((cells[CellKey(model, question)].points, model) for model in snapshot.models)
    order = sorted((-points, model) for points, model in earned if points is not None)
    return {model: -points for points, model in order}


def useless_judges(snapshot: Snapshot, cells: Mapping[CellKey, CellResult]) -> dict[str, str]:
    """The judges whose comparisons check nothing, each with what it does instead."""
    by_judge = defaultdict(list)
    for c in snapshot.comparisons:
        first, second = (cells[CellKey(model, c.question)].points or 0 for model in c.models)
        by_judge[c.judge].append((c, abs(first - second)))
    found = {}
    for judge, compared in by_judge.items():
        # Between equally good answers, an honest judge may well go by position.
        telling = [c for c, apart in compared if apart] or [c for c, _ in compared]
        # The first order shows the models alphabetically, and the second the other way round.
        picks = [w == m for c in telling for w, m in zip(c.winners, c.models, strict=False) if w]
        clear = [c for c, apart in compared if apart >= CLEAR_POINTS]
        if len(picks) > 1 and not 1 - ONE_SIDED < fmean(picks) < ONE_SIDED:
            position = "first" if fmean(picks) > 0.5 else "second"
            count = picks.count(position == "first")
            found[judge] = f"picked the answer shown {position} {count} times out of {len(picks)}"
        elif len(clear) >= FEWEST_CLEAR_PAIRS and not any(any(c.winners) for c, _ in compared):
            found[judge] = f"called all {len(compared)} pairs a tie"
    return found
