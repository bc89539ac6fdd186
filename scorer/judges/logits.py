"""The GGUF judge: probabilities of every probe's choices, read from logits in one pass."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, NamedTuple

from scorer.judges.case import Judgement, Preference
from scorer.judges.judge import CasePairs, Cases, Compared, Graded
from scorer.judges.rubric import Probe, Prompt, RubricJudge
from scorer.magazine.records import Usage
from scorer.models.messages import Failure, Message
from scorer.models.runner import Runner

if TYPE_CHECKING:
    from scorer.models.gguf.model import LocalModel
    from scorer.models.gguf.native import Tokens

_WINNER = Probe("The better answer (A, B, or C for a tie) is", ("A", "B", "C"))


class Reading(NamedTuple):
    distributions: dict[str, tuple[float, ...]]
    """The probabilities of each probe's choices."""
    provenance: dict[str, str]
    usage: Usage


Readings = Iterator[tuple[int, Reading | Failure]]


class LogitJudge(RubricJudge):
    reading = "logits"

    def _grade(self, cases: Cases, runner: Runner) -> Graded:
        rubric = self.rubric
        prompts = {index: rubric.prompt(case) for index, case in cases.items()}
        for index, read in self._read(prompts, rubric.probes(), runner):
            if isinstance(read, Failure):
                yield index, read
            else:
                found = Judgement.of(
                    rubric.axes, read.distributions, provenance=read.provenance, usage=read.usage
                )
                yield index, rubric.on_given_axes(found)

    def _compare(self, pairs: CasePairs, runner: Runner) -> Compared:
        prompts = {index: self.pairwise_rubric.pair_prompt(*pair) for index, pair in pairs.items()}
        for index, read in self._read(prompts, {"winner": _WINNER}, runner):
            if isinstance(read, Failure):
                yield index, read
            else:
                first, second, tie = read.distributions["winner"]
                lead = first - second if tie < max(first, second) else 0
                yield index, Preference.by(lead, read.provenance)

    def _read(
        self, prompts: Mapping[int, Prompt], probes: Mapping[str, Probe], runner: Runner
    ) -> Readings:
        return runner.with_local_model(
            self.settings, prompts, lambda model: read_probes(model, prompts, probes)
        )


def prompt_tokens(model: "LocalModel", prompt: Prompt) -> "Tokens":
    """The rubric is the system's turn, so nothing in the answer's turn can pass for it."""
    return model.chat.tokens([Message("user", prompt.question + prompt.answer)], prompt.shared)


def read_probes(
    model: "LocalModel", prompts: Mapping[int, Prompt], probes: Mapping[str, Probe]
) -> Readings:
    """A probe opens the judge's own turn, which leaves it nothing to write but a choice."""
    from scorer.models.gguf.choices import Query

    forks = [
        model.fork([f" {choice}" for choice in probe.choices], probe.text.strip())
        for probe in probes.values()
    ]
    by_question = sorted(prompts, key=lambda index: prompts[index].question)
    tokenized = ((index, prompt_tokens(model, prompts[index])) for index in by_question)
    queries = (Query((index, len(tokens)), tokens, forks) for index, tokens in tokenized)
    for (index, length), result in model.read(queries):
        if isinstance(result, Failure):
            yield index, result
        else:
            distributions = dict(zip(probes, (tuple(p.tolist()) for p in result), strict=True))
            yield index, Reading(distributions, model.provenance, Usage(input_tokens=length))
