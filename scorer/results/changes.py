"""What a correction moved: the difference between two revisions of an episode."""

from dataclasses import dataclass
from functools import cached_property

from scorer.magazine.documents import Question
from scorer.magazine.policy import View
from scorer.magazine.records import CellKey
from scorer.results.boards import Row
from scorer.results.points import CellResult
from scorer.results.summary import Results


@dataclass(frozen=True)
class QuestionChange:
    question: str
    key: str
    old: object
    new: object


@dataclass(frozen=True)
class CellChange:
    key: CellKey
    old: CellResult
    new: CellResult
    answer_changed: bool


@dataclass(frozen=True)
class RowChange:
    view: View
    category: str | None
    old: Row
    new: Row


@dataclass(frozen=True)
class Changes:
    """A revision has the policy, models and questions of the one before it."""

    before: Results
    after: Results

    @cached_property
    def questions(self) -> list[QuestionChange]:
        changes = []
        for key, question in self.after.snapshot.questions.items():
            was, now = self.before.snapshot.questions[key].data(), question.data()
            changes += [
                QuestionChange(key, field, was.get(field), now.get(field))
                for field in Question.model_fields
                if was.get(field) != now.get(field)
            ]
        return changes

    @cached_property
    def cells(self) -> list[CellChange]:
        old, new = (side.snapshot.manifest.answers for side in (self.before, self.after))
        replaced = {place for place, _ in old.items() ^ new.items()}
        changes = []
        for key, result in self.after.cells.items():
            answer_changed = str(key) in replaced and not self._is_only_confirmed(key)
            if answer_changed or self.before.cells[key] != result:
                changes.append(CellChange(key, self.before.cells[key], result, answer_changed))
        return changes

    def _is_only_confirmed(self, key: CellKey) -> bool:
        was, now = (side.snapshot.answers.get(key) for side in (self.before, self.after))
        return bool(was and now and now.confirms and now.text == was.text)

    @cached_property
    def rows(self) -> list[RowChange]:
        """Those whose score, rank or ties moved."""
        changes = []
        for board in (*self.after.boards.values(), *self.after.category_boards.values()):
            earlier = {r.model: r for r in self.before.board(board.view, board.category).rows}
            changes += [
                RowChange(board.view, board.category, earlier[row.model], row)
                for row in board.rows
                if row.model in earlier and _placing(earlier[row.model]) != _placing(row)
            ]
        return changes


def _placing(row: Row) -> object:
    return row.score, row.rank_min, row.rank_max, set(row.tied_with)
