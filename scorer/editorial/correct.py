"""A correction: the next revision of a released episode."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from scorer.editorial.draft import Draft, relisted
from scorer.editorial.override import LevelRequest
from scorer.editorial.privacy import refuse_leaks
from scorer.errors import AxyError
from scorer.magazine import episodes
from scorer.magazine.documents import find_model
from scorer.magazine.folder import Magazine
from scorer.magazine.records import CellKey
from scorer.magazine.snapshot import Correction, Manifest, Override, Snapshot
from scorer.magazine.text import slug, suggestion
from scorer.results.changes import Changes
from scorer.results.gates import listed
from scorer.results.sampling import rejudged
from scorer.results.summary import Results


@dataclass(frozen=True)
class Proposal:
    revisions: list[Changes]
    """One for each episode that would change."""
    also_in: list[str]
    """Other episodes that hold a verdict or a question which these correct."""


def propose(
    draft: Draft,
    episode: str | None,
    questions: Collection[str],
    levels: Sequence[LevelRequest],
    all_episodes: bool = False,
) -> Proposal:
    """The episode with the overrides, and with the working folder's version of its questions.

    Without named questions or overrides, every question that differs is taken. An episode
    keeps its own policy, models and set of questions, whatever has been prepared since.
    """
    magazine, latest = draft.magazine, {manifest.episode: manifest for manifest in draft.released}
    if not latest:
        raise AxyError("Nothing is released, so there is nothing to correct; see `axy release`.")
    episode = slug(episode) if episode else list(latest)[-1]
    if episode not in latest:
        raise AxyError(f"No released episode '{episode}'; {suggestion(episode, latest)}")
    [old] = episodes.snapshots(magazine, [latest.pop(episode)])
    named = {_question(old, name) for name in questions}
    if gone := sorted(named - draft.graded.questions.keys()):
        raise AxyError(
            f"{listed(gone)} is no longer among the public questions. To correct it, move its "
            "file back to content/questions/, judge it again, and retire it afterwards."
        )
    overrides = [_override(old, request, magazine.site.language) for request in levels]
    first = _revised(old, draft, named if named or levels else set(old.questions), overrides)
    if not all_episodes:
        return Proposal([first], [key for key, other in latest.items() if _shares(other, first)])
    if not (named or levels):
        named = {change.question for change in first.questions}
        named |= {change.key.question for change in first.cells}
    revisions = [first]
    for other in episodes.snapshots(magazine, list(latest.values())):
        held = [
            o
            for o in overrides
            if (verdict := other.verdicts.get(o.key))
            and not verdict.failure
            and (verdict.basis.answer, o.scale(other.policy)) == (o.answer, o.scale(old.policy))
        ]
        if held or named & other.questions.keys():
            revisions.append(_revised(other, draft, named & other.questions.keys(), held))
    return Proposal([each for each in revisions if each.questions or each.cells], [])


def publish(magazine: Magazine, proposal: Proposal, correction: Correction) -> None:
    """All the revisions, or none."""
    with magazine.store.transaction():
        for changes in proposal.revisions:
            snapshot = changes.after.snapshot
            snapshot = replace(snapshot, manifest=snapshot.manifest.replace(correction=correction))
            refuse_leaks(magazine, episodes.snapshots(magazine), [snapshot])
            episodes.save(magazine, snapshot)


def _revised(old: Snapshot, draft: Draft, wanted: set[str], added: list[Override]) -> Changes:
    if (today := draft.graded.manifest.date) < old.manifest.date:
        raise AxyError(f"{today} is before the date of {old.manifest.title}.")
    new = _with_working_copy(old, draft, wanted)
    added = [o.replace(answer=new.cells[o.key].answer_hash) for o in added]
    overrides = {(o.key, o.axis): o for o in (*new.manifest.overrides, *added)}
    manifest = new.manifest.replace(
        revision=old.manifest.revision + 1,
        date=today,
        previous=old.manifest.digest,
        overrides=tuple(overrides.values()),
    )
    new = relisted(replace(new, manifest=manifest))
    new = replace(new, manifest=new.manifest.replace(rejudged=rejudged(old.manifest, new.manifest)))
    return Changes(Results(old), Results(new))


def _shares(other: Manifest, changes: Changes) -> bool:
    """Whether another episode has a verdict or a question as it was before these changes."""
    old = changes.before.snapshot
    verdicts = [(str(c.key), old.manifest.verdicts.get(str(c.key))) for c in changes.cells]
    return any(verdict in other.verdicts.items() for verdict in verdicts) or any(
        old.questions[change.question] in other.questions for change in changes.questions
    )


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
    unchanged = [
        key
        for key, model in edited.models.items()
        if key in old.models
        and (model.kind == "manual" or model.contestant == old.models[key].disclosed().contestant)
    ]
    taken = [CellKey(model, question) for model in unchanged for question in sorted(wanted)]
    answers = dict(old.answers) | {
        key: edited.answers[key] for key in taken if key in edited.answers
    }
    new = replace(
        old, manifest=old.manifest.replace(questions=tuple(questions.values())), answers=answers
    )

    reworded = {q for q in wanted if old.manifest.prompts[q] != edited.manifest.prompts[q]}
    renewed = edited.answers.keys() & taken
    if outdated := [key for key in answers if key.question in reworded and key not in renewed]:
        raise AxyError(
            f"These answers were given to the earlier prompt: {listed(outdated)}. After a typo, "
            "`axy confirm` keeps imported ones, and `axy ask` collects the others again."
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
        models = sorted({key.model for key in stale} & draft.magazine.models.keys())
        is_active = all(draft.magazine.models[model].active for model in models)
        retired = "" if is_active else "".join(f" --model {model}" for model in models)
        raise AxyError(
            f"These cells changed and need judging again first: {listed(stale)}. Use `axy desk` or "
            f"`axy score{retired}`, with the judge and axes of {old.manifest.title}."
        )
    same = {
        key
        for key, cell in old.cells.items()
        if now_judged[key] == (cell.question_hash, cell.answer_hash)
    }
    overrides = [o for o in old.manifest.overrides if now_judged[o.key][1] == o.answer]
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
    key = CellKey(
        find_model(snapshot.models, request.model).id, _question(snapshot, request.question)
    )
    if key not in snapshot.verdicts or snapshot.verdicts[key].failure:
        raise AxyError(f"{key} has no score in {snapshot.manifest.title}, so no level to override.")
    position = request.position(snapshot.policy, language)
    answer = snapshot.cells[key].answer_hash
    return Override(**key._asdict(), answer=answer, axis=request.axis, level=position)
