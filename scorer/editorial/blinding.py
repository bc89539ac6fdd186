"""Keeping the grader from learning whose answer it is, at the desk or in a sheet."""

import hmac
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from functools import cache
from typing import Any, NamedTuple

from scorer.editorial.working_copy import WorkingCopy
from scorer.magazine import yaml_files
from scorer.magazine.connection import without_folder
from scorer.magazine.documents import Model
from scorer.magazine.paths import TEMPLATES
from scorer.magazine.text import HANGUL, canonical_json, nfc

COVER = "▒▒▒"
_SEPARATORS = re.compile(r"[\s_-]+")
_PARTICLES = "이가은는을를의에와과로도만입인라예야사였랑처보한께님부까"
_BRAND = re.compile(r"[A-Z][A-Za-z]{2,}")
# Chat products add their own name to the links that they cite.
_LINK_SIGNATURE = re.compile(r"(?<=[?&])utm_source=[\w.-]+")


def pseudonym(secret: bytes, *parts: str) -> str:
    """A name that tells nothing without the secret. Sorting by it shuffles."""
    return hmac.digest(secret, canonical_json(parts).encode(), "sha256")[:10].hex()


class _Spelling(NamedTuple):
    pattern: str
    first_word: str


class Mask:
    """Covers every contestant's names in every answer, so that a cover identifies nobody."""

    def __init__(self, working: WorkingCopy) -> None:
        models = working.magazine.models
        products = defaultdict(set)
        for cell in working.cells.values():
            products[cell.key.model].add(nfc(cell.answer.product or ""))
        owners = Counter(
            each for key, model in models.items() for each in _spellings(model, products[key])
        )
        # What every contestant is called, such as a common maker, gives none of them away.
        names = _any_of(
            [each for each, count in owners.items() if count < len(models) or count == 1]
        )
        # `-4o` or `3.5 Sonnet` after a cover would say as much as the name.
        tiers = "|".join(_well_known()["tiers"])
        version = rf"-\d(?:\.\d)?o?(?![\d,])|(?: \d(?:\.\d)?)?[ -](?:{tiers})(?![a-z])(?: \d\.\d)?"
        self._names = re.compile(f"{names.pattern}(?:{version})*", re.IGNORECASE)

    def __call__(self, text: str) -> str:
        return self._names.sub(COVER, _LINK_SIGNATURE.sub("", nfc(text)))


def _spellings(model: Model, products: Iterable[str]) -> set[_Spelling]:
    """Every way in which a contestant may name itself."""
    products = {name for product in products for name in _product_names(product)}
    names = {model.id, model.name, model.maker, model.family or "", *model.aliases, *products}
    names.add(without_folder(model.model or "").rpartition("/")[2])
    found = {_spelling(name) for name in names if _is_distinctive(name)}
    # `Orion 4 Pro` calls itself `Orion`. Only that capitalisation is covered.
    brands = filter(None, map(_BRAND.match, (model.name, *products)))
    found |= {_Spelling(f"(?-i:{brand[0]})", brand[0]) for brand in brands}
    for spellings, pattern in _families():
        if any(map(pattern.search, names)):
            found |= spellings
    return found


@cache
def _families() -> list[tuple[set[_Spelling], re.Pattern[str]]]:
    families = (set(map(_whole_word, family)) for family in _well_known()["families"])
    return [(spellings, _any_of(spellings)) for spellings in families]


@cache
def _well_known() -> dict[str, Any]:
    return yaml_files.read(TEMPLATES / "desk/names.yaml", "templates/desk/names.yaml").data


def _product_names(product: str) -> list[str]:
    """The product with and without its plan, and nothing if it is only a plan, such as 무료."""
    words = re.findall(r"[\w.+-]+", product)
    own = [word for word in words if word.lower() not in _well_known()["plans"]]
    return [product, " ".join(own)] if own else []


def _is_distinctive(name: str) -> bool:
    """A name such as `a`, `yi` or `2024` would cover ordinary text."""
    has_digit = any(map(str.isdigit, name))
    return any(map(str.isalpha, name)) and len(name) >= (
        2 if has_digit or not name.isascii() else 3
    )


def _spelling(name: str) -> _Spelling:
    words = list(filter(None, _SEPARATORS.split(name.lower())))
    return _Spelling(r"[\s_-]?".join(map(re.escape, words)), words[0])


def _whole_word(name: str) -> _Spelling:
    """A particle may follow, but 라마 is not found in 드라마, nor 메타 in 메타데이터."""
    before = "(?<![가-힣])" if HANGUL.match(name) else ""
    after = f"(?=[^가-힣]|$|[{_PARTICLES}])" if HANGUL.match(name[-1]) else ""
    pattern, first_word = _spelling(name)
    return _Spelling(before + pattern + after, first_word)


def _any_of(spellings: Collection[_Spelling]) -> re.Pattern[str]:
    """The longest pattern that fits, but never within a Latin word."""
    if not spellings:
        return re.compile("(?!)")
    either = "|".join(sorted((each.pattern for each in spellings), key=lambda p: (-len(p), p)))
    # Trying every pattern at every place would be slow, so a letter and a word are tried first.
    words = sorted({each.first_word for each in spellings})
    letter, word = re.escape("".join(w[0] for w in words)), "|".join(map(re.escape, words))
    return re.compile(
        rf"(?=[{letter}])(?:(?<![a-z0-9])|(?![a-z0-9]))(?={word})(?:{either})"
        "(?:(?<![a-z0-9])|(?![a-z]))",
        re.IGNORECASE,
    )
