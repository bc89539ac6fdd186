"""A frozen episode: the manifest that `release` writes, and the records that it names."""

import datetime
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Final, Literal, Self, TypeVar

from pydantic import Field, PositiveInt

from scorer.errors import Problems
from scorer.magazine.base import Digest, Record, Slug
from scorer.magazine.cell import Cell, link_cells, prompts_hash
from scorer.magazine.documents import Model, NameLookup, Question
from scorer.magazine.policy import Policy
from scorer.magazine.records import (
    REFUSALS,
    Answer,
    CellKey,
    Comparison,
    PendingOverride,
    Refusal,
    Verdict,
)

R = TypeVar("R", Answer, Verdict, Comparison)
# Of new episodes. It rises when a reader of the last format could not check the new one.
FORMAT: Final = 2


class PoolEntry(Record):
    """A cell's entry in the draw for double coding."""

    model: Slug
    question: Slug
    answer: str


class Draw(Record):
    """The pool from which a sample was drawn before the episode was complete."""

    episode: PositiveInt
    pool: tuple[PoolEntry, ...]


class CodedCell(Record):
    model: Slug
    question: Slug
    first: dict[str, PositiveInt]
    second: dict[str, PositiveInt]
    first_refusal: Refusal = "none"
    second_refusal: Refusal = "none"
    gap: float = 0
    """The second judge's points less the first's, where the coding has newcomers."""

    @property
    def key(self) -> CellKey:
        return CellKey(self.model, self.question)


class Coding(Record):
    """Two judges' levels for a drawn sample. It outlives the axes that it was made under."""

    episode: PositiveInt
    first_judge: str
    second_judge: str
    scales: dict[str, int]
    """Each axis's number of levels."""
    cells: tuple[CodedCell, ...]
    earlier: tuple[CodedCell, ...] = ()
    """Cells of earlier samples whose verdicts are in force. They count toward chance alone."""
    newcomers: tuple[Slug, ...] = ()
    """The sample's models that the last episode lacked, each tested for a leaning coder."""
    trial: str | None = None
    """For a trial of new wording, a hash of that wording. A trial never meets the gate."""


class Override(Record):
    """The editor's level for one axis of one answer, whatever a judge says."""

    model: Slug
    question: Slug
    answer: str
    axis: str
    """An axis's id, or `refusal`, whose levels are the classes in the order of REFUSALS."""
    level: PositiveInt
    reason: str = ""
    """Given for one made before the release. A later one has its correction's reason."""

    @property
    def key(self) -> CellKey:
        return CellKey(self.model, self.question)

    @classmethod
    def all_of(cls, pending: PendingOverride) -> list[Self]:
        shared = pending.model_dump(include={"model", "question", "answer", "reason"})
        return [cls(**shared, axis=axis, level=level) for axis, level in pending.levels.items()]

    def scale(self, policy: Policy) -> int:
        """How many levels its axis has under a policy."""
        return len(REFUSALS) if self.axis == "refusal" else policy.scales.get(self.axis, 0)


class Correction(Record):
    reason: str = Field(min_length=1)
    credit: str = ""


class Reveal(Record):
    """Proof that a public question was already sealed in an earlier episode."""

    question: Slug
    salt: str
    episode: PositiveInt


class DriftGap(Record):
    """A model's public mean less its private mean in a category.

    Format 2 publishes no numbers: those of two episodes would give away a private cell's score.
    """

    model: Slug
    category: str
    gap: float | None = None
    low: float | None = None
    high: float | None = None
    public: PositiveInt
    private: PositiveInt
    flagged: bool
    confirmed: bool


class Manifest(Record):
    format: Literal[1, 2]
    """An episode is checked under the rules of the format that it was released in."""
    episode: Slug
    number: PositiveInt
    revision: PositiveInt = 1
    date: datetime.date
    previous: Digest | None = None
    """The digest of the revision before this one, or of the last episode as it then stood."""
    draft: bool = False
    imported_from: str | None = None
    correction: Correction | None = None
    """Why this revision exists. What it moved follows from the revision before."""

    policy: Policy
    rubrics: dict[str, str] = Field(default_factory=dict)
    """The source of each rubric that produced a verdict here."""
    models: tuple[Model, ...]
    questions: tuple[Question, ...]
    first_released: dict[str, datetime.date] = Field(default_factory=dict)

    answers: dict[str, Digest] = Field(default_factory=dict)
    """By `model/question`, with `#n` added for a repeat."""
    verdicts: dict[str, Digest] = Field(default_factory=dict)
    second_verdicts: dict[str, Digest] = Field(default_factory=dict)
    comparisons: dict[str, Digest] = Field(default_factory=dict)
    """By `model/model/question`."""
    overrides: tuple[Override, ...] = ()

    draws: tuple[Draw, ...] = ()
    coding: Coding | None = None
    """The double coding in force: this episode's, or the last one if no cell is new."""
    failed_codings: tuple[Coding, ...] = ()
    """Earlier attempts for this episode: those that failed, and trials."""
    rejudged: tuple[str, ...] = ()
    """Cells that corrections judged again, which the next episode's pool counts as new."""

    seals: tuple[Digest, ...] = ()
    """A salted hash of each private question."""
    reveals: tuple[Reveal, ...] = ()
    drift: tuple[DriftGap, ...] = ()
    waivers: dict[Literal["double_coding", "drift"], Annotated[str, Field(min_length=1)]] = Field(
        default_factory=dict
    )
    """Why the episode goes without a check. The cross-check's waiver is in the policy."""

    @property
    def title(self) -> str:
        revision = f", revision {self.revision}" if self.revision > 1 else ""
        return f"episode {self.episode}{revision}"

    @cached_property
    def prompts_hashes(self) -> dict[str, str]:
        """By question."""
        questions = {question.id: question for question in self.questions}
        return {key: prompts_hash(question, questions) for key, question in questions.items()}


def listing(records: Iterable[Answer | Verdict | Comparison]) -> dict[str, str]:
    return dict(sorted((record.place, record.digest) for record in records))


@dataclass(frozen=True, eq=False)
class Snapshot(NameLookup):
    manifest: Manifest
    answers: Mapping[CellKey, Answer]
    repeats: tuple[Answer, ...]
    verdicts: Mapping[CellKey, Verdict]
    second_verdicts: dict[CellKey, Verdict]
    comparisons: tuple[Comparison, ...]

    @property
    def policy(self) -> Policy:
        return self.manifest.policy

    @cached_property
    def models(self) -> dict[str, Model]:  # type: ignore[override]
        return {model.id: model for model in self.manifest.models}

    @cached_property
    def questions(self) -> dict[str, Question]:  # type: ignore[override]
        return {question.id: question for question in self.manifest.questions}

    @cached_property
    def cells(self) -> dict[CellKey, Cell]:
        return link_cells(self.answers, self.questions)


def resolve(manifest: Manifest, records: Mapping[str, Record]) -> Snapshot:
    """Join a manifest to its records, which are given by digest."""
    problems: list[str] = []

    def named(listed: dict[str, str], kind: type[R]) -> list[R]:
        found = []
        for key, digest in listed.items():
            record = records.get(digest)
            if type(record) is kind and record.place == key:
                found.append(record)
            else:
                what = kind.__name__.lower()
                problems.append(f"the {what} for {key} (digest {digest[:12]}) changed or is gone")
        return found

    answers = named(manifest.answers, Answer)
    snapshot = Snapshot(
        manifest,
        answers={answer.key: answer for answer in answers if not answer.repeat},
        repeats=tuple(answer for answer in answers if answer.repeat),
        verdicts={verdict.key: verdict for verdict in named(manifest.verdicts, Verdict)},
        second_verdicts={v.key: v for v in named(manifest.second_verdicts, Verdict)},
        comparisons=tuple(named(manifest.comparisons, Comparison)),
    )
    if problems:
        raise Problems(
            f"Released records of {manifest.title} changed with no correction. "
            "Restore them, then use `axy correct`",
            problems,
        )
    return snapshot
