"""What spans all episodes: the archive, the errata, the feed and the sitemap."""

from collections.abc import Iterable

from scorer.magazine.text import fingerprint
from site_src.output import File
from site_src.pages.episode import Episode

MOST_LISTED = 40  # changes of each kind in one erratum
SITEMAP_LIMIT = 50_000


def archive(episodes: list[Episode]) -> File:
    latest = episodes[-1]
    questions, models = last_seen(episodes)
    return latest.page(
        "/archive.html",
        "archive.html",
        issues=episodes[::-1],
        questions={key: episode for key, episode in questions.items() if episode is not latest},
        models={key: episode for key, episode in models.items() if episode is not latest},
    )


def last_seen(episodes: list[Episode]) -> tuple[dict[str, Episode], dict[str, Episode]]:
    """The last episode of each question, and of each model."""
    return (
        {key: episode for episode in episodes for key in episode.titles},
        {key: episode for episode in episodes for key in episode.names},
    )


def errata(episodes: list[Episode]) -> File:
    listed = [(episode, revision) for episode in episodes for revision in episode.revisions][::-1]
    listed.sort(key=lambda erratum: erratum[1].after.snapshot.manifest.date, reverse=True)
    return episodes[-1].page("/errata.html", "errata.html", errata=listed, most=MOST_LISTED)


def feed(episodes: list[Episode]) -> File:
    theme = episodes[-1].theme
    released = [episode for episode in reversed(episodes) if not episode.manifest.draft]
    return "/feed.xml", theme.render(
        "feed.xml",
        base=_base(episodes[-1]),
        identity=_base(episodes[-1]) or f"urn:axy:{fingerprint(theme.site.title)}:",
        issues=released,
        updated=max(episode.manifest.date for episode in released or episodes),
    )


def sitemap(latest: Episode, addresses: Iterable[str]) -> File:
    """Answers come last, and are the ones left out past the format's limit.

    The format has no relative addresses, so without the site's own it lists nothing.
    """
    draft = f"{latest.urls.base}/" if latest.manifest.draft else "/404.html"
    listed = sorted(
        (a[1:] for a in addresses if not a.startswith(("/404.html", draft))),
        key=lambda address: ("/answers/" in address, address),
    )
    context = {"base": _base(latest), "addresses": listed[:SITEMAP_LIMIT] if _base(latest) else []}
    return "/sitemap.xml", latest.theme.render("sitemap.xml", **context)


def _base(episode: Episode) -> str:
    return f"{url.rstrip('/')}/" if (url := episode.theme.site.url) else ""
