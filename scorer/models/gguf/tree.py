"""The prefix tree: logits after many token sequences, each shared prefix evaluated once.

A batch's sequences become leaves in llama.cpp's unified cache, where one cell can belong to many
sequences. The last leaf stays behind as the trunk, and the next batch starts from what it shares
with it. Nothing else is kept, so memory does not depend on the number of sequences.
"""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeVar

import numpy as np

from scorer.models.gguf.native import Context, Logits, TokenBatch, Tokens, Weights
from scorer.models.gguf.tokenizer import join

T = TypeVar("T")
Read = tuple[Tokens, Callable[[Logits], T]]
"""A sequence, and what to make of the logits after it."""
TRUNK = 0
NOTHING = join([])
SPARE_CELLS = 768
# The CPU's attention kernel takes this many tokens at a time, and a slow one takes over below it.
TILE = 64


@dataclass(frozen=True)
class BatchShape:
    """How work is cut into batches."""

    fill: int
    """New tokens after which a batch takes no further group."""
    step: int
    """The most tokens in one pass through the model, a multiple of TILE."""
    leaves: int


def shape_for(weights: Weights, threads: int) -> BatchShape:
    """A GPU needs thousands of tokens. A CPU is fastest when a step stays in its cache."""
    if weights.on_gpu:
        return BatchShape(fill=4096, step=2048, leaves=128)
    # Each thread gets four chunks of attention rows. A tile cut between chunks is computed twice.
    splits_tiles = 256 * weights.heads % (4 * threads * TILE) and threads > 1
    return BatchShape(fill=384, step=512 if splits_tiles else 256, leaves=64)


def common_length(a: Tokens, b: Tokens) -> int:
    length = min(len(a), len(b))
    differences = np.flatnonzero(a[:length] != b[:length])
    return int(differences[0]) if len(differences) else length


class PrefixTree:
    def __init__(self, weights: Weights, threads: int) -> None:
        self._weights, self._threads = weights, threads
        self.shape = shape_for(weights, threads)
        self._context: Context | None = None
        self._trunk = NOTHING
        self._expected = 0
        self.evaluated = 0
        """Tokens put through the model so far."""
        self.is_cancelled = False
        """Set from another thread, to end the work after the step that is under way."""

    def evaluate(self, groups: Iterable[list[Read[T]]]) -> Iterator[T]:
        """Call each sequence's reader on the logits after it, and yield what it returns, in order.

        A group's sequences, such as the forks of one prompt, stay in one batch where they fit.
        """
        if self._weights.is_recurrent:
            for group in groups:
                yield from self._run_one_by_one(group)
            return
        batch: list[Read[T]] = []
        new = 0
        for group in groups:
            for tokens, reader in group:
                new += len(tokens) - common_length(tokens, batch[-1][0] if batch else self._trunk)
                batch.append((tokens, reader))
                if len(batch) == self.shape.leaves:
                    yield from self._run(batch)
                    batch, new = [], 0
            if new >= self.shape.fill:
                yield from self._run(batch)
                batch, new = [], 0
        if batch:
            yield from self._run(batch)

    def expect(self, length: int) -> None:
        """Size the next context for sequences this long: growing it later would empty it."""
        self._expected = length

    def after(self, tokens: Tokens) -> Logits:
        """The logits after one sequence."""
        return self._run([(tokens, np.copy)])[0]

    def _run_one_by_one(self, group: list[Read[T]]) -> Iterator[T]:
        """A recurrent state cannot be cut back, so each sequence copies the shared prefix's."""
        first = group[0][0]
        fork = min(min(common_length(first, tokens), len(tokens) - 1) for tokens, _ in group)
        if fork and len(group) > 1:
            self.after(first[:fork])
        for read in group:
            yield from self._run([read], keeps_trunk=True)

    def _run(self, batch: list[Read[T]], keeps_trunk: bool = False) -> list[T]:
        readers: dict[bytes, list[int]] = {}
        for index, (tokens, _) in enumerate(batch):
            readers.setdefault(tokens.tobytes(), []).append(index)
        # In sorted order, the leaves below any node are consecutive.
        keys = sorted(readers)
        leaves = [np.frombuffer(key, np.int32) for key in keys]
        context, held = self._make_room(leaves)
        trunk, self._trunk = self._trunk, NOTHING  # Until this batch has succeeded.
        columns, ends = _lay_out(leaves, held)
        for sequence, length in enumerate(held, TRUNK + 1):
            if length:
                context.share(TRUNK, sequence, length)
        if not keeps_trunk:
            context.forget(TRUNK)
        results: dict[int, T] = {}
        count = columns.shape[1]
        for step in _steps(count, context.batch):
            if self.is_cancelled:
                raise CancelledError
            context.decode(TokenBatch(*columns[:, step]))
            for key, end in zip(keys, ends, strict=True):
                if end in step:
                    logits = context.logits(end - step[0])
                    results |= {index: batch[index][1](logits) for index in readers[key]}
        self.evaluated += count
        if not keeps_trunk:
            trunk = batch[-1][0]
            context.share(TRUNK + 1 + keys.index(trunk.tobytes()), TRUNK)
        for sequence in range(len(leaves)):
            context.forget(TRUNK + 1 + sequence)
        self._trunk = trunk
        return [results[index] for index in range(len(batch))]

    def _make_room(self, leaves: list[Tokens]) -> tuple[Context, list[int]]:
        """A context that fits the leaves, and how many tokens of each it already holds."""
        cells = sum(map(len, leaves)) - sum(map(common_length, leaves, leaves[1:]))
        if self._context is None or cells > self._context.cells:
            self.close()
            sequences = 1 + (1 if self._weights.is_recurrent else self.shape.leaves)
            roomy = max(cells + cells // 4, self._expected) + SPARE_CELLS
            threads = {"n_threads": self._threads, "n_threads_batch": self._threads}
            self._context = Context(self._weights, roomy, self.shape.step, sequences, **threads)
        held = [common_length(leaf, self._trunk) for leaf in leaves]
        # Logits come only from evaluating a token, so each leaf's last one has to be new.
        most = min(
            (length - 1 for length, leaf in zip(held, leaves, strict=True) if length == len(leaf)),
            default=max(held),
        )
        cuts_trunk = any(min(length, most) < len(self._trunk) for length in held)
        can_cut = not self._weights.is_recurrent and self._context.is_whole(TRUNK)
        if most == 0 or (cuts_trunk and not can_cut):
            self._context.clear()
            self._trunk, most = NOTHING, 0
        return self._context, [min(length, most) for length in held]

    def close(self) -> None:
        if self._context:
            self._context.close()
        self._context, self._trunk = None, NOTHING


def _steps(count: int, most: int) -> list[range]:
    """Cut `count` tokens into steps of at most `most`, none shorter than TILE if avoidable."""
    starts = list(range(0, count, most))
    if most > TILE and len(starts) > 1 and count - starts[-1] < TILE:
        starts[-1] -= TILE
    return [range(start, end) for start, end in pairwise([*starts, count])]


def _lay_out(leaves: list[Tokens], held: list[int]) -> tuple[Tokens, list[int]]:
    """The TokenBatch fields of sorted leaves, a row each, and where each leaf ends."""
    shared = [0, *map(common_length, leaves, leaves[1:])]
    blocks = []
    for index, leaf in enumerate(leaves):
        positions = np.arange(max(shared[index], held[index]), len(leaf))
        # A token also belongs to each following leaf that has not yet branched off.
        branches = np.minimum.accumulate(np.array(shared[index + 1 :], int))
        counts = 1 + (branches[:, None] > positions).sum(axis=0)
        first = np.full_like(positions, TRUNK + 1 + index)
        blocks.append([leaf[positions], positions, first, counts, positions == len(leaf) - 1])
    columns = np.hstack([np.array(block, np.int32) for block in blocks])
    return columns, np.flatnonzero(columns[-1]).tolist()
