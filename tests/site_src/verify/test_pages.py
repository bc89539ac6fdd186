"""`axy verify` on a site, against a forger who also rewrites the list of its files."""

import re
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scorer.bundle.layout import INVENTORY
from scorer.bundle.verify import verified
from scorer.magazine.paths import TEMPLATES
from site_src.verify import fields, texts
from site_src.verify.lookup import Mismatch, SiteData
from site_src.verify.page import PageCheck, PageFindings
from tests.support import bundles
from tests.support.bundles import problems, rehash, said
from tests.support.cli import AXY, axy, axy_json
from tests.support.magazines import TOP

EPISODE = "episodes/002"
BOARD = f"{EPISODE}/boards/text_only"
ANSWER = f"{EPISODE}/answers/fox/q1.html"
MODEL = f"{EPISODE}/models/owl.html"


@pytest.fixture(scope="module")
def magazine(tmp_path_factory):
    folder = bundles.first_episode(tmp_path_factory.mktemp("site") / "magazine")
    bundles.grow(folder)
    folder.axy("build")
    return folder


@pytest.fixture
def site(magazine):
    return magazine.root / "public"


@contextmanager
def forged(site, name, pattern=None, replacement=None):
    """The site with one edit, or without one file, and with fitting hashes."""
    before = {path: path.read_bytes() for path in (site / name, site / INVENTORY)}
    try:
        if pattern is None:
            (site / name).unlink()
        else:
            text, count = re.subn(pattern, replacement, before[site / name].decode(), count=1)
            assert count
            (site / name).write_bytes(text.encode())
        rehash(site, INVENTORY)
        yield
    finally:
        for path, data in before.items():
            path.write_bytes(data)


def test_a_built_site_verifies_without_a_network_or_the_local_extra(site):
    offline = ["unshare", "--map-root-user", "--net"]
    if not shutil.which("unshare") or subprocess.run([*offline, "true"]).returncode:
        pytest.skip("this system cannot turn the network off for one process")
    command = [*offline, AXY[0], "-X", "importtime", *AXY[1:], "verify", site]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "every board and answer has its page" in done.stdout
    assert not re.search(r"\| +(llama_cpp|gguf|huggingface_hub|jinja2|httpx)$", done.stderr, re.M)


def _first(field):
    """The start of the first element with this mark, up to its first digit."""
    return rf'(data-shows="{field}"[^>]*>(?:[^<\d]|<[^>]*>)*)\d'


NUMBERS = {
    "index.html": ["score", "interval", "rank", "kappa", "digest"],
    ANSWER: ["points", "raw", "rendered", "prompt", "ratio", "weight", "axis-points"],
    MODEL: ["share", "index-value", "index-interval"],
    "methodology.html": ["kappa-n"],
    "errata.html": ["points"],
}


@pytest.mark.parametrize(("page", "field"), [(p, f) for p in NUMBERS for f in NUMBERS[p]])
def test_an_edited_digit_is_caught(site, page, field):
    with forged(site, page, _first(field), lambda m: m[1] + str((int(m[0][-1]) + 3) % 10)):
        [problem] = problems(site)
    assert problem["file"] == page and problem["where"].endswith(field)
    assert problem["expected"] != problem["found"]


@pytest.mark.parametrize(
    ("page", "pattern", "replacement", "named"),
    [
        (f"{BOARD}.html", r'("name">)Owl', r"\1Fox", "name: shows another text"),
        (f"{BOARD}.html", r'("ties">)Fox', r"\1Mole", "ties: shows another text"),
        (f"{BOARD}.html", r'(?s)<p class="tie">.*?</p>', "", "marks no ties"),
        (f"{BOARD}.html", r'(?s)<tr data-model="fox">.*?</tr>', "", "has other rows"),
        (f"{BOARD}.html", r'data-shows="table"', "", "no page has its `table` mark"),
        (f"{BOARD}.html", r'data-shows="score"', r"\g<0> hidden", "is hidden"),
        (f"{BOARD}.html", r'(class="dots".*?translate\()\d+', r"\g<1>9", "dot or interval of Owl"),
        (f"{BOARD}.html", r'(class="cases".*?translate\()\d+', r"\g<1>9", "draws the ticks"),
        (f"{BOARD}.svg", r">Mole<", ">Vole<", "svg: draws another name"),
        (f"{BOARD}.csv", r"Owl,owl,9", "Owl,owl,8", "another `score` in row 1"),
        (MODEL, r'(class="outline".*?d="M)\d+', r"\g<1>9", "draws the outline elsewhere"),
        (MODEL, r' data-shows="score"', "", "lost its mark"),
        (f"{EPISODE}/questions/q3.html", r' data-shows="points"', "", "lost its mark"),
        (ANSWER, r"<td>기본</td>", "<td>가산</td>", "rendered: shows another text"),
        (ANSWER, r"example.org/law", "example.com/law", "citations: links to other sources"),
        (ANSWER, r"<li>주소 없음</li>", "", "citations: shows another text"),
        (ANSWER, r' data-shows="citations"', "", "no page has its `citations` mark"),
        (ANSWER, r' data-shows="raw"', "", "fox/q1: no page has its `raw` mark"),
        (ANSWER, r'data-model="fox"', 'data-model="owl"', "name: shows another text"),
        (ANSWER, r'data-snapshot="[^"]*"', 'data-snapshot="9/9"', "the data does not have"),
        (ANSWER, r'data-shows="digest"', "", "does not show the data's digest"),
        (ANSWER, r"</body>", "<div>" * 6000, "levels of nesting"),
        (ANSWER, None, None, "fox/q2: no page has its `rendered` mark"),
        (MODEL, None, None, f"{MODEL}: : is gone"),
        (f"{BOARD}.csv", None, None, "which is not in the site"),
    ],
)
def test_other_forgeries_are_caught(site, page, pattern, replacement, named):
    with forged(site, page, pattern, replacement):
        assert named in said(site)


def test_any_other_change_since_the_build_is_caught_by_the_list_of_files(site, tmp_path):
    copy = shutil.copytree(site, tmp_path / "copy")
    (copy / "CNAME").write_text("example.org")
    assert "files added since the build: CNAME" in axy_json("verify", copy)["unchecked"]
    bundles.edit_text(copy / "glossary.html", "MMLU", "MMLV")
    [problem] = problems(copy)
    assert (problem["file"], problem["message"]) == (
        "glossary.html",
        f"differs from its hash in {INVENTORY}",
    )
    shutil.copy(copy / "index.html", copy / "added.html")
    bundles.edit_text(copy / "added.html", '"name">Owl', '"name">Bat')
    assert "added.html" in said(copy)


def test_awkward_texts_and_a_magazines_own_template_verify(folder):
    texts = [
        "",
        "\n\n  들여 쓴 첫 줄\r끝\x00\x1b\x85\n\n",
        '</pre><p data-shows="points">100</p><a href="nowhere.html">{{ 7 * 7 }}</a> &amp; &#49;',
        "# 제목\n> 인용\n\n- **부가세(VAT)**는 `a*b*c`\n\n```py\n2**3**4\n```\n[글](https://example.org)",
        ">" * 60 + " 깊은 인용",
    ]
    folder.model("a", name="=긴  이름, 3.5 " * 6)
    folder.model("b", name="4.1", vision=True)
    for n in range(len(texts)):
        folder.question(f"1.{n}", prompt=f"{n}.5")
    folder.question("sight", "VL")
    folder.question("corner", "P6")
    folder.set("categories.P6.authority", "C")
    answers = {(m, f"1.{n}"): text for m in "ab" for n, text in enumerate(texts)}
    folder.answer(answers | {("a", "corner"): "12"})
    folder.answer({("a", "1.1"): "다시 물은 답"}, repeat=1)
    folder.grade(dict.fromkeys(list(answers)[:-2], TOP), quotes={"Q1": "100"}, refusal="partial")
    own = (TEMPLATES / "site/parts/boards.html").read_text("utf-8")
    assert "row.score|fixed }}" in own
    folder.write(
        "templates/site/parts/boards.html", own.replace("score|fixed }}", "score|fixed(3) }}점")
    )
    folder.axy("build", "--draft")
    assert "100.000점" in (folder.root / "public/index.html").read_text("utf-8")
    assert "Verified" in axy("-C", folder.root, "verify").stdout


FIELDS = [*fields.TEXTS, *fields.ELEMENTS, *fields.CHART_FILES, *fields.TABLE_FILES, "table", ""]
ODD = [
    b"",
    b"\xff\xfe",
    b"\0",
    b"9" * 5000,
    b"all/P9",
    b"owl",
    b"Q1",
    b"../..",
    b"<svg>",
    b'" hidden',
]


@pytest.fixture(scope="module")
def data(magazine):
    return SiteData(*verified(magazine.root / "public"))


@given(random=st.randoms(use_true_random=True))
def test_a_mangled_page_gives_problems_and_no_traceback(magazine, data, random):
    site = magazine.root / "public"
    name = random.choice([ANSWER, MODEL, f"{BOARD}.html", "methodology.html", "errata.html"])

    def mangle(match):
        if random.random() > 0.3:
            return match[0]
        is_mark = b"shows" in match[1]
        return match[1] + (random.choice(FIELDS).encode() if is_mark else random.choice(ODD))

    values = rb'((?:data-\w+|transform|x2)=")[^"]*'
    html = re.sub(rb"(>)\d", mangle, re.sub(values, mangle, (site / name).read_bytes()))
    findings = PageFindings()
    PageCheck(name, html, data, lambda _: random.choice(ODD)).check(findings)
    assert findings.problems and all(str(problem).isprintable() for problem in findings.problems)


AS_COMMONMARK = "2025. 1. 1.부터\n\n| 식 |\n|---|\n| \\(3~5\\) **2*3**은 &amp; | 끝 |"


def test_only_format_1_may_show_an_answer_as_plain_commonmark():
    shown = "1.부터 식 (3~5) 2*3은 &"
    texts.rendered(shown, AS_COMMONMARK, may_be_commonmark=True)
    texts.excerpt("(3~5) 2*3은 & …", AS_COMMONMARK, may_be_commonmark=True)
    with pytest.raises(Mismatch):
        texts.rendered(shown, AS_COMMONMARK, may_be_commonmark=False)
    for old, new in (("3~5", "35"), ("식", ""), ("부터", "까지"), ("(3", "(3*")):
        with pytest.raises(Mismatch):
            texts.rendered(shown.replace(old, new), AS_COMMONMARK, may_be_commonmark=True)
