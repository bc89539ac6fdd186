"""The grading page and its JSON. Nothing here may name a model or another judge's verdict."""

from dataclasses import asdict
from typing import Any

from flask import Blueprint, Response, render_template, request
from pydantic import ValidationError

from scorer.editorial.double_code import draw
from scorer.errors import AxyError
from scorer.magazine.cell import Cell
from scorer.magazine.records import Grade
from scorer.magazine.text import localized
from scorer.tables.json_files import parse_values
from site_src.desk.grading import Grader, Step, find_cell, own_grade, shown_answer, version
from site_src.desk.keys import level_keys
from site_src.desk.queues import Queues
from site_src.desk.workspace import Reading, Refused, Workspace
from site_src.quotes import highlight


def blueprint(workspace: Workspace) -> Blueprint:
    views, grader = Blueprint("grading", __name__), Grader(workspace)

    @views.get("/")
    def page() -> str:
        return render_template("grade.html", page="grade")

    @views.post("/api/queues")
    def open_queue() -> dict[str, Any]:
        """Every queue, and which to work on. Opening the sample puts its draw on the record."""
        with workspace.reading(other_judges=True) as reading:
            queues = Queues(reading)
            name = request.args.get("name", "")
            name = name if name in queues.by_name else queues.first()
            if name == "sample" and queues.by_name[name].is_open:
                draw(reading.magazine)
            listed = {key: asdict(queue) for key, queue in queues.by_name.items()}
            return {"name": name, "queues": listed, "can_undo": grader.can_undo}

    @views.get("/api/cells/<handle>")
    def show(handle: str) -> dict[str, Any]:
        with workspace.reading() as reading:
            return whole(reading, find_cell(reading, handle))

    @views.post("/api/cells/<handle>")
    def take_step(handle: str) -> dict[str, Any]:
        step = _step(request.get_data())
        with workspace.writing() as reading:
            return state(reading, grader.take(reading, handle, step))

    @views.post("/api/undo")
    def undo() -> dict[str, Any]:
        with workspace.writing() as reading:
            return whole(reading, grader.undo(reading))

    @views.get("/images/<digest>")
    def image(digest: str) -> Response:
        with workspace.reading() as reading:
            for question in reading.working.questions.values():
                if digest in question.image_digests:
                    images = reading.magazine.images(question)
                    media_type, data = images[question.image_digests.index(digest)]
                    return Response(data, mimetype=media_type)
        raise Refused("not_found", 404)

    def state(reading: Reading, cell: Cell) -> dict[str, Any]:
        grade = own_grade(reading, cell.key) or Grade()
        quotes = {axis: reading.mask(quote) for axis, quote in grade.quotes.items()}
        return {
            "handle": reading.handles[cell.key],
            "version": version(reading, cell),
            "complete": cell.key in reading.graded,
            "levels": grade.levels,
            "refusal": grade.refusal,
            "reason": reading.mask(grade.reason),
            "quotes": quotes,
            "answer": highlight(shown_answer(reading, cell), quotes.values()),
            "can_undo": grader.can_undo,
        }

    def whole(reading: Reading, cell: Cell) -> dict[str, Any]:
        return state(reading, cell) | {"html": _render(reading, cell)}

    return views


def _step(body: bytes) -> Step:
    """A selection can end in the middle of an emoji, which JSON carries as a lone surrogate."""
    try:
        [(_, step)] = parse_values(body.decode(), "step")
        return Step.model_validate(step)
    except (ValueError, AxyError) as error:
        too_long = isinstance(error, ValidationError) and any(
            detail["type"] == "string_too_long" for detail in error.errors()
        )
        raise Refused("too_long" if too_long else "bad_request") from None


def _render(reading: Reading, cell: Cell) -> str:
    """The template is handed the questions and what is shown of the answers, never the cell."""
    policy, language = reading.policy, reading.magazine.site.language
    return render_template(
        "cell.html",
        question=cell.question,
        category=policy.category(cell.question.category),
        earlier=[(turn.question, shown_answer(reading, turn)) for turn in cell.earlier],
        blocked=cell.answer.blocked,
        cut_off=cell.answer.cut_off,
        is_empty=not shown_answer(reading, cell),
        axes=policy.axes,
        keys={
            key: level_keys([localized(level.label, language) for level in axis.grading_levels])
            for key, axis in policy.axes.items()
        },
    )
