"""The paste form, for answers copied out of a chat product that has no API."""

import datetime
from collections.abc import Mapping
from contextlib import suppress
from itertools import dropwhile
from typing import NamedTuple

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from scorer.editorial.working_copy import WorkingCopy
from scorer.errors import AxyError
from scorer.magazine import limits, paths
from scorer.magazine.base import Record
from scorer.magazine.cell import Cell, asked_hash, is_vision, previous_turn
from scorer.magazine.documents import Model, Question
from scorer.magazine.records import Answer, CellKey
from scorer.magazine.text import nfc, slug
from site_src.desk.workspace import DeskState, Refused, Workspace, in_order

NAME_CHARACTERS = 200
WEB_SEARCH = {"on": True, "off": False}


class Unconfirmed(Refused):
    """The cell has another answer, and the editor has not said to replace that one."""

    def __init__(self, present: Answer) -> None:
        super().__init__("confirm_replacing", 409)
        self.present = present


class UnsavedPaste(Record):
    """The form as it is being filled in. It lies in .axy/, so it outlasts a restart of the desk."""

    fields: dict[str, str]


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
        return f"{self.question.id}:{self.question.prompt_hash}"


def target(working: WorkingCopy, model_id: str, question: Question) -> PasteTarget:
    return PasteTarget(question, previous_turn(working.cells, model_id, question))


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


def withdraw(working: WorkingCopy, form: Mapping[str, str]) -> Answer:
    """Take back the pasted answer that the form showed. Call it in a transaction."""
    key = CellKey(form.get("model", ""), form.get("question", ""))
    cell = working.cells.get(key)
    if not cell or cell.answer.source != "pasted" or cell.answer.digest != form.get("answer"):
        raise Refused("answer_changed", 409)
    if any(later.previous is cell for later in working.cells.values()):
        raise Refused("later_turn_present", 409)
    released = {m.answers[str(key)] for m in working.released if str(key) in m.answers}
    if released & {cell.answer.digest, cell.answer.confirms}:
        raise Refused("answer_released", 409)
    withdrawal = Answer(**key._asdict(), date=datetime.date.today(), withdraws=cell.answer.digest)
    working.magazine.add_answers([withdrawal])
    return cell.answer


def open_questions(working: WorkingCopy, model_id: str) -> list[str]:
    """The questions that a model can answer next: a later turn waits for the earlier one."""
    expected = {key.question for key in working.expected if key.model == model_id}
    return [
        question.id
        for question in in_order(working.questions.values())
        if question.id in expected
        and CellKey(model_id, question.id) not in working.cells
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
        aliases=tuple(filter(None, map(str.strip, _line(form, "aliases").split(",")))),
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

    @views.before_request
    def keep_second_coder_out() -> None:
        if workspace.sample_only:
            raise Refused("not_found", 404)

    @views.get("/paste")
    def page() -> str:
        with workspace.reading() as state:
            unsaved = {} if "question" in request.args else _unsaved(state)
            return _render(state.working, unsaved or _suggested(state.working, request.args))

    @views.post("/api/paste")
    def keep() -> dict[str, str]:
        with workspace.writing() as state:
            _keep_unsaved(state, request.form)
        return {}

    @views.post("/paste")
    def save() -> ResponseReturnValue:
        with workspace.writing() as state:
            try:
                answer = paste(state.working, request.form)
            except Refused as refused:
                present = refused.present if isinstance(refused, Unconfirmed) else None
                return _render(state.working, request.form, refused.key, present), refused.status
            _keep_unsaved(state, {})
        following = url_for(".page", model=answer.model, saved=answer.question, date=answer.date)
        return redirect(following, 303)

    @views.post("/paste/withdraw")
    def take_back() -> ResponseReturnValue:
        """The text returns to the form, since it often belongs to another model or question."""
        with workspace.writing() as state:
            try:
                answer = withdraw(state.working, request.form)
            except Refused as refused:
                form = _unsaved(state) or _suggested(state.working, request.form)
                return _render(state.working, form, refused.key), refused.status
            if not _unsaved(state):
                written = {"text": answer.text, "date": str(answer.date)}
                _keep_unsaved(state, answer.key._asdict() | written | _settings(answer))
        return redirect(url_for(".page", withdrawn=answer.question), 303)

    return views


def _unsaved(state: DeskState) -> dict[str, str]:
    forms = state.magazine.store.read_lines(paths.desk_notes(state.judge, "paste"), UnsavedPaste)
    return forms[0].fields if forms else {}


def _keep_unsaved(state: DeskState, form: Mapping[str, str]) -> None:
    line = UnsavedPaste(fields=dict(form)).line() + b"\n" if form.get("text", "").strip() else b""
    state.magazine.store.write(paths.desk_notes(state.judge, "paste"), line)


def _suggested(working: WorkingCopy, chosen: Mapping[str, str]) -> dict[str, str]:
    """The form for the model's next missing answer."""
    manual = [key for key, model in working.models.items() if model.kind == "manual"]
    waiting = (key for key in manual if open_questions(working, key))
    model = chosen["model"] if "model" in chosen else next(waiting, "")
    left = open_questions(working, model)
    listed = [question.id for question in in_order(working.questions.values())]
    later = dropwhile(lambda key: key != chosen.get("saved"), listed)
    upcoming = [*(key for key in later if key in left), *left, *listed, ""]
    return _last_settings(working, model) | {
        "model": model,
        "question": chosen.get("question") or upcoming[0],
        "date": chosen.get("date") or datetime.date.today().isoformat(),
    }


def _last_settings(working: WorkingCopy, model: str) -> dict[str, str]:
    pasted = [a for a in working.magazine.answers if a.model == model and a.source == "pasted"]
    return _settings(pasted[-1]) if pasted else {}


def _settings(answer: Answer) -> dict[str, str]:
    return {"product": answer.product or "", "web_search": "on" if answer.web_search else "off"}


def _render(
    working: WorkingCopy, form: Mapping[str, str], problem: str = "", present: Answer | None = None
) -> str:
    model = form.get("model", "")
    question = working.questions.get(form.get("question", ""))
    answers = {key.question: c.answer for key, c in working.cells.items() if key.model == model}
    return render_template(
        "paste.html",
        page="paste",
        form=form,
        last_product=_last_settings(working, model).get("product", ""),
        models=working.models.values(),
        questions=in_order(working.questions.values()),
        policy=working.policy,
        answers=answers,
        expected=sum(key.model == model for key in working.expected),
        target=question and target(working, model, question),
        saved=working.questions.get(request.args.get("saved", "")),
        withdrawn=working.questions.get(request.args.get("withdrawn", "")),
        problem=problem,
        present=present,
        name_characters=NAME_CHARACTERS,
    )
