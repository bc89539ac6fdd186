"""Reading one axis's column of grades, each a level's label or its ratio."""

from scorer.magazine.policy import Axis
from scorer.magazine.text import spellings
from scorer.tables.reader import Table, header_key
from scorer.tables.rows import Row, as_text, shortened
from scorer.tables.values import parse_number, plain, says_nothing
from scorer.tables.writer import unguarded

# How far a typed ratio may lie from a level's: 0.33 stands for a third.
TOLERANCE = 0.005


def _number(text: str) -> float | None:
    try:
        return parse_number(text)
    except ValueError:
        return None


class LevelColumn:
    def __init__(self, axis_id: str, axis: Axis, table: Table) -> None:
        self.axis_id = axis_id
        self.levels = dict(enumerate(axis.grading_levels, 1))
        labels = {name: n for n, level in self.levels.items() for name in spellings(level.label)}
        self.exact = {plain(name): n for name, n in labels.items() if _number(name) is None}
        self.loose = {header_key(name): n for name, n in self.exact.items() if header_key(name)}
        self.numbered = {x: n for name, n in labels.items() if (x := _number(name)) is not None}
        # Where labels are numbers, `1` may be the label or the best ratio. Other rows settle it.
        typed = {as_text(row.cells.get(axis_id)) for row in table.rows}
        numbers = {x for text in typed if "%" not in text and (x := _number(text)) is not None}
        self.all_labels = numbers <= self.numbered.keys()
        self.all_ratios = "code" not in table.columns and all(map(self._by_ratio, numbers))

    def level(self, row: Row) -> int | None:
        """The level's position from 1, or None for an empty cell."""
        text = unguarded(row.text(self.axis_id))
        if plain(text) in self.exact:
            return self.exact[plain(text)]
        if says_nothing(text):
            return None
        if (number := _number(text)) is None:
            found = self.loose.get(header_key(text))
        else:
            found = self._by_ratio(number) if "%" in text else self._by_number(row, number)
        if found is None:
            known = [f"{x.ratio:g} ({spellings(x.label)[0]})" for x in self.levels.values()]
            raise row.error(
                f"{self.axis_id}: {shortened(text)} is no level's ratio or label; the levels are "
                f"{', '.join(known[:12])}{', ...' if len(known) > 12 else ''}"
            )
        return found

    def _by_ratio(self, number: float) -> int | None:
        nearest = min(self.levels, key=lambda n: abs(self.levels[n].ratio - number))
        return nearest if abs(self.levels[nearest].ratio - number) < TOLERANCE else None

    def _by_number(self, row: Row, number: float) -> int | None:
        by_label, by_ratio = self.numbered.get(number), self._by_ratio(number)
        if by_label in (None, by_ratio) or by_ratio is None:
            return by_label or by_ratio
        if self.all_labels == self.all_ratios:
            raise row.error(
                f"{self.axis_id}: {number:g} is one level's label and another's ratio; "
                f"write the ratio as a percentage, such as {number:.0%}"
            )
        return by_label if self.all_labels else by_ratio
