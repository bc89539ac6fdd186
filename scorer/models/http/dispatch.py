"""Deciding when each hosted call is made: slots, retries, wait hints, the budget, dead models.

Workers make single attempts and every decision is taken here, in the caller's thread. Retries
are scheduled here too, since each has to fit the budget and a wait hint pauses a whole model.
"""

import random
import signal
import threading
import time
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any, Generic, TypeVar

from scorer.errors import AxyError
from scorer.magazine.connection import Connection, Prices, without_folder
from scorer.magazine.text import suggestion
from scorer.models import costs
from scorer.models.http.endpoint import base_url
from scorer.models.http.faults import UNREACHABLE
from scorer.models.http.vendors import traits_of
from scorer.models.messages import Backend, Failure, Job, Reply, Result
from scorer.progress import notice, on_ctrl_c

FIRST_BACKOFF, LONGEST_BACKOFF = 0.5, 30.0
# A model is stopped when this many more jobs than it has slots fail in a row, retries spent.
DEAD_MARGIN = 4
GRACE_SECONDS = 5
# The pauses at a rate limit that names no wait. With the default retries they outlast a minute.
LIMIT_PAUSES = (2.0, 6.0, 18.0, 40.0, 60.0)
# The allowed rate is taken from the calls accepted in these last seconds, if there are enough.
RATE_WINDOW, FEWEST_FOR_A_RATE = 120.0, 5
# Each reply shortens the gap between paced calls, in case the limit has eased.
EASING = 0.98
# On Windows a thread that waits for another does not see Ctrl-C until the wait ends.
LONGEST_BLOCK = 0.2


def not_sent(reason: str) -> Failure:
    return Failure(f"not sent: {reason}", kind="skipped")


OVER_BUDGET = not_sent("a reply that filled `max_tokens` would go over --budget")
UNPRICED = not_sent(
    "--budget cannot cap an unknown price; add `prices: {input: USD, output: USD}`, for a million "
    "tokens, to the model's file or the judge's entry in scoring.yaml, or leave out --budget"
)


@dataclass
class Pace:
    """When a model's next call may start, by what its rate limit has allowed so far."""

    next_start: float = 0.0
    gap: float = 0.0
    replies: int = 0
    _accepted: deque[float] = field(default_factory=deque)
    """When each recent call that got a reply was started."""

    def started(self, now: float) -> None:
        if self.gap:  # Without one, calls that are due together start together.
            self.next_start = now + self.gap

    def replied(self, started: float) -> None:
        self.replies += 1
        self.gap *= EASING
        self._accepted.append(started)

    def pause(self, until: float) -> None:
        self.next_start = max(self.next_start, until)

    def limited(self, until: float) -> None:
        """Pause, and then keep to the rate at which calls were accepted, pauses included."""
        self.pause(until)
        while self._accepted and self._accepted[0] < until - RATE_WINDOW:
            self._accepted.popleft()
        if len(self._accepted) >= FEWEST_FOR_A_RATE:
            self.gap = (until - self._accepted[0]) / len(self._accepted)


@dataclass(eq=False)
class _ModelState:
    backend: Backend | None = None
    stopped: Failure | None = None
    pace: Pace = field(default_factory=Pace)
    failed_in_a_row: int = 0
    highest_cost: float = 0.0
    """The highest cost reported so far, in case the declared prices are too low."""


@dataclass(eq=False)
class _Call:
    job: Job[Any]
    model: _ModelState
    due: float = 0.0
    started: float = 0.0
    attempts: int = 0
    """Those that count towards `retries`."""
    replies_seen: int = 0
    """How many replies the model had given when this call last met its rate limit."""
    ceiling: float = 0.0
    """What the attempt in flight may cost."""
    failure: Failure | None = None

    @property
    def start(self) -> float:
        return max(self.due, self.model.pace.next_start)


class Dispatcher:
    def __init__(self, root: Path, receipt: costs.Receipt, budget: float | None) -> None:
        self._root, self._receipt, self._budget = root, receipt, budget
        self._models: dict[str, _ModelState] = {}
        self._priced: dict[str, Connection] = {}

    def run(
        self, batches: Iterable[Iterator[Job[Any]]], added: deque[Job[Any]]
    ) -> Iterator[Result[Any]]:
        # Each batch's next job, with the rest of that batch.
        self._queues = [(job, batch) for batch in batches if (job := next(batch, None))]
        self._waiting: list[_Call] = []
        self._slots: Counter[str] = Counter()
        self._reserved = 0.0
        self._workers: Workers[tuple[_Call, Reply | Failure]] = Workers()
        with self._workers.running():
            try:
                while not self._workers.interrupted:
                    while added:
                        self._queues.insert(0, (added.pop(), iter(())))
                    self._fill_slots()
                    if not (self._waiting or self._workers.busy):
                        return
                    yield from self._start_due() or self._collect(self._idle_seconds())
                yield from self._wind_down()
                raise KeyboardInterrupt
            finally:
                self._close_backends()

    def lacks_prices(self, connection: Connection) -> bool:
        return self._budget is not None and not (connection.is_local or connection.prices)

    def with_prices(self, connection: Connection) -> Connection:
        """Under a budget, a model without prices of its own takes those that its vendor lists."""
        if not self.lacks_prices(connection):
            return connection
        if connection.digest not in self._priced:
            prices = _listed_prices(connection, self._root)
            self._priced[connection.digest] = connection.replace(prices=prices)
        return self._priced[connection.digest]

    def _fill_slots(self) -> None:
        """Batches take turns, so that a slow model does not starve its endpoint's others."""
        position = 0
        while position < len(self._queues):
            job, batch = self._queues[position]
            if self._slots[address := base_url(job.connection)] >= job.connection.concurrency:
                position += 1
                continue
            self._slots[address] += 1
            job = job._replace(connection=self.with_prices(job.connection))
            self._waiting.append(_Call(job, self._model(job.connection)))
            del self._queues[position]
            if following := next(batch, None):
                self._queues.append((following, batch))

    def _model(self, connection: Connection) -> _ModelState:
        model = self._models.setdefault(connection.digest, _ModelState())
        if self.lacks_prices(connection):
            model.stopped = UNPRICED
        if model.backend is None and not model.stopped:
            from scorer.models.http.hosted import HostedBackend

            try:
                model.backend = HostedBackend(connection, self._root)
            except AxyError as error:
                model.stopped = not_sent(str(error))
        return model

    def _start_due(self) -> list[Result[Any]]:
        """Start what may start, and return the jobs that never will."""
        now, waiting, self._waiting, given_up = time.monotonic(), self._waiting, [], []
        for call in waiting:
            if call.model.stopped:
                given_up.append(self._finish(call, call.failure or call.model.stopped))
            elif call.start > now:
                self._waiting.append(call)
            elif self._reserve(call):
                self._start(call)
            elif self._workers.busy:  # What is in flight may well cost less than is reserved.
                self._waiting.append(call)
            else:
                given_up.append(self._finish(call, call.failure or OVER_BUDGET))
        return given_up

    def _reserve(self, call: _Call) -> bool:
        job, receipt = call.job, self._receipt
        call.ceiling = max(costs.highest_cost(job.request, job.connection), call.model.highest_cost)
        committed = receipt.cost + receipt.unconfirmed_cost + self._reserved
        if self._budget is not None and committed + call.ceiling > self._budget:
            return False
        self._reserved += call.ceiling
        return True

    def _start(self, call: _Call) -> None:
        backend = call.model.backend
        assert backend is not None
        self._receipt.count(call.job.connection)
        self._receipt.retries += call.failure is not None
        call.attempts += 1
        call.started = time.monotonic()
        call.model.pace.started(call.started)
        self._workers.start(lambda: (call, backend.complete(call.job.request)))

    def _idle_seconds(self) -> float:
        """How long to wait for a result before looking at the waiting calls again."""
        now = time.monotonic()
        pauses = [call.start - now for call in self._waiting if call.start > now]
        if len(pauses) < len(self._waiting):
            pauses.append(0.05)  # One is held by the budget, or has just come due.
        return min(pauses, default=LONGEST_BLOCK)

    def _collect(self, timeout: float) -> list[Result[Any]]:
        if (result := self._workers.next_result(timeout)) is None:
            return []
        call, outcome = result
        self._account(call, outcome)
        if isinstance(outcome, Reply):
            call.model.failed_in_a_row = 0
            call.model.pace.replied(call.started)
        elif self._retry(call, outcome):
            return []
        return [self._finish(call, outcome)]

    def _account(self, call: _Call, outcome: Reply | Failure) -> None:
        self._reserved -= call.ceiling
        if usage := outcome.usage:
            self._receipt.add(call.job.connection, usage)
            cost = costs.presumed_cost(usage, call.job.connection.prices)
            call.model.highest_cost = max(call.model.highest_cost, cost or 0)
            if usage.cost is None:
                self._receipt.unconfirmed_cost += cost or call.ceiling
        elif isinstance(outcome, Failure) and outcome.maybe_billed:
            self._receipt.unconfirmed_cost += call.ceiling

    def _retry(self, call: _Call, failure: Failure) -> bool:
        """Queue another attempt, or else see whether the whole model has to stop."""
        model, connection, now = call.model, call.job.connection, time.monotonic()
        if failure.rate_limited and connection.retries:
            self._wait_out_limit(call, failure.wait, now)
        elif failure.wait is not None:
            model.pace.pause(now + failure.wait)
        if failure.kind == "transient" and call.attempts <= connection.retries:
            if failure.wait is None and not failure.rate_limited:
                backoff = min(FIRST_BACKOFF * 2 ** (call.attempts - 1), LONGEST_BACKOFF)
                call.due = now + backoff * random.uniform(0.5, 1)
            call.failure = failure
            self._waiting.append(call)
            return True
        model.failed_in_a_row += failure.kind == "transient"
        dead = model.failed_in_a_row >= connection.concurrency + DEAD_MARGIN
        if dead or failure.kind == "fatal" or failure.reason == UNREACHABLE:
            model.stopped = model.stopped or not_sent(f"stopped after {failure.reason}")
        return False

    def _wait_out_limit(self, call: _Call, hint: float | None, now: float) -> None:
        """Pause the whole model. While others get through, a call's retries start afresh."""
        pace, name = call.model.pace, without_folder(call.job.connection.model or "")
        if pace.replies > call.replies_seen:
            call.attempts, call.replies_seen = 1, pace.replies
        if hint is None and call.attempts > call.job.connection.retries:
            return
        wait = LIMIT_PAUSES[min(call.attempts, len(LIMIT_PAUSES)) - 1] if hint is None else hint
        if now + wait > pace.next_start + 10:
            notice(f"{name} is at its rate limit; waiting {round(wait)} s.")
        pace.limited(now + wait)

    def _finish(self, call: _Call, outcome: Reply | Failure) -> Result[Any]:
        self._slots[base_url(call.job.connection)] -= 1
        if isinstance(outcome, Failure):
            self._receipt.note(call.job.connection, outcome)
        return call.job, outcome

    def _wind_down(self) -> Iterator[Result[Any]]:
        """After Ctrl-C, give the calls that are already paid for a moment to land."""
        if self._workers.busy:
            notice(
                f"Waiting up to {GRACE_SECONDS} s for the calls in flight; Ctrl-C again to quit."
            )
        end = time.monotonic() + GRACE_SECONDS
        while self._workers.busy and (left := end - time.monotonic()) > 0:
            yield from self._collect(left)

    def _close_backends(self) -> None:
        self._receipt.unconfirmed_cost += self._reserved if self._workers.busy else 0
        for model in self._models.values():
            if model.backend:
                model.backend.close()
                model.backend = None


def _listed_prices(connection: Connection, root: Path) -> Prices | None:
    if not traits_of(connection).lists_prices:
        return None
    from scorer.models.http.hosted import listed_models

    try:
        offered = listed_models(connection, root)
    except AxyError:  # A mistake in the settings leaves the model unpriced, and so uncalled.
        return None
    wanted = connection.model or ""
    if offered and wanted not in offered:
        notice(f"The endpoint does not list '{wanted}'; {suggestion(wanted, offered)}")
    prices = offered.get(wanted, {}).get("prices")
    return Prices(**prices) if prices else None


T = TypeVar("T")


class Workers(Generic[T]):
    """Unlike the standard pool's threads, these do not hold up the exit for a call that hangs."""

    def __init__(self) -> None:
        self.busy = 0
        self.interrupted = False
        self._threads = 0
        self._tasks: SimpleQueue[Callable[[], T] | None] = SimpleQueue()
        self._results: SimpleQueue[T | Exception | None] = SimpleQueue()

    @contextmanager
    def running(self) -> Iterator[None]:
        """Within this block the first Ctrl-C only sets `interrupted`; a second one raises."""
        try:
            with on_ctrl_c(self._interrupt):
                yield
        finally:
            for _ in range(self._threads):
                self._tasks.put(None)

    def start(self, task: Callable[[], T]) -> None:
        self.busy += 1
        self._tasks.put(task)
        if self.busy > self._threads:
            self._threads += 1
            threading.Thread(target=self._work, daemon=True).start()

    def next_result(self, timeout: float) -> T | None:
        """None after a Ctrl-C, or if nothing arrives soon."""
        try:
            result = self._results.get(timeout=min(timeout, LONGEST_BLOCK))
        except Empty:
            return None
        self.busy -= result is not None
        if isinstance(result, Exception):
            raise result
        return result

    def _work(self) -> None:
        while task := self._tasks.get():
            try:
                self._results.put(task())
            except Exception as error:
                self._results.put(error)

    def _interrupt(self, *_: object) -> None:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        self.interrupted = True
        self._results.put(None)
