"""Which cells wait for the grader, and in what order."""

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from statistics import fmean

from scorer.editorial.blinding import pseudonym
from scorer.editorial.draft import Draft
from scorer.magazine.records import CellKey, Verdict
from scorer.results.gates import second_judge_problem
from scorer.results.summary import Results
from site_src.desk.grading import reviewed, unfinished
from site_src.desk.workspace import DeskState

UNCERTAIN_SHARE, FEWEST_UNCERTAIN = 0.2, 20


@dataclass(frozen=True)
class Queue:
    """Cells by their handles."""

    cells: list[str] = field(default_factory=list)
    done: list[str] = field(default_factory=list)

    @property
    def is_open(self) -> bool:
        return len(self.done) < len(self.cells)


class Queues:
    def __init__(self, state: DeskState) -> None:
        self._state = state
        self._draft = Draft(state.magazine)
        self._begun = unfinished(state).current
        self.by_name = {
            "ungraded": self._ungraded(),
            "sample": self._sample(),
            "disagreements": self._disagreements(),
            "uncertain": self._uncertain(),
        }

    def first(self) -> str:
        """The queue to begin with: a drawn sample holds up a release, so it comes first."""
        drawn = self.by_name["sample"].is_open and self._draft.graded.manifest.draws
        names = ("sample",) if drawn else ("ungraded", "disagreements")
        return next((name for name in names if self.by_name[name].is_open), "ungraded")

    def _ungraded(self) -> Queue:
        keys = self._state.handles.keys() - self._state.graded.keys()
        return self._queue(self._shuffled(keys), ())

    def _sample(self) -> Queue:
        """Only the second coder sees it: the first would know which grades get checked."""
        rules = self._state.policy.rules.double_coding
        is_coder = rules.enabled and rules.judge == self._state.judge
        if not is_coder or second_judge_problem(Results(self._draft.graded)):
            return Queue()
        return self._queue(self._shuffled(self._draft.sample), self._state.graded)

    def _disagreements(self) -> Queue:
        state = self._state
        pairs = self._draft.results.cross_check if state.magazine.comparisons else []
        keys = {
            CellKey(model, pair.question)
            for pair in pairs
            if pair.outcome == "disagrees"
            for model in pair.models
        }
        done = set(state.graded)
        if state.judge == state.policy.rules.primary_judge:
            done &= reviewed(state).current.keys()
        return self._queue(self._shuffled(keys), done)

    def _uncertain(self) -> Queue:
        """By the primary judge's probabilities, or else those of the first judge that has any."""
        state = self._state
        for judge in dict.fromkeys([state.policy.rules.primary_judge, *state.policy.judges]):
            if judge == state.judge or not state.magazine.verdicts(judge):
                continue
            verdicts = state.working.verdicts(judge).current
            if doubts := {k: doubt(v) for k, v in verdicts.items() if v.distributions}:
                keys = sorted(self._shuffled(doubts), key=lambda key: -doubts[key])
                size = max(math.ceil(UNCERTAIN_SHARE * len(keys)), FEWEST_UNCERTAIN)
                return self._queue([key for key in keys[:size] if doubts[key]], state.graded)
        return Queue()

    def _shuffled(self, keys: Iterable[CellKey]) -> list[CellKey]:
        """A question's answers stay together, so that its reference is read once."""
        state = self._state
        places = {key: pseudonym(state.secret, key) for key in state.working.questions}
        return sorted(keys, key=lambda key: (places[key.question], state.handles[key]))

    def _queue(self, keys: list[CellKey], done: Collection[CellKey]) -> Queue:
        """What is done leads, then what was begun, so that the work resumes where it stopped."""
        handles = self._state.handles
        keys = sorted(keys, key=lambda key: (key not in done, key not in self._begun))
        return Queue([handles[key] for key in keys], [handles[key] for key in keys if key in done])


def doubt(verdict: Verdict) -> float:
    """The mean entropy of a verdict's distributions, each as a share of the most it could be."""
    return fmean(
        -sum(p * math.log(p) for p in shares if p > 0) / math.log(max(len(shares), 2))
        for shares in verdict.distributions.values()
    )
