"""Boards: a page for each view and each category, and the chart that every board has."""

from collections.abc import Iterator
from itertools import accumulate

from scorer.magazine.records import CellKey
from scorer.results.boards import Board, Row
from scorer.results.compare import Priced, priced
from site_src.charts import plots
from site_src.charts.chart import Chart
from site_src.formatting import ROW_COLUMNS, SHORTEST_RANGE, short
from site_src.output import File
from site_src.pages.episode import Episode

EXCERPT_ROWS = 10
MOST_TICKS = 10


def charts(episode: Episode) -> Iterator[list[plots.Dot]]:
    """The dots of each board's chart, so that all can be drawn at once."""
    for board in (*episode.results.boards.values(), *episode.results.category_boards.values()):
        yield _dots(episode, board)
    if episode.board:
        yield _dots(episode, episode.board, EXCERPT_ROWS)


def pages(episode: Episode) -> Iterator[File]:
    for board in episode.results.boards.values():
        chart = figure(episode, board)
        costs = priced(episode.results, board)
        by_cost = _cost_figure(episode, board, costs) if len(costs) > 1 else None
        context = {"board": board, "figure": chart, "costs": costs, "by_cost": by_cost}
        yield episode.page(episode.urls.board(board), "board.html", **context)
        for drawn in filter(None, (chart, by_cost)):
            yield from drawn.downloads(episode.theme, episode.notice)
    yield from _category_pages(episode)


def _category_pages(episode: Episode) -> Iterator[File]:
    for key, questions in episode.categories.items():
        board = episode.results.category_boards.get(key)
        chart = figure(episode, board) if board else None
        yield episode.page(
            episode.urls.category(key),
            "category.html",
            key=key,
            category=episode.policy.category(key),
            questions=questions,
            board=board,
            figure=chart,
        )
        if chart:
            yield from chart.downloads(episode.theme, episode.notice)


def figure(episode: Episode, board: Board, most: int | None = None) -> Chart:
    """`most` limits the rows drawn; the downloads are always those of the whole board."""
    strings, names = episode.theme.strings, episode.names
    with_ticks = len(board.questions) <= MOST_TICKS
    subtitle = strings.board_subtitle.format(
        name=episode.board_name(board), questions=len(board.questions), models=len(board.rows)
    )
    if most and len(board.rows) > most:
        subtitle += strings.board_excerpt.format(most)
    return Chart(
        address=episode.urls.board(board).removesuffix(".html"),
        title=finding(episode, board),
        subtitle=subtitle,
        note=interval_note(episode) + (f" {strings.ticks_note}" if with_ticks else ""),
        source=episode.source,
        svg=plots.intervals(episode.theme.cache, _dots(episode, board, most)),
        header=("model", "id", *ROW_COLUMNS, "tied_with"),
        rows=[
            (
                names[row.model],
                row.model,
                *(getattr(row, column) for column in ROW_COLUMNS),
                ", ".join([names[other] for other in row.tied_with]),
            )
            for row in (() if most else board.rows)
        ],
        leaders=_tie_at_the_top(episode, board),
    )


def _dots(episode: Episode, board: Board, most: int | None = None) -> list[plots.Dot]:
    def ticks(model: str) -> tuple[float, ...]:
        questions = board.questions if len(board.questions) <= MOST_TICKS else ()
        points = (episode.results.cells[CellKey(model, q)].points for q in questions)
        return tuple(p for p in points if p is not None)

    return [
        drawn._replace(cases=ticks(row.model))
        for row in board.rows[:most]
        if (drawn := dot(episode.names[row.model], row))
    ]


def _cost_figure(episode: Episode, board: Board, costs: list[Priced]) -> Chart:
    """It names the new models, and each that no cheaper one outscores."""
    strings, names = episode.theme.strings, [episode.names[own.model] for own in costs]
    best = list(accumulate((own.score for own in costs), max))
    named = [at for at, own in enumerate(costs) if own.model in episode.newcomers]
    named += [at for at in reversed(range(len(costs))) if not at or best[at] > best[at - 1]]
    points = [(own.cost, own.score) for own in costs]
    return Chart(
        address=f"{episode.urls.base}/figures/cost-{board.view}",
        title=strings.cost_title,
        subtitle=strings.cost_subtitle.format(name=episode.board_name(board), models=len(costs)),
        note=strings.cost_note,
        source=episode.source,
        svg=plots.costs(episode.theme.cache, points, {at: names[at] for at in named}),
        header=("model", "id", "score", "cost", "seconds"),
        rows=[(name, *own) for name, own in zip(names, costs, strict=True)],
    )


def _tie_at_the_top(episode: Episode, board: Board) -> str:
    if not board.rows or not (top := board.rows[0]).tied_with:
        return ""
    strings, count = episode.theme.strings, len(top.tied_with)
    tied = episode.ties(board, top) if count < SHORTEST_RANGE else strings.tie_count.format(count)
    return f"{strings.tie}: {episode.names[top.model]} ≈ {tied}"


def dot(name: str, row: Row) -> plots.Dot | None:
    if row.score is None or row.low is None or row.high is None:
        return None
    return plots.Dot(name, row.score, row.low, row.high)


def interval_note(episode: Episode) -> str:
    level = short(episode.policy.rules.confidence_interval.level * 100)
    return str(episode.theme.strings.interval_note.format(level=level))


def finding(episode: Episode, board: Board) -> str:
    """What the board shows. It names no winner among tied models."""
    findings: dict[str, str] = episode.theme.strings.findings
    ranked = [row for row in board.rows if row.rank_min]
    if len(ranked) < 2:
        return findings["alone" if ranked else "none"]
    if ranked[0].rank_max == 1:
        return findings["winner"].format(episode.names[ranked[0].model])
    if all(row.rank_min == 1 for row in ranked):
        return findings["all_tied"].format(len(ranked))
    leaders = sum(row.rank_min == 1 for row in ranked)
    return findings["shared"].format(leaders) if leaders > 1 else findings["open"]
