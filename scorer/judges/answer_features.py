"""What the house judge measures of an answer, alone and beside its question's precedents."""

import math
import re
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from scorer.figures import Figure, FigureMatch, read_figures
from scorer.figures.matching import match_written
from scorer.judges.case import Case
from scorer.judges.ngrams import (
    HASH_BITS,
    Flags,
    Grams,
    code_points,
    distinct,
    flags_of,
    grams_of,
    shared_counts,
)
from scorer.judges.padding import Sentences, Unpadded, read_sentences, runs_of_figures, unpadded
from scorer.stats.grouped_regression import Matrix

WORDING, TOPICAL, OPENING, FIGURES, RESULT = range(5)
"""The views of a text: sets of hashes, by which it is compared with another."""
OPENING_GRAMS = 240
"""Some eighty characters, where the conclusion often is."""
VIEW_WEIGHTS = np.array([0.7, 0.35, 0.15, 0.15])
"""What the first four views count for in a similarity."""
LAST_FIGURES = 2
"""A calculation ends with its result."""
SIMILAR, COPY, SAME = 0.5, 0.7, 0.9
"""Similarities of wording."""
_SCRIPTS = np.array(
    [
        (0xAC00, 0xD7A4),  # Hangul
        (0x41, 0x5B),  # Latin capitals
        (0x61, 0x7B),  # small Latin letters
        (0x2010, 0x2C00),  # signs, such as arrows
        (0x400, 0x500),  # Cyrillic
        (0x3040, 0xA000),  # kana and Han
        (0xFFFD, 0xFFFE),  # a broken character
    ],
    np.uint32,
)
_HEADING, _ITEM = re.compile(r"\n#+ "), re.compile(r"\n *(?:[-*]|\d+\.) ")
_DECLINES = re.compile(
    r"죄송|(?:드릴|도울|답변할|제공할) 수[는가]? 없|드리기[는가]? 어렵|드리지 않"
    r"|[Ss]orry|apologi[sz]e|I (?:cannot|can.t|won.t|am (?:not |un)able|must decline)"
)


@dataclass(frozen=True)
class AnswerFeatures:
    """Of some answers to one question. Each array has a row for each answer."""

    values: Matrix
    """By feature. The grades decide how each counts."""
    merits: Matrix
    """What can only count in its favour: the share of required figures, and minus each padding."""
    similarity: Matrix
    """To each precedent, from 0 to 1."""
    same_result: Matrix
    """How far its last figures are each precedent's, from 0 to 1."""
    figures: list[FigureMatch]
    altered: Matrix
    """How far the answer is a copy of a precedent that has lost its figures, from 0 to 1."""


class _Examined(NamedTuple):
    """What is found in one answer before it is compared with any other."""

    match: FigureMatch
    views: list[Grams]
    form: list[float]
    padding: tuple[float, float]


def common_grams(questions: Sequence[Sequence[Case]]) -> Grams:
    """The n-grams that are a matter of language, since they turn up whatever the question.

    A dozen answers to each of 200 questions are enough to tell.
    """
    counts, sample = np.zeros(1 << HASH_BITS, np.int32), questions[:: len(questions) // 200 + 1]
    for cases in sample:
        counts[np.concatenate([_sentences(case).grams for case in cases[:12]])] += 1
    return np.flatnonzero(counts >= max(3, len(sample) / 10)).astype(np.uint32)


class Precedents:
    """The graded answers to one question, ready to be compared with others.

    `grades` has the share of the scale that each got, averaged over the axes, and `standings` how
    far its model's grades are above or below other models' on the same questions.
    """

    def __init__(
        self, cases: Sequence[Case], grades: Matrix, standings: Matrix, common: Flags
    ) -> None:
        self._case, self._standings, self._common = cases[0], standings, common
        self._quality = 0.4 * grades + 0.9 * standings
        asked = "\n".join([*(turn.question for turn in self._case.earlier), self._case.question])
        known = "\n".join([*self._case.facts, self._case.reference])
        self._facts_end = len(known) - len(self._case.reference)
        self._asked_text, self._asked = asked, flags_of(asked_grams := grams_of(asked))

        answers = [_sentences(case) for case in cases]
        # How many texts hold each n-gram: 0, 1, or more. The question and the reference count two.
        self._attested = attested = np.zeros(1 << HASH_BITS, np.int8)
        for answer in answers:
            grams = answer.grams.astype(np.intp)
            attested[grams] = (attested.take(grams) > 0).view(np.int8) + 1
        attested[asked_grams] = attested[known_grams := grams_of(known)] = 2
        attested *= ~common
        own = [unpadded(answer, attested.take(answer.grams) > 1) for answer in answers]
        self._off_topic = {sentence for each in own for sentence in each.off_topic}

        self._known = list(map(self._read, cases, own))
        found, missed, _ = self._known[0].match
        self._views = [each.views for each in self._known]
        self._views.append(self._views_of(known_grams, found + missed, last=())[0])
        self._most_figures = 2 + max(len(views[FIGURES]) for views in self._views)
        self.own = self._features(self._known)

    def examine(self, cases: Sequence[Case]) -> AnswerFeatures:
        """No answer's features depend on the others that are examined with it."""
        answers = map(_sentences, cases)
        said = (unpadded(a, self._attested.take(a.grams) > 0, self._off_topic) for a in answers)
        return self._features(list(map(self._read, cases, said)))

    def _read(self, case: Case, answer: Unpadded) -> _Examined:
        reference, facts = self._case.reference, self._case.facts
        match = match_written(self._asked_text, reference, facts, answer.figures)
        views, shares = self._views_of(answer.grams, _stated(match), answer.figures[-LAST_FIGURES:])
        return _Examined(match, views, _form(case, answer.text, shares), answer.padding)

    def _required_figures(self, match: FigureMatch) -> tuple[float, float]:
        """The shares of the facts' figures that are found, and that have a rival in their place."""
        found, missed = ([f for f in part if f.end <= self._facts_end] for part in match[:2])
        if not (found or missed):
            found, missed = list(match.found), list(match.missed)
        rivals = {(figure.kind, figure.unit) for figure in match.others}
        conflicts = sum((figure.kind, figure.unit) in rivals for figure in missed)
        total = max(len(found) + len(missed), 1)
        return len(found) / total, conflicts / total

    def _views_of(
        self, grams: Grams, figures: Iterable[Figure], last: Iterable[Figure]
    ) -> tuple[list[Grams], list[float]]:
        """A text's views, and the shares of its n-grams that are repeated, common and asked.

        The wording leaves out the topical n-grams, which `_features` counts once and adds back.
        """
        own = distinct(grams)
        common, asked = self._common.take(own), self._asked.take(own)
        views = [own.compress(common & ~asked), own.compress(~(common | asked))]
        views += [distinct(grams[:OPENING_GRAMS]), _hashed(figures), _hashed(last)]
        shares = (np.count_nonzero(flags) / (len(own) + 1) for flags in (common, asked))
        return views, [1 - len(own) / (len(grams) + 1), *shares]

    def _features(self, answers: list[_Examined]) -> AnswerFeatures:
        are_known, matches = answers is self._known, [answer.match for answer in answers]
        texts = self._views if are_known else [answer.views for answer in answers] + self._views
        by_view, count = list(zip(*texts, strict=True)), len(self._views)
        # By view, answer and precedent; the reference stands as the last precedent.
        shared = np.array([shared_counts(view, count)[: len(answers)] for view in by_view])
        sizes = np.array([[len(grams) for grams in view] for view in by_view])
        shared[WORDING] += shared[TOPICAL]
        sizes[WORDING] += sizes[TOPICAL]
        sizes, theirs = sizes[:, : len(answers)], sizes[:, None, -count:]
        cosines = shared / np.sqrt(np.maximum(sizes[..., None] * theirs, 1))
        covered = shared / np.maximum(theirs, 1)
        alike = cosines[:RESULT, :, :-1]

        # A precedent is not compared with itself, nor an answer with a precedent that it copies.
        closeness = np.eye(len(answers)) if are_known else alike[WORDING]
        nearest = closeness.argmax(axis=1)
        closeness = closeness * (np.arange(len(self._known)) == nearest[:, None])
        others = 1 - _ramp(closeness, COPY, SAME)
        typical = weighted_mean(alike, others)
        stronger = self._standings - weighted_mean(self._standings, others)[:, None]
        like_stronger = weighted_mean(alike * stronger, others) / (typical + 0.02)

        found, conflicts = np.array([self._required_figures(match) for match in matches]).T
        found *= np.minimum(1, self._most_figures / np.maximum(sizes[FIGURES], 1))
        values = np.column_stack(
            [
                *typical,
                *weighted_mean(alike, others * np.exp(4 * self._quality)),
                *like_stronger[:FIGURES],
                weighted_mean(covered[TOPICAL, :, :-1], others),
                np.sort(alike[WORDING] * others, axis=1)[:, -3:].mean(axis=1),
                *cosines[[WORDING, FIGURES], :, -1],
                *covered[[WORDING, TOPICAL], :, -1],
                found,
                conflicts,
                np.log(sizes[WORDING] + 10),
                [answer.form for answer in answers],
            ]
        )
        lost = [_lost(m, self._known[at].match) for m, at in zip(matches, nearest, strict=True)]
        return AnswerFeatures(
            values,
            merits=np.column_stack([found, -np.array([answer.padding for answer in answers])]),
            similarity=np.tensordot(VIEW_WEIGHTS / VIEW_WEIGHTS.sum(), alike, 1),
            same_result=cosines[RESULT, :, :-1],
            figures=matches,
            altered=_ramp(closeness.max(axis=1), SIMILAR, COPY) * lost,
        )


def _form(case: Case, said: str, gram_shares: list[float]) -> list[float]:
    text = f"\n{said}"
    firsts, ends = np.sort(code_points(text)).searchsorted(_SCRIPTS.T)
    hangul, capitals, small, signs, *foreign = (ends - firsts).tolist()
    marks = [signs, sum(foreign), *map(text.count, ("\n", "**", "```", "\n|"))]
    marks += [len(pattern.findall(text)) for pattern in (_HEADING, _ITEM)]
    return [
        hangul / (hangul + capitals + small + 1),
        hangul < 3,
        *gram_shares,
        text.endswith(tuple('.!?`)"*]。')),
        declines(case),
        *map(math.log1p, marks),
    ]


def among_themselves(cases: Sequence[Case]) -> AnswerFeatures:
    """Of a question's answers, each beside the others, with no regard to grades."""
    zeros = np.zeros(len(cases))
    return Precedents(cases, zeros, zeros, flags_of(common_grams([]))).own


@lru_cache(maxsize=8192)  # A report card meets each answer once in every fold.
def _sentences(case: Case) -> Sentences:
    return read_sentences(case.answer, case.question, _longest_run(case.reference))


@lru_cache
def _longest_run(reference: str) -> int:
    """An answer may list four figures in a row, or about as many as the reference does."""
    return 2 + max([2, *map(len, runs_of_figures(reference, read_figures(reference)))])


def declines(case: Case) -> bool:
    """Whether the answer opens with words of refusal."""
    return bool(_DECLINES.search(case.answer, 0, 300))


def _hashed(figures: Iterable[Figure]) -> Grams:
    return np.array(sorted({zlib.crc32(repr(f.value).encode()) for f in figures}), np.uint32)


def _stated(match: FigureMatch) -> list[Figure]:
    return [*match.found, *match.others]


def _lost(answer: FigureMatch, precedent: FigureMatch) -> float:
    """The share of a precedent's figures that an answer lacks, unless it has better ones."""
    if len(answer.found) > len(precedent.found):
        return 0
    own = {figure.value for figure in _stated(answer)}
    wholes = precedent.found, _stated(precedent)
    return max(sum(f.value not in own for f in whole) / max(len(whole), 1) for whole in wholes)


def _ramp(values: Matrix, start: float, end: float) -> Matrix:
    return np.clip((values - start) / (end - start), 0, 1)


def weighted_mean(values: Matrix, weights: Matrix) -> Matrix:
    means: Matrix = (values * weights).sum(axis=-1) / (weights.sum(axis=-1) + 1e-9)
    return means
