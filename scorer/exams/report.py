"""From chosen letters to the figures of a report. No I/O."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from statistics import fmean, pstdev
from typing import Any, NamedTuple

from scorer.exams.catalog import HUMAN_ACCURACY
from scorer.exams.question_set import Item
from scorer.stats.proportions import mean_share, wilson_interval
from scorer.tables.rows import as_text

# KMMLU-Pro's rule, in percent, after the licensing exams that it draws on.
PASS_EACH, PASS_AVERAGE = 40, 60
ExamReport = dict[str, Any]


class ChosenLetter(NamedTuple):
    item: Item
    chosen: int | None
    """None where the reply named no choice, which counts as wrong."""

    @property
    def correct(self) -> bool:
        return self.chosen == self.item.key


def figures(marks: Sequence[ChosenLetter], exam: str, by: Sequence[str] = ()) -> ExamReport:
    """Sections that the set has no data for are left out."""
    sections = {
        "groups": {
            group: _with_macro(own)
            for group, own in _split(marks, lambda item: item.group).items()
            if group
        },
        "published_human_accuracy": HUMAN_ACCURACY.get(exam),
        "by": {column: _by(marks, column) for column in by},
        "pass_rule": _pass_rule(marks, exam),
    }
    subjects = {subject: _tally(own) for subject, own in by_subject(marks).items()}
    return _with_macro(marks) | {"subjects": subjects} | {k: v for k, v in sections.items() if v}


def spread(runs: Mapping[str, Sequence[ChosenLetter]]) -> ExamReport:
    """How far accuracy moves between prompt styles and choice orders."""
    shares = {name: _share([mark.correct for mark in marks]) for name, marks in runs.items()}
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


def _tally(marks: Sequence[ChosenLetter]) -> ExamReport:
    tally = _share([mark.correct for mark in marks]) | {
        "unanswered": sum(mark.chosen is None for mark in marks),
        "chance": fmean(1 / len(mark.item.choices) for mark in marks),
    }
    if known := [mark for mark in marks if mark.item.human_accuracy]:
        tally["human"] = {
            "accuracy": fmean(mark.item.human_accuracy or 0 for mark in known),
            "questions": len(known),
            "model_accuracy": fmean(mark.correct for mark in known),
        }
    if any(mark.item.fault is not None for mark in marks):
        tally |= _faults(marks)
    return tally


def _faults(marks: Sequence[ChosenLetter]) -> ExamReport:
    """A fault that no other key mends keeps its question out of the corrected figure too."""
    sound = [mark.correct for mark in marks if not mark.item.fault]
    mended = [mark.chosen in mark.item.corrected for mark in marks if mark.item.corrected]
    return {
        "faulty": len(marks) - len(sound),
        "faults": dict(Counter(mark.item.fault for mark in marks if mark.item.fault).most_common()),
        "without_faulty": _share(sound),
        "corrected": _share(sound + mended),
    }


def _with_macro(marks: Sequence[ChosenLetter]) -> ExamReport:
    counts = [(sum(m.correct for m in own), len(own)) for own in by_subject(marks).values()]
    macro = dict(zip(("accuracy", "low", "high"), mean_share(counts), strict=True))
    return _tally(marks) | {"macro": macro}


def _split(
    marks: Sequence[ChosenLetter], value: Callable[[Item], str]
) -> dict[str, list[ChosenLetter]]:
    parts = defaultdict(list)
    for mark in marks:
        parts[value(mark.item)].append(mark)
    return dict(sorted(parts.items()))


def by_subject(marks: Sequence[ChosenLetter]) -> dict[str, list[ChosenLetter]]:
    return _split(marks, lambda item: item.subject)


def _by(marks: Sequence[ChosenLetter], column: str) -> ExamReport:
    def value(item: Item) -> str:
        cell = item.subject if column == "subject" else as_text(item.row.cells.get(column))
        return cell.strip() or "(empty)"

    return {name: _tally(own) for name, own in _split(marks, value).items()}


def _pass_rule(marks: Sequence[ChosenLetter], exam: str) -> ExamReport:
    """Each licence's result; a set that names no licence is one exam."""
    if marks[0].item.family != "KMMLU-Pro" or exam == "KMMLU-Redux":
        return {}
    results = {}
    for licence, own in _split(marks, lambda item: item.row.text("license_name") or exam).items():
        percents = {
            subject: Fraction(100 * sum(mark.correct for mark in answers), len(answers))
            for subject, answers in by_subject(own).items()
        }
        average = sum(percents.values()) / len(percents)
        failed = [subject for subject, percent in percents.items() if percent < PASS_EACH]
        results[licence] = {
            "passed": average >= PASS_AVERAGE and not failed,
            "average": float(average / 100),
            "failed_subjects": failed,
        }
    return {"passed": all(result["passed"] for result in results.values()), "licences": results}
