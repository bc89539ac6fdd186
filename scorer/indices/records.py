"""What is stored and published about outside indices."""

import datetime
from typing import Annotated, Literal, Self

from pydantic import Field, NonNegativeInt, StringConstraints, model_validator

from scorer.magazine.base import Digest, Localized, Prose, Record, Slug
from scorer.magazine.documents import WebAddress

Method = Literal["logits", "generate"]
UNANSWERED = "-"


class IndexEntry(Record):
    """One model's figure on one index."""

    model: Slug
    index: Prose = Field(min_length=1)
    value: float | None = None
    """Absent where the source restricts republishing: readers get the link alone."""
    low: float | None = None
    high: float | None = None
    scale: Localized = ""
    """What the figure is measured in, such as `0–100` or `rating`."""
    date: datetime.date
    source: Prose = Field(min_length=1)
    url: WebAddress | None = None
    conditions: Localized = ""
    sitting: Digest | None = None
    """The digest of the exam sitting that the figure was computed from."""


class Sheet(Record):
    """One subject's answer sheet: a character for each question, in the order of the file."""

    keys: Annotated[str, StringConstraints(pattern=r"^[A-Z]+$")]
    chosen: Annotated[str, StringConstraints(pattern=r"^[A-Z-]+$")]
    """`-` where the reply named no choice."""

    @model_validator(mode="after")
    def _one_letter_for_each_key(self) -> Self:
        if len(self.keys) != len(self.chosen):
            raise ValueError(f"{len(self.chosen)} chosen letters for {len(self.keys)} keys")
        return self


class Sitting(Record):
    """One model on one exam. It holds neither a question's text nor a local path."""

    model: Slug
    exam: Prose
    date: datetime.date
    paper: Digest
    """A hash of the questions, choices and keys, to tell editions apart."""
    method: Method
    shots: tuple[NonNegativeInt, NonNegativeInt]
    """The fewest and the most examples that a question had before it."""
    prompt_language: str
    chain_of_thought: bool = False
    limit: NonNegativeInt | None = None
    """Only this many questions from the start of each subject were asked."""
    truncated: NonNegativeInt = 0
    """How many prompts lost their beginning to the context's length."""
    failed: NonNegativeInt = 0
    """How many questions are on no sheet, because asking them failed."""
    provenance: dict[str, str] = Field(default_factory=dict)
    sheets: dict[Prose, Sheet] = Field(min_length=1)
    """By subject."""


class Indices(Record):
    """What a site may publish."""

    entries: tuple[IndexEntry, ...] = ()
    sittings: tuple[Sitting, ...] = ()

    def of(self, model_id: str) -> list[IndexEntry]:
        return [entry for entry in self.entries if entry.model == model_id]
