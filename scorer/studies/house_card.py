"""The house judge's report card, from its grades beside the recorded ones. No I/O."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from statistics import fmean
from typing import NamedTuple

import numpy as np

from scorer.judges.case import REFUSAL
from scorer.magazine.policy import Policy
from scorer.magazine.records import CellKey, Grade
from scorer.results.points import score_levels
from scorer.studies.records import BoardFigures, Caveat, Estimate, HouseFigures, LabelFigures
from scorer.studies.report_card import (
    ENOUGH_PAIRS,
    class_kappa,
    kappa_estimate,
    label_agreement,
    level_kappa,
)

ENOUGH_MAKERS = 3
DRAWS = 200


class Trial(NamedTuple):
    """An answer that was graded by a judge that had learnt nothing from its maker."""

    key: CellKey
    maker: str
    category: str
    recorded: Grade
    judged: Grade
    by_question: Grade
    """The mean of the precedents' levels, which takes no reading of the answer."""
    by_head: Grade | None = None


def board_figures(policy: Policy, trials: Sequence[Trial]) -> HouseFigures:
    surest_first = sorted(trials, key=lambda trial: _variance(policy, trial))
    unsure = {trial.key for trial in surest_first[(len(trials) + 1) // 2 :]}
    regraded = [trial.recorded if trial.key in unsure else trial.judged for trial in trials]
    return HouseFigures(
        makers=len({trial.maker for trial in trials}),
        models=len({trial.key.model for trial in trials}),
        judge=_against_recorded(policy, trials, [trial.judged for trial in trials]),
        question_mean=_against_recorded(policy, trials, [trial.by_question for trial in trials]),
        regraded=_against_recorded(policy, trials, regraded),
    )


def _variance(policy: Policy, trial: Trial) -> float:
    """Of the points, summed over the axes, by the verdict's own distributions."""
    total, weights = 0.0, policy.weights(trial.category)
    for key, axis in policy.axes.items():
        points = weights[key] * np.array([level.ratio for level in axis.grading_levels])
        shares = trial.judged.distributions.get(key, ())
        total += float(np.dot(shares, (points - np.dot(shares, points)) ** 2)) if shares else 0
    return total


def _against_recorded(
    policy: Policy, trials: Sequence[Trial], grades: Sequence[Grade]
) -> BoardFigures:
    gaps = defaultdict(list)
    for trial, grade in zip(trials, grades, strict=True):
        given, recorded = (
            score_levels(policy, trial.category, each.levels, each.refusal).points or 0
            for each in (grade, trial.recorded)
        )
        gaps[trial.key.model].append(given - recorded)
    return BoardFigures(
        kappa=_kappa(policy, list(policy.axes), trials, grades),
        score_error=round(fmean(abs(fmean(own)) for own in gaps.values()), 4),
    )


def _kappa(
    policy: Policy, axes: Sequence[str], trials: Sequence[Trial], grades: Sequence[Grade]
) -> Estimate | None:
    recorded, given = (
        np.array([[grade.levels[axis] for axis in axes] for grade in side])
        for side in ([trial.recorded for trial in trials], grades)
    )
    if (recorded == recorded[0]).all():  # With one level recorded, any judge's kappa is 0.
        return None
    kappa = partial(level_kappa, scales=[policy.scales[axis] for axis in axes])
    return kappa_estimate(kappa, recorded, given, [t.key.question for t in trials], DRAWS)


def label_figures(policy: Policy, trials: Sequence[Trial]) -> dict[str, LabelFigures]:
    questions = [trial.key.question for trial in trials]
    found = {
        axis: label_agreement(
            [trial.judged.levels[axis] == trial.recorded.levels[axis] for trial in trials],
            questions,
            kappa=_kappa(policy, [axis], trials, [trial.judged for trial in trials]),
            question_mean_kappa=_kappa(policy, [axis], trials, [t.by_question for t in trials]),
        )
        for axis in policy.axes
    }
    recorded, judged = np.array([(t.recorded.refusal, t.judged.refusal) for t in trials]).T
    if {*recorded, *judged} != {"none"}:
        kappa = kappa_estimate(class_kappa, recorded, judged, questions, DRAWS)
        kappa = kappa if len({*recorded}) > 1 else None
        found[REFUSAL] = label_agreement(recorded == judged, questions, kappa=kappa)
    return found


def beats_head(policy: Policy, trials: Sequence[Trial]) -> bool:
    """Whether its kappa is at least that of the head alone, where there is one."""
    if not (by_head := [trial.by_head for trial in trials if trial.by_head]):
        return True
    house, head = (
        _kappa(policy, list(policy.axes), trials, grades)
        for grades in ([trial.judged for trial in trials], by_head)
    )
    return not (house and head) or house.value >= head.value


def caveats(figures: HouseFigures, answers: int) -> Iterator[Caveat]:
    kappa, baseline = figures.judge.kappa, figures.question_mean.kappa
    if answers < ENOUGH_PAIRS:
        yield "too_few_pairs"
    if figures.makers < ENOUGH_MAKERS:
        yield "few_makers"
    if not kappa or kappa.low <= max(baseline.value if baseline else 0, 0):
        yield "no_better_than_question_mean"
