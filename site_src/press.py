"""From pages to files: links made relative, late values stamped in, and a record of each."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from scorer.magazine.text import sha256
from site_src import links

# An address from the site's root, such as `/index.html`, and what stands there.
File = tuple[str, str | bytes]
# Files, the anchors of each page, and for each link a page that has it. Plain enough to cache.
Plates = tuple[dict[str, bytes], dict[str, list[bytes]], dict[bytes, str]]

# Every correction changes these on every page, so a plate leaves a blank for each.
_BLANKS = {
    b"<!--digest-->": b"%(digest)s",
    b'<body data-snapshot="">': b'<body data-snapshot="%(snapshot)s">',
}


class Section(NamedTuple):
    """Files that are made again only when their key, which holds all that they show, changes."""

    key: str
    files: Callable[[], Iterable[File]]

    def typeset(self) -> Plates:
        return typeset(self.files())


def typeset(files: Iterable[File]) -> Plates:
    contents, anchors = {}, {}
    linked: dict[bytes, str] = {}
    for address, content in files:
        data = content.encode() if isinstance(content, str) else content
        if address.endswith(".html"):
            anchors[address] = links.anchors(data)
            linked |= dict.fromkeys(links.targets(address, data, anchors[address]), address)
            data = _with_blanks(links.relative(address, data))
        contents[address] = data
    return contents, anchors, linked


@dataclass
class Printed:
    hashes: dict[str, str] = field(default_factory=dict)
    anchors: dict[str, list[bytes]] = field(default_factory=dict)
    links: dict[bytes, str] = field(default_factory=dict)
    data: set[str] = field(default_factory=set)
    """The addresses of the bundle's files."""
    cached: set[str] = field(default_factory=set)
    """The cache's entries that a worker used."""

    def add(self, other: "Printed") -> None:
        self.hashes |= other.hashes
        self.anchors |= other.anchors
        self.links |= other.links
        self.data |= other.data
        self.cached |= other.cached


@dataclass(frozen=True)
class Press:
    folder: Path
    digest: str

    def print(self, plates: Plates, snapshot: str) -> Printed:
        contents, anchors, linked = plates
        stamps = {b"digest": self.digest.encode(), b"snapshot": snapshot.encode()}
        for folder in {address.rpartition("/")[0] for address in contents}:
            (self.folder / folder[1:]).mkdir(parents=True, exist_ok=True)
        hashes = {}
        for address, data in contents.items():
            if address in anchors:
                data %= stamps
            self._write(address, data)
            hashes[address] = sha256(data)
        return Printed(hashes, anchors, linked)

    def _write(self, address: str, data: bytes) -> None:
        path = f"{self.folder}{address}"
        try:
            with open(path, "wb") as file:  # noqa: PTH123  (pathlib costs as much as the write)
                file.write(data)
        except OSError as error:
            raise OSError(error.errno, error.strerror, path) from error


def _with_blanks(page: bytes) -> bytes:
    page = page.replace(b"%", b"%%")
    for mark, blank in _BLANKS.items():
        page = page.replace(mark, blank, 1)
    return page
