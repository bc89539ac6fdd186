"""What a GGUF file holds, read from its header without loading it."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from ctypes import Structure, c_bool, c_char_p, c_int, c_int64, c_size_t, c_void_p
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from scorer.errors import AxyError
from scorer.models.gguf import library
from scorer.models.gguf.library import ggml

REMEDY = "Download it again: for a Hugging Face model, with `axy pull NAME --force`."


class _OpenParameters(Structure):
    _fields_ = (("no_alloc", c_bool), ("context", c_void_p))


class _Tensor(NamedTuple):
    name: str
    type: str
    size: int
    values: int


@dataclass(frozen=True)
class Header:
    layout: str
    """The type that holds most of the blocks' weights, such as `bf16` or `q4_k`."""
    blocks: int
    parameters: int
    size: int
    """Bytes of weights."""


def read_header(parts: Sequence[Path]) -> Header:
    tensors = [tensor for part in parts for tensor in _tensors(part)]
    in_blocks = [tensor for tensor in tensors if tensor.name.startswith("blk.")]
    if not in_blocks:
        raise AxyError(f"{parts[0]} is a GGUF file, but holds no language model")
    by_type: Counter[str] = Counter()
    for tensor in in_blocks:
        by_type[tensor.type] += tensor.values
    return Header(
        layout=by_type.most_common(1)[0][0],
        blocks=len({tensor.name.split(".")[1] for tensor in in_blocks}),
        parameters=sum(tensor.values for tensor in tensors),
        size=sum(tensor.size for tensor in tensors),
    )


def _tensors(path: Path) -> Iterator[_Tensor]:
    with path.open("rb") as opened:
        if opened.read(4) != b"GGUF":
            raise AxyError(f"{path} is not a GGUF file")
    library.start()
    open_file = ggml("gguf_init_from_file", c_void_p, c_char_p, _OpenParameters)
    if not (file := open_file(os.fsencode(path), _OpenParameters(no_alloc=True))):
        raise AxyError(f"{path} is cut short or damaged ({library.complaint()}). {REMEDY}")

    def field(name: str, kind: Any, index: int) -> Any:
        return ggml(f"gguf_get_tensor_{name}", kind, c_void_p, c_int64)(file, index)

    try:
        room = path.stat().st_size - ggml("gguf_get_data_offset", c_size_t, c_void_p)(file)
        for index in range(ggml("gguf_get_n_tensors", c_int64, c_void_p)(file)):
            kind, size = field("type", c_int, index), field("size", c_size_t, index)
            if field("offset", c_size_t, index) + size > room:
                raise AxyError(f"{path} is cut short. {REMEDY}")
            groups = size // ggml("ggml_type_size", c_size_t, c_int)(kind)
            yield _Tensor(
                field("name", c_char_p, index).decode(errors="replace"),
                ggml("ggml_type_name", c_char_p, c_int)(kind).decode().lower(),
                size,
                groups * ggml("ggml_blck_size", c_int64, c_int)(kind),
            )
    finally:
        ggml("gguf_free", None, c_void_p)(file)
