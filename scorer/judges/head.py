"""The head judge: a linear map from a local model's states, running only the layers below it."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeVar

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, PositiveInt

from scorer.errors import AxyError
from scorer.judges.case import REFUSAL, Judgement
from scorer.judges.judge import Cases, Graded, Judge
from scorer.judges.rubric import OVERALL
from scorer.magazine import paths
from scorer.magazine.base import Digest, Record
from scorer.magazine.records import REFUSALS, Refusal, Usage
from scorer.magazine.store import Store
from scorer.models.messages import Failure
from scorer.models.runner import Runner
from scorer.progress import notice

if TYPE_CHECKING:
    from scorer.models.gguf.model import LocalModel

Stored = TypeVar("Stored", bound=Record)
RELATIVE = (
    "This judge was fitted on pairs. Its one score orders the answers to a question; "
    "it does not grade the axes apart, or by their wording."
)


class Readout(Record):
    """A linear map from the pooled states at one depth, with a row of weights for each output."""

    depth: PositiveInt
    penalty: float
    """The ridge penalty that cross-validation chose."""
    weights: tuple[tuple[float, ...], ...]
    bias: tuple[float, ...]


class Head(Record):
    """Plain numbers, tied to one model and one prompt."""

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


def save_fitted(store: Store, record: Record, private: bool = False) -> None:
    store.write(paths.fitted(paths.area(private), record.digest), record.line() + b"\n")


def load_fitted(kind: type[Stored], digest: str, root: Path, private: bool = False) -> Stored:
    name = paths.fitted(paths.area(private), digest)
    found = Store(root).read_lines(name, kind)
    if [record.digest for record in found] != [digest]:
        raise AxyError(f"{name} is missing or was changed; restore it, or run `axy fit` again.")
    return found[0]


class HeadJudge(Judge):
    reading = "head"

    @cached_property
    def head(self) -> Head:
        return load_fitted(Head, self.settings.head or "", self.root)

    def check(self) -> None:
        head, scales = self.head, {key: len(a.grading_levels) for key, a in self.axes.items()}
        if not (head.overall or head.axes):
            raise AxyError(
                "This judge learnt refusal classes only, so it cannot score an answer. "
                "Fit one that does both: `axy fit PAIRS REFUSALS --judge J --name N`."
            )
        if head.axes and head.scales != scales:
            raise AxyError("This judge was fitted under other axes or levels; run `axy fit` again.")

    def _grade(self, cases: Cases, runner: Runner) -> Graded:
        self.check()
        return runner.with_local_model(self.settings, cases, lambda model: self._read(model, cases))

    def _read(self, model: "LocalModel", cases: Cases) -> Graded:
        from scorer.judges.hidden_states import PROMPT, extract

        head, indices, listed = self.head, list(cases), list(cases.values())
        if model.source.sha256 != head.model_sha256:
            raise AxyError(
                f"This head was fitted on other weights ({head.model_sha256[:12]}) than "
                f"{self.settings.model} now has ({model.source.sha256[:12]}); run `axy fit` again."
            )
        if head.prompt != PROMPT:
            raise AxyError("This head was fitted under another prompt; run `axy fit` again.")
        provenance = model.provenance | {"layers": f"{head.depths[-1]} of {model.weights.layers}"}
        if head.overall:
            provenance["scale"] = "relative, and the same on every axis"
            notice(RELATIVE)
        for at, found in extract(model, listed, head.depths, head.reads_reference):
            if isinstance(found, Failure):
                yield indices[at], found
            else:
                shares = self._distributions(found.by_depth, listed[at].sensitive)
                usage = Usage(input_tokens=found.tokens)
                yield indices[at], Judgement.of(self.axes, shares, None, provenance, usage)

    @cached_property
    def _maps(self) -> dict[str, tuple[int, NDArray[np.float64], NDArray[np.float64]]]:
        """Each readout's position among the depths, its weights and its bias."""
        return {
            key: (self.head.depths.index(part.depth), np.array(part.weights), np.array(part.bias))
            for key, part in self.head.parts.items()
        }

    def _distributions(
        self, features: NDArray[np.float32], sensitive: bool
    ) -> dict[str, tuple[float, ...]]:
        head = self.head
        outputs = {key: w @ features[depth] + bias for key, (depth, w, bias) in self._maps.items()}
        shares = {}
        for key, axis in self.axes.items():
            ratios = [level.ratio for level in axis.grading_levels]
            if head.overall:
                share = (1 + np.tanh(outputs[OVERALL][0] / 2)) / 2
                shares[key] = _between(ratios, ratios[0] + share * (ratios[-1] - ratios[0]))
            else:
                shares[key] = _between(range(1, len(ratios) + 1), outputs[key][0])
        if head.refusal:
            logits = outputs[REFUSAL]
            odds = np.exp(logits - logits.max())
            shares[REFUSAL] = tuple(refusal_shares(head.refusal_classes, odds, sensitive).tolist())
        return shares


def refusal_shares(
    classes: Sequence[Refusal], weights: NDArray[np.float64], sensitive: bool
) -> NDArray[np.float64]:
    """Weights of some classes, as shares of all. Only a sensitive question may be refused."""
    counted = ["over_refusal" if c == "legitimate" and not sensitive else c for c in classes]
    shares = weights @ np.equal.outer(counted, REFUSALS)
    return np.asarray(shares / shares.sum(axis=-1, keepdims=True))


def _between(marks: Sequence[float], value: float) -> tuple[float, ...]:
    """Shares of the two marks around a value, such that their mean is the value."""
    position = np.interp(value, marks, range(len(marks)))
    return tuple(np.maximum(1 - abs(np.arange(len(marks)) - position), 0).tolist())
