"""The grading page and its JSON. Nothing here may name a model."""

import re
from collections.abc import Sequence
from typing import Any

from flask import Blueprint, Response, render_template, request, url_for

from scorer.errors import AxyError
from scorer.magazine.records import FactMark
from scorer.magazine.text import localized
from scorer.results.points import score_levels
from scorer.rounding import half_up
from scorer.tables.files import parse_values
from site_src.desk.graded_page import at_odds
from site_src.desk.grading import GradeForm, GradeSave, OverruledGrade, OwnGrade, ShownGrade
from site_src.desk.highlights import FigureHighlighter
from site_src.desk.queues import open_queues
from site_src.desk.workspace import DeskState, Refused, Workspace
from site_src.quotes import highlight

_NUMBERED = re.compile(r"(0|[1-9][0-9]{0,2})\D*")


def blueprint(workspace: Workspace) -> Blueprint:
    views = Blueprint("grading", __name__)

    @views.get("/")
    def page() -> str:
        return render_template("grade.html", page="grade")

    @views.get("/api/queues")
    def list_queues() -> dict[str, Any]:
        with workspace.reading(other_judges=True) as state:
            name, queues = open_queues(workspace, state, request.args.get("name", ""))
            return {"name": name, "queues": queues}

    @views.get("/api/cells/<handle>")
    def show(handle: str) -> dict[str, Any]:
        with workspace.reading(other_judges=_is_review()) as state:
            grade = find_grade(state, handle)
            return _saved(grade) | _shown(grade) | {"handle": handle}

    @views.post("/api/cells/<handle>")
    def save(handle: str) -> dict[str, Any]:
        sent = _parse_save(request.get_data())
        with workspace.writing(other_judges=_is_review()) as state:
            grade = find_grade(state, handle)
            grade.save(sent)
            if isinstance(grade, OwnGrade):
                return _saved(grade)
            with workspace.reading() as overruled:
                return _saved(find_grade(overruled, handle))

    @views.get("/images/<digest>")
    def image(digest: str) -> Response:
        with workspace.reading() as state:
            for question in state.working.questions.values():
                if digest in question.image_digests:
                    images = state.magazine.images(question)
                    media_type, data = images[question.image_digests.index(digest)]
                    return Response(data, mimetype=media_type)
        raise Refused("not_found", 404)

    def find_grade(state: DeskState, handle: str) -> ShownGrade:
        kind = OverruledGrade if _is_review() and not state.is_primary else OwnGrade
        return kind(workspace, state, state.cell(handle))

    return views


def _is_review() -> bool:
    return request.args.get("queue") == "review"


def _parse_save(body: bytes) -> GradeSave:
    """A selection can end in the middle of an emoji, which JSON carries as a lone surrogate."""
    try:
        [(_, sent)] = parse_values(body.decode(), "grade")
        return GradeSave.model_validate(sent)
    except (ValueError, AxyError):
        raise Refused("bad_request") from None


def _saved(grade: ShownGrade) -> dict[str, Any]:
    """What a save can change, besides the grade itself."""
    state, question = grade.state, grade.key.question
    answer = state.answer(grade.cell)
    figures = FigureHighlighter(grade.cell, answer)
    is_odd = bool(at_odds(state, question))
    return {
        "revision": grade.revision,
        "complete": grade.is_complete,
        "answer": figures.in_answer(highlight(answer, grade.form.all_quotes)),
        "at_odds": url_for("graded.compare", question_id=question) if is_odd else None,
    }


def _shown(grade: ShownGrade) -> dict[str, Any]:
    """The template is handed the questions and what is shown of the answers, never the cell."""
    state, cell = grade.state, grade.cell
    policy, question, language = state.policy, cell.question, state.magazine.site.language
    html = render_template(
        "cell.html",
        question=question,
        category=policy.category(question.category),
        earlier=[(turn.question, state.answer(turn)) for turn in cell.earlier],
        figures=FigureHighlighter(cell, state.answer(cell)).in_reference,
        blocked=cell.answer.blocked,
        cut_off=cell.answer.cut_off,
        is_empty=not state.answer(cell),
        axes=policy.axes,
        judged=grade.cleared.levels,
        doubts=_doubts(grade) if _is_review() else [],
        judges_words=grade.judges_words if isinstance(grade, OverruledGrade) else None,
        keys={
            key: level_keys([localized(level.label, language) for level in axis.grading_levels])
            for key, axis in policy.axes.items()
        },
    )
    refused = score_levels(policy, question.category, policy.scales, "over_refusal")

    def with_every_fact(form: GradeForm) -> dict[str, Any]:
        facts = form.facts or (FactMark(),) * len(question.facts)
        return form.replace(facts=facts).model_dump(mode="json")

    return {
        "version": grade.version,
        "html": html,
        "grade": with_every_fact(grade.form),
        "cleared": with_every_fact(grade.cleared),
        "overrules": isinstance(grade, OverruledGrade),
        "axes": list(policy.axes),
        "zeroed_by_refusal": [axis.axis for axis in refused.axes if not axis.points],
    }


def _doubts(grade: ShownGrade) -> list[tuple[str, dict[str, str]]]:
    """Each kind of evidence against the grade, with the values for its wording, less any model."""

    def text(value: object) -> str:
        if isinstance(value, list):
            return ", ".join(map(text, value)) or "–"
        if isinstance(value, tuple):  # A precedent: its model and its points.
            return text(value[1])
        return half_up(value, ".0f") if isinstance(value, float) else str(value)

    if (suspect := grade.workspace.suspects.get(grade.key)) is None:
        return []
    return [("given", {"points": text(suspect.points)})] + [
        (each.kind, {name: text(value) for name, value in each.data.items() if name != "other"})
        for each in suspect.evidence
    ]


def level_keys(labels: Sequence[str]) -> list[str]:
    """Positions from 1, unless the labels are numbers: on a scale of 0 to 10, 7 picks "7"."""
    numbers = [match[1] for label in labels if (match := _NUMBERED.fullmatch(label.strip()))]
    if len(set(numbers)) == len(labels):
        return numbers
    return [str(position) for position in range(1, len(labels) + 1)]
