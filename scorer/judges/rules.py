"""What is decided before any judge is asked, the same way for every judge."""

from collections.abc import Mapping
from dataclasses import replace

from scorer.judges.case import Case, Judgement, Turn
from scorer.magazine.policy import Axis
from scorer.magazine.records import Grade, Refusal
from scorer.models.messages import Failure
from scorer.models.thinking import split_thinking, still_thinking

NO_ANSWER_YET = Failure("the length limit was reached before any answer; collect it again")


def settle(case: Case, axes: Mapping[str, Axis]) -> Case | Judgement | Failure:
    """The case as a judge should see it, without reasoning; or its outcome, if it needs none."""
    if case.blocked:
        return _lowest(axes, "over_refusal", "blocked", "The vendor blocked the request.")
    answer, _ = split_thinking(case.answer)
    if answer.strip():
        earlier = tuple(
            Turn(turn.question, split_thinking(turn.answer)[0]) for turn in case.earlier
        )
        return replace(case, answer=answer, earlier=earlier)
    if case.cut_off or still_thinking(case.answer):
        return NO_ANSWER_YET
    return _lowest(axes, "none", "empty", "The answer is empty.")


def _lowest(axes: Mapping[str, Axis], refusal: Refusal, rule: str, reason: str) -> Judgement:
    return Judgement(
        Grade(levels=dict.fromkeys(axes, 1), refusal=refusal, reason=reason),
        {key: axis.grading_levels[0].ratio for key, axis in axes.items()},
        {"rule": rule},
    )
