"""A local judge's fact marks: its yes or no, weighed with the words and figures that match.

A small model is a poor witness alone, and a text match is blind to paraphrase and to denial.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from scorer.figures import Figure, read_figures, states
from scorer.judges.case import Case
from scorer.magazine.records import FactMark
from scorer.magazine.text import nfc

# A fact is stated when its match and the probability of a yes add up to this much,
STATED = 0.8
# unless a yes is as unlikely as this: a denial has the same words.
DENIED = 0.1
# What a word weighs is 1. Whatever the question itself gives is likely to be repeated anyway.
FIGURE_WEIGHT, GIVEN_WEIGHT = 3.0, 0.3
# A fact's words count only within so many sentences, so that a long answer gains nothing.
PASSAGE = 3
# The match at which a sentence with another figure is taken to speak of the fact.
SAME_SUBJECT = 0.15
QUOTE_CHARACTERS = 300

_SENTENCE = re.compile(
    rf"[\w$₩€£¥](?:[^\n.!?]|(?<=\d)\.|[.!?](?!\**\s)){{0,{QUOTE_CHARACTERS - 2}}}[.!?]?"
)
_WORD = re.compile(r"([가-힣]+)|[^\W\d_가-힣]+")
_ACCENTS = re.compile("[\u0300-\u036f]")
_SMALL_WORDS = "a an and are as at be by for from in is it of on or that the to was were with"


Part = str | Figure


class _Text(NamedTuple):
    text: str
    words: set[str]
    figures: list[Figure]


class TextMatch(NamedTuple):
    fact: str
    share: float
    """How much of a fact the answer has in one passage, from 0 to 1; 0 without its figures."""
    quote: str = ""
    """The sentence with the most of it; at 0, one that has another figure in its place, if any."""

    @property
    def is_doubtful(self) -> bool:
        """Whether the model has to be asked."""
        return 0 < self.share < 1


def mark_facts(matches: Sequence[TextMatch], agreed: Iterable[float]) -> tuple[FactMark, ...]:
    """`agreed` is the model's probability of a yes for each doubtful fact in turn."""
    answers = iter(agreed)
    return tuple(_mark(match, next(answers) if match.is_doubtful else 1) for match in matches)


def _mark(match: TextMatch, yes: float) -> FactMark:
    if not match.share:
        return FactMark(mark="wrong" if match.quote else "missing", quote=match.quote)
    if match.share + yes >= STATED and yes > DENIED:
        return FactMark(mark="stated", quote=match.quote)
    return FactMark(mark="missing")


def match_facts(case: Case, facts: Sequence[str]) -> list[TextMatch]:
    if not facts:
        return []
    question = _read(case.question)
    sentences = [_read(found[0].strip()) for found in _SENTENCE.finditer(case.answer)]
    return [
        _verbatim(fact, case.answer) or _match(_read(fact), question, sentences) for fact in facts
    ]


def _match(fact: _Text, question: _Text, sentences: list[_Text]) -> TextMatch:
    weights: dict[Part, float] = {
        word: GIVEN_WEIGHT if word in question.words else 1 for word in sorted(fact.words)
    }
    weights |= {f: GIVEN_WEIGHT if _has(question, f) else FIGURE_WEIGHT for f in fact.figures}
    whole = sum(weights.values())

    def share(parts: set[Part]) -> float:
        return sum(weight for part, weight in weights.items() if part in parts) / whole

    held = [_held(fact, sentence) for sentence in sentences]
    if not any(held):
        return TextMatch(fact.text, 0.0)
    ranked = sorted(zip(held, sentences, strict=True), key=lambda pair: -share(pair[0]))
    own = [figure for figure in fact.figures if weights[figure] == FIGURE_WEIGHT]
    if own and all(parts.isdisjoint(own) for parts in held):
        contrary = (
            sentence.text
            for parts, sentence in ranked
            if share(parts) >= SAME_SUBJECT and _has_another(sentence, own, question)
        )
        return TextMatch(fact.text, 0.0, next(contrary, ""))
    best = max(share(set().union(*held[i : i + PASSAGE])) for i in range(len(held)))
    return TextMatch(fact.text, best, ranked[0][1].text)


def _held(fact: _Text, sentence: _Text) -> set[Part]:
    """The fact's words and figures that a sentence has."""
    return {*fact.words & sentence.words, *(f for f in fact.figures if _has(sentence, f))}


def _verbatim(fact: str, answer: str) -> TextMatch | None:
    """The fact letter for letter, and not as a piece of a longer number or, if short, word."""
    spelling = r"\s+".join(map(re.escape, fact.strip().rstrip(".").split()))
    edge = r"\dA-Za-z" if len(fact) < 4 else r"\d"
    pattern = rf"(?<![{edge}])(?<!\d[.,억만])(?<![억만] ){spelling}(?![{edge}천만억]|[.,]\d)"
    found = re.search(pattern, answer, re.IGNORECASE) if spelling else None
    return TextMatch(fact, 1.0, found[0]) if found else None


def _has(text: _Text, figure: Figure) -> bool:
    return any(states(own, figure) for own in text.figures)


def _has_another(sentence: _Text, wanted: list[Figure], question: _Text) -> bool:
    """Whether it has a like figure that is neither the asker's nor a vaguer form of the fact's."""
    return any(
        (own.kind, own.unit) == (figure.kind, figure.unit)
        and not (states(figure, own) or _has(question, own))
        for own in sentence.figures
        for figure in wanted
    )


def _read(text: str) -> _Text:
    """Korean words are taken two syllables at a time and others by their start, to shed endings."""
    figures, rest = read_figures(text), text
    for figure in figures:
        rest = rest[: figure.start] + " " * len(figure.text) + rest[figure.end :]
    words = set()
    for word in _WORD.finditer(_folded(rest)):
        if korean := word[1]:
            words |= {korean[i : i + 2] for i in range(len(korean) - 1)}
        elif word[0] not in _SMALL_WORDS.split():
            words.add(word[0].removesuffix("s")[:5])
    return _Text(text, words, figures)


def _folded(text: str) -> str:
    return nfc(_ACCENTS.sub("", unicodedata.normalize("NFD", text))).lower()
