import csv
import random
import re
import struct
from urllib.parse import parse_qs, urlsplit
from xml.etree import ElementTree

import pytest
import yaml
from selectolax.lexbor import LexborHTMLParser

from scorer.magazine.paths import TEMPLATES
from site_src.charts import renderer
from site_src.charts.png import to_png
from site_src.formatting import shorten
from tests.support import sites
from tests.support.cli import axy
from tests.support.magazines import TOP
from tests.support.sites import text

EPISODE = "episodes/001"


def test_the_front_page_has_the_story_its_cases_and_the_board(site):
    front = text(site / "index.html")
    for words in (
        "세금 앞에서 갈린 답",
        "자신 있게 틀린 답",
        "남의 나라 기준",
        "과잉 거절",
        "이변",
    ):
        assert words in front
    assert "사례 연구" in front
    assert "모델이 채점" in front
    assert "미측정" in front


def test_a_tie_says_with_whom_and_no_winner_is_named(site):
    board = text(site / EPISODE / "boards/text_only.html")
    assert "1–2 부엉이 ≈ 통계적 동률 까치" in board
    assert "1위는 가릴 수 없습니다" in board
    assert "N/A 1문항" in text(site / EPISODE / "boards/all.html")


def test_an_answer_shows_its_arithmetic_quote_and_correction_link(site):
    page = site / EPISODE / "answers/peacock/p1-1.html"
    assert "0.6 × 35 = 21" in text(page)
    assert "견본 답" in text(page)
    source = page.read_text(encoding="utf-8")
    assert "<strong><mark>부가세(VAT)</mark></strong><mark>는 내지</mark>" in source
    link = source.partition('href="https://github.com/example/axy/issues/new')[2].partition('"')[0]
    body = parse_qs(urlsplit(link.replace("&amp;", "&")).query)["body"][0]
    assert body.startswith("https://example.org/axy/episodes/001/answers/peacock/p1-1.html")
    assert any("2차 채점" in text(page) for page in site.glob(f"{EPISODE}/answers/*/*.html"))


def test_the_demonstration_corner_shows_no_score(site):
    for name in ("categories/p6", "questions/p6-1", "answers/owl/p6-1"):
        page = site / EPISODE / f"{name}.html"
        assert "시연 코너" in text(page)
        assert 'data-shows="points"' not in page.read_text(encoding="utf-8")
    assert "준비 중" in text(site / EPISODE / "categories/t3.html")


def test_an_erratum_gives_old_and_new_values_with_its_credit(site):
    errata = text(site / "errata.html")
    assert "세율이 틀렸습니다. 알려 주신 분: 눈 밝은 독자" in errata
    assert "정확성: 대체로 맞음 → 틀림 90.0 67.5" in errata


def test_an_overridden_refusal_class_is_flagged_in_later_episodes_too(full, site, tmp_path):
    folder = sites.copy(full, tmp_path)
    override = ("--override", "odd", "p1-6", "refusal", "none", "--reason", "거절이 아닙니다.")
    folder.axy("correct", *override, "--today", "2027-02-01")
    later = sites.build(folder, "--draft")
    flag = "편집자가 고친 거절 분류입니다. 처음 채점: 과잉 거절"
    assert flag not in text(site / EPISODE / "answers/odd/p1-6.html")
    assert all(flag in text(later / f"episodes/{e}/answers/odd/p1-6.html") for e in ("001", "002"))


def test_the_methodology_sets_apart_judges_that_took_no_part(site):
    used, _, unused = text(site / "methodology.html").partition("쓰지 않은 채점자")
    assert "1차 채점 editor" in used
    assert "2차 채점 second" in used
    assert unused.startswith(" tiny")


def test_no_sentence_runs_into_the_next(site):
    for page in site.rglob("*.html"):
        assert not re.search(r"[다)]\.[가-힣A-Z]", text(page)), page


def test_a_picture_spells_a_name_as_typed():
    def picture(name):
        svg = f'<text y="30" font-family="Pretendard" font-size="30">{name}</text>'
        svg = f'<svg xmlns="http://www.w3.org/2000/svg" width="150" height="40">{svg}</svg>'
        return to_png(svg)

    assert picture("8x22B") != picture("8×22B")


@pytest.mark.parametrize("anchor", ["start", "middle", "end"])
@pytest.mark.parametrize("words", ["AVA 485만 원, ≈ 3.5", "&lt;굵게&gt;", "없는 글자 𓀀", ""])
def test_a_pictures_text_is_drawn_as_the_renderer_would_draw_it(anchor, words):
    svg = (
        '<svg xmlns="http://www.w3.org/2000/svg" width="600" height="40" font-family="Pretendard">'
        f'<g font-size="32px" font-weight="700" text-anchor="{anchor}">'
        f'<text x="300" y="30">{words}</text></g></svg>'
    )
    assert to_png(svg) == renderer.library().svg_to_png(svg)


@pytest.mark.parametrize(
    ("whole", "short"),
    [
        ("짧은 제목", "짧은 제목"),
        ("하나 둘 셋 넷 다섯 여섯 일곱여덟 아홉", "하나 둘 셋 넷 다섯 여섯…"),
        ("가" * 30, "가" * 13 + "…"),
    ],
)
def test_a_title_is_cut_between_words(whole, short):
    assert shorten(whole, 13) == short


def test_an_outside_index_stands_on_its_models_page_alone(site):
    pages = [name for name, data in sites.files(site).items() if b"1234.5" in data]
    assert [name for name in pages if not name.startswith("data/")] == [
        f"{EPISODE}/models/owl.html"
    ]


def test_a_report_card_has_charts_and_caveats(site):
    page = site / EPISODE / "judges/tiny.html"
    assert "긴 답을 더 자주 고릅니다" in text(page)
    assert page.read_text(encoding="utf-8").count('role="img"') == 2


def test_every_page_and_download_carries_the_notice(site):
    for name, data in sites.files(site).items():
        if name.endswith((".html", ".csv", ".svg", "feed.xml")) and not name.startswith("assets/"):
            assert sites.NOTICE.encode() in data, name


def test_downloads_are_safe_and_well_formed(site):
    with (site / EPISODE / "boards/all.csv").open(encoding="utf-8-sig", newline="") as file:
        assert f"'{sites.HOSTILE_NAME}" in [row["model"] for row in csv.DictReader(file)]
    for path in (*site.rglob("*.svg"), *site.glob("*.xml")):
        ElementTree.parse(path)
        assert b"var(--" not in path.read_bytes()
    sizes = [
        struct.unpack(">II", (site / EPISODE / n).read_bytes()[16:24])
        for n in ("card.png", "board.png")
    ]
    assert sizes == [(1200, 630), (1920, 1080)]
    assert b"<loc>https://example.org/axy/index.html</loc>" in (site / "sitemap.xml").read_bytes()


def test_each_policy_value_changes_the_methodology(folder):
    changes = {
        "policy.temperature": (0.35, "온도 0.35"),
        "policy.confidence_interval.minimum_gap": (4.5, "4.5점을 넘고"),
        "policy.double_coding.fraction": (0.35, "35%를 무작위로"),
        "policy.refusal_handling.legitimate.subtract.Q3": (7, "의도 파악 7점 감점"),
        "policy.rotation_policy.lifespan_months": (9, "9개월"),
        "policy.llm_cross_check_policy.orders": (1, "llm_cross_check_policy.orders 1"),
        "axes.Q5.description": ("순서가 있는가.", "순서가 있는가."),
        "judges.tiny.concurrency": (37, "concurrency: 37"),
    }
    for key, (value, _) in changes.items():
        folder.set(key, value)
    page = text(sites.build(sites.small(folder), "--draft") / "methodology.html")
    assert [key for key, (_, shown) in changes.items() if shown not in page] == []


def test_english_has_every_string_and_builds(full, tmp_path):
    def keys(value):
        if not isinstance(value, dict) or ("terms" in value and "title" in value):
            return None
        return {key: keys(inner) for key, inner in value.items() if key != "anchor_translations"}

    for korean in (TEMPLATES / "strings/ko").iterdir():
        english = TEMPLATES / "strings/en" / korean.name
        assert keys(yaml.safe_load(english.read_bytes())) == keys(
            yaml.safe_load(korean.read_bytes())
        )
    folder = sites.copy(full, tmp_path)
    folder.set("language", "en", "content/site.yaml")
    site = sites.build(folder)
    assert "Statistical tie with 까치" in text(site / EPISODE / "boards/text_only.html")
    levels = LexborHTMLParser((site / "methodology.html").read_bytes()).css(".levels td:last-child")
    assert len(levels) == 24
    assert all(level.text().isascii() for level in levels)


def test_an_empty_magazine_builds_as_a_draft(folder):
    assert "순위표를 싣지 않습니다" in text(sites.build(folder, "--draft") / "index.html")


def test_one_model_with_missing_cells(folder):
    folder.model("owl")
    for question in ("p1-1", "p1-2", "p1-3", "p1-4"):
        folder.question(question)
    folder.grade({("owl", "p1-1"): TOP})
    folder.answer({("owl", "p1-2"): ""})
    site = sites.build(folder, "--draft")
    assert "순위를 매기지 않음 미채점 3문항" in text(site / "index.html")
    assert "0점이 아니며" in text(site / EPISODE / "answers/owl/p1-2.html")


@pytest.mark.parametrize("count", [1, 9])
def test_axes_that_make_no_radar(folder, count):
    levels = [{"ratio": 0, "label": "아님"}, {"ratio": 1, "label": "맞음"}]
    axes = {f"축 {n}": {"name": f"<축{n}>", "grading_levels": levels} for n in range(count)}
    weights = dict.fromkeys(axes, 10) | {"축 0": 110 - 10 * count}
    policy = {"axes": axes, "default_weights": weights, "categories": {}}
    policy |= {"policy.refusal_handling": {}, "policy.double_coding.minimum_axis_kappa": {}}
    for key, value in policy.items():
        folder.set(key, value)
    folder.model("owl")
    folder.question("p1-1")
    folder.grade({("owl", "p1-1"): dict.fromkeys(axes, 2)})
    site = sites.build(folder, "--draft")
    assert "<축0> 맞음" in text(site / EPISODE / "answers/owl/p1-1.html")
    assert not list(site.rglob("radar-*"))


def test_any_text_gives_a_site_that_verifies(folder):
    pieces = [*"*_`~[]()<>!&#|\\\"' \n\r\t\x01\x85\u2028\u200d\ufeff\u00a0…", "가는", "ab", "7"]
    pieces += ["**", "\n\n", "```", "\r\n", "👩‍🔬", ' href="/', ' id="', "&#1;", "1. ", "다. "]
    choose = random.Random(5)

    def noise(most):
        return "".join(choose.choices(pieces, k=choose.randint(1, most)))

    models, questions = [f"m{n}" for n in range(3)], [f"q{n}" for n in range(12)]
    for model in models:
        folder.model(model, name=f"{model} {noise(6)}.")
    for question in questions:
        folder.question(question, prompt=f"왜 {noise(20)}", reference=noise(20))
    texts = {(model, question): noise(90) for model in models for question in questions}
    folder.answer(texts)
    for question in questions:
        notes = {"quotes": {"Q1": texts["m0", question][3:20]}, "reasons": {"Q1": noise(9)}}
        levels = {(m, question): TOP | {"Q1": choose.randint(1, 5)} for m in models}
        folder.grade(levels, **notes)
    site = sites.build(folder, "--draft")
    assert len(list(site.glob(f"{EPISODE}/answers/*/*.html"))) == len(texts)
    for path in site.rglob("*.svg"):
        ElementTree.parse(path)


def test_every_logickor_page_is_light(outside_data, tmp_path):
    axy("init", tmp_path / "m", "--from", "logickor", outside_data / "logickor")
    axy("-C", tmp_path / "m", "build")
    sizes = [page.stat().st_size for page in (tmp_path / "m/public").rglob("*.html")]
    styles = sum(sheet.stat().st_size for sheet in (tmp_path / "m/public/assets").glob("*.css"))
    assert len(sizes) > 65 * 42
    assert max(sizes) + styles < 150_000


def test_a_half_rounds_up_on_the_page_in_the_chart_and_in_the_terminal(folder):
    folder.set("categories.P1.weights", {"Q1": 79.85, "Q3": 20.15, "Q4": 0, "Q2": 0, "Q5": 0})
    folder.model("owl")
    folder.question("p1-1")
    folder.grade({("owl", "p1-1"): TOP | {"Q3": 1}})
    site = sites.build(folder, "--draft")
    page = LexborHTMLParser((site / EPISODE / "boards/all.html").read_bytes())
    assert {n.text() for n in page.css("[data-shows=score], .values text")} == {"79.9"}
    assert b">79.9<" in (site / EPISODE / "boards/all.svg").read_bytes()
    assert "79.85" in folder.axy("board").stdout
    folder.axy("verify", site)


def test_the_methodology_leads_with_graders_kappa_and_limits(site):
    page = LexborHTMLParser((site / "methodology.html").read_bytes())
    assert [part.id for part in page.css(".part")][:3] == ["judges", "limits", "reading"]
    assert "κ" in page.css_first("#judges [data-shows=kappa]").text()
    assert "0점으로 칩니다" in page.css_first("#not-applicable + dd").text()
    assert "A · 직접 검증 편집자가" in page.css_first("#authority-grades + dd").text()
    assert len(page.css("details:not([open]) .settings")) == len(page.css(".settings")) > 0


def test_a_site_without_addresses_still_says_what_a_reader_can_do(folder):
    site = sites.build(sites.small(folder), "--draft")
    assert b'errata.html#report">' in (site / EPISODE / "answers/owl/p1-1.html").read_bytes()
    assert "댓글로 알려" in text(site / "errata.html")
    assert "편집자에게 요청" in text(site / "verify.html")
    assert b"<loc>" not in (site / "sitemap.xml").read_bytes()
    example = re.search(r"axy verify bundle.zip (--explain \S+ \S+)", text(site / "verify.html"))
    assert "Points:" in folder.axy("verify", site / "data/bundle.zip", *example[1].split()).stdout

    source = "git+https://example.org/axy@v1"
    folder.write("content/site.yaml", {"contact": "editor@example.org", "axy_source": source})
    site = sites.build(folder, "--draft")
    assert "연락처: editor@example.org" in text(site / "errata.html")
    assert f"pip install {source}" in text(site / "verify.html")
    folder.write("content/site.yaml", {"axy_source": "git+https://me:token@example.org/axy"})
    assert "axy_source" in folder.axy("build", "--draft", status=1).stderr
