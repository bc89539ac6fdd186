import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from scorer.models.gguf import open_model
from scorer.models.gguf.model import Sampler
from scorer.models.messages import Message, Request
from tests.support.models import local

ASK = Request((Message("user", "What is the capital of France?"),), max_tokens=20)


def test_a_real_model_answers_ends_its_turn_and_stops_where_told():
    with open_model(local(), Path()) as model:
        reply = model.complete(ASK)
        stopped = model.generate(model.chat.tokens(ASK.messages), ASK, stop="of France")
    assert (reply.text, reply.cut_off) == ("The capital of France is Paris.", False)
    assert reply.usage.output_tokens == 7
    assert (stopped.text, stopped.finish_reason) == ("The capital ", "stop")


def test_a_recorded_seed_gives_the_reply_again(load):
    model, request = load(), replace(ASK, temperature=0.7)
    first, other = (model.complete(replace(request, seed=seed)) for seed in (1, 2))
    assert first.text != other.text
    assert model.complete(replace(request, seed=first.seed)).text == first.text
    assert model.complete(request).seed is not None


def test_draws_follow_the_softmax_at_the_temperature(load):
    sampler = Sampler(load().vocabulary, 0.5, 0, None)
    logits = np.log(np.array([1, 2, 3], np.float32))
    counts = np.bincount([sampler.draw(logits) for _ in range(4000)])
    assert counts / 4000 == pytest.approx(np.array([1, 4, 9]) / 14, abs=0.03)


def test_even_a_random_model_keeps_to_the_schema_and_its_order(load):
    properties = {"why": {"type": "string", "maxLength": 5}, "level": {"enum": [1, 2, 3]}}
    schema = {"type": "object", "properties": properties, "required": list(properties)}
    model = load()
    for seed in range(5):
        request = replace(ASK, schema=schema, max_tokens=200, temperature=1.0, seed=seed)
        verdict = json.loads(model.complete(request).text, strict=False)
        assert list(verdict) == ["why", "level"]
        assert verdict["level"] in (1, 2, 3)


def test_limits_are_reported(load):
    reply = load().complete(replace(ASK, max_tokens=2))
    assert (reply.cut_off, reply.finish_reason) == (True, "length")
    assert "too long" in load(max_position_embeddings=16).complete(ASK).reason
    picture = Request((Message("user", "Look.", (("image/png", b""),)),))
    assert "images" in load().complete(picture).reason
