"""A year of weekly episodes: size, cold build and `verify` beside version 0.1.0, and each command.

The old version comes from git history and writes the magazine, so that both can read it. Each
week one model is replaced, and halfway all questions are. The texts are the sample's, recombined.
An argument sets another number of episodes.
"""

import csv
import random
import shutil
import subprocess
import sys
import tarfile
import tempfile
import time
from datetime import date, timedelta
from pathlib import Path

import httpx
import yaml

from benchmarks.report import AXY, Run, target, timed
from benchmarks.scaling import commands, desk_key
from scorer.magazine import paths
from scorer.magazine.folder import Magazine

OLD_COMMIT = "228b9e5"
MODELS, QUESTIONS, PRIVATE_QUESTIONS = 20, 40, 5
ANSWER_CHARACTERS = 700
RATIOS = {"Q2": [0, 0.3, 0.6, 1]} | {a: [0, 0.25, 0.5, 0.75, 1] for a in ("Q1", "Q3", "Q4", "Q5")}


def old_version(folder: Path) -> Path:
    archive = folder.with_suffix(".tar")
    subprocess.run(["git", "archive", "-o", archive, OLD_COMMIT], cwd=paths.SHIPPED, check=True)
    with tarfile.open(archive) as files:
        files.extractall(folder, filter="data")
    return folder


def axy(code: Path, *arguments: object) -> Run:
    """Run a command of the version in the folder `code`."""
    return timed(*AXY, *arguments, cwd=code, env={"PYTHONPATH": str(code)})


class Weekly:
    """Plays the editor's year through the commands of the version in `code`."""

    def __init__(self, root: Path, code: Path) -> None:
        self.root, self.code = root, code
        self.random = random.Random(1)
        sample = Magazine(paths.SHIPPED)
        self.questions = [q for q in sample.questions.values() if q.facts and not q.images]
        self.answers = [answer for answer in sample.answers if answer.source == "written"]
        self.reasons = [
            r
            for v in sample.verdicts(sample.policy.rules.primary_judge)
            for r in v.reasons.values()
        ]

    def axy(self, *arguments: object) -> None:
        axy(self.code, "-C", self.root, *arguments)

    def write(self, name: str, data: object) -> None:
        (path := self.root / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(yaml.safe_dump(data, allow_unicode=True), encoding="utf-8")

    def play(self, weeks: int) -> None:
        axy(self.code, "init", self.root, "--judge", "editor")
        rotation = (weeks + 1) // 2
        for week in range(weeks):
            if week in (0, rotation):
                last = weeks if week else rotation
                self.new_questions(week, range(week, last - 1 + MODELS))
            for model in range(weeks - 1 + MODELS):
                self.model(model, active=week <= model < week + MODELS)
            article = self.root / paths.article(f"{week + 1:03}")
            article.parent.mkdir(parents=True)
            newest = f"m{week + MODELS - 1}"
            text = (
                f"# {week + 1}주의 새 모델\n\n새 모델에게 물었습니다.\n\n{{{{ radar {newest} }}}}\n"
            )
            article.write_text(text, encoding="utf-8")
            today = date(2027, 1, 2) + timedelta(weeks=week)
            self.axy("release", "--today", today, "--waive-cross-check", "A benchmark.")

    def model(self, number: int, active: bool) -> None:
        self.write(paths.model(f"m{number}"), {"name": f"Model {number}", "active": active})

    def new_questions(self, week: int, models: range) -> None:
        """Replace the questions, and import these models' answers and both coders' grades."""
        for area in paths.AREAS:
            shutil.rmtree(self.root / paths.questions(area), ignore_errors=True)
        for model in models:
            self.model(model, active=True)
        answers, grades = [], []
        for number in range(QUESTIONS + PRIVATE_QUESTIONS):
            source, key = self.questions[number % len(self.questions)], f"w{week}-{number}"
            is_private = number >= QUESTIONS
            question = source.model_dump(mode="json", include={"title", "reference", "facts"})
            question["prompt"] = f"{key}: {source.prompt}"
            if is_private:
                question = {"prompt": self.secret(30), "reference": self.secret(60)}
            folder = f"{paths.questions(paths.area(is_private))}/p{number % 5 + 1}"
            self.write(f"{folder}/{key}.yaml", question)
            for model in models:
                cell = {"model": f"m{model}", "question": key}
                text = self.secret(150) if is_private else self.answer(source.id)
                answers.append(cell | {"text": f"{text}\n\n({model}/{key})"})
                grades.append(cell | self.grade(skill=0.35 + model * 7 % 11 / 20))
        self.axy("import", "answers", self.table("answers", answers))
        for judge in ("editor", "second"):
            self.axy("import", "verdicts", self.table("grades", grades), "--judge", judge)

    def answer(self, question: str) -> str:
        own, text = [a.text for a in self.answers if a.question == question], ""
        while len(text) < ANSWER_CHARACTERS:
            text += self.random.choice(own) + "\n\n"
        return text

    def secret(self, words: int) -> str:
        syllables = [chr(code) for code in range(ord("가"), ord("힣"), 28)]
        return " ".join("".join(self.random.choices(syllables, k=3)) for _ in range(words))

    def grade(self, skill: float) -> dict[str, object]:
        levels = {}
        for axis, ratios in RATIOS.items():
            position = round(self.random.gauss(skill, 0.3) * (len(ratios) - 1))
            levels[axis] = ratios[min(max(position, 0), len(ratios) - 1)]
        return levels | {"reason": " ".join(self.random.choices(self.reasons, k=4))}

    def table(self, name: str, rows: list[dict]) -> Path:
        with (path := self.root.parent / f"{name}.csv").open("w", encoding="utf-8") as file:
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            writer.writerows(rows)
        return path


def measure(root: Path, code: Path) -> tuple[dict[str, Run], int]:
    """The runs of the version in `code`, and the bytes in its site."""

    def cold() -> Run:
        for made in (paths.STATE, paths.OUTPUT):
            shutil.rmtree(root / made, ignore_errors=True)
        return axy(code, "-C", root, "build")

    runs = {"Cold build with private questions": cold()}
    hidden = (root / paths.PRIVATE).rename(root.parent / "private")
    runs |= {"Cold build": cold(), "verify": axy(code, "-C", root, "verify")}
    hidden.rename(root / paths.PRIVATE)
    site = root / paths.OUTPUT
    return runs, sum(path.stat().st_size for path in site.rglob("*") if path.is_file())


def edit_in_serve(root: Path, episode: str) -> float:
    """Seconds from saving an article until `axy serve` gives its new text."""
    command = [*AXY, "-C", root, "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            page = f"{server.stdout.readline().decode().strip()}episodes/{episode}/index.html"
            with httpx.Client(trust_env=False) as client:
                start = time.perf_counter()
                with (root / paths.article(episode)).open("a", encoding="utf-8") as article:
                    article.write("\nAn added paragraph.\n")
                while "An added paragraph." not in client.get(page).text:
                    time.sleep(0.02)
                return time.perf_counter() - start
        finally:
            server.terminate()


def main(weeks: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        root, sample = Path(folder, "magazine"), Path(folder, "sample")
        old = old_version(Path(folder, "old"))
        (weekly := Weekly(root, old)).play(weeks)
        (before, old_size), (now, size) = measure(root, old), measure(root, paths.SHIPPED)
        detail = f"{size / 1e6:.0f} MB; {OLD_COMMIT} {old_size / 1e6:.0f} MB"
        target(f"{weeks} episodes / 200 MB", size / 200e6, detail, at_most=1)
        for work, run in now.items():
            for clock in ("seconds", "cpu_seconds"):
                ours, theirs = getattr(run, clock), getattr(before[work], clock)
                detail = f"{ours:.1f} s and {theirs:.1f} s"
                target(f"{work} / {OLD_COMMIT}, {clock}", ours / theirs, detail, at_most=1 / 3)
        timed(*AXY, "init", sample, "--sample")
        cold, edit = timed(*AXY, "-C", sample, "build").seconds, edit_in_serve(root, f"{weeks:03}")
        detail = f"{edit:.2f} s and {cold:.2f} s"
        target("An edited article in serve / the sample's build", edit / cold, detail, at_most=1)
        weekly.model(weeks - 1, active=False)  # So that there is something to release.
        for name, run in commands(root):
            seconds = f"{run.seconds:.2f} s ({run.cpu_seconds:.2f} of CPU)"
            print(f"{name}: {seconds}, {run.peak_mb:.0f} MB")
        print(f"A desk key: {desk_key(root) * 1000:.0f} ms")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 50)
