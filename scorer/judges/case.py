"""What any judge is given and what it gives back. None of it needs a magazine."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from scorer.magazine.records import Grade, Usage
from scorer.models.messages import Image

REFUSAL = "refusal"
"""The key of the refusal class, beside those of the axes."""
Winner = Literal["first", "second", "tie"]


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


class Prompt(NamedTuple):
    """A rubric filled in, in three parts that fewer and fewer cases share."""

    shared: str
    question: str
    answer: str


class Probe(NamedTuple):
    """A label that opens the judge's reply, and the choices that may follow it."""

    text: str
    choices: tuple[str, ...]


@dataclass(frozen=True)
class Reading:
    """Probabilities of levels by axis id, and under `refusal` those of the four classes."""

    distributions: Mapping[str, tuple[float, ...]]
    provenance: dict[str, str] = field(default_factory=dict)
    usage: Usage | None = None


@dataclass(frozen=True)
class Judgement:
    grade: Grade
    ratios: Mapping[str, float]
    """Each axis from 0 to 1, before rounding to a level: a distribution's mean, if there is one."""
    provenance: dict[str, str] = field(default_factory=dict)
    usage: Usage | None = None

    def score(self, weights: Mapping[str, float] | None = None) -> float:
        """The weighted mean of the ratios, from 0 to 100, without any refusal rule."""
        weights = weights or dict.fromkeys(self.ratios, 1.0)
        total = sum(weight * self.ratios[axis] for axis, weight in weights.items())
        return 100 * total / sum(weights.values())


@dataclass(frozen=True)
class Preference:
    winner: Winner
    provenance: dict[str, str] = field(default_factory=dict)
