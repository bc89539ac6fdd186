"""Chat messages, as promptfoo and Inspect log them, turned into one prompt and its images."""

import base64
import json
from collections.abc import Callable, Iterator
from typing import Any, TypeGuard

from scorer.errors import AxyError
from scorer.exchange.imported import image_name
from scorer.magazine import limits
from scorer.magazine.loading import IMAGE_TYPES

_SUFFIXES = {f"data:{media};base64": suffix for suffix, media in IMAGE_TYPES.items()}
# Turns a reference to a stored text into that text.
Resolver = Callable[[str], str]


def text_or_json(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def is_conversation(value: object) -> TypeGuard[list[dict[str, Any]]]:
    return (
        isinstance(value, list)
        and bool(value)
        and all(isinstance(message, dict) and "role" in message for message in value)
    )


def parts(content: object, kind: str, resolve: Resolver = str) -> Iterator[str]:
    """The parts of one kind, such as `text`, of a message's content."""
    for part in content if isinstance(content, list) else [content]:
        if isinstance(part, str) and kind == "text":
            yield resolve(part)
        elif (
            isinstance(part, dict) and part.get("type", "text") == kind and not part.get("redacted")
        ):
            value = part.get(kind) or ""
            yield resolve(text_or_json(value.get("url", "") if isinstance(value, dict) else value))


def transcript(messages: list[dict[str, Any]], resolve: Resolver = str) -> str:
    """A lone message's text, or several with their roles."""
    texts = ["\n".join(parts(message.get("content"), "text", resolve)) for message in messages]
    if len(texts) == 1:
        return texts[0]
    return "\n\n".join(f"{m.get('role')}: {t}" for m, t in zip(messages, texts, strict=True))


def images(messages: list[dict[str, Any]], place: str, resolve: Resolver = str) -> dict[str, bytes]:
    """The images that the log itself holds, by file name. No address is fetched."""
    found = {}
    for message in messages:
        for kind in ("image", "image_url"):
            for address in parts(message.get("content"), kind, resolve):
                head, _, body = address.partition(",")
                if head in _SUFFIXES:
                    data = _decoded(body, place)
                    found[image_name(data, _SUFFIXES[head])] = data
    return found


def _decoded(body: str, place: str) -> bytes:
    try:
        data = base64.b64decode(body)
    except ValueError:
        raise AxyError(f"{place}: an image is not valid base64") from None
    if len(data) > limits.IMAGE_BYTES:
        raise AxyError(
            f"{place}: an image is past the limit of {limits.IMAGE_BYTES // limits.MB} MB"
        )
    return data
