"""Ordinal regression: the probability of each level, where some cases are surer than others.

It is the cumulative logit model with a scale term (McCullagh, 1980). A hidden value is logistic,
its centre and the log of its width are linear in some features, and cuts divide it into levels.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scorer.stats.grouped_regression import Matrix

CENTRE_PENALTY, WIDTH_PENALTY = 1.0, 10.0
PRIOR_CASES = 2.0
"""Made-up cases, rightly predicted and shared among the levels, which place those never seen."""


class Ordinal(NamedTuple):
    centre: tuple[float, ...]
    width: tuple[float, ...]
    cuts: tuple[float, ...]

    def probabilities(self, centre_features: Matrix, width_features: Matrix) -> Matrix:
        """By case and level."""
        distances = np.array(self.cuts) - (centre_features @ self.centre)[:, None]
        below = logistic(distances * np.exp(-width_features @ self.width)[:, None])
        return np.diff(below, prepend=0, append=1)


def logistic(values: Matrix) -> Matrix:
    shares: Matrix = (1 + np.tanh(values / 2)) / 2
    return shares


def fit_ordinal(
    centre_features: Matrix, width_features: Matrix, given: NDArray[np.intp], levels: int
) -> Ordinal:
    """By penalised likelihood. Features have about the range 0 to 1, and levels count from 0.

    The first of `centre_features` is a prediction of the level, so it never counts against it.
    """
    from scipy.optimize import minimize

    features, split = np.hstack([centre_features, width_features]), centre_features.shape[1]
    count, mean, unit = features.shape[1], features.mean(axis=0), features.std(axis=0) + 0.02
    prior = np.tile(mean, (levels, 1))
    prior[:, 0] = np.linspace(0, 1, levels)
    centres, widths = np.hsplit((np.vstack([features, prior]) - mean) / unit, [split])
    weights = np.append(np.ones(len(given)), np.full(levels, PRIOR_CASES / levels))
    level = np.append(given, range(levels))
    penalties = np.repeat([0.01, CENTRE_PENALTY, WIDTH_PENALTY], [1, split - 1, count - split])

    # The parameters are the features' weights, the first cut, and the gaps between cuts.
    def loss_and_gradient(parameters: Matrix) -> tuple[float, Matrix]:
        slopes, cuts = parameters[:count], np.r_[-1e6, parameters[count:].cumsum(), 1e6]
        sharpness = np.exp(-widths @ slopes[split:])
        edges = (cuts[[level, level + 1]] - centres @ slopes[:split]) * sharpness
        below = logistic(edges)
        chance = below[1] - below[0] + 1e-12
        by_edge = below * (1 - below) / chance * weights * [[1], [-1]]
        by_cut = by_edge * sharpness
        by_slope = np.r_[by_cut.sum(axis=0) @ centres, (by_edge * edges).sum(axis=0) @ widths]
        totals = np.bincount(np.append(level, level + 1), by_cut.ravel())[1:-1]
        gradient = np.r_[2 * penalties * slopes - by_slope, totals[::-1].cumsum()[::-1]]
        return penalties @ slopes**2 - weights @ np.log(chance), gradient

    start = np.r_[1, np.zeros(count - 1), -2, np.full(levels - 2, 4 / levels)]
    bounds = [(0.1, 30), *[(-3, 3)] * (count - 1), (-99, 99), *[(1e-4, 99)] * (levels - 2)]
    found = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", bounds=bounds).x

    # Back to the features' own units and origins.
    centre, width = np.split(found[:count] / unit, [split])
    scale = np.exp(width @ mean[split:])
    cuts = found[count:].cumsum() + centre @ mean[:split]
    parts = scale * centre, width, scale * cuts
    return Ordinal(*(tuple(float(f"{number:.6g}") for number in part) for part in parts))
