"""95% intervals for means of observations that come in clusters, such as votes on one question."""

from collections.abc import Callable
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike, NDArray

from scorer.stats.proportions import wilson_interval
from scorer.stats.quantiles import t_quantile

Interval = tuple[float, float, float]
"""An estimate, then its lower and upper bound."""


def _mean_and_error(values: ArrayLike, clusters: ArrayLike) -> tuple[float, float, int]:
    """The mean, its cluster-robust standard error, and the number of clusters."""
    observed = np.asarray(values, dtype=float)
    mean = float(observed.mean())
    totals = np.bincount(np.unique(clusters, return_inverse=True)[1], weights=observed - mean)
    count = len(totals)
    variance = count / max(count - 1, 1) * float(totals @ totals)
    return mean, variance**0.5 / len(observed), count


def share(values: ArrayLike, clusters: ArrayLike) -> Interval:
    """The mean of values from 0 to 1: Wilson's interval on Korn and Graubard's effective n."""
    mean, error, count = _mean_and_error(values, clusters)
    if count < 2:
        return mean, 0.0, 1.0
    effective = min(mean * (1 - mean) / error**2, np.size(values)) if error > 1e-9 else count
    widening = (NormalDist().inv_cdf(0.975) / t_quantile(0.975, count - 1)) ** 2
    return mean, *wilson_interval(mean * effective * widening, effective * widening)


def difference(values: ArrayLike, clusters: ArrayLike) -> Interval:
    """The mean of paired differences from -1 to 1, with a t interval.

    The error is at least one observation's worth, so a few equal differences prove nothing.
    """
    mean, error, count = _mean_and_error(values, clusters)
    if count < 2:
        return mean, -1.0, 1.0
    reach = t_quantile(0.975, count - 1) * max(error, 1 / np.size(values))
    return mean, max(mean - reach, -1.0), min(mean + reach, 1.0)


def bootstrap(
    statistic: Callable[[NDArray[np.intp]], float | None],
    clusters: ArrayLike,
    draws: int = 1000,
) -> Interval | None:
    """A statistic of the rows at given positions, resampling whole clusters; None if undefined."""
    cluster_of = np.unique(clusters, return_inverse=True)[1]
    rows, count = np.arange(len(cluster_of)), int(cluster_of.max()) + 1
    if (estimate := statistic(rows)) is None:
        return None
    times = np.random.default_rng(0).multinomial(count, np.full(count, 1 / count), draws)
    drawn = (statistic(np.repeat(rows, taken[cluster_of])) for taken in times)
    low, high = np.quantile([value for value in drawn if value is not None], [0.025, 0.975])
    return estimate, min(float(low), estimate), max(float(high), estimate)
