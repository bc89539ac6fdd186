import shlex
from collections import Counter

import click

from scorer.commands.common import json_option, open_magazine, print_json, print_table, say_next
from scorer.editorial.draft import Draft
from scorer.errors import AxyError
from scorer.magazine.policy import VIEWS, View
from scorer.magazine.text import listed, suggestion
from scorer.results.boards import Board, Row
from scorer.results.summary import Results
from scorer.rounding import half_up

_DETAILS = ["Interval", "Scored", "Unscored", "N/A", "Statistical tie with"]


@click.command("board")
@click.option("--view", type=click.Choice(VIEWS), help="By default, the one the site leads with.")
@click.option("--category", metavar="C", help="One category, by id or name.")
@click.option("--judge", metavar="J", help="By this judge's verdicts instead of the primary's.")
@click.option("--beside", metavar="J", help="Print this judge's scores in a further column.")
@json_option
def command(
    view: View | None, category: str | None, judge: str | None, beside: str | None, as_json: bool
) -> None:
    """Show the table for the working folder."""
    magazine = open_magazine()
    results = Results(Draft(magazine, judge=judge).graded)
    if category is not None:
        category = magazine.policy.category_id(category)
        if category not in results.categories:
            hint = suggestion(category, results.categories)
            raise AxyError(f"No public question is in the category '{category}'; {hint}")
        if not magazine.policy.is_scored(category):
            raise AxyError(f"{category} is a demonstration corner, which has no scores.")
    board = results.board(view, category)
    others = {}
    if beside:
        other = Draft(magazine, judge=beside)
        rows = Results(other.graded).board(view, category).rows
        others[other.judge] = {row.model: row.score for row in rows}
    if as_json:
        print_json(results.board_json(board) | ({"beside": others} if others else {}))
    else:
        _print_board(results, board, others)
        shown = results.policy.rules.primary_judge
        if results.policy.judge(shown).is_fitted and not any(row.scored for row in board.rows):
            say_next(f"score --judge {shlex.quote(shown)}")  # Fitting again leaves a board empty.


def rank_range(row: Row) -> str:
    if row.rank_min is None:
        return "-"
    return f"{row.rank_min}" if row.rank_min == row.rank_max else f"{row.rank_min}-{row.rank_max}"


def _score(score: float | None) -> str:
    return "-" if score is None else half_up(score, ".2f")


def _mostly_learnt(results: Results, board: Board) -> set[str]:
    """The models on most of whose answers the judge was fitted."""
    learnt = set(results.policy.judge(results.policy.rules.primary_judge).fitted_on)
    verdicts = results.snapshot.verdicts.values()
    counts = Counter(v.model for v in verdicts if v.basis.answer in learnt)
    return {row.model for row in board.rows if 2 * counts[row.model] > row.scored}


def _print_board(
    results: Results, board: Board, others: dict[str, dict[str, float | None]]
) -> None:
    rules, models = results.policy.rules, results.snapshot.models
    exceptions = results.temperature_exceptions
    seen = _mostly_learnt(results, board)
    marks = {" *": exceptions, " †": seen}
    title = board.category or board.view
    click.echo(f"{title}: {len(board.questions)} questions, judged by {rules.primary_judge}")
    print_table(
        ["Rank", "Model", "Score", *others, *_DETAILS],
        (
            [
                rank_range(row),
                models[row.model].name + "".join(m for m in marks if row.model in marks[m]),
                _score(row.score),
                *(_score(scores.get(row.model)) for scores in others.values()),
                "-".join("" if end is None else half_up(end, ".1f") for end in (row.low, row.high)),
                row.scored,
                row.unscored,
                row.not_applicable,
                listed((models[other].name for other in row.tied_with), 2),
            ]
            for row in board.rows
        ),
        right=(0, *range(2, 7 + len(others))),
    )
    if any(row.model in exceptions for row in board.rows):
        click.echo(f"* Not known to be sampled at temperature {rules.temperature:g}.")
    if seen:
        click.echo(f"† {rules.primary_judge} learnt from most of this model's answers.")
    if not rules.double_coding.enabled:
        click.echo("Double coding is off.")
    if waived := rules.llm_cross_check_policy.waived:
        click.echo(f"The cross-check is waived: {waived}")
