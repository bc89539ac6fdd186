"""Whether a recorded answer is still to the present prompt, and by the present model."""

from functools import cached_property
from typing import Literal

from scorer.magazine.cell import Cell, asked_hash, prompts_hash
from scorer.magazine.documents import Model
from scorer.magazine.folder import Magazine
from scorer.magazine.records import Answer
from scorer.magazine.snapshot import Manifest
from scorer.models.finish_reasons import is_no_answer
from scorer.models.gguf.files import weights_hash
from scorer.models.http.endpoint import max_tokens

# Why a recorded answer no longer counts.
Lapse = Literal["prompt", "contestant", "max_tokens", "unfinished"]


class Lapses:
    """Only this decides whether an answer has lapsed."""

    def __init__(self, magazine: Magazine, released: list[Manifest]) -> None:
        self._magazine, self._released = magazine, released
        questions = magazine.questions
        self._prompts = {key: prompts_hash(own, questions) for key, own in questions.items()}
        self._weights: dict[str, str | None] = {}

    def cause(self, answer: Answer, previous: Cell | None) -> Lapse | None:
        """None for an answer that counts. `previous` is the turn before it."""
        model = self._magazine.models[answer.model]
        question = self._magazine.questions[answer.question]
        if answer.source != "asked":
            if self._was_brought_for_this_prompt(answer):
                return None
        elif is_no_answer(answer.text, answer.finish_reason) and not answer.blocked:
            return "unfinished"  # Version 0.1.0 stored such a reply as an answer.
        elif model.kind != "manual":  # A model that has turned manual keeps its answers.
            if not (self._was_asked_of(answer, model) and self._has_same_weights(answer, model)):
                return "contestant"
            if answer.cut_off and self._has_more_room(answer, model):
                return "max_tokens"
        return None if answer.asked == asked_hash(question, previous) else "prompt"

    def _was_brought_for_this_prompt(self, answer: Answer) -> bool:
        """For a pasted or imported answer."""
        prompts = self._prompts[answer.question]
        if answer.asked == prompts:
            return True
        if manifest := self._released_in(answer):
            return manifest.prompts_hashes[answer.question] == prompts
        return not answer.asked and answer == self._newest[answer.place]

    def _has_same_weights(self, answer: Answer, model: Model) -> bool:
        if model.id not in self._weights:
            self._weights[model.id] = weights_hash(model, self._magazine.root)
        now = self._weights[model.id]
        return now is None or answer.provenance.get("model_sha256", now) == now

    def _was_asked_of(self, answer: Answer, model: Model) -> bool:
        if answer.contestant:
            return answer.contestant == model.contestant
        # Version 0.1.0 did not store whom it asked, so go by the episode or the served model.
        if then := self._model_as_released(answer):
            return then.disclosed().contestant == self._disclosed[model.id]
        if served := answer.provenance.get("served_model"):
            # A vendor that calls the model as its file does would have done so before.
            name = (model.model or "").rpartition("/")[2].partition(":")[0].lower()
            if name in self._last_served[model.id].lower() and name not in served.lower():
                return False
        return self._first_contestants.get(model.id, model.contestant) == model.contestant

    def _has_more_room(self, answer: Answer, model: Model) -> bool:
        limit = answer.max_tokens
        if not answer.contestant and (then := self._model_as_released(answer)):
            limit = max_tokens(model.replace(max_tokens=then.max_tokens), None)
        return limit is not None and limit < max_tokens(model, None)

    def _model_as_released(self, answer: Answer) -> Model | None:
        """The connection that an episode gave for the answer's model, if it gave one."""
        models = manifest.models if (manifest := self._released_in(answer)) else ()
        return next((m for m in models if m.id == answer.model and m.kind != "manual"), None)

    def _released_in(self, answer: Answer) -> Manifest | None:
        latest_first = reversed(self._released)
        return next((m for m in latest_first if m.answers.get(answer.place) == answer.digest), None)

    @cached_property
    def _answers(self) -> list[Answer]:
        return [answer for answer in self._magazine.answers if not answer.failure]

    @cached_property
    def _newest(self) -> dict[str, Answer]:
        return {answer.place: answer for answer in self._answers}

    @cached_property
    def _disclosed(self) -> dict[str, str]:
        return {key: model.disclosed().contestant for key, model in self._magazine.models.items()}

    @cached_property
    def _first_contestants(self) -> dict[str, str]:
        return {a.model: a.contestant for a in reversed(self._answers) if a.contestant}

    @cached_property
    def _last_served(self) -> dict[str, str]:
        return {a.model: name for a in self._answers if (name := a.provenance.get("served_model"))}
