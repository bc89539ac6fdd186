"""Whether snapshots make sense, as scorer.results assumes, and whether they kept the rules."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

from scorer.bundle import layout, limits
from scorer.bundle.limits import at_most
from scorer.bundle.publication import Publication
from scorer.bundle.report import Problem
from scorer.errors import SHOWN_PROBLEMS, AxyError
from scorer.magazine.cell import PAIRWISE_RUBRIC, fits, judge_hash
from scorer.magazine.documents import Question
from scorer.magazine.episodes import check_chain
from scorer.magazine.loading import IMAGE_TYPES
from scorer.magazine.records import Answer, CellKey, FactMark
from scorer.magazine.snapshot import CodedCell, Coding, Manifest, Override, Snapshot
from scorer.magazine.text import sha256, slug
from scorer.results import rotation, sampling
from scorer.results.cross_check import comparison_basis
from scorer.results.gates import broken_gates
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
        pairs += sum(len(c.newcomers) * len(c.cells + c.earlier) for c in _codings(manifest))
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
        elif verdict.facts and (question := snapshot.questions.get(key.question)):
            for mistake in _fact_mistakes(verdict.facts, question, snapshot.answers[key]):
                yield f"the verdict on {key} {mistake}"
    for c in snapshot.comparisons:
        if any(CellKey(model, c.question) not in snapshot.answers for model in c.models):
            yield f"the comparison {c.place} lacks an answer"
        elif c.judge not in snapshot.policy.judges or not {*c.winners} <= {*c.models, None}:
            yield f"the comparison {c.place} names a judge or a winner that took no part"


def _fact_mistakes(marks: Sequence[FactMark], question: Question, answer: Answer) -> Iterator[str]:
    if len(marks) != len(question.facts):
        yield f"marks {len(marks)} facts, and the question has {len(question.facts)}"
    for number, fact in enumerate(marks, 1):
        if fact.quote and fact.mark in (None, "missing"):
            yield f"has a quote for fact {number}, which is neither stated nor wrong"
        elif fact.quote not in answer.text:
            yield f"has a quote for fact {number} that is not in the answer"


def _coding_mistakes(coding: Coding) -> Iterator[str]:
    scales = coding.scales
    if not scales or not all(2 <= scale <= limits.LEVELS for scale in scales.values()):
        yield f"a double coding needs axes of 2 to {limits.LEVELS} levels"
    for cell in (*coding.cells, *coding.earlier):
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
        if before and manifest.format < before.format:
            yield f"{manifest.title} claims an older format than {before.title}"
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
            if listed and listed.withholds:  # The hash covers what was withheld.
                settings = basis.judge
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
        if c.basis != expected and not policy.judges[c.judge].withholds:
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
    return {cell.key: cell for cell in (coding.cells if coding else ())}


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
    verdicts: set[str] = set()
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
                if o not in overrides and not _made_before_release(o, results.snapshot, verdicts)
            ]
            if not manifest.draft:
                before = publication.previous(manifest)
                broken = broken_gates(results, before.snapshot.manifest if before else None)
                messages += [f"broken gate: {f.message}" for f in broken if f.blocks]
        earlier.append(manifest)
        overrides.update(manifest.overrides)
        verdicts.update(manifest.verdicts.values())
        yield from (Problem(layout.SNAPSHOTS, message, manifest.title) for message in messages)


def _made_before_release(override: Override, snapshot: Snapshot, released: set[str]) -> bool:
    verdict = snapshot.verdicts.get(override.key)
    is_new = verdict is not None and verdict.is_new(released)
    return snapshot.manifest.format >= 2 and is_new and bool(override.reason.strip())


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
