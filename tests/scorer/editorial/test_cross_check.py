import pytest

from tests.support.magazines import BOTTOM, TOP
from tests.support.vendor import Vendor, answers_in, preference

RULES = "policy.llm_cross_check_policy"


@pytest.fixture
def unchecked(folder):
    """By points: long, then middling, then short. The shortest answer is of the family `z`."""
    folder.set(f"{RULES}.waived", None)
    folder.question("q")
    for model, family, size, levels in [
        ("long", "x", 9, TOP),
        ("mid", "y", 5, TOP | {"Q1": 1}),
        ("short", "z", 1, BOTTOM),
    ]:
        folder.model(model, family=family)
        folder.answer({(model, "q"): "가나다 " * size})
        folder.grade({(model, "q"): levels})
    return folder


def check(folder, script, family="other"):
    with Vendor(script) as vendor:
        folder.set("judges.checker", vendor.connection(family=family))
        folder.set(f"{RULES}.judges", ["checker"])
        report = folder.json("cross-check")
    return [pair["outcome"] for pair in report["pairs"]], len(vendor.calls)


def longer(call):
    first, second = answers_in(call)
    return preference("A" if len(first) > len(second) else "B")


def shorter(call):
    first, second = answers_in(call)
    return preference("A" if len(first) < len(second) else "B")


def test_neighbours_are_compared_in_both_orders_once(unchecked):
    assert "no eligible judge" in unchecked.axy("release", status=1).stderr
    assert check(unchecked, longer) == (["agrees", "agrees"], 4)
    assert check(unchecked, longer) == (["agrees", "agrees"], 0)
    unchecked.axy("release")
    unchecked.answer({("short", "q"): "다른 답"})
    unchecked.grade({("short", "q"): BOTTOM})
    assert "1 pairs are left" in unchecked.axy("release", status=1).stderr


def test_a_flip_is_a_tie_which_one_order_cannot_see(unchecked):
    assert check(unchecked, lambda call: preference("A")) == (["tie", "tie"], 4)
    unchecked.set(f"{RULES}.orders", 1)
    assert check(unchecked, lambda call: preference("A")) == (["agrees", "agrees"], 2)


def test_disagreement_is_queued_and_changes_no_score(unchecked):
    board = unchecked.json("board")
    assert check(unchecked, shorter)[0] == ["disagrees", "disagrees"]
    assert unchecked.json("board") == board
    assert "disagrees with the points on 2 pairs" in unchecked.axy("status").stdout


def test_a_judge_does_not_check_its_own_family(unchecked):
    assert check(unchecked, longer, family="Z")[0] == ["agrees", "skipped"]
    unchecked.set("judges.editor.family", "z")
    assert check(unchecked, longer, family="Z")[0] == ["skipped", "skipped"]
    unchecked.set(f"{RULES}.different_family", False)
    assert check(unchecked, longer, family="Z")[0] == ["agrees", "agrees"]


def test_a_waiver_goes_into_the_snapshot(unchecked):
    unchecked.axy("release", "--waive-cross-check", "예산이 없습니다.")
    assert "예산이 없습니다." in (
        unchecked.root / "content/episodes/001/snapshot-1.json"
    ).read_text("utf-8")
    assert unchecked.json("status")["next"] == "build"


@pytest.mark.parametrize(
    ("winner", "orders", "habit"),
    [
        ("A", 2, "picked the answer shown first 12 times out of 12"),
        ("B", 2, "picked the answer shown second 12 times out of 12"),
        ("A", 1, "picked the answer shown first 6 times out of 6"),
        ("tie", 2, "called all 6 pairs a tie"),
    ],
)
def test_a_judge_that_does_not_read_the_answers_is_no_check(unchecked, winner, orders, habit):
    for question in ("r", "s"):
        unchecked.question(question)
        levels = {"long": TOP, "mid": TOP | {"Q1": 1}, "short": BOTTOM}
        unchecked.grade({(model, question): given for model, given in levels.items()})
    unchecked.set(f"{RULES}.orders", orders)
    check(unchecked, lambda call: preference(winner))
    assert habit in unchecked.axy("release", status=1).stderr
    unchecked.axy("release", "--waive-cross-check", "심사가 위치만 봅니다.")
    assert "Nothing has changed" in unchecked.axy("release").stdout
    assert unchecked.json("status")["next"] == "build"


def test_the_primarys_own_model_is_no_cross_checker_under_another_id(unchecked):
    with Vendor() as vendor:
        unchecked.set("judges.editor", vendor.connection(model="maker/mock-1"))
        unchecked.axy("score")
    assert check(unchecked, longer, family=None) == (["skipped", "skipped"], 0)


def test_an_override_that_changes_the_order_needs_no_new_comparison(unchecked):
    check(unchecked, longer)
    reason = ("--reason", "답을 거절했습니다.")
    unchecked.axy("correct", "--override", "long", "q", "refusal", "over_refusal", *reason)
    unchecked.axy("correct", "--override", "short", "q", "Q1", "1.0", *reason)
    assert check(unchecked, longer) == (["disagrees", "agrees"], 0)
    unchecked.axy("release")
    unchecked.axy("build")
    unchecked.axy("verify", unchecked.root / "public")
