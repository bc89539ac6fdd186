"""Checking the gates and freezing an episode."""

import datetime
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from scorer.editorial import privacy
from scorer.editorial.double_code import fitted_on_sample, record_failure
from scorer.editorial.draft import Draft, relisted
from scorer.editorial.working_copy import WorkingCopy
from scorer.errors import AxyError
from scorer.magazine import episodes, paths
from scorer.magazine.folder import Magazine
from scorer.magazine.snapshot import Manifest, Snapshot
from scorer.magazine.text import slug
from scorer.results.gates import (
    Finding,
    broken_gates,
    listed,
    second_judge_problem,
    untested_for_drift,
)
from scorer.results.summary import Results

# What makes an episode differ from the one before.
_SUBSTANCE = {"policy", "models", "questions", "answers", "verdicts", "comparisons", "seals"}
# Gates that say nothing while the last episode stands, which met its own or waived them.
NEW_EPISODE_GATES = {"kappa", "cross_check", "seals", "untested"}


class Waivers(NamedTuple):
    """The editor's reason for going without each check."""

    cross_check: str | None = None
    double_coding: str | None = None
    drift: str | None = None


class Blocked(AxyError):
    def __init__(self, findings: list[Finding]) -> None:
        super().__init__("The release is blocked.")
        self.findings = findings


def blockers(draft: Draft, snapshot: Snapshot) -> list[Finding]:
    """The gates that the draft's snapshot breaks, and those that only the working folder shows."""
    manifest = snapshot.manifest.replace(seals=privacy.seals(draft.magazine))
    results = Results(replace(snapshot, manifest=manifest))
    fitted = fitted_on_sample(draft)
    misplaced = episodes.misplaced_articles(draft.magazine, draft.released)
    return [
        *(finding for finding in held_back(draft.working) if finding.blocks),
        *_stale(draft),
        *_private(draft),
        *_reused_ids(draft),
        *(Finding("article", message) for message in misplaced),
        *broken_gates(results, draft.previous, draft.drift),
        *_drift_evaded(draft, results),
        *([fitted] if fitted else []),
    ]


def held_back(working: WorkingCopy) -> Iterator[Finding]:
    """It blocks while a question has no other answer; after that these are merely missing."""
    if held := working.held_back:
        questions = sorted({key.question for key in held})
        message = (
            f"{len(held)} answers are held back, as they were given to an earlier wording of "
            f"{listed(questions)}. If that was a typo, `axy confirm --question Q` keeps them. "
            "If it is a new question, paste or import new answers."
        )
        answered = {key.question for key in working.cells}
        command = f"confirm --question {questions[0]}"
        yield Finding("wording", message, command, blocks=not answered.issuperset(questions))


def _stale(draft: Draft) -> Iterator[Finding]:
    if stale := draft.verdicts.stale:
        message = f"{len(stale)} verdicts of '{draft.judge}' are stale: {listed(stale)}."
        if draft.grading_command == "desk":
            message += " After a mere typo, `axy confirm` keeps them."
        yield Finding("stale", message, draft.grading_command)


def _private(draft: Draft) -> Iterator[Finding]:
    published = {question.id for manifest in draft.released for question in manifest.questions}
    if exposed := sorted(draft.private & published):
        yield Finding(
            "private",
            f"Released already, and so not private: {listed(exposed)}. Move the files back to "
            "content/questions/; `axy rotate --retire` withdraws a question.",
        )
    if unjudged := [key for key in draft.verdicts.missing if key.question in draft.private]:
        message = (
            f"Drift cannot be measured while private answers are unjudged: {listed(unjudged)}."
        )
        yield Finding("private", message, draft.grading_command)


def _drift_evaded(draft: Draft, results: Results) -> Iterator[Finding]:
    """What could be tested for drift before, or in the editor's own folder, has to be now."""
    if "drift" in results.snapshot.manifest.waivers:
        return
    store, was_sealed = draft.magazine.store, draft.previous and draft.previous.seals
    if store.exists(paths.PRIVATE_MARK) and not (store.exists(paths.PRIVATE) or was_sealed):
        message = (
            "Git left out private/, so drift cannot be tested. Release from the folder that has "
            f"it, or delete {paths.PRIVATE_MARK} if there are no private questions any more."
        )
        yield Finding("seals", message)
    if draft.previous:
        testable = {q.category for q in draft.working.questions.values() if q.private}
        testable -= {gap.category for gap in draft.drift}
        tested = {gap.category for gap in draft.previous.drift}
        yield from untested_for_drift(results, [], testable & tested)


def _reused_ids(draft: Draft) -> Iterator[Finding]:
    """A new question under a retired one's id would inherit its answers and its age."""
    retired = {
        slug(Path(name).stem)
        for name in draft.magazine.store.names(f"{paths.questions(paths.ARCHIVE)}/**/*.y*ml")
    }
    if reused := sorted(retired & draft.magazine.questions.keys()):
        message = f"Retired questions have these ids: {listed(reused)}. Rename the new files."
        yield Finding("reused", message)


def release(
    magazine: Magazine,
    today: datetime.date,
    imported_from: str | None = None,
    waivers: Waivers | None = None,
    episode: str | None = None,
    check: Callable[[Snapshot], None] = lambda _: None,
) -> Snapshot | None:
    """Freeze the working folder as the next episode. None if it would only repeat the last.

    `check` sees the snapshot once it has passed the gates, and may refuse it with an error.
    """
    draft = Draft(magazine.reopen(), today)
    released = episodes.snapshots(draft.magazine, draft.released)  # fails if a record changed
    snapshot = _final(draft, imported_from, waivers or Waivers(), episode)
    if findings := blockers(draft, snapshot):
        is_wanted = episode or episodes.article(magazine, snapshot.manifest.episode)
        if not is_wanted and {f.kind for f in findings} <= NEW_EPISODE_GATES and _stands(draft):
            return None
        record_failure(draft)
        raise Blocked(findings)
    check(snapshot)
    with magazine.store.transaction():
        episodes.hide_records(draft.magazine)
        privacy.add_salts(draft.magazine)
        manifest = snapshot.manifest.replace(seals=privacy.seals(draft.magazine))
        article = episodes.article(magazine, manifest.episode)
        if draft.previous and not episode and _repeats(manifest, draft.previous):
            if not article:
                return None
            _refuse_stray_article(magazine, manifest, draft.previous)
        snapshot = replace(snapshot, manifest=manifest)
        privacy.refuse_leaks(draft.magazine, released, [snapshot])
        episodes.save(draft.magazine, snapshot)
    return snapshot


def _refuse_stray_article(magazine: Magazine, manifest: Manifest, previous: Manifest) -> None:
    """With nothing else new, an article is more likely the one that the last episode lacks."""
    if not episodes.article(magazine, previous.episode):
        raise AxyError(
            f"Nothing but {paths.article(manifest.episode)} is new, and {previous.title} has no "
            f"article. Move it to {paths.article(previous.episode)}, or release the same results "
            f"again with `axy release --episode {manifest.episode}`."
        )


def _final(
    draft: Draft, imported_from: str | None, waivers: Waivers, episode: str | None
) -> Snapshot:
    manifest = draft.snapshot.manifest
    episode = slug(episode or manifest.episode)
    if episode in {earlier.episode for earlier in draft.released}:
        raise AxyError(f"Episode '{episode}' is released already. To change it, use `axy correct`.")
    if draft.previous and manifest.date < draft.previous.date:
        raise AxyError(f"{manifest.date} is before the date of {draft.previous.title}.")
    is_coded = manifest.policy.rules.double_coding.enabled
    if waivers.double_coding and not (is_coded and second_judge_problem(draft.results)):
        raise AxyError(
            "--waive-double-coding is only for a second coder that is the primary judge's own "
            "model. Leave it out."
        )
    manifest = manifest.replace(draft=False, episode=episode, imported_from=imported_from)
    return _waived(replace(draft.snapshot, manifest=manifest), waivers)


def _waived(snapshot: Snapshot, waivers: Waivers) -> Snapshot:
    manifest, rules = snapshot.manifest, snapshot.policy.rules
    reasons = {check: (reason or "").strip() for check, reason in waivers._asdict().items()}
    if reason := reasons.pop("cross_check"):
        cross_check = rules.llm_cross_check_policy.replace(waived=reason)
        rules = rules.replace(llm_cross_check_policy=cross_check)
    if reasons["double_coding"]:  # A model's agreement with itself is not published as a kappa.
        rules = rules.replace(double_coding=rules.double_coding.replace(enabled=False))
        manifest, snapshot = manifest.replace(coding=None), replace(snapshot, second_verdicts={})
    manifest = manifest.replace(
        policy=manifest.policy.replace(rules=rules),
        waivers={check: reason for check, reason in reasons.items() if reason},
    )
    return relisted(replace(snapshot, manifest=manifest))


def is_released(draft: Draft) -> bool:
    """Whether the working folder holds nothing that the last episode does not."""
    if (previous := draft.previous) is None:
        return False
    cross_check = previous.policy.rules.llm_cross_check_policy.waived
    waivers = Waivers(cross_check, previous.waivers.get("double_coding"))
    manifest = _waived(draft.snapshot, waivers).manifest
    return _repeats(manifest.replace(seals=previous.seals), previous)


def _stands(draft: Draft) -> bool:
    """As `is_released`, and each private question is sealed as it is."""
    seals, previous = privacy.seals(draft.magazine), draft.previous
    is_sealed = previous and previous.seals == seals and len(seals) == len(draft.private)
    return bool(is_sealed) and is_released(draft)


def _repeats(manifest: Manifest, previous: Manifest | None) -> bool:
    if previous is None or set(manifest.overrides) != set(previous.overrides):
        return False
    return all(getattr(manifest, key) == getattr(previous, key) for key in _SUBSTANCE)
