"""Running the cross-check's comparisons."""

import datetime
from collections import defaultdict

from scorer.editorial.draft import Draft
from scorer.editorial.score import case_of
from scorer.errors import AxyError
from scorer.judges.comparing import compare
from scorer.magazine.folder import Magazine
from scorer.magazine.records import CellKey, Comparison
from scorer.models.messages import Failure
from scorer.models.runner import Runner
from scorer.progress import track
from scorer.results.cross_check import Pair, pairs


def run(magazine: Magazine, runner: Runner, today: datetime.date) -> list[Pair]:
    """Compare the pairs that are pending, and return all of them as they then stand."""
    if not magazine.policy.rules.llm_cross_check_policy.judges:
        raise AxyError("List a judge under policy.llm_cross_check_policy.judges in scoring.yaml.")
    with magazine.store.lock("cross-check"):
        draft = Draft(magazine.reopen())
        pending = defaultdict(list)
        for pair in pairs(draft.snapshot, draft.results.cells):
            if pair.judge and pair.outcome == "pending":
                pending[pair.judge].append(pair)
        for judge_id, own in pending.items():
            _compare_all(draft, judge_id, own, runner, today)
    results = Draft(magazine.reopen()).results
    return pairs(results.snapshot, results.cells)


def _compare_all(
    draft: Draft, judge_id: str, pending: list[Pair], runner: Runner, today: datetime.date
) -> None:
    magazine, policy = draft.magazine, draft.magazine.policy
    judge, orders = policy.judge(judge_id), policy.rules.llm_cross_check_policy.orders
    if judge.kind == "manual":
        raise AxyError(f"'{judge_id}' is a manual judge, and the cross-check needs a model.")
    # Alphabetical order first, which says nothing of which answer has more points.
    shown = [
        (pair, order) for pair in pending for order in (pair.models, pair.models[::-1])[:orders]
    ]
    cases = {
        key: case_of(magazine, draft.working.cells[key])
        for key in {CellKey(model, pair.question) for pair in pending for model in pair.models}
    }
    asked = [
        (cases[CellKey(first, pair.question)], cases[CellKey(second, pair.question)])
        for pair, (first, second) in shown
    ]
    winners: dict[Pair, dict[int, str | None]] = defaultdict(dict)
    for index, outcome in track(
        compare(asked, judge, policy.axes, runner), len(asked), "Comparing"
    ):
        if isinstance(outcome, Failure):
            continue
        pair, (first, second) = shown[index]
        winners[pair][index] = {"first": first, "second": second, "tie": None}[outcome.winner]
        if len(winners[pair]) == orders:
            comparison = Comparison(
                judge=judge_id,
                question=pair.question,
                models=pair.models,
                basis=draft.comparison_basis(judge_id, pair.question, pair.models),
                winners=tuple(winner for _, winner in sorted(winners[pair].items())),
                date=today,
                provenance=outcome.provenance,
            )
            magazine.add_comparisons([comparison])
