"""The grader's own finished grades: to find, to compare by question and to reopen."""

from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from flask import Blueprint, render_template, request
from markupsafe import Markup

from scorer.judges.answer_features import among_themselves
from scorer.judges.case import Case
from scorer.magazine.records import CellKey
from scorer.magazine.text import nfc
from scorer.results.points import score_levels
from scorer.thinking import split_thinking
from site_src.desk.grading import GradeForm
from site_src.desk.highlights import FigureHighlighter
from site_src.desk.workspace import DeskState, Refused, Workspace, in_order
from site_src.markdown import plain

ODD_GAP = 20
"""In points. Two grades that are closer are never called at odds."""
ALIKE = 0.6
"""The similarity, from 0 to 1, at which two answers say much the same."""
MORE_FIGURES = 2
"""One figure more is often chance."""


class GradedAnswer(NamedTuple):
    """What the pages are handed: nothing in it names a model."""

    handle: str
    points: float
    grade: GradeForm
    text: Markup


class OddPair(NamedTuple):
    lower: CellKey
    higher: CellKey
    why: str
    """The key of its wording."""


def blueprint(workspace: Workspace) -> Blueprint:
    views = Blueprint("graded", __name__)

    @views.get("/graded")
    def page() -> str:
        """Every question with grades, and under it the answers that hold the words sought."""
        sought = " ".join(nfc(request.args.get("find", "")).casefold().split())
        with workspace.reading(other_judges=True) as state:
            cells, rows = _by_question(state), []
            for question in in_order(state.working.questions.values()):
                keys = [key for key in cells[question.id] if key in state.graded]
                asked = f"{question.name} {question.title} {question.prompt}".casefold()
                found = _holding(state, keys, sought) if sought else []
                if keys and (found or sought in asked):
                    is_odd = bool(at_odds(state, question.id))
                    rows.append((question, len(keys), len(cells[question.id]), is_odd, found))
            return render_template(
                "graded.html", page="graded", rows=rows, policy=state.policy, plain=plain
            )

    @views.get("/graded/<question_id>")
    def compare(question_id: str) -> str:
        with workspace.reading() as state:
            keys = [key for key in _by_question(state)[question_id] if key in state.graded]
            if not keys:
                raise Refused("not_found", 404)
            keys.sort(key=lambda key: (-_points(state, key), state.handles[key]))
            odd = at_odds(state, question_id)
            numbers = {key: number for number, key in enumerate(keys, 1)}
            return render_template(
                "compare.html",
                page="graded",
                question=state.working.questions[question_id],
                answers=[_graded_answer(state, key, with_figures=True) for key in keys],
                odd=sorted((numbers[lower], numbers[higher], why) for lower, higher, why in odd),
                policy=state.policy,
            )

    return views


def at_odds(state: DeskState, question_id: str) -> list[OddPair]:
    """Nothing until all of the question's answers are graded, so that it sways no first grade."""
    keys = [key for key in state.handles if key.question == question_id]
    if len(keys) < 2 or not all(key in state.graded for key in keys):
        return []
    question = state.working.questions[question_id]
    texts = [split_thinking(state.working.cells[key].answer.text)[0] for key in keys]
    compared = _compared(tuple(Case(question.prompt, text, facts=question.facts) for text in texts))
    figures = [set(match.found) for match in compared.figures]
    points = [_points(state, key) for key in keys]
    marks = [[fact.mark for fact in state.graded[key].facts] for key in keys]
    has_all_marks = [bool(each) and all(each) for each in marks]
    stated = [{n for n, mark in enumerate(each) if mark == "stated"} for each in marks]

    def why(low: int, high: int) -> str | None:
        is_marked = has_all_marks[low] and has_all_marks[high]
        if is_marked and marks[low] != marks[high]:
            return "facts" if stated[low] > stated[high] else None
        if not figures[low] >= figures[high]:
            return None
        if compared.similarity[low, high] >= ALIKE:
            return "alike"
        has_more = len(figures[low] - figures[high]) >= MORE_FIGURES
        return "figures" if has_more and not is_marked else None

    # Each answer is set against the best-scored one that it is at odds with.
    pairs, best_first = [], sorted(range(len(keys)), key=points.__getitem__)[::-1]
    for low in reversed(best_first):
        for high in best_first:
            if points[high] - points[low] < ODD_GAP:
                break
            if reason := why(low, high):
                pairs.append(OddPair(keys[low], keys[high], reason))
                break
    return pairs


_compared = lru_cache(maxsize=1024)(among_themselves)


def _holding(state: DeskState, keys: list[CellKey], sought: str) -> list[GradedAnswer]:
    answers = (_graded_answer(state, key) for key in keys)
    return [a for a in answers if sought in f"{plain(a.text)} {a.grade.reason}".casefold()]


def _by_question(state: DeskState) -> defaultdict[str, list[CellKey]]:
    cells = defaultdict(list)
    for key in sorted(state.handles, key=state.handles.__getitem__):
        cells[key.question].append(key)
    return cells


def _points(state: DeskState, key: CellKey) -> float:
    cell, verdict = state.working.cells[key], state.graded[key]
    refusal = verdict.refusal_of(cell.answer)
    return score_levels(state.policy, cell.question.category, verdict.levels, refusal).points or 0


def _graded_answer(state: DeskState, key: CellKey, with_figures: bool = False) -> GradedAnswer:
    cell = state.working.cells[key]
    text = state.answer(cell)
    if with_figures:
        text = FigureHighlighter(cell, text).in_answer(text)
    grade = GradeForm.of(state.graded[key]).blind(state.mask)
    return GradedAnswer(state.handles[key], _points(state, key), grade, text)
