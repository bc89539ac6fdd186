"""From a model's name to a GGUF file here: downloads, and a cache that is safe to delete."""

import hashlib
import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatch
from functools import cached_property
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from scorer.errors import AxyError
from scorer.magazine.connection import Connection, as_path
from scorer.magazine.files import write_whole
from scorer.magazine.text import fingerprint, slug, suggestion
from scorer.models.gguf import require_extra
from scorer.progress import notice


def cache_folder() -> Path:
    return Path(os.environ.get("AXY_CACHE") or user_cache_path("axy")) / "models"


def cached(name: str, write: Callable[[Path], object], again: bool = False) -> Path:
    """A file in the cache, written whole by one process if it is not there yet."""
    path = cache_folder() / name
    if path.exists() and not again:
        return path
    path.parent.mkdir(parents=True, exist_ok=True)
    # A fixed name, so that what a killed process left is overwritten.
    unfinished = path.with_name(f"{path.name}.part")
    with FileLock(path.with_name(f"{path.name}.lock")):
        try:
            if again or not path.exists():
                write(unfinished)
                with unfinished.open("rb+") as file:
                    os.fsync(file.fileno())
                unfinished.replace(path)
        except OSError as error:
            place = error.filename or str(path)
            raise OSError(error.errno, error.strerror or f"not written ({error})", place) from error
        finally:
            unfinished.unlink(missing_ok=True)
    return path


def file_sha256(*parts: Path) -> str:
    """The hash of a file or of its parts in a row, remembered until one of them is touched."""

    def write(memo: Path) -> None:
        digest = hashlib.sha256()
        for part in parts:
            with part.open("rb") as file:
                hashlib.file_digest(file, lambda: digest)
        memo.write_text(digest.hexdigest(), "ascii")

    # The change time moves even when a copy keeps the size and the modification time.
    stamps = [
        [s.st_dev, s.st_ino, s.st_size, s.st_mtime_ns, s.st_ctime_ns] for s in map(Path.stat, parts)
    ]
    return cached(f"hashes/{fingerprint(stamps)}", write).read_text("ascii")


TINY = "HuggingFaceTB/SmolLM2-135M-Instruct"
CHECKPOINT_FILES = (
    "config.json",
    "generation_config.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "chat_template.jinja",
    "model*.safetensors",
)
# Raise it when the converter's output changes.
CONVERTER_VERSION = 1
_REPOSITORY = re.compile(r"(\w[\w.-]*/)?\w[\w.-]*", re.ASCII)
_PART = re.compile(r"-\d{5}-of-(\d{5})\.gguf$")


def part_names(name: str) -> list[str]:
    """The files of a model that may be split, in order."""
    if not (split := _PART.search(name)):
        return [name]
    count = split[1]
    return [f"{name[: split.start()]}-{n:05}-of-{count}.gguf" for n in range(1, int(count) + 1)]


@dataclass(frozen=True)
class ModelFile:
    """A model's weights as published, before any change of layout."""

    parts: tuple[Path, ...]

    @classmethod
    def at(cls, path: Path) -> "ModelFile":
        return cls(tuple(map(path.with_name, part_names(path.name))))

    @property
    def path(self) -> Path:
        return self.parts[0]

    @property
    def missing(self) -> list[Path]:
        return [part for part in self.parts if not part.is_file()]

    @cached_property
    def sha256(self) -> str:
        return file_sha256(*self.parts)


def find_source(connection: Connection, root: Path) -> ModelFile | None:
    """The model if it is on this machine. Only a checkpoint that is new needs the extra."""
    name = connection.model or ""
    path = root / as_path(name)
    if (path / "config.json").exists():
        path = _converted(path, path.resolve().name, again=False)
    elif not name.lower().endswith(".gguf"):
        if not (saved := _saved_path_file(connection)).exists():
            return None
        path = Path(os.fsdecode(saved.read_bytes()))
    source = ModelFile.at(path)
    return None if source.missing else source


def fetch_source(connection: Connection, root: Path, again: bool = False) -> ModelFile:
    """The model, downloaded and converted if need be. `again` does both even if they are done."""
    require_extra()
    if not (name := connection.model):
        raise AxyError("A `gguf` model needs `model`: a GGUF path or a Hugging Face name")
    if not again and (source := find_source(connection, root)):
        return source
    path = root / as_path(name)
    if name.lower().endswith(".gguf"):
        if (source := ModelFile.at(path)).missing:
            raise AxyError(f"{source.missing[0]}: no such GGUF file")
        return source
    if (path / "config.json").exists():
        return ModelFile.at(_converted(path, path.resolve().name, again))
    if not _REPOSITORY.fullmatch(name):
        raise AxyError(
            f"'{name}' is not a .gguf file, a checkpoint's folder or a Hugging Face name"
        )
    path = _download(name, connection.file, again)
    write_whole(_saved_path_file(connection), os.fsencode(path.absolute()))
    return ModelFile.at(path)


def weights_hash(connection: Connection, root: Path, fetch: bool = False) -> str | None:
    """What tells a local model's file from another; None if it is hosted or not yet fetched."""
    if not connection.is_local:
        return None
    found = (fetch_source if fetch else find_source)(connection, root)
    return found.sha256 if found else None


def _saved_path_file(connection: Connection) -> Path:
    """Where the path of a downloaded model is kept, so that later runs stay offline."""
    return (
        cache_folder() / "names" / fingerprint(CONVERTER_VERSION, connection.model, connection.file)
    )


def _download(repository: str, file: str | None, again: bool) -> Path:
    from huggingface_hub import list_repo_files, snapshot_download

    try:
        wanted = _choose_files(repository, file, list_repo_files(repository))
        notice(f"Fetching {repository}")
        folder = Path(snapshot_download(repository, allow_patterns=wanted, force_download=again))
        # With the hub out of reach, a folder that an earlier attempt began is returned as it is.
        if missing := [name for name in wanted if not (folder / name).exists()]:
            raise ConnectionError(f"{missing[0]} did not arrive")
    except AxyError:
        raise
    except Exception as error:  # The hub's client raises OSError, ValueError and its transport's.
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        remedy = "Try again, or set `model` to the path of a GGUF file."
        if repository != TINY:
            remedy += " To try axy with a much smaller model, use `--judge tiny`."
        raise AxyError(f"Could not download {repository}: {cause}\n{remedy}") from error
    if wanted[0].endswith(".gguf"):
        return folder / wanted[0]
    return _converted(folder, repository, again)


def _choose_files(repository: str, file: str | None, listed: Sequence[str]) -> list[str]:
    models = sorted({part_names(name)[0] for name in listed if name.endswith(".gguf")})
    if file:
        if part_names(file)[0] not in models:
            raise AxyError(f"{repository} has no GGUF file '{file}'; {suggestion(file, models)}")
        return part_names(file)
    checkpoint = [name for name in listed if any(fnmatch(name, p) for p in CHECKPOINT_FILES)]
    if any(name.endswith(".safetensors") for name in checkpoint):
        return checkpoint
    usual = [name for name in models if "q4_k_m" in name.lower()] or models
    if len(usual) == 1:
        return part_names(usual[0])
    if models:
        raise AxyError(f"{repository} has several models; set `file` to one: {', '.join(models)}")
    raise AxyError(f"{repository} has neither GGUF files nor model.safetensors")


def _converted(folder: Path, name: str, again: bool) -> Path:
    def write(target: Path) -> None:
        require_extra()
        from scorer.models.gguf.convert import convert

        notice(f"Converting {name} to GGUF")
        convert(folder, target, name)

    files = sorted(path for pattern in CHECKPOINT_FILES for path in folder.glob(pattern))
    content = fingerprint(CONVERTER_VERSION, file_sha256(*files))
    return cached(f"{slug(name.rpartition('/')[2])}-{content}.gguf", write, again)
