"""The house judge on LogicKor, Ko-Arena-Hard and EVOUNA, through `axy fit` and `axy score`.

Twelve graded models are drawn, and the answers of all other makers' models are graded; each figure
is the mean of five draws. Speed is that of `axy score` on 5,000 answers, from start to exit, beside
the fastest GGUF peer on a model of Qwen2.5-1.5B's shape. EVOUNA, which people graded, has too few
models for either, so its figures are those of the report card.
"""

import csv
import json
import random
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from statistics import fmean
from typing import Any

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
from scorer.studies import records
from scorer.studies.house_card import Trial, board_figures

PRECEDENTS, DRAWS, TIMED_ANSWERS = 12, 5, 5000
EVOUNA_QUESTIONS, EVOUNA_SYSTEMS = 500, ("fid", "gpt35", "chatgpt", "gpt4", "newbing")
REVIEWED_MODELS, MOVED_SHARE, MOVED_BY, REVIEWED_SHARE = 16, 0.02, 0.6, 0.05


def logickor(root: Path) -> None:
    timed(*AXY, "init", root, "--from", "logickor", outside_data("logickor"))


def ko_arena_hard(root: Path) -> None:
    """scores.csv has each answer's maker, and its grade from 0 to 8."""
    data = outside_data("ko-arena-hard")
    with (data / "scores.csv").open(encoding="utf-8") as file:
        scores = list(csv.DictReader(file))
    _import_graded(root, data, scores, top=8, labelled_by="model")


def evouna(root: Path) -> None:
    """Five systems' short English answers, which people marked right or wrong."""
    rows = json.loads(outside_data("evouna/NQ.json").read_bytes())
    proper = [row for row in rows if not row["improper"]][-EVOUNA_QUESTIONS:]
    rows = {f"nq{number}": row for number, row in enumerate(proper)}
    data, scores = root.with_name("fastchat"), []
    questions = (
        {"question_id": key, "turns": [row["question"]], "reference": [row["golden_answer"]]}
        for key, row in rows.items()
    )
    _write_lines(data / "question.jsonl", questions)
    for system in EVOUNA_SYSTEMS:
        answers = []
        for key, row in rows.items():
            if (text := row[f"answer_{system}"]) and (right := row[f"judge_{system}"]) in (0, 1):
                choices = [{"turns": [str(text)]}]
                answers.append({"question_id": key, "model_id": system, "choices": choices})
                scores.append({"question": key, "model": system, "maker": system, "score": right})
        _write_lines(data / "model_answer" / f"{system}.jsonl", answers)
    _import_graded(root, data, scores, top=1, labelled_by="person")


def _write_lines(path: Path, records: Iterable[object]) -> None:
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join(f"{json.dumps(record)}\n" for record in records), encoding="utf-8")


def _import_graded(
    root: Path, data: Path, scores: list[dict[str, Any]], top: int, labelled_by: str
) -> None:
    """`data` is in FastChat's layout, and `scores` run from 0 to `top`."""
    levels = [{"ratio": score / top, "label": str(score)} for score in range(top + 1)]
    timed(*AXY, "init", root, "--judge", "editor")
    _edit(
        root / paths.POLICY,
        axes={"score": {"name": "Score", "grading_levels": levels}},
        default_weights={"score": 100},
        categories={},
        judges={"recorded-grades": {"kind": "manual", "labelled_by": labelled_by}},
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


def trials_of_draw(root: Path, seed: int) -> list[Trial]:
    new = fit(root, seed)
    timed(*AXY, "-C", root, "score", "--judge", "house", *(f"--model={model}" for model in new))
    working = WorkingCopy(Magazine(root))
    recorded = working.verdicts(working.policy.rules.primary_judge).current
    learnt, known = set(working.policy.judge("house").fitted_on), defaultdict(list)
    for key, verdict in recorded.items():
        if key.model not in new and verdict.basis.answer in learnt:
            known[key.question].append(verdict.levels["score"])
    return [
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


def calibration(trials: list[Trial]) -> tuple[float, float]:
    """The probability that it gives the likeliest level, and how often that is the recorded one."""
    read = [trial for trial in trials if trial.judged.distributions]  # An empty answer has none.
    given = [(t.judged.distributions["score"], t.recorded.levels["score"]) for t in read]
    claimed = fmean(max(shares) for shares, _ in given)
    return claimed, fmean(shares[level - 1] == max(shares) for shares, level in given)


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
    trials = [trials_of_draw(root, seed) for seed in range(DRAWS)]
    draws = [board_figures(Magazine(root).policy, each) for each in trials]

    def line(what: str, values: list[float], **bound: float) -> None:
        detail = f"{min(values):.3f} to {max(values):.3f} over {DRAWS} draws"
        target(f"{name}, {what}", fmean(values), detail, unit="", **bound)

    line("kappa", [d.judge.kappa.value for d in draws], at_least=0.7)
    line("kappa of each question's mean", [d.question_mean.kappa.value for d in draws])
    line("kappa after regrading half", [d.regraded.kappa.value for d in draws])
    line("points off in a model's score", [d.judge.score_error for d in draws], at_most=6)
    line("the same by each question's mean", [d.question_mean.score_error for d in draws])
    line("the same after regrading half", [d.regraded.score_error for d in draws], at_most=2.5)
    line("probability of its likeliest level", [calibration(each)[0] for each in trials])
    line("how often that level is right", [calibration(each)[1] for each in trials])
    line("planted errors found", [planted_errors_found(root, seed) for seed in range(DRAWS)])


def report_against_people(name: str, root: Path) -> None:
    """The report card that `fit` makes, with each of the few systems left out in turn."""
    timed(*AXY, "-C", root, "fit", "--name", "house")
    [card] = records.load(Magazine(root))
    for by in ("judge", "question_mean", "regraded"):
        found = getattr(card.house, by)
        detail = f"{found.kappa.low:.3f} to {found.kappa.high:.3f}; {card.answers:,} answers"
        target(f"{name}, {by}, kappa", found.kappa.value, detail, unit="")
        target(f"{name}, {by}, points off in a model's score", found.score_error, "mean", unit="")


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


SETS = {"logickor": logickor, "ko-arena-hard": ko_arena_hard, "evouna": evouna}


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice(SETS))
@click.option("--only", type=click.Choice(["agreement", "speed"]))
@click.option("--peer-rate", type=float, help="The peer's answers a second, if measured already.")
def main(names: tuple[str, ...], only: str | None, peer_rate: float | None) -> None:
    for name in names or SETS:
        with tempfile.TemporaryDirectory() as scratch:
            SETS[name](root := Path(scratch, name))
            if only != "speed":
                (report_against_people if name == "evouna" else report_agreement)(name, root)
            if only != "agreement" and name != "evouna":
                peer_rate = peer_rate or measure_peer()
                report_speed(name, root, peer_rate)


if __name__ == "__main__":
    main()
