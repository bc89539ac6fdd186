"""The questions that a person should check: doubtful or old references, and poor questions."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from operator import itemgetter
from statistics import fmean, pstdev
from typing import Literal, NamedTuple

from scorer.editorial.draft import Draft
from scorer.editorial.review_cells import figures_against
from scorer.figures import Figure, states
from scorer.magazine.cell import Cell
from scorer.magazine.documents import Question
from scorer.magazine.records import CellKey
from scorer.results.summary import Results
from scorer.rounding import half_up
from scorer.stats.discrimination import rest_scores

Flag = Literal["reference", "against_board", "giveaway", "separates_nobody", "unsolved", "outdated"]
FEWEST_MODELS = 4
STRONG_SHARE = 1 / 3  # of the models, and at least three
AGREEING_SHARE, DISSENTING_SHARE = 0.6, 0.25  # of the strong models
LEAST_SPREAD, GIVEAWAY_MEAN = 6, 90  # points
AGAINST_BOARD = -0.3  # a correlation
WRONG_RATIO = 0.25  # on the first axis
_STATUTE = re.compile(r"(.*?(?:법|법률|령|규칙|규정|고시))」?\s*(?:제\s*\d|\(|별표|부칙|$)")


class Doubt(NamedTuple):
    weight: float
    """A question's weights add up to its place in the list."""
    evidence: str


@dataclass(frozen=True)
class QuestionReview:
    question: Question
    flags: dict[Flag, str]
    """Each with its evidence."""
    difficulty: float | None
    """The share of the points that the models lost."""
    discrimination: float | None
    """The correlation of its points with the models' points on the other questions."""
    suspicion: float


def review_questions(draft: Draft, results: Results) -> list[QuestionReview]:
    """Every scored question, the most suspect first. `results` are of `draft.with_private`."""
    models, ids = list(results.snapshot.models), results.board("all").questions
    table = [[results.cells[CellKey(model, key)].points for key in ids] for model in models]
    found = []
    for key, rest in zip(ids, rest_scores(table, len(ids)), strict=True):
        best_first = [CellKey(models[row], key) for row in rest.order]
        answered = [cell for cell in best_first if cell in draft.working.cells]
        question = results.snapshot.questions[key]
        found.append(_review(draft, results, question, answered, rest.correlation))
    return sorted(found, key=lambda review: -review.suspicion)


def _review(
    draft: Draft,
    results: Results,
    question: Question,
    answered: list[CellKey],
    correlation: float | None,
) -> QuestionReview:
    """`answered` runs from the best model on the other questions to the worst."""
    points = [value for key in answered if (value := results.cells[key].points) is not None]
    strong = answered[: max(3, round(len(answered) * STRONG_SHARE))]
    doubts: dict[Flag, Doubt | None] = {
        "reference": _reference_doubt([draft.working.cells[key] for key in strong], results),
        **_sorting_doubts(points, correlation),
        "unsolved": _unsolved(strong, results) if len(points) >= FEWEST_MODELS else None,
    }
    if question.valid_on and question.valid_on.year < results.snapshot.manifest.date.year:
        doubts["outdated"] = Doubt(0.1, f"the reference was last checked on {question.valid_on}")
    return QuestionReview(
        question,
        flags={flag: doubt.evidence for flag, doubt in doubts.items() if doubt},
        difficulty=round(1 - fmean(points) / 100, 6) if points else None,
        discrimination=correlation,
        suspicion=sum(doubt.weight for doubt in doubts.values() if doubt),
    )


def _sorting_doubts(points: list[float], correlation: float | None) -> dict[Flag, Doubt]:
    """Whether the question fails to tell the models apart, or sorts them the wrong way round."""
    if len(points) < FEWEST_MODELS:
        return {}
    mean, spread = fmean(points), pstdev(points)
    if spread < LEAST_SPREAD or mean >= 100 - LEAST_SPREAD:
        flag: Flag = "giveaway" if mean >= GIVEAWAY_MEAN else "separates_nobody"
        evidence = f"the models average {half_up(mean, '.0f')} points, and hardly differ"
        return {flag: Doubt(1 - (spread + mean / 2) / 100, evidence)}
    if correlation is not None and correlation <= AGAINST_BOARD:
        evidence = "the models that do better elsewhere do worse here"
        return {"against_board": Doubt(1 - correlation, evidence)}
    return {}


def _unsolved(strong: list[CellKey], results: Results) -> Doubt | None:
    """A reference that is wrong in its words, and not in a figure, shows only in the grades."""
    ratios = [axes[0].ratio for key in strong if (axes := results.cells[key].axes)]
    if len(ratios) < len(strong) or max(ratios) > WRONG_RATIO:
        return None
    return Doubt(1, f"the {len(strong)} strongest models are all graded wrong; check the reference")


def _reference_doubt(strong: list[Cell], results: Results) -> Doubt | None:
    """What most of the strong models agree on against the reference or the facts."""
    if not strong:
        return None
    question, verdicts = strong[0].question, results.snapshot.verdicts
    marks = (verdicts[cell.key].facts for cell in strong if cell.key in verdicts)
    counts = Counter((at, fact.mark) for facts in marks for at, fact in enumerate(facts))
    agreed = [
        (counts[at, "wrong"], f"are marked wrong on '{fact}'")
        for at, fact in enumerate(question.facts)
        if counts[at, "stated"] <= DISSENTING_SHARE * len(strong)
    ]
    count, what = max([*_figure_disputes(strong), *agreed], key=itemgetter(0), default=(0, ""))
    if count < max(2, AGREEING_SHARE * len(strong)):
        return None
    lost = fmean(1 - (results.cells[cell.key].points or 0) / 100 for cell in strong)
    evidence = f"{count} of the {len(strong)} strongest models {what}"
    return Doubt(3 + count / len(strong) + lost, evidence)


def _figure_disputes(strong: list[Cell]) -> Iterator[tuple[int, str]]:
    """A reference gives figures in passing, so only a required one disputes it, if any is."""
    question = strong[0].question
    facts = "\n".join(question.facts)
    required = figures_against(strong[0], facts, "").missed
    for text in (facts, question.reference):
        for count, rival, figure in _rival_figures(strong, text):
            if text == facts or not required or any(states(rival, each) for each in required):
                yield count, f"give {rival.text}, and not the reference's {figure.text}"


def _rival_figures(strong: list[Cell], text: str) -> Iterator[tuple[int, Figure, Figure]]:
    """How many give which figure in place of one of the text's that hardly any of them gives."""
    wanted = figures_against(strong[0], text, "").missed
    matches = [figures_against(cell, text, cell.answer.text) for cell in strong if wanted]
    for figure in wanted:
        instead = [
            [own for own in match.others if (own.kind, own.unit) == (figure.kind, figure.unit)]
            for match in matches
            if figure in match.missed
        ]
        if len(strong) - len(instead) <= DISSENTING_SHARE * len(strong):
            for rival in chain.from_iterable(instead):
                agreeing = sum(any(states(own, rival) for own in figures) for figures in instead)
                yield agreeing, rival, figure


def by_statute(questions: list[Question]) -> dict[str, list[str]]:
    """Questions by each statute among their sources, so that one amendment finds them all."""
    found: dict[str, dict[str, None]] = defaultdict(dict)
    for question in questions:
        matches = (_STATUTE.match(source.title) for source in question.sources)
        for statute in [match[1].strip("「」 ") for match in matches if match] or ["(no statute)"]:
            found[statute][question.name] = None
    return {statute: list(names) for statute, names in sorted(found.items())}
