"""Freezing the working folder as an episode, once nothing blocks it."""

import datetime
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from scorer.editorial import privacy
from scorer.editorial.blockers import NEW_EPISODE_GATES, blockers
from scorer.editorial.double_code import record_failure
from scorer.editorial.draft import Draft, relisted
from scorer.errors import AxyError
from scorer.magazine import episodes, paths
from scorer.magazine.folder import Magazine
from scorer.magazine.snapshot import Manifest, Snapshot
from scorer.magazine.text import slug
from scorer.results.gates import Finding, second_judge_problem

# What makes an episode differ from the one before.
_SUBSTANCE = {"policy", "models", "questions", "answers", "verdicts", "comparisons"}


class Waivers(NamedTuple):
    """The editor's reason for going without each check."""

    cross_check: str | None = None
    double_coding: str | None = None
    drift: str | None = None


class Blocked(AxyError):
    def __init__(self, findings: list[Finding]) -> None:
        super().__init__("The release is blocked.")
        self.findings = findings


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
    findings = blockers(draft, snapshot)
    if draft.previous and not episode and is_released(draft) and _is_sealed(draft, draft.previous):
        if episodes.article(magazine, snapshot.manifest.episode):
            _refuse_stray_article(magazine, snapshot.manifest, draft.previous)
        elif all(finding.kind in NEW_EPISODE_GATES for finding in findings):
            return None
    if findings:
        record_failure(draft)
        raise Blocked(findings)
    check(snapshot)
    with magazine.store.transaction():
        privacy.add_salts(draft.magazine)
        manifest = snapshot.manifest.replace(seals=privacy.seals(draft.magazine))
        snapshot = replace(snapshot, manifest=manifest)
        privacy.refuse_leaks(draft.magazine, released, [snapshot])
        episodes.save(draft.magazine, snapshot)
    return snapshot


def is_released(draft: Draft) -> bool:
    """Whether the working folder holds nothing public that the last episode does not."""
    if (previous := draft.previous) is None:
        return False
    cross_check = previous.policy.rules.llm_cross_check_policy.waived
    waivers = Waivers(cross_check, previous.waivers.get("double_coding"))
    manifest = _waived(draft.snapshot, waivers).manifest
    return set(manifest.overrides) == set(previous.overrides) and all(
        getattr(manifest, key) == getattr(previous, key) for key in _SUBSTANCE
    )


def _is_sealed(draft: Draft, episode: Manifest) -> bool:
    """Whether an episode sealed exactly today's private questions."""
    seals = privacy.seals(draft.magazine)
    return episode.seals == seals and len(seals) == len(draft.private)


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
