"""Which choice a written reply names, in English, Korean or Chinese. Nothing is guessed."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from string import ascii_uppercase as LETTERS
from typing import NamedTuple

_CIRCLED = {
    ord(first) + position: f"({LETTERS[position]})" for first in "①⑴❶➀➊Ⓐⓐ" for position in range(10)
}
_DECORATION = re.compile(r"\\(?:text|math)[a-z]{0,2}\b|\\[()\[\]]|[*_`$#\"'“”‘’{}]")
# `(C)`, `3번`, `C`, and where nothing follows, `c` or `3`.
_LABEL = (
    r"(?:(?i:option|choice|letter)\s|보기\s?|선택지\s?|选项)?"
    r"(?:[(\[<【]{1,2}\s?(?P<enclosed>[A-Za-z]|\d\d?)\s?[)\]>】]{1,2}번?"
    r"|(?P<ordinal>\d\d?)\s?번(?!째)"
    r"|(?P<letter>[A-Z])(?![A-Za-z0-9+]|-[a-z]|\.[A-Za-z]\.)번?"
    r"|(?P<loose>[a-z]|\d\d?)(?=\)|(?<=\d)\. |(?: ?입니다|이다)?[.。]?[ \t]{0,9}(?:$|</)))"
)
_ONE_LABEL = re.compile(_LABEL, re.M)
# What leads up to a label: `The answer is`, `정답은`, `答案是`.
_ANSWER_IS = re.compile(
    r"(?i:(?<!wrong )(?<!incorrect )(?<!if the )"
    r"(?:\banswer|\b(?:correct|best|right|final|my) (?:option|choice))\b\)?"
    r"(?: to (?:this|the) question)?(?: (?:is|would be|should be|must be)\b|(?=\s?[:=>\n]| [-–—] ))"
    r"(?:,? (?:therefore|thus|clearly|actually|most likely|likely)\b,?)?"
    r"|\bI (?:would |will )?(?:choose|select|pick)\b|\\boxed)"
    r"|(?:정답|해답|(?<![가-힣])답변?)(?:은|으로는|(?![가-힣]))"
    r"|(?:옳은|옳지 않은|틀린|알맞은|적절한|올바른|맞는) (?:것은|선택지는|보기는)"
    r"|答案(?:是|为|為|选)?|[故我]选"
)
_BEFORE_LABEL = re.compile(r"[\s:=>\-–—→]{0,12}(?:바로 |다음과 같습니다[.:]\s{0,9})?")
_IS_THE_ANSWER = re.compile(
    rf"(?<![A-Za-z0-9]){_LABEL}"
    r"(?: is the (?:correct |right |best )?answer|\s?[이가] 정답(?:입니다|이다|임|이에요|[.\n]|$))"
)
_AND_OR = re.compile(r"\s?(?:,? ?(?:or|and)\b|[,/&~、와과和或]|또는|혹은|및|이나|나|아니면)\s?")
_LABEL_AND_OR = re.compile(rf"(?:\b[A-Z]|\)|\d번){_AND_OR.pattern}$")
# The second label of `B, A is wrong` begins a clause, and is no second answer.
_NEW_CLAUSE = re.compile(r"(?: ?보기| ?선택지)?[은는]| is (?:not|wrong|incorrect)")
# `A가 아닙니다`, `A?`, and `A가 아니라`, after which the answer follows.
_DENIED = re.compile(r"\s?(?:[이가은는]\s?)?(?:아니|아닙|아닌|아님)(?!면)(?P<but>[라고],?\s?)?|\?")
# What shows the `A` of `A port` to be a word.
_NEXT_WORD = re.compile(r" (?!because|since|as\b|and\b|or\b|which|is\b)[a-z]")
_REVISED = re.compile(
    r"(?i)\b(?:final|wait|actually|correction|mistake|sorry|reconsider|on second thought)"
    r"|\bno[,.]|아니[요,]|최종|정정|수정하|다시 (?:생각|보|검토|계산)|죄송|잠깐|最终"
)
_AFTER_LABEL = re.compile(
    r"[ \t]{0,9}(?:(?P<alone>(?:입니다|이다|요)?[.。)]?[ \t]*$)|[.:)。、]|[-–] )"
)
# `Therefore, (B).` or `...므로 B입니다.` at the end of a line.
_CONCLUSION = re.compile(
    r"(?:(?:^|[.!] )(?i:(?:therefore|thus|hence|so|I think),? (?:it is |its )?|it is |its |따라서 )"
    rf"|(?:므로|때문에),? ){_LABEL}(?: is correct| ?입니다|[이가] (?:맞|옳)습니다)?[.!]?$"
)
# Plainer ways to name a choice, which count only where a reply names one choice in them.
_IS_CORRECT = re.compile(
    rf"(?<![A-Za-z0-9]){_LABEL}(?: (?:is|seems|looks) (?:the )?(?:correct|right|best)\b"
    r"|\s?[이가] (?:가장 )?(?:정답|답|맞|올바른 답입|옳(?!지)|적절(?!하지|치))"
    r"(?![가-힣]* (?:아니|아닙|않))"
    r"|\s?[을를] (?:고르|고릅|선택하|선택합|택하)(?![가-힣]*[면지])|\s?이?라고 (?:생각|봅)|是?正确)"
)
_FIRST_SENTENCE = re.compile(
    r"(?i:I(?:d| would| will|ll)? go with |(?:I think |I believe )?(?:its |it is )?)"
    r"(.+?)(?:입니다|이다|이?에요|예요|요|죠)?"
    r"(?:[.!。](?:\s|$)|, (?=because|since|as )| because |$)"
)
_NUMBER = re.compile(r"\W{0,3}\d")


class _Mention(NamedTuple):
    choice: int | None
    """None where the reply names several choices, or one that does not exist."""
    start: int
    end: int


def parse_reply(reply: str, choices: Sequence[str]) -> int | None:
    """The position of the choice that the reply settles on.

    A reply that opens with its answer keeps it unless it goes on to revise it, since what follows
    is explanation or further questions that the model made up. Otherwise its last statement
    counts, and failing any, its first sentence, its conclusion, a label that heads its first or
    last line, or the one choice that it calls correct.
    """
    options = [_plain(choice).rstrip(".").casefold() for choice in choices]
    text = _without_repeated_texts(_plain(reply), options)
    stated = sorted(_statements(text, options), key=lambda mention: mention.start)
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if not lines:
        return None
    if len(lone := {_lone_label(line, options) for line in lines}) > 1 and None not in lone:
        return None
    if (alone := _lone_label(lines[0], options)) is not None:
        stated.insert(0, _Mention(alone, 0, len(lines[0])))
    if stated:
        first, last = stated[0], stated[-1]
        opens = first.start <= len("The correct ")
        return first.choice if opens and not _REVISED.search(text, first.end) else last.choice
    if (opening := _opening(lines[0], options)) is not None and not _REVISED.search(text):
        return opening
    if (alone := _lone_label(lines[-1], options)) is not None:
        return alone
    if concluded := _CONCLUSION.search(lines[-1]):
        return _position(concluded, options)
    headed = {_heading(line, options) for line in lines} - {None}
    at_an_end = {_heading(lines[0], options), _heading(lines[-1], options)} - {None}
    if len(headed) == 1 and at_an_end:
        return headed.pop()
    approved = {_called_right(label, text, options) for label in _IS_CORRECT.finditer(text)}
    return approved.pop() if len(approved) == 1 else None


def _without_repeated_texts(text: str, options: list[str]) -> str:
    """A label with its own choice's text, as in `C (Daegu)` or `Daegu (C)`, becomes `(C)`."""
    for letter, option in zip(LETTERS, options, strict=False):
        if option and option in text.casefold():
            said = f"(?i:{re.escape(option)})"
            forms = rf"{letter} ?\({said}\)|{letter}, {said}(?:,|(?=입니다))|{said} ?\({letter}\)"
            text = re.sub(rf"(?<!\w)(?:{forms})", f"({letter})", text)
    return text


def _opening(line: str, options: list[str]) -> int | None:
    """The choice of a first sentence such as `C입니다.` A bare `A.` may begin a list instead."""
    if not (sentence := _FIRST_SENTENCE.match(line)) or sentence[0].strip() == f"{sentence[1]}.":
        return None
    label = _lone_label(sentence[1], options)
    return _by_text(sentence[1], options) if label is None else label


def _called_right(label: re.Match[str], text: str, options: list[str]) -> int | None:
    """None where the label ends a list of several."""
    listed = _LABEL_AND_OR.search(text, max(0, label.start() - 12), label.start())
    return None if listed else _position(label, options)


def _plain(text: str) -> str:
    text = unicodedata.normalize("NFKC", text.translate(_CIRCLED).replace("\r\n", "\n"))
    return _DECORATION.sub("", text).strip()


def _statements(text: str, options: list[str]) -> Iterator[_Mention]:
    for lead in _ANSWER_IS.finditer(text):
        gap = _BEFORE_LABEL.match(text, lead.end())
        if mention := _named_at(text, gap.end() if gap else lead.end(), options):
            yield mention._replace(start=lead.start())
    for label in _IS_THE_ANSWER.finditer(text):
        yield _Mention(_called_right(label, text, options), *label.span())


def _named_at(text: str, start: int, options: list[str]) -> _Mention | None:
    """The choice named from `start`, by its label or by its whole text."""
    label = _ONE_LABEL.match(text, start)
    denied = _DENIED.match(text, label.end()) if label else None
    if denied and not (denied["but"] and (label := _ONE_LABEL.match(text, denied.end()))):
        return None
    if not label or label["loose"] or (label["letter"] and _NEXT_WORD.match(text, label.end())):
        line = text[start : start + 2000].partition("\n")[0]
        if (quoted := _by_text(line, options)) is not None:
            return _Mention(quoted, start, start + len(line))
    if not label or _is_word(label, text):
        return None
    choice = _position(label, options)
    joined = _AND_OR.match(text, label.end())
    other = _ONE_LABEL.match(text, joined.end()) if joined else None
    is_rival = other and not _is_word(other, text) and not _NEW_CLAUSE.match(text, other.end())
    if other and is_rival and _position(other, options) not in (choice, None):
        return _Mention(None, start, other.end())
    return _Mention(choice, start, label.end())


def _is_word(label: re.Match[str], text: str) -> bool:
    """Whether the letter is the English article or pronoun."""
    return label["letter"] in ("A", "I") and bool(_NEXT_WORD.match(text, label.end()))


def _position(label: re.Match[str], options: list[str]) -> int | None:
    name = label["enclosed"] or label["ordinal"] or label["letter"] or label["loose"]
    if not name.isdecimal():
        position = LETTERS.index(name.upper())
    elif not label["ordinal"] and any(map(_NUMBER.match, options)):
        return _by_text(name, options)  # among numbers, a number is a value and no position
    else:
        position = int(name) - 1
    return position if 0 <= position < len(options) else None


def _by_text(line: str, options: list[str]) -> int | None:
    wanted = line.strip().rstrip(".。").removesuffix("입니다").casefold()
    return options.index(wanted) if wanted and options.count(wanted) == 1 else None


def _lone_label(line: str, options: list[str]) -> int | None:
    """The choice of a line that holds a label and nothing else."""
    label = _ONE_LABEL.match(line)
    after = _AFTER_LABEL.match(line, label.end()) if label else None
    return _position(label, options) if label and after and after["alone"] is not None else None


def _heading(line: str, options: list[str]) -> int | None:
    """The choice of a line such as `B. Busan`, `(B) Busan` or `Busan`."""
    label = _ONE_LABEL.match(line)
    if (
        not label
        or _NEW_CLAUSE.match(line, label.end())
        or not (mention := _named_at(line, 0, options))
    ):
        return _by_text(line, options)
    marked = label["enclosed"] or label["ordinal"] or _AFTER_LABEL.match(line, label.end())
    if marked or _by_text(line[label.end() :], options) == mention.choice:
        return mention.choice
    return _by_text(line, options)
