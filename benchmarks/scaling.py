"""Whole commands on the sample, on Ko-Arena-Hard, and on ten times that with distinct texts.

`review` and `compare` are also set against a cold build, on Ko-Arena-Hard and on LogicKor.
"""

import datetime
import re
import shutil
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

import click
import yaml

from benchmarks.house_judge import PRECEDENTS, ko_arena_hard, logickor
from benchmarks.report import AXY, Run, target, timed
from scorer.editorial.working_copy import WorkingCopy
from scorer.magazine import episodes, paths
from scorer.magazine.connection import JudgeSettings
from scorer.magazine.folder import Magazine
from scorer.tables.writer import write_table
from site_src.desk.server import create_app
from site_src.desk.workspace import Workspace

TIMES, TURNS = 10, 3
WAIVERS = ("--waive-cross-check=Only a benchmark.", "--waive-drift=Only a benchmark.")


def enlarge(root: Path) -> None:
    """Every model ten times over. Each copy's paragraphs are marked, so no cache can match them."""
    original, magazine = WorkingCopy(Magazine(root)), Magazine(root)
    judge, grades = magazine.policy.rules.primary_judge, {}
    for copy in range(1, TIMES):
        for model in original.models.values():
            magazine.add_model(model.replace(id=f"{model.id}-{copy}", name=f"{model.name} {copy}"))
        answers = []
        for key, verdict in original.verdicts(judge).current.items():
            answer = original.cells[key].answer
            # A digit would add figures, and a mark after a fence, a row or a rule other Markdown.
            mark = chr(ord("가") + copy)
            text = re.sub(r"(?<![`|-])(?=\n\n)", f" {mark}", answer.text) + f"\n\n{mark}"
            answers.append(answer.replace(model=f"{key.model}-{copy}", text=text))
            grades[answers[-1].key] = verdict
        magazine.add_answers(answers)
    working = WorkingCopy(magazine)
    magazine.add_verdicts(working.verdict(working.cells[k], judge, v) for k, v in grades.items())


def cold(root: Path, *arguments: object) -> Run:
    """A command with an empty cache."""
    with tempfile.TemporaryDirectory() as cache:
        return timed(*AXY, "-C", root, *arguments, env={"AXY_CACHE": cache})


def set_rules(root: Path, **rules: object) -> None:
    policy = yaml.safe_load((root / paths.POLICY).read_bytes())
    policy["policy"] |= rules
    (root / paths.POLICY).write_text(yaml.safe_dump(policy, sort_keys=False))


def commands(root: Path) -> Iterator[tuple[str, Run]]:
    """The editor's commands, but for `build` and `verify`. Those that call a model only plan."""
    axy, magazine = partial(cold, root), Magazine(root)
    working = WorkingCopy(magazine)
    models = list(working.models)
    today = "--today", max([datetime.date.today(), *(m.date for m in episodes.manifests(magazine))])
    for plain in ("status", "board", "review", "confirm", "run --dry-run", "ask --dry-run"):
        yield plain, axy(*plain.split())
    yield "compare", axy("compare", models[0])
    yield "export sheet", axy("export", "sheet", f"{root}.xlsx", "--judge", "reader")
    yield "export results", axy("export", "results", f"{root}.csv")
    yield "import verdicts", axy("import", "verdicts", f"{root}.csv")
    yield "release", axy("release", "--episode", "next", *WAIVERS, *today)
    yield "rotate --dry-run", axy("rotate", "--dry-run")

    graded = working.verdicts(magazine.policy.rules.primary_judge).current
    axis = next(iter(magazine.policy.axes))
    public = (key for key in graded if not working.questions[key.question].private)
    key = next(key for key in public if graded[key].levels[axis] > 1)
    lowest = magazine.policy.axes[axis].level_name(1, "en")
    yield "correct", axy("correct", "--override", *key, axis, lowest, *today)

    others = (f"--without={model}" for model in magazine.models if model not in models[:PRECEDENTS])
    yield "fit", axy("fit", "--name", "house", *others)
    yield "score --judge house", axy("score", "--judge", "house")
    uncalled = JudgeSettings(kind="openai", model="uncalled", base_url="http://127.0.0.1:9/v1")
    magazine.add_judge("uncalled", uncalled)
    set_rules(root, double_coding={"enabled": True, "judge": "uncalled"})
    set_rules(root, llm_cross_check_policy={"judges": ["uncalled"]})
    yield "cross-check --dry-run", axy("cross-check", "--dry-run")
    yield "double-code --dry-run", axy("double-code", "--dry-run")

    yield "add", axy("add", "newcomer", "--kind", "manual")
    cells = (cell for cell in working.cells.values() if cell.key.model == models[0])
    rows = [("newcomer", cell.question.id, cell.answer.text) for cell in cells]
    write_table(answers := root.with_suffix(".jsonl"), ("model", "question", "text"), rows)
    yield "import answers", axy("import", "answers", answers)


def desk_key(root: Path) -> float:
    """The median seconds that the desk's server takes to save a level, over three answers."""
    client = create_app(Workspace(root, None), "token").test_client()
    query, times = {"token": "token", "queue": "ungraded", "name": "ungraded"}, []
    axes = Magazine(root).policy.axes
    for handle in client.get("/api/queues", query_string=query).json["queues"]["ungraded"]["cells"][
        :3
    ]:
        cell = client.get(f"/api/cells/{handle}", query_string=query).json
        for axis in axes:
            cell["grade"]["levels"][axis] = 2
            body = {key: cell[key] for key in ("version", "revision", "grade")}
            start = time.perf_counter()
            saved = client.post(f"/api/cells/{handle}", query_string=query, json=body)
            times.append(time.perf_counter() - start)
            assert saved.status_code == 200, saved.text
            cell |= saved.json
    return median(times)


def measure(root: Path) -> tuple[dict[str, Run], float]:
    key, runs = desk_key(root), dict(commands(root))
    runs |= {"build": cold(root, "build"), "verify": cold(root, "verify", root / paths.OUTPUT)}
    shutil.rmtree(root / paths.OUTPUT)
    return runs, key


def against_a_cold_build(root: Path) -> None:
    """Of a released magazine. The commands take turns, and each one's median counts."""
    works = [("build",), ("review",), ("compare", next(iter(Magazine(root).models)))]
    turns = []
    for _ in range(TURNS):
        turns.append([cold(root, *work).seconds for work in works])
        shutil.rmtree(root / paths.OUTPUT)
    build, *others = map(median, zip(*turns, strict=True))
    for (work, *_), seconds in zip(works[1:], others, strict=True):
        detail = f"{seconds:.2f} s and {build:.2f} s"
        target(f"{root.name}: {work} / cold build", seconds / build, detail, at_most=1)


@click.command(help=__doc__)
@click.option("--small", is_flag=True, help="Leave out the magazine of ten times the size.")
def main(small: bool) -> None:
    with tempfile.TemporaryDirectory() as folder:
        roots = [Path(folder, name) for name in ("sample", "ko-arena-hard", "ten-times")]
        timed(*AXY, "init", roots[0], "--sample")
        ko_arena_hard(roots[1])
        set_rules(roots[1], confidence_interval={"minimum_coverage": 0.9})  # Six answers failed.
        if small:
            roots.pop()
        else:
            enlarge(Path(shutil.copytree(roots[1], roots[2])))
        released = Path(folder, "released")
        logickor(released / "logickor")
        cold(shutil.copytree(roots[1], released / roots[1].name), "release", *WAIVERS)
        for root in sorted(released.iterdir()):
            against_a_cold_build(root)
        measured = [measure(root) for root in roots]
    print("A desk key:", ", ".join(f"{key * 1000:.0f} ms" for _, key in measured))
    for name in measured[0][0]:
        runs = [own[name] for own, _ in measured]
        seconds = ", ".join(f"{run.seconds:.2f} s ({run.cpu_seconds:.2f} of CPU)" for run in runs)
        memory = ", ".join(f"{run.peak_mb:.0f} MB" for run in runs)
        if small:
            print(f"{name}: {seconds}; {memory}")
            continue
        target(f"{name}, time", runs[2].seconds / runs[1].seconds, seconds, at_most=12)
        target(f"{name}, memory", runs[2].peak_mb / runs[1].peak_mb, memory, at_most=12)


if __name__ == "__main__":
    main()
