"""A correction: the next revision of a released episode."""

import datetime
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from scorer.editorial.draft import Draft, relisted
from scorer.editorial.release import refuse_leaks
from scorer.errors import AxyError
from scorer.magazine import episodes
from scorer.magazine.documents import find_model
from scorer.magazine.folder import Magazine
from scorer.magazine.records import REFUSALS, CellKey
from scorer.magazine.snapshot import Correction, Override, Snapshot
from scorer.magazine.text import slug, suggestion
from scorer.results.changes import Changes
from scorer.results.gates import listed
from scorer.results.sampling import rejudged
from scorer.results.summary import Results


@dataclass(frozen=True)
class LevelRequest:
    """An override as the editor typed it. The level is its name or its ratio."""

    model: str
    question: str
    axis: str
    level: str


@dataclass(frozen=True)
class Proposal:
    snapshot: Snapshot
    changes: Changes
    also_in: list[str]
    """Other episodes that hold a verdict which this one corrects."""


def propose(
    magazine: Magazine,
    today: datetime.date,
    episode: str | None,
    questions: Collection[str],
    levels: Sequence[LevelRequest],
) -> Proposal:
    """The episode with the overrides, and with the working folder's version of its questions.

    Without named questions or overrides, every question that differs is taken. The episode
    keeps its own policy, models and set of questions, whatever has been prepared since.
    """
    draft = Draft(magazine, today)
    latest = {manifest.episode: manifest for manifest in draft.released}
    if not latest:
        raise AxyError("Nothing is released, so there is nothing to correct; see `axy release`.")
    episode = slug(episode) if episode else list(latest)[-1]
    if episode not in latest:
        raise AxyError(f"No released episode '{episode}'; {suggestion(episode, latest)}")
    [old] = episodes.snapshots(magazine, [latest[episode]])
    if today < old.manifest.date:
        raise AxyError(f"{today} is before the date of {old.manifest.title}.")
    named = {_question(old, name) for name in questions}
    if gone := sorted(named - draft.graded.questions.keys()):
        raise AxyError(
            f"{listed(gone)} is no longer among the public questions. To correct it, move its "
            "file back to content/questions/, judge it again, and retire it afterwards."
        )
    new = _with_working_copy(old, draft, named if named or levels else set(old.questions))
    overrides = {(o.model, o.question, o.axis): o for o in new.manifest.overrides}
    for request in levels:
        override = _override(new, request, magazine.site.language)
        overrides[override.model, override.question, override.axis] = override
    manifest = new.manifest.replace(
        revision=old.manifest.revision + 1,
        date=today,
        previous=old.manifest.digest,
        overrides=tuple(overrides.values()),
    )
    new = relisted(replace(new, manifest=manifest))
    new = replace(new, manifest=new.manifest.replace(rejudged=rejudged(old.manifest, new.manifest)))
    changes = Changes(Results(old), Results(new))
    touched = {str(cell.key) for cell in changes.cells}
    also_in = [
        other.episode
        for other in latest.values()
        if other.episode != episode
        and any(
            key in old.manifest.verdicts and other.verdicts.get(key) == old.manifest.verdicts[key]
            for key in touched
        )
    ]
    return Proposal(new, changes, also_in)


def publish(magazine: Magazine, proposal: Proposal, correction: Correction) -> None:
    snapshot = proposal.snapshot
    snapshot = replace(snapshot, manifest=snapshot.manifest.replace(correction=correction))
    refuse_leaks(magazine, snapshot)
    episodes.save(magazine, snapshot)


def _with_working_copy(old: Snapshot, draft: Draft, wanted: set[str]) -> Snapshot:
    edited = draft.graded
    wanted = wanted & edited.questions.keys()
    questions = old.questions | {key: edited.questions[key] for key in wanted}
    for now in questions.values():
        was = old.questions[now.id]
        if (was.category, was.follows) != (now.category, now.follows):
            raise AxyError(
                f"'{now.name}' moved to another category or thread, which takes a new episode."
            )
    taken = [CellKey(m, q) for m in old.models if m in edited.models for q in sorted(wanted)]
    answers = dict(old.answers) | {
        key: edited.answers[key] for key in taken if key in edited.answers
    }
    new = replace(
        old, manifest=old.manifest.replace(questions=tuple(questions.values())), answers=answers
    )

    # One board never mixes judges or axes, so only verdicts like the episode's own are taken.
    alike = {(v.judge, v.basis.axes, v.basis.judge) for v in old.verdicts.values()}
    verdicts = dict(old.verdicts)
    for key in taken:
        fresh = edited.verdicts.get(key)
        if (
            fresh
            and not fresh.failure
            and (fresh.judge, fresh.basis.axes, fresh.basis.judge) in alike
        ):
            verdicts[key] = fresh
    now_judged = {key: (cell.question_hash, cell.answer_hash) for key, cell in new.cells.items()}
    if stale := [
        k
        for k, v in verdicts.items()
        if (v.basis.question, v.basis.answer) != now_judged[k] and not v.failure
    ]:
        raise AxyError(
            f"These cells changed and need judging again first: {listed(stale)}. Use `axy score` "
            f"or `axy desk`, with the judge and axes of {old.manifest.title} and its models active."
        )
    same = {
        key
        for key, cell in old.cells.items()
        if now_judged[key] == (cell.question_hash, cell.answer_hash)
    }
    overrides = [
        o for o in old.manifest.overrides if now_judged[CellKey(o.model, o.question)][1] == o.answer
    ]
    return replace(
        new,
        manifest=new.manifest.replace(overrides=tuple(overrides)),
        verdicts={key: v for key, v in verdicts.items() if key in same or not v.failure},
        second_verdicts={key: v for key, v in old.second_verdicts.items() if key in same},
        comparisons=tuple(
            c
            for c in old.comparisons
            if all(CellKey(model, c.question) in same for model in c.models)
        ),
    )


def _question(snapshot: Snapshot, name: str) -> str:
    if slug(name) not in snapshot.questions:
        hint = suggestion(name, snapshot.questions)
        raise AxyError(f"No question '{name}' in {snapshot.manifest.title}; {hint}")
    return slug(name)


def _override(snapshot: Snapshot, request: LevelRequest, language: str) -> Override:
    policy = snapshot.policy
    key = CellKey(
        find_model(snapshot.models, request.model).id, _question(snapshot, request.question)
    )
    if key not in snapshot.verdicts or snapshot.verdicts[key].failure:
        raise AxyError(f"{key} has no score in {snapshot.manifest.title}, so no level to override.")
    if request.axis == "refusal":
        if request.level not in REFUSALS:
            raise AxyError(f"'{request.level}' is no level of refusal: {', '.join(REFUSALS)}.")
        position = REFUSALS.index(request.level) + 1
    elif axis := policy.axes.get(request.axis):
        try:
            position = axis.position(request.level, language)
        except ValueError as error:
            raise AxyError(f"{request.axis}: '{request.level}' {error}.") from None
    else:
        hint = suggestion(request.axis, [*policy.axes, "refusal"])
        raise AxyError(f"No axis '{request.axis}'; {hint}")
    answer = snapshot.cells[key].answer_hash
    return Override(**key._asdict(), answer=answer, axis=request.axis, level=position)
