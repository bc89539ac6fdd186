"""Adding lines to git's own files, so that a private table stays out of the repository."""

import re
import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path

from scorer.errors import AxyError
from scorer.magazine.files import write_whole
from scorer.tables.values import storable_name


def _missing(file: Path, lines: list[bytes]) -> list[bytes]:
    present = file.read_bytes().splitlines() if file.exists() else []
    return [line for line in lines if line not in present]


def with_lines(file: Path, lines: list[bytes]) -> bytes:
    """A file such as .gitignore, followed by those of the lines that it lacks."""
    own = file.read_bytes() if file.exists() else b""
    if own and not own.endswith(b"\n"):
        own += b"\n"
    return own + b"".join(line + b"\n" for line in _missing(file, lines))


def keep_out_of_git(root: Path, files: Iterable[Path]) -> list[str]:
    """Have git ignore those of the files that lie in the magazine's repository, and say so."""
    root, notes = root.resolve(), []
    top = next((folder for folder in (root, *root.parents) if (folder / ".git").exists()), root)
    for file in files:
        if not (file := file.parent.resolve() / file.name).is_relative_to(top):
            continue
        if _is_tracked(file):
            raise AxyError(
                f"{file} holds private questions or their answers, and git tracks it. "
                "Run `git rm --cached` on it, or move it out of the repository."
            )
        ignore = file.with_name(".gitignore")
        line = b"/" + re.sub(rb"[\\*?\[ ]", rb"\\\g<0>", bytes(Path(file.name)))
        if _missing(ignore, [line]):
            write_whole(ignore, with_lines(ignore, [line]))
            notes.append(f"{storable_name(file.name)} is private, so .gitignore now lists it.")
    return notes


def _is_tracked(file: Path) -> bool:
    if not (git := shutil.which("git")) or not file.parent.is_dir():
        return False
    listing = [git, "--literal-pathspecs", "ls-files", "--", file.name]
    return bool(subprocess.run(listing, cwd=file.parent, capture_output=True, check=False).stdout)
