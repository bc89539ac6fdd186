"""How well the two coders agree, and whether that passes the gate."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from scorer.magazine.policy import Rules
from scorer.magazine.snapshot import CodedCell, Coding
from scorer.rounding import half_up
from scorer.stats.kappa import Kappa, confusion, mean_difference, quadratic_kappa

FULL_REFUSALS = ("legitimate", "over_refusal")
LEAN_POINTS = 5
FEWEST_FOR_LEAN = 3  # cells on each side


class Lean(NamedTuple):
    """The second coder's points less the first's on a new model, beyond that gap on the others."""

    gap: float
    low: float
    high: float

    @property
    def fails(self) -> bool:
        return self.low > LEAN_POINTS or self.high < -LEAN_POINTS


class LevelPair(NamedTuple):
    axis: str
    first: int
    second: int


@dataclass(frozen=True)
class Agreement:
    coding: Coding
    pooled: Kappa
    """With chance taken from the coding's earlier cells too, as are those of `axes`."""
    axes: dict[str, Kappa]
    plain: Kappa
    """The pooled kappa of the sample alone."""
    leans: dict[str, Lean]
    """By new model."""
    confusion: dict[str, list[list[int]]]
    """By axis: the first judge's levels down, the second's across."""
    junk: int
    """Cells left out because a coder called them a full refusal or zeroed them throughout."""
    junk_agreed: int
    """How many of those both coders called so."""
    disputed: tuple[CodedCell, ...]
    """The counted cells on which the coders differ, the furthest apart first."""
    shortfalls: tuple[str, ...]

    @property
    def passed(self) -> bool:
        return not self.shortfalls

    def is_undefined(self, axes: Iterable[str]) -> bool:
        """Whether the pooled kappa, or that of any of these axes, is undefined."""
        return any(k.value is None for k in (self.pooled, *(self.axes[axis] for axis in axes)))

    def causes(self) -> tuple[list[tuple[str, float]], list[tuple[LevelPair, float]]]:
        """The share of the disagreement due to each question and pair of levels, largest first."""
        questions: dict[str, float] = defaultdict(float)
        pairs: dict[LevelPair, float] = defaultdict(float)
        total = sum(_distance(cell, self.coding) for cell in self.disputed)
        for cell in self.disputed:
            for pair, distance in differences(cell, self.coding).items():
                questions[cell.question] += distance / total
                pairs[pair] += distance / total
        return (
            sorted(questions.items(), key=itemgetter(1), reverse=True),
            sorted(pairs.items(), key=itemgetter(1), reverse=True),
        )


def differences(cell: CodedCell, coding: Coding) -> dict[LevelPair, float]:
    """Where the coders differ, each with its weight in kappa."""
    pairs = (LevelPair(axis, cell.first[axis], cell.second[axis]) for axis in coding.scales)
    return {
        pair: ((pair.first - pair.second) / (coding.scales[pair.axis] - 1)) ** 2
        for pair in pairs
        if pair.first != pair.second
    }


def _distance(cell: CodedCell, coding: Coding) -> float:
    return sum(differences(cell, coding).values())


def measure(coding: Coding, rules: Rules) -> Agreement:
    scales, level = coding.scales, rules.confidence_interval.level
    calls = [_junk_calls(cell, coding) for cell in coding.cells]
    cells = [cell for cell, junk in zip(coding.cells, calls, strict=True) if not junk]
    counted = [*cells, *(cell for cell in coding.earlier if not _junk_calls(cell, coding))]
    levels = [[(cell.first[axis], cell.second[axis]) for axis in scales] for cell in counted]
    first, second = np.array(levels, np.int64).reshape(-1, len(scales), 2).transpose(2, 0, 1)
    n, sizes = len(cells), list(scales.values())
    pooled = quadratic_kappa(first, second, sizes, level, n)
    axes = {
        axis: quadratic_kappa(first[:, [i]], second[:, [i]], [size], level, n)
        for i, (axis, size) in enumerate(scales.items())
    }
    leans = dict(_leans(counted, coding.newcomers))
    shortfalls = [*_low_kappas(pooled, axes, rules), *_leaning(leans, coding)]
    # Setting junk apart must not hide that the coders disagree on what is junk.
    if (one_sided := calls.count(1)) > n:
        shortfalls.append(
            f"only one coder calls {one_sided} of {len(coding.cells)} cells refused or all zero"
        )
    disputed = (cell for cell in cells if cell.first != cell.second)
    return Agreement(
        coding,
        pooled,
        axes,
        plain=quadratic_kappa(first[:n], second[:n], sizes, level),
        leans=leans,
        confusion={
            axis: confusion(first[:n, i], second[:n, i], size)
            for i, (axis, size) in enumerate(scales.items())
        },
        junk=len(calls) - n,
        junk_agreed=calls.count(2),
        disputed=tuple(sorted(disputed, key=lambda cell: _distance(cell, coding), reverse=True)),
        shortfalls=tuple(shortfalls),
    )


def _junk_calls(cell: CodedCell, coding: Coding) -> int:
    """How many of the coders called the cell a full refusal or zeroed it throughout."""
    # On a lone pass-or-fail axis a zero is the judgement itself, and nothing else would be left.
    zeroes_are_junk = list(coding.scales.values()) != [2]
    return sum(
        refusal in FULL_REFUSALS or (zeroes_are_junk and set(levels.values()) == {1})
        for levels, refusal in (
            (cell.first, cell.first_refusal),
            (cell.second, cell.second_refusal),
        )
    )


def _low_kappas(pooled: Kappa, axes: dict[str, Kappa], rules: Rules) -> Iterator[str]:
    gate = rules.double_coding
    demands = [("pooled kappa", pooled, gate.minimum_kappa)] + [
        (f"{axis}'s kappa", axes[axis], minimum)
        for axis, minimum in gate.minimum_axis_kappa.items()
        if axis in axes
    ]
    for name, kappa, minimum in demands:
        if kappa.value is None:
            yield f"{name} is undefined"
        elif kappa.value < minimum:
            yield f"{name} is {half_up(kappa.value, '.3f')}, under {minimum:g}"


def _leans(cells: Sequence[CodedCell], newcomers: Iterable[str]) -> Iterator[tuple[str, Lean]]:
    for model in newcomers:
        own = [cell.gap for cell in cells if cell.model == model]
        others = [cell.gap for cell in cells if cell.model != model]
        if min(len(own), len(others)) >= FEWEST_FOR_LEAN:
            yield model, Lean(*(round(value, 6) for value in mean_difference(own, others)))


def _leaning(leans: dict[str, Lean], coding: Coding) -> Iterator[str]:
    for model, lean in leans.items():
        if lean.fails:
            gap, low, high = (half_up(value, "+.1f") for value in lean)
            yield (
                f"a coder leans: against '{coding.first_judge}', '{coding.second_judge}' gives "
                f"{model} {gap} points ({low} to {high}) beyond what it gives the other models"
            )
