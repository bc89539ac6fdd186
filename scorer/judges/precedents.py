"""Predicting an answer's grades from its precedents: the graded answers to the same question.

Nothing here reads a file, and no prediction knows who wrote the answer. A grade is a share of its
scale, from 0 to 1.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from pydantic import NonNegativeInt, PositiveInt

from scorer.judges.case import Case
from scorer.judges.evidence import VIEW_WEIGHTS, Evidence, Precedents, common_grams, flags_of
from scorer.judges.substance import Flags
from scorer.magazine.base import Record
from scorer.magazine.records import CellKey
from scorer.stats import grouped_regression as regression
from scorer.stats.grouped_regression import Matrix

Numbers = tuple[float, ...]
FEWEST_PRECEDENTS = 3
NEAREST = 3
FIGURES_PRIOR = 0.25
"""What the required figures are taken to be worth on grounding, before any grade is seen."""
PADDING_PENALTIES = 0.05, 0.35
"""The least and the most that padding can cost, whatever the grades made of it."""
WANTED_SPREAD, LARGEST_STRETCH = 1.04, 1.5
"""Regression draws in toward the mean, so predictions are stretched to the grades' own spread."""


class GradedAnswers(NamedTuple):
    """One question's precedents."""

    cases: Sequence[Case]
    targets: Matrix
    """By answer: its grade on each axis, and then 1 or 0 for each class that is to be learnt."""
    readings: Matrix
    """By answer: what a local model makes of it, as further features. It may have no columns."""


class Prediction(NamedTuple):
    values: Matrix
    """By answer and target."""
    variances: Matrix
    evidence: Evidence


class Curve(Record):
    """From the regression's output for one target to a prediction and its variance."""

    slope: float
    intercept: float
    centre: float = 0
    stretch: float = 1
    doubts: Numbers = ()
    """The weights of the terms of `_doubts`."""

    def __call__(self, raw: Matrix) -> Matrix:
        likely = (1 + np.tanh((self.slope * raw + self.intercept) / 2)) / 2
        stretched: Matrix = self.centre + self.stretch * (likely - self.centre)
        return stretched.clip(0, 1)


class Predictor(Record):
    """What is learnt across questions. It holds no text, and nothing of any one answer."""

    axes: PositiveInt
    """How many of the targets are axes."""
    grounding: NonNegativeInt
    """The axis that goes most with the required figures."""
    common: tuple[int, ...]
    """Hashes of the n-grams that turn up in public answers whatever the question."""
    scaling: tuple[Numbers, Numbers, Numbers]
    """Each feature's mean, its deviation, and its deviation within a question."""
    weights: tuple[Numbers, ...]
    merit_weights: tuple[Numbers, ...]
    curves: tuple[Curve, ...]

    @cached_property
    def _arrays(self) -> tuple[Flags, Matrix, Matrix, Matrix]:
        common = flags_of(np.array(self.common, np.uint32))
        return common, np.array(self.scaling), np.array(self.weights), np.array(self.merit_weights)

    def predict(self, graded: GradedAnswers, cases: Sequence[Case], readings: Matrix) -> Prediction:
        common, scaling, weights, merit_weights = self._arrays
        precedents = Precedents(graded.cases, graded.targets[:, : self.axes].mean(axis=1), common)
        known, new, count = precedents.own, precedents.examine(cases), len(graded.cases)
        features = np.block([[known.features, graded.readings], [new.features, readings]])
        rows, kernel = _rows(features, np.vstack([known.similarity, new.similarity]), scaling)
        targets = graded.targets - known.merits @ merit_weights
        raw = regression.predict(weights, rows[:count], targets, rows[count:], kernel)
        raw += new.merits @ merit_weights
        values = np.column_stack([curve(r) for curve, r in zip(self.curves, raw.T, strict=True)])
        values[:, self.grounding] *= 1 - new.altered
        doubts = _doubts(values, graded.targets.std(axis=0), new.similarity.max(axis=1)[:, None])
        return Prediction(values, (doubts * [c.doubts for c in self.curves]).sum(axis=2), new)


class Learning:
    """A regression on all the questions, and each grade's prediction from all the others."""

    def __init__(self, questions: Sequence[GradedAnswers], axes: int) -> None:
        self._questions, self._axes = questions, axes
        self._common = common_grams(q.cases for q in questions if not q.cases[0].private)
        common = flags_of(self._common)
        self.evidence = [
            Precedents(q.cases, q.targets[:, :axes].mean(axis=1), common).own for q in questions
        ]
        paired = list(zip(questions, self.evidence, strict=True))
        features = [np.hstack([e.features, q.readings]) for q, e in paired]
        every = np.vstack(features)
        self._scaling = _rounded(np.array([every.mean(0), every.std(0), _within(features).std(0)]))
        parts = [
            _rows(f, e.similarity, self._scaling)
            for f, e in zip(features, self.evidence, strict=True)
        ]
        self.targets = np.vstack([q.targets for q in questions])
        merits, width = np.vstack([e.merits for e in self.evidence]), self.targets.shape[1]

        # The regression is of targets less weighted merits. It is linear in them, so it can be
        # fitted to both and the weights chosen afterwards.
        weights, held_out = regression.fit(
            np.vstack([rows for rows, _ in parts]),
            [kernel for _, kernel in parts],
            np.hstack([self.targets, merits]),
        )
        unforeseen = merits - held_out[:, width:]
        self._merit_weights = self._weigh_merits(unforeseen, self.targets - held_out[:, :width])
        self._weights = weights[:, :width] - weights[:, width:] @ self._merit_weights
        self.held_out = held_out[:, :width] + unforeseen @ self._merit_weights

    @cached_property
    def _grounding(self) -> int:
        """The first axis, unless another clearly goes more with the required figures."""
        found = _within([each.merits[:, 0] for each in self.evidence])
        grades = _within([q.targets[:, : self._axes] for q in self._questions])
        fit = found @ grades / (np.linalg.norm(found) * np.linalg.norm(grades, axis=0) + 1e-9)
        fit[0] += 0.1
        return int(fit.argmax())

    def _weigh_merits(self, merits: Matrix, residuals: Matrix) -> Matrix:
        from scipy.optimize import nnls

        weights, (least, most) = np.zeros((merits.shape[1], residuals.shape[1])), PADDING_PENALTIES
        weights[0, self._grounding] = FIGURES_PRIOR
        for axis in range(self._axes):
            weights[1:, axis] = np.minimum(least + nnls(merits[:, 1:], residuals[:, axis])[0], most)
        return _rounded(weights)

    def curve(self, target: int) -> Curve:
        """The logistic curve through the held-out predictions, with no stretch."""
        from scipy.optimize import least_squares

        raw, given, usual = self.held_out[:, target], self.targets[:, target], np.array([4, -2])

        def errors(line: Matrix) -> Matrix:
            curve = Curve(slope=line[0], intercept=line[1])
            return np.append(curve(raw) - given, 0.02 * (line - usual))

        slope, intercept = _rounded(least_squares(errors, usual, bounds=([1, -np.inf], np.inf)).x)
        return Curve(slope=slope, intercept=intercept)

    def predictor(self) -> Predictor:
        from scipy.optimize import nnls

        spreads = np.vstack([np.ones_like(q.targets) * q.targets.std(0) for q in self._questions])
        others = (e.similarity * (1 - np.eye(len(e.similarity))) for e in self.evidence)
        nearest = np.concatenate([similarity.max(axis=1) for similarity in others])
        curves = []
        for at, (raw, given) in enumerate(zip(self.held_out.T, self.targets.T, strict=True)):
            curve = self.curve(at)
            if at < self._axes:
                wanted = WANTED_SPREAD * given.std() / (curve(raw).std() + 1e-9)
                centre, stretch = curve(raw).mean(), np.clip(wanted, 1, LARGEST_STRETCH)
                curve = curve.replace(centre=round(centre, 5), stretch=round(stretch, 5))
            values = curve(raw)
            doubts, _ = nnls(_doubts(values, spreads[:, at], nearest), (values - given) ** 2)
            curves.append(Curve.model_validate(dict(curve) | {"doubts": _rounded(doubts).tolist()}))
        return Predictor(
            axes=self._axes,
            grounding=self._grounding,
            common=self._common.tolist(),
            scaling=self._scaling.tolist(),
            weights=_rounded(self._weights).tolist(),
            merit_weights=self._merit_weights.tolist(),
            curves=tuple(curves),
        )


def _within(groups: Sequence[Matrix]) -> Matrix:
    return np.concatenate([group - group.mean(axis=0) for group in groups])


def _rounded(values: Matrix) -> Matrix:
    return values.round(5) + 0.0  # with no negative zero


def _rows(features: Matrix, similarity: Matrix, scaling: Matrix) -> tuple[Matrix, Matrix]:
    """Features against the precedents', which come first, and on their own; and the kernel."""
    centre, deviation, usual = scaling
    known = features[: similarity.shape[1]]
    relative = 1.5 * (features - known.mean(axis=0)) / (known.std(axis=0) + usual / 2 + 1e-3)
    rows = np.clip(np.hstack([relative, (features - centre) / (deviation + 1e-3)]), -3, 3)
    relative = rows[:, : len(centre)]
    distances = ((relative[:, None] - relative[: len(known)]) ** 2).mean(axis=2)
    # Answers share the question's difficulty, and more the more alike their texts and features.
    return rows, 0.1 + VIEW_WEIGHTS.sum() * similarity + 0.3 * np.exp(-distances / 2)


def _doubts(values: Matrix, spread: Matrix, nearest: Matrix) -> Matrix:
    """What the squared error grows with: a middling grade, split precedents, and no near one."""
    middling = values * (1 - values)
    terms = 1.0, middling, spread**2, middling * spread, middling * (1 - nearest)
    return np.stack(np.broadcast_arrays(*terms), axis=-1)


def level_probabilities(means: Matrix, variances: Matrix, levels: int) -> Matrix:
    """For each mean, a beta-binomial distribution, narrowed where the variance is below any's."""
    steps, positions = levels - 1, np.arange(levels)
    # Even at the end of the scale it may be wrong, though not so as to change the level.
    margin = np.clip(variances, 1e-4, 0.3 / steps)
    mean, variance = np.clip(means, margin, 1 - margin)[:, None], variances[:, None]
    binomial = mean * (1 - mean) / steps
    correlation = np.clip((variance / binomial - 1) / max(steps - 1, 1), 0, 0.9)
    added = positions[:-1] * correlation / (1 - correlation)
    up, down = (
        np.cumprod(np.hstack([mean**0, (start + added) / positions[1:]]), axis=1)
        for start in (mean, 1 - mean)
    )
    wide = up * down[:, ::-1] / (up * down[:, ::-1]).sum(axis=1, keepdims=True)
    narrow = np.maximum(1 - abs(positions - steps * mean), 0)
    least = (narrow * (positions / steps - mean) ** 2).sum(axis=1, keepdims=True)
    share = np.clip((variance - least) / (binomial - least + 1e-12), 0, 1)
    probabilities: Matrix = share * wide + (1 - share) * narrow
    return probabilities


def nearest_first(similarity: Matrix) -> list[int]:
    order: list[int] = np.argsort(-similarity, kind="stable").tolist()
    return order


class Expectation(NamedTuple):
    grade: float
    """From the other answers' grades alone, and how this model's other answers fared."""
    nearest: tuple[tuple[CellKey, float], ...]
    """The most similar graded answers to the question, each with its similarity from 0 to 1."""


def expected_grades(
    cases: Mapping[CellKey, Case], grades: Mapping[CellKey, float]
) -> dict[CellKey, Expectation]:
    """What each grade would be expected to be, on the questions that have enough of them."""
    by_question = defaultdict(list)
    for key in sorted(grades):
        by_question[key.question].append(key)
    groups = [keys for keys in by_question.values() if len(keys) >= FEWEST_PRECEDENTS]
    if not groups:
        return {}
    questions = [
        GradedAnswers(
            [cases[key] for key in keys],
            np.array([[grades[key]] for key in keys]),
            np.empty((len(keys), 0)),
        )
        for keys in groups
    ]
    learning = Learning(questions, axes=1)
    likely = learning.curve(0)(learning.held_out[:, 0])
    residuals = learning.targets[:, 0] - likely
    models = np.unique([key.model for keys in groups for key in keys], return_inverse=True)[1]
    # The model's mean residual on its other cells, as if it had ten more with none.
    leans = (np.bincount(models, residuals)[models] - residuals) / (np.bincount(models)[models] + 9)
    expected = iter(np.clip(likely + leans, 0, 1).tolist())
    found = {}
    for keys, evidence in zip(groups, learning.evidence, strict=True):
        for key, row in zip(keys, evidence.similarity, strict=True):
            near = [(keys[at], float(row[at])) for at in nearest_first(row) if keys[at] != key]
            found[key] = Expectation(next(expected), tuple(near[:NEAREST]))
    return found
