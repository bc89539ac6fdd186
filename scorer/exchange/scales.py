"""Another tool's scores as the levels of one axis."""

import math
from dataclasses import dataclass

from scorer.errors import AxyError
from scorer.exchange.incoming import Run
from scorer.magazine.policy import Axis, Level

MOST_LEVELS = 101
USUAL_TOPS = (1, 5, 10, 100)


@dataclass(frozen=True)
class Scale:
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


def scale_of(run: Run, out_of: float | None) -> Scale:
    """Every score that occurs, with the whole numbers of the scale where there is room."""
    scores = {
        answer.score.value: answer.place
        for answer in run.answers
        if answer.score
        and answer.score.value is not None
        and "text" in answer.keys
        and not answer.keys.get("repeat")
    }
    if not scores:
        raise AxyError(
            f"These {run.tool} files hold no scores. To bring only their questions and answers, "
            f"run `axy init` and then `axy import {run.tool.lower()}`."
        )
    highest = max(filter(math.isfinite, scores), default=1)
    top = out_of or run.top or next((top for top in USUAL_TOPS if top >= highest), USUAL_TOPS[-1])
    for value, place in scores.items():
        if not 0 <= value <= top:
            hint = "; give the best score with --out-of" if value > top else ""
            raise AxyError(f"{place}: the score {value:g} is not between 0 and {top:g}{hint}")
    if not (out_of or run.top):
        run.notes.append(f"Scores were taken as out of {top:g}. If they are not, pass --out-of.")
    occurring = {round(value, 10) for value in scores} | {min(run.bottom, top / 2), top}
    whole = range(run.bottom, min(int(top), MOST_LEVELS) + 1)
    for values in (occurring | set(whole), occurring):
        if len(values) <= MOST_LEVELS:
            return Scale(top, tuple(sorted(values)))
    run.notes.append(
        f"{len(occurring)} different scores occur and an axis has {MOST_LEVELS} levels at most, "
        "so each was rounded to a hundredth of the scale."
    )
    return Scale(top, tuple(sorted(occurring)), rounded=True)
