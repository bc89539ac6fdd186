"""The output folder: written beside, swapped on success, and never one that axy did not make."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from scorer.bundle import layout
from scorer.bundle.layout import INVENTORY
from scorer.errors import AxyError
from scorer.magazine.text import sha256

SOURCES = ("content", "private", "templates", ".axy", ".git")
REMOVING_THREADS = 8


def check_destination(out: Path, root: Path) -> None:
    """Both paths are resolved."""
    if root.is_relative_to(out) or any(out.is_relative_to(root / name) for name in SOURCES):
        raise AxyError(f"{out} overlaps the magazine's own files. Name another folder with --out.")
    if out.exists() and not (out.is_dir() and (_is_site(out) or not any(out.iterdir()))):
        raise AxyError(
            f"{out} exists and is not a site that axy built, so it is left alone. "
            "Move it away, or name another folder with --out."
        )


@contextmanager
def replacing(out: Path) -> Iterator[Path]:
    """An empty folder, which takes the place of `out` if the block finishes."""
    new, old = (out.with_name(f".{out.name}.axy-{stage}") for stage in ("new", "old"))
    with FileLock(Path(tempfile.gettempdir(), f"axy-{sha256(os.fsencode(out))[:16]}.lock")):
        try:
            _settle(out, old)  # A killed build may have left either behind.
            shutil.rmtree(new, ignore_errors=True)
            new.mkdir(parents=True)
            yield new
            if out.exists():
                out.rename(old)
            new.rename(out)
        finally:
            shutil.rmtree(new, ignore_errors=True)
            _settle(out, old)


def _is_site(folder: Path) -> bool:
    return (folder / INVENTORY).is_file()


def _settle(out: Path, old: Path) -> None:
    """Put the old site back if no new one arrived, or else remove what axy wrote of it."""
    if old.exists() and not out.exists():
        old.rename(out)
    elif old.exists():
        if _is_site(old):
            data = {layout.SUMS, layout.ZIP, *_listed(old / layout.FOLDER / layout.SUMS)}
            _clear(old, out, _listed(old / INVENTORY) | {f"{layout.FOLDER}/{n}" for n in data})
            # Last, so that a kill before this leaves the list of what is still to remove.
            (old / INVENTORY).unlink()
        old.rmdir()


def _listed(sums: Path) -> set[str]:
    lines = sums.read_text("utf-8", "replace").splitlines() if sums.is_file() else []
    return {line.partition("  ")[2] for line in lines}


def _clear(old: Path, out: Path, written: set[str]) -> None:
    folders = dict(_sort_out(old, out, written))
    with ThreadPoolExecutor(REMOVING_THREADS) as pool:  # Removing mostly waits for the disk.
        list(pool.map(_unlink, folders.values()))
    for folder in filter(None, folders):
        (old / folder).rmdir()


def _sort_out(
    old: Path, out: Path, written: set[str], within: str = ""
) -> Iterator[tuple[str, list[str]]]:
    """axy's own files by folder, innermost first.

    Whatever a person put there, such as CNAME or .git, moves into the new site.
    """
    own = []
    for entry in list(os.scandir(old / within)):
        name = within + entry.name
        if name == INVENTORY:
            continue
        if entry.is_dir(follow_symlinks=False):
            if (out / name).is_dir() or any(file.startswith(f"{name}/") for file in written):
                yield from _sort_out(old, out, written, f"{name}/")
                continue
        elif name in written or (out / name).exists():
            own.append(entry.path)
            continue
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        Path(entry).rename(out / name)
    yield within, own


def _unlink(paths: list[str]) -> None:
    for path in paths:
        os.unlink(path)  # noqa: PTH108  (pathlib costs as much as the call)
