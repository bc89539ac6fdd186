"""Released records kept as their lines, and parsed only when something asks for one.

A line whose hash a snapshot lists was checked when it was released. A rebuild publishes all of
them and looks into few.
"""

from collections.abc import Iterator, Mapping
from itertools import chain
from typing import Generic, TypeVar

from scorer.errors import AxyError
from scorer.magazine import episodes, files
from scorer.magazine.folder import Magazine
from scorer.magazine.records import Answer, CellKey, Comparison, Verdict
from scorer.magazine.snapshot import Manifest, Snapshot
from scorer.magazine.store import Store
from scorer.magazine.text import sha256, slug

R = TypeVar("R", Answer, Verdict, Comparison)


class _Shelf(Generic[R]):
    def __init__(self, store: Store, kind: type[R], released: set[str], *patterns: str) -> None:
        self.lines: dict[str, bytes] = {}
        for name in filter(store.exists, chain.from_iterable(map(store.names, patterns))):
            lines = {sha256(line): line for line in store.read_bytes(name).splitlines()}
            if not released.issuperset(lines):
                files.read_lines(store.root / name, kind)  # Only to report damage.
            self.lines |= lines
        self._kind: type[R] = kind
        self._parsed: dict[str, R] = {}

    def holds(self, *listings: Mapping[str, str]) -> bool:
        return all(self.lines.keys() >= set(listed.values()) for listed in listings)

    def take(self, place: str, digest: str) -> R:
        if digest not in self._parsed:
            [self._parsed[digest]] = files.parse_lines(self.lines[digest], self._kind, place)
            self._parsed[digest].digest_among(self.lines)
        if self._parsed[digest].place != place:
            raise AxyError(f"A snapshot lists the wrong record for {place}. Restore it.")
        return self._parsed[digest]


class Shelved(Mapping[CellKey, R]):
    """The records of one of a manifest's listings."""

    def __init__(self, shelf: _Shelf[R], listed: Mapping[str, str]) -> None:
        self._shelf: _Shelf[R] = shelf
        self._listed = listed

    def lines(self) -> dict[str, bytes]:
        """By digest."""
        return {digest: self._shelf.lines[digest] for digest in self._listed.values()}

    def __getitem__(self, key: CellKey) -> R:
        place = "/".join(key)
        return self._shelf.take(place, self._listed[place])

    def __iter__(self) -> Iterator[CellKey]:
        return (CellKey(*place.split("/", 1)) for place in self._listed)

    def __len__(self) -> int:
        return len(self._listed)


def shelved_snapshots(magazine: Magazine) -> list[Snapshot]:
    """The same as `episodes.snapshots`, which takes over where a line is not as axy wrote it."""
    released = episodes.manifests(magazine)
    judges = sorted(map(slug, episodes.judges(released)))
    listings = [(m.answers, m.verdicts, m.second_verdicts, m.comparisons) for m in released]
    known = {digest for listed in chain.from_iterable(listings) for digest in listed.values()}
    store = magazine.store
    answers = _Shelf(store, Answer, known, "content/answers/*.jsonl")
    verdicts = _Shelf(store, Verdict, known, *(f"content/verdicts/{j}/*.jsonl" for j in judges))
    comparisons = _Shelf(store, Comparison, known, "content/cross-checks/*.jsonl")

    def is_whole(m: Manifest) -> bool:
        judged = verdicts.holds(m.verdicts, m.second_verdicts)
        return judged and answers.holds(m.answers) and comparisons.holds(m.comparisons)

    def snapshot(m: Manifest) -> Snapshot:
        scored = {place: digest for place, digest in m.answers.items() if "#" not in place}
        return Snapshot(
            m,
            answers=Shelved(answers, scored),
            repeats=tuple(answers.take(p, d) for p, d in m.answers.items() if p not in scored),
            verdicts=Shelved(verdicts, m.verdicts),
            second_verdicts=dict(Shelved(verdicts, m.second_verdicts)),
            comparisons=tuple(comparisons.take(*entry) for entry in m.comparisons.items()),
        )

    if all(map(is_whole, released)):
        return list(map(snapshot, released))
    return episodes.snapshots(magazine, released)
