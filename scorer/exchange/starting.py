"""Making a magazine. It is built aside and moved into place, so a failure leaves nothing."""

import json
import os
import re
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from scorer.errors import AxyError
from scorer.magazine import yaml_files
from scorer.magazine.connection import Judge
from scorer.magazine.folder import Magazine
from scorer.magazine.paths import SHIPPED, TEMPLATES
from scorer.magazine.policy import Policy
from scorer.magazine.schemas import document_schema
from scorer.magazine.store import Store
from scorer.magazine.text import sha256
from scorer.models.names import resolve_name
from scorer.tables.values import storable_name

STARTER = Store(TEMPLATES / "starter")
# Lists of lines, to which a folder's own are joined.
GIT_FILES = {".gitignore": "gitignore", ".gitattributes": "gitattributes"}
SECOND_CODER = "second"  # a second person, where the editor is the primary judge
OWN_NAMES = ("scoring.yaml", "content", "private")


def starter_policy() -> Policy:
    return _policy(STARTER.read_text("scoring.yaml"))


def _policy(source: str) -> Policy:
    return yaml_files.load(source.encode(), "scoring.yaml").parse(Policy)


def start_empty(root: Path, judge: str | None) -> None:
    title = yaml_files.dump({"title": storable_name(root.resolve().name) or "axy"})
    files = {
        "scoring.yaml": _with_judge(STARTER.read_text("scoring.yaml"), judge),
        "content/site.yaml": title.decode() + STARTER.read_text("site.yaml"),
    }
    with building(root) as store:
        for name, text in files.items():
            # The first line gives a text editor its autocompletion.
            schema = f".schemas/{Path(name).stem}.json"
            store.write(schema, json.dumps(document_schema(Path(name).stem)).encode())
            link = f"# yaml-language-server: $schema={'../' * name.count('/')}{schema}"
            store.write(name, f"{link}\n{text}".encode())


def start_sample(root: Path, judge: str | None) -> None:
    sample = Store(SHIPPED)
    with building(root) as store:
        store.write("scoring.yaml", _with_judge(sample.read_text("scoring.yaml"), judge).encode())
        for name in sample.names("content/**/*"):
            if (SHIPPED / name).is_file():
                store.write(name, sample.read_bytes(name))


@contextmanager
def building(root: Path) -> Iterator[Store]:
    """An empty magazine to fill, which takes its place at `root` if the block finishes."""
    root = root.resolve()
    with _scratch(root) as scratch:
        _refuse_taken(root, [name for name in OWN_NAMES if (root / name).exists()])
        store = Store(scratch / "magazine")
        for name, source in GIT_FILES.items():
            store.write(name, _joined(root / name, STARTER.read_bytes(source)))
        store.write(".github/workflows/pages.yml", STARTER.read_bytes("pages.yml"))
        yield store
        Magazine(store.root)  # what was written must load
        _move_in(store.root, root)


@contextmanager
def _scratch(root: Path) -> Iterator[Path]:
    """A folder on the same disk, under a fixed name so that what a kill left is cleared."""
    name = f".axy-init-{sha256(os.fsencode(root))[:16]}"
    with FileLock(Path(tempfile.gettempdir(), f"{name}.lock")):
        Store(root).settle()  # A killed move goes back into its scratch folder.
        nearest = next(folder for folder in (root, *root.parents) if folder.exists())
        shutil.rmtree(scratch := nearest / name, ignore_errors=True)
        try:
            scratch.mkdir()
        except OSError as error:
            raise AxyError(f"Cannot make a magazine in {nearest}: {error.strerror}") from None
        try:
            yield scratch
        finally:
            shutil.rmtree(scratch, ignore_errors=True)


def _refuse_taken(root: Path, taken: list[str]) -> None:
    if taken:
        raise AxyError(
            f"{root} already holds {', '.join(taken)}, and `axy init` overwrites nothing. "
            "Name a new folder."
        )


def _joined(present: Path, lines: bytes) -> bytes:
    own = present.read_bytes() if present.exists() else b""
    missing = [line for line in lines.splitlines() if line not in own.splitlines()]
    return own + (b"\n" if own and not own.endswith(b"\n") else b"") + b"\n".join([*missing, b""])


def _move_in(built: Path, root: Path) -> None:
    if not root.exists():
        root.parent.mkdir(parents=True, exist_ok=True)
        built.rename(root)
        return
    store, left_out = Store(root), (".axy", ".github", *GIT_FILES)
    names = [
        path.relative_to(built).as_posix()
        for pattern in (".github/*/*", "*")
        for path in built.glob(pattern)
        if path.name not in left_out
    ]
    _refuse_taken(root, [name for name in names if store.exists(name)])
    with store.transaction():
        for name in GIT_FILES:
            store.write(name, (built / name).read_bytes())
        for name in names:
            store.move((built / name).relative_to(root).as_posix(), name)


def named_judge(name: str, judges: Mapping[str, Judge]) -> tuple[str, Judge]:
    """A listed judge or a new local one, whose path holds from inside the magazine too."""
    judge_id, judge = resolve_name(name, Path(), judges)
    if judge.model and Path(judge.model).is_file():
        judge = judge.replace(model=str(Path(judge.model).resolve()))
    return judge_id, judge


def _with_judge(source: str, name: str | None) -> str:
    """A policy's text with another primary judge. Its comments stay."""
    policy = _policy(source)
    if name is None or name == policy.rules.primary_judge:
        return source
    judge_id, judge = named_judge(name, policy.judges)
    if judge_id not in policy.judges:
        source = _with_entry(source, judge_id, judge)
    if judge_id == policy.rules.double_coding.judge:
        # Nobody can be their own second coder.
        if SECOND_CODER not in policy.judges:
            source = _with_entry(source, SECOND_CODER, Judge(labelled_by="person"))
        source = _with_value(source, r"double_coding:[^}]*?\bjudge", SECOND_CODER)
    return _with_value(source, "primary_judge", judge_id)


def _with_entry(source: str, judge_id: str, judge: Judge) -> str:
    keys = {"kind": judge.kind} | judge.data()
    entry = ", ".join(f"{key}: {_flow(value)}" for key, value in keys.items())
    return source.replace("\njudges:\n", f"\njudges:\n  {_flow(judge_id)}: {{{entry}}}\n", 1)


def _with_value(source: str, key: str, value: str) -> str:
    return re.sub(rf"({key}: )[\w.-]+", lambda found: found[1] + _flow(value), source, count=1)


def _flow(value: object) -> str:
    """A value as YAML on one line."""
    if isinstance(value, str) and re.fullmatch(r"(?!(null|true|false)$)[a-z][\w-]*", value):
        return value
    return json.dumps(value, ensure_ascii=False)
