"""A table of grades: a filled grading sheet, or the editor's own."""

import datetime
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from scorer.editorial.working_copy import WorkingCopy
from scorer.errors import AxyError
from scorer.exchange import headers
from scorer.exchange.codes import Codes, is_code
from scorer.exchange.judges import recording_judge
from scorer.exchange.levels import LevelColumn
from scorer.exchange.merging import Outcome, importing, same_text
from scorer.exchange.names import Names
from scorer.magazine.cell import Cell
from scorer.magazine.folder import Magazine
from scorer.magazine.policy import Policy
from scorer.magazine.records import CellKey, Grade, Refusal, Verdict
from scorer.magazine.text import spellings
from scorer.models.names import listed_judge
from scorer.tables.reader import MissingColumns, Table, header_key, read_table
from scorer.tables.rows import NOTHING_IMPORTED, Row, convert_rows, shortened
from scorer.tables.values import says_nothing
from scorer.tables.writer import unguarded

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
) -> Outcome:
    outcome = Outcome()
    with importing(magazine) as magazine:
        table = _read(path, magazine.policy)
        judge_id = recording_judge(
            magazine, judge or _named_judge(table, magazine.policy), labelled_by, outcome
        )
        sheet = _Sheet(WorkingCopy(magazine), table, judge_id, outcome, today)
        convert_rows(table.rows, sheet.read, NOTHING_IMPORTED)
        if not sheet.verdicts:
            raise AxyError(f"{path}: no row holds grades for an answer that is scored")
        merge_verdicts(sheet.working, judge_id, sheet.verdicts.values(), outcome)
    if sheet.ungraded:
        outcome.note(f"Rows with no grades were left out: {sheet.ungraded}.")
    outcome.note(f"The grades are recorded under the judge '{judge_id}'.")
    if judge_id != (primary := magazine.policy.rules.primary_judge):
        outcome.note(f"Boards show '{primary}', the primary_judge in scoring.yaml.")
    return outcome


def merge_verdicts(
    working: WorkingCopy, judge_id: str, verdicts: Iterable[Verdict], outcome: Outcome
) -> None:
    """Record what is new. A changed grade supersedes the earlier one, which stays on file."""
    present, fresh = working.verdicts(judge_id), []
    for verdict in verdicts:
        current = present.current.get(verdict.key)
        if _adds_nothing(verdict, current or present.failed.get(verdict.key)):
            outcome.unchanged["verdicts"] += 1
            continue
        kind = "judge failures" if verdict.failure else "verdicts"
        (outcome.replaced if current else outcome.added)[kind] += 1
        fresh.append(verdict)
    working.magazine.add_verdicts(fresh)


def _adds_nothing(verdict: Verdict, present: Verdict | None) -> bool:
    if present is None or verdict.failure:
        return present is not None
    same_grade = (verdict.levels, verdict.refusal) == (present.levels, present.refusal)
    return same_grade and (not verdict.reason or same_text(verdict.reason, present.reason))


def _read(path: Path, policy: Policy) -> Table:
    columns: dict[str, list[str]] = {}
    for key, axis in policy.axes.items():
        names = spellings(axis.name)
        columns[key] = [*(f"{key} {name}" for name in names), *names]
    columns |= {key: list(names) for key, names in headers.VERDICTS.items() if key not in columns}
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


class _Sheet:
    def __init__(
        self, working: WorkingCopy, table: Table, judge: str, outcome: Outcome, today: datetime.date
    ) -> None:
        self.working, self.judge, self.outcome, self.today = working, judge, outcome, today
        self.names = Names(working.magazine, outcome)
        self.columns = [LevelColumn(key, axis, table) for key, axis in working.policy.axes.items()]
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
        self.outcome.note(f"Grades in '{category}' were left out: it is a demonstration corner.")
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
