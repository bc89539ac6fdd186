"""What commands share: the magazine, common options and ways to print."""

import datetime
import json
import os
import shlex
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from scorer.magazine.text import printable

if TYPE_CHECKING:
    from scorer.magazine.folder import Magazine

json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
today_option = click.option(
    "--today",
    type=click.DateTime(["%Y-%m-%d"]),
    metavar="YYYY-MM-DD",
    callback=lambda _context, _option, given: given.date() if given else datetime.date.today(),
    help="Act as on this day.",
)


def magazine_root() -> Path:
    """The folder that `-C` names. Paths given as arguments stay relative to the shell's."""
    root: Path = click.get_current_context().obj
    return root


def open_magazine() -> "Magazine":
    """Any command takes private records out of content/, before git can be told to add them."""
    from scorer.magazine.episodes import hide_records
    from scorer.magazine.folder import Magazine

    magazine = Magazine(magazine_root())
    if os.access(magazine.root, os.W_OK) and (moved := hide_records(magazine)):
        click.echo(f"Moved {moved:,} records of private questions into private/.", err=True)
    return magazine


def invocation(arguments: str, root: Path | None = None) -> str:
    """A command as the user would type it from where they are."""
    root = root or magazine_root()
    folder = "" if root == Path() else f"-C {shlex.quote(str(root))} "
    return f"axy {folder}{arguments}"


def say_next(arguments: str, root: Path | None = None) -> None:
    click.echo(f"Next: {invocation(arguments, root)}", err=True)


def print_json(value: object) -> None:
    click.echo(json.dumps(value, ensure_ascii=False, indent=2, allow_nan=False, default=str))


def print_table(
    header: Sequence[str], rows: Iterable[Sequence[object]], right: Sequence[int] = ()
) -> None:
    """Aligned columns of plain text. `right` lists the columns of numbers."""
    from rich.cells import cell_len

    lines = [[printable(str(value)) for value in row] for row in (header, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        gaps = [" " * (width - cell_len(text)) for text, width in zip(line, widths, strict=True)]
        cells = [gaps[i] + text if i in right else text + gaps[i] for i, text in enumerate(line)]
        click.echo("  ".join(cells).rstrip())
