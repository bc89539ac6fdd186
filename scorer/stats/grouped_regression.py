"""Gaussian-process regression on rows that come in groups, such as the answers to one question.

A row's value is a smooth function of its features, shared by all groups, plus a term that it shares
with similar rows of its own group, plus noise. The function is held as weights on random Fourier
features (Rahimi and Recht, 2007), so that no training row has to be kept for it.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float64]
WAVES = 512
LINEAR, CURVED, CONSTANT = 0.2, 0.6, 100.0
"""Prior variances, on the scale of the kernels."""
NOISE = 0.6


def basis(features: Matrix) -> Matrix:
    """From standardised features."""
    unit = features / np.sqrt(features.shape[1])
    phases = (unit @ _frequencies(features.shape[1])).astype(np.float32)
    waves = np.hstack([np.cos(phases), np.sin(phases)]) * np.sqrt(CURVED / WAVES)
    return np.hstack([unit * np.sqrt(LINEAR), waves, np.full((len(unit), 1), np.sqrt(CONSTANT))])


@cache
def _frequencies(width: int) -> Matrix:
    """`RandomState` is the generator whose numbers NumPy promises never to change."""
    return np.random.RandomState(0).standard_normal((width, WAVES))


def fit(features: Matrix, kernels: Sequence[Matrix], targets: Matrix) -> tuple[Matrix, Matrix]:
    """The shared weights, and each row's prediction from all the others.

    Rows are in the order of their groups, and a kernel holds the similarities within one group.
    """
    rows = basis(features)
    inverses = [np.linalg.inv(kernel + NOISE * np.eye(len(kernel))) for kernel in kernels]
    ends = np.cumsum([len(kernel) for kernel in kernels])[:-1]

    def whitened(values: Matrix) -> Matrix:
        parts = zip(inverses, np.split(values, ends), strict=True)
        return np.vstack([inverse @ part for inverse, part in parts])

    scaled = whitened(rows)
    covariance = np.linalg.inv(rows.T @ scaled + np.eye(rows.shape[1]))
    weights = covariance @ (scaled.T @ targets)
    precision = np.concatenate([np.diag(inverse) for inverse in inverses])
    precision -= np.einsum("ij,ij->i", scaled @ covariance, scaled)
    return weights, targets - whitened(targets - rows @ weights) / precision[:, None]


def predict(weights: Matrix, known: Matrix, targets: Matrix, new: Matrix, kernel: Matrix) -> Matrix:
    """For new rows of one group. `kernel` is of the known rows and then the new, with the known."""
    count = len(known)
    unexplained = targets - basis(known) @ weights
    pull = np.linalg.solve(kernel[:count] + NOISE * np.eye(count), unexplained)
    predictions: Matrix = basis(new) @ weights + kernel[count:] @ pull
    return predictions
