"""What readers are told about an episode's judges, wherever their scores stand."""

from collections.abc import Iterable
from types import SimpleNamespace
from typing import NamedTuple

from scorer.magazine.policy import Policy
from scorer.magazine.snapshot import Manifest
from scorer.studies.records import Study


class JudgeNote(NamedTuple):
    """What stands beside a judge's scores."""

    name: str
    url: str
    kind: str
    """`person`, `model` or `unstated` for a manual judge, or else `house` or `automatic`."""
    measured: tuple[Study, ...]
    """Its studies against people."""
    worst: Study | None
    """Its worst study, unless that is one of those."""
    house_card: Study | None
    """A house judge's study on makers that it did not learn from, which stands for the others."""
    one_score: bool
    sees_images: bool


def is_current(study: Study, manifest: Manifest) -> bool:
    """Whether a study measured its judge as this episode sets it."""
    judge = manifest.policy.judges[study.judge]
    return study.measures(judge, manifest.rubrics.get(judge.rubric), manifest.policy.axis_wording())


def note(manifest: Manifest, key: str, studies: Iterable[Study], url: str) -> JudgeNote:
    judge = manifest.policy.judges[key]
    own = [study for study in studies if study.judge == key and is_current(study, manifest)]
    house_card = next((study for study in own if study.house), None)
    own = [study for study in own if not judge.house or study.method == "measured"]
    kind = "house" if judge.house else "automatic"
    measured = tuple(study for study in own if study.data_set.labelled_by == "people")
    worst = min(own, key=lambda study: study.above_chance, default=None)
    return JudgeNote(
        name=judge.name or key,
        url=url,
        kind=(judge.labelled_by or "unstated") if judge.kind == "manual" else kind,
        measured=measured,
        worst=None if worst in measured else worst,
        house_card=house_card,
        one_score=any("one_score_for_all_axes" in study.caveats for study in own),
        sees_images=judge.vision or judge.kind == "manual",
    )


def roles(policy: Policy, strings: SimpleNamespace) -> dict[str, str]:
    """What each judge that takes part does, the primary one first."""
    rules = policy.rules
    found = {rules.primary_judge: strings.first_coder}
    if rules.double_coding.enabled:
        found.setdefault(rules.double_coding.judge, strings.second_coder)
    for key in rules.llm_cross_check_policy.judges:
        found.setdefault(key, strings.cross_check)
    return {key: role for key, role in found.items() if key in policy.judges}


def coders_note(policy: Policy, strings: SimpleNamespace) -> str:
    """What a reader of kappa has to know, if the two coders are alike."""
    rules, judges = policy.rules, policy.judges
    first, second = judges.get(rules.primary_judge), judges.get(rules.double_coding.judge)
    if not (first and second) or "person" in (first.labelled_by, second.labelled_by):
        return ""
    if first.runs_same_model(second) or (first.model and first.model == second.model):
        return str(strings.same_model)
    return str(strings.same_family) if first.family and first.family == second.family else ""
