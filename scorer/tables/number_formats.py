"""What Excel shows for a number, date or time under a number format such as `0.0%`."""

import datetime
import re
from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction

from scorer.tables.grids import FormattedCell
from scorer.tables.values import EXCEL_EPOCH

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
    20: "h:mm",
    19: "h:mm:ss AM/PM",
    21: "h:mm:ss",
    22: "yyyy-mm-dd h:mm",
    45: "mm:ss",
    46: "[h]:mm:ss",
    31: "yyyy년 mm월 dd일",
    32: "h시 mm분",
    33: "h시 mm분 ss초",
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


def formatted(value: object, code: str) -> object:
    """A number, date or time as its number format shows it. Other values stay as they are."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return _as_time(value, _sections(code or "yyyy-mm-dd")[0])
    if not isinstance(value, int | float) or code.lower() in ("", "general", "@"):
        return value
    # A format with a condition or an exponent is not followed, and the number stays whole.
    if re.search(r"\[[<>=]|[0#]e[+-]", code, re.I) or not abs(value) < 1e15:
        return value
    sections = _sections(code)
    if any(_TIME_CODE.fullmatch(token.lower()) for token in sections[0]):
        is_day = 0 <= value < 2_958_466
        return _as_time(datetime.timedelta(value), sections[0]) if is_day else value
    own = 1 if value < 0 else 2 if value == 0 else 0
    tokens = sections[own] if own < len(sections) else ["-"] * (value < 0) + sections[0]
    number = Decimal(f"{value:.15g}") * (100 if "%" in tokens else 1)
    exact = f"{number.normalize():f}{'%' * ('%' in tokens)}"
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
    start, end = places[0] - (tokens[places[0] - 1 : places[0]] == ["."]), places[-1] + 1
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
    if "," in before:
        digits = digits and f"{int(digits):,}"
    else:  # Digits fill the places from the right, around any text between them: 010-0000-0000.
        rest, digits = digits, ""
        for token in reversed(before):
            rest, text = (
                (rest[:-1], rest[-1:]) if token in _DIGIT_CODES else (rest, _literal([token]))
            )
            digits = text + digits
        digits = rest + digits
    return (
        _literal(tokens[:start]) + digits + (decimals and f".{decimals}") + _literal(tokens[end:])
    )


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
        "[h": seconds // 3600,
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
        number = moment.minute if is_minutes else numbers[code[: 1 + code.startswith("[")]]
        shown += str(number).zfill(len(code.strip("[]")))
    is_date = bool({"y", "d"} & set(order))
    return FormattedCell(shown.strip(), f"{moment:%Y-%m-%d}" if is_date else shown, is_date)
