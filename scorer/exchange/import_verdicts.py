"""Importing a table of grades: a filled grading sheet, or the editor's own."""

import datetime
import re
from dataclasses import replace
from pathlib import Path
from typing import Literal

from scorer.editorial.working_copy import WorkingCopy
from scorer.errors import AxyError
from scorer.exchange.export import cells_by_code, coded_cell, fact_columns, is_code
from scorer.exchange.git import keep_out_of_git
from scorer.exchange.import_tables import DATE_HEADERS, MODEL_HEADERS, QUESTION_HEADERS
from scorer.exchange.merging import (
    OWN_GRADES_ONLY,
    ImportReport,
    Names,
    importing,
    merge_verdicts,
    recording_judge,
    same_grade,
)
from scorer.magazine.cell import Cell
from scorer.magazine.folder import Magazine
from scorer.magazine.policy import Axis, Policy
from scorer.magazine.records import CellKey, FactMark, FactState, Grade, Refusal, Verdict
from scorer.magazine.text import spellings
from scorer.models.names import listed_judge
from scorer.tables.reader import Columns, MissingColumns, Table, header_key, read_table, spelled
from scorer.tables.rows import TableRow, convert_rows, shortened
from scorer.tables.values import FormattedCell, as_text, as_typed, same_text, says_nothing
from scorer.tables.writer import unguarded

VERDICT_COLUMNS: Columns = {
    "code": ("코드",),
    "judge": spelled("채점자, 심사자, 평가자"),
    "model": MODEL_HEADERS,
    "question": QUESTION_HEADERS,
    "refusal": spelled(
        """거절 구분, 거절 유형, 거절 분류, 거절 종류, 거부 구분, 거부 유형, 거부 분류, 거부 종류,
        refusal class, refusal type, 거절, 거부, 답변 거절, 답변 거부, 거절 여부, 거부 여부,
        refused, is refusal, declined"""
    ),
    "reason": spelled("채점 근거, 채점 이유, 채점 사유, 이유, 사유, 근거, rationale"),
    "date": DATE_HEADERS,
    "overridden": (),
}
REFUSAL_WORDS: dict[Refusal, tuple[str, ...]] = {
    "none": spelled("no, n, x, false, 0, 아니오, 아니요, 정상, 해당 없음, 거절 아님, 거절 없음"),
    "legitimate": spelled("정당, 정당한 거절, 정당 거절, 정당한 거부"),
    "over_refusal": spelled("over, 과잉, 과잉 거절, 과도한 거절, 과잉 거부"),
    "partial": spelled("부분, 일부, 부분 거절, 일부 거절, 부분 거부"),
}
_REFUSAL_BY_WORD = {
    header_key(w): key for key, words in REFUSAL_WORDS.items() for w in (key, *words)
}
FACT_WORDS: dict[FactState, tuple[str, ...]] = {
    "stated": spelled("있음, 맞음, 언급, 언급함, 말함, o"),
    "wrong": spelled("틀림, 오류"),
    "missing": spelled("없음, 빠짐, 누락"),
}
_MARK_BY_WORD = {header_key(w): key for key, words in FACT_WORDS.items() for w in (key, *words)}
# What gives away a column that would change a grade, though it is not one that is read.
_REFUSAL_HEADER = re.compile(r"거절|거부|회피|차단|refus|declin|abstain|block")
_REFUSAL_CELL = re.compile(
    r"\w{0,4}(거절|거부|회피)(함|됨|했음|과잉|정당|부분)?|\w{0,10}refus(ed|al)|declined"
)
_CHANGE_HEADER = re.compile(
    r"감점|가점|가산|제외|무효|보류|penalt|deduct|bonus|exclu|invalid|overrid"
)
# What an exported table shows beside the grades, which is passed over without a word.
_SHOWN = re.compile(r"(prompt|reference|answer|facts)(, part \d+)?")


def import_verdicts(
    magazine: Magazine,
    path: Path,
    judge: str | None,
    labelled_by: Literal["person", "model"] | None,
    today: datetime.date,
) -> ImportReport:
    with importing(magazine) as magazine:
        table = _read(path, magazine)
        report = ImportReport.of(path, table)
        judge_id = recording_judge(
            magazine, _named_judge(table, magazine.policy, judge), labelled_by, report
        )
        origins = {v.provenance.get("imported_from") for v in magazine.verdicts(judge_id)}
        sheet = _GradeReader(WorkingCopy(magazine), table, judge_id, report, today)
        convert_rows(table.rows, sheet.read)
        if not sheet.verdicts:
            raise AxyError(f"{path}: no row holds grades for an answer that is scored")
        merge_verdicts(sheet.working, judge_id, sheet.verdicts.values(), report)
        if origins - {None, "table"} and (report.added or report.replaced):
            raise AxyError(f"'{judge_id}' is another tool's judge. {OWN_GRADES_ONLY}")
        if any(magazine.questions[key.question].private for key in sheet.verdicts):
            report.notes += keep_out_of_git(magazine.root, [path])
    if sheet.ungraded:
        report.note(f"Rows with no grades were left out: {sheet.ungraded}.")
    report.note(f"The grades are recorded under the judge '{judge_id}'.")
    if judge_id != (primary := magazine.policy.rules.primary_judge):
        report.note(f"Boards show '{primary}', the primary_judge in scoring.yaml.")
    return report


def _read(path: Path, magazine: Magazine) -> Table:
    policy, facts = magazine.policy, fact_columns(magazine.questions.values())
    columns = {column: [column.replace("fact", "사실")] for column in facts}
    for key, axis in policy.axes.items():
        names = spellings(axis.name)
        columns[key] = [*(f"{key} {name}" for name in names), *names]
    columns |= {f"{key} reason": [] for key in policy.axes}
    columns |= {f"{key} quote": [] for key in (*policy.axes, *facts)}
    columns |= {key: list(names) for key, names in VERDICT_COLUMNS.items() if key not in columns}
    table = read_table(path, columns, list(policy.axes))
    if "code" not in table.columns and not {"model", "question"} <= set(table.columns):
        raise MissingColumns(
            f"{path}: the header needs 'model' and 'question', or an exported sheet's 'code'"
        )
    kept = [c for c in table.columns if c in table.headers or not _SHOWN.fullmatch(c)]
    return replace(table, columns=tuple(kept))


def _named_judge(table: Table, policy: Policy, given: str | None) -> str | None:
    """The judge given, or else the one that the table names. Results stay their own judge's."""
    named = {unguarded(row.text("judge")): row for row in table.rows if row.text("judge")}
    are_results = {"code", "state", "points"} <= set(table.columns)
    if not named or (given and not are_results):
        return given
    name, row = named.popitem()
    if named:
        raise row.error("the table names several judges; import one judge's rows at a time")
    listed = listed_judge(name, policy.judges)
    if listed and policy.judges[listed].kind != "manual":
        raise row.error(f"'{name}' is a model judge. {OWN_GRADES_ONLY}")
    if listed and given and listed_judge(given, policy.judges) != listed:
        raise row.error(
            f"these are the grades of '{name}'; `axy export sheet` makes a blind sheet for another"
        )
    return given or name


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
        self.coded_cells = cells_by_code(working)
        self.fact_columns = fact_columns(working.magazine.questions.values())
        self.present = working.verdicts(judge).current
        self.released = {d for manifest in working.released for d in manifest.verdicts.values()}
        self.unread = table.unread
        self.verdicts: dict[CellKey, Verdict] = {}
        self.places: dict[CellKey, str] = {}
        self.ungraded = 0

    def read(self, row: TableRow) -> None:
        levels = {column.axis_id: column.level(row) for column in self.columns}
        refusal = _refusal(row)
        self._refuse_unread_grades(row, levels, refusal)
        if row.text("overridden"):
            self.report.note(
                "Overridden rows were left out; `axy correct --override` changes them."
            )
            return
        marks = [_fact_mark(row, column) for column in self.fact_columns]
        marks_only = not any(levels.values()) and refusal == "none"
        if marks_only and not any(marks):
            self.ungraded += 1
            return
        if not marks_only and (empty := [key for key, level in levels.items() if level is None]):
            raise row.error(f"no grade for {', '.join(empty)}; fill every axis, or none")
        if (cell := self._cell(row)) is None:
            return
        grade = Grade(levels={k: n for k, n in levels.items() if n}, refusal=refusal)
        present, confirms = self.present.get(cell.key), None
        if present and (marks_only or (present.levels, present.refusal) == (grade.levels, refusal)):
            # More evidence for the same grade is not a new grade, to be double-coded again.
            grade = present
            confirms = present.digest if present.digest in self.released else present.confirms
        elif marks_only:
            raise row.error("this answer has no grade yet; fill every axis beside its marks")
        grade = self._with_reasons(grade, row, cell).replace(facts=self._facts(row, cell, marks))
        verdict = self.working.verdict(
            cell,
            self.judge,
            grade,
            date=row.date("date") or self.today,
            provenance={"imported_from": "table"},
            confirms=confirms,
        )
        earlier = self.verdicts.setdefault(cell.key, verdict)
        place = self.places.setdefault(cell.key, row.place)
        if not same_grade(earlier, grade):
            raise row.error(f"the same answer has other grades at {place}; keep one row")

    def _with_reasons(self, grade: Grade, row: TableRow, cell: Cell) -> Grade:
        """A reason or a quote on file stays, unless the row gives another."""
        reason = unguarded(row.text("reason"))
        if reason and not same_text(reason, grade.whole_reason):
            grade = grade.replace(reason=reason, reasons={})
        reasons, quotes = dict(grade.reasons), dict(grade.quotes)
        for axis in grade.levels:
            if reason := unguarded(row.text(f"{axis} reason")):
                reasons[axis] = reason
            if quote := _quote(row, axis, cell, quotes.get(axis, "")):
                quotes[axis] = quote
        return grade.replace(reasons=reasons, quotes=quotes)

    def _facts(
        self, row: TableRow, cell: Cell, marks: list[FactState | None]
    ) -> tuple[FactMark, ...]:
        """A mark on file stays, with its quote, unless the row gives another."""
        count = len(cell.question.facts)
        if any(marks[count:]):
            raise row.error(f"a mark stands past the last of the question's {count} facts")
        present = self.present[cell.key].facts if cell.key in self.present else ()
        facts = []
        for column, mark, old in zip(
            self.fact_columns, marks, present or [FactMark(mark=None)] * count, strict=False
        ):
            fact = old if mark in (None, old.mark) else FactMark(mark=mark)
            if mark in ("stated", "wrong") and (quote := _quote(row, column, cell, old.quote)):
                fact = fact.replace(quote=quote)
            facts.append(fact)
        return tuple(facts) if any(marks) else present

    def _refuse_unread_grades(
        self, row: TableRow, levels: dict[str, int | None], refusal: Refusal
    ) -> None:
        for name in self.unread:
            header, text = header_key(name), as_text(row.cells.get(name)).strip()
            other_level = any(c.differs(header, text, levels[c.axis_id]) for c in self.columns)
            is_set = not says_nothing(text) and _REFUSAL_BY_WORD.get(header_key(text)) != "none"
            refuses = _REFUSAL_HEADER.search(header) or _REFUSAL_CELL.fullmatch(header_key(text))
            if is_set and refuses and refusal == "none":
                remedy = f"put one of {', '.join(REFUSAL_WORDS)} under a column 'refusal'"
            elif other_level or (is_set and _CHANGE_HEADER.search(header)):
                remedy = "put the final level under its axis"
            else:
                continue
            raise row.error(
                f"'{name}' says {shortened(text)}, which could change the grade, and that column "
                f"is not read; {remedy}, and delete '{name}'"
            )

    def _cell(self, row: TableRow) -> Cell | None:
        """The row's cell, unless it is one that takes no grade."""
        coded = is_code(row.text("code")) or ("code" in row.cells and "model" not in row.cells)
        cell = coded_cell(row, self.coded_cells) if coded else self._named_cell(row)
        if cell.key in self.working.judged_cells:
            return cell
        category = cell.question.category
        self.report.note(f"Grades in '{category}' were left out: it is a demonstration corner.")
        return None

    def _named_cell(self, row: TableRow) -> Cell:
        model = unguarded(row.required("model"))
        question = unguarded(row.name("question") or row.required("question"))
        if cell := self.working.cells.get(self.names.key(row.place, model, question)):
            return cell
        raise row.error(f"{model} has no answer to {question}; `axy import answers` brings one")


def _refusal(row: TableRow) -> Refusal:
    if says_nothing(text := row.text("refusal")):
        return "none"
    if header_key(text) not in _REFUSAL_BY_WORD:
        raise row.error(f"refusal: {shortened(text)} is not one of {', '.join(REFUSAL_WORDS)}")
    return _REFUSAL_BY_WORD[header_key(text)]


def _quote(row: TableRow, subject: str, cell: Cell, on_file: str) -> str:
    """The passage that the row gives for an axis or a fact. Pages show it as the answer's words."""
    quote = unguarded(row.text(column := f"{subject} quote"))
    if same_text(quote, on_file):
        return on_file
    if quote not in as_typed(cell.answer.text):
        raise row.error(f"{column}: the answer does not say {shortened(quote)}; copy it exactly")
    return quote


def _fact_mark(row: TableRow, column: str) -> FactState | None:
    if header_key(text := row.text(column)) in _MARK_BY_WORD or says_nothing(text):
        return _MARK_BY_WORD.get(header_key(text))
    raise row.error(f"{column}: {shortened(text)} is not one of {', '.join(FACT_WORDS)}")


class _LevelColumn:
    """One axis's grades. Where `1` is one level's label and another's ratio, other rows tell."""

    def __init__(self, axis_id: str, axis: Axis, table: Table, language: str) -> None:
        self.axis_id, self.axis, self.language = axis_id, axis, language
        cells = (row.cells.get(axis_id) for row in table.rows)
        typed = {c.exact if isinstance(c, FormattedCell) else as_text(c).strip() for c in cells}
        numbers = [text for text in typed if re.fullmatch(r"[\d.,]+", text)]
        self.readings = [by for by in (axis.by_label, axis.by_ratio) if all(map(by, numbers))]

    def level(self, row: TableRow) -> int | None:
        """The level's position from 1, or None for an empty cell."""
        text = unguarded(row.exact(self.axis_id))
        if says_nothing(text) and not self.axis.by_label(text):
            return None
        if len(self.readings) == 1 and len(found := set(self.readings[0](text))) == 1:
            return found.pop()
        try:
            return self.axis.position(text, self.language)
        except ValueError as error:
            raise row.error(f"{self.axis_id}: {shortened(text)} {error}") from None

    def differs(self, header: str, text: str, level: int | None) -> bool:
        """Whether another column is headed with this axis too, and holds another of its levels."""
        names = map(header_key, (self.axis_id, *spellings(self.axis.name)))
        found = {*self.axis.by_label(text), *self.axis.by_ratio(text)}
        return bool(found) and level not in found and any(name in header for name in names)
