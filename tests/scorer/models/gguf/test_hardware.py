import os

import pytest

from scorer.errors import AxyError
from scorer.models.gguf import hardware
from scorer.models.gguf.hardware import Gpu
from scorer.models.gguf.native import GgufHeader

GB = 1 << 30
AVX2 = {"AVX2"}
BF16 = {"AVX2", "AVX512", "AVX512_BF16"}


def header(layout):
    return GgufHeader(layout, blocks=27, parameters=2 * GB, size=GB)


def write(root, name, text):
    (root / name).parent.mkdir(parents=True, exist_ok=True)
    (root / name).write_text(text)


def test_threads_are_the_physical_cores_within_affinity_and_quota(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(8)), raising=False)
    assert hardware.usable_threads(tmp_path) == 8
    for cpu in range(8):
        siblings = f"sys/devices/system/cpu/cpu{cpu}/topology/thread_siblings_list"
        write(tmp_path, siblings, f"{cpu % 4},{cpu % 4 + 4}\n")
    assert hardware.usable_threads(tmp_path) == 4
    write(tmp_path, "proc/self/cgroup", "0::/jobs/mine\n")
    write(tmp_path, "sys/fs/cgroup/jobs/mine/cpu.max", "max 100000\n")
    write(tmp_path, "sys/fs/cgroup/jobs/cpu.max", "250000 100000\n")
    assert hardware.usable_threads(tmp_path) == 2
    write(tmp_path, "sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000\n")
    write(tmp_path, "sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n")
    assert hardware.usable_threads(tmp_path) == 1


def test_memory_is_the_least_of_what_is_installed_and_allowed(tmp_path):
    write(tmp_path, "proc/meminfo", "MemTotal:       2048 kB\n")
    assert hardware.usable_memory(tmp_path) == 2048 * 1024
    write(tmp_path, "sys/fs/cgroup/memory.max", "4096\n")
    assert hardware.usable_memory(tmp_path) == 4096


def test_layers_offloaded():
    def layers(wanted, *free):
        return hardware.offloaded_layers(wanted, header("q4_k"), [Gpu("card", n) for n in free])

    assert [layers("auto"), layers("auto", GB), layers("auto", 80 * GB)] == [0, 0, 28]
    assert layers("auto", hardware.GPU_RESERVE + GB // 2) == 14
    assert [layers(0, 80 * GB), layers(5, GB), layers(99, GB)] == [0, 5, 28]
    with pytest.raises(AxyError, match="finds no GPU"):
        layers(5)


@pytest.mark.parametrize(
    ("given", "features", "memory", "chosen"),
    [
        ("f32", BF16, 16, "bf16"),
        ("bf16", {"NEON"}, 16, "f16"),
        ("q8_0", BF16, 16, "bf16"),
        ("q8_0", BF16, 6, "original"),
        ("q8_0", AVX2, 16, "original"),
        ("q4_k", BF16, 16, "original"),
    ],
)
def test_the_layout_fits_the_cpu(given, features, memory, chosen):
    assert hardware.fastest_on_cpu(header(given), features, memory * GB) == chosen


def test_a_gpu_gets_f16_only_where_it_fits():
    assert hardware.fastest_on_gpu(header("q4_k"), 28, 4 * GB) == "f16"
    assert hardware.fastest_on_gpu(header("q4_k"), 5, 4 * GB) == "original"
    assert hardware.fastest_on_gpu(header("q4_k"), 28, 3 * GB) == "original"


def test_k_quants_are_repacked_only_where_there_is_no_tiled_kernel():
    assert not hardware.should_repack("q4_k", BF16)
    assert hardware.should_repack("q4_k", {"NEON"})
    assert hardware.should_repack("q4_0", BF16)
