"""An exam's report as text."""

from collections.abc import Callable, Mapping
from typing import Any

import click

from scorer.commands.common import print_table
from scorer.exams.report import PASS_AVERAGE, PASS_EACH, ExamReport


def print_report(report: ExamReport) -> None:
    click.echo(f"{report['exam']}, {report['model']}: {_estimate(report)}")
    click.echo(f"Conditions: {report['conditions']}")
    _table("Subject", report["subjects"])
    if len(report["subjects"]) > 1:
        _table("Group", report.get("groups", {}) | {"All": report})
    for column, parts in report.get("by", {}).items():
        _table(column, parts)
    if variants := report.get("variants"):
        _table("Variant", variants["runs"])
    if notes := _notes(report):
        click.echo("\n".join(["", *notes]))


def _estimate(share: ExamReport) -> str:
    if share["accuracy"] is None:
        return "-"
    return f"{share['accuracy']:.1%} ({100 * share['low']:.1f}–{100 * share['high']:.1f})"


_COLUMNS: dict[str, tuple[str, Callable[[Any], str]]] = {
    "Questions": ("questions", str),
    "Unanswered": ("unanswered", str),
    "Macro": ("macro", _estimate),
    "Chance": ("chance", "{:.1%}".format),
    "People": ("human", "{0[accuracy]:.1%} of {0[questions]}".format),
    "Faulty": ("faulty", str),
    "Without faulty": ("without_faulty", _estimate),
    "Corrected": ("corrected", _estimate),
}


def _table(title: str, rows: Mapping[str, ExamReport]) -> None:
    shown = {
        heading: column
        for heading, column in _COLUMNS.items()
        if any(column[0] in row for row in rows.values())
    }
    lines = [
        [name, _estimate(row), *(show(row[k]) if k in row else "-" for k, show in shown.values())]
        for name, row in rows.items()
    ]
    click.echo()
    print_table([title, "Accuracy (95%)", *shown], lines, right=range(1, len(shown) + 2))


def _notes(report: ExamReport) -> list[str]:
    notes = []
    if variants := report.get("variants"):
        notes.append(
            f"Prompt and order move accuracy from {variants['min']:.1%} to {variants['max']:.1%}."
        )
    if people := report.get("human"):
        notes.append(
            f"On the {people['questions']:,} questions with a figure for people, they scored "
            f"{people['accuracy']:.1%} and the model {people['model_accuracy']:.1%}."
        )
    if published := report.get("published_human_accuracy"):
        listed = ", ".join(f"{who} {share:.1%}" for who, share in published.items())
        notes.append(f"People, as published for the whole of {report['exam']}: {listed}.")
    if report["cut_off"]:
        notes.append(f"{report['cut_off']:,} replies ran into `max_tokens`.")
    if rule := report.get("pass_rule"):
        notes.append(f"Pass rule ({PASS_EACH}% in every subject, {PASS_AVERAGE}% on average):")
        for licence, result in rule["licences"].items():
            below = ", ".join(result["failed_subjects"])
            notes.append(
                f"  {licence}: {'passed' if result['passed'] else 'failed'}, average "
                f"{result['average']:.1%}{f'; under {PASS_EACH}% in {below}' if below else ''}"
            )
    return notes
