"""The list of a site's files outside data/, which shows any change since the build."""

import os
from collections.abc import Mapping
from pathlib import Path

from scorer.bundle import layout
from scorer.bundle.source import is_hidden
from scorer.magazine.text import sha256

INVENTORY = "pages.sha256"


def is_listed(name: str) -> bool:
    return not (is_hidden(name) or name == INVENTORY or name.startswith(f"{layout.FOLDER}/"))


def write_inventory(site: Path, known: Mapping[str, str] | None = None) -> None:
    """Call it last. `known` gives SHA-256 hashes by path, for files that need not be read again."""
    hashes = {}
    for folder, _, files in os.walk(site):
        within = Path(folder).relative_to(site).as_posix()
        for name in filter(is_listed, (f"{within}/{file}".removeprefix("./") for file in files)):
            hashes[name] = (known or {}).get(name) or sha256((site / name).read_bytes())
    (site / INVENTORY).write_bytes(layout.sums_file(hashes))
