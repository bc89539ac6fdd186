"""The one loop behind every command that runs models: lock, find what is missing, do it, save."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from scorer.errors import AxyError
from scorer.magazine.connection import Connection
from scorer.magazine.records import Usage
from scorer.magazine.store import Store
from scorer.models import costs
from scorer.models.gguf import open_model
from scorer.models.http.dispatch import UNPRICED, Dispatcher, not_sent
from scorer.models.messages import Failure, Job, K, Result
from scorer.progress import notice, track

if TYPE_CHECKING:
    from scorer.models.gguf.model import LocalModel

Item = TypeVar("Item")
Done = TypeVar("Done")
Computed = TypeVar("Computed", bound=costs.Metered)
DRY_RUN = Failure("dry run", kind="skipped")


class Work(ABC, Generic[Item, Done]):
    """What a command has to get from models, such as answers or verdicts."""

    label: str
    """Shown beside the progress bar."""
    store: Store
    locks: Iterable[str]
    """Held in `store` throughout, so that two processes never pay for the same item."""

    @abstractmethod
    def missing(self) -> Sequence[Item]:
        """The items still to do, the most urgent first, as the files stand now."""

    @abstractmethod
    def attempt(
        self, items: Sequence[Item], runner: "Runner"
    ) -> Iterable[tuple[Item, Done | Failure]]:
        """Each item with its outcome, as they arrive."""

    @abstractmethod
    def save(self, item: Item, outcome: Done | Failure) -> None:
        """Record an outcome. What was never attempted does not come here."""


@dataclass
class Tally:
    done: int = 0
    failed: int = 0
    left: int = 0
    """Taken on and never attempted: a dry run, the budget or a stopped model."""
    beyond_limit: int = 0

    @property
    def finished(self) -> bool:
        return not (self.failed or self.left)


class Runner:
    """The budget, the receipt and stopped models last from one piece of work to the next."""

    def __init__(self, root: Path, budget: float | None = None, dry_run: bool = False) -> None:
        self.root = root
        self.dry_run = dry_run
        self.receipt = costs.Receipt(dry_run=dry_run)
        self._dispatcher = Dispatcher(root, self.receipt, budget)
        self._added: deque[Job[Any]] = deque()
        self._past: dict[str, costs.PastCalls | None] = {}

    def run(self, work: Work[Item, Done], limit: int | None = None) -> Tally:
        """Do what is missing, saving each outcome as it arrives. A dry run writes nothing."""
        with ExitStack() as held:
            # Every process takes locks in the same order, so none can deadlock.
            for name in [] if self.dry_run else sorted(set(work.locks)):
                _acquire(held, work.store, name)
            missing = work.missing()
            items = missing[:limit]
            tally = Tally(left=len(items), beyond_limit=len(missing) - len(items))
            try:
                for item, outcome in track(work.attempt(items, self), len(items), work.label):
                    failed = isinstance(outcome, Failure)
                    if self.dry_run or (isinstance(outcome, Failure) and not outcome.attempted):
                        continue
                    work.save(item, outcome)
                    tally.left -= 1
                    tally.failed += failed
                    tally.done += not failed
            except BaseException:  # Money is accounted for after Ctrl-C or a full disk too.
                if self.receipt.calls:
                    notice("\n".join(self.receipt.lines()))
                    notice("What was saved is kept; the same command goes on from there.")
                raise
        return tally

    def send(self, *batches: Iterable[Job[K]]) -> Iterator[Result[K]]:
        """Every job's reply or failure, once. Batches are read lazily and advance side by side.

        A slot is refilled only when the caller comes back for the next result, so a killed run
        loses no more than the calls in flight.
        """
        self._added.clear()
        if self.dry_run:
            yield from self._estimate(chain(*batches))
            return
        local: dict[str, list[Job[K]]] = {}

        def hosted(batch: Iterable[Job[K]]) -> Iterator[Job[K]]:
            for job in batch:
                if job.connection.is_local:
                    local.setdefault(job.connection.digest, []).append(job)
                else:
                    yield job

        yield from self._dispatcher.run(map(hosted, batches), self._added)
        for jobs in local.values():  # One model in memory at a time, with every core to itself.
            yield from self._complete_locally(jobs)

    def add(self, job: Job[Any]) -> None:
        """Queue a follow-up for the same model, from within the loop over `send`."""
        self._added.append(job)

    def expect(
        self,
        connection: Connection,
        past: Iterable[Usage | None],
        calls_each: int = 1,
        is_own: bool = True,
    ) -> None:
        """Have a dry run go by past calls of the same kind; by another model's, only in length."""
        if self.dry_run:
            past = past if is_own else (usage and usage.replace(cost=None) for usage in past)
            self._past[connection.digest] = costs.PastCalls.of(past, calls_each)

    def with_local_model(
        self,
        connection: Connection,
        keys: Collection[K],
        compute: Callable[["LocalModel"], Iterable[tuple[K, Computed | Failure]]],
    ) -> Iterator[tuple[K, Computed | Failure]]:
        """Load a GGUF model, compute an outcome for each key, and enter each on the receipt."""
        if self.dry_run or not keys:
            self.receipt.count(connection, len(keys))
            yield from ((key, DRY_RUN) for key in keys)
            return
        with ExitStack() as stack:
            outcomes: Iterable[tuple[K, Computed | Failure]]
            try:
                model = stack.enter_context(open_model(connection, self.root))
            except AxyError as error:
                outcomes = [(key, not_sent(str(error))) for key in keys]
            else:
                outcomes = compute(model)
            for key, outcome in outcomes:
                self.receipt.add_local(connection, outcome)
                yield key, outcome

    def _complete_locally(self, jobs: list[Job[K]]) -> Iterator[Result[K]]:
        return self.with_local_model(
            jobs[0].connection,
            jobs,
            lambda model: ((job, model.complete(job.request)) for job in self._with_added(jobs)),
        )

    def _with_added(self, jobs: Iterable[Job[K]]) -> Iterator[Job[K]]:
        for job in jobs:
            yield job
            while self._added:
                yield self._added.popleft()

    def _estimate(self, jobs: Iterable[Job[K]]) -> Iterator[Result[K]]:
        for job in self._with_added(jobs):
            past = self._past.get(job.connection.digest)
            connection = self._dispatcher.with_prices(job.connection)
            self.receipt.count(connection)
            self.receipt.add(connection, costs.likely_usage(job.request, connection, past))
            self.receipt.unconfirmed_cost += costs.highest_cost(job.request, connection)
            if self._dispatcher.lacks_prices(connection):
                self.receipt.note(connection, UNPRICED)
            yield job, DRY_RUN


def _acquire(held: ExitStack, store: Store, name: str) -> None:
    lock = store.lock(name)
    try:
        held.enter_context(lock.acquire(blocking=False))
    except TimeoutError:
        notice(f"Waiting for another axy process that is busy with {name}.")
        held.enter_context(lock.acquire())
