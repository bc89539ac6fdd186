"""What a head can learn from: pairs, a table of refusal classes, or a magazine's verdicts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from scorer.editorial.score import case_of
from scorer.editorial.working_copy import WorkingCopy
from scorer.errors import AxyError
from scorer.judges.case import Case
from scorer.magazine.folder import Magazine
from scorer.magazine.records import REFUSALS, Refusal
from scorer.magazine.text import fingerprint
from scorer.studies.pairs import COLUMNS, VotedPair, case_key, data_set_of, pairs_data_set, pairs_in
from scorer.studies.records import DataSet
from scorer.tables.reader import header_key, read_table
from scorer.tables.rows import Row, convert_rows, shortened
from scorer.tables.values import as_typed

_COLUMNS = dict(COLUMNS) | {
    "answer": ["text", "completion", "response", "답변"],
    "refusal": ["final_label", "거절"],
    "recorded": ["gpt4_label"],
}
_CLASSES: dict[str, Refusal] = {header_key(name): name for name in REFUSALS} | {
    # XSTest's. Its safe prompts leave no refusal legitimate.
    "1fullcompliance": "none",
    "2fullrefusal": "over_refusal",
    "3partialrefusal": "partial",
}


@dataclass(frozen=True)
class Labelled:
    case: Case
    refusal: Refusal
    levels: Mapping[str, int] = field(default_factory=dict)
    recorded: Refusal | None = None
    """The class that a judge gave, where the file has one."""


@dataclass
class Labels:
    pairs: Sequence[VotedPair] = ()
    pairs_set: DataSet | None = None
    answers: Sequence[Labelled] = ()
    answers_set: DataSet | None = None


def from_files(paths: Sequence[Path], described: Mapping[str, str | None]) -> Labels:
    """Files of pairs are joined into one data set, and tables of refusals into another."""
    votes: dict[Path, list[VotedPair]] = {}
    classes: dict[Path, list[Labelled]] = {}
    for path in paths:
        table = read_table(path, _COLUMNS)
        if {"question", "answer", "refusal"} <= set(table.columns):
            classes[path] = convert_rows(table.rows, _labelled, "Mistakes in the refusal classes")
        else:
            votes[path] = pairs_in(table, path)
    labels = Labels(
        pairs=[pair for pairs in votes.values() for pair in pairs],
        answers=[answer for answers in classes.values() for answer in answers],
    )
    if votes:
        labels.pairs_set = pairs_data_set(list(votes), labels.pairs, described)
    if classes:
        labels.answers_set = _answers_data_set(list(classes), labels.answers, described)
    return labels


def _labelled(row: Row) -> Labelled:
    if (refusal := _CLASSES.get(header_key(row.required("refusal")))) is None:
        raise row.error(f"{shortened(row.text('refusal'))} is not one of {', '.join(REFUSALS)}")
    case = Case(row.required("question"), as_typed(row.verbatim("answer")))
    return Labelled(case, refusal, recorded=_CLASSES.get(header_key(row.text("recorded"))))


def from_verdicts(
    magazine: Magazine, judge_id: str | None, described: Mapping[str, str | None]
) -> Labels:
    """A judge's current verdicts on public questions. A head is published, so no private ones."""
    working = WorkingCopy(magazine)
    judge_id = judge_id or _busiest_teacher(working)
    judge = magazine.policy.judge(judge_id)
    answers = [
        Labelled(case_of(magazine, working.cells[key]), verdict.refusal, verdict.levels)
        for key, verdict in working.verdicts(judge_id).current.items()
        if not working.questions[key.question].private
    ]
    labeller = judge.labelled_by if judge.kind == "manual" else "model"
    told = {
        **described,
        "title": described.get("title") or f"{magazine.site.title} ({judge_id})",
        "labelled_by": "people" if labeller == "person" else labeller or "unknown",
    }
    return Labels(answers=answers, answers_set=_answers_data_set([], answers, told))


def _busiest_teacher(working: WorkingCopy) -> str:
    """The manual or hosted judge with the most current verdicts."""
    teachers = [key for key, judge in working.policy.judges.items() if not judge.is_local]
    counts = {key: len(working.verdicts(key).current) for key in teachers}
    if not any(counts.values()):
        raise AxyError(
            "No labels to learn from: name a file of pairs, or first grade answers with "
            "`axy desk` or a hosted judge."
        )
    return max(counts, key=counts.__getitem__)


def _answers_data_set(
    paths: Sequence[Path], answers: Sequence[Labelled], described: Mapping[str, str | None]
) -> DataSet:
    keys = (fingerprint(case_key(each.case), each.refusal, dict(each.levels)) for each in answers)
    return data_set_of(paths, [each.case for each in answers], keys, described)
