"""What is known about vendors and their models. A new fact is a row here, not a branch."""

import json
import re
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

from scorer.magazine.connection import Connection

C = TypeVar("C", bound=Connection)


@dataclass(frozen=True)
class Traits:
    """The defaults describe an unknown server that speaks OpenAI's dialect."""

    vendor: str | None = None
    address: str = ""
    key_name: str | None = None
    """A key that the editor did not name goes only to the host of `address`."""
    headers: dict[str, str] = field(default_factory=dict)
    body: dict[str, Any] = field(default_factory=dict)
    max_tokens: int = 4096
    """Always sent: some servers default to 512, and a budget needs a bound."""
    length_field: str = "max_tokens"
    temperature_support: Literal["applied", "rejected", "ignored"] = "applied"
    takes_seed: bool = True
    has_logprobs: bool = False
    has_grammar: bool = False
    """It holds a reply to the lengths in a schema."""
    schema_type: Literal["json_schema", "json_object"] = "json_schema"
    needs_cache_mark: bool = False
    lists_prices: bool = False
    """Its listing of models gives their prices."""
    may_cut_prompts: bool = True
    """It may drop part of an overlong prompt and still return 200."""
    may_route: bool = False
    """It may pass a prompt on to hosts that keep it."""
    searches_web: bool = False
    images_a_turn: int | None = None
    longest_image_side: int | None = None
    refused_image_types: tuple[str, ...] = ()


def _public_api(address: str, key_name: str, **traits: object) -> dict[str, Any]:
    return {"address": address, "key_name": key_name, "may_cut_prompts": False} | traits


_LONG_CONTEXT = {"max_tokens": 8192, "may_cut_prompts": False}
_GRAMMAR = {"has_grammar": True, "may_cut_prompts": False}
_NEW_LENGTH_FIELD = {"length_field": "max_completion_tokens"}
# By name: a pattern that tells the vendor's addresses, and its traits.
VENDORS: dict[str, tuple[str | None, dict[str, Any]]] = {
    "openrouter": (
        "openrouter",
        _public_api(
            "https://openrouter.ai/api/v1",
            "OPENROUTER_API_KEY",
            headers={"x-openrouter-metadata": "enabled"},  # so that a reply names its host
            body={
                # Otherwise a host drops what it does not support, and the middle of a long prompt.
                "provider": {"require_parameters": True},
                "plugins": [{"id": "context-compression", "enabled": False}],
            },
            takes_seed=False,  # A required seed would rule out most hosts.
            may_route=True,
            lists_prices=True,
            **_LONG_CONTEXT,
        ),
    ),
    "vertex": (r"/projects/.*/locations/", _LONG_CONTEXT),
    "openai": (
        r"api\.openai\.com|\.openai\.azure\.com",
        _public_api(
            "https://api.openai.com/v1", "OPENAI_API_KEY", **_LONG_CONTEXT, **_NEW_LENGTH_FIELD
        ),
    ),
    "anthropic": (
        r"api\.anthropic\.com",
        _public_api("https://api.anthropic.com/v1", "ANTHROPIC_API_KEY", **_LONG_CONTEXT),
    ),
    "gemini": (
        r"generativelanguage\.googleapis\.com",
        _public_api(
            "https://generativelanguage.googleapis.com/v1beta", "GEMINI_API_KEY", **_LONG_CONTEXT
        ),
    ),
    "upstage": (r"api\.upstage\.ai", _public_api("https://api.upstage.ai/v1", "UPSTAGE_API_KEY")),
    "clova": (
        r"clovastudio\.",
        _public_api("https://clovastudio.stream.ntruss.com/v1/openai", "CLOVASTUDIO_API_KEY"),
    ),
    "ollama": (r":11434\b", {"address": "http://localhost:11434/v1"}),
    "vllm": (None, {"has_logprobs": True, "may_cut_prompts": False}),
    "llama-server": (None, _GRAMMAR | {"has_logprobs": True}),
    "llama-cpp-python": (None, _GRAMMAR | {"schema_type": "json_object"}),
    "other": (None, {}),
}
_DIALECT_TRAITS: dict[str, dict[str, Any]] = {"anthropic": _LONG_CONTEXT, "gemini": _LONG_CONTEXT}
_ANY = ""
# Patterns for a model's id (in lower case, with `-` for `.`) and for its `parameters` as JSON.
# Every row that matches counts, and a later one wins.
MODELS: list[tuple[str, str, dict[str, Any]]] = [
    (r"claude-(opus-4-[7-9]|[a-z]+-[5-9])\b", _ANY, {"temperature_support": "rejected"}),
    (r"(^|/)(o[1-9]|gpt-[5-9])\b(?!.*chat)", _ANY, {"temperature_support": "rejected"}),
    (r"(^|/)gpt-(5-[1-9]|[6-9])\b", r'effort": "none"', {"temperature_support": "applied"}),
    (r"gemini-(3-[5-9]|[4-9]|flash.*-latest)\b", _ANY, {"temperature_support": "ignored"}),
    (r"^hcx-007", _ANY, _NEW_LENGTH_FIELD),
    (
        r"^hcx-",
        _ANY,
        {"images_a_turn": 1, "longest_image_side": 2240, "refused_image_types": ("image/gif",)},
    ),
    (r":online\b|(^|/)sonar\b|-search-(preview|api)", _ANY, {"searches_web": True}),
    (
        _ANY,
        r'web_search|google_?[sS]earch|"id": "web"(?![^}]*"enabled": false)',
        {"searches_web": True},
    ),
]
# How the ids of a maker's models begin: the maker, the family and the vendor that serves them.
MAKERS = {
    r"claude-": ("Anthropic", "claude", "anthropic"),
    r"gemini-": ("Google", "gemini", "gemini"),
    r"gpt-\d|o\d\b": ("OpenAI", "gpt", "openai"),
    r"solar-": ("Upstage", "solar", "upstage"),
    r"hcx-": ("NAVER Cloud", "hyperclova", "clova"),
}


def traits_of(connection: Connection) -> Traits:
    if not connection.is_hosted:
        return Traits(max_tokens=2048, temperature_support=connection.temperature_support)
    vendor, model = _vendor_of(connection), connection.model or ""
    known: dict[str, Any] = _DIALECT_TRAITS.get(connection.kind, {}) | VENDORS[vendor or "other"][1]
    spelled, parameters = model.lower().replace(".", "-"), json.dumps(connection.parameters)
    for model_pattern, parameters_pattern, traits in MODELS:
        if re.search(model_pattern, spelled) and re.search(parameters_pattern, parameters):
            known |= traits
    if "temperature_support" in connection.model_fields_set:
        known["temperature_support"] = connection.temperature_support
    if vendor == "openrouter":
        known["needs_cache_mark"] = model.startswith("anthropic/")
    elif vendor is None and connection.kind == "openai":
        known["may_route"] = "/" in model  # It may be a proxy in front of OpenRouter.
    return Traits(vendor, **known)


def with_known_temperature(model: C) -> C:
    return model.replace(temperature_support=traits_of(model).temperature_support)


def _vendor_of(connection: Connection) -> str | None:
    if connection.vendor:
        return connection.vendor
    if connection.kind == "openai" and "OPENROUTER" in (connection.api_key_env or "").upper():
        return "openrouter"
    if not connection.base_url:
        return connection.kind
    address = connection.base_url.lower()
    found = next((v for v, (seen, _) in VENDORS.items() if seen and re.search(seen, address)), None)
    return None if found == "openrouter" and connection.kind != "openai" else found
