from scorer.magazine.paths import DRAWS
from tests.support.desk import Desk
from tests.support.magazines import TOP

ALL = [(model, f"q{number}") for model in ("heron", "otter") for number in (1, 2, 3)]


def test_ungraded_follows_what_other_commands_do(desk, answered):
    assert sorted(desk.queue("ungraded")["cells"]) == ALL
    answered.grade(dict.fromkeys(ALL, TOP))
    assert desk.queue("ungraded")["cells"] == []
    answered.answer({("otter", "q2"): "새로 받은 답"})
    assert desk.queue("ungraded")["cells"] == [("otter", "q2")]


def test_the_second_coder_gets_the_sample_that_double_code_reports(answered):
    answered.grade(dict.fromkeys(ALL, TOP))
    answered.set("policy.double_coding.enabled", True)
    answered.set("policy.double_coding.minimum_cells", 3)
    assert Desk(answered).queue("sample")["cells"] == []

    desk = Desk(answered, "second")
    assert desk.queues()["name"] == "ungraded" and not (answered.root / DRAWS).exists()
    sample = desk.queue("sample")["cells"]
    assert (answered.root / DRAWS).exists() and desk.queues()["name"] == "sample"
    desk.step(desk.cell(*sample[0]), levels=TOP)
    assert desk.queue("sample")["done"] == sample[:1]
    report = answered.json("double-code", status=1)
    assert sorted(sample) == [(cell["model"], cell["question"]) for cell in report["sample"]]
    assert len(report["uncoded"]) == 2


def test_disagreements_stay_open_until_the_editor_looks_again(disputed):
    desk = Desk(disputed)
    assert desk.queues()["name"] == "disagreements"
    assert sorted(desk.queue("disagreements")["cells"]) == [("heron", "q2"), ("otter", "q2")]
    desk.step(desk.cell("otter", "q2"), reviewed=True)
    assert Desk(disputed).queue("disagreements")["done"] == [("otter", "q2")]


def test_the_least_certain_come_first_without_the_other_judges_levels(desk, answered):
    spreads = {
        ("heron", "q1"): (0, 0, 0, 0.1, 0.9),
        ("otter", "q3"): (0.2, 0.2, 0.2, 0.2, 0.2),
        ("otter", "q1"): (0, 0, 0, 0, 1),
    }
    for key, shares in spreads.items():
        answered.grade(
            {key: TOP}, "tiny", distributions={"Q1": shares}, reason="다른 채점자의 이유"
        )
    assert desk.queue("uncertain")["cells"] == [("otter", "q3"), ("heron", "q1")]
    cell = desk.cell("otter", "q3")
    assert (cell["levels"], cell["reason"]) == ({}, "")
