"""Finding the figures in Korean and English text."""

import math
import re
from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

from scorer.figures import numerals
from scorer.figures.numerals import DIGITS, ENGLISH, IN_HANGUL, MONEY, NATIVE, SINO, Number

Kind = Literal["amount", "rate", "period", "age", "date", "time", "article", "number"]
Parts = tuple[int | None, ...]


class Figure(NamedTuple):
    """A range, such as `3~5일`, is read as two figures with the same text."""

    kind: Kind
    value: float | Parts
    """A date is (year, month, day), a time (hour, minute), and an article (article, branch,
    paragraph), with None for what is not written."""
    start: int
    end: int
    text: str
    unit: str = ""
    """A currency's code or `$`, `%`, `%p`, or for a period `months`, `days` or `seconds`."""
    tolerance: float = 0.0
    """How far off the value may be, where the text says that it is rounded."""


_OTHER_SPACES = re.compile("[\u00a0\u2009\u202f]")


def read_figures(text: str) -> list[Figure]:
    figures: list[Figure] = []
    position, written, text = 0, text, _OTHER_SPACES.sub(" ", text).replace("\u2011", "-")
    while start := _START.search(text, position):
        at, position = start.span()
        for form, reader in _DIGIT_FORMS if start[0].isdecimal() else _WORD_FORMS:
            if (match := form.match(text, at)) and (read := reader(match)) is not None:
                figures += read
                position = read[-1].end if read else match.end()
                break
    return (
        figures if text == written else [f._replace(text=written[f.start : f.end]) for f in figures]
    )


def texts_of(figures: Iterable[Figure]) -> list[str]:
    """As they are written, each once: the two ends of a range have one text."""
    return list(dict.fromkeys(figure.text for figure in figures))


# Units


class _Unit(NamedTuple):
    kind: Kind
    name: str = ""
    factor: float = 1


_PLAIN, _WON, _YEARS = _Unit("number"), _Unit("amount", "KRW"), _Unit("period", "months", 12)
_SPELLINGS = {
    _WON: "원|won|krw|₩|￦",
    _Unit("amount", "$"): "달러|dollar|usd|$",
    _Unit("amount", "JPY"): "엔|yen|jpy|¥",
    _Unit("amount", "EUR"): "유로|euro|eur|€",
    _Unit("amount", "CNY"): "위안|yuan|cny",
    _Unit("amount", "GBP"): "gbp|£",
    _Unit("rate", "%"): "%|％|\\%|퍼센트|프로|percent|per cent",
    _Unit("rate", "%p"): "%p|%포인트|% 포인트|퍼센트포인트|퍼센트 포인트|percentage point",
    _YEARS: "년|개년|year",
    _Unit("period", "months"): "개월|달|month",
    _Unit("period", "days", 7): "주|주일|week",
    _Unit("period", "days"): "일|영업일|day|business day|working day|calendar day",
    _Unit("period", "seconds", 3600): "시간|hour",
    _Unit("period", "seconds", 60): "분|minute",
    _Unit("period", "seconds"): "초|second",
    _Unit("age"): "세|살|years old|year old|year-old|years of age|years or older",
    _Unit("date"): "월",
    _Unit("time"): "시",
}
_UNITS = {word: unit for unit, words in _SPELLINGS.items() for word in words.split("|")}
_AFTER_UNITS = sorted((word for word in _UNITS if word[-1] not in "$₩￦£¥"), key=len, reverse=True)
# A unit of one syllable also begins other words, so only a particle or a suffix may follow it.
_WORD_ENDS = (
    "(?![가-힣])|(?=초과|단위|[은는이가을를의에으로과와도만씩간째분치부까당입인였임마"
    "전후내안동뒤정쯤차라며보밖여미짜어경말생중반및나든뿐일예처니요면죠야거고다])"
)
_UNIT = re.compile(
    r"(?:\*\*|여)?(?:[ -]|\\[, ]| ?\\text\{ ?)?"
    r"(?!초과|주의[사하해]|일정|일반|일 때|일 경우|분 ?음표|시간대|시간표)("
    + "|".join(map(re.escape, _AFTER_UNITS))
    + r")(?:(?<=[a-z])s?(?![a-z])|(?<=\S%)(?![a-z\d])|(?<= %)(?! ?[A-Za-z\d(])|(?<=[％€])"
    + rf"|(?<=개월|달러|시간|센트|인트)|(?<=[가-힣])(?:{_WORD_ENDS})|(?<=[원년%])(?=[대도선권]))",
    re.IGNORECASE,
)
# What shows that `4만` counts something other than money.
_COUNTED = re.compile(
    r"여| (?!초과|이상|이하|미만|정도|중 )[A-Za-z가-힣]|[A-Za-z㎡명개건회번자톤평권곳배보]"
)
_REST_OF_PERIOD = re.compile(
    r"\}?(?:(?<=[a-z]),?(?: and)?)? ?(?:(\d\d?(?:\.\d+)?) ?(?:\\text\{ ?)?"
    r"(개월|일|분|초|month|day|minute|second)s?|반(?![가-힣])|반(?=[이은을에의]))"
)
_RANGE = re.compile(r"(?: ?[~∼～〜–] ?|-|에서 | ?내지 | to )[$₩€£¥]?(?=\d)")
_ABOUT = re.compile(
    r"(?=[약대ar≈≒])(?:(?<![가-힣])약|대략|about|around|roughly|approx\S*|[≈≒])[ *$₩]*$", re.I
)
_OR_SO = re.compile(r"\** ?(?:정도|가량|쯤|내외|안팎|남짓)")
_MINUS = re.compile(r"(?<![^\s(=\[,:*|{])[-−]")
_DAY_OF_MONTH = re.compile(
    r"(?:매월|매달|익월|당월|다음 ?달|이번 ?달|이달|그 ?달)의? ?(?:\d\d?일?(?: ?[~∼–-]|부터) ?)?$"
)
_SPAN_OF_YEARS = re.compile(r" ?(?:간|동안|전(?![후까반에])|이상|넘|만에|뒤|된)")
_SHORT_YEAR = re.compile(r"\d0(?:[~-]\d0)?년대|(?<=[‘’'])\d\d년(?![’'])|\d\d년(?:생| ?귀속)")
_PART_OF_DAY = re.compile(r"(오전|새벽|오후|저녁|밤|낮) ?$")
_OPENING_HOUR = re.compile(r"(?<=[전벽후녁밤낮]) ?(\d\d?)(?:시|:\d\d)?(?: ?[~∼–-]|부터|에서) ?$")


def _unit(match: re.Match[str]) -> _Unit:
    return _UNITS.get(match[1].lower(), _PLAIN)


def _before(pattern: re.Pattern[str], text: str, position: int) -> re.Match[str] | None:
    return pattern.search(text, max(0, position - 16), position)


def _quantity(text: str, number: Number, start: int, currency: _Unit | None) -> list[Figure]:
    """A number with the unit after it, or the two ends of a range that share one."""
    unit = _UNIT.match(text, number.end)
    if not unit and (dash := _RANGE.match(text, number.end)):
        upper = numerals.in_digits(text, dash.end())
        shared = _UNIT.match(text, upper.end)
        if shared and shared[1] == "년" and upper.value < 100 and 1000 < number.value < 2200:
            upper = upper._replace(value=number.value // 100 * 100 + upper.value)  # 1960-70년
        if upper.value > number.value and (shared or upper.scales or currency):
            end = shared.end() if shared else upper.end
            ends = (_scaled_like(number, upper), upper)
            return [_measure(text, each, start, end, shared, currency) for each in ends]
    return [_measure(text, number, start, unit.end() if unit else number.end, unit, currency)]


def _scaled_like(lower: Number, upper: Number) -> Number:
    """`3~5만` begins at 3만 and `500~2천만` at 500만, but `5천~1만` at 5천."""
    for first in range(len(upper.scales)):
        value = numerals.tidy(lower.value * math.prod(upper.scales[first:]))
        if value < upper.value and max(lower.scales, default=0) < upper.scales[first]:
            return lower._replace(value=value, scales=upper.scales)
    return lower


def _measure(
    text: str,
    number: Number,
    start: int,
    end: int,
    written: re.Match[str] | None,
    currency: _Unit | None,
) -> Figure:
    unit = currency or (_unit(written) if written else _PLAIN)
    if written and not currency and (parts := _calendar(text, number, written)):
        return Figure(parts[0], parts[1], start, end, text[start:end])
    if unit.kind in ("date", "time") or (written and written[1] == "주" and number.value >= 100):
        unit = _PLAIN  # So many 주 are shares, not weeks.
    if not written and {1e4, 1e8, 1e12} & {*number.scales} and not _COUNTED.match(text, end):
        unit = currency or _WON
    value, last = number.value * unit.factor, number.value
    is_lower_end = written and written.start() > number.end
    while unit.kind == "period" and not is_lower_end and (rest := _REST_OF_PERIOD.match(text, end)):
        smaller = _UNITS[rest[2]] if rest[2] else unit._replace(factor=unit.factor / 2)
        count = float(rest[1] or 1)
        if smaller.name != unit.name or count * smaller.factor >= unit.factor:
            break
        value, last, end, unit = value + count * smaller.factor, count, rest.end(), smaller
    rounded = _before(_ABOUT, text, start) or _OR_SO.match(text, end)
    tolerance = _rounding(last) * unit.factor if rounded else 0.0
    if start and text[start - 1] in "-−" and _MINUS.match(text, start - 1):
        value, start = -value, start - 1
    return Figure(unit.kind, value, start, end, text[start:end], unit.name, tolerance)


def _calendar(text: str, number: Number, written: re.Match[str]) -> tuple[Kind, Parts] | None:
    """A year, a month, a day of the month or an hour that stands alone."""
    word, value, digits = written[1], int(number.value), text[number.start : number.end]
    if not digits.isdecimal():
        return None
    if word == "년" and value < 100 and _SHORT_YEAR.match(text, number.start):
        return "date", (_in_century(value), None, None)
    if word == "년" and not _SPAN_OF_YEARS.match(text, written.end()):
        if 1000 < value < 2200 or (200 < value < 1000 and value % 50):
            return "date", (value, None, None)
    elif word == "월" and 1 <= value <= 12:
        return "date", (None, value, None)
    elif word == "일" and 1 <= value <= 31 and _before(_DAY_OF_MONTH, text, number.start):
        return "date", (None, None, value)
    elif word == "시" and value <= 24:
        return "time", (_hour(text, number.start, value), 0)
    return None


def _in_century(year: int) -> int:
    return year if year >= 100 else year + (2000 if year < 50 else 1900)


def _hour(text: str, start: int, hour: int, suffix: str | None = None) -> int:
    if hour <= 12 and (opening := _before(_OPENING_HOUR, text, start)):  # 오후 2~4시
        first = _hour(text, opening.start(1), int(opening[1]))
        return (first + (hour - first) % 12 - 1) % 24 + 1
    word = _before(_PART_OF_DAY, text, start)
    half = suffix.lower() if suffix else word[1] if word else ""
    if half in ("a", "오전", "새벽") or (half == "밤" and not 5 < hour < 12):
        return hour % 12 if hour <= 12 else hour
    return hour + 12 if half and hour < (7 if half == "낮" else 12) else hour


def _rounding(value: float) -> float:
    """Half of the last digit, taking at least two. From three on, the rest may be cut off."""
    digits, exponent = f"{value:.11e}".split("e")
    count = max(2, len(digits.replace(".", "").rstrip("0")))
    return 10.0 ** (int(exponent) - count + 1) * (0.501 if count == 2 else 1)


# The forms, each with its reader. A reader returns None to leave the text to the next form.

Reader = Callable[[re.Match[str]], list[Figure] | None]


def _one(match: re.Match[str], kind: Kind, value: float | Parts, unit: str = "") -> list[Figure]:
    return [Figure(kind, value, match.start(), match.end(), match[0], unit)]


def _in_digits(match: re.Match[str]) -> list[Figure]:
    return _quantity(
        match.string, numerals.in_digits(match.string, match.start()), match.start(), None
    )


def _after_currency(match: re.Match[str]) -> list[Figure]:
    text, number = match.string, numerals.in_digits(match.string, match.end())
    if short := re.match(r"[kKMB]\b", text[number.end : number.end + 2], re.ASCII):
        scale = {"k": 1e3, "m": 1e6, "b": 1e9}[short[0].lower()]
        number = Number(numerals.tidy(number.value * scale), number.start, number.end + 1)
    return _quantity(text, number, match.start(), _UNITS[match[1].lower()])


def _in_hangul(match: re.Match[str]) -> list[Figure] | None:
    text, start = match.string, match.start()
    number = numerals.in_hangul(match)
    if number.end < match.end() or not _UNIT.match(text, number.end):
        return None
    return _quantity(text, number, start, None)


def _in_words(match: re.Match[str]) -> list[Figure] | None:
    figures = _quantity(match.string, numerals.in_words(match), match.start(), None)
    return None if figures[0].text.lower() in ("one", "one day") else figures  # Mostly idioms.


def _fraction(match: re.Match[str]) -> list[Figure] | None:
    part, whole = (numerals.in_digits(match[name], 0).value for name in ("part", "whole"))
    if not whole or (part >= whole and "/" in match[0]):
        return None
    rate = _one(match, "rate", 100 * part / whole, "%")[0]
    return [rate._replace(tolerance=0.05 if 1e6 * part % whole else 0.0)]


def _date(match: re.Match[str]) -> list[Figure] | None:
    year, month, day, last = map(match.groupdict().get, ("year", "month", "day", "last"))
    number = int(month) if month and month.isdecimal() else _MONTHS.index(str(month)[:3]) + 1
    if not 1 <= number <= 12 or not all(1 <= int(d) <= 31 for d in (day, last) if d):
        return None
    full = _in_century(int(year)) if year else None
    return [
        figure
        for each in ([day, last] if last else [day])
        for figure in _one(match, "date", (full, number, int(each) if each else None))
    ]


def _time(match: re.Match[str]) -> list[Figure] | None:
    hour = _hour(match.string, match.start(), int(match["hour"]), match.groupdict().get("half"))
    minute = 30 if match[0].endswith("반") else int(match["minute"] or 0)
    return _one(match, "time", (hour, minute)) if hour <= 24 and minute < 60 else None


def _article(match: re.Match[str]) -> list[Figure] | None:
    article, branch, paragraph = match.groups()
    is_bare = match[0][0].isdecimal() and not branch and not paragraph
    if is_bare and not _before(_LAW, match.string, match.start()):
        return None
    if paragraph and not paragraph.isdecimal():
        paragraph = str(ord(paragraph) - ord("①") + 1)
    value = (int(article), int(branch or 0), int(paragraph) if paragraph else None)
    return _one(match, "article", value)


def _two_articles(match: re.Match[str]) -> list[Figure]:
    return [_one(match, "article", (int(number), 0, None))[0] for number in match.groups()]


def _skip(_: re.Match[str]) -> list[Figure]:
    return []


def _forms(*forms: tuple[str, Reader]) -> list[tuple[re.Pattern[str], Reader]]:
    return [(re.compile(pattern), reader) for pattern, reader in forms]


_DAYS = {"이틀": 2, "사흘": 3, "나흘": 4, "닷새": 5, "일주일": 7, "열흘": 10, "보름": 15}
_MONTH = (
    "January|February|March|April|May|June|July|August|September|October|November|December"
    "|Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept|Sep|Oct|Nov|Dec"
)
_MONTHS = [name[:3] for name in _MONTH.split("|")[:12]]
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>[12]\d{3})(?!\d)"
_LAW = re.compile(r"(?:법|령|규칙|조례|법률|약관|규정)[」』*)]* ?$")
_ARTICLE = (
    r"(\d{1,4}) ?조(?! ?원)(?:의 ?(\d{1,2})(?![\d항%]))?"
    r"(?:의? ?제? ?(\d{1,2}(?= ?항)|[①-⑳])(?: ?항)?)?"
)
_ENGLISH_WORD = f"(?:{'|'.join(sorted(ENGLISH, key=len, reverse=True))})"
_ENGLISH_NUMBER = (
    f"(?:{_ENGLISH_WORD} hundred (?:and )?)?{_ENGLISH_WORD}(?:(?<=ty)[- ]{_ENGLISH_WORD})?"
)

_DIGIT_FORMS = _forms(
    # For speed: every form below but the last needs one of these characters after the digits.
    (r"\d{1,18}+(?! ?[-.,/:)\]{년월시조분십백천만\dA-Za-z])", _in_digits),
    # The numbers of list items, headings and footnotes.
    (r"(?m)(?:^|(?<=  |[#*-] |\*\*)|(?<=\t)|(?<=^> ))\d{1,2}(?:\.\d{1,2})*[.)][ *]", _skip),
    (r"(?<=# )\d{1,2}(?:\.\d{1,2})+(?= )|(?<=[(\[])\d{1,2}(?=[)\]])", _skip),
    (
        r"(?:(?P<year>\d{4}|\d\d) ?년도? ?|(?=\d+ ?월 ?\d))(?P<month>\d{1,2}) ?월"
        r"(?: ?(?P<day>\d{1,2})(?:(?:(?: ?일)? ?[~∼–-]|일(?:부터|에서)(?= ?\d+일(?:까지| 사이)))"
        r" ?(?P<last>\d{1,2}))? ?일)?",
        _date,
    ),
    (_YEAR + r"([./-]) ?(?P<month>\d{1,2})\2 ?(?P<day>\d{1,2})(?!\d|[.-]\d)", _date),
    (r"(?P<year>(?:19|20)\d\d)(?:\. (?=\d+\.)|[.-](?=\d\d))(?P<month>\d\d?)\b(?![.-]\d)", _date),
    (r"(?<=[‘’'])(?P<year>\d\d)\. ?(?P<month>\d\d?)\. ?(?P<day>\d\d?)(?!\d|\.\d)", _date),
    (r"(?P<month>\d{1,2})/(?P<day>\d{1,2})/" + _YEAR, _date),
    (r"(?P<month>\d{1,2})[/.](?P<day>\d{1,2})(?=\.? ?\([월화수목금토일]\))", _date),
    (rf"{_DAY} (?:of )?(?P<month>{_MONTH})(?![a-z])\.?(?:,? {_YEAR})?", _date),
    (r"(?P<hour>\d{1,2}) ?시 ?(?:(?P<minute>\d{1,2}) ?분|반(?![가-힣])|반(?=[에부까이]))", _time),
    (r"(?P<hour>\d{1,2})(?::(?P<minute>\d\d))? ?(?P<half>[apAP])(?:\. ?)?[mM](?![A-Za-z])", _time),
    (r"(?<!:)(?P<hour>\d{1,2}):(?P<minute>\d\d)(?::\d\d)?(?![\d:\]])", _time),
    (_ARTICLE, _article),
    (rf"(?P<whole>{DIGITS}[십백천]?만?) ?분의 ?(?P<part>{DIGITS})", _fraction),
    (r"(?<!/)(?P<part>[1-9]\d?)/(?P<whole>[2-9]|100?)(?![\d/]|\.\d| ?분기)", _fraction),
    # Versions, addresses, telephone numbers, hashes and scientific notation.
    (r"(?a)\d{19,}|\d+(?:([.-])\d+(?:\1\d+)+|[a-fx][\da-fA-F]{2}|(?:\.\d+)?[eE][-+]?\d)\w*", _skip),
    (r"1[568]\d\d-(?!1[5-9]|20)\d{4}(?![\d가-힣])", _skip),
    (r"\d", _in_digits),
)
_WORD_FORMS = _forms(
    (r"https?://[!-'*-~]+", _skip),
    ("제 ?" + _ARTICLE, _article),
    (r"제 ?(\d{1,4}) ?[~∼·ㆍ] ?(\d{1,4}) ?조", _two_articles),
    (r"제 ?\d+ ?[항호]", _skip),
    (
        r"(?:Article|Art\.|Section|§) ?(\d{1,4})(?:-(\d\d?))?(?![A-Z]|\.?\d)"
        r"(?:(?: ?\((?=\d\d?\))|,? [Pp]aragraph )(\d\d?)\)?)?",
        _article,
    ),
    (
        rf"(?P<month>{_MONTH})\.?(?= \d)(?: {_DAY}(?:[-–](?P<last>\d\d?))?(?!\d))?"
        rf"(?:,? {_YEAR})?(?<=[\dtdh])",
        _date,
    ),
    # In `$3 + x$` the sign opens a formula, and `$1` is more often a variable than a price.
    (
        r"(\$)(?![^$\n]{0,200}\$(?!\d))(?=\d(?:[.,]?\d| [mb]ill|[kKMB가-힣/]|(?:[-–]| to )\$?\d))",
        _after_currency,
    ),
    (r"([₩￦€£¥]|KRW|USD|EUR|JPY) ?(?=\d)", _after_currency),
    (rf"(?<![수몇] )(?<!\d ){IN_HANGUL}(?= ?(?:{MONEY}))", _in_hangul),
    (rf"(?!만|[백천]일|이천 |.?조){IN_HANGUL}(?= ?(?:년|개월|일|시간|퍼센트))", _in_hangul),
    (r"[일삼사오육칠팔구](?= (?:년|개월|퍼센트)|개월)|일(?=년)", _in_hangul),
    (
        rf"(?:{'|'.join(NATIVE)})(?= ?(?:달|시간|살|명)(?:{_WORD_ENDS})| 주(?:{_WORD_ENDS}))",
        _in_words,
    ),
    ("|".join(_DAYS), lambda match: _one(match, "period", _DAYS[match[0]], "days")),
    (rf"(?ai:{_ENGLISH_NUMBER})(?![\w]|-[a-z]{{9}})", _in_words),
)
# Where a figure may begin. It opens with a set of characters, which keeps the search fast.
_START = re.compile(
    r"[\d$₩￦€£¥§제일이삼사오육칠팔구십백천만한두세석네넉다여아열나닷보A-Zefhnost]"
    r"(?:(?<=\d)(?<![A-Za-z\d_.#].)(?<![A-Za-z]-.)\d*|(?<=[$₩￦€£¥§제])(?= ?\d)"
    r"|(?<![\w].)(?:(?<=[가-힣])(?=[십백천만억조섯곱덟홉틀흘새름한두개년]|주일"
    rf"| ?(?:[달살명주년]|시간|개월|퍼센트|{MONEY}|{SINO}[십백천]))"
    r"|(?<=[A-Z])(?=[a-zA-Z]{2,8}[. ]{0,2}\d)|(?<=h)(?=ttps?:)"
    r"|(?<=[efnostEFNOST])(?=ne\b|wo\b|hree|our|ive\b|ix|even|ight|ine|en\b|leven|we[ln]|hirt|ift|orty)))"
)
