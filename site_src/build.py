"""Building the site."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from scorer.bundle import layout
from scorer.bundle.publication import gather
from scorer.bundle.write import Bundle, write_inventory
from scorer.editorial import privacy
from scorer.errors import AxyError
from scorer.magazine.folder import Magazine
from site_src import links, output, workers
from site_src.pages import (
    answer,
    archive,
    board,
    category,
    discovery,
    episode,
    errata,
    judge,
    methodology,
    model,
    question,
    standing,
)
from site_src.pages.edition import Edition, editions
from site_src.press import File, Press, Printed, Section, typeset
from site_src.theme import Theme

CACHE = ".axy/site"
# Below this, starting workers takes longer than the pages do.
FEWEST_ANSWERS_FOR_WORKERS = 500


@dataclass(frozen=True)
class Built:
    out: Path
    digest: str
    pages: int
    episodes: list[str]
    draft: bool


def build(magazine: Magazine, out: Path, draft: bool = False) -> Built:
    out = out.resolve()
    output.check_destination(out, magazine.root.resolve())
    theme = Theme(magazine.root, magazine.site, magazine.root / CACHE)
    publication = gather(magazine, draft)
    if not publication.snapshots:
        raise AxyError(
            "Nothing is released yet. Freeze an episode with `axy release`, "
            "or preview the working folder with `axy build --draft`."
        )
    with output.replacing(out) as folder:
        issues = editions(magazine, publication, theme)
        packed = Bundle(publication)
        printed = _print(issues, packed, Press(folder, packed.digest))
        links.check(printed.links, {*printed.hashes, *printed.data}, printed.anchors)
        privacy.check_output(magazine, folder)
        write_inventory(folder, {name[1:]: digest for name, digest in printed.hashes.items()})
        theme.cache.tidy(printed.cached)
    return Built(out, packed.digest, len(printed.anchors), list(publication.episodes), draft)


def _print(issues: list[Edition], packed: Bundle, press: Press) -> Printed:
    """Answers are most of a site: workers print them while this process sees to the charts."""
    latest, printed = issues[-1], Printed()
    jobs = [partial(_write_data, packed, press)]
    jobs += [partial(_print_answers, b, press) for issue in issues for b in answer.batches(issue)]
    jobs += [partial(_print_questions, issue, press) for issue in issues]
    _prepare(issues)
    answers = sum(len(issue.snapshot.answers) for issue in issues)
    with workers.started(jobs, worthwhile=answers >= FEWEST_ANSWERS_FOR_WORKERS) as batches:
        for issue in issues:
            for kind in (episode, board, category, methodology, judge):
                printed.add(press.print(typeset(kind.pages(issue)), issue.snapshot_id))
            listings = [model.listing(issue), question.listing(issue)]
            printed.add(press.print(typeset(listings), issue.snapshot_id))
            printed.add(_print_sections(model.sections(issue), issue, press))
        printed.add(press.print(typeset(_site_pages(issues)), latest.snapshot_id))
        for batch in batches:
            printed.add(batch)
    printed.add(press.print(typeset([discovery.sitemap(latest, printed.anchors)]), ""))
    return printed


def _prepare(issues: list[Edition]) -> None:
    """Work out once what the workers would otherwise each work out again."""
    for template in ("answer.html", "parts/verdict.html", "question.html"):
        issues[-1].theme.load(template)
    for issue in issues:
        _ = issue.setting, issue.cell_inputs, issue.written
    for results in issues[-1].publication.results.values():
        _ = results.boards, results.category_boards


def _write_data(packed: Bundle, press: Press) -> Printed:
    names = packed.write(press.folder / layout.FOLDER)
    addresses = {f"/{layout.FOLDER}/{name}" for name in names}
    return Printed(data=addresses)


def _print_questions(issue: Edition, press: Press) -> Printed:
    return _print_sections(question.sections(issue), issue, press)


def _print_answers(batch: answer.Batch, press: Press) -> Printed:
    return _print_sections(batch.sections(), batch.edition, press)


def _print_sections(sections: Iterable[Section], issue: Edition, press: Press) -> Printed:
    cache, printed = issue.theme.cache, Printed()
    for section in sections:
        printed.add(press.print(cache.get(section.key, section.typeset), issue.snapshot_id))
        printed.cached.add(cache.name(section.key))
    return printed


def _site_pages(issues: list[Edition]) -> Iterator[File]:
    latest = issues[-1]
    yield from latest.theme.static_files()
    yield episode.front_page(latest)
    yield methodology.page(latest, "/methodology.html")
    yield archive.page(issues)
    yield errata.page(issues)
    yield from standing.pages(latest)
    yield from discovery.search(issues)
    yield discovery.feed(issues)
