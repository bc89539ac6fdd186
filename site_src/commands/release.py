import datetime
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from typing import TypeVar

import click

from scorer.commands.common import json_option, open_magazine, print_json, say_next, today_option
from scorer.commands.status import with_remedy
from scorer.editorial.release import Blocked, Waivers, release
from scorer.errors import Problems
from site_src.build import check_articles

F = TypeVar("F", bound=Callable[..., None])


def _waiver(check: str, when: str) -> Callable[[F], F]:
    help = f"{when}. The reason is printed beside every board."
    return click.option(f"--waive-{check}", check.replace("-", "_"), metavar="REASON", help=help)


@click.command("release")
@click.option(
    "--episode",
    metavar="ID",
    help="By default the unreleased article's folder, or the next number.",
)
@_waiver("cross-check", "If it was not run, or checked nothing")
@_waiver("double-coding", "If the second coder is the primary judge's own model")
@_waiver("drift", "If the private questions, or a model's answers to them, are missing")
@today_option
@json_option
def command(
    episode: str | None, today: datetime.date, as_json: bool, **reasons: str | None
) -> None:
    """Check the gates and freeze the working folder as an episode."""
    try:
        check = partial(check_articles, magazine := open_magazine())
        snapshot = release(
            magazine, today, waivers=Waivers(**reasons), episode=episode, check=check
        )
    except Blocked as blocked:
        if as_json:
            print_json({"released": False, "blockers": [asdict(f) for f in blocked.findings]})
        raise Problems("The release is blocked", map(with_remedy, blocked.findings)) from None
    manifest = snapshot and snapshot.manifest
    if as_json:
        details = manifest.model_dump(include={"episode", "number", "date"}) if manifest else {}
        print_json({"released": bool(manifest), "blockers": []} | details)
    elif manifest:
        click.echo(
            f"Released {manifest.title}: {len(manifest.models)} models, "
            f"{len(manifest.questions)} questions, {len(manifest.verdicts)} verdicts."
        )
    else:
        click.echo("Nothing has changed since the last episode, which stands.")
    say_next("build")
