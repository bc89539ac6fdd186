"""Every documented failure, played over real sockets."""

import _thread
import itertools
import socket
import threading
import time
from contextlib import closing
from email.utils import formatdate
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scorer.magazine.connection import Connection, Prices
from scorer.models.http import anthropic, dispatch, faults, gemini, hosted, openai
from scorer.models.http.hosted import HostedBackend
from scorer.models.messages import Failure, Message, Reply, Request
from scorer.models.runner import Job, Runner
from tests.support.vendor import HANG_UP, Raw, Vendor, completion

REQUEST = Request((Message("user", "질문"),))


@pytest.fixture(autouse=True)
def short_backoff(monkeypatch):
    monkeypatch.setattr(dispatch, "FIRST_BACKOFF", 0.001)
    monkeypatch.setattr(dispatch, "LIMIT_PAUSES", (0.001,))


def error(status, headers=None, **fields):
    return Raw(status, {"error": {"message": "no"} | fields}, headers or {})


def run(keys, jobs=1):
    connection = Connection(**keys)
    return [o for _, o in Runner(Path()).send(Job(n, connection, REQUEST) for n in range(jobs))]


def once(reply, kind="openai", **keys):
    with Vendor(lambda _: reply) as vendor:
        connection = Connection(**vendor.connection(kind, **keys))
        with closing(HostedBackend(connection, Path())) as backend:
            return backend.complete(REQUEST)


def first_then_fine(reply):
    replies = itertools.chain([reply], itertools.repeat("답"))
    return lambda _: next(replies)


def ended(finish, text, **choice):
    return Raw(200, {"choices": [{"message": {"content": text}, "finish_reason": finish} | choice]})


HALF = {"content": {"parts": [{"text": "반쯤"}]}}
DAILY_QUOTA = [
    {"@type": "google.rpc.QuotaFailure", "violations": [{"quotaId": "RequestsPerDayPerProject"}]},
    {"@type": "google.rpc.RetryInfo", "retryDelay": "0.01s"},
]
PARTIAL = {"message": {"content": "반쯤"}, "finish_reason": "error", "error": {"code": 502}}
RETRIED = [
    *(("openai", error(status)) for status in (408, 409, 429, 500, 502, 503)),
    *(("anthropic", error(status)) for status in (408, 409, 500)),
    ("anthropic", error(429, type="rate_limit_error")),
    ("anthropic", error(529, type="overloaded_error")),
    *(("gemini", error(status, code=status)) for status in (408, 429, 500, 502, 503, 504)),
    ("openai", error(400, {"x-should-retry": "true"})),
    ("openai", error(402, {"retry-after": "0"}, metadata={"limit_source": "in_flight_budget"})),
    ("openai", error(200, code=429)),
    ("openai", Raw(200, {"choices": [PARTIAL]})),
    ("openai", Raw(200, {"choices": [{"message": {"content": None}, "finish_reason": "stop"}]})),
    ("openai", Raw(200, b"\n   \n")),
    ("openai", Raw(200, b"[" * 100_000)),
    ("openai", Raw(502, b"<html>Bad gateway</html>")),
    ("openai", HANG_UP),
    ("anthropic", error(200, type="overloaded_error")),
    ("gemini", Raw(200, {"candidates": [{"finishReason": "MALFORMED_RESPONSE"}]})),
    ("gemini", Raw(200, {"candidates": [HALF | {"finishReason": "MALFORMED_RESPONSE"}]})),
    ("openai", ended("insufficient_system_resource", "")),
    ("openai", ended("insufficient_system_resource", "반쯤")),
]
STOPPED = [
    *(
        (kind, error(status))
        for kind in ("openai", "anthropic", "gemini")
        for status in (401, 403, 404)
    ),
    ("openai", error(429, type="insufficient_quota")),
    ("openai", error(429, code="insufficient_quota")),
    ("openai", error(429, code="credit_balance_exhausted")),
    ("openai", error(429, code="organization_usage_limit_exceeded")),
    ("openai", error(429, code="project_spend_limit_exceeded")),
    ("openai", error(402, code=402)),
    ("openai", error(400, code="40080")),
    ("openai", Raw(400, {"status": {"code": "40082", "message": "retired"}})),
    ("openai", error(200, code=402)),
    ("openai", error(429, {"retry-after": "3600"})),
    ("openai", Raw(307, headers={"location": "/elsewhere"})),
    ("anthropic", error(402, type="billing_error")),
    ("anthropic", error(400, message="Your credit balance is too low")),
    ("anthropic", error(400, message="You have reached your specified API usage limits")),
    ("anthropic", error(429, details={"error_code": "enforced_spend_limit_reached"})),
    ("gemini", error(429, details=DAILY_QUOTA)),
    ("gemini", error(429, message="Your prepayment credits are depleted")),
    ("gemini", error(402)),
    ("gemini", error(400, message="API key not valid")),
]
GIVEN_UP = [
    *(("openai", error(status)) for status in (400, 413, 422)),
    *(("anthropic", error(status)) for status in (400, 413)),
    ("gemini", error(400)),
    ("openai", error(404, message="No endpoints found matching your data policy")),
    ("openai", error(500, {"x-should-retry": "false"})),
    ("openai", error(503, availability={"retryable": False})),
    ("openai", error(403, metadata={"patterns": ["a guardrail"]})),
    ("openai", ended("tool_calls", "")),
    ("openai", ended("tool_calls", None)),
    ("openai", ended("newly_invented", "반쯤")),
    ("anthropic", Raw(200, {"content": [], "stop_reason": "tool_use"})),
    ("anthropic", Raw(200, {"content": [{"type": "text", "text": "반"}], "stop_reason": "new"})),
    ("gemini", Raw(200, {"candidates": [HALF | {"finishReason": "UNEXPECTED_TOOL_CALL"}]})),
]
BLOCKED = [
    ("openai", error(400, metadata={"error_type": "refusal"})),
    ("openai", error(403, metadata={"error_type": "content_policy_violation"})),
    ("openai", error(403, metadata={"reasons": ["violence"], "flagged_input": "질문"})),
    ("openai", Raw(200, {"choices": [{"message": {"content": None, "refusal": "못 합니다"}}]})),
    ("anthropic", Raw(200, {"content": [], "stop_reason": "refusal"})),
    ("gemini", Raw(200, {"promptFeedback": {"blockReason": "OTHER"}})),
    ("gemini", Raw(200, {"candidates": [{"finishReason": "RECITATION"}]})),
    ("gemini", Raw(200, {"candidates": [{"finishReason": "ESCALATION"}]})),
    ("openai", error(400, code="invalid_prompt")),
    ("openai", error(400, code="bio_policy")),
    ("openai", error(400, metadata={"raw": '{"error": {"code": "invalid_prompt"}}'})),
    ("openai", ended("error", "", native_finish_reason="PROHIBITED_CONTENT")),
    ("openai", ended("stop", "", native_finish_reason="refusal")),
    ("anthropic", error(400, message="Output blocked by content filtering policy")),
]


def summary(outcome):
    return (
        outcome.kind
        if isinstance(outcome, Failure)
        else "blocked"
        if outcome.blocked
        else outcome.text
    )


@pytest.mark.parametrize(
    ("kind", "reply", "expected", "calls"),
    [
        *((*case, ["답", "답"], 3) for case in RETRIED),
        *((*case, ["fatal", "skipped"], 1) for case in STOPPED),
        *((*case, ["final", "답"], 2) for case in GIVEN_UP),
        *((*case, ["blocked", "답"], 2) for case in BLOCKED),
    ],
)
def test_a_failure_of_the_first_of_two_jobs(kind, reply, expected, calls):
    with Vendor(first_then_fine(reply)) as vendor:
        outcomes = run(vendor.connection(kind, concurrency=1), jobs=2)
    assert list(map(summary, outcomes)) == expected
    assert len(vendor.calls) == calls


@pytest.mark.parametrize(
    ("reply", "wait"),
    [
        (error(429, {"retry-after-ms": "1500", "retry-after": "9"}), 1.5),
        (error(429, {"retry-after": "2.5"}), 2.5),
        (error(503, {"retry-after": formatdate(0, usegmt=True)}), 0),
        (error(429, details=[{"@type": "google.rpc.RetryInfo", "retryDelay": "22.5s"}]), 22.5),
        (error(429, {"retry-after": "nan"}), None),
    ],
)
def test_wait_hints_are_read(reply, wait):
    assert once(reply).wait == wait


def test_a_wait_hint_is_obeyed():
    times, script = [], first_then_fine(error(429, {"retry-after": "0.2"}))
    with Vendor(lambda call: times.append(time.monotonic()) or script(call)) as vendor:
        run(vendor.connection())
    assert times[1] - times[0] >= 0.2


def test_a_dead_provider_is_stopped_and_the_others_go_on():
    with socket.socket() as closed, Vendor(lambda _: error(500)) as dead, Vendor() as alive:
        closed.bind(("127.0.0.1", 0))
        refusing = dead.connection(base_url=f"http://127.0.0.1:{closed.getsockname()[1]}/v1")
        keys = {"dead": dead.connection(retries=1), "off": refusing, "alive": alive.connection()}
        batches = [[Job(name, Connection(**k), REQUEST)] * 40 for name, k in keys.items()]
        results = [(job.key, outcome) for job, outcome in Runner(Path()).send(*batches)]
    assert len(results) == 120
    assert all(isinstance(outcome, Reply) == (name == "alive") for name, outcome in results)
    assert len(dead.calls) <= 24
    assert sum(name == "off" and outcome.attempted for name, outcome in results) <= 4


def test_neither_padding_nor_silence_outlasts_the_deadline():
    def padding():
        while not over.wait(0.02):
            yield b" "

    over = threading.Event()
    assert "timeout" in once(Raw(200, padding()), timeout=0.2).reason
    with Vendor(lambda _: str(over.wait())) as vendor:
        (silence,) = run(vendor.connection(timeout=0.1, retries=0))
        over.set()
    assert "timeout" in silence.reason and silence.maybe_billed


def test_a_reply_past_a_limit_is_refused():
    assert "32 MB" in once(Raw(200, itertools.repeat(b" " * 2**20))).reason
    assert "1,000,000 characters" in once("x" * 1_000_001).reason


def test_padding_and_lone_surrogates_are_read():
    body = b'\n  {"choices": [{"message": {"content": "a\\ud800b\\u2028c"}}]}'
    assert once(Raw(200, body)).text == "a\ufffdb\u2028c"


@pytest.mark.parametrize(
    ("kind", "usage", "cost"),
    [
        (
            "openai",
            {
                "prompt_tokens": 100,
                "completion_tokens": 30,
                "prompt_tokens_details": {"cached_tokens": 60},
                "completion_tokens_details": {"reasoning_tokens": 10},
                "cost": 0.25,
                "is_byok": True,
                "cost_details": {"upstream_inference_cost": 0.5},
            },
            0.75,
        ),
        (
            "anthropic",
            {
                "input_tokens": 20,
                "cache_read_input_tokens": 60,
                "cache_creation_input_tokens": 20,
                "output_tokens": 30,
                "output_tokens_details": {"thinking_tokens": 10},
            },
            (20 * 10 + 60 + 20 * 12.5 + 30 * 100) / 1e6,
        ),
        (
            "gemini",
            {
                "promptTokenCount": 100,
                "cachedContentTokenCount": 60,
                "candidatesTokenCount": 20,
                "thoughtsTokenCount": 10,
            },
            (40 * 10 + 60 + 30 * 100) / 1e6,
        ),
    ],
)
def test_tokens_and_cost(kind, usage, cost):
    def script(call):
        return Raw(200, completion(call, "답").body | {"usage": usage, "usageMetadata": usage})

    with Vendor(script) as vendor:
        (reply,) = run(vendor.connection(kind, prices=Prices(input=10, output=100, cached_input=1)))
    counts = {"input_tokens": 100, "cached_tokens": 60, "output_tokens": 30, "reasoning_tokens": 10}
    counts["input_bytes"] = len("질문".encode())
    assert reply.usage.replace(seconds=None).data() == counts | {"cost": pytest.approx(cost)}


FIELDS = "error choices message content finish_reason usage cost code metadata details logprobs"
FIELDS += " candidates parts text finishReason stop_reason prompt_tokens type retryDelay"
FIELDS += " citations annotations url_citation url title status raw"
JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.sampled_from(["stop", "text", "\ud800"]),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(FIELDS.split()), inner)
    ),
)


@given(st.dictionaries(st.sampled_from(FIELDS.split()), JSON, max_size=4), st.text())
def test_no_shape_of_reply_raises(data, hint):
    for dialect in (openai, anthropic, gemini):
        reply = dialect.reply(data, REQUEST)
        assert reply is None or (reply.text.encode() is not None and reply.usage.line())
    for status in (200, 400, 429):
        assert isinstance(faults.classify(status, {"retry-after": hint}, data, ""), Failure | Reply)


def test_a_reply_that_trickles_and_goes_silent_is_dropped_at_the_deadline(monkeypatch):
    def trickle():
        yield b" "
        returned.wait(60)
        outlasted.append(True)

    # With httpx's own timeout out of the way, only the deadline can end the silence.
    no_timeout = httpx.Timeout(None)
    monkeypatch.setattr(hosted, "httpx", SimpleNamespace(**vars(httpx)))
    hosted.httpx.Timeout = lambda *_, **__: no_timeout
    returned, outlasted = threading.Event(), []
    assert "timeout" in once(Raw(200, trickle()), timeout=0.2).reason
    assert not outlasted
    returned.set()


def test_ctrl_c_is_seen_although_it_wakes_no_waiting_thread():
    """Which is how Windows delivers it."""

    def script(_):
        _thread.interrupt_main()
        outlasted.append(not interrupted.wait(30))
        return "답"

    interrupted, outlasted = threading.Event(), []
    with Vendor(script) as vendor, pytest.MonkeyPatch.context() as patch:
        patch.setattr(dispatch, "notice", lambda _: interrupted.set())
        with pytest.raises(KeyboardInterrupt):
            run(vendor.connection())
    assert outlasted == [False]
