"""Local models, run in process by llama.cpp.

Importing this package does not need the `local` extra; most of its modules do, so enter here.
"""

import os
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from scorer.errors import AxyError
from scorer.magazine.connection import Connection

if TYPE_CHECKING:
    from scorer.models.gguf.model import LocalModel

# llama.cpp's threads wait for each other hundreds of times a token. By default GNU OpenMP spins
# 300,000 times before it sleeps, which on a busy machine starves the thread that is waited for.
# It reads this once, when llama.cpp is imported.
os.environ.setdefault("GOMP_SPINCOUNT", "1000")


def require_extra() -> None:
    if not all(map(find_spec, ("llama_cpp", "gguf", "huggingface_hub", "psutil"))):
        raise AxyError(
            "Local models need axy's `local` extra, which compiles llama.cpp for some minutes. "
            "In axy's source folder, run: pip install '.[local]'"
        )


def open_model(connection: Connection, root: Path) -> "LocalModel":
    """Load a model, first downloading and converting it if need be. Close it after use."""
    require_extra()
    from scorer.models.gguf.model import LocalModel

    return LocalModel(connection, root)
