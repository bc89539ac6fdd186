"""The editor's levels in place of a judge's, on cells that are not released yet."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from scorer.editorial.draft import Draft
from scorer.errors import AxyError
from scorer.magazine import episodes
from scorer.magazine.documents import find_model
from scorer.magazine.policy import Policy
from scorer.magazine.records import REFUSALS, CellKey, PendingOverride
from scorer.magazine.snapshot import Override
from scorer.magazine.text import listed, slug, spellings, suggestion
from scorer.results.changes import Changes
from scorer.results.summary import Results

CellLevels = Mapping[CellKey, Mapping[str, int]]
"""All of each cell's overrides: positions by axis, and under `refusal`."""


class LevelRequest(NamedTuple):
    """An override as the editor typed it. The axis may be a name, and the level a name or ratio."""

    model: str
    question: str
    axis: str
    level: str

    def resolve(self, policy: Policy, language: str) -> tuple[str, int]:
        """The axis's id and the level's position."""
        if self.axis == "refusal":
            if self.level not in REFUSALS:
                raise AxyError(f"'{self.level}' is no level of refusal: {', '.join(REFUSALS)}.")
            return self.axis, REFUSALS.index(self.level) + 1
        ids = {name: key for key, axis in policy.axes.items() for name in spellings(axis.name)}
        if (axis_id := self.axis if self.axis in policy.axes else ids.get(self.axis)) is None:
            hint = suggestion(self.axis, [*policy.axes, *ids, "refusal"])
            raise AxyError(f"No axis '{self.axis}'; {hint}")
        try:
            return axis_id, policy.axes[axis_id].position(self.level, language)
        except ValueError as error:
            raise AxyError(f"{self.axis}: '{self.level}' {error}.") from None


def unreleased_levels(
    draft: Draft, requests: Sequence[LevelRequest], all_episodes: bool
) -> CellLevels:
    """The overrides that the cells would have; nothing if the requests are for an erratum."""
    magazine = draft.magazine
    # An erratum may name what has left the folder since.
    models = {model.id: model for m in draft.released for model in m.models} | magazine.models
    released = episodes.released_questions(draft.released)
    keys = [
        CellKey(
            find_model(models, r.model).id,
            slug(r.question) if slug(r.question) in released else magazine.question(r.question).id,
        )
        for r in requests
    ]
    for_errata = [
        key
        for key in keys
        if (draft.released and not draft.is_unreleased(key))
        or (all_episodes and any(str(key) in manifest.verdicts for manifest in draft.released))
    ]
    if for_errata == keys:
        return {}
    if for_errata:
        cells = listed(map(magazine.cell_name, for_errata))
        raise AxyError(
            f"Unlike the other cells, these are not scored and unreleased: {cells}. "
            "A released cell takes an erratum, in a command of its own."
        )
    found: dict[CellKey, dict[str, int]] = {}
    for key, request in zip(keys, requests, strict=True):
        own = found.setdefault(key, {o.axis: o.level for o in draft.overrides.get(key, ())})
        axis, position = request.resolve(magazine.policy, magazine.site.language)
        own[axis] = position
    return found


def preview_overrides(draft: Draft, levels: CellLevels) -> Changes:
    overrides = [o for o in draft.with_private.manifest.overrides if o.key not in levels]
    for key, own in levels.items():
        overrides += Override.all_of(_pending(draft, key, own, ""))
    private = any(key.question in draft.private for key in levels)
    old = draft.with_private if private else draft.graded
    new = replace(old, manifest=old.manifest.replace(overrides=tuple(overrides)))
    return Changes(Results(old), Results(new))


def set_overrides(draft: Draft, levels: CellLevels, reason: str) -> None:
    """Replace the cells' overrides. A level equal to the judge's takes its override back."""
    entries = [_pending(draft, key, own, reason.strip()) for key, own in levels.items()]
    if any(entry.levels and not entry.reason for entry in entries):
        raise AxyError("An override needs a reason, which readers see beside it.")
    with draft.magazine.store.transaction():
        draft.magazine.add_overrides(entries)


def _pending(draft: Draft, key: CellKey, levels: Mapping[str, int], reason: str) -> PendingOverride:
    cell = draft.magazine.cell_name(key)
    if (verdict := draft.verdicts.current.get(key)) is None:
        raise AxyError(f"{cell} has no score, so no level to override.")
    if not draft.is_unreleased(key):
        raise AxyError(f"{cell} is released, so it changes by an erratum: see `axy correct`.")
    refusal = verdict.refusal_of(draft.working.cells[key].answer)
    judged = verdict.levels | {"refusal": REFUSALS.index(refusal) + 1}
    return PendingOverride(
        **key._asdict(),
        answer=verdict.basis.answer,
        episode=draft.number,
        scales=draft.magazine.policy.scales,
        levels={axis: level for axis, level in levels.items() if level != judged[axis]},
        reason=reason,
    )
