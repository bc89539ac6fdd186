import pytest

from scorer.magazine.records import FactMark, Usage
from tests.support.magazines import BOTTOM, TOP


def grade(folder, model, good, questions=range(10), **keys):
    folder.grade({(model, f"q{n}"): TOP if n in good else BOTTOM for n in questions}, **keys)


@pytest.fixture
def launched(folder):
    for n in range(10):
        folder.question(f"q{n}", facts=["세율은 10%이다."])
    folder.model("old")
    folder.model("best")
    folder.model("new", name="New *6*", after="old")
    cells = {("new", f"q{n}"): "세율은 10%" for n in range(10)}
    folder.answer(cells, usage=Usage(cost=0.02, seconds=3))
    grade(folder, "old", {0, 1, 2, 9})
    grade(folder, "best", range(10))
    grade(folder, "new", range(6), facts=[FactMark(mark="stated", quote="10%")])
    return folder


def test_a_model_meets_its_predecessor_even_a_retired_one(launched):
    report = launched.json("compare", "new")
    assert [report[key] for key in ("b", "gap", "wins", "losses", "even")] == ["old", 20, 3, 1, 6]
    assert report["tied"] and report["low"] < 0 < report["high"]
    assert (report["cost"], report["seconds"]["a"]) == ({"a": 0.02, "b": None}, 3)
    assert (report["facts"]["a"], report["axes"]["a"]["Q1"]) == ({"stated": 10}, 0.6)
    launched.model("old", active=False)
    assert launched.json("compare", "new") == report
    assert "+20.0 points" in launched.axy("compare", "new").stdout


def test_without_a_predecessor_it_meets_the_best_and_ties_as_on_the_board(launched):
    for row in launched.json("board")["rows"]:
        report = launched.json("compare", row["id"], "old" if row["id"] == "new" else "new")
        assert report["tied"] == (report["b"] in row["tied_with"])
    report = launched.json("compare", "old")
    assert (report["b"], report["gap"], report["tied"]) == ("best", -60, False)
    assert report["high"] < 0 and report["questions_needed"] == 0


def test_the_questions_needed_do_separate_the_two(launched):
    needed = launched.json("compare", "new")["questions_needed"]
    more = range(10, 10 + -(-needed // 10) * 10)
    assert 30 < needed < 90
    for n in more:
        launched.question(f"q{n}")
    for model, good in (("old", {0, 1, 2, 9}), ("best", range(10)), ("new", range(6))):
        grade(launched, model, {n for n in more if n % 10 in good}, more)
    assert not launched.json("compare", "new")["tied"]
    grade(launched, "best", {n for n in range(more.stop) if n % 10 < 6}, range(more.stop))
    assert launched.json("compare", "new", "best")["questions_needed"] is None


def test_a_model_without_vision_is_compared_on_text_alone(launched):
    launched.model("best", vision=True)
    launched.set("categories.P2.vision", True)
    launched.question("picture", category="P2")
    launched.grade({("best", "picture"): TOP})
    report = launched.json("compare", "new", "best")
    assert (report["view"], report["gap"]) == ("text_only", -40)


def test_the_article_is_drafted_once(launched):
    name = launched.json("compare", "new", "--article")["article"]
    text = (launched.root / name).read_text("utf-8")
    assert name == "content/episodes/001/article.md"
    assert r"**New \*6\***" in text and "{{ compare new old }}" in text and "{{ facts q9 }}" in text
    launched.write(name, "내 글")
    assert "exists already" in launched.axy("compare", "new", "--article", status=1).stderr
    assert (launched.root / name).read_text("utf-8") == "내 글"


def test_what_cannot_be_compared_is_named(launched):
    launched.model("unasked")
    assert "'unasked' has no score" in launched.axy("compare", "unasked", status=1).stderr
    assert "another scored model" in launched.axy("compare", "new", "new", status=1).stderr
    assert "did you mean 'best'" in launched.axy("compare", "new", "bst", status=1).stderr


def test_the_best_model_stands_in_for_a_predecessor_that_cannot_be_shown(launched):
    launched.model("old", active=False)
    said = launched.axy("compare", "new", "--article")
    assert "against best" in said.stdout and "'old' is retired" in said.stderr
    launched.model("unasked")
    launched.model("new", after="unasked")
    assert launched.json("compare", "new")["b"] == "best"
