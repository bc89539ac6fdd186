import pytest

from scorer.models.http.hosted import HostedBackend
from scorer.models.messages import Failure
from tests.support.vendor import Vendor
from tests.support.vendor_quirks import listed

LISTING = [
    listed("acme/atlas-5", input=1, output=2),
    listed(
        "acme/atlas-6",
        input=0.3,
        output=15,
        vision=True,
        parameters=["max_tokens"],
        input_cache_read="0.00000003",
        web_search="0.01",
    ),
    listed("acme/atlas-6.5"),
    listed("google/gemini-3.6-flash"),
    listed("acme/router", input=-1e6, output=-1e6),
]
OLD = {"model": "acme/atlas-5", "maker": "Acme", "family": "big", "concurrency": 9}
OLD |= {"prices": {"input": 1, "output": 2}, "aliases": ["Atlas Five"], "description": "옛 모델"}


@pytest.fixture
def vendor(folder):
    with Vendor(listing=LISTING) as vendor:
        folder.model("atlas-5", **vendor.connection(**OLD))
        yield vendor


def test_a_successor_is_added_and_asked(folder, vendor):
    folder.question("q1")
    folder.axy("add", "atlas-6", "--like", "atlas-5", "--after", "atlas-5")
    assert folder.open().models["atlas-6"].data() == vendor.connection() | {
        "id": "atlas-6",
        "name": "atlas-6",
        "model": "acme/atlas-6",
        "after": "atlas-5",
        "maker": "Acme",
        "family": "big",
        "concurrency": 9,
        "prices": {"input": 0.3, "output": 15, "cached_input": 0.03, "web_search": 0.01},
        "vision": True,
        "temperature_support": "rejected",
    }
    assert folder.json("ask", "--model", "atlas-6", "--budget", 1)["answered"] == 1


def test_a_first_model_needs_no_file(folder):
    with Vendor(listing=LISTING) as vendor:
        address = vendor.connection()["base_url"]
        added = folder.json("add", "Atlas 6", "--base-url", address)
    assert (added["id"], added["name"], added["model"]) == ("atlas-6", "Atlas 6", "acme/atlas-6")
    assert (added["kind"], added["family"], added["prices"]["output"]) == ("openai", "atlas", 15)


def test_the_listing_settles_the_spelling_and_another_maker_keeps_its_own(folder, vendor):
    assert folder.json("add", "atlas-6-5", "--after", "atlas-5")["model"] == "acme/atlas-6.5"
    other = folder.json("add", "gemini-3.6-flash", "--like", "atlas-5")
    assert (other["model"], other["maker"]) == ("google/gemini-3.6-flash", "Google")
    assert (other["family"], other["temperature_support"]) == ("gemini", "ignored")
    assert "prices" not in folder.json("add", "router", "--like", "atlas-5")


@pytest.mark.parametrize(
    ("old_id", "old", "new_id", "new"),
    [
        ("solar", "solar-pro4", "solar-pro5", "solar-pro5"),
        ("sonnet-4", "claude-sonnet-4-20250514", "sonnet-5", "claude-sonnet-5"),
        ("sonnet-4", "claude-sonnet-4", "claude-sonnet-5", "claude-sonnet-5"),
        ("hcx-005", "HCX-005", "hcx-007", "HCX-007"),
        ("atlas-5", "acme/atlas-5:online", "atlas-6", "acme/atlas-6:online"),
        ("owl", "acme/bird-1", "bird-2", "acme/bird-2"),
    ],
)
def test_without_a_listing_the_id_follows_and_no_price_does(folder, old_id, old, new_id, new):
    with Vendor() as vendor:
        folder.model(old_id, **vendor.connection(model=old, prices={"input": 1, "output": 2}))
        assert "--prices" in folder.axy("add", new_id, "--like", old_id).stdout
        priced = folder.json("add", "x", "--like", old_id, "--prices", 3, 4)
    added = folder.open().models[new_id]
    assert (added.model, added.prices, priced["prices"]) == (new, None, {"input": 3, "output": 4})


@pytest.mark.parametrize(
    ("typed", "kind", "vendor"),
    [
        ("acme/atlas-6", "openai", "openrouter"),
        ("solar-pro4", "openai", "upstage"),
        ("claude-sonnet-5", "anthropic", None),
        ("gemini-3.6-flash", "gemini", None),
        ("뤼튼", "manual", None),
    ],
)
def test_an_id_alone_tells_the_vendor(folder, monkeypatch, typed, kind, vendor):
    monkeypatch.setattr(HostedBackend, "listing", lambda _: Failure("no test leaves loopback"))
    added = folder.json("add", typed)["id"]
    model = folder.open().models[added]
    assert (model.kind, model.vendor) == (kind, vendor)
    assert model.model == (None if kind == "manual" else typed)


def test_a_key_does_not_follow_to_another_address(folder):
    with Vendor() as first, Vendor() as second:
        folder.model("old", **first.connection(api_key_env="FIRST_KEY"))
        address = second.connection()["base_url"]
        assert "api_key_env" not in folder.json(
            "add", "new", "--like", "old", "--base-url", address
        )


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["atlas-5"], "exists already"),
        (["Atlas 5"], "exists already"),
        (["atlas-7", "--like", "atlas-5"], "did you mean 'acme/atlas-"),
        (["atlas-6", "--after", "atlas-4"], "did you mean 'atlas-5'"),
        (["atlas-6", "--base-url", "localhost"], "base_url"),
        (["atlas-6", "--like", "atlas-5", "--prices", "nan", "1"], "prices.input"),
        (["atlas-6", "--like", "atlas-5", "--api-key-env", "sk-made-up"], "not the key"),
        ([" "], "an id"),
    ],
)
def test_a_mistake_is_named_and_writes_nothing(folder, vendor, arguments, named):
    before = folder.open().models
    assert named in folder.axy("add", *arguments, status=1).stderr
    assert folder.open().models == before


@pytest.mark.parametrize(("after", "named"), [("atlas-4", "did you mean"), ("b", "successors")])
def test_a_predecessor_has_to_be_an_earlier_model(folder, after, named):
    folder.model("atlas-5", after=after)
    folder.model("b", after="atlas-5")
    assert named in folder.axy("status", status=1).stderr
