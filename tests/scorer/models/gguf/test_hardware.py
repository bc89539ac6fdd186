import os
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import llama_cpp
import numpy as np
import psutil
import pytest

from scorer.errors import AxyError
from scorer.models.gguf import hardware, open_model
from scorer.models.gguf.hardware import Gpu, requantize
from scorer.models.gguf.native import Context, GgufHeader, TokenBatch, read_header
from tests.support.models import local, random_gguf

GB = 1 << 30
AVX2 = {"AVX2"}
BF16 = {"AVX2", "AVX512", "AVX512_BF16"}


def header(layout, cache_per_token=0):
    return GgufHeader(
        layout,
        blocks=27,
        parameters=2 * GB,
        size=GB,
        cache_per_token=cache_per_token,
        context_limit=32768,
    )


def write(root, name, text):
    (root / name).parent.mkdir(parents=True, exist_ok=True)
    (root / name).write_text(text)


def test_threads_are_the_physical_cores_within_affinity_and_quota(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(8)), raising=False)
    monkeypatch.setattr(psutil, "cpu_count", lambda logical: 8)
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


def test_cores_are_physical_ones_where_there_is_no_sysfs(tmp_path, monkeypatch):
    monkeypatch.delattr(os, "sched_getaffinity", raising=False)
    monkeypatch.setattr(os, "cpu_count", lambda: 16)
    monkeypatch.setattr(psutil, "cpu_count", lambda logical: 16 if logical else 8)
    assert hardware.usable_threads(tmp_path) == 8
    write(tmp_path, "sysctl", "#!/bin/sh\necho 6\n")
    (tmp_path / "sysctl").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(hardware, "sys", SimpleNamespace(platform="darwin"))
    assert hardware.usable_threads(tmp_path) == 6


def test_memory_is_the_least_of_what_is_installed_and_allowed(tmp_path):
    assert hardware.usable_memory(tmp_path) == psutil.virtual_memory().total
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
    card = Gpu("card", hardware.GPU_RESERVE + GB)
    cache_as_large_as_the_weights = header("q4_k", GB // hardware.PLANNED_CELLS)
    assert hardware.offloaded_layers("auto", cache_as_large_as_the_weights, [card]) == 14


@pytest.mark.parametrize("kind", ["llama", "sliding", "hybrid"])
def test_the_attention_cache_is_sized_as_llama_cpp_fills_it(load, kind):
    model = load(kind=kind, head_dim=32)
    with closing(Context(model.weights, 256, 256)) as context:
        sizes = []
        for positions in (np.arange(4), np.arange(4, 12)):
            context.decode(TokenBatch(positions, positions))
            sizes.append(llama_cpp.llama_state_get_size(context.pointer))
    expected = read_header([model.path]).cache_per_token
    assert (sizes[1] - sizes[0]) / 8 == pytest.approx(expected, rel=0.05)


@pytest.fixture
def card(monkeypatch):
    """A GPU that claims room for everything, and has it for the cache of one layer."""
    contexts, load, create = (
        [],
        llama_cpp.llama_model_load_from_file,
        llama_cpp.llama_init_from_model,
    )
    layers = {}

    def load_noting_layers(path, parameters):
        layers[pointer := load(path, parameters)] = parameters.n_gpu_layers
        return pointer

    def create_if_it_fits(model, parameters):
        contexts.append((layers[model], parameters.offload_kqv))
        return None if layers[model] > 1 and parameters.offload_kqv else create(model, parameters)

    monkeypatch.setattr(hardware, "gpus", lambda: [Gpu("card", 80 * GB)])
    monkeypatch.setattr(llama_cpp, "llama_model_load_from_file", load_noting_layers)
    monkeypatch.setattr(llama_cpp, "llama_init_from_model", create_if_it_fits)
    return contexts


def test_a_gpu_runs_the_file_itself_with_as_many_layers_as_turn_out_to_fit(
    tmp_path, empty_cache, card
):
    requantize(random_gguf(tmp_path / "f16.gguf"), path := tmp_path / "q8.gguf", "q8_0", 1)
    with open_model(local(path, threads=1), tmp_path) as model:
        assert (model.path, model.provenance["layout"]) == (path, "q8_0")
        assert model.provenance["device"] == "card (1 of 3 layers)"
    assert [layers for layers, _ in card] == [3, 2, 1]


def test_a_cache_that_outgrows_the_gpu_goes_to_main_memory(tmp_path, empty_cache, card):
    path = random_gguf(tmp_path / "model.gguf")
    with open_model(local(path, threads=1, gpu_layers=3), tmp_path) as model:
        assert np.isfinite(model.tree.after(model.vocabulary.raw("ab"))).all()
    assert card == [(3, True), (3, False)]


def test_a_layout_is_written_under_a_hangul_user_name(tmp_path, monkeypatch):
    def quantize_as_on_windows(source, target, parameters):
        return quantize(source, target, parameters) if target.isascii() else 1

    quantize = llama_cpp.llama_model_quantize
    monkeypatch.setattr(llama_cpp, "llama_model_quantize", quantize_as_on_windows)
    monkeypatch.setenv("AXY_CACHE", str(tmp_path / "홍길동"))
    monkeypatch.chdir(tmp_path)
    random_gguf(tmp_path / "모델.gguf")
    with open_model(local("모델.gguf", layout="q8_0", threads=1), Path()) as model:
        assert read_header([model.path]).layout == "q8_0" and "홍길동" in model.path.parts
    assert Path.cwd() == tmp_path


@pytest.mark.parametrize(
    ("given", "features", "memory", "chosen"),
    [
        ("f32", BF16, 16, "bf16"),
        ("f16", BF16, 16, "f16"),
        ("bf16", {"NEON"}, 16, "f16"),
        ("q8_0", BF16, 16, "bf16"),
        ("q8_0", BF16, 6, "original"),
        ("q8_0", AVX2, 16, "original"),
        ("q4_k", BF16, 16, "original"),
    ],
)
def test_the_layout_fits_the_cpu(given, features, memory, chosen):
    assert hardware.fastest_on_cpu(header(given), features, memory * GB) == chosen


def test_k_quants_are_repacked_only_where_there_is_no_tiled_kernel():
    assert not hardware.should_repack("q4_k", BF16)
    assert hardware.should_repack("q4_k", {"NEON"})
    assert hardware.should_repack("q4_0", BF16)


def test_waiting_threads_soon_sleep_so_that_a_busy_machine_does_not_stall():
    env = {k: v for k, v in os.environ.items() if k != "GOMP_SPINCOUNT"}
    command = [sys.executable, "-c", "import scorer.models.gguf.model"]
    shown = subprocess.run(command, env=env | {"OMP_DISPLAY_ENV": "verbose"}, capture_output=True)
    assert shown.returncode == 0
    if b"GOMP_SPINCOUNT" not in shown.stderr:
        pytest.skip("llama.cpp was built without GNU OpenMP")
    assert b"GOMP_SPINCOUNT = '1000'" in shown.stderr
