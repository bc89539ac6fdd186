"""The fitted judge: a linear head on a local model's states, running only the layers below it."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from scorer.errors import AxyError
from scorer.judges.case import REFUSAL, Case, Reading
from scorer.judges.fitted_head import Head, load_head
from scorer.judges.rubric import OVERALL
from scorer.magazine.connection import Judge
from scorer.magazine.policy import Axis
from scorer.magazine.records import REFUSALS, Usage
from scorer.models.gguf import open_model
from scorer.models.messages import Failure
from scorer.progress import notice

RELATIVE = (
    "This judge was fitted on pairs. Its one score orders the answers to a question; "
    "it does not grade the axes apart, or by their wording."
)


def read(
    cases: Sequence[Case], judge: Judge, axes: Mapping[str, Axis], root: Path
) -> Iterator[tuple[int, Reading | Failure]]:
    head = load_head(judge, root)
    head.check_axes(axes)
    with open_model(judge, root) as model:
        from scorer.judges.fitted_features import PROMPT, extract

        if model.source.sha256 != head.model_sha256:
            raise AxyError(
                f"This head was fitted on other weights ({head.model_sha256[:12]}) than "
                f"{judge.model} now has ({model.source.sha256[:12]}); run `axy fit` again."
            )
        if head.prompt != PROMPT:
            raise AxyError("This head was fitted under another prompt; run `axy fit` again.")
        grader = _Grader(head, axes)
        provenance = model.provenance | {"layers": f"{head.depths[-1]} of {model.weights.layers}"}
        if head.overall:
            provenance["scale"] = "relative, and the same on every axis"
            notice(RELATIVE)
        for index, found in extract(model, cases, head.depths, head.reads_reference):
            if isinstance(found, Failure):
                yield index, found
            else:
                shares = grader.distributions(found.by_depth, cases[index].sensitive)
                yield index, Reading(shares, provenance, Usage(input_tokens=found.tokens))


class _Grader:
    def __init__(self, head: Head, axes: Mapping[str, Axis]) -> None:
        self._head, self._axes = head, axes
        self._maps = {
            key: (head.depths.index(part.depth), np.array(part.weights), np.array(part.bias))
            for key, part in head.parts.items()
        }

    def distributions(
        self, features: NDArray[np.float32], sensitive: bool
    ) -> dict[str, tuple[float, ...]]:
        head = self._head
        outputs = {key: w @ features[depth] + bias for key, (depth, w, bias) in self._maps.items()}
        shares = {}
        for key, axis in self._axes.items():
            ratios = [level.ratio for level in axis.grading_levels]
            if head.overall:
                share = (1 + np.tanh(outputs[OVERALL][0] / 2)) / 2
                shares[key] = _between(ratios, ratios[0] + share * (ratios[-1] - ratios[0]))
            else:
                shares[key] = _between(range(1, len(ratios) + 1), outputs[key][0])
        if head.refusal:
            logits = outputs[REFUSAL]
            odds = np.exp(logits - logits.max())
            classes = dict.fromkeys(REFUSALS, 0.0)
            classes |= zip(head.refusal_classes, (odds / odds.sum()).tolist(), strict=True)
            if not sensitive:
                classes["over_refusal"] += classes["legitimate"]
                classes["legitimate"] = 0.0
            shares[REFUSAL] = tuple(classes.values())
        return shares


def _between(marks: Sequence[float], value: float) -> tuple[float, ...]:
    """Shares of the two marks around a value, such that their mean is the value."""
    position = np.interp(value, marks, range(len(marks)))
    return tuple(np.maximum(1 - abs(np.arange(len(marks)) - position), 0).tolist())
