"""`axy init`"""

import datetime
import sys
from pathlib import Path

import click

from scorer.commands.common import json_option, magazine_root, say_next, today_option
from scorer.commands.import_ import TOOLS, out_of_option, print_report, score_option
from scorer.exchange.import_tools import read_results
from scorer.exchange.init import init_empty, init_from_bundle, init_from_tool, init_sample
from scorer.exchange.merging import ImportReport
from scorer.magazine import episodes
from scorer.magazine.folder import Magazine, starter_policy

JUDGES = """\
Who grades the answers?
  small     a 1.5B model on this machine; a draft judge until it passes the kappa gate
  tiny      a 135M model on this machine, only for trying axy out
  deepseek  a hosted model, which needs OPENROUTER_API_KEY
  editor    you, at the desk or in a spreadsheet
  or a GGUF file's path, or a Hugging Face name"""
REMARKS = {
    "small": "`small` is a draft judge until it passes the kappa gate.",
    "editor": "A second person codes a sample; policy.double_coding.judge may name a model.",
}
FORMATS = [*TOOLS, "bundle"]


@click.command("init")
@click.argument(
    "folder", metavar="[DIR]", required=False, type=click.Path(file_okay=False, path_type=Path)
)
@click.option(
    "--judge",
    metavar="J",
    help="The primary judge: small, tiny, deepseek, editor, a GGUF path or a Hugging Face name.",
)
@click.option("--sample", is_flag=True, help="Copy the sample magazine.")
@click.option(
    "--from",
    "source",
    metavar="FORMAT PATH",
    type=(click.Choice(FORMATS, case_sensitive=False), click.Path(exists=True, path_type=Path)),
    help=f"Results to start from, already released: {', '.join(FORMATS)}.",
)
@score_option
@out_of_option
@today_option
@json_option
def command(
    folder: Path | None,
    judge: str | None,
    sample: bool,
    source: tuple[str, Path] | None,
    score: str | None,
    out_of: float | None,
    today: datetime.date,
    as_json: bool,
) -> None:
    """Make a magazine in DIR: empty, the sample, or from another tool's results."""
    root, report, step = folder or magazine_root(), ImportReport(), "build"
    if source and sample:
        raise click.UsageError("Give --sample or --from, not both.")
    if (score or out_of) and not (source and source[0] in TOOLS):
        raise click.UsageError("--score and --out-of go with another tool's results.")
    if source and source[0] == "bundle":
        report = init_from_bundle(root, source[1], judge)
        step = "score" if judge else "score --judge small"
    elif source:
        report = init_from_tool(root, read_results(*source, score), out_of, today)
        if judge:
            report.note(f"The recorded judge is the primary one, so --judge {judge} was not used.")
    elif sample:
        init_sample(root, judge)
        step = "build" if episodes.manifests(Magazine(root)) else "build --draft"
    else:
        init_empty(root, judge := judge or _ask_judge())
        report.notes += [REMARKS[judge]] if judge in REMARKS else []
        step = "import questions FILE"
    click.echo(f"Made a magazine in {root.resolve()}", err=as_json)
    print_report(report, as_json)
    say_next(step, root)


def _ask_judge() -> str:
    default = starter_policy().rules.primary_judge
    if not (sys.stdin and sys.stdin.isatty()):
        return default
    click.echo(JUDGES, err=True)
    return str(click.prompt("Primary judge", default=default, err=True))
