from dataclasses import replace

import pytest

from scorer.bundle import layout
from scorer.bundle.publication import gather
from scorer.bundle.write import Bundle
from scorer.magazine.records import CellKey
from scorer.magazine.snapshot import DriftGap, Override
from scorer.results import sampling
from tests.support.bundles import (
    edit_text,
    forge,
    problems,
    read_lines,
    rehash,
    said,
    with_manifest,
    with_verdict,
    write_lines,
)
from tests.support.cli import axy, axy_json
from tests.support.magazines import BOTTOM, TOP

CELLS, BOARDS, KAPPA = (f"results/{name}.jsonl" for name in ("cells", "boards", "kappa"))


@pytest.mark.parametrize(
    ("file", "old", "new", "named"),
    [
        (layout.ANSWERS, "3.3%", "3.4%", "fox/q1: this answer is not the one released"),
        (layout.VERDICTS, '"Q1":4', '"Q1":3', "fox/q1: this verdict is not the one released"),
        (layout.SNAPSHOTS, '"Q1":30.0', '"Q1":31.0', "changed after it was hashed"),
        (CELLS, '"state":"scored"', '"state":"unscored"', "model fox, question q1: `state`"),
        (BOARDS, '"rank_min":1', '"rank_min":2', "model owl: `rank_min`"),
        (BOARDS, '"tied_with":["fox"]', '"tied_with":[]', "`tied_with`"),
        (KAPPA, '"kappa":1.0', '"kappa":0.9', "`kappa`"),
        ("results/cross-check.jsonl", '"outcome":"tie"', '"outcome":"agrees"', "`outcome`"),
        (layout.EXAMS, '"ABC-B"', '"ABCDB"', "Quiz for owl: its disclosed letters changed"),
        (layout.INDICES, '"value":60.0', '"value":80.0', "its letters give 60.0"),
    ],
)
def test_one_edit_is_caught_with_old_hashes_and_with_new(first, file, old, new, named):
    edit_text(first / file, old, new)
    assert f"{file}: : differs from its hash" in said(first)
    rehash(first)
    assert named in said(first)


def test_a_problem_names_file_cell_expected_and_found(first):
    lines = read_lines(first / CELLS)
    points, lines[0]["points"] = lines[0]["points"], 99.5
    write_lines(first / CELLS, lines)
    rehash(first)
    assert (
        f"{CELLS}: snapshot 001/1, model fox, question q1: `points` does not follow from the "
        f"records; expected {points}, found 99.5"
    ) in axy("verify", first, status=1).stdout


def test_an_edited_level_also_shows_the_points_that_it_moved(first):
    edit_text(first / layout.VERDICTS, '"Q1":4', '"Q1":1')
    rehash(first)
    assert "question q1: `points` does not follow" in said(first)


def test_another_processors_rounding_is_no_problem(first):
    lines = read_lines(first / BOARDS)
    lines[0]["low"] += 1e-6
    write_lines(first / BOARDS, lines)
    before = axy_json("verify", first, status=1)["digest"]
    rehash(first)
    assert axy_json("verify", first, "--expect", before)["ok"]


@pytest.mark.parametrize("file", [layout.ANSWERS, layout.VERDICTS, CELLS, BOARDS])
def test_a_removed_line_is_caught(first, file):
    (first / file).write_bytes((first / file).read_bytes().partition(b"\n")[2])
    rehash(first)
    [problem] = problems(first)
    assert problem["file"] == file and problem["message"].endswith("is gone")


def test_removed_added_and_replaced_files_are_caught(first):
    [image] = (first / layout.IMAGES).iterdir()
    image.write_bytes(b"GIF89a")
    rehash(first)
    (first / "records/extra.jsonl").write_text("{}")
    assert "this image is not the one released" in said(first)
    assert "records/extra.jsonl: : is not listed" in said(first)
    (first / layout.VERDICTS).unlink()
    rehash(first)
    assert "records/verdicts.jsonl is missing" in said(first)


def test_a_zip_that_differs_from_the_files_beside_it_is_caught(history, first):
    (first / layout.ZIP).write_bytes((history.grown / layout.ZIP).read_bytes())
    assert "bundle.zip: : differs from the files beside it" in said(first)


def test_a_hand_picked_sample_is_caught_though_all_else_fits(first):
    def pick(snapshot):
        drawn = sorted(snapshot.second_verdicts)
        other = next(key for key in snapshot.verdicts if key not in drawn)
        picked = sorted([other, *drawn[1:]])
        second = {key: snapshot.verdicts[key].replace(judge="second") for key in picked}
        snapshot = replace(snapshot, second_verdicts=second)
        cells = sampling.pair_up(snapshot, picked, gaps=False)
        return with_manifest(snapshot, coding=snapshot.manifest.coding.replace(cells=cells))

    forge(first, pick)
    assert [p["message"].split(" ", 3)[3] for p in problems(first)] in (
        ["was drawn, and is not in it", "is in it, and was not drawn"],
        ["is in it, and was not drawn", "was drawn, and is not in it"],
    )


def _reworded_answer(snapshot):
    key = CellKey("owl", "q3")
    return replace(
        snapshot, answers=snapshot.answers | {key: snapshot.answers[key].replace(text="")}
    )


def _reworded_reveal(snapshot):
    reveal = snapshot.manifest.reveals[0]
    return with_manifest(snapshot, reveals=(reveal.replace(question="q7"),))


def _silent_override(snapshot, **keys):
    answer = snapshot.cells[CellKey("fox", "q3")].answer_hash
    override = Override(model="fox", question="q3", answer=answer, axis="Q1", level=1, **keys)
    return with_manifest(snapshot, overrides=(override,))


def _unwaived(snapshot):
    rules = snapshot.policy.rules
    check = rules.llm_cross_check_policy.replace(waived=None)
    policy = snapshot.policy.replace(rules=rules.replace(llm_cross_check_policy=check))
    return with_manifest(snapshot, policy=policy)


def _coded_by_the_primarys_own_model(snapshot):
    hosted = snapshot.policy.judges["other"]
    judges = snapshot.policy.judges | {"editor": hosted, "second": hosted.replace(rubric="naive")}
    return with_manifest(snapshot, policy=snapshot.policy.replace(judges=judges))


def _drift_tested_for_one_model(snapshot):
    counts = {"public": 3, "private": 3, "flagged": False, "confirmed": False}
    return with_manifest(snapshot, drift=(DriftGap(model="owl", category="P1", **counts),))


def _rejuvenated(snapshot):
    dates = dict.fromkeys(snapshot.questions, snapshot.manifest.date)
    return with_manifest(snapshot, first_released=dates)


@pytest.mark.parametrize(
    ("change", "named"),
    [
        (_reworded_answer, "owl/q3: this verdict was given on another answer"),
        (lambda s: with_verdict(s, "owl", "q3", judge="second"), "given by another judge"),
        (lambda s: with_manifest(s, rubrics={"pairwise": "?"}), "comparison was made of other"),
        (_reworded_reveal, "'q7' is no question that episode 1 sealed"),
        (_silent_override, "no correction explains the override of fox/q3"),
        (lambda s: _silent_override(s, reason="뒤늦은 이유"), "no correction explains"),
        (_unwaived, "broken gate: The cross-check"),
        (_coded_by_the_primarys_own_model, "is the primary judge or its own model"),
        (_drift_tested_for_one_model, "Drift in P1 is untested for Fox, Mole"),
        (lambda s: with_manifest(s, seals=(), reveals=()), "sealed are not here"),
        (lambda s: with_manifest(s, format=1), "claims an older format"),
        (_rejuvenated, "was first released on 2026-01-10"),
        (lambda s: with_manifest(s, previous="0" * 64), "builds on changed or is gone"),
    ],
)
def test_forgeries_with_fresh_hashes_and_results_are_caught(grown, change, named):
    forge(grown, change)
    assert named in said(grown)


def test_a_wholly_consistent_forgery_needs_a_pinned_digest_or_an_older_bundle(history, first):
    def demote(snapshot):
        key = next(key for key in snapshot.verdicts if key not in snapshot.second_verdicts)
        return with_verdict(snapshot, *key, levels=BOTTOM)

    digest = axy_json("verify", first, "--against", history.first)["digest"]
    forge(first, demote)
    assert axy_json("verify", first)["ok"]
    [problem] = problems(first, "--expect", digest.upper())
    assert problem["expected"] == digest != problem["found"]
    listed = said(first, "--against", history.first / layout.ZIP)
    for part in ("rewritten with no correction", "levels.Q1 changed", "points", "score changed"):
        assert part in listed


def test_honest_growth_passes_and_is_listed(history):
    changes = axy_json("verify", history.grown, "--against", history.first)["changes"]
    assert changes[0] == "episode 001, revision 2 is a correction: 세율이 틀렸습니다."
    assert any("cell owl/q3: its points changed, 100.0 -> 70.0" in line for line in changes)
    assert changes[-1] == "episode 002 is new"


def test_a_withdrawn_episode_fails_against_the_bundle_that_had_it(history):
    gone = [p["where"] for p in problems(history.first, "--against", history.grown)]
    assert gone == ["episode 001, revision 2", "episode 002"]


def test_explain_prints_the_arithmetic(history):
    printed = axy("verify", history.grown, "--explain", "Owl", "Q3").stdout
    assert "0 x 30 = 0, corrected by the editor from level 5" in printed
    assert "Points: 0 + 12 + 13 + 35 + 10 = 70" in printed
    retired = axy_json("verify", history.grown, "--explain", "fox", "q4")["explanation"]
    assert retired["snapshot"] == "001/2"
    assert retired["points"] == pytest.approx(sum(axis["points"] for axis in retired["axes"]))
    assert (
        "did you mean 'owl'"
        in axy("verify", history.grown, "--explain", "owll", "q1", status=1).output
    )


def test_a_mistyped_digest_is_wrong_usage(history):
    assert "64 hexadecimal" in axy("verify", history.first, "--expect", "abc", status=2).output


def test_what_the_data_cannot_bear_out_is_listed(folder, tmp_path):
    """Drift gaps, cells of an early draw, and a failed double coding."""
    folder.set("policy.double_coding.enabled", True)
    folder.set("policy.double_coding.minimum_cells", 4)
    names = [f"q{n}" for n in range(16)]
    for n, name in enumerate(names):
        folder.question(name, private=n >= 13)
    middle = dict.fromkeys(TOP, 3)
    levels = {("owl", name): middle if n % 2 else TOP for n, name in enumerate(names)}
    folder.model("owl")
    early = dict(list(levels.items())[:4])
    folder.grade(early)
    folder.grade(
        {key: TOP if given is middle else middle for key, given in early.items()}, "second"
    )
    folder.axy("double-code", status=1)
    folder.grade(levels)
    folder.grade(levels, "second")
    folder.axy("release")
    Bundle(gather(folder.open())).write(tmp_path / "data")
    unchecked = "\n".join(axy_json("verify", tmp_path / "data")["unchecked"])
    for claim in ("1 tests for drift", "drawn before the pool was whole", "failed double"):
        assert claim in unchecked
