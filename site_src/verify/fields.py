"""Each value of `data-shows`, and how its text is compared with the data."""

from collections.abc import Callable, Iterator, Sequence

from selectolax.lexbor import LexborNode

from scorer.magazine.text import spellings
from scorer.results.boards import separated_from
from scorer.results.facts import FactCheck
from site_src.formatting import FACT_SIGNS, first_few, tie_text
from site_src.verify import charts
from site_src.verify.lookup import Lookup, Mismatch, numbered
from site_src.verify.texts import excerpt, numbers, one_line, rendered, same, verbatim

FINE = 0.01  # for values between -1 and 1


def _rank(text: str, at: Lookup) -> None:
    row = at.row
    numbers(text, *dict.fromkeys((row.rank_min, row.rank_max)))


def _models(text: str, at: Lookup, models: Sequence[str]) -> None:
    """All the names, or the first few and then the count of the rest."""
    names, shown = at.names, one_line(text)
    tied = [one_line(names[model]) for model in models]
    if shown == ", ".join(tied):
        return
    named = 0
    while named < len(tied) and shown.startswith(tied[named]):
        shown, named = shown.removeprefix(tied[named]).removeprefix(", "), named + 1
    if named == len(tied) or not named:
        same(text, ", ".join(tied))
    numbers(shown, len(tied) - named)


def _ratio(text: str, at: Lookup) -> None:
    if "%" in text:
        numbers(text, 100 * at.axis.ratio)
    else:
        numbers(text, at.axis.ratio, coarsest=0.1)


def _label(text: str, at: Lookup, level: int) -> None:
    axis = at.pick("axis", at.results.policy.axes)
    same(text, *spellings(axis.grading_levels[level - 1].label) or [""])


def _reason(text: str, at: Lookup) -> None:
    verdict = at.verdict
    same(text, at.pick("axis", verdict.reasons) if "axis" in at.scope else verdict.reason)


def _second_level(at: Lookup) -> int:
    return at.pick("axis", at.second_verdict.levels)


def _fact_quote(text: str, at: Lookup) -> None:
    same(text, at.pick("fact", numbered(at.verdict.facts)).quote.replace("**", ""))


def _fact_count(text: str, at: Lookup) -> None:
    numbers(text, at.fact_result.found, at.fact_result.figures)


def grid_row(at: Lookup) -> Iterator[tuple[str, str | None]]:
    """The marks of a model's row in a question's grid, each with its fact."""
    is_checked = at.key in at.results.snapshot.answers and at.cell.state != "demonstration"
    checked = at.checked if is_checked else FactCheck(())
    yield "name", None
    for number, fact in enumerate(checked.facts, 1):
        own = {"fact-sign": fact.mark, "fact-count": fact.figures}
        yield from ((field, str(number)) for field in own if own[field])
    rest = {
        "points": at.cell.state == "scored",
        "figures-found": checked.found,
        "figures-other": checked.others,
    }
    yield from ((field, None) for field in rest if rest[field])


def _override_reason(text: str, at: Lookup) -> None:
    same(text, at.data.history.reason(at.pick("axis", at.results.overrides.get(at.key, {}))))


def _citations(node: LexborNode, at: Lookup) -> None:
    """Every source in order, and no link but to its own address."""
    cited = at.answer.citations
    same(" ".join(item.text() for item in node.css("li")), " ".join(s.title for s in cited))
    links = [[link.attrs.get("href") for link in item.css("a")] for item in node.css("li")]
    if links != (addresses := [[source.url] if source.url else [] for source in cited]):
        raise Mismatch("links to other sources", addresses, links)


def _study(text: str, at: Lookup) -> None:
    """A number, or an estimate with its interval."""
    figure, scale = at.study_figure, 100 if "%" in text else 1
    if isinstance(figure, int | float):
        numbers(text, figure)
    elif isinstance(figure, dict) and list(figure) == ["value", "low", "high"]:
        numbers(text, *(scale * value for value in figure.values()), coarsest=scale * FINE)
    else:
        raise Mismatch("names a part of the study that is no figure")


def _significant(text: str, value: float | None) -> None:
    numbers(text, value, coarsest=(value or 0) / 10)


def _leader(text: str | None, at: Lookup) -> None:
    """A text that names the model ahead, or None for a mark that stands for a tie."""
    pair = at.pair
    ahead = at.names[pair.b if (pair.gap or 0) < 0 else pair.a]
    if pair.tied != (text is None):
        raise Mismatch("shows another outcome", "a tie" if pair.tied else ahead, text or "a tie")
    if text is not None:
        same(text, ahead)


def _cause(text: str, at: Lookup) -> None:
    """A magazine may word a cause as it likes, but not as another cause."""
    cause, names = at.pick("cause", at.causes), at.data.cause_names
    if one_line(text) in names.values():
        same(text, names[cause])


def _digest(text: str, at: Lookup) -> None:
    if (shown := "".join(text.split())) != at.data.digest:
        raise Mismatch("shows another digest", at.data.digest, shown)


# Those that are an element's text.
TEXTS: dict[str, Callable[[str, Lookup], None]] = {
    "digest": _digest,
    "name": lambda text, at: same(text, at.model.name),
    # A row of a board.
    "score": lambda text, at: numbers(text, at.row.score),
    "low": lambda text, at: numbers(text, at.row.low),
    "high": lambda text, at: numbers(text, at.row.high),
    "interval": lambda text, at: numbers(text, at.row.low, at.row.high),
    "rank": _rank,
    "scored": lambda text, at: numbers(text, at.row.scored),
    "unscored": lambda text, at: numbers(text, at.row.unscored),
    "not-applicable": lambda text, at: numbers(text, at.row.not_applicable),
    "tie-count": lambda text, at: numbers(text, len(at.row.tied_with)),
    "ties": lambda text, at: _models(text, at, at.row.tied_with),
    "beaten-by": lambda text, at: _models(text, at, separated_from(at.board, at.row)[0]),
    "beats": lambda text, at: _models(text, at, separated_from(at.board, at.row)[1]),
    "tie-runs": lambda text, at: same(text, tie_text(at.board, at.row, at.names)),
    "cause": _cause,
    "share": lambda text, at: numbers(text, at.pick("axis", at.shares)),
    "cost": lambda text, at: _significant(text, at.profile.cost),
    "seconds": lambda text, at: _significant(text, at.profile.seconds),
    "facts-stated": lambda text, at: numbers(text, at.profile.facts["stated"]),
    "facts-wrong": lambda text, at: numbers(text, at.profile.facts["wrong"]),
    "facts-missing": lambda text, at: numbers(text, at.profile.facts["missing"]),
    # A model against a rival.
    "gap": lambda text, at: numbers(text, at.pair.gap),
    "gap-interval": lambda text, at: numbers(text, at.pair.low, at.pair.high),
    "wins": lambda text, at: numbers(text, at.pair.wins),
    "losses": lambda text, at: numbers(text, at.pair.losses),
    "even": lambda text, at: numbers(text, at.pair.even),
    "questions-needed": lambda text, at: numbers(text, at.pair.questions_needed),
    "tied": lambda _, at: _leader(None, at),
    "leader": _leader,
    # A cell.
    "points": lambda text, at: numbers(text, at.cell.points),
    "raw": lambda text, at: verbatim(text, at.answer.text),
    "rendered": lambda text, at: rendered(text, at.answer.text, at.is_format_1),
    "excerpt": lambda text, at: excerpt(text, at.answer.text, at.is_format_1),
    "reason": _reason,
    "quote": lambda text, at: same(text, at.pick("axis", at.verdict.quotes)),
    "figures-found": lambda text, at: same(text, first_few(at.checked.found)),
    "figures-missed": lambda text, at: same(text, first_few(at.checked.missed)),
    "figures-other": lambda text, at: same(text, first_few(at.checked.others)),
    # One required fact.
    "fact": lambda text, at: same(text, at.pick("fact", numbered(at.question.facts))),
    "fact-sign": lambda text, at: same(text, FACT_SIGNS.get(at.fact_result.mark or "", "")),
    "fact-count": _fact_count,
    "fact-quote": _fact_quote,
    # One axis of a cell.
    "level": lambda text, at: numbers(text, at.axis.level),
    "label": lambda text, at: _label(text, at, at.axis.level),
    "judged-label": lambda text, at: _label(text, at, at.axis.judged_level),
    "override-reason": _override_reason,
    "ratio": _ratio,
    "weight": lambda text, at: numbers(text, at.weight),
    "axis-points": lambda text, at: numbers(text, at.axis.points),
    "second-level": lambda text, at: numbers(text, _second_level(at)),
    "second-label": lambda text, at: _label(text, at, _second_level(at)),
    # Questions, double coding and outside indices.
    "prompt": lambda text, at: rendered(text, at.question.prompt, at.is_format_1),
    "reference": lambda text, at: rendered(text, at.question.reference, at.is_format_1),
    "kappa": lambda text, at: numbers(text, at.kappa.value, coarsest=FINE),
    "kappa-interval": lambda text, at: numbers(text, at.kappa.low, at.kappa.high, coarsest=FINE),
    "kappa-n": lambda text, at: numbers(text, at.kappa.n),
    "kappa-exact": lambda text, at: numbers(text, at.kappa.exact and 100 * at.kappa.exact),
    "kappa-sample": lambda text, at: numbers(text, len(at.agreement.coding.cells)),
    "kappa-minimum": lambda text, at: numbers(
        text, at.results.policy.rules.double_coding.minimum_kappa, coarsest=FINE
    ),
    "plain-kappa": lambda text, at: numbers(text, at.agreement.plain.value, coarsest=FINE),
    "lean": lambda text, at: numbers(text, *at.agreement.leans.get(at.model.id, ())),
    "study": _study,
    "index-value": lambda text, at: numbers(text, at.index.value),
    "index-interval": lambda text, at: numbers(text, at.index.low, at.index.high),
}

# Those that hold other elements: an <svg>, or a list.
ELEMENTS: dict[str, Callable[[LexborNode, Lookup], None]] = {
    "chart": lambda node, at: charts.board_chart(node, at, may_be_cut=True),
    "category-chart": charts.category_chart,
    "radar": charts.radar,
    "cost-chart": charts.cost_chart,
    "citations": _citations,
}

# Links to a chart as a file, and to its numbers.
CHART_FILES: dict[str, Callable[[LexborNode, Lookup], None]] = {
    "svg": charts.board_chart,
    "category-svg": charts.category_chart,
    "radar-svg": charts.radar,
    "cost-svg": charts.cost_chart,
}
TABLE_FILES = {
    "csv": charts.board_table,
    "category-csv": charts.category_table,
    "radar-csv": charts.radar_table,
    "cost-csv": charts.cost_table,
}
