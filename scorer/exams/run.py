"""One model on one set of questions, from the prompts to the report and the saved index entry."""

import datetime
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress
from string import ascii_uppercase as LETTERS

from scorer.errors import AxyError
from scorer.exams.answering import Attempt, Candidate, ExamAnswering, log_name
from scorer.exams.prompts import VARIANTS, ExamPrompt, Variant, Wording, rotated
from scorer.exams.question_set import Item, QuestionSet
from scorer.exams.replies import parse_reply
from scorer.exams.report import ChosenLetter, ExamReport, by_subject, figures, spread
from scorer.indices.records import UNANSWERED, AnswerSheet, ExamResult, Method, conditions
from scorer.indices.stored import add_exam_result
from scorer.models.messages import Failure
from scorer.models.runner import Runner
from scorer.progress import notice


@dataclass(frozen=True)
class ExamSettings:
    shots: int = 5
    method: Method | None = None
    """By default, logits for a local model unless it is to reason first."""
    chain_of_thought: bool = False
    language: str | None = None
    variants: int = 1
    by: Sequence[str] = ()
    fresh: bool = False
    skip_failed: bool = False


def run_exam(
    question_set: QuestionSet,
    candidate: Candidate,
    plan: ExamSettings,
    runner: Runner,
    today: datetime.date,
) -> ExamReport:
    """The report. While any question is left there is no accuracy, and nothing is saved."""
    method = _method(candidate, plan)
    wording = Wording(
        plan.language or question_set.language, method == "generate", plan.chain_of_thought
    )
    columns = [question_set.column(name) for name in plan.by]
    shots = _shots(question_set, plan.shots)
    log, attempts, reused = log_name(candidate, runner.dry_run), {}, 0
    for variant in VARIANTS[: plan.variants]:
        prompts, label = _prompts(question_set, wording, plan.shots, variant), f"Asking ({variant})"
        runner.run(
            work := ExamAnswering(candidate, wording, prompts, label, log, today, plan.fresh)
        )
        attempts[variant] = work.attempts
        reused += work.reused
    answered, left = _answered(attempts.values(), plan.skip_failed)
    report = {"exam": question_set.name, "model": candidate.name, "left": left, "reused": reused}
    if left:
        unknown = dict.fromkeys(("accuracy", "unanswered"))
        return (
            report
            | unknown
            | {"questions": len(question_set.items), "subjects": {}, "saved": False}
        )

    items = list(compress(question_set.items, answered))
    replies = {
        variant: [attempt for attempt in compress(run, answered) if isinstance(attempt, Attempt)]
        for variant, run in attempts.items()
    }
    marks = {str(variant): _marks(items, variant, run) for variant, run in replies.items()}
    main, main_marks = replies[VARIANTS[0]], marks[str(VARIANTS[0])]
    result = ExamResult(
        model=candidate.contestant.id if candidate.contestant else "unlisted",
        exam=question_set.name,
        date=max(attempt.date for attempt in main),
        paper=question_set.digest,
        method=method,
        shots=shots,
        prompt_language=wording.language,
        chain_of_thought=plan.chain_of_thought,
        limit=question_set.limit,
        truncated=sum(attempt.truncated for attempt in main),
        failed=answered.count(False),
        provenance=_provenance(main),
        sheets=_sheets(main_marks),
    )
    saved = bool(candidate.contestant) and not runner.dry_run
    if candidate.magazine and saved:
        add_exam_result(candidate.magazine, result)
    report |= figures(main_marks, question_set.name, columns)
    if len(marks) > 1:
        report["variants"] = spread(marks)
    report |= result.model_dump(mode="json", exclude={"model", "exam"})
    return report | {
        "shots": shots[0],
        "cut_off": sum(attempt.cut_off for attempt in main),
        "conditions": conditions(result, "en"),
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


def _method(candidate: Candidate, plan: ExamSettings) -> Method:
    local = candidate.connection.is_local
    if plan.method == "logits" and not local:
        raise AxyError(
            f"'{candidate.name}' is hosted, and only a local model's logits can be read. "
            "Use --method generate"
        )
    return plan.method or ("logits" if local and not plan.chain_of_thought else "generate")


def _shots(question_set: QuestionSet, wanted: int) -> tuple[int, int]:
    """The fewest and the most examples that a question gets."""
    counts = [len(question_set.examples_for(item, wanted)) for item in question_set.items]
    if not any(counts) and wanted:
        notice("No dev set for these subjects, so they are asked 0-shot; --dev names one.")
    elif min(counts) < wanted:
        notice(f"The dev set gives some questions {min(counts)} examples, not {wanted}.")
    return min(counts), max(counts)


def _prompts(
    question_set: QuestionSet, wording: Wording, shots: int, variant: Variant
) -> list[ExamPrompt]:
    return [
        ExamPrompt(
            wording.prompt(rotated(item, variant), question_set.examples_for(item, shots), variant),
            len(item.choices),
        )
        for item in question_set.items
    ]


def _marks(
    items: Sequence[Item], variant: Variant, attempts: Sequence[Attempt]
) -> list[ChosenLetter]:
    shown = (rotated(item, variant) for item in items)
    return [
        ChosenLetter(item, _chosen(item, attempt.text))
        for item, attempt in zip(shown, attempts, strict=True)
    ]


def _chosen(item: Item, reply: str) -> int | None:
    """Where the key is a text that two choices share, either is the key."""
    chosen = parse_reply(reply, item.choices)
    if chosen is None or not item.keyed_by_text:
        return chosen
    return item.key if item.choices[chosen].strip() == item.choices[item.key].strip() else chosen


def _sheets(marks: Sequence[ChosenLetter]) -> dict[str, AnswerSheet]:
    return {
        subject: AnswerSheet(
            keys="".join(LETTERS[mark.item.key] for mark in own),
            chosen="".join(UNANSWERED if m.chosen is None else LETTERS[m.chosen] for m in own),
        )
        for subject, own in by_subject(marks).items()
    }


def _provenance(attempts: Sequence[Attempt]) -> dict[str, str]:
    """Every value is kept where a resumed run differs from the first."""
    facts = sorted({fact for attempt in attempts for fact in attempt.provenance.items()})
    return {key: ", ".join(value for k, value in facts if k == key) for key, _ in facts}
