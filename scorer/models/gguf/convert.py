"""Llama-family and GPT-2 checkpoints, from safetensors to GGUF, one tensor in memory at a time."""

import json
import math
import re
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from gguf import GGMLQuantizationType as Type
from gguf import TokenType
from gguf.utility import LocalTensor, SafetensorsLocal
from numpy.typing import NDArray

from scorer.errors import AxyError

Json = dict[str, Any]
ARCHITECTURES = {
    "llama": gguf.MODEL_ARCH.LLAMA,
    "mistral": gguf.MODEL_ARCH.LLAMA,
    "qwen2": gguf.MODEL_ARCH.QWEN2,
    "qwen3": gguf.MODEL_ARCH.QWEN3,
    "gpt2": gguf.MODEL_ARCH.GPT2,
}
# numpy has no bfloat16, so its bits are moved about as integers.
STORAGE = {"F32": "<f4", "F16": "<f2", "BF16": "<u2"}
# Constants that some checkpoints store and llama.cpp computes.
BUFFERS = (".attn.bias", ".attn.masked_bias", ".rotary_emb.inv_freq")
# GPT-2 stores these with rows and columns exchanged.
TRANSPOSED = (".c_attn.weight", ".c_proj.weight", ".c_fc.weight")


@dataclass(frozen=True)
class Tensor:
    stored: LocalTensor
    transposed: bool
    rotary_heads: int
    """The heads whose two halves llama.cpp wants interleaved, or 0."""

    @property
    def shape(self) -> tuple[int, ...]:
        return self.stored.shape[::-1] if self.transposed else self.stored.shape

    @property
    def type(self) -> Type:
        """Matrices keep their precision; llama.cpp needs vectors in float32."""
        return Type[self.stored.dtype] if len(self.shape) > 1 else Type.F32

    def load(self) -> NDArray[Any]:
        values = self.stored.mmap_bytes().view(STORAGE[self.stored.dtype])
        if self.type == Type.F32:
            values = gguf.dequantize(values.view(np.uint8), Type[self.stored.dtype])
        values = values.reshape(self.stored.shape)
        if self.rotary_heads:
            halves = values.reshape(self.rotary_heads, 2, -1, *self.shape[1:])
            values = halves.swapaxes(1, 2).reshape(self.shape)
        return np.ascontiguousarray(values.T if self.transposed else values)


def convert(folder: Path, target: Path, name: str) -> None:
    try:
        _convert(folder, target)
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise AxyError(
            f"Cannot convert {name}: {cause}. Name a GGUF file or a repository of them instead."
        ) from error


def _convert(folder: Path, target: Path) -> None:
    config = json.loads((folder / "config.json").read_bytes())
    if (kind := config["model_type"]) not in ARCHITECTURES:
        raise ValueError(f"its type is {kind}, and axy converts {', '.join(ARCHITECTURES)}")
    architecture = ARCHITECTURES[kind]
    tensors = _tensors(folder, config, architecture)
    with closing(gguf.GGUFWriter(target, gguf.MODEL_ARCH_NAMES[architecture])) as writer:
        computed = _add_gpt2(writer, config) if kind == "gpt2" else _add_llama(writer, config)
        add_tokenizer(writer, folder, config, tensors["token_embd.weight"].shape[0])
        for name, values in computed.items():
            writer.add_tensor_info(name, values.shape, values.dtype, values.nbytes)
        for name, tensor in tensors.items():
            storage = np.dtype(STORAGE[tensor.type.name])
            size = math.prod(tensor.shape) * storage.itemsize
            writer.add_tensor_info(name, tensor.shape, storage, size, tensor.type)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        for values in computed.values():
            writer.write_tensor_data(values)
        for tensor in tensors.values():
            writer.write_tensor_data(tensor.load())


def _tensors(folder: Path, config: Json, architecture: gguf.MODEL_ARCH) -> dict[str, Tensor]:
    is_gpt2 = architecture == gguf.MODEL_ARCH.GPT2
    names = gguf.get_tensor_name_map(
        architecture, config["n_layer" if is_gpt2 else "num_hidden_layers"]
    )
    rotary = {}
    if architecture == gguf.MODEL_ARCH.LLAMA:
        rotary = {"attn_q": config["num_attention_heads"], "attn_k": _key_heads(config)}
    tensors = {}
    for file in sorted(folder.glob("model*.safetensors")):
        for key, stored in SafetensorsLocal(file).tensors.items():
            if key.endswith(BUFFERS):
                continue
            if stored.data_range.offset + stored.data_range.size > file.stat().st_size:
                raise ValueError(f"{file.name} is cut short")
            name = names.get_name(key, (".weight", ".bias"))
            if name is None or stored.dtype not in STORAGE:
                raise ValueError(f"its tensor {key} ({stored.dtype}) is of an unknown kind")
            heads = rotary.get(name.split(".")[-2], 0)
            tensors[name] = Tensor(stored, is_gpt2 and key.endswith(TRANSPOSED), heads)
    return tensors


def _key_heads(config: Json) -> int:
    return int(config.get("num_key_value_heads") or config["num_attention_heads"])


def _add_gpt2(writer: gguf.GGUFWriter, config: Json) -> dict[str, NDArray[np.float32]]:
    writer.add_block_count(config["n_layer"])
    writer.add_context_length(config["n_positions"])
    writer.add_embedding_length(config["n_embd"])
    writer.add_feed_forward_length(config.get("n_inner") or 4 * config["n_embd"])
    writer.add_head_count(config["n_head"])
    writer.add_layer_norm_eps(config["layer_norm_epsilon"])
    return {}


def _add_llama(writer: gguf.GGUFWriter, config: Json) -> dict[str, NDArray[np.float32]]:
    """Write the model's shape, and return the tensors that follow from it."""
    head_width = config.get("head_dim") or config["hidden_size"] // config["num_attention_heads"]
    rope = config.get("rope_scaling") or config.get("rope_parameters") or {}
    base = rope.get("rope_theta") or config.get("rope_theta", 10_000)
    context = config["max_position_embeddings"]
    # These architectures attend to everything in llama.cpp, which is right only within the window.
    if config.get("sliding_window") and config.get("use_sliding_window", True):
        context = min(context, config["sliding_window"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(context)
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(_key_heads(config))
    writer.add_key_length(head_width)
    writer.add_value_length(head_width)
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_dimension_count(head_width)
    writer.add_rope_freq_base(base)
    scaling = rope.get("rope_type") or rope.get("type") or "default"
    if scaling == "llama3":
        return {"rope_freqs.weight": _llama3_divisors(rope, base, head_width)}
    if scaling == "linear":
        writer.add_rope_scaling_type(gguf.RopeScalingType.LINEAR)
        writer.add_rope_scaling_factor(rope["factor"])
    elif scaling != "default":
        raise ValueError(f"its positions are scaled by '{scaling}'")
    return {}


def _llama3_divisors(rope: Json, base: float, head_width: int) -> NDArray[np.float32]:
    """Fast rotations stay, slow ones are slowed by `factor`, and those between are blended."""
    frequencies = base ** -(np.arange(0, head_width, 2) / head_width)
    turns = rope["original_max_position_embeddings"] * frequencies / (2 * np.pi)
    band = [rope["low_freq_factor"], rope["high_freq_factor"]]
    return np.asarray(1 / np.interp(turns, band, [1 / rope["factor"], 1]), np.float32)


_BYTE = re.compile(r"<0x[0-9A-F]{2}>")
_WORDS = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|DIGITS"
    r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)
# llama.cpp's name for each way of cutting text into words before bytes are merged.
WORD_SPLITTERS = {
    ("ByteLevel",): "gpt-2",
    ("Digits", "ByteLevel"): "smollm",
    (_WORDS.replace("DIGITS", r"\p{N}{1,3}"), "ByteLevel"): "llama-bpe",
    (_WORDS.replace("DIGITS", r"\p{N}"), "ByteLevel"): "qwen2",
}


def add_tokenizer(writer: gguf.GGUFWriter, folder: Path, config: Json, size: int) -> None:
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    settings = _optional(folder / "tokenizer_config.json")
    model = tokenizer["model"]
    # Embedding tables are often padded past the vocabulary.
    texts, types = [f"[PAD{index}]" for index in range(size)], [TokenType.UNUSED] * size
    for index, text, kind in _tokens(tokenizer):
        if index < size:
            texts[index], types[index] = text, kind
    ids = {text: index for index, text in enumerate(texts)}
    merges = [pair.split(" ") if isinstance(pair, str) else pair for pair in model["merges"]]
    if model.get("byte_fallback"):
        # SentencePiece joins the pair whose result scores highest: the earliest merge.
        ranks = {"".join(pair): rank for rank, pair in reversed(list(enumerate(merges)))}
        writer.add_tokenizer_model("llama")
        writer.add_token_scores([-float(ranks.get(text, len(merges))) for text in texts])
    else:
        writer.add_tokenizer_model("gpt2")
        writer.add_tokenizer_pre(_word_splitter(tokenizer["pre_tokenizer"]))
        writer.add_token_merges([" ".join(pair) for pair in merges])
    writer.add_token_list(texts)
    writer.add_token_types(types)
    for role, add in (("bos", writer.add_bos_token_id), ("eos", writer.add_eos_token_id)):
        named = settings.get(f"{role}_token")
        spelling = named["content"] if isinstance(named, dict) else named or ""
        if known := [ids[spelling]] if spelling in ids else _listed(config.get(f"{role}_token_id")):
            add(known[0])
    stops = _listed(_optional(folder / "generation_config.json").get("eos_token_id"))
    if len(stops) > 1:
        writer.add_eot_token_id(stops[-1])
    writer.add_add_bos_token(_opens_with_bos(tokenizer.get("post_processor") or {}))
    if (file := folder / "chat_template.jinja").exists():
        writer.add_chat_template(file.read_text("utf-8"))
    elif template := settings.get("chat_template"):
        writer.add_chat_template(template)


def _optional(path: Path) -> Json:
    return json.loads(path.read_bytes()) if path.exists() else {}


def _listed(value: int | list[int] | None) -> list[int]:
    return [value] if isinstance(value, int) else value or []


def _tokens(tokenizer: Json) -> Iterator[tuple[int, str, TokenType]]:
    spells_bytes = tokenizer["model"].get("byte_fallback")
    for text, index in tokenizer["model"]["vocab"].items():
        is_byte = spells_bytes and _BYTE.fullmatch(text)
        yield index, text, TokenType.BYTE if is_byte else TokenType.NORMAL
    for added in tokenizer["added_tokens"]:
        kind = TokenType.CONTROL if added["special"] else TokenType.USER_DEFINED
        yield added["id"], added["content"], kind


def _word_splitter(splitter: Json) -> str:
    steps = splitter.get("pretokenizers", [splitter])
    key = tuple(step.get("pattern", {}).get("Regex", step["type"]) for step in steps)
    if key not in WORD_SPLITTERS:
        raise ValueError("its tokenizer cuts words in a way that axy does not know")
    return WORD_SPLITTERS[key]


def _opens_with_bos(processor: Json) -> bool:
    steps = processor.get("processors", [processor])
    return any("SpecialToken" in step["single"][0] for step in steps if "single" in step)
