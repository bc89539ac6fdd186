"""Whether snapshots make sense at all. scorer.results takes that for granted."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from scorer.bundle import layout, limits
from scorer.bundle.limits import at_most
from scorer.bundle.publication import Publication
from scorer.bundle.report import Problem
from scorer.errors import SHOWN_PROBLEMS, AxyError
from scorer.magazine.cell import fits
from scorer.magazine.episodes import check_chain
from scorer.magazine.loading import IMAGE_TYPES
from scorer.magazine.records import CellKey
from scorer.magazine.snapshot import Coding, Manifest, Snapshot
from scorer.magazine.text import sha256
from scorer.results.sampling import rejudged

# What a correction may change.
_CORRECTABLE = {"revision", "date", "previous", "correction", "questions", "overrides"}
_CORRECTABLE |= {"answers", "verdicts", "second_verdicts", "comparisons", "rejudged"}


def inconsistencies(publication: Publication) -> list[Problem]:
    manifests = [snapshot.manifest for snapshot in publication.snapshots]
    _check_size(manifests)
    problems = [
        Problem(layout.SNAPSHOTS, message, snapshot.manifest.title)
        for snapshot in publication.snapshots
        for message in islice(_mistakes(snapshot), SHOWN_PROBLEMS)
    ]
    problems += [Problem(layout.SNAPSHOTS, message) for message in _order_mistakes(manifests)]
    return problems + list(_image_problems(publication))


def _codings(manifest: Manifest) -> list[Coding]:
    return [*filter(None, [manifest.coding]), *manifest.failed_codings]


def _check_size(manifests: Sequence[Manifest]) -> None:
    """A small file can ask for a vast table, so the work is limited as well as the bytes."""
    cells = axis_results = pairs = 0
    for manifest in manifests:
        policy, models, questions = manifest.policy, len(manifest.models), len(manifest.questions)
        categories = policy.categories.keys() | {q.category for q in manifest.questions}
        at_most(limits.MODELS, models, "models")
        at_most(limits.QUESTIONS, questions, "questions")
        for what, entries in (
            ("axes", policy.axes),
            ("categories", categories),
            ("judges", policy.judges),
            ("cross-check judges", policy.rules.llm_cross_check_policy.judges),
            ("authority grades", policy.rules.authority_disclosure),
            ("views", policy.rules.leaderboard_views.views),
        ):
            at_most(limits.POLICY_ENTRIES, len(entries), what)
        cells += models * questions
        axis_results += len(manifest.verdicts) * len(policy.axes)
        pairs += (len(categories) + 3) * (models**2 + questions)
        pairs += sum(scale**2 for coding in _codings(manifest) for scale in coding.scales.values())
    at_most(limits.CELLS, cells, "cells")
    at_most(limits.AXIS_RESULTS, axis_results, "levels in verdicts")
    at_most(limits.PAIRS, min(pairs, 10**18), "pairs to compare")


def _mistakes(snapshot: Snapshot) -> Iterator[str]:
    manifest, policy = snapshot.manifest, snapshot.policy
    for keys, message in policy.mistakes():
        yield f"policy {'.'.join(map(str, keys))}: {message}"
    ids = [f"model '{m.id}'" for m in manifest.models]
    ids += [f"question '{q.id}'" for q in manifest.questions]
    yield from (f"{name} is listed twice" for name, count in Counter(ids).items() if count > 1)
    yield from _question_mistakes(snapshot)
    yield from _record_mistakes(snapshot)
    for o in manifest.overrides:
        if o.level > o.scale(policy):
            yield f"the override of {o.model}/{o.question} names no level of the axis '{o.axis}'"
    for coding in _codings(manifest):
        yield from _coding_mistakes(coding)


def _question_mistakes(snapshot: Snapshot) -> Iterator[str]:
    questions = snapshot.questions
    for key, question in questions.items():
        if question.private:
            yield f"question '{key}' is private"
        if len(question.images) != len(question.image_digests):
            yield f"question '{key}' has not one digest for each image"
        turn, turns = question, 1
        while turn.follows in questions and turns <= limits.TURNS:
            turn, turns = questions[turn.follows], turns + 1
        if turns > limits.TURNS:
            yield f"question '{key}' is in a circle, or past the limit of {limits.TURNS} turns"
        elif turn.follows or turn.category != question.category:
            yield f"question '{key}' follows one that is not in its category"


def _record_mistakes(snapshot: Snapshot) -> Iterator[str]:
    for answer in (*snapshot.answers.values(), *snapshot.repeats):
        if answer.model not in snapshot.models or answer.question not in snapshot.questions:
            yield f"the answer for {answer.place} has no such model or question"
        elif answer.failure:
            yield f"the answer for {answer.place} is a failure"
    for key, verdict in (*snapshot.verdicts.items(), *snapshot.second_verdicts.items()):
        if key not in snapshot.answers or key not in snapshot.verdicts:
            yield f"the verdict on {key} has no answer, or no first verdict"
        elif verdict.withdrawn or (verdict.failure and verdict is not snapshot.verdicts[key]):
            yield f"the verdict of '{verdict.judge}' on {key} failed or was withdrawn"
        elif not (verdict.failure or fits(verdict, snapshot.policy)):
            yield f"the verdict on {key} does not give each axis one of its levels"
    for c in snapshot.comparisons:
        if any(CellKey(model, c.question) not in snapshot.answers for model in c.models):
            yield f"the comparison {c.place} lacks an answer"
        elif c.judge not in snapshot.policy.judges or not {*c.winners} <= {*c.models, None}:
            yield f"the comparison {c.place} names a judge or a winner that took no part"


def _coding_mistakes(coding: Coding) -> Iterator[str]:
    scales = coding.scales
    if not scales or not all(2 <= scale <= limits.LEVELS for scale in scales.values()):
        yield f"a double coding needs axes of 2 to {limits.LEVELS} levels"
    for cell in coding.cells:
        for levels in (cell.first, cell.second):
            if levels.keys() != scales.keys() or any(levels[a] > scales[a] for a in levels):
                yield f"the double coding of {cell.model}/{cell.question} is not on its scales"


def _order_mistakes(manifests: list[Manifest]) -> Iterator[str]:
    try:
        check_chain(manifests)
    except AxyError as error:
        yield str(error)
        return
    places = [(manifest.number, manifest.revision) for manifest in manifests]
    episodes = [manifest.episode for manifest in manifests if manifest.revision == 1]
    if places != sorted(set(places)) or len(set(episodes)) < len(episodes):
        yield "the snapshots are out of order, or two episodes have one id"
    by_digest = {manifest.digest: manifest for manifest in manifests}
    for manifest in manifests:
        before = by_digest.get(manifest.previous or "")
        if manifest.rejudged and manifest.revision == 1:
            yield f"{manifest.title} lists cells as judged again, and is no correction"
        if manifest.draft and (manifest is not manifests[-1] or manifest.revision > 1):
            yield f"{manifest.title} is a draft, which only the newest episode can be"
        if before and manifest.date < before.date:
            yield f"{manifest.title} is dated before {before.title}"
        if (manifest.correction is None) != (manifest.revision == 1):
            yield f"{manifest.title}: each later revision states a correction, and only those"
        if before and manifest.revision > 1:
            yield from _revision_mistakes(before, manifest)


def _revision_mistakes(before: Manifest, after: Manifest) -> Iterator[str]:
    def frame(manifest: Manifest) -> dict[str, object]:
        questions = {q.id: (q.category, q.follows) for q in manifest.questions}
        return manifest.model_dump(exclude=_CORRECTABLE) | {"questions": questions}

    if after.rejudged != rejudged(before, after):
        yield f"{after.title} does not list the cells that were judged again"
    was, now = frame(before), frame(after)
    for key in was:
        if was[key] != now[key]:
            yield f"{after.title} changes `{key}` in a way that a correction cannot"


def _image_problems(publication: Publication) -> Iterator[Problem]:
    shown = {f for s in publication.snapshots for q in s.manifest.questions for f in q.image_files}
    for file in sorted(shown | publication.images.keys()):
        name, (digest, _, extension) = layout.IMAGES + file, file.partition(".")
        if file not in shown or f".{extension}" not in IMAGE_TYPES:
            yield Problem(name, "is not the image of a question")
        elif file not in publication.images:
            yield Problem(name, "this image is gone")
        elif (found := sha256(publication.images[file])) != digest:
            yield Problem(name, "this image is not the one released", "", digest, found)
