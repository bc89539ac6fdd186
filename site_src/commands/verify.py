"""`axy verify`"""

import re
from pathlib import Path

import click

from scorer.bundle.report import Report
from scorer.bundle.verify.explain import explain, in_words
from scorer.commands.common import json_option, magazine_root, print_json
from scorer.errors import SHOWN_PROBLEMS
from scorer.magazine import paths
from scorer.magazine.text import printable
from site_src.verify import verify

_PATH = click.Path(exists=True, path_type=Path)


def _digest(_context: click.Context, _option: click.Parameter, given: str | None) -> str | None:
    if given is None:
        return None
    if not re.fullmatch(r"[0-9a-f]{64}", digest := given.strip().lower().removeprefix("sha256:")):
        raise click.BadParameter("a digest is 64 hexadecimal digits, as in a page's footer")
    return digest


@click.command("verify")
@click.argument("path", required=False, type=_PATH)
@click.option("--expect", metavar="DIGEST", callback=_digest, help="A digest noted elsewhere.")
@click.option("--against", metavar="OLD", type=_PATH, help="An older site or bundle to compare.")
@click.option("--explain", "cell", nargs=2, metavar="MODEL QUESTION", help="One cell's arithmetic.")
@json_option
def command(
    path: Path | None,
    expect: str | None,
    against: Path | None,
    cell: tuple[str, str] | None,
    as_json: bool,
) -> None:
    """Check a built site, its data folder or its zip, offline. PATH is public/ by default."""
    report, publication = verify(path or magazine_root() / paths.OUTPUT, expect, against)
    arithmetic = explain(publication, *cell) if cell and publication else None
    if as_json:
        problems = [vars(problem) for problem in report.problems]
        outcome = {"ok": not problems} | vars(report) | {"problems": problems}
        print_json(outcome | ({"explanation": arithmetic} if arithmetic else {}))
    else:
        lines = in_words(arithmetic) if arithmetic else _summary(report)
        click.echo("\n".join(map(printable, [*lines, *_verdict(report)])))
    if report.problems:
        raise click.exceptions.Exit(1)


def _summary(report: Report) -> list[str]:
    sections = {
        "Checked:": report.checked,
        "Not checked:": report.unchecked,
        "Since the older bundle:": report.changes,
    }
    return [
        line
        for heading, items in sections.items()
        if items
        for line in (heading, *(f"  - {item}" for item in items))
    ]


def _verdict(report: Report) -> list[str]:
    if not report.problems:
        return [f"Verified. Digest: {report.digest}"]
    lines = [f"  - {problem}" for problem in report.problems[:SHOWN_PROBLEMS]]
    if (rest := len(report.problems) - SHOWN_PROBLEMS) > 0:
        lines.append(f"  ... and {rest} more, which --json lists")
    return ["FAILED:", *lines]
