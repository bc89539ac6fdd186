import datetime
from dataclasses import asdict

import click

from scorer.commands import spending
from scorer.commands.common import json_option, open_magazine, print_json, say_next, today_option
from scorer.commands.double_code import print_agreement
from scorer.commands.status import with_remedy
from scorer.editorial.double_code import record_failure
from scorer.editorial.draft import Draft
from scorer.editorial.run import Stop, estimate_episode, run_episode, where_it_stopped
from scorer.models.runner import Runner, Tally
from scorer.results.agreement import Agreement


@click.command("run")
@spending.budget_option
@spending.dry_run_option
@today_option
@json_option
def command(budget: float | None, dry_run: bool, today: datetime.date, as_json: bool) -> None:
    """Ask, score, double-code and cross-check, under one budget.

    It stops where a person is needed, and goes on from there when it is run again.
    """
    magazine = open_magazine()
    estimate = estimate_episode(magazine, budget, today)
    if dry_run and as_json:
        print_json({"estimate": estimate.data()})
        return
    click.echo("\n".join(estimate.lines()) or "No call is needed.", err=not dry_run)
    if dry_run:
        return
    runner = Runner(magazine.root, budget)
    steps = run_episode(magazine, runner, today)
    spending.print_receipt(runner.receipt)
    draft = Draft(magazine.reopen(), today)
    agreement, stop = record_failure(draft), where_it_stopped(draft, steps)
    if as_json:
        print_json(
            {
                "steps": {name: asdict(tally) for name, tally in steps.items()},
                "estimate": estimate.data(),
                "receipt": runner.receipt.data(),
                "findings": list(map(asdict, stop.findings)),
                "next": stop.next_step,
            }
        )
    else:
        _print_steps(draft, steps, agreement, stop)
    spends = budget is not None and stop.next_step in ("run", "double-code --trial")
    say_next(f"{stop.next_step} --budget {budget:g}" if spends else stop.next_step)
    if not stop.is_ready:
        raise click.exceptions.Exit(1)


def _print_steps(
    draft: Draft, steps: dict[str, Tally], agreement: Agreement | None, stop: Stop
) -> None:
    for name, tally in steps.items():
        click.echo(f"{name}: {spending.counts(tally, 'done')}")
    if agreement and agreement.coding.episode == draft.number:
        print_agreement(draft, agreement)
    for finding in stop.findings:
        click.echo(f"{'STOPPED' if finding.blocks else 'note   '}  {with_remedy(finding)}")
