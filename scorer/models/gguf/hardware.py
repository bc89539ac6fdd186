"""The cores and GPUs that this process may use."""

import math
import os
import re
from collections.abc import Iterator
from ctypes import POINTER, byref, c_char_p, c_int, c_size_t, c_void_p
from pathlib import Path
from typing import NamedTuple

import llama_cpp

from scorer.errors import AxyError
from scorer.models.gguf.header import Header
from scorer.models.gguf.library import ggml

_GPU, _INTEGRATED_GPU = 1, 2
# Kept free on a GPU for the attention cache and working buffers.
GPU_RESERVE = 2 << 30


class Gpu(NamedTuple):
    name: str
    free: int


def usable_threads(system: Path = Path("/")) -> int:
    """Physical cores within this process's affinity and CPU quota. More would only contend."""
    every = range(os.cpu_count() or 1)
    allowed = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else every
    cpus = system / "sys/devices/system/cpu"
    cores = {_read(cpus / f"cpu{cpu}/topology/thread_siblings_list") or cpu for cpu in allowed}
    return max(1, min([len(cores), *map(math.floor, _cpu_quotas(system))]))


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
    """Bytes of memory within this process's limit, or 0 where the system does not say."""
    installed = re.search(r"MemTotal: +(\d+) kB", _read(system / "proc/meminfo"))
    limits = [_read(group / "memory.max") for group in _control_groups(system)]
    limits.append(_read(system / "sys/fs/cgroup/memory/memory.limit_in_bytes"))
    sizes = [int(limit) for limit in limits if limit.isdecimal()]
    return min([1024 * int(installed[1]) if installed else 0, *sizes])


def cpu_features() -> set[str]:
    """The instruction sets that llama.cpp was compiled to use."""
    return set(re.findall(r"(\w+) = 1", llama_cpp.llama_print_system_info().decode()))


def gpus() -> list[Gpu]:
    """The devices that llama.cpp offloads to: the separate GPUs, or else the integrated ones."""
    found: dict[int, list[Gpu]] = {}
    for index in range(ggml("ggml_backend_dev_count", c_size_t)()):
        device = ggml("ggml_backend_dev_get", c_void_p, c_size_t)(index)
        kind = ggml("ggml_backend_dev_type", c_int, c_void_p)(device)
        if kind in (_GPU, _INTEGRATED_GPU):
            free, total = c_size_t(), c_size_t()
            memory = ggml("ggml_backend_dev_memory", None, c_void_p, *[POINTER(c_size_t)] * 2)
            memory(device, byref(free), byref(total))
            name = ggml("ggml_backend_dev_description", c_char_p, c_void_p)(device)
            found.setdefault(kind, []).append(Gpu(name.decode(errors="replace"), free.value))
    return found.get(_GPU) or found.get(_INTEGRATED_GPU, [])


def gpu_room(devices: list[Gpu]) -> int:
    return sum(max(0, device.free - GPU_RESERVE) for device in devices)


def offloaded_layers(wanted: int | str, header: Header, devices: list[Gpu]) -> int:
    """How many layers go to the GPU. llama.cpp counts the output as one more than the blocks."""
    every = header.blocks + 1
    if not isinstance(wanted, int):
        return min(every, every * gpu_room(devices) // header.size)
    if wanted and not devices:
        raise AxyError(
            f"`gpu_layers` is {wanted}, but llama.cpp finds no GPU. Set it to auto or 0, or "
            "install llama-cpp-python with GPU support, as docs/local-models.md shows."
        )
    return min(every, wanted)
