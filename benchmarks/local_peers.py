"""Judging with llama-cpp-python's `Llama`, as a program that imports nothing of axy's.

It reads one top token for each label after a prompt. Where asked, it writes reasons first, which
is the usual way, and it prints the seconds that all the writing took.
"""

import json
import sys
import time
from itertools import islice
from pathlib import Path

from llama_cpp import Llama

REASON_TOKENS = 190


def judge(
    model: str, threads: int, prompts: list[list[int]], labels: list[list[int]], reasoned: list[int]
) -> float:
    """With flash attention and any GPU. `Llama` reuses a common prefix by itself."""
    cores = {"n_threads": threads, "n_threads_batch": threads}
    llama = Llama(model, n_ctx=8192, n_gpu_layers=-1, flash_attn=True, verbose=False, **cores)
    writing = 0.0
    for index, prompt in enumerate(prompts):
        if index in reasoned:
            reasons = llama.generate(prompt, temp=0)
            first = next(reasons)  # Reading the prompt is not part of the writing.
            start = time.perf_counter()
            prompt = [*prompt, first, *islice(reasons, REASON_TOKENS - 1)]
            writing += time.perf_counter() - start
        for label in labels:
            next(llama.generate(prompt + label, temp=0))
    return writing


if __name__ == "__main__":
    print(judge(**json.loads(Path(sys.argv[1]).read_bytes())))
