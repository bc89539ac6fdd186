"""What is in force in the working folder, and what is missing, stale or failed."""

from collections import defaultdict
from collections.abc import Container
from dataclasses import dataclass, field
from functools import cached_property

from scorer.editorial.lapsing import Lapse, Lapses
from scorer.judges.judge import Judge
from scorer.judges.kinds import open_judge
from scorer.magazine import episodes
from scorer.magazine.cell import Cell, fits, is_vision, previous_turn, thread
from scorer.magazine.folder import Magazine
from scorer.magazine.records import Answer, Basis, CellKey, Grade, Verdict
from scorer.magazine.snapshot import Manifest


@dataclass
class Verdicts:
    """One judge's verdicts. Each cell to be judged is in exactly one of these."""

    current: dict[CellKey, Verdict] = field(default_factory=dict)
    failed: dict[CellKey, Verdict] = field(default_factory=dict)
    stale: dict[CellKey, Verdict] = field(default_factory=dict)
    missing: list[CellKey] = field(default_factory=list)

    @property
    def unfinished(self) -> list[CellKey]:
        return [*self.stale, *self.missing, *self.failed]


class WorkingCopy:
    """The magazine as it stood when this was made. Private questions are included."""

    def __init__(self, magazine: Magazine, retired: Container[str] = ()) -> None:
        """`retired` names models to include although they are not active."""
        self.magazine = magazine
        self.policy = magazine.policy
        self.models = {key: m for key, m in magazine.models.items() if m.active or key in retired}
        self.questions = {
            key: question
            for key, question in magazine.questions.items()
            if not self.policy.category(question.category).upcoming
        }
        self._axes = self.policy.axis_wording()
        self._judges: dict[str, Judge] = {}

    @cached_property
    def expected(self) -> list[CellKey]:
        """Every cell that should have an answer, each turn after the one that it follows."""
        turns = sorted(self.questions.values(), key=lambda q: len(thread(q, self.questions)))
        needs_vision = {
            question.id for question in turns if is_vision(question, self.questions, self.policy)
        }
        return [
            CellKey(model.id, question.id)
            for question in turns
            for model in self.models.values()
            if model.vision or question.id not in needs_vision
        ]

    @cached_property
    def _recorded(self) -> dict[CellKey, list[Answer]]:
        recorded = defaultdict(list)
        for answer in self.magazine.answers:
            recorded[answer.key].append(answer)
        return dict(recorded)

    @cached_property
    def cells(self) -> dict[CellKey, Cell]:
        """The answers in force, in their conversations."""
        cells: dict[CellKey, Cell] = {}
        for key in self.expected:
            question = self.questions[key.question]
            previous = previous_turn(cells, key.model, question)
            if answer := self.in_force(key, previous).get(0):
                cells[key] = Cell(question, answer, previous)
        return dict(sorted(cells.items()))

    @cached_property
    def repeats(self) -> list[Answer]:
        return [
            answer
            for key, cell in self.cells.items()
            if len(self._recorded[key]) > 1
            for repeat, answer in sorted(self.in_force(key, cell.previous).items())
            if repeat
        ]

    @cached_property
    def failed_answers(self) -> dict[CellKey, Answer]:
        """The last failure of each cell that has no answer."""
        last = {key: self._recorded[key][-1] for key in self.expected if key in self._recorded}
        return {key: a for key, a in last.items() if a.failure and key not in self.cells}

    @cached_property
    def lapsed(self) -> dict[CellKey, tuple[Answer, Lapse]]:
        """Each cell that had an answer and has none in force: its last one, and the cause."""
        found = {}
        for key in self.expected:
            if key not in self.cells and (answer := self.newest(key).get(0)):
                previous = previous_turn(self.cells, key.model, self.questions[key.question])
                found[key] = answer, self._lapses.cause(answer, previous) or "prompt"
        return found

    @cached_property
    def held_back(self) -> list[CellKey]:
        """Cells whose pasted or imported answer was given to another prompt."""
        return sorted(key for key, (answer, _) in self.lapsed.items() if answer.source != "asked")

    def newest(self, key: CellKey) -> dict[int, Answer]:
        """A cell's last answer of each repeat, in force or not."""
        return {a.repeat: a for a in self._recorded.get(key, ()) if not a.failure}

    def in_force(self, key: CellKey, previous: Cell | None) -> dict[int, Answer]:
        """The last answer of each repeat that has not lapsed, so undoing an edit costs nothing."""
        return {
            answer.repeat: answer
            for answer in self._recorded.get(key, ())
            if not (answer.failure or self._lapses.cause(answer, previous))
        }

    @cached_property
    def released(self) -> list[Manifest]:
        return episodes.manifests(self.magazine)

    @cached_property
    def _lapses(self) -> Lapses:
        return Lapses(self.magazine, self.released)

    @cached_property
    def judged_cells(self) -> dict[CellKey, Cell]:
        """The cells that take a verdict: all but those of demonstration corners."""
        scored = {key for key, q in self.questions.items() if self.policy.is_scored(q.category)}
        return {key: cell for key, cell in self.cells.items() if key.question in scored}

    def judge(self, judge_id: str) -> Judge:
        if judge_id not in self._judges:
            settings = self.policy.judge(judge_id)
            self._judges[judge_id] = open_judge(settings, self.policy.axes, self.magazine.root)
        return self._judges[judge_id]

    def basis(self, cell: Cell, judge_id: str) -> Basis:
        return Basis(
            question=cell.question_hash,
            answer=cell.answer_hash,
            axes=self._axes,
            judge=self.judge(judge_id).identity.settings,
        )

    def verdict(self, cell: Cell, judge_id: str, grade: Grade | None, **details: object) -> Verdict:
        """A verdict on a cell as it stands. Without a grade, `details` gives the failure."""
        return Verdict.model_validate(
            cell.key._asdict()
            | {"judge": judge_id, "basis": self.basis(cell, judge_id)}
            | ({key: getattr(grade, key) for key in Grade.model_fields} if grade else {})
            | details
        )

    def verdicts(self, judge_id: str) -> Verdicts:
        """The last verdict on each cell as it now is, so undoing an edit costs nothing.

        Only this decides what is stale: a verdict on another question, answer or axes, or by a
        judge with other settings, another rubric or another GGUF file.
        """
        identity = self.judge(judge_id).identity
        recorded: dict[CellKey, list[Verdict]] = defaultdict(list)
        for verdict in self.magazine.verdicts(judge_id):
            if verdict.withdrawn:
                recorded[verdict.key].clear()
            else:
                recorded[verdict.key].append(verdict)
        found = Verdicts()
        for key, cell in self.judged_cells.items():
            given = recorded.get(key, [])
            now = (cell.question_hash, cell.answer_hash, self._axes) if given else None
            fresh = [
                v
                for v in given
                if (v.basis.question, v.basis.answer, v.basis.axes) == now and identity.gave(v)
            ]
            if graded := [v for v in fresh if not v.failure and fits(v, self.policy)]:
                found.current[key] = graded[-1]
            elif fresh and fresh[-1].failure:
                found.failed[key] = fresh[-1]
            elif graded := [v for v in given if not v.failure]:
                found.stale[key] = graded[-1]
            else:
                found.missing.append(key)
        return found
