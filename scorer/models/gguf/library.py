"""llama.cpp's log, and the few ggml functions that llama-cpp-python does not bind."""

import ctypes
import signal
from collections import deque
from contextlib import AbstractContextManager
from functools import cache
from pathlib import Path
from typing import Any

import llama_cpp
from llama_cpp._ctypes_extensions import load_shared_library

from scorer.progress import on_ctrl_c

_ERROR_LEVEL = 4
_errors: deque[bytes] = deque(maxlen=8)


@llama_cpp.llama_log_callback  # type: ignore[untyped-decorator]
def _keep_errors(level: int, text: bytes, _user_data: object) -> None:
    if level == _ERROR_LEVEL:
        _errors.append(text)


def start() -> None:
    """Make llama.cpp ready and quiet, and forget its earlier errors."""
    llama_cpp.llama_log_set(_keep_errors, ctypes.c_void_p())
    llama_cpp.llama_backend_init()
    _errors.clear()


def interruptible() -> AbstractContextManager[None]:
    """Let Ctrl-C end the process during a long call, whose callbacks would swallow it."""
    return on_ctrl_c(signal.SIG_DFL)


def complaint() -> str:
    """The first error that llama.cpp has logged since `start`, less its function's name."""
    text = _errors[0].decode(errors="replace") if _errors else "llama.cpp gave no reason"
    _errors.clear()
    return text.split(": ", 1)[-1].strip()


@cache
def ggml(name: str, result: Any, *arguments: Any) -> Any:
    """A C function of ggml, given its result and argument types."""
    folder = Path(llama_cpp.llama_cpp._base_path)
    library = load_shared_library("ggml", folder)
    if not hasattr(library, name):  # Windows does not look into a library's dependencies.
        library = load_shared_library("ggml-base", folder)
    return ctypes.CFUNCTYPE(result, *arguments)((name, library))
