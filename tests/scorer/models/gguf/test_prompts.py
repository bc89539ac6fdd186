import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from scorer.errors import AxyError
from scorer.models.gguf.model import Sampler
from scorer.models.messages import Message, Request
from scorer.thinking import split_thinking
from tests.support.models import local, random_gguf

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
    assert model.vocabulary.text(tokens) == "<s> [Rules\n\nHello]["


def test_a_thought_that_the_template_opens_is_closed_before_levels_are_read(load):
    model = load(template="{{ messages[0].content }}<think>")
    tokens = model.chat.tokens([Message("user", "Hello")])
    assert model.vocabulary.text(tokens).rstrip().endswith("<think></think>")


@pytest.mark.parametrize("template", ["{% if %}", "no turns", "{{ 1 // 0 }}"])
def test_a_broken_template_is_named(load, template):
    with pytest.raises(AxyError, match="chat template does not work"):
        load(template=template).chat.tokens([Message("user", "Hello")])


def template(user, answer, prompt):
    """Of turns in which `{}` is the text."""
    user, answer = (turn.replace("{}", "{{ m.content }}") for turn in (user, answer))
    return (
        f"{{% for m in messages %}}{{% if m.role == 'assistant' %}}{answer}{{% else %}}{user}"
        f"{{% endif %}}{{% endfor %}}{{% if add_generation_prompt %}}{prompt}{{% endif %}}"
    )


def after_the_users_text(model):
    """Without the spaces that SentencePiece puts after a control token."""
    tokens = model.chat.tokens([Message("user", "Hello")], "Rules")
    return model.vocabulary.text(tokens).partition("Hello")[2].replace(" ", "")


# Look-alikes of the families' templates.
SOLAR = template(
    "<|begin|>user<|content|>{}<|end|>",
    "<|begin|>assistant<|content|>{}<|end|>",
    "{% if reasoning_effort == 'low' %}<|begin|>assistant<|think|><|end|>{% endif %}"
    "<|begin|>assistant",
)
CHANNELS = template(
    "<|start|>user<|message|>{}<|end|>",
    "<|start|>assistant<|channel|>final<|message|>{}<|return|>",
    "<|start|>assistant",
)
EXAONE = template("[|user|]{}\n", "[|assistant|]{}[|endofturn|]", "[|assistant|]<thought>\n")
CHATML = "<|im_start|>user\n{}<|im_end|>\n", "<|im_start|>assistant\n{}<|im_end|>\n"
SEED = template(
    *CHATML,
    "<|im_start|>assistant{{ '/think\\n' if force_reasoning else '\\n' if skip_reasoning }}",
)
SEED_ANSWER = "<|im_end|>\n<|im_start|>assistant\n"
LOW = {"reasoning_effort": "low"}
SOLAR_LOW = "<|end|><|begin|>assistant<|think|><|end|><|begin|>assistant<|content|>"


@pytest.mark.parametrize(
    ("template", "parameters", "expected"),
    [
        (SOLAR, {}, "<|end|><|begin|>assistant<|content|>"),
        (SOLAR, LOW, SOLAR_LOW),
        (SOLAR, {"chat_template_kwargs": LOW}, SOLAR_LOW),
        (CHANNELS, {}, "<|end|><|start|>assistant<|channel|>final<|message|>"),
        (EXAONE, {}, "\n[|assistant|]<thought>\n</thought>\n\n"),
        (SEED, {}, SEED_ANSWER),
        (SEED, {"force_reasoning": True}, f"{SEED_ANSWER[:-1]}/think\n{SEED_ANSWER}"),
        (
            template(*CHATML, "<|im_start|>assistant\n<think>"),
            {},
            f"{SEED_ANSWER}<think></think>\n\n",
        ),
        (template(*CHATML, "<|im_start|>assistant\n<ponder>\n"), {}, SEED_ANSWER),
    ],
)
def test_a_judge_reads_where_the_answer_begins(load, template, parameters, expected):
    model = load(parameters, template=template)
    assert after_the_users_text(model) == expected


def test_a_judge_whose_turn_cannot_be_opened_is_refused(folder, tmp_path, empty_cache):
    path = random_gguf(tmp_path / "judge.gguf", template=template("{}", "", "<ponder>"))
    folder.question("q1")
    folder.model("owl")
    folder.answer({("owl", "q1"): "답"})
    folder.set("judges.j", local(path, threads=1).data())
    assert "where an answer begins" in folder.axy("score", "--judge", "j", status=1).stderr
    assert not any(verdict.levels for verdict in folder.open().verdicts("j"))


@pytest.mark.parametrize(
    ("template", "parameters", "written"),
    [
        (SEED, {}, f"/think\n생각{SEED_ANSWER}답<|im_end|>"),
        (SEED, {"force_reasoning": True}, f"생각{SEED_ANSWER}답<|im_end|>"),
        (EXAONE, {}, "생각\n</thought>\n\n답</s>"),
    ],
)
def test_a_contestant_writes_on_past_its_reasoning(
    load, monkeypatch, template, parameters, written
):
    model = load(parameters, template=template, marks=["<|im_end|>", "<|im_start|>"])
    script = model.vocabulary.mixed([(f"{written}more", True)]).tolist()
    script = iter(token for token in script if model.vocabulary.text([token]) != " ")
    monkeypatch.setattr(Sampler, "draw", lambda *_: next(script))
    reply = model.complete(Request((Message("user", "Hello"),)))
    assert split_thinking(reply.text) == ("답", "생각")


def test_llama_cpps_own_templates(outside_data, load):
    """They are in models/templates of llama.cpp's source."""
    if not (folder := outside_data / "llama.cpp-templates").exists():
        pytest.skip("AXY_DATA has no folder llama.cpp-templates")
    endings = {
        "upstage-Solar-Open-100B": "<|begin|>assistant<|content|>",
        "openai-gpt-oss-120b": "<|start|>assistant<|channel|>final<|message|>",
        "mistralai-Mistral-Nemo-Instruct-2407": "[/INST]",
        "Qwen-QwQ-32B": "assistant\n<think>\n</think>",
        "Qwen-Qwen2.5-7B-Instruct": "<|im_start|>assistant\n",
        "Cohere2MoE": "<|END_THINKING|><|START_TEXT|>",
    }
    for name, ending in endings.items():
        model = load(template=(folder / f"{name}.jinja").read_text("utf-8"))
        assert after_the_users_text(model).endswith(ending), name
