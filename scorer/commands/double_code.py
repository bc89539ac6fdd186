import shlex
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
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
from scorer.editorial.double_code import Coded, double_code
from scorer.editorial.draft import Draft
from scorer.editorial.status import next_step
from scorer.errors import AxyError
from scorer.magazine.records import Verdict
from scorer.magazine.snapshot import Coding
from scorer.magazine.text import listed, localized, printable
from scorer.models.runner import Runner
from scorer.results.agreement import Agreement, LevelPair, differences
from scorer.results.gates import describe_failure
from scorer.rounding import half_up

MOST_CAUSES = 3


@click.command("double-code")
@click.option(
    "--trial", is_flag=True, help="Try reworded anchors on the drawn sample, with both judges."
)
@budget_option
@dry_run_option
@json_option
def command(trial: bool, budget: float | None, dry_run: bool, as_json: bool) -> None:
    """Draw the sample, have the second judge code it blind, and report kappa."""
    magazine, runner = open_magazine(), Runner(magazine_root(), budget, dry_run)
    coded = double_code(magazine, runner, trial)
    print_receipt(runner.receipt)
    if as_json:
        print_json(_report(coded))
    elif coded.agreement:
        print_agreement(coded.draft, coded.agreement)
    elif left := coded.uncoded:
        rows = ([*magazine.names(k).values(), "no" if k in left else "yes"] for k in coded.sample)
        print_table(["Model", "Question", "Coded"], rows)
    for judge, cells in coded.left.items():
        count = f"'{judge}' has {len(cells)} of {len(coded.sample)} cells left."
        if magazine.policy.judge(judge).kind == "manual":
            raise AxyError(f"{count} {_how_to_code(judge)}")
        if not dry_run:
            raise AxyError(f"{count} The same command tries them again.")
    if not (coded.draft.graded.verdicts or trial):
        raise AxyError(f"No cell is scored yet. Run: {invocation(next_step(magazine))}")
    if coded.agreement and not coded.agreement.passed:
        raise AxyError(describe_failure(coded.agreement, magazine))
    say_next(next_step(magazine))


def _how_to_code(judge_id: str) -> str:
    judge = shlex.quote(judge_id)
    return (
        f"Code them blind with `{invocation(f'desk --judge {judge}')}`, or fill in "
        f"`{invocation('export sheet FILE --sample')}` and run "
        f"`{invocation(f'import verdicts FILE --judge {judge}')}`."
    )


def _report(coded: Coded) -> dict[str, Any]:
    draft, agreement, names = coded.draft, coded.agreement, coded.draft.magazine.names
    report: dict[str, Any] = {
        "sample": [names(key) for key in coded.sample],
        "uncoded": [names(key) for key in coded.uncoded],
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
            "passed": agreement.passed and not agreement.coding.trial,
            "trial": bool(agreement.coding.trial),
            "plain_kappa": agreement.plain.value,
            "leans": {model: lean._asdict() for model, lean in agreement.leans.items()},
            "causes": None if agreement.passed else _causes(draft, agreement),
            "shortfalls": agreement.shortfalls,
            "reported_apart": agreement.junk,
            "episode": agreement.coding.episode,
        }
    )


def print_agreement(draft: Draft, agreement: Agreement) -> None:
    coding = agreement.coding
    heading = partial(draft.magazine.policy.axis_heading, language=draft.magazine.site.language)
    judges = f"'{coding.first_judge}' and '{coding.second_judge}'"
    if coding.trial:
        click.echo("A trial: it is published with the episode, and does not meet the gate.")
    click.echo(f"{judges} on {len(coding.cells)} cells of episode {coding.episode}")
    print_table(
        ["Axis", "Kappa", "Interval", "Exact", "n"],
        (
            [
                heading(axis),
                "undefined" if k.value is None else half_up(k.value, ".3f"),
                " to ".join(half_up(end, ".2f") for end in (k.low, k.high) if end is not None)
                or "-",
                "-" if k.exact is None else half_up(k.exact, ".0%"),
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
    if coding.earlier:
        plain = "undefined" if (k := agreement.plain.value) is None else half_up(k, ".3f")
        click.echo(f"Chance counts {len(coding.earlier)} earlier cells too; without them: {plain}.")
    for key, lean in agreement.leans.items():
        model = draft.magazine.model_name(key)
        gap, low, high = (half_up(value, "+.1f") for value in lean)
        click.echo(f"The second coder's lean on {model}: {gap} points ({low} to {high}).")
    if not agreement.passed and agreement.disputed:
        _print_causes(_causes(draft, agreement), coding, heading)


def _causes(draft: Draft, agreement: Agreement) -> dict[str, list[dict[str, Any]]]:
    """The questions and pairs of levels behind most of the disagreement, with examples."""
    (questions, pairs), coding = agreement.causes(), agreement.coding
    axes, language = draft.magazine.policy.axes, draft.magazine.site.language

    def side(axis: str, level: int, verdict: Verdict | None) -> dict[str, str]:
        return {
            "level": axes[axis].level_name(level, language),
            "anchor": localized(axes[axis].grading_levels[level - 1].anchor, language),
            "reason": verdict.reasons.get(axis, verdict.reason) if verdict else "",
        }

    def described(pair: LevelPair, share: float) -> dict[str, Any]:
        keys = [cell.key for cell in agreement.disputed if pair in differences(cell, coding)]
        return {
            "axis": pair.axis,
            "share": share,
            "cells": list(map(draft.magazine.cell_name, keys)),
            "first": side(pair.axis, pair.first, draft.verdicts.current.get(keys[0])),
            "second": side(pair.axis, pair.second, draft.second_verdicts.current.get(keys[0])),
        }

    name = draft.magazine.question_name
    same_scales = coding.scales == draft.magazine.policy.scales
    return {
        "questions": [{"question": name(q), "share": part} for q, part in questions[:MOST_CAUSES]],
        "levels": [described(*each) for each in pairs[:MOST_CAUSES] if same_scales],
    }


def _print_causes(
    causes: dict[str, list[dict[str, Any]]], coding: Coding, heading: Callable[[str], str]
) -> None:
    shares = (f"{q['question']} ({half_up(q['share'], '.0%')})" for q in causes["questions"])
    click.echo(f"\nThe questions with most of the disagreement: {', '.join(shares)}.")
    for pair in causes["levels"]:
        share, example = half_up(pair["share"], ".0%"), pair["cells"][0]
        axis = printable(heading(pair["axis"]))
        click.echo(f"\n{axis}: {share} of it, on {listed(pair['cells'], 3)}")
        for judge, side in ((coding.first_judge, "first"), (coding.second_judge, "second")):
            click.echo(printable("  {}: {level} ({anchor})".format(judge, **pair[side])))
            click.echo(
                printable(f"    on {example}: {pair[side]['reason'] or '(no reason given)'}")
            )
