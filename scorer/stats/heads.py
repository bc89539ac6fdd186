"""Linear heads by ridge regression, chosen and assessed by nested cross-validation.

A head is fitted on one of several views of the same rows, such as a model's depths. The inner
loop leaves out each group in turn, which ridge regression allows in closed form.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax

Matrix = NDArray[np.floating[Any]]
Groups = NDArray[Any]
PENALTIES = (0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0)
FOLDS = 5
LARGEST_STRETCH = 2.0


@dataclass(frozen=True)
class Linear:
    view: int
    penalty: float
    weights: Matrix
    """By feature and output."""
    bias: Matrix

    def __call__(self, views: Sequence[Matrix]) -> Matrix:
        return views[self.view] @ self.weights + self.bias

    def then(self, weights: Matrix, bias: Matrix) -> "Linear":
        """This map, followed by another linear one."""
        return replace(self, weights=self.weights @ weights, bias=self.bias @ weights + bias)


Learner = Callable[[Sequence[Matrix], Matrix, Groups], Linear]


def fit_ranking(differences: Sequence[Matrix], margins: Matrix, groups: Groups) -> Linear:
    """From pairs' differences of features, and margins of 1, 0 or -1. Swapping a pair is moot."""
    return _best_ridge(differences, margins, groups, intercept=False)[0]


def fit_levels(views: Sequence[Matrix], levels: Matrix, groups: Groups) -> Linear:
    """Regression draws in toward the mean, so predictions are spread out again like the labels."""
    linear, held_out = _best_ridge(views, levels, groups)
    stretch = np.clip(levels.std(0) / np.maximum(held_out.std(0), 1e-9), 1, LARGEST_STRETCH)
    return linear.then(np.diag(stretch), levels.mean(0) * (1 - stretch))


def fit_classes(views: Sequence[Matrix], one_hot: Matrix, groups: Groups) -> Linear:
    """Logits: a softmax regression on held-out ridge scores, which alone slight rare classes."""
    linear, held_out = _best_ridge(views, one_hot, groups)
    inputs = np.hstack([held_out, np.ones((len(held_out), 1))])
    shape = inputs.shape[1], one_hot.shape[1]

    def loss(flat: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        logs = log_softmax(inputs @ flat.reshape(shape), axis=1)
        slope = (inputs.T @ (np.exp(logs) - one_hot)).ravel()
        return float(0.05 * flat @ flat - (logs * one_hot).sum()), slope + 0.1 * flat

    found = minimize(loss, np.zeros(shape).ravel(), jac=True, method="L-BFGS-B").x.reshape(shape)
    return linear.then(found[:-1], found[-1])


def cross_validate(
    learn: Learner, views: Sequence[Matrix], targets: Matrix, groups: Groups
) -> Matrix:
    """Each row's prediction by a head that never met its group, in fitting or in choosing."""
    names, group_of = np.unique(groups, return_inverse=True)
    fold_of = np.random.default_rng(0).permutation(len(names))[group_of] % FOLDS
    predictions = np.empty(targets.shape)
    for fold in np.unique(fold_of):
        out = fold_of == fold
        head = learn([view[~out] for view in views], targets[~out], groups[~out])
        predictions[out] = head([view[out] for view in views])
    return predictions


def _best_ridge(
    views: Sequence[Matrix], targets: Matrix, groups: Groups, intercept: bool = True
) -> tuple[Linear, Matrix]:
    """The view and penalty with the least held-out error, and those held-out predictions."""
    fits = (
        fit
        for index, view in enumerate(views)
        for fit in ridge_path(view, targets, groups, intercept, index)
    )
    return min(fits, key=lambda fit: float(((fit[1] - targets) ** 2).sum()))


def ridge_path(
    features: Matrix, targets: Matrix, groups: Groups, intercept: bool, view: int = 0
) -> Iterator[tuple[Linear, Matrix]]:
    """For each penalty, the fit on standardised features and its leave-group-out predictions."""
    centre = features.mean(0, dtype=np.float64) * intercept
    level = targets.mean(0) * intercept
    rows = features - centre
    scale = np.sqrt((rows**2).mean(0) * rows.shape[1])
    scale[scale < 1e-9] = np.inf
    rows /= scale
    basis, variances = _principal_axes(rows)
    projected = basis.T @ (targets - level)
    members = [np.flatnonzero(groups == name) for name in np.unique(groups)]
    for penalty in PENALTIES:
        kept = variances / (variances + penalty)
        residuals = targets - level - basis @ (kept[:, None] * projected)
        weights = rows.T @ residuals / penalty / scale[:, None]
        held_out = np.array(targets, float)
        for group in members:
            leverage = (basis[group] * kept) @ basis[group].T + intercept / len(rows)
            held_out[group] -= np.linalg.solve(np.eye(len(group)) - leverage, residuals[group])
        yield Linear(view, penalty, weights, level - centre @ weights), held_out


def _principal_axes(rows: Matrix) -> tuple[Matrix, Matrix]:
    """Left singular vectors and squared singular values, by way of the smaller Gram matrix."""
    is_wide = rows.shape[0] <= rows.shape[1]
    variances, vectors = np.linalg.eigh(rows @ rows.T if is_wide else rows.T @ rows)
    real = variances > 1e-9
    variances, vectors = variances[real], vectors[:, real]
    return vectors if is_wide else rows @ vectors / np.sqrt(variances), variances
