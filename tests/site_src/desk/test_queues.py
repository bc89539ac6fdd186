from scorer.magazine.paths import DRAWS
from tests.support.desk import Desk
from tests.support.magazines import TOP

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
    assert "sample" not in Desk(answered).queues()["names"]

    desk = Desk(answered, "second")
    sample = desk.left("sample")
    assert desk.queues()["names"] == ["sample"] and not (answered.root / DRAWS).exists()
    desk.cell(*next(key for key in ALL if key not in sample), status=404)
    desk.cell(*sample[0], queue="review", status=404)
    desk.step(desk.cell(*sample[0]), levels=TOP)
    assert (answered.root / DRAWS).exists() and desk.queue("sample")["done"] == sample[:1]
    report = answered.json("double-code", status=1)
    assert sorted(sample) == [(cell["model"], cell["question"]) for cell in report["sample"]]
    assert len(report["uncoded"]) == 2


def test_disagreements_stay_open_until_the_editor_looks_again(disputed):
    desk = Desk(disputed)
    assert sorted(desk.left("review")) == [("heron", "q2"), ("otter", "q2")]
    desk.step(desk.cell("otter", "q2", "review"), checked=True)
    assert Desk(disputed).queue("review")["done"] == [("otter", "q2")]
