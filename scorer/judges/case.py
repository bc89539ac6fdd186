"""What any judge is given and what it gives back. None of it needs a magazine."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, Self

from scorer.magazine.policy import Axis
from scorer.magazine.records import REFUSALS, FactMark, Grade, Usage
from scorer.models.messages import Image

REFUSAL = "refusal"
"""The key of the refusal class, beside those of the axes."""
Winner = Literal["first", "second", "tie"]
Axes = Mapping[str, Axis]


class Turn(NamedTuple):
    question: str
    answer: str


@dataclass(frozen=True)
class Case:
    """An answer to be judged. It does not say who wrote it."""

    question: str
    answer: str
    reference: str = ""
    facts: tuple[str, ...] = ()
    earlier: tuple[Turn, ...] = ()
    images: tuple[Image, ...] = ()
    """Those of every turn."""
    valid_on: datetime.date | None = None
    sensitive: bool = False
    private: bool = False
    blocked: bool = False
    cut_off: bool = False


@dataclass(frozen=True)
class Judgement:
    grade: Grade
    ratios: Mapping[str, float]
    """Each axis from 0 to 1, before rounding to a level: a distribution's mean, if there is one."""
    provenance: dict[str, str] = field(default_factory=dict)
    usage: Usage | None = None

    @classmethod
    def of(
        cls,
        axes: Axes,
        distributions: Mapping[str, Sequence[float]],
        written: Grade | None = None,
        provenance: dict[str, str] | None = None,
        usage: Usage | None = None,
    ) -> Self:
        """From what a judge wrote, the probabilities of its levels, or both.

        Where an axis has a distribution, its level is the one nearest the mean position.
        """
        classes = distributions.get(REFUSAL, (1.0,))
        given = written or Grade(refusal=REFUSALS[classes.index(max(classes))])
        kept = {key: tuple(round(p, 4) for p in shares) for key, shares in distributions.items()}
        levels, ratios = {}, {}
        for key, axis in axes.items():
            if key in kept:
                mean = sum(position * p for position, p in enumerate(kept[key], 1)) / sum(kept[key])
                levels[key] = int(mean + 0.5)
                shares = zip(axis.grading_levels, distributions[key], strict=True)
                ratios[key] = sum(level.ratio * p for level, p in shares)
            else:
                levels[key] = given.levels[key]
                ratios[key] = axis.grading_levels[levels[key] - 1].ratio
        grade = given.replace(levels=levels, distributions=kept)
        return cls(grade, ratios, provenance or {}, usage)

    def with_facts(self, facts: tuple[FactMark, ...]) -> Self:
        return replace(self, grade=self.grade.replace(facts=facts))

    def score(self) -> float:
        """The mean of the ratios, from 0 to 100, without weights or any refusal rule."""
        return 100 * sum(self.ratios.values()) / len(self.ratios)


@dataclass(frozen=True)
class Preference:
    winner: Winner
    provenance: dict[str, str] = field(default_factory=dict)
    usage: Usage | None = None

    @classmethod
    def by(cls, lead: float, provenance: dict[str, str]) -> Self:
        """From how far the first answer is ahead of the second."""
        return cls("first" if lead > 0 else "second" if lead < 0 else "tie", provenance)
