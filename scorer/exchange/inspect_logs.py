"""Inspect's two kinds of log file, read into one form."""

import datetime
import io
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import Field, PositiveInt

from scorer.errors import AxyError
from scorer.exchange.incoming import Foreign, at
from scorer.tables.decoding import decode, read_file
from scorer.tables.grids import ZIP_ERRORS, check_unpacked_size
from scorer.tables.json_files import parse_values
from scorer.tables.rows import parse

if sys.version_info >= (3, 14):
    import zipfile

    from compression.zstd import ZstdError
else:
    from backports.zstd import ZstdError, zipfile


class Choice(Foreign):
    content: Any = at("message.content")
    stop_reason: str | None = None


class RecordedScore(Foreign):
    value: Any = None
    explanation: str | None = None


class Sample(Foreign):
    id: str
    epoch: PositiveInt = 1
    input: str | list[dict[str, Any]]
    options: list[str] | None = at("choices")
    target: str | list[str] | None = None
    choices: list[Choice] | None = at("output.choices")
    completion: str | None = at("output.completion")
    output_error: str | None = at("output.error")
    error: Any = at("error.message", "error")
    scores: dict[str, RecordedScore] | None = None
    category: Any = at("metadata.category", "metadata.subject")
    attachments: dict[str, str] = {}

    def resolve(self, text: str) -> str:
        """Long texts are logged once, and referred to."""
        kind, _, key = text.partition("://")
        return self.attachments.get(key, text) if kind == "attachment" else text


class Log(Foreign):
    model: str | None = at("eval.model")
    task: str | None = at("eval.task")
    created: datetime.datetime | None = at("eval.created")
    temperature: float | None = at(
        "plan.config.temperature", "eval.model_generate_config.temperature"
    )
    headline_scorer: str | None = at("results.headline.scorer")
    headline_score: str | None = at("results.headline.score")
    entries: list[tuple[str, Sample]] = Field(default_factory=list)
    """The samples, each with its place."""


def read_log(file: Path) -> Log | None:
    """None for a JSON file that is no log, such as the listing that Inspect keeps beside them."""
    data = read_file(file)
    if data.startswith(b"PK"):
        members = dict(_members(data, file))
        header = members.get("header.json") or members.get("_journal/start.json")
        samples = [sample for name, sample in members.items() if name.startswith("samples/")]
    elif file.suffix.lower() == ".eval":
        raise AxyError(f"{file}: not an Inspect log, or damaged")
    else:
        header = _value(data, file)
        samples = header.get("samples") or [] if isinstance(header, dict) else []
    if not (isinstance(header, dict) and "eval" in header and isinstance(samples, list)):
        return None
    log = parse(Log, header | {"entries": []}, file)
    for number, sample in enumerate(samples, 1):
        place = f"{file}, sample {number}"
        log.entries.append((place, parse(Sample, sample, place)))
    return log


def _value(data: bytes, name: object) -> Any:
    values = parse_values(decode(data, name), name)
    return values[0][1] if values else None


def _members(data: bytes, file: Path) -> Iterator[tuple[str, Any]]:
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        check_unpacked_size((member.file_size for member in archive.infolist()), file)
        for name in sorted(set(archive.namelist())):
            if name.endswith(".json") and name.startswith(("header", "_journal/start", "samples/")):
                yield name, _value(archive.read(name), f"{file}, {name}")
    except (zipfile.BadZipFile, ZstdError, *ZIP_ERRORS) as error:
        raise AxyError(f"{file}: not an Inspect log, or damaged ({error})") from None
