"""From a judge's votes and scores to the figures and caveats of its report card. No I/O."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from scorer.stats import clustered
from scorer.stats.kappa import quadratic_kappa, unweighted_kappa
from scorer.studies.pairs import TIE, VotedPair, question_key
from scorer.studies.records import Bin, Caveat, Estimate, LabelFigures, PairFigures

Codes = NDArray[np.int64]
KappaOf = Callable[[Codes, Codes], float | None]
Votes = Sequence[float | None]
"""A judge's vote on each pair, or None where it has no verdict on one of the answers."""
ENOUGH_PAIRS = 100
WIDEST_INTERVAL = 0.2
BUNCHED_SHARE = 0.8
"""Scores bunch up when this share of them lies within a fifth of the scale."""


def estimate(interval: clustered.Interval) -> Estimate:
    return Estimate(value=interval[0], low=round(interval[1], 4), high=round(interval[2], 4))


def level_kappa(first: Codes, second: Codes, scales: Sequence[int]) -> float | None:
    shape = len(first), len(scales)
    return quadratic_kappa(first.reshape(shape), second.reshape(shape), scales).value


def class_kappa(first: Codes, second: Codes) -> float | None:
    return unweighted_kappa(first.tolist(), second.tolist())


def kappa_estimate(
    kappa: KappaOf, first: Codes, second: Codes, questions: ArrayLike, draws: int = 1000
) -> Estimate | None:
    found = clustered.bootstrap(lambda at: kappa(first[at], second[at]), questions, draws=draws)
    return found and estimate(found)


def label_agreement(
    agreed: ArrayLike, questions: ArrayLike, **kappas: Estimate | None
) -> LabelFigures:
    return LabelFigures(
        answers=np.size(questions),
        questions=len(np.unique(questions)),
        exact_agreement=estimate(clustered.share(agreed, questions)),
        **kappas,
    )


def _credit(vote: float, pair: VotedPair) -> float:
    """1 for agreeing with a decided pair, 0 for disagreeing and a half for a tie."""
    return 1 - abs(vote - pair.vote)


def pair_figures(pairs: Sequence[VotedPair], votes: Votes) -> PairFigures | None:
    judged = [(p, v) for p, v in zip(pairs, votes, strict=True) if p.vote != TIE and v is not None]
    if not judged:
        return None
    questions = np.array([question_key(pair.a) for pair, _ in judged])
    credit = np.array([_credit(vote, pair) for pair, vote in judged])
    baseline = np.array([_credit(pair.longer, pair) for pair, _ in judged])
    follows_length = np.array([vote == pair.longer for pair, vote in judged])
    decided = credit != TIE
    uneven = decided & (baseline != TIE)
    decisive = bias = None
    if decided.any():
        decisive = estimate(clustered.share(credit[decided], questions[decided]))
    if uneven.any():
        excess = follows_length - baseline
        bias = estimate(clustered.difference(excess[uneven], questions[uneven]))
    return PairFigures(
        pairs=len(judged),
        questions=len(set(questions)),
        judge_decided=int(decided.sum()),
        agreed=int((credit == 1).sum()),
        decisive_agreement=decisive,
        overall_agreement=estimate(clustered.share(credit == 1, questions)),
        accuracy=estimate(clustered.share(credit, questions)),
        tie_rate=estimate(clustered.share(~decided, questions)),
        length_baseline=estimate(clustered.share(baseline, questions)),
        over_baseline=estimate(clustered.difference(credit - baseline, questions)),
        length_bias=bias,
    )


def gain(pairs: Sequence[VotedPair], before: Votes, after: Votes) -> tuple[Estimate, int] | None:
    """The change in accuracy on the pairs that both runs judged, and their number."""
    changes = [
        (_credit(new, pair) - _credit(old, pair), question_key(pair.a))
        for pair, old, new in zip(pairs, before, after, strict=True)
        if old is not None and new is not None
    ]
    if not changes:
        return None
    return estimate(clustered.difference(*zip(*changes, strict=True))), len(changes)


def histogram(scores: Sequence[float], scale: tuple[float, float]) -> tuple[Bin, ...]:
    """Ten equal bins; the last includes its upper edge."""
    if not scores:
        return ()
    counts, edges = np.histogram(np.clip(np.round(scores, 6), *scale), bins=10, range=scale)
    return tuple(
        Bin(low=round(low, 6), high=round(high, 6), count=int(count))
        for low, high, count in zip(edges, edges[1:], counts, strict=False)
    )


def is_bunched(scores: Sequence[float], scale: tuple[float, float]) -> bool:
    if not scores:
        return False
    ordered = np.sort(scores)
    within = np.searchsorted(ordered, ordered + (scale[1] - scale[0]) / 5) - np.arange(len(scores))
    return bool(within.max() >= BUNCHED_SHARE * len(scores))


def pair_caveats(figures: PairFigures) -> Iterator[Caveat]:
    accuracy = figures.accuracy
    if figures.pairs < ENOUGH_PAIRS or accuracy.high - accuracy.low > WIDEST_INTERVAL:
        yield "too_few_pairs"
    if accuracy.low <= 0.5:
        yield "no_better_than_chance"
    if figures.over_baseline.low <= 0:
        yield "no_better_than_length"
    if figures.tie_rate.value > 0.25:
        yield "many_ties"
    if figures.length_bias and figures.length_bias.low > 0:
        yield "prefers_long"
