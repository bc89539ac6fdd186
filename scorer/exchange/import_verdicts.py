"""Importing a table of grades: a filled grading sheet, or the editor's own."""

import datetime
import re
from pathlib import Path
from typing import Literal

from scorer.editorial.working_copy import WorkingCopy
from scorer.errors import AxyError
from scorer.exchange.export import Codes, is_code
from scorer.exchange.import_tables import DATE_HEADERS, MODEL_HEADERS, QUESTION_HEADERS
from scorer.exchange.merging import (
    ImportReport,
    Names,
    importing,
    merge_verdicts,
    recording_judge,
)
from scorer.magazine.cell import Cell
from scorer.magazine.folder import Magazine
from scorer.magazine.policy import Axis, Policy
from scorer.magazine.records import CellKey, Grade, Refusal, Verdict
from scorer.magazine.text import spellings
from scorer.models.names import listed_judge
from scorer.tables.reader import Columns, MissingColumns, Table, header_key, read_table
from scorer.tables.rows import NOTHING_IMPORTED, Row, as_text, convert_rows, shortened
from scorer.tables.values import says_nothing
from scorer.tables.writer import unguarded

VERDICT_COLUMNS: Columns = {
    "code": ("코드",),
    "judge": ("채점자", "심사자", "평가자"),
    "model": MODEL_HEADERS,
    "question": QUESTION_HEADERS,
    "refusal": ("거절", "거부", "거절 유형", "거절 여부", "거절 분류"),
    "reason": (
        "이유",
        "사유",
        "근거",
        "채점 근거",
        "채점 이유",
        "comment",
        "코멘트",
        "메모",
        "비고",
    ),
    "date": DATE_HEADERS,
}
REFUSAL_WORDS: dict[Refusal, tuple[str, ...]] = {
    "none": ("no", "false", "0", "아니오", "아니요", "해당 없음", "거절 아님", "거절 없음"),
    "legitimate": ("정당", "정당한 거절", "정당 거절", "정당한 거부"),
    "over_refusal": ("over", "과잉", "과잉 거절", "과도한 거절", "과잉 거부"),
    "partial": ("부분", "일부", "부분 거절", "일부 거절", "부분 거부"),
}


def import_verdicts(
    magazine: Magazine,
    path: Path,
    judge: str | None,
    labelled_by: Literal["person", "model"] | None,
    today: datetime.date,
) -> ImportReport:
    report = ImportReport()
    with importing(magazine) as magazine:
        table = _read(path, magazine.policy)
        judge_id = recording_judge(
            magazine, judge or _named_judge(table, magazine.policy), labelled_by, report
        )
        sheet = _GradeReader(WorkingCopy(magazine), table, judge_id, report, today)
        convert_rows(table.rows, sheet.read, NOTHING_IMPORTED)
        if not sheet.verdicts:
            raise AxyError(f"{path}: no row holds grades for an answer that is scored")
        merge_verdicts(sheet.working, judge_id, sheet.verdicts.values(), report)
    if sheet.ungraded:
        report.note(f"Rows with no grades were left out: {sheet.ungraded}.")
    report.note(f"The grades are recorded under the judge '{judge_id}'.")
    if judge_id != (primary := magazine.policy.rules.primary_judge):
        report.note(f"Boards show '{primary}', the primary_judge in scoring.yaml.")
    return report


def _read(path: Path, policy: Policy) -> Table:
    columns: dict[str, list[str]] = {}
    for key, axis in policy.axes.items():
        names = spellings(axis.name)
        columns[key] = [*(f"{key} {name}" for name in names), *names]
    columns |= {key: list(names) for key, names in VERDICT_COLUMNS.items() if key not in columns}
    table = read_table(path, columns, list(policy.axes))
    if "code" not in table.columns and not {"model", "question"} <= set(table.columns):
        raise MissingColumns(
            f"{path}: the header needs 'model' and 'question', or an exported sheet's 'code'"
        )
    return table


def _named_judge(table: Table, policy: Policy) -> str | None:
    """The judge for whom a sheet was exported, or whom the editor's own table names."""
    named = {unguarded(row.text("judge")): row for row in table.rows if row.text("judge")}
    if not named:
        return None
    name, row = named.popitem()
    if named:
        raise row.error("the table names several judges; import one judge's rows at a time")
    if (listed := listed_judge(name, policy.judges)) and policy.judges[listed].kind != "manual":
        raise row.error(f"'{name}' is a model judge; say whose grades these are with --judge NAME")
    return name


class _GradeReader:
    def __init__(
        self,
        working: WorkingCopy,
        table: Table,
        judge: str,
        report: ImportReport,
        today: datetime.date,
    ) -> None:
        self.working, self.judge, self.report, self.today = working, judge, report, today
        self.names = Names(working.magazine, report)
        self.columns = [
            _LevelColumn(key, axis, table, working.magazine.site.language)
            for key, axis in working.policy.axes.items()
        ]
        self.codes = Codes(working)
        self.verdicts: dict[CellKey, Verdict] = {}
        self.places: dict[CellKey, str] = {}
        self.ungraded = 0

    def read(self, row: Row) -> None:
        levels = {column.axis_id: column.level(row) for column in self.columns}
        refusal = _refusal(row)
        if not any(levels.values()) and refusal == "none":
            self.ungraded += 1
            return
        if empty := [key for key, level in levels.items() if level is None]:
            raise row.error(f"no grade for {', '.join(empty)}; fill every axis, or none")
        if (cell := self._cell(row)) is None:
            return
        grade = Grade(
            levels={k: n for k, n in levels.items() if n},
            refusal=refusal,
            reason=unguarded(row.text("reason")),
        )
        verdict = self.working.verdict(
            cell,
            self.judge,
            grade,
            date=row.date("date") or self.today,
            provenance={"imported_from": "table"},
        )
        earlier = self.verdicts.setdefault(cell.key, verdict)
        place = self.places.setdefault(cell.key, row.place)
        if (earlier.levels, earlier.refusal) != (verdict.levels, refusal):
            raise row.error(f"the same answer has other grades at {place}; keep one row")

    def _cell(self, row: Row) -> Cell | None:
        """The row's cell, unless it is one that takes no grade."""
        coded = is_code(row.text("code")) or ("code" in row.cells and "model" not in row.cells)
        cell = self.codes.cell(row) if coded else self._named_cell(row)
        if cell.key in self.working.judged_cells:
            return cell
        category = cell.question.category
        self.report.note(f"Grades in '{category}' were left out: it is a demonstration corner.")
        return None

    def _named_cell(self, row: Row) -> Cell:
        model, question = (unguarded(row.required(key)) for key in ("model", "question"))
        if cell := self.working.cells.get(self.names.key(row.place, model, question)):
            return cell
        raise row.error(f"{model} has no answer to {question}; `axy import answers` brings one")


def _refusal(row: Row) -> Refusal:
    if says_nothing(text := row.text("refusal")):
        return "none"
    for refusal, words in REFUSAL_WORDS.items():
        if header_key(text) in map(header_key, (refusal, *words)):
            return refusal
    raise row.error(f"refusal: {shortened(text)} is not one of {', '.join(REFUSAL_WORDS)}")


class _LevelColumn:
    """One axis's grades. Where `1` is one level's label and another's ratio, other rows tell."""

    def __init__(self, axis_id: str, axis: Axis, table: Table, language: str) -> None:
        self.axis_id, self.axis, self.language = axis_id, axis, language
        typed = {as_text(row.cells.get(axis_id)).strip() for row in table.rows}
        numbers = [text for text in typed if re.fullmatch(r"[\d.,]+", text)]
        self.readings = [by for by in (axis.by_label, axis.by_ratio) if all(map(by, numbers))]

    def level(self, row: Row) -> int | None:
        """The level's position from 1, or None for an empty cell."""
        text = unguarded(row.text(self.axis_id))
        if says_nothing(text) and not self.axis.by_label(text):
            return None
        if len(self.readings) == 1 and len(found := set(self.readings[0](text))) == 1:
            return found.pop()
        try:
            return self.axis.position(text, self.language)
        except ValueError as error:
            raise row.error(f"{self.axis_id}: {shortened(text)} {error}") from None
