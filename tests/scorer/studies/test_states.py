from contextlib import closing
from pathlib import Path

import llama_cpp
import numpy as np
import pytest

from scorer.judges.case import Case
from scorer.judges.hidden_states import extract
from scorer.models.gguf import open_model
from scorer.models.gguf.hidden_states import StateReader
from scorer.models.gguf.native import Context, TokenBatch
from scorer.models.messages import Failure
from tests.support.models import local, random_gguf


def test_states_equal_those_of_a_whole_pass():
    with open_model(local(threads=1), Path()) as model:
        tokens = model.vocabulary.raw("The rate of the tax is ten percent of the price.")
        with closing(Context(model.weights, 256, 256)) as whole:
            llama_cpp.llama_set_embeddings_layer_inp(whole.pointer, 12, True)
            whole.decode(TokenBatch(tokens, np.arange(len(tokens))))
            pointer = llama_cpp.llama_get_embeddings_layer_inp(whole.pointer, 12)
            expected = np.ctypeslib.as_array(pointer, (len(tokens), model.weights.width)).copy()
        with closing(StateReader(model.weights, [9, 12])) as reader:
            assert reader.read(tokens, 2)[1] == pytest.approx(expected[2:], rel=1e-3, abs=1e-3)


@pytest.mark.parametrize("kind", ["llama", "qwen2", "qwen3"])
def test_features_do_not_depend_on_what_was_read_before(tmp_path, kind):
    path = random_gguf(tmp_path / "m.gguf", kind, max_position_embeddings=4096)
    cases = [Case("q", "b a " * 300), Case("q", "yes"), Case("q", "x" * 3000), Case("r", "no")]
    with open_model(local(path, threads=1, layout="original"), tmp_path) as model:
        together = dict(extract(model, [*cases, Case("q", "x" * 5000)], [1], False))
        for index, case in enumerate(cases):
            [(_, alone)] = extract(model, [case], [1], False)
            assert together[index].by_depth == pytest.approx(alone.by_depth, abs=0.05)
    assert isinstance(together[4], Failure) and "too long" in together[4].reason
