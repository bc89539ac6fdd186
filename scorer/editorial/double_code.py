"""Drawing the second coder's sample, and keeping failed attempts on the record."""

from contextlib import nullcontext

from scorer.editorial.draft import Draft
from scorer.errors import AxyError
from scorer.magazine import paths
from scorer.magazine.folder import Magazine
from scorer.magazine.records import CellKey
from scorer.magazine.snapshot import Coding, Draw
from scorer.results import sampling
from scorer.results.gates import Finding, listed, second_judge_problem
from scorer.results.summary import Results


def draw(magazine: Magazine, dry_run: bool = False) -> list[CellKey]:
    """The sample. The draw goes on the record, so that a cell once drawn stays in."""
    rules = magazine.policy.rules.double_coding
    if not rules.enabled:
        raise AxyError("Double coding is off: see policy.double_coding.enabled in scoring.yaml.")
    with nullcontext() if dry_run else magazine.store.transaction():
        draft = Draft(magazine)
        if problem := second_judge_problem(Results(draft.graded)):
            raise AxyError(problem)
        if finding := fitted_on_sample(draft):
            raise AxyError(finding.message)
        earlier = [
            sampling.lowest(d.pool, draft.number, rules) for d in draft.graded.manifest.draws
        ]
        if not dry_run and set(draft.sample).difference(*earlier):
            pool = tuple(sampling.pool(draft.graded, draft.previous))
            magazine.store.append(paths.DRAWS, [Draw(episode=draft.number, pool=pool)])
    return draft.sample


def fitted_on_sample(draft: Draft) -> Finding | None:
    """A judge that learnt from a cell's verdict would only be agreeing with itself."""
    if not draft.sample:
        return None
    judge = draft.magazine.policy.rules.double_coding.judge
    learnt = set(draft.magazine.policy.judge(judge).fitted_on)
    if seen := [key for key in draft.sample if draft.working.cells[key].answer_hash in learnt]:
        return Finding(
            "kappa",
            f"'{judge}' cannot be the second coder: it was fitted on {listed(seen)}. "
            "Name another under policy.double_coding.judge in scoring.yaml.",
        )
    return None


def record_failure(draft: Draft) -> None:
    """Keep a failed coding for publication. Only a command that shows the failure calls this."""
    agreement, store = draft.results.agreement, draft.magazine.store
    if agreement and not agreement.passed and agreement.coding.episode == draft.number:
        with store.transaction():
            if agreement.coding not in store.read_lines(paths.FAILED_CODINGS, Coding):
                store.append(paths.FAILED_CODINGS, [agreement.coding])
