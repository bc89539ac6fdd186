"""`axy run`"""

import datetime
import shlex
from collections.abc import Mapping
from dataclasses import asdict

import click

from scorer.commands import spending
from scorer.commands.common import json_option, open_magazine, print_json, say_next, today_option
from scorer.commands.double_code import print_agreement
from scorer.commands.status import with_remedy
from scorer.editorial.double_code import record_failure
from scorer.editorial.draft import Draft
from scorer.editorial.run import estimate_episode, run_episode
from scorer.editorial.status import findings, first_step
from scorer.models.runner import Runner, Tally

# The notes that tell how a run went, as against those on the magazine's upkeep.
_OF_THE_RUN = ("answers", "verdicts", "cut_off", "second_coder")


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
    spent = {"estimate": estimate.data(), "receipt": runner.receipt.data()}
    spending.print_receipt(runner.receipt)
    _report(Draft(magazine.reopen(), today), steps, spent if as_json else None)


def _report(draft: Draft, steps: dict[str, Tally], spent: Mapping[str, object] | None) -> None:
    """Say what was done and what is next, and exit 1 unless the episode is ready to review."""
    agreement, found = record_failure(draft), findings(draft)
    shown = [finding for finding in found if finding.blocks or finding.kind in _OF_THE_RUN]
    step = first_step(draft, found)
    ready = step in ("release", "build")
    if not all(tally.finished for tally in steps.values()):
        ready, step = False, "run"
    elif step == "double-code" and not agreement:
        step = f"desk --judge {shlex.quote(draft.magazine.policy.rules.double_coding.judge)}"
    step = "review" if step == "release" else step
    if spent:
        tallies = {name: asdict(tally) for name, tally in steps.items()}
        print_json({"steps": tallies, **spent, "findings": list(map(asdict, shown)), "next": step})
    else:
        for name, tally in steps.items():
            click.echo(f"{name}: {spending.counts(tally, 'done')}")
        if agreement and agreement.coding.episode == draft.number:
            print_agreement(draft, agreement)
        for finding in shown:
            click.echo(f"{'STOPPED' if finding.blocks else 'note   '}  {with_remedy(finding)}")
    say_next(step)
    if not ready:
        raise click.exceptions.Exit(1)
