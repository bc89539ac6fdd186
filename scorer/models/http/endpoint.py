"""Where a hosted model lives, whose variant of the dialect it speaks, and its key."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import SplitResult, urlsplit

from scorer.errors import AxyError
from scorer.magazine.connection import Connection, Vendor

_DEFAULT_ADDRESSES = {
    "openai": "https://api.openai.com/v1",
    "openrouter": "https://openrouter.ai/api/v1",
    "anthropic": "https://api.anthropic.com/v1",
    "gemini": "https://generativelanguage.googleapis.com/v1beta",
}
# A key that the editor did not name goes only to the host that issued it.
_DEFAULT_KEYS = {
    "api.openai.com": "OPENAI_API_KEY",
    "openrouter.ai": "OPENROUTER_API_KEY",
    "api.anthropic.com": "ANTHROPIC_API_KEY",
    "generativelanguage.googleapis.com": "GEMINI_API_KEY",
}


@dataclass(frozen=True)
class Endpoint:
    address: SplitResult
    vendor: Vendor | None
    model: str
    key: str = field(repr=False)

    def url(self, path: str) -> str:
        return self.address._replace(path=path).geturl()


def base_url(connection: Connection) -> str:
    """Models with the same one share their concurrency."""
    if connection.base_url:
        return connection.base_url.strip().rstrip("/")
    implied = "openrouter" if _has_openrouter_key(connection) else connection.kind
    return _DEFAULT_ADDRESSES.get(connection.vendor or implied, "")


def _has_openrouter_key(connection: Connection) -> bool:
    return connection.kind == "openai" and "OPENROUTER" in (connection.api_key_env or "").upper()


def vendor_of(connection: Connection) -> Vendor | None:
    if connection.vendor:
        return connection.vendor
    address = base_url(connection).lower()
    if (connection.kind == "openai" and "openrouter" in address) or _has_openrouter_key(connection):
        return "openrouter"
    if "/projects/" in address and "/locations/" in address:
        return "vertex"
    return "openai" if "api.openai.com" in address or ".openai.azure.com" in address else None


def may_be_openrouter(connection: Connection) -> bool:
    """An unknown server with a `maker/model` id counts, since it may be a proxy in front of it."""
    vendor = vendor_of(connection)
    unknown = vendor is None and connection.kind == "openai" and "/" in (connection.model or "")
    return vendor == "openrouter" or unknown


def max_tokens(connection: Connection, wanted: int | None) -> int:
    """Always sent: some servers default to 512, and a budget needs a bound."""
    if connection.is_local:
        return connection.max_tokens or wanted or 2048
    roomy = connection.kind != "openai" or vendor_of(connection) in ("openai", "openrouter")
    return connection.max_tokens or wanted or (8192 if roomy else 4096)


def resolve(connection: Connection, root: Path) -> Endpoint:
    address = _address(connection)
    if not connection.model:
        raise AxyError("`model` is not set; give the API's id for the model")
    key_name = connection.api_key_env or _DEFAULT_KEYS.get(address.hostname or "")
    key = _key(key_name, root) if key_name else ""
    return Endpoint(address, vendor_of(connection), connection.model, key)


def _address(connection: Connection) -> SplitResult:
    try:
        address = urlsplit(base_url(connection))
        if address.scheme in ("http", "https") and address.hostname and address.port != 0:
            return address
    except ValueError:
        pass
    raise AxyError("`base_url` has to be an http:// or https:// address")


def _key(name: str, root: Path) -> str:
    key = (os.environ.get(name) or _dotenv(root / ".env").get(name) or "").strip()
    if not key and name.isidentifier() and name.isupper():
        raise AxyError(f"{name} is not set; export it, or put it in the magazine's .env")
    if not key:  # Not repeated, since it may be the key itself.
        raise AxyError("`api_key_env` has to name an environment variable that holds the key")
    if not (key.isascii() and key.isprintable()):
        raise AxyError(f"{name} holds characters that no API key has")
    return key


def _dotenv(path: Path) -> dict[str, str | None]:
    from dotenv import dotenv_values

    try:
        return dotenv_values(path, interpolate=False, encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise AxyError(".env is not UTF-8 text") from None
