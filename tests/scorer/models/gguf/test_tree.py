import threading
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from scipy.special import softmax

from scorer.errors import AxyError
from scorer.models.gguf import open_model, tree
from scorer.models.gguf.choices import Query
from scorer.models.gguf.native import Context, TokenBatch
from scorer.models.gguf.tokenizer import join
from scorer.models.messages import Message
from tests.support.models import local, random_gguf

# Batch shape changes the order of sums in the 16-bit attention cache, so results are not bit-exact.
TOLERANCE = 0.02


def alone(model, tokens):
    """The next token's probabilities from a fresh context, with no tree."""
    with closing(Context(model.weights, len(tokens), max(len(tokens), 32))) as context:
        positions = np.arange(len(tokens))
        context.decode(TokenBatch(tokens, positions, wants_logits=positions == positions[-1]))
        return softmax(context.logits(len(tokens) - 1).astype(float))


def test_the_tree_matches_each_prompt_alone_on_a_real_model():
    turns = [
        f"Question: {question}\nAnswer: {answer}"
        for question in ("What is 2+2?", "수도는?")
        for answer in ("It is 4.", "서울")
    ]
    suffixes, digits = ["Accuracy: ", "Style, from 1 to 5: "], list("12345")
    with open_model(local(), Path()) as model:
        prompts = [model.chat.tokens([Message("user", turn)], "Grade it.") for turn in turns]
        forks = [model.fork(digits, suffix) for suffix in suffixes]
        read = dict(model.read(Query(i, prompt, forks) for i, prompt in enumerate(prompts)))
        levels = [model.vocabulary.plain(digit)[0] for digit in digits]
        for index, prompt in enumerate(prompts):
            for suffix, probabilities in zip(suffixes, read[index], strict=True):
                expected = alone(model, join(prompt, model.vocabulary.plain(suffix)))[levels]
                assert probabilities == pytest.approx(expected / expected.sum(), abs=TOLERANCE)


@pytest.mark.parametrize("kind", ["llama", "hybrid", "sliding"])
@pytest.mark.parametrize(
    "shape",
    [
        tree.BatchShape(384, 256, 64),
        tree.BatchShape(4096, 2048, 128),
        tree.BatchShape(fill=20, step=64, leaves=3),
    ],
)
def test_any_sequences_in_any_batches_match_each_alone(load, shape, kind):
    model = load(kind=kind)
    model.tree.shape = shape
    random = np.random.default_rng(1)
    sequences = [join([5])]
    for _ in range(60):  # Repeats, prefixes, extensions and strangers.
        earlier = sequences[random.integers(len(sequences))]
        kept = earlier[: random.choice([0, len(earlier), random.integers(len(earlier) + 1)])]
        added = random.integers(250, 260, random.choice([0, 1, 40]) if len(kept) else 3)
        sequences.append(join(kept, added))
    groups = [[(tokens, softmax) for tokens in sequences[i : i + 4]] for i in range(0, 61, 4)]
    for tokens, probabilities in zip(sequences, model.tree.evaluate(groups), strict=True):
        assert probabilities == pytest.approx(alone(model, tokens), abs=TOLERANCE)


def test_shared_prefixes_are_evaluated_once_across_batches(load):
    model = load()
    rubric, forks = [7] * 300, [model.fork(["1", "2"], suffix) for suffix in ("x", "y", "z")]
    prompts = [join(rubric, [q] * 50, [a] * 200) for a in range(10, 20) for q in (1, 2)]
    assert len(list(model.read(Query(None, prompt, forks) for prompt in prompts))) == 20
    assert model.tree.evaluated == 300 + 2 * 50 + 20 * (200 + 3)


def test_a_hybrid_model_evaluates_a_prompt_once_for_all_its_forks(load):
    model = load(kind="hybrid")
    forks = [model.fork(["1", "2"], suffix) for suffix in ("x", "y", "z")]
    list(model.read([Query(None, join([7] * 300), forks)]))
    assert (model.weights.is_recurrent, model.tree.evaluated) == (True, 303)


def test_results_arrive_before_the_work_is_done(load):
    model = load()
    fork = model.fork(["1", "2"])
    next(model.read(Query(None, join([n] * 400), [fork]) for n in range(50)))
    assert 400 <= model.tree.evaluated < model.tree.shape.fill + 400


@pytest.mark.parametrize("count", [3, 40, 300])
def test_two_threads_read_the_same_as_one(load, count):
    one, two = load(), load(threads=2)
    forks = [one.fork(["1", "2"], suffix) for suffix in ("x", "y")]
    queries = [Query(n, join([7] * 30, [n % 5, n // 5] * 10), forks) for n in range(count)]
    expected, read = dict(one.read(queries)), list(two.read(queries))
    assert sorted(key for key, _ in read) == list(range(count))
    for key, probabilities in read:
        assert np.array(probabilities) == pytest.approx(np.array(expected[key]), abs=TOLERANCE)


def test_a_model_can_be_closed_while_its_threads_are_reading(tmp_path, empty_cache):
    before = set(threading.enumerate())
    with open_model(local(random_gguf(tmp_path / "a.gguf"), threads=2), tmp_path) as model:
        fork = model.fork(["1", "2"])
        reading = model.read(Query(n, join([n] * 3000), [fork]) for n in range(50))
        next(reading)
    assert set(threading.enumerate()) <= before


def test_choices_of_several_tokens_one_beginning_another(load):
    model = load()
    prompt, plain = model.vocabulary.raw("Rate it"), model.vocabulary.plain
    choices = [str(level) for level in range(1, 22)]
    [(_, [read])] = model.read([Query(None, prompt, [model.fork(choices, ": ")])])
    stem = join(prompt, plain(": ", continues=True))
    first = alone(model, stem)
    expected = {digit: first[ord(digit)] for digit in "123456789"}
    for tens in "12":
        second = alone(model, join(stem, [ord(tens)]))
        longer = {c: first[ord(tens)] * second[ord(c[1])] for c in choices[9:] if c[0] == tens}
        expected |= longer | {tens: first[ord(tens)] - sum(longer.values())}
    weights = np.array([expected[choice] for choice in choices])
    assert read == pytest.approx(weights / weights.sum(), rel=0.05)
    with pytest.raises(AxyError, match="cannot tell"):
        model.fork(["1", "1"])


def test_the_context_grows_to_the_models_limit_and_nothing_is_cut(load):
    model = load(max_position_embeddings=4000)
    fork = model.fork(["1", "2"])
    prompts = {n: join([n % 7], np.arange(n - 1) % 200) for n in (10, 4000, 4001)}
    read = dict(model.read(Query(n, prompt, [fork]) for n, prompt in prompts.items()))
    expected = alone(model, prompts[4000])[[ord("1"), ord("2")]]
    assert read[4000][0] == pytest.approx(expected / expected.sum(), abs=TOLERANCE)
    assert read[4001].reason == "too long: the prompt has 4,001 tokens and the model reads 4,000"
