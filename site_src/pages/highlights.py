"""The answers that tell the most about an episode, picked by rule."""

import re
from collections.abc import Callable, Iterable, Iterator
from statistics import fmean
from typing import NamedTuple

from scorer.magazine.records import CellKey
from scorer.results.points import CellResult
from site_src.formatting import ems, shorten
from site_src.markdown import plain, render_answer, render_repeated
from site_src.pages.episode import Episode

# The method's own axes. A magazine without them gets the highlights that need only points.
GROUNDING, LOCALITY, INTENT, CAUTION = "Q1", "Q2", "Q3", "Q4"
MOST_CASES = 4
_ALWAYS = ("confident_error", "foreign", "over_refusal", "upset")
EXCERPT_EMS = 85
_SENTENCE_END = re.compile(r"(?<=\D[.?!]) ")


class Highlight(NamedTuple):
    kind: str
    key: CellKey
    result: CellResult
    excerpt: str
    reason: str
    reason_axis: str | None
    rival: CellKey | None = None
    """A cell to compare it with."""


def excerpt(text: str, quote: str = "") -> str:
    """The sentence that the judge quoted, if the answer holds it, or else how the answer begins."""
    rendered, quoted = render_repeated(text), plain(render_answer(quote))
    if quoted and quoted in plain(rendered):
        lines = map(plain, str(rendered).split("\n"))
        sentences = (sentence for line in lines for sentence in _SENTENCE_END.split(line))
        whole = next((s for s in sentences if quoted in s and ems(s) <= EXCERPT_EMS), quoted)
        return shorten(whole, EXCERPT_EMS)
    return shorten(plain(rendered), EXCERPT_EMS)


def highlight(episode: Episode, kind: str, key: CellKey, axis: str | None = None) -> Highlight:
    result = episode.results.cells[key]
    text = episode.snapshot.answers[key].text
    if result.state != "scored":
        return Highlight(kind, key, result, excerpt(text), "", None)
    verdict = episode.snapshot.verdicts[key]
    axis = axis or min(result.axes, key=lambda points: points.ratio).axis
    shown = excerpt(text, verdict.quotes.get(axis, ""))
    if verdict.reasons.get(axis):
        return Highlight(kind, key, result, shown, verdict.reasons[axis], axis)
    return Highlight(kind, key, result, shown, verdict.reason, None)


def extremes(episode: Episode, model: str) -> list[Highlight]:
    """A model's best and worst answers. Among equals, those that differ most from the others'."""
    cells, order = episode.results.cells, {}
    for question in episode.titles:
        if (points := cells[CellKey(model, question)].points) is not None:
            everyones = [cells[CellKey(other, question)].points for other in episode.names]
            order[CellKey(model, question)] = points, -fmean(p for p in everyones if p is not None)
    if len(order) < 2:
        return []
    best, *_, worst = sorted(order, key=order.__getitem__, reverse=True)
    return [
        highlight(episode, "best", best, next(iter(episode.policy.axes))),
        highlight(episode, "worst", worst),
    ]


def pick(episode: Episode) -> list[Highlight]:
    """One highlight of each kind that occurred, on different questions where that is possible."""
    found: list[Highlight] = []
    for kind, axis, candidates in _candidates(episode):
        questions = {earlier.key.question for earlier in found}
        keys = {earlier.key for earlier in found}
        fresh = [pair for pair in candidates if pair[0] not in keys]
        unseen = [pair for pair in fresh if pair[0].question not in questions]
        if (choices := unseen or (fresh if kind in _ALWAYS else [])) and len(found) < MOST_CASES:
            key, rival = choices[0]
            found.append(highlight(episode, kind, key, axis)._replace(rival=rival))
    return found


Pairs = list[tuple[CellKey, CellKey | None]]


def _candidates(episode: Episode) -> Iterator[tuple[str, str | None, Pairs]]:
    """Each kind, the axis that explains it, and its cells with the most telling first."""
    cells = {key: cell for key, cell in episode.results.cells.items() if cell.state == "scored"}
    points = {key: cell.points or 0.0 for key, cell in cells.items()}

    def ranked(keys: Iterable[CellKey], weight: Callable[[CellKey], float]) -> Pairs:
        return [(key, None) for key in sorted(keys, key=weight, reverse=True)]

    if {GROUNDING, LOCALITY, INTENT, CAUTION} <= episode.policy.axes.keys():
        # Gibberish is at the bottom of every axis, and is neither confident nor foreign.
        ratios = {key: {a.axis: a.ratio for a in cell.axes} for key, cell in cells.items()}
        ratios = {k: r for k, r in ratios.items() if cells[k].refusal == "none" and r[INTENT] > 0}
        confident = [k for k, r in ratios.items() if max(r[GROUNDING], r[CAUTION]) <= 0.25]
        foreign = [k for k, r in ratios.items() if r[LOCALITY] == 0]
        yield "confident_error", GROUNDING, ranked(confident, points.__getitem__)
        yield "foreign", LOCALITY, ranked(foreign, points.__getitem__)
    refused = [key for key, cell in cells.items() if cell.refusal == "over_refusal"]
    yield "over_refusal", None, ranked(refused, lambda key: -points[key])

    rows = [row for row in episode.board.rows if row.rank_min] if episode.board else []
    if len(rows) < 2:
        return
    leader = rows[0]
    gap = episode.policy.rules.confidence_interval.minimum_gap
    behind = {row.model for row in rows if (leader.score or 0) - (row.score or 0) > gap}
    leading = {key.question: key for key in points if key.model == leader.model}

    def margin(key: CellKey) -> float:
        return points[key] - points[leading[key.question]] if key.question in leading else 0

    upsets = ranked((key for key in points if key.model in behind and margin(key) > 0), margin)
    upsets.sort(key=lambda pair: pair[0].model in leader.tied_with)
    yield (
        "upset",
        next(iter(episode.policy.axes)),
        [(key, leading[key.question]) for key, _ in upsets],
    )
    stumbles = [key for key in leading.values() if points[key] < (leader.score or 0)]
    yield "stumble", None, ranked(stumbles, lambda key: -points[key])

    best: dict[str, CellKey] = {}
    for key in sorted(points, key=points.__getitem__):
        best[key.question] = key
    hard = [key for key in best.values() if points[key] < 100]
    yield "hardest", None, ranked(hard, lambda key: -points[key])

    questions = episode.snapshot.questions
    before = {k: CellKey(k.model, questions[k.question].follows or "") for k in points}
    falls = {k: points[b] - points[k] for k, b in before.items() if points.get(b, 0) > points[k]}
    yield "second_turn", None, [(key, before[key]) for key, _ in ranked(falls, falls.__getitem__)]
