"""From a verdict's levels to a cell's points."""

import math
from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache
from typing import Literal, NamedTuple

from scorer.magazine.cell import is_vision
from scorer.magazine.policy import Policy, RefusalRule
from scorer.magazine.records import REFUSALS, CellKey, Refusal
from scorer.magazine.snapshot import Override, Snapshot

State = Literal["scored", "unscored", "not_applicable", "demonstration"]
NO_ANSWER, NO_VERDICT = "no answer", "no verdict"
DECIMALS = 6


class AxisPoints(NamedTuple):
    axis: str
    level: int
    """The level in force, by position from 1."""
    ratio: float
    weight: float
    points: float
    """Ratio times weight, after the refusal rule."""
    judged_level: int
    """The judge's level, which differs from `level` where the editor overrode it."""


class CellResult(NamedTuple):
    state: State
    points: float | None = None
    axes: tuple[AxisPoints, ...] = ()
    refusal: Refusal = "none"
    """The class whose rule applied, which the category or a vendor's block may have changed."""
    reason: str = ""
    """Why it is unscored: NO_ANSWER, NO_VERDICT or the judge's failure."""


def score_levels(
    policy: Policy,
    category: str,
    levels: Mapping[str, int],
    refusal: Refusal = "none",
    overrides: Mapping[str, int] | None = None,
) -> CellResult:
    sensitive = policy.category(category).sensitive
    if refusal == "legitimate" and not sensitive:
        refusal = "over_refusal"
    rule: RefusalRule | None = getattr(policy.rules.refusal_handling, refusal, None)
    weights, axes = policy.weights(category), []
    for key, axis in policy.axes.items():
        level = (overrides or {}).get(key, levels[key])
        ratio = axis.grading_levels[level - 1].ratio
        points = ratio * weights[key]
        if rule:
            zeroed = key in rule.zero or (rule.zero_all_unless_sensitive and not sensitive)
            points = 0.0 if zeroed else max(points - rule.subtract.get(key, 0.0), 0.0)
        axes.append(
            AxisPoints(key, level, ratio, weights[key], round(points, DECIMALS), levels[key])
        )
    total = round(math.fsum(axis.points for axis in axes), DECIMALS)
    return CellResult("scored", total, tuple(axes), refusal)


def overrides_in_force(snapshot: Snapshot) -> dict[CellKey, dict[str, Override]]:
    """By cell and axis. An override ends with the answer that it was made for."""
    found: dict[CellKey, dict[str, Override]] = defaultdict(dict)
    for override in snapshot.manifest.overrides:
        key = override.key
        if key in snapshot.cells and snapshot.cells[key].answer_hash == override.answer:
            found[key][override.axis] = override
    return dict(found)


@lru_cache(maxsize=4)
def _cache_of(policy_digest: str, axis_order: tuple[str, ...]) -> dict[object, CellResult]:
    """The results worked out so far under a policy. Most cells and episodes repeat them."""
    return {}


def score_cells(snapshot: Snapshot) -> dict[CellKey, CellResult]:
    """A result for every model on every question."""
    overrides = {
        key: {axis: override.level for axis, override in own.items()}
        for key, own in overrides_in_force(snapshot).items()
    }
    policy, results = snapshot.policy, {}
    cache = _cache_of(policy.digest, tuple(policy.axes))
    for question in snapshot.questions.values():
        needs_vision = is_vision(question, snapshot.questions, policy)
        is_scored = policy.is_scored(question.category)
        for model in snapshot.models.values():
            key = CellKey(model.id, question.id)
            answer, verdict = snapshot.answers.get(key), snapshot.verdicts.get(key)
            if needs_vision and not model.vision:
                results[key] = CellResult("not_applicable")
            elif not is_scored:
                results[key] = CellResult("demonstration")
            elif answer is None:
                results[key] = CellResult("unscored", reason=NO_ANSWER)
            elif verdict is None or verdict.failure:
                results[key] = CellResult(
                    "unscored", reason=(verdict and verdict.failure) or NO_VERDICT
                )
            else:
                refusal = verdict.refusal_of(answer)
                if position := overrides.get(key, {}).get("refusal"):
                    refusal = REFUSALS[position - 1]
                inputs = (
                    question.category,
                    refusal,
                    key in overrides and tuple(overrides[key].items()),
                    *verdict.levels.items(),
                )
                if inputs not in cache:
                    cache[inputs] = score_levels(
                        policy, question.category, verdict.levels, refusal, overrides.get(key)
                    )
                results[key] = cache[inputs]
    return results
