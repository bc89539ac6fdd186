"""Gemini's `generateContent`, with an API key or a Vertex token."""

import re
from urllib.parse import quote

from scorer.magazine.records import Usage
from scorer.models.http.dialect import Json, base64_text, count_at, dig, given, list_at, text_at
from scorer.models.http.endpoint import Endpoint
from scorer.models.messages import Message, Reply, Request

_FILTERED = {
    "SAFETY",
    "RECITATION",
    "LANGUAGE",
    "BLOCKLIST",
    "PROHIBITED_CONTENT",
    "SPII",
    "MODEL_ARMOR",
    "IMAGE_SAFETY",
    "IMAGE_PROHIBITED_CONTENT",
    "IMAGE_RECITATION",
}


def url(endpoint: Endpoint) -> str:
    path = endpoint.address.path.removesuffix("/models")
    if endpoint.vendor == "vertex":
        path = path.partition("/publishers")[0] + "/publishers/google"
    elif not re.search(r"/v\d\w*$", path):
        path += "/v1beta"
    model = quote(endpoint.model.removeprefix("models/"), safe="@")
    return endpoint.url(f"{path}/models/{model}:generateContent")


def headers(endpoint: Endpoint) -> dict[str, str]:
    if not endpoint.key:
        return {}
    if endpoint.vendor == "vertex":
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
    blocked = bool(block_reason) or finish in _FILTERED
    if not (text or blocked or finish in ("STOP", "MAX_TOKENS")):
        return None
    return Reply(
        text=text,
        reasoning="".join(text_at(part, "text") for part in parts if dig(part, "thought")),
        finish_reason=finish or block_reason or None,
        cut_off=not blocked and finish not in ("STOP", ""),
        blocked=blocked,
        seed=request.seed,
        usage=_usage(dig(data, "usageMetadata")),
        provenance={"served_model": text_at(data, "modelVersion")},
    )


def _usage(usage: object) -> Usage:
    thoughts = count_at(usage, "thoughtsTokenCount")
    return Usage(
        input_tokens=count_at(usage, "promptTokenCount"),
        cached_tokens=count_at(usage, "cachedContentTokenCount"),
        output_tokens=count_at(usage, "candidatesTokenCount") + thoughts,
        reasoning_tokens=thoughts,
    )
