"""What keeps the working folder from being released."""

import shlex
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from scorer.editorial import privacy
from scorer.editorial.double_code import fitted_on_sample
from scorer.editorial.draft import Draft
from scorer.editorial.working_copy import WorkingCopy
from scorer.magazine import episodes, paths
from scorer.magazine.snapshot import Snapshot
from scorer.magazine.text import listed, slug
from scorer.results.gates import Finding, broken_gates, untested_for_drift
from scorer.results.summary import Results

# Gates that apply only once there is something new to release.
NEW_EPISODE_GATES = frozenset({"kappa", "cross_check", "seals", "untested"})


def blockers(draft: Draft, snapshot: Snapshot) -> list[Finding]:
    """The gates that the draft's snapshot breaks, and those that only the working folder shows."""
    manifest = snapshot.manifest.replace(seals=privacy.seals(draft.magazine))
    results = Results(replace(snapshot, manifest=manifest))
    fitted = fitted_on_sample(draft)
    misplaced = episodes.misplaced_articles(draft.magazine, draft.released)
    return [
        *(finding for finding in held_back(draft.working) if finding.blocks),
        *_stale(draft),
        *_private(draft),
        *_reused_ids(draft),
        *(Finding("article", message) for message in misplaced),
        *broken_gates(results, draft.previous, draft.drift),
        *_drift_untestable(draft, results),
        *([fitted] if fitted else []),
    ]


def held_back(working: WorkingCopy) -> Iterator[Finding]:
    """Answers to an earlier prompt. They block a release while their question has no other."""
    if held := working.held_back:
        questions = sorted({key.question for key in held})
        names = list(map(working.magazine.question_name, questions))
        message = (
            f"{len(held)} answers are held back, as they were given to an earlier wording of "
            f"{listed(names)}. If that was a typo, `axy confirm --question Q` keeps them. "
            "If it is a new question, paste or import new answers."
        )
        answered = {key.question for key in working.cells}
        command = f"confirm --question {shlex.quote(names[0])}"
        yield Finding("wording", message, command, blocks=not answered.issuperset(questions))


def _stale(draft: Draft) -> Iterator[Finding]:
    if stale := draft.verdicts.stale:
        cells = listed(map(draft.magazine.cell_name, stale))
        message = f"{len(stale)} verdicts of '{draft.judge}' are stale: {cells}."
        if draft.grading_command == "desk":
            message += " After a mere typo, `axy confirm` keeps them."
        yield Finding("stale", message, draft.grading_command)


def _private(draft: Draft) -> Iterator[Finding]:
    if exposed := sorted(draft.private & episodes.released_questions(draft.released)):
        names = listed(map(draft.magazine.question_name, exposed))
        yield Finding(
            "private",
            f"Released already, and so not private: {names}. Move the files back to "
            f"{paths.questions(paths.CONTENT)}/; `axy rotate --retire` withdraws a question.",
        )
    if unjudged := [key for key in draft.verdicts.missing if key.question in draft.private]:
        cells = listed(map(draft.magazine.cell_name, unjudged))
        message = f"Drift cannot be measured while private answers are unjudged: {cells}."
        yield Finding("private", message, draft.grading_command)


def _drift_untestable(draft: Draft, results: Results) -> Iterator[Finding]:
    """Private questions or answers are missing that the last episode, or this magazine, had."""
    if "drift" in results.snapshot.manifest.waivers:
        return
    store, was_sealed = draft.magazine.store, draft.previous and draft.previous.seals
    if store.exists(paths.PRIVATE_MARK) and not (store.exists(paths.PRIVATE) or was_sealed):
        message = (
            "Git left out private/, so drift cannot be tested. Release from the folder that has "
            f"it, or delete {paths.PRIVATE_MARK} if there are no private questions any more."
        )
        yield Finding("seals", message)
    if draft.previous:
        testable = {q.category for q in draft.working.questions.values() if q.private}
        testable -= {gap.category for gap in draft.drift}
        tested = {gap.category for gap in draft.previous.drift}
        yield from untested_for_drift(results, [], testable & tested)


def _reused_ids(draft: Draft) -> Iterator[Finding]:
    """A new question under a retired one's id would inherit its answers and its age."""
    retired = {
        slug(Path(name).stem)
        for name in draft.magazine.store.names(f"{paths.questions(paths.ARCHIVE)}/**/*.y*ml")
    }
    if reused := sorted(retired & draft.magazine.questions.keys()):
        message = f"Retired questions have these ids: {listed(reused)}. Rename the new files."
        yield Finding("reused", message)
