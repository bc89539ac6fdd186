"""scoring.yaml, typed."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import pairwise
from typing import Annotated, Literal, get_args

from pydantic import ConfigDict, Field, NonNegativeFloat, PositiveFloat, PositiveInt

from scorer.errors import AxyError
from scorer.magazine.base import Localized, Prose, Record
from scorer.magazine.connection import JudgeSettings
from scorer.magazine.text import fingerprint, localized, slug, spellings, suggestion

Share = Annotated[float, Field(ge=0, le=1)]
Kappa = Annotated[float, Field(ge=-1, le=1)]
Weights = dict[Prose, NonNegativeFloat]
View = Literal["all", "vision_capable", "text_only"]
VIEWS: tuple[View, ...] = get_args(View)
# Where in a document something is wrong, and what.
Mistake = tuple[tuple[str | int, ...], str]
RATIO_TOLERANCE = 0.005  # a typed 0.33 stands for a third


class Level(Record):
    ratio: Share
    """The share of the axis's weight that this level earns."""
    label: Localized
    anchor: Localized = ""
    """What an answer at this level looks like."""


class Axis(Record):
    name: Localized
    description: Localized = ""
    grading_levels: tuple[Level, ...] = Field(min_length=2, max_length=101)
    """From worst to best. A verdict names a level by its position, from 1."""

    def level_name(self, position: int, language: str) -> str:
        """What a level is called wherever it is listed, typed or previewed.

        That is its label, with its share where the label alone could mean two levels: `1 (10%)`.
        """
        level = self.grading_levels[position - 1]
        label = localized(level.label, language)
        is_clear = {*self.by_label(label), *self.by_ratio(label)} == {position}
        return label if is_clear else _with_share(label, level)

    def level_names(self, language: str) -> list[str]:
        return [self.level_name(n + 1, language) for n in range(len(self.grading_levels))]

    def position(self, given: str, language: str) -> int:
        """The level with this name or ratio. A ValueError says that there is none, or several."""
        found = sorted({*self.by_label(given), *self.by_ratio(given)})
        if len(found) == 1:
            return found[0]
        if found:
            names = " or ".join(f"'{self.level_name(n, language)}'" for n in found)
            raise ValueError(f"could mean two levels; write {names}")
        names = ", ".join(self.level_names(language))
        raise ValueError(f"is no level; the levels are {names}")

    def by_label(self, given: str) -> list[int]:
        """The levels so named in any language, whatever the case and spaces. `7.0` is `7`."""
        return self._labelled.get(_label_key(given), [])

    def by_ratio(self, given: str) -> list[int]:
        """The level nearest to a ratio such as `0.75`, `0,75` or `75%`, if one is near."""
        if isinstance(ratio := _label_key(given.replace("%", "e-2")), str):
            return []
        position = self.nearest(ratio)
        is_near = abs(self.grading_levels[position - 1].ratio - ratio) < RATIO_TOLERANCE
        return [position] if is_near else []

    def nearest(self, ratio: float) -> int:
        return min((abs(x.ratio - ratio), n) for n, x in enumerate(self.grading_levels, 1))[1]

    @cached_property
    def _labelled(self) -> dict[str | float, list[int]]:
        found = defaultdict(list)
        for position, level in enumerate(self.grading_levels, 1):
            for label in spellings(level.label):
                found[_label_key(label)].append(position)
                found[_label_key(_with_share(label, level))].append(position)
        return dict(found)


def _with_share(label: str, level: Level) -> str:
    return f"{label} ({level.ratio * 100:.10g}%)"


def _label_key(label: str) -> str | float:
    text = "".join(unicodedata.normalize("NFKC", label).casefold().split())
    is_number = re.fullmatch(r"(\d+[.,]?\d*|\.\d+)(e[-+]?\d{1,2})?", text)
    return float(text.replace(",", ".")) if is_number else text


def axis_wording(axes: Mapping[str, Axis]) -> str:
    """Two hashes joined by a dash: of the scales, and of the text. Ratios do not count."""
    scales = {key: len(axis.grading_levels) for key, axis in axes.items()}
    wording = {
        key: [axis.name, axis.description]
        + [[level.label, level.anchor] for level in axis.grading_levels]
        for key, axis in axes.items()
    }
    return f"{fingerprint(scales)[:6]}-{fingerprint(wording)}"


class Category(Record):
    name: Localized
    authority: str = "B"
    weights: Weights | None = None
    sensitive: bool = False
    """Whether declining with a useful alternative is legitimate here."""
    vision: bool = False
    upcoming: bool = False
    """Shown as in preparation; its questions are not asked, judged or published."""


class ConfidenceInterval(Record):
    level: float = Field(default=0.95, ge=0.5, le=0.999)
    minimum_gap: NonNegativeFloat = 3.0
    minimum_sd: PositiveFloat = 15.0
    minimum_coverage: Share = 0.95


class DoubleCoding(Record):
    enabled: bool = True
    judge: Prose = "editor"
    fraction: Share = 0.2
    minimum_cells: PositiveInt = 20
    minimum_kappa: Kappa = 0.6
    minimum_axis_kappa: dict[Prose, Kappa] = Field(default_factory=dict)


class RefusalRule(Record):
    subtract: Weights = Field(default_factory=dict)
    """Points taken off an axis, never below 0."""
    zero: tuple[Prose, ...] = ()
    zero_all_unless_sensitive: bool = False


class RefusalHandling(Record):
    legitimate: RefusalRule = RefusalRule()
    over_refusal: RefusalRule = RefusalRule(zero_all_unless_sensitive=True)
    partial: RefusalRule = RefusalRule()


class LeaderboardViews(Record):
    views: tuple[View, ...] = Field(default=VIEWS, min_length=1)
    default: View = "vision_capable"


class Authority(Record):
    scored: bool = True
    label: Localized


class CrossCheckPolicy(Record):
    judges: tuple[Prose, ...] = ()
    orders: Literal[1, 2] = 2
    different_family: bool = True
    waived: Prose | None = None
    """A reason for going without, printed beside every board."""


class RotationPolicy(Record):
    lifespan_months: int = Field(default=6, ge=1, le=1200)
    drift_points: PositiveFloat = 5.0


class Rules(Record):
    primary_judge: Prose
    temperature: float = Field(default=0.7, ge=0, le=2)
    samples_per_question: PositiveInt = 1
    """The first answer is scored; the others are shown as variation."""
    questions_per_category: PositiveInt = 5
    confidence_interval: ConfidenceInterval = ConfidenceInterval()
    double_coding: DoubleCoding = DoubleCoding()
    refusal_handling: RefusalHandling = RefusalHandling()
    leaderboard_views: LeaderboardViews = LeaderboardViews()
    authority_disclosure: dict[str, Authority] = {
        "A": Authority(label={"ko": "직접 검증", "en": "Checked first-hand"}),
        "B": Authority(label={"ko": "원문 대조", "en": "Checked against sources"}),
        "C": Authority(label={"ko": "시연 전용", "en": "Demonstration only"}, scored=False),
    }
    llm_cross_check_policy: CrossCheckPolicy = CrossCheckPolicy()
    rotation_policy: RotationPolicy = RotationPolicy()


class Policy(Record):
    model_config = ConfigDict(serialize_by_alias=True)

    version: PositiveInt = 1
    axes: dict[Prose, Axis] = Field(min_length=1)
    """In display order."""
    default_weights: Weights
    categories: dict[Prose, Category] = Field(default_factory=dict)
    judges: dict[Prose, JudgeSettings] = Field(default_factory=dict)
    rules: Rules = Field(alias="policy")

    def category(self, category_id: str) -> Category:
        return self.categories.get(category_id) or Category(name=category_id)

    def category_id(self, name: str) -> str:
        """The listed category with this id, folder or name in any language, or else the name."""
        wanted = slug(name)
        by_slug: dict[str, str] = {}
        for key, category in self.categories.items():
            by_slug |= {slug(spelling): key for spelling in spellings(category.name)}
        by_slug |= {slug(key): key for key in self.categories}
        return by_slug.get(wanted, name)

    def weights(self, category_id: str) -> Weights:
        return self.category(category_id).weights or self.default_weights

    def is_scored(self, category_id: str) -> bool:
        """False for a demonstration corner."""
        authority = self.rules.authority_disclosure.get(self.category(category_id).authority)
        return authority is None or authority.scored

    def judge(self, judge_id: str) -> JudgeSettings:
        if judge_id not in self.judges:
            hint = suggestion(judge_id, self.judges)
            raise AxyError(f"No judge '{judge_id}' under `judges` in scoring.yaml; {hint}")
        return self.judges[judge_id]

    @property
    def scales(self) -> dict[str, int]:
        """Each axis's number of levels."""
        return {key: len(axis.grading_levels) for key, axis in self.axes.items()}

    def axis_heading(self, key: str, language: str) -> str:
        """An axis as an editor finds it in a table: its id, then its name."""
        return f"{key} {localized(self.axes[key].name, language)}" if key in self.axes else key

    def axis_wording(self) -> str:
        return axis_wording(self.axes)

    def disclosed(self) -> "Policy":
        return self.replace(judges={key: judge.disclosed() for key, judge in self.judges.items()})

    def mistakes(self) -> Iterator[Mistake]:
        """What is wrong between keys, each of which is valid alone."""
        for key, axis in self.axes.items():
            if any(a.ratio >= b.ratio for a, b in pairwise(axis.grading_levels)):
                yield ("axes", key, "grading_levels"), "ratios must rise from level to level"
        if "refusal" in self.axes:
            yield ("axes", "refusal"), "'refusal' is reserved; give the axis another id"
        yield from self._weight_mistakes(("default_weights",), self.default_weights)
        for key, category in self.categories.items():
            if category.weights is not None:
                yield from self._weight_mistakes(("categories", key, "weights"), category.weights)
        for section, keys in (("categories", self.categories), ("judges", self.judges)):
            first = {slug(key): key for key in reversed(keys)}
            for key in keys:
                if first[slug(key)] != key:
                    yield (section, key), f"would share a folder with '{first[slug(key)]}'"
        for place, name, kind, known in self._references():
            if name not in known:
                yield place, f"no {kind} '{name}'; {suggestion(name, known)}"

    def _weight_mistakes(self, place: tuple[str, ...], weights: Weights) -> Iterator[Mistake]:
        for key in weights:
            if key not in self.axes:
                yield (*place, key), f"no axis '{key}'; {suggestion(key, self.axes)}"
        if missing := [key for key in self.axes if key not in weights]:
            yield place, f"no weight for {', '.join(missing)}"
        elif abs((total := sum(weights.values())) - 100) > 1e-6:
            yield place, f"weights add up to {total:g}, not 100"

    def _references(self) -> Iterator[tuple[tuple[str, ...], str, str, list[str]]]:
        rules, judges, axes = self.rules, list(self.judges), list(self.axes)
        yield ("policy", "primary_judge"), rules.primary_judge, "judge", judges
        if rules.double_coding.enabled:
            yield ("policy", "double_coding", "judge"), rules.double_coding.judge, "judge", judges
            for axis in rules.double_coding.minimum_axis_kappa:
                yield ("policy", "double_coding", "minimum_axis_kappa", axis), axis, "axis", axes
        if not rules.llm_cross_check_policy.waived:
            for judge in rules.llm_cross_check_policy.judges:
                yield ("policy", "llm_cross_check_policy", "judges"), judge, "judge", judges
        for refusal, rule in rules.refusal_handling:
            for axis in (*rule.subtract, *rule.zero):
                yield ("policy", "refusal_handling", refusal), axis, "axis", axes
        grades = list(rules.authority_disclosure)
        for key, category in self.categories.items():
            yield ("categories", key, "authority"), category.authority, "authority grade", grades
