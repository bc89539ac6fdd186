import pytest
from selectolax.lexbor import LexborHTMLParser

from scorer.errors import AxyError
from site_src import articles
from tests.support import sites

NAME = "content/episodes/001/article.md"


def read(folder, text):
    folder.write(NAME, text)
    return articles.read(folder.open().store, NAME, "")


def embed(words):
    return f"<i>{words[0]}</i>"


@pytest.mark.parametrize(
    ("typed", "parts"),
    [
        ("앞 {{ board }} 뒤", ["앞", "board", "뒤"]),
        ("앞\n{{board}}\n{{ radar a_b_ }}\n**뒤**", ["앞", "board", "radar", "뒤"]),
        ("{{ board }} {{ radar owl }}", ["board", "radar"]),
        ("- 점수는 **{{ score owl }}**점", ["점수는 score점"]),
        ("`{{ board }}` \\{{ board }}", ["{{ board }} {{ board }}"]),
    ],
)
def test_an_embed_may_stand_next_to_anything(folder, typed, parts):
    body = LexborHTMLParser(str(read(folder, typed).body(embed))).body
    assert [part.text().strip() for part in body.iter()] == parts


def test_the_opening_keeps_inline_embeds_and_leaves_out_the_others(folder):
    article = read(folder, "{{ score owl }}점 {{ board }}\n\n둘째")
    assert article.opening(1, embed) == "<p><i>score</i>점 </p>\n"
    assert article.opening(1) == "<p>둘째</p>\n"


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("글\n\n- 하나\n  {{ board }}", "article.md:4: {{ board }} cannot stand in a list"),
        ("글\n\n**{{ board }}**", "article.md:3: {{ board }} cannot stand"),
        ("# {{ score owl }}점", "a title or a summary cannot hold an embed"),
        ("글\n![그림](none.png)", "article.md:2: none.png"),
    ],
)
def test_a_mistake_names_its_line(folder, typed, message):
    with pytest.raises(AxyError) as raised:
        read(folder, typed)
    assert message in str(raised.value)


def test_links_hold_on_the_front_page_too(folder):
    links = {
        "/": "index.html",
        "/episodes/001": "episodes/001/index.html",
        "../001/": "episodes/001/index.html",
        "models/owl.html": "episodes/001/models/owl.html",
        "../../pages/about.md": "pages/about.html",
        "/data/SHA256SUMS": "data/SHA256SUMS",
        "#who-won": "episodes/001/index.html#who-won",
        "#끝-1": "episodes/001/index.html#%EB%81%9D-1",
    }
    opening = " ".join(f"[글]({link})" for link in links)
    folder.write(NAME, f"{opening}\n\n## Who won?\n\n## 끝\n\n## 끝")
    folder.write("content/pages/about.md", "소개")
    front = LexborHTMLParser(
        (sites.build(sites.small(folder), "--draft") / "index.html").read_bytes()
    )
    assert [a.attrs["href"] for a in front.css(".prose p:first-child a")] == [*links.values()]


def test_release_refuses_an_article_that_cannot_build(folder):
    sites.small(folder)
    for text, message in {
        "---\ntitel: 제목\n---\n": "article.md:2: titel",
        "글\n{{ radar owll }}": "article.md:2: this episode has no model 'owll'",
        "글\n\n[없음](none.html)": "article.md:3: /episodes/001/none.html: no such file",
    }.items():
        folder.write(NAME, text)
        assert message in folder.axy("release", status=1).stderr
        assert not list(folder.root.glob("content/episodes/*/snapshot-*"))
    folder.write(NAME, "[첫 화면](/)")
    assert "Released" in folder.axy("release").stdout
