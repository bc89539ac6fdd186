"""Agreement between two coders."""

import math
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from statistics import fmean, variance

import numpy as np
from numpy.typing import ArrayLike, NDArray

from scorer.stats.quantiles import t_quantile


@dataclass(frozen=True)
class Kappa:
    value: float | None
    """None when undefined: there are no cells, or neither coder varies."""
    low: float | None
    high: float | None
    n: int
    exact: float | None
    """The share of identical levels."""


def unweighted_kappa(first: Sequence[Hashable], second: Sequence[Hashable]) -> float | None:
    """Cohen's kappa on unordered classes."""
    first_counts, second_counts, n = Counter(first), Counter(second), len(first)
    if len(first_counts) < 2 and len(second_counts) < 2:
        return None
    agreed = sum(a == b for a, b in zip(first, second, strict=True))
    by_chance = sum(count * second_counts[label] for label, count in first_counts.items())
    return (n * agreed - by_chance) / (n * n - by_chance)


def quadratic_kappa(
    first: NDArray[np.int64],
    second: NDArray[np.int64],
    scales: Sequence[int],
    level: float = 0.95,
    sample: int | None = None,
) -> Kappa:
    """Quadratic-weighted kappa of level positions, a row a cell, pooled over the columns.

    With `sample`, only so many leading rows give the observed disagreement, while all the rows
    give the disagreement expected by chance.

    The interval is the jackknife's over cells, which needs no random numbers. It is never
    narrower than the share of chance-level cells that a sample of this size could have missed.
    """
    rows, n = len(first), len(first[:sample])
    exact = float((first == second)[:n].mean()) if n else None
    if not n or ((first == first[0]).all() and (second == second[0]).all()):
        return Kappa(None, None, None, n, exact)
    weights, sampled = 1 / (np.array(scales) - 1) ** 2, np.arange(rows) < n
    observed = (first - second) ** 2 * sampled[:, None]
    terms = np.stack([observed, first**2 + second**2, first, second], axis=1)

    def kappa(sums: NDArray[np.int64], count: int, in_sample: ArrayLike) -> NDArray[np.float64]:
        apart, squares, a, b = np.moveaxis(sums, -2, 0)
        expected = (count * squares - 2 * a * b) @ weights
        scaled = count * apart @ weights * (count / np.maximum(in_sample, 1))
        # A sample that is constant without one cell shows no agreement beyond chance.
        return np.asarray(1 - np.divide(scaled, expected, np.ones_like(scaled), where=expected > 0))

    total = terms.sum(axis=0)
    value = round(float(kappa(total[None], rows, n)[0]), 10)
    error = float(kappa(total - terms, rows - 1, n - sampled).std()) * math.sqrt(rows - 1)
    half = max(t_quantile((1 + level) / 2, max(n - 1, 1)) * error, -math.log(1 - level) / n)
    return Kappa(value, max(value - half, min(value, -1.0)), min(value + half, 1.0), n, exact)


def mean_difference(own: Sequence[float], others: Sequence[float]) -> tuple[float, float, float]:
    """One mean less the other, with Welch's 95% interval. Each side needs two values."""
    sides = [(variance(values) / len(values), len(values) - 1) for values in (own, others)]
    total, gap = sum(part for part, _ in sides), fmean(own) - fmean(others)
    df = round(total**2 / sum(part**2 / df for part, df in sides)) if total else 1
    half = t_quantile(0.975, df) * math.sqrt(total)
    return gap, gap - half, gap + half


def confusion(first: NDArray[np.int64], second: NDArray[np.int64], scale: int) -> list[list[int]]:
    """Counts by the first coder's level (rows) and the second's (columns)."""
    counts = np.bincount((first - 1) * scale + second - 1, minlength=scale**2)
    table: list[list[int]] = counts.reshape(scale, scale).tolist()
    return table
