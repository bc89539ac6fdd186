"""What a verification found."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice

from scorer.magazine.text import printable

SHOWN_CHARACTERS = 160
MOST_PROBLEMS = 10_000  # of one check


@dataclass(frozen=True)
class Problem:
    file: str
    message: str
    where: str = ""
    """The snapshot, cell or line within the file."""
    expected: object = None
    found: object = None

    def __str__(self) -> str:
        text = ": ".join(filter(None, (self.file, self.where, self.message)))
        if self.expected is not None or self.found is not None:
            text += f"; expected {brief(self.expected)}, found {brief(self.found)}"
        return printable(text)


def brief(value: object) -> str:
    text = "nothing" if value is None else json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= SHOWN_CHARACTERS else f"{text[:SHOWN_CHARACTERS]}…"


def around_difference(first: str, second: str, margin: int = 30) -> tuple[str, str]:
    unequal = (i for i, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    at = next(unequal, min(len(first), len(second)))
    window = slice(max(at - margin, 0), at + margin)
    return first[window], second[window]


@dataclass
class Report:
    digest: str | None = None
    checked: list[str] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)
    """Claims that the data cannot bear out."""
    changes: list[str] = field(default_factory=list)
    """Honest differences from an older bundle."""
    problems: list[Problem] = field(default_factory=list)

    def add(self, checked: str, problems: Iterable[Problem], count: int | None = None) -> bool:
        """Record one check of so many things, and say whether it held."""
        found = list(islice(problems, MOST_PROBLEMS))
        self.problems += found
        if not found and count != 0:
            self.checked.append(f"{checked}: {count:,}" if count else checked)
        return not found
