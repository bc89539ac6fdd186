"""A loaded local model, which reads the probabilities of choices and generates text."""

import ctypes
import json
import secrets
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, Self

import llama_cpp
import numpy as np
from llama_cpp.llama_grammar import json_schema_to_gbnf

from scorer.errors import AxyError
from scorer.magazine.connection import Connection
from scorer.magazine.records import Usage
from scorer.models.gguf import hardware, native
from scorer.models.gguf.choices import (
    NOT_NUMBERS,
    Answered,
    ChoiceReader,
    Fork,
    K,
    Query,
    too_long,
)
from scorer.models.gguf.files import fetch_source
from scorer.models.gguf.native import Logits, Tokens, Weights, read_header
from scorer.models.gguf.tokenizer import Chat, Vocabulary, join
from scorer.models.gguf.tree import PrefixTree
from scorer.models.http.endpoint import max_tokens
from scorer.models.messages import Failure, Reply, Request
from scorer.thinking import awaited_closing, thought_opened_by

# Bytes a token of an attention cache that is small enough to keep two of.
SMALL_CACHE = 40 << 10


class LocalModel:
    def __init__(self, connection: Connection, root: Path) -> None:
        self._connection = connection
        self.source = fetch_source(connection, root)
        header = read_header(self.source.parts)
        threads = connection.threads or hardware.usable_threads()
        gpus = hardware.gpus() if connection.gpu_layers != 0 else []
        layers = hardware.offloaded_layers(connection.gpu_layers, header, gpus)
        layout, features = connection.layout.lower(), hardware.cpu_features()
        if layout == "auto" and not gpus:
            layout = hardware.fastest_on_cpu(header, features, hardware.usable_memory())
        layout = header.layout if layout in ("auto", hardware.ORIGINAL) else layout
        self.path = hardware.in_layout(self.source, header, layout, threads)
        repack = hardware.should_repack(layout, features)
        if connection.gpu_layers == "auto":
            self.weights = hardware.load_what_fits(self.path, header, layers, threads, repack)
        else:
            self.weights = Weights(self.path, layers, threads, repack)
        layers = self.weights.gpu_layers
        offload = f"{', '.join(gpu.name for gpu in gpus)} ({layers} of {header.blocks + 1} layers)"
        self.provenance = {
            "model_sha256": self.source.sha256,
            "layout": layout,
            "device": offload if layers else "cpu",
        }
        self.context_limit = self.weights.context_limit
        self.vocabulary = Vocabulary(self.weights.pointer)
        stored = llama_cpp.llama_model_chat_template(self.weights.pointer, None)
        self.has_template = bool(stored)
        template = stored.decode(errors="replace") if stored else None
        self.chat = Chat(template, self.vocabulary, connection.parameters)
        self.tree = PrefixTree(self.weights, threads)
        halves = []
        if not layers and threads > 1 and header.cache_per_token <= SMALL_CACHE:
            halves = [PrefixTree(self.weights, (threads + n) // 2) for n in (0, 1)]
        self._choices = ChoiceReader(self.tree, halves, self.context_limit)

    def fork(self, choices: Sequence[str], suffix: str = "") -> Fork:
        """Choices to read after a prompt and this suffix. Make it once for all prompts."""
        return Fork(self.vocabulary, choices, suffix)

    def read(self, queries: Iterable[Query[K]]) -> Answered[K]:
        """Each query's key with its forks' probabilities, in the order that they arrive."""
        return self._choices.read(queries)

    def complete(self, request: Request) -> Reply | Failure:
        if any(message.images for message in request.messages):
            return Failure("a local model cannot read images")
        # A schema leaves no room for a thought before the reply.
        thinking = request.schema is None
        return self.generate(self.chat.tokens(request.messages, request.system, thinking), request)

    def generate(self, prompt: Tokens, request: Request, stop: str = "") -> Reply | Failure:
        """Continue a prompt until `stop`, under the request's settings but not its messages."""
        if len(prompt) >= self.context_limit:
            return too_long(len(prompt), self.context_limit)
        start = time.perf_counter()
        wanted = max_tokens(self._connection, request.max_tokens)
        allowed = min(wanted, self.context_limit - len(prompt))
        temperature = request.temperature or 0.0
        seed = secrets.randbits(31) if request.seed is None else request.seed
        # A template may open the thought itself, which would hide that the reply begins with one.
        opened = thought_opened_by(self.vocabulary.text(prompt[-32:]))
        written: list[int] = []
        with closing(Sampler(self.vocabulary, temperature, seed, request.schema)) as sampler:
            while len(written) < allowed:
                logits = self.tree.after(join(prompt, written))
                if not np.isfinite(logits.max()):
                    return NOT_NUMBERS
                if self._ends_reply(token := sampler.draw(logits), opened, written):
                    break
                written.append(token)
                if stop and stop in self.vocabulary.text(written[-len(stop.encode()) :]):
                    break
        text = self.vocabulary.text(written)
        stopped = bool(stop) and stop in text
        cut_off = len(written) == allowed and not stopped
        seconds = round(time.perf_counter() - start, 3)
        return Reply(
            text=opened + (text.partition(stop)[0] if stopped else text),
            finish_reason="length" if cut_off else "stop",
            cut_off=cut_off,
            applied_temperature=temperature,
            seed=seed if temperature else request.seed,
            usage=Usage(input_tokens=len(prompt), output_tokens=len(written), seconds=seconds),
            provenance=self.provenance,
        )

    def _ends_reply(self, token: int, opened: str, written: list[int]) -> bool:
        """Some models close a thought with the token that also ends their turn."""
        text = self.vocabulary.text
        if not self.vocabulary.ends_turn(token):
            return False
        return text([token]) != awaited_closing(opened + text(written))

    def close(self) -> None:
        self._choices.close()
        self.tree.close()
        self.weights.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()


_CANDIDATE = np.dtype([("id", np.int32), ("logit", np.float32), ("p", np.float32)])
# The grammar is slow to ask about every token, so the best few are tried first.
SHORTLISTS = (1, 256)


class Sampler:
    def __init__(
        self,
        vocabulary: Vocabulary,
        temperature: float,
        seed: int,
        schema: Mapping[str, Any] | None,
    ) -> None:
        self._temperature = temperature
        self._random = np.random.default_rng(seed % 2**64)
        self._grammar = None
        if schema is not None:
            rules = json_schema_to_gbnf(json.dumps(schema)).encode()
            self._grammar = llama_cpp.llama_sampler_init_grammar(vocabulary.pointer, rules, b"root")
            if not self._grammar:
                raise AxyError(f"The reply's schema gives no grammar: {native.logged_error()}")

    def draw(self, logits: Logits) -> int:
        # The best token after Gumbel noise is a draw from the softmax, over any subset too.
        scores = logits
        if self._temperature > 0:
            noise = -np.log(self._random.standard_exponential(len(logits), np.float32) + 1e-30)
            scores = logits + self._temperature * noise
        if not self._grammar:
            return int(scores.argmax())
        for count in (*SHORTLISTS, len(scores)):
            count = min(count, len(scores))
            candidates = np.zeros(count, _CANDIDATE)
            candidates["id"] = np.argpartition(scores, -count)[-count:]
            candidates["logit"] = scores[candidates["id"]]
            data = candidates.ctypes.data_as(llama_cpp.llama_token_data_p)
            array = llama_cpp.llama_token_data_array(data, count, -1, False)
            llama_cpp.llama_sampler_apply(self._grammar, ctypes.byref(array))
            best = candidates[candidates["logit"].argmax()]
            if np.isfinite(best["logit"]):
                llama_cpp.llama_sampler_accept(self._grammar, int(best["id"]))
                return int(best["id"])
        raise AxyError("No token of this model continues the reply within its schema")

    def close(self) -> None:
        if self._grammar:
            llama_cpp.llama_sampler_free(self._grammar)
