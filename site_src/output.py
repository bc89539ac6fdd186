"""Writing a site: each file with its links noted, into a folder that is swapped in on success."""

import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock

from scorer.bundle import layout
from scorer.bundle.layout import INVENTORY
from scorer.errors import AxyError
from scorer.magazine import paths
from scorer.magazine.text import sha256
from site_src import links

# An address from the site's root, such as `/index.html`, and what stands there.
File = tuple[str, str | bytes]

PROTECTED = (*paths.SOURCES, paths.STATE, ".git")
REMOVING_THREADS = 8


@dataclass
class Listing:
    """What has been written, by address."""

    hashes: dict[str, str] = field(default_factory=dict)
    anchors: dict[str, list[bytes]] = field(default_factory=dict)
    """Of each page."""
    links: dict[bytes, str] = field(default_factory=dict)
    """For each link, a page that has it."""
    data: set[str] = field(default_factory=set)
    """The bundle's files."""
    pictures: dict[str, str] = field(default_factory=dict)
    """The SVG of each PNG that is still to be drawn."""

    def add(self, other: "Listing") -> None:
        self.hashes |= other.hashes
        self.anchors |= other.anchors
        self.links |= other.links
        self.data |= other.data
        self.pictures |= other.pictures

    def inventory(self) -> bytes:
        hashes = {address[1:]: digest for address, digest in self.hashes.items()}
        return layout.sums_file({n: h for n, h in hashes.items() if layout.in_inventory(n)})


@dataclass(frozen=True)
class SiteWriter:
    folder: Path
    digest: str
    _made: set[str] = field(default_factory=set)

    def write(self, files: Iterable[File], snapshot: str) -> Listing:
        """Pages get relative links, the data's digest and the id of the snapshot that they show."""
        listing = Listing()
        for address, content in files:
            if address.endswith(".png") and isinstance(content, str):
                listing.pictures[address] = content
                continue
            data = content.encode() if isinstance(content, str) else content
            if address.endswith(".html"):
                listing.anchors[address] = anchors = links.anchors(data)
                listing.links |= dict.fromkeys(links.targets(address, data, anchors), address)
                data = links.relative(address, data)
                data = data.replace(b"<!--digest-->", self.digest.encode(), 1)
                body = f'<body data-snapshot="{snapshot}">'
                data = data.replace(b'<body data-snapshot="">', body.encode(), 1)
            self._write(address, data)
            listing.hashes[address] = sha256(data)
        return listing

    def write_copies(self, addresses: Mapping[bytes, list[str]]) -> Listing:
        """Each content at all its addresses, just as it is."""
        listing = Listing()
        for data, (first, *rest) in addresses.items():
            self._write(first, data)
            for address in rest:
                try:
                    # Small files would each take a block of the disk, ten times their size.
                    os.link(f"{self.folder}{first}", f"{self.folder}{address}")
                except OSError:
                    self._write(address, data)
            listing.hashes |= dict.fromkeys((first, *rest), sha256(data))
        return listing

    def _write(self, address: str, data: bytes) -> None:
        path = f"{self.folder}{address}"
        try:
            if (folder := path.rpartition("/")[0]) not in self._made:
                Path(folder).mkdir(parents=True, exist_ok=True)
                self._made.add(folder)
            with open(path, "wb") as file:  # noqa: PTH123  (pathlib costs as much as the write)
                file.write(data)
        except OSError as error:
            raise OSError(error.errno, error.strerror, path) from error


def check_destination(out: Path, root: Path) -> None:
    """Both paths are resolved."""
    if root.is_relative_to(out) or any(out.is_relative_to(root / name) for name in PROTECTED):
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
    lock = Path(tempfile.gettempdir(), f"axy-{sha256(os.fsencode(out))[:16]}.lock")
    with FileLock(lock):
        try:
            _restore_or_remove(out, old)  # A killed build may have left either behind.
            shutil.rmtree(new, ignore_errors=True)
            new.mkdir(parents=True)
            yield new
            if out.exists():
                out.rename(old)
            new.rename(out)
        finally:
            shutil.rmtree(new, ignore_errors=True)
            _restore_or_remove(out, old)
            # A build that waits notices and locks a new file. Windows removes it on release.
            with suppress(OSError):
                lock.unlink()


def _is_site(folder: Path) -> bool:
    return (folder / INVENTORY).is_file()


def _restore_or_remove(out: Path, old: Path) -> None:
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
    folders = dict(_own_files(old, out, written))
    with ThreadPoolExecutor(REMOVING_THREADS) as pool:  # Removing mostly waits for the disk.
        list(pool.map(_unlink, folders.values()))
    for folder in filter(None, folders):
        (old / folder).rmdir()


def _own_files(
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
                yield from _own_files(old, out, written, f"{name}/")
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
