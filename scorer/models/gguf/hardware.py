"""Fitting a model to this machine: its cores, its GPUs and the weight layout to run in."""

import ctypes
import math
import os
import re
import subprocess
import sys
from collections.abc import Iterator, Set
from contextlib import ExitStack, chdir, suppress
from ctypes import POINTER, byref, c_char_p, c_int, c_size_t, c_void_p
from pathlib import Path
from typing import NamedTuple

import llama_cpp
import psutil

from scorer.errors import AxyError
from scorer.magazine.text import suggestion
from scorer.models.gguf import native
from scorer.models.gguf.files import ModelFile, cached
from scorer.models.gguf.native import Context, GgufHeader, Weights
from scorer.models.gguf.tree import shape_for
from scorer.progress import notice

_GPU, _INTEGRATED_GPU = 1, 2
# Kept free on a GPU for working buffers.
GPU_RESERVE = 1 << 30
# The attention cache that offloaded layers leave room for: a full batch and a long prompt.
PLANNED_CELLS = 12_288


class Gpu(NamedTuple):
    name: str
    free: int


def usable_threads(system: Path = Path("/")) -> int:
    """Physical cores within this process's affinity and CPU quota. More would only contend."""
    every = range(os.cpu_count() or 1)
    allowed = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else every
    cpus = system / "sys/devices/system/cpu"
    cores = {_read(cpus / f"cpu{cpu}/topology/thread_siblings_list") or cpu for cpu in allowed}
    limits = [len(cores), _physical_cores() or len(cores), *map(math.floor, _cpu_quotas(system))]
    return max(1, min(limits))


def _physical_cores() -> int | None:
    """On a Mac only the performance cores count, since each thread waits for the slowest."""
    if sys.platform == "darwin":
        command = ["sysctl", "-n", "hw.perflevel0.physicalcpu"]
        with suppress(OSError, ValueError):
            return int(subprocess.run(command, capture_output=True).stdout)
    return psutil.cpu_count(logical=False)


def _read(path: Path) -> str:
    return path.read_text(errors="replace").strip() if path.exists() else ""


def _control_groups(system: Path) -> list[Path]:
    """This process's control group and those above it."""
    own = re.search(r"^0::/(.*)", _read(system / "proc/self/cgroup"), re.MULTILINE)
    group = Path(own[1] if own else "")
    return [system / "sys/fs/cgroup" / folder for folder in (group, *group.parents)]


def _cpu_quotas(system: Path) -> Iterator[float]:
    older = system / "sys/fs/cgroup/cpu"
    limits = [_read(group / "cpu.max") for group in _control_groups(system)]
    limits.append(f"{_read(older / 'cpu.cfs_quota_us')} {_read(older / 'cpu.cfs_period_us')}")
    for limit in limits:
        if quota := re.fullmatch(r"(\d+) (\d+)", limit):
            yield int(quota[1]) / int(quota[2])


def usable_memory(system: Path = Path("/")) -> int:
    """Bytes of memory within this process's limit."""
    limits = [_read(group / "memory.max") for group in _control_groups(system)]
    limits.append(_read(system / "sys/fs/cgroup/memory/memory.limit_in_bytes"))
    sizes = [int(limit) for limit in limits if limit.isdecimal()]
    return min([int(psutil.virtual_memory().total), *sizes])


def cpu_features() -> set[str]:
    """The instruction sets that llama.cpp was compiled to use."""
    return set(re.findall(r"(\w+) = 1", llama_cpp.llama_print_system_info().decode()))


def gpus() -> list[Gpu]:
    """The devices that llama.cpp offloads to: the separate GPUs, or else the integrated ones."""
    found: dict[int, list[Gpu]] = {}
    for index in range(native.ggml("ggml_backend_dev_count", c_size_t)()):
        device = native.ggml("ggml_backend_dev_get", c_void_p, c_size_t)(index)
        kind = native.ggml("ggml_backend_dev_type", c_int, c_void_p)(device)
        if kind in (_GPU, _INTEGRATED_GPU):
            free, total = c_size_t(), c_size_t()
            memory = native.ggml(
                "ggml_backend_dev_memory", None, c_void_p, *[POINTER(c_size_t)] * 2
            )
            memory(device, byref(free), byref(total))
            name = native.ggml("ggml_backend_dev_description", c_char_p, c_void_p)(device)
            found.setdefault(kind, []).append(Gpu(name.decode(errors="replace"), free.value))
    return found.get(_GPU) or found.get(_INTEGRATED_GPU, [])


def _planned_cells(header: GgufHeader) -> int:
    return min(PLANNED_CELLS, header.context_limit or PLANNED_CELLS)


def offloaded_layers(wanted: int | str, header: GgufHeader, devices: list[Gpu]) -> int:
    """How many layers go to the GPU. llama.cpp counts the output as one more than the blocks."""
    every = header.blocks + 1
    if not isinstance(wanted, int):
        room = sum(max(0, device.free - GPU_RESERVE) for device in devices)
        needed = header.size + header.cache_per_token * _planned_cells(header)
        return min(every, every * room // needed)
    if wanted and not devices:
        raise AxyError(
            f"`gpu_layers` is {wanted}, but llama.cpp finds no GPU. Set it to auto or 0, or "
            "install llama-cpp-python with GPU support, as docs/local-models.md shows."
        )
    return min(every, wanted)


def load_what_fits(
    path: Path, header: GgufHeader, layers: int, threads: int, repack: bool
) -> Weights:
    """Offload a quarter fewer layers each time that the weights or their cache do not fit."""
    while layers:
        with suppress(AxyError), ExitStack() as unless_it_fits:
            weights = Weights(path, layers, threads, repack)
            unless_it_fits.callback(weights.close)
            step = shape_for(weights, threads).step
            Context(weights, _planned_cells(header), step, offload_kqv=True).close()
            unless_it_fits.pop_all()
            return weights
        layers = layers * 3 // 4
    return Weights(path, 0, threads, repack)


ORIGINAL = "original"
LAYOUTS = ("f32", "f16", "bf16", "q8_0", "q6_k", "q5_k_m", "q4_k_m", "q4_0", "iq4_nl", "iq4_xs")
FLOATS = ("f32", "f16", "bf16")
# llama.cpp has neither a tiled nor an interleaved kernel for these on x86.
SLOW_ON_X86 = ("q8_0", "q5_1", "q5_0", "q4_1")
CONVERSION_BUFFER = 64 << 20


def fastest_on_cpu(header: GgufHeader, features: Set[str], memory: int) -> str:
    """The fastest layout of at least 16 bits, or the file's own, that leaves half the memory free.

    BF16 has three bits less precision than F16, so F16 weights stay as they are.
    """
    has_bf16 = "AVX512_BF16" in features
    if header.layout in FLOATS:
        return "bf16" if has_bf16 and header.layout != "f16" else "f16"
    slow = header.layout in SLOW_ON_X86 and "AMX_INT8" not in features
    return "bf16" if has_bf16 and slow and 4 * header.parameters <= memory else ORIGINAL


def should_repack(layout: str, features: Set[str]) -> bool:
    """Whether llama.cpp should interleave the weights' rows on loading.

    That is its default, but it rules out the tiled kernel for K-quants, which is faster on x86.
    """
    tiled = "_k" in layout and "AVX2" in features and "AMX_INT8" not in features
    return layout not in FLOATS and not tiled


def in_layout(source: ModelFile, header: GgufHeader, layout: str, threads: int) -> Path:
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
    native.initialize()
    # On Windows llama.cpp cannot write to a path that is not ASCII, such as a Hangul user's.
    paths = os.fsencode(source.absolute()), os.fsencode(target.name)
    with chdir(target.parent), native.interruptible():
        failed = llama_cpp.llama_model_quantize(*paths, ctypes.byref(parameters))
    if failed:
        raise AxyError(
            f"Could not write {source.name} as {layout} under {target.parent} "
            f"({native.logged_error()}). "
            f"If that disk is full, set AXY_CACHE or `layout: {ORIGINAL}`."
        )
