"""Every check of a bundle, in the order in which each can rely on the ones before."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic_core import from_json

from scorer.bundle import layout, limits, read
from scorer.bundle.publication import Publication
from scorer.bundle.read import Files
from scorer.bundle.report import MOST_PROBLEMS, Problem, Report
from scorer.bundle.result_files import CELLS, RESULT_FILES
from scorer.bundle.verify.snapshots import (
    basis_problems,
    drawn_early,
    gate_problems,
    inconsistencies,
    reveal_problems,
    sample_problems,
)
from scorer.bundle.write import KINDS, result_file
from scorer.errors import AxyError, Problems
from scorer.indices.records import exam_problems
from scorer.magazine.text import sha256

# Results are rounded to six decimals, and another processor may round the other way.
TOLERANCE = 2e-6


def verify_bundle(path: Path, report: Report) -> Publication | None:
    """Fill in the report. The publication comes back if it is sound enough to compute with."""
    try:
        files = read.load(path)
        _check_hashes(files, report, needs_zip=read.is_site(path))
        publication, problems = read.parse(files)
        report.add("each snapshot, answer, verdict and comparison has its released hash", problems)
        if not publication or not report.add(
            "snapshots that are consistent and form one chain",
            [*inconsistencies(publication), *_missing_cells(publication, files)],
            len(publication.snapshots),
        ):
            return None
        _check_results(publication, files, report)
    except AxyError as error:
        report.problems.append(Problem("", str(error)))
        return None
    except ArithmeticError as error:
        message = f"its numbers are too large to compute with: {error}"
        report.problems.append(Problem(layout.SNAPSHOTS, message))
        return None
    report.unchecked += _unchecked(publication)
    return publication


def verified(path: Path) -> tuple[Publication, str]:
    """A bundle that passes every check, and its digest."""
    publication = verify_bundle(path, report := Report())
    if report.problems or not (publication and report.digest):
        raise Problems(f"{path} does not verify", map(str, report.problems))
    return publication, report.digest


def _check_hashes(files: Files, report: Report, needs_zip: bool) -> None:
    listed = read.parse_sums(files.get(layout.SUMS, b""), layout.SUMS, limits.BUNDLE_FILES)
    hashed = [n for n in files if n != layout.SUMS and (n != layout.ZIP or n in listed)]
    found = {name: sha256(files[name]) for name in hashed}
    known = {*KINDS, *map(layout.schema_name, KINDS), layout.README, layout.ZIP}
    problems = list(read.hash_problems(listed, found, layout.SUMS))
    for name in found:
        if name not in listed:
            problems.append(Problem(name, f"is not listed in {layout.SUMS}"))
        elif name not in known and not name.startswith(layout.IMAGES):
            problems.append(Problem(name, "is no part of a bundle"))
    report.digest = layout.digest_of(found)
    report.add(f"files that match {layout.SUMS}", problems, len(found))
    if needs_zip or layout.ZIP in files:
        report.add(f"{layout.ZIP} holds the same files", _zip_problems(files))


def _zip_problems(files: Files) -> Iterator[Problem]:
    if (archive := files.pop(layout.ZIP, None)) is None:
        yield Problem(layout.ZIP, "is gone")
        return
    zipped = read.unzip(archive, layout.ZIP)
    if differing := [
        name for name in sorted(files | zipped) if files.get(name) != zipped.get(name)
    ]:
        yield Problem(layout.ZIP, f"differs from the files beside it: {', '.join(differing[:5])}")


def _check_results(publication: Publication, files: Files, report: Report) -> None:
    snapshots, indices = publication.snapshots, publication.indices
    report.add(
        "verdicts given on these very answers, questions, axes and rubrics",
        (problem for snapshot in snapshots for problem in basis_problems(snapshot)),
        sum(len(s.verdicts) + len(s.second_verdicts) for s in snapshots),
    )
    for name, file in RESULT_FILES.items():
        problems = _result_problems(publication, files, name)
        report.add(f"{file.title} recomputed", problems, files.get(name, b"").count(b"\n"))
    report.add(
        "double-coding samples drawn again",
        sample_problems(publication),
        len({s.manifest.coding.episode for s in snapshots if s.manifest.coding}),
    )
    report.add(
        "released episodes that meet their gates",
        gate_problems(publication),
        len({s.manifest.number for s in snapshots if not s.manifest.draft}),
    )
    report.add(
        "revealed questions that match their earlier seals",
        reveal_problems(publication),
        len({reveal.question for s in snapshots for reveal in s.manifest.reveals}),
    )
    report.add(
        "exams recomputed from their letters",
        (Problem(layout.INDICES, message) for message in exam_problems(indices)),
        len(indices.exam_results),
    )


def _unchecked(publication: Publication) -> Iterator[str]:
    yield "that a vendor really returned each answer, and a judge really gave each verdict"
    for snapshot in publication.snapshots:
        manifest = snapshot.manifest
        if manifest.draft:
            yield f"the gates of {manifest.title}, which is a draft"
        if manifest.revision > 1:
            continue
        if tests := len(manifest.drift):
            yield f"{manifest.title}: {tests} tests for drift, which rest on private questions"
        if early := drawn_early(publication, snapshot):
            yield f"{manifest.title}: that {early} more cells were drawn before the pool was whole"
        if failed := len(manifest.failed_codings):
            yield f"{manifest.title}: the levels in {failed} failed double codings"
    if outside := sum(entry.sitting is None for entry in publication.indices.entries):
        yield f"figures from outside indices: {outside}"
    if publication.indices.exam_results:
        yield "that exams' keys are the published ones, and that models chose those letters"
    if publication.studies:
        yield f"judge studies, whose pairs are not republished: {len(publication.studies)}"


def _missing_cells(publication: Publication, files: Files) -> Iterator[Problem]:
    """Whether far too few cells are published to be worth recomputing, which takes longest."""
    cells = sum(len(s.models) * len(s.questions) for s in publication.snapshots)
    if cells > 2 * (stated := files.get(CELLS, b"").count(b"}\n")) + MOST_PROBLEMS:
        yield Problem(CELLS, "has another number of lines", "", cells, stated)


def _result_problems(publication: Publication, files: Files, name: str) -> Iterator[Problem]:
    if files.get(name) == (recomputed := result_file(publication, name)):
        return
    # Far too many lines are not worth comparing one by one.
    counts = recomputed.count(b"\n"), files.get(name, b"").count(b"\n")
    if counts[1] > 2 * counts[0] + MOST_PROBLEMS:
        yield Problem(name, "has another number of lines", "", *counts)
        return
    expected, found = _by_identity({name: recomputed}, name), _by_identity(files, name)
    for key, line in expected.items():
        if key not in found:
            yield Problem(name, "this result is gone", key, line)
            continue
        for field in line | found[key]:
            wanted, given = line.get(field), found[key].get(field)
            if field not in line or not is_close(wanted, given):
                yield Problem(
                    name, f"`{field}` does not follow from the records", key, wanted, given
                )
    for key in found:
        if key not in expected:
            yield Problem(name, "the records give no such result", key, None, found[key])


def _by_identity(files: Files, name: str) -> dict[str, dict[str, Any]]:
    keyed: dict[str, dict[str, Any]] = {}
    for number, text in read.lines(files, name):
        try:
            line = from_json(text, allow_inf_nan=False)
        except ValueError as error:
            raise AxyError(f"{name}:{number}: not valid JSON: {error}") from None
        if not isinstance(line, dict):
            raise AxyError(f"{name}:{number}: not a JSON object")
        fields = [field for field in RESULT_FILES[name].identity if line.get(field) is not None]
        key = ", ".join(f"{field} {line[field]}" for field in fields)
        if keyed.setdefault(key, line) is not line:
            raise AxyError(f"{name}:{number}: a second result for {key}")
    return keyed


def is_close(expected: Any, found: Any) -> bool:
    if isinstance(expected, dict) and isinstance(found, dict):
        return expected.keys() == found.keys() and all(
            is_close(expected[k], found[k]) for k in found
        )
    if isinstance(expected, list) and isinstance(found, list) and expected != found:
        return len(expected) == len(found) and all(map(is_close, expected, found))
    if isinstance(expected, float) and type(found) in (int, float):
        return bool(expected - TOLERANCE <= found <= expected + TOLERANCE)
    return bool(expected == found)
