"""Running the cross-check's comparisons."""

import datetime
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, reduce

from scorer.editorial.draft import Draft
from scorer.editorial.score import case_of
from scorer.errors import AxyError
from scorer.judges.case import Case, Preference
from scorer.magazine.folder import Magazine
from scorer.magazine.records import CellKey, Comparison, Usage
from scorer.models import costs
from scorer.models.messages import Failure
from scorer.models.runner import Runner, Work
from scorer.results.cross_check import Pair, pairs


class CrossChecking(Work[Pair, Comparison]):
    label, locks = "Comparing", ["cross-check"]

    def __init__(self, magazine: Magazine, today: datetime.date) -> None:
        self.rules = magazine.policy.rules.llm_cross_check_policy
        if not self.rules.judges:
            raise AxyError(
                "List a judge under policy.llm_cross_check_policy.judges in scoring.yaml."
            )
        self.magazine, self.store, self.today = magazine, magazine.store, today

    @cached_property
    def draft(self) -> Draft:
        return Draft(self.magazine.reopen())

    def missing(self) -> list[Pair]:
        everything = pairs(self.draft.snapshot, self.draft.results.cells)  # even under a waiver
        return [pair for pair in everything if pair.outcome == "pending"]

    def attempt(
        self, items: Sequence[Pair], runner: Runner
    ) -> Iterator[tuple[Pair, Comparison | Failure]]:
        for judge_id in self.rules.judges:
            if own := [pair for pair in items if pair.judge == judge_id]:
                yield from self._compare(own, judge_id, runner)

    def save(self, item: Pair, outcome: Comparison | Failure) -> None:
        if isinstance(outcome, Comparison):
            self.magazine.add_comparisons([outcome])

    def _compare(
        self, own: list[Pair], judge_id: str, runner: Runner
    ) -> Iterator[tuple[Pair, Comparison | Failure]]:
        working, orders = self.draft.working, self.rules.orders
        if working.policy.judge(judge_id).kind == "manual":
            raise AxyError(f"'{judge_id}' is a manual judge, and the cross-check needs a model.")
        past = (c.usage for c in working.magazine.comparisons if c.judge == judge_id)
        runner.expect(working.policy.judge(judge_id), past, calls_each=orders)
        # Alphabetical order first, which says nothing of which answer has more points.
        shown = [(p, order) for p in own for order in (p.models, p.models[::-1])[:orders]]

        def case(model: str, pair: Pair) -> Case:
            return case_of(working.magazine, working.cells[CellKey(model, pair.question)])

        asked = [(case(first, pair), case(second, pair)) for pair, (first, second) in shown]
        arrived: dict[Pair, dict[int, Preference | Failure]] = defaultdict(dict)
        for index, outcome in working.judge(judge_id).compare(asked, runner):
            pair = shown[index][0]
            arrived[pair][index] = outcome
            if len(arrived[pair]) == orders:
                in_order = [(shown[i][1], found) for i, found in sorted(arrived[pair].items())]
                yield pair, self._comparison(pair, judge_id, in_order)

    def _comparison(
        self,
        pair: Pair,
        judge_id: str,
        outcomes: list[tuple[tuple[str, str], Preference | Failure]],
    ) -> Comparison | Failure:
        winners, provenance, usages = [], {}, list[Usage]()
        for (first, second), outcome in outcomes:
            if isinstance(outcome, Failure):
                return outcome
            winners.append({"first": first, "second": second, "tie": None}[outcome.winner])
            provenance = outcome.provenance
            usages += filter(None, [outcome.usage])
        return Comparison(
            judge=judge_id,
            question=pair.question,
            models=pair.models,
            basis=self.draft.comparison_basis(judge_id, pair.question, pair.models),
            winners=tuple(winners),
            date=self.today,
            provenance=provenance,
            usage=reduce(costs.total, usages) if usages else None,
        )
