"""Finding data files, and reading them as text or JSON within the stated limits."""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any

from scorer.errors import AxyError
from scorer.magazine.files import read_bytes
from scorer.magazine.limits import MB
from scorer.magazine.text import well_formed

# Stated limits, each well above real use.
FILE_BYTES = 256 * MB  # as stored, and again once unpacked
ROWS = 1_000_000
SHEET_CELLS = 10_000_000  # the rectangle that holds a sheet's values
COLUMNS = 16_384  # as in Excel
JSON_VALUES = 20_000_000  # counted before parsing, as commas and opening brackets
JSON_DEPTH = 100

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp949", "cp1252")
# Hidden files, Excel's lock files and what macOS adds to an archive.
_NOT_DATA = (".", "~$", "__")


def files_in(folder: Path, suffixes: Collection[str], pattern: str = "**/*") -> list[Path]:
    return [
        path
        for path in sorted(folder.glob(pattern))
        if path.suffix.lower() in suffixes
        and path.is_file()
        and not any(part.startswith(_NOT_DATA) for part in path.relative_to(folder).parts)
    ]


def files_at(path: Path, suffixes: Collection[str]) -> list[Path]:
    """The file itself, or a folder's files of these kinds."""
    return files_in(path, suffixes) if path.is_dir() else [path]


def read_file(path: Path) -> bytes:
    if path.is_dir():
        raise AxyError(f"{path} is a folder; name a file")
    return read_bytes(path, FILE_BYTES)


def check_unpacked_size(sizes: Iterable[int], path: Path) -> None:
    if sum(sizes) > FILE_BYTES:
        raise AxyError(f"{path}: unpacks past the limit of {FILE_BYTES // MB} MB")


def decode(data: bytes, name: object) -> str:
    """The text of a file that a user brings. Nothing else in axy guesses an encoding."""
    import chardet

    found = chardet.detect(
        data, max_bytes=len(data) + 1, include_encodings=ENCODINGS, no_match_encoding="utf-8"
    )
    try:
        return data.decode(found["encoding"] or "utf-8")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise AxyError(
            f"{name}:{line}: not UTF-8, UTF-16 or CP949 text, or damaged; save it as UTF-8"
        ) from None


_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_SPACE_BETWEEN = re.compile(r"[\s\ufeff]*")


def _refusing_repeated_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        [(repeated, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"the key '{repeated}' stands twice in one object")
    return found


_DECODER = json.JSONDecoder(strict=False, object_pairs_hook=_refusing_repeated_keys)


def read_values(path: Path) -> list[tuple[str, Any]]:
    return parse_values(decode(read_file(path), path), path)


def parse_values(text: str, name: object) -> list[tuple[str, Any]]:
    """Each top-level value with its file and line. Lone surrogates become U+FFFD."""
    if sum(map(text.count, ",[{")) > JSON_VALUES:
        raise AxyError(f"{name}: past the limit of {JSON_VALUES:,} JSON values")
    values: list[tuple[str, Any]] = []
    counted, end, line = 0, 0, 1
    while (gap := _SPACE_BETWEEN.match(text, end)) and (start := gap.end()) < len(text):
        line += text.count("\n", counted, start)
        counted = start
        try:
            value, end = _DECODER.raw_decode(text, start)
            _check_depth(value)
        except json.JSONDecodeError as error:
            cause = error.msg.removesuffix(" at").removesuffix(" starting")
            raise AxyError(f"{name}:{error.lineno}: not valid JSON: {cause}") from None
        except RecursionError:
            cause = f"nested past the limit of {JSON_DEPTH} levels"
            raise AxyError(f"{name}:{line}: {cause}") from None
        except ValueError as error:
            raise AxyError(f"{name}:{line}: {well_formed(str(error))}") from None
        if _SURROGATE.search(text, start, end):
            value = json.loads(well_formed(json.dumps(value, ensure_ascii=False)))
        values.append((f"{name}:{line}", value))
        if len(values) > ROWS:
            raise AxyError(f"{name}: past the limit of {ROWS:,} rows")
    return values


def _check_depth(value: Any) -> None:
    """Raises what the parser itself would raise at a greater depth."""
    level = [value]
    for _ in range(JSON_DEPTH + 1):
        nested = [v.values() if type(v) is dict else v for v in level if type(v) in (dict, list)]
        if not (level := [inner for values in nested for inner in values]):
            return
    raise RecursionError


def read_objects(path: Path) -> list[tuple[str, dict[str, Any]]]:
    """The records of a file: one a line, a list of them, or such a list under one key."""
    values = read_values(path)
    if len(values) == 1 and (listed := _record_list(values[0][1])) is not None:
        values = [(f"{path}, item {number}", item) for number, item in enumerate(listed, 1)]
    for place, value in values:
        if not isinstance(value, dict):
            raise AxyError(f'{place}: expected an object such as {{"key": "value"}}')
    return values


def _record_list(document: object) -> list[Any] | None:
    if not isinstance(document, dict):
        return document if isinstance(document, list) else None
    lists = [value for value in document.values() if isinstance(value, list)]
    wraps = len(document) == 1 or not document.keys().isdisjoint({"data", "rows", "records"})
    if wraps and len(lists) == 1 and all(isinstance(item, dict) for item in lists[0]):
        return lists[0]
    return None
