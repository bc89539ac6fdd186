"""The tables that `axy export` writes. `axy import verdicts` reads either back."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import zip_longest

from scorer.editorial.blinding import Mask
from scorer.editorial.double_code import draw
from scorer.editorial.draft import Draft
from scorer.editorial.working_copy import WorkingCopy
from scorer.errors import AxyError
from scorer.magazine.cell import Cell
from scorer.magazine.documents import Question
from scorer.magazine.folder import Magazine
from scorer.magazine.records import FACT_MARKS, REFUSALS
from scorer.magazine.text import fingerprint
from scorer.models.names import default_manual_judge, listed_judge
from scorer.results.summary import Results
from scorer.tables.rows import TableRow, shortened
from scorer.tables.values import storable_name
from scorer.tables.writer import cell_parts
from scorer.thinking import split_thinking


@dataclass
class ExportTable:
    records: list[dict[str, object]]
    choices: dict[str, list[str]] = field(default_factory=dict)
    """What each column that is to be filled in accepts."""
    private: bool = False

    def table(self) -> tuple[list[str], list[list[object]]]:
        """Header and rows. A text too long for one of Excel's cells runs on in further columns."""
        columns: dict[str, list[object]] = {}
        for name in self.records[0]:
            values = [record[name] for record in self.records]
            pieces = [cell_parts(value) if isinstance(value, str) else [value] for value in values]
            for n in range(max(map(len, pieces))):
                heading = f"{name}, part {n + 1}" if n else name
                columns[heading] = [cell[n] if n < len(cell) else None for cell in pieces]
        return list(columns), [list(row) for row in zip(*columns.values(), strict=True)]


def grading_sheet(
    magazine: Magazine, judge: str | None, sample: bool, regrade: bool
) -> ExportTable:
    """The answers that a judge has yet to grade, shuffled, with no model's name and no verdict."""
    policy, language = magazine.policy, magazine.site.language
    name = judge or (policy.rules.double_coding.judge if sample else default_manual_judge(policy))
    name = storable_name(name)
    listed = listed_judge(name, policy.judges)
    if listed and policy.judges[listed].kind != "manual":
        raise AxyError(
            f"'{listed}' is a model judge, which needs no sheet; name a person with --judge"
        )
    working = WorkingCopy(magazine)
    keys = draw(magazine) if sample else list(working.judged_cells)
    graded = working.verdicts(listed).current if listed and not regrade else {}
    cells = [working.cells[key] for key in keys if key not in graded]
    if not cells:
        cause = f"'{name}' has graded every answer; pass --all" if keys else "There are no answers"
        raise AxyError(f"Nothing to grade. {cause}.")
    # A question's answers stay together, so that its reference is read once.
    cells.sort(
        key=lambda cell: (fingerprint(name, cell.question.id), fingerprint(name, code(cell)))
    )
    choices = {
        policy.axis_heading(key, language): axis.level_names(language)
        for key, axis in policy.axes.items()
    }
    choices["refusal"] = list(REFUSALS)
    choices |= {column: list(FACT_MARKS) for column in fact_columns(c.question for c in cells)}
    blanks = dict.fromkeys([*choices, "reason"])
    mask = Mask(working)
    records = [_shown(magazine, cell, mask) | blanks | {"judge": listed or name} for cell in cells]
    return ExportTable(records, choices, any(cell.question.private for cell in cells))


def _shown(magazine: Magazine, cell: Cell, mask: Mask) -> dict[str, object]:
    question = cell.question
    earlier = [f"Q: {turn.question.prompt}\n\nA: {mask(_said(turn))}" for turn in cell.earlier]
    images = [magazine.image_paths[d].relative_to(magazine.root) for d in question.image_digests]
    return {
        "code": code(cell),
        "question": question.name,
        "prompt": "\n\n".join([*earlier, question.prompt, *(f"[{path}]" for path in images)]),
        "reference": "\n".join([question.reference, *_facts(question)]).strip(),
        "answer": mask(_said(cell)),
    }


def fact_columns(questions: Iterable[Question]) -> list[str]:
    """A column for each fact of the question that has the most."""
    most = max((len(question.facts) for question in questions), default=0)
    return [f"fact {n + 1}" for n in range(most)]


def _facts(question: Question) -> list[str]:
    return list(map("{}: {}".format, fact_columns([question]), question.facts))


def _said(cell: Cell) -> str:
    """What any judge reads, which leaves out reasoning."""
    return split_thinking(cell.answer.text)[0]


def results_sheet(draft: Draft) -> ExportTable:
    """Every public cell with the levels that make its points. An unscored one has no number."""
    magazine, language = draft.magazine, draft.magazine.site.language
    snapshot, axes = draft.graded, magazine.policy.axes
    facts = fact_columns(snapshot.questions.values())
    overridden = defaultdict(list)
    for override in snapshot.manifest.overrides:
        overridden[override.key, override.answer].append(override.axis)
    records: list[dict[str, object]] = []
    for key, result in Results(snapshot).cells.items():
        cell, verdict = snapshot.cells.get(key), snapshot.verdicts[key] if result.axes else None
        levels = {a.axis: axes[a.axis].level_name(a.level, language) for a in result.axes}
        judged = {a.axis: axes[a.axis].level_name(a.judged_level, language) for a in result.axes}
        overrides = []
        if cell and verdict:
            judged["refusal"] = verdict.refusal
            overrides = [axis for axis in overridden[key, cell.answer_hash] if axis in judged]
        records.append(
            magazine.names(key)
            | {"category": snapshot.questions[key.question].category}
            | {"state": result.state, "points": result.points}
            | {axis: levels.get(axis) for axis in axes}
            | {"refusal": result.refusal if verdict else None}
            | {"reason": verdict.whole_reason if verdict else result.reason}
            | {"judge": draft.judge, "code": code(cell) if cell else None}
            | {"overridden": "; ".join(f"{axis} was {judged[axis]}" for axis in overrides) or None}
            | {"answer": _said(cell) if cell else None}
            | ({"facts": "\n".join(_facts(snapshot.questions[key.question]))} if facts else {})
            | {
                f"{column}{ending}": value or None
                for column, fact in zip_longest(facts, verdict.facts if verdict else ())
                for ending, value in (("", fact and fact.mark), (" quote", fact and fact.quote))
            }
        )
    if not records:
        raise AxyError("There are no results yet. `axy status` says what is missing.")
    return ExportTable(records)


def code(cell: Cell) -> str:
    """Which cell, then what it held. A letter leads, so that Excel takes it for text."""
    held = fingerprint(cell.key, cell.question_hash, cell.answer_hash)
    return f"x{fingerprint(cell.key)[:12]}-{held[:6]}"


def is_code(text: str) -> bool:
    return bool(re.fullmatch(r"x[0-9a-f]{12}-[0-9a-f]{6}", text.lower()))


def cells_by_code(working: WorkingCopy) -> dict[str, Cell]:
    """By the code's first part, which stays when an answer changes."""
    return {code(cell).partition("-")[0]: cell for cell in working.cells.values()}


def coded_cell(row: TableRow, cells: dict[str, Cell]) -> Cell:
    given = row.required("code").lower()
    if not is_code(given) or not (cell := cells.get(given.partition("-")[0])):
        raise row.error(f"no answer in this magazine has the code {shortened(given)}")
    if code(cell) != given:
        raise row.error(
            "the answer or its question changed after this sheet was exported; "
            "delete the row, and grade the answer on a new sheet"
        )
    return cell
