"""All that `axy verify` checks: the bundle, a site's pages, a pinned digest, an older bundle."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from scorer import workers
from scorer.bundle import layout, limits
from scorer.bundle.layout import INVENTORY, in_inventory
from scorer.bundle.limits import at_most
from scorer.bundle.publication import Publication, snapshot_id
from scorer.bundle.read import hash_problems, is_site, list_files, parse_sums
from scorer.bundle.report import Problem, Report
from scorer.bundle.verify import changes, verified, verify_bundle
from scorer.errors import AxyError
from scorer.magazine.text import sha256
from site_src import forwarding
from site_src.formatting import board_id
from site_src.verify.lookup import Mismatch, SiteData
from site_src.verify.page import PageCheck, PageFindings, Shown, check_forward, target

FILES_FOR_A_WORKER = 250


def verify(
    path: Path, expected_digest: str | None, older: Path | None
) -> tuple[Report, Publication | None]:
    publication = verify_bundle(path, report := Report())
    is_sound = not report.problems
    if expected_digest and report.digest:
        problem = Problem(layout.SUMS, "the digest differs", "", expected_digest, report.digest)
        report.add("the digest is the expected one", [problem] * (expected_digest != report.digest))
    if older and publication:
        changes.compare(verified(older)[0], publication, report)
    if not is_site(path):
        report.unchecked.append("any page: this is the data alone")
    elif publication and report.digest and is_sound:
        try:
            _check_site(_SiteFiles(path), SiteData(publication, report.digest), report)
        except AxyError as error:
            report.problems.append(Problem("", str(error)))
    else:
        report.unchecked.append("the pages, since their data does not verify")
    return report, publication


class _SiteFiles:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.sizes = list_files(root, limits.SITE_FILES)

    def read(self, name: str) -> bytes:
        if name not in self.sizes:
            raise Mismatch(f"leads to {name}, which is not in the site")
        at_most(limits.SITE_FILE_BYTES, self.sizes[name], f"bytes in {name}")
        with open(f"{self.root}/{name}", "rb", buffering=0) as file:  # noqa: PTH123  (twice as fast)
            return file.readall()


def _check_site(site: _SiteFiles, data: SiteData, report: Report) -> None:
    if INVENTORY not in site.sizes:
        raise AxyError(f"{INVENTORY} is missing from the site.")
    listed = parse_sums(site.read(INVENTORY), INVENTORY, limits.SITE_FILES)
    # A person may add files of their own, such as CNAME; a page among them is still checked.
    names = sorted(n for n in site.sizes if n in listed or (in_inventory(n) and _is_page(n)))
    batches = [names[i : i + FILES_FOR_A_WORKER] for i in range(0, len(names), FILES_FOR_A_WORKER)]
    jobs = [partial(_check_files, site, batch, data) for batch in batches]
    found: dict[str, str] = {}
    findings = PageFindings()
    with workers.started(jobs, worthwhile=len(jobs) > 2) as done:
        for batch_hashes, batch_findings in done:
            found |= batch_hashes
            findings.add(batch_findings)

    pages = sum(map(_is_page, found))
    shown = f"numbers, texts, charts and downloads in {pages:,} pages that are the data's"
    report.add(shown, findings.problems, findings.marks)
    report.add("every board and answer has its page", _missing(site, data.publication, findings))
    report.add(
        f"files that match {INVENTORY}", hash_problems(listed, found, INVENTORY), len(listed)
    )
    report.unchecked.append("the pages' prose, pictures, styles and scripts, beyond their hashes")
    if added := sorted(name for name in site.sizes if in_inventory(name) and name not in found):
        report.unchecked.append(f"files added since the build: {', '.join(added[:10])}")


def _is_page(name: str) -> bool:
    return name.lower().endswith((".html", ".htm", ".xhtml"))


def _check_files(
    site: _SiteFiles, names: Sequence[str], data: SiteData
) -> tuple[dict[str, str], PageFindings]:
    found: dict[str, str] = {}
    findings = PageFindings()
    for name in names:
        found[name] = sha256(content := site.read(name))
        if _is_page(name) and (episode := forwarding.episode_of(content)):
            check_forward(name, content, episode, data, findings)
        elif _is_page(name):
            PageCheck(name, content, data, site.read).check(findings)
    return found, findings


def _required(publication: Publication, forwarded: set[tuple[str, str, str]]) -> Iterator[Shown]:
    for results in publication.episodes.values():
        snapshot = snapshot_id(results.snapshot.manifest)
        for board in (*results.boards.values(), *results.category_boards.values()):
            if board.rows:
                yield "table", snapshot, board_id(board)
        for key, answer in results.snapshot.answers.items():
            if (snapshot, *key) in forwarded:
                continue  # The later episode has to show it.
            yield "raw", snapshot, str(key)
            yield "rendered", snapshot, str(key)
            if answer.citations:
                yield "citations", snapshot, str(key)
            if results.cells[key].state == "scored":
                yield "points", snapshot, str(key)


def _missing(
    site: _SiteFiles, publication: Publication, findings: PageFindings
) -> Iterator[Problem]:
    for shown in _required(publication, findings.forwarded):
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
