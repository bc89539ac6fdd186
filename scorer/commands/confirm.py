import datetime

import click

from scorer.commands.common import json_option, open_magazine, print_json, say_next, today_option
from scorer.editorial.confirm import confirm
from scorer.editorial.draft import find_judge
from scorer.editorial.status import next_step
from scorer.magazine.text import listed


@click.command("confirm")
@click.option("--judge", metavar="J", help="A manual judge; the primary one by default.")
@click.option("--question", "questions", metavar="Q", multiple=True, help="Only this question.")
@today_option
@json_option
def command(
    judge: str | None, questions: tuple[str, ...], today: datetime.date, as_json: bool
) -> None:
    """Keep imported answers and manual verdicts after a mere typo. Each is on the record.

    The typo may be in a prompt, a reference, a fact, or the wording of an axis or a level.
    """
    magazine = open_magazine()
    ids = {magazine.question(name).id for name in questions}
    done = confirm(magazine, find_judge(magazine, judge), ids, today)
    if as_json:
        cells = {"answers": done.answers, "confirmed": done.verdicts, "left": done.left}
        print_json({kind: list(map(magazine.names, keys)) for kind, keys in cells.items()})
    else:
        if reworded := sorted({magazine.question_name(key.question) for key in done.answers}):
            click.echo(f"Confirmed {len(done.answers)} answers to {listed(reworded)}.")
        click.echo(f"Confirmed {len(done.verdicts)} verdicts.")
        if done.left:
            cause = "The answer, a scale or the judge changed"
            click.echo(
                f"{cause}, so grade these again: {listed(map(magazine.cell_name, done.left))}"
            )
    say_next(next_step(magazine))
    if done.left:
        raise click.exceptions.Exit(1)
