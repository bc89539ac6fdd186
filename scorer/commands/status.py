import datetime
from dataclasses import asdict

import click

from scorer.commands.common import (
    invocation,
    json_option,
    open_magazine,
    print_json,
    say_next,
    today_option,
)
from scorer.editorial.double_code import record_failure
from scorer.editorial.draft import Draft
from scorer.editorial.status import findings, first_step
from scorer.results.gates import Finding


@click.command("status")
@today_option
@json_option
def command(today: datetime.date, as_json: bool) -> None:
    """Say what is missing, stale, failing or due, and which command mends it."""
    draft = Draft(open_magazine(), today)
    found, verdicts = findings(draft), draft.verdicts
    step = first_step(draft, found)
    record_failure(draft)
    held, graded = draft.working.held_back, {v.key for v in draft.magazine.verdicts(draft.judge)}
    stale = sorted({*verdicts.stale, *graded.intersection(held)})
    counts = {
        "models": len(draft.working.models),
        "questions": len(draft.working.questions),
        "answers": len(draft.working.cells),
        "missing_answers": len(draft.working.expected) - len(draft.working.cells),
        "scored": len(verdicts.current),
        "missing": len(verdicts.missing),
        "held_back": len(held),
        "stale": len(stale),
        "failed": len(verdicts.failed),
    }
    if as_json:
        cells = {"stale_cells": [draft.magazine.names(key) for key in stale]}
        print_json(counts | cells | {"findings": [asdict(f) for f in found], "next": step})
        return
    click.echo(
        "{models} models, {questions} questions, {answers} answers, {scored} scored.".format(
            **counts
        )
    )
    if draft.previous:
        click.echo(f"Last released: {draft.previous.title}, on {draft.previous.date}.")
    for finding in found:
        click.echo(f"{'BLOCKS' if finding.blocks else 'note  '}  {with_remedy(finding)}")
    if step != "status":
        say_next(step)


def with_remedy(finding: Finding) -> str:
    return finding.message + (f" Run: {invocation(finding.command)}" if finding.command else "")
