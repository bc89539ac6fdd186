"""The bindings to llama.cpp: its log, a file's header, a model's weights and a context."""

import ctypes
import os
import signal
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from ctypes import Structure, c_bool, c_char_p, c_int, c_int64, c_size_t, c_uint32, c_void_p
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import llama_cpp
import numpy as np
from llama_cpp._ctypes_extensions import load_shared_library
from numpy.typing import ArrayLike, NDArray

from scorer.errors import AxyError
from scorer.progress import on_ctrl_c

_ERROR_LEVEL = 4
# The numbers of GGUF's metadata types.
_UINT32, _INTS, _ARRAY = 4, (4, 5), 9
_errors: deque[bytes] = deque(maxlen=8)


@llama_cpp.llama_log_callback  # type: ignore[untyped-decorator]
def _keep_errors(level: int, text: bytes, _user_data: object) -> None:
    if level == _ERROR_LEVEL:
        _errors.append(text)


def initialize() -> None:
    """Make llama.cpp ready and quiet, and forget its earlier errors."""
    llama_cpp.llama_log_set(_keep_errors, ctypes.c_void_p())
    llama_cpp.llama_backend_init()
    _errors.clear()


def interruptible() -> AbstractContextManager[None]:
    """Let Ctrl-C end the process during a long call, whose callbacks would swallow it."""
    return on_ctrl_c(signal.SIG_DFL)


def logged_error() -> str:
    """The first error that llama.cpp has logged since `initialize`, less its function's name."""
    text = _errors[0].decode(errors="replace") if _errors else "llama.cpp gave no reason"
    _errors.clear()
    return text.split(": ", 1)[-1].strip()


@cache
def ggml(name: str, result: Any, *arguments: Any) -> Any:
    """A C function of ggml, given its result and argument types."""
    folder = Path(llama_cpp.llama_cpp._base_path)
    library = load_shared_library("ggml", folder)
    if not hasattr(library, name):  # Windows does not look into a library's dependencies.
        library = load_shared_library("ggml-base", folder)
    return ctypes.CFUNCTYPE(result, *arguments)((name, library))


REMEDY = "Download it again: for a Hugging Face model, with `axy pull NAME --force`."


class _OpenParameters(Structure):
    _fields_ = (("no_alloc", c_bool), ("context", c_void_p))


class _TensorInfo(NamedTuple):
    name: str
    type: str
    size: int
    values: int


@dataclass(frozen=True)
class GgufHeader:
    layout: str
    """The type that holds most of the blocks' weights, such as `bf16` or `q4_k`."""
    blocks: int
    parameters: int
    size: int
    """Bytes of weights."""
    cache_per_token: int
    """Bytes of attention cache that a token takes."""
    context_limit: int


def read_header(parts: Sequence[Path]) -> GgufHeader:
    tensors = [tensor for part in parts for tensor in _tensors(part)]
    in_blocks = [tensor for tensor in tensors if tensor.name.startswith("blk.")]
    if not in_blocks:
        raise AxyError(f"{parts[0]} is a GGUF file, but holds no language model")
    by_type: Counter[str] = Counter()
    for tensor in in_blocks:
        by_type[tensor.type] += tensor.values
    blocks = len({tensor.name.split(".")[1] for tensor in in_blocks})
    with _opened(parts[0]) as file:
        shape = _shape_numbers(file)
    return GgufHeader(
        layout=by_type.most_common(1)[0][0],
        blocks=blocks,
        parameters=sum(tensor.values for tensor in tensors),
        size=sum(tensor.size for tensor in tensors),
        cache_per_token=_cache_per_token(shape, blocks),
        context_limit=int(shape.get("context_length", 0)),
    )


def _cache_per_token(shape: dict[str, float], blocks: int) -> int:
    """A 16-bit key and value for each key head of each block. A sliding window saves none."""
    if not (heads := shape.get("attention.head_count")):
        return 0
    head_width = shape.get("embedding_length", 0) / heads
    width = sum(shape.get(f"attention.{part}_length", head_width) for part in ("key", "value"))
    return round(2 * width * shape.get("attention.head_count_kv", heads) * blocks)


def _shape_numbers(file: int) -> dict[str, float]:
    """The counts in a file's metadata, less the architecture's prefix. One a block is averaged."""

    def entry(name: str, kind: Any, index: int) -> Any:
        return ggml(f"gguf_get_{name}", kind, c_void_p, c_int64)(file, index)

    numbers: dict[str, float] = {}
    for index in range(ggml("gguf_get_n_kv", c_int64, c_void_p)(file)):
        key = entry("key", c_char_p, index).decode(errors="replace").partition(".")[2]
        kind = entry("kv_type", c_int, index)
        if kind == _UINT32:
            numbers[key] = entry("val_u32", c_uint32, index)
        elif kind == _ARRAY and "head_count" in key and entry("arr_type", c_int, index) in _INTS:
            counts = entry("arr_data", ctypes.POINTER(c_uint32), index)
            numbers[key] = fmean(counts[: entry("arr_n", c_size_t, index)] or [0])
    return numbers


@contextmanager
def _opened(path: Path) -> Iterator[int]:
    with path.open("rb") as opened:
        if opened.read(4) != b"GGUF":
            raise AxyError(f"{path} is not a GGUF file")
    initialize()
    open_file = ggml("gguf_init_from_file", c_void_p, c_char_p, _OpenParameters)
    if not (file := open_file(os.fsencode(path), _OpenParameters(no_alloc=True))):
        raise AxyError(f"{path} is cut short or damaged ({logged_error()}). {REMEDY}")
    try:
        yield file
    finally:
        ggml("gguf_free", None, c_void_p)(file)


def _tensors(path: Path) -> Iterator[_TensorInfo]:
    def field(name: str, kind: Any, index: int) -> Any:
        return ggml(f"gguf_get_tensor_{name}", kind, c_void_p, c_int64)(file, index)

    with _opened(path) as file:
        room = path.stat().st_size - ggml("gguf_get_data_offset", c_size_t, c_void_p)(file)
        for index in range(ggml("gguf_get_n_tensors", c_int64, c_void_p)(file)):
            kind, size = field("type", c_int, index), field("size", c_size_t, index)
            if field("offset", c_size_t, index) + size > room:
                raise AxyError(f"{path} is cut short. {REMEDY}")
            groups = size // ggml("ggml_type_size", c_size_t, c_int)(kind)
            yield _TensorInfo(
                field("name", c_char_p, index).decode(errors="replace"),
                ggml("ggml_type_name", c_char_p, c_int)(kind).decode().lower(),
                size,
                groups * ggml("ggml_blck_size", c_int64, c_int)(kind),
            )


Tokens = NDArray[np.int32]
Logits = NDArray[np.float32]
_SEQUENCE_IDS = np.arange(256, dtype=np.int32)


@dataclass(frozen=True)
class TokenBatch:
    """Tokens to evaluate. Each belongs to a run of `sequence_counts` consecutive sequences."""

    tokens: ArrayLike
    positions: ArrayLike
    first_sequences: ArrayLike = 0
    sequence_counts: ArrayLike = 1
    wants_logits: ArrayLike = False


class Weights:
    def __init__(self, path: Path, gpu_layers: int, threads: int, repack: bool) -> None:
        parameters = llama_cpp.llama_model_default_params()
        parameters.n_gpu_layers = gpu_layers
        parameters.use_extra_bufts = repack
        if repack and not gpu_layers:  # Mapped pages would stay in memory beside their copies.
            parameters.load_mode = llama_cpp.LLAMA_LOAD_MODE_NONE
        # Otherwise llama.cpp prints dots.
        parameters.progress_callback = llama_cpp.llama_progress_callback(lambda *_: True)
        initialize()
        with interruptible():
            pointer = llama_cpp.llama_model_load_from_file(os.fsencode(path), parameters)
        if not pointer:
            raise AxyError(f"{path}: llama.cpp cannot load it ({logged_error()})")
        self.pointer = pointer
        self.threads = threads
        self.gpu_layers = gpu_layers
        self.on_gpu = gpu_layers > 0
        self.layers: int = llama_cpp.llama_model_n_layer(pointer)
        self.heads: int = llama_cpp.llama_model_n_head(pointer)
        self.width: int = llama_cpp.llama_model_n_embd(pointer)
        self.context_limit: int = llama_cpp.llama_model_n_ctx_train(pointer)
        # Such a model's state cannot be cut back to an earlier position.
        self.is_recurrent = bool(
            llama_cpp.llama_model_is_recurrent(pointer) or llama_cpp.llama_model_is_hybrid(pointer)
        )
        reads_both_ways = self._metadata(
            f"{self._metadata('general.architecture')}.attention.causal"
        )
        if reads_both_ways == "false" or llama_cpp.llama_model_has_encoder(pointer):
            self.close()
            raise AxyError(f"{path} is an encoder or embedding model, which cannot continue a text")
        if self._metadata("tokenizer.ggml.model") in ("no_vocab", "none"):
            self.close()
            raise AxyError(f"{path} holds no vocabulary")

    def _metadata(self, key: str) -> str:
        value = ctypes.create_string_buffer(256)
        llama_cpp.llama_model_meta_val_str(self.pointer, key.encode(), value, len(value))
        return value.value.decode(errors="replace")

    def close(self) -> None:
        llama_cpp.llama_model_free(self.pointer)


class Context:
    """An attention cache of `cells` tokens, shared by all its sequences."""

    def __init__(
        self, weights: Weights, cells: int, batch: int, sequences: int = 1, **overrides: Any
    ) -> None:
        """A cache too large for the GPU goes to main memory, unless `offload_kqv` is given.

        `overrides` are further fields of llama_context_params.
        """
        parameters = llama_cpp.llama_context_default_params()
        fields = {
            "n_ctx": cells,
            "n_batch": batch,
            "n_ubatch": batch,
            "n_seq_max": sequences,
            # Left at 0, working memory is reserved for logits at every position.
            "n_outputs_max": sequences,
            "n_threads": weights.threads,
            "n_threads_batch": weights.threads,
            "kv_unified": True,
            "op_offload": weights.on_gpu,
        }
        for name, value in (fields | overrides).items():
            setattr(parameters, name, value)
        initialize()
        with interruptible():
            pointer = llama_cpp.llama_init_from_model(weights.pointer, parameters)
            if not pointer and weights.on_gpu and "offload_kqv" not in overrides:
                parameters.offload_kqv = False
                pointer = llama_cpp.llama_init_from_model(weights.pointer, parameters)
        if not pointer:
            hint = " Lower `gpu_layers`." if weights.on_gpu else ""
            raise AxyError(f"No context of {cells:,} tokens: {logged_error()}.{hint}")
        self.pointer = pointer
        self.cells: int = llama_cpp.llama_n_ctx(pointer)
        self.batch: int = llama_cpp.llama_n_batch(pointer)
        self._memory: Any = llama_cpp.llama_get_memory(pointer)
        vocabulary: Any = llama_cpp.llama_model_get_vocab(weights.pointer)
        self._vocabulary_size = llama_cpp.llama_vocab_n_tokens(vocabulary)

    def decode(self, batch: TokenBatch) -> None:
        """Evaluate at most `self.batch` tokens."""
        tokens = np.ascontiguousarray(batch.tokens, np.int32)

        def column(values: ArrayLike, kind: type[np.integer]) -> NDArray[Any]:
            return np.full(len(tokens), values, kind)

        columns = {
            "token": tokens,
            "pos": column(batch.positions, np.int32),
            "n_seq_id": column(batch.sequence_counts, np.int32),
            "seq_id": column(batch.first_sequences, np.intp) * 4 + _SEQUENCE_IDS.ctypes.data,
            "logits": column(batch.wants_logits, np.int8),
        }
        native = llama_cpp.llama_batch(n_tokens=len(tokens))
        for name, values in columns.items():
            setattr(native, name, values.ctypes.data_as(type(getattr(native, name))))
        if status := llama_cpp.llama_decode(self.pointer, native):
            raise AxyError(f"llama.cpp failed with status {status}: {logged_error()}")

    def logits(self, index: int) -> Logits:
        """The logits after a token of the last batch, valid until the next one."""
        row: Any = llama_cpp.llama_get_logits_ith(self.pointer, index)
        return np.ctypeslib.as_array(row, (self._vocabulary_size,))

    def share(self, source: int, target: int, length: int = -1) -> None:
        """Let `target` begin with the first tokens of `source`. Nothing is copied."""
        llama_cpp.llama_memory_seq_cp(self._memory, source, target, -1, length)

    def forget(self, sequence: int, start: int = -1) -> None:
        """Drop a sequence, or its tokens from `start` on."""
        llama_cpp.llama_memory_seq_rm(self._memory, sequence, start, -1)

    def is_whole(self, sequence: int) -> bool:
        """False once a sliding window has given up the sequence's first tokens."""
        return int(llama_cpp.llama_memory_seq_pos_min(self._memory, sequence)) == 0

    def clear(self) -> None:
        llama_cpp.llama_memory_clear(self._memory, False)

    def close(self) -> None:
        llama_cpp.llama_free(self.pointer)
