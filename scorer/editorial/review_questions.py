"""The questions that a person should check: doubtful or old references, and poor questions."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import fmean, pstdev
from typing import Literal

from scorer.editorial.draft import Draft
from scorer.editorial.review_cells import key_figures
from scorer.figures import states
from scorer.magazine.documents import Question
from scorer.magazine.records import CellKey
from scorer.results.summary import Results
from scorer.rounding import half_up
from scorer.stats.discrimination import rest_scores

Flag = Literal["reference", "against_board", "giveaway", "separates_nobody", "outdated"]
FEWEST_MODELS = 4
STRONG_SHARE = 1 / 3  # of the models, and at least three
AGREEING_SHARE, DISSENTING_SHARE = 0.6, 0.25  # of the strong models
LEAST_SPREAD, GIVEAWAY_MEAN = 6, 90  # points
AGAINST_BOARD = -0.3
_STATUTE = re.compile(r"(.*?(?:법|법률|령|규칙|규정|고시))」?\s*(?:제\s*\d|\(|별표|부칙|$)")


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
    for column, (key, rest) in enumerate(zip(ids, rest_scores(table, len(ids)), strict=True)):
        points = {
            models[row]: value for row in rest.order if (value := table[row][column]) is not None
        }
        found.append(_review(draft, results, key, points, rest.correlation))
    return sorted(found, key=lambda review: -review.suspicion)


def _review(
    draft: Draft, results: Results, key: str, points: dict[str, float], correlation: float | None
) -> QuestionReview:
    """`points` are by model, from the best on the other questions to the worst."""
    question, year = results.snapshot.questions[key], results.snapshot.manifest.date.year
    flags: dict[Flag, str] = {}
    suspicion, mean = 0.0, fmean(points.values()) if points else 0.0
    strong = list(points)[: max(3, round(len(points) * STRONG_SHARE))]
    doubts = _against_reference(draft, results, [CellKey(model, key) for model in strong])
    if doubt := max(doubts, default=None):
        flags["reference"] = f"{doubt[0]} of the {len(strong)} strongest models {doubt[1]}"
        suspicion += 3 + doubt[0] / len(strong) + 1 - fmean(points[m] for m in strong) / 100
    if len(points) >= FEWEST_MODELS:
        if (spread := pstdev(points.values())) < LEAST_SPREAD or mean >= 100 - LEAST_SPREAD:
            flag: Flag = "giveaway" if mean >= GIVEAWAY_MEAN else "separates_nobody"
            flags[flag] = f"the models average {half_up(mean, '.0f')} points, and hardly differ"
            suspicion += 1 - spread / 100
        elif correlation is not None and correlation <= AGAINST_BOARD:
            flags["against_board"] = "the models that do better elsewhere do worse here"
            suspicion += 1 - correlation
    if question.valid_on and question.valid_on.year < year:
        flags["outdated"] = f"the reference was last checked on {question.valid_on}"
        suspicion += 0.1
    difficulty = round(1 - mean / 100, 6) if points else None
    return QuestionReview(question, flags, difficulty, correlation, suspicion)


def _against_reference(
    draft: Draft, results: Results, strong: list[CellKey]
) -> Iterator[tuple[int, str]]:
    """What most of the strong models agree on against the reference, and how many do."""
    enough = max(2, AGREEING_SHARE * len(strong))
    cells = [draft.working.cells[key] for key in strong]
    wanted = key_figures(cells[0], "").missed if cells else ()
    matches = [key_figures(cell) for cell in cells] if wanted else []
    for figure in wanted:
        instead = [
            [own for own in match.others if (own.kind, own.unit) == (figure.kind, figure.unit)]
            for match in matches
            if figure in match.missed
        ]
        if len(strong) - len(instead) > DISSENTING_SHARE * len(strong):
            continue
        for rival in (own for figures in instead for own in figures):
            agreeing = sum(any(states(own, rival) for own in figures) for figures in instead)
            if agreeing >= enough:
                yield agreeing, f"give {rival.text}, and not the reference's {figure.text}"
    marks = (results.snapshot.verdicts[key].facts for key in strong)
    wrong = Counter(at for facts in marks for at, fact in enumerate(facts) if fact.mark == "wrong")
    for at, count in wrong.items():
        if count >= enough:
            yield count, f"are marked wrong on: {cells[0].question.facts[at]}"


def by_statute(questions: list[Question]) -> dict[str, list[str]]:
    """Questions by each statute among their sources, so that one amendment finds them all."""
    found: dict[str, dict[str, None]] = defaultdict(dict)
    for question in questions:
        matches = (_STATUTE.match(source.title) for source in question.sources)
        for statute in [match[1].strip("「」 ") for match in matches if match] or ["(no statute)"]:
            found[statute][question.name] = None
    return {statute: list(names) for statute, names in sorted(found.items())}
