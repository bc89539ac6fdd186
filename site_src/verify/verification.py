"""All that `axy verify` checks: the bundle, a site's pages, a pinned digest, an older bundle."""

from pathlib import Path

from scorer.bundle import against, layout
from scorer.bundle.publication import Publication
from scorer.bundle.report import Problem, Report
from scorer.bundle.source import is_site
from scorer.bundle.verification import verified, verify_bundle


def verify(
    path: Path, expected_digest: str | None, older: Path | None
) -> tuple[Report, Publication | None]:
    publication = verify_bundle(path, report := Report())
    is_sound = not report.problems
    if expected_digest and report.digest:
        problem = Problem(layout.SUMS, "the digest differs", "", expected_digest, report.digest)
        report.add("the digest is the expected one", [problem] * (expected_digest != report.digest))
    if older and publication:
        against.compare(verified(older)[0], publication, report)
    if not is_site(path):
        report.unchecked.append("any page: this is the data alone")
    elif publication and report.digest and is_sound:
        from site_src.verify.pages import check_site

        check_site(path, publication, report.digest, report)
    else:
        report.unchecked.append("the pages, since their data does not verify")
    return report, publication
