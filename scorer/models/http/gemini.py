"""Gemini's `generateContent`, with an API key or a Vertex token."""

import re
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
    path = endpoint.address.path.removesuffix("/models")
    if endpoint.traits.vendor == "vertex":
        path = path.partition("/publishers")[0] + "/publishers/google"
    elif not re.search(r"/v\d\w*$", path):
        path += "/v1beta"
    model = quote(endpoint.model.removeprefix("models/"), safe="@")
    return endpoint.url(f"{path}/models/{model}:generateContent")


def headers(endpoint: Endpoint) -> dict[str, str]:
    if not endpoint.key:
        return {}
    if endpoint.traits.vendor == "vertex":
        return {"authorization": f"Bearer {endpoint.key}"}
    return {"x-goog-api-key": endpoint.key}


def body(request: Request, endpoint: Endpoint) -> Json:
    return given(
        contents=[_content(message) for message in request.messages],
        systemInstruction={"parts": [{"text": request.system}]} if request.system else None,
        generationConfig=given(
            maxOutputTokens=request.max_tokens,
            temperature=request.temperature,
            seed=request.seed,
            responseMimeType="application/json" if request.schema else None,
            responseJsonSchema=request.schema,
        ),
    )


def _content(message: Message) -> Json:
    images = [
        {"inlineData": {"mimeType": kind, "data": base64_text(image)}}
        for kind, image in message.images
    ]
    role = "user" if message.role == "user" else "model"
    return {"role": role, "parts": [*images, {"text": message.text}]}


def reply(data: Json, request: Request) -> Reply | None:
    candidate = dig(data, "candidates", 0)
    parts = list_at(candidate, "content", "parts")
    text = "".join(text_at(part, "text") for part in parts if not dig(part, "thought"))
    finish = text_at(candidate, "finishReason")
    block_reason = "" if candidate else text_at(data, "promptFeedback", "blockReason")
    if not (text or finish or block_reason):
        return None
    grounding = dig(candidate, "groundingMetadata")
    pages = (dig(chunk, "web") for chunk in list_at(grounding, "groundingChunks"))
    return Reply(
        text=text,
        reasoning="".join(text_at(part, "text") for part in parts if dig(part, "thought")),
        finish_reason=finish or block_reason or None,
        blocked=bool(block_reason),
        citations=citations(pages, "uri"),
        seed=request.seed,
        usage=_usage(dig(data, "usageMetadata"), len(list_at(grounding, "webSearchQueries"))),
        provenance={"served_model": text_at(data, "modelVersion")},
    )


def _usage(usage: object, searches: int) -> Usage:
    thoughts = count_at(usage, "thoughtsTokenCount")
    return Usage(
        input_tokens=count_at(usage, "promptTokenCount"),
        cached_tokens=count_at(usage, "cachedContentTokenCount"),
        output_tokens=count_at(usage, "candidatesTokenCount") + thoughts,
        reasoning_tokens=thoughts,
        web_searches=searches,
    )
