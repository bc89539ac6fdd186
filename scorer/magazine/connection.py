"""How a contestant or a judge is reached."""

import re
from functools import cached_property
from pathlib import Path, PureWindowsPath
from typing import Literal, Self

from pydantic import Field, JsonValue, NonNegativeFloat, NonNegativeInt, PositiveInt

from scorer.magazine.base import Prose, Record
from scorer.magazine.text import canonical_json, fingerprint

Kind = Literal["gguf", "openai", "anthropic", "gemini", "manual"]
Vendor = Literal[
    "openai",
    "openrouter",
    "vertex",
    "vllm",
    "llama-server",
    "llama-cpp-python",
    "upstage",
    "clova",
    "ollama",
    "other",
]
_PATH = re.compile(r"^[/~.\\]|^[a-z]:[/\\]|\.gguf$", re.IGNORECASE)
_VARIANT = re.compile(
    r"([-_.](gguf|i?q\d\w*|b?f16|f32|latest)|:(free|nitro|floor|online|latest))+$"
)
WITHHELD = "(withheld)"
_SECRET_NAME = re.compile(
    "key|token(?!s|_id|iz)|secret|passw|auth|credential|cookie|signature|session|header|user|account",
    re.IGNORECASE,
)
# An address, a long run of letters, or a long word with a digit or a hyphen in it.
_SECRET_TEXT = re.compile(
    r"://|\w@\w|Bearer |\bsk-|[A-Za-z]{24}|(?=\w{0,40}[\d-])[\w+=-]{14}", re.ASCII
)


def without_folder(model: str) -> str:
    """A model's name, or the file's name alone where it is a path."""
    return PureWindowsPath(model).name if _PATH.search(model) else model


def withhold(parameters: dict[str, JsonValue], by_name_only: bool = False) -> dict[str, JsonValue]:
    """Parameters with WITHHELD for each that is named like a secret, or looks like one."""

    def shown(value: JsonValue) -> JsonValue:
        if isinstance(value, dict):
            return withhold(value, by_name_only)
        if isinstance(value, list):
            return [shown(item) for item in value]
        is_secret = isinstance(value, str) and not by_name_only and _SECRET_TEXT.search(value)
        return WITHHELD if is_secret else value

    return {k: WITHHELD if _SECRET_NAME.search(k) else shown(v) for k, v in parameters.items()}


def as_path(model: str) -> Path:
    """A model's name as a path, where `~` is a home folder if there is such a one."""
    try:
        return Path(model).expanduser()
    except RuntimeError:
        return Path(model)


class Prices(Record):
    """US dollars for a million tokens."""

    input: NonNegativeFloat
    output: NonNegativeFloat
    cached_input: NonNegativeFloat | None = None
    web_search: NonNegativeFloat | None = None
    """US dollars for one search."""


class Connection(Record):
    kind: Kind = "manual"
    """`gguf` runs in process; `manual` is pasted, graded at the desk or imported."""
    model: str | None = None
    """The API's model id, a Hugging Face name or a GGUF path."""
    family: Prose | None = None
    """Models of one family do not cross-check each other."""
    vision: bool = False
    max_tokens: PositiveInt | None = None
    temperature_support: Literal["applied", "rejected", "ignored"] = "applied"
    """Left out, it is what axy knows of the model."""

    base_url: str | None = None
    api_key_env: str | None = None
    """The name of the environment variable that holds the key, never the key."""
    vendor: Vendor | None = None
    """Whose variant of the dialect this is, where the address does not tell."""
    concurrency: int = Field(default=4, ge=1, le=1024)
    timeout: float = Field(default=600, gt=0, le=86_400)
    """Seconds that one attempt may take."""
    retries: int = Field(default=4, ge=0, le=20)
    structured_output: bool = True
    """False for a server that rejects a JSON Schema; the prompt still describes the format."""
    prices: Prices | None = None
    parameters: dict[str, JsonValue] = Field(default_factory=dict)
    """Further fields for the request body, such as `reasoning_effort`."""

    file: str | None = None
    """The GGUF file within a Hugging Face repository."""
    gpu_layers: Literal["auto"] | NonNegativeInt = "auto"
    layout: str = "auto"
    """The weight layout to run in; `auto` picks the fastest for this hardware."""
    threads: PositiveInt | None = None

    @classmethod
    def local(cls, model: str) -> Self:
        return cls(kind="gguf", model=model)

    @property
    def is_local(self) -> bool:
        """Whether llama.cpp runs it in this process."""
        return self.kind == "gguf"

    @property
    def is_hosted(self) -> bool:
        """Whether it is reached through an API."""
        return self.kind in ("openai", "anthropic", "gemini")

    def runs_same_model(self, other: "Connection") -> bool:
        """Whether both name one model, whatever its maker's prefix, route or quantisation."""
        own, theirs = (
            _VARIANT.sub("", PureWindowsPath(side.file or side.model or "").name.lower())
            for side in (self, other)
        )
        return "manual" not in (self.kind, other.kind) and own == theirs != ""

    def disclosed(self) -> Self:
        """The copy that readers see: no address, key name, local path or secret parameter."""
        name, parameters = self.model and without_folder(self.model), withhold(self.parameters)
        return self.replace(model=name, base_url=None, api_key_env=None, parameters=parameters)

    @property
    def withholds(self) -> bool:
        """Whether this is a disclosed copy that lacks some of its parameters."""
        return WITHHELD in canonical_json(self.parameters)

    @cached_property
    def contestant(self) -> str:
        """A hash of what decides who answers. Keys, ports, prices and speed settings do not."""
        address = re.sub(r"^\w+://([^/]*@)?|:\d+(?=/|$)|/*([?#].*)?$", "", self.base_url or "")
        address = address.replace("127.0.0.1", "localhost") or self.vendor or ""
        name = self.model and without_folder(self.model)
        parameters = withhold(self.parameters, by_name_only=True)
        return fingerprint(self.kind, name, self.file, address, parameters)


class JudgeSettings(Connection):
    kind: Kind | Literal["house"] = "manual"  # type: ignore[assignment]
    """As for a contestant, or `house` for a house judge that runs no model."""
    name: Prose | None = None
    rubric: str = "brief"
    """The name of a file in templates/rubrics/."""
    reading: Literal["auto", "logits", "generate"] = "auto"
    """Read levels from the next token's probabilities, or let the judge write them."""
    labelled_by: Literal["person", "model"] | None = None
    """Who stands behind a manual judge."""
    head: str | None = None
    """The digest of a fitted head."""
    house: str | None = None
    """The digest of what a house judge has learnt."""
    learnt_from: Prose | None = None
    """The judge on whose verdicts it was fitted."""
    fitted_on: tuple[str, ...] = ()
    """The answer hashes of the public cells that it was fitted on."""

    @property
    def is_fitted(self) -> bool:
        return bool(self.head or self.house)

    def settings(self) -> dict[str, JsonValue]:
        """What a verdict depends on. Addresses, prices and speed settings do not count."""
        if self.kind == "manual":
            return {}
        keys = {"kind", "model", "file", "vision", "parameters", "rubric", "reading"}
        keys |= {"head", "house"}
        named = self.replace(model=self.model and without_folder(self.model))
        return named.model_dump(mode="json", include=keys, exclude_defaults=True)
