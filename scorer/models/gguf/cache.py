"""The user's cache of converted models, which is safe to delete."""

import hashlib
import os
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from scorer.magazine.text import fingerprint


def cache_folder() -> Path:
    return Path(os.environ.get("AXY_CACHE") or user_cache_path("axy")) / "models"


def cached(name: str, write: Callable[[Path], object], again: bool = False) -> Path:
    """A file in the cache, written whole by one process if it is not there yet."""
    path = cache_folder() / name
    if path.exists() and not again:
        return path
    path.parent.mkdir(parents=True, exist_ok=True)
    # A fixed name, so that what a killed process left is overwritten.
    unfinished = path.with_name(f"{path.name}.part")
    with FileLock(path.with_name(f"{path.name}.lock")):
        try:
            if again or not path.exists():
                write(unfinished)
                with unfinished.open("rb+") as file:
                    os.fsync(file.fileno())
                unfinished.replace(path)
        except OSError as error:
            place = error.filename or str(path)
            raise OSError(error.errno, error.strerror or f"not written ({error})", place) from error
        finally:
            unfinished.unlink(missing_ok=True)
    return path


def file_sha256(*parts: Path) -> str:
    """The hash of a file or of its parts in a row, remembered until one of them is touched."""

    def write(memo: Path) -> None:
        digest = hashlib.sha256()
        for part in parts:
            with part.open("rb") as file:
                hashlib.file_digest(file, lambda: digest)
        memo.write_text(digest.hexdigest(), "ascii")

    # The change time moves even when a copy keeps the size and the modification time.
    stamps = [
        [s.st_dev, s.st_ino, s.st_size, s.st_mtime_ns, s.st_ctime_ns] for s in map(Path.stat, parts)
    ]
    return cached(f"hashes/{fingerprint(stamps)}", write).read_text("ascii")
