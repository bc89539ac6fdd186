"""A magazine over time: what is new in an episode, what stayed the same, and why a score moved."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Literal, get_args

from scorer.magazine.policy import View
from scorer.magazine.records import CellKey, Verdict
from scorer.magazine.snapshot import Override
from scorer.results.boards import Board, Row, row_of
from scorer.results.summary import Results

Cause = Literal["questions", "weights", "answers", "grades", "correction"]


@dataclass(frozen=True)
class Move:
    """A model's score in one view, in two snapshots."""

    before: Results
    view: View
    old: Row
    new: Row
    causes: tuple[Cause, ...]


class History:
    def __init__(self, revisions: Iterable[Results]) -> None:
        """Every revision of every episode, oldest first."""
        self.revisions: dict[int, list[Results]] = defaultdict(list)
        """By the episode's number."""
        for results in revisions:
            self.revisions[_number(results)].append(results)
        self.episodes = {number: own[-1] for number, own in self.revisions.items()}
        """Each episode's last revision, by its number."""

    @cached_property
    def appearances(self) -> dict[str, list[Results]]:
        """By model, the episodes that have it."""
        found = defaultdict(list)
        for results in self.episodes.values():
            for model in results.snapshot.models:
                found[model].append(results)
        return dict(found)

    def debuts(self, results: Results) -> list[str]:
        """The models that no earlier episode has."""
        firsts = {model: _number(self.appearances[model][0]) for model in results.snapshot.models}
        return [model for model, first in firsts.items() if first == _number(results)]

    def unchanged_until(self, results: Results, keys: Iterable[CellKey | str]) -> int:
        """The number of the last released episode up to which all of these stay as they are.

        A question's id stands for its cells, leaving aside the models that come and go.
        """
        number = _number(results)
        until = self._unchanged_until[number]
        return min((until.get(key, number) for key in keys), default=number)

    @cached_property
    def _unchanged_until(self) -> dict[int, dict[CellKey | str, int]]:
        until: dict[int, dict[CellKey | str, int]] = defaultdict(dict)
        released = [r for r in self.episodes.values() if not r.snapshot.manifest.draft]
        for before, after in reversed(list(pairwise(released))):
            cells = same_cells(before, after)
            staying = len(before.snapshot.models.keys() & after.snapshot.models.keys())
            counts = Counter(key.question for key in cells)
            same: list[CellKey | str] = [*cells, *(q for q, n in counts.items() if n == staying)]
            later, number = until[_number(after)], _number(after)
            until[_number(before)] = {key: later.get(key, number) for key in same}
        return until

    def last_before(self, results: Results, model: str) -> Results | None:
        """The last earlier episode that has the model."""
        earlier = [r for r in self.appearances.get(model, ()) if _number(r) < _number(results)]
        return earlier[-1] if earlier else None

    def with_retired(self, results: Results, model: str) -> Results | None:
        """The episode as if a model that has left were still in it, for comparing with it.

        It brings the grades that the same judge gave it on the same questions and axes.
        """
        new = results.snapshot
        if model in new.models or not (last := self.last_before(results, model)):
            return None
        old, current = last.snapshot, set(map(_graded_under, new.verdicts.values()))
        verdicts = {
            key: verdict
            for key, verdict in old.verdicts.items()
            if key.model == model and _graded_under(verdict) in current
        }
        manifest = new.manifest.replace(
            models=(*new.manifest.models, old.models[model]),
            overrides=(
                *new.manifest.overrides,
                *(o for o in old.manifest.overrides if o.key in verdicts),
            ),
        )
        answers = {**new.answers, **{key: old.answers[key] for key in verdicts}}
        return Results(
            replace(new, manifest=manifest, answers=answers, verdicts={**new.verdicts, **verdicts})
        )

    def reason(self, override: Override) -> str:
        """Its own, or else that of the correction that made it."""
        manifests = (r.snapshot.manifest for own in self.revisions.values() for r in own[1:])
        made = (m.correction.reason for m in manifests if m.correction and override in m.overrides)
        return override.reason or next(made, "")

    def move(self, before: Results, after: Results, model: str, view: View) -> Move | None:
        """None unless the model has a score in both, and they differ."""
        boards = before.board(view), after.board(view)
        old, new = (row_of(board, model) for board in boards)
        if not (old and new) or None in (old.score, new.score) or old.score == new.score:
            return None
        found = set(self._causes(before, after, model, *boards))
        return Move(before, view, old, new, tuple(c for c in get_args(Cause) if c in found))

    def _causes(
        self, before: Results, after: Results, model: str, old: Board, new: Board
    ) -> Iterator[Cause]:
        if old.questions != new.questions:
            yield "questions"
        for question in set(old.questions).intersection(new.questions):
            key = CellKey(model, question)
            was, now = before.cells[key], after.cells[key]
            if was == now:
                continue
            weights = [[axis.weight for axis in cell.axes] for cell in (was, now)]
            if all(weights) and weights[0] != weights[1]:
                yield "weights"
            levels = [
                (cell.state, cell.refusal, {a.axis: a.level for a in cell.axes})
                for cell in (was, now)
            ]
            asked = [side.snapshot.questions[question].prompt_hash for side in (before, after)]
            if levels[0] == levels[1]:
                yield "weights"
            elif self._was_corrected(key, before, after):
                yield "correction"
            elif asked[0] != asked[1]:
                yield "questions"
            elif before.snapshot.answers.get(key) != after.snapshot.answers.get(key):
                yield "answers"
            else:
                yield "grades"

    def _was_corrected(self, key: CellKey, *sides: Results) -> bool:
        own = [self.revisions[_number(side)] for side in sides]
        return any(revisions[0].cells[key] != revisions[-1].cells[key] for revisions in own)


def same_cells(before: Results, after: Results) -> list[CellKey]:
    """The cells whose question, answers, verdicts and points are the same in both."""
    old, new = before.snapshot, after.snapshot
    if old.policy.axes != new.policy.axes:
        return []
    questions = {
        key for key, question in old.questions.items() if new.questions.get(key) == question
    }
    models = {
        key for key, m in old.models.items() if key in new.models and new.models[key].name == m.name
    }
    differing = {str(o.key) for o in {*old.manifest.overrides} ^ {*new.manifest.overrides}}
    for listing in ("answers", "verdicts", "second_verdicts"):
        was, now = (getattr(side.manifest, listing).items() for side in (old, new))
        differing.update(place.partition("#")[0] for place, _ in was ^ now)
    return [
        key
        for key, cell in before.cells.items()
        if key.model in models
        and key.question in questions
        and str(key) not in differing
        and after.cells[key] == cell
    ]


def _graded_under(verdict: Verdict) -> tuple[str, ...]:
    basis = verdict.basis
    return verdict.question, verdict.judge, basis.question, basis.axes, basis.judge


def _number(results: Results) -> int:
    return results.snapshot.manifest.number
