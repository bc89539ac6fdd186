"""Two models head to head: a page for each featured pair, and one for any pair of the reader's."""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from markupsafe import Markup

from scorer.magazine.records import CellKey
from scorer.results.boards import row_of
from scorer.results.compare import compare, pair_tables
from site_src.charts import plots
from site_src.charts.chart import Chart
from site_src.formatting import script
from site_src.markdown import render_repeated
from site_src.output import File
from site_src.pages.episode import Episode

MOST_FEATURED = 3  # new models
# A page prints the answers with the widest gaps while it stays light. The rest are a link away.
PAGE_BYTES, EARLIER_PAGE_BYTES, ROW_BYTES = 90_000, 45_000, 900


class PairRow(NamedTuple):
    question: str
    points: tuple[float, ...]
    texts: list[Markup]
    """Both answers, if the page prints them."""


class Matchup:
    """`b` may have left the magazine since an earlier episode."""

    def __init__(self, episode: Episode, a: str, b: str) -> None:
        self.episode, self.models, self.url = episode, (a, b), episode.urls.pair(a, b)
        history, results = episode.history, episode.results
        last = None if b in episode.names else history.last_before(results, b)
        self.homes = episode, episode.others[last.snapshot.manifest.number] if last else episode
        """The episodes that have each model's pages."""
        self.results = history.with_retired(results, b) or results
        self.names = [self.results.snapshot.models[model].name for model in self.models]
        self.result = compare(self.results, a, b)
        self.board = self.results.board(self.result.view)
        self.rows = [row_of(self.board, model) for model in self.models]

    @property
    def is_retired(self) -> bool:
        return self.homes[1] is not self.episode

    @property
    def finding(self) -> str:
        """It names no winner in a tie."""
        strings, leader = self.episode.theme.strings, self.names[(self.result.gap or 0) < 0]
        return str(strings.pair_tied if self.result.tied else strings.pair_leader.format(leader))

    @cached_property
    def chart(self) -> Chart | None:
        """Both radars, over the questions that both have a score for."""
        episode, (first, second) = self.episode, (own.axes for own in self.result.profiles)
        if len(first) not in plots.RADAR_AXES:
            return None
        theme = episode.theme
        names = {axis: theme.local(episode.policy.axes[axis].name) for axis in first}
        widest = max(first, key=lambda axis: abs(first[axis] - second[axis]))
        is_even = round(first[widest] - second[widest], 2) == 0
        shares = [(names[axis], share) for axis, share in first.items()]
        return Chart(
            address=self.url.removesuffix(".html"),
            title=theme.strings.pair_radar_even
            if is_even
            else theme.strings.pair_radar_title.format(names[widest]),
            subtitle=theme.strings.pair_radar_subtitle.format(*self.names),
            note=theme.strings.radar_note,
            source=episode.source,
            svg=plots.radar(theme.cache, shares, list(second.values())),
            header=("axis", "name", "share", "rival_share"),
            rows=[
                (a, names[a], round(first[a] * 100, 4), round(second[a] * 100, 4)) for a in first
            ],
        )

    @property
    def drawing(self) -> Markup:
        return self.chart.inline(plots.without_labels(self.chart.svg)) if self.chart else Markup()

    def by_question(self, room: int) -> Iterator[PairRow]:
        answers, points = self.results.snapshot.answers, self.result.points
        room = max(room - ROW_BYTES * len(points), 1)
        for question in sorted(points, key=lambda q: -abs(points[q][0] - points[q][1])):
            keys = [CellKey(model, question) for model in self.models] if room > 0 else []
            texts = [render_repeated(answers[key].text) for key in keys]
            room -= sum(len(text.encode()) for text in texts)
            yield PairRow(question, points[question], texts)


@lru_cache(maxsize=16)  # Several of an episode's pages show each pair.
def matchup(episode: Episode, a: str, b: str) -> Matchup | None:
    """None unless both have a score for some question."""
    is_known = b in episode.names or episode.history.last_before(episode.results, b)
    found = Matchup(episode, a, b) if is_known and a != b and episode.board else None
    return found if found and found.result.points else None


def rivals(episode: Episode, model: str) -> list[Matchup]:
    """With its predecessor, and with the best other model."""
    place = episode.fair_row(model)
    best = [row.model for row in (place[0].rows[:2] if place else ()) if row.model != model]
    others = dict.fromkeys(filter(None, [episode.snapshot.models[model].after, *best[:1]]))
    return [found for other in others if (found := matchup(episode, model, other))]


def featured(episode: Episode) -> list[Matchup]:
    """The new models' pairs, or else the top two."""
    models = episode.newcomers[:MOST_FEATURED]
    if not models and episode.board:
        return rivals(episode, episode.board.rows[0].model)[-1:]
    return [found for model in models for found in rivals(episode, model)]


def pages(pair: Matchup) -> Iterator[File]:
    episode = pair.episode
    room = EARLIER_PAGE_BYTES if episode.is_back_issue else PAGE_BYTES
    corrections = [revision for home in dict.fromkeys(pair.homes) for revision in home.revisions]
    rows = list(pair.by_question(room))
    yield episode.page(pair.url, "pair.html", pair=pair, rows=rows, corrections=corrections)
    if pair.chart:
        yield from pair.chart.downloads(episode.theme, episode.notice)


def free_choice(latest: Episode, pairs: list[Matchup]) -> Iterator[File]:
    """A script fills this page with any pair. The answers come with each question's pages."""
    tables = pair_tables(latest.results)
    ranked = {model for table in tables for model in table["models"]}
    axes = [(latest.theme.local(axis.name), 1.0) for axis in latest.policy.axes.values()]
    has_radar = len(axes) in plots.RADAR_AXES
    radar = plots.radar(latest.theme.cache, axes, [1.0] * len(axes)) if has_radar else ""
    yield "/compare/tables.js", script("loadTables", tables)
    yield latest.page(
        "/compare.html",
        "compare.html",
        pairs=pairs,
        models=sorted(ranked, key=lambda model: (latest.names[model].casefold(), model)),
        radar=Markup(plots.without_labels(radar)),
        corrections=latest.revisions,
    )
