"""What consistent snapshots claim: what was judged, which sample was drawn, which gates held."""

from collections import defaultdict
from collections.abc import Iterator

from scorer.bundle import layout
from scorer.bundle.publication import Publication
from scorer.bundle.report import Problem
from scorer.magazine.cell import PAIRWISE_RUBRIC, judge_hash
from scorer.magazine.records import CellKey
from scorer.magazine.snapshot import CodedCell, Coding, Manifest, Override, Snapshot
from scorer.magazine.text import slug
from scorer.results import rotation, sampling
from scorer.results.cross_check import comparison_basis
from scorer.results.gates import broken_gates


def basis_problems(snapshot: Snapshot) -> Iterator[Problem]:
    """Each verdict was given on this answer and question, under these axes and this rubric."""
    title, policy, rules = snapshot.manifest.title, snapshot.policy, snapshot.policy.rules
    axes, rubrics = policy.axis_wording(), defaultdict(str, snapshot.manifest.rubrics)
    for judge, verdicts in (
        (rules.primary_judge, snapshot.verdicts),
        (rules.double_coding.judge, snapshot.second_verdicts),
    ):
        listed = policy.judges.get(judge)
        settings = judge_hash(listed, rubrics.__getitem__) if listed else None
        for key, verdict in verdicts.items():
            cell, basis = snapshot.cells[key], verdict.basis
            for what, expected, found in (
                ("by another judge", judge, verdict.judge),
                ("on another answer", cell.answer_hash, basis.answer),
                ("on another question or reference", cell.question_hash, basis.question),
                ("under other axes", axes, basis.axes),
                ("with another rubric or other settings", settings, basis.judge),
            ):
                if expected != found and slug(expected or "") != slug(found):
                    message = f"this verdict was given {what}"
                    yield Problem(layout.VERDICTS, message, f"{title}, {key}", expected, found)
    for c in snapshot.comparisons:
        cells = [snapshot.cells[CellKey(model, c.question)] for model in c.models]
        expected = comparison_basis(policy, c.judge, cells, rubrics[PAIRWISE_RUBRIC])
        if c.basis != expected:
            message = "this comparison was made of other answers, or with other settings"
            yield Problem(layout.COMPARISONS, message, f"{title}, {c.place}", expected, c.basis)


def sample_problems(publication: Publication) -> Iterator[Problem]:
    """Draw each double-coding sample again, and pair both coders' verdicts on it."""
    for snapshot in publication.snapshots:
        manifest, before = snapshot.manifest, publication.previous(snapshot.manifest)
        previous = before.snapshot.manifest if before else None
        expected = sampling.expected_coding(snapshot, previous)
        if expected == manifest.coding:
            continue
        stated = _coded(manifest.coding)
        drawn = _coded(expected).keys() if expected else set(sampling.sample(snapshot, previous))
        differences: list[tuple[str, object, object]] = [
            *((f"{key} was drawn, and is not in it", None, None) for key in drawn - stated.keys()),
            *((f"{key} is in it, and was not drawn", None, None) for key in stated.keys() - drawn),
            *(
                (f"{key} has levels other than the verdicts'", cell.data(), stated[key].data())
                for key, cell in _coded(expected).items()
                if stated.get(key, cell) != cell
            ),
        ]
        differences.sort(key=lambda difference: difference[0])
        for what, *values in differences or [("it does not follow from the verdicts", None, None)]:
            message = f"double-coding sample: {what}"
            yield Problem(layout.SNAPSHOTS, message, manifest.title, *values)


def _coded(coding: Coding | None) -> dict[CellKey, CodedCell]:
    return {CellKey(cell.model, cell.question): cell for cell in (coding.cells if coding else ())}


def drawn_early(publication: Publication, snapshot: Snapshot) -> int:
    """How many cells of an episode's sample only a draw from an unfinished pool chose."""
    manifest, before = snapshot.manifest, publication.previous(snapshot.manifest)
    if not (manifest.draws and manifest.coding and manifest.revision == 1):
        return 0
    previous = before.snapshot.manifest if before else None
    pool = sampling.pool(snapshot, previous)
    whole = sampling.lowest(pool, manifest.number, snapshot.policy.rules.double_coding)
    return len(set(sampling.sample(snapshot, previous)) - whole)


def gate_problems(publication: Publication) -> Iterator[Problem]:
    """Each episode met its own policy's gates, and inherits only what was published before."""
    earlier: list[Manifest] = []
    overrides: set[Override] = set()
    for results in publication.results.values():
        manifest, messages = results.snapshot.manifest, []
        if manifest.revision == 1:
            ages = rotation.first_released(manifest.questions, manifest.date, earlier)
            for key, first in ages.items():
                if (stated := manifest.first_released.get(key)) != first:
                    messages.append(f"question '{key}' was first released on {first}, not {stated}")
            messages += [
                f"no correction explains the override of {o.model}/{o.question} on {o.axis}"
                for o in manifest.overrides
                if o not in overrides
            ]
            if not manifest.draft:
                messages += [f"broken gate: {f.message}" for f in broken_gates(results) if f.blocks]
        earlier.append(manifest)
        overrides.update(manifest.overrides)
        yield from (Problem(layout.SNAPSHOTS, message, manifest.title) for message in messages)


def reveal_problems(publication: Publication) -> Iterator[Problem]:
    """Each revealed question is one that an earlier episode sealed."""
    sealed: set[tuple[int, str]] = set()
    for snapshot in publication.snapshots:
        manifest = snapshot.manifest
        # A correction may reword a question, and keeps the reveals of the first revision.
        if manifest.revision > 1:
            continue
        for reveal in manifest.reveals:
            question = snapshot.questions.get(reveal.question)
            if not question or (reveal.episode, rotation.seal(question, reveal.salt)) not in sealed:
                message = f"'{reveal.question}' is no question that episode {reveal.episode} sealed"
                yield Problem(layout.SNAPSHOTS, message, manifest.title)
        sealed.update((manifest.number, seal) for seal in manifest.seals)
