"""Whole commands on the sample, on LogicKor, and on ten times LogicKor with distinct texts."""

import json
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.report import AXY, Run, outside_data, target, timed

TIMES = 10


def enlarged(source: Path, target_folder: Path) -> Path:
    """Every model ten times over. Each line of each copy is marked, so no cache can match it."""
    target_folder.mkdir()
    shutil.copy(source / "questions.jsonl", target_folder)
    for path in source.glob("evaluated/*/*/default.jsonl"):
        for copy in range(TIMES):
            rows = [json.loads(line) for line in path.read_bytes().splitlines()]
            for row in rows:
                row["outputs"] = [
                    text.replace("\n\n", f" {copy}\n\n") + f" {copy}" for text in row["outputs"]
                ]
                for turn in ("query_single", "query_multi"):
                    row[turn]["judge_message"] += f" {copy}"
            folder = target_folder / "evaluated" / path.parts[-3] / f"{path.parts[-2]}-{copy}"
            folder.mkdir(parents=True)
            lines = [json.dumps(row, ensure_ascii=False) + "\n" for row in rows]
            (folder / path.name).write_text("".join(lines), "utf-8")
    return target_folder


def commands(magazine: Path, *init: object) -> Iterator[tuple[str, Run]]:
    def axy(*arguments: object) -> Run:
        return timed(*AXY, "-C", magazine, *arguments, env={"AXY_CACHE": f"{magazine}-cache"})

    yield "init", timed(*AXY, "init", magazine, *init)
    yield "status", axy("status")
    yield "board", axy("board")
    yield "export", axy("export", "results", f"{magazine}.csv")
    yield (
        "score --dry-run",
        axy("score", "--judge", "HuggingFaceTB/SmolLM2-135M-Instruct", "--dry-run"),
    )
    yield "build", axy("build")
    yield "verify", axy("verify", magazine / "public")
    yield "release", axy("release", "--episode", "next")


def main() -> None:
    logickor = outside_data("logickor")
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        sample = dict(commands(scratch / "sample", "--sample"))
        small = dict(commands(scratch / "small", "--from", "logickor", logickor))
        source = enlarged(logickor, scratch / "source")
        for name, large in commands(scratch / "large", "--from", "logickor", source):
            runs = (sample[name], small[name], large)
            seconds = ", ".join(f"{run.seconds:.2f} s" for run in runs)
            memory = ", ".join(f"{run.peak_mb:.0f} MB" for run in runs)
            target(
                f"{name} at ten times, time",
                large.seconds / small[name].seconds,
                seconds,
                at_most=12,
            )
            target(
                f"{name} at ten times, memory",
                large.peak_mb / small[name].peak_mb,
                memory,
                at_most=12,
            )


if __name__ == "__main__":
    main()
