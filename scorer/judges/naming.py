"""The judge that a name on the command line stands for."""

import re
from collections.abc import Mapping
from pathlib import Path

from scorer.errors import AxyError
from scorer.magazine.connection import Judge, as_path
from scorer.magazine.text import slug, suggestion

_HUGGING_FACE_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")


def listed_judge(name: str, judges: Mapping[str, Judge]) -> str | None:
    """A judge's id, whatever the case of the name."""
    return name if name in judges else next((k for k in judges if slug(k) == slug(name)), None)


def resolve_judge(name: str, judges: Mapping[str, Judge], root: Path) -> tuple[str, Judge]:
    """A listed judge, or a local one for a GGUF path or a Hugging Face name."""
    if listed := listed_judge(name, judges):
        return listed, judges[listed]
    path = as_path(name)
    if path.suffix.lower() == ".gguf":
        model, label = _stored_path(path, root), path.stem
    elif _HUGGING_FACE_NAME.fullmatch(name):
        model, label = name, name.partition("/")[2]
    else:
        raise AxyError(
            f"No judge '{name}' in scoring.yaml, and it is neither a .gguf file nor a "
            f"Hugging Face name; {suggestion(name, judges)}"
        )
    for key, judge in judges.items():
        if judge.kind == "gguf" and judge.model == model and not judge.head:
            return key, judge
    taken = {slug(key) for key in judges}
    numbered = (f"{label}-{number}" for number in range(2, len(taken) + 3))
    judge_id = next(key for key in (label, *numbered) if slug(key) not in taken)
    return judge_id, Judge(kind="gguf", model=model)


def _stored_path(path: Path, root: Path) -> str:
    """A path from the command line as a judge's file has it: from the magazine, if inside it."""
    found = next((place for place in (path, root / path) if place.is_file()), None)
    if found is None:
        raise AxyError(f"No GGUF file at {path}")
    found, root = found.parent.resolve() / found.name, root.resolve()
    return (found.relative_to(root) if found.is_relative_to(root) else found).as_posix()
