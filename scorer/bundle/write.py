"""From a publication to the files of its bundle."""

import json
import zipfile
from collections.abc import Iterable
from pathlib import Path

from pydantic_core import to_json

from scorer.bundle import layout
from scorer.bundle.publication import Publication
from scorer.bundle.result_files import RESULT_FILES
from scorer.indices.records import ExamResult, IndexEntry
from scorer.magazine.base import Record
from scorer.magazine.records import Answer, Comparison, Verdict
from scorer.magazine.schemas import json_schema
from scorer.magazine.text import sha256
from scorer.studies.records import Study

KINDS: dict[str, type] = {
    layout.HEADER: layout.Header,
    layout.SNAPSHOTS: layout.SnapshotLine,
    layout.ANSWERS: Answer,
    layout.VERDICTS: Verdict,
    layout.COMPARISONS: Comparison,
    layout.INDICES: IndexEntry,
    layout.EXAMS: ExamResult,
    layout.STUDIES: Study,
} | {name: file.kind for name, file in RESULT_FILES.items()}

_README = """{heading}

axy data bundle, format {format}
Digest: {digest}

records/  policy, questions, answers and verdicts, as released
results/  what follows from them: cells, boards, kappa, cross-checks, corrections
schemas/  a JSON Schema for a line of each file; an absent field has its schema's default

Check the files:      sha256sum -c SHA256SUMS
Work out the digest:  grep ' records/' SHA256SUMS | sha256sum
Recompute it all:     axy verify .
"""


class Bundle:
    """The digest is ready at once; what follows from the records waits until it is written."""

    def __init__(self, publication: Publication) -> None:
        self._publication = publication
        self._records = _record_files(publication)
        self._hashes = {name: sha256(data) for name, data in self._records.items()}
        self.digest = layout.digest_of(self._hashes)

    def write(self, folder: Path) -> list[str]:
        """Write the files into a new folder and the same as one zip, and return all their names."""
        files = self._files()
        for name, data in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)
        with zipfile.ZipFile(folder / layout.ZIP, "w") as archive:
            for name, data in sorted(files.items()):
                entry = zipfile.ZipInfo(name)
                entry.create_system, entry.external_attr = 3, 0o100644 << 16
                archive.writestr(entry, data, zipfile.ZIP_DEFLATED, compresslevel=1)
        return [*files, layout.ZIP]

    def _files(self) -> dict[str, bytes]:
        site = self._publication.site
        heading = f"{site.title}\n{site.notice}".strip()
        readme = _README.format(
            heading=heading, format=self._publication.format, digest=self.digest
        )
        derived = {layout.README: readme.encode(), **_schema_files()}
        derived |= {name: result_file(self._publication, name) for name in RESULT_FILES}
        hashes = self._hashes | {name: sha256(data) for name, data in derived.items()}
        return self._records | derived | {layout.SUMS: layout.sums_file(hashes)}


def _schema_files() -> dict[str, bytes]:
    return {
        layout.schema_name(name): to_json(json_schema(kind), indent=1) + b"\n"
        for name, kind in KINDS.items()
    }


def result_file(publication: Publication, name: str) -> bytes:
    return _jsonl(to_json(vars(line)) for line in RESULT_FILES[name].lines(publication))


def _record_files(publication: Publication) -> dict[str, bytes]:
    snapshots = publication.snapshots
    lines = (layout.SnapshotLine(sha256=s.manifest.digest, manifest=s.manifest) for s in snapshots)
    return {
        layout.HEADER: _distinct([layout.Header(format=publication.format, site=publication.site)]),
        # With its keys unsorted, since the order of axes and categories is the order of display.
        layout.SNAPSHOTS: _jsonl(
            json.dumps(line.data(), ensure_ascii=False, separators=(",", ":")).encode()
            for line in lines
        ),
        layout.ANSWERS: _distinct(a for s in snapshots for a in (*s.answers.values(), *s.repeats)),
        layout.VERDICTS: _distinct(
            v for s in snapshots for v in (*s.verdicts.values(), *s.second_verdicts.values())
        ),
        layout.COMPARISONS: _distinct(c for s in snapshots for c in s.comparisons),
        layout.INDICES: _distinct(publication.indices.entries),
        layout.EXAMS: _distinct(publication.indices.exam_results),
        layout.STUDIES: _distinct(publication.studies),
    } | {layout.IMAGES + name: image for name, image in publication.images.items()}


def _distinct(records: Iterable[Record]) -> bytes:
    """Each record once, however many snapshots name it."""
    return _jsonl({record.digest: record.line() for record in records}.values())


def _jsonl(lines: Iterable[bytes]) -> bytes:
    return b"\n".join([*lines, b""])
