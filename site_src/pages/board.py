"""Boards: a page for each view, and the figure that every board has."""

from collections.abc import Iterator

from scorer.magazine.records import CellKey
from scorer.results.boards import Board, Row
from site_src.charts import plots
from site_src.charts.figure import Figure
from site_src.pages.edition import Edition
from site_src.pages.ties import SHORTEST_RANGE
from site_src.press import File
from site_src.theme import short

EXCERPT_ROWS = 10
MOST_TICKS = 10
_COLUMNS = ("score", "low", "high", "rank_min", "rank_max", "scored", "unscored")


def pages(edition: Edition) -> Iterator[File]:
    for board in edition.results.boards.values():
        chart = figure(edition, board)
        yield edition.page(edition.urls.board(board), "board.html", board=board, figure=chart)
        yield from chart.downloads(edition.theme, edition.notice)


def figure(edition: Edition, board: Board, most: int | None = None) -> Figure:
    """`most` limits the rows drawn; the downloads are always those of the whole board."""
    strings, names = edition.theme.strings, edition.names
    with_ticks = len(board.questions) <= MOST_TICKS

    def ticks(model: str) -> tuple[float, ...]:
        points = (edition.results.cells[CellKey(model, q)].points for q in board.questions)
        return tuple(p for p in points if p is not None) if with_ticks else ()

    dots = [
        drawn._replace(cases=ticks(row.model))
        for row in board.rows[:most]
        if (drawn := dot(names[row.model], row))
    ]
    subtitle = strings.board_subtitle.format(
        name=edition.board_name(board), questions=len(board.questions), models=len(board.rows)
    )
    if most and len(board.rows) > most:
        subtitle += strings.board_excerpt.format(most)
    return Figure(
        address=edition.urls.board(board).removesuffix(".html"),
        title=finding(edition, board),
        subtitle=subtitle,
        note=interval_note(edition) + (f" {strings.ticks_note}" if with_ticks else ""),
        source=edition.source,
        svg=plots.intervals(edition.theme.cache, dots),
        header=("model", "id", *_COLUMNS, "tied_with"),
        rows=[
            (
                names[row.model],
                row.model,
                *(getattr(row, column) for column in _COLUMNS),
                ", ".join([names[other] for other in row.tied_with]),
            )
            for row in (() if most else board.rows)
        ],
        leaders=_tie_at_the_top(edition, board),
    )


def _tie_at_the_top(edition: Edition, board: Board) -> str:
    if not board.rows or not (top := board.rows[0]).tied_with:
        return ""
    strings, count = edition.theme.strings, len(top.tied_with)
    tied = edition.ties(board, top) if count < SHORTEST_RANGE else strings.tie_count.format(count)
    return f"{strings.tie}: {edition.names[top.model]} ≈ {tied}"


def dot(name: str, row: Row) -> plots.Dot | None:
    if row.score is None or row.low is None or row.high is None:
        return None
    return plots.Dot(name, row.score, row.low, row.high)


def interval_note(edition: Edition) -> str:
    level = short(edition.policy.rules.confidence_interval.level * 100)
    return str(edition.theme.strings.interval_note.format(level=level))


def finding(edition: Edition, board: Board) -> str:
    """What the board shows. It names no winner among tied models."""
    findings: dict[str, str] = edition.theme.strings.findings
    ranked = [row for row in board.rows if row.rank_min]
    if len(ranked) < 2:
        return findings["alone" if ranked else "none"]
    if ranked[0].rank_max == 1:
        return findings["winner"].format(edition.names[ranked[0].model])
    if all(row.rank_min == 1 for row in ranked):
        return findings["all_tied"].format(len(ranked))
    leaders = sum(row.rank_min == 1 for row in ranked)
    return findings["shared"].format(leaders) if leaders > 1 else findings["open"]
