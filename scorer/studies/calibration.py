"""Measuring a grid of judges, rubrics and readings against the votes in a file."""

import datetime
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from pathlib import Path
from typing import Literal, NamedTuple

from scorer.errors import AxyError
from scorer.judges.case import Case, Judgement
from scorer.judges.head import HeadJudge
from scorer.judges.judge import Judge
from scorer.judges.kinds import open_judge
from scorer.magazine import paths
from scorer.magazine.base import Record
from scorer.magazine.cell import rubric_of
from scorer.magazine.connection import JudgeSettings
from scorer.magazine.folder import Magazine, rubric_source, starter_policy
from scorer.magazine.store import Store
from scorer.magazine.text import fingerprint
from scorer.models.gguf.files import cache_folder, weights_hash
from scorer.models.messages import Failure
from scorer.models.names import resolve_name
from scorer.models.runner import Runner, Work
from scorer.studies import records, report_card
from scorer.studies.pairs import (
    TIE,
    VotedPair,
    case_key,
    distinct_cases,
    question_key,
    sample,
    vote_by,
)
from scorer.studies.records import Caveat, DataSet, Estimate, Study

RECORDED = "recorded"
SCALE = (0.0, 100.0)


class Scored(Record):
    """A judge's result for one answer, which is named by its hash."""

    case: str
    ratios: dict[str, float]
    levels: dict[str, int]
    cost: float | None = None
    seconds: float
    """The time since the result before, so that the sum is the run's, however concurrent."""


class Lab:
    """Where a study runs: a magazine's policy and its .axy/, or the starter's and the cache."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.magazine = Magazine(root) if paths.is_magazine(root) else None
        if self.magazine:
            self.policy, self.store = self.magazine.policy, self.magazine.store
        else:
            self.policy, self.store = starter_policy(), Store(cache_folder().parent)

    def rubric_hash(self, judge: JudgeSettings) -> str | None:
        rubric = rubric_of(judge)
        return rubric and fingerprint(rubric_source(rubric, self.root))

    def exact(self, result: Scored) -> float:
        """A score from 0 to 100 under the default weights, before rounding to levels."""
        return sum(w * result.ratios[key] for key, w in self.policy.default_weights.items())

    def rounded(self, result: Scored) -> float:
        return sum(
            weight * self.policy.axes[key].grading_levels[result.levels[key] - 1].ratio
            for key, weight in self.policy.default_weights.items()
        )

    def log_name(self, judge: JudgeSettings, dry_run: bool) -> str:
        """A name that changes with anything that a score depends on. Fetches a local model."""
        weights = weights_hash(judge, self.root, fetch=not dry_run)
        ratios = [[lv.ratio for lv in axis.grading_levels] for axis in self.policy.axes.values()]
        axes = [self.policy.axis_wording(), ratios]
        return f"study-{fingerprint(judge.settings(), self.rubric_hash(judge), axes, weights)}"


class StudyScoring(Work[Case, Judgement]):
    """A judge's score for each answer, kept in a log from which a stopped study resumes."""

    def __init__(self, lab: Lab, cases: Sequence[Case], judge: Judge, title: str, log: str) -> None:
        self.label, self.store, self.locks = f"Judging with {title}", lab.store, [log]
        self.cases, self.judge, self.log = cases, judge, paths.run_log(f"studies/{log}")
        self.done: dict[Case, Scored] = {}
        self.unreadable = 0

    @property
    def left(self) -> int:
        """Answers that were never sent, or that the judge could not be reached for."""
        return len(self.cases) - len(self.done) - self.unreadable

    def missing(self) -> list[Case]:
        kept = {result.case: result for result in self.store.read_lines(self.log, Scored)}
        self.done = {case: kept[key] for case in self.cases if (key := case_key(case)) in kept}
        return sorted(set(self.cases) - self.done.keys(), key=lambda c: (c.question, c.answer))

    def attempt(
        self, items: Sequence[Case], runner: Runner
    ) -> Iterator[tuple[Case, Judgement | Failure]]:
        self._clock = time.perf_counter()
        return ((items[index], outcome) for index, outcome in self.judge.grade(items, runner))

    def save(self, item: Case, outcome: Judgement | Failure) -> None:
        if isinstance(outcome, Failure):
            self.unreadable += outcome.kind == "final"
            return
        before, self._clock = self._clock, time.perf_counter()
        billed = None if self.judge.settings.is_local else outcome.usage
        self.done[item] = Scored(
            case=case_key(item),
            ratios=dict(outcome.ratios),
            levels=outcome.grade.levels,
            cost=billed.cost if billed else 0.0,
            seconds=round(self._clock - before, 4),
        )
        self.store.append(self.log, [self.done[item]])


@dataclass(frozen=True)
class Grid:
    """Without rubrics or readings, each judge keeps its own."""

    judges: Sequence[str] = ()
    rubrics: Sequence[str] = ()
    readings: Sequence[str] = ()
    limit: int | None = None
    seed: int = 0


class StudyRun(NamedTuple):
    study: Study
    votes: report_card.Votes
    left: int = 0
    """Answers still to be judged."""


class Effect(NamedTuple):
    """The change in accuracy from one run to another, on the pairs that both judged."""

    of: Literal["model", "rubric", "reading", "both"]
    before: Study
    after: Study
    change: Estimate
    pairs: int


@dataclass(frozen=True)
class Calibration:
    data_set: DataSet
    votes: int
    """All those in the file, ties included."""
    pairs: list[VotedPair]
    """The decided ones that were taken on."""
    runs: list[StudyRun]

    @property
    def finished(self) -> bool:
        return all(run.study.figures and not run.left for run in self.runs)

    @property
    def baseline(self) -> records.PairFigures | None:
        return report_card.pair_figures(self.pairs, [pair.longer for pair in self.pairs])

    def effects(self) -> Iterator[Effect]:
        """Every change of one thing, and every change of both model and rubric from the first."""
        for before, after in combinations(self.runs, 2):
            kind = _what_changed(before.study, after.study)
            wanted = kind != "both" or before is self.runs[0]
            if (
                kind
                and wanted
                and (gain := report_card.gain(self.pairs, before.votes, after.votes))
            ):
                yield Effect(kind, before.study, after.study, *gain)


def _what_changed(a: Study, b: Study) -> Literal["model", "rubric", "reading", "both"] | None:
    same_rubric = a.rubric == b.rubric or not (a.rubric and b.rubric)
    if a.judge != b.judge:
        return "model" if same_rubric else "both"
    if a.reading == b.reading:
        return "rubric"
    return "reading" if same_rubric else None


def calibrate(
    lab: Lab, votes: Sequence[VotedPair], data_set: DataSet, grid: Grid, runner: Runner
) -> Calibration:
    """Run every row of the grid. A magazine keeps the finished studies of its own judges."""
    if not (decided := [pair for pair in votes if pair.vote != TIE]):
        raise AxyError("The file has no pair with a winner, so there is nothing to agree with")
    pairs = sample(decided, grid.limit, grid.seed)
    rows = list(dict(_rows(lab, grid, pairs, runner.dry_run)).values())
    blank = Study(
        judge=RECORDED,
        reading="recorded",
        data_set=data_set,
        date=datetime.date.today(),
        sampled_from=len(decided) if len(pairs) < len(decided) else None,
    )
    runs = []
    for judge_id, judge in rows:
        if judge is None:
            runs.append(_recorded(blank, pairs))
            continue
        runs.append(run := _measured(lab, blank.replace(judge=judge_id), judge, pairs, runner))
        complete = run.study.figures and not run.left and not runner.dry_run
        if complete and lab.magazine and judge_id in lab.policy.judges:
            records.save(lab.magazine, run.study)
    return Calibration(data_set, len(votes), pairs, runs)


def _rows(
    lab: Lab, grid: Grid, pairs: Sequence[VotedPair], dry_run: bool
) -> Iterator[tuple[str, tuple[str, Judge | None]]]:
    """Each row under a key that repeats share, checked before the first call is paid for."""
    judges = dict(lab.policy.judges)
    for name in grid.judges or [lab.policy.rules.primary_judge]:
        if name == RECORDED:
            if all(pair.recorded is None for pair in pairs):
                raise AxyError(
                    "The file holds no recorded verdicts: it needs score_a and score_b, "
                    "or a column of winners such as gpt4_winner"
                )
            yield name, (name, None)
            continue
        judge_id, judge = resolve_name(name, lab.root, judges)
        judges[judge_id] = judge
        if judge.kind == "manual":
            raise AxyError(
                f"'{judge_id}' is a manual judge. Put its scores in the file as score_a and "
                "score_b, and use `--judge recorded`."
            )
        for settings in _variants(open_judge(judge, lab.policy.axes, lab.root), grid):
            variant = open_judge(settings, lab.policy.axes, lab.root)
            variant.check()
            yield f"{judge_id} {lab.log_name(settings, dry_run)}", (judge_id, variant)


def _variants(judge: Judge, grid: Grid) -> Iterator[JudgeSettings]:
    """A fitted judge has no rubric, and only a local judge has a choice of readings."""
    settings, own = judge.settings, judge.reading
    if not rubric_of(settings):
        yield settings
        return
    readings = grid.readings if settings.is_local else ()
    for rubric, reading in product(grid.rubrics or [settings.rubric], readings or [own]):
        yield settings.replace(
            rubric=rubric, reading=settings.reading if reading == own else reading
        )


def _recorded(study: Study, pairs: Sequence[VotedPair]) -> StudyRun:
    scores: dict[Case, float] = {}
    for pair in pairs:
        scores |= zip((pair.a, pair.b), pair.scores or (), strict=False)
    votes = [pair.recorded for pair in pairs]
    # The file does not state the scale: take the smallest usual one that holds every score.
    low, high = min([0.0, *scores.values()]), max([0.0, *scores.values()])
    top = next(top for top in (1.0, 5.0, 10.0, 100.0, high) if top >= high)
    study = study.replace(answers=len(distinct_cases(pairs)), unreadable=votes.count(None))
    return StudyRun(_with_figures(study, pairs, votes, list(scores.values()), (low, top)), votes)


def _measured(
    lab: Lab, study: Study, judge: Judge, pairs: Sequence[VotedPair], runner: Runner
) -> StudyRun:
    study = study.replace(
        settings=judge.settings.settings(),
        rubric=(rubric := rubric_of(judge.settings)),
        rubric_hash=lab.rubric_hash(judge.settings),
        axes_hash=rubric and lab.policy.axis_wording(),
        reading=judge.reading,
    )
    cases = distinct_cases(pairs)
    log = lab.log_name(judge.settings, runner.dry_run)
    runner.run(scored := StudyScoring(lab, cases, judge, study.title, log))
    scores = {case: lab.exact(result) for case, result in scored.done.items()}
    rounded = {case: lab.rounded(result) for case, result in scored.done.items()}
    costs = [result.cost for result in scored.done.values()]
    seconds = sum(result.seconds for result in scored.done.values())
    study = study.replace(
        answers=len(cases),
        unreadable=scored.unreadable,
        cost=None if None in costs else round(sum(filter(None, costs), 0.0), 6),
        seconds_per_answer=round(seconds / len(scores), 4) if scores else None,
        caveats=tuple(_head_caveats(judge, cases)),
    )
    votes = _votes(pairs, scores)
    study = _with_figures(study, pairs, votes, list(scores.values()), SCALE)
    if study.figures and (coarse := report_card.pair_figures(pairs, _votes(pairs, rounded))):
        study = study.replace(figures=study.figures.replace(rounded_accuracy=coarse.accuracy))
    return StudyRun(study, votes, scored.left)


def _votes(pairs: Sequence[VotedPair], scores: Mapping[Case, float]) -> report_card.Votes:
    return [
        vote_by(scores[pair.a], scores[pair.b]) if pair.a in scores and pair.b in scores else None
        for pair in pairs
    ]


def _head_caveats(judge: Judge, cases: Sequence[Case]) -> Iterator[Caveat]:
    if isinstance(judge, HeadJudge):
        if not set(judge.head.questions).isdisjoint(map(question_key, cases)):
            yield "seen_in_fitting"
        if judge.head.overall:
            yield "one_score_for_all_axes"


def _with_figures(
    study: Study,
    pairs: Sequence[VotedPair],
    votes: report_card.Votes,
    scores: Sequence[float],
    scale: tuple[float, float],
) -> Study:
    found = report_card.pair_figures(pairs, votes)
    caveats = [*(report_card.pair_caveats(found) if found else ()), *study.caveats]
    if report_card.is_bunched(scores, scale):
        caveats.append("scores_bunched")
    if study.unreadable:
        caveats.append("unreadable_verdicts")
    return study.replace(
        figures=found, histogram=report_card.histogram(scores, scale), caveats=tuple(caveats)
    )
