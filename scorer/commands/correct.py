import datetime
from collections.abc import Iterator
from typing import Any

import click

from scorer.commands.board import rank_range
from scorer.commands.common import (
    json_option,
    open_magazine,
    print_json,
    print_table,
    say_next,
    today_option,
)
from scorer.editorial.correct import LevelRequest, Proposal, propose, publish
from scorer.errors import AxyError
from scorer.magazine.snapshot import Correction
from scorer.magazine.text import well_formed


@click.command("correct")
@click.option("--reason", help="Publish, with this as the erratum's reason. Without it, preview.")
@click.option("--credit", default="", help="Who pointed out the error.")
@click.option(
    "--question", "questions", metavar="Q", multiple=True, help="Take only this question's changes."
)
@click.option(
    "--override",
    "overrides",
    nargs=4,
    multiple=True,
    metavar="MODEL QUESTION AXIS LEVEL",
    help="Set a level by its name or ratio, or with AXIS `refusal` a refusal class.",
)
@click.option("--episode", metavar="ID", help="The latest one by default.")
@today_option
@json_option
def command(
    reason: str | None,
    credit: str,
    questions: tuple[str, ...],
    overrides: tuple[tuple[str, str, str, str], ...],
    episode: str | None,
    today: datetime.date,
    as_json: bool,
) -> None:
    """Show what a mended reference or an overridden level moves, and publish it as an erratum."""
    magazine = open_magazine()
    proposal = propose(magazine, today, episode, questions, [LevelRequest(*o) for o in overrides])
    title, moved = proposal.snapshot.manifest.title, list(_moved(proposal, magazine.site.language))
    if not moved:
        raise AxyError("Nothing differs from the episode. Mend a question or give --override.")
    if reason := well_formed(reason or "").strip():
        publish(magazine, proposal, Correction(reason=reason, credit=well_formed(credit)))
    if as_json:
        print_json(
            {
                "published": bool(reason),
                "revision": proposal.snapshot.manifest.revision,
                "changes": moved,
            }
        )
    else:
        print_table(
            ["Where", "What", "Old", "New"], ([_brief(v) for v in m.values()] for m in moved)
        )
        click.echo(f"Published {title}." if reason else f"Add --reason TEXT to publish {title}.")
    for other in proposal.also_in:
        click.echo(f"Episode {other} has the same verdicts; consider --episode {other}.", err=True)
    if reason:
        say_next("build")


def _moved(proposal: Proposal, language: str) -> Iterator[dict[str, Any]]:
    changes, axes = proposal.changes, proposal.snapshot.policy.axes
    values: list[tuple[str, str, object, object]] = [
        (c.question, c.key, c.old, c.new) for c in changes.questions
    ]
    for cell in changes.cells:
        old, new = (
            {a.axis: axes[a.axis].level_name(a.level, language) for a in side.axes}
            for side in (cell.old, cell.new)
        )
        values += [(str(cell.key), "answer", "", "replaced" if cell.answer_changed else "")]
        values += [(str(cell.key), f"{axis} level", old.get(axis), new[axis]) for axis in new]
        values += [(str(cell.key), "refusal", cell.old.refusal, cell.new.refusal)]
        values += [(str(cell.key), "points", cell.old.points, cell.new.points)]
    for row in changes.rows:
        where = f"{row.new.model} in {row.category or row.view}"
        values += [(where, "score", row.old.score, row.new.score)]
        values += [(where, "rank", rank_range(row.old), rank_range(row.new))]
        values += [(where, "tied with", sorted(row.old.tied_with), sorted(row.new.tied_with))]
    return (
        {"where": w, "what": what, "old": old, "new": new}
        for w, what, old, new in values
        if old != new
    )


def _brief(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.2f}"
    text = (
        ", ".join(map(str, value))
        if isinstance(value, list)
        else ""
        if value is None
        else str(value)
    )
    return text[:39] + "…" if len(text) > 40 else text or "-"
