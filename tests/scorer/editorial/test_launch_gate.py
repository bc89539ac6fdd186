"""Double coding when one strong model joins."""

import json
import random
import re

import pytest

from scorer.magazine.snapshot import CodedCell, Coding
from scorer.results.agreement import measure
from scorer.results.points import score_levels
from tests.support import sites
from tests.support.bundles import forge, said, with_manifest
from tests.support.magazines import TOP
from tests.support.vendor import Vendor, answers_in, verdict

STRONG, SPREAD, NOISE = 0.92, 0.08, 0.1


def levels(quality, chance, shift=0.0):
    """One coder's reading of an answer whose axes lie at these shares of their scales."""
    return {
        axis: min(
            max(round(1 + (share + chance.gauss(0, NOISE)) * (TOP[axis] - 1) + shift), 1), top
        )
        for (axis, share), top in zip(quality.items(), TOP.values(), strict=True)
    }


def quality(chance, strong):
    centre = STRONG if strong else chance.uniform(0.15, 0.95)
    return {axis: min(chance.gauss(centre, SPREAD if strong else 0.12), 1) for axis in TOP}


SECOND_CODERS = {
    "the same": lambda own, chance, new: levels(own, chance),
    "random": lambda own, chance, new: {a: chance.randint(1, top) for a, top in TOP.items()},
    "marks it down": lambda own, chance, new: levels(own, chance, -0.5 if new else 0),
}


def launches(policy, second, count=100, earlier=48):
    chance = random.Random(0)

    def cell(model, number):
        own = quality(chance, model == "new")
        given = levels(own, chance), second(own, chance, model == "new")
        a, b = (score_levels(policy, "P1", each).points for each in given)
        return CodedCell(
            model=model, question=f"q{number}", first=given[0], second=given[1], gap=b - a
        )

    for _ in range(count):
        yield measure(
            Coding(
                episode=2,
                first_judge="a",
                second_judge="b",
                scales=TOP,
                cells=[cell("new", n) for n in range(20)],
                earlier=[cell("old", n) for n in range(earlier)],
                newcomers=["new"],
            ),
            policy.rules,
        )


@pytest.mark.parametrize(
    ("coder", "fewest", "most"),
    [("the same", 95, 100), ("random", 0, 10), ("marks it down", 0, 10)],
)
def test_how_many_of_100_launches_pass(folder, coder, fewest, most):
    found = list(launches(folder.open().policy, SECOND_CODERS[coder]))
    assert fewest <= sum(each.passed for each in found) <= most


def test_the_simulated_coders_agree_near_kappa_point_eight(folder):
    policy = folder.open().policy
    [launch] = launches(policy, SECOND_CODERS["the same"], count=1, earlier=500)
    usual = launch.coding.replace(cells=launch.coding.earlier, earlier=(), newcomers=())
    assert 0.76 < measure(usual, policy.rules).pooled.value < 0.84


def grade(folder, model, coder, judge="editor", keys=None):
    keys = [(model, f"q{n}") for n in range(20)] if keys is None else keys
    own = {key: quality(random.Random(str(key)), key[0] == "new") for key in keys}
    given = {key: coder(own[key], random.Random(f"{judge}{key}"), key[0] == "new") for key in keys}
    folder.grade(given, judge=judge, reason=f"{judge}의 이유")


def code(folder, coder):
    drawn = folder.json("double-code", status=1)["sample"]
    keys = [(cell["model"], cell["question"]) for cell in drawn]
    grade(folder, None, SECOND_CODERS[coder], "second", keys)
    return keys


@pytest.fixture
def launched(folder):
    folder.set("policy.double_coding", {"enabled": True, "judge": "second", "minimum_cells": 40})
    for n in range(20):
        folder.question(f"q{n}")
    for model in ("a", "b", "c", "new"):
        if model == "new":
            code(folder, "the same")
            folder.axy("release")
        folder.model(model)
        grade(folder, model, SECOND_CODERS["the same"])
    return folder


def test_a_strong_newcomer_passes_and_verify_recomputes_it(launched):
    launched.set("axes.Q1.description", "오타를 고친 설명")
    for judge in ("editor", "second"):  # Confirmed cells stay among the earlier ones.
        launched.axy("confirm", "--judge", judge)
    code(launched, "the same")
    launched.axy("correct", "--override", "new", "q0", "Q1", "0", "--reason", "틀림")
    report = launched.json("double-code")
    assert report["plain_kappa"] < 0.6 < 0.8 < report["kappa"] and report["n"] == 20
    assert report["leans"]["new"]["low"] < 0 < report["leans"]["new"]["high"]
    launched.axy("release")
    launched.axy("build")
    data = launched.root / "public/data"
    launched.axy("verify", launched.root / "public")
    assert f'"plain_kappa":{round(report["plain_kappa"], 6)}' in "".join(
        path.read_text("utf-8") for path in data.glob("results/*")
    )
    page = launched.root / "public/methodology.html"
    shown = page.read_text("utf-8")
    marks = ("kappa-sample", "kappa-minimum", "plain-kappa", "lean")
    digit = rf'(data-shows="(?:{"|".join(marks)})">\D*)(\d)'
    page.write_text(re.sub(digit, lambda m: m[1] + str((int(m[2]) + 3) % 10), shown), "utf-8")
    caught = said(launched.root / "public")
    assert all(f"{mark}: shows another number" in caught for mark in marks)
    forge(data, lambda s: with_manifest(s, coding=s.manifest.coding.replace(newcomers=())))
    assert "does not follow from the verdicts" in said(data)


def test_a_leaning_coder_fails_and_is_told_why(launched):
    code(launched, "marks it down")
    result = launched.axy("double-code", status=1)
    assert "a coder leans" in result.stderr and "leans" in launched.axy("release", status=1).stderr
    causes = launched.json("double-code", status=1)["causes"]
    worst = causes["levels"][0]
    anchors = launched.open().policy.axes[worst["axis"]].grading_levels
    assert worst["first"]["anchor"] in [level.anchor for level in anchors]
    for text in (worst["second"]["anchor"], "editor의 이유", "second의 이유"):
        assert text in result.stdout
    assert causes["questions"][0]["question"] in result.stdout


def test_new_wording_is_tried_on_the_drawn_sample_alone_and_published(folder):
    def script(call):
        level = 2 + int(answers_in(call)[0][1]) % 3
        agrees = call.body["model"] == "one" or "새 문구" in call.text
        return verdict(call, level if agrees else 6 - level)

    for n in range(10):
        folder.question(f"q{n}")
    for model in "abcde":
        folder.model(model)
        folder.answer({(model, f"q{n}"): f"q{n} {model}" for n in range(10)})
    folder.set("policy.double_coding.enabled", True)
    with Vendor(script) as vendor:
        for judge, model in (("editor", "one"), ("second", "two")):
            folder.set(f"judges.{judge}", vendor.connection(model=model, rubric="anchored"))
        assert "No sample is drawn" in folder.axy("double-code", "--trial", status=1).stderr
        folder.axy("score")
        drawn = folder.json("double-code", status=1)["sample"]
        folder.set("axes.Q1.description", "새 문구")
        assert "--trial" in folder.axy("double-code", status=1).stderr
        vendor.calls = []
        trial = folder.json("double-code", "--trial")
        assert (trial["sample"], trial["kappa"], trial["passed"]) == (drawn, 1, False)
        assert len(vendor.calls) == 40 and "stale" in folder.axy("release", status=1).stderr
        folder.axy("score")
        assert folder.json("double-code")["sample"] == drawn and len(vendor.calls) == 70
    folder.axy("release")
    released = json.loads((folder.root / "content/episodes/001/snapshot-1.json").read_bytes())
    attempts = released["manifest"]["failed_codings"]
    assert [bool(attempt["trial"]) for attempt in attempts] == [False, True]
    page = sites.text(sites.build(folder) / "methodology.html")
    assert "통과하지 못한 시도 1" in page and "문구를 시험한 시도 2" in page
