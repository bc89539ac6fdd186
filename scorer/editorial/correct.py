"""A correction: the next revision of a released episode."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from scorer.editorial.draft import Draft, relisted
from scorer.editorial.override import LevelRequest
from scorer.editorial.privacy import refuse_leaks
from scorer.errors import AxyError
from scorer.magazine import episodes, paths
from scorer.magazine.documents import Question, find_model
from scorer.magazine.folder import Magazine
from scorer.magazine.records import CellKey, Verdict
from scorer.magazine.snapshot import Correction, Manifest, Override, Snapshot
from scorer.magazine.text import listed, slug, suggestion
from scorer.results.changes import Changes
from scorer.results.sampling import rejudged
from scorer.results.summary import Results


@dataclass(frozen=True)
class Proposal:
    revisions: list[Changes]
    """One for each episode that would change."""
    notes: list[str]
    """On other episodes that hold what these correct, and stay as they are."""


class OtherJudging(AxyError):
    """An episode's cells cannot be judged again under the working folder's judge and axes."""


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
    latest = {manifest.episode: manifest for manifest in draft.released}
    chosen = latest.pop(_episode(latest, episode, questions, levels))
    [old] = episodes.snapshots(draft.magazine, [chosen])
    named = {_question(old, name) for name in questions}
    if gone := sorted(map(old.question_name, named - draft.graded.questions.keys())):
        raise AxyError(
            f"{listed(gone)} is no longer among the public questions. To correct it, move its "
            f"file back to {paths.questions(paths.CONTENT)}/, judge it again, and retire it "
            "afterwards."
        )
    overrides = [_override(old, request, draft.magazine.site.language) for request in levels]
    first = _revised(old, draft, named if named or levels else set(old.questions), overrides)
    if all_episodes:
        return _in_every_episode(first, draft, named if named or levels else None, overrides)
    hint = "Episode {0} holds the same; consider --all-episodes or --episode {0}."
    return Proposal([first], [hint.format(key) for key, m in latest.items() if _shares(m, first)])


def _in_every_episode(
    first: Changes, draft: Draft, questions: set[str] | None, overrides: list[Override]
) -> Proposal:
    """One episode's correction, carried to the others. No `questions` means all it corrected."""
    old = first.before.snapshot
    own = [m for m in draft.released if m.episode == old.manifest.episode]
    others = {m.episode: m for m in draft.released if m.episode != old.manifest.episode}
    if questions is None:
        questions = _corrected_since(own[0], first.after.snapshot.manifest)
    # Only an episode with the same prompt and reference holds the same error.
    mistaken = {_version(q) for m in own for q in m.questions if q.id in questions}
    revisions, notes = [first], []
    for other in episodes.snapshots(draft.magazine, list(others.values())):
        wanted = {key for key, q in other.questions.items() if _version(q) in mistaken}
        held = [override for override in overrides if _applies(override, old, other)]
        if wanted or held:
            try:
                revisions.append(_revised(other, draft, wanted, held))
            except OtherJudging as error:
                notes.append(str(error))
    return Proposal([each for each in revisions if each.questions or each.cells], notes)


def _version(question: Question) -> tuple[str, str, str]:
    return question.id, question.prompt_hash, question.reference_hash


def _episode(
    latest: Mapping[str, Manifest],
    named: str | None,
    questions: Collection[str],
    levels: Sequence[LevelRequest],
) -> str:
    """The named episode, or else the last that has these questions and models."""
    if not latest:
        raise AxyError("Nothing is released, so there is nothing to correct; see `axy release`.")
    if named:
        if slug(named) not in latest:
            raise AxyError(f"No released episode '{slug(named)}'; {suggestion(named, latest)}")
        return slug(named)
    ids = set(map(slug, [*questions, *(request.question for request in levels)]))
    models = {slug(request.model) for request in levels}
    holding = [
        key
        for key, manifest in latest.items()
        if ids <= {question.id for question in manifest.questions}
        and models <= {name for model in manifest.models for name in (model.id, slug(model.name))}
    ]
    return (holding or list(latest))[-1]


def _corrected_since(released: Manifest, now: Manifest) -> set[str]:
    """The questions whose text, answers or verdicts differ from those first released."""
    cells = (now.answers.items() - released.answers.items()) | (
        now.verdicts.items() - released.verdicts.items()
    )
    reworded = {question.id for question in now.questions if question not in released.questions}
    return reworded | {place.partition("/")[2] for place, _ in cells}


def _applies(override: Override, made_for: Snapshot, other: Snapshot) -> bool:
    """Whether another episode scored the same answer, on the same scale."""
    verdict = other.verdicts.get(override.key)
    return (
        verdict is not None
        and not verdict.failure
        and verdict.basis.answer == override.answer
        and override.scale(other.policy) == override.scale(made_for.policy)
    )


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
    wanted = wanted & draft.graded.questions.keys()
    taken = [CellKey(model, key) for model in _same_contestants(old, draft) for key in wanted]
    new = _with_verdicts(_with_answers(old, draft.graded, wanted, taken), draft, taken)
    new = _without_outdated_checks(new, old)

    # The editor may have overruled a verdict between judging it again and this correction.
    waiting = [key for key in sorted(taken) if new.verdicts.get(key) != old.verdicts.get(key)]
    made = [*old.manifest.overrides, *(o for key in waiting for o in draft.overrides.get(key, ()))]
    made += [o.replace(answer=new.cells[o.key].answer_hash) for o in added]
    overrides = {(o.key, o.axis): o for o in made if o.answer == new.cells[o.key].answer_hash}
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
    """Whether another episode has an answer or a question as it was before these changes."""
    old = changes.before.snapshot
    answers = [(str(c.key), old.manifest.answers.get(str(c.key))) for c in changes.cells]
    return any(answer in other.answers.items() for answer in answers) or any(
        old.questions[change.question] in other.questions for change in changes.questions
    )


def _same_contestants(old: Snapshot, draft: Draft) -> list[str]:
    """The episode's models whose answers in the working folder are still their own."""
    return [
        key
        for key, model in draft.graded.models.items()
        if key in old.models
        and (model.kind == "manual" or model.contestant == old.models[key].disclosed().contestant)
    ]


def _with_answers(
    old: Snapshot, edited: Snapshot, wanted: set[str], taken: list[CellKey]
) -> Snapshot:
    """The episode with the working folder's version of some questions, and its answers to them."""
    questions = old.questions | {key: edited.questions[key] for key in wanted}
    for now in questions.values():
        was = old.questions[now.id]
        if (was.category, was.follows) != (now.category, now.follows):
            raise AxyError(
                f"'{now.name}' moved to another category or thread, which takes a new episode."
            )
    renewed = {key: edited.answers[key] for key in sorted(taken) if key in edited.answers}
    before, after = old.manifest.prompts_hashes, edited.manifest.prompts_hashes
    reworded = {key for key in wanted if before[key] != after[key]}
    if outdated := [key for key in old.answers if key.question in reworded and key not in renewed]:
        cells = listed(map(old.cell_name, outdated))
        raise AxyError(
            f"These answers were given to the earlier prompt: {cells}. After a typo, "
            "`axy confirm` keeps imported ones, and `axy ask` collects the others again."
        )
    manifest = old.manifest.replace(questions=tuple(questions.values()))
    return replace(old, manifest=manifest, answers={**old.answers, **renewed})


def _with_verdicts(new: Snapshot, draft: Draft, taken: list[CellKey]) -> Snapshot:
    """One board never mixes judges or axes, so only verdicts like the episode's own are taken."""

    def judging(verdict: Verdict) -> tuple[str, str, str]:
        return verdict.judge, verdict.basis.axes, verdict.basis.judge

    def is_stale(verdict: Verdict) -> bool:
        cell, basis = new.cells[verdict.key], verdict.basis
        return (basis.question, basis.answer) != (cell.question_hash, cell.answer_hash)

    own, current = set(map(judging, new.verdicts.values())), draft.verdicts.current
    fresh = {key: current[key] for key in sorted(taken) if key in current}
    verdicts = {**new.verdicts, **{key: v for key, v in fresh.items() if judging(v) in own}}
    if stale := [key for key, v in verdicts.items() if is_stale(v) and not v.failure]:
        title, models = new.manifest.title, draft.magazine.models
        cells = listed(map(new.cell_name, stale))
        if fresh.keys() & stale:
            raise OtherJudging(
                f"These cells need judging again with the judge and axes of {title}, which "
                f"scoring.yaml no longer has: {cells}. To correct it, restore them, run "
                f"`axy {draft.grading_command}` and give --episode {new.manifest.episode}."
            )
        named = sorted({key.model for key in stale} & models.keys())
        options = "".join(f" --model {key}" for key in named)
        raise AxyError(
            f"These cells changed and need judging again first: {cells}. Use `axy desk` or "
            f"`axy score{'' if all(models[key].active for key in named) else options}`, "
            f"with the judge and axes of {title}."
        )
    return replace(new, verdicts={key: v for key, v in verdicts.items() if not is_stale(v)})


def _without_outdated_checks(new: Snapshot, old: Snapshot) -> Snapshot:
    """Second verdicts and comparisons stay only where their question and answers did."""
    same = {
        key
        for key, was in old.cells.items()
        if was.question_hash == new.cells[key].question_hash
        and was.answer_hash == new.cells[key].answer_hash
    }
    return replace(
        new,
        second_verdicts={key: v for key, v in old.second_verdicts.items() if key in same},
        comparisons=tuple(
            c for c in old.comparisons if all(CellKey(m, c.question) in same for m in c.models)
        ),
    )


def _question(snapshot: Snapshot, name: str) -> str:
    if slug(name) not in snapshot.questions:
        hint = suggestion(name, snapshot.questions, snapshot.question_name)
        raise AxyError(f"No question '{name}' in {snapshot.manifest.title}; {hint}")
    return slug(name)


def _override(snapshot: Snapshot, request: LevelRequest, language: str) -> Override:
    key = CellKey(
        find_model(snapshot.models, request.model).id, _question(snapshot, request.question)
    )
    if key not in snapshot.verdicts or snapshot.verdicts[key].failure:
        cell, title = snapshot.cell_name(key), snapshot.manifest.title
        raise AxyError(f"{cell} has no score in {title}, so no level to override.")
    axis, position = request.resolve(snapshot.policy, language)
    answer = snapshot.cells[key].answer_hash
    return Override(**key._asdict(), answer=answer, axis=axis, level=position)
