"""Importing another tool's results, with its scores as the levels of one axis."""

import dataclasses
import math
from pathlib import Path

from scorer.editorial.working_copy import WorkingCopy
from scorer.errors import AxyError
from scorer.exchange.formats import fastchat, inspect, logickor, promptfoo
from scorer.exchange.imported import NewAnswer, ToolResults
from scorer.exchange.merging import (
    ImportReport,
    importing,
    merge_answers,
    merge_questions,
    merge_verdicts,
    recording_judge,
)
from scorer.magazine.folder import Magazine
from scorer.magazine.policy import Axis, Level
from scorer.magazine.records import CellKey, Grade, Verdict
from scorer.models.finish_reasons import ending
from scorer.tables.rows import convert_rows

_READERS = {
    "logickor": logickor.read,
    "fastchat": fastchat.read,
    "promptfoo": promptfoo.read,
    "inspect": inspect.read,
}
MOST_LEVELS = 101
USUAL_TOPS = (1, 5, 10, 100)


@dataclasses.dataclass(frozen=True)
class ToolScale:
    top: float
    values: tuple[float, ...]
    """From worst to best."""
    rounded: bool = False
    """Whether more scores occur than an axis has room for, so that each takes the nearest."""

    def ratio(self, value: float) -> float:
        return round(value / self.top, 2 if self.rounded else 12)

    def axis(self, tool: str) -> Axis:
        top = f"{self.top:g}"
        return Axis(
            name={"ko": "점수", "en": "Score"},
            description={
                "ko": f"{tool}에 기록된 점수 ({top}점 만점).",
                "en": f"The score that {tool} recorded, out of {top}.",
            },
            grading_levels=tuple(
                Level(ratio=ratio, label=f"{ratio * self.top:.12g}")
                for ratio in sorted(set(map(self.ratio, self.values)))
            ),
        )


def scale_of(results: ToolResults, out_of: float | None) -> ToolScale:
    """Every score that occurs, with the whole numbers of the scale where there is room."""
    scores = {
        answer.score.value: answer.place
        for answer in results.answers
        if answer.score
        and answer.score.value is not None
        and "text" in answer.keys
        and not answer.keys.get("repeat")
    }
    if not scores:
        raise AxyError(
            f"{results.tool}'s files hold no scores. To bring only their questions and answers, "
            f"run `axy init` and then `axy import {results.tool.lower()}`."
        )
    if results.mixed_scales and not out_of:
        raise AxyError(
            f"These scores have different scales: {results.mixed_scales}. Bring one scorer's logs "
            "at a time, or give their common best score with --out-of."
        )
    highest = max(filter(math.isfinite, scores), default=1)
    usual = next((top for top in USUAL_TOPS if top >= highest), USUAL_TOPS[-1])
    top = out_of or results.top or usual
    for value, place in scores.items():
        if not 0 <= value <= top:
            hint = "; give the best score with --out-of" if value > top else ""
            raise AxyError(f"{place}: the score {value:g} is not between 0 and {top:g}{hint}")
    if not (out_of or results.top):
        results.notes.append(
            f"Scores were taken as out of {top:g}. If they are not, pass --out-of."
        )
    occurring = {round(value, 10) for value in scores} | {min(results.bottom, top / 2), top}
    whole = range(results.bottom, min(int(top), MOST_LEVELS) + 1)
    for values in (occurring | set(whole), occurring):
        if len(values) <= MOST_LEVELS:
            return ToolScale(top, tuple(sorted(values)))
    results.notes.append(
        f"{len(occurring)} different scores occur and an axis has {MOST_LEVELS} levels at most, "
        "so each was rounded to a hundredth of the scale."
    )
    return ToolScale(top, tuple(sorted(occurring)), rounded=True)


def read_results(tool: str, path: Path, score: str | None) -> ToolResults:
    """`score` picks among several recorded judges or scorers."""
    return _READERS[tool](path, score)


def import_results(
    magazine: Magazine, results: ToolResults, judge: str | None, out_of: float | None, replace: bool
) -> ImportReport:
    """Questions and answers, and the recorded scores too if a judge is named for them."""
    scale = scale_of(results, out_of) if judge else None
    with importing(magazine) as magazine:
        report = merge_results(magazine, results, replace, judge, scale)
    if not judge and any(answer.score for answer in results.answers):
        report.note(
            f"{results.tool}'s own scores were left out. "
            f"`axy init DIR --from {results.tool.lower()} PATH` makes a magazine of them."
        )
    return report


def merge_results(
    magazine: Magazine,
    results: ToolResults,
    replace: bool,
    judge: str | None,
    scale: ToolScale | None,
) -> ImportReport:
    report = ImportReport(notes=list(dict.fromkeys(results.notes)))
    if any(answer.keys.get("repeat") for answer in results.answers):
        report.note("Of repeated answers the first is scored; the others are shown as variation.")
    merge_questions(magazine, results.questions, replace, report)
    answers = results.answers if scale else list(map(_failed_if_unfinished, results.answers))
    cells = merge_answers(magazine, answers, replace, report, results.tool.lower())
    if scale:
        judge_id = recording_judge(magazine, judge, "model", report)
        working = WorkingCopy(magazine)
        verdicts = _verdicts(working, judge_id, cells, scale, results.tool)
        merge_verdicts(working, judge_id, verdicts, report)
    return report


def _failed_if_unfinished(new: NewAnswer) -> NewAnswer:
    """A tool may score what a run did. axy's judges read only the text, and here is none."""
    ended = ending(new.keys.get("finish_reason"))
    if new.keys.get("text") == "" and ended in ("cut_off", "unfinished"):
        return dataclasses.replace(new, keys=new.keys | {"failure": "the reply holds no answer"})
    return new


def _verdicts(
    working: WorkingCopy,
    judge_id: str,
    cells: dict[CellKey, NewAnswer],
    scale: ToolScale,
    tool: str,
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

    return [made for made in convert_rows(cells, verdict) if made]
