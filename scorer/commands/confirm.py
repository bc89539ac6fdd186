import datetime

import click

from scorer.commands.common import json_option, open_magazine, print_json, say_next, today_option
from scorer.editorial.confirm import confirm
from scorer.editorial.draft import find_judge
from scorer.editorial.status import next_step
from scorer.results.gates import listed


@click.command("confirm")
@click.option("--judge", metavar="J", help="A manual judge; the primary one by default.")
@click.option("--question", "questions", metavar="Q", multiple=True, help="Only this question.")
@today_option
@json_option
def command(
    judge: str | None, questions: tuple[str, ...], today: datetime.date, as_json: bool
) -> None:
    """Keep manual verdicts that a mere typo made stale. Each confirmation is on the record."""
    magazine = open_magazine()
    ids = {magazine.question(name).id for name in questions}
    kept, left = confirm(magazine, find_judge(magazine, judge), ids, today)
    if as_json:
        print_json(
            {"confirmed": list(map(magazine.names, kept)), "left": list(map(magazine.names, left))}
        )
    else:
        click.echo(f"Confirmed {len(kept)} verdicts.")
        if left:
            click.echo(
                f"The answer, a scale or the judge changed, so grade these again: {listed(left)}"
            )
    say_next(next_step(magazine))
    if left:
        raise SystemExit(1)
