"""`axy calibrate`"""

from pathlib import Path

import click

from scorer.commands import spending
from scorer.commands import study_report as report
from scorer.commands.common import json_option, magazine_root, print_json, print_table
from scorer.models.runner import Runner
from scorer.studies.calibration import Calibration, Grid, Lab, calibrate
from scorer.studies.pairs import pairs_data_set, read_pairs


@click.command("calibrate")
@click.argument("path", metavar="PAIRS", type=click.Path(path_type=Path))
@click.option(
    "--judge",
    "judges",
    multiple=True,
    metavar="J",
    help="A judge's id, a GGUF file, a Hugging Face name, or `recorded` for the verdicts in the "
    "file; may be repeated. The primary judge by default.",
)
@click.option("--rubric", "rubrics", multiple=True, metavar="R", help="May be repeated.")
@click.option(
    "--reading",
    "readings",
    multiple=True,
    type=click.Choice(["logits", "generate"]),
    help="Read a local judge's logits, or let it write reasons and scores; may be repeated.",
)
@click.option("--limit", type=click.IntRange(min=1), metavar="N", help="A sample of N pairs.")
@click.option("--seed", default=0, show_default=True, help="The sample's seed.")
@report.data_set_options
@spending.budget_option
@spending.dry_run_option
@json_option
def command(
    path: Path,
    judges: tuple[str, ...],
    rubrics: tuple[str, ...],
    readings: tuple[str, ...],
    limit: int | None,
    seed: int,
    budget: float | None,
    dry_run: bool,
    as_json: bool,
    **described: str | None,
) -> None:
    """Measure judges against people's votes.

    PAIRS is a table of question, answer_a, answer_b and winner, or a file in the layout of
    Chatbot Arena, PandaLM or LLMBar. Each answer is scored alone by every judge under every
    rubric. Scores are saved as they arrive, so a run that stops can simply be started again.
    """
    lab, votes = Lab(magazine_root()), read_pairs(path)
    grid = Grid(judges, rubrics, readings, limit, seed)
    runner = Runner(lab.root, budget, dry_run)
    result = calibrate(lab, votes, pairs_data_set([path], votes, described), grid, runner)
    if as_json:
        print_json(_data(result) | {"receipt": runner.receipt.data()})
    elif dry_run:
        click.echo(f"{sum(run.left for run in result.runs):,} to be judged; no model was called.")
    else:
        _print(result)
    spending.print_receipt(runner.receipt)
    if not (result.finished or dry_run):
        raise click.ClickException("Some answers have no score; the same command tries them again.")


def _data(result: Calibration) -> dict[str, object]:
    row = {"judge", "rubric", "reading"}
    effects = [
        {
            "of": effect.of,
            "from": effect.before.model_dump(include=row),
            "to": effect.after.model_dump(include=row),
            "pairs": effect.pairs,
            "accuracy_change": effect.change.value,
            "interval": [effect.change.low, effect.change.high],
        }
        for effect in result.effects()
    ]
    return {
        "votes": result.votes,
        "runs": [report.study_json(run.study) | {"left": run.left} for run in result.runs],
        "baseline": report.flattened(result.baseline),
        "effects": effects,
    }


def _print(result: Calibration) -> None:
    click.echo(report.describe(result.data_set))
    click.echo(
        f"{len(result.pairs):,} decided pairs of {result.votes:,} votes; "
        "95% intervals, clustered by question.\n"
    )
    rows = [(run.study.title, run.study.figures) for run in result.runs]
    report.print_pair_figures([*rows, ("the longer answer wins", result.baseline)])
    for run in result.runs:
        click.echo(f"\n{run.study.title}")
        report.print_details(run.study)
        if run.left:
            click.echo(f"  Warning: unfinished, with {run.left:,} answers still to be judged.")
    changes = [
        [
            effect.of,
            effect.before.title,
            effect.after.title,
            report.points(effect.change),
            "cannot tell" if effect.change.low <= 0 <= effect.change.high else "",
        ]
        for effect in result.effects()
    ]
    if changes:
        click.echo()
        print_table(["Effect of", "From", "To", "Accuracy, points", ""], changes, right=[3])
