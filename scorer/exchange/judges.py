"""Under whose name imported grades are recorded."""

from typing import Literal

from scorer.errors import AxyError
from scorer.exchange.merging import Outcome
from scorer.magazine.connection import Judge
from scorer.magazine.folder import Magazine
from scorer.magazine.policy import Policy
from scorer.models.names import listed_judge
from scorer.tables.values import storable_name


def default_judge(policy: Policy) -> str:
    """The primary judge if manual, else the second coder if manual, else the one manual judge.

    A person's grades do not go under a model's name while a person is listed.
    """
    manual = [key for key, judge in policy.judges.items() if judge.kind == "manual"]
    manual = [key for key in manual if policy.judges[key].labelled_by != "model"] or manual
    for judge_id in (policy.rules.primary_judge, policy.rules.double_coding.judge):
        if judge_id in manual:
            return judge_id
    if len(manual) != 1:
        raise AxyError("Say whose grades these are with --judge NAME")
    return manual[0]


def recording_judge(
    magazine: Magazine,
    name: str | None,
    labelled_by: Literal["person", "model"] | None,
    outcome: Outcome,
) -> str:
    """The judge named, added as a manual one if new. A model judge is never the default."""
    policy = magazine.policy
    if not name or not name.strip():
        return default_judge(policy)
    if (judge_id := listed_judge(name, policy.judges)) is None:
        judge_id = storable_name(name).strip()
        magazine.add_judge(judge_id, Judge(labelled_by=labelled_by))
        outcome.note(f"Added the manual judge '{judge_id}' in content/judges/.")
    elif policy.judges[judge_id].kind != "manual":
        outcome.note(f"'{judge_id}' is a model that axy runs; these grades are marked as imported.")
    return judge_id
