"""Keeping the grader from learning whose answer it is, at the desk or in a sheet."""

import hmac
import re
from collections import Counter
from collections.abc import Iterator

from scorer.editorial.working_copy import WorkingCopy
from scorer.magazine.connection import without_folder
from scorer.magazine.documents import Model
from scorer.magazine.text import canonical_json, nfc

COVER = "▒▒▒"
_SEPARATORS = re.compile(r"[\s_-]+")
_BRAND = re.compile(r"[A-Z][A-Za-z]{2,}")
# Chat products add their own name to the links that they cite.
_LINK_SIGNATURE = re.compile(r"(?<=[?&])utm_source=[\w.-]+")


def pseudonym(secret: bytes, *parts: str) -> str:
    """A name that tells nothing without the secret. Sorting by it shuffles."""
    return hmac.digest(secret, canonical_json(parts).encode(), "sha256")[:10].hex()


class Mask:
    """Covers every contestant's names in every answer, so that a cover identifies nobody."""

    def __init__(self, working: WorkingCopy) -> None:
        models = working.magazine.models
        names = {key: set(_names(model)) | {key} for key, model in models.items()}
        for cell in working.cells.values():
            if cell.answer.product:
                names[cell.key.model].add(nfc(cell.answer.product))
        owners = Counter(
            pattern
            for key, model in models.items()
            for pattern in {*map(_pattern, filter(_is_distinctive, names[key])), *_brand(model)}
        )
        # What every contestant is called, such as a common maker, gives none of them away.
        telling = [
            pattern for pattern, count in owners.items() if count < len(models) or count == 1
        ]
        either = "|".join(sorted(telling, key=lambda pattern: (-len(pattern), pattern))) or "(?!)"
        self._names = re.compile(
            rf"(?:(?<![a-z0-9])|(?![a-z0-9]))(?:{either})(?:(?<![a-z0-9])|(?![a-z]))", re.IGNORECASE
        )

    def __call__(self, text: str) -> str:
        return self._names.sub(COVER, _LINK_SIGNATURE.sub("", nfc(text)))


def _names(model: Model) -> Iterator[str]:
    yield from (model.name, model.maker, model.family or "", *model.aliases)
    yield without_folder(model.model or "").rpartition("/")[2]


def _is_distinctive(name: str) -> bool:
    """A name such as `a`, `yi` or `2024` would cover ordinary text."""
    has_digit = any(map(str.isdigit, name))
    return any(map(str.isalpha, name)) and len(name) >= (
        2 if has_digit or not name.isascii() else 3
    )


def _pattern(name: str) -> str:
    return r"[\s_-]?".join(map(re.escape, _SEPARATORS.split(name.strip().lower())))


def _brand(model: Model) -> list[str]:
    """`Orion` in `Orion 4 Pro`, which is what such a model calls itself. Its capitals count."""
    return [f"(?-i:{brand[0]})"] if (brand := _BRAND.match(model.name)) else []
