"""From chosen letters to the figures of a report. No I/O."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from statistics import fmean, pstdev
from typing import Any, NamedTuple

from scorer.exams.catalog import HUMAN_ACCURACY
from scorer.exams.question_set import Item
from scorer.stats.proportions import mean_share, wilson_interval
from scorer.tables.values import as_text

# KMMLU-Pro's rule, in percent, after the licensing exams that it draws on.
PASS_EACH, PASS_AVERAGE = 40, 60
ExamReport = dict[str, Any]


class ExamAnswer(NamedTuple):
    item: Item
    chosen: int | None
    """None where the reply named no choice, which counts as wrong."""

    @property
    def correct(self) -> bool:
        return self.chosen == self.item.key


def figures(answers: Sequence[ExamAnswer], exam: str, by: Sequence[str] = ()) -> ExamReport:
    """Sections that the set has no data for are left out."""
    sections = {
        "groups": {
            group: _with_macro(own)
            for group, own in _split(answers, lambda item: item.group).items()
            if group
        },
        "published_human_accuracy": HUMAN_ACCURACY.get(exam),
        "by": {column: _by(answers, column) for column in by},
        "pass_rule": _pass_rule(answers, exam),
    }
    subjects = {subject: _tally(own) for subject, own in by_subject(answers).items()}
    return _with_macro(answers) | {"subjects": subjects} | {k: v for k, v in sections.items() if v}


def spread(runs: Mapping[str, Sequence[ExamAnswer]]) -> ExamReport:
    """How far accuracy moves between prompt styles and choice orders."""
    shares = {name: _share([answer.correct for answer in run]) for name, run in runs.items()}
    accuracies = [share["accuracy"] for share in shares.values()]
    return {
        "runs": shares,
        "min": min(accuracies),
        "max": max(accuracies),
        "mean": fmean(accuracies),
        "sd": pstdev(accuracies),
        "spread": max(accuracies) - min(accuracies),
    }


def _share(right: Sequence[bool]) -> ExamReport:
    correct, count = sum(right), len(right)
    low, high = wilson_interval(correct, count) if count else (None, None)
    accuracy = correct / count if count else None
    return {"accuracy": accuracy, "low": low, "high": high, "questions": count, "correct": correct}


def _tally(answers: Sequence[ExamAnswer]) -> ExamReport:
    tally = _share([answer.correct for answer in answers]) | {
        "unanswered": sum(answer.chosen is None for answer in answers),
        "chance": fmean(1 / len(answer.item.choices) for answer in answers),
    }
    if known := [answer for answer in answers if answer.item.human_accuracy]:
        tally["human"] = {
            "accuracy": fmean(answer.item.human_accuracy or 0 for answer in known),
            "questions": len(known),
            "model_accuracy": fmean(answer.correct for answer in known),
        }
    if any(answer.item.fault is not None for answer in answers):
        tally |= _faults(answers)
    return tally


def _faults(answers: Sequence[ExamAnswer]) -> ExamReport:
    """A fault that no other key mends keeps its question out of the corrected figure too."""
    sound = [answer.correct for answer in answers if not answer.item.fault]
    mended = [answer.chosen in answer.item.corrected for answer in answers if answer.item.corrected]
    faults = Counter(answer.item.fault for answer in answers if answer.item.fault)
    return {
        "faulty": len(answers) - len(sound),
        "faults": dict(faults.most_common()),
        "without_faulty": _share(sound),
        "corrected": _share(sound + mended),
    }


def _with_macro(answers: Sequence[ExamAnswer]) -> ExamReport:
    counts = [(sum(a.correct for a in own), len(own)) for own in by_subject(answers).values()]
    macro = dict(zip(("accuracy", "low", "high"), mean_share(counts), strict=True))
    return _tally(answers) | {"macro": macro}


def _split(
    answers: Sequence[ExamAnswer], value: Callable[[Item], str]
) -> dict[str, list[ExamAnswer]]:
    parts = defaultdict(list)
    for answer in answers:
        parts[value(answer.item)].append(answer)
    return dict(sorted(parts.items()))


def by_subject(answers: Sequence[ExamAnswer]) -> dict[str, list[ExamAnswer]]:
    return _split(answers, lambda item: item.subject)


def _by(answers: Sequence[ExamAnswer], column: str) -> ExamReport:
    def value(item: Item) -> str:
        cell = item.subject if column == "subject" else as_text(item.row.cells.get(column))
        return cell.strip() or "(empty)"

    return {name: _tally(own) for name, own in _split(answers, value).items()}


def _pass_rule(answers: Sequence[ExamAnswer], exam: str) -> ExamReport:
    """Each licence's result; a set that names no licence is one exam."""
    if answers[0].item.family != "KMMLU-Pro" or exam == "KMMLU-Redux":
        return {}
    results = {}
    for licence, own in _split(answers, lambda item: item.row.text("license_name") or exam).items():
        percents = {
            subject: Fraction(100 * sum(answer.correct for answer in part), len(part))
            for subject, part in by_subject(own).items()
        }
        average = sum(percents.values()) / len(percents)
        failed = [subject for subject, percent in percents.items() if percent < PASS_EACH]
        results[licence] = {
            "passed": average >= PASS_AVERAGE and not failed,
            "average": float(average / 100),
            "failed_subjects": failed,
        }
    return {"passed": all(result["passed"] for result in results.values()), "licences": results}
