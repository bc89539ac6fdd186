"""The grading page and its JSON. Nothing here may name a model or another judge's verdict."""

import re
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from flask import Blueprint, Response, render_template, request
from pydantic import ValidationError

from scorer.editorial.double_code import draw
from scorer.errors import AxyError
from scorer.magazine.cell import Cell
from scorer.magazine.records import Grade
from scorer.magazine.text import localized
from scorer.tables.files import parse_values
from site_src.desk.grading import GradeEdit, Grader, find_cell, own_grade, shown_answer, version
from site_src.desk.queues import Queues
from site_src.desk.workspace import DeskState, Refused, Workspace
from site_src.quotes import highlight


def blueprint(workspace: Workspace) -> Blueprint:
    views, grader = Blueprint("grading", __name__), Grader(workspace)

    @views.get("/")
    def page() -> str:
        return render_template("grade.html", page="grade")

    @views.post("/api/queues")
    def open_queue() -> dict[str, Any]:
        """Every queue, and which to work on. Opening the sample puts its draw on the record."""
        with workspace.reading(other_judges=True) as state:
            queues = Queues(state)
            name = request.args.get("name", "")
            name = name if name in queues.by_name else queues.first()
            if name == "sample" and queues.by_name[name].is_open:
                draw(state.magazine)
            listed = {key: asdict(queue) for key, queue in queues.by_name.items()}
            return {"name": name, "queues": listed, "can_undo": grader.can_undo}

    @views.get("/api/cells/<handle>")
    def show(handle: str) -> dict[str, Any]:
        with workspace.reading() as state:
            return whole(state, find_cell(state, handle))

    @views.post("/api/cells/<handle>")
    def take_step(handle: str) -> dict[str, Any]:
        step = _step(request.get_data())
        with workspace.writing() as state:
            return grade_of(state, grader.take(state, handle, step))

    @views.post("/api/undo")
    def undo() -> dict[str, Any]:
        with workspace.writing() as state:
            return whole(state, grader.undo(state))

    @views.get("/images/<digest>")
    def image(digest: str) -> Response:
        with workspace.reading() as state:
            for question in state.working.questions.values():
                if digest in question.image_digests:
                    images = state.magazine.images(question)
                    media_type, data = images[question.image_digests.index(digest)]
                    return Response(data, mimetype=media_type)
        raise Refused("not_found", 404)

    def grade_of(state: DeskState, cell: Cell) -> dict[str, Any]:
        grade = own_grade(state, cell.key) or Grade()
        quotes = {axis: state.mask(quote) for axis, quote in grade.quotes.items()}
        return {
            "handle": state.handles[cell.key],
            "version": version(state, cell),
            "complete": cell.key in state.graded,
            "levels": grade.levels,
            "refusal": grade.refusal,
            "reason": state.mask(grade.reason),
            "quotes": quotes,
            "answer": highlight(shown_answer(state, cell), quotes.values()),
            "can_undo": grader.can_undo,
        }

    def whole(state: DeskState, cell: Cell) -> dict[str, Any]:
        return grade_of(state, cell) | {"html": _render(state, cell)}

    return views


def _step(body: bytes) -> GradeEdit:
    """A selection can end in the middle of an emoji, which JSON carries as a lone surrogate."""
    try:
        [(_, step)] = parse_values(body.decode(), "step")
        return GradeEdit.model_validate(step)
    except (ValueError, AxyError) as error:
        too_long = isinstance(error, ValidationError) and any(
            detail["type"] == "string_too_long" for detail in error.errors()
        )
        raise Refused("too_long" if too_long else "bad_request") from None


def _render(state: DeskState, cell: Cell) -> str:
    """The template is handed the questions and what is shown of the answers, never the cell."""
    policy, language = state.policy, state.magazine.site.language
    return render_template(
        "cell.html",
        question=cell.question,
        category=policy.category(cell.question.category),
        earlier=[(turn.question, shown_answer(state, turn)) for turn in cell.earlier],
        blocked=cell.answer.blocked,
        cut_off=cell.answer.cut_off,
        is_empty=not shown_answer(state, cell),
        axes=policy.axes,
        keys={
            key: level_keys([localized(level.label, language) for level in axis.grading_levels])
            for key, axis in policy.axes.items()
        },
    )


_NUMBERED = re.compile(r"(0|[1-9][0-9]{0,2})\D*")


def level_keys(labels: Sequence[str]) -> list[str]:
    """Positions from 1, unless the labels are numbers: on a scale of 0 to 10, 7 picks "7"."""
    numbers = [match[1] for label in labels if (match := _NUMBERED.fullmatch(label.strip()))]
    if len(set(numbers)) == len(labels):
        return numbers
    return [str(position) for position in range(1, len(labels) + 1)]
