import errno

import pytest
from selectolax.lexbor import LexborHTMLParser

from scorer.magazine import files
from site_src.desk.grading_page import level_keys
from tests.support.desk import Desk
from tests.support.magazines import BOTTOM, TOP

KEY = ("heron", "q1")


def scored(folder):
    return {row["model"]: row["scored"] for row in folder.json("board")["rows"]}


def test_half_a_grade_survives_a_restart_and_is_no_score(desk, answered):
    desk.step(desk.cell(*KEY), levels={"Q1": 4, "Q3": 2}, reason="아직 읽는 중")
    assert KEY in desk.verdicts().missing
    assert not (answered.root / "content/verdicts").exists()

    desk = Desk(answered)
    assert desk.left("ungraded")[0] == KEY
    cell = desk.cell(*KEY)
    assert (cell["grade"]["levels"], cell["complete"]) == ({"Q1": 4, "Q3": 2}, False)
    assert desk.step(cell, levels={"Q4": 1, "Q2": 4, "Q5": 3}, refusal="partial")["complete"]
    verdict = desk.verdicts().current[KEY]
    assert verdict.levels == {"Q1": 4, "Q3": 2, "Q4": 1, "Q2": 4, "Q5": 3}
    assert (verdict.refusal, verdict.reason) == ("partial", "아직 읽는 중")
    assert scored(answered)["heron"] == 1


def test_undo_walks_back_to_the_earlier_verdict_itself(answered):
    answered.grade({KEY: TOP}, reason="처음의 판단")
    desk = Desk(answered)
    first, cell = desk.verdicts().current[KEY], desk.cell(*KEY)
    shown = [cell["grade"]]
    desk.step(cell, levels={"Q1": 1})
    shown.append(cell["grade"])
    desk.save(cell, cell["cleared"])
    assert KEY in desk.verdicts().missing
    desk.save(cell, shown.pop())
    assert desk.verdicts().current[KEY].levels == TOP | {"Q1": 1}
    desk.save(cell, shown.pop())
    assert desk.verdicts().current[KEY].digest == first.digest


def test_undoing_the_last_level_takes_the_score_back(desk):
    cell = desk.cell(*KEY)
    for axis, level in TOP.items():
        desk.step(cell, levels={axis: level})
    desk.save(cell, cell["grade"] | {"levels": {a: n for a, n in TOP.items() if a != "Q5"}})
    assert list(desk.cell(*KEY)["grade"]["levels"].keys() ^ TOP.keys()) == ["Q5"]
    assert KEY in desk.verdicts().missing


def test_undo_leaves_a_stale_verdict_for_confirm(answered):
    answered.grade({KEY: TOP})
    answered.question("q1", reference="오타를 고친 기준 답안")
    desk = Desk(answered)
    desk.step(cell := desk.cell(*KEY), levels=BOTTOM)
    desk.save(cell, cell["cleared"])
    assert desk.verdicts().stale[KEY].levels == TOP


def test_undo_does_not_overwrite_what_another_command_recorded(desk, answered):
    desk.step(cell := desk.cell(*KEY), levels=TOP)
    answered.grade({KEY: BOTTOM})
    assert desk.save(cell, cell["cleared"], 409)["problem"] == "grade_changed"
    assert desk.verdicts().current[KEY].levels == BOTTOM


def test_a_step_that_changes_nothing_records_nothing(desk, answered):
    cell = desk.cell(*KEY)
    desk.step(cell, levels=TOP)
    desk.step(cell, levels={"Q1": 5}, reason="", checked=True)
    assert len(answered.open().verdicts("editor")) == 1


@pytest.mark.parametrize(
    "change",
    [
        lambda folder: folder.answer({KEY: "다른 답"}),
        lambda folder: folder.question("q1", prompt="다른 질문"),
        lambda folder: folder.set("axes.Q1.description", "다른 기준"),
    ],
)
def test_a_cell_that_changed_since_it_was_shown_is_refused(desk, answered, change):
    cell = desk.cell(*KEY)
    desk.step(cell, levels={"Q1": 3})
    change(answered)
    assert desk.step(cell, status=409, levels=TOP)["problem"] == "cell_changed"
    assert desk.cell(*KEY)["grade"]["levels"] == {}
    assert not desk.verdicts().current


@pytest.mark.parametrize(
    "step",
    [
        {"levels": {"Q2": 5}},
        {"levels": {"Q1": 0}},
        {"levels": {"Q1": True}},
        {"levels": {"Q9": 1}},
        {"refusal": "maybe"},
        {"quotes": {"Q9": "세율은"}},
        {"quotes": {"Q1": "답에 없는 말"}},
        {"reason": "가" * 10_001},
        {"model": "otter"},
        {"facts": [{"mark": "stated"}]},
    ],
)
def test_a_bad_step_changes_nothing(desk, step):
    assert desk.step(desk.cell(*KEY), status=400, **step)["message"]
    cell = desk.cell(*KEY)
    assert cell["grade"] == cell["cleared"]


def test_a_quote_may_cross_markup_and_is_marked(desk):
    cell = desk.cell(*KEY)
    state = desk.step(cell, levels=TOP, quotes={"Q1": "10%입니다.\n기한은"}, reason="반쪽 \ud83d")
    marks = LexborHTMLParser(state["answer"]).css("mark")
    assert [mark.text() for mark in marks] == ["10%", "입니다.", "기한은"]
    verdict = desk.verdicts().current[KEY]
    assert (verdict.quotes, verdict.reason) == ({"Q1": "10%입니다. 기한은"}, "반쪽 \ufffd")
    desk.step(cell, quotes={"Q1": ""})
    assert desk.verdicts().current[KEY].quotes == {}


def test_private_work_stays_out_of_content(answered):
    answered.question("secret", private=True)
    answered.answer({("heron", "secret"): "비공개 질문에 대한 답"})
    desk = Desk(answered)
    cell = desk.cell("heron", "secret")
    desk.step(cell, levels={"Q1": 1}, quotes={"Q1": "비공개 질문"})
    desk.step(cell, levels=TOP)
    assert ("heron", "secret") in desk.verdicts().current
    published = [path for path in (answered.root / "content").rglob("*") if path.is_file()]
    assert not any(b"secret" in path.read_bytes() for path in published)
    assert (answered.root / ".axy/.gitignore").read_text() == "*\n"


@pytest.mark.parametrize("failing", ["append_lines", "write_whole"])
def test_a_full_disk_loses_nothing_and_names_no_file(desk, monkeypatch, failing):
    cell = desk.cell(*KEY)
    desk.step(cell, levels={"Q1": 2})

    def full(path, _data, **_options):
        raise OSError(errno.ENOSPC, "No space left on device", str(path))

    with monkeypatch.context() as patch:
        patch.setattr(files, failing, full)
        message = desk.step(cell, status=503, levels=TOP)["message"]
    assert "No space left" in message and "heron" not in message
    assert desk.cell(*KEY)["grade"]["levels"] == {"Q1": 2}
    assert not desk.verdicts().current


def test_earlier_turns_and_images_are_shown(answered):
    answered.model("heron", vision=True)
    answered.write("content/questions/p1/form.png", "the image's bytes")
    answered.question("q1", images=["form.png"], facts=["<b>기한</b>"])
    answered.question("q2", follows="q1")
    desk = Desk(answered)
    assert "&lt;b&gt;기한" in desk.cell(*KEY)["html"]
    html = desk.cell("heron", "q2")["html"]
    assert "q1 상황에서는" in html and "<strong>10%</strong>" in html
    [digest] = answered.open().image_paths
    assert f"/images/{digest}" in html
    assert desk.send("GET", f"/images/{digest}").data == b"the image's bytes"


@pytest.mark.parametrize(
    ("labels", "keys"),
    [
        (["틀림", "맞음"], ["1", "2"]),
        (["0점", "5점", "10점"], ["0", "5", "10"]),
        (["0", "0.5", "1"], ["1", "2", "3"]),
        (["1 wrong", "1 right"], ["1", "2"]),
    ],
)
def test_a_numbered_scale_is_typed_by_its_labels(labels, keys):
    assert level_keys(labels) == keys


def test_figures_are_marked_on_both_sides_and_across_markup(answered):
    answered.question(
        "q1",
        prompt="매출이 9,000만 원이면 세금은 얼마인가요?",
        reference="기준은 1억 400만 원이고 세금은 42만 원입니다.",
        facts=["세율은 10% <이하>다."],
    )
    answered.answer({KEY: "9,000만 원은 **1.04억** 원 미만이라 10%인 60만 원입니다. 3번 보세요."})
    cell = Desk(answered).cell(*KEY)

    def marked(html, kind):
        return [node.text() for node in LexborHTMLParser(html).css(f"span.figure-{kind}")]

    assert marked(cell["answer"], "found") == ["1.04억", " 원", "10%"]
    assert marked(cell["answer"], "other") == ["60만 원"]
    assert marked(cell["html"], "found") == ["1억 400만 원", "10%"]
    assert marked(cell["html"], "missed") == ["42만 원"]
    assert "&lt;이하&gt;" in cell["html"]


def test_fact_marks_and_their_quotes_are_released_and_verified(folder):
    folder.model("heron")
    folder.model("otter")
    folder.question("q1", facts=["세율은 10%다.", "기한은 석 달이다.", "가산세가 있다."])
    table = "| 항목 | 값 |\n|---|---|\n| 기한 | 두 달 |"
    folder.answer({KEY: f"저 heron이 보기에 세율은 **10%**입니다.\n\n{table}"})
    folder.grade({("otter", "q1"): BOTTOM})
    desk = Desk(folder)
    facts = [
        {"mark": "stated", "quote": "저 ▒▒▒이 보기에 세율은 10%입니다."},
        {"mark": "wrong", "quote": "기한\n두 달"},
        {"mark": None, "quote": ""},
    ]
    desk.step(cell := desk.cell(*KEY), levels=TOP, facts=facts)
    for shown in (cell, desk.cell(*KEY)):
        desk.step(shown, checked=True)
    [verdict] = [verdict for verdict in folder.open().verdicts("editor") if verdict.key == KEY]
    assert [(fact.mark, fact.quote) for fact in verdict.facts] == [
        ("stated", "저 heron이 보기에 세율은 **10%**입니다."),
        ("wrong", "기한 | 두 달"),
        (None, ""),
    ]
    assert "heron" not in str(desk.cell(*KEY))
    folder.axy("release")
    folder.axy("build")
    folder.axy("verify", folder.root / "public")
