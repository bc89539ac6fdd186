import shlex

import click

from scorer.commands import spending
from scorer.commands.common import json_option, open_magazine, say_next
from scorer.editorial.score import choose_judge, score
from scorer.models.runner import Runner


@click.command("score")
@click.option(
    "--judge",
    metavar="J",
    help="A judge's id, a GGUF file or a Hugging Face name; the primary judge by default.",
)
@spending.models_option
@spending.limit_option
@spending.budget_option
@spending.dry_run_option
@json_option
def command(
    judge: str | None,
    models: tuple[str, ...],
    limit: int | None,
    budget: float | None,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Judge missing and stale cells.

    Each verdict is saved when it arrives, so a run that stops can simply be started again.
    """
    magazine = open_magazine()
    judge_id = choose_judge(magazine, judge, save=not dry_run)
    runner = Runner(magazine.root, budget, dry_run)
    tally = score(magazine, judge_id, models, limit, runner)
    spending.report(tally, runner.receipt, "judged", as_json, judge=judge_id)
    if not dry_run:
        is_primary = judge_id == magazine.policy.rules.primary_judge
        say_next("board" if is_primary else f"board --judge {shlex.quote(judge_id)}")
