"""A judge's report card: how it is set, and how it fared against labelled data."""

from collections.abc import Iterator
from typing import NamedTuple

from scorer.magazine.text import slug
from scorer.studies.records import Estimate, PairFigures, Study
from site_src.charts import plots
from site_src.charts.chart import Chart
from site_src.output import File
from site_src.pages.episode import Episode
from site_src.pages.judge_notes import is_current

_CHARTED = (
    "accuracy",
    "rounded_accuracy",
    "length_baseline",
    "decisive_agreement",
    "overall_agreement",
)


class Card(NamedTuple):
    study: Study
    is_current: bool
    """Whether it measured the judge as this episode sets it."""
    figures: list[Chart]


def pages(episode: Episode) -> Iterator[File]:
    for key, judge in episode.policy.judges.items():
        rubric = episode.manifest.rubrics.get(judge.rubric) if judge.kind != "manual" else None
        # The house judge is fitted again week after week; each episode shows its own fitting.
        studies = [
            study
            for study in episode.publication.studies
            if study.judge == key
            and ("house" not in study.settings or is_current(study, episode.manifest))
        ]
        cards = [
            Card(study, is_current(study, episode.manifest), list(_figures(episode, study, number)))
            for number, study in enumerate(studies, 1)
        ]
        yield episode.page(
            episode.urls.judge(key),
            "judge.html",
            key=key,
            judge=judge,
            rubric=None if judge.is_fitted else rubric,
            cards=sorted(cards, key=lambda card: not card.is_current),
        )
        for figure in (figure for card in cards for figure in card.figures):
            yield from figure.downloads(episode.theme, episode.notice)


def _figures(episode: Episode, study: Study, number: int) -> Iterator[Chart]:
    if study.house:
        return
    strings, cache = episode.theme.strings, episode.theme.cache
    address = f"{episode.urls.base}/figures/judge-{slug(study.judge)}-{number}"
    source = f"{study.data_set.name}, {episode.theme.date(study.date)}"
    if figures := study.figures:
        estimates = {strings.study_measures[name]: getattr(figures, name) for name in _CHARTED}
        title = strings.study_findings[_finding(figures)]
        subtitle = strings.study_pairs.format(pairs=figures.pairs, questions=figures.questions)
    else:
        estimates = {_label(episode, key): f.exact_agreement for key, f in study.labels.items()}
        title, subtitle = strings.study_labels_title, strings.study_labels_subtitle
    if dots := [_dot(name, estimate) for name, estimate in estimates.items() if estimate]:
        yield Chart(
            f"{address}-agreement",
            title,
            subtitle,
            strings.study_note,
            source,
            plots.intervals(cache, dots),
            ("measure", "percent", "low", "high"),
            [dot[:4] for dot in dots],
        )
    if total := sum(bar.count for bar in study.histogram):
        yield Chart(
            f"{address}-scores",
            strings.histogram_bunched if "scores_bunched" in study.caveats else strings.histogram,
            strings.histogram_subtitle.format(total),
            "",
            source,
            plots.histogram(cache, study.histogram),
            ("from", "to", "answers"),
            [(bar.low, bar.high, bar.count) for bar in study.histogram],
        )


def _finding(figures: PairFigures) -> str:
    """Beating the length baseline says nothing where that is itself worse than a coin toss."""
    if figures.accuracy.low <= 0.5:
        return "below_chance" if figures.accuracy.high < 0.5 else "chance"
    gain = figures.over_baseline
    return "above" if gain.low > 0 else "below" if gain.high < 0 else "level"


def _label(episode: Episode, key: str) -> str:
    axis = episode.policy.axes.get(key)
    if axis:
        return episode.theme.local(axis.name)
    return str(episode.theme.strings.refusal_classes) if key == "refusal" else key


def _dot(name: str, estimate: Estimate) -> plots.Dot:
    shares = (estimate.value, estimate.low, estimate.high)
    value, low, high = (round(min(max(share, 0), 1) * 100, 4) for share in shares)
    return plots.Dot(name, value, low, high)
