"""Predicting an answer's grades from its precedents: the graded answers to the same question.

Nothing here reads a file, or knows who wrote an answer. A grade is a share of its scale, 0 to 1.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from pydantic import NonNegativeInt

from scorer.judges.case import Case
from scorer.judges.evidence import VIEW_WEIGHTS, Evidence, Precedents, common_grams, flags_of
from scorer.judges.substance import Flags, Grams
from scorer.magazine.base import Record
from scorer.magazine.records import CellKey
from scorer.stats import grouped_regression as regression
from scorer.stats.grouped_regression import Matrix

FEWEST_PRECEDENTS = 3
NEAREST = 3
FIGURES_PRIOR = 0.25
"""What the reference's figures are taken to be worth on grounding, before any grade is seen."""
LEAST_PENALTY = 0.05
"""Padding costs something even where the grades did not mind it."""
LARGEST_STRETCH = 1.5
MARGIN = 1.08


class Graded(NamedTuple):
    """One question's precedents."""

    cases: Sequence[Case]
    targets: Matrix
    """By answer: its grade on each axis, and then 1 or 0 for each class that is to be learnt."""
    readings: Matrix | None = None
    """By answer: what a local model makes of it, as further features."""


@dataclass(frozen=True)
class Prediction:
    values: Matrix
    """By answer and target."""
    variances: Matrix
    evidence: Evidence


Numbers = tuple[float, ...]


class Calibration(Record):
    """From the regression's output for one target to a prediction and its variance."""

    slope: float
    intercept: float
    mean: float
    stretch: float
    variance: Numbers

    def value(self, raw: Matrix) -> Matrix:
        likely = (1 + np.tanh((self.slope * raw + self.intercept) / 2)) / 2
        stretched: Matrix = self.mean + self.stretch * (likely - self.mean)
        return stretched.clip(0, 1)


class Predictor(Record):
    """What is learnt across questions. It holds no text, and nothing of any one answer."""

    axes: NonNegativeInt
    """How many of the targets are axes."""
    grounding: NonNegativeInt
    """The axis that goes most with the reference's figures."""
    common: tuple[int, ...]
    scaling: tuple[Numbers, Numbers, Numbers]
    """Each feature's mean, its deviation, and its deviation within a question."""
    weights: tuple[Numbers, ...]
    penalties: tuple[Numbers, ...]
    calibrations: tuple[Calibration, ...]

    @cached_property
    def _arrays(self) -> tuple[Flags, Matrix, Matrix, Matrix]:
        common = flags_of(np.array(self.common, np.uint32))
        return common, np.array(self.scaling), np.array(self.weights), np.array(self.penalties)

    def predict(
        self, graded: Graded, cases: Sequence[Case], readings: Matrix | None = None
    ) -> Prediction:
        common, scaling, weights, penalties = self._arrays
        grades = graded.targets[:, : self.axes]
        precedents = Precedents(graded.cases, grades.mean(axis=1), common)
        known, new = precedents.own, precedents.examine(cases)
        features = np.vstack([_joined(known, graded.readings), _joined(new, readings)])
        count = len(graded.cases)
        rows, kernel = _rows(features, np.vstack([known.similarity, new.similarity]), scaling)
        targets = graded.targets - _fixed_part(known) @ penalties
        raw = regression.predict(weights, rows[:count], targets, rows[count:], kernel)
        raw += _fixed_part(new) @ penalties
        values = np.column_stack(
            [c.value(r) for c, r in zip(self.calibrations, raw.T, strict=True)]
        )
        values[:, self.grounding] *= 1 - new.altered.sum(axis=1)
        doubts = _doubts(values, graded.targets.std(axis=0), new.similarity.max(axis=1))
        variances = np.einsum("atd,td->at", doubts, [c.variance for c in self.calibrations])
        return Prediction(values, variances, new)


def learn(
    questions: Sequence[Graded], axes: int, common: Grams
) -> tuple[Predictor, list[Prediction]]:
    """Also each precedent's prediction from all the others, without the stretch."""
    from scipy.optimize import nnls

    flags = flags_of(common)
    evidence = [Precedents(q.cases, q.targets[:, :axes].mean(axis=1), flags).own for q in questions]
    features = [_joined(e, q.readings) for e, q in zip(evidence, questions, strict=True)]
    stacked, targets = np.vstack(features), np.vstack([q.targets for q in questions])
    scaling = _rounded(np.array([stacked.mean(0), stacked.std(0), _within(features).std(0)]))
    rows, kernels = zip(
        *(_rows(f, e.similarity, scaling) for f, e in zip(features, evidence, strict=True)),
        strict=True,
    )
    grounding = _grounding(evidence, [q.targets[:, :axes] for q in questions])

    # The regression is linear in its targets, so one fit serves whatever the penalties come to.
    fixed = np.vstack([_fixed_part(each) for each in evidence])
    width = targets.shape[1]
    weights, held_out = regression.fit(np.vstack(rows), kernels, np.hstack([targets, fixed]))
    surprise = fixed - held_out[:, width:]
    penalties = np.zeros((fixed.shape[1], width))
    for axis in range(axes):
        residuals = targets[:, axis] - held_out[:, axis]
        penalties[1:, axis] = LEAST_PENALTY + np.minimum(nnls(surprise[:, 1:], residuals)[0], 0.3)
    penalties[0, grounding] = FIGURES_PRIOR
    penalties = _rounded(penalties)
    raw = held_out[:, :width] + surprise @ penalties

    ends = np.cumsum([len(q.cases) for q in questions])[:-1]
    spreads = np.vstack([np.tile(q.targets.std(axis=0), (len(q.cases), 1)) for q in questions])
    nearest = np.concatenate([(e.similarity * (1 - np.eye(len(e.found)))).max(1) for e in evidence])
    calibrations = [
        _calibrate(raw[:, at], targets[:, at], spreads[:, at], nearest, at < axes)
        for at in range(width)
    ]
    predictor = Predictor(
        axes=axes,
        grounding=grounding,
        common=common.tolist(),
        scaling=scaling.tolist(),
        weights=_rounded(weights[:, :width] - weights[:, width:] @ penalties).tolist(),
        penalties=penalties.tolist(),
        calibrations=tuple(calibrations),
    )
    likely = np.column_stack(
        [c.replace(stretch=1).value(r) for c, r in zip(calibrations, raw.T, strict=True)]
    )
    return predictor, [
        Prediction(v, v, e) for v, e in zip(np.split(likely, ends), evidence, strict=True)
    ]


def _joined(evidence: Evidence, readings: Matrix | None) -> Matrix:
    return evidence.features if readings is None else np.hstack([evidence.features, readings])


def _within(groups: Sequence[Matrix]) -> Matrix:
    return np.concatenate([group - group.mean(axis=0) for group in groups])


def _rounded(values: Matrix) -> Matrix:
    return values.round(5) + 0.0


def _rows(features: Matrix, similarity: Matrix, scaling: Matrix) -> tuple[Matrix, Matrix]:
    """Features on their own and against the precedents', which come first; and the kernel."""
    centre, deviation, usual = scaling
    known = features[: similarity.shape[1]]
    relative = 1.5 * (features - known.mean(axis=0)) / (known.std(axis=0) + usual / 2 + 1e-3)
    rows = np.clip(np.hstack([relative, (features - centre) / (deviation + 1e-3)]), -3, 3)
    relative = rows[:, : len(centre)]
    distances = ((relative[:, None] - relative[: len(known)]) ** 2).mean(axis=2)
    return rows, 0.1 + VIEW_WEIGHTS.sum() * similarity + 0.3 * np.exp(-distances / 2)


def _fixed_part(evidence: Evidence) -> Matrix:
    return np.column_stack([evidence.found, -evidence.padding])


def _grounding(evidence: Sequence[Evidence], grades: Sequence[Matrix]) -> int:
    """The first axis, unless another clearly goes more with the figures."""
    found, levels = _within([each.found for each in evidence]), _within(grades)
    fit = found @ levels / (np.linalg.norm(found) * np.linalg.norm(levels, axis=0) + 1e-9)
    fit[0] += 0.1
    return int(fit.argmax())


def _doubts(values: Matrix, spread: Matrix, nearest: Matrix) -> Matrix:
    """What the squared error grows with: a middling grade, split precedents, and no near one."""
    middling = values * (1 - values)
    terms = 1.0, middling, spread**2, middling * spread, middling * (1 - nearest[:, None])
    return np.stack(np.broadcast_arrays(*terms), axis=-1)


def _calibrate(
    raw: Matrix, given: Matrix, spread: Matrix, nearest: Matrix, is_axis: bool
) -> Calibration:
    """Regression draws in toward the mean, so an axis is spread out again like its grades."""
    from scipy.optimize import least_squares, nnls

    def curve(line: Matrix) -> Calibration:
        slope, intercept = line.round(5)
        return Calibration(slope=slope, intercept=intercept, mean=0, stretch=1, variance=())

    def errors(line: Matrix) -> Matrix:
        return np.append(
            (1 + np.tanh((line[0] * raw + line[1]) / 2)) / 2 - given, 0.02 * (line - (4, -2))
        )

    found = curve(least_squares(errors, (4, -2), bounds=([1, -np.inf], np.inf)).x)
    likely = found.value(raw)
    if is_axis:
        stretch = np.clip(MARGIN * given.std() / (likely.std() + 1e-9), 1, LARGEST_STRETCH)
        found = found.replace(mean=round(likely.mean(), 5), stretch=round(stretch, 5))
    values = found.value(raw)
    doubts = _doubts(values[:, None], spread[:, None], nearest)[:, 0]
    return found.replace(variance=_rounded(nnls(doubts, (values - given) ** 2)[0]).tolist())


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
        Graded([cases[key] for key in keys], np.array([[grades[key]] for key in keys]))
        for keys in groups
    ]
    _, predictions = learn(questions, 1, common_grams(q.cases for q in questions))
    found: dict[CellKey, Expectation] = {}
    for keys, prediction in zip(groups, predictions, strict=True):
        for key, value, row in zip(
            keys, prediction.values[:, 0], prediction.evidence.similarity, strict=True
        ):
            order = [at for at in np.argsort(-row, kind="stable") if keys[at] != key]
            found[key] = Expectation(
                value, tuple((keys[at], float(row[at])) for at in order[:NEAREST])
            )
    residuals = defaultdict(list)
    for key, each in found.items():
        residuals[key.model].append(grades[key] - each.grade)

    def with_lean(key: CellKey, grade: float) -> float:
        own = residuals[key.model]
        lean = (sum(own) - (grades[key] - grade)) / (len(own) + 9)
        return float(min(max(grade + lean, 0), 1))

    return {key: each._replace(grade=with_lean(key, each.grade)) for key, each in found.items()}
