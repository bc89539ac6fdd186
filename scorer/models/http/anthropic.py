"""Anthropic's Messages API, directly or on Vertex."""

from urllib.parse import quote

from scorer.magazine.records import Usage
from scorer.models.http.dialect import (
    Json,
    base64_text,
    citations,
    count_at,
    dig,
    given,
    list_at,
    text_at,
)
from scorer.models.http.endpoint import Endpoint
from scorer.models.messages import Message, Reply, Request


def url(endpoint: Endpoint) -> str:
    if endpoint.traits.vendor == "vertex":
        location = endpoint.address.path.partition("/publishers")[0]
        model = quote(endpoint.model, safe="@")
        return endpoint.url(f"{location}/publishers/anthropic/models/{model}:rawPredict")
    path = endpoint.address.path.removesuffix("/messages").removesuffix("/v1")
    return endpoint.url(f"{path}/v1/messages")


def headers(endpoint: Endpoint) -> dict[str, str]:
    if endpoint.traits.vendor == "vertex":
        return {"authorization": f"Bearer {endpoint.key}"} if endpoint.key else {}
    return given(**{"anthropic-version": "2023-06-01", "x-api-key": endpoint.key or None})


def body(request: Request, endpoint: Endpoint) -> Json:
    data = given(
        max_tokens=request.max_tokens,
        messages=[_message(message) for message in request.messages],
        temperature=request.temperature,
    )
    if request.system:
        cached = {"type": "text", "text": request.system, "cache_control": {"type": "ephemeral"}}
        data["system"] = [cached]
    if request.schema is not None:
        data["output_config"] = {"format": {"type": "json_schema", "schema": request.schema}}
    if endpoint.traits.vendor == "vertex":
        return data | {"anthropic_version": "vertex-2023-10-16"}
    return data | {"model": endpoint.model}


def _message(message: Message) -> Json:
    images = [
        {"type": "image", "source": {"type": "base64", "media_type": kind, "data": base64_text(b)}}
        for kind, b in message.images
    ]
    return {"role": message.role, "content": [*images, {"type": "text", "text": message.text}]}


def reply(data: Json, request: Request) -> Reply | None:
    blocks, stop = list_at(data, "content"), text_at(data, "stop_reason")
    text = "".join(text_at(block, "text") for block in blocks if dig(block, "type") == "text")
    if not (text or stop):
        return None
    return Reply(
        text=text,
        reasoning="".join(text_at(block, "thinking") for block in blocks),
        finish_reason=stop or None,
        citations=citations(page for block in blocks for page in list_at(block, "citations")),
        usage=_usage(dig(data, "usage")),
        cache_write_tokens=count_at(data, "usage", "cache_creation_input_tokens"),
        provenance={"served_model": text_at(data, "model")},
    )


def _usage(usage: object) -> Usage:
    cached = count_at(usage, "cache_read_input_tokens")
    written = count_at(usage, "cache_creation_input_tokens")
    return Usage(
        input_tokens=count_at(usage, "input_tokens") + cached + written,
        cached_tokens=cached,
        output_tokens=count_at(usage, "output_tokens"),
        reasoning_tokens=count_at(usage, "output_tokens_details", "thinking_tokens"),
        web_searches=count_at(usage, "server_tool_use", "web_search_requests"),
    )
