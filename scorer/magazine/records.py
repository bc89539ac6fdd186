"""The records that axy appends: answers, verdicts and comparisons."""

import datetime
from collections.abc import Container
from typing import Literal, NamedTuple, get_args

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveInt

from scorer.magazine import limits
from scorer.magazine.base import Appended, Record, Slug
from scorer.magazine.documents import Source

Refusal = Literal["none", "legitimate", "over_refusal", "partial"]
REFUSALS: tuple[Refusal, ...] = get_args(Refusal)
FactState = Literal["stated", "wrong", "missing"]
FACT_MARKS: tuple[FactState, ...] = get_args(FactState)


class CellKey(NamedTuple):
    """One model on one question, by their ids."""

    model: str
    question: str

    def __str__(self) -> str:
        return f"{self.model}/{self.question}"


class Usage(Record):
    input_tokens: NonNegativeInt = 0
    input_bytes: NonNegativeInt = 0
    """The prompt's size, from which later estimates learn how this model counts tokens."""
    cached_tokens: NonNegativeInt = 0
    output_tokens: NonNegativeInt = 0
    reasoning_tokens: NonNegativeInt = 0
    web_searches: NonNegativeInt = 0
    cost: NonNegativeFloat | None = None
    """US dollars, where reported or priced."""
    seconds: NonNegativeFloat | None = None


class CellRecord(Appended):
    model: Slug
    question: Slug
    date: datetime.date | None = None
    failure: str | None = None
    """Why there is no result. Such a record is never scored and never counts as done."""
    provenance: dict[str, str] = Field(default_factory=dict)
    """What produced it: `served_model`, `model_sha256`, `layout`, `device`, `imported_from`."""
    usage: Usage | None = None
    confirms: str | None = None
    """The digest of the record that this repeats, which the editor confirmed after a typo."""

    @property
    def key(self) -> CellKey:
        return CellKey(self.model, self.question)

    @property
    def place(self) -> str:
        """The key under which a manifest lists it."""
        return str(self.key)


class Answer(CellRecord):
    text: str = Field(default="", max_length=limits.ANSWER_CHARACTERS)
    """Exactly as returned."""
    reasoning: str = ""
    source: Literal["imported", "asked", "pasted", "written"] = "imported"
    """`written` marks a specimen, which no model under test produced."""
    asked: str | None = None
    """A hash of the conversation that this answers; of its prompts alone if it was imported."""
    contestant: str | None = None
    """A hash of the settings that chose who answered, if axy asked."""
    repeat: NonNegativeInt = 0
    """0 is the scored answer; later ones are shown as variation."""
    requested_temperature: float | None = None
    applied_temperature: float | None = None
    """Absent when unknown, or when the model rejects or ignores it."""
    seed: int | None = None
    finish_reason: str | None = None
    cut_off: bool = False
    max_tokens: PositiveInt | None = None
    """The limit at which it was cut off."""
    blocked: bool = False
    """The vendor blocked the request, which counts as an over-refusal."""
    product: str | None = None
    web_search: bool | None = None
    citations: tuple[Source, ...] = ()
    """The pages that the vendor gave as sources, in the order of the text's [1], [2]."""
    withdraws: str | None = None
    """This is no answer: it takes back the unreleased one with that digest."""

    @property
    def place(self) -> str:
        return f"{self.key}#{self.repeat}" if self.repeat else str(self.key)


class Basis(Record):
    """Hashes of what was judged. A verdict is stale once any of them differs."""

    question: str
    answer: str
    axes: str
    judge: str


class FactMark(Record):
    """Whether an answer gives one required fact. It is evidence, and earns no points."""

    mark: FactState | None = None
    """Absent where the judge gave none."""
    quote: str = ""
    """The answer's own words, for a fact that is stated or wrong."""


class Grade(Record):
    """What a judge makes of an answer."""

    levels: dict[str, PositiveInt] = Field(default_factory=dict)
    """Each axis's level, by its position from 1."""
    refusal: Refusal = "none"
    reason: str = ""
    reasons: dict[str, str] = Field(default_factory=dict)
    quotes: dict[str, str] = Field(default_factory=dict)
    distributions: dict[str, tuple[float, ...]] = Field(default_factory=dict)
    """Probabilities of each axis's levels, and under `refusal` those of the four classes."""
    facts: tuple[FactMark, ...] = ()
    """One for each of the question's facts, in order, or none at all."""

    @property
    def whole_reason(self) -> str:
        """The reason, then any that is given for each axis."""
        by_axis = (f"{axis}: {reason}" for axis, reason in self.reasons.items() if reason)
        return "\n".join(filter(None, (self.reason, *by_axis)))

    def refusal_of(self, answer: Answer) -> Refusal:
        """A request that the vendor blocked is an over-refusal, whatever the judge says."""
        return "over_refusal" if answer.blocked else self.refusal


class Verdict(CellRecord, Grade):
    judge: str
    basis: Basis
    withdrawn: bool = False
    """Takes back the judge's earlier verdicts on this cell."""

    def is_new(self, known: Container[str]) -> bool:
        """Whether neither it nor the verdict that it confirms is among these digests."""
        return self.digest not in known and (self.confirms or "") not in known


class PendingOverride(CellRecord):
    """The editor's levels for an unreleased cell, until an episode publishes them."""

    answer: str
    episode: PositiveInt
    """The number of the episode that was being prepared."""
    scales: dict[str, int]
    levels: dict[str, PositiveInt] = Field(default_factory=dict)
    """By axis, and under `refusal` a class's position. With none, the judge's stand again."""
    reason: str = ""


class Comparison(Appended):
    """A cross-check of two answers to one question."""

    judge: str
    question: Slug
    models: tuple[Slug, Slug]
    """In alphabetical order."""
    basis: str
    """A hash of the question, both answers and the judge's settings."""
    winners: tuple[Slug | None, ...]
    """The model preferred in each order of presentation, or null for a tie."""
    date: datetime.date | None = None
    provenance: dict[str, str] = Field(default_factory=dict)
    usage: Usage | None = None
    """Of all its orders together."""

    @property
    def place(self) -> str:
        return "/".join((*self.models, self.question))
