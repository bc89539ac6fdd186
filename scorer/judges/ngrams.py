"""Texts as hashed n-grams, and counting the n-grams that texts share."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from scorer.magazine.text import nfc
from scorer.stats.grouped_regression import Matrix

Grams = NDArray[np.uint32]
"""Hashes of runs of one to three units. A unit is a Latin word, a number or another character."""
Flags = NDArray[np.bool_]

HASH_BITS = 22
_MULTIPLIERS = np.cumprod(np.full(16, 0x9E3779B1, np.uint32), dtype=np.uint32)
_DIGIT, _LETTER = 1, 32  # The second is also the bit that makes a letter lower case.
_KINDS = np.array(
    [_DIGIT * chr(code).isdigit() + _LETTER * chr(code).isalpha() for code in range(128)], np.uint8
)


def shared_counts(sets: Sequence[Grams], last: int) -> Matrix:
    """How many n-grams each set shares with each of the `last` sets."""
    sizes, first = [len(grams) for grams in sets], len(sets) - last
    pairs = np.concatenate(sets, dtype=np.int64)
    pairs <<= 31
    pairs |= np.arange(len(sets)).repeat(sizes)
    pairs.sort()
    holders = pairs & (2**31 - 1)
    ends = np.flatnonzero(_last_of_its_run(pairs >> 31))
    counts = np.diff(ends, prepend=-1)
    # A table of which sets hold which n-gram. Most n-grams match nothing, and all go in row 0.
    matched = (counts > 1) & (holders[ends] >= first)
    table = np.zeros((np.count_nonzero(matched) + 1, len(sets)), np.float32)
    table.ravel()[(matched.cumsum() * matched * len(sets)).repeat(counts) + holders] = 1
    shared: Matrix = (table[1:].T @ table[1:, first:]).astype(float)
    np.fill_diagonal(shared[first:], sizes[first:])
    return shared


def flags_of(grams: Grams) -> Flags:
    """A flag for every possible n-gram, set for these."""
    flags = np.zeros(1 << HASH_BITS, bool)
    flags[grams] = True
    return flags


def grams_of(text: str) -> Grams:
    return grams_before(nfc(text), [])[0]


def distinct(grams: Grams) -> Grams:
    """As `np.unique`, which is ten times slower on these."""
    ordered = np.sort(grams)
    return ordered.compress(_last_of_its_run(ordered))


def _last_of_its_run(ordered: Grams | NDArray[np.int64]) -> Flags:
    last = np.ones(len(ordered), bool)
    np.not_equal(ordered[:-1], ordered[1:], out=last[:-1])
    return last


def grams_before(text: str, places: Sequence[int]) -> tuple[Grams, NDArray[np.intp]]:
    """A text's n-grams, and how many of them begin before each place in it.

    Spaces do not count, as Korean spacing varies.
    """
    codes = code_points(f" {text}")
    kinds = _KINDS.take(codes, mode="clip")
    begins = kinds == 0
    begins[1:] |= kinds[1:] != kinds[:-1]
    starts = begins.nonzero()[0]
    offsets = np.arange(len(codes)) - starts.take(begins.cumsum() - 1)
    weighted = (codes | (kinds & _LETTER)) * _MULTIPLIERS.take(offsets & 15)
    visible = codes.take(starts) > 32
    units = np.add.reduceat(weighted, starts, dtype=np.uint32).compress(visible)
    twos = _joined(units[:-1], units[1:])
    grams = np.zeros((len(units), 3), np.uint32)  # 0 where one would run off the end
    grams[:, 0], grams[:-1, 1], grams[:-2, 2] = units, twos, _joined(twos[:-1], units[2:])
    whole = grams.ravel().nonzero()[0]
    before = whole.searchsorted(3 * starts.compress(visible).searchsorted(places, "right"))
    return grams.take(whole) >> np.uint32(32 - HASH_BITS), before


def code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32)


def _joined(first: Grams, second: Grams) -> Grams:
    return ((first ^ (first >> 15)) + second) * np.uint32(0x85EBCA6B)
