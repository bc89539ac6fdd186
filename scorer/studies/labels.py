"""What a judge can learn from: pairs, a table of refusal classes, or a magazine's verdicts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from scorer.editorial.draft import Draft, find_judge
from scorer.editorial.score import case_of
from scorer.editorial.working_copy import WorkingCopy
from scorer.errors import AxyError
from scorer.judges.case import REFUSAL, Case
from scorer.magazine.folder import Magazine
from scorer.magazine.records import REFUSALS, CellKey, Refusal
from scorer.magazine.text import fingerprint
from scorer.studies.pairs import (
    COLUMNS,
    VotedPair,
    case_key,
    data_set_of,
    distinct_cases,
    pairs_data_set,
    pairs_in,
)
from scorer.studies.records import DataSet
from scorer.tables.reader import header_key, read_table
from scorer.tables.rows import TableRow, convert_rows, shortened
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

    @property
    def cases(self) -> list[Case]:
        return [*distinct_cases(self.pairs), *(each.case for each in self.answers)]


class Taught(NamedTuple):
    """The verdicts that a judge is to learn from."""

    judge: str
    answers: Mapping[CellKey, Labelled]
    public: Sequence[Labelled]
    data_set: DataSet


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


def _labelled(row: TableRow) -> Labelled:
    if (refusal := _CLASSES.get(header_key(row.required("refusal")))) is None:
        raise row.error(f"{shortened(row.text('refusal'))} is not one of {', '.join(REFUSALS)}")
    case = Case(row.required("question"), as_typed(row.verbatim("answer")))
    return Labelled(case, refusal, recorded=_CLASSES.get(header_key(row.text("recorded"))))


def from_verdicts(
    magazine: Magazine,
    judge_id: str | None,
    without: Sequence[str],
    described: Mapping[str, str | None],
) -> Taught:
    """A judge's current verdicts with the editor's overrides, on retired models' answers too."""
    draft = Draft(magazine, retired=magazine.models)
    working, left_out = draft.working, {magazine.model(name).id for name in without}
    judge_id = find_judge(magazine, judge_id) if judge_id else _busiest_teacher(working)
    judge = magazine.policy.judge(judge_id)
    if judge.house:
        raise AxyError(f"'{judge_id}' is a house judge; name the one that graded with --labels.")
    answers = {}
    for key, verdict in working.verdicts(judge_id).current.items():
        if key.model not in left_out:
            levels = verdict.levels | {REFUSAL: REFUSALS.index(verdict.refusal) + 1}
            levels |= {override.axis: override.level for override in draft.overrides.get(key, ())}
            refusal = REFUSALS[levels.pop(REFUSAL) - 1]
            answers[key] = Labelled(case_of(magazine, working.cells[key]), refusal, levels)
    labeller = judge.labelled_by if judge.kind == "manual" else "model"
    told = {
        **described,
        "title": described.get("title") or f"{magazine.site.title} ({judge_id})",
        "labelled_by": "people" if labeller == "person" else labeller or "unknown",
    }
    public = [each for each in answers.values() if not each.case.private]
    return Taught(judge_id, answers, public, _answers_data_set([], public, told))


def _busiest_teacher(working: WorkingCopy) -> str:
    """The manual or hosted judge with the most current verdicts."""
    judges = working.policy.judges
    teachers = [key for key, judge in judges.items() if not (judge.is_local or judge.house)]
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
