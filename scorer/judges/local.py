"""The local judge: probabilities of every probe's choices, read from logits in one pass."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from scorer.judges.case import Probe, Prompt, Reading
from scorer.magazine.connection import Judge
from scorer.magazine.records import Usage
from scorer.models.gguf import open_model
from scorer.models.messages import Failure, Message

if TYPE_CHECKING:
    from scorer.models.gguf.model import LocalModel
    from scorer.models.gguf.native import Tokens


def read(
    prompts: Sequence[Prompt], probes: Mapping[str, Probe], judge: Judge, root: Path
) -> Iterator[tuple[int, Reading | Failure]]:
    """Each prompt's position with its reading, as they arrive."""
    if prompts:
        with open_model(judge, root) as model:
            yield from read_with(model, prompts, probes)


def prompt_tokens(model: "LocalModel", prompt: Prompt) -> "Tokens":
    """The rubric is the system's turn, so nothing in the answer's turn can pass for it."""
    return model.chat.tokens([Message("user", prompt.question + prompt.answer)], prompt.shared)


def read_with(
    model: "LocalModel", prompts: Sequence[Prompt], probes: Mapping[str, Probe]
) -> Iterator[tuple[int, Reading | Failure]]:
    """A probe opens the judge's own turn, which leaves it nothing to write but a choice."""
    from scorer.models.gguf.choices import Query

    forks = [
        model.fork([f" {choice}" for choice in probe.choices], probe.text.strip())
        for probe in probes.values()
    ]
    tokenized = enumerate(prompt_tokens(model, prompt) for prompt in prompts)
    queries = (Query((index, len(tokens)), tokens, forks) for index, tokens in tokenized)
    for (index, length), result in model.read(queries):
        if isinstance(result, Failure):
            yield index, result
        else:
            distributions = dict(zip(probes, (tuple(p.tolist()) for p in result), strict=True))
            yield index, Reading(distributions, model.provenance, Usage(input_tokens=length))
