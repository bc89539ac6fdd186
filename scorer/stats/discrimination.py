"""Whether a question orders the models as the other questions do."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np


class RestScores(NamedTuple):
    order: list[int]
    """The rows, from the best on the other questions to the worst."""
    correlation: float | None
    """Between the question's points and those on the others; None where either does not vary."""


def rest_scores(table: Sequence[Sequence[float | None]], columns: int) -> Iterator[RestScores]:
    """One for each column of a table of models by questions."""
    points = np.array(table, float).reshape(len(table), columns)
    seen = ~np.isnan(points)
    centred = np.nan_to_num(points - np.nansum(points, 0) / np.maximum(seen.sum(0), 1))
    totals, counts = centred.sum(1), seen.sum(1)
    for own, present in zip(centred.T, seen.T, strict=True):
        rest = (totals - own) / np.maximum(counts - present, 1)
        a, b = own[present], rest[present]
        varies = len(a) > 2 and min(a.std(), b.std()) > 1e-9
        correlation = round(float(np.corrcoef(a, b)[0, 1]), 6) if varies else None
        yield RestScores(np.argsort(-rest, kind="stable").tolist(), correlation)
