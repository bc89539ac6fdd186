"""One model on one paper, from the prompts to the report and the saved index entry."""

import datetime
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress
from string import ascii_uppercase as LETTERS

from scorer.errors import AxyError
from scorer.exams import marking
from scorer.exams.answering import Answerer, Attempt
from scorer.exams.candidate import Candidate
from scorer.exams.marking import Figures, Mark
from scorer.exams.paper import Item, Paper
from scorer.exams.prompts import VARIANTS, Prompt, Variant, Wording, rotated
from scorer.exams.replies import parse_reply
from scorer.indices.records import UNANSWERED, Method, Sheet, Sitting, conditions
from scorer.indices.stored import add_sitting
from scorer.models.messages import Failure
from scorer.models.runner import Runner
from scorer.progress import notice


@dataclass(frozen=True)
class Plan:
    shots: int = 5
    method: Method | None = None
    """By default, logits for a local model unless it is to reason first."""
    chain_of_thought: bool = False
    language: str | None = None
    variants: int = 1
    by: Sequence[str] = ()
    fresh: bool = False
    skip_failed: bool = False


def sit(
    paper: Paper, candidate: Candidate, plan: Plan, runner: Runner, today: datetime.date
) -> Figures:
    """The report. While any question is left there is no accuracy, and nothing is saved."""
    method = _method(candidate, plan)
    wording = Wording(plan.language or paper.language, method == "generate", plan.chain_of_thought)
    columns = [paper.column(name) for name in plan.by]
    shots = _shots(paper, plan.shots)
    answerer = Answerer(candidate, wording, runner, today, plan.fresh)
    attempts = {
        variant: answerer.answer(
            _prompts(paper, wording, plan.shots, variant), f"Asking ({variant})"
        )
        for variant in VARIANTS[: plan.variants]
    }
    answered, left = _answered(attempts.values(), plan.skip_failed)
    report = {"exam": paper.name, "model": candidate.name, "left": left, "reused": answerer.reused}
    if left:
        unknown = dict.fromkeys(("accuracy", "unanswered"))
        return report | unknown | {"questions": len(paper.items), "subjects": {}, "saved": False}

    items = list(compress(paper.items, answered))
    replies = {
        variant: [attempt for attempt in compress(run, answered) if isinstance(attempt, Attempt)]
        for variant, run in attempts.items()
    }
    marks = {str(variant): _marks(items, variant, run) for variant, run in replies.items()}
    main, main_marks = replies[VARIANTS[0]], marks[str(VARIANTS[0])]
    sitting = Sitting(
        model=candidate.contestant.id if candidate.contestant else "unlisted",
        exam=paper.name,
        date=max(attempt.date for attempt in main),
        paper=paper.digest,
        method=method,
        shots=shots,
        prompt_language=wording.language,
        chain_of_thought=plan.chain_of_thought,
        limit=paper.limit,
        truncated=sum(attempt.truncated for attempt in main),
        failed=answered.count(False),
        provenance=_provenance(main),
        sheets=_sheets(main_marks),
    )
    saved = bool(candidate.contestant) and not runner.dry_run
    if candidate.magazine and saved:
        add_sitting(candidate.magazine, sitting)
    report |= marking.figures(main_marks, paper.name, columns)
    if len(marks) > 1:
        report["variants"] = marking.spread(marks)
    report |= sitting.model_dump(mode="json", exclude={"model", "exam"})
    return report | {
        "shots": shots[0],
        "cut_off": sum(attempt.cut_off for attempt in main),
        "conditions": conditions(sitting, "en"),
        "saved": saved,
    }


def _answered(
    runs: Iterable[Sequence[Attempt | Failure]], skip_failed: bool
) -> tuple[list[bool], int]:
    """Whether each question has a reply in every run, and how many calls are left to make."""
    questions = list(zip(*runs, strict=True))
    answered = [all(isinstance(attempt, Attempt) for attempt in own) for own in questions]
    failures = [attempt for own in questions for attempt in own if isinstance(attempt, Failure)]
    # A spent budget or a refused key says nothing about the question.
    skippable = any(answered) and all(f.kind in ("final", "transient") for f in failures)
    return answered, 0 if skip_failed and skippable else len(failures)


def _method(candidate: Candidate, plan: Plan) -> Method:
    local = candidate.connection.kind == "gguf"
    if plan.method == "logits" and not local:
        raise AxyError(
            f"'{candidate.name}' is hosted, and only a local model's logits can be read. "
            "Use --method generate"
        )
    return plan.method or ("logits" if local and not plan.chain_of_thought else "generate")


def _shots(paper: Paper, wanted: int) -> tuple[int, int]:
    """The fewest and the most examples that a question gets."""
    counts = [len(paper.examples_for(item, wanted)) for item in paper.items]
    if not any(counts) and wanted:
        notice("No dev set for these subjects, so they are asked 0-shot; --dev names one.")
    elif min(counts) < wanted:
        notice(f"The dev set gives some questions {min(counts)} examples, not {wanted}.")
    return min(counts), max(counts)


def _prompts(paper: Paper, wording: Wording, shots: int, variant: Variant) -> list[Prompt]:
    return [
        Prompt(
            wording.prompt(rotated(item, variant), paper.examples_for(item, shots), variant),
            len(item.choices),
        )
        for item in paper.items
    ]


def _marks(items: Sequence[Item], variant: Variant, attempts: Sequence[Attempt]) -> list[Mark]:
    shown = (rotated(item, variant) for item in items)
    return [
        Mark(item, parse_reply(attempt.text, item.choices))
        for item, attempt in zip(shown, attempts, strict=True)
    ]


def _sheets(marks: Sequence[Mark]) -> dict[str, Sheet]:
    return {
        subject: Sheet(
            keys="".join(LETTERS[mark.item.key] for mark in own),
            chosen="".join(UNANSWERED if m.chosen is None else LETTERS[m.chosen] for m in own),
        )
        for subject, own in marking.by_subject(marks).items()
    }


def _provenance(attempts: Sequence[Attempt]) -> dict[str, str]:
    """Every value is kept where a resumed run differs from the first."""
    facts = sorted({fact for attempt in attempts for fact in attempt.provenance.items()})
    return {key: ", ".join(value for k, value in facts if k == key) for key, _ in facts}
