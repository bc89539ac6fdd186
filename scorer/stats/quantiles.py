"""Quantiles of t and of the studentised range.

The tests hold these to scipy's values. scipy itself would take longer to import than a rebuild of
the site takes to compute, and 0.2 s for each studentised range. The integrands are smooth and
vanish at their ends, where the trapezoid rule converges very quickly.
"""

import math
from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.typing import NDArray

Values = NDArray[np.float64]
_NEGLIGIBLE = 25  # The scale's density is followed down to e^-25 of its peak.


def _normal(points: Values) -> Values:
    return np.array([math.erfc(x) / 2 for x in (points * -math.sqrt(0.5)).tolist()])


@cache
def _normal_table() -> tuple[Values, Values]:
    points = np.linspace(-8, 8, 16_001)
    return points, _normal(points)


def _scales(df: int) -> tuple[Values, Values]:
    """Values of an estimated standard deviation over the true one, and their probabilities."""
    reach = _NEGLIGIBLE / df
    logs = np.linspace(-reach - reach**0.5, reach**0.5, 64 + 512 // df)
    weights = np.exp(df * (logs - np.expm1(2 * logs) / 2))
    return np.exp(logs), weights / weights.sum()


def _quantile(
    distribution: Callable[[float], float], probability: float, decimals: int = 15
) -> float:
    low, high = 1e-4, 1e6
    while high > low * (1 + 1e-10) and round(low, decimals) != round(high, decimals):
        middle = math.sqrt(low * high)
        low, high = (middle, high) if distribution(middle) < probability else (low, middle)
    return round(low, decimals)


@cache
def t_quantile(probability: float, df: int) -> float:
    """For a probability above one half."""
    scales, weights = _scales(df)
    return _quantile(lambda t: float(weights @ _normal(t * scales)), probability)


@cache
def studentised_range(level: float, groups: int, df: int) -> float:
    """The quantile to four decimals."""
    scales, weights = _scales(df)
    largest = np.linspace(-6, 8, 113)
    below, densities = _normal(largest), np.exp(-(largest**2) / 2)
    densities *= groups / densities.sum()
    floor = 1e-30 ** (1 / max(groups - 1, 1))  # Powers that underflow are slow.

    def distribution(q: float) -> float:
        within = below - np.interp(largest - q * scales[:, None], *_normal_table())
        return float(weights @ np.maximum(within, floor) ** (groups - 1) @ densities)

    return _quantile(distribution, level, decimals=4)
