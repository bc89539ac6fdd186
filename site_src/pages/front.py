"""An episode's article with what is new in it, its pictures, and the front page."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

from scorer.results.boards import Board, Row, separated_from
from scorer.results.compare import shared_board
from site_src.charts.chart import picture
from site_src.formatting import fixed, short
from site_src.output import File
from site_src.pages import board as boards
from site_src.pages import compare, embeds, highlights
from site_src.pages.compare import Matchup
from site_src.pages.episode import Episode
from site_src.pages.highlights import Highlight
from site_src.pages.model import AxisShares, profile


class Newcomer(NamedTuple):
    board: Board
    row: Row
    beaten_by: list[str]
    beats: list[str]
    pairs: list[Matchup]
    extremes: list[Highlight]


class Slide(NamedTuple):
    """A picture for the video."""

    label: str
    address: str
    svg: str


def pages(episode: Episode) -> Iterator[File]:
    """All of an episode's own files that depend on its article."""
    body, shown = embeds.body(episode, episode.article), _shown(episode)
    # They are for this week's video, and would add megabytes to every back issue.
    slides = [] if episode.is_back_issue else _slides(episode)
    yield episode.page(episode.urls.home, "episode.html", body=body, slides=slides, **shown)
    yield from episode.article.images
    yield from ((slide.address, slide.svg) for slide in slides)
    yield episode.urls.card, picture(episode.theme, "card.svg", ed=episode)
    if episode.board:
        yield episode.urls.slide, _board_slide(episode)
    for pair in pairs(episode):
        yield from compare.pages(pair)


def front_page(episode: Episode) -> File:
    context = {"opening": embeds.opening(episode, paragraphs=2), "corrections": episode.revisions}
    return episode.page("/index.html", "front.html", **context, **_shown(episode))


def pairs(episode: Episode) -> list[Matchup]:
    """Those that have a page: the featured ones, and those that an article compares."""
    articles = [episode.article]
    articles += episode.further_pages.values() if episode.is_newest else ()
    subjects = (s for article in articles for s in embeds.subjects(episode, article))
    embedded = [subject for subject in subjects if isinstance(subject, Matchup)]
    return list({pair.models: pair for pair in (*compare.featured(episode), *embedded)}.values())


@lru_cache(maxsize=1)  # The front page repeats the latest episode's.
def _shown(episode: Episode) -> dict[str, Any]:
    board = episode.board
    return {
        "newcomers": list(_newcomers(episode)),
        "cases": highlights.pick(episode),
        "figure": boards.figure(episode, board, boards.EXCERPT_ROWS) if board else None,
    }


def _newcomers(episode: Episode) -> Iterator[Newcomer]:
    for model in episode.newcomers[: compare.MOST_FEATURED]:
        if place := episode.fair_row(model):
            found = compare.rivals(episode, model), highlights.extremes(episode, model)
            yield Newcomer(*place, *separated_from(*place), *found)


def _board_slide(episode: Episode) -> str:
    """The top of the first board that has the new models."""
    board = shared_board(episode.results, *episode.newcomers)
    figure, strings = boards.figure(episode, board, boards.EXCERPT_ROWS), episode.theme.strings
    level = short(episode.policy.rules.confidence_interval.level * 100)
    figure = replace(figure, note=strings.slide_note.format(level))
    new = [row for row in board.rows if row.model in episode.newcomers]
    scores = ", ".join(f"{episode.names[row.model]} ({fixed(row.score)})" for row in new)
    news = scores and f"{strings.new_models}: {scores}"
    context = {"ed": episode, "figure": figure, "leaders": figure.leaders, "news": news}
    return picture(episode.theme, "slide.svg", figure.svg, **context)


def _slides(episode: Episode) -> list[Slide]:
    """Of what the article embeds, and of the new models, or else of the leader."""
    shown, featured = _shown(episode), compare.featured(episode)
    subjects = [*embeds.subjects(episode, episode.article), *featured]
    subjects += [profile(episode, model) for model in dict.fromkeys(p.models[0] for p in featured)]
    subjects += [each for new in shown["newcomers"] for each in new.extremes] or shown["cases"][:1]
    slides = filter(None, (_slide(episode, subject) for subject in subjects))
    return list({slide.address: slide for slide in slides}.values())


def _slide(episode: Episode, subject: Matchup | AxisShares | Highlight) -> Slide | None:
    """None for axes that make no radar."""
    strings, names = episode.theme.strings, episode.names
    if isinstance(subject, Matchup):
        name, label = "compare/{}/{}".format(*subject.models), " vs ".join(subject.names)
        template, figure = "pair.svg", subject.chart
    elif isinstance(subject, Highlight):
        name = f"answer/{subject.key}"
        label = f"{names[subject.key.model]}: {episode.titles[subject.key.question]}"
        template, figure = "answer.svg", None
    elif radar := subject.figure:
        name, label = f"radar/{subject.model}", f"{names[subject.model]}: {strings.by_axis}"
        subtitle = f"{strings.by_axis} · {radar.title}"
        template, figure = (
            "slide.svg",
            replace(radar, title=names[subject.model], subtitle=subtitle),
        )
    else:
        return None
    context = {"ed": episode, "subject": subject, "figure": figure, "leaders": "", "news": ""}
    svg = picture(episode.theme, template, figure.svg if figure else "", **context)
    return Slide(label, f"/pictures/{episode.manifest.episode}/{name}.png", svg)
