import re

import pytest
from playwright.sync_api import expect

from tests.support import sites
from tests.support.browser import browser, hosted, scrolls_sideways, serious_findings  # noqa: F401
from tests.support.magazines import TOP

# One of each kind. `odd` has a hostile name and hostile answers.
PAGES = [
    *(f"{name}.html" for name in ("index", "methodology", "archive", "errata", "glossary")),
    *(f"{name}.html" for name in ("verify", "search", "404", "pages/about")),
    *(f"episodes/001/{name}.html" for name in ("index", "models", "questions", "boards/all")),
    *(f"episodes/001/{name}.html" for name in ("categories/p1", "categories/p6", "judges/tiny")),
    *(f"episodes/001/{name}.html" for name in ("categories/t3", "questions/p1-1")),
    *(f"episodes/001/{name}.html" for name in ("models/owl", "models/odd", "questions/vl-1")),
    *(f"episodes/001/answers/{name}.html" for name in ("peacock/p1-1", "odd/p1-1")),
]
# Those of a magazine with several episodes.
LATER_PAGES = [
    *("index.html", "compare.html?a=fox-2&b=bat", "models/fox.html", "models/bat.html"),
    *(f"episodes/004/{name}.html" for name in ("index", "boards/text_only", "questions/p1-1")),
    *(f"episodes/004/{name}.html" for name in ("compare/bat/mole", "answers/bat/p1-3")),
    *("episodes/001/questions/p1-1.html", "episodes/002/models/owl.html"),
]
PHONE, DESKTOP = {"width": 360, "height": 740}, {"width": 1280, "height": 900}
OPEN_FOLDS = "document.querySelectorAll('details').forEach((fold) => { fold.open = true })"


@pytest.fixture(scope="module")
def origins(site):
    with hosted(site.parent) as server:
        yield {"sub-path": f"{server}/public/", "file": f"{site.as_uri()}/"}


@pytest.fixture(scope="module")
def later_origins(weeks):
    with hosted(weeks.parent) as server:
        yield {"sub-path": f"{server}/public/", "file": f"{weeks.as_uri()}/"}


@pytest.mark.parametrize("origin", ["sub-path", "file"])
@pytest.mark.parametrize("script", [True, False], ids=["script", "no-script"])
def test_every_kind_of_page(browser, origins, later_origins, origin, script):  # noqa: F811
    bases, faults = (origins[origin], later_origins[origin]), []
    # axe-core needs scripts. It sees a light desktop from one origin, a dark phone from the other.
    audited, scheme = (DESKTOP, "light") if origin == "file" else (PHONE, "dark")
    with browser.new_context(java_script_enabled=script, color_scheme=scheme) as context:
        page = context.new_page()
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", faults.append)
        page.on(
            "request", lambda request: request.url.startswith(bases) or faults.append(request.url)
        )
        for name in [bases[0] + n for n in PAGES] + [bases[1] + n for n in LATER_PAGES]:
            page.goto(name)
            page.evaluate(OPEN_FOLDS)
            assert page.evaluate("document.querySelectorAll('h1').length") == 1, name
            for viewport in (PHONE, DESKTOP):
                page.set_viewport_size(viewport)
                assert not scrolls_sideways(page), (name, viewport)
                if script and viewport is audited:
                    assert serious_findings(page) == [], name
            assert faults == [], name


@pytest.mark.parametrize("origin", ["sub-path", "file"])
def test_any_pair_is_two_taps_away_and_matches_its_static_page(browser, later_origins, origin):  # noqa: F811
    def shown(page):
        page.wait_for_selector("details[open] .prose p")
        parts = (".side > b", ".between p:not(.note)", "#axes tr[data-axis]", "#questions summary")
        outlines = page.locator(".outline path, .second path").all()
        corners = [re.findall(r"[\d.]+", outline.get_attribute("d")) for outline in outlines]
        texts = [page.locator(f"{part}:visible").all_inner_texts() for part in (*parts, ".prose")]
        return texts, [float(value) for outline in corners for value in outline]

    with browser.new_page(viewport=PHONE) as page:
        for a, b in (("bat", "mole"), ("fox-2", "owl")):
            page.goto(f"{later_origins[origin]}episodes/004/compare/{a}/{b}.html")
            texts, corners = shown(page)
            page.goto(f"{later_origins[origin]}episodes/004/models/{a}.html")
            page.click("text=다른 모델과 견주기")
            page.select_option("#b", b)
            assert shown(page) == (texts, pytest.approx(corners, abs=0.2))
            page.reload()
            assert shown(page)[0] == texts


@pytest.mark.parametrize("origin", ["sub-path", "file"])
@pytest.mark.parametrize("script", [True, False], ids=["script", "no-script"])
def test_an_older_address_leads_to_the_answer(browser, later_origins, origin, script):  # noqa: F811
    with browser.new_page(java_script_enabled=script) as page:
        for path in ("answers/owl/p1-1.html", "questions/p1-1.html"):
            page.goto(f"{later_origins[origin]}episodes/002/{path}#q-p1-2", wait_until="commit")
            expect(page).to_have_url(
                f"{later_origins[origin]}episodes/004/{path}{'#q-p1-2' * script}"
            )
            expect(page.locator("h1")).to_have_text("증여세")


def test_search_finds_a_part_of_a_word_from_a_folder(browser, origins):  # noqa: F811
    with browser.new_page() as page:
        page.goto(origins["file"] + "search.html")
        page.fill("#query", "소득세")
        assert page.locator("#search li a").all_inner_texts() == [
            "종합소득세 신고",
            "세금 앞에서 갈린 답",
        ]
        page.click("#search li a")
        assert page.inner_text("h1") == "종합소득세 신고"


@pytest.mark.parametrize("place", [".radar", ".axes"])
@pytest.mark.parametrize("action", ["hover", "focus", "tap"])
def test_an_axis_explains_itself_without_scripts(browser, origins, place, action):  # noqa: F811
    viewport = PHONE if action == "tap" else DESKTOP
    with browser.new_page(
        java_script_enabled=False, has_touch=action == "tap", viewport=viewport
    ) as page:
        page.goto(origins["file"] + "episodes/001/models/owl.html")
        tip = page.locator(f"{place} [role=tooltip]").first
        assert not tip.is_visible()
        getattr(page.locator(f"{place} button").first, action)()
        expect(tip).to_be_visible()
        assert tip.inner_text() == "답에 나온 숫자와 제도, 조문이 실제와 일치하는가."
        box = tip.bounding_box()
        assert 0 <= box["x"] <= box["x"] + box["width"] <= viewport["width"]


@pytest.mark.parametrize("script", [True, False], ids=["script", "no-script"])
def test_an_explanation_closes_on_a_second_tap_and_on_escape(browser, origins, script):  # noqa: F811
    for opens, closes in (("tap", "tap"), ("tap", "Escape"), ("hover", "Escape")):
        device = {"has_touch": opens == "tap", "viewport": PHONE}
        with browser.new_page(java_script_enabled=script, **device) as page:
            page.goto(origins["file"] + "episodes/001/models/owl.html", wait_until="networkidle")
            button = page.locator(".axes button").first
            tip = page.locator(".axes [role=tooltip]").first
            getattr(button, opens)()
            expect(tip).to_be_visible()
            button.tap() if closes == "tap" else page.keyboard.press(closes)
            expect(tip).to_be_hidden()


def test_search_ignores_punctuation_knows_the_glossary_and_survives_back(browser, folder):  # noqa: F811
    for name in ("GPT-4o", "claude-3-5-sonnet"):
        folder.model(name.lower(), name=name)
    site = sites.build(sites.small(folder), "--draft")
    with browser.new_page() as page:
        page.goto((site / "search.html").as_uri())
        found = {"gpt4o": "GPT-4o", "Claude 3.5 Sonnet": "claude-3-5-sonnet", "MMLU": "MMLU"}
        for query, first in (found | {"카파": "카파"}).items():
            page.fill("#query", query)
            assert page.inner_text("#search li a") == first
        page.click("#search li a")
        assert page.inner_text(":target") == "카파"
        page.go_back()
        expect(page.locator("#query")).to_have_value("카파")
        assert page.inner_text("#search li a") == "카파"


def test_a_long_boards_rows_stand_level_with_its_chart(browser, folder):  # noqa: F811
    models = [f"model-{number}" for number in range(14)]
    for model in models:
        folder.model(model)
    for question in ("p1-1", "p1-2"):
        folder.question(question)
        folder.grade({(model, question): TOP for model in models})
    address = (sites.build(folder, "--draft") / "episodes/001/boards/all.html").as_uri()
    with browser.new_page(viewport=DESKTOP) as page:
        page.goto(address)
        drawn, listed = (
            [element.bounding_box()["y"] for element in page.locator(selector).all()]
            for selector in (".chart .names text", ".board [data-shows=name]")
        )
        assert len(drawn) == 14
        assert drawn == pytest.approx(listed, abs=5)
        page.set_viewport_size(PHONE)
        page.click(".shortcut a")
        assert 0 <= page.locator(".board").bounding_box()["y"] < 100
        assert not scrolls_sideways(page)
        assert serious_findings(page) == []
