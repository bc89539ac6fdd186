"""A magazine's life, by the command line alone."""

import csv
import random
import re
import shutil

import yaml

from tests.support.cli import axy
from tests.support.magazines import Folder
from tests.support.vendor import Vendor, answers_in, preference

TAX = [f"tax-{n}" for n in range(5)]
HIDDEN = [f"hidden-{n}" for n in range(5)]
AXES = ["Q1", "Q3", "Q4", "Q2", "Q5"]


def table(folder, kind, rows, *options):
    path = folder.root.parent / f"{kind}.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    folder.axy("import", kind, path, *options)


def ratios(model, question):
    """부엉이 is good on the questions that it may have seen, and only on those."""
    chance = random.Random(model + question)
    good = question in TAX if model == "부엉이" else None
    choices = {True: [0.75, 1], False: [0.25], None: [0.5, 0.75]}[good]
    return {axis: chance.choice(choices) for axis in AXES} | {
        "Q2": {True: 1, False: 0, None: 0.6}[good]
    }


def grade(folder, cells, judge="editor", **changed):
    rows = [{"model": m, "question": q} | ratios(m, q) | changed for m, q in cells]
    table(folder, "verdicts", rows, "--judge", judge)


def answer_and_grade(folder, models, questions):
    cells = [(model, question) for model in models for question in questions]
    table(
        folder,
        "answers",
        [{"model": m, "question": q, "text": f"{q}에 관한 **{m}**의 답"} for m, q in cells],
    )
    grade(folder, cells)


def check_and_release(folder, day):
    drawn = folder.json("double-code", status=1)["sample"]
    grade(folder, [(cell["model"], cell["question"]) for cell in drawn], judge="second")
    assert folder.json("double-code")["kappa"] == 1
    folder.axy("cross-check")
    folder.axy("release", "--today", day)


def build(folder, name):
    site = folder.root.parent / name
    folder.axy("build", "--out", site)
    return site


def files(site):
    return {path.relative_to(site): path.read_bytes() for path in site.rglob("*") if path.is_file()}


def board_of(site, episode):
    page = (site / f"episodes/{episode}/boards/all.html").read_text("utf-8")
    return re.search(r"<table.*?</table>", page, re.DOTALL)[0]


def test_three_episodes(tmp_path):
    folder = Folder(tmp_path / "잡지 폴더")
    axy("init", folder.root, "--judge", "editor")
    with Vendor(lambda call: preference("AB"[answers_in(call)[0] > answers_in(call)[1]])) as vendor:
        folder.set("judges.checker", vendor.connection(family="another"))
        folder.set("policy.llm_cross_check_policy.judges", ["checker"])

        # 1: two models on five public questions. Five more are sealed, and not yet asked.
        prompts = {
            key: f"{key}: {'공개된' if key in TAX else '아직 감춰 둔'} 세금 질문입니다."
            for key in TAX + HIDDEN
        }
        table(
            folder,
            "questions",
            [
                {"id": k, "category": "세무", "prompt": p, "private": k in HIDDEN}
                for k, p in prompts.items()
            ],
        )
        answer_and_grade(folder, ["부엉이", "까치"], TAX)
        check_and_release(folder, "2027-01-10")
        first = build(folder, "first")
        assert not any("감춰 둔".encode() in data for data in files(first).values())

        # 2: a new model, new weights, and then a reference that turns out to be wrong.
        answer_and_grade(folder, ["철새"], TAX)
        folder.set("categories.P1.weights", dict.fromkeys(AXES, 20))
        check_and_release(folder, "2027-02-10")
        before = build(folder, "before")
        question = folder.root / "content/questions/p1/tax-0.yaml"
        folder.write(
            question, yaml.safe_load(question.read_bytes()) | {"reference": "고친 기준 답안"}
        )
        assert folder.json("status")["stale"] == 3
        grade(folder, [(model, "tax-0") for model in ("부엉이", "까치", "철새")], Q1=0.25)
        folder.axy(
            "correct",
            "--reason",
            "세율을 잘못 적었습니다.",
            "--credit",
            "눈 밝은 독자",
            "--today",
            "2027-02-20",
        )
        second = build(folder, "second")
        assert "눈 밝은 독자" in (second / "errata.html").read_text("utf-8")
        assert board_of(second, "002") != board_of(before, "002")
        axy("verify", second, "--against", before)

        # 3: one model drifts, the category rotates, and the sealed questions are revealed.
        answer_and_grade(folder, ["부엉이", "까치", "철새"], HIDDEN)
        assert (
            "Confirmed drift in P1"
            in folder.axy("release", "--today", "2027-03-10", status=1).stderr
        )
        rotation = folder.json("rotate", "--today", "2027-03-10")
        assert (rotation["retire"], rotation["reveal"]) == (dict.fromkeys(TAX, "drift"), HIDDEN)
        check_and_release(folder, "2027-03-10")

    third = build(folder, "third")
    assert board_of(third, "001") == board_of(first, "001")
    assert board_of(third, "002") == board_of(second, "002")
    assert "tax-0" in (third / "archive.html").read_text("utf-8")
    assert "earlier seals: 5" in axy("verify", third, "--against", first).stdout
    shutil.rmtree(folder.root / "private")
    assert files(build(folder, "without-private")) == files(third)
