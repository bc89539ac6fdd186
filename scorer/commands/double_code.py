from dataclasses import asdict
from typing import Any

import click

from scorer.commands.common import (
    invocation,
    json_option,
    magazine_root,
    open_magazine,
    print_json,
    print_table,
    say_next,
)
from scorer.commands.spending import budget_option, dry_run_option, print_receipt
from scorer.editorial.double_code import draw, record_failure
from scorer.editorial.draft import Draft
from scorer.editorial.score import Scoring
from scorer.editorial.status import next_step
from scorer.editorial.working_copy import WorkingCopy
from scorer.errors import AxyError
from scorer.magazine.records import CellKey
from scorer.models.runner import Runner
from scorer.results.agreement import Agreement
from scorer.results.gates import describe_failure


@click.command("double-code")
@budget_option
@dry_run_option
@json_option
def command(budget: float | None, dry_run: bool, as_json: bool) -> None:
    """Draw the sample, have the second judge code it blind, and report kappa."""
    magazine = open_magazine()
    judge, sample = magazine.policy.rules.double_coding.judge, draw(magazine, dry_run)
    manual = magazine.policy.judge(judge).kind == "manual"
    if not manual:
        runner = Runner(magazine_root(), budget, dry_run)
        runner.run(Scoring(WorkingCopy(magazine), judge, sample))
        print_receipt(runner.receipt)
    draft = Draft(magazine.reopen())
    agreement = None  # A dry run shows no kappa, since a failure that is shown goes on the record.
    if not dry_run:
        record_failure(draft)
        agreement = draft.results.agreement
    left = [key for key in sample if key not in draft.second_verdicts.current]
    if as_json:
        print_json(_report(draft, agreement, left))
    elif agreement:
        _print_agreement(agreement)
    elif left:
        cells = ([*magazine.names(key).values(), "no" if key in left else "yes"] for key in sample)
        print_table(["Model", "Question", "Coded"], cells)
    if left and not (dry_run and not manual):
        raise AxyError(
            f"'{judge}' has {len(left)} of {len(sample)} cells left. {_how(judge, manual)}"
        )
    if not draft.graded.verdicts:
        raise AxyError(f"No cell is scored yet. Run: {invocation(next_step(magazine))}")
    if agreement and not agreement.passed:
        raise AxyError(describe_failure(agreement))
    say_next(next_step(magazine))


def _how(judge: str, manual: bool) -> str:
    if not manual:
        return f"Run again: {invocation('double-code')}"
    return (
        f"Code them blind with `{invocation(f'desk --judge {judge}')}`, or fill in "
        f"`{invocation('export sheet FILE --sample')}` and run "
        f"`{invocation(f'import verdicts FILE --judge {judge}')}`."
    )


def _report(draft: Draft, agreement: Agreement | None, left: list[CellKey]) -> dict[str, Any]:
    names = draft.magazine.names
    report: dict[str, Any] = {
        "sample": [names(key) for key in draft.sample],
        "uncoded": [names(key) for key in left],
        "kappa": None,
        "axes": {axis: {"kappa": None} for axis in draft.magazine.policy.axes},
        "passed": False,
    }
    if agreement is None:
        return report
    axes = {
        axis: asdict(kappa) | {"kappa": kappa.value, "confusion": agreement.confusion[axis]}
        for axis, kappa in agreement.axes.items()
    }
    return (
        report
        | asdict(agreement.pooled)
        | {
            "kappa": agreement.pooled.value,
            "axes": axes,
            "passed": agreement.passed,
            "shortfalls": agreement.shortfalls,
            "reported_apart": agreement.junk,
            "episode": agreement.coding.episode,
        }
    )


def _print_agreement(agreement: Agreement) -> None:
    coding = agreement.coding
    judges = f"'{coding.first_judge}' and '{coding.second_judge}'"
    click.echo(f"{judges} on {len(coding.cells)} cells of episode {coding.episode}")
    print_table(
        ["Axis", "Kappa", "Interval", "Exact", "n"],
        (
            [
                axis,
                "undefined" if k.value is None else f"{k.value:.3f}",
                "-" if k.value is None else f"{k.low:.2f} to {k.high:.2f}",
                "-" if k.exact is None else f"{k.exact:.0%}",
                k.n,
            ]
            for axis, k in [*agreement.axes.items(), ("pooled", agreement.pooled)]
        ),
        right=(1, 2, 3, 4),
    )
    if agreement.junk:
        click.echo(
            f"Apart: {agreement.junk} cells called a full refusal or zeroed throughout, "
            f"{agreement.junk_agreed} of them by both."
        )
