"""The contestant or judge that a name on the command line stands for."""

import re
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import TypeVar

from scorer.errors import AxyError
from scorer.magazine.connection import JudgeSettings, as_path
from scorer.magazine.documents import Model
from scorer.magazine.policy import Policy
from scorer.magazine.text import slug, suggestion

M = TypeVar("M", bound=Model)
_HUGGING_FACE_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")


def listed_judge(name: str, judges: Mapping[str, JudgeSettings]) -> str | None:
    """A judge's id, whatever the case of the name."""
    return name if name in judges else next((k for k in judges if slug(k) == slug(name)), None)


def default_manual_judge(policy: Policy, otherwise: str | None = None) -> str:
    """The first manual one of the primary judge, the second coder and `otherwise`, or the only one.

    A person's grades do not go under a model's name while a person is listed.
    """
    manual = [key for key, judge in policy.judges.items() if judge.kind == "manual"]
    manual = [key for key in manual if policy.judges[key].labelled_by != "model"] or manual
    for judge_id in (policy.rules.primary_judge, policy.rules.double_coding.judge, otherwise):
        if judge_id in manual:
            return judge_id
    if len(manual) != 1:
        raise AxyError("Say whose grades these are with --judge NAME")
    return manual[0]


def resolve_name(
    name: str, root: Path, judges: Mapping[str, JudgeSettings], contestants: Collection[M] = ()
) -> tuple[str, JudgeSettings | M]:
    """An id and a connection: a contestant's, a judge's, or a new local judge's.

    A manual contestant comes last, since its name may also be that of a model that can be run.
    """
    named = named_contestants(name, judges, contestants)
    if reachable := [model for model in named if model.kind != "manual"]:
        return reachable[0].id, reachable[0]
    if listed := listed_judge(name, judges):
        return listed, judges[listed]
    path = as_path(name)
    if path.suffix.lower() == ".gguf" or (path / "config.json").exists():
        return _local_judge(_stored_path(path, root), path.stem, judges)
    if _HUGGING_FACE_NAME.fullmatch(name):
        return _local_judge(name, name.partition("/")[2], judges)
    if named:
        return named[0].id, named[0]
    what = "contestant or judge" if contestants else "judge"
    raise AxyError(
        f"No {what} '{name}', and it is neither a .gguf file nor a Hugging Face name; "
        + suggestion(name, [*(model.id for model in contestants), *judges])
    )


def named_contestants(name: str, judges: Collection[str], contestants: Collection[M]) -> list[M]:
    """Those with this id or name, and then those with it as their `model`."""
    named = [model for model in contestants if slug(name) in (model.id, slug(model.name))]
    return named + [model for model in contestants if model.model == name and name not in judges]


def _local_judge(
    model: str, label: str, judges: Mapping[str, JudgeSettings]
) -> tuple[str, JudgeSettings]:
    """The listed judge that runs this model, or a new one under a free id."""
    for key, judge in judges.items():
        if judge.is_local and judge.model == model and not judge.is_fitted:
            return key, judge
    taken = {slug(key) for key in judges}
    numbered = (f"{label}-{number}" for number in range(2, len(taken) + 3))
    free = next(key for key in (label, *numbered) if slug(key) not in taken)
    return free, JudgeSettings.local(model).replace(rubric="brief-facts")


def _stored_path(path: Path, root: Path) -> str:
    """A path from the command line as a judge's file has it: from the magazine, if inside it."""
    found = next((place for place in (path, root / path) if place.exists()), None)
    if found is None:
        raise AxyError(f"No GGUF file at {path}")
    found, root = found.parent.resolve() / found.name, root.resolve()
    return (found.relative_to(root) if found.is_relative_to(root) else found).as_posix()
