"""`axy export`"""

import datetime
import shlex
from pathlib import Path

import click

from scorer.commands.common import json_option, open_magazine, print_json, say_next
from scorer.editorial.draft import Draft
from scorer.editorial.status import findings, first_step
from scorer.errors import AxyError
from scorer.exchange.export import ExportTable, grading_sheet, results_sheet
from scorer.exchange.git import keep_out_of_git
from scorer.tables.writer import write_table

file_argument = click.argument("file", type=click.Path(dir_okay=False, path_type=Path))


@click.group("export", subcommand_metavar="sheet|results FILE")
def command() -> None:
    """Write a table. FILE's extension picks the format: .xlsx, .csv, .tsv, .jsonl or .json."""


def _write(table: ExportTable, file: Path, as_json: bool) -> None:
    write_table(file, *table.table(), table.choices)
    if as_json:
        print_json({"file": file, "rows": len(table.records)})
    else:
        click.echo(f"Wrote {len(table.records):,} rows to {file}.")


@command.command()
@file_argument
@click.option("--judge", metavar="J", help="Who will fill it in; by default the manual judge.")
@click.option("--sample", is_flag=True, help="Only the double-coding sample, for the second coder.")
@click.option("--all", "regrade", is_flag=True, help="Also the answers that this judge has graded.")
@json_option
def sheet(file: Path, judge: str | None, sample: bool, regrade: bool, as_json: bool) -> None:
    """A blind grading sheet: shuffled answers, with a code in place of each model."""
    magazine = open_magazine()
    if file.exists() and file.stat().st_size:
        raise AxyError(f"{file} exists and may hold grades. Delete it, or name another file.")
    table = grading_sheet(magazine, judge, sample, regrade)
    if table.private:
        keep_out_of_git(magazine.root, [file])
        click.echo("The sheet holds private questions: do not publish it.", err=True)
    _write(table, file, as_json)
    say_next(f"import verdicts {shlex.quote(str(file))}")


@command.command()
@file_argument
@click.option("--judge", metavar="J", help="By this judge's verdicts instead of the primary's.")
@json_option
def results(file: Path, judge: str | None, as_json: bool) -> None:
    """Every public cell's answer, levels, reason and points."""
    draft = Draft(open_magazine(), datetime.date.today())
    _write(results_sheet(Draft(draft.magazine, judge=judge) if judge else draft), file, as_json)
    say_next(first_step(draft, findings(draft)))
