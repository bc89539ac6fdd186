"""Real local models for tests. They are downloaded and converted once, into the user's cache."""

import json
from functools import cache
from pathlib import Path

import gguf
import numpy as np
from safetensors.numpy import save_file

from scorer.magazine.connection import JudgeSettings
from scorer.models.gguf.convert import add_tokenizer, convert
from scorer.models.gguf.files import TINY, fetch_source

GPT2 = "openai-community/gpt2"
TEMPLATE = (
    "{{ bos_token }}{% for m in messages %}<|turn|>{{ m.role }}\n{{ m.content }}</s>{% endfor %}"
    "<|turn|>assistant\n"
)


def local(model=TINY, **keys):
    """A connection to a local model, which also serves as a judge."""
    return JudgeSettings(kind="gguf", model=str(model), **keys)


@cache
def gguf_path(model=TINY):
    return fetch_source(local(model), Path()).path


def random_checkpoint(folder, kind, template=None, marks=(), **config):
    """A two-block Llama-family checkpoint with seeded weights, which spells text byte by byte."""
    width, heads, key_heads, inner = 64, 4, 2, 96
    head = config.get("head_dim", width // heads)
    letters = [f"<0x{byte:02X}>" for byte in range(256)] + ["▁", "a", "b", "ab", "▁ab"]
    added = {"<s>": True, "</s>": True, "<|turn|>": True, "<think>": False, "</think>": False}
    added |= dict.fromkeys(marks, True)
    size = len(letters) + len(added)
    block = {
        "input_layernorm.weight": (width,),
        "post_attention_layernorm.weight": (width,),
        "self_attn.q_proj.weight": (heads * head, width),
        "self_attn.k_proj.weight": (key_heads * head, width),
        "self_attn.v_proj.weight": (key_heads * head, width),
        "self_attn.o_proj.weight": (width, heads * head),
        "mlp.gate_proj.weight": (inner, width),
        "mlp.up_proj.weight": (inner, width),
        "mlp.down_proj.weight": (width, inner),
    }
    if kind == "qwen2":
        block |= {
            f"self_attn.{p}_proj.bias": block[f"self_attn.{p}_proj.weight"][:1] for p in "qkv"
        }
    if kind == "qwen3":
        block |= {f"self_attn.{p}_norm.weight": (head,) for p in "qk"}
    shapes = {
        "model.embed_tokens.weight": (size, width),
        "model.norm.weight": (width,),
        "lm_head.weight": (size, width),
    } | {f"model.layers.{n}.{name}": shape for n in range(2) for name, shape in block.items()}
    random = np.random.RandomState(0)  # This generator's stream is frozen.
    tensors = {
        name: (random.normal("norm" in name, 0.2, shape)).astype(np.float16)
        for name, shape in shapes.items()
    }
    files = {
        "config.json": {
            "model_type": kind,
            "vocab_size": size,
            "hidden_size": width,
            "intermediate_size": inner,
            "num_hidden_layers": 2,
            "num_attention_heads": heads,
            "num_key_value_heads": key_heads,
            "max_position_embeddings": 16384,
            "rms_norm_eps": 1e-5,
            "rope_theta": 10000.0,
            "tie_word_embeddings": False,
        }
        | config,
        "tokenizer.json": {
            "model": {
                "byte_fallback": True,
                "vocab": {text: index for index, text in enumerate(letters)},
                "merges": [["a", "b"], ["▁", "ab"]],
            },
            "added_tokens": [
                {"id": index, "content": text, "special": special}
                for index, (text, special) in enumerate(added.items(), len(letters))
            ],
            "post_processor": {"single": [{"SpecialToken": {"id": "<s>"}}]},
        },
        "tokenizer_config.json": {
            "bos_token": "<s>",
            "eos_token": "</s>",
            "chat_template": template or TEMPLATE,
        },
    }
    folder.mkdir(parents=True, exist_ok=True)
    save_file(tensors, folder / "model.safetensors")
    for name, content in files.items():
        (folder / name).write_text(json.dumps(content))
    return folder


def random_gguf(path, kind="llama", **options):
    """A model that loads in milliseconds, for tests that need no sense from it."""
    checkpoint = random_checkpoint(path.with_suffix(".checkpoint"), kind, **options)
    if kind in ("hybrid", "sliding"):
        _write_unusual(path, checkpoint, kind == "hybrid")
    else:
        convert(checkpoint, path, path.name)
    return path


def _write_unusual(path, checkpoint, hybrid):
    """LFM2, whose first block is recurrent, or Gemma 3 with a window of 16 tokens."""
    square, vector = (64, 64), (64,)
    shared = {"attn_norm": vector, "ffn_norm": vector}
    shared |= dict.fromkeys(["ffn_gate", "ffn_up", "ffn_down"], square)
    attention = shared | dict.fromkeys(["attn_q", "attn_k", "attn_v", "attn_output"], square)
    attention |= {"attn_q_norm": (32,), "attn_k_norm": (32,)}
    writer = gguf.GGUFWriter(path, "lfm2" if hybrid else "gemma3")
    if hybrid:
        convolution = {"conv": (64, 3), "in_proj": (192, 64), "out_proj": square}
        blocks = [shared | {f"shortconv.{k}": shape for k, shape in convolution.items()}, attention]
        writer.add_head_count_kv([0, 2])
        writer.add_shortconv_l_cache(3)
    else:
        blocks = [attention | {"post_attention_norm": vector, "post_ffw_norm": vector}] * 6
        writer.add_sliding_window(16)
    add_tokenizer(writer, checkpoint, {}, 266)
    writer.add_block_count(len(blocks))
    writer.add_context_length(16384)
    writer.add_embedding_length(64)
    writer.add_feed_forward_length(64)
    writer.add_head_count(2)
    writer.add_layer_norm_rms_eps(1e-5)
    shapes = {"token_embd": (266, 64), "token_embd_norm" if hybrid else "output_norm": vector}
    shapes |= {
        f"blk.{n}.{k}": shape for n, block in enumerate(blocks) for k, shape in block.items()
    }
    random = np.random.RandomState(0)
    for name, shape in shapes.items():
        writer.add_tensor(f"{name}.weight", random.normal("norm" in name, 0.2, shape).astype("f4"))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
