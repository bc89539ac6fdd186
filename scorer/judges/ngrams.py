"""Texts as hashed n-grams, and counting the n-grams that texts share."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from scorer.magazine.text import nfc
from scorer.stats.grouped_regression import Matrix

Grams = NDArray[np.uint32]
"""Hashes of runs of one to three units. A unit is a Latin word, a number or another character."""
Flags = NDArray[np.bool_]

HASH_BITS = 22
_MULTIPLIERS = np.cumprod(np.full(16, 0x9E3779B1, np.uint32), dtype=np.uint32)


class GramIndex:
    """Sets of n-grams, arranged to count what other sets share with each."""

    def __init__(self, sets: Sequence[Grams]) -> None:
        self.sizes = [len(grams) for grams in sets]
        self._known = distinct(np.concatenate([*sets, np.array([2**32 - 1], np.uint32)]))
        self._holders = self._rows(sets).T.tocsr()

    def shared(self, sets: Sequence[Grams]) -> Matrix:
        return (self._rows(sets) @ self._holders).toarray().astype(float)

    def _rows(self, sets: Sequence[Grams]) -> "csr_array[np.float32]":
        grams = np.concatenate(sets)
        columns = np.searchsorted(self._known, grams)
        present = (self._known[columns] == grams).astype(np.float32)
        starts = np.cumsum([0, *map(len, sets)])
        return csr_array((present, columns, starts), (len(sets), len(self._known)))


def flags_of(grams: Grams) -> Flags:
    """A flag for every possible n-gram, set for these."""
    flags = np.zeros(1 << HASH_BITS, bool)
    flags[grams] = True
    return flags


def grams_of(text: str) -> Grams:
    return grams_at(nfc(text))[0]


def distinct(grams: Grams) -> Grams:
    """As `np.unique`, which is ten times slower on these."""
    ordered = np.sort(grams)
    first = np.ones(len(ordered), bool)
    first[1:] = ordered[1:] != ordered[:-1]
    return ordered[first]


def grams_at(text: str) -> tuple[Grams, NDArray[np.intp]]:
    """A text's n-grams, and where each begins. Spaces do not count, as Korean spacing varies."""
    codes = np.frombuffer(f" {text}".encode("utf-32-le", "replace"), np.uint32)
    letter = (codes | 32) - np.uint32(ord("a")) < 26
    kinds = 2 * letter.astype(np.int8) + (codes - np.uint32(ord("0")) < 10)
    begins = kinds == 0
    begins[1:] |= kinds[1:] != kinds[:-1]
    starts = np.flatnonzero(begins)
    offsets = np.arange(len(codes)) - starts[np.cumsum(begins) - 1]
    lower = np.where(letter, codes | 32, codes)
    units = np.add.reduceat(lower * _MULTIPLIERS[offsets & 15], starts, dtype=np.uint32)
    visible = codes[starts] > 32
    units, starts = units[visible], starts[visible] - 1
    twos = _joined(units[:-1], units[1:])
    grams = np.zeros((len(units), 3), np.uint32)  # 0 where one would run off the end
    grams[:, 0], grams[:-1, 1], grams[:-2, 2] = units, twos, _joined(twos[:-1], units[2:])
    whole = grams.ravel() > 0
    return grams.ravel()[whole] >> np.uint32(32 - HASH_BITS), np.repeat(starts, 3)[whole]


def _joined(first: Grams, second: Grams) -> Grams:
    return ((first ^ (first >> 15)) + second) * np.uint32(0x85EBCA6B)
