import base64
import threading

import pytest

from scorer.editorial.working_copy import WorkingCopy
from tests.support.vendor import Raw, Vendor, completion
from tests.support.vendor_quirks import listed

KINDS = ["openai", "anthropic", "gemini"]
KEY = "sk-made-up-0123456789abcdef"
PRICES = {"input": 1, "output": 10}


def answers(folder):
    return {str(key): cell.answer for key, cell in WorkingCopy(folder.open()).cells.items()}


def everything_in(folder):
    files = (path for path in folder.root.rglob("*.jsonl"))
    return "".join(path.read_text(encoding="utf-8") for path in files)


@pytest.mark.parametrize(
    ("kind", "variant"),
    [
        *((kind, None) for kind in KINDS),
        ("openai", "openai"),
        ("anthropic", "vertex"),
        ("gemini", "vertex"),
    ],
)
def test_a_thread_with_an_image_is_asked_and_recorded(folder, kind, variant):
    def script(call):
        return completion(call, "둘째 답" if "첫 답" in call.text else " 첫 답\n", reasoning="생각")

    folder.question("q1", "VL", images=["form.png"]).with_name("form.png").write_bytes(b"pixels")
    folder.question("q2", "VL", follows="q1")
    with Vendor(script, KEY) as vendor:
        keys = vendor.connection(kind, vendor=variant, api_key_env="MOCK_KEY", prices=PRICES)
        folder.model("owl", vision=True, **keys)
        folder.model("blind", **keys)
        report = folder.json("ask", env={"MOCK_KEY": KEY})
        folder.axy("ask", env={"MOCK_KEY": KEY})

    assert len(vendor.calls) == report["answered"] == 2
    assert report["receipt"]["cost"] == pytest.approx(0.0006)
    assert all(base64.b64encode(b"pixels").decode() in str(call.body) for call in vendor.calls)
    assert not any("기준 답안" in call.text or "생각" in call.text for call in vendor.calls)
    assert ("max_completion_tokens" in vendor.calls[0].body) == (variant == "openai")
    first, second = answers(folder).values()
    assert (first.text, first.reasoning, second.text) == (" 첫 답\n", "생각", "둘째 답")
    assert (first.requested_temperature, first.applied_temperature) == (0.7, 0.7)
    assert (first.seed is None) == (kind == "anthropic")
    assert first.provenance == {"served_model": "served-1"}
    assert (first.usage.input_tokens, first.usage.output_tokens) == (100, 20)
    assert first.date and first.finish_reason and first.usage.seconds is not None


@pytest.mark.parametrize("kind", KINDS)
def test_cut_off_blocked_and_all_reasoning(folder, kind):
    replies = {
        "cut": ("반쯤", "length"),
        "blocked": ("", "blocked"),
        "spent": ("", "length", "긴 생각"),
        "open": ("<think>아직 생각 중", "length"),
        "closed": ("<think>생각</think>\n\n답", "stop"),
    }
    for name in replies:
        folder.question(name, prompt=name)
    with Vendor(lambda call: completion(call, *replies[call.text])) as vendor:
        folder.model("owl", **vendor.connection(kind))
        assert "max_tokens" in folder.axy("ask", status=1).stderr

    got = answers(folder)
    assert got.keys() == {"owl/cut", "owl/blocked", "owl/closed"}
    assert got["owl/cut"].cut_off and got["owl/blocked"].blocked
    assert (got["owl/closed"].text, got["owl/closed"].reasoning) == ("답", "생각")
    assert len(WorkingCopy(folder.open()).failed_answers) == 2


def test_an_undeclared_rejection_of_temperature_names_the_key(folder):
    error = {"error": {"message": "Unsupported value: 0.7", "param": "temperature"}}
    folder.question("q1")
    with Vendor(lambda call: Raw(400, error) if "temperature" in call.body else "답") as vendor:
        folder.model("owl", **vendor.connection())
        assert "temperature_support" in folder.axy("ask", status=1).stderr
        assert len(vendor.calls) == 1
        folder.model("owl", **vendor.connection(temperature_support="rejected"))
        folder.axy("ask")

    answer = answers(folder)["owl/q1"]
    assert (answer.requested_temperature, answer.applied_temperature) == (0.7, None)


def test_repeats_have_their_own_seeds_and_an_edit_is_asked_again(folder):
    folder.set("policy.samples_per_question", 3)
    folder.question("q1")
    folder.question("q2")
    with Vendor() as vendor:
        folder.model("owl", **vendor.connection())
        assert folder.json("ask", "--limit", 2)["beyond_limit"] == 4
        assert len(answers(folder)) == 2
        folder.axy("ask")
        assert len({call.body["seed"] for call in vendor.calls}) == len(vendor.calls) == 6
        folder.question("q2", prompt="고친 질문")
        folder.axy("ask")

    assert [call.text for call in vendor.calls[6:]] == ["고친 질문"] * 3
    assert len(WorkingCopy(folder.open()).repeats) == 4


def test_a_later_turn_waits_for_a_failed_one(folder):
    folder.question("q1")
    folder.question("q2", follows="q1")
    with Vendor(lambda _: Raw(400)) as vendor:
        folder.model("owl", **vendor.connection())
        report = folder.json("ask", status=1)
    assert (report["failed"], report["left"], len(vendor.calls)) == (1, 1, 1)


@pytest.mark.parametrize(
    "keys", [{"vendor": "openrouter"}, {"api_key_env": "OPENROUTER_API_KEY"}, {"model": "a/b"}]
)
def test_private_questions_deny_data_collection_whatever_the_parameters(folder, keys):
    folder.question("open")
    folder.question("hidden", private=True)
    folder.write(".env", f"OPENROUTER_API_KEY={KEY}\n")
    routing = {"provider": {"data_collection": "allow", "only": ["a"]}}
    with Vendor(key=KEY if "api_key_env" in keys else None) as vendor:
        folder.model("owl", **vendor.connection(parameters=routing, **keys))
        folder.set("judges.j", vendor.connection(parameters=routing, **keys))
        folder.axy("ask", env={"OPENROUTER_API_KEY": None})
        folder.axy("score", "--judge", "j", env={"OPENROUTER_API_KEY": None})

    assert len(vendor.calls) == 4
    for call in vendor.calls:
        collection = "deny" if "hidden" in call.text else "allow"
        assert (
            call.body["provider"].items() >= {"data_collection": collection, "only": ["a"]}.items()
        )
    public = (folder.root / "content").rglob("*.jsonl")
    assert not any(b"hidden" in path.read_bytes() for path in public)


def test_no_key_address_or_path_reaches_a_record(folder):
    def script(call):
        if "q1" in call.text:
            return Raw(400, {"error": {"message": f"{KEY} at http://127.0.0.1/x in /home/me"}})
        reply = completion(call, f"받은 키는 {KEY}")
        reply.body["model"] = "/home/me/models/owl.gguf"
        return reply

    folder.question("q1")
    folder.question("q2")
    with Vendor(script, KEY) as vendor:
        folder.model("owl", **vendor.connection(api_key_env="MOCK_KEY"))
        output = folder.axy("ask", status=1, env={"MOCK_KEY": KEY}).output

    assert KEY not in output
    assert not any(secret in everything_in(folder) for secret in (KEY, "127.0.0.1", "/home"))
    assert answers(folder)["owl/q2"].provenance == {"served_model": "owl.gguf"}


@pytest.mark.parametrize(
    ("keys", "named"),
    [
        ({"api_key_env": "UNSET_KEY"}, "UNSET_KEY is not set"),
        ({"api_key_env": KEY}, "api_key_env"),
        ({"base_url": "localhost:1"}, "base_url"),
        ({"model": None}, "`model`"),
        ({"parameters": {"temperature": 1}}, "may not set temperature"),
    ],
)
def test_a_wrong_setting_is_named_and_stops_only_that_model(folder, keys, named):
    folder.question("q1")
    with Vendor() as vendor:
        folder.model("bad", **vendor.connection() | keys)
        folder.model("good", **vendor.connection())
        output = folder.axy("ask", status=1, env={"OPENAI_API_KEY": KEY}).output
    assert named in output and KEY not in output
    assert len(vendor.calls) == 1
    assert [answer.model for answer in folder.open().answers] == ["good"]


def test_models_on_one_endpoint_share_its_concurrency(folder):
    together = threading.Barrier(3, timeout=20)
    for number in range(6):
        folder.question(f"q{number}")
    with Vendor(lambda _: f"답 {together.wait()}") as vendor:
        for name in ("a", "b"):
            folder.model(name, **vendor.connection(model=name, concurrency=3))
        folder.axy("ask")
    assert vendor.most_in_flight == 3


def test_model_picks_contestants_and_a_manual_one_is_explained(folder):
    folder.question("q1")
    folder.model("pasted")
    with Vendor() as vendor:
        folder.model("a", **vendor.connection())
        folder.model("b", **vendor.connection())
        folder.axy("ask", "--model", "b")
        assert "axy desk" in folder.axy("ask", "--model", "pasted", status=1).stderr
    assert answers(folder).keys() == {"b/q1"}


def test_a_dry_run_counts_later_turns_and_needs_no_key(folder):
    folder.question("q1")
    folder.question("q2", follows="q1")
    with Vendor() as vendor:
        folder.model("owl", **vendor.connection(prices=PRICES, api_key_env="UNSET_KEY"))
        receipt = folder.json("ask", "--dry-run")["receipt"]
    assert receipt["calls"] == 2 and 0 < receipt["cost"] < receipt["unconfirmed_cost"]
    assert not vendor.calls and not folder.open().answers


def test_the_budget_is_never_passed(folder):
    for number in range(30):
        folder.question(f"q{number}")
    with Vendor() as vendor:
        folder.model("owl", **vendor.connection(concurrency=16))
        assert "prices" in folder.axy("ask", "--budget", 1, status=1).stderr
        folder.model("owl", **vendor.connection(concurrency=16, prices=PRICES, max_tokens=20))
        report = folder.json("ask", "--budget", 0.003, status=1)
        folder.axy("ask", "--budget", "nan", status=2)
    assert report["answered"] == len(vendor.calls) == 9  # Each costs 0.0003, and may cost more.
    assert report["left"] == 21


def test_calls_that_may_have_been_billed_count_against_the_budget(folder):
    folder.question("q1")
    with Vendor(lambda _: Raw(200, b"  ")) as vendor:
        folder.model("owl", **vendor.connection(prices=PRICES, max_tokens=1000))
        receipt = folder.json("ask", "--budget", 0.015, status=1)["receipt"]
    assert len(vendor.calls) == 1 and receipt["unconfirmed_cost"] > 0.01


def test_a_reply_of_reasoning_alone_is_paid_for_once(folder):
    folder.question("q1")
    with Vendor(lambda call: completion(call, None, reasoning="생각만")) as vendor:
        folder.model("owl", **vendor.connection(retries=1))
        assert "max_tokens" in folder.axy("ask", status=1).stderr
    assert len(vendor.calls) == 1


def test_a_budget_takes_missing_prices_from_openrouters_listing(folder):
    for number in range(30):
        folder.question(f"q{number}")
    with Vendor(listing=[listed("acme/owl", **PRICES)]) as vendor:
        keys = vendor.connection(vendor="openrouter", max_tokens=20)
        folder.model("owl", **keys | {"model": "acme/owl"})
        folder.model("unlisted", **keys)
        assert folder.json("ask", "--budget", 1, "--dry-run")["receipt"]["unpriced_calls"] == 30
        assert "  mock-1: 30 calls\n" in folder.axy("ask", "--budget", 1, "--dry-run").stdout
        report = folder.json("ask", "--budget", 0.003, status=1)
        estimate = folder.axy("ask", "--budget", 1, "--model", "unlisted", "--dry-run").output
    assert "does not list 'mock-1'" in estimate and "cost unknown for 30" in estimate
    assert [call.body["model"] for call in vendor.calls] == ["acme/owl"] * 9
    assert report["receipt"]["cost"] == 0.0027


def test_a_budget_without_prices_says_what_to_add_in_a_dry_run_too(folder):
    folder.question("q1")
    with Vendor() as vendor:
        folder.model("owl", **vendor.connection())
        assert "add `prices:" in folder.axy("ask", "--budget", 1, "--dry-run").stdout
        assert "add `prices:" in folder.axy("ask", "--budget", 1, status=1).stderr
        assert not vendor.calls
        folder.model("owl", **vendor.connection(prices={"input": 0, "output": 0}))
        assert folder.json("ask", "--budget", 0)["answered"] == 1
