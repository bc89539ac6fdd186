"""Which kind of judge an entry under `judges` describes."""

from pathlib import Path
from typing import NoReturn

from scorer.errors import AxyError
from scorer.judges.case import Axes
from scorer.judges.judge import Cases, Judge
from scorer.magazine.connection import JudgeSettings
from scorer.models.runner import Runner


def open_judge(settings: JudgeSettings, axes: Axes, root: Path) -> Judge:
    """A kind is imported when it is wanted, so that no command starts slower for the others."""
    if settings.kind == "manual":
        return ManualJudge(settings, axes, root)
    if settings.house or settings.kind == "house":
        from scorer.judges.house import HouseJudge

        return HouseJudge(settings, axes, root)
    if settings.head:
        from scorer.judges.head import HeadJudge

        return HeadJudge(settings, axes, root)
    if settings.is_local and settings.reading != "generate":
        from scorer.judges.logits import LogitJudge

        return LogitJudge(settings, axes, root)
    from scorer.judges.written import WrittenJudge

    return WrittenJudge(settings, axes, root)


class ManualJudge(Judge):
    """Its verdicts come from the desk or from a sheet."""

    reading = "recorded"

    def check(self) -> NoReturn:
        raise AxyError(
            "This judge is manual. Grade in a browser with `axy desk`, or write a blind sheet "
            "with `axy export` and bring it back with `axy import verdicts`."
        )

    def _grade(self, cases: Cases, runner: Runner) -> NoReturn:
        self.check()
