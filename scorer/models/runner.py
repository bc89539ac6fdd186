"""Run many requests against any models, and hand each result over as it arrives."""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, nullcontext
from itertools import chain
from pathlib import Path
from typing import Any

from scorer.errors import AxyError
from scorer.magazine.store import Store
from scorer.models import costs
from scorer.models.gguf import open_model
from scorer.models.http.dispatch import UNPRICED, Dispatcher, not_sent
from scorer.models.messages import Failure, Job, K, Result
from scorer.progress import claim

__all__ = ["DRY_RUN", "Job", "Runner"]

DRY_RUN = Failure("dry run", kind="skipped")


class Runner:
    """The budget, the receipt and stopped models last from one `run` to the next."""

    def __init__(self, root: Path, budget: float | None = None, dry_run: bool = False) -> None:
        self.root = root
        self.dry_run = dry_run
        self.receipt = costs.Receipt(dry_run=dry_run)
        self._dispatcher = Dispatcher(root, self.receipt, budget)
        self._added: deque[Job[Any]] = deque()

    def run(self, *batches: Iterable[Job[K]]) -> Iterator[Result[K]]:
        """Every job's outcome, once. Batches are read lazily and advance side by side.

        A slot is refilled only when the caller comes back for the next result, so a caller that
        saves each one loses no more than the calls in flight if it is killed.
        """
        self._added.clear()
        if self.dry_run:
            yield from self._estimate(chain(*batches))
            return
        local: dict[str, list[Job[K]]] = {}

        def hosted(batch: Iterable[Job[K]]) -> Iterator[Job[K]]:
            for job in batch:
                if job.connection.kind == "gguf":
                    local.setdefault(job.connection.digest, []).append(job)
                else:
                    yield job

        yield from self._dispatcher.run(map(hosted, batches), self._added)
        for jobs in local.values():
            yield from self._run_local(jobs)

    def add(self, job: Job[Any]) -> None:
        """Queue a follow-up for the same model, from within the loop over `run`."""
        self._added.append(job)

    def claim(self, store: Store, names: Iterable[str]) -> AbstractContextManager[None]:
        """Lock the work that is about to be paid for. A dry run waits for nobody."""
        return nullcontext() if self.dry_run else claim(store, names)

    def _with_added(self, jobs: Iterable[Job[K]]) -> Iterator[Job[K]]:
        for job in jobs:
            yield job
            while self._added:
                yield self._added.popleft()

    def _estimate(self, jobs: Iterable[Job[K]]) -> Iterator[Result[K]]:
        for job in self._with_added(jobs):
            usage = costs.likely_usage(job.request, job.connection)
            self.receipt.calls += 1
            self.receipt.add(usage, free=job.connection.kind == "gguf")
            self.receipt.unconfirmed_cost += costs.highest_cost(job.request, job.connection)
            if self._dispatcher.lacks_prices(job.connection):
                self.receipt.note(job.connection, UNPRICED)
            yield job, DRY_RUN

    def _run_local(self, jobs: list[Job[K]]) -> Iterator[Result[K]]:
        """One model in memory at a time, with every core to itself."""
        connection, stopped = jobs[0].connection, None
        with ExitStack() as stack:
            try:
                backend = stack.enter_context(open_model(connection, self.root))
            except AxyError as error:
                stopped = not_sent(str(error))
            for job in self._with_added(jobs):
                outcome = stopped or backend.complete(job.request)
                self.receipt.add_local(connection, outcome)
                yield job, outcome
