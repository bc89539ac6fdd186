"""Where a hosted model lives, and its key."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import SplitResult, urlsplit

from scorer.errors import AxyError
from scorer.magazine import paths
from scorer.magazine.connection import Connection
from scorer.models.http.vendors import VENDORS, Traits, traits_of

_KEY_OF_HOST = {
    urlsplit(known["address"]).hostname: known["key_name"]
    for _, known in VENDORS.values()
    if "key_name" in known
}


@dataclass(frozen=True)
class Endpoint:
    address: SplitResult
    traits: Traits
    model: str
    key: str = field(repr=False)

    def url(self, path: str) -> str:
        return self.address._replace(path=path).geturl()


def base_url(connection: Connection) -> str:
    """Models with the same one share their concurrency."""
    return (connection.base_url or traits_of(connection).address).strip().rstrip("/")


def max_tokens(connection: Connection, wanted: int | None) -> int:
    return connection.max_tokens or wanted or traits_of(connection).max_tokens


def resolve(connection: Connection, root: Path, needs_key: bool = True) -> Endpoint:
    address = _address(connection)
    if not connection.model:
        raise AxyError("`model` is not set; give the API's id for the model")
    key_name = connection.api_key_env or _KEY_OF_HOST.get(address.hostname)
    key = _key(key_name, root, needs_key) if key_name else ""
    return Endpoint(address, traits_of(connection), connection.model, key)


def _address(connection: Connection) -> SplitResult:
    try:
        address = urlsplit(base_url(connection))
        if address.scheme in ("http", "https") and address.hostname and address.port != 0:
            return address
    except ValueError:
        pass
    raise AxyError("`base_url` has to be an http:// or https:// address")


def _key(name: str, root: Path, needed: bool) -> str:
    key = (os.environ.get(name) or _dotenv(root / paths.KEYS).get(name) or "").strip()
    if not (key or needed):
        return ""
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
