"""An episode's article and pictures, and the front page, which shows the latest episode."""

from collections.abc import Iterator
from functools import lru_cache

from site_src.charts.chart import Chart, picture
from site_src.output import File
from site_src.pages import board as boards
from site_src.pages import embeds, highlights
from site_src.pages.episode import Episode


def pages(episode: Episode) -> Iterator[File]:
    body = embeds.body(episode, episode.article)
    yield episode.page(episode.urls.home, "episode.html", body=body, **_highlights(episode))
    yield from episode.article.images
    yield episode.urls.card, picture(episode.theme, "card.svg", ed=episode)
    if figure := _leading_figure(episode):
        context = {"ed": episode, "figure": figure, "leaders": figure.leaders}
        yield episode.urls.slide, picture(episode.theme, "slide.svg", figure.svg, **context)


def front_page(episode: Episode) -> File:
    opening = embeds.opening(episode, paragraphs=2)
    return episode.page("/index.html", "front.html", opening=opening, **_highlights(episode))


@lru_cache(maxsize=1)  # The front page repeats the latest episode's.
def _highlights(episode: Episode) -> dict[str, object]:
    return {"cases": highlights.pick(episode), "figure": _leading_figure(episode)}


def _leading_figure(episode: Episode) -> Chart | None:
    return boards.figure(episode, episode.board, boards.EXCERPT_ROWS) if episode.board else None
