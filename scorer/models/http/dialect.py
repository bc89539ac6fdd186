"""What the HTTP dialects share: their interface, and lenient reading of a vendor's JSON."""

import base64
import math
import re
from collections.abc import Iterable
from typing import Any, Protocol

from scorer.magazine.documents import Source
from scorer.magazine.text import well_formed
from scorer.models.http.endpoint import Endpoint
from scorer.models.messages import Reply, Request

Json = dict[str, Any]
TITLE_CHARACTERS = 300


class Dialect(Protocol):
    """Each dialect is a module with these functions."""

    def url(self, endpoint: Endpoint) -> str: ...

    def headers(self, endpoint: Endpoint) -> dict[str, str]: ...

    def body(self, request: Request, endpoint: Endpoint) -> Json: ...

    def reply(self, data: Json, request: Request) -> Reply | None:
        """With the vendor's own `finish_reason`, which the caller interprets. None if empty."""


def dig(data: object, *path: str | int) -> Any:
    """The value at a path, or None where any step is missing or of another type."""
    for step in path:
        if isinstance(data, dict):
            data = data.get(step)
        elif isinstance(data, list) and isinstance(step, int) and step < len(data):
            data = data[step]
        else:
            return None
    return data


def text_at(data: object, *path: str | int) -> str:
    value = dig(data, *path)
    return well_formed(value) if isinstance(value, str) else ""


def list_at(data: object, *path: str | int) -> list[Any]:
    value = dig(data, *path)
    return value if isinstance(value, list) else []


def number_at(data: object, *path: str | int) -> float | None:
    value = dig(data, *path)
    is_number = type(value) in (int, float) and -1e15 < value < 1e15 and math.isfinite(value)
    return float(value) if is_number else None


def count_at(data: object, *path: str | int) -> int:
    return max(int(number_at(data, *path) or 0), 0)


def citations(pages: Iterable[object], address_key: str = "url") -> tuple[Source, ...]:
    """Each address once, in order, with the first title given for it."""
    titles: dict[str, str] = {}
    for page in pages:
        if address := text_at(page, address_key) or text_at(page):
            titles[address] = titles.get(address) or text_at(page, "title").strip()
    return tuple(
        Source(
            title=(title or address)[:TITLE_CHARACTERS],
            url=address
            if re.fullmatch(r"https?://\S+", address) and address.isprintable()
            else None,
        )
        for address, title in titles.items()
    )


def given(**fields: object) -> Json:
    """The fields that have a value."""
    return {name: value for name, value in fields.items() if value is not None}


def base64_text(data: bytes) -> str:
    return base64.b64encode(data).decode()
