"""Building the site."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from html import escape
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from scorer import workers
from scorer.bundle import layout
from scorer.bundle.publication import gather, refuse_leaks
from scorer.bundle.write import Bundle
from scorer.errors import AxyError
from scorer.magazine import paths
from scorer.magazine.folder import Magazine
from scorer.magazine.snapshot import Snapshot
from site_src import articles, forwarding, links, output
from site_src.charts import plots
from site_src.charts.cache import ChartCache
from site_src.charts.png import to_png
from site_src.output import File, Listing, SiteWriter
from site_src.pages import (
    answer,
    archive,
    board,
    compare,
    front,
    general,
    history,
    judge,
    methodology,
    model,
    question,
    search,
)
from site_src.pages.episode import Episode, all_episodes
from site_src.theme import Theme

# Below these, starting workers takes longer than the pages do.
FEWEST_ANSWERS_FOR_WORKERS, FEWEST_PICTURES_FOR_WORKERS = 500, 16


@dataclass(frozen=True)
class Built:
    out: Path
    digest: str
    pages: int
    episodes: list[str]
    draft: bool


class SiteBuild:
    """A magazine as loaded for one build, and what was written of it."""

    def __init__(self, magazine: Magazine, draft: bool | Snapshot, url: str | None) -> None:
        """`url` replaces the site's address in its pages. The data and its digest stay the same."""
        self._magazine, self._is_draft = magazine, bool(draft)
        self._theme = Theme(magazine.root, magazine.site.replace(url=url or magazine.site.url))
        self._publication = publication = gather(magazine, draft)
        if not publication.snapshots:
            raise AxyError(
                "Nothing is released yet. Freeze an episode with `axy release`, "
                "or preview the working folder with `axy build --draft`."
            )
        self._episodes = all_episodes(magazine, publication, self._theme)
        self._bundle, self._written = Bundle(publication), Listing()

    def write(self, out: Path) -> Built:
        out = out.resolve()
        output.check_destination(out, self._magazine.root.resolve())
        with output.replacing(out) as folder:
            self._written = written = _write(self._episodes, self._bundle, folder)
            self._check(written.links, written)
            (folder / layout.INVENTORY).write_bytes(written.inventory())
            self._theme.cache.prune()
        names = list(self._publication.episodes)
        return Built(out, self._bundle.digest, len(written.anchors), names, self._is_draft)

    def rewrite_articles(self, names: Collection[str], out: Path) -> bool:
        """For a preview: write the pages that show these files, if they are episodes' articles."""
        edited = [episode for episode in self._episodes if episode.article.name in names]
        # A magazine's own templates could show an article on any page.
        if len(edited) < len(names) or self._theme.own_pages:
            return False
        for episode in edited:
            episode.read_article(self._magazine)
        with TemporaryDirectory(dir=out.parent) as scratch:
            writer = SiteWriter(Path(scratch), self._bundle.digest)
            new = writer.write(_article_lists(self._episodes), self._episodes[-1].snapshot_id)
            for episode in edited:
                new.add(writer.write(front.pages(episode), episode.snapshot_id))
            new.add(writer.write(_drawn(new.pictures, self._theme.cache), ""))
            self._written.add(new)
            # Another article may link to a heading that is gone.
            known = {escape(link).encode(): "" for link in self._editors_links()}
            self._check(known | new.links, self._written)
            for name in new.hashes:
                (out / name[1:]).parent.mkdir(parents=True, exist_ok=True)
                Path(scratch, name[1:]).replace(out / name[1:])
        return True

    def _editors_links(self) -> dict[str, str]:
        """Each with its file and line."""
        texts = [*(e.article for e in self._episodes), *self._episodes[-1].further_pages.values()]
        return {link: place for text in texts for link, place in text.links.items()}

    def _check(self, found: Mapping[bytes, str], site: Listing) -> None:
        files, places = {*site.hashes, *site.data}, self._editors_links()
        links.check(found, files, site.anchors, places, self._theme.own_pages)
        refuse_leaks(self._magazine, self._publication)


def build(
    magazine: Magazine, out: Path, draft: bool | Snapshot = False, url: str | None = None
) -> Built:
    return SiteBuild(magazine, draft, url).write(out)


def check_articles(magazine: Magazine, snapshot: Snapshot) -> None:
    """Fail now if this episode's article, or a further page, would fail the next build."""
    names = [paths.article(snapshot.manifest.episode), *magazine.store.names(f"{paths.PAGES}/*.md")]
    texts = [articles.read(magazine.store, name, "") for name in names]
    # Only a whole site shows whether a link or an embed leads anywhere.
    if any(text.links or text.embeds for text in texts):
        with TemporaryDirectory(prefix="axy-check-") as scratch:
            build(magazine, Path(scratch, "site"), snapshot)


def _write(episodes: list[Episode], bundle: Bundle, folder: Path) -> Listing:
    """Workers write the pages that have no chart, while this process writes the others."""
    latest, written, writer = episodes[-1], Listing(), SiteWriter(folder, bundle.digest)
    jobs = [partial(_write_data, bundle, folder)]
    jobs.append(partial(_write_forwarding_pages, episodes, writer))
    jobs.append(partial(writer.write, history.pages(episodes), latest.snapshot_id))
    for episode in episodes:
        jobs.append(partial(writer.write, methodology.pages(episode), episode.snapshot_id))
        threads = [question.thread_files(episode, first) for first in episode.threads]
        # Most answers have their pages in the latest episode, so that one is shared out.
        for files in threads if episode is latest else [chain.from_iterable(threads)]:
            jobs.append(partial(writer.write, files, episode.snapshot_id))
    answers = sum(len(episode.snapshot.answers) for episode in episodes)
    with workers.started(jobs, worthwhile=answers >= FEWEST_ANSWERS_FOR_WORKERS) as done:
        charts = (dots for e in episodes for kind in (board, model) for dots in kind.charts(e))
        plots.prepare_intervals(latest.theme.cache, charts)
        for episode in episodes:
            for kind in (front, board, judge, model, question):
                written.add(writer.write(kind.pages(episode), episode.snapshot_id))
        written.add(writer.write(_site_pages(episodes), latest.snapshot_id))
        written.add(writer.write(_drawn(written.pictures, latest.theme.cache), ""))
        for listing in done:
            written.add(listing)
    written.add(writer.write([archive.sitemap(latest, written.anchors)], latest.snapshot_id))
    return written


def _drawn(pictures: Mapping[str, str], cache: ChartCache) -> list[File]:
    missing = [svg for svg in pictures.values() if not cache.holds(svg)]
    jobs = [partial(to_png, svg) for svg in missing]
    with workers.started(jobs, worthwhile=len(jobs) >= FEWEST_PICTURES_FOR_WORKERS) as done:
        pngs = dict(zip(missing, done, strict=True))
    return [
        (address, cache.get(svg, lambda own: pngs.get(own) or to_png(own)))
        for address, svg in pictures.items()
    ]


def _write_forwarding_pages(episodes: list[Episode], writer: SiteWriter) -> Listing:
    addresses = defaultdict(list)
    for episode in episodes:
        for address, last in chain(answer.forwards(episode), question.forwards(episode)):
            path = address.removeprefix(f"{episode.urls.base}/")
            addresses[last.manifest.episode, path].append(address)
    language = episodes[-1].theme.site.language
    pages = {forwarding.page(language, *target): own for target, own in addresses.items()}
    return writer.write_copies(pages)


def _write_data(bundle: Bundle, folder: Path) -> Listing:
    return Listing(
        data={f"/{layout.FOLDER}/{name}" for name in bundle.write(folder / layout.FOLDER)}
    )


def _site_pages(episodes: list[Episode]) -> Iterator[File]:
    latest = episodes[-1]
    yield from latest.theme.static_files()
    yield archive.errata(episodes)
    yield from general.pages(latest)
    yield from _article_lists(episodes)


def _article_lists(episodes: list[Episode]) -> Iterator[File]:
    """The files outside any episode that show something of the episodes' articles."""
    latest = episodes[-1]
    yield front.front_page(latest)
    yield from compare.free_choice(latest, front.pairs(latest))
    yield archive.archive(episodes)
    yield archive.feed(episodes)
    yield from search.pages(episodes)
