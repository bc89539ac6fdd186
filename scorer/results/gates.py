"""The rules that a snapshot has to meet before it is released."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from scorer.magazine import paths
from scorer.magazine.documents import NameLookup
from scorer.magazine.snapshot import DriftGap, Manifest
from scorer.magazine.text import listed
from scorer.results.agreement import Agreement
from scorer.results.cross_check import useless_judges
from scorer.results.rotation import FEWEST_PRIVATE_TO_PUBLISH, overdue
from scorer.results.summary import Results
from scorer.rounding import half_up

WAIVE_DRIFT = "`axy release --waive-drift REASON`"


@dataclass(frozen=True)
class Finding:
    kind: str
    message: str
    command: str | None = None
    """The arguments to `axy` that mend it, if a command does."""
    blocks: bool = True


def broken_gates(
    results: Results, previous: Manifest | None = None, gaps: Sequence[DriftGap] | None = None
) -> list[Finding]:
    """`gaps` stands in for the published drift, where the private questions are at hand."""
    manifest = results.snapshot.manifest
    gaps = manifest.drift if gaps is None else gaps
    found = [
        *_coverage(results),
        *_double_coding(results),
        *_cross_check(results),
        *_rotation(results),
        *drift_findings((gap for gap in gaps if gap.confirmed), results.snapshot),
    ]
    if manifest.format >= 2 and "drift" not in manifest.waivers:
        found += [*_dropped_seals(manifest, previous), *untested_for_drift(results, gaps)]
    return found


def _coverage(results: Results) -> Iterator[Finding]:
    board, snapshot = results.board("all"), results.snapshot
    if not any(row.scored for row in board.rows):
        yield Finding("empty", "No cell is scored yet.", "status")
    elif not snapshot.manifest.imported_from:
        minimum = results.policy.rules.confidence_interval.minimum_coverage
        for row in board.rows:
            if row.rank_min is None:
                yield Finding(
                    "coverage",
                    f"{snapshot.models[row.model].name} is short of coverage: {row.observations} "
                    f"of {board.observations} observations, and {minimum * 100:g}% are needed. "
                    f"Complete it, or set `active: false` in {paths.model(row.model)}.",
                    "status",
                )


def _double_coding(results: Results) -> Iterator[Finding]:
    policy = results.policy
    if not policy.rules.double_coding.enabled:
        return
    if problem := second_judge_problem(results):
        yield Finding("kappa", problem)
    elif results.agreement is None:
        judge = policy.rules.double_coding.judge
        yield Finding(
            "kappa", f"Kappa is missing: '{judge}' has not coded the sample.", "double-code"
        )
    elif not results.agreement.passed:
        yield Finding("kappa", describe_failure(results.agreement, results.snapshot), "double-code")


def second_judge_problem(results: Results) -> str | None:
    policy, snapshot = results.policy, results.snapshot
    first, second = policy.rules.primary_judge, policy.rules.double_coding.judge
    settings = policy.judge(second).settings()
    is_same = first == second or bool(settings and settings == policy.judge(first).settings())
    if snapshot.manifest.format >= 2:
        files = [
            {verdict.provenance.get("model_sha256") for verdict in verdicts.values()} - {None}
            for verdicts in (snapshot.verdicts, snapshot.second_verdicts)
        ]
        is_same |= policy.judge(second).runs_same_model(policy.judge(first))
        is_same |= bool(files[0] & files[1])
    if not is_same:
        return None
    return (
        f"Kappa needs two different judges, and '{second}' is the primary judge or its own model. "
        "Name another under policy.double_coding.judge in scoring.yaml, or go without: "
        "`axy release --waive-double-coding REASON`."
    )


def describe_failure(agreement: Agreement, names: NameLookup) -> str:
    defined = sorted((k.value, axis) for axis, k in agreement.axes.items() if k.value is not None)
    parts = [f"Double coding failed: {'; '.join(agreement.shortfalls)}."]
    if defined:
        weakest = (f"{axis} ({half_up(value, '.2f')})" for value, axis in defined[:3])
        parts.append(f"Weakest axes: {', '.join(weakest)}.")
    if agreement.disputed:
        cells = listed((names.cell_name(cell.key) for cell in agreement.disputed), 5)
        parts.append(f"Cells furthest apart: {cells}.")
    return " ".join(
        [*parts, "Mend the anchors, try them with `axy double-code --trial`, or change the judge."]
    )


def _cross_check(results: Results) -> Iterator[Finding]:
    if results.policy.rules.llm_cross_check_policy.waived:
        return
    outcomes = Counter(pair.outcome for pair in results.cross_check)
    waive = "release --waive-cross-check REASON"
    if pending := outcomes["pending"]:
        message = (
            f"The cross-check is neither run nor waived: {pending} pairs are left. "
            f"To go without, use `axy {waive}`."
        )
        yield Finding("cross_check", message, "cross-check")
    elif outcomes and set(outcomes) == {"skipped"}:
        message = (
            "The cross-check has no eligible judge. List one of another family under "
            "policy.llm_cross_check_policy.judges in scoring.yaml, or waive it."
        )
        yield Finding("cross_check", message, waive)
    elif results.snapshot.manifest.format >= 2:
        useless = useless_judges(results.snapshot, results.cells)
        compared = [comparison.judge for comparison in results.snapshot.comparisons]
        if 2 * sum(judge in useless for judge in compared) > len(compared):
            habits = "; ".join(f"'{judge}' {habit}" for judge, habit in useless.items())
            message = (
                f"The cross-check checked nothing: {habits}. Under policy.llm_cross_check_policy "
                "in scoring.yaml, list a stronger judge and keep `orders: 2`, or waive it."
            )
            yield Finding("cross_check", message, waive)


def _rotation(results: Results) -> Iterator[Finding]:
    if due := list(map(results.snapshot.question_name, overdue(results.snapshot.manifest))):
        months = results.policy.rules.rotation_policy.lifespan_months
        message = f"Overdue for replacement, {months} months after release: {listed(due)}."
        yield Finding("overdue", message, "rotate")


def _dropped_seals(manifest: Manifest, previous: Manifest | None) -> Iterator[Finding]:
    if previous and previous.seals and not manifest.seals:
        waiting = len(previous.seals) - sum(r not in previous.reveals for r in manifest.reveals)
        if waiting > 0:
            message = (
                f"{waiting} private questions that {previous.title} sealed are not here, so drift "
                "cannot be tested. Git leaves out private/: release from the folder that has it, "
                f"or copy it here. If it is lost for good, use {WAIVE_DRIFT}."
            )
            yield Finding("seals", message)


def untested_for_drift(
    results: Results, gaps: Sequence[DriftGap], categories: Iterable[str] = ()
) -> Iterator[Finding]:
    """Where any model is tested for drift, and in the categories given, every model has to be."""
    questions = results.snapshot.questions
    for category in sorted({*categories, *(gap.category for gap in gaps)}):
        counts = Counter({gap.model: gap.private for gap in gaps if gap.category == category})
        needed = min(max(counts.values(), default=1), FEWEST_PRIVATE_TO_PUBLISH)
        if untested := {
            results.snapshot.models[key.model].name
            for key, cell in results.cells.items()
            if cell.state == "scored"
            and questions[key.question].category == category
            and counts[key.model] < needed
        }:
            message = (
                f"Drift in {category} is untested for {listed(sorted(untested))}: too few private "
                "answers are scored. Collect and judge them (a model without vision needs private "
                f"questions without images), or use {WAIVE_DRIFT}."
            )
            yield Finding("untested", message)


def drift_findings(gaps: Iterable[DriftGap], names: NameLookup) -> Iterator[Finding]:
    """Only confirmed drift calls for rotation. Chance raises most other flags."""
    flagged = [(gap, names.model_name(gap.model)) for gap in gaps if gap.flagged]
    for gap, model in (each for each in flagged if each[0].confirmed):
        size = "" if gap.gap is None else f"{half_up(gap.gap, '.1f')} points "
        message = f"Confirmed drift in {gap.category}: {model} is {size}better on public "
        yield Finding("drift", f"{message}questions than on private ones.", "rotate")
    if chance := [f"{model} in {gap.category}" for gap, model in flagged if not gap.confirmed]:
        message = f"Unconfirmed drift, which is mostly chance and needs nothing: {listed(chance)}."
        yield Finding("drift", message, blocks=False)
