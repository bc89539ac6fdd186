import datetime
from collections import Counter
from dataclasses import asdict
from typing import get_args

import click

from scorer.commands.common import (
    json_option,
    magazine_root,
    open_magazine,
    print_json,
    say_next,
    today_option,
)
from scorer.commands.spending import budget_option, dry_run_option, print_receipt
from scorer.editorial.cross_check import CrossChecking
from scorer.editorial.draft import Draft
from scorer.editorial.status import next_step
from scorer.errors import AxyError
from scorer.models.runner import Runner
from scorer.results.cross_check import Outcome


@click.command("cross-check")
@budget_option
@dry_run_option
@today_option
@json_option
def command(budget: float | None, dry_run: bool, today: datetime.date, as_json: bool) -> None:
    """Have a judge of another family compare neighbouring answers, in both orders."""
    magazine, runner = open_magazine(), Runner(magazine_root(), budget, dry_run)
    runner.run(CrossChecking(magazine, today))
    pairs = Draft(magazine.reopen()).results.cross_check
    print_receipt(runner.receipt)
    outcomes = Counter(pair.outcome for pair in pairs)
    counts = {outcome: outcomes[outcome] for outcome in get_args(Outcome)}
    if as_json:
        print_json(
            counts | {"pairs": [asdict(pair) for pair in pairs], "receipt": runner.receipt.data()}
        )
    else:
        click.echo(
            f"{len(pairs)} pairs. " + ", ".join(f"{name}: {n}" for name, n in counts.items())
        )
        for pair in pairs:
            if pair.outcome == "disagrees":
                lower, higher = map(magazine.model_name, (pair.lower, pair.higher))
                question = magazine.question_name(pair.question)
                click.echo(f"{question}: {pair.judge} prefers {lower} to {higher}")
    if outcomes["pending"] and not dry_run:
        raise AxyError(f"{outcomes['pending']} pairs are left. Mend the cause and run this again.")
    say_next(next_step(magazine))
