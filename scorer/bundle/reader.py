"""From a bundle's files back to a publication. Nothing here trusts them."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import TypeVar

from pydantic import ValidationError

from scorer.bundle import layout, limits
from scorer.bundle.limits import at_most
from scorer.bundle.publication import Publication
from scorer.bundle.report import Problem
from scorer.bundle.source import Files
from scorer.errors import AxyError
from scorer.indices.records import IndexEntry, Indices, Sitting
from scorer.magazine.base import Record
from scorer.magazine.files import describe
from scorer.magazine.records import Answer, Comparison, Verdict
from scorer.magazine.snapshot import Manifest, resolve
from scorer.magazine.text import sha256
from scorer.studies.records import Study

R = TypeVar("R", bound=Record)
Logged = Answer | Verdict | Comparison
# Each file of records, with its type and the fields of a manifest that name its lines.
_LOGS: dict[str, tuple[type[Logged], tuple[str, ...]]] = {
    layout.ANSWERS: (Answer, ("answers",)),
    layout.VERDICTS: (Verdict, ("verdicts", "second_verdicts")),
    layout.COMPARISONS: (Comparison, ("comparisons",)),
}


def lines(files: Files, name: str, most: int = limits.LINES) -> Iterator[tuple[int, bytes]]:
    """A JSONL file's lines with their numbers."""
    if name not in files:
        raise AxyError(f"{name} is missing from the bundle.")
    at_most(most, files[name].count(b"\n"), f"lines in {name}")
    for number, line in enumerate(files[name].split(b"\n"), 1):
        if len(line) > limits.LINE_VALUES:
            at_most(limits.LINE_BYTES, len(line), f"bytes on line {number} of {name}")
            values = line.count(b",") + line.count(b"[") + line.count(b"{")
            at_most(limits.LINE_VALUES, values, f"values on line {number} of {name}")
        if line:
            yield number, line


def _parse(kind: type[R], line: bytes, name: str) -> R:
    try:
        return kind.model_validate_json(line)
    except ValidationError as error:
        # Describing any of them takes memory for them all.
        count = error.error_count()
        cause = describe(error) if count < 1000 else f"{count:,} values do not fit the schema"
        raise AxyError(f"{name}: {cause}") from None


def _records(files: Files, name: str, kind: type[R]) -> Iterator[R]:
    for number, line in lines(files, name, limits.RECORDS):
        record = _parse(kind, line, f"{name}:{number}")
        # A record is named by the hash of its published bytes, which also saves writing it again.
        record.__dict__["digest"] = sha256(line)
        yield record


def _header(files: Files) -> layout.Header:
    data = b"".join(line for _, line in lines(files, layout.HEADER))
    at_most(limits.LINE_VALUES, len(data), f"bytes in {layout.HEADER}")
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        if (stated := json.loads(data)["format"]) != layout.FORMAT:
            raise AxyError(
                f"This bundle has format {stated!r:.20}, and this axy reads format "
                f"{layout.FORMAT}. Install a later axy."
            )
    return _parse(layout.Header, data, layout.HEADER)


def read(files: Files) -> tuple[Publication | None, list[Problem]]:
    """The publication, unless a record is gone, and each record that is not as it was released."""
    header, manifests, problems = _header(files), [], []
    for line in _records(files, layout.SNAPSHOTS, layout.SnapshotLine):
        manifests.append(manifest := line.manifest)
        at_most(limits.SNAPSHOTS, len(manifests), "snapshots")
        if _digest(manifest) != line.sha256:
            message = "the snapshot changed after it was hashed"
            problems.append(
                Problem(layout.SNAPSHOTS, message, manifest.title, line.sha256, manifest.digest)
            )
    records: dict[str, Record] = {}
    is_whole = True
    for name in _LOGS:
        is_whole &= _join(files, name, manifests, records, problems)
    if not is_whole:
        return None, problems
    images = {n.removeprefix(layout.IMAGES): files[n] for n in files if n.startswith(layout.IMAGES)}
    indices = Indices(
        entries=tuple(_records(files, layout.INDICES, IndexEntry)),
        sittings=tuple(_records(files, layout.EXAMS, Sitting)),
    )
    snapshots = tuple(resolve(manifest, records) for manifest in manifests)
    studies = tuple(_records(files, layout.STUDIES, Study))
    return Publication(header.site, snapshots, images, indices, studies), problems


def _digest(manifest: Manifest) -> str:
    try:
        return manifest.digest
    except ValueError as error:
        raise AxyError(f"{layout.SNAPSHOTS}: {manifest.title}: {error}") from None


def _join(
    files: Files,
    name: str,
    manifests: list[Manifest],
    records: dict[str, Record],
    problems: list[Problem],
) -> bool:
    """Add one file's records by digest, and say whether every one that is named has a line.

    An edited record stands in for its original, so that later checks show what the edit moved.
    """
    kind, fields = _LOGS[name]
    what, is_whole = kind.__name__.lower(), True
    named = {
        (key, digest): manifest.title
        for manifest in manifests
        for field in fields
        for key, digest in getattr(manifest, field).items()
    }
    present, strays = {}, {}
    for record in _records(files, name, kind):
        present[record.digest] = record
        if (record.place, record.digest) not in named:
            strays[record.place] = record
            at_most(limits.STRAYS, len(strays), f"records in {name} that no snapshot names")
    for (key, digest), title in named.items():
        if digest in present and present[digest].place == key:
            records[digest] = present[digest]
        elif digest not in present and (edited := strays.pop(key, None)):
            records[digest] = edited
            message = f"this {what} is not the one released"
            problems.append(Problem(name, message, f"{title}, {key}", digest, edited.digest))
        else:
            is_whole = False
            problems.append(Problem(name, f"this {what} is gone", f"{title}, {key}", digest))
    problems += [Problem(name, f"no snapshot names this {what}", key) for key in strays]
    return is_whole
