"""Talking to the terminal during long work: notices, progress and Ctrl-C."""

import signal
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")
LOG_SECONDS = 15


@contextmanager
def on_ctrl_c(handler: Callable[..., object] | signal.Handlers) -> Iterator[None]:
    """Handle Ctrl-C within the block, unless this is another thread or it is handled already."""
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    signal.signal(signal.SIGINT, handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)


def notice(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def track(results: Iterable[T], total: int, label: str) -> Iterator[T]:
    """Show progress on stderr: a bar on a terminal, and a line now and then in a log."""
    return (_bar if total and sys.stderr.isatty() else _log)(results, total, label)


def _bar(results: Iterable[T], total: int, label: str) -> Iterator[T]:
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), redirect_stdout=False) as bar:
        yield from bar.track(results, total=total, description=escape(label))


def _log(results: Iterable[T], total: int, label: str) -> Iterator[T]:
    shown = time.monotonic()
    for done, result in enumerate(results, 1):
        yield result
        if time.monotonic() - shown > LOG_SECONDS:
            notice(f"{label}: {done:,} of {total:,}")
            shown = time.monotonic()
