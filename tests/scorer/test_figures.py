import calendar

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from scorer.figures import match_figures, read_figures

WON, DAYS, MONTHS = ("amount", "KRW"), ("period", "days"), ("period", "months")
RATE, DATE, ARTICLE, NUMBER = ("rate", "%"), ("date", ""), ("article", ""), ("number", "")
# What stands around a figure in an answer.
settings = st.sampled_from(
    [
        "{}",
        "답은 {}입니다.",
        "**{}**이고",
        "| 항목 | {} |",
        "- ({})",
        "2. 기준: {}까지",
        "Is {}.",
    ]
)


def read(text):
    return [((figure.kind, figure.unit), figure.value) for figure in read_figures(text)]


def by_thousands(number, digit=str, one="1"):
    """A number under 10,000 as `3천5백`, or `삼천오백`."""
    places = zip(f"{number:04}", ("천", "백", "십", ""), strict=True)
    return "".join(
        (one if d == "1" and place else digit(d)) + place for d, place in places if d != "0"
    )


def in_hangul(number):
    return by_thousands(number, lambda d: "영일이삼사오육칠팔구"[int(d)], one="")


def by_myriads(number, spell, space):
    groups = [(number // 10**power % 10_000, name) for power, name in MYRIADS]
    return space.join(spell(group) + name for group, name in groups if group)


MYRIADS = [(12, "조"), (8, "억"), (4, "만"), (0, "")]
group = st.one_of(st.just(0), st.integers(1, 9).map(lambda n: n * 1000), st.integers(1, 9999))
amounts = st.tuples(st.integers(0, 99), group, group, group).map(
    lambda groups: sum(n * 10**power for n, (power, _) in zip(groups, MYRIADS, strict=True))
)


@given(amounts.filter(lambda won: won >= 10), settings)
def test_an_amount_is_read_back_from_every_form(won, setting):
    forms = [f"{won:,}원", f"{won} 원", f"₩{won:,}", f"KRW {won:,}", f"{won:,} won"]
    forms += [
        by_myriads(won, spell, space) + space + "원"
        for spell in (str, "{:,}".format, by_thousands, in_hangul)
        for space in ("", " ")
    ]
    forms += [f"{won // 10**8}.{won % 10**8:08}억", f"{won // 10**6}.{won % 10**6:06} million won"]
    for form in forms:
        assert read(setting.format(form)) == [(WON, won)], form


@given(st.dates(), settings)
def test_a_date_is_read_back_from_every_form(day, setting):
    y, m, d = 1900 + day.year % 200, day.month, day.day
    name = calendar.month_name[m]
    forms = [f"{y}년 {m}월 {d}일", f"{y}년{m:02}월{d:02}일", f"{y}. {m}. {d}.", f"{y}.{m}.{d}"]
    forms += [f"{y}-{m:02}-{d:02}", f"{y}/{m}/{d}", f"{m}/{d}/{y}", f"{name} {d}, {y}"]
    forms += [f"{d} {name} {y}", f"{name[:3]}. {d}, {y}"]
    for form in forms:
        assert read(setting.format(form)) == [(DATE, (y, m, d))], form
    for form in (f"{m}월 {d}일", f"{name} {d}"):
        assert read(setting.format(form)) == [(DATE, (None, m, d))], form


@given(st.integers(2, 99), st.integers(1, 11), settings)
def test_periods_rates_and_articles_are_read_back_from_every_form(n, k, setting):
    forms = {
        (DAYS, n): [f"{n}일", f"{n}일간", f"{n} days", f"{n}-day", f"{n}영업일"],
        (DAYS, 7 * n): [f"{n}주", f"{n}주일", f"{n} weeks"],
        (MONTHS, n): [f"{n}개월", f"{n}달", f"{n} months"],
        (MONTHS, 12 * n): [f"{n}년", f"만 {n}년", f"{n} years"],
        (MONTHS, 12 * n + k): [f"{n}년 {k}개월"],
        (RATE, n): [f"{n}%", f"{n} 퍼센트", f"{n}프로", f"{n} percent", f"100분의 {n}", f"{n}\\%"],
        (RATE, float(f"{n}.{k}")): [f"{n}.{k}%"],
        (ARTICLE, (n, 0, None)): [f"제{n}조", f"제 {n} 조", f"민법 {n}조", f"Article {n}"],
        (ARTICLE, (n, 0, k)): [f"제{n}조 제{k}항", f"{n}조 {k}항", f"Article {n}({k})"],
        (ARTICLE, (n, 2, k)): [f"제{n}조의2 제{k}항", f"제{n}조의2{chr(0x245F + k)}"],
    }
    for figure, spellings in forms.items():
        for form in spellings:
            assert read(setting.format(form)) == [figure], form
    for dash in ("~", " ~ ", "-", "∼", "에서 "):
        assert read(setting.format(f"{n}{dash}{n + k}일")) == [(DAYS, n), (DAYS, n + k)]


@pytest.mark.parametrize(
    ("text", "figures"),
    [
        ("3~5만 원", [(WON, 30_000), (WON, 50_000)]),
        ("5천~1만 원", [(WON, 5_000), (WON, 10_000)]),
        ("500~2천만 원", [(WON, 5e6), (WON, 2e7)]),
        ("1억 5천이면", [(WON, 1.5e8)]),
        ("1,230백만 원", [(WON, 1.23e9)]),
        ("100만 200만", [(WON, 1e6), (WON, 2e6)]),
        ("2억 3명", [(WON, 2e8), (NUMBER, 3)]),
        ("100만 명", [(NUMBER, 1e6)]),
        ("4만 걸음, 일조시간", [(NUMBER, 4e4)]),
        ("5시간 52.5분", [(("period", "seconds"), 21_150)]),
        ("500만이 든다", [(WON, 5e6)]),
        ("1억\u202f5천만\u00a0원", [(WON, 1.5e8)]),
        (r"84000 \text{만 원}", [(WON, 8.4e8)]),
        ("One day, one of them", []),
        ("1 hour, 2 minutes, and 3 seconds", [(("period", "seconds"), 3723)]),
        ("9/11, 4분 음표", [(NUMBER, 9), (NUMBER, 11), (NUMBER, 4)]),
        ("제53조 제2호, 제3항", [(ARTICLE, (53, 0, None))]),
        ("3조 원", [(WON, 3e12)]),
        ("−15,000원", [(WON, -15_000)]),
        ("석 달, 열흘, 이십일 일", [(MONTHS, 3), (DAYS, 10), (DAYS, 21)]),
        ("만 19세", [(("age", ""), 19)]),
        ("2020~2023년", [(DATE, (2020, None, None)), (DATE, (2023, None, None))]),
        ("1960-70년대, '26년", [(DATE, (year, None, None)) for year in (1960, 1970, 2026)]),
        ("9월 3~5일", [(DATE, (None, 9, 3)), (DATE, (None, 9, 5))]),
        ("매월 10일", [(DATE, (None, None, 10))]),
        ("오후 3시 반, 08:20", [(("time", ""), (15, 30)), (("time", ""), (8, 20))]),
        ("$1.5 million", [(("amount", "$"), 1.5e6)]),
        ("$12 + x$, 1세대 1주택", [(NUMBER, 12), (NUMBER, 1), (NUMBER, 1)]),
        ("1억 오천만 원, 1억천만원, 일억 5,000만 원", [(WON, 1.5e8), (WON, 1.1e8), (WON, 1.5e8)]),
        ("5천오백만 원, 칠천5백만 원, 2만 천 원", [(WON, 5.5e7), (WON, 7.5e7), (WON, 21_000)]),
        ("3억 이상, 구조 500원", [(WON, 3e8), (WON, 500)]),
        ("500여만 원, 0.5만 원, 10만 원권", [(WON, 5e6), (WON, 5_000), (WON, 1e5)]),
        ("1조 5천억", [(WON, 1.5e12)]),
        ("1천분의 5, 10만분의 22", [(RATE, 0.5), (RATE, 0.022)]),
        ("2/4분기, 100주", [(NUMBER, 2), (NUMBER, 4), (NUMBER, 100)]),
        ("오후 2~4시, 오전 9시~6시", [(("time", ""), (hour, 0)) for hour in (14, 16, 9, 18)]),
        ("오후 10시부터 6시", [(("time", ""), (22, 0)), (("time", ""), (6, 0))]),
        ("매월 1~10일", [(DATE, (None, None, 1)), (DATE, (None, None, 10))]),
        ("5월 1일부터 31일까지", [(DATE, (None, 5, 1)), (DATE, (None, 5, 31))]),
        ("5월 1일부터 30일 이내", [(DATE, (None, 5, 1)), (DAYS, 30)]),
        ("Sep 3-5, 2026", [(DATE, (2026, 9, 3)), (DATE, (2026, 9, 5))]),
        ("'26.1.5., 25년 귀속", [(DATE, (2026, 1, 5)), (DATE, (2025, None, None))]),
        ("1~2년 6개월", [(MONTHS, 12), (MONTHS, 30)]),
        ("$5-10 million", [(("amount", "$"), 5e6), (("amount", "$"), 1e7)]),
        ("제23~25조", [(ARTICLE, (23, 0, None)), (ARTICLE, (25, 0, None))]),
        ("Article 60, Paragraph 1", [(ARTICLE, (60, 0, 1))]),
        ("twenty five calendar days, 19 years or older", [(DAYS, 25), (("age", ""), 19)]),
        ("two hundred and fifty thousand won", [(WON, 250_000)]),
        ("> 1. 전화 1588-0075", []),
        ("만일 이 사원이 수백만 원을 구원의 일원으로", []),
        ("1. GPT-4와 v1.2.3, 010-1234-5678, https://example.org/2026/9/30", []),
    ],
)
def test_what_is_easily_misread(text, figures):
    assert read(text) == figures


@example("약 1" + " hundred" * 400 + " trillion" * 40 + " twenty-ſix")
@given(st.text("019,.~- 억만천조원년월일제의항%$분/:시", max_size=40) | st.text())
def test_any_text_gives_figures_that_stand_in_it(text):
    for figure in read_figures(text):
        assert figure.text == text[figure.start : figure.end] != ""


@pytest.mark.parametrize(
    ("reference", "answer", "same"),
    [
        ("1억 5천만 원", "1.5억", True),
        ("485만 원", "| 4,850,000 |", True),
        ("485만 원", "485만 달러", False),
        ("약 1,061만 원", "10,612,800원", True),
        ("10,618,000원", "약 1,061만 원", True),
        ("10,612,800원", "1,061만 원", False),
        ("약 1,061만 원", "약 1,062만 원", False),
        ("485만 원", "약 500만 원", False),
        ("7분의 1", "14.3%", True),
        ("5%", "5%p", False),
        ("1년", "12개월", True),
        ("14일", "2주", True),
        ("3개월", "90일", False),
        ("2026년 9월 30일", "9월 30일", True),
        ("2026년 9월 30일", "2027년 9월 30일", False),
        ("2026년 9월 30일", "2026년 9월", False),
        ("1901", "December 10, 1901", True),
        ("제53조의2 제1항", "제53조의2", True),
        ("제53조의2 제1항", "제53조 제1항", False),
        ("제53조의2 제1항", "제53조의2 제2항", False),
    ],
)
def test_figures_match_by_value_and_stated_rounding(reference, answer, same):
    match = match_figures("", reference, [], answer)
    assert (len(match.found), len(match.missed)) == ((1, 0) if same else (0, 1))
    assert not (same and match.others)


def test_the_questions_own_figures_do_not_count_and_no_value_counts_twice():
    match = match_figures(
        "2억 원을 받으면?",
        "2억 원 가운데 1.5억을 빼고 10%입니다.",
        ["1억 5천만 원이 공제된다.", "세금은 485만 원이다."],
        "2억에서 150,000,000원을 빼고 20%, 곧 1,000만 원입니다. 천만 원을 내세요.",
    )
    assert [[figure.text for figure in part] for part in match] == [
        ["1억 5천만 원"],
        ["485만 원", "10%"],
        ["20%", "1,000만 원"],
    ]
