"""A magazine of several episodes: what is new, comparing, and what is written only once."""

import re
import struct
import subprocess

import httpx
import pytest

from scorer.magazine import paths
from scorer.rounding import half_up
from tests.support import sites
from tests.support.cli import AXY
from tests.support.magazines import TOP
from tests.support.sites import files, text

LATEST = "episodes/004"


def source(site, name):
    return (site / name).read_text("utf-8")


def test_the_front_page_and_the_feed_lead_with_the_new_model(weeks):
    front = text(weeks / "index.html")
    assert front.startswith("제4호 2027년 1월 23일 새 모델 Fox 2에게 7문항을 물었습니다")
    new = front[: front.index("눈여겨볼 답변")]
    assert f"순위 1–2 텍스트 문항 이긴 상대 {sites.HOSTILE_NAME}, Mole 통계적 동률 Owl" in new
    assert "Fox 2 vs Fox 전작" in new
    assert "가장 잘한 답" in new and "가장 아쉬운 답" in new
    assert "<summary>새 모델: Fox 2." in source(weeks, "feed.xml")
    for name in ("index.html", f"{LATEST}/index.html", "archive.html", "feed.xml"):
        assert 'href="https://example.org/watch?v=1"' in source(weeks, name)
    assert "새 모델" not in text(weeks / "episodes/001/index.html")


def test_a_board_names_whom_it_leaves_out_and_why_scores_moved(weeks):
    board = text(weeks / LATEST / "boards/vision_capable.html")
    assert "이 순위표에 없는 모델: 새 모델 Fox 2" in board
    assert "Owl 배점이나 규칙이 바뀜 97.4 96.8" in board
    costs = "Mole 16.3 0 2.00 .* 0.000400 2.04 Fox 2 91.3 0.00400 2.40 Owl 96.7 0.0500 7.00"
    assert re.search(costs, text(weeks / LATEST / "boards/text_only.html"))


def test_a_models_own_page_has_its_history_cost_and_missed_facts(weeks):
    page = text(weeks / "models/fox.html")
    assert "후속작: Fox 2" in page
    assert "× 틀림 증여세 정답: 세금은 485만 원이다. – 빠짐 증여세 정답: 받은 사람이 낸다." in page
    assert "$ 0.00200 답변 하나의 비용 2.20 초" in page
    assert re.findall(r"(제\d호) 2027", page) == ["제3호", "제2호", "제1호"]


def test_a_question_opens_with_the_grid_and_has_whole_answers(weeks):
    page = text(weeks / LATEST / "questions/p1-1.html")
    assert "Owl ○ 1/1 ○ 1/1 ○ 97.5 같은 수치 485만 원 · 9월 30일" in page
    assert "Mole × 0/1 ○ 1/1 – 0.0 같은 수치 9월 30일 다른 수치 0원" in page
    assert (
        page.index("누가 어느 사실을 틀렸나")
        < page.index("기준 답안")
        < page.index("0원을 내세요.")
    )
    assert "답한 모델 Fox 제3호까지 40.0" in page


def test_a_retired_predecessor_is_compared_under_todays_weights(weeks):
    page = text(weeks / LATEST / "compare/fox-2/fox.html")
    assert "Fox 2 우세 점수 차 +37.2" in page and "5 승 1 무 0 패" in page
    assert "Fox의 답과 채점은 제3호에 실린 것입니다." in page
    assert "485만 원을 내세요." in page and "500만 원을 내세요." in page


def test_embeds_show_what_the_commands_give(weekly, weeks):
    article, pair = text(weeks / LATEST / "index.html"), weekly.json("compare", "bat", "mole")
    rows = weekly.json("board", "--category", "P1")["rows"]
    [tax] = [row["score"] for row in rows if row["id"] == "fox-2"]
    assert f"새 모델은 91.3 점, 세무에서는 {tax:.1f} 점입니다." in article
    assert f"점수 차 {half_up(pair['gap'], '+.1f')}" in article
    assert "{wins} 승 {even} 무 {losses} 패".format(**pair) in article
    assert (weeks / LATEST / "compare/bat/mole.html").exists()
    assert article.count("꼭 들어가야 할 사실") == 1 and "{{" not in article


def test_the_latest_episode_has_pictures_for_its_video(weeks):
    pictures = files(weeks / "pictures")
    assert {"004/compare/fox-2/fox.png", "004/compare/bat/mole.png"} < pictures.keys()
    assert {"004/radar/fox-2.png", "004/answer/fox-2/p1-4.png"} < pictures.keys()
    assert {struct.unpack(">II", png[16:24]) for png in pictures.values()} == {(1920, 1080)}


def test_an_unchanged_answer_has_one_page_and_keeps_its_addresses(weeks):
    def forwarding(name):
        pages = (source(weeks, f"episodes/00{number}/{name}.html") for number in range(1, 5))
        return [found and found[1] for found in (re.search(r"url=[./]+(\d+)", p) for p in pages)]

    assert forwarding("answers/owl/p1-1") == ["004", "004", "004", None]
    assert forwarding("answers/owl/p2-1") == ["003", "003", None, None]
    assert forwarding("questions/p1-1") == [None, "004", "004", None]
    assert "제1호부터 제4호까지 같은 답변" in text(weeks / LATEST / "answers/owl/p1-1.html")
    assert "제3호까지 그대로입니다" in text(weeks / "episodes/002/models/owl.html")
    assert "episodes/002/answers/owl" not in source(weeks, "sitemap.xml")


@pytest.mark.parametrize(
    ("page", "link"),
    [
        ("episodes/001/boards/vision_capable", f"{LATEST}/boards/vision_capable.html"),
        ("episodes/003/models/fox", f"{LATEST}/index.html"),
        (f"{LATEST}/models/owl", f"{LATEST}/boards/text_only.html#row-owl"),
        (f"{LATEST}/models/owl", "compare.html?a=owl"),
        (f"{LATEST}/categories/p2", f"{LATEST}/models/owl.html#answers-p2"),
        ("episodes/002/categories/p2", "episodes/003/models/owl.html#answers-p2"),
        (f"{LATEST}/answers/mole/p1-3", f"{LATEST}/answers/owl/p1-3.html"),
        (f"{LATEST}/answers/mole/p1-3", f"{LATEST}/answers/fox-2/p1-3.html"),
    ],
)
def test_a_page_leads_on(weeks, page, link):
    assert re.search(rf'href="[./]+{re.escape(link)}"', source(weeks, f"{page}.html"))


def test_an_override_shows_both_levels_who_set_them_and_why(weeks, site):
    before_release = text(weeks / LATEST / "answers/bat/p1-3.html")
    assert "절반만 맞음 (editor) → 틀림 (편집자) 고친 이유 세율이 다릅니다." in before_release
    assert "고친 이유 세율이 틀렸습니다." in text(site / "episodes/001/answers/magpie/p1-3.html")


def test_every_page_that_a_correction_changes_links_to_it(weekly, weeks, tmp_path):
    def pages(site):
        same_anyway = re.compile(rb'"digest">\w+|data-snapshot="[^"]*"')
        return {n: same_anyway.sub(b"", d) for n, d in files(site).items() if n.endswith(".html")}

    folder = sites.copy(weekly, tmp_path)
    override = ("--override", "fox-2", "p1-1", "Q1", "0", "--reason", "틀렸습니다.")
    folder.axy("correct", *override, "--today", "2027-01-24")
    before, after = pages(weeks), pages(sites.build(folder))
    changed = {name for name in after if before.get(name) != after[name]} - {"errata.html"}
    assert {name for name in after if b"errata.html#e-004-2" in after[name]} == changed
    assert {"models/fox-2.html", f"{LATEST}/questions/p1-1.html", "index.html"} < changed
    assert f"{LATEST}/answers/owl/p1-1.html" not in changed
    assert "새 모델은 87.5 점" in text(folder.root / "public/index.html")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda m: m.question("p1-3").unlink(), "문항이 바뀜"),
        (lambda m: m.grade({("owl", "p1-2"): sites.FOREIGN}), "다시 채점함"),
        (
            lambda m: (m.answer({("owl", "p1-2"): "새 답"}), m.grade({("owl", "p1-2"): TOP})),
            "답을 다시 받음",
        ),
        (
            lambda m: m.axy(
                *[
                    "correct",
                    "--override",
                    "owl",
                    "p1-2",
                    "Q1",
                    "0",
                    "--reason",
                    "틀림",
                    "--today",
                    "2027-01-03",
                ]
            ),
            "채점을 바로잡음",
        ),
    ],
)
def test_a_moved_score_has_its_cause(folder, change, cause):
    sites.small(folder).question("p1-3")
    folder.grade({("owl", "p1-3"): TOP, ("peacock", "p1-3"): TOP})
    folder.axy("release", "--today", "2027-01-02")
    change(folder)
    site = sites.build(folder, "--draft")
    assert f"이유: {cause} ." in text(site / "index.html")
    # The starter's category in preparation is not this editor's announcement.
    assert [name for name, data in files(site).items() if "도면</a>".encode() in data] == []


@pytest.mark.parametrize(
    ("embed", "message"),
    [
        ("compare owl owl", "not two models"),
        ("compare fox owl", "no model 'fox'"),
        ("score fox-2 vision_capable", "fox-2 has no score on the board 'vision_capable'"),
        ("facts p9", "no question 'p9'"),
    ],
)
def test_an_embed_that_names_nothing_fails_with_its_line(weekly, weeks, tmp_path, embed, message):
    folder = sites.copy(weekly, tmp_path)
    folder.write(paths.article("004"), f"글\n\n{{{{ {embed} }}}}")
    said = folder.axy("build", status=1).stderr
    assert "article.md:3" in said and message in said


def test_serve_writes_an_edited_article_as_a_whole_build_would(weekly, weeks, tmp_path):
    folder = sites.copy(weekly, tmp_path)
    command = [*AXY, "-C", folder.root, "serve", "--port", "0"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(command, **pipes) as server:
        try:
            address = server.stdout.readline().strip()
            folder.write(paths.article("004"), "[없음](/none.html)")
            assert any("article.md:1: /none.html" in line for line in server.stderr)
            folder.write(paths.article("004"), "# 새 제목\n\n{{ compare owl mole }}")
            assert any("Built the article again" in line for line in server.stderr)
            built = files(sites.build(folder, "--url", address))
            with httpx.Client(base_url=address, trust_env=False) as client:
                for name in built.keys() - {"pages.sha256", "sitemap.xml"}:
                    if not name.startswith(("assets/", "data/")):
                        assert _main(client.get(name).content) == _main(built[name]), name
        finally:
            server.terminate()


def _main(content):
    """Without what the preview adds to a page."""
    return content.partition(b"<title>")[2].partition(b"</footer>")[0] or content
