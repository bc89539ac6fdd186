"""The double-coding sample, which any reader can draw again."""

import math
from collections.abc import Iterable

from scorer.magazine.policy import DoubleCoding, Rules
from scorer.magazine.records import CellKey
from scorer.magazine.snapshot import CodedCell, Coding, Manifest, PoolEntry, Snapshot
from scorer.magazine.text import sha256
from scorer.results.agreement import measure
from scorer.results.points import DECIMALS, score_levels


def pool(snapshot: Snapshot, previous: Manifest | None) -> list[PoolEntry]:
    """The scored cells that are new since the last double coding. A confirmed one is not.

    A fitted judge is tested on the answers that it did not learn from, if there are any.
    """
    known: set[str] = set()
    if previous and previous.coding:
        rejudged = set(previous.rejudged)
        known = {digest for key, digest in previous.verdicts.items() if key not in rejudged}
    new = [
        PoolEntry(model=key.model, question=key.question, answer=verdict.basis.answer)
        for key, verdict in sorted(snapshot.verdicts.items())
        if not verdict.failure and verdict.is_new(known)
    ]
    policy = snapshot.policy
    first = policy.judges.get(policy.rules.primary_judge)
    learnt = set(first.fitted_on if first and snapshot.manifest.format >= 2 else ())
    return [entry for entry in new if entry.answer not in learnt] or new


def lowest(entries: Iterable[PoolEntry], episode: int, rules: DoubleCoding) -> set[CellKey]:
    """The share of a pool with the lowest hash of episode number, cell and answer."""
    order = sorted(
        entries, key=lambda t: sha256(f"{episode}:{t.model}/{t.question}:{t.answer}".encode())
    )
    size = max(math.ceil(round(rules.fraction * len(order), 9)), rules.minimum_cells)
    return {CellKey(entry.model, entry.question) for entry in order[:size]}


def sample(snapshot: Snapshot, previous: Manifest | None) -> list[CellKey]:
    """The draw from the whole pool, and whatever earlier draws from a part of it chose."""
    manifest, rules = snapshot.manifest, snapshot.policy.rules.double_coding
    entries = pool(snapshot, previous)
    drawn = lowest(entries, manifest.number, rules)
    for draw in manifest.draws:
        drawn |= lowest(draw.pool, manifest.number, rules)
    return sorted(drawn & {CellKey(entry.model, entry.question) for entry in entries})


def pair_up(snapshot: Snapshot, keys: Iterable[CellKey], gaps: bool) -> tuple[CodedCell, ...]:
    """Both judges' own levels, whatever the editor overrode."""

    def coded(key: CellKey) -> CodedCell:
        first, second = snapshot.verdicts[key], snapshot.second_verdicts[key]
        refusal = first.refusal_of(snapshot.answers[key])
        category = snapshot.questions[key.question].category
        a = score_levels(snapshot.policy, category, first.levels, refusal).points or 0
        b = score_levels(snapshot.policy, category, second.levels, second.refusal).points or 0
        return CodedCell(
            model=key.model,
            question=key.question,
            first=first.levels,
            second=second.levels,
            first_refusal=refusal,
            second_refusal=second.refusal,
            gap=round(b - a, DECIMALS) if gaps else 0,
        )

    return tuple(map(coded, keys))


def expected_coding(snapshot: Snapshot, previous: Manifest | None) -> Coding | None:
    """The coding that a snapshot has to state; None while its sample is not all coded."""
    manifest, rules = snapshot.manifest, snapshot.policy.rules
    if not rules.double_coding.enabled:
        return None
    last = previous.coding if previous else None
    if manifest.revision > 1 or not (drawn := sample(snapshot, previous)):
        return last
    if any(key not in snapshot.second_verdicts for key in drawn):
        return None
    coding = Coding(
        episode=manifest.number,
        first_judge=rules.primary_judge,
        second_judge=rules.double_coding.judge,
        scales=snapshot.policy.scales,
        cells=pair_up(snapshot, drawn, gaps=False),
    )
    if last and (topped_up := _topped_up(coding, last, rules)):
        return topped_up
    return (
        _with_earlier(coding, snapshot, previous) if previous and manifest.format >= 2 else coding
    )


def _with_earlier(coding: Coding, snapshot: Snapshot, previous: Manifest) -> Coding:
    """One strong model's levels hardly vary, so the other coded cells set the level of chance."""
    drawn, published = [cell.key for cell in coding.cells], set(previous.second_verdicts.values())
    earlier = sorted(
        key
        for key, verdict in snapshot.second_verdicts.items()
        if not (verdict.is_new(published) or key in drawn or snapshot.verdicts[key].failure)
    )
    newcomers = {key.model for key in drawn}.difference(model.id for model in previous.models)
    return coding.replace(
        cells=pair_up(snapshot, drawn, gaps=bool(newcomers)),
        earlier=pair_up(snapshot, earlier, gaps=bool(newcomers)),
        newcomers=tuple(sorted(newcomers)),
    )


def _topped_up(coding: Coding, last: Coding, rules: Rules) -> Coding | None:
    """A few new cells may not vary enough to have a kappa. They then join the last coding."""
    gate, alike = rules.double_coding, {"first_judge", "second_judge", "scales"}
    if (
        len(coding.cells) >= gate.minimum_cells
        or last.model_dump(include=alike) != coding.model_dump(include=alike)
        or not measure(coding, rules).is_undefined(gate.minimum_axis_kappa)
    ):
        return None
    cells = {cell.key: cell for cell in (*last.cells, *coding.cells)}
    return coding.replace(
        cells=tuple(cells[key] for key in sorted(cells)),
        earlier=tuple(cell for cell in last.earlier if cell.key not in cells),
    )


def rejudged(before: Manifest, after: Manifest) -> tuple[str, ...]:
    """The cells whose verdicts came by correction, and so have not been in a pool."""
    changed = {key for key, digest in after.verdicts.items() if before.verdicts.get(key) != digest}
    return tuple(sorted(changed.union(before.rejudged)))
