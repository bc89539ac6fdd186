"""Running jobs in forked processes, which share what the build has loaded."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from typing import Any, TypeVar

from scorer.errors import AxyError

T = TypeVar("T")
MOST_WORKERS = 4
_jobs: Sequence[Callable[[], Any]] = ()


@contextmanager
def started(jobs: Sequence[Callable[[], T]], worthwhile: bool) -> Iterator[Iterator[T]]:
    """The jobs' results in order. They run while the caller does other work, where that pays."""
    # Forking is safe only on Linux.
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else 1
    if cores < 2 or not worthwhile:
        yield (job() for job in jobs)
        return
    context = multiprocessing.get_context("fork")
    pool = ProcessPoolExecutor(min(cores, MOST_WORKERS), context, _adopt, (jobs,))
    try:
        yield pool.map(_run, range(len(jobs)))
    except BrokenProcessPool:
        raise AxyError("A worker was killed, perhaps for lack of memory.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _adopt(jobs: Sequence[Callable[[], Any]]) -> None:
    global _jobs
    _jobs = jobs
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """An orphan would hold the build's lock for ever."""
    if parent := multiprocessing.parent_process():
        parent.join()
    os._exit(1)


def _run(index: int) -> Any:
    return _jobs[index]()
