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
from scorer.exams.report import ExamAnswer, ExamReport, by_subject, figures, spread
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
    settings: ExamSettings,
    runner: Runner,
    today: datetime.date,
) -> ExamReport:
    """The report. While any question is left there is no accuracy, and nothing is saved."""
    method = _method(candidate, settings)
    wording = Wording(
        settings.language or question_set.language, method == "generate", settings.chain_of_thought
    )
    columns = [question_set.column(name) for name in settings.by]
    shots = _shots(question_set, settings.shots)
    log, attempts, reused = log_name(candidate, runner.dry_run), {}, 0
    for variant in VARIANTS[: settings.variants]:
        prompts = _prompts(question_set, wording, settings.shots, variant)
        label = f"Asking ({variant})"
        work = ExamAnswering(candidate, wording, prompts, label, log, today, settings.fresh)
        runner.run(work)
        attempts[variant] = work.attempts
        reused += work.reused
    answered, left = _answered(attempts.values(), settings.skip_failed)
    report = {"exam": question_set.name, "model": candidate.name, "left": left, "reused": reused}
    if left:
        return report | {
            "accuracy": None,
            "unanswered": None,
            "questions": len(question_set.items),
            "subjects": {},
            "saved": False,
        }

    items = list(compress(question_set.items, answered))
    replies = {
        variant: [attempt for attempt in compress(run, answered) if isinstance(attempt, Attempt)]
        for variant, run in attempts.items()
    }
    answers = {str(variant): _answers(items, variant, run) for variant, run in replies.items()}
    main, main_answers = replies[VARIANTS[0]], answers[str(VARIANTS[0])]
    result = ExamResult(
        model=candidate.contestant.id if candidate.contestant else "unlisted",
        exam=question_set.name,
        date=max(attempt.date for attempt in main),
        paper=question_set.digest,
        method=method,
        shots=shots,
        prompt_language=wording.language,
        chain_of_thought=settings.chain_of_thought,
        limit=question_set.limit,
        truncated=sum(attempt.truncated for attempt in main),
        failed=answered.count(False),
        provenance=_provenance(main),
        sheets=_sheets(main_answers),
    )
    saved = bool(candidate.contestant) and not runner.dry_run
    if candidate.magazine and saved:
        add_exam_result(candidate.magazine, result)
    report |= figures(main_answers, question_set.name, columns)
    if len(answers) > 1:
        report["variants"] = spread(answers)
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


def _method(candidate: Candidate, settings: ExamSettings) -> Method:
    local = candidate.connection.is_local
    if settings.method == "logits" and not local:
        raise AxyError(
            f"'{candidate.name}' is hosted, and only a local model's logits can be read. "
            "Use --method generate"
        )
    return settings.method or ("logits" if local and not settings.chain_of_thought else "generate")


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


def _answers(
    items: Sequence[Item], variant: Variant, attempts: Sequence[Attempt]
) -> list[ExamAnswer]:
    shown = (rotated(item, variant) for item in items)
    return [
        ExamAnswer(item, _chosen(item, attempt.text))
        for item, attempt in zip(shown, attempts, strict=True)
    ]


def _chosen(item: Item, reply: str) -> int | None:
    """Where the key is a text that two choices share, either is the key."""
    chosen = parse_reply(reply, item.choices)
    if chosen is None or not item.keyed_by_text:
        return chosen
    return item.key if item.choices[chosen].strip() == item.choices[item.key].strip() else chosen


def _sheets(answers: Sequence[ExamAnswer]) -> dict[str, AnswerSheet]:
    return {
        subject: AnswerSheet(
            keys="".join(LETTERS[answer.item.key] for answer in own),
            chosen="".join(UNANSWERED if a.chosen is None else LETTERS[a.chosen] for a in own),
        )
        for subject, own in by_subject(answers).items()
    }


def _provenance(attempts: Sequence[Attempt]) -> dict[str, str]:
    """Every value is kept where a resumed run differs from the first."""
    facts = sorted({fact for attempt in attempts for fact in attempt.provenance.items()})
    return {key: ", ".join(value for k, value in facts if k == key) for key, _ in facts}
