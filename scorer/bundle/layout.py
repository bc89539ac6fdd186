"""The files of a bundle, and its digest. docs/data-format.md describes them."""

from collections.abc import Mapping

from scorer.magazine.base import Digest, Record
from scorer.magazine.documents import Site
from scorer.magazine.snapshot import Manifest
from scorer.magazine.text import sha256

# Within a site: the bundle, and the hashes of all other files.
FOLDER = "data"
INVENTORY = "pages.sha256"

ZIP = "bundle.zip"
SUMS = "SHA256SUMS"
README = "README.txt"

RECORDS = "records/"
HEADER = "records/bundle.json"
SNAPSHOTS = "records/snapshots.jsonl"
ANSWERS = "records/answers.jsonl"
VERDICTS = "records/verdicts.jsonl"
COMPARISONS = "records/comparisons.jsonl"
INDICES = "records/indices.jsonl"
EXAMS = "records/exams.jsonl"
STUDIES = "records/studies.jsonl"
IMAGES = "records/images/"


class Header(Record):
    format: int
    site: Site


class SnapshotLine(Record):
    sha256: Digest
    """Of the manifest as canonical JSON: sorted keys, no spaces, UTF-8 without escapes."""
    manifest: Manifest


def is_hidden(name: str) -> bool:
    """Hosts drop such files and desktops add them, so they are no part of a site or a bundle."""
    return name.startswith((".", "__MACOSX/")) or "/." in name


def in_inventory(name: str) -> bool:
    return not (is_hidden(name) or name == INVENTORY or name.startswith(f"{FOLDER}/"))


def schema_name(name: str) -> str:
    return f"schemas/{name.rpartition('/')[2].partition('.')[0]}.schema.json"


def sums_file(hashes: Mapping[str, str]) -> bytes:
    """What `sha256sum` prints for these files."""
    return "".join(f"{hashes[name]}  {name}\n" for name in sorted(hashes)).encode()


def digest_of(hashes: Mapping[str, str]) -> str:
    """The records alone count: the rest follows from them, and its bytes may vary by machine."""
    return sha256(sums_file({n: h for n, h in hashes.items() if n.startswith(RECORDS)}))
