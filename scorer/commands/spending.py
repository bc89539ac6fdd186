"""What the commands that call models share: a budget, a dry run and a receipt."""

import math

import click

from scorer.commands.common import print_json
from scorer.models.costs import Receipt
from scorer.models.runner import Tally


def _dollars(
    _context: click.Context, _option: click.Parameter, given: float | None
) -> float | None:
    if given is not None and not 0 <= given < math.inf:
        raise click.BadParameter("give an amount of US dollars, 0 or more")
    return given


budget_option = click.option(
    "--budget",
    type=float,
    metavar="USD",
    callback=_dollars,
    help="Make no call that could take this run past so many dollars.",
)
dry_run_option = click.option(
    "--dry-run", is_flag=True, help="Estimate calls and cost, and call no model."
)
models_option = click.option(
    "--model", "models", multiple=True, metavar="M", help="Only this contestant; may be repeated."
)
limit_option = click.option(
    "--limit", type=click.IntRange(min=0), metavar="N", help="Take on at most so many."
)


def print_receipt(receipt: Receipt) -> None:
    for line in receipt.lines():
        click.echo(line, err=True)


def counts(tally: Tally, verb: str) -> str:
    rest = {"failed": tally.failed, "left": tally.left, "beyond --limit": tally.beyond_limit}
    shown = [f"{count:,} {label}" for label, count in rest.items() if count]
    return ", ".join([f"{tally.done:,} {verb}", *shown]) + "."


def report(tally: Tally, receipt: Receipt, verb: str, as_json: bool, **more: object) -> None:
    """Print what a run did, and exit 1 if some of the work that it took on is left."""
    if as_json:
        done = {verb: tally.done, "failed": tally.failed, "left": tally.left}
        print_json(more | done | {"beyond_limit": tally.beyond_limit, "receipt": receipt.data()})
    elif receipt.dry_run:
        click.echo(
            "\n".join([f"{tally.left:,} to be {verb}; no model was called.", *receipt.lines()])
        )
    else:
        click.echo(counts(tally, verb))
    if not receipt.dry_run:
        print_receipt(receipt)
        if not tally.finished:
            click.echo("The same command tries the rest again.", err=True)
            raise click.exceptions.Exit(1)
