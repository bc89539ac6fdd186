"""A whole site against its data: its list of files, every page, and what has to be shown."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from scorer.bundle import hashes, limits
from scorer.bundle.limits import at_most
from scorer.bundle.publication import Publication, snapshot_id
from scorer.bundle.report import Problem, Report
from scorer.bundle.source import list_files
from scorer.errors import AxyError
from scorer.magazine.text import sha256
from site_src import workers
from site_src.verify.inventory import INVENTORY, is_listed
from site_src.verify.marks import Mismatch
from site_src.verify.page import Findings, Page, Shown, target
from site_src.verify.subjects import Data, board_id

FILES_FOR_A_WORKER = 250


class _Site:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.sizes = list_files(root, limits.SITE_FILES)

    def read(self, name: str) -> bytes:
        if name not in self.sizes:
            raise Mismatch(f"leads to {name}, which is not in the site")
        at_most(limits.SITE_FILE_BYTES, self.sizes[name], f"bytes in {name}")
        return (self.root / name).read_bytes()


def check_site(root: Path, publication: Publication, digest: str, report: Report) -> None:
    try:
        _check_site(_Site(root), Data(publication, digest), report)
    except AxyError as error:
        report.problems.append(Problem("", str(error)))


def _check_site(site: _Site, data: Data, report: Report) -> None:
    if INVENTORY not in site.sizes:
        raise AxyError(f"{INVENTORY} is missing from the site.")
    listed = hashes.parse_sums(site.read(INVENTORY), INVENTORY, limits.SITE_FILES)
    # A person may add files of their own, such as CNAME; a page among them is still checked.
    names = sorted(n for n in site.sizes if n in listed or (is_listed(n) and _is_page(n)))
    batches = [names[i : i + FILES_FOR_A_WORKER] for i in range(0, len(names), FILES_FOR_A_WORKER)]
    jobs = [partial(_check_files, site, batch, data) for batch in batches]
    found: dict[str, str] = {}
    findings = Findings()
    with workers.started(jobs, worthwhile=len(jobs) > 2) as done:
        for batch_hashes, batch_findings in done:
            found |= batch_hashes
            findings.add(batch_findings)

    pages = sum(map(_is_page, found))
    shown = f"numbers, texts, charts and downloads in {pages:,} pages that are the data's"
    report.add(shown, findings.problems, findings.marks)
    report.add("every board and answer has its page", _missing(site, data.publication, findings))
    report.add(
        f"files that match {INVENTORY}", hashes.compare(listed, found, INVENTORY), len(listed)
    )
    report.unchecked.append("the pages' prose, pictures, styles and scripts, beyond their hashes")
    if added := sorted(name for name in site.sizes if is_listed(name) and name not in found):
        report.unchecked.append(f"files added since the build: {', '.join(added[:10])}")


def _is_page(name: str) -> bool:
    return name.lower().endswith((".html", ".htm", ".xhtml"))


def _check_files(site: _Site, names: Sequence[str], data: Data) -> tuple[dict[str, str], Findings]:
    found: dict[str, str] = {}
    findings = Findings()
    for name in names:
        found[name] = sha256(content := site.read(name))
        if _is_page(name):
            Page(name, content, data, site.read).check(findings)
    return found, findings


def _required(publication: Publication) -> Iterator[Shown]:
    for results in publication.episodes.values():
        snapshot = snapshot_id(results.snapshot.manifest)
        for board in (*results.boards.values(), *results.category_boards.values()):
            if board.rows:
                yield "table", snapshot, board_id(board)
        for key in results.snapshot.answers:
            yield "raw", snapshot, str(key)
            yield "rendered", snapshot, str(key)
            if results.cells[key].state == "scored":
                yield "points", snapshot, str(key)


def _missing(site: _Site, publication: Publication, findings: Findings) -> Iterator[Problem]:
    for shown in _required(publication):
        if shown not in findings.shown:
            field, snapshot, name = shown
            yield Problem("", f"no page has its `{field}` mark", f"snapshot {snapshot}, {name}")
    linked = {"index.html": "the site's address"} | {
        target(folder, link.decode(errors="replace")): page
        for (folder, link), page in findings.links.items()
    }
    for name, page in sorted(linked.items()):
        if name not in site.sizes and not name.startswith(".."):
            yield Problem(name, f"is gone, though {page} leads to it")
