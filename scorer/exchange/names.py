"""Models and questions as a file spells them."""

from collections import Counter
from functools import cached_property

from scorer.errors import AxyError
from scorer.exchange.merging import Outcome
from scorer.magazine.documents import Model
from scorer.magazine.folder import Magazine
from scorer.magazine.records import CellKey
from scorer.magazine.text import nfc, slug
from scorer.tables.values import plain


class Names:
    """Finds models and questions as a source spells them, and remembers each spelling."""

    def __init__(self, magazine: Magazine, outcome: Outcome) -> None:
        self.magazine, self.outcome = magazine, outcome
        self._models: dict[str, Model] = {}

    def known_model(self, name: str) -> Model | None:
        """By id or name, whatever its case or the width of its letters."""
        if name not in self._models:
            models = self.magazine.models
            by_name = {slug(plain(model.name)): model for model in models.values()}
            if not (model := models.get(slug(name)) or by_name.get(slug(plain(name)))):
                return None
            if nfc(name) != model.name:
                self.outcome.note(f"'{name}' was taken as the model '{model.name}'.")
            self._models[name] = model
        return self._models[name]

    def question_id(self, name: str) -> str | None:
        """By id, or else by the prompt itself."""
        return slug(name) if slug(name) in self.magazine.questions else self._prompts.get(name)

    @cached_property
    def _prompts(self) -> dict[str, str]:
        questions = self.magazine.questions.values()
        counts = Counter(question.prompt.strip() for question in questions)
        return {q.prompt.strip(): q.id for q in questions if counts[q.prompt.strip()] == 1}

    def key(self, place: str, model: str, question: str) -> CellKey:
        try:
            found = self.known_model(model) or self.magazine.model(model)
            return CellKey(
                found.id, self.question_id(question) or self.magazine.question(question[:200]).id
            )
        except AxyError as error:
            raise AxyError(f"{place}: {error}") from None
