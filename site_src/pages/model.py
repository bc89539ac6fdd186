"""The model page, and the list of all models."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from markupsafe import Markup

from scorer.magazine.documents import Model
from scorer.magazine.records import CellKey
from scorer.results.boards import Board, Row
from site_src.charts import plots
from site_src.charts.chart import Chart
from site_src.formatting import fixed
from site_src.output import File
from site_src.pages import board as boards
from site_src.pages import compare
from site_src.pages.episode import Episode

EXTREMES = 3
Places = list[tuple[Board, Row]]


@dataclass(frozen=True)
class AxisShares:
    """A model's share of each axis, with a radar where the axes make one."""

    model: str
    shares: dict[str, float]
    figure: Chart | None

    @property
    def drawing(self) -> Markup:
        return (
            self.figure.inline(plots.without_labels(self.figure.svg)) if self.figure else Markup()
        )


def charts(episode: Episode) -> Iterator[list[plots.Dot]]:
    """The dots of each model's chart of categories, so that all can be drawn at once."""
    for model, places in _places(episode, list(episode.results.category_boards.values())).items():
        if episode.printed_in(model) is episode and (dots := _dots(episode, places)):
            yield dots


def pages(episode: Episode) -> Iterator[File]:
    models = sorted(episode.snapshot.models.values(), key=lambda model: model.name.casefold())
    yield episode.page(episode.urls.models, "models.html", models=models)
    views = _places(episode, list(episode.results.boards.values()))
    categories = _places(episode, list(episode.results.category_boards.values()))
    for model in models:
        yield from _pages(episode, model, views[model.id], categories[model.id])


def _pages(episode: Episode, model: Model, views: Places, categories: Places) -> Iterator[File]:
    later = None if (last := episode.printed_in(model.id)) is episode else last
    questions = [turn.id for turns in episode.threads.values() for turn in turns]
    cells = {q: episode.results.cells[CellKey(model.id, q)] for q in questions}
    answers = {
        q: answer
        for q in questions
        if (answer := episode.snapshot.answers.get(CellKey(model.id, q)))
    }
    by_points = sorted(
        (q for q in questions if cells[q].points is not None),
        key=lambda q: -(cells[q].points or 0),
    )
    shown = 0 if later else min(EXTREMES, len(by_points) // 2)
    axes = AxisShares(model.id, {}, None) if later else profile(episode, model.id)
    by_category = None if later else _category_figure(episode, model.id, categories)
    yield episode.page(
        episode.urls.model(model.id),
        "model.html",
        model=model,
        later=later,
        pairs=[pair for pair in compare.featured(episode) if model.id in pair.models],
        views=views,
        categories=categories,
        profile=axes,
        by_category=by_category,
        cells=cells,
        answers=answers,
        strongest=by_points[:shown],
        weakest=by_points[::-1][:shown],
        refusals=[q for q in questions if cells[q].refusal != "none"],
        sources=Counter(answer.source for answer in answers.values()),
        dates=sorted({answer.date for answer in answers.values() if answer.date}),
        indices=episode.publication.indices.of(model.id),
    )
    for figure in filter(None, (axes.figure, by_category)):
        yield from figure.downloads(episode.theme, episode.notice)


def profile(episode: Episode, model: str) -> AxisShares:
    theme, shares = episode.theme, episode.results.axis_shares(model)
    if len(shares) not in plots.RADAR_AXES:
        return AxisShares(model, shares, None)
    names = {axis: theme.local(episode.policy.axes[axis].name) for axis in shares}
    scored = sum(
        episode.results.cells[CellKey(model, question)].state == "scored"
        for question in episode.snapshot.questions
    )
    ends = _ends([(names[axis], float(fixed(share, 2))) for axis, share in shares.items()])
    figure = Chart(
        address=f"{episode.urls.base}/figures/radar-{model}",
        title=theme.strings.radar_title.format(**ends) if ends else theme.strings.radar_even,
        subtitle=theme.strings.radar_subtitle.format(name=episode.names[model], questions=scored),
        note=theme.strings.radar_note,
        source=episode.source,
        svg=plots.radar(theme.cache, [(names[axis], share) for axis, share in shares.items()]),
        header=("axis", "name", "share"),
        rows=[(axis, names[axis], round(share * 100, 4)) for axis, share in shares.items()],
    )
    return AxisShares(model, shares, figure)


def _ends(values: list[tuple[str, float]]) -> dict[str, str]:
    """The names of the highest and of the lowest, or nothing if all are equal."""
    ends = {"high": max(value for _, value in values), "low": min(value for _, value in values)}
    if ends["high"] == ends["low"]:
        return {}
    return {end: "·".join(n for n, value in values if value == at) for end, at in ends.items()}


def _places(episode: Episode, listed: list[Board]) -> dict[str, Places]:
    """For each model, its row on each of these boards that has it."""
    places: dict[str, Places] = {model: [] for model in episode.names}
    for board in listed:
        for row in board.rows:
            places[row.model].append((board, row))
    return places


def _dots(episode: Episode, places: Places) -> list[plots.Dot]:
    """None where one category is all that there is to chart."""
    dots = [dot for board, row in places if (dot := boards.dot(episode.board_name(board), row))]
    return dots if len(dots) > 1 else []


def _category_figure(episode: Episode, model: str, places: Places) -> Chart | None:
    if not (dots := _dots(episode, places)):
        return None
    strings = episode.theme.strings
    ends = _ends([(dot.name, float(fixed(dot.score))) for dot in dots])
    return Chart(
        address=f"{episode.urls.base}/figures/categories-{model}",
        title=strings.categories_title.format(**ends) if ends else strings.categories_even,
        subtitle=strings.categories_subtitle.format(name=episode.names[model], count=len(dots)),
        note=boards.interval_note(episode),
        source=episode.source,
        svg=plots.intervals(episode.theme.cache, dots),
        header=("category", "name", "score", "low", "high"),
        rows=[
            (board.category, episode.board_name(board), row.score, row.low, row.high)
            for board, row in places
            if row.score is not None
        ],
    )
