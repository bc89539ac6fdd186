"""What `calibrate` and `fit` share: how a data set is described, and how a study is printed."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar, get_args

import click

from scorer.commands.common import print_table
from scorer.rounding import half_up
from scorer.studies.records import CAVEATS, DataSet, Estimate, Labeller, PairFigures, Study

Command = TypeVar("Command", bound=Callable[..., Any])
_BARS = " ▁▂▃▄▅▆▇█"


def data_set_options(command: Command) -> Command:
    options = [
        click.option("--data-set", "title", metavar="NAME", help="What readers see it called."),
        click.option(
            "--labelled-by",
            type=click.Choice(get_args(Labeller)),
            default="people",
            show_default=True,
            help="Who gave the file's labels.",
        ),
        click.option("--language", metavar="CODE", help="Told from the text unless given."),
        click.option("--credit", metavar="TEXT", help="Whom readers should thank for the labels."),
    ]
    for option in reversed(options):
        command = option(command)
    return command


def percent(estimate: Estimate | None) -> str:
    if estimate is None:
        return "-"
    low, high = (half_up(100 * end, ".0f") for end in (estimate.low, estimate.high))
    return f"{half_up(estimate.value, '.1%')} ({low}-{high})"


def points(estimate: Estimate | None) -> str:
    return _with_interval(estimate, "+.1f", scale=100)


def _kappa(estimate: Estimate | None) -> str:
    return _with_interval(estimate, ".2f")


def _with_interval(estimate: Estimate | None, spec: str, scale: int = 1) -> str:
    if estimate is None:
        return "-"
    numbers = (estimate.value, estimate.low, estimate.high)
    return "{} ({} to {})".format(*(half_up(scale * number, spec) for number in numbers))


def describe(data_set: DataSet) -> str:
    return f"{data_set.name} (labelled by: {data_set.labelled_by}; language: {data_set.language})"


def flattened(figures: PairFigures | None) -> dict[str, object]:
    """Each figure as a plain number, with its bounds under `intervals`."""
    given = dict(figures) if figures else dict.fromkeys(PairFigures.model_fields) | {"pairs": 0}
    estimates = {key: value for key, value in given.items() if isinstance(value, Estimate)}
    values = {key: estimate.value for key, estimate in estimates.items()}
    return given | values | {"intervals": {key: [e.low, e.high] for key, e in estimates.items()}}


def study_json(study: Study) -> dict[str, object]:
    data = study.model_dump(mode="json", exclude={"figures", "rubric_hash", "axes_hash"})
    warnings = [CAVEATS[code] for code in study.caveats]
    return data | flattened(study.figures) | {"warnings": warnings}


def print_pair_figures(rows: Sequence[tuple[str, PairFigures | None]]) -> None:
    def cells(found: PairFigures | None) -> list[object]:
        if found is None:
            return [0, "-", "-", "-", "-"]
        decisive = f"{found.agreed}/{found.judge_decided} {percent(found.decisive_agreement)}"
        overall = f"{found.agreed}/{found.pairs} {percent(found.overall_agreement)}"
        return [found.pairs, percent(found.accuracy), decisive, overall, percent(found.tie_rate)]

    header = ["Judge", "Pairs", "Accuracy", "Decisive agreement", "Overall agreement", "Ties"]
    print_table(header, ([name, *cells(found)] for name, found in rows), right=range(1, 6))


def print_held_out(name: str, study: Study) -> None:
    """What `fit` measured."""
    if study.figures:
        print_pair_figures([(name, study.figures)])
        click.echo(f"  The longer answer wins: {percent(study.figures.length_baseline)}")
    else:
        _print_labels(study)
    if found := study.house:
        rows = {
            name: found.judge,
            "Each question's mean": found.question_mean,
            f"{name}, its least certain half regraded": found.regraded,
        }
        click.echo(f"Over all axes (models: {found.models}; makers: {found.makers}):")
        print_table(
            ["Grades by", "Kappa", "Points off in a model's score"],
            ([by, _kappa(f.kappa), half_up(f.score_error, ".1f")] for by, f in rows.items()),
            right=(1, 2),
        )
    print_details(study)


def _print_labels(study: Study) -> None:
    rivals = {"length_kappa": "Kappa by length alone", "recorded_kappa": "Recorded judge"}
    if study.house:
        rivals = {"question_mean_kappa": "Kappa of each question's mean"}
    header = ["Label", "Answers", "Kappa", "Exact", *rivals.values()]
    rows = (
        [key, found.answers, _kappa(found.kappa), percent(found.exact_agreement)]
        + [_kappa(getattr(found, rival)) for rival in rivals]
        for key, found in study.labels.items()
    )
    print_table(header, rows, right=range(1, len(header)))


def print_details(study: Study) -> None:
    if found := study.figures:
        if found.rounded_accuracy:
            click.echo(f"  Accuracy once rounded to levels: {percent(found.rounded_accuracy)}")
        click.echo(f"  Over the length baseline: {points(found.over_baseline)} points")
        click.echo(f"  Length bias: {points(found.length_bias)} points")
    if bins := study.histogram:
        tallest = max(each.count for each in bins)
        bars = "".join(_BARS[-(-8 * each.count // tallest)] for each in bins)
        counts = " ".join(str(each.count) for each in bins)
        click.echo(f"  Scores: {bins[0].low:g} |{bars}| {bins[-1].high:g}  ({counts})")
    if study.method == "measured":
        click.echo(f"  Unreadable verdicts: {study.unreadable}")
    if study.seconds_per_answer is not None:
        cost = "unknown" if study.cost is None else f"${half_up(study.cost, ',.4f')}"
        speed = f"{study.seconds_per_answer:.3g} s an answer"
        click.echo(f"  Cost: {cost} for {study.answers:,} answers; speed: {speed}")
    for code in study.caveats:
        click.echo(f"  Warning: {CAVEATS[code]}")
