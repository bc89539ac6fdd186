"""Where each of an episode's pages stands."""

from collections.abc import Mapping, Sequence
from functools import cache

from scorer.magazine import text
from scorer.magazine.documents import Question
from scorer.results.boards import Board

slug = cache(text.slug)  # Every answer's page links to its category.


class Urls:
    """An episode's addresses, from the site's root. They never change once it is released."""

    def __init__(self, episode: str, threads: Mapping[str, Sequence[Question]]) -> None:
        self.base = base = f"/episodes/{episode}"
        self.home = f"{base}/index.html"
        self.models = f"{base}/models.html"
        self.questions = f"{base}/questions.html"
        self.methodology = f"{base}/methodology.html"
        self.card = f"{base}/card.png"
        self.slide = f"{base}/board.png"
        # A thread is one page, named after its first turn.
        self._turns = {
            turn.id: f"{first}.html" if turn.id == first else f"{first}.html#q-{turn.id}"
            for first, turns in threads.items()
            for turn in turns
        }

    def board(self, board: Board) -> str:
        if board.category:
            return self.category(board.category)
        return f"{self.base}/boards/{board.view}.html"

    def category(self, category: str) -> str:
        return f"{self.base}/categories/{slug(category)}.html"

    def model(self, model: str) -> str:
        return f"{self.base}/models/{model}.html"

    def row(self, board: Board, model: str) -> str:
        return f"{self.board(board)}#row-{model}"

    def history(self, model: str) -> str:
        return f"/models/{model}.html"

    def pair(self, a: str, b: str) -> str:
        return f"{self.base}/compare/{a}/{b}.html"

    def question(self, question: str) -> str:
        return f"{self.base}/questions/{self._turns[question]}"

    def answer(self, model: str, question: str) -> str:
        return f"{self.base}/answers/{model}/{self._turns[question]}"

    def judge(self, judge: str) -> str:
        return f"{self.base}/judges/{slug(judge)}.html"
