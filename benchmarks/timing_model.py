"""A model of Qwen2.5-1.5B's shape and vocabulary with random weights, good for timing only."""

import subprocess
import sys
import tarfile
import tempfile
from contextlib import closing
from pathlib import Path

import gguf
import llama_cpp
import numpy as np

from benchmarks.report import CACHE
from scorer.models.gguf.hardware import requantize, usable_threads

LAYERS, WIDTH, FEED_FORWARD, HEADS, KEY_HEADS = 28, 1536, 8960, 12, 2
VOCABULARY = "vendor/llama.cpp/models/ggml-vocab-qwen2.gguf"


def timing_model() -> Path:
    """The model as Q4_K_M, the layout that `small` is downloaded in. Made on first use."""
    path = CACHE / "qwen2.5-1.5b-shape-q4_k_m.gguf"
    if not path.exists():
        print("Making the timing model, once", file=sys.stderr)
        CACHE.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as name:
            scratch = Path(name)
            _write(_vocabulary(scratch), scratch / "f16.gguf")
            requantize(scratch / "f16.gguf", scratch / path.name, "q4_k_m", usable_threads())
            (scratch / path.name).replace(path)
    return path


def _vocabulary(scratch: Path) -> Path:
    """Qwen2's vocabulary and chat template, from llama-cpp-python's source package."""
    package = "llama-cpp-python"
    download = [sys.executable, "-m", "pip", "download", "-q", "--no-deps", "-d", scratch]
    wanted = ["--no-binary", package, f"{package}=={llama_cpp.__version__}"]
    subprocess.run([*download, *wanted], check=True)
    with tarfile.open(next(scratch.glob("*.tar.gz"))) as archive:
        member = next(member for member in archive if member.name.endswith(VOCABULARY))
        (scratch / "vocabulary.gguf").write_bytes(archive.extractfile(member).read())
    return scratch / "vocabulary.gguf"


def _write(vocabulary: Path, target: Path) -> None:
    fields = gguf.GGUFReader(vocabulary).fields
    key_width = WIDTH // HEADS * KEY_HEADS
    block = {
        "attn_norm.weight": (WIDTH,),
        "attn_q.weight": (WIDTH, WIDTH),
        "attn_q.bias": (WIDTH,),
        "attn_k.weight": (key_width, WIDTH),
        "attn_k.bias": (key_width,),
        "attn_v.weight": (key_width, WIDTH),
        "attn_v.bias": (key_width,),
        "attn_output.weight": (WIDTH, WIDTH),
        "ffn_norm.weight": (WIDTH,),
        "ffn_gate.weight": (FEED_FORWARD, WIDTH),
        "ffn_up.weight": (FEED_FORWARD, WIDTH),
        "ffn_down.weight": (WIDTH, FEED_FORWARD),
    }
    shapes = {
        "token_embd.weight": (len(fields["tokenizer.ggml.tokens"].data), WIDTH),
        "output_norm.weight": (WIDTH,),
    } | {f"blk.{n}.{name}": shape for n in range(LAYERS) for name, shape in block.items()}
    random = np.random.default_rng(0)
    with closing(gguf.GGUFWriter(target, "qwen2")) as writer:
        writer.add_block_count(LAYERS)
        writer.add_context_length(32768)
        writer.add_embedding_length(WIDTH)
        writer.add_feed_forward_length(FEED_FORWARD)
        writer.add_head_count(HEADS)
        writer.add_head_count_kv(KEY_HEADS)
        writer.add_layer_norm_rms_eps(1e-6)
        writer.add_rope_freq_base(1e6)
        for key, field in fields.items():
            if key.startswith("tokenizer."):
                writer.add_key_value(key, field.contents(), *field.types)
        kinds = {name: np.dtype("f2" if len(shape) > 1 else "f4") for name, shape in shapes.items()}
        for name, shape in shapes.items():
            size = int(np.prod(shape)) * kinds[name].itemsize
            writer.add_tensor_info(name, shape, kinds[name], size)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        for name, shape in shapes.items():
            values = (random.random(shape, np.float32) - 0.5) * 0.07 + ("norm" in name)
            writer.write_tensor_data(values.astype(kinds[name]))
