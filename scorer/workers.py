"""Running jobs in forked processes, which share what the command has loaded."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from typing import Any, Generic, TypeVar

from scorer.errors import AxyError

T = TypeVar("T")
MOST_WORKERS = 4


class _JobQueue(Generic[T]):
    """Each job goes to the first process that asks for one."""

    def __init__(self, jobs: Sequence[Callable[[], T]]) -> None:
        self._jobs, self._taken = jobs, multiprocessing.get_context("fork").Value("i", 0)

    def run_next(self) -> tuple[int, T] | None:
        with self._taken.get_lock():
            index = self._taken.value
            self._taken.value += 1
        return (index, self._jobs[index]()) if index < len(self._jobs) else None


_queue: _JobQueue[Any]  # Set in each worker.


@contextmanager
def started(jobs: Sequence[Callable[[], T]], worthwhile: bool) -> Iterator[Iterator[T]]:
    """The jobs' results in order.

    Where it pays, workers begin while the caller does other work, and the caller joins them once
    it asks for a result.
    """
    # Forking is safe only on Linux.
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else 1
    if cores < 2 or not worthwhile:
        yield (job() for job in jobs)
        return
    queue, context = _JobQueue(jobs), multiprocessing.get_context("fork")
    pool = ProcessPoolExecutor(min(cores - 1, MOST_WORKERS), context, _start_worker, (queue,))
    try:
        yield _results(queue, [pool.submit(_run_next) for _ in jobs])
    except BrokenProcessPool:
        raise AxyError("A worker was killed, perhaps for lack of memory.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _results(queue: _JobQueue[T], futures: list[Future[tuple[int, T] | None]]) -> Iterator[T]:
    done = dict(iter(queue.run_next, None))
    done.update(filter(None, (future.result() for future in futures)))
    yield from (done[index] for index in range(len(futures)))


def _start_worker(queue: _JobQueue[Any]) -> None:
    global _queue
    _queue = queue
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """An orphan would hold the build's lock for ever."""
    if parent := multiprocessing.parent_process():
        parent.join()
    os._exit(1)


def _run_next() -> tuple[int, Any] | None:
    return _queue.run_next()
