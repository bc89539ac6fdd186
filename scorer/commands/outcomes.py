"""What `init` and `import` share: options for other tools' results, and the report."""

from typing import TYPE_CHECKING

import click

from scorer.commands.common import print_json

if TYPE_CHECKING:
    from scorer.exchange.merging import Outcome

TOOLS = {
    "logickor": "LogicKor's folder, or one result file",
    "fastchat": "FastChat's question, answer and judgment files",
    "promptfoo": "promptfoo's JSON export",
    "inspect": "Inspect's .eval or .json logs",
}
score_option = click.option(
    "--score", metavar="NAME", help="Which recorded judge or score to take, if there are several."
)
out_of_option = click.option(
    "--out-of",
    type=click.FloatRange(1e-6, 1e6),
    metavar="N",
    help="The best possible score, where the tool does not fix one.",
)


def print_outcome(outcome: "Outcome", as_json: bool) -> None:
    counts = {
        "added": +outcome.added,
        "replaced": +outcome.replaced,
        "unchanged": +outcome.unchanged,
    }
    if as_json:
        print_json(counts | {"notes": outcome.notes})
        return
    for what, kinds in counts.items():
        listed = [f"{n:,} {kind[:-1] if n == 1 else kind}" for kind, n in kinds.items()]
        if listed:
            click.echo(f"{what.capitalize()}: {', '.join(listed)}.")
    for note in outcome.notes:
        click.echo(note, err=True)
