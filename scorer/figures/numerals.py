"""The value of a number in digits, in Hangul, in both at once, or in English words."""

import math
import re
from typing import NamedTuple

HANGUL_DIGITS = "일이삼사오육칠팔구"
_SCALES = {"십": 10, "백": 100, "천": 1e3, "만": 1e4, "억": 1e8, "조": 1e12}
_SCALES |= {"hundred": 100, "thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12}
_ONES = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
_ONES += "fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
ENGLISH = {word: n for n, word in enumerate(_ONES.split(), 1)}
ENGLISH |= {word: 10 * n for n, word in enumerate(_TENS.split(), 2)}
NATIVE = {"한": 1, "두": 2, "세": 3, "석": 3, "네": 4, "넉": 4, "다섯": 5, "여섯": 6, "일곱": 7}
NATIVE |= {"여덟": 8, "아홉": 9, "열한": 11, "열두": 12, "열": 10}

DIGITS = r"(?:\d{1,3}(?:(?:,|\{,\})\d{3}){1,5}(?!\d)|\d{1,18})(?:\.\d{1,18})?"
MONEY = "원|달러|엔|유로|위안"
# 만 is also a particle and 조 an article, so a space before one and what follows the other count.
_DIGIT_PIECE = re.compile(
    rf" ?({DIGITS})(?:여(?=[천만억])| ?(?:\\,)? ?\\text\{{(?= ?[천만억]))?"
    r"(?:(?: (?=.만|. ?원))?([십백천]))?"
    rf"(?:(?: (?=억|. ?(?:{MONEY}|명)))?"
    r"((?<!\b0\.\d)만(?!큼)|만(?= ?원)|억"
    rf"|조(?= ?(?:개|[\d,]* ?(?:{MONEY})|[\d,]+[십백천만억]))))?"
)
_HANGUL_PIECE = re.compile(rf" ?(?=\S)([{HANGUL_DIGITS}])?([십백천])?([만억조])?")
SINO = f"[{HANGUL_DIGITS}십백천만억조]"
IN_HANGUL = (
    rf"[{HANGUL_DIGITS}]?[십백천만억조]"
    rf"(?:{SINO}|(?<=[백천만억조]) (?={SINO})|(?<=[백천만억]) ?[\d,]{{1,5}}[십백천만]){{0,30}}"
)
_HANGUL_AMOUNT = re.compile(rf" ?{IN_HANGUL}(?= ?(?:{MONEY}))")
_CURRENCY_NEXT = re.compile(rf" ?(?:{MONEY})")
_ENGLISH_SCALE = re.compile(r"[ -]((?:hundred )?(?:thousand|[mb]illion|trillion)|hundred)\b")


class Number(NamedTuple):
    value: float
    start: int
    end: int
    scales: tuple[float, ...] = ()
    """What its first digits are multiplied by: 1,000 and 10,000 in `5천만`."""


def _korean_number(text: str, start: int, hangul_end: int = 0) -> Number:
    """Pieces such as `1억`, `5천` and `삼백만`, for as long as each is smaller than the last."""
    total = group = 0.0
    room = last_large = math.inf
    end, scales = start, tuple[float, ...]()
    while piece := _DIGIT_PIECE.match(text, end) or _HANGUL_PIECE.match(text, end, hangul_end):
        digits, small, large = piece.groups()
        value = value_of(digits) if digits else float(bool(small) or not group)
        value *= _SCALES.get(small, 1)
        if end == start:
            scales = tuple(_SCALES[scale] for scale in (small, large) if scale)
        elif value >= room or _SCALES.get(large, 0) >= last_large or _stands_apart(piece, value):
            break
        end, group = piece.end(), group + value
        if large:
            total, group = total + group * _SCALES[large], 0
            room, last_large = 1e4, _SCALES[large]
        elif small:
            room = _SCALES[small]
        else:
            break
        if rest := _HANGUL_AMOUNT.match(text, end):  # As in `1억 오천만 원`.
            hangul_end = rest.end()
    if last_large == 1e8 and group >= 100 and not _CURRENCY_NEXT.match(text, end):
        group *= 1e4  # `1억 5천` is said for `1억 5천만`.
    return Number(tidy(total + group) if scales else group, start, end, scales)


def _stands_apart(piece: re.Match[str], value: float) -> bool:
    """Whether the digits after `2억 ` begin something else, such as `3명` or `2026년`."""
    if piece[2] or piece[3] or not piece[0].startswith(" "):
        return False
    if _CURRENCY_NEXT.match(piece.string, piece.end()):
        return False
    return value < 100 or piece.string.startswith(("년", "%"), piece.end())


def tidy(product: float) -> float:
    """Without the error that multiplying leaves in a float's last digits."""
    return float(f"{product:.15g}")


def value_of(digits: str) -> float:
    if digits in HANGUL_DIGITS:
        return HANGUL_DIGITS.index(digits) + 1
    return float(digits.replace("{,}", "").replace(",", ""))


def _english_scale(text: str, number: Number) -> Number:
    if not (words := _ENGLISH_SCALE.match(text, number.end)):
        return number
    scale = math.prod(_SCALES[word] for word in words[1].split())
    return Number(tidy(number.value * scale), number.start, words.end(), (scale,))


def in_digits(text: str, start: int) -> Number:
    """One that begins with a digit."""
    return _english_scale(text, _korean_number(text, start))


def in_hangul(match: re.Match[str]) -> Number:
    return _korean_number(match.string, match.start(), match.end())


def in_words(match: re.Match[str]) -> Number:
    """An English number, such as `twenty-one`, or a native Korean one, such as `석`."""
    value = 0
    for word in re.split("(?: and)? |-", match[0].lower()):
        value = value * 100 if word == "hundred" else value + (ENGLISH.get(word) or NATIVE[word])
    return _english_scale(match.string, Number(float(value), match.start(), match.end()))
