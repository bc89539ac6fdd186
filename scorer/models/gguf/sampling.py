"""Drawing tokens at a temperature, within a JSON Schema if one is given."""

import ctypes
import json
from collections.abc import Mapping
from typing import Any

import llama_cpp
import numpy as np
from llama_cpp.llama_grammar import json_schema_to_gbnf

from scorer.errors import AxyError
from scorer.models.gguf import library
from scorer.models.gguf.native import Logits
from scorer.models.gguf.vocabulary import Vocabulary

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
                raise AxyError(f"The reply's schema gives no grammar: {library.complaint()}")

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
