"""Measuring a grid of judges, rubrics and readings against the votes in a file."""

import datetime
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from typing import Literal, NamedTuple

from scorer.errors import AxyError
from scorer.judges.case import Case
from scorer.judges.fitted_head import load_head
from scorer.judges.grading import reads_logits
from scorer.judges.rubric import Rubric
from scorer.magazine.cell import rubric_of
from scorer.magazine.connection import Judge
from scorer.models.names import resolve_name
from scorer.models.runner import Runner
from scorer.studies import figures, records
from scorer.studies.bench import Bench
from scorer.studies.pairs import TIE, Pair, distinct_cases, question_key, sample, vote_by
from scorer.studies.records import Caveat, DataSet, Estimate, Study

RECORDED = "recorded"
SCALE = (0.0, 100.0)


@dataclass(frozen=True)
class Grid:
    """Without rubrics or readings, each judge keeps its own."""

    judges: Sequence[str] = ()
    rubrics: Sequence[str] = ()
    readings: Sequence[str] = ()
    limit: int | None = None
    seed: int = 0


class Run(NamedTuple):
    study: Study
    votes: figures.Votes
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
    pairs: list[Pair]
    """The decided ones that were taken on."""
    runs: list[Run]

    @property
    def finished(self) -> bool:
        return all(run.study.figures and not run.left for run in self.runs)

    @property
    def baseline(self) -> records.PairFigures | None:
        return figures.pair_figures(self.pairs, [pair.longer for pair in self.pairs])

    def effects(self) -> Iterator[Effect]:
        """Every change of one thing, and every change of both model and rubric from the first."""
        for before, after in combinations(self.runs, 2):
            kind = _what_changed(before.study, after.study)
            wanted = kind != "both" or before is self.runs[0]
            if kind and wanted and (gain := figures.gain(self.pairs, before.votes, after.votes)):
                yield Effect(kind, before.study, after.study, *gain)


def _what_changed(a: Study, b: Study) -> Literal["model", "rubric", "reading", "both"] | None:
    same_rubric = a.rubric == b.rubric or not (a.rubric and b.rubric)
    if a.judge != b.judge:
        return "model" if same_rubric else "both"
    if a.reading == b.reading:
        return "rubric"
    return "reading" if same_rubric else None


def calibrate(
    bench: Bench, votes: Sequence[Pair], data_set: DataSet, grid: Grid, runner: Runner
) -> Calibration:
    """Run every row of the grid. A magazine keeps the finished studies of its own judges."""
    if not (decided := [pair for pair in votes if pair.vote != TIE]):
        raise AxyError("The file has no pair with a winner, so there is nothing to agree with")
    pairs = sample(decided, grid.limit, grid.seed)
    rows = list(dict(_rows(bench, grid, pairs, runner.dry_run)).values())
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
        runs.append(run := _measured(bench, blank.replace(judge=judge_id), judge, pairs, runner))
        complete = run.study.figures and not run.left and not runner.dry_run
        if complete and bench.magazine and judge_id in bench.policy.judges:
            records.save(bench.magazine, run.study)
    return Calibration(data_set, len(votes), pairs, runs)


def _rows(
    bench: Bench, grid: Grid, pairs: Sequence[Pair], dry_run: bool
) -> Iterator[tuple[str, tuple[str, Judge | None]]]:
    """Each row under a key that repeats share, checked before the first call is paid for."""
    judges = dict(bench.policy.judges)
    for name in grid.judges or [bench.policy.rules.primary_judge]:
        if name == RECORDED:
            if all(pair.recorded is None for pair in pairs):
                raise AxyError(
                    "The file holds no recorded verdicts: it needs score_a and score_b, "
                    "or a column of winners such as gpt4_winner"
                )
            yield name, (name, None)
            continue
        judge_id, judge = resolve_name(name, bench.root, judges)
        judges[judge_id] = judge
        if judge.kind == "manual":
            raise AxyError(
                f"'{judge_id}' is a manual judge. Put its scores in the file as score_a and "
                "score_b, and use `--judge recorded`."
            )
        for variant in _variants(judge, grid):
            if variant.head:
                load_head(variant, bench.root).check_axes(bench.policy.axes)
            else:
                Rubric(variant.rubric, bench.policy.axes, bench.root)
            yield f"{judge_id} {bench.log_name(variant, dry_run)}", (judge_id, variant)


def _variants(judge: Judge, grid: Grid) -> Iterator[Judge]:
    """A head has no rubric, and only a local judge has a choice of readings."""
    if judge.head:
        yield judge
        return
    own = _reading(judge)
    readings = grid.readings if judge.kind == "gguf" else ()
    for rubric, reading in product(grid.rubrics or [judge.rubric], readings or [own]):
        yield judge.replace(rubric=rubric, reading=judge.reading if reading == own else reading)


def _reading(judge: Judge) -> str:
    return "head" if judge.head else "logits" if reads_logits(judge) else "generate"


def _recorded(study: Study, pairs: Sequence[Pair]) -> Run:
    scores: dict[Case, float] = {}
    for pair in pairs:
        scores |= zip((pair.a, pair.b), pair.scores or (), strict=False)
    votes = [pair.recorded for pair in pairs]
    # The file does not state the scale: take the smallest usual one that holds every score.
    low, high = min([0.0, *scores.values()]), max([0.0, *scores.values()])
    top = next(top for top in (1.0, 5.0, 10.0, 100.0, high) if top >= high)
    study = study.replace(answers=len(distinct_cases(pairs)), unreadable=votes.count(None))
    return Run(_with_figures(study, pairs, votes, list(scores.values()), (low, top)), votes)


def _measured(
    bench: Bench, study: Study, judge: Judge, pairs: Sequence[Pair], runner: Runner
) -> Run:
    study = study.replace(
        settings=judge.settings(),
        rubric=rubric_of(judge),
        rubric_hash=bench.rubric_hash(judge),
        axes_hash=None if judge.head else bench.policy.axis_wording(),
        reading=_reading(judge),
    )
    cases = distinct_cases(pairs)
    scored = bench.score(cases, judge, f"Judging with {study.title}", runner)
    scores = {case: bench.exact(result) for case, result in scored.done.items()}
    rounded = {case: bench.rounded(result) for case, result in scored.done.items()}
    costs = [result.cost for result in scored.done.values()]
    seconds = sum(result.seconds for result in scored.done.values())
    study = study.replace(
        answers=len(cases),
        unreadable=scored.unreadable,
        cost=None if None in costs else round(sum(filter(None, costs), 0.0), 6),
        seconds_per_answer=round(seconds / len(scores), 4) if scores else None,
        caveats=tuple(_head_caveats(bench, judge, cases)),
    )
    votes = _votes(pairs, scores)
    study = _with_figures(study, pairs, votes, list(scores.values()), SCALE)
    if study.figures and (coarse := figures.pair_figures(pairs, _votes(pairs, rounded))):
        study = study.replace(figures=study.figures.replace(rounded_accuracy=coarse.accuracy))
    return Run(study, votes, scored.left)


def _votes(pairs: Sequence[Pair], scores: Mapping[Case, float]) -> figures.Votes:
    return [
        vote_by(scores[pair.a], scores[pair.b]) if pair.a in scores and pair.b in scores else None
        for pair in pairs
    ]


def _head_caveats(bench: Bench, judge: Judge, cases: Sequence[Case]) -> Iterator[Caveat]:
    if judge.head:
        head = load_head(judge, bench.root)
        if not set(head.questions).isdisjoint(map(question_key, cases)):
            yield "seen_in_fitting"
        if head.overall:
            yield "one_score_for_all_axes"


def _with_figures(
    study: Study,
    pairs: Sequence[Pair],
    votes: figures.Votes,
    scores: Sequence[float],
    scale: tuple[float, float],
) -> Study:
    found = figures.pair_figures(pairs, votes)
    caveats = [*(figures.pair_caveats(found) if found else ()), *study.caveats]
    if figures.is_bunched(scores, scale):
        caveats.append("scores_bunched")
    if study.unreadable:
        caveats.append("unreadable_verdicts")
    return study.replace(
        figures=found, histogram=figures.histogram(scores, scale), caveats=tuple(caveats)
    )
