"""Bringing another tool's results into a magazine."""

import importlib
from pathlib import Path

from scorer.editorial.working_copy import WorkingCopy
from scorer.errors import AxyError
from scorer.exchange.incoming import NewAnswer, Run
from scorer.exchange.judges import recording_judge
from scorer.exchange.merging import Outcome, importing
from scorer.exchange.new_answers import merge_answers
from scorer.exchange.new_questions import merge_questions
from scorer.exchange.scales import Scale, scale_of
from scorer.exchange.verdicts import merge_verdicts
from scorer.magazine.folder import Magazine
from scorer.magazine.records import CellKey, Grade, Verdict
from scorer.tables.rows import NOTHING_IMPORTED, convert_rows


def read_run(tool: str, path: Path, score: str | None) -> Run:
    """`score` picks among several recorded judges or scorers."""
    run: Run = importlib.import_module(f"scorer.exchange.{tool}").read(path, score)
    return run


def import_run(
    magazine: Magazine, run: Run, judge: str | None, out_of: float | None, replace: bool
) -> Outcome:
    """Questions and answers, and the recorded scores too if a judge is named for them."""
    scale = scale_of(run, out_of) if judge else None
    with importing(magazine) as magazine:
        outcome = merge_run(magazine, run, replace, judge, scale)
    if not judge and any(answer.score for answer in run.answers):
        outcome.note(
            f"{run.tool}'s own scores were left out. "
            f"`axy init DIR --from {run.tool.lower()} PATH` makes a magazine of them."
        )
    return outcome


def merge_run(
    magazine: Magazine, run: Run, replace: bool, judge: str | None, scale: Scale | None
) -> Outcome:
    outcome = Outcome(notes=list(dict.fromkeys(run.notes)))
    if any(answer.keys.get("repeat") for answer in run.answers):
        outcome.note("Of repeated answers the first is scored; the others are shown as variation.")
    merge_questions(magazine, run.questions, replace, outcome)
    cells = merge_answers(magazine, run.answers, replace, outcome, run.tool.lower())
    if scale:
        judge_id = recording_judge(magazine, judge, "model", outcome)
        working = WorkingCopy(magazine)
        verdicts = _verdicts(working, judge_id, cells, scale, run.tool)
        merge_verdicts(working, judge_id, verdicts, outcome)
    return outcome


def _verdicts(
    working: WorkingCopy, judge_id: str, cells: dict[CellKey, NewAnswer], scale: Scale, tool: str
) -> list[Verdict]:
    if len(working.policy.axes) > 1:
        raise AxyError(
            f"{tool} gives one score and this magazine has {len(working.policy.axes)} axes. "
            f"Leave out --judge, or run `axy init DIR --from {tool.lower()} PATH`."
        )
    [(axis_id, axis)] = working.policy.axes.items()
    levels = {round(level.ratio, 9): n for n, level in enumerate(axis.grading_levels, 1)}

    def verdict(key: CellKey) -> Verdict | None:
        new, cell = cells[key], working.judged_cells.get(key)
        if not new.score or not cell or new.keys.get("failure"):
            return None
        details = {"date": new.score.date, "provenance": {"imported_from": tool.lower()}}
        if (value := new.score.value) is None:
            failure = new.score.reason.strip() or f"{tool} recorded no score"
            return working.verdict(cell, judge_id, None, failure=failure, **details)
        if (level := levels.get(round(scale.ratio(round(value, 10)), 9))) is None:
            raise AxyError(f"{new.place}: {value:g} of {scale.top:g} is no level of '{axis_id}'")
        grade = Grade(levels={axis_id: level}, reason=new.score.reason)
        return working.verdict(cell, judge_id, grade, **details)

    return [made for made in convert_rows(cells, verdict, NOTHING_IMPORTED) if made]
