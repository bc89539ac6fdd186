"""Slugs, hashes and the few things that axy does to text."""

import difflib
import hashlib
import json
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping

SLUG_PATTERN = r"^[a-z0-9](?:[a-z0-9._-]{0,98}[a-z0-9])?$"
HANGUL = re.compile("[가-힣]")
_SLUG = re.compile(SLUG_PATTERN)
_CANONICAL = json.JSONEncoder(
    ensure_ascii=False, sort_keys=True, separators=(",", ":"), allow_nan=False
)


def nfc(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def well_formed(text: str) -> str:
    """Replace lone surrogates, which JSON can carry and UTF-8 cannot, with U+FFFD."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def printable(text: str) -> str:
    """Text on one line, with nothing that a terminal would act on."""
    return "".join(c if c.isprintable() else " " if c.isspace() else ascii(c)[1:-1] for c in text)


def slug(name: str) -> str:
    """A lower-case ASCII id. A name that loses more than case and spaces gains a short hash."""
    plain = "-".join(nfc(name).lower().split())
    if _SLUG.fullmatch(plain):
        return plain
    readable = re.sub(r"[^a-z0-9]+", "-", plain)[:60].strip("-")
    return f"{readable}-{fingerprint(well_formed(plain))[:8]}".lstrip("-")


def canonical_json(value: object) -> str:
    """One spelling for each JSON value: sorted keys, no spaces, no ASCII escapes."""
    return _CANONICAL.encode(value)


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def fingerprint(*parts: object) -> str:
    """A short hash of JSON values, for telling whether something changed."""
    return sha256(canonical_json(parts).encode())[:16]


def localized(text: str | Mapping[str, str], language: str) -> str:
    """Text in the language asked for, or else in the first one given."""
    if isinstance(text, str):
        return text
    return text.get(language) or next(iter(text.values()), "")


def spellings(text: str | Mapping[str, str]) -> list[str]:
    """Text in each of its languages."""
    return [text] if isinstance(text, str) else list(text.values())


def listed(names: Iterable[object], most: int = 6) -> str:
    """Names for a message: the first few, and how many more."""
    shown = [str(name) for name in names]
    rest = f" and {len(shown) - most} more" if len(shown) > most else ""
    return ", ".join(shown[:most]) + rest


def suggestion(name: str, known: Iterable[str], name_of: Callable[[str], str] = str) -> str:
    """The end of a message about an unknown id or name: the nearest valid one, or some names."""

    def letters(text: str) -> str:
        return unicodedata.normalize("NFD", text.lower())  # A Hangul typo is one letter of three.

    ids = list(dict.fromkeys(known))
    shown = list(map(name_of, ids))
    options = {letters(option): option for option in (*shown, *ids)}
    if nearest := difflib.get_close_matches(letters(name), options, n=1):
        return f"did you mean '{options[nearest[0]]}'?"
    return f"known: {', '.join(shown[:12]) or 'none'}{', ...' if len(shown) > 12 else ''}"
