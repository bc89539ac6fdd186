"""The house judge on LogicKor and Ko-Arena-Hard, through `axy fit` and `axy score`.

Twelve graded models are drawn, and the answers of all other makers' models are graded; each figure
is the mean of five draws. Speed is that of `axy score` on 5,000 answers, from start to exit, beside
the fastest GGUF peer on a model of Qwen2.5-1.5B's shape.
"""

import csv
import random
import shutil
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import fmean

import click
import yaml

from benchmarks.report import AXY, outside_data, target, timed
from scorer.editorial.score import case_of
from scorer.editorial.working_copy import WorkingCopy
from scorer.judges.precedents import expected_grades
from scorer.magazine import paths
from scorer.magazine.folder import Magazine
from scorer.magazine.records import Grade
from scorer.magazine.text import slug
from scorer.studies.house_card import Trial, board_figures
from scorer.studies.records import HouseFigures

PRECEDENTS, DRAWS, TIMED_ANSWERS = 12, 5, 5000
REVIEWED_MODELS, MOVED_SHARE, MOVED_BY, REVIEWED_SHARE = 16, 0.02, 0.6, 0.05


def logickor(root: Path) -> None:
    timed(*AXY, "init", root, "--from", "logickor", outside_data("logickor"))


def ko_arena_hard(root: Path) -> None:
    """scores.csv has each answer's maker, and its grade from 0 to 8."""
    data = outside_data("ko-arena-hard")
    with (data / "scores.csv").open(encoding="utf-8") as file:
        scores = list(csv.DictReader(file))
    levels = [{"ratio": score / 8, "label": str(score)} for score in range(9)]
    timed(*AXY, "init", root, "--judge", "editor")
    _edit(
        root / paths.POLICY,
        axes={"score": {"name": "Score", "grading_levels": levels}},
        default_weights={"score": 100},
        categories={},
        judges={"recorded-grades": {"kind": "manual", "labelled_by": "model"}},
        policy={"primary_judge": "recorded-grades", "double_coding": {"enabled": False}},
    )
    timed(*AXY, "-C", root, "import", "fastchat", data)
    working = WorkingCopy(magazine := Magazine(root))
    ids = {name: magazine.model(name).id for name in {row["model"] for row in scores}}
    for name, maker in {row["model"]: row["maker"] for row in scores}.items():
        _edit(root / paths.model(ids[name]), maker=maker)
    questions = {key.rpartition("-")[2]: key for key in magazine.questions}
    magazine.add_verdicts(
        working.verdict(cell, "recorded-grades", Grade(levels={"score": int(row["score"]) + 1}))
        for row in scores
        if (cell := working.cells.get((ids[row["model"]], questions[row["question"]])))
    )


def _edit(path: Path, **keys: object) -> None:
    path.write_text(yaml.safe_dump(yaml.safe_load(path.read_bytes()) | keys), encoding="utf-8")


def fit(root: Path, seed: int) -> set[str]:
    """Fit on a draw of models, and return those of other makers."""
    makers = {key: slug(model.maker) for key, model in Magazine(root).models.items()}
    drawn = random.Random(seed).sample(sorted(makers), PRECEDENTS)
    without = [f"--without={model}" for model in makers if model not in drawn]
    shutil.rmtree(root / Path(paths.verdicts(paths.CONTENT, "house", "*")).parent, True)
    timed(*AXY, "-C", root, "fit", "--name", "house", *without)
    return {model for model, maker in makers.items() if maker not in map(makers.get, drawn)}


def agreement(root: Path, seed: int) -> HouseFigures:
    new = fit(root, seed)
    timed(*AXY, "-C", root, "score", "--judge", "house", *(f"--model={model}" for model in new))
    working = WorkingCopy(Magazine(root))
    recorded = working.verdicts(working.policy.rules.primary_judge).current
    learnt, known = set(working.policy.judge("house").fitted_on), defaultdict(list)
    for key, verdict in recorded.items():
        if key.model not in new and verdict.basis.answer in learnt:
            known[key.question].append(verdict.levels["score"])
    trials = [
        Trial(
            key,
            working.models[key.model].maker,
            working.questions[key.question].category,
            recorded[key],
            verdict,
            by_question=Grade(levels={"score": int(fmean(known[key.question]) + 0.5)}),
        )
        for key, verdict in working.verdicts("house").current.items()
        if key in recorded
    ]
    return board_figures(working.policy, trials)


def planted_errors_found(root: Path, seed: int) -> float:
    """The share of moved grades that are among those furthest from what their precedents say."""
    working, draw = WorkingCopy(Magazine(root)), random.Random(seed)
    models = draw.sample(sorted(working.models), REVIEWED_MODELS)
    verdicts = working.verdicts(working.policy.rules.primary_judge).current
    steps = working.policy.scales["score"] - 1
    grades = {k: (v.levels["score"] - 1) / steps for k, v in verdicts.items() if k.model in models}
    move = round(MOVED_BY * steps) / steps
    movable = [key for key, grade in grades.items() if grade >= move or grade + move <= 1]
    moved = draw.sample(movable, round(MOVED_SHARE * len(grades)))
    for key in moved:
        grades[key] += -move if grades[key] >= move else move
    cases = {key: case_of(working.magazine, working.cells[key]) for key in grades}
    expected = expected_grades(cases, grades)
    suspects = sorted(expected, key=lambda key: -abs(grades[key] - expected[key].grade))
    return len(set(moved) & set(suspects[: round(REVIEWED_SHARE * len(grades))])) / len(moved)


def report_agreement(name: str, root: Path) -> None:
    draws = [agreement(root, seed) for seed in range(DRAWS)]

    def line(what: str, values: list[float], **bound: float) -> None:
        detail = f"{min(values):.3f} to {max(values):.3f} over {DRAWS} draws"
        target(f"{name}, {what}", fmean(values), detail, unit="", **bound)

    line("kappa", [d.judge.kappa.value for d in draws], at_least=0.7)
    line("kappa of each question's mean", [d.question_mean.kappa.value for d in draws])
    line("kappa after regrading half", [d.regraded.kappa.value for d in draws])
    line("points off in a model's score", [d.judge.score_error for d in draws], at_most=6)
    line("the same by each question's mean", [d.question_mean.score_error for d in draws])
    line("the same after regrading half", [d.regraded.score_error for d in draws], at_most=2.5)
    line("planted errors found", [planted_errors_found(root, seed) for seed in range(DRAWS)])


def report_speed(name: str, root: Path, peer_rate: float) -> None:
    fit(root, seed=0)
    run = timed(*AXY, "-C", root, "score", "--judge", "house", "--limit", TIMED_ANSWERS)
    target(
        f"{name}, `axy score` on {TIMED_ANSWERS:,} answers against the fastest peer",
        TIMED_ANSWERS / run.seconds / peer_rate,
        f"{run.seconds:.1f} s, {run.cpu_seconds:.1f} s of CPU, {run.peak_mb:.0f} MB; "
        f"the peer judges {peer_rate:.3f} answers a second",
        at_least=500,
    )


def measure_peer() -> float:
    from benchmarks.local_judge import ANSWERS, new_magazine, time_peers
    from benchmarks.timing_model import timing_model

    with tempfile.TemporaryDirectory() as scratch:
        root = new_magazine(Path(scratch, "peer"), timing_model(), ANSWERS)
        return ANSWERS / time_peers(root, reasons_every=ANSWERS).fastest


SETS = {"logickor": logickor, "ko-arena-hard": ko_arena_hard}


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice(SETS))
@click.option("--only", type=click.Choice(["agreement", "speed"]))
@click.option("--peer-rate", type=float, help="The peer's answers a second, if measured already.")
def main(names: tuple[str, ...], only: str | None, peer_rate: float | None) -> None:
    for name in names or SETS:
        with tempfile.TemporaryDirectory() as scratch:
            SETS[name](root := Path(scratch, name))
            if only != "speed":
                report_agreement(name, root)
            if only != "agreement":
                peer_rate = peer_rate or measure_peer()
                report_speed(name, root, peer_rate)


if __name__ == "__main__":
    main()
