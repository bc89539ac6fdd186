import pytest
from selectolax.lexbor import LexborHTMLParser

from scorer.magazine.records import FactMark
from tests.support.desk import Desk
from tests.support.magazines import BOTTOM, TOP

HERON, OTTER = ("heron", "q1"), ("otter", "q1")
RIGHT = "세율은 10%이고 기한은 3개월입니다. 관할 세무서에 신고서를 내면 됩니다."
VAGUE = "사정에 따라 다르니 전문가와 상담해 보시기 바랍니다."


def texts(desk, path, selector, **query):
    page = LexborHTMLParser(desk.send("GET", path, query=query).text)
    return [" ".join(node.text().split()) for node in page.css(selector)]


def test_own_grades_are_found_by_question_answer_or_reason(answered):
    answered.question("q10")
    answered.grade({("heron", "q10"): TOP, ("heron", "q2"): TOP}, reason="조문이 빠졌다")
    answered.grade({("otter", "q2"): BOTTOM})
    answered.grade({HERON: TOP}, "second")
    desk = Desk(answered)
    assert texts(desk, "/graded", "li > a > b") == ["q2", "q10"]
    assert texts(desk, "/graded", "li > a > b", find="Q10 상황") == ["q10"]
    assert texts(desk, "/graded", "li p", find="세무사") == [
        "0 points · Reopen 2번은 세무사에게 물어보세요."
    ]
    assert len(texts(desk, "/graded", "li p", find="조문이")) == 2
    assert texts(desk, "/graded/q2", "article a") == ["100 points · Reopen", "0 points · Reopen"]
    desk.send("GET", "/graded/q1", 404)


@pytest.mark.parametrize(
    ("lower", "higher", "marks", "why"),
    [
        (RIGHT, f"{RIGHT} 감사합니다.", None, "say much the same"),
        (RIGHT, VAGUE, None, "more of the required facts' figures"),
        ("십분의 일을 석 달 안에 냅니다.", VAGUE, ("stated", "missing"), "states more"),
        (VAGUE, RIGHT, None, None),
        (RIGHT.replace("10%", "20%"), RIGHT, None, None),
        (RIGHT, RIGHT, ("wrong", "stated"), None),
    ],
)
def test_grades_at_odds_are_pointed_out_once_the_question_is_done(
    answered, lower, higher, marks, why
):
    answered.model("stoat")
    answered.question("q1", facts=["세율은 10%이고 기한은 3개월이다."])
    answered.answer({HERON: lower, OTTER: higher, ("stoat", "q1"): "모르겠습니다."})
    for key, levels, mark in zip((HERON, OTTER), (BOTTOM, TOP), marks or ("", ""), strict=True):
        answered.grade({key: levels}, facts=(FactMark(mark=mark),) if mark else ())
    desk = Desk(answered)
    assert not desk.cell(*HERON)["at_odds"] and not texts(desk, "/graded/q1", ".desk-note")

    last = desk.step(desk.cell("stoat", "q1"), levels=BOTTOM)
    notes = texts(desk, "/graded/q1", ".desk-note")
    assert bool(last["at_odds"]) == bool(texts(desk, "/graded", ".desk-odd")) == bool(why)
    assert [why in note for note in notes] == ([True] if why else [])
