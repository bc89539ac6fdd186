"""`axy fit`"""

import shlex
from pathlib import Path

import click

from scorer.commands import study_report as report
from scorer.commands.common import json_option, open_magazine, print_json, say_next
from scorer.studies import labels
from scorer.studies.fitting import Fitted, fit_to_files, fit_to_verdicts


@click.command("fit")
@click.argument("paths", metavar="[PAIRS]...", nargs=-1, type=click.Path(path_type=Path))
@click.option(
    "--judge",
    "base",
    metavar="J",
    help="A local model to read the answers: a judge's id, a GGUF file or a Hugging Face name.",
)
@click.option("--name", required=True, metavar="N", help="The judge's id, such as house.")
@click.option(
    "--labels",
    "teacher",
    metavar="J",
    help="Without files, whose verdicts to learn from: by default the manual or hosted judge "
    "that has given the most.",
)
@click.option(
    "--without",
    multiple=True,
    metavar="MODEL",
    help="Do not learn from this model's answers. May be repeated.",
)
@report.data_set_options
@json_option
def command(
    paths: tuple[Path, ...],
    base: str | None,
    name: str,
    teacher: str | None,
    without: tuple[str, ...],
    as_json: bool,
    **described: str | None,
) -> None:
    """Fit a judge to grades or votes.

    Without files, it makes the house judge, which learns each axis and refusals from the
    magazine's verdicts and needs no model. Run it again, under the same name, after new grades.
    PAIRS are files that `calibrate` reads, or tables of question, answer and refusal; a linear
    head on the local model's states learns from them.
    """
    if paths and (teacher or without):
        raise click.UsageError("Give either files or --labels and --without, not both.")
    if paths and not base:
        raise click.UsageError("Files have no precedents, so name a local model with --judge.")
    magazine = open_magazine()
    if paths and base:
        fitted = fit_to_files(magazine, labels.from_files(paths, described), base, name)
    else:
        fitted = fit_to_verdicts(magazine, name, base, teacher, without, described)
    name = fitted.judge.name or name
    if as_json:
        print_json(_data(name, fitted))
    else:
        _print(name, fitted)
    if fitted.house or (fitted.head and (fitted.head.overall or fitted.head.axes)):
        say_next(f"score --judge {shlex.quote(name)}")


def _data(name: str, fitted: Fitted) -> dict[str, object]:
    parts = fitted.head.parts if fitted.head else {}
    return {
        "judge": name,
        "house": fitted.judge.house,
        "head": fitted.judge.head,
        "layers": fitted.states and fitted.states.layers,
        "readouts": {key: {"depth": r.depth, "penalty": r.penalty} for key, r in parts.items()},
        "runs": [report.study_json(study) for study in fitted.studies],
    }


def _print(name: str, fitted: Fitted) -> None:
    head, house, before = fitted.head, fitted.house, fitted.replaces
    if not before:
        click.echo(f"Added the judge {name}.")
    elif before.settings() == fitted.judge.settings():
        click.echo(f"The judge {name} had nothing new to learn, so its verdicts stand.")
    else:
        click.echo(f"Fitted {name} again. Its verdicts are stale; released episodes keep theirs.")
    if house:
        click.echo(
            f"It learnt from {house.answers:,} grades by {fitted.judge.learnt_from} on "
            f"{house.questions:,} questions."
        )
        if not house.study:
            click.echo("It is unmeasured: with any one maker left out, too few grades remain.")
    elif fitted.judge.learnt_from:
        click.echo("Precedents were too few or did not help, so it is the model's head alone.")
    if head and fitted.states:
        click.echo(f"It runs {head.depths[-1]} of the model's {fitted.states.layers} layers.")
    for study in fitted.studies:
        held_out = "makers" if study.house else "questions"
        alone = ", by the head alone" if house and not study.house else ""
        click.echo(f"\nOn held-out {held_out} of {report.describe(study.data_set)}{alone}:")
        report.print_held_out(name, study)
    if not (house.house.classes if house else head and head.refusal):
        click.echo("It has not learnt refusals, so it never marks one.")
