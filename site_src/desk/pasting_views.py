"""The paste form."""

import datetime
from collections.abc import Mapping

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from scorer.editorial.working_copy import WorkingCopy
from scorer.magazine.records import Answer, CellKey
from site_src.desk.pasting import (
    NAME_CHARACTERS,
    WEB_SEARCH,
    Unconfirmed,
    open_questions,
    paste,
    target,
)
from site_src.desk.workspace import Refused, Workspace


def blueprint(workspace: Workspace) -> Blueprint:
    views = Blueprint("pasting", __name__)

    @views.get("/paste")
    def page() -> str:
        with workspace.reading() as reading:
            return _render(reading.working, _suggested(reading.working, request.args))

    @views.post("/paste")
    def save() -> ResponseReturnValue:
        with workspace.writing() as reading:
            try:
                answer = paste(reading.working, request.form)
            except Refused as refused:
                present = refused.present if isinstance(refused, Unconfirmed) else None
                return _render(reading.working, request.form, refused.key, present), refused.status
        return redirect(url_for(".page", model=answer.model, saved=answer.question), 303)

    return views


def _suggested(working: WorkingCopy, chosen: Mapping[str, str]) -> dict[str, str]:
    """The form for the next missing answer, set as for that model's last pasted one."""
    manual = [key for key, model in working.models.items() if model.kind == "manual"]
    waiting = (key for key in manual if open_questions(working, key))
    model = chosen["model"] if "model" in chosen else next(waiting, "")
    left = open_questions(working, model)
    upcoming = [key for key in left if key > chosen.get("saved", "")] or left
    form = {
        "model": model,
        "question": chosen.get("question") or next(iter([*upcoming, *working.questions]), ""),
        "date": datetime.date.today().isoformat(),
        "saved": chosen.get("saved", ""),
    }
    pasted = [a for a in working.magazine.answers if a.model == model and a.source == "pasted"]
    if pasted:
        settings = {value: word for word, value in WEB_SEARCH.items()}
        form["product"] = pasted[-1].product or ""
        form["web_search"] = settings[bool(pasted[-1].web_search)]
    return form


def _render(
    working: WorkingCopy, form: Mapping[str, str], problem: str = "", present: Answer | None = None
) -> str:
    model = form.get("model", "")
    question = working.questions.get(form.get("question", ""))
    expected = [key for key in working.expected if key.model == model]
    return render_template(
        "paste.html",
        page="paste",
        form=form,
        models=working.models.values(),
        questions=working.questions.values(),
        policy=working.policy,
        answered={key for key in working.questions if CellKey(model, key) in working.cells},
        expected=len(expected),
        target=question and target(working, model, question),
        saved=working.questions.get(form.get("saved", "")),
        problem=problem,
        present=present,
        name_characters=NAME_CHARACTERS,
    )
