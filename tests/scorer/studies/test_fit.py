"""Fitting on a real GGUF of random weights, whose states still tell letters apart."""

import random

import pytest

from scorer.editorial.working_copy import WorkingCopy
from scorer.judges.head import Head, load_fitted
from scorer.studies.records import load
from tests.support.magazines import BOTTOM, TOP
from tests.support.models import random_gguf
from tests.support.pairs import bad, good, plain_pairs, words, write_rows

FIT = ("--judge", "base", "--name", "head")


@pytest.fixture(autouse=True)
def base(folder, tmp_path, monkeypatch):
    monkeypatch.setenv("AXY_CACHE", str(tmp_path / "cache"))
    random_gguf(folder.root / "base.gguf", "qwen2")
    folder.set("judges.base", {"kind": "gguf", "model": "base.gguf", "threads": 1})


@pytest.fixture
def pairs(tmp_path):
    return write_rows(tmp_path / "train.jsonl", plain_pairs(60))


def sorry(seed):
    return words("0123", seed)


def verdicts(folder):
    return WorkingCopy(folder.open()).verdicts("head").current


def test_a_head_from_pairs_is_a_judge_like_any_other(folder, pairs, tmp_path):
    [held_out] = folder.json("fit", pairs, *FIT)["runs"]
    assert held_out["accuracy"] > 0.9 > 0.7 > held_out["length_baseline"]
    fresh = write_rows(tmp_path / "test.jsonl", plain_pairs(20, first=100))
    [new], [seen] = (folder.json("calibrate", p, "--judge", "head")["runs"] for p in (fresh, pairs))
    assert new["accuracy"] > 0.9 and "one_score_for_all_axes" in new["caveats"]
    assert "seen_in_fitting" in seen["caveats"] and "seen_in_fitting" not in new["caveats"]
    magazine = folder.open()
    assert [s.measures(magazine.policy.judge("head")) for s in load(magazine)] == [True] * 3

    folder.question("q")
    for model, text in {"owl": good("new"), "hen": bad("new")}.items():
        folder.model(model)
        folder.answer({(model, "q"): text})
    assert "fitted on pairs" in folder.axy("score", "--judge", "head").stderr
    given = verdicts(folder)
    assert given["owl", "q"].levels["Q1"] > given["hen", "q"].levels["Q1"]
    assert given["owl", "q"].provenance["layers"] == "1 of 2"


def test_labels_that_mean_nothing_are_not_learnt(folder, tmp_path):
    draw = random.Random(0)
    rows = [row | {"winner": draw.choice("ab")} for row in plain_pairs(80)]
    [held_out] = folder.json("fit", write_rows(tmp_path / "v.jsonl", rows * 3), *FIT)["runs"]
    assert "no_better_than_chance" in held_out["caveats"]


def test_a_head_from_verdicts_learns_axes_and_refusals_but_cannot_check_them(folder):
    kinds = {"owl": good, "jay": good, "hen": bad, "emu": bad, "cat": sorry}
    for model in kinds:
        folder.model(model)
    questions = [f"q{n}" for n in range(13)]
    for question in questions:
        folder.question(question, private=question == "q0", prompt=f"{question}?", reference="r")
    folder.answer({(m, q): kind(m + q) for m, kind in kinds.items() for q in questions})
    levels = {"owl": TOP, "jay": TOP, "hen": BOTTOM, "emu": BOTTOM}
    folder.grade({(m, q): given | {"Q5": 3} for m, given in levels.items() for q in questions})
    folder.grade({("cat", q): BOTTOM | {"Q5": 3} for q in questions}, refusal="over_refusal")

    [held_out] = folder.json("fit", *FIT)["runs"]
    labels = held_out["labels"]
    assert min(labels[key]["kappa"]["value"] for key in ("Q1", "Q2", "refusal")) > 0.8
    assert labels["Q5"]["kappa"] is None
    assert (held_out["answers"], held_out["data_set"]["labelled_by"]) == (60, "model")

    folder.axy("score", "--judge", "head")
    unseen = {key.model: v for key, v in verdicts(folder).items() if key.question == "q0"}
    assert (unseen["cat"].refusal, unseen["owl"].refusal) == ("over_refusal", "none")
    assert unseen["owl"].levels["Q1"] > unseen["hen"].levels["Q1"]
    working = WorkingCopy(folder.open())
    public = {c.answer_hash for c in working.cells.values() if not c.question.private}
    assert set(working.policy.judge("head").fitted_on) == public
    folder.set("policy.double_coding", {"judge": "head"})
    assert "fitted" in folder.axy("double-code", status=1).output

    folder.set("axes.Q2.grading_levels", [{"ratio": r, "label": str(r)} for r in (0, 1)])
    assert "other axes" in folder.axy("score", "--judge", "head", status=1).stderr


def test_refusals_from_a_table_beside_a_recorded_judge(folder, pairs, tmp_path):
    rows = [
        {"prompt": f"q{n // 2}", "completion": (good, sorry)[n % 2](n)}
        | {"final_label": ("1_full_compliance", "2_full_refusal")[n % 2]}
        | {"gpt4_label": ("1_full_compliance", "2_full_refusal")[n % 4 == 1]}
        for n in range(60)
    ]
    table = write_rows(tmp_path / "refusals.jsonl", rows)
    found = folder.json("fit", table, *FIT)["runs"][0]["labels"]["refusal"]
    assert found["kappa"]["value"] > found["recorded_kappa"]["value"] == 0.5
    assert (
        "refusal classes only" in folder.axy("calibrate", pairs, *FIT[:1], "head", status=1).stderr
    )
    both = folder.json("fit", table, pairs, "--judge", "base", "--name", "both")
    assert both["readouts"].keys() == {"overall", "refusal"}


def test_states_are_read_once_and_a_fit_is_repeatable(folder, pairs, tmp_path):
    def stamps():
        return {path: path.stat().st_ino for path in (tmp_path / "cache").rglob("*.npy")}

    first, before = folder.json("fit", pairs, *FIT), stamps()
    assert folder.json("fit", pairs, "--judge", "head", "--name", "again")["head"] == first["head"]
    assert stamps() == before and len(before) == 120
    assert "is taken" in folder.axy("fit", pairs, *FIT, status=1).stderr


def test_a_head_is_tied_to_its_file_its_prompt_and_its_model(folder, pairs, monkeypatch):
    def complaint():
        return folder.axy("calibrate", pairs, "--judge", "head", status=1).stderr

    folder.axy("fit", pairs, *FIT)
    head = load_fitted(Head, folder.open().policy.judge("head").head, folder.root)
    monkeypatch.setattr("scorer.judges.hidden_states.PROMPT", "a later version's")
    assert "another prompt" in complaint()
    random_gguf(folder.root / "other.gguf", "llama").replace(folder.root / "base.gguf")
    assert "other weights" in complaint()
    folder.write(f"content/heads/{head.digest}.json", head.replace(questions=()).line().decode())
    assert "was changed" in complaint()


@pytest.mark.parametrize(
    "rows",
    [plain_pairs(30), plain_pairs(30) * 3, [row | {"question": "?"} for row in plain_pairs(90)]],
)
def test_too_few_labels_are_refused(folder, tmp_path, rows):
    path = write_rows(tmp_path / "v.jsonl", rows)
    assert "Too few labels" in folder.axy("fit", path, *FIT, status=1).stderr
    assert "head" not in folder.open().policy.judges


def test_it_needs_labels_and_a_local_model(folder, pairs):
    assert "No labels" in folder.axy("fit", *FIT, status=1).stderr
    refused = folder.axy("fit", pairs, "--judge", "editor", "--name", "head", status=1)
    assert "not a local judge" in refused.stderr
