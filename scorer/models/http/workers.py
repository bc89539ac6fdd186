"""Threads that make blocking calls, and a Ctrl-C that lets those calls land first."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from queue import Empty, SimpleQueue
from typing import Generic, TypeVar

from scorer.progress import on_ctrl_c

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

    def next_result(self, timeout: float | None) -> T | None:
        """None after the timeout or a Ctrl-C."""
        try:
            result = self._results.get(timeout=timeout)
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
