import json

import pytest

from tests.support.magazines import TOP

REASON = ("--reason", "세율이 틀린 답입니다.")


def override(folder, model, level, *more, question="q0", **options):
    return folder.axy("correct", "--override", model, question, "Q1", level, *more, **options)


def score(folder, model):
    return next(row["score"] for row in folder.json("board")["rows"] if row["id"] == model)


def manifest(folder, episode, revision=1):
    path = folder.root / f"content/episodes/{episode}/snapshot-{revision}.json"
    return json.loads(path.read_bytes())["manifest"]


def launch(folder, model):
    folder.model(model)
    folder.grade({(model, "q0"): TOP, (model, "q1"): TOP})


def verified(folder):
    folder.axy("build")
    return folder.axy("verify", folder.root / "public")


@pytest.fixture
def launched(folder):
    for question in ("q0", "q1"):
        folder.question(
            question, reference="앞의 긴 설명입니다. " * 9 + "한도는 500만 원. 끝입니다."
        )
    launch(folder, "old")
    folder.axy("release")
    launch(folder, "new")
    return folder


def test_an_unreleased_cell_is_overruled_without_an_erratum(launched):
    preview = override(launched, "new", "0").stdout
    assert "Add --reason" in preview and "Q1 정확" in preview
    assert score(launched, "new") == 100
    override(launched, "new", "0", *REASON)
    lost = launched.open().policy.weights("P1")["Q1"]
    assert score(launched, "new") == 100 - lost / 2
    launched.axy("release")
    [published] = manifest(launched, "002")["overrides"]
    assert (published["level"], published["reason"]) == (1, REASON[1])
    assert not list(launched.root.rglob("snapshot-2.json"))
    override(launched, "new", "0.5", "--reason", "절반은 맞습니다.")
    launch(launched, "newer")
    assert score(launched, "new") == 100 - lost / 4
    launched.axy("release")
    verified(launched)


def test_an_override_is_taken_back_or_lapses_with_its_answer(launched):
    override(launched, "new", "0", *REASON)
    override(launched, "new", "1.0", "--reason", "다시 보니 맞습니다.")
    assert score(launched, "new") == 100
    override(launched, "new", "0", *REASON)
    launched.answer({("new", "q0"): "다른 답"})
    launched.grade({("new", "q0"): TOP})
    assert score(launched, "new") == 100


def test_released_and_unreleased_cells_are_not_mixed(launched):
    other = ("--override", "old", "q0", "Q1", "0")
    assert "erratum" in override(launched, "new", "0", *other, *REASON, status=1).stderr
    assert score(launched, "new") == score(launched, "old") == 100


def test_a_private_cells_override_stays_private(launched):
    launched.question("secret", private=True)
    launched.grade({(model, "secret"): TOP for model in ("old", "new")})
    moved = override(launched, "new", "0", *REASON, question="secret").stdout
    assert "new/secret" in moved and "new in all" not in moved
    launched.axy("release")
    public = (path for path in (launched.root / "content").rglob("*.*"))
    assert not [path for path in public if REASON[1] in path.read_text("utf-8")]
    assert REASON[1] in (launched.root / "private/overrides.jsonl").read_text("utf-8")


def test_one_command_corrects_every_episode_that_holds_a_cell(launched):
    launched.axy("release")
    assert "--all-episodes" in override(launched, "old", "0").stderr
    other = ("--override", "new", "q1", "Q1", "0")
    override(launched, "old", "0", *other, "--all-episodes", *REASON)
    assert [len(manifest(launched, key, 2)["overrides"]) for key in ("001", "002")] == [1, 2]
    verified(launched)


def test_a_mended_reference_reaches_every_episode_and_shows_what_differs(launched):
    launched.axy("release")
    launched.question("q0", reference="앞의 긴 설명입니다. " * 9 + "한도는 600만 원. 끝입니다.")
    launched.grade({(model, "q0"): TOP | {"Q1": 1} for model in ("old", "new")})
    launched.model("old", active=False)
    preview = launched.axy("correct", "--all-episodes").stdout
    assert preview.count("한도는 500만 원.") == preview.count("한도는 600만 원.") == 2
    report = launched.json("correct", "--all-episodes", *REASON)
    assert [each["episode"] for each in report["episodes"]] == ["002", "001"]
    assert "600만" in manifest(launched, "001", 2)["questions"][0]["reference"]
    verified(launched)


def test_an_override_that_was_taken_back_stays_out_of_later_episodes(launched):
    override(launched, "new", "0", *REASON)
    launched.axy("release")
    launched.grade({("new", "q0"): TOP}, reason="다시 채점했습니다.")
    override(launched, "new", "1.0", "--reason", "다시 보니 맞습니다.")
    launched.axy("release")
    launch(launched, "newer")
    assert score(launched, "new") == 100
    launched.axy("release")
    assert manifest(launched, "004")["overrides"] == []


def test_an_override_made_while_private_is_published_with_its_question(launched):
    launched.question("secret", private=True)
    launched.grade({(model, "secret"): TOP for model in ("old", "new")})
    override(launched, "new", "0", *REASON, question="secret")
    launched.axy("release")
    launched.axy("rotate", "--reveal", "secret")
    launched.axy("release")
    assert [o["reason"] for o in manifest(launched, "003")["overrides"]] == [REASON[1]]
    verified(launched)


def mend_reference(folder, *models):
    folder.question("q0", reference="한도는 600만 원.")
    folder.grade({(model, "q0"): TOP for model in models})


def corrected(folder, *options):
    report = folder.json("correct", "--all-episodes", *options, *REASON)
    return [each["episode"] for each in report["episodes"]]


def test_an_erratum_keeps_an_override_of_the_verdict_that_it_takes(launched):
    launched.axy("release")
    mend_reference(launched, "old", "new")
    override(launched, "new", "0", *REASON)
    launched.axy("correct", *REASON)
    assert [o["model"] for o in manifest(launched, "002", 2)["overrides"]] == ["new"]
    assert score(launched, "new") < 100
    verified(launched)


@pytest.mark.parametrize("retired", ["model", "question", "neither, but judged again"])
def test_an_override_reaches_the_episodes_of_what_has_left_the_board(launched, retired):
    launched.axy("release")
    if retired == "model":
        launched.model("old", active=False)
        launched.axy("release")
    elif retired == "question":
        launched.axy("rotate", "--retire", "q0")
        launched.axy("release")
    else:
        launched.grade({("old", "q0"): TOP}, reason="다시 채점했습니다.")
    assert corrected(launched, "--override", "old", "q0", "Q1", "0") == ["002", "001"]


def test_all_episodes_follows_a_correction_of_the_latest_alone(launched):
    launched.axy("release")
    mend_reference(launched, "old", "new")
    assert "--all-episodes" in launched.axy("correct", *REASON).stderr
    assert corrected(launched) == ["001"]


def test_an_episode_with_a_reference_of_its_own_day_is_left_alone(launched):
    launched.question("q0", reference="올해부터 한도는 550만 원.")
    launched.grade({(model, "q0"): TOP for model in ("old", "new")})
    launched.axy("release")
    mend_reference(launched, "old", "new")
    assert corrected(launched, "--question", "q0") == ["002"]


def test_an_episode_under_other_anchors_is_named_and_holds_up_no_other(launched):
    launched.set("axes.Q1.description", "새 설명")
    for model in ("old", "new"):
        launch(launched, model)
    launched.axy("release")
    mend_reference(launched, "old", "new")
    said = launched.axy("correct", "--all-episodes", *REASON)
    assert "Published episode 002" in said.stdout and "--episode 001" in said.stderr
