"""Where a study runs: which judges it can name, and where each answer's score is kept."""

import time
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path

from scorer.judges.case import Case
from scorer.judges.grading import grade
from scorer.magazine import yaml_files
from scorer.magazine.base import Record
from scorer.magazine.connection import Judge
from scorer.magazine.folder import Magazine, rubric_source
from scorer.magazine.paths import TEMPLATES
from scorer.magazine.policy import Policy
from scorer.magazine.store import Store
from scorer.magazine.text import fingerprint
from scorer.models.gguf.files import cache_folder, fetch_source, find_source
from scorer.models.messages import Failure
from scorer.models.runner import Runner
from scorer.progress import claim, track
from scorer.studies.pairs import case_key


class Scored(Record):
    """A judge's result for one answer, which is named by its hash."""

    case: str
    ratios: dict[str, float]
    levels: dict[str, int]
    cost: float | None = None
    seconds: float
    """The time since the result before, so that the sum is the run's, however concurrent."""


@dataclass
class Scores:
    done: dict[Case, Scored] = field(default_factory=dict)
    unreadable: int = 0
    left: int = 0
    """Answers that were never sent, or that the judge could not be reached for."""


class Bench:
    """A magazine's policy and its untracked .axy/; elsewhere the starter's and the user's cache."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.magazine = Magazine(root) if (root / "scoring.yaml").exists() else None
        if self.magazine:
            self.policy, self._store = self.magazine.policy, self.magazine.store
        else:
            starter = yaml_files.read(TEMPLATES / "starter/scoring.yaml", "the starter policy")
            self.policy, self._store = starter.parse(Policy), Store(cache_folder().parent)

    def rubric_hash(self, judge: Judge) -> str | None:
        return None if judge.head else fingerprint(rubric_source(judge.rubric, self.root))

    def exact(self, result: Scored) -> float:
        """A score from 0 to 100 under the default weights, before rounding to levels."""
        return sum(w * result.ratios[key] for key, w in self.policy.default_weights.items())

    def rounded(self, result: Scored) -> float:
        return sum(
            weight * self.policy.axes[key].grading_levels[result.levels[key] - 1].ratio
            for key, weight in self.policy.default_weights.items()
        )

    def log_name(self, judge: Judge, dry_run: bool) -> str:
        """A name that changes with anything that a score depends on. Fetches a local model."""
        weights = None
        if judge.kind == "gguf":
            source = (find_source if dry_run else fetch_source)(judge, self.root)
            weights = source and source.sha256
        ratios = [[lv.ratio for lv in axis.grading_levels] for axis in self.policy.axes.values()]
        axes = [self.policy.axis_wording(), ratios]
        return f"study-{fingerprint(judge.settings(), self.rubric_hash(judge), axes, weights)}"

    def score(self, cases: Sequence[Case], judge: Judge, label: str, runner: Runner) -> Scores:
        """Judge the cases that have no result yet, and save each as it arrives."""
        name = self.log_name(judge, runner.dry_run)
        log = f".axy/studies/{name}.jsonl"
        with nullcontext() if runner.dry_run else claim(self._store, [name]):
            kept = {result.case: result for result in self._store.read_lines(log, Scored)}
            scores = Scores({case: kept[key] for case in cases if (key := case_key(case)) in kept})
            todo = sorted(set(cases) - scores.done.keys(), key=lambda c: (c.question, c.answer))
            outcomes = grade(todo, judge, self.policy.axes, runner)
            clock = time.perf_counter()
            for index, outcome in track(outcomes, len(todo), label):
                if runner.dry_run or (isinstance(outcome, Failure) and outcome.kind != "final"):
                    scores.left += 1
                elif isinstance(outcome, Failure):
                    scores.unreadable += 1
                else:
                    before, clock = clock, time.perf_counter()
                    billed = outcome.usage if judge.kind != "gguf" else None
                    scores.done[todo[index]] = result = Scored(
                        case=case_key(todo[index]),
                        ratios=dict(outcome.ratios),
                        levels=outcome.grade.levels,
                        cost=billed.cost if billed else 0.0,
                        seconds=round(clock - before, 4),
                    )
                    self._store.append(log, [result])
        return scores
