"""Choosing the weight layout that runs fastest on this hardware, and converting to it."""

import ctypes
import os
from collections.abc import Set
from pathlib import Path

import llama_cpp

from scorer.errors import AxyError
from scorer.magazine.text import suggestion
from scorer.models.gguf import library
from scorer.models.gguf.cache import cached
from scorer.models.gguf.header import Header
from scorer.models.gguf.sources import Source
from scorer.progress import notice

ORIGINAL = "original"
LAYOUTS = ("f32", "f16", "bf16", "q8_0", "q6_k", "q5_k_m", "q4_k_m", "q4_0", "iq4_nl", "iq4_xs")
FLOATS = ("f32", "f16", "bf16")
# These have neither a tiled nor an interleaved kernel there.
SLOW_ON_X86 = ("q8_0", "q5_1", "q5_0", "q4_1")
CONVERSION_BUFFER = 64 << 20


def fastest_on_gpu(header: Header, layers: int, room: int) -> str:
    """F16, where the whole model is offloaded and fits in it."""
    return "f16" if layers > header.blocks and 2 * header.parameters <= room else ORIGINAL


def fastest_on_cpu(header: Header, features: Set[str], memory: int) -> str:
    """The fastest layout that keeps the weights' precision and leaves half the memory free."""
    has_bf16 = "AVX512_BF16" in features
    if header.layout in FLOATS:
        return "bf16" if has_bf16 else "f16"
    slow = header.layout in SLOW_ON_X86 and "AMX_INT8" not in features
    return "bf16" if has_bf16 and slow and 4 * header.parameters <= memory else ORIGINAL


def should_repack(layout: str, features: Set[str]) -> bool:
    """Whether llama.cpp should interleave the weights' rows on loading.

    That is its default, but it rules out the tiled kernel for K-quants, which is faster on x86.
    """
    tiled = "_k" in layout and "AVX2" in features and "AMX_INT8" not in features
    return layout not in FLOATS and not tiled


def in_layout(source: Source, header: Header, layout: str, threads: int) -> Path:
    """The model's file in a layout, converted once."""
    if layout == header.layout:
        return source.path
    if layout not in LAYOUTS:
        hint = suggestion(layout, ("auto", ORIGINAL, *LAYOUTS))
        raise AxyError(f"No weight layout '{layout}'; {hint}")

    def write(target: Path) -> None:
        notice(f"Converting the weights to {layout}, once")
        requantize(source.path, target, layout, threads)

    return cached(f"{source.sha256[:16]}-{layout}.gguf", write)


def requantize(source: Path, target: Path, layout: str, threads: int) -> None:
    parameters = llama_cpp.llama_model_quantize_default_params()
    name = "ALL_F32" if layout == "f32" else f"MOSTLY_{layout.upper()}"
    parameters.ftype = getattr(llama_cpp, f"LLAMA_FTYPE_{name}")
    parameters.nthread = threads
    parameters.allow_requantize = True
    parameters.max_buf_size = CONVERSION_BUFFER
    library.start()
    paths = os.fsencode(source), os.fsencode(target)
    with library.interruptible():
        failed = llama_cpp.llama_model_quantize(*paths, ctypes.byref(parameters))
    if failed:
        raise AxyError(
            f"Could not write {source.name} as {layout} under {target.parent} "
            f"({library.complaint()}). If that disk is full, set AXY_CACHE or `layout: {ORIGINAL}`."
        )
