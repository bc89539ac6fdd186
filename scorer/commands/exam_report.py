"""An exam's report as text."""

from collections.abc import Callable, Mapping
from typing import Any

import click

from scorer.commands.common import print_table
from scorer.exams.report import PASS_AVERAGE, PASS_EACH, ExamReport
from scorer.rounding import half_up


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
    low, high = (half_up(100 * share[end], ".1f") for end in ("low", "high"))
    return f"{_percent(share['accuracy'])} ({low}–{high})"


def _percent(share: float) -> str:
    return half_up(share, ".1%")


_COLUMNS: dict[str, tuple[str, Callable[[Any], str]]] = {
    "Questions": ("questions", str),
    "Unanswered": ("unanswered", str),
    "Macro": ("macro", _estimate),
    "Chance": ("chance", _percent),
    "People": ("human", lambda p: f"{_percent(p['accuracy'])} of {p['questions']}"),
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
            "Prompt and order move accuracy "
            f"from {_percent(variants['min'])} to {_percent(variants['max'])}."
        )
    if people := report.get("human"):
        notes.append(
            f"On the {people['questions']:,} questions with a figure for people, they scored "
            f"{_percent(people['accuracy'])} and the model {_percent(people['model_accuracy'])}."
        )
    if published := report.get("published_human_accuracy"):
        listed = ", ".join(f"{who} {_percent(share)}" for who, share in published.items())
        notes.append(f"People, as published for the whole of {report['exam']}: {listed}.")
    if report["cut_off"]:
        notes.append(f"{report['cut_off']:,} replies ran into `max_tokens`.")
    if rule := report.get("pass_rule"):
        notes.append(f"Pass rule ({PASS_EACH}% in every subject, {PASS_AVERAGE}% on average):")
        for licence, result in rule["licences"].items():
            below = ", ".join(result["failed_subjects"])
            notes.append(
                f"  {licence}: {'passed' if result['passed'] else 'failed'}, average "
                f"{_percent(result['average'])}"
                f"{f'; under {PASS_EACH}% in {below}' if below else ''}"
            )
    return notes
