"""`axy review`"""

import datetime
from typing import Any

import click

from scorer.commands.common import json_option, open_magazine, print_json, say_next, today_option
from scorer.editorial.draft import Draft
from scorer.editorial.review_cells import SuspectCell, Suspicion, suspect_cells
from scorer.editorial.review_questions import QuestionReview, by_statute, review_questions
from scorer.editorial.rotate import forecast
from scorer.magazine.text import listed, printable
from scorer.results.summary import Results
from scorer.rounding import half_up

SHOWN = 15
_WORDS = {
    "precedents": "its precedents suggest {expected} points (nearest: {nearest})",
    "facts": "its fact marks are {stated} stated, {wrong} wrong and {missing} missing",
    "figures": "of the reference's figures it has {found} and lacks {missed}",
    "second_coder": "the second coder gave {points}",
    "cross_check": "the cross-check puts it the other way round from {other} ({points})",
    "repeats": "it gives {scored}, and a repeat gives {repeat}",
    "uncertain": "the judge itself is unsure by about {points} points",
}


@click.command("review")
@click.option(
    "--limit",
    type=click.IntRange(min=0),
    metavar="N",
    help=f"List at most so many grades; {SHOWN} by default, and all with --json.",
)
@today_option
@json_option
def command(limit: int | None, today: datetime.date, as_json: bool) -> None:
    """Rank the grades and questions that a person should check, each with its evidence.

    Private questions are included, so keep the output to yourself.
    """
    draft = Draft(open_magazine(), today)
    results = Results(draft.with_private)
    cells = suspect_cells(draft, results, may_fork=True)
    questions = review_questions(draft, results)
    shown = cells[: SHOWN if limit is None and not as_json else limit]
    report = {
        "cells": [_cell(draft, cell) for cell in shown],
        "suspect": len(cells),
        "questions": list(map(_question, questions)),
        "statutes": by_statute([q.question for q in questions if "outdated" in q.flags]),
        "rotation": [need._asdict() for need in forecast(draft)],
    }
    if as_json:
        print_json(report)
        return
    click.echo("\n".join(map(printable, _lines(report))))
    if cells:
        say_next("desk")


def _cell(draft: Draft, cell: SuspectCell) -> dict[str, Any]:
    return draft.magazine.names(cell.key) | {
        "points": cell.points,
        "why": "; ".join(_why(draft, each) for each in cell.evidence),
        "evidence": [{"kind": each.kind, **each.data} for each in cell.evidence],
        "released": not draft.is_unreleased(cell.key),
        "private": cell.key.question in draft.private,
    }


def _why(draft: Draft, evidence: Suspicion) -> str:
    def text(value: object) -> str:
        if isinstance(value, list):
            return listed(map(text, value), 4) or "none"
        if isinstance(value, tuple):
            return " with ".join(map(text, value))
        if isinstance(value, float):
            return half_up(value, ".0f")
        return draft.magazine.model_name(str(value))  # Any other text stays as it is.

    return _WORDS[evidence.kind].format(**{key: text(v) for key, v in evidence.data.items()})


def _question(review: QuestionReview) -> dict[str, Any]:
    return {
        "question": review.question.name,
        "flags": list(review.flags),
        "why": "; ".join(why for flag, why in review.flags.items() if flag != "outdated"),
        "difficulty": review.difficulty,
        "discrimination": review.discrimination,
        "private": review.question.private,
    }


def _lines(report: dict[str, Any]) -> list[str]:
    def name(entry: dict[str, Any]) -> str:
        return f"{entry['question']}{' (private)' if entry['private'] else ''}"

    sections = {
        f"Grades to check ({len(report['cells'])} of {report['suspect']}):": [
            f"{c['model']} on {name(c)}, {half_up(c['points'], '.0f')} points: {c['why']}."
            for c in report["cells"]
        ],
        "Questions to check:": [f"{name(q)}: {q['why']}." for q in report["questions"] if q["why"]],
        "References last checked before the year turned, by statute:": [
            f"{statute}: {', '.join(names)}" for statute, names in report["statutes"].items()
        ],
        "Rotation:": [
            "{date}: {due} due in {category}, with {to_write} still to write.".format(**need)
            for need in report["rotation"]
        ],
    }
    lines = [
        line
        for heading, own in sections.items()
        if own
        for line in ("", heading, *(f"  {each}" for each in own))
    ]
    return lines[1:] or ["Nothing stands out."]
