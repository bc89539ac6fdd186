"""A fitted head as it is stored: plain numbers, tied to one model and one prompt."""

from collections.abc import Mapping
from pathlib import Path
from typing import Literal

from pydantic import Field, PositiveInt

from scorer.errors import AxyError
from scorer.judges.case import REFUSAL
from scorer.judges.rubric import OVERALL
from scorer.magazine.base import Digest, Record
from scorer.magazine.connection import Judge
from scorer.magazine.policy import Axis
from scorer.magazine.records import Refusal
from scorer.magazine.store import Store
from scorer.magazine.text import slug


class Readout(Record):
    """A linear map from the pooled states at one depth, with a row of weights for each output."""

    depth: PositiveInt
    penalty: float
    """The ridge penalty that cross-validation chose."""
    weights: tuple[tuple[float, ...], ...]
    bias: tuple[float, ...]


class Head(Record):
    format: Literal[1]
    model_sha256: Digest
    prompt: str
    """A hash of the prompt and the pooling."""
    reads_reference: bool = False
    """A head that learnt without references is never shown one."""
    overall: Readout | None = None
    """From pairs: the log odds of one share of the points, for every axis alike."""
    axes: dict[str, Readout] = Field(default_factory=dict)
    """From verdicts: each axis's level, by its position."""
    scales: dict[str, PositiveInt] = Field(default_factory=dict)
    """The number of levels that each axis had."""
    refusal: Readout | None = None
    """The logits of `refusal_classes`."""
    refusal_classes: tuple[Refusal, ...] = ()
    questions: tuple[str, ...] = ()
    """Hashes of the questions that it learnt from, so that a study can tell if it meets them."""

    @property
    def parts(self) -> dict[str, Readout]:
        parts = {OVERALL: self.overall, **self.axes, REFUSAL: self.refusal}
        return {key: readout for key, readout in parts.items() if readout}

    @property
    def depths(self) -> list[int]:
        return sorted({readout.depth for readout in self.parts.values()})

    def check_axes(self, axes: Mapping[str, Axis]) -> None:
        if not (self.overall or self.axes):
            raise AxyError(
                "This judge learnt refusal classes only, so it cannot score an answer. "
                "Fit one that does both: `axy fit PAIRS REFUSALS --judge J --name N`."
            )
        if self.axes and self.scales != {k: len(axis.grading_levels) for k, axis in axes.items()}:
            raise AxyError("This judge was fitted under other axes or levels; run `axy fit` again.")


def _file(digest: str) -> str:
    return f"content/heads/{slug(digest)}.json"


def save_head(store: Store, head: Head) -> None:
    store.write(_file(head.digest), head.line() + b"\n")


def load_head(judge: Judge, root: Path) -> Head:
    name = _file(judge.head or "")
    heads = Store(root).read_lines(name, Head)
    if [head.digest for head in heads] != [judge.head]:
        raise AxyError(f"{name} is missing or was changed; restore it, or run `axy fit` again.")
    return heads[0]
