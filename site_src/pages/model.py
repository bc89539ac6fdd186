"""The model page, and the list of all models."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from markupsafe import Markup

from scorer.magazine.documents import Model
from scorer.magazine.records import CellKey
from scorer.results.boards import Board, Row
from site_src.charts import plots
from site_src.charts.figure import Figure
from site_src.charts.geometry import RADAR_AXES
from site_src.pages import board as boards
from site_src.pages.edition import Edition
from site_src.press import File, Section

EXTREMES = 3
Places = list[tuple[Board, Row]]


@dataclass(frozen=True)
class Profile:
    """A model's share of each axis, with a radar where the axes make one."""

    model: str
    shares: dict[str, float]
    figure: Figure | None

    @property
    def drawing(self) -> Markup:
        return (
            self.figure.inline(plots.without_labels(self.figure.svg)) if self.figure else Markup()
        )


def listing(edition: Edition) -> File:
    models = sorted(edition.snapshot.models.values(), key=lambda model: model.name.casefold())
    return edition.page(edition.urls.models, "models.html", models=models)


def sections(edition: Edition) -> list[Section]:
    """One for each model. The charts of those that have to be made again are drawn together."""
    views = _places(edition, list(edition.results.boards.values()))
    categories = _places(edition, list(edition.results.category_boards.values()))
    cache, found, charts = edition.theme.cache, [], []
    for key, model in edition.snapshot.models.items():
        shown = _inputs(edition, model, views[key] + categories[key])
        found.append(Section(shown, partial(_pages, edition, model, views[key], categories[key])))
        if not cache.holds(shown):
            charts.append(_dots(edition, categories[key]))
    plots.prepare_intervals(cache, filter(None, charts))
    return found


def _inputs(edition: Edition, model: Model, places: Places) -> str:
    standings = [
        (
            edition.board_id(board),
            board.observations,
            edition.urls.board(board),
            edition.ties(board, row),
            vars(row) | {"tied_with": len(row.tied_with)},
        )
        for board, row in places
    ]
    cells = "".join(edition.cell_inputs[model.id].values())
    indices = edition.publication.indices.of(model.id)
    notes = (
        edition.source,
        edition.notice,
        edition.shared_temperature_note,
        edition.manifest.imported_from,
    )
    return repr(("model", edition.setting, notes, model, standings, indices)) + cells


def _pages(edition: Edition, model: Model, views: Places, categories: Places) -> Iterator[File]:
    questions = [turn.id for turns in edition.threads.values() for turn in turns]
    cells = {q: edition.results.cells[CellKey(model.id, q)] for q in questions}
    answers = {
        q: answer
        for q in questions
        if (answer := edition.snapshot.answers.get(CellKey(model.id, q)))
    }
    by_points = sorted(
        (q for q in questions if cells[q].points is not None),
        key=lambda q: -(cells[q].points or 0),
    )
    shown = min(EXTREMES, len(by_points) // 2)
    axes = profile(edition, model.id)
    by_category = _category_figure(edition, model.id, categories)
    yield edition.page(
        edition.urls.model(model.id),
        "model.html",
        model=model,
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
        indices=edition.publication.indices.of(model.id),
    )
    for figure in filter(None, (axes.figure, by_category)):
        yield from figure.downloads(edition.theme, edition.notice)


def profile(edition: Edition, model: str) -> Profile:
    theme, shares = edition.theme, edition.results.axis_shares(model)
    if len(shares) not in RADAR_AXES:
        return Profile(model, shares, None)
    names = {axis: theme.local(edition.policy.axes[axis].name) for axis in shares}
    scored = sum(
        edition.results.cells[CellKey(model, question)].state == "scored"
        for question in edition.snapshot.questions
    )
    ends = _ends([(names[axis], round(share, 2)) for axis, share in shares.items()])
    figure = Figure(
        address=f"{edition.urls.base}/figures/radar-{model}",
        title=theme.strings.radar_title.format(**ends) if ends else theme.strings.radar_even,
        subtitle=theme.strings.radar_subtitle.format(name=edition.names[model], questions=scored),
        note=theme.strings.radar_note,
        source=edition.source,
        svg=plots.radar(theme.cache, [(names[axis], share) for axis, share in shares.items()]),
        header=("axis", "name", "share"),
        rows=[(axis, names[axis], round(share * 100, 4)) for axis, share in shares.items()],
    )
    return Profile(model, shares, figure)


def _ends(values: list[tuple[str, float]]) -> dict[str, str]:
    """The names of the highest and of the lowest, or nothing if all are equal."""
    ends = {"high": max(value for _, value in values), "low": min(value for _, value in values)}
    if ends["high"] == ends["low"]:
        return {}
    return {end: "·".join(n for n, value in values if value == at) for end, at in ends.items()}


def _places(edition: Edition, listed: list[Board]) -> dict[str, Places]:
    """For each model, its row on each of these boards that has it."""
    places: dict[str, Places] = {model: [] for model in edition.names}
    for board in listed:
        for row in board.rows:
            places[row.model].append((board, row))
    return places


def _dots(edition: Edition, places: Places) -> list[plots.Dot]:
    """None where one category is all that there is to chart."""
    dots = [dot for board, row in places if (dot := boards.dot(edition.board_name(board), row))]
    return dots if len(dots) > 1 else []


def _category_figure(edition: Edition, model: str, places: Places) -> Figure | None:
    if not (dots := _dots(edition, places)):
        return None
    strings = edition.theme.strings
    ends = _ends([(dot.name, round(dot.score, 1)) for dot in dots])
    return Figure(
        address=f"{edition.urls.base}/figures/categories-{model}",
        title=strings.categories_title.format(**ends) if ends else strings.categories_even,
        subtitle=strings.categories_subtitle.format(name=edition.names[model], count=len(dots)),
        note=boards.interval_note(edition),
        source=edition.source,
        svg=plots.intervals(edition.theme.cache, dots),
        header=("category", "name", "score", "low", "high"),
        rows=[
            (board.category, edition.board_name(board), row.score, row.low, row.high)
            for board, row in places
            if row.score is not None
        ],
    )
