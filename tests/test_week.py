"""An editor's week against a loopback vendor, by commands alone."""

import json
import random
import re

import pytest

from scorer.magazine.text import slug
from tests.support.magazines import TOP
from tests.support.vendor import Vendor, answers_in, completion, preference, verdict
from tests.support.vendor_quirks import listed

SKILL = {"atlas-5": 0.7, "birch": 0.5, "cedar": 0.35, "atlas-6": 0.9}
# Tokens that each kind of reply is billed for, reasoning included.
ANSWER, VERDICT, COMPARISON = 2600, 1500, 250


def quality(text):
    return float(re.search(r"품질 ([\d.]+)", text)[1])


def script(call):
    model, shown = call.body["model"].partition("/")[2], answers_in(call)
    if not call.schema:
        own = min(random.Random(f"{model}{call.text}").gauss(SKILL[model], 0.15), 1)
        reply, tokens = f"품질 {max(own, 0.15):.2f} 답입니다. " + "설명이 이어집니다. " * 60, ANSWER
    elif len(shown) == 2:
        reply, tokens = preference("AB"[quality(shown[1]) > quality(shown[0])]), COMPARISON
    else:
        levels = {axis: round(1 + quality(shown[0]) * (top - 1)) for axis, top in TOP.items()}
        reply, tokens = verdict(call, levels), VERDICT
    raw = completion(call, reply if isinstance(reply, str) else json.dumps(reply))
    raw.body["usage"]["completion_tokens"] = tokens
    return raw


@pytest.fixture
def vendor(folder):
    """A magazine with its policy and questions, and no model yet."""
    prices = {"input": 1, "output": 4}
    with Vendor(script, listing=[listed(f"acme/{key}", **prices) for key in SKILL]) as vendor:
        for judge in ("editor", "second", "checker"):
            folder.set(f"judges.{judge}", vendor.connection(model=f"j/{judge}", prices=prices))
        folder.set("policy.double_coding.enabled", True)
        folder.set("policy.llm_cross_check_policy", {"judges": ["checker"]})
        for n in range(10):
            folder.question(f"q{n}", facts=["세율은 10%이다."])
        yield vendor


def add_first_models(folder, vendor):
    folder.axy("add", "atlas-5", "--base-url", vendor.connection()["base_url"])
    for model in ("birch", "cedar"):
        folder.axy("add", model, "--like", "atlas-5")


def test_from_a_new_model_to_a_verified_episode(folder, vendor):
    add_first_models(folder, vendor)
    folder.axy("run")
    folder.axy("release")

    folder.axy("add", "atlas-6", "--like", "atlas-5", "--after", "atlas-5")
    before = {path: path.read_bytes() for path in (folder.root / "content").rglob("*.*")}
    vendor.calls = []
    assert "acme/atlas-6: 10 calls" in folder.axy("run", "--dry-run").stdout and not vendor.calls
    assert before == {path: path.read_bytes() for path in (folder.root / "content").rglob("*.*")}
    report = folder.json("run", "--budget", 5)
    estimate, receipt = report["estimate"], report["receipt"]
    assert list(report["steps"]) == ["ask", "score", "double-code", "cross-check"]
    assert (report["next"], receipt["calls"]) == ("review", len(vendor.calls))
    assert estimate["cost"] == pytest.approx(receipt["cost"], rel=0.25)
    for name in ("acme/atlas-6", "j/editor", "j/second"):
        assert estimate["models"][name] == pytest.approx(receipt["models"][name], rel=0.05)
    assert len(folder.json("review")["questions"]) == 10
    assert folder.json("compare", "atlas-6", "--article")["gap"] > 0
    folder.axy("release")
    folder.axy("build")
    folder.axy("verify", folder.root / "public")
    assert "atlas-6 vs atlas-5" in (folder.root / "public/index.html").read_text("utf-8")
    assert folder.json("run")["receipt"]["calls"] == 0
    assert not [page for page in folder.root.rglob("*.html") if "도면" in page.read_text("utf-8")]


def test_one_budget_covers_every_step_and_a_run_resumes(folder, vendor):
    add_first_models(folder, vendor)
    vendor.calls = []
    report = folder.json("run", "--budget", 0.45, status=1)
    assert report["receipt"]["cost"] <= 0.45 and report["next"] == "run"
    assert report["steps"]["ask"]["done"] == 30 and report["steps"]["score"]["left"] > 0
    assert not (folder.root / "content/double-coding").exists()
    assert folder.axy("run", "--budget", 0, status=1).stderr.endswith(" run --budget 0\n")
    steps = folder.json("run")["steps"]
    assert len(vendor.calls) == 30 + 30 + 20 + 2 * steps["cross-check"]["done"]


@pytest.mark.parametrize(("judge", "step"), [("editor", "desk"), ("second", "desk --judge second")])
def test_it_stops_where_a_person_is_needed(folder, vendor, judge, step):
    add_first_models(folder, vendor)
    folder.set(f"judges.{judge}", {"kind": "manual"})
    result = folder.axy("run", status=1)
    assert "ask: 30 done" in result.stdout and result.stderr.endswith(f" {step}\n")


def test_a_failed_kappa_stops_it_before_the_cross_check(folder, vendor):
    add_first_models(folder, vendor)
    vendor.script = lambda call: verdict(call) if "second" in call.body["model"] else script(call)
    said = folder.axy("run", status=1).stdout
    assert "Double coding failed" in said and "cross-check" not in said
    assert folder.json("run", status=1)["next"] == "double-code --trial"
    assert (folder.root / "content/double-coding/failed.jsonl").exists()


def test_new_questions_are_asked_before_a_release_is_proposed(folder):
    folder.model("owl")
    folder.question("old")
    folder.grade({("owl", "old"): TOP})
    folder.axy("release")
    folder.question("new")
    assert folder.json("status")["next"].endswith("import answers FILE")


def test_hangul_names_are_shown_and_never_their_hashed_ids(folder):
    def said(*arguments, status=0):
        output = folder.axy(*arguments, status=status).output
        assert not re.search("|".join(map(slug, [*models, "연차", "수습", "휴게"])), output)
        return output

    models = ["부엉이 챗", "여우"]
    for name in models:
        folder.model(slug(name), name=name)
    for name in ("연차", "수습", "휴게"):
        folder.question(slug(name), label=name)
    assert "수습" in said("status")
    folder.grade({(slug(m), slug(q)): TOP for m in models for q in ("연차", "수습", "휴게")})
    assert "Hid 휴게" in said("rotate", "--hide", "휴게")
    said("compare", "여우", "--article")
    article = (folder.root / "content/episodes/001/article.md").read_text("utf-8")
    assert "{{ compare 여우 부엉이-챗 }}" in article and "{{ facts 연차 }}" in article
    folder.axy("release")
    assert "여우/연차" in said("correct", "--override", "여우", "연차", "정확성", 0)
    assert "mean '부엉이 챗'" in said("compare", "부엉이", status=1)
    assert "수습" in said("status", "--today", "2999-01-01")
    folder.model("newcomer")
    assert "mean '연차'" in said("correct", "--override", "newcomer", "연챠", "Q1", 0, status=1)
    folder.question(slug("연차"), label="연차", reference="고친 기준 답안입니다.")
    assert "부엉이 챗/연차" in said("status")
    assert "부엉이 챗/연차" in said("correct", status=1)


def test_repeats_are_asked_for_chosen_cells(folder, vendor):
    add_first_models(folder, vendor)
    folder.question("later", follows="q1")
    report = folder.json("ask", "--samples", 3, "--question", "later", "--model", "birch")
    asked = sorted(answer.place for answer in folder.open().answers)
    assert asked == ["birch/later", "birch/later#1", "birch/later#2", "birch/q1"]
    assert report["answered"] == 4


def test_only_the_first_step_that_needs_a_person_is_named(folder, vendor):
    add_first_models(folder, vendor)
    folder.axy("add", "Chat App")
    report = folder.json("run", status=1)
    assert [finding["kind"] for finding in report["findings"]] == ["answers"]
    assert report["next"] == "import answers FILE"


def test_a_first_episodes_estimate_learns_from_a_few_calls(folder, vendor):
    add_first_models(folder, vendor)
    folder.axy("ask", "--limit", 3)
    folder.axy("score")
    report = folder.json("run")
    for name in ("acme/birch", "j/editor", "j/second"):
        estimate, receipt = (report[key]["models"][name] for key in ("estimate", "receipt"))
        assert estimate == pytest.approx(receipt, rel=0.05)


def test_judging_again_expects_no_new_comparisons(folder, vendor):
    add_first_models(folder, vendor)
    folder.axy("run")
    folder.set("axes.Q1.description", "새 설명")
    assert "j/checker" not in folder.axy("run", "--dry-run").stdout
    assert "short of coverage" not in folder.axy("status").stdout


def test_a_new_judges_cost_is_not_estimated_by_the_old_ones(folder, vendor):
    add_first_models(folder, vendor)
    folder.axy("ask", "--limit", 2)
    folder.axy("score")
    folder.set("judges.editor", vendor.connection(model="j/dearer"))
    assert folder.json("score", "--dry-run")["receipt"]["unpriced_calls"] == 2


def test_pasted_answers_set_the_estimate_only_where_nothing_was_billed(folder, vendor):
    folder.axy("add", "app")
    folder.answer({("app", f"q{n}"): "답" * 150 for n in range(10)})
    address = ("--base-url", vendor.connection()["base_url"])
    folder.axy("add", "birch", *address, "--after", "app")
    assert folder.json("ask", "--dry-run")["receipt"]["output_tokens"] == 10 * 150
    folder.axy("ask")
    folder.axy("add", "cedar", *address, "--after", "app")
    assert folder.json("ask", "--dry-run")["receipt"]["output_tokens"] == 10 * ANSWER
