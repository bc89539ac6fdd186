"""An answer in its conversation, and the hashes of what a judge sees of it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

from scorer.magazine.connection import JudgeSettings
from scorer.magazine.documents import Question
from scorer.magazine.policy import Policy
from scorer.magazine.records import Answer, CellKey, Grade
from scorer.magazine.text import fingerprint, sha256

PAIRWISE_RUBRIC = "pairwise"


def thread(question: Question, questions: Mapping[str, Question]) -> list[Question]:
    """The turns that lead to a question, ending with itself."""
    turns = [question]
    while (earlier := turns[0].follows or "") in questions and len(turns) <= len(questions):
        turns.insert(0, questions[earlier])
    return turns


def is_vision(question: Question, questions: Mapping[str, Question], policy: Policy) -> bool:
    """Whether only a model that reads images can take this question."""
    shows_images = any(turn.images for turn in thread(question, questions))
    return shows_images or policy.category(question.category).vision


def fits(grade: Grade, policy: Policy) -> bool:
    """Whether a grade gives every axis one of its levels."""
    return grade.levels.keys() == policy.axes.keys() and all(
        level <= len(policy.axes[axis].grading_levels) for axis, level in grade.levels.items()
    )


@dataclass(frozen=True)
class Cell:
    question: Question
    answer: Answer
    previous: "Cell | None" = None

    @property
    def key(self) -> CellKey:
        return self.answer.key

    @property
    def earlier(self) -> list["Cell"]:
        """The turns before this one, first to last."""
        return [*self.previous.earlier, self.previous] if self.previous else []

    @property
    def prompts(self) -> str:
        """Everything that the conversation asks, up to this turn."""
        return "\n".join(turn.question.prompt for turn in (*self.earlier, self))

    @cached_property
    def answer_hash(self) -> str:
        before = self.previous.answer_hash if self.previous else ""
        return sha256(f"{before}|{self.answer.blocked:d}|{self.answer.text}".encode())[:16]

    @property
    def question_hash(self) -> str:
        turns = "|".join(turn.question.prompt_hash for turn in (*self.earlier, self))
        return sha256(f"{turns}|{self.question.reference_hash}".encode())[:16]


def previous_turn(cells: Mapping[CellKey, Cell], model: str, question: Question) -> Cell | None:
    """The model's answer to the question that this one follows."""
    return cells.get(CellKey(model, question.follows)) if question.follows else None


def asked_hash(question: Question, previous: Cell | None) -> str:
    """A hash of the conversation that a model is sent."""
    before = (
        [asked_hash(previous.question, previous.previous), previous.answer_hash] if previous else []
    )
    return fingerprint(question.prompt_hash, *before)


def prompts_hash(question: Question, questions: Mapping[str, Question]) -> str:
    """A hash of a question's prompt and of those that lead to it."""
    return fingerprint(*(turn.prompt_hash for turn in thread(question, questions)))


def rubric_of(judge: JudgeSettings) -> str | None:
    """The rubric that a judge is prompted with; a person and a fitted judge have none."""
    return None if judge.kind == "manual" or judge.is_fitted else judge.rubric


def judge_hash(judge: JudgeSettings, rubric_source: Callable[[str], str]) -> str:
    rubric = rubric_of(judge)
    return fingerprint(judge.settings(), rubric and rubric_source(rubric))


def link_cells(
    answers: Mapping[CellKey, Answer], questions: Mapping[str, Question]
) -> dict[CellKey, Cell]:
    """Each answer with its earlier turns. One whose earlier turn is missing stands alone."""
    depth = {key: len(thread(question, questions)) for key, question in questions.items()}
    cells: dict[CellKey, Cell] = {}
    for key in sorted(answers, key=lambda key: depth[key.question]):
        question = questions[key.question]
        cells[key] = Cell(question, answers[key], previous_turn(cells, key.model, question))
    return dict(sorted(cells.items()))
