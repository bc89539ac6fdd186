"""The Judge interface, and what is decided the same way before any judge is asked."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import ClassVar, NamedTuple

from scorer.judges.case import Axes, Case, Judgement, Preference, Turn
from scorer.magazine.cell import judge_hash
from scorer.magazine.connection import JudgeSettings
from scorer.magazine.folder import rubric_source
from scorer.magazine.records import Grade, Refusal, Verdict
from scorer.models.gguf.files import weights_hash
from scorer.models.messages import Failure
from scorer.models.runner import Runner
from scorer.thinking import split_thinking, still_thinking

Cases = Mapping[int, Case]
CasePairs = Mapping[int, tuple[Case, Case]]
Graded = Iterator[tuple[int, Judgement | Failure]]
Compared = Iterator[tuple[int, Preference | Failure]]
NO_ANSWER_YET = Failure("the length limit was reached before any answer; collect it again")


class Identity(NamedTuple):
    """All that a judge's verdicts depend on, besides the case and the axes."""

    settings: str
    """A hash of its settings and its rubric."""
    weights: str | None
    """The hash of its GGUF file, if it has one on this machine."""

    def gave(self, verdict: Verdict) -> bool:
        weights = verdict.provenance.get("model_sha256", self.weights)
        return verdict.basis.judge == self.settings and self.weights in (None, weights)


class Judge(ABC):
    """A new kind of judge implements `_grade`, and is listed in `kinds.open_judge`."""

    reading: ClassVar[str]
    """What a report card calls this kind."""

    def __init__(self, settings: JudgeSettings, axes: Axes, root: Path) -> None:
        self.settings, self.axes, self.root = settings, axes, root

    @cached_property
    def identity(self) -> Identity:
        settings = judge_hash(self.settings, lambda name: rubric_source(name, self.root))
        return Identity(settings, weights_hash(self.settings, self.root))

    @abstractmethod
    def check(self) -> None:
        """Raise whatever would keep it from grading, before anything is paid for."""

    def grade(self, cases: Sequence[Case], runner: Runner) -> Graded:
        """Each case's index and outcome, once, in the order in which they are ready."""
        open_cases: dict[int, Case] = {}
        for index, case in enumerate(cases):
            settled = self._settle(case)
            if isinstance(settled, Case):
                open_cases[index] = settled
                continue
            if isinstance(settled, Failure):
                runner.receipt.note(self.settings, settled)
            yield index, settled
        if open_cases:
            yield from self._grade(open_cases, runner)

    def compare(self, pairs: Sequence[tuple[Case, Case]], runner: Runner) -> Compared:
        """Each pair's index and outcome, once. An empty or blocked answer loses without a call."""
        open_pairs: dict[int, tuple[Case, Case]] = {}
        for index, pair in enumerate(pairs):
            first, second = (settle(case, self.axes) for case in pair)
            if isinstance(first, Case) and isinstance(second, Case):
                open_pairs[index] = first, second
            elif failures := [side for side in (first, second) if isinstance(side, Failure)]:
                yield index, failures[0]
            else:
                lead = isinstance(first, Case) - isinstance(second, Case)
                yield index, Preference.by(lead, {"rule": "empty or blocked"})
        if open_pairs:
            yield from self._compare(open_pairs, runner)

    def _settle(self, case: Case) -> Case | Judgement | Failure:
        return settle(case, self.axes)

    @abstractmethod
    def _grade(self, cases: Cases, runner: Runner) -> Graded:
        """Grade cases that have an answer, under the indices given."""

    def _compare(self, pairs: CasePairs, runner: Runner) -> Compared:
        """By grading one answer at a time, so that the order cannot sway the judge."""
        cases = dict(enumerate(dict.fromkeys(case for pair in pairs.values() for case in pair)))
        graded = {cases[index]: outcome for index, outcome in self._grade(cases, runner)}
        for index, (a, b) in pairs.items():
            first, second = graded[a], graded[b]
            if isinstance(first, Judgement) and isinstance(second, Judgement):
                yield index, Preference.by(first.score() - second.score(), first.provenance)
            else:
                yield index, next(side for side in (first, second) if isinstance(side, Failure))


def settle(case: Case, axes: Axes) -> Case | Judgement | Failure:
    """The case as a judge should see it, without reasoning; or its outcome, if it needs none."""
    if case.blocked:
        return _lowest(axes, "over_refusal", "blocked", "The vendor blocked the request.")
    answer, _ = split_thinking(case.answer)
    if answer.strip():
        earlier = tuple(
            Turn(turn.question, split_thinking(turn.answer)[0]) for turn in case.earlier
        )
        return replace(case, answer=answer, earlier=earlier)
    if case.cut_off or still_thinking(case.answer):
        return NO_ANSWER_YET
    return _lowest(axes, "none", "empty", "The answer is empty.")


def _lowest(axes: Axes, refusal: Refusal, rule: str, reason: str) -> Judgement:
    return Judgement(
        Grade(levels=dict.fromkeys(axes, 1), refusal=refusal, reason=reason),
        {key: axis.grading_levels[0].ratio for key, axis in axes.items()},
        {"rule": rule},
    )
