"""The double-coding sample, which any reader can draw again."""

import math
from collections.abc import Iterable, Mapping

from scorer.magazine.policy import DoubleCoding, Rules
from scorer.magazine.records import CellKey, Verdict
from scorer.magazine.snapshot import CodedCell, Coding, Manifest, Snapshot, Ticket
from scorer.magazine.text import sha256
from scorer.results.agreement import measure


def pool(snapshot: Snapshot, previous: Manifest | None) -> list[Ticket]:
    """The scored cells that are new since the last double coding. A confirmed one is not."""
    known: set[str] = set()
    if previous and previous.coding:
        rejudged = set(previous.rejudged)
        known = {digest for key, digest in previous.verdicts.items() if key not in rejudged}
    return [
        Ticket(model=key.model, question=key.question, answer=verdict.basis.answer)
        for key, verdict in sorted(snapshot.verdicts.items())
        if not verdict.failure and verdict.is_new(known)
    ]


def lowest(tickets: Iterable[Ticket], episode: int, rules: DoubleCoding) -> set[CellKey]:
    """The share of a pool with the lowest hash of episode number, cell and answer."""
    order = sorted(
        tickets, key=lambda t: sha256(f"{episode}:{t.model}/{t.question}:{t.answer}".encode())
    )
    size = max(math.ceil(round(rules.fraction * len(order), 9)), rules.minimum_cells)
    return {CellKey(ticket.model, ticket.question) for ticket in order[:size]}


def sample(snapshot: Snapshot, previous: Manifest | None) -> list[CellKey]:
    """The draw from the whole pool, and whatever earlier draws from a part of it chose."""
    manifest, rules = snapshot.manifest, snapshot.policy.rules.double_coding
    tickets = pool(snapshot, previous)
    drawn = lowest(tickets, manifest.number, rules)
    for draw in manifest.draws:
        drawn |= lowest(draw.pool, manifest.number, rules)
    return sorted(drawn & {CellKey(ticket.model, ticket.question) for ticket in tickets})


def pair_up(
    snapshot: Snapshot, drawn: list[CellKey], second: Mapping[CellKey, Verdict]
) -> Coding | None:
    """Both judges' levels for a sample, or None while the second has not coded all of it."""
    if not drawn or any(key not in second for key in drawn):
        return None
    policy = snapshot.policy
    return Coding(
        episode=snapshot.manifest.number,
        first_judge=policy.rules.primary_judge,
        second_judge=policy.rules.double_coding.judge,
        scales=policy.scales,
        cells=tuple(
            CodedCell(
                model=key.model,
                question=key.question,
                first=snapshot.verdicts[key].levels,
                second=second[key].levels,
                first_refusal="over_refusal"
                if snapshot.answers[key].blocked
                else snapshot.verdicts[key].refusal,
                second_refusal=second[key].refusal,
            )
            for key in drawn
        ),
    )


def expected_coding(snapshot: Snapshot, previous: Manifest | None) -> Coding | None:
    """The coding that a snapshot has to state, given its verdicts and the snapshot before it."""
    if not snapshot.policy.rules.double_coding.enabled:
        return None
    last = previous.coding if previous else None
    if snapshot.manifest.revision > 1 or not (drawn := sample(snapshot, previous)):
        return last
    coding = pair_up(snapshot, drawn, snapshot.second_verdicts)
    return _topped_up(coding, last, snapshot.policy.rules) if coding and last else coding


def _topped_up(coding: Coding, last: Coding, rules: Rules) -> Coding:
    """A few new cells may not vary enough to have a kappa. They then join the last coding."""
    gate = rules.double_coding
    if (
        len(coding.cells) >= gate.minimum_cells
        or last.replace(episode=coding.episode, cells=coding.cells) != coding
        or not measure(coding, rules).is_undefined(gate.minimum_axis_kappa)
    ):
        return coding
    cells = {(cell.model, cell.question): cell for cell in (*last.cells, *coding.cells)}
    return coding.replace(cells=tuple(cells[key] for key in sorted(cells)))


def rejudged(before: Manifest, after: Manifest) -> tuple[str, ...]:
    """The cells whose verdicts came by correction, and so have not been in a pool."""
    changed = {key for key, digest in after.verdicts.items() if before.verdicts.get(key) != digest}
    return tuple(sorted(changed.union(before.rejudged)))
