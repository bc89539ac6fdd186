"""Hidden states from partway up a model, without running the layers above them.

llama.cpp offers each node of its graph to a callback. This one copies the outputs of the wanted
blocks, which nearly every architecture names `l_out-<n>`, and ends the pass after the deepest.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from ctypes import c_char_p, c_size_t, c_void_p

import llama_cpp
import numpy as np
from numpy.typing import NDArray

from scorer.errors import AxyError
from scorer.models.gguf.native import Context, TokenBatch, Tokens, Weights, ggml
from scorer.models.gguf.tree import NOTHING, common_length, shape_for

States = NDArray[np.float32]


class StateReader:
    """`depths` count blocks from 1, and lie below the model's last block."""

    def __init__(self, weights: Weights, depths: Sequence[int]) -> None:
        self._weights = weights
        self._step = shape_for(weights, weights.threads).step
        self._names = [f"l_out-{depth - 1}".encode() for depth in depths]
        self._deepest = f"l_out-{max(depths) - 1}".encode()
        self._copied: dict[bytes, list[States]] = {}
        self._awaited = 0
        self._context: Context | None = None
        self._held = NOTHING
        self._name_of = ggml("ggml_get_name", c_char_p, c_void_p)
        self._callback = llama_cpp.ggml_backend_sched_eval_callback(self._offered)
        # Ctrl-C is raised in the main thread, and ctypes would swallow it inside a callback.
        self._worker = ThreadPoolExecutor(1)

    def read(self, tokens: Tokens, start: int) -> States:
        """The states of the tokens from `start` on, by depth, token and dimension.

        What comes before `start` is not evaluated again if the last call began with it too.
        """
        context, held = self._make_room(tokens, start)
        self._held = NOTHING  # Until this pass has succeeded.
        self._copied = {name: [] for name in self._names}
        positions = np.arange(held, len(tokens))
        for step in np.array_split(positions, -(-len(positions) // context.batch)):
            self._awaited = len(step) * self._weights.width
            self._worker.submit(context.decode, TokenBatch(tokens[step], step)).result()
            if self._awaited:
                raise AxyError("llama.cpp does not show this architecture's hidden states")
        self._held = tokens
        states = np.stack([np.concatenate(self._copied[name]) for name in self._names])
        return states.reshape(len(self._names), len(positions), -1)[:, start - held :]

    def _offered(self, tensor: int, only_asking: bool, _user_data: object) -> bool:
        """Asked first whether the node is wanted; then, with its values, whether to go on."""
        if not self._awaited:  # A graph split over devices has to be stopped on each.
            return only_asking
        name = self._name_of(tensor)
        if only_asking:
            return name in self._copied
        values = np.empty(ggml("ggml_nbytes", c_size_t, c_void_p)(tensor) // 4, np.float32)
        copy = ggml("ggml_backend_tensor_get", None, c_void_p, c_void_p, c_size_t, c_size_t)
        copy(tensor, values.ctypes.data, 0, values.nbytes)
        self._copied[name].append(values)
        if name == self._deepest:
            self._awaited -= len(values)
        return bool(name != self._deepest)

    def _make_room(self, tokens: Tokens, start: int) -> tuple[Context, int]:
        """A context that fits the tokens, and how many of them it already holds."""
        if self._context is None or len(tokens) > self._context.cells:
            self._drop_context()
            cells = max(len(tokens) + len(tokens) // 4, 2 * self._step)
            self._context = Context(self._weights, cells, self._step, cb_eval=self._callback)
        held = min(common_length(tokens, self._held), start)
        if held and not self._weights.is_recurrent and self._context.is_whole(0):
            self._context.forget(0, held)
            return self._context, held
        self._context.clear()
        return self._context, 0

    def _drop_context(self) -> None:
        if self._context:
            self._context.close()
        self._context, self._held = None, NOTHING

    def close(self) -> None:
        self._worker.shutdown()
        self._drop_context()
