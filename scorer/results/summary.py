"""Everything that follows from a snapshot, each part computed when it is first asked for."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from functools import cached_property
from statistics import fmean
from typing import Any, Literal

from scorer.magazine.policy import View
from scorer.magazine.records import Answer, CellKey
from scorer.magazine.snapshot import Override, Snapshot
from scorer.results.agreement import Agreement, measure
from scorer.results.boards import Board, category_view, make_board, published_views
from scorer.results.cross_check import Pair, pairs
from scorer.results.points import DECIMALS, CellResult, overrides_in_force, score_cells


@dataclass(frozen=True)
class TemperatureException:
    """Answers of one model that were not sampled at the policy's temperature."""

    cause: Literal["rejected", "ignored", "unknown", "other"]
    applied: float | None
    """The temperature, when the cause is `other`."""
    answers: int


class Results:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.policy = snapshot.policy
        self._made: dict[tuple[View, str | None], Board] = {}

    @cached_property
    def cells(self) -> dict[CellKey, CellResult]:
        return score_cells(self.snapshot)

    @cached_property
    def overrides(self) -> dict[CellKey, dict[str, Override]]:
        return overrides_in_force(self.snapshot)

    def board(self, view: View | None = None, category: str | None = None) -> Board:
        """Any board, published or not; by default the one that the site leads with."""
        if view is None and category:
            view = category_view(self.snapshot, category)
        view = view or next(iter(published_views(self.snapshot)), "all")
        if (view, category) not in self._made:
            self._made[view, category] = make_board(self.snapshot, self.cells, view, category)
        return self._made[view, category]

    @cached_property
    def boards(self) -> dict[View, Board]:
        """The published views, the default first."""
        return {view: self.board(view) for view in published_views(self.snapshot)}

    @cached_property
    def categories(self) -> list[str]:
        """Those with questions: in the policy's order, then the unlisted ones."""
        used = {question.category for question in self.snapshot.questions.values()}
        listed = [key for key in self.policy.categories if key in used]
        return listed + sorted(used.difference(listed))

    @cached_property
    def category_boards(self) -> dict[str, Board]:
        """A demonstration corner has none."""
        return {c: self.board(None, c) for c in self.categories if self.policy.is_scored(c)}

    def axis_shares(self, model: str, questions: Iterable[str] | None = None) -> dict[str, float]:
        """Each axis's mean share of its own maximum over a model's scored cells, from 0 to 1."""
        shares = defaultdict(list)
        for question in self.snapshot.questions if questions is None else questions:
            for axis in self.cells[CellKey(model, question)].axes:
                shares[axis.axis].append(axis.points / axis.weight if axis.weight else axis.ratio)
        return {axis: round(fmean(values), DECIMALS) for axis, values in shares.items()}

    @cached_property
    def agreement(self) -> Agreement | None:
        """None with double coding off, and in a draft whose sample is not coded yet."""
        coding = self.snapshot.manifest.coding
        return measure(coding, self.policy.rules) if coding else None

    @cached_property
    def failed_attempts(self) -> list[Agreement]:
        codings = self.snapshot.manifest.failed_codings
        return [measure(coding, self.policy.rules) for coding in codings]

    @cached_property
    def cross_check(self) -> list[Pair]:
        """Empty when the cross-check was waived and never run."""
        if self.policy.rules.llm_cross_check_policy.waived and not self.snapshot.comparisons:
            return []
        return pairs(self.snapshot, self.cells)

    def applied_temperature(self, answer: Answer) -> float | None:
        """An answer may have been recorded before its model was known to take no temperature."""
        takes_none = self.snapshot.models[answer.model].temperature_support != "applied"
        if takes_none and answer.source == "asked" and self.snapshot.manifest.format >= 2:
            return None
        return answer.applied_temperature

    @cached_property
    def temperature_exceptions(self) -> dict[str, list[TemperatureException]]:
        """By model, for those that have any."""
        wanted = self.policy.rules.temperature
        counts = Counter(
            (answer.model, applied)
            for answer in self.snapshot.answers.values()
            if (applied := self.applied_temperature(answer)) != wanted
        )
        found = defaultdict(list)
        for (model, applied), count in counts.items():
            support = self.snapshot.models[model].temperature_support
            cause: Literal["rejected", "ignored", "unknown", "other"] = (
                "other" if applied is not None else "unknown" if support == "applied" else support
            )
            found[model].append(TemperatureException(cause, applied, count))
        return dict(found)

    @cached_property
    def specimens(self) -> set[str]:
        """The models whose answers were written for show."""
        return {a.model for a in self.snapshot.answers.values() if a.source == "written"}

    def board_json(self, board: Board) -> dict[str, Any]:
        """A board with models under their names, as commands print it."""
        names = {key: model.name for key, model in self.snapshot.models.items()}
        rows = [
            vars(row)
            | {
                "model": names[row.model],
                "id": row.model,
                "tied_with": [names[other] for other in row.tied_with],
                "temperature_exceptions": [
                    asdict(e) for e in self.temperature_exceptions.get(row.model, ())
                ],
            }
            for row in board.rows
        ]
        return vars(board) | {"rows": rows}
