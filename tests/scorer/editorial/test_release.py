import shutil

import pytest

from scorer.editorial.rotate import Rotation, carry_out
from scorer.errors import AxyError
from scorer.magazine import episodes
from scorer.results.summary import Results
from tests.support.magazines import BOTTOM, TOP

JANUARY = ("--today", "2027-01-31")
QUESTIONS = [f"q{n}" for n in range(5)]


@pytest.fixture
def ready(folder):
    for question in QUESTIONS:
        folder.question(question)
    for model in "abc":
        folder.model(model)
    folder.grade({(model, question): TOP for model in "abc" for question in QUESTIONS})
    return folder


def kinds(folder, *options):
    return {finding["kind"] for finding in folder.json("release", *options, status=1)["blockers"]}


def released(folder):
    return [Results(snapshot) for snapshot in episodes.snapshots(folder.open())]


def add_private(folder, levels, count=3):
    for n in range(count):
        folder.question(
            f"hidden{n}",
            private=True,
            prompt=f"아무도 모르는 {n}번째 비공개 질문을 여기에 적습니다.",
        )
    folder.grade({(m, f"hidden{n}"): given for m, given in levels.items() for n in range(count)})


def test_every_broken_gate_is_reported_at_once(ready):
    ready.axy("release", *JANUARY)
    add_private(ready, {"a": BOTTOM, "b": TOP, "c": TOP})
    ready.question("q0", reference="고친 기준 답안")
    ready.model("silent")
    ready.set("policy.double_coding.enabled", True)
    ready.set("policy.llm_cross_check_policy.waived", None)
    assert kinds(ready, "--today", "2027-08-01") == {
        "stale",
        "coverage",
        "kappa",
        "cross_check",
        "overdue",
        "drift",
    }
    assert len(released(ready)) == 1


def test_an_empty_magazine_is_not_released(folder):
    assert kinds(folder) == {"empty"}
    assert folder.json("status")["next"] == "import questions FILE"


def test_releasing_twice_makes_one_episode(ready):
    assert ready.json("status")["next"] == "release"
    assert ready.json("release")["released"]
    assert not ready.json("release")["released"]
    assert len(released(ready)) == 1


def test_an_episode_takes_its_articles_folder(ready):
    ready.write("content/episodes/first-snow/article.md", "본문")
    assert ready.json("release")["episode"] == "first-snow"


@pytest.mark.parametrize(
    "name", ["1/article.md", "1호/article.md", "001.md", "001/Article.md", "001/article.md.txt"]
)
def test_a_misplaced_article_is_neither_ignored_nor_a_second_episode(ready, name):
    ready.axy("release")
    ready.write(f"content/episodes/{name}", "본문")
    remedy = "Move its text to content/episodes/001/article.md"
    assert remedy in ready.axy("status").stdout
    assert remedy in ready.axy("build", status=1).stderr
    assert remedy in ready.axy("release", status=1).stderr
    assert len(released(ready)) == 1


def test_an_article_alone_makes_an_episode_only_if_the_last_has_its_own(ready):
    ready.axy("release")
    ready.write("content/episodes/first/article.md", "본문")
    assert "release --episode first" in ready.axy("release", status=1).stderr
    ready.write("content/episodes/001/article.md", "첫 호의 본문")
    assert ready.json("release")["episode"] == "first"


def test_the_later_of_two_rotations_says_what_happened(ready):
    opened_before = ready.open()
    ready.axy("rotate", "--retire", "q0")
    with pytest.raises(AxyError, match="Another axy process has just moved"):
        carry_out(opened_before, Rotation(retire={"q0": "named"}))


def test_a_question_is_due_after_its_lifespan(ready):
    ready.axy("release", "--today", "2027-08-31")
    assert ready.json("rotate", "--today", "2028-02-28")["retire"] == {}
    assert "Due for replacement" in ready.axy("status", "--today", "2028-02-28").stdout
    assert kinds(ready, "--today", "2028-02-29") == {"overdue"}
    ready.set("policy.rotation_policy.lifespan_months", 7)
    ready.axy("release", "--today", "2028-02-29")
    ready.question("next")
    rotation = ready.json("rotate", "--today", "2028-03-31")
    assert (rotation["retire"], rotation["to_write"]) == (
        dict.fromkeys(QUESTIONS, "overdue"),
        {"P1": 5},
    )
    assert (ready.root / "content/archive/questions/p1/q0.yaml").exists()


def test_drift_that_every_model_shows_is_flagged_and_not_confirmed(ready):
    add_private(ready, dict.fromkeys("abc", TOP | {"Q5": 3}))
    gap = ready.json("rotate")["drift"][0]
    # t(0.975; 6) × 15 × √(1/5 + 1/3) = 26.8
    assert (gap["gap"], round(gap["high"], 1), gap["flagged"], gap["confirmed"]) == (
        5,
        31.8,
        True,
        False,
    )
    assert len(ready.json("rotate", "--flagged", "--dry-run")["retire"]) == 5
    ready.set("policy.rotation_policy.drift_points", 5.1)
    assert ready.json("rotate", "--flagged")["retire"] == {}
    ready.axy("release")
    assert len(released(ready)[0].snapshot.manifest.drift) == 3


@pytest.mark.parametrize(
    ("levels", "confirmed"), [(TOP | {"Q1": 1}, False), (TOP | {"Q2": 1}, True)]
)
def test_drift_is_confirmed_past_the_others(ready, levels, confirmed):
    # The line is t(1 - 0.05/3; 12) × 15 × √(8/15 × 3/2) = 32.2, between gaps of 30 and 35.
    add_private(ready, {"a": levels, "b": TOP, "c": TOP})
    assert [gap["confirmed"] for gap in ready.json("rotate", "--dry-run")["drift"]] == [
        confirmed,
        False,
        False,
    ]


def test_status_advises_rotation_for_confirmed_drift_only(ready):
    add_private(ready, dict.fromkeys("abc", TOP | {"Q5": 3}))
    status = ready.json("status")
    [drift] = [finding for finding in status["findings"] if finding["kind"] == "drift"]
    assert (drift["command"], drift["blocks"], status["next"]) == (None, False, "release")
    assert "--flagged" not in ready.axy("status").stdout + ready.axy("rotate").stdout
    add_private(ready, {"a": BOTTOM})
    assert ready.json("status")["next"] == "rotate"


def test_published_drift_gives_away_no_private_score(ready, tmp_path):
    def published(levels):
        shutil.copytree(ready.root, other := tmp_path / str(levels["Q1"]))
        folder = type(ready)(other)
        folder.grade({("a", "hidden0"): levels})
        folder.axy("release")
        return released(folder)[0].snapshot.manifest.drift

    add_private(ready, dict.fromkeys("abc", TOP | {"Q5": 1}))
    assert published(TOP | {"Q1": 4}) == published(TOP | {"Q1": 2}) != ()


def test_a_checkout_without_private_cannot_release_past_drift(ready):
    add_private(ready, dict.fromkeys("abc", TOP))
    ready.axy("release")
    ready.model("d")
    ready.grade({("d", question): TOP for question in QUESTIONS})
    assert kinds(ready) == {"untested"}
    assert "Drift in P1 is untested for d" in ready.axy("status").stdout
    add_private(ready, {"d": BOTTOM}, count=2)
    assert kinds(ready) == {"untested", "drift"}
    shutil.rmtree(ready.root / "private/answers")
    assert kinds(ready) == {"untested"}
    shutil.rmtree(ready.root / "private")
    assert kinds(ready) == {"seals"}
    ready.question("unsealed", "P2", private=True)
    assert kinds(ready) == {"seals"}
    ready.axy("release", "--waive-drift", "비공개 문항을 잃었습니다.")
    ready.axy("build")
    ready.axy("verify", ready.root / "public")
    assert "비공개 문항을 잃었습니다." in (ready.root / "public/index.html").read_text("utf-8")


def test_nor_can_one_of_a_magazine_that_has_sealed_nothing_yet(ready):
    add_private(ready, {"a": BOTTOM, "b": TOP, "c": TOP})
    assert kinds(ready) == {"drift"}
    shutil.rmtree(ready.root / "private")
    assert kinds(ready) == {"seals"}


def test_nothing_but_seals_leaves_private(ready):
    add_private(ready, dict.fromkeys("abc", TOP), count=2)
    ready.axy("release")
    manifest = released(ready)[0].snapshot.manifest
    assert (len(manifest.seals), manifest.drift) == (2, ())
    assert not [p for p in (ready.root / "content").rglob("*.*") if b"hidden" in p.read_bytes()]


def test_private_text_blocks_a_release(ready):
    add_private(ready, dict.fromkeys("abc", TOP))
    ready.grade({("a", "q0"): TOP}, reason="**아무도 모르는** 1번째\n비공개 질문을 여기에 적습니다")
    assert "private question 'hidden1'" in ready.axy("release", status=1).stderr


def test_a_question_moved_by_hand_brings_its_records_along(ready):
    add_private(ready, dict.fromkeys("abc", TOP), count=1)
    ready.axy("release")
    shutil.move(
        ready.root / "private/questions/p1/hidden0.yaml", ready.root / "content/questions/p1"
    )
    ready.axy("release")
    shutil.rmtree(ready.root / "private")
    assert released(ready)[1].board().rows[0].scored == 6


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("answers/a.jsonl", "답입니다", "답입니까", "the answer for a/q0"),
        ("verdicts/editor/b.jsonl", '"Q1":5', '"Q1":4', "the verdict for b/q0"),
        ("episodes/001/snapshot-1.json", '"Q2": 35.0', '"Q2": 36.0', "changed after its release"),
    ],
)
def test_a_released_record_cannot_change_quietly(ready, name, old, new, message):
    ready.axy("release")
    path = ready.root / "content" / name
    path.write_text(path.read_text("utf-8").replace(old, new, 1), "utf-8")
    assert message in ready.axy("build", status=1).stderr
    assert message in ready.axy("release", status=1).stderr


def test_a_dropped_snapshot_is_noticed(ready):
    ready.axy("release")
    ready.axy("release", "--episode", "again")
    shutil.rmtree(ready.root / "content/episodes/001")
    with pytest.raises(AxyError, match="builds on changed or is gone"):
        released(ready)


def test_status_names_what_to_know(ready):
    ready.question("q0", valid_on="2026-07-30")
    ready.question("q1", valid_on="2020-01-01", valid_until="2027-01-31")
    ready.model("a", family="Qwen")
    ready.set("judges.editor.family", "qwen")
    found = {f["kind"]: f["message"] for f in ready.json("status", *JANUARY)["findings"]}
    assert "date: q0." in found["validity"]
    assert "same family as a," in found["family"]
    assert "categories" not in found
    ready.set("policy.questions_per_category", 6)
    assert "P1 (5)" in ready.axy("status").stdout


def test_confirming_keeps_verdicts_after_a_typo_only(ready):
    ready.question("q0", prompt="오타를 고친 질문")
    ready.answer({("c", "q0"): "전혀 다른 답"})
    assert ready.json("status")["stale"] == 3
    report = ready.json("confirm", status=1)
    assert (len(report["confirmed"]), report["left"]) == (2, [{"model": "c", "question": "q0"}])
    assert sum(bool(verdict.confirms) for verdict in ready.open().verdicts("editor")) == 2
    ready.set("axes.Q1.grading_levels", [{"ratio": n / 5, "label": str(n)} for n in range(6)])
    assert ready.json("confirm", status=1)["confirmed"] == []


def test_an_override_is_previewed_published_and_survives_judging_again(ready):
    ready.axy("release")
    override = ("correct", "--override", "a", "q0", "Q1", "절반만 맞음")
    preview = ready.json(*override)
    assert {"where": "a/q0", "what": "points", "old": 100, "new": 85} in preview["changes"]
    assert {"where": "a in all", "what": "score", "old": 100, "new": 97} in preview["changes"]
    assert len(released(ready)) == 1
    ready.axy(*override, "--reason", "세율이 틀렸습니다.", "--credit", "독자")
    ready.grade({("a", "q0"): TOP | {"Q1": 4}})
    ready.axy("release")
    assert [r.board().rows[-1].score for r in released(ready)] == [100, 97, 97]
    ready.answer({("a", "q0"): "새 답"})
    ready.grade({("a", "q0"): TOP})
    assert ready.json("board")["rows"][-1]["score"] == 100


def test_a_correction_keeps_its_episodes_policy_and_models(ready):
    ready.axy("release")
    assert "Nothing differs" in ready.axy("correct", "--reason", "x", status=1).stderr
    ready.model("d")
    ready.grade({("d", question): TOP for question in QUESTIONS})
    ready.set("categories.P1.weights", dict.fromkeys(TOP, 20))
    ready.axy("release")
    ready.question("q0", reference="고친 기준 답안")
    correct = ("correct", "--episode", "001", "--reason", "기준 답안이 틀렸습니다.")
    assert "judging again first" in ready.axy(*correct, status=1).stderr
    ready.grade({(model, "q0"): TOP | {"Q1": 1} for model in "abcd"})
    ready.axy(*correct)
    found = [
        (r.snapshot.manifest.title, [row.score for row in r.board().rows]) for r in released(ready)
    ]
    assert found == [
        ("episode 001", [100] * 3),
        ("episode 001, revision 2", [94] * 3),
        ("episode 002", [100] * 4),
    ]


def test_an_override_of_a_refusal_in_an_old_episode_reaches_the_next(ready):
    ready.grade({("a", "q0"): TOP}, refusal="over_refusal")
    ready.axy("release")
    ready.axy("release", "--episode", "again")
    override = ("--override", "a", "q0", "refusal", "none", "--reason", "거절이 아닙니다.")
    assert "--episode again" in ready.axy("correct", "--episode", "001", *override).stderr
    ready.axy("release")
    assert [r.board().rows[-1].score for r in released(ready)] == [80, 100, 80, 100]
    ready.axy("build")
    ready.axy("verify", ready.root / "public")


def test_private_questions_are_unreleased_and_their_answers_judged(ready):
    ready.axy("release")
    ready.question("hidden", private=True)
    ready.answer({("a", "hidden"): "답"})
    shutil.move(ready.root / "content/questions/p1/q0.yaml", ready.root / "private/questions/p1")
    blocked = ready.axy("release", status=1).stderr
    assert "not private: q0" in blocked and "unjudged: a/hidden" in blocked


def test_renaming_keeps_a_questions_age_and_a_retired_id_stays_taken(ready):
    ready.axy("release", *JANUARY)
    folder = ready.root / "content/questions/p1"
    (folder / "q0.yaml").rename(folder / "renamed.yaml")
    ready.question("next")
    assert ready.json("rotate", "--today", "2027-08-01")["retire"]["renamed"] == "overdue"
    ready.question("q1", prompt="전혀 다른 질문")
    assert "reused" in kinds(ready, *JANUARY)
