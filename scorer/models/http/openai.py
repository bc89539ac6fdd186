"""Chat Completions, as spoken by OpenAI, OpenRouter, Upstage, CLOVA, vLLM, Ollama and llama.cpp."""

import math

from scorer.magazine.records import Usage
from scorer.models.finish_reasons import ending
from scorer.models.http.dialect import (
    Json,
    base64_text,
    citations,
    count_at,
    dig,
    given,
    list_at,
    number_at,
    text_at,
)
from scorer.models.http.endpoint import Endpoint
from scorer.models.messages import Message, Reply, Request, Token

TOP_LOGPROBS = 20


def url(endpoint: Endpoint) -> str:
    path = endpoint.address.path.removesuffix("/chat/completions")
    return endpoint.url(f"{path}/chat/completions")


def headers(endpoint: Endpoint) -> dict[str, str]:
    return {"authorization": f"Bearer {endpoint.key}"} if endpoint.key else {}


def body(request: Request, endpoint: Endpoint) -> Json:
    system = [_system(request.system, endpoint)] if request.system else []
    data = given(
        model=endpoint.model,
        messages=system + [_message(message) for message in request.messages],
        temperature=request.temperature,
        seed=request.seed,
        response_format=_format(request, endpoint),
    )
    data[endpoint.traits.length_field] = request.max_tokens
    if request.logprobs:
        data |= {"logprobs": True, "top_logprobs": TOP_LOGPROBS}
    return data


def _system(text: str, endpoint: Endpoint) -> Json:
    if endpoint.traits.needs_cache_mark:
        cached = {"type": "text", "text": text, "cache_control": {"type": "ephemeral"}}
        return {"role": "system", "content": [cached]}
    return {"role": "system", "content": text}


def _message(message: Message) -> Json:
    if not message.images:
        return {"role": message.role, "content": message.text}
    images = [
        {"type": "image_url", "image_url": {"url": f"data:{kind};base64,{base64_text(image)}"}}
        for kind, image in message.images
    ]
    return {"role": message.role, "content": [{"type": "text", "text": message.text}, *images]}


def _format(request: Request, endpoint: Endpoint) -> Json | None:
    if request.schema is None:
        return None
    if endpoint.traits.schema_type == "json_object":
        return {"type": "json_object", "schema": request.schema}
    named = {"name": "verdict", "strict": True, "schema": request.schema}
    return {"type": "json_schema", "json_schema": named}


def reply(data: Json, request: Request) -> Reply | None:
    choice = dig(data, "choices", 0)
    message, finish = dig(choice, "message"), text_at(choice, "finish_reason")
    parts = [part for part in list_at(message, "content") if dig(part, "type") == "text"]
    text = text_at(message, "content") or "".join(text_at(part, "text") for part in parts)
    refusal = text_at(message, "refusal")
    reasoning = text_at(message, "reasoning") or text_at(message, "reasoning_content")
    if dig(message, "tool_calls") and not text:
        finish = "tool_calls"
    # OpenRouter passes on the host's own reason beside its general one.
    if ending(native := text_at(choice, "native_finish_reason")) == "blocked":
        finish = native
    ended_empty = reasoning or dig(message, "content") == "" or finish != "stop"
    if not (text or refusal or (finish and ended_empty)):
        return None
    annotated = [dig(note, "url_citation") for note in list_at(message, "annotations")]
    hosts = list_at(data, "openrouter_metadata", "endpoints", "available")
    host = next((host for host in hosts if dig(host, "selected")), data)
    return Reply(
        text=text or refusal,
        reasoning=reasoning,
        finish_reason=finish or None,
        blocked=bool(refusal),
        citations=citations(
            list_at(data, "citations") + list_at(data, "search_results") + annotated
        ),
        seed=request.seed,
        tokens=tuple(map(_token, list_at(choice, "logprobs", "content"))),
        usage=_usage(dig(data, "usage")),
        cache_write_tokens=count_at(data, "usage", "prompt_tokens_details", "cache_write_tokens"),
        provenance={"served_model": text_at(data, "model"), "served_by": text_at(host, "provider")},
    )


def _token(entry: object) -> Token:
    alternatives = {
        text_at(other, "token"): logprob
        for other in list_at(entry, "top_logprobs")
        if (logprob := number_at(other, "logprob")) is not None
    }
    return Token(text_at(entry, "token"), alternatives)


def _usage(usage: object) -> Usage:
    cost = number_at(usage, "cost", "total_cost") or number_at(usage, "cost")
    if cost is not None and dig(usage, "is_byok"):
        cost += number_at(usage, "cost_details", "upstream_inference_cost") or 0
    return Usage(
        input_tokens=count_at(usage, "prompt_tokens"),
        cached_tokens=count_at(usage, "prompt_tokens_details", "cached_tokens"),
        output_tokens=count_at(usage, "completion_tokens"),
        reasoning_tokens=count_at(usage, "completion_tokens_details", "reasoning_tokens"),
        web_searches=count_at(usage, "server_tool_use", "web_search_requests"),
        cost=None if cost is None else max(cost, 0),
    )


def listed_settings(entry: Json) -> Json:
    """What an entry of OpenRouter's listing says of a model, as the keys of its file."""
    settings: Json = {}
    prices = given(
        input=_price(entry, "prompt"),
        output=_price(entry, "completion"),
        cached_input=_price(entry, "input_cache_read"),
        web_search=_price(entry, "web_search", units=1) or None,
    )
    if prices.keys() >= {"input", "output"}:
        settings["prices"] = prices
    if modalities := list_at(entry, "architecture", "input_modalities"):
        settings["vision"] = "image" in modalities
    if supported := list_at(entry, "supported_parameters"):
        settings["temperature_support"] = "applied" if "temperature" in supported else "rejected"
    return settings


def _price(entry: Json, key: str, units: int = 1_000_000) -> float | None:
    """A router lists -1, since its price depends on the model that it picks."""
    try:
        price = round(float(dig(entry, "pricing", key)) * units, 8)
    except (TypeError, ValueError):
        return None
    return price if 0 <= price < math.inf else None
