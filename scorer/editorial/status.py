"""What is missing, stale, failing or due, and the command that mends each."""

import datetime
from collections import Counter, defaultdict
from collections.abc import Iterator

from scorer.editorial.blockers import NEW_EPISODE_GATES, blockers, held_back
from scorer.editorial.draft import Draft
from scorer.editorial.release import is_released
from scorer.editorial.working_copy import WorkingCopy
from scorer.magazine import paths
from scorer.magazine.folder import Magazine
from scorer.magazine.text import listed
from scorer.results.cross_check import family
from scorer.results.gates import Finding, drift_findings
from scorer.results.rotation import due_dates, months_after

DUE_SOON = datetime.timedelta(days=30)
_LAPSES = {
    "prompt": "lapsed when the question or an earlier turn changed",
    "contestant": "lapsed when its model, address, parameters or GGUF file changed",
    "max_tokens": "were cut off under a lower `max_tokens`",
    "unfinished": "were broken off by the vendor",
}


def findings(draft: Draft) -> list[Finding]:
    """In the order of work: what is unfinished, what blocks a release, then what to know."""
    work = [*_answers(draft), *_verdicts(draft)]
    gates = blockers(draft, draft.snapshot) if draft.graded.verdicts or draft.verdicts.stale else []
    left_out = NEW_EPISODE_GATES if is_released(draft) else frozenset()
    if work or draft.verdicts.stale:  # These would only repeat it, model by model.
        left_out |= {"empty", "coverage"}
    return [
        *work,
        *(finding for finding in gates if finding not in work and finding.kind not in left_out),
        *drift_findings((gap for gap in draft.drift if not gap.confirmed), draft.magazine),
        *cut_off(draft.working),
        *_questions(draft),
        *_judges(draft),
    ]


def next_step(magazine: Magazine) -> str:
    """The arguments of the command to run next."""
    draft = Draft(magazine.reopen(), datetime.date.today())
    return first_step(draft, findings(draft))


def first_step(draft: Draft, found: list[Finding]) -> str:
    if not any(finding.blocks for finding in found):
        if is_released(draft):
            return "build"
        # One failed cell does not hold up a release, but a question that nobody was asked does.
        working = draft.working
        asked = {key.question for key in (*working.cells, *working.failed_answers)}
        all_asked = all(key.question in asked for key in working.expected)
        if all_asked and not blockers(draft, draft.snapshot):
            return "release"
    steps = (f.command for f in found if f.blocks or f.kind in ("answers", "verdicts"))
    return next(steps, None) or "status"


def _answers(draft: Draft) -> Iterator[Finding]:
    working = draft.working
    if not working.questions:
        yield Finding("questions", "There are no questions yet.", "import questions FILE")
    elif not working.models:
        message = "There are no models yet. Import answers, or add one with `axy add`."
        yield Finding("answers", message, "import answers FILE")
    yield from held_back(working)
    missing, held = defaultdict(list), set(working.held_back)
    for key in working.expected:
        if key not in working.cells and key not in held:
            missing[key.model].append(key)
    for model_id, keys in missing.items():
        model = working.models[model_id]
        count = f"{len(keys)} missing answer{'s' * (len(keys) > 1)}"
        names = listed(working.questions[key.question].name for key in keys)
        message = f"{model.name} has {count}: {names}."
        if failed := [working.failed_answers[key] for key in keys if key in working.failed_answers]:
            message += f" {len(failed)} failed: {failed[-1].failure}."
        causes = Counter(working.lapsed[key][1] for key in keys if key in working.lapsed)
        message += "".join(f" {count} {_LAPSES[cause]}." for cause, count in causes.items())
        if model.kind == "manual":
            message += " `axy desk` has a form for pasting them."
        command = "import answers FILE" if model.kind == "manual" else f"ask --model {model_id}"
        yield Finding("answers", message, command, blocks=False)


def cut_off(working: WorkingCopy) -> Iterator[Finding]:
    cut = defaultdict(list)
    for key, cell in working.cells.items():
        if cell.answer.cut_off:
            cut[key.model, cell.answer.source == "asked"].append(cell.question.name)
    for (model_id, asked), questions in cut.items():
        model = working.models[model_id]
        message = f"{len(questions)} answers of {model.name} were cut off, and are judged as they "
        message += f"stand: {listed(questions)}."
        if asked and model.kind != "manual":
            message += f" Raise `max_tokens` in {paths.model(model_id)} to have them asked again."
        yield Finding("cut_off", message, blocks=False)


def _verdicts(draft: Draft) -> Iterator[Finding]:
    verdicts, judge, command = draft.verdicts, draft.judge, draft.grading_command
    if missing := list(map(draft.magazine.cell_name, verdicts.missing)):
        message = f"{len(missing)} verdicts of '{judge}' are missing: {listed(missing)}."
        yield Finding("verdicts", message, command, blocks=False)
    if failed := list(map(draft.magazine.cell_name, verdicts.failed)):
        reason = Counter(v.failure for v in verdicts.failed.values()).most_common(1)[0][0]
        message = f"{len(failed)} cells are unscored, as '{judge}' failed: {listed(failed)}. "
        message += f"Commonest reason: {reason}."
        yield Finding("verdicts", message, command, blocks=False)


def _questions(draft: Draft) -> Iterator[Finding]:
    manifest, policy = draft.graded.manifest, draft.magazine.policy
    today, months = manifest.date, policy.rules.rotation_policy.lifespan_months
    if soon := {
        key: due for key, due in due_dates(manifest).items() if today < due <= today + DUE_SOON
    }:
        names = listed(map(draft.magazine.question_name, soon))
        message = f"Due for replacement from {min(soon.values())}: {names}."
        yield Finding("due", message, "rotate", blocks=False)
    if expired := [
        question.name
        for question in draft.working.questions.values()
        if (
            until := question.valid_until
            or (question.valid_on and months_after(question.valid_on, months))
        )
        and until < today
    ]:
        message = f"References past their validity date: {listed(expired)}. "
        message += "Check them, and update `valid_on` or `valid_until`."
        yield Finding("validity", message, blocks=False)
    released = {q.id: q.reference_hash for q in draft.previous.questions} if draft.previous else {}
    carried_over = [question for question in manifest.questions if question.id in released]
    if mended := [q.name for q in carried_over if q.reference_hash != released[q.id]]:
        message = f"References that differ from the released ones: {listed(mended)}. "
        message += "If those were wrong, publish an erratum."
        yield Finding("erratum", message, "correct", blocks=False)
    counts = Counter(question.category for question in manifest.questions if not question.follows)
    wanted = policy.rules.questions_per_category
    if short := [f"{key} ({count})" for key, count in counts.items() if count < wanted]:
        message = f"Categories short of {wanted} public questions: {listed(short, 12)}."
        yield Finding("categories", message, "import questions FILE", blocks=False)


def _judges(draft: Draft) -> Iterator[Finding]:
    policy, models = draft.magazine.policy, draft.working.models.values()
    coding = policy.rules.double_coding
    for key in dict.fromkeys([draft.judge, *([coding.judge] if coding.enabled else [])]):
        own = family(policy.judge(key).family, key)
        if names := [m.name for m in models if family(m.family, m.id) == own]:
            message = (
                f"The judge '{key}' is of the same family as {listed(names)}, and may favour it."
            )
            yield Finding("family", message, blocks=False)
    if failed := [key for key in draft.sample if key in draft.second_verdicts.failed]:
        reason = draft.second_verdicts.failed[failed[0]].failure
        cells = listed(map(draft.magazine.cell_name, failed))
        message = f"The second coder failed on {cells}: {reason} If it keeps failing, "
        message += "name another judge under policy.double_coding.judge."
        yield Finding("second_coder", message, "double-code", blocks=False)
    if disputed := [pair for pair in draft.results.cross_check if pair.outcome == "disagrees"]:
        message = f"The cross-check disagrees with the points on {len(disputed)} pairs."
        yield Finding("disagreement", message, "review", blocks=False)
