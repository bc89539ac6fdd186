"""Reading and writing files so that a crash, a full disk or a second process loses nothing."""

import errno
import io
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError
from pydantic_core import from_json

from scorer.errors import SHOWN_PROBLEMS, AxyError, Problems
from scorer.magazine import limits
from scorer.magazine.base import Record

R = TypeVar("R", bound=Record)
BOM = b"\xef\xbb\xbf"
UNFINISHED = ".axy-*.tmp"


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    """The system's error for a failed write names no file, or a temporary one."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error


def read_bytes(path: Path, limit: int) -> bytes:
    past = f"past the limit of {limit // limits.MB} MB"
    if (size := path.stat().st_size) > limit:
        raise AxyError(f"{path}: {size:,} bytes is {past}")
    if path.is_file():
        return path.read_bytes()
    with path.open("rb") as stream:  # A pipe tells no size.
        if len(data := stream.read(limit + 1)) > limit:
            raise AxyError(f"{path}: {past}")
    return data


def sync(path: Path) -> None:
    """Have a file's bytes, or a folder's list of names, survive a power cut."""
    is_folder = path.is_dir()
    if is_folder and os.name == "nt":  # Windows cannot open a folder.
        return
    with _naming(path), suppress(FileNotFoundError):
        descriptor = os.open(path, os.O_RDONLY if is_folder else os.O_RDWR)
        try:
            os.fsync(descriptor)
        except OSError as error:
            if error.errno not in (errno.EINVAL, errno.ENOTSUP):  # as on some network drives
                raise
        finally:
            os.close(descriptor)


def write_whole(path: Path, data: bytes, synced: bool = False) -> None:
    """Write beside the file and rename, so that it is never seen half written."""
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(UNFINISHED.replace("*", uuid.uuid4().hex))
    with _naming(path):
        try:
            unfinished.write_bytes(data)
            if synced:
                sync(unfinished)
            unfinished.replace(path)
        except BaseException:
            unfinished.unlink(missing_ok=True)
            raise


def remove_unfinished(folder: Path) -> None:
    """Remove what a killed `write_whole` left."""
    for path in folder.glob(UNFINISHED):
        path.unlink()


def _is_torn(last_line: bytes) -> bool:
    try:
        from_json(last_line)
    except ValueError:
        return True
    return False


def describe(error: ValidationError) -> str:
    """A validation error on one line."""
    return "; ".join(
        f"{'.'.join(map(str, detail['loc']))}: {detail['msg']}".removeprefix(": ")
        for detail in error.errors()[:3]
    )


def parse_lines(data: bytes, kind: type[R], name: object) -> list[R]:
    records, problems = [], []
    for number, read in enumerate(io.BytesIO(data), 1):
        if line := read.rstrip():
            try:
                records.append(kind.model_validate_json(line))
            except ValidationError as error:
                problems.append(f"{name}:{number}: {describe(error)}")
                if len(problems) == SHOWN_PROBLEMS:
                    raise Problems("The first of the unreadable records", problems) from None
    if problems:
        raise Problems("Unreadable records", problems)
    return records


def _without_torn_end(path: Path) -> bytes:
    """A JSONL file, less a last line that a crash left torn."""
    if not path.exists():
        return b""
    data = read_bytes(path, limits.RECORD_FILE_BYTES).removeprefix(BOM)
    end = data.rfind(b"\n") + 1
    return data[:end] if _is_torn(data[end:]) else data


def read_lines(path: Path, kind: type[R]) -> list[R]:
    return parse_lines(_without_torn_end(path), kind, path)


def whole_lines(path: Path) -> list[bytes]:
    return [line + b"\n" for line in _without_torn_end(path).splitlines()]


def mend_last_line(path: Path) -> int:
    """Drop a torn last line or end a whole one, and return the size. The caller holds the lock."""
    if not path.exists():
        return 0
    with _naming(path), path.open("rb+", buffering=0) as file:
        size = file.seek(0, os.SEEK_END)
        file.seek(max(size - 1, 0))
        if file.read(1) in (b"", b"\n"):
            return size
        last_line = path.read_bytes().rpartition(b"\n")[2].removeprefix(BOM)
        if _is_torn(last_line):
            return file.truncate(size - len(last_line))
        return size + file.write(b"\n")


def append_lines(path: Path, data: bytes) -> None:
    """Append all the lines or, if the disk is full, none."""
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
    with _naming(path), path.open("ab", buffering=0) as file:
        size, rest = file.tell(), memoryview(data)
        try:
            while rest:
                rest = rest[file.write(rest) :]
        except OSError:
            file.truncate(size)
            raise
