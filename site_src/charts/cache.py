"""The only thing that one build keeps for the next."""

import marshal
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar

from pydantic_core import to_json

from scorer.magazine.files import write_whole
from scorer.magazine.text import sha256
from site_src.charts.renderer import FONTS

S = TypeVar("S")
T = TypeVar("T")
_LIBRARIES = ("altair", "uharfbuzz", "vl_convert")


class ChartCache:
    """Charts and pictures from earlier builds, each under a hash of all that it is drawn from.

    A damaged entry is a miss, and an unwritable folder only costs time.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._version = _code_version()
        self._used: dict[str, Any] = {}

    def holds(self, source: object) -> bool:
        return (name := self._name(source)) in self._used or (self._folder / name).exists()

    def get(self, source: S, draw: Callable[[S], T]) -> T:
        """`draw(source)`, which may depend on nothing but its argument as JSON."""
        if (name := self._name(source)) not in self._used:
            self._used[name] = self._load(name) or self._save(name, draw(source))
        found: T = self._used[name]
        return found

    def prune(self) -> None:
        """Keep only what this build used, and keep that out of git."""
        with suppress(OSError):
            for path in self._folder.iterdir():
                if path.name not in self._used:
                    path.unlink()
            write_whole(self._folder / ".gitignore", b"*\n")

    def _name(self, source: object) -> str:
        return sha256(to_json((self._version, source)))[:32]

    def _load(self, name: str) -> Any:
        with suppress(OSError):
            stored = (self._folder / name).read_bytes()
            if stored[:4] == _checksum(stored[4:]):
                return marshal.loads(stored[4:])
        return None

    def _save(self, name: str, value: Any) -> Any:
        data = marshal.dumps(value)
        with suppress(OSError):
            write_whole(self._folder / name, _checksum(data) + data)
        return value


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(4)


def _code_version() -> str:
    """The code that draws, and when its libraries and fonts were installed."""
    sources = [path.read_bytes() for path in sorted(Path(__file__).parents[1].rglob("*.py"))]
    libraries = [spec.origin for spec in map(find_spec, _LIBRARIES) if spec]
    files = [*map(Path, filter(None, libraries)), *sorted(FONTS.iterdir())]
    installed = [file.stat().st_ctime_ns for file in files]
    return sha256(b"\0".join([repr((sys.version, installed)).encode(), *sources]))
