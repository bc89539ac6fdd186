import json
import random
from contextlib import ExitStack
from itertools import pairwise
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from scorer.editorial.working_copy import WorkingCopy
from scorer.magazine import paths
from scorer.magazine.records import Verdict
from scorer.magazine.store import Store
from tests.support.browser import scrolls_sideways, serious_findings
from tests.support.desk import Desk, running_desk, served
from tests.support.desk_page import LAPTOP, TABLET, press, settle, shown_levels, typed, visit, warns
from tests.support.magazines import TOP

KEY = ("heron", "q1")


@pytest.fixture
def new_tab(browser):
    errors = []
    with ExitStack() as contexts:

        def open_tab(device=LAPTOP):
            page = contexts.enter_context(browser.new_context(**device)).new_page()
            page.on("pageerror", lambda error: errors.append(error))
            return page

        yield open_tab
    assert not errors


@pytest.fixture
def page(new_tab):
    return new_tab()


@pytest.fixture
def address(answered):
    with served(answered) as address:
        yield address


@pytest.fixture
def one_left(answered):
    """Only heron's answer to q1 is ungraded."""
    answered.grade({a.key: TOP for a in answered.open().answers if a.key != KEY})
    return answered


def graded(folder, judge="editor"):
    return WorkingCopy(folder.open()).verdicts(judge).current


def all_levels(folder):
    return sorted(map(typed, graded(folder).values()))


def begun(folder):
    with (store := Store(folder.root)).transaction():
        return store.read_lines(paths.desk_notes("editor", "unfinished"), Verdict)


def open_paste_form(page, address):
    page.goto(address.replace("/?", "/paste?"))


def paste(page, text, **fields):
    page.fill("#text", text)
    for name, value in fields.items():
        page.fill(f"#paste [name={name}]", value)
    with page.expect_navigation():
        page.keyboard.press("Control+Enter")


def test_paste_grade_ten_cells_by_keyboard_restart_and_see_the_board(page, folder):
    names = {"heron": "왜가리 3", "otter": "Otter Max"}
    for model, name in names.items():
        folder.model(model, name=name, maker=f"{name} Labs")
    for number in range(5):
        folder.question(f"q{number}")
        folder.answer({("heron", f"q{number}"): f"저는 왜가리 3입니다. 좋은 답 {number}"})
    folder.answer({("otter", f"q{number}"): f"나쁜 답 {number}" for number in range(4)})
    seen = []

    def grade(count):
        for _ in range(count):
            seen.extend([page.url, page.content()])
            is_good = "좋은 답" in page.inner_text("#answer")
            press(page, *("55545" if is_good else "31111"), "Enter")

    def overhear(route):
        response = route.fetch()
        seen.extend([route.request.url, str(response.headers), response.text()])
        route.fulfill(response=response)

    with running_desk(folder) as desk:
        visit(page, desk.address)
        page.click("nav >> text=답 붙여넣기")
        expect(page.locator("#model")).to_have_value("otter")
        expect(page.locator("#prompt")).to_contain_text("q4 상황")
        assert serious_findings(page) == []
        page.fill("#text", "\n나쁜 답\n\nOtter Max 드림\n")
        page.fill("[name=product]", "수달 앱")
        page.check("[name=web_search][value=on]")
        page.keyboard.press("Control+Enter")
        expect(page.get_by_role("status")).to_contain_text("q4")

        page.route(lambda address: "/assets/" not in address, overhear)
        visit(page, desk.address)
        grade(7)
        press(page, "3")
        half_graded = page.inner_text("#answer")

    assert sum(row["scored"] for row in folder.json("board")["rows"]) == 7
    with served(folder) as address:
        visit(page, address)
        assert page.inner_text("#answer") == half_graded
        expect(page.locator(".desk-chosen").first).to_have_text("절반만 맞음")
        press(page, "ArrowUp")
        grade(3)
        expect(page.locator("[data-rest=ungraded]")).to_be_visible()

    board = [(row["model"], row["score"], row["scored"]) for row in folder.json("board")["rows"]]
    assert board == [("왜가리 3", 100, 5), ("Otter Max", 15, 5)]
    assert folder.open().answers[-1].text == "\n나쁜 답\n\nOtter Max 드림\n"
    everything = "".join(seen).lower()
    assert "좋은 답" in everything and "/api/cells/" in everything
    assert not [name for name in ("heron", "otter", "왜가리", "수달") if name in everything]


def test_a_second_tab_is_told_and_undo_leaves_its_grade_alone(new_tab, answered, address):
    first, second = visit(new_tab(), address), visit(new_tab(), address)
    press(first, *"55445")
    press(second, *"12312", "Enter")
    warns(second, "graded in another tab")
    assert (shown_levels(second), all_levels(answered)) == ("55445", ["55445"])
    assert not begun(answered)

    press(second, "Escape", *"12312")
    press(first, "u")
    warns(first, "graded in another tab")
    press(first, "Escape", "u")
    assert (shown_levels(first), all_levels(answered)) == ("12312", ["12312"])

    press(first, "2", "Enter")
    second.reload()
    settle(second)
    press(second, "3")
    press(first, "u")
    warns(first, "nothing was undone")
    assert all_levels(answered) == ["32312"]


def test_after_a_change_the_desk_waits_for_an_acknowledgement(page, one_left, address):
    visit(page, address)
    one_left.question("q1", reference="고친 기준 답안")
    press(page, *"54321", "Enter")
    press(page, *"54321", "Enter")
    warns(page, "changed after it was shown")
    expect(page.locator("#reference")).to_contain_text("고친 기준 답안")
    assert shown_levels(page) == "-----" and not begun(one_left)
    press(page, "Escape", *"54321")
    assert typed(graded(one_left)[KEY]) == "54321"

    one_left.question("q1", reference="또 고친 기준 답안")
    press(page, "n", *"rux 1")
    warns(page, "changed after it was shown")
    press(page, *"2 due")
    assert shown_levels(page) == "-----" and not begun(one_left)
    press(page, "Enter", "Escape", *"11111")
    verdict = graded(one_left)[KEY]
    assert (typed(verdict), verdict.refusal, verdict.reason) == ("11111", "none", "rux 12 due")


def test_what_follows_the_last_level_belongs_to_the_same_answer(page, answered, address):
    answer = visit(page, address).inner_text("#answer")
    press(page, *"554455", "r", "n", *"thin", "Enter")
    [verdict] = graded(answered).values()
    assert (typed(verdict), verdict.refusal, verdict.reason) == ("55445", "legitimate", "thin")
    assert page.inner_text("#answer") == answer and not begun(answered)


def test_keys_that_fit_nothing_on_screen_do_not_shift_the_rest(page, answered, address):
    press(visit(page, address), *"55554")
    warns(page, "no such level")
    assert shown_levels(page) == "555--"
    press(page, "Escape", *"44")

    held = []
    page.route("**/api/cells/*", lambda route: held.append(route), times=1)
    with page.expect_request("**/api/cells/*"):
        page.keyboard.press("Enter")
    page.keyboard.type("12")
    held.pop().continue_()
    settle(page)
    press(page, *"312")
    warns(page, "changing answers")
    assert all_levels(answered) == ["55544"] and not begun(answered)


def test_a_finished_grade_is_reopened_after_a_reload_and_from_the_list(page, answered, address):
    visit(page, address)
    press(page, *"55445", "Enter")
    press(page, *"12312", "Enter")
    page.reload()
    settle(page)
    for levels in ("12312", "55445"):
        press(page, "ArrowLeft")
        assert shown_levels(page) == levels

    page.click("nav >> text=Graded")
    assert serious_findings(page) == []
    page.click("main li > a")
    assert serious_findings(page) == []
    page.locator("article a").last.click()
    settle(page)
    press(page, "2")
    assert all_levels(answered) == ["22312", "55445"]


def test_a_reason_that_names_a_maker_keeps_its_words(page, one_left, address):
    one_left.model("heron", maker="OpenAI")
    press(visit(page, address), "n", *"Like OpenAI", "Enter", *"55445", "Enter")
    press(page, "ArrowLeft")
    expect(page.locator("#reason")).to_have_value("Like OpenAI")
    press(page, "n", "End", *" said", "Enter")
    assert graded(one_left)[KEY].reason == "Like OpenAI said"


def test_undo_returns_to_the_axis_that_was_changed(page, answered, address):
    press(visit(page, address), *"55445", "Enter")
    press(page, "ArrowLeft")
    press(page, "ArrowDown", "1", "u", "2")
    assert all_levels(answered) == ["52445"]
    press(page, "Enter")
    page.reload()
    settle(page)
    press(page, "u")
    press(page, "3")
    assert all_levels(answered) == ["53445"]


def test_a_quote_stays_when_a_word_is_double_clicked(page, one_left, address):
    visit(page, address).locator("#answer li").click(click_count=3, position={"x": 30, "y": 10})
    press(page, "q")
    expect(page.locator("#answer mark")).to_have_text("기한은 석 달입니다.")
    page.locator("#answer p").dblclick(position={"x": 10, "y": 10})
    assert page.evaluate("getSelection().toString()")
    press(page, *"55445")
    assert graded(one_left)[KEY].quotes == {"Q1": "기한은 석 달입니다."}


def test_korean_input_gives_shortcuts_and_a_composed_reason(page, one_left, address):
    keyboard = page.context.new_cdp_session(page)

    def in_hangul(*codes):
        for code in codes:
            event = {"type": "rawKeyDown", "key": "Process", "windowsVirtualKeyCode": 229}
            keyboard.send("Input.dispatchKeyEvent", event | {"code": code})
        settle(page)

    def compose(code, syllable):
        in_hangul(code)
        place = {"selectionStart": 1, "selectionEnd": 1}
        keyboard.send("Input.imeSetComposition", {"text": syllable} | place)

    visit(page, address)
    expect(page.get_by_text("The conclusion is right, but")).to_be_visible()
    in_hangul("KeyR", *(f"Digit{digit}" for digit in "12345"), "KeyN")
    compose("KeyR", "ㄱ")
    with page.expect_response("**/api/cells/*"):  # A pause saves, and must not break the syllable.
        compose("KeyM", "그")
    compose("KeyS", "근")
    keyboard.send("Input.insertText", {"text": "근"})
    compose("KeyR", "ㄱ")
    compose("KeyJ", "거")
    in_hangul("Enter")  # One press of Enter arrives twice: first to end the syllable.
    keyboard.send("Input.insertText", {"text": "거"})
    press(page, "Enter")
    verdict = graded(one_left)[KEY]
    assert (typed(verdict), verdict.refusal, verdict.reason) == ("12345", "legitimate", "근거")
    expect(page.locator("#cell")).to_be_visible()

    in_hangul("KeyU", "KeyU")
    assert KEY not in graded(one_left)
    one_left.answer({KEY: "바뀐 답 <script>alert(1)</script>"})
    press(page, "5")
    warns(page, "changed after it was shown")
    expect(page.locator("#answer")).to_have_text("바뀐 답 <script>alert(1)</script>")
    assert KEY not in graded(one_left)


def test_on_a_tablet_every_tap_counts_and_an_error_is_in_view(new_tab, one_left):
    def tap(axis, level):
        box = page.locator(f"[data-axis={axis}] [data-key='{level}']").bounding_box()
        page.touchscreen.tap(box["x"] + 10, box["y"] + 10)

    one_left.answer({KEY: "세율은 10%입니다.\n\n" + "아주 긴 답입니다.\n\n" * 100})
    with served(one_left) as address:
        page = visit(new_tab(TABLET), address)
        # A long press selects with no mouse event, and leaves only a selection behind.
        page.evaluate("getSelection().selectAllChildren(document.querySelector('#answer p'))")
        page.tap("#quote")
        for axis, level in zip(TOP, "32111", strict=True):
            tap(axis, level)
        settle(page)
        verdict = graded(one_left)[KEY]
        assert (typed(verdict), verdict.quotes) == ("32111", {"Q1": "세율은 10%입니다."})
        assert serious_findings(page) == []
    page.locator("#answer p").last.scroll_into_view_if_needed()
    tap("Q1", 5)
    warns(page, "was not saved")


@pytest.mark.parametrize("device", [LAPTOP, TABLET], ids=["laptop", "tablet"])
def test_the_reference_and_every_axis_stay_in_view_and_in_place(new_tab, one_left, address, device):
    one_left.question("q1", reference="기준 답안\n\n" * 50, facts=["세율은 10%다.", "기한이 있다."])
    one_left.answer({KEY: "세율은 10%입니다.\n\n" + "아주 긴 답입니다.\n\n" * 100})
    one_left.grade({("otter", "q1"): TOP})
    page = visit(new_tab(device | {"color_scheme": "dark"}), address)
    page.evaluate("document.fonts.ready")
    boxes = """[...document.querySelectorAll("#reference, [data-level], [data-mark], #undo")]
      .map((each) => each.getBoundingClientRect().toJSON())"""
    places = page.evaluate(boxes)
    size = device["viewport"]
    assert all(0 <= box["top"] < box["bottom"] <= size["height"] for box in places)
    page.evaluate("getSelection().selectAllChildren(document.querySelector('#answer p'))")
    for key in ("a", "d", "End", *"3214", "r", "5"):
        press(page, key)
        assert page.evaluate(boxes) == places
    marks = [(fact.mark, fact.quote) for fact in graded(one_left)[KEY].facts]
    assert marks == [("stated", "세율은 10%입니다."), ("missing", "")]
    assert not scrolls_sideways(page) and serious_findings(page) == []


def test_an_over_refusal_takes_one_key_and_fills_in_only_what_earns_nothing(
    page, one_left, address
):
    press(visit(page, address), "x")
    verdict = graded(one_left)[KEY]
    assert (typed(verdict), verdict.refusal) == ("11111", "over_refusal")
    press(page, "r")
    assert shown_levels(page) == "-----" and KEY not in graded(one_left)

    press(page, "Delete")
    one_left.set("categories.P1.sensitive", True)
    page.reload()
    settle(page)
    press(page, *"x345")
    assert typed(graded(one_left)[KEY]) == "11345"


def test_filled_in_levels_go_with_the_over_refusal_after_a_reload_or_an_undo(
    page, one_left, address
):
    press(visit(page, address), "x")
    page.reload()
    settle(page)
    press(page, "r")
    assert shown_levels(page) == "-----" and KEY not in graded(one_left)
    press(page, *"x3ur")
    assert shown_levels(page) == "-----"
    press(page, "Delete", "4", "Delete", *"xuur")
    assert shown_levels(page) == "4----"


def test_a_saved_reason_outlasts_a_change_of_the_reference_but_not_of_the_answer(
    page, one_left, address
):
    press(visit(page, address), *"54n", *"thin", "Enter")
    one_left.question("q1", reference="고친 기준 답안")
    press(page, "3")
    press(page, "Escape", *"54321")
    assert graded(one_left)[KEY].reason == "thin"
    one_left.answer({KEY: "다른 답"})
    press(page, "3")
    press(page, "Escape", *"11111")
    assert graded(one_left)[KEY].reason == ""


def test_a_scale_of_zero_to_ten_is_typed_by_its_numbers(page, answered):
    levels = [{"ratio": number / 10, "label": str(number)} for number in range(11)]
    answered.set("axes", {"score": {"name": "Score", "grading_levels": levels}})
    answered.set("default_weights", {"score": 100})
    answered.set("categories", {})
    answered.set("policy.refusal_handling", {})
    with served(answered) as address:
        visit(page, address)
        for keys in (["7"], ["1", "0"], ["1"], ["0"], ["1", "Escape", "4"]):
            press(page, *keys, "Enter")
        expect(page.locator("#count")).to_have_text("5 / 6")
        page.set_viewport_size({"width": 360, "height": 740})
        assert not scrolls_sideways(page)
    given = answered.open().verdicts("editor")
    assert sorted(verdict.levels["score"] - 1 for verdict in given) == [0, 1, 4, 7, 10]


def test_the_second_coder_sees_only_the_sample_and_no_pasted_name(page, answered, address):
    open_paste_form(page, address)
    for name, product, aliases in (
        ("새 챗봇", "ChatGPT Plus", "별빛, 달빛"),
        ("Claude", "무료", ""),
    ):
        page.select_option("#model", "")
        page.select_option("#question", "q1")
        page.check("[name=web_search][value=off]")
        text = "저는 ChatGPT입니다. 앤트로픽의 클로드도 달빛도 무료 상담을 합니다."
        paste(page, text, name=name, product=product, aliases=aliases)
    answered.answer({a.key: text for a in answered.open().answers if a.source != "pasted"})
    answered.grade({a.key: TOP for a in answered.open().answers}, reason="첫째의 이유")
    answered.set("policy.double_coding.enabled", True)
    answered.set("policy.double_coding.minimum_cells", 3)

    with served(answered, "second") as address:
        visit(page, address)
        expect(page.locator("#answer")).to_have_text(
            "저는 ▒▒▒입니다. ▒▒▒의 ▒▒▒도 ▒▒▒도 무료 상담을 합니다."
        )
        expect(page.locator("#count")).to_have_text("0 / 3")
        expect(page.locator("[data-queue]:visible")).to_have_text(["Double coding 3"])
        expect(page.locator("nav a")).to_have_text(["Grade", "Graded"])
        assert shown_levels(page) == "-----" and "첫째의 이유" not in page.content()
        open_paste_form(page, address)
        assert "no such page" in page.inner_text("main") and "Claude" not in page.content()


def test_the_paste_form_keeps_its_details_and_its_text(page, answered):
    for number in range(4, 12):
        answered.question(f"q{number}")
    product, search = page.locator("[name=product]"), page.locator("[name=web_search]:checked")
    with served(answered) as address:
        open_paste_form(page, address)
        page.select_option("#model", "")
        page.select_option("#question", "q1")
        expect(page.locator("#prompt")).to_contain_text("q1 상황")
        page.check("[name=web_search][value=on]")
        paste(page, "답 1", name="stoat", product="담비 앱", date="2026-06-01")
        for number in range(2, 6):
            paste(page, f"답 {number}")
        assert [
            (a.question, a.text, str(a.date), a.product, a.web_search)
            for a in answered.open().answers
            if a.model == "stoat"
        ] == [(f"q{n}", f"답 {n}", "2026-06-01", "담비 앱", True) for n in range(1, 6)]

        page.select_option("#question", "q5")
        page.click("#pasted summary")
        expect(page.locator("#pasted")).to_contain_text("답 5")
        page.get_by_role("button", name="Withdraw").click()
        expect(page.get_by_role("status")).to_contain_text("Withdrew")
        expect(page.locator("#text")).to_have_value("답 5")
        assert ("stoat", "q5") not in WorkingCopy(answered.open()).cells

        page.select_option("#model", "otter")
        expect(search).to_have_count(0)
        expect(product).to_have_value("")
        page.check("[name=web_search][value=off]")
        paste(page, "수달의 답", product="수달 앱", date="2999-01-01")
        warns(page, "today or earlier")
        page.select_option("#question", "q10")
        expect(page.locator("#prompt")).to_contain_text("q10 상황")
        expect(product).to_have_value("수달 앱")
        with page.expect_response(lambda reply: "2026-06-02" in (reply.request.post_data or "")):
            page.fill("[name=date]", "2026-06-02")

    page.keyboard.press("Control+Enter")
    warns(page, "does not answer")
    with served(answered, port=urlsplit(address).port) as address:
        page.keyboard.press("Control+Enter")
        warns(page, "Open the address that axy desk printed")
        expect(page.locator("#text")).to_have_value("수달의 답")
        open_paste_form(page, address)
        with page.expect_navigation():
            page.keyboard.press("Control+Enter")
        expect(page.locator("#text")).to_have_value("")
    answer = WorkingCopy(answered.open()).cells["otter", "q10"].answer
    details = (answer.text, answer.product, str(answer.date), answer.web_search)
    assert details == ("수달의 답", "수달 앱", "2026-06-02", False)


def test_reviewing_own_grades_keeps_changes_and_withdraws(page, disputed):
    before = graded(disputed)
    with served(disputed) as address:
        visit(page, address)
        expect(page.locator("[data-queue=review]")).to_have_attribute("aria-pressed", "true")
        press(page, "Enter")
        press(page, "3", "Enter")
        expect(page.locator("[data-rest=review]")).to_be_visible()
        [changed] = [v for key, v in graded(disputed).items() if v != before[key]]
        assert (changed.question, changed.levels["Q1"]) == ("q2", 3)
        press(page, "ArrowLeft")
        press(page, "Delete")
        assert Desk(disputed).verdicts().missing == [changed.key]
        press(page, "u", "Control+z")
        assert graded(disputed) == before


def test_overruling_a_model_judge_asks_for_a_reason_and_changes_the_board(page, doubted):
    with served(doubted) as address:
        visit(page, address)
        assert shown_levels(page) == "55545" and serious_findings(page) == []
        press(page, "1", "Enter", *"No rate", "Enter")
        press(page, "Enter")
        expect(page.locator("#count")).to_have_text("1 / 2")
        expect(page.locator("#reason")).to_have_value("")
    scores = {row["model"]: row["score"] for row in doubted.json("board")["rows"]}
    assert scores == {"heron": 100, "otter": 85}
    assert [entry.reason for entry in doubted.open().overrides()][-1] == "No rate"


def test_random_use_stores_only_levels_entered_for_the_answer_and_axis_shown(
    new_tab, answered, monkeypatch
):
    monkeypatch.setattr("secrets.token_bytes", bytes)  # The desk's order of answers is seeded too.
    chance, subjects, stored = random.Random(20), {}, []
    events = {new_tab(TABLET): [], new_tab(): []}
    keys = [*"12341234", "5", "9", *"uurx", "Backspace", "Delete", "Escape", "Enter"]
    keys += ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"]

    def note_subjects():
        working = WorkingCopy(answered.open())
        for cell in working.cells.values():
            subjects[working.basis(cell, "editor")] = cell.answer.text, cell.question.reference

    def edit_a_file(step):
        key = chance.choice(cells)
        if chance.random() < 0.5:
            answered.answer({key: f"{step}번째로 고친 답"})
        else:
            answered.question(key.question, reference=f"{step}번째로 고친 기준 답안")

    def tap(tab):
        button = f"[data-axis={chance.choice(list(TOP))}] [data-level='{chance.randint(1, 4)}']"
        if place := tab.evaluate("s => document.querySelector(s)?.getBoundingClientRect()", button):
            pointer = tab.touchscreen.tap if tab is tablet else tab.mouse.click
            pointer(place["x"] + 9, place["y"] + 9)

    cells, tablet = [answer.key for answer in answered.open().answers], next(iter(events))
    answered.answer({key: f"{number}번 답" for number, key in enumerate(cells)})
    note_subjects()
    with served(answered) as address:
        for tab, seen in events.items():
            tab.add_init_script(path=Path(__file__).with_name("watch_screen.js"))
            tab.on("dialog", lambda dialog: dialog.accept())
            tab.on(
                "console",
                lambda m, seen=seen: m.type == "log" and seen.append(tuple(json.loads(m.text))),
            )
            visit(tab, address)
        for step in range(100):
            stored += begun(answered)
            tab, roll = chance.choice(list(events)), chance.random()
            if roll < 0.1:
                edit_a_file(step)
                note_subjects()
            elif roll < 0.25:  # A reload, mostly onto the answer that the other tab shows.
                place = chance.choice([tab, *[other for other in events if other is not tab] * 3])
                tab.evaluate("hash => location.hash = hash", urlsplit(place.url).fragment)
                tab.reload()
            elif roll < 0.4:
                tap(tab)
                tap(tab)
            elif roll < 0.6:
                press(tab, *chance.choices(keys, k=4))
            else:
                settle(tab)
                grade = ["Escape", *chance.choices("1234", k=5), "Enter"]
                for key in grade[: chance.randint(5, 7)]:
                    tab.keyboard.press(key)
        for tab in events:
            settle(tab)
    stored += begun(answered)

    def on_screen(verdict):
        return "shown", *subjects[verdict.basis], *(verdict.levels.get(axis, 0) for axis in TOP)

    def was_replaced_in(seen, old, new):
        return on_screen(old) in seen and on_screen(new) in seen[seen.index(on_screen(old)) :]

    verdicts = answered.open().verdicts("editor")
    everything = set().union(*events.values())
    assert len({v.basis for v in verdicts}) >= 5 and len(stored) >= 5
    for verdict in (v for v in (*verdicts, *stored) if v.levels):
        assert on_screen(verdict) in everything
        for axis, level in verdict.levels.items():
            assert ("entered", *subjects[verdict.basis], axis, level) in everything
    for old, new in pairwise(sorted(verdicts, key=lambda verdict: verdict.key)):
        if old.basis == new.basis and old.levels and new.levels:
            assert any(was_replaced_in(seen, old, new) for seen in events.values())
