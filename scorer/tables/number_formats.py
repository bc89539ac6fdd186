"""What Excel shows for a number, date or time under a number format such as `0.0%`."""

import datetime
import re
from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction

from scorer.tables.values import EXCEL_EPOCH, FormattedCell

# The formats that a file names by number alone. Where they vary by country, these are Korea's.
BUILT_IN = {
    1: "0",
    2: "0.00",
    3: "#,##0",
    4: "#,##0.00",
    9: "0%",
    10: "0.00%",
    12: "# ?/?",
    13: "# ??/??",
    15: "d-mmm-yy",
    16: "d-mmm",
    17: "mmm-yy",
    18: "h:mm AM/PM",
    19: "h:mm:ss AM/PM",
    20: "h:mm",
    21: "h:mm:ss",
    22: "yyyy-mm-dd h:mm",
    31: "yyyy년 mm월 dd일",
    32: "h시 mm분",
    33: "h시 mm분 ss초",
    45: "mm:ss",
    46: "[h]:mm:ss",
    47: "mm:ss",
    **dict.fromkeys((14, 27, 30, 34, 35, 36, 50, 55, 56, 57), "yyyy-mm-dd"),
    **dict.fromkeys((28, 29, 51, 54, 58), "mm-dd"),
    **dict.fromkeys((5, 6, 42), "₩#,##0"),
    **dict.fromkeys((7, 8, 44), "₩#,##0.00"),
    **dict.fromkeys((37, 38, 41), "#,##0"),
    **dict.fromkeys((39, 40, 43), "#,##0.00"),
}
# A number format's parts: quoted text, an escape or padding, a [remark], a code, or one sign.
_TOKEN = re.compile(r'"[^"]*"|[\\_*].|\[.*?\]|general|g/표준|am/pm|a{3,4}|y+|m+|d+|h+|s+|.', re.I)
_TIME_CODE = re.compile(r"\[?(y+|m+|d+|h+|s+)\]?")
_NAMED_TIMES = {"yy": "%y", "mmm": "%b", "mmmm": "%B", "ddd": "%a", "dddd": "%A"}
_DIGIT_CODES = ("0", "#", "?")
_YEAR_10000 = 2_958_466  # as Excel counts days


def formatted(value: object, code: str) -> object:
    """A number, date or time as its number format shows it. Other values stay as they are."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return _as_time(value, _sections(code or "yyyy-mm-dd")[0])
    if not isinstance(value, int | float):
        return value
    if code.lower() in ("", "general", "@"):
        return float(f"{value:.15g}")  # Excel hides a formula's rounding error past 15 digits.
    # A format with a condition or an exponent is not followed, and the number stays whole.
    if re.search(r"\[[<>=]|[0#]e[+-]", code, re.I) or not abs(value) < 1e15:
        return value
    sections = _sections(code)
    if any(_TIME_CODE.fullmatch(token.lower()) for token in sections[0]):
        is_day = 0 <= value < _YEAR_10000
        return _as_time(datetime.timedelta(value), sections[0]) if is_day else value
    tokens = _section_for(value, sections)
    factor, unit = (100, "%") if "%" in tokens else (1, "")
    number = Decimal(f"{value:.15g}") * factor
    exact = f"{number.normalize():f}{unit}"
    return FormattedCell(_as_number(abs(number), tokens).strip(), exact)


def _sections(code: str) -> list[list[str]]:
    """The tokens for a positive number, then any for a negative one and for zero."""
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return sections


def _section_for(value: float, sections: list[list[str]]) -> list[str]:
    if value < 0:
        return sections[1] if len(sections) > 1 else ["-", *sections[0]]
    return sections[2] if value == 0 and len(sections) > 2 else sections[0]


def _literal(tokens: Iterable[str]) -> str:
    """The text that tokens print. Of a remark, that is a currency sign as in `[$₩-412]`."""
    return "".join(
        re.sub(r'^"(.*)"$|^\\(.)|^\[\$([^-\]]*).*|^[_*\[].+', r"\1\2\3", token) for token in tokens
    )


def _as_number(number: Decimal, tokens: list[str]) -> str:
    places = [n for n, token in enumerate(tokens) if token in _DIGIT_CODES]
    if not places:
        plain = f"{number.normalize():f}"
        return _literal(plain if t.lower() in ("general", "g/표준", "@") else t for t in tokens)
    start, end = places[0], places[-1] + 1
    if start and tokens[start - 1] == ".":
        start -= 1
    if "/" in tokens[start : end + 1]:
        whole, part = divmod(Fraction(number).limit_denominator(999), 1)
        return f"{whole or ''} {part or ''}".strip() or "0"
    while tokens[end : end + 1] == [","]:  # each comma after the digits divides by a thousand
        number, tokens = number / 1000, tokens[:end] + tokens[end + 1 :]
    body = tokens[start:end]
    point = body.index(".") if "." in body else len(body)
    before, after = body[:point], body[point + 1 :]
    rounded = f"{number.scaleb(len(after)).to_integral(ROUND_HALF_UP).scaleb(-len(after)):f}"
    digits, _, decimals = rounded.partition(".")
    digits = digits.lstrip("0").zfill(before.count("0"))
    decimals = decimals.rstrip("0").ljust(after.count("0"), "0")
    if "," not in before:
        digits = _in_places(digits, before)
    elif digits:
        digits = f"{int(digits):,}"
    shown = f"{digits}.{decimals}" if decimals else digits
    return _literal(tokens[:start]) + shown + _literal(tokens[end:])


def _in_places(digits: str, tokens: list[str]) -> str:
    """Digits fill the places from the right, around any text between them: 010-0000-0000."""
    shown = ""
    for token in reversed(tokens):
        if token in _DIGIT_CODES:
            digits, shown = digits[:-1], digits[-1:] + shown
        else:
            shown = _literal([token]) + shown
    return digits + shown


def _as_time(
    value: datetime.date | datetime.time | datetime.timedelta, tokens: list[str]
) -> FormattedCell:
    epoch = datetime.datetime.combine(EXCEL_EPOCH, datetime.time())
    if isinstance(value, datetime.timedelta):
        moment = epoch + value
    elif isinstance(value, datetime.time):
        moment = datetime.datetime.combine(EXCEL_EPOCH, value)
    else:
        moment = datetime.datetime.fromisoformat(value.isoformat())
    seconds = round((moment - epoch).total_seconds())
    moment, codes = epoch + datetime.timedelta(seconds=seconds), [t.lower() for t in tokens]
    korean = "[$-412]" in codes or "[$-ko-kr]" in codes
    words = {
        "am/pm": (("오전", "오후") if korean else ("AM", "PM"))[moment.hour >= 12],
        "aaa": (weekday := "월화수목금토일"[moment.weekday()]),
        "aaaa": f"{weekday}요일",
        **{code: f"{moment:{form}}" for code, form in _NAMED_TIMES.items()},
    }
    numbers = {
        "y": moment.year,
        "m": moment.month,
        "d": moment.day,
        "s": moment.second,
        "h": (moment.hour % 12 or 12) if "am/pm" in codes else moment.hour,
        "[h": seconds // 3600,  # In brackets, a unit counts all the time that has passed.
        "[m": seconds // 60,
        "[s": seconds,
    }
    units = {
        n: found[1][0] for n, code in enumerate(codes) if (found := _TIME_CODE.fullmatch(code))
    }
    order, shown = "".join(units.values()), ""
    for n, code in enumerate(codes):
        if code in words or n not in units:
            shown += words.get(code) or _literal([tokens[n]])
            continue
        # `m` is minutes after hours or before seconds, and otherwise the month.
        at = list(units).index(n)
        is_minutes = code[0] == "m" and (order[:at].endswith("h") or order[at + 1 : at + 2] == "s")
        unit = code[:2] if code.startswith("[") else code[0]
        number = moment.minute if is_minutes else numbers[unit]
        shown += str(number).zfill(len(code.strip("[]")))
    is_date = bool({"y", "d"} & set(order))
    return FormattedCell(shown.strip(), f"{moment:%Y-%m-%d}" if is_date else shown, is_date)
