"""Each value of `data-shows`, and how it is checked."""

from collections.abc import Callable

from selectolax.lexbor import LexborNode

from scorer.magazine.text import spellings
from site_src.pages.ties import tie_text
from site_src.verify import figures
from site_src.verify.marks import Mismatch
from site_src.verify.subjects import Subject
from site_src.verify.texts import excerpt, numbers, one_line, rendered, same, verbatim

FINE = 0.01  # for values between -1 and 1


def _rank(text: str, subject: Subject) -> None:
    row = subject.row
    numbers(text, *dict.fromkeys((row.rank_min, row.rank_max)))


def _ties(text: str, subject: Subject) -> None:
    """All the names, or the first few and then the count of the rest."""
    names, shown = subject.names, one_line(text)
    tied = [one_line(names[model]) for model in subject.row.tied_with]
    if shown == ", ".join(tied):
        return
    named = 0
    while named < len(tied) and shown.startswith(tied[named]):
        shown, named = shown.removeprefix(tied[named]).removeprefix(", "), named + 1
    if named == len(tied) or not named:
        same(text, ", ".join(tied))
    numbers(shown, len(tied) - named)


def _ratio(text: str, subject: Subject) -> None:
    if "%" in text:
        numbers(text, 100 * subject.axis.ratio)
    else:
        numbers(text, subject.axis.ratio, coarsest=0.1)


def _label(text: str, subject: Subject, level: int) -> None:
    axis = subject.pick("axis", subject.results.policy.axes)
    same(text, *spellings(axis.grading_levels[level - 1].label) or [""])


def _reason(text: str, subject: Subject) -> None:
    verdict = subject.verdict
    same(text, subject.pick("axis", verdict.reasons) if "axis" in subject.scope else verdict.reason)


def _second_level(subject: Subject) -> int:
    return subject.pick("axis", subject.second_verdict.levels)


def _digest(text: str, subject: Subject) -> None:
    if (shown := "".join(text.split())) != subject.data.digest:
        raise Mismatch("shows another digest", subject.data.digest, shown)


# Those that are an element's text.
TEXTS: dict[str, Callable[[str, Subject], None]] = {
    "digest": _digest,
    "name": lambda text, s: same(text, s.model.name),
    # A row of a board.
    "score": lambda text, s: numbers(text, s.row.score),
    "low": lambda text, s: numbers(text, s.row.low),
    "high": lambda text, s: numbers(text, s.row.high),
    "interval": lambda text, s: numbers(text, s.row.low, s.row.high),
    "rank": _rank,
    "scored": lambda text, s: numbers(text, s.row.scored),
    "unscored": lambda text, s: numbers(text, s.row.unscored),
    "not-applicable": lambda text, s: numbers(text, s.row.not_applicable),
    "tie-count": lambda text, s: numbers(text, len(s.row.tied_with)),
    "ties": _ties,
    "tie-runs": lambda text, s: same(text, tie_text(s.board, s.row, s.names)),
    "share": lambda text, s: numbers(text, s.pick("axis", s.shares)),
    # A cell.
    "points": lambda text, s: numbers(text, s.cell.points),
    "raw": lambda text, s: verbatim(text, s.answer.text),
    "rendered": lambda text, s: rendered(text, s.answer.text),
    "excerpt": lambda text, s: excerpt(text, s.answer.text),
    "reason": _reason,
    "quote": lambda text, s: same(text, s.pick("axis", s.verdict.quotes)),
    # One axis of a cell.
    "level": lambda text, s: numbers(text, s.axis.level),
    "label": lambda text, s: _label(text, s, s.axis.level),
    "ratio": _ratio,
    "weight": lambda text, s: numbers(text, s.weight),
    "axis-points": lambda text, s: numbers(text, s.axis.points),
    "second-level": lambda text, s: numbers(text, _second_level(s)),
    "second-label": lambda text, s: _label(text, s, _second_level(s)),
    # Questions, double coding and outside indices.
    "prompt": lambda text, s: rendered(text, s.question.prompt),
    "reference": lambda text, s: rendered(text, s.question.reference),
    "kappa": lambda text, s: numbers(text, s.kappa.value, coarsest=FINE),
    "kappa-interval": lambda text, s: numbers(text, s.kappa.low, s.kappa.high, coarsest=FINE),
    "kappa-n": lambda text, s: numbers(text, s.kappa.n),
    "kappa-exact": lambda text, s: numbers(text, s.kappa.exact and 100 * s.kappa.exact),
    "index-value": lambda text, s: numbers(text, s.index.value),
    "index-interval": lambda text, s: numbers(text, s.index.low, s.index.high),
}

# Those that hold an <svg>.
CHARTS: dict[str, Callable[[LexborNode, Subject], None]] = {
    "chart": lambda node, s: figures.board_chart(node, s, may_be_cut=True),
    "category-chart": figures.category_chart,
    "radar": figures.radar,
}

# Links to a chart as a file, and to its numbers.
CHART_FILES: dict[str, Callable[[LexborNode, Subject], None]] = {
    "svg": figures.board_chart,
    "category-svg": figures.category_chart,
    "radar-svg": figures.radar,
}
TABLE_FILES = {
    "csv": figures.board_table,
    "category-csv": figures.category_table,
    "radar-csv": figures.radar_table,
}
