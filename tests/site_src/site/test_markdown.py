import json
import re
from html.parser import HTMLParser
from urllib.parse import unquote

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from site_src.markdown import DEEPEST_NESTING, LONGEST_RENDERED, plain, render_answer, render_prose
from site_src.quotes import highlight

PIECES = [
    *"*_`~[]()<>!&#|\\\"'\n\r\t -:가는a1\u2028\ud800\0",
    "**",
    "\n\n",
    "```",
    "](",
    "> ",
    "1. ",
]
PIECES += ["javascript:", "http://a.example/", "<script>", "&#x3c;", "![", "|-:|", "data:", "//"]
PIECES += ["$", "$$", "\\(", "\\)", "\\[", "\\]", "[^1]", "\n[^1]: ", "<br>", "www.a.kr", "[ ] "]
MATH = re.compile(r"<math.*?</math>", re.DOTALL)
TEXTS = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)
TAGS = {"p", "br", "a", "em", "strong", "s", "code", "pre", "ul", "ol", "li", "h3", "h4", "hr"}
TAGS |= {"blockquote", "div", "table", "thead", "tbody", "tr", "th", "td", "small", "sup", "span"}


class Elements(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.found = []
        self.feed(str(markup))

    def handle_starttag(self, tag, attrs):
        self.found.append((tag, dict(attrs)))


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("**부가세(VAT)**는", "<strong>부가세(VAT)</strong>는"),
        ("**50%**를", "<strong>50%</strong>를"),
        ("세율은**(기본)** 10", "세율은<strong>(기본)</strong> 10"),
        ("~~(폐지)~~된", "<s>(폐지)</s>된"),
        ("*강조*는", "<em>강조</em>는"),
        ("`**(a)**는`", "<code>**(a)**는</code>"),
    ],
)
def test_a_particle_may_touch_a_marker(typed, shown):
    assert render_answer(typed) == f"<p>{shown}</p>\n"


@pytest.mark.parametrize(
    "typed",
    [
        "3~5일, 7~9일",
        "$5와 $6",
        "단가*(1+세율)*수량",
        "단가*수량*세율",
        "2*3*4",
        "** 띄움 **는",
        "[1]: 각주",
    ],
)
def test_text_that_stays_as_typed(typed):
    assert render_answer(typed) == f"<p>{typed}</p>\n"


@settings(max_examples=400)
@given(TEXTS)
def test_an_answer_loads_and_runs_nothing(text):
    for tag, attributes in Elements(MATH.sub("", render_answer(text))).found:
        assert tag in TAGS
        assert attributes.keys() <= {
            "href",
            "rel",
            "title",
            "class",
            "start",
            "tabindex",
            "aria-label",
            "value",
            "id",
        }
        assert re.match("https?://|mailto:|#note-", attributes.get("href", "http://"))


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from([*"_`~-+:%&#>\\. ab1\n", "**a** ", "~~"]), max_size=30).map("".join)
)
def test_other_languages_follow_commonmark(text):
    text = f"x {text}".replace("\n#", "\n")
    assume(not re.search(r"\d{4}|\d\. ?\d+\.", text))  # A date.
    assert render_prose(text) == MarkdownIt("js-default").render(text).replace("h1>", "h2>")


@given(TEXTS, st.integers(0, 40), st.integers(0, 40))
def test_highlighting_changes_no_text(text, start, length):
    rendered = render_answer(text)
    marked = highlight(rendered, [text[start : start + length]])
    assert plain(marked) == plain(rendered)
    assert [e for e in Elements(marked).found if e[0] != "mark"] == Elements(rendered).found


def test_a_quote_is_found_across_markup():
    marked = highlight(render_answer("1. **세율**은 10% & 끝"), ["1. **세율**은 10% &", "없는 말"])
    assert "<strong><mark>세율</mark></strong><mark>은 10% &amp;</mark> 끝" in marked


PAST_A_LIMIT = {
    "quotes": ">" * (DEEPEST_NESTING + 1) + " 끝",
    "lists": "- " * 5000 + "끝",
    "brackets": "[" * 90_000,
    "length": "**가** " * LONGEST_RENDERED + "끝",
    "cells": ("|a" * 250 + "\n" + "|-" * 250 + "\n" + "x\n" * 260 + "\n") * 60,
}


@pytest.mark.parametrize("text", PAST_A_LIMIT.values(), ids=PAST_A_LIMIT)
def test_past_a_limit_the_whole_text_is_shown_as_typed(text):
    rendered = render_answer(text)
    assert rendered.startswith("<pre>")
    assert plain(rendered) == " ".join(text.split())


class Reader(HTMLParser):
    """What a browser shows: text, the numbers of list items, and each formula's source."""

    def __init__(self, markup):
        super().__init__()
        self.shown, self.numbers, self.in_math = [], [], False
        self.feed(str(markup))

    def handle_starttag(self, tag, attrs):
        given = dict(attrs)
        if tag in ("ol", "ul"):
            self.numbers.append(int(given.get("start", 1)) if tag == "ol" else None)
        elif tag == "li" and self.numbers[-1] is not None:
            self.shown.append(str(number := int(given.get("value", self.numbers[-1]))))
            self.numbers[-1] = number + 1
        elif tag == "math":
            self.shown.append(given["alttext"])
            self.in_math = True

    def handle_endtag(self, tag):
        self.in_math &= tag != "math"
        if tag in ("ol", "ul"):
            self.numbers.pop()

    def handle_data(self, data):
        if not self.in_math:
            self.shown.append(data)


def letters(text):
    """In order, less the markup that is spelt with letters: a line break and a ticked box."""
    return re.sub(r"[\W_]", "", re.sub(r"<br ?/?>|\[[xX]\]", "", text))


WRITING = [*"가a07*_`~[]<>#|$&;:\\ \n", "\n\n", "**", "```", "```계산 ", "    ", "> ", "- "]
WRITING += ["\n1. ", "\n3) ", "\n007. ", "\n2025. 1. 1.", "\n\n24. 12. 31. ", "\n=\n", "\n- [x] "]
WRITING += ["\n\n|a|b|\n|-|-|\n", "|셋|넷", "<br>", "\\(", "\\)", "\\[", "\\]", "$$", "\\frac"]
WRITING += ["[^가]", "\n[^가]: ", "[2]", "\n[2]: https://a.kr/%41 ", "<https://a.kr/%41>"]
WRITING += ["www.a.kr", "&amp;", "&#49;", "%"]


@settings(max_examples=1000)
@given(st.lists(st.sampled_from(WRITING), max_size=25).map("".join))
def test_no_letter_or_digit_is_lost_or_changed(text):
    assert letters("\n".join(Reader(render_answer(text)).shown)) == letters(text)


def test_no_letter_or_digit_of_a_real_answer_is_lost_or_changed(outside_data):
    def without_addresses(text):
        """A link's address is in its `href`, and Markdown in code stays as typed."""
        return letters(re.sub(r"\]\((?:https?://|mailto:)(?:[^()\n]|\([^()\n]*\))*\)", "", text))

    for path in sorted(outside_data.glob("ko-arena-hard/model_answer/*"))[::8]:
        for line in path.read_bytes().splitlines():
            text = json.loads(line)["choices"][0]["turns"][0]["content"]
            shown = "".join(Reader(render_answer(text)).shown)
            assert without_addresses(shown) == without_addresses(text), path.name


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        (
            "2025. 1. 1.부터\n\n2024. 12. 31. 이전",
            "<p>2025. 1. 1.부터</p>\n<p>2024. 12. 31. 이전</p>",
        ),
        ("1. 개정\n\n25. 1. 1. 시행", "</ol>\n<p>25. 1. 1. 시행</p>"),
        ("1. 가\n5. 나\n6. 다", '<li>가</li>\n<li value="5">나</li>\n<li>다</li>'),
        ("|a|b|\n|-|-|\n|퇴사|사직서<br>통장|", "<td>사직서<br>\n통장</td>"),
        ("<br> 태그", "&lt;br&gt; 태그"),
        ("|a|b|\n|-|-|\n| `a | b` | 하나 |", "<td><code>a | b</code></td>\n<td>하나</td>"),
        ("|a|b|\n|-|-|\n| $|x|$ | 크기 |", "</math></td>\n<td>크기</td>"),
        ("|a|b|\n|-|-|\n| 하나 | 둘 | 셋 |", "<td>둘 | 셋</td>"),
        ("- [ ] 서류\n- [x] 신고", '"task">☐ 서류</li>\n<li class="task">☑ 신고'),
        ("\\[\n\\text{세액}\n=\n\\frac{a}{b}\n\\]", "<mtext>세액</mtext><mo>=</mo><mfrac>"),
        ("식은\n$$\na\n- b\n$$\n입니다", "<mi>a</mi><mo"),
        ("$a_1 * b_2$는", "</msub></math>는"),
        ("\\(10% + 5\\)", "<mn>5</mn>"),
        ("\\(\\nosuch{1}\\)", "<code>\\(\\nosuch{1}\\)</code>"),
        ("\\(1\\phantom{0}\\)", "<code>\\(1\\phantom{0}\\)</code>"),
        ("\\[1\\] 참고, \\(주\\)한빛", "[1] 참고, (주)한빛"),
        ('\\(\\text{a href="/x"}\\)', "href=”/x”</mtext>"),
    ],
)
def test_an_answer_is_shown_as_written(typed, shown):
    assert shown in render_answer(typed)


@pytest.mark.parametrize(
    "typed",
    [
        "$5에서 $10까지",
        "$5~$10",
        "5$와 10$",
        "$5/월, US$ 기준",
        "$A$1",
        "$ 5 ~ $ 6",
        "$$ 보통, $$$ 비쌈",
    ],
)
def test_prices_stay_text(typed):
    assert render_answer(typed) == f"<p>{typed}</p>\n"


@pytest.mark.parametrize(
    ("typed", "addresses"),
    [
        ("https://a.kr/x_y_z?q=1.", ["https://a.kr/x_y_z?q=1"]),
        ("홈택스(www.hometax.go.kr)에서", ["https://www.hometax.go.kr"]),
        ("https://a.kr에서, https://b.kr/에서", ["https://a.kr", "https://b.kr/"]),
        ("**https://law.kr/법령/제20조** 참고", ["https://law.kr/법령/제20조"]),
        ("[https://a.kr](https://b.kr) `https://c.kr`", ["https://b.kr"]),
        ("[안내][2]\n\n[2]: https://a.kr", ["https://a.kr"] * 2),
        ("[1][2]\n\n[1]: https://a.kr\n[2]: https://b.kr", ["https://a.kr", "https://b.kr"] * 2),
    ],
)
def test_addresses_become_links(typed, addresses):
    found = Elements(render_answer(typed)).found
    assert [unquote(given["href"]) for tag, given in found if tag == "a"] == addresses


def test_a_footnote_leads_to_its_own_note():
    notes = [
        [
            given
            for _, given in Elements(render_answer(f"{n}일[^1][^없음]\n\n[^1]: 제9조")).found
            if given
        ]
        for n in (14, 30)
    ]
    assert all(link == {"href": f"#{note['id']}"} for link, note in notes)
    assert notes[0] != notes[1]


LATEX = [*"{}^_&#%<>\"' a1가\\", "\\\\", "\\text{", "\\frac", "\\color{red}", "\\label{main}"]
LATEX += ["\\begin{align}", "\\end{align}", "\\tag{", "\\href{", "\\def\\a{\\a\\a}\\a", "\\ref{a}"]
LATEX += ["</math><img>"]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(LATEX), max_size=8).map("".join))
def test_a_formula_loads_runs_and_names_nothing(latex):
    for tag, attributes in Elements(render_answer(f"\\[{latex}+\\]")).found:
        assert tag in TAGS or tag.startswith("m")
        assert attributes.keys().isdisjoint({"style", "id", "href", "src"})


def test_an_excerpt_keeps_a_fraction_apart():
    assert plain(render_answer("답은 \\(\\frac{1}{2}\\)")) == "답은 \\frac{1}{2}"
