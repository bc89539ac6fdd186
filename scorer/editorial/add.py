"""A new contestant's file, from what the editor gives, a model like it and the vendor's listing."""

import re
from collections.abc import Iterable
from typing import Any

from pydantic import ValidationError

from scorer.errors import AxyError
from scorer.magazine import paths
from scorer.magazine.connection import Connection
from scorer.magazine.documents import Model
from scorer.magazine.files import describe
from scorer.magazine.folder import Magazine
from scorer.magazine.text import slug, suggestion
from scorer.models.http import vendors
from scorer.models.http.hosted import listed_models
from scorer.progress import notice

Settings = dict[str, Any]
# A model's keys, by what has to be the same for them to be copied from another model.
_ADDRESS_KEYS = {"kind", "base_url", "api_key_env", "vendor"}
_MAKER_KEYS = {"maker", "family", "vision", "temperature_support", "parameters"}
_OWN_KEYS = {"id", "name", "model", "file", "prices", "description", "aliases", "active", "after"}


def add(
    magazine: Magazine, typed_id: str, like: str | None, after: str | None, given: Settings
) -> Model:
    """Options outrank the listing, and the listing outranks what is copied from `like`."""
    if not re.fullmatch(r"[A-Z][A-Z0-9_]*", given.get("api_key_env", "UNSET")):
        raise AxyError("--api-key-env takes a variable's name, such as MY_API_KEY, not the key")
    named = _new_names(magazine, typed_id.strip(), given.get("name"))
    like = like or (None if given.keys() & {"kind", "base_url", "vendor"} else after)
    similar = magazine.model(like) if like else None
    named["after"] = after and magazine.model(after).id

    api_id = given.get("model") or _api_id(typed_id.strip(), similar)
    address = _address(api_id, similar, given)
    listed = {} if address["kind"] == "manual" else {"model": api_id}
    if address["kind"] == "openai":
        listed |= _from_listing(magazine, _validated(address | listed | named), "model" in given)
        api_id = listed["model"]
    copied = _copied(similar, api_id) if similar else {}
    model = _validated(_known_maker(api_id) | copied | listed | address | given | named)

    known = vendors.traits_of(
        Connection(kind=model.kind, model=api_id, parameters=model.parameters)
    )
    if known.temperature_support != "applied":
        model = model.replace(temperature_support=known.temperature_support)
    magazine.add_model(model)
    return model


def _new_names(magazine: Magazine, typed_id: str, name: str | None) -> Settings:
    """An id and a name that no other model has."""
    label = typed_id.rpartition("/")[2]
    name = label if name is None else name
    if not (label and name.strip()):
        raise AxyError("Give the model an id, such as `axy add solar-pro4`")
    for other in magazine.models.values():
        if {slug(label), slug(name)} & {other.id, slug(other.name)}:
            raise AxyError(f"'{other.name}' exists already, in {paths.model(other.id)}")
    return {"id": slug(label), "name": name}


def _validated(settings: Settings) -> Model:
    try:
        return Model.model_validate(settings)
    except ValidationError as error:
        raise AxyError(describe(error)) from None


def _api_id(typed_id: str, similar: Model | None) -> str:
    """`atlas-6`, like an `atlas-5` that is `acme/atlas-5:online`, is `acme/atlas-6:online`."""
    if "/" in typed_id or not (similar and similar.model):
        return "-".join(typed_id.lower().split()) if " " in typed_id else typed_id
    if similar.is_local:
        raise AxyError("Name the GGUF file or Hugging Face repository with --model")
    author, slash, old = similar.model.rpartition("/")
    new = "-".join(typed_id.split())
    new = new.upper() if old.isupper() else new.lower() if old.islower() else new
    start = max(_loosely(old).find(_loosely(similar.id)), 0)
    prefix = "" if new.startswith(old[:start]) else old[:start]
    variant = old[start + len(similar.id) :] if _loosely(similar.id) in _loosely(old) else ""
    return f"{author}{slash}{prefix}{new}{variant if variant.startswith(':') else ''}"


def _loosely(name: str) -> str:
    return re.sub(r"[._:]", "-", name.lower())


def _maker_of(api_id: str) -> tuple[str, str, str] | None:
    """The maker, family and vendor that an id gives away."""
    name = api_id.rpartition("/")[2].lower()
    return next((row for start, row in vendors.MAKERS.items() if re.match(start, name)), None)


def _known_maker(api_id: str) -> Settings:
    if known := _maker_of(api_id):
        return {"maker": known[0], "family": known[1]}
    word = re.match(r"[a-z]+", api_id.rpartition("/")[2].lower())
    return {"family": word[0]} if word else {}


def _copied(similar: Model, api_id: str) -> Settings:
    left_out = _OWN_KEYS | _ADDRESS_KEYS
    makers = [(m.rpartition("/")[0], _maker_of(m)) for m in (api_id, similar.model or api_id)]
    if any(new and old and new != old for new, old in zip(*makers, strict=True)):
        left_out |= _MAKER_KEYS
    return {key: value for key, value in similar.data().items() if key not in left_out}


def _address(api_id: str, similar: Model | None, given: Settings) -> Settings:
    """How the model is reached. A key never follows to another address."""
    settings = {key: value for key, value in given.items() if key in _ADDRESS_KEYS}
    names_an_api = "/" in api_id or "model" in given
    if similar and similar.kind == "manual" and names_an_api:
        similar = None
    if similar and not settings.keys() & {"base_url", "vendor"}:
        return similar.model_dump(include=_ADDRESS_KEYS) | settings
    if "kind" in settings or api_id.lower().endswith(".gguf"):
        return {"kind": "gguf"} | settings
    if settings.keys() & {"base_url", "vendor"}:
        vendor = vendors.traits_of(Connection(kind="openai", **settings)).vendor
    elif "/" in api_id:
        vendor = "openrouter"
    elif known := _maker_of(api_id):
        vendor = known[2]
    else:
        return {"kind": "manual"}
    if vendor == "vertex":
        vendor = "anthropic" if api_id.startswith("claude") else "gemini"
    if vendor in ("anthropic", "gemini"):
        return {"kind": vendor} | settings
    return {"kind": "openai", "vendor": None if "base_url" in settings else vendor} | settings


def _from_listing(magazine: Magazine, model: Model, id_is_given: bool) -> Settings:
    if not (offered := listed_models(model, magazine.root)):
        return {}
    wanted = model.model or ""
    base, colon, variant = wanted.partition(":")
    if found := _listed_id(wanted, offered, id_is_given):
        return offered[found] | {"model": found}
    if found := _listed_id(base, offered, id_is_given):
        return offered[found] | {"model": found + colon + variant}
    problem = f"The endpoint does not list '{wanted}'; {suggestion(wanted, offered)}"
    if id_is_given or not any(offered.values()):  # A bare list of ids may leave out aliases.
        notice(problem)
        return {}
    raise AxyError(f"{problem}\nGive the API's id with --model, which need not be listed.")


def _listed_id(wanted: str, offered: Iterable[str], exactly: bool) -> str | None:
    """The id itself, or the only one that differs from it in spelling or in its author."""
    ids = list(offered)
    if wanted in ids or exactly:
        return wanted if wanted in ids else None
    for spelling in (_loosely, lambda name: _loosely(name).rpartition("/")[2]):
        if len(alike := [name for name in ids if spelling(name) == spelling(wanted)]) == 1:
            return alike[0]
    return None
