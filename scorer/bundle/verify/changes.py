"""A bundle beside an older one: what was added, what was corrected, and what was rewritten."""

from collections.abc import Iterator

from scorer.bundle import layout
from scorer.bundle.publication import Publication
from scorer.bundle.report import Problem, Report, around_difference, brief
from scorer.bundle.result_files import BOARDS, CELLS
from scorer.magazine.base import Record
from scorer.magazine.snapshot import Snapshot
from scorer.results.summary import Results

# The fields of a manifest that are compared entry by entry, or that follow from the rest.
_ITEMISED = {"models", "questions", "answers", "verdicts", "second_verdicts", "comparisons"}
_OF_THE_REVISION = {"revision", "date", "previous", "correction"}


def compare(old: Publication, new: Publication, report: Report) -> None:
    """A correction adds a revision and keeps the old one, so a snapshot may never change."""
    then = {_position(r): r for r in old.results.values() if not r.snapshot.manifest.draft}
    now = {_position(r): r for r in new.results.values() if not r.snapshot.manifest.draft}
    problems = []
    for position, was in then.items():
        manifest = was.snapshot.manifest
        if position not in now:
            problems.append(Problem(layout.SNAPSHOTS, "released before, and gone", manifest.title))
        elif (digest := now[position].snapshot.manifest.digest) != manifest.digest:
            message = "rewritten with no correction"
            problems.append(
                Problem(layout.SNAPSHOTS, message, manifest.title, manifest.digest, digest)
            )
            problems += _differences(was, now[position], manifest.title)
    report.add("snapshots of the older bundle that are here unchanged", problems, len(then))

    for position, results in now.items():
        manifest, before = results.snapshot.manifest, new.previous(results.snapshot.manifest)
        if position in then:
            continue
        if manifest.correction and before:
            report.changes.append(f"{manifest.title} is a correction: {manifest.correction.reason}")
            report.changes += [
                f"{moved.where}: {moved.message}, {brief(moved.expected)} -> {brief(moved.found)}"
                for moved in _differences(before, results, manifest.title)
                if moved.message.split()[0] not in _OF_THE_REVISION
            ]
        else:
            report.changes.append(f"{manifest.title} is new")
    report.changes += _beside_the_snapshots(old, new)


def _position(results: Results) -> tuple[int, int]:
    return results.snapshot.manifest.number, results.snapshot.manifest.revision


def _items(snapshot: Snapshot) -> dict[tuple[str, str], Record]:
    """Everything that has an id of its own, by its file and name."""
    answers = (*snapshot.answers.values(), *snapshot.repeats)
    return {
        **{(layout.SNAPSHOTS, f"model {k}"): model for k, model in snapshot.models.items()},
        **{(layout.SNAPSHOTS, f"question {k}"): q for k, q in snapshot.questions.items()},
        **{(layout.ANSWERS, f"answer {answer.place}"): answer for answer in answers},
        **{(layout.VERDICTS, f"verdict {k}"): v for k, v in snapshot.verdicts.items()},
        **{
            (layout.VERDICTS, f"second verdict {k}"): v for k, v in snapshot.second_verdicts.items()
        },
        **{(layout.COMPARISONS, f"comparison {c.place}"): c for c in snapshot.comparisons},
    }


def _differences(old: Results, new: Results, title: str) -> Iterator[Problem]:
    """What moved, with the old value as the expected one."""
    was, now = (r.snapshot.manifest.model_dump(mode="json", exclude=_ITEMISED) for r in (old, new))
    for key, *values in _changed(was, now):
        yield Problem(layout.SNAPSHOTS, f"{key} changed", title, *values)
    old_items, new_items = _items(old.snapshot), _items(new.snapshot)
    for file, name in old_items | new_items:
        first, second = old_items.get((file, name)), new_items.get((file, name))
        if first is None or second is None:
            digests = (record and record.digest for record in (first, second))
            yield Problem(file, "vanished" if first else "was added", f"{title}, {name}", *digests)
        elif first.digest != second.digest:
            for key, *values in _changed(first.data(), second.data()):
                yield Problem(file, f"its {key} changed", f"{title}, {name}", *values)
    for cell_key, cell in old.cells.items():
        if cell_key in new.cells and cell.points != (points := new.cells[cell_key].points):
            where = f"{title}, cell {cell_key}"
            yield Problem(CELLS, "its points changed", where, cell.points, points)
    for view, board in old.boards.items():
        scores = {row.model: row.score for row in new.board(view).rows}
        for row in board.rows:
            if row.score != (score := scores.get(row.model)):
                where = f"{title}, board {view}, {row.model}"
                yield Problem(BOARDS, "its score changed", where, row.score, score)


def _changed(old: object, new: object, path: str = "") -> Iterator[tuple[str, object, object]]:
    """The dotted key, old value and new value of each difference between two JSON values."""
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        old, new = dict(enumerate(old)), dict(enumerate(new))
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            yield from _changed(old.get(key), new.get(key), f"{path}.{key}".removeprefix("."))
    elif isinstance(old, str) and isinstance(new, str) and old != new:
        yield path, *around_difference(old, new, 64)
    elif old != new:
        yield path, old, new


def _beside_the_snapshots(old: Publication, new: Publication) -> Iterator[str]:
    """These are not frozen by a release, so an editor may change them."""
    for key, was, now in _changed(old.site.data(), new.site.data()):
        yield f"the site's {key} changed, {brief(was)} -> {brief(now)}"
    kept = {record.digest for record in (*new.indices.entries, *new.studies)}
    for entry in old.indices.entries:
        if entry.digest not in kept:
            yield f"the outside index {entry.index} for {entry.model} was replaced or removed"
    for study in old.studies:
        if study.digest not in kept:
            yield f"the study of '{study.judge}' on {study.data_set.name} was replaced or removed"
