"""The GGUF judge: probabilities of every probe's choices, read from logits in one pass."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from scorer.judges.case import Judgement, Preference
from scorer.judges.fact_marks import mark_facts, match_facts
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
    distributions: list[tuple[float, ...]]
    """The probabilities of each probe's choices."""
    provenance: dict[str, str]
    usage: Usage


Probed = Mapping[int, tuple[Prompt, Sequence[Probe]]]
Readings = Iterator[tuple[int, Reading | Failure]]


class LogitJudge(RubricJudge):
    reading = "logits"

    def _grade(self, cases: Cases, runner: Runner) -> Graded:
        rubric = self.rubric
        probes = rubric.probes()
        matches = {index: match_facts(case, rubric.facts(case)) for index, case in cases.items()}
        asked = {}
        for index, case in cases.items():
            doubts = [rubric.fact_probe(m.fact) for m in matches[index] if m.is_doubtful]
            asked[index] = rubric.prompt(case), [*probes.values(), *doubts]
        for index, read in self._read(asked, runner):
            if isinstance(read, Failure):
                yield index, read
                continue
            levels = dict(zip(probes, read.distributions, strict=False))
            found = Judgement.of(rubric.axes, levels, provenance=read.provenance, usage=read.usage)
            agreed = (yes for yes, _ in read.distributions[len(probes) :])
            yield index, rubric.on_given_axes(found.with_facts(mark_facts(matches[index], agreed)))

    def _compare(self, pairs: CasePairs, runner: Runner) -> Compared:
        rubric = self.pairwise_rubric
        asked = {index: (rubric.pair_prompt(*pair), [_WINNER]) for index, pair in pairs.items()}
        for index, read in self._read(asked, runner):
            if isinstance(read, Failure):
                yield index, read
            else:
                [(first, second, tie)] = read.distributions
                lead = first - second if tie < max(first, second) else 0
                yield index, Preference.by(lead, read.provenance)

    def _read(self, asked: Probed, runner: Runner) -> Readings:
        return runner.with_local_model(
            self.settings, asked, lambda model: read_probes(model, asked)
        )


def prompt_tokens(model: "LocalModel", prompt: Prompt, question: str = "") -> "Tokens":
    """The rubric is the system's turn, so nothing in the answer's turn can pass for it."""
    turn = Message("user", prompt.question + prompt.answer + question)
    return model.chat.tokens([turn], prompt.shared)


def read_probes(model: "LocalModel", asked: Probed) -> Readings:
    """The probes fork after the answer, and each leaves the judge nothing to write but a choice."""
    from scorer.models.gguf.choices import Fork, Query
    from scorer.models.gguf.tree import common_length

    @cache
    def fork(label: str, choices: tuple[str, ...]) -> Fork:
        return model.fork([f" {choice}" if label else choice for choice in choices], label)

    def query(index: int) -> Query[tuple[int, int]]:
        prompt, probes = asked[index]
        whole = {q: prompt_tokens(model, prompt, q) for q in {probe.question for probe in probes}}
        first = whole[probes[0].question]
        shared = min(common_length(first, tokens) for tokens in whole.values())
        forks = [fork(p.text, p.choices).after(whole[p.question][shared:]) for p in probes]
        return Query((index, len(first)), first[:shared], forks)

    by_question = sorted(asked, key=lambda index: asked[index][0].question)
    for (index, length), result in model.read(map(query, by_question)):
        if isinstance(result, Failure):
            yield index, result
        else:
            distributions = [tuple(shares.tolist()) for shares in result]
            yield index, Reading(distributions, model.provenance, Usage(input_tokens=length))
