"""What a magazine keeps of a study: aggregates only, with no outside text and no local path."""

import datetime
from typing import Annotated, Literal

from pydantic import Field, JsonValue, NonNegativeFloat, NonNegativeInt, PlainSerializer

from scorer.magazine import paths
from scorer.magazine.base import Record
from scorer.magazine.connection import JudgeSettings, withhold
from scorer.magazine.folder import Magazine
from scorer.magazine.text import fingerprint

Labeller = Literal["people", "model", "construction", "unknown"]
Caveat = Literal[
    "too_few_pairs",
    "no_better_than_chance",
    "no_better_than_length",
    "scores_bunched",
    "many_ties",
    "unreadable_verdicts",
    "prefers_long",
    "seen_in_fitting",
    "one_score_for_all_axes",
    "few_makers",
    "no_better_than_question_mean",
]
CAVEATS: dict[Caveat, str] = {
    "too_few_pairs": "The sample is too small to tell a good judge from a poor one.",
    "no_better_than_chance": "Not shown to be better than a coin toss.",
    "no_better_than_length": "Not shown to be better than judging by length alone.",
    "scores_bunched": "The scores bunch up in a narrow part of the scale.",
    "many_ties": "The judge tied over a quarter of the pairs.",
    "unreadable_verdicts": "Some verdicts failed or could not be read; their pairs are left out.",
    "prefers_long": "The judge picks the longer answer more often than the labels do.",
    "seen_in_fitting": "The judge was fitted on some of these questions, which flatters it.",
    "one_score_for_all_axes": "Fitted on pairs: it gives one relative score, on every axis alike.",
    "few_makers": "Too few makers could be left out to tell how it fares on a new one.",
    "no_better_than_question_mean": "Not shown to be better than giving each question's mean.",
}


class Estimate(Record):
    """A figure with its 95% interval, clustered by question."""

    value: float
    low: float
    high: float


class DataSet(Record):
    name: str
    labelled_by: Labeller = "unknown"
    """`construction` means that one answer of each pair was made worse on purpose."""
    language: str = "und"
    """An ISO 639 code; `und` when it is not known."""
    credit: str = ""
    contents: str = ""
    """A hash of all its labelled items, in any order."""


class PairFigures(Record):
    """Among the pairs that the labels decided and the judge gave verdicts on."""

    pairs: NonNegativeInt
    questions: NonNegativeInt
    judge_decided: NonNegativeInt
    agreed: NonNegativeInt
    decisive_agreement: Estimate | None = None
    """Of the pairs that the judge decided too; absent if it tied them all."""
    overall_agreement: Estimate
    """A judge's tie is a miss."""
    accuracy: Estimate
    """A judge's tie is a half."""
    tie_rate: Estimate
    rounded_accuracy: Estimate | None = None
    """The accuracy that is left once each axis is rounded to a level, as it is on a board."""
    length_baseline: Estimate
    """The accuracy of 'the longer answer wins' on the same pairs."""
    over_baseline: Estimate
    """Accuracy less the baseline, paired."""
    length_bias: Estimate | None = None
    """How much more often than the labels the judge picks the longer answer."""


class LabelFigures(Record):
    """Agreement with single answers' labels on one axis, or on refusal classes."""

    answers: NonNegativeInt
    questions: NonNegativeInt
    kappa: Estimate | None = None
    """Quadratic-weighted for an axis and unweighted for refusals; absent where undefined."""
    exact_agreement: Estimate
    length_kappa: Estimate | None = None
    """What a head that sees only the answer's length reaches."""
    recorded_kappa: Estimate | None = None
    """What another judge's labels, recorded in the same file, reach."""
    question_mean_kappa: Estimate | None = None
    """What a judge that knows only each question's mean reaches."""


class BoardFigures(Record):
    """How near some grades come to the recorded ones."""

    kappa: Estimate | None = None
    """Quadratic-weighted, and pooled over the axes."""
    score_error: NonNegativeFloat
    """How many points a model's score is off, on average."""


class HouseFigures(Record):
    """On public answers, each graded by a judge that had learnt nothing from its maker."""

    makers: NonNegativeInt
    models: NonNegativeInt
    judge: BoardFigures
    question_mean: BoardFigures
    """Of a judge that gives each question's mean without reading the answer."""
    regraded: BoardFigures
    """Once the least certain half of the judge's grades are replaced by the recorded ones."""


class Bin(Record):
    low: float
    high: float
    count: NonNegativeInt


def _disclosed(settings: dict[str, JsonValue]) -> dict[str, JsonValue]:
    parameters = settings.get("parameters")
    return settings | ({"parameters": withhold(parameters)} if isinstance(parameters, dict) else {})


class Study(Record):
    """One judge, as it was set, on one data set."""

    judge: str
    settings: Annotated[dict[str, JsonValue], PlainSerializer(_disclosed)] = Field(
        default_factory=dict
    )
    """`JudgeSettings.settings()` for this row."""
    rubric: str | None = None
    rubric_hash: str | None = None
    axes_hash: str | None = None
    """`Policy.axis_wording()`, where a rubric showed the judge the axes."""
    reading: Literal["logits", "generate", "head", "house", "recorded"]
    method: Literal["measured", "cross_validated", "held_out_makers"] = "measured"
    """The last two come from `fit`, on questions or makers held out of its own labels."""
    data_set: DataSet
    date: datetime.date
    sampled_from: NonNegativeInt | None = None
    """The number of decided pairs in the file, where a seeded sample was judged."""
    figures: PairFigures | None = None
    labels: dict[str, LabelFigures] = Field(default_factory=dict)
    """By axis id, and under `refusal`."""
    house: HouseFigures | None = None
    histogram: tuple[Bin, ...] = ()
    """The scores of distinct answers: from 0 to 100, or on a recorded judge's own scale."""
    answers: NonNegativeInt = 0
    unreadable: NonNegativeInt = 0
    """Answers whose verdict failed or could not be read; for a recorded judge, pairs."""
    cost: NonNegativeFloat | None = None
    """US dollars for all the answers."""
    seconds_per_answer: NonNegativeFloat | None = None
    caveats: tuple[Caveat, ...] = ()

    @property
    def above_chance(self) -> float:
        """Its weakest result on one scale for pairs and labels: 0 is chance, and 1 is perfect."""
        if self.figures:
            return 2 * self.figures.accuracy.value - 1
        return min((f.kappa.value for f in self.labels.values() if f.kappa), default=1.0)

    def measures(
        self,
        judge: JudgeSettings,
        rubric_source: str | None = None,
        axis_wording: str | None = None,
    ) -> bool:
        """Whether this measured the judge as it is now set, under this rubric and these axes."""
        if axis_wording and self.axes_hash not in (None, axis_wording):
            return False
        if self.reading == "recorded" or judge.kind == "manual":
            return False
        same_text = judge.is_fitted or rubric_source is None
        same_text = same_text or self.rubric_hash == fingerprint(rubric_source)
        return _disclosed(self.settings) == _disclosed(judge.settings()) and bool(same_text)

    @property
    def id(self) -> str:
        """What pages call it."""
        return self.digest[:12]

    @property
    def title(self) -> str:
        return f"{self.judge} ({self.rubric}, {self.reading})" if self.rubric else self.judge

    @property
    def file(self) -> str:
        """One file for each row and data set, so that measuring again replaces it."""
        kind = self.reading if self.method == "measured" else "held-out"
        name = " ".join(filter(None, [self.rubric, kind, self.data_set.contents[:8]]))
        return paths.study(self.judge, name)


def load(magazine: Magazine) -> list[Study]:
    return magazine.store.read_lines(paths.study("*", "*"), Study)


def save(magazine: Magazine, study: Study) -> None:
    """Keep a study, unless a larger sample of the same one is kept already."""
    for kept in magazine.store.read_lines(study.file, Study):
        basis = {"settings", "rubric_hash", "axes_hash"}
        same = kept.model_dump(include=basis) == study.model_dump(include=basis)
        if same and kept.answers > study.answers:
            return
    magazine.store.write(study.file, study.line() + b"\n")
