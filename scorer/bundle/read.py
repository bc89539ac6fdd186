"""From a folder or a zip back to a publication. Nothing in it is trusted, or extracted."""

import io
import json
import os
import re
import stat
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError

from scorer.bundle import layout, limits
from scorer.bundle.limits import at_most
from scorer.bundle.publication import Publication
from scorer.bundle.report import Problem, brief
from scorer.errors import AxyError
from scorer.indices.records import ExamResult, IndexEntry, Indices
from scorer.magazine import paths
from scorer.magazine.base import Record
from scorer.magazine.files import describe
from scorer.magazine.records import Answer, Comparison, Verdict
from scorer.magazine.snapshot import FORMAT, Manifest, resolve
from scorer.magazine.text import sha256
from scorer.studies.records import Study

Files = dict[str, bytes]
_ZIP_ENTRY = b"PK\x01\x02"
R = TypeVar("R", bound=Record)
Logged = Answer | Verdict | Comparison
# Each file of records, with its type and the fields of a manifest that name its lines.
_LOGS: dict[str, tuple[type[Logged], tuple[str, ...]]] = {
    layout.ANSWERS: (Answer, ("answers",)),
    layout.VERDICTS: (Verdict, ("verdicts", "second_verdicts")),
    layout.COMPARISONS: (Comparison, ("comparisons",)),
}
_SUMS_LINE = re.compile(r"([0-9a-f]{64}) [ *](?:\./)?(.+)")


def is_site(path: Path) -> bool:
    return not (path / layout.SUMS).exists() and (path / layout.FOLDER).is_dir()


def load(path: Path) -> Files:
    """The bundle of a site, a data folder or a zip."""
    if path.is_file():
        at_most(limits.BUNDLE_BYTES, path.stat().st_size, f"bytes in {path}")
        return unzip(path.read_bytes(), str(path))
    folder = path / layout.FOLDER if is_site(path) else path
    if not (folder / layout.SUMS).exists():
        hint = f" Its site is built into {path}/{paths.OUTPUT}." if paths.is_magazine(path) else ""
        raise AxyError(f"{path} is neither a site nor a bundle: it has no {layout.SUMS}.{hint}")
    sizes = list_files(folder, limits.BUNDLE_FILES)
    at_most(limits.BUNDLE_BYTES, sizes.get(layout.ZIP, 0), f"bytes in {layout.ZIP}")
    unpacked = sum(size for name, size in sizes.items() if name != layout.ZIP)
    at_most(limits.BUNDLE_BYTES, unpacked, f"bytes in {folder}")
    return {name: (folder / name).read_bytes() for name in sizes}


def list_files(root: Path, most: int) -> dict[str, int]:
    """The size of each file by its path. A link could lead anywhere and a pipe never ends."""
    sizes, waiting, entries = {}, [""], 0
    while waiting:
        folder = waiting.pop()
        at_most(limits.FOLDER_DEPTH, folder.count("/"), f"levels of folders in {root}")
        with os.scandir(root / folder) as listing:
            for entry in listing:
                at_most(most, entries := entries + 1, "files")
                if layout.is_hidden(name := folder + entry.name):
                    continue
                status = entry.stat(follow_symlinks=False)
                if stat.S_ISDIR(status.st_mode):
                    waiting.append(f"{name}/")
                elif stat.S_ISREG(status.st_mode):
                    sizes[name] = status.st_size
                else:
                    raise AxyError(f"Refused: {entry.path!r} is a link or a special file.")
    return sizes


def unzip(data: bytes, name: str) -> Files:
    # Counted before zipfile makes an object of each entry.
    at_most(limits.BUNDLE_FILES, data.count(_ZIP_ENTRY), f"files in {name}")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            entries = archive.infolist()
            _check_entries(entries, len(data), name)
            files = {}
            for entry in entries:
                if not (entry.is_dir() or layout.is_hidden(entry.filename)):
                    with archive.open(entry) as file:
                        # Without a size, an entry that lies about its own is inflated whole.
                        files[entry.filename] = file.read(entry.file_size + 1)
    except (
        zipfile.BadZipFile,
        zlib.error,
        ArithmeticError,
        EOFError,
        RuntimeError,
        ValueError,
    ) as e:
        raise AxyError(f"{name} is not a readable zip: {e}") from None
    # A bundle that was zipped again may have gained a folder around it.
    tops = [file.removesuffix(layout.SUMS) for file in files if Path(file).name == layout.SUMS]
    if len(tops) != 1 or not all(file.startswith(tops[0]) for file in files):
        raise AxyError(
            f"{name} is not a bundle: it has no {layout.SUMS} at its top. "
            "If it holds a whole site, unpack it first."
        )
    return {file.removeprefix(tops[0]): content for file, content in files.items()}


def _check_entries(entries: list[zipfile.ZipInfo], packed: int, name: str) -> None:
    unpacked = sum(entry.file_size for entry in entries)
    at_most(limits.BUNDLE_BYTES, unpacked, f"unpacked bytes in {name}")
    if unpacked > limits.LINE_BYTES:
        at_most(limits.EXPANSION, unpacked // packed, f"unpacked bytes for each byte of {name}")
    seen = set()
    for entry in entries:
        path = entry.orig_filename
        at_most(limits.FOLDER_DEPTH, path.count("/"), f"levels of folders in {name}")
        if not path or path.startswith("/") or ".." in path.split("/") or set(path) & set("\\:\0"):
            raise AxyError(f"Refused: the path {path!r} in {name} leads out of the bundle.")
        if stat.S_ISLNK(entry.external_attr >> 16):
            raise AxyError(f"Refused: {path!r} in {name} is a link.")
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise AxyError(f"Refused: {path!r} in {name} is neither stored nor deflated.")
        if path in seen:
            raise AxyError(f"Refused: {name} holds {path!r} twice.")
        seen.add(path)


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
        if (stated := json.loads(data)["format"]) not in range(1, FORMAT + 1):
            raise AxyError(
                f"This bundle has format {stated!r:.20}, and this axy reads formats 1 to "
                f"{FORMAT}. Install a later axy."
            )
    return _parse(layout.Header, data, layout.HEADER)


def parse(files: Files) -> tuple[Publication | None, list[Problem]]:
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
        is_whole &= _read_log(files, name, manifests, records, problems)
    if not is_whole:
        return None, problems
    images = {n.removeprefix(layout.IMAGES): files[n] for n in files if n.startswith(layout.IMAGES)}
    indices = Indices(
        entries=tuple(_records(files, layout.INDICES, IndexEntry)),
        exam_results=tuple(_records(files, layout.EXAMS, ExamResult)),
    )
    snapshots = tuple(resolve(manifest, records) for manifest in manifests)
    studies = tuple(_records(files, layout.STUDIES, Study))
    return Publication(header.site, snapshots, images, indices, studies), problems


def _digest(manifest: Manifest) -> str:
    try:
        return manifest.digest
    except ValueError as error:
        raise AxyError(f"{layout.SNAPSHOTS}: {manifest.title}: {error}") from None


def _read_log(
    files: Files,
    name: str,
    manifests: list[Manifest],
    records: dict[str, Record],
    problems: list[Problem],
) -> bool:
    """Add one file's records by digest, and say whether every one that is named has a line.

    An edited record replaces its original, so that later checks show what the edit moved.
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


def parse_sums(data: bytes, name: str, most: int) -> dict[str, str]:
    """Hashes by path. The paths are only ever compared with a listing, never opened."""
    listed: dict[str, str] = {}
    for line in data.decode(errors="replace").split("\n", most):
        if line := line.removesuffix("\r"):
            match = _SUMS_LINE.fullmatch(line)
            if not match or listed.setdefault(match[2], match[1]) != match[1]:
                raise AxyError(f"{name}: not one hash for one file: {brief(line)}")
    return listed


def hash_problems(
    listed: Mapping[str, str], found: Mapping[str, str], name: str
) -> Iterator[Problem]:
    for file, expected in listed.items():
        if file not in found:
            yield Problem(file, f"is listed in {name}, and is gone")
        elif found[file] != expected:
            yield Problem(file, f"differs from its hash in {name}", "", expected, found[file])
