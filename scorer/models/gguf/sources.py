"""From a model's name to a GGUF file on this machine."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatch
from functools import cached_property
from pathlib import Path

from scorer.errors import AxyError
from scorer.magazine.connection import Connection, as_path
from scorer.magazine.files import write_whole
from scorer.magazine.text import fingerprint, slug, suggestion
from scorer.models.gguf import require_extra
from scorer.models.gguf.cache import cache_folder, cached, file_sha256
from scorer.progress import notice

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
class Source:
    """A model's weights as published, before any change of layout."""

    parts: tuple[Path, ...]

    @classmethod
    def at(cls, path: Path) -> "Source":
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


def find_source(connection: Connection, root: Path) -> Source | None:
    """The model if it is on this machine. Only a checkpoint that is new needs the extra."""
    name = connection.model or ""
    path = root / as_path(name)
    if (path / "config.json").exists():
        path = _converted(path, path.resolve().name, again=False)
    elif not name.lower().endswith(".gguf"):
        if not (pointer := _pointer(connection)).exists():
            return None
        path = Path(os.fsdecode(pointer.read_bytes()))
    source = Source.at(path)
    return None if source.missing else source


def fetch_source(connection: Connection, root: Path, again: bool = False) -> Source:
    """The model, downloaded and converted if need be. `again` does both even if they are done."""
    require_extra()
    if not (name := connection.model):
        raise AxyError("A `gguf` model needs `model`: a GGUF path or a Hugging Face name")
    if not again and (source := find_source(connection, root)):
        return source
    path = root / as_path(name)
    if name.lower().endswith(".gguf"):
        if (source := Source.at(path)).missing:
            raise AxyError(f"{source.missing[0]}: no such GGUF file")
        return source
    if (path / "config.json").exists():
        return Source.at(_converted(path, path.resolve().name, again))
    if not _REPOSITORY.fullmatch(name):
        raise AxyError(
            f"'{name}' is not a .gguf file, a checkpoint's folder or a Hugging Face name"
        )
    path = _download(name, connection.file, again)
    write_whole(_pointer(connection), os.fsencode(path.absolute()))
    return Source.at(path)


def _pointer(connection: Connection) -> Path:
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
