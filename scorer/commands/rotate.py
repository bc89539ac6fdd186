import datetime
from dataclasses import asdict

import click

from scorer.commands.common import json_option, open_magazine, print_json, say_next, today_option
from scorer.commands.status import with_remedy
from scorer.editorial.draft import Draft
from scorer.editorial.rotate import Rotation, carry_out, plan, plan_hiding
from scorer.magazine.paths import ARCHIVE, PRIVATE
from scorer.results.gates import drift_findings


@click.command("rotate")
@click.option("--flagged", is_flag=True, help="Also replace categories whose drift is unconfirmed.")
@click.option("--retire", metavar="Q", multiple=True, help="Retire this question, due or not.")
@click.option("--reveal", metavar="Q", multiple=True, help="Turn this private question public.")
@click.option("--hide", metavar="Q", multiple=True, help="Turn this unreleased question private.")
@click.option("--dry-run", is_flag=True, help="Say what would move, and move nothing.")
@today_option
@json_option
def command(
    flagged: bool,
    retire: tuple[str, ...],
    reveal: tuple[str, ...],
    hide: tuple[str, ...],
    dry_run: bool,
    today: datetime.date,
    as_json: bool,
) -> None:
    """Retire overdue and drifted questions, and turn private ones public in their place."""
    if hide and (flagged or retire or reveal):
        raise click.UsageError("Give --hide in a command of its own.")
    magazine = open_magazine()
    draft = Draft(magazine, today)
    retire, reveal, hide = (
        tuple(magazine.question(name).id for name in names) for names in (retire, reveal, hide)
    )
    rotation = plan_hiding(draft, hide) if hide else plan(draft, flagged, retire, reveal)
    if not dry_run:
        carry_out(magazine, rotation)
    if as_json:
        print_json(
            asdict(rotation) | {"drift": [g.data() for g in draft.drift], "dry_run": dry_run}
        )
    else:
        _print_rotation(draft, rotation, dry_run)
        say_next("status")


def _print_rotation(draft: Draft, rotation: Rotation, dry_run: bool) -> None:
    name = draft.magazine.question_name
    for key, cause in rotation.retire.items():
        click.echo(
            f"{'Would retire' if dry_run else 'Retired'} {name(key)} ({cause}) to {ARCHIVE}/"
        )
    for key in rotation.reveal:
        click.echo(f"{'Would reveal' if dry_run else 'Revealed'} {name(key)}")
    for key in rotation.hide:
        click.echo(
            f"{'Would hide' if dry_run else 'Hid'} {name(key)} in {PRIVATE}/ with its records"
        )
    for category, count in rotation.to_write.items():
        click.echo(f"{category} has no private question to replace {count} of its own; write more.")
    for category in rotation.kept:
        click.echo(
            f"{category} is due, and stays: nothing would be left in it. Write its next questions "
            "and run this again, or empty it with --retire."
        )
    if not (rotation.retire or rotation.reveal or rotation.hide or rotation.kept):
        click.echo("No question is overdue, and no drift is confirmed.")
        for finding in drift_findings(draft.drift, draft.magazine):
            click.echo(with_remedy(finding))
