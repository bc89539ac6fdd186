import click

from scorer.commands import spending
from scorer.commands.common import json_option, open_magazine, say_next
from scorer.editorial.ask import Asking, contestants
from scorer.editorial.status import cut_off
from scorer.editorial.working_copy import WorkingCopy
from scorer.models.runner import Runner

MOST_SAMPLES = 100


@click.command("ask")
@spending.models_option
@click.option(
    "--question", "questions", multiple=True, metavar="Q", help="Only this one; may be repeated."
)
@click.option(
    "--samples",
    type=click.IntRange(1, MOST_SAMPLES),
    metavar="N",
    help="Have so many answers to each; the first is scored, and the others show variation.",
)
@spending.limit_option
@spending.budget_option
@spending.dry_run_option
@json_option
def command(
    models: tuple[str, ...],
    questions: tuple[str, ...],
    samples: int | None,
    limit: int | None,
    budget: float | None,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Collect missing answers from hosted and GGUF contestants.

    Each answer is saved when it arrives, so a run that stops can simply be started again.
    """
    magazine = open_magazine()
    if not (chosen := contestants(magazine, models)):
        click.echo("No model to ask; add one with `axy add`.", err=True)
    runner = Runner(magazine.root, budget, dry_run)
    tally = runner.run(Asking(magazine, chosen, questions, samples), limit)
    for finding in cut_off(WorkingCopy(magazine)):
        click.echo(finding.message, err=True)
    spending.report(tally, runner.receipt, "answered", as_json)
    if not dry_run:
        say_next("score")
