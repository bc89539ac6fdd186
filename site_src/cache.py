"""What one build keeps for the next, by a hash of everything that it was made from."""

import marshal
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import TypeVar

import scorer
from scorer.magazine.files import write_whole
from scorer.magazine.text import sha256

T = TypeVar("T")
_LIBRARIES = ("altair", "jinja2", "markdown_it", "markupsafe", "pydantic", "vl_convert", "yaml")


class Cache:
    """Holds plain values. A damaged entry is a miss, and an unwritable folder only costs time."""

    def __init__(self, folder: Path, templates_version: str) -> None:
        self.folder = folder
        self._used: set[str] = set()
        self._version = f"{_code_version()}{templates_version}".encode()

    def name(self, key: object) -> str:
        """`key` is anything whose text says all that a value depends on."""
        return sha256(self._version + str(key).encode())[:32]

    def holds(self, key: object) -> bool:
        return (self.folder / self.name(key)).exists()

    def get(self, key: object, make: Callable[[], T]) -> T:
        path = self.folder / self.name(key)
        self._used.add(path.name)
        with suppress(OSError):
            stored = memoryview(path.read_bytes())
            if stored[:4] == _checksum(stored[4:]):
                found: T = marshal.loads(stored[4:])
                return found
        value = make()
        data = marshal.dumps(value)  # type: ignore[arg-type]
        with suppress(OSError):
            write_whole(path, _checksum(data) + data)
        return value

    def tidy(self, used_by_workers: set[str]) -> None:
        """Keep only what this build used, and keep that out of git."""
        with suppress(OSError):
            for path in self.folder.iterdir():
                if path.name not in self._used and path.name not in used_by_workers:
                    path.unlink()
            write_whole(self.folder / ".gitignore", b"*\n")


def _checksum(data: bytes | memoryview) -> bytes:
    return zlib.crc32(data).to_bytes(4)


def _code_version() -> str:
    """axy's own source, and when each library that shapes a page was installed."""
    folders = (Path(__file__).parent, Path(scorer.__file__).parent)
    sources = [path.read_bytes() for folder in folders for path in sorted(folder.rglob("*.py"))]
    origins = [spec.origin for spec in map(find_spec, _LIBRARIES) if spec and spec.origin]
    installed = [Path(origin).stat().st_ctime_ns for origin in origins]
    return sha256(b"\0".join([repr((sys.version, installed)).encode(), *sources]))
