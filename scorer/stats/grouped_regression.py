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
    from scipy.linalg import cholesky, solve_triangular

    ends = np.cumsum([len(kernel) for kernel in kernels])[:-1]
    # Multiplied by its root, a group's rows are independent. Single precision is twice as fast.
    factors = (np.linalg.cholesky(kernel + NOISE * np.eye(len(kernel))) for kernel in kernels)
    roots = [np.linalg.inv(factor).astype(np.float32) for factor in factors]
    groups = list(zip(roots, np.split(features, ends), np.split(targets, ends), strict=True))
    rows = np.vstack([root @ basis(own).astype(np.float32) for root, own, _ in groups])
    upper = cholesky(rows.T @ rows + np.eye(rows.shape[1], dtype=np.float32), check_finite=False)
    # The rows in a basis in which the weights, too, are independent.
    turned = solve_triangular(upper, rows.T, "T", overwrite_b=True, check_finite=False).T
    weights = turned.T @ np.vstack([root @ own for root, _, own in groups], dtype=np.float32)
    held_out = []
    for (root, _, given), own in zip(groups, np.split(turned, ends), strict=True):
        precision = (root * (root - own @ own.T @ root)).sum(axis=0)
        held_out.append(given - root.T @ (root @ given - own @ weights) / precision[:, None])
    return solve_triangular(upper, weights).astype(float), np.vstack(held_out)


def predict(weights: Matrix, known: Matrix, targets: Matrix, new: Matrix, kernel: Matrix) -> Matrix:
    """For new rows of one group. `kernel` is of the known rows and then the new, with the known."""
    count = len(known)
    unexplained = targets - basis(known) @ weights
    pull = np.linalg.solve(kernel[:count] + NOISE * np.eye(count), unexplained)
    predictions: Matrix = basis(new) @ weights + kernel[count:] @ pull
    return predictions
