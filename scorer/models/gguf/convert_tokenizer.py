"""A checkpoint's tokenizer.json and chat template, as GGUF metadata."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
from gguf import TokenType

Json = dict[str, Any]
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
