"""An episode's article and pictures, and the front page, which shows the latest episode."""

from collections.abc import Iterator
from functools import lru_cache

from site_src.charts.figure import Figure, picture
from site_src.pages import board as boards
from site_src.pages import cases, embeds
from site_src.pages.edition import Edition
from site_src.press import File


def pages(edition: Edition) -> Iterator[File]:
    body = embeds.body(edition, edition.article)
    yield edition.page(edition.urls.home, "episode.html", body=body, **_highlights(edition))
    yield from edition.article.images
    yield edition.urls.card, picture(edition.theme, "card.svg", ed=edition)
    if figure := _leading_figure(edition):
        context = {"ed": edition, "figure": figure, "leaders": figure.leaders}
        yield edition.urls.slide, picture(edition.theme, "slide.svg", figure.svg, **context)


def front_page(edition: Edition) -> File:
    return edition.page("/index.html", "front.html", **_highlights(edition))


@lru_cache(maxsize=1)  # The front page repeats the latest episode's.
def _highlights(edition: Edition) -> dict[str, object]:
    return {"cases": cases.telling(edition), "figure": _leading_figure(edition)}


def _leading_figure(edition: Edition) -> Figure | None:
    return boards.figure(edition, edition.board, boards.EXCERPT_ROWS) if edition.board else None
