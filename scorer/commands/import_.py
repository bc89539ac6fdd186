"""`axy import`"""

import datetime
import shlex
from pathlib import Path
from typing import Literal

import click

from scorer.commands import import_index
from scorer.commands.common import invocation, json_option, open_magazine, say_next, today_option
from scorer.commands.outcomes import TOOLS, out_of_option, print_outcome, score_option
from scorer.editorial.status import next_step
from scorer.exchange.answers import import_answers
from scorer.exchange.merging import Outcome
from scorer.exchange.questions import import_questions
from scorer.exchange.runs import import_run, read_run
from scorer.exchange.verdicts import import_verdicts
from scorer.magazine.policy import Policy

path_argument = click.argument("path", type=click.Path(path_type=Path))
replace_option = click.option(
    "--replace", is_flag=True, help="Take the file's text where it differs from the magazine's."
)


@click.group("import", subcommand_metavar="FORMAT PATH")
def command() -> None:
    """Bring in a table (CSV, TSV, XLSX, JSON, JSONL) or another tool's results.

    An import is all or nothing, and importing twice changes nothing.
    """


def _report(outcome: Outcome, as_json: bool) -> None:
    print_outcome(outcome, as_json)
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
    """Columns: id, category, prompt.

    Optional: title, reference, facts, sources, valid_on, valid_until, image, private, follows.
    """
    _report(import_questions(open_magazine(), path, replace), as_json)


@command.command()
@path_argument
@replace_option
@json_option
def answers(path: Path, replace: bool, as_json: bool) -> None:
    """Columns: model, question, text.

    Optional: family, maker, vision, date, temperature, product, web_search.
    """
    _report(import_answers(open_magazine(), path, replace), as_json)


@command.command()
@path_argument
@click.option("--judge", metavar="J", help="Whose grades these are. A new name adds a judge.")
@click.option(
    "--labelled-by", type=click.Choice(["person", "model"]), help="Who stands behind a new judge."
)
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
    """Columns: model, question, and each axis's id.

    An axis's column holds a level's ratio or label. Optional: refusal, reason, date.
    A sheet from `axy export` is read as it is. A changed grade supersedes the earlier one.
    """
    _report(import_verdicts(open_magazine(), path, judge, labelled_by, today), as_json)


def _add_tool(tool: str, source: str) -> None:
    @command.command(tool, help=f"Questions and answers from {source}.")
    @path_argument
    @click.option("--judge", metavar="J", help="Record the tool's scores too, under this judge.")
    @score_option
    @out_of_option
    @replace_option
    @json_option
    def results(
        path: Path,
        judge: str | None,
        score: str | None,
        out_of: float | None,
        replace: bool,
        as_json: bool,
    ) -> None:
        magazine = open_magazine()
        _report(import_run(magazine, read_run(tool, path, score), judge, out_of, replace), as_json)


command.add_command(import_index.command, "index")
for _tool, _source in TOOLS.items():
    _add_tool(_tool, _source)
