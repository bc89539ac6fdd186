"""Exam prompts put to a local model: the letters' logits compared, or a reply generated."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache
from string import ascii_uppercase as LETTERS
from typing import TYPE_CHECKING

from scorer.exams.prompts import ExamPrompt
from scorer.magazine.connection import Connection
from scorer.models.messages import Failure, Message, Reply, Request
from scorer.models.runner import Runner

if TYPE_CHECKING:
    from scorer.models.gguf.model import LocalModel
    from scorer.models.gguf.native import Tokens

# What a model may write, unless its connection sets `max_tokens`.
DIRECT_TOKENS, REASONED_TOKENS = 48, 1024
# Rounding GPT-2 to bf16 moves the gap between two letters' logits by less, 19 times in 20.
CLOSE_CALL = 1 / 16


Replies = Iterator[tuple[str, Reply | Failure]]


def compare_letters(
    prompts: Mapping[str, ExamPrompt], connection: Connection, runner: Runner
) -> Replies:
    """The likeliest letter after each prompt.

    Where the weights were rounded to bf16 for speed, close calls are settled in f16.
    """
    close: dict[str, ExamPrompt] = {}

    def likeliest(model: "LocalModel") -> Replies:
        from scorer.models.gguf.choices import Query

        converted = connection.layout == "auto" and model.path != model.source.path
        rounded = converted and model.provenance["layout"] == "bf16"
        letters = cache(lambda count: model.fork([f" {letter}" for letter in LETTERS[:count]]))

        def query(key: str, prompt: ExamPrompt) -> Query[tuple[str, bool]]:
            fork, tokens = letters(prompt.choices), model.vocabulary.raw(prompt.text)
            kept = _end_of(model, tokens, model.context_limit - fork.length)
            return Query((key, len(kept) < len(tokens)), kept, [fork])

        for (key, truncated), read in model.read(query(*pair) for pair in prompts.items()):
            if isinstance(read, Failure):
                yield key, read
                continue
            second, first = sorted(read[0])[-2:]
            if rounded and first < second * math.exp(CLOSE_CALL):
                close[key] = prompts[key]
            else:
                letter = LETTERS[read[0].argmax()]
                yield key, Reply(letter, truncated=truncated, provenance=model.provenance)

    yield from runner.with_local_model(connection, prompts, likeliest)
    if close:
        yield from compare_letters(close, connection.replace(layout="f16"), runner)


def generate(
    prompts: Mapping[str, ExamPrompt], connection: Connection, runner: Runner, reasoned: bool
) -> Replies:
    """Greedy replies, in the model's chat template if it has one."""
    most = connection.max_tokens or (REASONED_TOKENS if reasoned else DIRECT_TOKENS)

    def replies(model: "LocalModel") -> Replies:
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
            if isinstance(reply, Reply):
                reply = replace(reply, truncated=len(kept) < len(tokens))
            yield key, reply

    return runner.with_local_model(connection, prompts, replies)


def _end_of(model: "LocalModel", tokens: "Tokens", room: int) -> "Tokens":
    """The last tokens that fit, led by the opening token of a model that needs one."""
    kept, opening = tokens[-room:].copy(), model.vocabulary.opening
    kept[: len(opening)] = opening
    return kept
