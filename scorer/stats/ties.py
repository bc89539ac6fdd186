"""Which models are separated and which are a statistical tie.

A table has a row for each model and a column for each question, with NaN where one is missing.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scorer.stats.quantiles import studentised_range, t_quantile

Table = NDArray[np.float64]


@dataclass(frozen=True)
class Separation:
    beats: NDArray[np.bool_]
    """`beats[i, j]` when model i is separated from model j and above it."""
    residual_sd: float
    df: int
    quantile: float | None
    gap: Table
    """`gap[i, j]` is model i's mean lead over model j, on the questions that both have."""
    margin: Table
    """Half the gap's interval, which holds for all pairs at once; infinite without evidence."""
    shared: Table
    """How many questions both have."""


def residuals(table: Table) -> tuple[float, int]:
    """The residual sum of squares and its degrees of freedom, after row and column effects."""
    seen = ~np.isnan(table)
    table = table[seen.any(axis=1)][:, seen.any(axis=0)]
    if not table.size:
        return 0.0, 0
    if table.shape[1] > table.shape[0]:
        table = table.T
    seen = ~np.isnan(table)
    present, per_row = seen.astype(float), seen.sum(axis=1, keepdims=True)
    # Row effects are swept out, which leaves a system the size of the shorter side.
    centred = np.where(seen, table - np.nanmean(table, axis=1, keepdims=True), 0)
    system = np.diag(present.sum(axis=0)) - present.T @ (present / per_row)
    inverse = np.linalg.pinv(system.round(12), rcond=1e-9, hermitian=True)
    totals = centred.sum(axis=0)
    rank = round(float(np.trace(inverse @ system)))
    squares = float((centred**2).sum() - totals @ inverse @ totals)
    return max(squares, 0.0), int(seen.sum()) - len(table) - rank


def separate(table: Table, level: float, minimum_gap: float, minimum_sd: float) -> Separation:
    squares, df = residuals(table)
    sd = max((squares / df) ** 0.5, minimum_sd) if df > 0 else minimum_sd
    quantile = studentised_range(level, len(table), df) if df > 0 else None

    present, values = (~np.isnan(table)).astype(float), np.nan_to_num(table)
    shared = present @ present.T
    sums, sums_of_squares = values @ present.T, values**2 @ present.T
    n, gap = np.maximum(shared, 2), (sums - sums.T) / np.maximum(shared, 1)
    variance = (sums_of_squares + sums_of_squares.T - 2 * values @ values.T - n * gap**2) / (n - 1)
    margin = (quantile or np.inf) / 2**0.5 * np.sqrt(np.maximum(variance, 2 * sd**2) / n)
    margin[shared < 2] = np.inf
    # Rounding keeps the order of summing from deciding a gap that is exactly on the line.
    beats = gap.round(8) > np.maximum(margin, minimum_gap).round(8)
    return Separation(beats, sd, max(df, 0), quantile, gap, margin, shared)


def half_widths(table: Table, level: float, minimum_sd: float) -> list[float]:
    """Half the t interval of each row's mean; infinite with fewer than two observations."""
    counts = (~np.isnan(table)).sum(axis=1)
    means = np.nansum(table, axis=1) / np.maximum(counts, 1)
    squares = np.nansum((table - means[:, None]) ** 2, axis=1)
    return [
        t_quantile((1 + level) / 2, n - 1) * max((total / (n - 1)) ** 0.5, minimum_sd) / n**0.5
        if n > 1
        else float("inf")
        for n, total in zip(counts.tolist(), squares.tolist(), strict=True)
    ]
