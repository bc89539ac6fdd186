"""Reading how likely each of some given continuations is, without generating."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from functools import partial
from itertools import islice, tee
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from scorer.errors import AxyError
from scorer.models.gguf.native import Logits, Tokens
from scorer.models.gguf.tokenizer import Vocabulary, join
from scorer.models.gguf.tree import PrefixTree, common_length
from scorer.models.messages import Failure

K = TypeVar("K")
Probabilities = NDArray[np.float64]
TokenPath = tuple[int, ...]
Answered = Iterator[tuple[K, list[Probabilities] | Failure]]
# Queries are sorted this many at a time, so that those with a common prefix meet.
WINDOW = 256
# With fewer queries, the gain is lost in reading the rubric twice and waiting for the slower tree.
FEWEST_FOR_TWO_TREES = 16
NOT_NUMBERS = Failure("the model's logits are not numbers; try another `layout`")


class Fork:
    """A suffix to a prompt and the choices that may follow it, which may span several tokens.

    Logits are read wherever the choices part ways. A choice that begins another, as 1 begins 10,
    keeps the probability that does not go on to the longer one.
    """

    def __init__(self, vocabulary: Vocabulary, choices: Sequence[str], suffix: str = "") -> None:
        spelled = [vocabulary.plain(suffix + choice, continues=True) for choice in choices]
        shared = min(common_length(spelled[0], tokens) for tokens in spelled)
        shared = min(shared, *(len(tokens) - 1 for tokens in spelled))
        self._suffix = spelled[0][:shared]
        self._paths: list[TokenPath] = [tuple(tokens[shared:].tolist()) for tokens in spelled]
        if shared < 0 or len(set(self._paths)) < len(choices):
            raise AxyError(f"The model cannot tell these choices apart: {', '.join(choices)}")
        self._nodes: dict[TokenPath, list[int]] = {}
        for path in self._paths:
            for depth, token in enumerate(path):
                below = sum(other[:depth] == path[:depth] for other in self._paths)
                if (below > 1 or depth == 0) and token not in self._nodes.get(path[:depth], []):
                    self._nodes.setdefault(path[:depth], []).append(token)
        self.length = shared + max(map(len, self._nodes))
        """The most tokens that this fork adds to a prompt."""
        self.reads = len(self._nodes)

    def after(self, tokens: Tokens) -> "Fork":
        """The same choices, with these tokens between the prompt and the suffix."""
        later = copy(self)
        later._suffix, later.length = join(tokens, self._suffix), len(tokens) + self.length
        return later

    def sequences(self, prompt: Tokens) -> list[tuple[Tokens, Callable[[Logits], Probabilities]]]:
        return [
            (join(prompt, self._suffix, node), partial(_shares, tokens, bool(node)))
            for node, tokens in self._nodes.items()
        ]

    def probabilities(self, shares: Iterable[Probabilities]) -> Probabilities:
        """One for each choice, adding up to 1, from what was read for `sequences`."""
        weights = np.ones(len(self._paths))
        for (node, tokens), share in zip(self._nodes.items(), shares, strict=True):
            for index, path in enumerate(self._paths):
                if path == node:
                    weights[index] *= max(0.0, 1 - share.sum())
                elif path[: len(node)] == node:
                    weights[index] *= share[tokens.index(path[len(node)])]
        return weights / float(weights.sum())


def _shares(tokens: list[int], of_all: bool, logits: Logits) -> Probabilities:
    """The tokens' probabilities, among all tokens or only among themselves."""
    rivals = logits if of_all else logits[tokens]
    top = rivals.max()
    if not np.isfinite(top):
        return np.full(len(tokens), np.nan)
    shares: Probabilities = np.exp(logits[tokens] - top, dtype=np.float64)
    return shares / float(np.exp(rivals - top).sum())


@dataclass(frozen=True)
class Query(Generic[K]):
    key: K
    prompt: Tokens
    forks: Sequence[Fork]

    @property
    def length(self) -> int:
        return len(self.prompt) + max(fork.length for fork in self.forks)


def too_long(length: int, limit: int) -> Failure:
    return Failure(f"too long: the prompt has {length:,} tokens and the model reads {limit:,}")


class ChoiceReader:
    """Reads queries with one tree, or with two side by side that have half its threads each.

    Two are faster, since their threads wait less for each other, but take two attention caches.
    """

    def __init__(self, tree: PrefixTree, halves: Sequence[PrefixTree], limit: int) -> None:
        self._tree, self._halves, self._limit = tree, halves, limit
        self._pool = ThreadPoolExecutor(2)

    def read(self, queries: Iterable[Query[K]]) -> Answered[K]:
        queries, count = iter(queries), 0
        while taken := list(islice(queries, WINDOW)):
            window = []
            for query in taken:
                if query.length > self._limit:
                    yield query.key, too_long(query.length, self._limit)
                else:
                    window.append(query)
            window.sort(key=lambda query: query.prompt.tobytes())
            for tree in (self._tree, *self._halves):
                tree.expect(max((query.length for query in window), default=0))
            count += len(window)
            if self._halves and count >= FEWEST_FOR_TWO_TREES:
                yield from self._read_halves(window)
            else:
                yield from _read_sorted(self._tree, window)

    def _read_halves(self, window: list[Query[K]]) -> Answered[K]:
        """The trees take queries from opposite ends, so each one's neighbours share prefixes."""
        waiting = deque(window)
        ends = map(_drained, (waiting.popleft, waiting.pop))
        readers = map(_read_sorted, self._halves, ends)
        running = {self._pool.submit(next, reader, None): reader for reader in readers}
        while running:
            for done in wait(running, return_when=FIRST_COMPLETED).done:
                reader = running.pop(done)
                if result := done.result():
                    running[self._pool.submit(next, reader, None)] = reader
                    yield result

    def close(self) -> None:
        """After Ctrl-C or an error, the halves may still be at work."""
        for tree in self._halves:
            tree.is_cancelled = True
        self._pool.shutdown()
        for tree in self._halves:
            tree.close()


def _drained(take: Callable[[], Query[K]]) -> Iterator[Query[K]]:
    with suppress(IndexError):
        while True:
            yield take()


def _read_sorted(tree: PrefixTree, queries: Iterable[Query[K]]) -> Answered[K]:
    ahead, behind = tee(queries)
    shares = tree.evaluate(
        [read for fork in query.forks for read in fork.sequences(query.prompt)] for query in ahead
    )
    for query in behind:
        result = [fork.probabilities(islice(shares, fork.reads)) for fork in query.forks]
        is_sound = all(np.isfinite(probabilities).all() for probabilities in result)
        yield query.key, result if is_sound else NOT_NUMBERS
