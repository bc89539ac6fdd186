from scorer.editorial.draft import Draft
from scorer.magazine.paths import DRAWS
from tests.support.desk import Desk
from tests.support.magazines import BOTTOM, TOP

ALL = [(model, f"q{number}") for model in ("heron", "otter") for number in (1, 2, 3)]


def test_ungraded_follows_what_other_commands_do(desk, answered):
    assert sorted(desk.left("ungraded")) == ALL
    answered.grade(dict.fromkeys(ALL, TOP))
    assert desk.left("ungraded") == []
    answered.answer({("otter", "q2"): "새로 받은 답"})
    assert desk.left("ungraded") == [("otter", "q2")]


def test_the_second_coder_gets_the_sample_that_double_code_reports(answered):
    answered.grade(dict.fromkeys(ALL, TOP))
    answered.set("policy.double_coding.enabled", True)
    answered.set("policy.double_coding.minimum_cells", 3)
    assert "sample" not in Desk(answered).queues()["queues"]

    desk = Desk(answered, "second")
    sample = desk.left("sample")
    assert list(desk.queues()["queues"]) == ["sample"] and not (answered.root / DRAWS).exists()
    desk.cell(*next(key for key in ALL if key not in sample), status=404)
    desk.cell(*sample[0], queue="review", status=404)
    desk.step(desk.cell(*sample[0]), levels=TOP)
    assert (answered.root / DRAWS).exists() and desk.queue("sample")["done"] == sample[:1]
    report = answered.json("double-code", status=1)
    assert sorted(sample) == [(cell["model"], cell["question"]) for cell in report["sample"]]
    assert len(report["uncoded"]) == 2


def test_disagreements_stay_open_until_the_editor_looks_again(disputed):
    desk = Desk(disputed)
    assert desk.queues()["name"] == "review"
    assert sorted(desk.left("review")) == [("heron", "q2"), ("otter", "q2")]
    desk.step(desk.cell("otter", "q2", "review"), checked=True)
    assert Desk(disputed).queue("review")["done"] == [("otter", "q2")]


def test_the_least_certain_come_first_and_only_review_shows_the_judges_levels(doubted):
    desk = Desk(doubted)
    assert desk.left("review") == [("otter", "q3"), ("heron", "q1")]
    blind, reviewed = desk.cell("otter", "q3"), desk.cell("otter", "q3", "review")
    assert (blind["grade"]["levels"], blind["grade"]["reason"]) == ({}, "")
    assert "낫다" not in blind["html"] and "unsure" not in blind["html"]
    assert reviewed["grade"]["levels"] == TOP
    assert "▒▒▒보다 낫다" in reviewed["html"] and "unsure by about" in reviewed["html"]


def test_an_editor_who_is_the_second_coder_reviews_only_after_the_sample(doubted):
    doubted.set("policy.double_coding", {"enabled": True, "judge": "editor"})
    desk = Desk(doubted)
    assert desk.queues()["name"] == "sample" and desk.left("review") == []
    desk.cell("otter", "q3", "review", status=404)
    desk.send("GET", "/paste")
    for key in desk.left("sample"):
        desk.step(desk.cell(*key), levels=TOP)
    assert desk.queues()["name"] == "review"


def test_an_override_counts_only_with_a_reason_and_on_the_verdict_that_was_shown(doubted):
    def overrides():
        found = Draft(doubted.open()).overrides.get(key, [])
        return [(override.axis, override.level, override.reason) for override in found]

    desk, key = Desk(doubted), ("otter", "q3")
    cell = desk.cell(*key, "review")
    assert not desk.step(cell, levels={"Q1": 2}, refusal="partial")["complete"]
    assert overrides() == []
    desk = Desk(doubted)
    cell = desk.cell(*key, "review")
    assert desk.step(cell, reason="세율이 없다")["complete"]
    assert sorted(overrides()) == [("Q1", 2, "세율이 없다"), ("refusal", 4, "세율이 없다")]
    assert desk.queue("review")["done"] == [key] and not desk.verdicts().current
    desk.save(cell, cell["cleared"])
    assert overrides() == []

    doubted.grade({key: BOTTOM}, "tiny")
    assert desk.step(cell, 409, levels={"Q1": 3}, reason="이유")["problem"] == "cell_changed"
    assert overrides() == []


def test_the_evidence_names_no_model(disputed):
    disputed.model("stoat")
    disputed.answer({("stoat", "q2"): "세율은 **20%**입니다.\n\n- 기한은 석 달입니다."})
    disputed.grade({("stoat", "q2"): BOTTOM})
    desk = Desk(disputed)
    shown = "".join(desk.cell(*key, "review")["html"] for key in desk.left("review"))
    assert "Similar answers suggest" in shown and "The cross-check puts it" in shown
    assert not [name for name in ("heron", "otter", "stoat") if name in shown]
