"""Predicting an answer's grades from its precedents: the graded answers to the same question.

A regression on the answers' features gives a raw prediction. Two things are learnt on top of it,
from grades that it predicted without seeing them: a curve that gives the grade, and an ordinal
model that gives each level's probability.

Nothing here reads a file, and no prediction knows who wrote the answer. A grade is a share of its
scale, from 0 to 1.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import NonNegativeInt

from scorer import workers
from scorer.judges.answer_features import (
    VIEW_WEIGHTS,
    AnswerFeatures,
    Precedents,
    common_grams,
    weighted_mean,
)
from scorer.judges.case import Case
from scorer.judges.ngrams import Flags, flags_of
from scorer.magazine.base import Record
from scorer.magazine.records import CellKey
from scorer.stats import grouped_regression as regression
from scorer.stats.grouped_regression import Matrix
from scorer.stats.ordinal import Ordinal, fit_ordinal, logistic

Numbers = tuple[float, ...]
FEWEST_PRECEDENTS = 3
NEAREST = 3
MOST_COMPARED = 80
"""Of one question's answers, since each is compared with every other."""
FEWEST_FOR_WORKERS = 500
"""With fewer answers, starting workers takes longer than it saves."""
FIGURES_PRIOR = 0.25
"""What the required figures are taken to be worth on grounding, before any grade is seen."""
PADDING_PENALTIES = 0.05, 0.35
"""The least and the most that padding can cost, whatever the grades made of it."""
SURER_HALF_WEIGHT = 4
"""What a model's error counts for on the grades that nobody will check, beside that on all."""


class GradedAnswers(NamedTuple):
    """One question's precedents."""

    cases: Sequence[Case]
    models: Sequence[str]
    grades: Matrix
    """By answer and axis."""
    classes: Matrix
    """By answer: 1 or 0 for each refusal class that is to be learnt."""
    readings: Matrix
    """By answer: what a local model makes of it, as further features. It may have no columns."""

    @property
    def targets(self) -> Matrix:
        """What is regressed: the grades, how far each is from both ends, and the classes."""
        return np.hstack([self.grades, self.grades * (1 - self.grades), self.classes])

    def standings(self, by_model: Mapping[str, float]) -> Matrix:
        return np.array([by_model.get(model, 0) for model in self.models])

    def prepared(self, standings: Mapping[str, float], common: Flags) -> Precedents:
        return Precedents(self.cases, self.grades.mean(axis=1), self.standings(standings), common)


class Prediction(NamedTuple):
    """Of some answers to one question. Each array has a row for each answer."""

    grades: Matrix
    probabilities: list[Matrix]
    """For each axis, of each of its levels."""
    classes: Matrix
    features: AnswerFeatures


class Curve(NamedTuple):
    """A logistic curve, from the regression's output to a share."""

    slope: float
    intercept: float
    ease_slope: float = 0

    def __call__(self, raw: Matrix, ease: Matrix | float = 0) -> Matrix:
        return logistic(self.slope * raw + self.intercept + self.ease_slope * ease)


class Predictor(Record):
    """What is learnt across questions. It holds no text, and nothing of any one answer."""

    grounding: NonNegativeInt
    """The axis that goes most with the required figures."""
    common: tuple[int, ...]
    """Hashes of the n-grams that turn up in public answers whatever the question."""
    standings: dict[str, float]
    """How far each precedent model's public grades are above their questions' means."""
    scaling: tuple[Numbers, Numbers, Numbers]
    """Each feature's mean, its deviation, and its deviation within a question."""
    weights: tuple[Numbers, ...]
    merit_weights: tuple[Numbers, ...]
    grade_curves: tuple[Curve, ...]
    distributions: tuple[Ordinal, ...]
    class_curves: tuple[Curve, ...]

    @cached_property
    def _arrays(self) -> tuple[Flags, Matrix, Matrix, Matrix]:
        common = flags_of(np.array(self.common, np.uint32))
        return common, np.array(self.scaling), np.array(self.weights), np.array(self.merit_weights)

    def predict(self, graded: GradedAnswers, cases: Sequence[Case], readings: Matrix) -> Prediction:
        common, scaling, weights, merit_weights = self._arrays
        precedents = graded.prepared(self.standings, common)
        known, new, count = precedents.own, precedents.examine(cases), len(graded.cases)
        values = np.block([[known.values, graded.readings], [new.values, readings]])
        rows, kernel = _rows_and_kernel(values, [known, new], scaling)
        targets = graded.targets - known.merits @ merit_weights
        raw = regression.predict(weights, rows[:count], targets, rows[count:], kernel)
        raw += new.merits @ merit_weights

        centres, widths = _ordinal_features(raw, graded, self.standings, new.similarity)
        grades = np.column_stack(
            [curve(*centre.T) for curve, centre in zip(self.grade_curves, centres, strict=True)]
        )
        chances = list(map(Ordinal.probabilities, self.distributions, centres, widths))
        # A copy with other figures falls to the lowest level, as far as it is one.
        grades[:, self.grounding] *= 1 - new.altered
        chances[self.grounding] *= 1 - new.altered[:, None]
        chances[self.grounding][:, 0] += new.altered
        classes = raw[:, 2 * len(chances) :]
        for column, curve in zip(classes.T, self.class_curves, strict=True):
            column[:] = curve(column)
        return Prediction(grades, chances, classes, new)


class Learning:
    """A regression on all the questions, and each grade's prediction from all the others."""

    def __init__(self, questions: Sequence[GradedAnswers], fork: bool = False) -> None:
        self._questions, self._axes = questions, questions[0].grades.shape[1]
        public = [question for question in questions if not question.cases[0].private]
        self._common, self._standings = common_grams([q.cases for q in public]), _standings(public)
        common = flags_of(self._common)

        def features(question: GradedAnswers) -> AnswerFeatures:
            """Less the figures, which are slow to send back from a worker."""
            return replace(question.prepared(self._standings, common).own, figures=[])

        with workers.started([partial(features, each) for each in questions], fork) as done:
            import scipy.optimize  # noqa: F401  # A fifth of a second, while the workers begin.

            self.features = list(done)
        self.models = np.unique([m for q in questions for m in q.models], return_inverse=True)[1]
        paired = zip(questions, self.features, strict=True)
        values = [np.hstack([own.values, question.readings]) for question, own in paired]
        every = np.vstack(values)
        self._scaling = _rounded(np.array([every.mean(0), every.std(0), _within(values).std(0)]))
        parts = [
            _rows_and_kernel(each, [own], self._scaling)
            for each, own in zip(values, self.features, strict=True)
        ]
        self.targets = np.vstack([q.targets for q in questions])
        merits, width = np.vstack([own.merits for own in self.features]), self.targets.shape[1]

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
        found = _within([each.merits[:, 0] for each in self.features])
        grades = _within([q.grades for q in self._questions])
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

    def mean_curve(self, target: int) -> Curve:
        """The curve through the held-out predictions, by least squares."""
        from scipy.optimize import least_squares

        raw, given, usual = self.held_out[:, target], self.targets[:, target], np.array([4, -2])

        def errors(line: Matrix) -> Matrix:
            return np.append(Curve(*line)(raw) - given, 0.02 * (line - usual))

        found = least_squares(errors, usual, bounds=([1, -np.inf], np.inf))
        return Curve(*_rounded(found.x).tolist())

    def predictor(self, levels: Sequence[int]) -> Predictor:
        """`levels` says how many each axis has."""
        ends = np.cumsum([len(question.cases) for question in self._questions])[:-1]
        by_question = zip(
            np.split(self.held_out, ends), self._questions, self.features, strict=True
        )
        parts = [
            _ordinal_features(raw, question, self._standings, own.similarity, leave_own_out=True)
            for raw, question, own in by_question
        ]
        centres, widths = (np.concatenate(part, axis=1) for part in zip(*parts, strict=True))
        distributions, curves = [], []
        for axis, count in enumerate(levels):
            given, scale = self.targets[:, axis], np.linspace(0, 1, count)
            given_levels = np.rint(given * (count - 1)).astype(int)
            distributions.append(fit_ordinal(centres[axis], widths[axis], given_levels, count))
            chances = distributions[axis].probabilities(centres[axis], widths[axis])
            variances = chances @ scale**2 - (chances @ scale) ** 2
            curves.append(_grade_curve(centres[axis], given, self.models, variances))
        classes = range(2 * self._axes, self.targets.shape[1])
        return Predictor(
            grounding=self._grounding,
            common=self._common.tolist(),
            standings=self._standings,
            scaling=self._scaling.tolist(),
            weights=_rounded(self._weights).tolist(),
            merit_weights=self._merit_weights.tolist(),
            grade_curves=tuple(curves),
            distributions=tuple(distributions),
            class_curves=tuple(map(self.mean_curve, classes)),
        )


def _standings(questions: Sequence[GradedAnswers]) -> dict[str, float]:
    """Each model's mean lead over its questions' means, as if five more answers had none."""
    leads = defaultdict(list)
    for question in questions:
        grades = question.grades.mean(axis=1)
        for model, lead in zip(question.models, (grades - grades.mean()).tolist(), strict=True):
            leads[model].append(lead)
    return {model: round(sum(own) / (len(own) + 5), 5) for model, own in sorted(leads.items())}


def _within(groups: Sequence[Matrix]) -> Matrix:
    return np.concatenate([group - group.mean(axis=0) for group in groups])


def _rounded(values: Matrix) -> Matrix:
    return values.round(5) + 0.0  # with no negative zero


def _rows_and_kernel(
    values: Matrix, answers: Sequence[AnswerFeatures], scaling: Matrix
) -> tuple[Matrix, Matrix]:
    """The regression's inputs for one question. The precedents come first.

    A row has each feature twice: against the precedents', and against all questions' answers.
    """
    centre, deviation, usual = scaling
    known = values[: len(answers[0].values)]
    relative = 1.5 * (values - known.mean(axis=0)) / (known.std(axis=0) + usual / 2 + 1e-3)
    relative, absolute = relative.clip(-3, 3), ((values - centre) / (deviation + 1e-3)).clip(-3, 3)
    distances = ((relative[:, None] - relative[: len(known)]) ** 2).mean(axis=2)
    # Answers share the question's difficulty, and more the more alike their texts and features.
    texts = np.vstack([VIEW_WEIGHTS.sum() * a.similarity + 0.4 * a.same_result for a in answers])
    return np.hstack([0.9 * relative, 1.1 * absolute]), 0.1 + texts + 0.3 * np.exp(-distances / 2)


def _ordinal_features(
    raw: Matrix,
    graded: GradedAnswers,
    standings: Mapping[str, float],
    similarity: Matrix,
    leave_own_out: bool = False,
) -> tuple[Matrix, Matrix]:
    """What a distribution's centre and its width are learnt from, by axis, answer and feature.

    The centre goes by the prediction and the question's ease: the precedents' mean grade, less
    their models' standing. The width goes by the prediction, whether such answers get middling
    grades or all or nothing, how far the precedents' grades differ, and how far the nearest ones
    are from the prediction.
    """
    axes, known = graded.grades.shape[1], graded.grades.T[:, None, :]
    predicted, middling = raw.T[:axes], raw.T[axes : 2 * axes]
    others = 1 - leave_own_out * np.eye(*similarity.shape)
    mean, bounded = weighted_mean(known, others), predicted.clip(0, 1)
    spread = weighted_mean(abs(known - mean[..., None]), others)
    gap = weighted_mean(abs(known - bounded[..., None]), others * np.exp(8 * similarity))
    ease = mean - weighted_mean(graded.standings(standings), others)
    return np.dstack([predicted, ease]), np.dstack([predicted, middling, spread, gap])


def _grade_curve(
    centres: Matrix, given: Matrix, models: NDArray[np.intp], variances: Matrix
) -> Curve:
    """The curve with the best kappa and the least error in each model's mean.

    It is steeper than the expected grade, which would put strong models too low and weak too high.
    """
    from scipy.optimize import minimize

    counts, surer = np.bincount(models), variances <= np.median(variances)
    usual, unit = np.array([6, -3, 0]), given.var() + 1e-3

    def loss(line: Matrix) -> float:
        errors = (grades := Curve(*line)(*centres.T)) - given
        # The squared error over the one expected by chance is 1 - kappa, near enough.
        by_chance = grades.var() + unit + errors.mean() ** 2
        whole, half = (np.bincount(models, part) ** 2 / counts for part in (errors, errors * surer))
        by_model = (whole + SURER_HALF_WEIGHT * half).sum() / unit
        prior = 0.02 * ((line - usual) ** 2).sum()
        return float((errors @ errors / by_chance + by_model + prior) / len(given))

    found = minimize(loss, usual, bounds=[(1, 20), (-20, 20), (-10, 10)], tol=1e-9)
    return Curve(*_rounded(found.x).tolist())


def nearest(similarity: Matrix) -> NDArray[np.intp]:
    """Which precedents are most like each answer, the nearest first."""
    return np.argsort(-similarity, kind="stable")[..., :NEAREST]


class Expectation(NamedTuple):
    grade: float
    """From the other answers' grades alone, and how this model's other answers fared."""
    nearest: list[CellKey]
    """The most similar graded answers to the question."""


def expected_grades(
    cases: Mapping[CellKey, Case], grades: Mapping[CellKey, float], fork: bool = False
) -> dict[CellKey, Expectation]:
    """What each grade would be expected to be, on the questions that have enough of them.

    A question with too many is checked in parts.
    """
    by_question = defaultdict(list)
    for key in sorted(grades):
        by_question[key.question].append(key)
    groups = [
        keys[start::count]
        for keys in by_question.values()
        if len(keys) >= FEWEST_PRECEDENTS and (count := -(-len(keys) // MOST_COMPARED))
        for start in range(count)
    ]
    if not groups:
        return {}
    questions = [
        GradedAnswers(
            [cases[key] for key in keys],
            [key.model for key in keys],
            np.array([[grades[key]] for key in keys]),
            classes=np.empty((len(keys), 0)),
            readings=np.empty((len(keys), 0)),
        )
        for keys in groups
    ]
    learning = Learning(questions, fork)
    likely = learning.mean_curve(0)(learning.held_out[:, 0])
    residuals, models = learning.targets[:, 0] - likely, learning.models
    # The model's mean residual on its other cells, as if it had ten more with none.
    leans = (np.bincount(models, residuals)[models] - residuals) / (np.bincount(models)[models] + 9)
    expected = iter(np.clip(likely + leans, 0, 1).tolist())
    found = {}
    for keys, own in zip(groups, learning.features, strict=True):
        others = own.similarity - 2 * np.eye(len(keys))
        for key, near in zip(keys, nearest(others)[:, : len(keys) - 1].tolist(), strict=True):
            found[key] = Expectation(next(expected), [keys[at] for at in near])
    return found
