"""Whole commands on the sample, on Ko-Arena-Hard, and on ten times that with distinct texts."""

import shutil
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import click
import yaml

from benchmarks.house_judge import PRECEDENTS, ko_arena_hard
from benchmarks.report import AXY, Run, target, timed
from scorer.editorial.working_copy import WorkingCopy
from scorer.magazine import paths
from scorer.magazine.folder import Magazine
from site_src.desk.server import create_app
from site_src.desk.workspace import Workspace

TIMES = 10
WAIVER = ("--waive-cross-check", "Only a benchmark.")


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
            text = answer.text.replace("\n\n", f" {copy}\n\n") + f" {copy}"
            answers.append(answer.replace(model=f"{key.model}-{copy}", text=text))
            grades[answers[-1].key] = verdict
        magazine.add_answers(answers)
    working = WorkingCopy(magazine)
    magazine.add_verdicts(working.verdict(working.cells[k], judge, v) for k, v in grades.items())


def commands(root: Path) -> Iterator[tuple[str, Run]]:
    def axy(*arguments: object) -> Run:
        return timed(*AXY, "-C", root, *arguments, env={"AXY_CACHE": f"{root}-cache"})

    models = list(Magazine(root).models)
    yield "status", axy("status")
    yield "run --dry-run", axy("run", "--dry-run")
    yield "board", axy("board")
    yield "review", axy("review")
    yield "compare", axy("compare", models[0])
    yield "export results", axy("export", "results", f"{root}.csv")
    yield "release", axy("release", "--episode", "next", *WAIVER)
    yield "build", axy("build")
    yield "verify", axy("verify", root / "public")
    shutil.rmtree(root / "public")
    others = (f"--without={model}" for model in models[PRECEDENTS:])
    yield "fit", axy("fit", "--name", "house", *others)
    yield "score --judge house", axy("score", "--judge", "house")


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
    runs = dict(commands(root))
    for work in ("review", "compare"):
        seconds, cold = runs[work].seconds, runs["build"].seconds
        detail, limit = f"{seconds:.2f} s and {cold:.2f} s", None if root.name == "sample" else 1
        target(f"{root.name}: {work} / cold build", seconds / cold, detail, at_most=limit)
    return runs, desk_key(root)


@click.command(help=__doc__)
@click.option("--small", is_flag=True, help="Leave out the magazine of ten times the size.")
def main(small: bool) -> None:
    with tempfile.TemporaryDirectory() as folder:
        roots = [Path(folder, name) for name in ("sample", "ko-arena-hard", "ten-times")]
        timed(*AXY, "init", roots[0], "--sample")
        ko_arena_hard(roots[1])
        policy = yaml.safe_load((roots[1] / paths.POLICY).read_bytes())
        policy["policy"]["confidence_interval"] = {"minimum_coverage": 0.9}  # Six answers failed.
        (roots[1] / paths.POLICY).write_text(yaml.safe_dump(policy))
        if small:
            roots.pop()
        else:
            enlarge(Path(shutil.copytree(roots[1], roots[2])))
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
