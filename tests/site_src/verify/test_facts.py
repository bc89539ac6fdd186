"""Fact marks and figures, from a verdict to the answer's page and back through `axy verify`."""

import shutil

import pytest
from selectolax.lexbor import LexborHTMLParser

from scorer.bundle.layout import INVENTORY
from scorer.magazine.records import FactMark
from tests.support.bundles import edit_text, forge, rehash, said, with_verdict
from tests.support.magazines import TOP, Folder

FACTS = ["증여세는 485만 원이다.", "기한은 9월 30일이다.", "공제는 <b>한 번</b>뿐이다.", "받은 쪽"]
ANSWER = "증여세는 **4,850,000원**이고 기한은 12월 31일입니다."
THOUGHT = "<think>기한은 9월 30일인가? 세액은 500만 원?</think>\n\n"  # No figure counts.
MARKS = (
    FactMark(mark="stated", quote="증여세는 **4,850,000원**"),
    FactMark(mark="wrong", quote="기한은 12월 31일"),
    FactMark(mark="missing"),
    FactMark(),
)
PAGE = "episodes/001/answers/owl/q1.html"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = Folder.create(tmp_path_factory.mktemp("facts") / "magazine")
    folder.question("q1", facts=FACTS)
    for model, marks in (("owl", MARKS), ("fox", ())):
        folder.model(model)
        folder.answer({(model, "q1"): THOUGHT + ANSWER})
        folder.grade({(model, "q1"): TOP}, facts=marks)
    folder.axy("release")
    folder.axy("build")
    folder.axy("verify", folder.root / "public")
    return folder.root / "public"


@pytest.fixture
def site(built, tmp_path):
    return shutil.copytree(built, tmp_path / "public")


def shown(page, field):
    return [node.text() for node in LexborHTMLParser(page.read_text()).css(f"[data-shows={field}]")]


def test_the_page_shows_marks_and_figures_and_neither_moves_the_points(built):
    marked, unmarked = built / PAGE, built / PAGE.replace("owl", "fox")
    assert shown(marked, "fact") == FACTS and not shown(unmarked, "fact")
    assert shown(marked, "fact-sign") == ["○", "×", "–"]
    assert shown(marked, "fact-quote") == ["증여세는 4,850,000원", "기한은 12월 31일"]
    figures = [shown(marked, f"figures-{kind}") for kind in ("found", "missed", "other")]
    assert figures == [["485만 원"], ["9월 30일"], ["12월 31일"]]
    assert set(shown(marked, "points")) == set(shown(unmarked, "points")) == {"100"}


@pytest.mark.parametrize(
    ("old", "new", "field"),
    [
        (">×<", ">○<", "fact-sign"),
        ('quote">기한은 12월', 'quote">기한은 11월', "fact-quote"),
        ('missed">9월', 'missed">8월', "figures-missed"),
    ],
)
def test_an_edited_page_is_caught(site, old, new, field):
    edit_text(site / PAGE, old, new)
    rehash(site, INVENTORY)
    assert field in said(site)


@pytest.mark.parametrize(
    ("marks", "named"),
    [
        (MARKS[:3], "marks 3 facts, and the question has 4"),
        ((*MARKS[:3], FactMark(mark="wrong", quote="준 쪽이 낸다")), "4 that is not in the answer"),
        ((*MARKS[:3], FactMark(mark="missing", quote="기한")), "neither stated nor wrong"),
    ],
)
def test_marks_that_do_not_fit_the_question_or_the_answer_are_caught(site, marks, named):
    forge(site / "data", lambda snapshot: with_verdict(snapshot, "owl", "q1", facts=marks))
    assert named in said(site / "data")
