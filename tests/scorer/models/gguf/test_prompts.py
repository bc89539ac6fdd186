import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from scorer.errors import AxyError
from scorer.models.messages import Message

CONTROLS = ["<s>", "</s>", "<|turn|>", "<think>", "</think>"]
FIRST_CONTROL = 261
HOSTILE = st.lists(st.sampled_from([*CONTROLS, "<", "think>", "\ue0000\ue001", "{{ x }}", "세\n"]))


def test_no_text_becomes_a_control_token(load):
    model = load()

    @given(HOSTILE.map("".join))
    @settings(suppress_health_check=[HealthCheck.too_slow])
    def check(text):
        tokens = model.chat.tokens([Message("user", text)], system=f"{text}.")
        controls = model.vocabulary.text(tokens[tokens >= FIRST_CONTROL])
        assert controls == "<s><|turn|></s><|turn|></s><|turn|>"
        assert f"user\n{text}</s>" in model.vocabulary.text(tokens)
        assert model.vocabulary.raw(text)[1:].max(initial=0) < FIRST_CONTROL

    check()


def test_sentencepiece_merges_and_its_leading_space(load):
    vocabulary = load().vocabulary
    assert vocabulary.plain("abab").tolist() == [260, 259]  # ▁ab, ab
    assert vocabulary.plain("abab", continues=True).tolist() == [259, 259]


def test_a_lone_surrogate_and_a_nul_are_read(load):
    vocabulary = load().vocabulary
    assert vocabulary.text(vocabulary.plain("a\0b\ud800", continues=True)) == "a\0b\ufffd"


def test_a_template_with_no_system_turn_gets_its_text_in_the_first(load):
    template = (
        "{% for m in messages %}{% if m.role == 'system' %}{{ raise_exception('No.') }}{% endif %}"
        "[{{ m.content }}]{% endfor %}"
    )
    model = load(template=template)
    tokens = model.chat.tokens([Message("user", "Hello")], "Rules")
    assert model.vocabulary.text(tokens) == "<s> [Rules\n\nHello]"


def test_a_thought_that_the_template_opens_is_closed_before_levels_are_read(load):
    model = load(template="{{ messages[0].content }}<think>")
    tokens = model.chat.tokens([Message("user", "Hello")])
    assert model.vocabulary.text(tokens).rstrip().endswith("<think></think>")


@pytest.mark.parametrize("template", ["{% if %}", "no turns", "{{ 1 // 0 }}"])
def test_a_broken_template_is_named(load, template):
    with pytest.raises(AxyError, match="chat template does not work"):
        load(template=template).chat.tokens([Message("user", "Hello")])
