"""The request rules that the vendors document, for the loopback server to enforce."""

import base64
import re

MEDIA_TYPES = {"image/png", "image/jpeg", "image/gif", "image/webp"}
OPENAI_FIELDS = {"model", "messages", "temperature", "seed", "response_format", "reasoning_effort"}
OPENAI_FIELDS |= {"max_tokens", "max_completion_tokens", "logprobs", "top_logprobs"}
OPENROUTER_FIELDS = {"provider", "plugins", "reasoning", "tools"}
ANTHROPIC_FIELDS = {"messages", "max_tokens", "system", "temperature", "output_config", "thinking"}
ANTHROPIC_FIELDS |= {"tools"}
GEMINI_SETTINGS = {"maxOutputTokens", "temperature", "seed", "thinkingConfig"}
GEMINI_SETTINGS |= {"responseMimeType", "responseJsonSchema"}
VERTEX = r"/v1/projects/[^/]+/locations/[^/]+/publishers"


def broken_rule(call, key):
    """The first rule that the call breaks, or None."""
    rules = {"openai": _openai, "anthropic": _anthropic, "gemini": _gemini}[call.dialect]
    checks = [
        ("the body is declared as JSON", call.headers.get("content-type") == "application/json"),
        *rules(call, call.body, key),
        *(_strict(call.schema) if call.schema else ()),
    ]
    return next((rule for rule, holds in checks if not holds), None)


def _bearer(call, key):
    return "the key is a bearer token", call.headers.get("authorization") == (
        key and f"Bearer {key}"
    )


def _turns(roles, model_role):
    expected = ["user", model_role] * (len(roles) // 2) + ["user"]
    return "turns alternate and end with the user's", roles == expected


def _image(media_type, data):
    return "an image is typed base64", media_type in MEDIA_TYPES and base64.b64decode(
        data, validate=True
    )


def _strict(schema):
    known = {"type", "properties", "required", "additionalProperties", "enum", "items"}
    yield "a schema has only keywords that every vendor takes", schema.keys() <= known
    if schema["type"] == "object":
        yield "objects are closed", schema.get("additionalProperties") is False
        yield "every property is required", schema["required"] == list(schema["properties"])
        for inner in schema["properties"].values():
            yield from _strict(inner)
    elif schema["type"] == "array":
        yield from _strict(schema["items"])


def _openai(call, body, key):
    yield "the path", call.path == "/v1/chat/completions"
    yield _bearer(call, key)
    yield "fields are known", "model" in body and body.keys() <= OPENAI_FIELDS | OPENROUTER_FIELDS
    yield "one length field", len(body.keys() & {"max_tokens", "max_completion_tokens"}) == 1
    yield "temperature is 0 to 2", 0 <= body.get("temperature", 1) <= 2
    yield "top_logprobs needs logprobs", "top_logprobs" not in body or body.get("logprobs")
    yield "top_logprobs is 0 to 20", 0 <= body.get("top_logprobs", 0) <= 20
    yield _turns([m["role"] for m in body["messages"] if m["role"] != "system"], "assistant")
    if named := body.get("response_format", {}).get("json_schema"):
        yield (
            "a schema is named and strict",
            re.fullmatch(r"[\w-]{1,64}", named["name"]) and named["strict"],
        )
    for message in body["messages"]:
        for part in message["content"] if isinstance(message["content"], list) else ():
            if part["type"] == "image_url":
                yield _image(*part["image_url"]["url"].removeprefix("data:").split(";base64,"))


def _anthropic(call, body, key):
    if re.fullmatch(rf"{VERTEX}/anthropic/models/[^/]+:rawPredict", call.path):
        yield _bearer(call, key)
        yield "Vertex's version", body.get("anthropic_version") == "vertex-2023-10-16"
        yield "fields are known", body.keys() <= ANTHROPIC_FIELDS | {"anthropic_version"}
    else:
        yield "the path", call.path == "/v1/messages"
        yield "the key is in x-api-key", call.headers.get("x-api-key") == key
        yield "the version", call.headers.get("anthropic-version") == "2023-06-01"
        yield "fields are known", "model" in body and body.keys() <= ANTHROPIC_FIELDS | {"model"}
    yield "max_tokens is required", body.get("max_tokens", 0) > 0
    yield "temperature is 0 to 1", 0 <= body.get("temperature", 1) <= 1
    yield _turns([message["role"] for message in body["messages"]], "assistant")
    for block in (block for message in body["messages"] for block in message["content"]):
        if block["type"] == "image":
            yield _image(block["source"]["media_type"], block["source"]["data"])
        else:
            yield "a text block is not blank", block["text"].strip()


def _gemini(call, body, key):
    if re.fullmatch(rf"{VERTEX}/google/models/[^/]+:generateContent", call.path):
        yield _bearer(call, key)
    else:
        yield "the path", re.fullmatch(r"/v1beta/models/[^/]+:generateContent", call.path)
        yield "the key is in x-goog-api-key", call.headers.get("x-goog-api-key") == key
    settings = body.get("generationConfig", {})
    yield (
        "fields are known",
        body.keys() <= {"contents", "systemInstruction", "generationConfig", "tools"},
    )
    yield "settings are known", settings.keys() <= GEMINI_SETTINGS
    yield "the seed is an int32", -(2**31) <= settings.get("seed", 0) < 2**31
    yield (
        "a schema needs the JSON type",
        not call.schema or settings.get("responseMimeType") == "application/json",
    )
    yield _turns([content["role"] for content in body["contents"]], "model")
    for part in (part for content in body["contents"] for part in content["parts"]):
        if "inlineData" in part:
            yield _image(part["inlineData"]["mimeType"], part["inlineData"]["data"])
        else:
            yield "a text part is not empty", part["text"]
