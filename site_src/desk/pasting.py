"""The paste form, for answers copied out of a chat product that has no API."""

import datetime
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from scorer.editorial.working_copy import WorkingCopy
from scorer.errors import AxyError
from scorer.magazine import limits
from scorer.magazine.cell import Cell, asked_hash, is_vision
from scorer.magazine.documents import Model, Question
from scorer.magazine.records import Answer, CellKey
from scorer.magazine.text import nfc, slug
from site_src.desk.workspace import Refused, Workspace

NAME_CHARACTERS = 200
WEB_SEARCH = {"on": True, "off": False}


class Unconfirmed(Refused):
    """The cell has another answer, and the editor has not said to replace that one."""

    def __init__(self, present: Answer) -> None:
        super().__init__("confirm_replacing", 409)
        self.present = present


class PasteTarget(NamedTuple):
    """A question as one model is to be asked it."""

    question: Question
    previous: Cell | None

    @property
    def asked(self) -> str:
        return asked_hash(self.question, self.previous)

    @property
    def shown(self) -> str:
        """Sent back by the form, to tell whether the question changed meanwhile."""
        return f"{self.question.id}:{self.question.wording}"


def target(working: WorkingCopy, model_id: str, question: Question) -> PasteTarget:
    return PasteTarget(question, working.cells.get(CellKey(model_id, question.follows or "")))


def paste(working: WorkingCopy, form: Mapping[str, str]) -> Answer:
    """Record the form's answer, with its model if that is new. Call it in a transaction."""
    magazine, model = working.magazine, _model(working, form)
    if (question := working.questions.get(form.get("question", ""))) is None:
        raise Refused("choose_question")
    if is_vision(question, working.questions, working.policy) and not model.vision:
        raise Refused("needs_vision")
    asked = target(working, model.id, question)
    if question.follows and asked.previous is None:
        raise Refused("earlier_turn_missing")
    if (shown := form.get("shown", "")).startswith(f"{question.id}:") and shown != asked.shown:
        raise Refused("question_changed", 409)
    answer = _answer(form, model, asked)
    if present := working.cells.get(answer.key):
        if present.answer == answer:
            return answer
        if form.get("replace") != present.answer.digest:
            raise Unconfirmed(present.answer)
    if model.id not in magazine.models:
        magazine.add_model(model)
    magazine.add_answers([answer])
    return answer


def open_questions(working: WorkingCopy, model_id: str) -> list[str]:
    """The questions that a model has yet to answer, each turn next to the one that it follows."""
    expected = {key.question for key in working.expected if key.model == model_id}
    return [
        key
        for key, question in working.questions.items()
        if key in expected
        and CellKey(model_id, key) not in working.cells
        and (not question.follows or CellKey(model_id, question.follows) in working.cells)
    ]


def _model(working: WorkingCopy, form: Mapping[str, str]) -> Model:
    if not (name := form.get("model") or _line(form, "name")):
        raise Refused("name_model")
    model = None
    with suppress(AxyError):
        model = working.magazine.model(name)
    if model and model.active:
        return model
    if model or form.get("model"):
        raise Refused("model_retired")
    return Model(
        id=slug(name),
        name=name,
        maker=_line(form, "maker"),
        family=_line(form, "family") or None,
        vision="vision" in form,
    )


def _answer(form: Mapping[str, str], model: Model, asked: PasteTarget) -> Answer:
    # A text area holds bare line feeds, and the browser sends each as CRLF.
    text = form.get("text", "").replace("\r\n", "\n")
    if not text.strip():
        raise Refused("answer_empty")
    if len(text) > limits.ANSWER_CHARACTERS:
        raise Refused("too_long", 413)
    if form.get("web_search") not in WEB_SEARCH:
        raise Refused("choose_web_search")
    return Answer(
        model=model.id,
        question=asked.question.id,
        text=text,
        source="pasted",
        asked=asked.asked,
        date=_date(form.get("date", "")),
        product=_line(form, "product") or None,
        web_search=WEB_SEARCH[form["web_search"]],
    )


def _date(given: str) -> datetime.date:
    with suppress(ValueError):
        if (date := datetime.date.fromisoformat(given)) <= datetime.date.today():
            return date
    raise Refused("bad_date")


def _line(form: Mapping[str, str], key: str) -> str:
    if len(line := " ".join(nfc(form.get(key, "")).split())) > NAME_CHARACTERS:
        raise Refused("name_too_long")
    return line


def blueprint(workspace: Workspace) -> Blueprint:
    views = Blueprint("pasting", __name__)

    @views.get("/paste")
    def page() -> str:
        with workspace.reading() as state:
            return _render(state.working, _suggested(state.working, request.args))

    @views.post("/paste")
    def save() -> ResponseReturnValue:
        with workspace.writing() as state:
            try:
                answer = paste(state.working, request.form)
            except Refused as refused:
                present = refused.present if isinstance(refused, Unconfirmed) else None
                return _render(state.working, request.form, refused.key, present), refused.status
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
