"""What is sent to a model and what comes back, whichever way the model is reached."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, NamedTuple, Protocol, TypeVar

from scorer.magazine.connection import Connection
from scorer.magazine.documents import Source
from scorer.magazine.records import Usage

K = TypeVar("K")
Image = tuple[str, bytes]
"""A media type and the file's bytes."""


class Message(NamedTuple):
    role: Literal["user", "assistant"]
    text: str
    images: tuple[Image, ...] = ()


@dataclass(frozen=True)
class Request:
    messages: tuple[Message, ...]
    system: str = ""
    temperature: float | None = None
    """Sent only to a model whose `temperature_support` is `applied`."""
    seed: int | None = None
    max_tokens: int | None = None
    """Used unless the connection sets its own."""
    schema: Mapping[str, Any] | None = None
    """A JSON Schema that the reply has to follow."""
    logprobs: bool = False
    """Ask for each token's alternatives, in the `openai` dialect."""
    private: bool = False
    """Hosts that may keep the prompt are ruled out, where the API can say so."""


class Token(NamedTuple):
    text: str
    alternatives: dict[str, float]
    """The log probabilities of the likeliest tokens at this position."""


@dataclass(frozen=True)
class Reply:
    text: str
    reasoning: str = ""
    finish_reason: str | None = None
    cut_off: bool = False
    blocked: bool = False
    """The vendor declined or filtered the request."""
    applied_temperature: float | None = None
    seed: int | None = None
    """The seed that was sent, if the API has one."""
    tokens: tuple[Token, ...] = ()
    web_search: bool = False
    citations: tuple[Source, ...] = ()
    usage: Usage = field(default_factory=Usage)
    cache_write_tokens: int = 0
    truncated: bool = False
    """The prompt lost its beginning to the context's length."""
    provenance: dict[str, str] = field(default_factory=dict)
    """Published, so it holds no address or path."""


@dataclass(frozen=True)
class Failure:
    reason: str
    """Published, so it holds no key, address, path or vendor's prose."""
    detail: str = ""
    """For the terminal only."""
    kind: Literal["final", "transient", "fatal", "skipped"] = "final"
    """`transient` is worth a retry, `fatal` stops the model, and `skipped` was never sent."""
    wait: float | None = None
    """Seconds that the server asked to be left alone."""
    rate_limited: bool = False
    maybe_billed: bool = False
    usage: Usage | None = None
    reply: Reply | None = None
    """What came back, if something did that is of no use."""

    @property
    def attempted(self) -> bool:
        """False for work that a dry run, the budget or a stopped model left. Do not record it."""
        return self.kind != "skipped"

    def __str__(self) -> str:
        return f"{self.reason} ({self.detail})" if self.detail else self.reason


class Job(NamedTuple, Generic[K]):
    key: K
    """The caller's own name for the job."""
    connection: Connection
    request: Request


Result = tuple[Job[K], Reply | Failure]


class Backend(Protocol):
    def complete(self, request: Request) -> Reply | Failure:
        """One attempt at one request."""

    def close(self) -> None: ...
