"""Taking the padding out of an answer.

Padding is the question pasted in, repeated sentences, bare lists of figures, and sentences that
have nothing to do with the question. The house judge reads the rest, so padding earns nothing.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Container, Iterator
from dataclasses import dataclass, replace
from itertools import accumulate, compress

import numpy as np
from numpy.typing import NDArray

from scorer.figures import Figure, read_figures
from scorer.judges.ngrams import Flags, Grams, grams_before
from scorer.magazine.text import nfc

LEAST_RELEVANCE = 0.05
"""The share of a sentence's n-grams that must be on the topic."""
SHORT_SENTENCE = 30
"""In n-grams. Anything shorter, such as a heading, stays or goes with what follows it."""

_SENTENCE = re.compile(r"(?:[^\n.!?。！？]++|(?<=\d)\.|[.!?](?!\s))*+[.!?。！？]?\s*")
_DECORATION = ' \t\r\n>*#-"“”'
_SEPARATOR = re.compile(
    r"(?:[\s,、·/;*•-]|\d\d?[.)] |또는|혹은|아니면|이나|나|및|or\b|and\b){0,12}"
)


@dataclass(frozen=True)
class Sentences:
    """An answer without its repeats, its lists of figures and the question."""

    texts: list[str]
    grams: Grams
    bounds: NDArray[np.intp]
    """Where each sentence's n-grams begin, and where the last end."""
    figures: list[tuple[int, Figure]]
    """Each with its sentence."""
    length: int
    """Of the whole answer."""


@dataclass(frozen=True)
class Unpadded:
    text: str
    grams: Grams
    """In the order of the text."""
    figures: list[Figure]
    off_topic: list[str]
    padding: tuple[float, float]
    """The shares of the answer that were left out as saying nothing new, and as off the topic."""


def read_sentences(answer: str, question: str, longest_run: float) -> Sentences:
    """A run of more figures than `longest_run` is a bare list."""
    text = whole = nfc(answer)
    asked = nfc(question).strip()
    if len(asked) > SHORT_SENTENCE:
        text = text.replace(asked, "\n")
    seen = {sentence.strip(_DECORATION) for sentence in _SENTENCE.findall(asked)} | {""}
    fresh = []
    for sentence in _SENTENCE.findall(text):
        if (bare := sentence.strip(_DECORATION)) not in seen:
            seen.add(bare)
            fresh.append(sentence)
    text, starts = "".join(fresh), [0, *accumulate(map(len, fresh))]
    placed = [(bisect_right(starts, figure.start) - 1, figure) for figure in read_figures(text)]
    if len(placed) > longest_run and (listed := _lists(text, starts, placed, longest_run)):
        rest = "".join(sentence for place, sentence in enumerate(fresh) if place not in listed)
        return replace(read_sentences(rest, question, np.inf), length=len(whole))
    return Sentences(fresh, *grams_before(text, starts), placed, len(whole))


def _lists(
    text: str, bounds: list[int], placed: list[tuple[int, Figure]], longest: float
) -> set[int]:
    """The sentences of a long run of figures, and those that many others match but for a figure."""
    runs = runs_of_figures(text, [figure for _, figure in placed])
    lists = [range(placed[r[0]][0], placed[r[-1]][0] + 1) for r in runs if len(r) > longest]
    alike = defaultdict(set)
    for at, figure in dict(placed).items():  # the last of each sentence
        alike[text[bounds[at] : figure.start], text[figure.end : bounds[at + 1]].strip()].add(at)
    return set().union(*lists, *(group for group in alike.values() if len(group) > longest))


def runs_of_figures(text: str, figures: list[Figure]) -> Iterator[range]:
    """Figures in a row with only commas between them, or the same words each time."""
    first, before = 0, None
    for index, figure in enumerate(figures, 1):
        gap = text[figure.end : figures[index].start] if index < len(figures) else None
        if gap is None or not (gap == before or _SEPARATOR.fullmatch(gap)):
            yield range(first, index)
            first = index
        before = gap


def unpadded(answer: Sentences, on_topic: Flags, off_topic: Container[str] = ()) -> Unpadded:
    """`on_topic` has a flag for each n-gram, and `off_topic` sentences known to be so."""
    count = len(answer.texts)
    sizes = answer.bounds[1:] - answer.bounds[:-1]
    hits = on_topic.nonzero()[0].searchsorted(answer.bounds)
    relevant = (hits[1:] - hits[:-1] > LEAST_RELEVANCE * sizes).tolist()
    for at, figure in answer.figures:  # A wrong amount is unlike the others' too, and has to count.
        relevant[at] |= figure.kind != "number"
    kept, keep, is_long = [True] * count, True, (sizes >= SHORT_SENTENCE).tolist()
    for at in reversed(range(count)):
        if relevant[at] or is_long[at]:
            keep = relevant[at] and answer.texts[at].strip() not in off_topic
        kept[at] = keep
    text = "".join(compress(answer.texts, kept))
    fresh, length = sum(map(len, answer.texts)), max(answer.length, 1)
    return Unpadded(
        text.strip(),
        answer.grams[np.array(kept, bool).repeat(sizes)],
        [figure for sentence, figure in answer.figures if kept[sentence]],
        [s.strip() for s, keep in zip(answer.texts, kept, strict=True) if not keep],
        (1 - fresh / length, (fresh - len(text)) / length),
    )
