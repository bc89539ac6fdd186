"""Drawing the second coder's sample, and keeping failed attempts and trials on the record."""

from contextlib import nullcontext
from dataclasses import dataclass, replace

from scorer.editorial.draft import Draft
from scorer.editorial.score import judge_unless_manual
from scorer.editorial.working_copy import WorkingCopy
from scorer.errors import AxyError
from scorer.magazine import paths
from scorer.magazine.folder import Magazine
from scorer.magazine.records import CellKey
from scorer.magazine.snapshot import Coding, Draw
from scorer.magazine.text import listed
from scorer.models.runner import Runner
from scorer.results import sampling
from scorer.results.agreement import Agreement, measure
from scorer.results.gates import Finding, second_judge_problem
from scorer.results.summary import Results


@dataclass(frozen=True)
class Coded:
    """How far the sample's coding got."""

    draft: Draft
    sample: list[CellKey]
    left: dict[str, list[CellKey]]
    """The cells that each judge still has to code, for those that have any."""
    agreement: Agreement | None
    """None while cells are left, and in a dry run: a failure that is shown goes on the record."""

    @property
    def uncoded(self) -> list[CellKey]:
        return sorted(set().union(*self.left.values()))


def double_code(magazine: Magazine, runner: Runner, trial: bool) -> Coded:
    """Have the second judge code the sample. In a trial both judges do, under today's wording."""
    rules = magazine.policy.rules
    judges = [rules.double_coding.judge]
    if trial:
        judges.insert(0, rules.primary_judge)
        if not (sample := _drawn_so_far(Draft(magazine))):
            raise AxyError("No sample is drawn to try it on. Run `axy double-code` first.")
    else:
        sample = draw(magazine, runner.dry_run)
    working = WorkingCopy(magazine)
    for judge in judges:
        judge_unless_manual(working, judge, sample, runner)
    draft = Draft(magazine.reopen())
    left = {
        judge: sorted(uncoded)
        for judge in judges
        if (uncoded := set(sample).difference(draft.working.verdicts(judge).current))
    }
    agreement = None
    if not (runner.dry_run or left):
        agreement = _record_trial(draft, sample) if trial else record_failure(draft)
    return Coded(draft, sample, left, agreement)


def draw(magazine: Magazine, dry_run: bool = False) -> list[CellKey]:
    """The sample. The draw goes on the record, so that a cell once drawn stays in."""
    if not magazine.policy.rules.double_coding.enabled:
        raise AxyError("Double coding is off: see policy.double_coding.enabled in scoring.yaml.")
    with nullcontext() if dry_run else magazine.store.transaction():
        draft = Draft(magazine)
        wording = magazine.policy.axis_wording()
        if any(verdict.basis.axes != wording for verdict in draft.verdicts.stale.values()):
            raise AxyError(
                f"The axes were reworded. Judge all answers again (`axy {draft.grading_command}`), "
                "or first try the new wording on the sample (`axy double-code --trial`)."
            )
        if problem := second_judge_problem(Results(draft.graded)):
            raise AxyError(problem)
        if finding := fitted_on_sample(draft):
            raise AxyError(finding.message)
        if not dry_run and set(draft.sample).difference(_drawn_so_far(draft)):
            pool = tuple(sampling.pool(draft.graded, draft.previous))
            magazine.store.append(paths.DRAWS, [Draw(episode=draft.number, pool=pool)])
    return draft.sample


def _drawn_so_far(draft: Draft) -> list[CellKey]:
    """The cells of this episode's recorded draws. A trial uses these, and draws none of its own."""
    rules = draft.magazine.policy.rules.double_coding
    drawn = [sampling.lowest(d.pool, draft.number, rules) for d in draft.graded.manifest.draws]
    return sorted(set().union(*drawn) & draft.working.judged_cells.keys())


def _record_trial(draft: Draft, keys: list[CellKey]) -> Agreement:
    """The agreement of both judges' current verdicts on the drawn cells, kept for publication."""
    policy = draft.magazine.policy
    trial = Coding(
        episode=draft.number,
        first_judge=policy.rules.primary_judge,
        second_judge=policy.rules.double_coding.judge,
        scales=policy.scales,
        cells=(),
        trial=policy.axis_wording(),
    )
    # The other models' cells are not judged again for a trial, so they keep their last levels.
    for attempt in draft.magazine.store.read_lines(paths.FAILED_CODINGS, Coding):
        if (attempt.episode, attempt.scales) == (trial.episode, trial.scales):
            trial = trial.replace(earlier=attempt.earlier, newcomers=attempt.newcomers)
    snapshot = replace(draft.graded, second_verdicts=draft.second_verdicts.current)
    trial = trial.replace(cells=sampling.pair_up(snapshot, keys, gaps=bool(trial.newcomers)))
    _record(draft, trial)
    return measure(trial, policy.rules)


def fitted_on_sample(draft: Draft) -> Finding | None:
    """A judge that learnt from a cell's verdict would only be agreeing with itself."""
    if not draft.sample:
        return None
    policy = draft.magazine.policy
    first, second = policy.rules.primary_judge, policy.rules.double_coding.judge
    fitted = [second, first] if policy.judge(first).learnt_from == second else [second]
    for judge in fitted:
        learnt = set(policy.judge(judge).fitted_on)
        if seen := [key for key in draft.sample if draft.working.cells[key].answer_hash in learnt]:
            cells = listed(map(draft.magazine.cell_name, seen))
            return Finding(
                "kappa",
                f"'{second}' cannot be the second coder: '{judge}' was fitted on {cells}. "
                "Fit it `--without` the models to be coded, or name another second coder under "
                "policy.double_coding.judge in scoring.yaml.",
            )
    return None


def record_failure(draft: Draft) -> Agreement | None:
    """The agreement, for a command that shows it. One that fails is kept for publication."""
    agreement = draft.results.agreement
    if agreement and not agreement.passed and agreement.coding.episode == draft.number:
        _record(draft, agreement.coding)
    return agreement


def _record(draft: Draft, attempt: Coding) -> None:
    store = draft.magazine.store
    with store.transaction():
        if attempt not in store.read_lines(paths.FAILED_CODINGS, Coding):
            store.append(paths.FAILED_CODINGS, [attempt])
