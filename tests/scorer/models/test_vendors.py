"""What is particular to a vendor or a model, through the command line."""

import json
import struct
import time

import pytest

from scorer.editorial.working_copy import WorkingCopy
from scorer.magazine.connection import Connection
from scorer.models.http import dispatch, faults
from scorer.models.http.vendors import traits_of
from tests.support.magazines import TOP
from tests.support.vendor import Raw, Vendor, completion, verdict
from tests.support.vendor_quirks import limited, ollama, openrouter, with_fields

PRICES = {"input": 1, "output": 10}


def answers(folder):
    return [cell.answer for cell in WorkingCopy(folder.open()).cells.values()]


def ask(folder, server, /, kind="openai", *options, status=0, **keys):
    folder.question("q1")
    folder.model("owl", **server.connection(kind, **keys))
    return folder.axy("ask", *options, status=status)


def exceptions(folder):
    folder.grade({("owl", "q1"): TOP})
    (row,) = folder.json("board")["rows"]
    return [exception["cause"] for exception in row["temperature_exceptions"]]


@pytest.mark.parametrize(
    ("kind", "model", "cause"),
    [("anthropic", "claude-sonnet-5", "rejected"), ("gemini", "gemini-3.6-flash", "ignored")],
)
def test_a_model_known_to_take_no_temperature_works_at_once(folder, kind, model, cause):
    with Vendor() as vendor:
        ask(folder, vendor, kind, model=model)
    assert "temperature" not in str(vendor.calls[0].body)
    assert answers(folder)[0].applied_temperature is None
    assert exceptions(folder) == [cause]


def test_an_earlier_record_of_a_temperature_that_was_ignored_is_not_published(folder):
    folder.question("q1")
    with Vendor() as vendor:
        folder.model("owl", **vendor.connection("gemini", model="gemini-3.6-flash"))
    folder.answer({("owl", "q1"): "답"}, source="asked", applied_temperature=0.7)
    assert exceptions(folder) == ["ignored"]


@pytest.mark.parametrize(
    ("support", "models"),
    [
        ("rejected", "claude-opus-4-7 anthropic/claude-opus-4.8 claude-haiku-5-5@20261001"),
        ("rejected", "gpt-5 openai/gpt-5.2 gpt-5-mini o3 o4-mini"),
        ("ignored", "gemini-3.5-flash-lite google/gemini-4-pro models/gemini-3.8-flash"),
        ("applied", "claude-opus-4-6 claude-opus-4-20250514 claude-3-7-sonnet claude-haiku-4.5"),
        ("applied", "gpt-4o gpt-5-chat-latest openai/gpt-oss-120b gemini-2.5-pro gemini-3.1-pro"),
    ],
)
def test_what_is_known_of_temperature(support, models):
    for model in models.split():
        assert traits_of(Connection(kind="openai", model=model)).temperature_support == support


@pytest.mark.parametrize(
    "keys", [{"temperature_support": "applied"}, {"parameters": {"reasoning_effort": "none"}}]
)
def test_the_models_file_outranks_what_is_known(folder, keys):
    with Vendor() as vendor:
        ask(folder, vendor, model="gpt-5.2", **keys)
    assert vendor.calls[0].body["temperature"] == 0.7 and exceptions(folder) == []


def test_openrouter_may_not_drop_the_temperature(folder):
    with Vendor(openrouter(["max_tokens"])) as vendor:
        said = ask(folder, vendor, vendor="openrouter", status=1).stderr
        assert "temperature_support: rejected" in said and "no such model" not in said
        ask(folder, vendor, vendor="openrouter", temperature_support="rejected")
    assert (answers(folder)[0].applied_temperature, answers(folder)[0].seed) == (None, None)


def test_a_temperature_that_openrouter_may_drop_is_unknown(folder):
    lenient = {"provider": {"require_parameters": False}}
    with Vendor(openrouter(["max_tokens"])) as vendor:
        ask(folder, vendor, vendor="openrouter", parameters=lenient)
    assert exceptions(folder) == ["unknown"]


def score(folder, server, /, texts, status=0, **keys):
    folder.model("owl")
    for question in texts:
        folder.question(question)
    folder.answer({("owl", question): text for question, text in texts.items()})
    folder.set("judges.j", server.connection(**keys))
    said = folder.axy("score", "--judge", "j", status=status).stderr
    return {v.question: v for v in folder.open().verdicts("j")}, said


def test_a_verdict_names_its_host(folder):
    with Vendor(openrouter()) as vendor:
        verdicts, _ = score(folder, vendor, {"q1": "답"}, vendor="openrouter")
    assert verdicts["q1"].provenance["served_by"] == "Busy"


def test_a_verdict_that_quotes_tex_is_paid_for_once(folder):
    def script(call):
        return json.dumps(verdict(call, quote="@(14@)일")).replace("@", "\\")[:-1] + ",}"

    with Vendor(script) as vendor:
        verdicts, _ = score(folder, vendor, {"q1": r"\(14\)일입니다."})
    assert verdicts["q1"].quotes["Q1"] == r"\(14\)일" and len(vendor.calls) == 1


def test_a_prompt_that_ollama_cut_gives_no_verdict(folder):
    texts = {"short": "답", "long": "퇴직한 날부터 14일 안에 임금을 받습니다. " * 240}
    with Vendor(ollama()) as vendor:
        verdicts, said = score(folder, vendor, texts, status=1)
    assert verdicts["short"].levels and not verdicts["long"].levels
    assert "OLLAMA_CONTEXT_LENGTH" in said and len(vendor.calls) == 2


def test_a_count_far_below_the_prompt_gives_no_verdict(folder):
    with Vendor(lambda call: with_fields(call, usage={"prompt_tokens": 50})) as vendor:
        verdicts, _ = score(folder, vendor, {"q1": "답"}, status=1)
    assert verdicts["q1"].failure == faults.CUT_PROMPT


def test_an_unfinished_reply_is_paid_for_and_never_scored(folder):
    choices = [{"message": {"content": ""}, "finish_reason": "tool_calls"}]
    with Vendor(lambda call: with_fields(call, choices=choices)) as vendor:
        said = ask(folder, vendor, prices=PRICES, status=1).output
    assert "tool_calls" in said and "$0.0003" in said and not answers(folder)


PAGES = [{"url": "https://example.org/law", "title": "법"}, {"url": "javascript:alert(1)"}]


def citing(call):
    body = completion(call, "14일 안에 받습니다[1].").body
    if call.dialect == "openai":
        notes = [{"type": "url_citation", "url_citation": page} for page in reversed(PAGES)]
        body["choices"][0]["message"]["annotations"] = notes
        body["citations"] = [PAGES[0]["url"]]
    elif call.dialect == "anthropic":
        body["content"][0]["citations"] = PAGES + PAGES
        body["usage"]["server_tool_use"] = {"web_search_requests": 1}
    else:
        chunks = [{"web": page | {"uri": page["url"]}} for page in PAGES]
        grounding = {"groundingChunks": chunks, "webSearchQueries": ["임금"]}
        body["candidates"][0]["groundingMetadata"] = grounding
    return Raw(200, body)


@pytest.mark.parametrize("kind", ["openai", "anthropic", "gemini"])
def test_citations_and_their_fee_are_recorded(folder, kind):
    with Vendor(citing) as vendor:
        ask(folder, vendor, kind, prices=PRICES | {"web_search": 0.01})
    (answer,) = answers(folder)
    assert [source.data() for source in answer.citations] == [PAGES[0], {"title": PAGES[1]["url"]}]
    assert answer.web_search and answer.usage.cost == pytest.approx(0.0103)


@pytest.mark.parametrize(
    ("keys", "searched"),
    [
        ({}, False),
        ({"model": "a/b:online"}, True),
        ({"parameters": {"plugins": [{"id": "web"}]}}, True),
        ({"parameters": {"plugins": [{"id": "web", "enabled": False}]}}, False),
        ({"parameters": {"tools": [{"type": "openrouter:web_search"}]}}, True),
    ],
)
def test_web_search_is_recorded(folder, keys, searched):
    with Vendor() as vendor:
        ask(folder, vendor, **keys)
    assert answers(folder)[0].web_search is searched


@pytest.mark.parametrize("fee", [{}, {"web_search": 0.03}])
def test_search_fees_count_against_the_budget(folder, fee):
    for number in range(30):
        folder.question(f"q{number}")
    keys = {"model": "a/b:online", "prices": PRICES | fee, "max_tokens": 20, "concurrency": 30}
    with Vendor() as vendor:
        ask(folder, vendor, "openai", "--budget", 0.5, status=1, **keys)
    assert 0 < len(vendor.calls) * 0.03 <= 0.5


def test_a_model_that_turns_out_to_search_is_held_to_the_budget(folder):
    for number in range(30):
        folder.question(f"q{number}")
    keys = {"prices": PRICES, "max_tokens": 20, "concurrency": 1}
    with Vendor(citing) as vendor:
        ask(folder, vendor, "openai", "--budget", 0.1, status=1, **keys)
    assert len(vendor.calls) == 2


@pytest.mark.parametrize("says_until", [False, True])
def test_a_rate_limit_is_waited_out(folder, monkeypatch, says_until):
    """In a minute that lasts 0.3 s."""
    monkeypatch.setattr(dispatch, "LIMIT_PAUSES", [s / 200 for s in dispatch.LIMIT_PAUSES])
    monkeypatch.setattr(dispatch, "FIRST_BACKOFF", dispatch.FIRST_BACKOFF / 200)
    for number in range(35):
        folder.question(f"q{number}")
    with Vendor(limited(12, 0.3, says_until)) as vendor:
        ask(folder, vendor)
    assert len(answers(folder)) == 35


def test_a_limit_that_never_lifts_ends_the_run(folder, monkeypatch):
    monkeypatch.setattr(dispatch, "LIMIT_PAUSES", (0.001,))
    with Vendor(lambda _: Raw(429)) as vendor:
        assert "rate limited" in ask(folder, vendor, status=1).stderr
    assert len(vendor.calls) == 5


def test_calls_slow_down_to_the_rate_that_was_allowed():
    pace = dispatch.Pace()
    for _ in range(12):
        pace.replied(started=1000)
    pace.limited(until=1060)
    assert pace.next_start == 1060
    pace.started(1060)
    assert pace.next_start == 1065


def test_upstages_wait_is_the_later_of_two_unix_times():
    header = "x-upstage-ratelimit-retry-after-"
    headers = {f"{header}requests": str(time.time() + 9), f"{header}tokens": str(time.time() + 50)}
    assert faults.classify(429, headers, {}, "").wait == pytest.approx(50, abs=5)


def png(width):
    return b"\x89PNG\r\n\x1a\n" + struct.pack(">I4sIIB", 13, b"IHDR", width, 8, 8) + bytes(8)


@pytest.mark.parametrize(
    ("images", "problem"),
    [
        ({"a.png": png(2240)}, None),
        ({"a.png": png(2241)}, "2,240 pixels"),
        ({"a.gif": b"GIF89a"}, "no image/gif"),
        ({"a.png": png(8), "b.png": png(9)}, "at most 1 image"),
    ],
)
def test_clovas_image_limits_are_named_before_anything_is_sent(folder, images, problem):
    question = folder.question("q1", "VL", images=list(images))
    for name, content in images.items():
        question.with_name(name).write_bytes(content)
    with Vendor() as vendor:
        folder.model("owl", **vendor.connection(model="HCX-005", vision=True))
        said = folder.axy("ask", status=int(bool(problem))).stderr
    assert (problem or "") in said and len(vendor.calls) == (not problem)


def test_clovas_reasoning_model_gets_its_length_field(folder):
    with Vendor() as vendor:
        ask(folder, vendor, model="HCX-007")
    assert "max_completion_tokens" in vendor.calls[0].body


@pytest.mark.parametrize(
    "reply",
    [
        Raw(400, {"error": {"code": "data_inspection_failed"}}),
        Raw(400, {"error": {"code": "invalid_request_error", "message": "Content Exists Risk"}}),
        Raw(200, {"choices": [{"finish_reason": "content_filter: PROHIBITED_CONTENT"}]}),
    ],
)
def test_a_block_by_alibaba_deepseek_or_gemini_in_openais_dialect_is_a_refusal(folder, reply):
    folder.question("q1")
    with Vendor(lambda call: reply) as vendor:
        folder.model("owl", **vendor.connection())
        folder.axy("ask")
    assert [(a.blocked, a.failure) for a in folder.open().answers] == [(True, None)]
