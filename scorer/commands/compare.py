from typing import Any

import click

from scorer.commands.common import json_option, open_magazine, print_json, print_table, say_next
from scorer.editorial.compare import compare_models, draft_article
from scorer.magazine.policy import VIEWS, View
from scorer.magazine.records import FACT_MARKS
from scorer.magazine.text import localized
from scorer.results.compare import HeadToHead
from scorer.results.summary import Results
from scorer.rounding import half_up


@click.command("compare")
@click.argument("model", metavar="A")
@click.argument("other", metavar="[B]", required=False)
@click.option("--view", type=click.Choice(VIEWS), help="By default, one that is fair to both.")
@click.option("--article", is_flag=True, help="Draft the next episode's article about the two.")
@json_option
def command(model: str, other: str | None, view: View | None, article: bool, as_json: bool) -> None:
    """Set two models head to head.

    B is by default A's predecessor, or else the best other model.
    """
    magazine = open_magazine()
    results, found = compare_models(magazine, model, other, view, with_retired=not article)
    written = draft_article(magazine, results, found) if article else None
    if as_json:
        print_json(_data(results, found) | {"article": written})
    else:
        _print_gap(results, found)
        _print_details(results, found, magazine.site.language)
    if written:
        click.echo(
            f"Drafted {written}. Add your own words; `axy serve --draft` shows it.", err=True
        )
        say_next("release")


def _data(results: Results, found: HeadToHead) -> dict[str, Any]:
    snapshot, (a, b) = results.snapshot, found.profiles
    keys = ("view", "gap", "low", "high", "tied", "wins", "losses", "even", "questions_needed")
    return {
        "a": snapshot.models[found.a].name,
        "b": snapshot.models[found.b].name,
        **{key: getattr(found, key) for key in keys},
        "questions": [
            {"question": snapshot.questions[key].name, "a": first, "b": second}
            for key, (first, second) in found.points.items()
        ],
        **{key: {"a": getattr(a, key), "b": getattr(b, key)} for key in vars(a)},
    }


def _print_gap(results: Results, found: HeadToHead) -> None:
    a, b = (results.snapshot.models[key].name for key in (found.a, found.b))
    outcome = "a statistical tie" if found.tied else "not a tie"
    if found.gap is not None:
        gap, low, high = (half_up(value, "+.1f") for value in (found.gap, found.low, found.high))
        click.echo(f"{a} against {b} ({found.view}): {gap} points ({low} to {high}), {outcome}.")
    click.echo(f"By question, {a} wins {found.wins} and loses {found.losses}; {found.even} even.")
    if found.questions_needed:
        click.echo(f"About {found.questions_needed:,} more questions would separate the two.")
    elif found.tied:
        click.echo("The gap is too small for more questions to separate the two.")


def _print_details(results: Results, found: HeadToHead, language: str) -> None:
    snapshot, sides = results.snapshot, found.profiles
    rows: list[tuple[str, list[Any], str]] = [
        (localized(axis.name, language), [side.axes[key] for side in sides], ".0%")
        for key, axis in results.policy.axes.items()
    ]
    if any(side.facts for side in sides):
        rows += [(f"Facts {mark}", [s.facts[mark] for s in sides], ".0f") for mark in FACT_MARKS]
    rows.append(("Dollars an answer", [side.cost for side in sides], ".4f"))
    rows.append(("Seconds an answer", [side.seconds for side in sides], ".1f"))
    by_lead = sorted(found.points.items(), key=lambda item: item[1][1] - item[1][0])
    rows += [(snapshot.questions[key].name, [a, b], ".1f") for key, (a, b) in by_lead if a != b]
    click.echo()
    print_table(
        ["", *(snapshot.models[key].name for key in (found.a, found.b))],
        (
            [label, *("-" if value is None else half_up(value, spec) for value in values)]
            for label, values, spec in rows
            if values != [None, None]
        ),
        right=(1, 2),
    )
