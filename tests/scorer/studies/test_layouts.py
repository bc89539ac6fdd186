import json
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scorer.errors import AxyError
from scorer.judges.case import Case, Turn
from scorer.studies.pairs import TIE, A, B, language_of, read_pairs, sample
from tests.support.pairs import plain_pairs, write_rows


def chat(*texts):
    roles = ("user", "assistant")
    return [{"role": roles[n % 2], "content": text} for n, text in enumerate(texts)]


def test_a_korean_spreadsheet(tmp_path):
    path = tmp_path / "투표.csv"
    rows = "질문,답변 A,답변 B,승자,점수 A,점수 B\n세율은?,십,몰라,A,9,2\n기한은?,,오월,무승부,,3\n"
    path.write_bytes(rows.encode("cp949"))
    first, second = read_pairs(path)
    assert (first.a, first.vote, first.scores) == (Case("세율은?", "십"), A, (9, 2))
    assert (second.a.answer, second.vote, second.recorded) == ("", TIE, None)


def test_arena_judges_the_turn_that_was_voted_on(tmp_path):
    row = {
        "conversation_a": chat("q1", "a1", "q2", [{"type": "text", "text": "a2"}]),
        "conversation_b": json.dumps(chat("q1", "b1", "q2", "b2")),
        "gpt4_winner": "model_a",
    }
    rows = [row | {"turn": 1, "winner": "tie (bothbad)"}, row | {"turn": 2, "winner": "model_b"}]
    one, two = read_pairs(write_rows(tmp_path / "v.jsonl", rows))
    assert (one.b, one.vote, one.recorded) == (Case("q1", "b1"), TIE, A)
    assert (two.a, two.vote) == (Case("q2", "a2", earlier=(Turn("q1", "a1"),)), B)


def test_arena_as_a_flat_table(tmp_path):
    row = {"prompt": '["q"]', "response_a": '["a"]', "response_b": "[null]"}
    row |= {"winner_model_a": 1, "winner_model_b": 0, "winner_tie": 0}
    [pair] = read_pairs(write_rows(tmp_path / "v.jsonl", [row]))
    assert (pair.a, pair.b, pair.vote) == (Case("q", "a"), Case("q", ""), A)


@pytest.mark.parametrize(("given", "vote"), [((1, 2, 2), B), ((0, 1, 2), TIE), ((1, 1, 0), A)])
def test_pandalm_takes_the_majority(tmp_path, given, vote):
    row = {"instruction": "Is it?", "input": "2 > 1", "response1": True, "response2": "No"}
    row |= {f"annotator{n}": label for n, label in enumerate(given, 1)}
    [pair] = read_pairs(write_rows(tmp_path / "v.jsonl", [row]))
    assert (pair.a, pair.vote) == (Case("Is it?\n\n2 > 1", "True"), vote)


def test_auto_j_counts_its_labels_from_zero(tmp_path):
    row = {"scenario": "tax", "prompt": "q", "response 1": "a", "response 2": "b"}
    pairs = read_pairs(write_rows(tmp_path / "v.jsonl", [row | {"label": n} for n in range(3)]))
    assert [(pair.a.answer, pair.vote) for pair in pairs] == [("a", A), ("a", B), ("a", TIE)]


def test_llmbar_scores_flips_and_failures(tmp_path):
    row = {"input": "q", "output_1": "a", "output_2": "b", "label": 2}
    results = [
        {"score_1": ["3", "stop"], "score_2": ["8", "stop"]},
        {"score_1": ["As an AI", "length"], "score_2": ["8", "stop"]},
        {"swap = False": {"winner": "1"}, "swap = True": {"winner": "2"}},
    ]
    pairs = read_pairs(write_rows(tmp_path / "v.jsonl", [row | {"results": [r]} for r in results]))
    assert [pair.recorded for pair in pairs] == [B, None, TIE]


def test_mistakes_are_named_together(tmp_path):
    rows = plain_pairs(3)
    rows[0]["winner"], rows[2]["winner"] = "both", -1
    with pytest.raises(AxyError, match=r"(?s)1.*'both' is not a, b or tie.*3.*'-1' is not"):
        read_pairs(write_rows(tmp_path / "v.jsonl", rows))
    with pytest.raises(AxyError, match="needs question, answer_a, answer_b and winner"):
        read_pairs(write_rows(tmp_path / "v.jsonl", [{"question": "q", "answer": "a"}]))


VALUES = st.recursive(
    st.none()
    | st.integers(-2, 3)
    | st.sampled_from(["a", "user", "assistant", "\ud800\u2028", "²"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["role", "content", "score_1", "score_2"]), inner)
    ),
    max_leaves=8,
)
LAYOUTS = [
    ("question", "answer_a", "answer_b", "winner", "score_a", "score_b"),
    ("conversation_a", "conversation_b", "winner", "turn"),
    ("instruction", "response1", "response2", "annotator1"),
    ("input", "output_1", "output_2", "label", "results"),
]


@given(st.one_of(st.fixed_dictionaries(dict.fromkeys(keys, VALUES)) for keys in LAYOUTS))
def test_any_row_is_a_pair_or_a_clear_error(tmp_path_factory, row):
    path = write_rows(tmp_path_factory.getbasetemp() / "any.jsonl", [row])
    try:
        assert all(pair.vote in (A, B, TIE) and pair.key for pair in read_pairs(path))
    except AxyError as error:
        assert "any.jsonl" in str(error)


def test_a_sample_is_seeded_nested_and_blind_to_order(tmp_path):
    pairs = read_pairs(write_rows(tmp_path / "v.jsonl", plain_pairs(40)))
    assert sample(pairs, 10, 0) == sample(pairs[::-1], 20, 0)[:10] != sample(pairs, 10, 1)


@pytest.mark.parametrize(
    ("text", "code"),
    [("부가세 VAT 세율은?", "ko"), ("What is the rate?", "en"), ("Quel est le taux ?", "und")],
)
def test_language(text, code):
    assert language_of([Case(text, text)]) == code


def test_decomposed_hangul_and_line_ends_do_not_lengthen_an_answer(tmp_path):
    rows = 'question,answer_a,answer_b,winner\n질문,"한국어\r\n답변",abcdefgh,a\n'
    (tmp_path / "votes.csv").write_bytes(unicodedata.normalize("NFD", rows).encode())
    [pair] = read_pairs(tmp_path / "votes.csv")
    assert (pair.a.answer, pair.longer) == ("한국어\n답변", B)
