"""Reference values come from transformers 5.27 with torch 2.13, in float32."""

import json
from pathlib import Path

import numpy as np
import pytest

from scorer.errors import AxyError
from scorer.models.gguf import open_model
from scorer.models.messages import Message
from tests.support.models import GPT2, TINY, local, random_checkpoint

TEXT = (
    "부가세 신고는 2026년 1월 25일까지예요.\n\n"
    "  It's due in   January, and the capital of France is"
)
PUBLISHED = {
    TINY: (63, 79223, {7042: 15.71, 216: 13.082, 260: 12.979, 256: 12.852, 20000: -4.803}),
    GPT2: (59, 89185, {6342: -127.152, 220: -127.408, 262: -127.802, 20000: -137.881}),
}
LLAMA3 = {
    "rope_type": "llama3",
    "factor": 8.0,
    "low_freq_factor": 1.0,
    "high_freq_factor": 4.0,
    "original_max_position_embeddings": 64,
}
RANDOM = {
    "llama": ({"rope_scaling": LLAMA3}, [-2.134, -0.938, 1.339, 0.803, -3.273, -0.23]),
    "mistral": (
        {"rope_scaling": {"rope_type": "linear", "factor": 2.0}},
        [-2.094, -0.523, 1.722, 0.929, 0.273, 2.538],
    ),
    "qwen2": ({}, [1.91, 1.286, -0.749, 1.367, 2.01, 0.141]),
    "qwen3": ({"head_dim": 32}, [4.617, 0.114, -1.366, 0.019, 0.64, 1.783]),
}


@pytest.mark.parametrize("name", PUBLISHED)
def test_published_models_give_the_reference_tokens_and_logits(name):
    count, total, reference = PUBLISHED[name]
    with open_model(local(name, layout="original"), Path()) as model:
        tokens = model.vocabulary.raw(TEXT)
        logits = model.tree.after(tokens)
    assert (len(tokens), tokens.sum()) == (count, total)
    assert logits[list(reference)] == pytest.approx(list(reference.values()), abs=0.15)


def test_the_chat_template_gives_the_reference_tokens():
    with open_model(local(), Path()) as model:
        tokens = model.chat.tokens([Message("user", "\n세금?")], "Be brief.")
    system, reply = [1, 9690, 198, 6077, 5453, 30, 2, 198], [1, 520, 9531, 198]
    user = [1, 4093, 198, 198, 183, 222, 133, 181, 133, 226, 47, 2, 198]
    assert tokens.tolist() == system + user + reply


@pytest.mark.parametrize("kind", RANDOM)
def test_each_architecture_gives_the_reference_logits(kind, tmp_path, empty_cache):
    config, reference = RANDOM[kind]
    random_checkpoint(tmp_path / "checkpoint", kind, **config)
    with open_model(local("checkpoint", layout="f32"), tmp_path) as model:
        logits = model.tree.after(np.arange(100, dtype=np.int32))
    assert logits[:6] == pytest.approx(reference, abs=0.02)


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ({"model_type": "bert"}, "its type is bert"),
        ({"rope_scaling": {"rope_type": "yarn"}}, "scaled by 'yarn'"),
        ({"num_hidden_layers": 1}, "model.layers.1."),
    ],
)
def test_a_checkpoint_that_would_come_out_wrong_is_refused(config, cause, tmp_path, empty_cache):
    file = random_checkpoint(tmp_path / "checkpoint", "llama") / "config.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | config))
    with pytest.raises(AxyError, match=cause):
        open_model(local("checkpoint"), tmp_path)
    assert not [*empty_cache.rglob("*.gguf"), *empty_cache.rglob("*.part")]


def test_a_truncated_checkpoint_is_refused(tmp_path, empty_cache):
    file = random_checkpoint(tmp_path / "checkpoint", "llama") / "model.safetensors"
    file.write_bytes(file.read_bytes()[:-100])
    with pytest.raises(AxyError, match="cut short"):
        open_model(local("checkpoint"), tmp_path)
