"""The usual ways to judge with llama-cpp-python's `Llama`, each given the same prompts as axy."""

from collections.abc import Callable, Sequence
from pathlib import Path

from llama_cpp import Llama

from scorer.models.gguf.hardware import usable_threads

REASON_TOKENS = 190
# Judges one answer, given its prompt and the suffix of each axis as tokens.
Peer = Callable[[list[int], Sequence[list[int]]], object]


def _load(path: Path, **options: object) -> Llama:
    """With flash attention, every core and any GPU. `Llama` reuses a common prefix by itself."""
    threads = usable_threads()
    return Llama(
        str(path),
        n_ctx=8192,
        n_threads=threads,
        n_threads_batch=threads,
        n_gpu_layers=-1,
        flash_attn=True,
        verbose=False,
        **options,
    )


def _next_token(llama: Llama, tokens: list[int]) -> int:
    return next(llama.generate(tokens, temp=0))


def top_token(path: Path) -> Peer:
    """The fastest peer: one token per axis, and no probabilities."""
    llama = _load(path)
    return lambda prompt, suffixes: [_next_token(llama, prompt + suffix) for suffix in suffixes]


def logprobs(path: Path) -> Peer:
    llama = _load(path, logits_all=True)
    return lambda prompt, suffixes: [
        llama.create_completion(prompt + suffix, max_tokens=1, temperature=0, logprobs=5)
        for suffix in suffixes
    ]


def reasons_first(path: Path) -> Peer:
    """The usual way: write reasons, then give the scores."""
    llama = _load(path)

    def judge(prompt: list[int], suffixes: Sequence[list[int]]) -> None:
        written = zip(range(REASON_TOKENS), llama.generate(prompt, temp=0), strict=False)
        tokens = prompt + [token for _, token in written]
        for suffix in suffixes:
            tokens += [*suffix, _next_token(llama, tokens + suffix)]

    return judge
