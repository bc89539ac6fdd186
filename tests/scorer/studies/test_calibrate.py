import json

import pytest

from scorer.studies.records import load
from tests.support.cli import axy, axy_json
from tests.support.pairs import plain_pairs, write_rows
from tests.support.vendor import Raw, Vendor, answers_in, verdict


def discerning(call):
    """Tells good from bad under the anchored rubric, and gives everything 7 under the naive."""
    if "overall" in call.schema["properties"]:
        return verdict(call, 7)
    return verdict(call, 5 if answers_in(call)[0][0] in "ghij" else 1)


@pytest.fixture
def pairs(tmp_path):
    return write_rows(tmp_path / "votes.jsonl", plain_pairs(12))


def test_recorded_figures_worked_by_hand(tmp_path):
    given = [("a", 9, 1), ("a", 8, 2), ("b", 3, 4), ("b", 7, 2), ("a", 5, 5), ("tie", 9, 1)]
    rows = [
        {"question": f"q{n}", "answer_a": "long", "answer_b": "no"}
        | {"winner": winner, "score_a": a, "score_b": b}
        for n, (winner, a, b) in enumerate([*given, ("a", None, 3)])
    ]
    path = write_rows(tmp_path / "v.jsonl", rows)
    [run] = axy_json("-C", tmp_path, "calibrate", path, "--judge", "recorded")["runs"]
    figures = "pairs decisive_agreement overall_agreement accuracy tie_rate length_baseline"
    assert [run[key] for key in figures.split()] == pytest.approx([5, 0.75, 0.6, 0.7, 0.2, 0.6])
    assert (run["length_bias"], run["unreadable"]) == (0.25, 1)
    assert [each["count"] for each in run["histogram"]] == [0, 1, 2, 1, 1, 2, 0, 1, 1, 1]
    assert {"too_few_pairs", "unreadable_verdicts"} <= set(run["caveats"])
    shown = axy("-C", tmp_path, "calibrate", path, "--judge", "recorded").stdout
    assert all(text in shown for text in ("3/4", "3/5", "too small", "the longer answer wins"))
    assert list(tmp_path.iterdir()) == [path]


def test_published_figures(outside_data, tmp_path):
    def recorded(name, *more):
        arguments = ["calibrate", outside_data / name, "--judge", "recorded", *more]
        return axy_json("-C", tmp_path, *arguments)["runs"][0]

    run = recorded("mtbench/votes.jsonl")
    assert (run["decisive_agreement"], run["overall_agreement"]) == (471 / 549, 471 / 662)
    assert "too_few_pairs" not in run["caveats"]
    assert "too_few_pairs" in recorded("mtbench/votes.jsonl", "--limit", 30)["caveats"]
    accuracies = [
        recorded(f"llmbar/Natural/evaluators/{judge}/{rubric}/result.json")["accuracy"]
        for judge in ("GPT-4", "ChatGPT")
        for rubric in ("Rating_NoRules", "Rating")
    ]
    assert accuracies == pytest.approx([0.9, 0.92, 0.66, 0.685])


def test_the_grid_with_a_local_and_a_hosted_judge(folder, pairs):
    grid = ["--judge", "tiny", "--judge", "big", "--rubric", "naive", "--rubric", "anchored"]
    with Vendor(discerning) as vendor:
        folder.set("judges.big", vendor.connection(prices={"input": 1, "output": 5}))
        result = folder.json("calibrate", pairs, *grid, "--limit", 2)
    rows = [(run["judge"], run["rubric"], run["reading"], run["pairs"]) for run in result["runs"]]
    assert rows == [
        ("tiny", "naive", "logits", 2),
        ("tiny", "anchored", "logits", 2),
        ("big", "naive", "generate", 2),
        ("big", "anchored", "generate", 2),
    ]
    small, _, naive, anchored = result["runs"]
    assert (naive["tie_rate"], naive["decisive_agreement"], anchored["accuracy"]) == (1, None, 1)
    assert "scores_bunched" in naive["caveats"] and "scores_bunched" not in anchored["caveats"]
    assert (small["tie_rate"], anchored["rounded_accuracy"]) == (0, 1)
    billed = sum(call.tokens + 5 * 20 for call in vendor.calls[4:]) / 1e6
    assert (small["cost"], anchored["cost"]) == (0, pytest.approx(billed))
    effects = {effect["of"]: effect["accuracy_change"] for effect in result["effects"]}
    assert effects.keys() == {"model", "rubric", "both"}
    assert (effects["rubric"], effects["both"]) == (0.5, 1 - small["accuracy"])
    assert len(load(folder.open())) == 4


def test_reading_logits_and_writing_are_separate_rows(folder, pairs):
    readings = ["--reading", "logits", "--reading", "generate"]
    result = folder.json(
        "calibrate", pairs, "--judge", "tiny", "--rubric", "naive", *readings, "--limit", 1
    )
    assert [run["reading"] for run in result["runs"]] == ["logits", "generate"]
    assert [effect["of"] for effect in result["effects"]] == ["reading"]
    judge = folder.open().policy.judge("tiny").replace(rubric="naive")
    assert [s.reading for s in load(folder.open()) if s.measures(judge)] == ["logits"]


def test_it_resumes_and_keeps_aggregates_only(folder, pairs):
    def at_first(call):
        return discerning(call) if len(vendor.calls) <= 10 else Raw(401)

    with Vendor(at_first) as vendor:
        folder.set("judges.big", vendor.connection(rubric="anchored", concurrency=1))
        arguments = ["calibrate", pairs, "--judge", "big"]
        folder.axy(*arguments, "--dry-run")
        assert not vendor.calls
        assert folder.json(*arguments, status=1)["runs"][0]["left"] == 14
        assert not load(folder.open())
        vendor.script, vendor.calls = discerning, []
        assert folder.json(*arguments)["runs"][0]["accuracy"] == 1
        folder.axy(*arguments, "--limit", 3)
        assert len(vendor.calls) == 14
    magazine = folder.open()
    [study] = load(magazine)
    judge = magazine.policy.judge("big")
    assert study.figures.pairs == 12
    assert study.measures(judge, magazine.rubric_source("anchored"))
    assert not study.measures(judge, "An edited rubric.")
    assert study.measures(judge, axis_wording=magazine.policy.axis_wording())
    assert not study.measures(judge, axis_wording="other axes")
    assert not study.measures(judge.replace(model="mock-2"))
    kept = json.dumps(study.data())
    assert not any(text in kept for text in ("Question", "127.0.0.1", str(pairs.parent)))


def test_an_unreadable_verdict_is_counted_and_never_scored(folder, pairs):
    spoilt = plain_pairs(1)[0]["answer_a"]
    with Vendor(lambda call: "Nice!" if spoilt in answers_in(call) else discerning(call)) as vendor:
        folder.set("judges.big", vendor.connection(rubric="anchored"))
        [run] = folder.json("calibrate", pairs, "--judge", "big")["runs"]
    assert (run["pairs"], run["unreadable"], run["accuracy"]) == (11, 1, 1)


def test_outside_a_magazine_it_uses_the_starters_judges(tmp_path, pairs):
    result = axy("-C", tmp_path, "calibrate", pairs, "--judge", "deepseek", "--dry-run")
    assert "24 to be judged" in result.stdout


@pytest.mark.parametrize(
    ("more", "message"),
    [
        (["--judge", "recorded"], "no recorded verdicts"),
        (["--judge", "editor"], "manual judge"),
        (["--judge", "bgi"], "did you mean 'big'"),
        (["--rubric", "naive", "--rubric", "anchorde"], "did you mean 'anchored'"),
    ],
)
def test_a_mistake_in_the_grid_costs_no_call(folder, pairs, more, message):
    with Vendor() as vendor:
        folder.set("judges.big", vendor.connection())
        assert message in folder.axy("calibrate", pairs, "--judge", "big", *more, status=1).stderr
    assert not vendor.calls
