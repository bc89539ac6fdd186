"""Exam prompts put to a local model: the letters' logits compared, or a reply generated."""

from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from string import ascii_uppercase as LETTERS

import numpy as np

from scorer.exams.prompts import Outcome, Prompt
from scorer.magazine.connection import Connection
from scorer.models.gguf import open_model
from scorer.models.gguf.choices import Query
from scorer.models.gguf.model import LocalModel
from scorer.models.gguf.native import Tokens
from scorer.models.messages import Failure, Message, Reply, Request

# What a model may write, unless its connection sets `max_tokens`.
DIRECT_TOKENS, REASONED_TOKENS = 48, 1024
# Rounding GPT-2 to bf16 moves the gap between two letters' logits by less, 19 times in 20.
CLOSE_CALL = 1 / 16


def compare_letters(
    prompts: Mapping[str, Prompt], connection: Connection, root: Path
) -> Iterator[Outcome]:
    """The likeliest letter after each prompt.

    Where the weights were rounded to bf16 for speed, close calls are settled in f16.
    """
    close = {}
    with open_model(connection, root) as model:
        converted = connection.layout == "auto" and model.path != model.source.path
        rounded = converted and model.provenance["layout"] == "bf16"
        for outcome, is_close in _likeliest(model, prompts):
            if rounded and is_close:
                close[outcome.key] = prompts[outcome.key]
            else:
                yield outcome
    if close:
        yield from compare_letters(close, connection.replace(layout="f16"), root)


def _likeliest(model: LocalModel, prompts: Mapping[str, Prompt]) -> Iterator[tuple[Outcome, bool]]:
    letters = cache(lambda count: model.fork([f" {letter}" for letter in LETTERS[:count]]))

    def query(key: str, prompt: Prompt) -> Query[tuple[str, bool]]:
        fork, tokens = letters(prompt.choices), model.vocabulary.raw(prompt.text)
        kept = _end_of(model, tokens, model.context_limit - fork.length)
        return Query((key, len(kept) < len(tokens)), kept, [fork])

    for (key, truncated), read in model.read(query(*pair) for pair in prompts.items()):
        if isinstance(read, Failure):
            yield Outcome(key, read), False
        else:
            second, first = np.sort(read[0])[-2:]
            reply = Reply(LETTERS[read[0].argmax()], provenance=model.provenance)
            yield Outcome(key, reply, truncated), first < second * np.exp(CLOSE_CALL)


def generate(
    prompts: Mapping[str, Prompt], connection: Connection, root: Path, reasoned: bool
) -> Iterator[Outcome]:
    """Greedy replies, in the model's chat template if it has one."""
    most = connection.max_tokens or (REASONED_TOKENS if reasoned else DIRECT_TOKENS)
    with open_model(connection, root) as model:
        room = model.context_limit - min(most, model.context_limit // 4)
        for key, prompt in prompts.items():
            if model.has_template:
                tokens = model.chat.tokens([Message("user", prompt.text)], thinking=reasoned)
            else:
                tokens = model.vocabulary.raw(prompt.text)
            kept = _end_of(model, tokens, room)
            # A base model would go on to make up the next question.
            stop = "" if model.has_template else "\n\n"
            reply = model.generate(kept, Request((), max_tokens=most), stop)
            yield Outcome(key, reply, truncated=len(kept) < len(tokens))


def _end_of(model: LocalModel, tokens: Tokens, room: int) -> Tokens:
    """The last tokens that fit, led by the opening token of a model that needs one."""
    kept, opening = tokens[-room:].copy(), model.vocabulary.opening
    kept[: len(opening)] = opening
    return kept
