"""Which cells wait for the grader, and in what order."""

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from statistics import fmean

from scorer.editorial.draft import Draft
from scorer.magazine.records import CellKey, Verdict
from scorer.results.gates import second_judge_problem
from scorer.results.summary import Results
from site_src.desk import notes
from site_src.desk.blinding import pseudonym
from site_src.desk.workspace import Reading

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
    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._draft = Draft(reading.magazine)
        self._begun = notes.unfinished(reading).current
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
        keys = self._reading.handles.keys() - self._reading.graded.keys()
        return self._queue(self._shuffled(keys), ())

    def _sample(self) -> Queue:
        """Only the second coder sees it: the first would know which grades get checked."""
        rules = self._reading.policy.rules.double_coding
        is_coder = rules.enabled and rules.judge == self._reading.judge
        if not is_coder or second_judge_problem(Results(self._draft.graded)):
            return Queue()
        return self._queue(self._shuffled(self._draft.sample), self._reading.graded)

    def _disagreements(self) -> Queue:
        reading = self._reading
        pairs = self._draft.results.cross_check if reading.magazine.comparisons else []
        keys = {
            CellKey(model, pair.question)
            for pair in pairs
            if pair.outcome == "disagrees"
            for model in pair.models
        }
        done = set(reading.graded)
        if reading.judge == reading.policy.rules.primary_judge:
            done &= notes.reviewed(reading).current.keys()
        return self._queue(self._shuffled(keys), done)

    def _uncertain(self) -> Queue:
        """By the primary judge's probabilities, or else those of the first judge that has any."""
        reading = self._reading
        for judge in dict.fromkeys([reading.policy.rules.primary_judge, *reading.policy.judges]):
            if judge == reading.judge or not reading.magazine.verdicts(judge):
                continue
            verdicts = reading.working.verdicts(judge).current
            if doubts := {k: doubt(v) for k, v in verdicts.items() if v.distributions}:
                keys = sorted(self._shuffled(doubts), key=lambda key: -doubts[key])
                size = max(math.ceil(UNCERTAIN_SHARE * len(keys)), FEWEST_UNCERTAIN)
                return self._queue([key for key in keys[:size] if doubts[key]], reading.graded)
        return Queue()

    def _shuffled(self, keys: Iterable[CellKey]) -> list[CellKey]:
        """A question's answers stay together, so that its reference is read once."""
        reading = self._reading
        places = {key: pseudonym(reading.secret, key) for key in reading.working.questions}
        return sorted(keys, key=lambda key: (places[key.question], reading.handles[key]))

    def _queue(self, keys: list[CellKey], done: Collection[CellKey]) -> Queue:
        """What is done leads, then what was begun, so that the work resumes where it stopped."""
        handles = self._reading.handles
        keys = sorted(keys, key=lambda key: (key not in done, key not in self._begun))
        return Queue([handles[key] for key in keys], [handles[key] for key in keys if key in done])


def doubt(verdict: Verdict) -> float:
    """The mean entropy of a verdict's distributions, each as a share of the most it could be."""
    return fmean(
        -sum(p * math.log(p) for p in shares if p > 0) / math.log(max(len(shares), 2))
        for shares in verdict.distributions.values()
    )
