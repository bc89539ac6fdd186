"""`axy verify` on what is new, on comparisons and grids, and on forwarding pages."""

import re

import pytest

from scorer.bundle.verify import verified
from site_src.verify.lookup import SiteData
from site_src.verify.page import PageCheck, PageFindings
from tests.site_src.verify.test_pages import forged
from tests.support.bundles import said

LATEST = "episodes/004"
PAIR, GRID = f"{LATEST}/compare/fox-2/fox", f"{LATEST}/questions/p1-1.html"
BOARD, COSTS = f"{LATEST}/boards/text_only.html", f"{LATEST}/figures/cost-text_only"


@pytest.fixture(scope="module")
def problems(weeks):
    """What a page's check finds after one edit, to the page or to a file that it links to."""
    data = SiteData(*verified(weeks))

    def check(page, pattern, replacement, edited=None):
        def read(name):
            content = (weeks / name).read_bytes()
            if name != (edited or page):
                return content
            text, count = re.subn(pattern, replacement, content.decode(), count=1)
            assert count
            return text.encode()

        PageCheck(page, read(page), data, read).check(findings := PageFindings())
        return "\n".join(map(str, findings.problems))

    return check


@pytest.mark.parametrize(
    "page",
    [
        *("index.html", "compare.html", "models/fox.html", "models/owl.html", BOARD, GRID),
        *(f"{PAIR}.html", f"{LATEST}/compare/bat/mole.html", "episodes/001/questions/p1-1.html"),
    ],
)
def test_an_edit_to_any_marked_number_is_caught(weeks, problems, page):
    html = (weeks / page).read_text("utf-8")
    marks = list(re.finditer(r'data-shows="([\w-]+)"[^>]*>[^<\d]*(\d)', html))
    for field, mark in {mark[1]: mark for mark in marks}.items():
        digit = str((int(mark[2]) + 3) % 10)
        assert field in problems(page, f"(?s)^(.{{{mark.start(2)}}}).", rf"\g<1>{digit}"), field
    assert len(marks) > 4


@pytest.mark.parametrize(
    "field", ["gap", "gap-interval", "wins", "share", "facts-wrong", "cost", "seconds"]
)
def test_a_pairs_number_cannot_lose_its_mark(problems, field):
    assert "lost its mark" in problems(f"{PAIR}.html", f' data-shows="{field}"', "")


@pytest.mark.parametrize(
    ("page", "pattern", "replacement", "named"),
    [
        (GRID, r'("fact-sign">)×', r"\1○", "fact-sign: shows another text"),
        (GRID, r' data-shows="fact-sign"', "", "has other marks"),
        (GRID, r'(<td data-fact=")2', r"\g<1>3", "has other marks"),
        (GRID, r'(?s)<tbody data-model="mole">.*?</tbody>', "", "has other rows"),
        (GRID, r'(?s)(<tbody data-model="owl">.*?</tbody>)(.*?</tbody>)', r"\2\1", "another order"),
        (GRID, r'(?s)<p class="other">.*?</p>', "", "has other marks"),
        (GRID, r'("fact">)받은', r"\1준", "fact: shows another text"),
        (GRID, "0원을 내세요", "0원을 받으세요", "rendered: shows another text"),
        ("index.html", r'("beats">)[^<]*', r"\1Owl", "beats: shows another text"),
        (
            "episodes/002/index.html",
            r'("beaten-by">)Owl',
            r"\1Fox",
            "beaten-by: shows another text",
        ),
        (f"{PAIR}.html", r'("leader">)Fox 2', r"\1Fox", "leader: shows another text"),
        (f"{PAIR}.html", r'"leader"', '"tied"', "shows another outcome"),
        (f"{LATEST}/compare/fox-2/owl.html", r'"tied"', '"leader"', "shows another outcome"),
        (f"{PAIR}.html", r'(class="second".*?d="M)\d+', r"\g<1>9", "draws the outline elsewhere"),
        (f"{PAIR}.html", r'data-retired="fox"', 'data-retired="owl"', "had not retired"),
        (BOARD, r'(?s)("cost-chart".*?"dots".*?translate\()\d+', r"\g<1>9", "draws the dots"),
        (BOARD, r'(data-cause=")\w+', r"\1answers", "names the cause 'answers'"),
        (BOARD, r'(data-since="[^>]*>)[^<]+', r"\1답을 다시 받음", "cause: shows another text"),
        (BOARD, r">\$0.01<", ">$0.02<", "cost-chart: shows another text"),
        (BOARD, r'(?s)("cost-chart".*?>)Owl<', r"\1Mole<", "a name away from its model"),
        (f"{LATEST}/answers/bat/p1-3.html", "다릅니다", "같습니다", "override-reason"),
        (f"{LATEST}/answers/bat/p1-3.html", r'("judged-label">)[^<]+', r"\1틀림", "judged-label"),
    ],
)
def test_other_edits_are_caught(problems, page, pattern, replacement, named):
    assert named in problems(page, pattern, replacement)


@pytest.mark.parametrize(
    ("page", "file", "pattern", "replacement", "named"),
    [
        (BOARD, f"{COSTS}.csv", "0.05", "0.04", "another `cost`"),
        (BOARD, f"{COSTS}.svg", r'("dots".*?translate\()\d+', r"\g<1>9", "draws the dots"),
        (f"{PAIR}.html", f"{PAIR}.csv", r"(Q1,[^,]*,[^,]*,)\d", r"\g<1>9", "another `rival_share`"),
        (f"{PAIR}.html", f"{PAIR}.svg", r" : \d", " : 9", "radar-svg: shows another number"),
        ("compare.html", "compare/tables.js", r'("gaps":\[\[0.0,)', r"\g<1>1", "other numbers"),
        ("compare.html", "compare/tables.js", r"\);", ");alert(1);", "not plain data"),
        ("compare.html", "compare/answers/p1-1.js", "485만", "486만", "shows another text"),
    ],
)
def test_an_edit_to_a_linked_file_is_caught(problems, page, file, pattern, replacement, named):
    assert named in problems(page, pattern, replacement, file)


@pytest.mark.parametrize(
    ("page", "pattern", "replacement", "named"),
    [
        (
            "001/answers/owl/p2-1",
            r"(?s).+",
            lambda m: m[0].replace("003", "004"),
            "not to the same",
        ),
        (
            "003/answers/owl/p1-1",
            r"(?s).+",
            lambda m: m[0].replace("004", "002"),
            "not to the same",
        ),
        ("002/questions/p2-1", r"(?s).+", lambda m: m[0].replace("003", "004"), "not to the same"),
        (
            "001/answers/owl/p1-1",
            r"(?s).+",
            lambda m: m[0].replace("owl", "fox"),
            "not to the same",
        ),
        ("001/answers/owl/p1-1", r"</a>", "</a>100점", "not to the same"),
        ("001/answers/owl/p1-1", None, None, "001/1, owl/p1-2: no page has its `raw` mark"),
        ("003/answers/fox/p1-1", None, None, "003/1, fox/p1-1: no page has its `raw` mark"),
    ],
)
def test_a_forwarding_page_leads_only_to_the_same_grades(weeks, page, pattern, replacement, named):
    with forged(weeks, f"episodes/{page}.html", pattern, replacement):
        assert named in said(weeks)
