"""What a call may cost, what it did cost, and the receipt of a run."""

import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import reduce
from typing import NamedTuple, Protocol, Self

from scorer.magazine.connection import Connection, Prices, without_folder
from scorer.magazine.records import Usage
from scorer.models.http.endpoint import max_tokens
from scorer.models.http.vendors import traits_of
from scorer.models.messages import Failure, Request
from scorer.rounding import half_up

# Vendors that cache a prompt charge this much more for writing it.
CACHE_WRITE_PREMIUM = 0.25
# Bounds: no tokeniser makes more than a token of a byte, and images are scaled down.
MOST_TOKENS_A_MESSAGE = 32
MOST_TOKENS_AN_IMAGE = 50_000
# Allowances: a model decides how often it searches, and what it finds is billed as input.
SEARCHES_A_REPLY = 5
TOKENS_A_SEARCH = 10_000
UNKNOWN_SEARCH_FEE = 0.04
# A dry run goes by so many past calls, or by these guesses where there are none.
RECENT_CALLS = 200
BYTES_A_TOKEN = 3
TOKENS_AN_IMAGE = 1500
TOKENS_A_REPLY = 800

SHOWN_REASONS = 10


def _cost(usage: Usage, prices: Prices, cache_write_tokens: int) -> float:
    cached = min(usage.cached_tokens, usage.input_tokens)
    cached_price = prices.input if prices.cached_input is None else prices.cached_input
    fresh = (usage.input_tokens - cached + cache_write_tokens * CACHE_WRITE_PREMIUM) * prices.input
    tokens = fresh + cached * cached_price + usage.output_tokens * prices.output
    fee = UNKNOWN_SEARCH_FEE if prices.web_search is None else prices.web_search
    return round(tokens / 1e6 + usage.web_searches * fee, 10)


def priced(usage: Usage, prices: Prices | None, cache_write_tokens: int = 0) -> Usage:
    """With its cost: the vendor's own figure, or else the one that the prices give."""
    if usage.cost is not None or prices is None or not (usage.input_tokens or usage.output_tokens):
        return usage
    if usage.web_searches and prices.web_search is None:
        return usage
    return usage.replace(cost=_cost(usage, prices, cache_write_tokens))


def presumed_cost(usage: Usage, prices: Prices | None) -> float | None:
    """The cost, or a generous figure for it where only the fee for a search is unknown."""
    if usage.cost is None and prices and usage.web_searches and usage.input_tokens:
        return _cost(usage, prices, cache_write_tokens=0)
    return usage.cost


def _size(request: Request) -> tuple[int, int]:
    """Bytes of text, and the number of images."""
    texts = [request.system, *(message.text for message in request.messages)]
    texts.append(json.dumps(request.schema) if request.schema else "")
    return len("".join(texts).encode()), sum(len(message.images) for message in request.messages)


def prompt_bytes(request: Request) -> int:
    return _size(request)[0]


def highest_cost(request: Request, connection: Connection) -> float:
    """The most that one attempt can cost at the declared prices."""
    if connection.prices is None:
        return 0.0
    size, images = _size(request)
    searches = SEARCHES_A_REPLY * traits_of(connection).searches_web
    framing = (len(request.messages) + 1) * MOST_TOKENS_A_MESSAGE
    usage = Usage(
        input_tokens=size + framing + images * MOST_TOKENS_AN_IMAGE + searches * TOKENS_A_SEARCH,
        web_searches=searches,
        output_tokens=max_tokens(connection, request.max_tokens),
    )
    return _cost(usage, connection.prices, cache_write_tokens=usage.input_tokens)


class PastCalls(NamedTuple):
    """What a model used on work of one kind."""

    calls: int
    usage: Usage

    @classmethod
    def of(cls, usages: Iterable[Usage | None], calls_each: int = 1) -> Self | None:
        recent = [usage for usage in usages if usage and usage.output_tokens][-RECENT_CALLS:]
        recent = [usage for usage in recent if usage.input_bytes] or recent
        return cls(len(recent) * calls_each, reduce(total, recent)) if recent else None


def likely_usage(request: Request, connection: Connection, past: PastCalls | None) -> Usage:
    """As long a reply as the past ones, and as many tokens for the prompt's size."""
    size, images = _size(request)
    read, written, cached = size / BYTES_A_TOKEN + images * TOKENS_AN_IMAGE, TOKENS_A_REPLY, 0.0
    if past:
        used, written = past.usage, round(past.usage.output_tokens / past.calls)
        read = size * used.input_tokens / used.input_bytes if used.input_bytes else read
        cached = read * used.cached_tokens / max(used.input_tokens, 1)
    usage = Usage(
        input_tokens=round(read),
        cached_tokens=round(cached),
        web_searches=int(traits_of(connection).searches_web),
        output_tokens=min(written, max_tokens(connection, request.max_tokens)),
    )
    if past and past.usage.cost is not None and connection.prices is None:
        return usage.replace(cost=past.usage.cost / past.calls)
    return priced(usage, connection.prices)


def total(first: Usage, second: Usage) -> Usage:
    """The usage of two calls together."""
    sums = {
        name: round((a or 0) + (b or 0), 10)
        for (name, a), (_, b) in zip(first, second, strict=True)
        if a is not None or b is not None
    }
    return Usage.model_validate(sums)


class Metered(Protocol):
    """A reply, a reading of logits or a failure."""

    @property
    def usage(self) -> Usage | None: ...


def _name(connection: Connection) -> str:
    return without_folder(connection.model or connection.kind)


@dataclass
class Receipt:
    dry_run: bool = False
    calls: int = 0
    retries: int = 0
    input_tokens: int = 0
    cached_tokens: int = 0
    output_tokens: int = 0
    cost: float = 0.0
    unconfirmed_cost: float = 0.0
    """The most that calls with no reported usage, or a dry run's calls, may cost."""
    unpriced_calls: int = 0
    problems: Counter[str] = field(default_factory=Counter)
    """Why work failed or was left, and how often."""
    models: dict[str, dict[str, float]] = field(default_factory=dict)
    """Each model's `calls` and `cost`."""

    def count(self, connection: Connection, calls: int = 1) -> None:
        self.calls += calls
        self._of(connection)["calls"] += calls

    def _of(self, connection: Connection) -> dict[str, float]:
        return self.models.setdefault(_name(connection), {"calls": 0, "cost": 0.0})

    def add(self, connection: Connection, usage: Usage) -> None:
        self._of(connection)["cost"] += usage.cost or 0
        self.input_tokens += usage.input_tokens
        self.cached_tokens += usage.cached_tokens
        self.output_tokens += usage.output_tokens
        self.cost += usage.cost or 0
        self.unpriced_calls += usage.cost is None and not connection.is_local

    def note(self, connection: Connection, failure: Failure) -> None:
        """The runner notes the failures that it yields; callers note those that they find."""
        self.problems[f"{_name(connection)}: {failure}"] += 1

    def add_local(self, connection: Connection, outcome: Metered) -> None:
        """A call to a model in this process, which costs nothing."""
        if isinstance(outcome, Failure):
            self.count(connection, outcome.attempted)
            self.note(connection, outcome)
        else:
            self.count(connection)
            self.add(connection, outcome.usage or Usage())

    def data(self) -> dict[str, object]:
        rounded = {name: round(getattr(self, name), 8) for name in ("cost", "unconfirmed_cost")}
        return vars(self) | rounded | {"problems": dict(self.problems.most_common())}

    def lines(self) -> list[str]:
        problems = self.problems.most_common()
        lines = [self._spending()] if self.calls else []
        if len(used := {name: own for name, own in self.models.items() if own["calls"]}) > 1:
            for name, own in used.items():  # An unknown cost adds up to 0, and is not shown.
                cost = f", ${half_up(own['cost'], ',.4f')}" if own["cost"] else ""
                lines.append(f"  {name}: {own['calls']:,} calls{cost}")
        lines += [f"  {count:,} x {reason}" for reason, count in problems[:SHOWN_REASONS]]
        if len(problems) > SHOWN_REASONS:
            lines.append(f"  ... and {len(problems) - SHOWN_REASONS} more reasons")
        return lines

    def _spending(self) -> str:
        about = "about " if self.dry_run else ""
        parts = [f"{self.calls:,} call{'s' * (self.calls != 1)}"]
        if self.retries:
            parts[0] += f" ({self.retries:,} retried)"
        cached = f" ({self.cached_tokens:,} cached)" if self.cached_tokens else ""
        if self.input_tokens or self.output_tokens:
            tokens = f"{self.input_tokens:,} tokens in{cached}, {self.output_tokens:,} out"
            parts.append(about + tokens)
        if self.cost or not self.unpriced_calls:
            parts.append(f"{about}${half_up(self.cost, ',.4f')}")
        unconfirmed = half_up(self.unconfirmed_cost, ",.4f")
        if self.unconfirmed_cost and self.dry_run:
            parts.append(f"${unconfirmed} if every reply fills `max_tokens`")
        elif self.unconfirmed_cost:
            parts.append(f"up to ${unconfirmed} more for calls of unknown cost")
        if self.unpriced_calls:
            parts.append(
                f"cost unknown for {self.unpriced_calls:,} (a price or the usage is missing)"
            )
        return f"{'Estimate' if self.dry_run else 'Receipt'}: {'; '.join(parts)}."
