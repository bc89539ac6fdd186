"""`axy import`"""

import datetime
import shlex
from pathlib import Path
from typing import Literal

import click

from scorer.commands.common import (
    invocation,
    json_option,
    open_magazine,
    print_json,
    say_next,
    today_option,
)
from scorer.editorial.status import next_step
from scorer.exchange.import_tables import import_answers, import_models, import_questions
from scorer.exchange.import_tools import import_results, read_results
from scorer.exchange.import_verdicts import import_verdicts
from scorer.exchange.merging import ImportReport
from scorer.indices.importing import IndexImport, import_index
from scorer.indices.stored import ARTIFICIAL_ANALYSIS
from scorer.magazine import paths
from scorer.magazine.policy import Policy

TOOLS = {
    "logickor": "LogicKor's folder, or one result file",
    "fastchat": "FastChat's or Arena-Hard's folder, or one of its files",
    "promptfoo": "promptfoo's JSON export",
    "inspect": "Inspect's .eval or .json logs",
}
score_option = click.option(
    "--score", metavar="NAME", help="Which recorded judge or score to take, if there are several."
)
out_of_option = click.option(
    "--out-of",
    type=click.FloatRange(1e-6, 1e6),
    metavar="N",
    help="The best possible score, where the tool does not fix one.",
)


def print_report(report: ImportReport, as_json: bool) -> None:
    counts = {
        "added": +report.added,
        "replaced": +report.replaced,
        "unchanged": +report.unchanged,
    }
    if as_json:
        print_json(counts | {"notes": report.notes})
        return
    for what, kinds in counts.items():
        listed = [f"{n:,} {kind[:-1] if n == 1 else kind}" for kind, n in kinds.items()]
        if listed:
            click.echo(f"{what.capitalize()}: {', '.join(listed)}.")
    for note in report.notes:
        click.echo(note, err=True)


path_argument = click.argument("path", type=click.Path(path_type=Path))
replace_option = click.option(
    "--replace", is_flag=True, help="Take the file's text where it differs from the magazine's."
)


@click.group("import", subcommand_metavar="FORMAT PATH")
def command() -> None:
    """Bring in a table (CSV, TSV, Excel, JSON, JSONL, Parquet) or another tool's results.

    An import is all or nothing, and importing twice changes nothing.
    """


def _finish(report: ImportReport, as_json: bool) -> None:
    print_report(report, as_json)
    magazine = open_magazine()
    say_next(step := next_step(magazine))
    if other := _other_way(step, magazine.policy):
        click.echo(f"  or: {invocation(other)}", err=True)


def _other_way(step: str, policy: Policy) -> str | None:
    """How one who works from a spreadsheet gets past a step."""
    second = policy.rules.double_coding.judge
    if step == "double-code" and policy.judge(second).kind == "manual":
        return f"import verdicts FILE --judge {shlex.quote(second)}"
    ways = {"desk": "import verdicts FILE", "cross-check": "release --waive-cross-check REASON"}
    return ways.get(step)


@command.command()
@path_argument
@replace_option
@json_option
def questions(path: Path, replace: bool, as_json: bool) -> None:
    """A table of questions.

    Column: prompt. Optional: id, category, title, reference, facts, sources, valid_on,
    valid_until, image, private, follows.
    """
    _finish(import_questions(open_magazine(), path, replace), as_json)


@command.command()
@path_argument
@replace_option
@json_option
def answers(path: Path, replace: bool, as_json: bool) -> None:
    """A table of models' answers.

    Columns: model, question, text. Optional: family, maker, vision, date, temperature, product,
    web_search.
    """
    _finish(import_answers(open_magazine(), path, replace), as_json)


@command.command()
@path_argument
@replace_option
@json_option
def models(path: Path, replace: bool, as_json: bool) -> None:
    """A table of models.

    Column: name. Optional: id, maker, family, vision, after (the predecessor), description,
    aliases, active; and for `axy ask`: kind, model, base_url, api_key_env, max_tokens,
    input_price, output_price.
    """
    _finish(import_models(open_magazine(), path, replace), as_json)


@command.command()
@path_argument
@click.option("--judge", metavar="J", help="Whose grades these are. A new name adds a judge.")
@click.option(
    "--labelled-by", type=click.Choice(["person", "model"]), help="Who stands behind a new judge."
)
# Accepted as in every other import, though grades never need it.
@click.option("--replace", is_flag=True, hidden=True, expose_value=False)
@today_option
@json_option
def verdicts(
    path: Path,
    judge: str | None,
    labelled_by: Literal["person", "model"] | None,
    today: datetime.date,
    as_json: bool,
) -> None:
    """A table of grades, or a sheet from `axy export`.

    Columns: model, question, and one for each axis, which holds a level's name or ratio.
    Optional: refusal, reason, date, and fact 1, fact 2... with stated, wrong or missing.
    A changed grade counts in place of the earlier one.
    """
    _finish(import_verdicts(open_magazine(), path, judge, labelled_by, today), as_json)


def _add_tool(tool: str, source: str) -> None:
    @command.command(tool, help=f"{source}.\n\nBrings in its questions and answers.")
    @path_argument
    @click.option("--judge", metavar="J", help="Record the tool's scores too, under this judge.")
    @score_option
    @out_of_option
    @replace_option
    @json_option
    def tool_command(
        path: Path,
        judge: str | None,
        score: str | None,
        out_of: float | None,
        replace: bool,
        as_json: bool,
    ) -> None:
        magazine = open_magazine()
        results = read_results(tool, path, score)
        _finish(import_results(magazine, results, judge, out_of, replace), as_json)


for _tool, _source in TOOLS.items():
    _add_tool(_tool, _source)


@command.command()
@path_argument
@click.option(
    "--date",
    type=click.DateTime(["%Y-%m-%d"]),
    metavar="YYYY-MM-DD",
    help="When the figures were published, where the file does not say.",
)
@click.option("--source", help="Who published them, where the table does not say.")
@click.option(
    "--category",
    "categories",
    multiple=True,
    help="One of LMArena's categories; the overall and `korean` by default.",
)
@json_option
def index(
    path: Path,
    date: datetime.datetime | None,
    source: str | None,
    categories: tuple[str, ...],
    as_json: bool,
) -> None:
    """Other benchmarks' figures.

    LMArena's JSON, Artificial Analysis's, or a table with the columns model, index, value, date
    and source. Optional: interval, conditions, scale, url.
    """
    done = import_index(open_magazine(), path, date.date() if date else None, source, categories)
    if as_json:
        print_json(vars(done) | {"added": len(done.added)})
    else:
        _print_index(done)
    if done.added:
        say_next("build")


def _print_index(done: IndexImport) -> None:
    click.echo(f"Index entries: {len(done.added)} added, {done.unchanged} unchanged.")
    if done.unmatched:
        click.echo(f"Unmatched names: {', '.join(map(repr, done.unmatched))}")
        click.echo(f"To match one, list it under `aliases` in {paths.model('<id>')}.")
    if done.withheld:
        click.echo(
            f"{ARTIFICIAL_ANALYSIS.name} restricts republishing, so readers get a link alone. "
            f"If you may print its figures, put `licensed_indices: [{ARTIFICIAL_ANALYSIS.id}]` "
            f"in {paths.SITE} and import again."
        )
