"""The house judge: it grades an answer by its figures and by the magazine's own precedents."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Literal

import numpy as np
from pydantic import Field, PositiveInt

from scorer.errors import AxyError
from scorer.figures import Figure, FigureMatch, texts_of
from scorer.judges.answer_features import AnswerFeatures, declines
from scorer.judges.case import REFUSAL, Axes, Case, Judgement
from scorer.judges.head import HeadJudge, load_fitted, refusal_shares
from scorer.judges.judge import Cases, Graded, Judge
from scorer.judges.precedents import (
    FEWEST_PRECEDENTS,
    GradedAnswers,
    Predictor,
    nearest,
)
from scorer.magazine import paths
from scorer.magazine.base import Digest, Record, Slug
from scorer.magazine.policy import axis_wording
from scorer.magazine.records import REFUSALS, Answer, Grade, Refusal
from scorer.magazine.store import Store
from scorer.magazine.text import fingerprint, localized, sha256
from scorer.models.messages import Failure
from scorer.models.runner import DRY_RUN, Runner
from scorer.rounding import half_up
from scorer.stats.grouped_regression import Matrix
from scorer.thinking import split_thinking

TOO_FEW = Failure(
    f"fewer than {FEWEST_PRECEDENTS} precedents; grade answers to this question, then fit again"
)
GONE = Failure("an answer that the judge learnt from is no longer on file; fit it again")
MOST_FIGURES_NAMED = 8
UNLIKE = 0.1
"""A similarity that unrelated texts may have by chance."""
_WORDING = {
    "en": {
        "found": "Figures of the reference found: {}.",
        "missed": "Figures missed: {}.",
        "others": "Other figures: {}.",
        "more": "and {} more",
        "nearest": "Nearest graded answers: {}.",
        "precedent": "{name} ({similarity} alike; {levels})",
        "altered": "It follows {}'s answer closely, but not in its figures.",
        "padding": "{} of it was not counted, as repeats, asides or bare lists of figures.",
    },
    "ko": {
        "found": "기준 답안과 일치하는 수치: {}.",
        "missed": "빠진 수치: {}.",
        "others": "그 밖의 수치: {}.",
        "more": "외 {}개",
        "nearest": "가장 비슷한 채점 선례: {}.",
        "precedent": "{name}(유사도 {similarity}, {levels})",
        "altered": "{}의 답과 문장은 비슷하지만 수치가 다릅니다.",
        "padding": "반복, 주제와 무관한 문장, 수치 나열로 보아 답의 {}는 셈하지 않았습니다.",
    },
}


class Precedent(Record):
    model: Slug
    text: str
    """A hash, by which the text is found among the model's answers."""
    levels: tuple[PositiveInt, ...]
    refusal: Refusal = "none"
    readings: tuple[float, ...] = ()


class PrecedentList(Record):
    by_question: dict[str, tuple[Precedent, ...]] = Field(default_factory=dict)
    """Under `question_hash`."""


class House(Record):
    """All that a house judge's verdicts depend on, as numbers and hashes."""

    format: Literal[1]
    axes: str
    """`axis_wording` of the axes under which its precedents were graded."""
    classes: tuple[Refusal, ...] = ()
    """The refusal classes that it has learnt, besides `none`."""
    language: Literal["ko", "en"]
    names: dict[str, str]
    """Of the precedents' models, for its reasons alone."""
    predictor: Predictor
    public: PrecedentList
    private: Digest | None = None
    """The digest of the list for private questions, which lies under private/."""

    def judgements(
        self,
        axes: Axes,
        precedents: Sequence[Precedent],
        graded: GradedAnswers,
        cases: Sequence[Case],
        readings: Matrix,
    ) -> Iterator[Judgement]:
        """Of answers to one question."""
        grades, chances, classes, features = self.predictor.predict(graded, cases, readings)
        levels = (np.rint(grades * _steps(axes)).astype(int) + 1).tolist()
        shares = dict(zip(axes, chances, strict=True))
        ratios = np.column_stack(
            [shares[key] @ [each.ratio for each in axes[key].grading_levels] for key in axes]
        ).tolist()
        if self.classes:
            # Nonsense is as short as a refusal, but is unlike any precedent and declines nothing.
            credible = (features.similarity.max(axis=1) > UNLIKE) | list(map(declines, cases))
            learnt = classes * np.where(credible, 1, 0.25)[:, None]
            weights = np.column_stack([np.maximum(1 - learnt.sum(axis=1), 0), learnt])
            shares[REFUSAL] = refusal_shares(["none", *self.classes], weights, cases[0].sensitive)
        listed = {key: probabilities.round(4).tolist() for key, probabilities in shares.items()}
        for at in range(len(cases)):
            distributions = {key: rows[at] for key, rows in listed.items()}
            grade = Grade(
                levels=dict(zip(axes, levels[at], strict=True)),
                refusal=REFUSALS[np.argmax(distributions.get(REFUSAL, 0))],
                reason=" ".join(self._reason(axes, precedents, features, at)),
                distributions=distributions,
            )
            yield Judgement(grade, dict(zip(axes, ratios[at], strict=True)))

    def _reason(
        self, axes: Axes, precedents: Sequence[Precedent], features: AnswerFeatures, at: int
    ) -> Iterator[str]:
        say, similarity = _WORDING[self.language], features.similarity[at]
        near = [(precedents[p], similarity[p]) for p in nearest(similarity)]
        yield from self._figures(features.figures[at])
        yield say["nearest"].format(", ".join(self._cite(axes, *each) for each in near))
        if features.altered[at] > 0.1:
            yield say["altered"].format(self.names[near[0][0].model])
        if (padding := -features.merits[at, 1:].sum()) > 0.25:
            yield say["padding"].format(half_up(padding, ".0%"))

    def _figures(self, match: FigureMatch) -> Iterator[str]:
        say = _WORDING[self.language]
        named: dict[str, Sequence[Figure]] = match._asdict()
        named["others"] = [figure for figure in match.others if figure.kind != "number"]
        for kind, figures in named.items():
            if texts := texts_of(figures):
                rest = len(texts) - MOST_FIGURES_NAMED
                more = f" {say['more'].format(rest)}" if rest > 0 else ""
                yield say[kind].format(", ".join(texts[:MOST_FIGURES_NAMED]) + more)

    def _cite(self, axes: Axes, precedent: Precedent, similarity: float) -> str:
        levels = (
            localized(axis.grading_levels[level - 1].label, self.language)
            for axis, level in zip(axes.values(), precedent.levels, strict=True)
        )
        return _WORDING[self.language]["precedent"].format(
            name=self.names[precedent.model],
            similarity=half_up(similarity, ".0%"),
            levels=" · ".join(levels),
        )


def question_hash(case: Case) -> str:
    """Of all that a grader is shown besides the answers. A private twin has its own precedents."""
    images = [sha256(data) for _, data in case.images]
    earlier = [turn.question.strip() for turn in case.earlier]
    marking = case.reference.strip(), case.facts
    return fingerprint(earlier, case.question.strip(), images, marking, case.private)


def graded_answers(
    axes: Axes, classes: Sequence[Refusal], precedents: Sequence[Precedent], cases: Sequence[Case]
) -> GradedAnswers:
    return GradedAnswers(
        cases,
        [each.model for each in precedents],
        grades=(np.array([each.levels for each in precedents]) - 1) / _steps(axes),
        classes=np.array(
            [[each.refusal == name for name in classes] for each in precedents], float
        ),
        readings=np.array([each.readings for each in precedents]),
    )


def _steps(axes: Axes) -> list[int]:
    return [len(axis.grading_levels) - 1 for axis in axes.values()]


class HouseJudge(Judge):
    """If its settings have a `head`, that reads each answer first, and grades where it cannot."""

    reading = "house"

    @cached_property
    def house(self) -> House:
        return load_fitted(House, self.settings.house or "", self.root)

    @cached_property
    def _head(self) -> HeadJudge | None:
        return HeadJudge(self.settings, self.axes, self.root) if self.settings.head else None

    @cached_property
    def _precedents(self) -> dict[str, tuple[Precedent, ...]]:
        """private/ may be absent, and then so are the questions that need its precedents."""
        found, private = self.house.public.by_question, self.house.private
        if private and (self.root / paths.fitted(paths.PRIVATE, private)).exists():
            return found | load_fitted(PrecedentList, private, self.root, private=True).by_question
        return found

    @cached_property
    def _texts(self) -> dict[str, str]:
        models = {each.model for listed in self._precedents.values() for each in listed}
        names = [paths.answers(area, model) for area in paths.AREAS for model in sorted(models)]
        answers = (a for name in names for a in Store(self.root).read_lines(name, Answer))
        return {fingerprint(answer.text): answer.text for answer in answers}

    def check(self) -> None:
        if self.house.axes != axis_wording(self.axes):
            raise AxyError("This judge was fitted under other axes or levels; run `axy fit` again.")

    def _grade(self, cases: Cases, runner: Runner) -> Graded:
        self.check()
        if self._head:
            return self._with_head(self._head, cases, runner)
        return self._alone(cases, runner)

    def _alone(self, cases: Cases, runner: Runner) -> Graded:
        if runner.dry_run:
            yield from ((index, DRY_RUN) for index in cases)
            return
        by_question: dict[Case, dict[int, Case]] = defaultdict(dict)
        for index, case in cases.items():
            earlier = tuple(turn._replace(answer="") for turn in case.earlier)
            by_question[replace(case, answer="", earlier=earlier)][index] = case
        for group in by_question.values():
            outcomes = self._outcomes(list(group.values()), np.empty((len(group), 0)))
            for index, outcome in zip(group, outcomes, strict=True):
                if isinstance(outcome, Failure):
                    runner.receipt.note(self.settings, outcome)
                yield index, outcome

    def _with_head(self, head: HeadJudge, cases: Cases, runner: Runner) -> Graded:
        for index, read in head._grade(cases, runner):
            if isinstance(read, Judgement):
                [outcome] = self._outcomes([cases[index]], readings_of(read, self.axes)[None])
                if isinstance(outcome, Judgement):
                    read = replace(outcome, provenance=read.provenance, usage=read.usage)
            yield index, read

    def _outcomes(self, cases: Sequence[Case], readings: Matrix) -> Sequence[Judgement | Failure]:
        precedents = self._precedents.get(question_hash(cases[0]))
        if not precedents:
            return [TOO_FEW] * len(cases)
        if any(each.text not in self._texts for each in precedents):
            return [GONE] * len(cases)
        texts = (split_thinking(self._texts[each.text])[0] for each in precedents)
        known = [replace(cases[0], answer=text) for text in texts]
        graded = graded_answers(self.axes, self.house.classes, precedents, known)
        return list(self.house.judgements(self.axes, precedents, graded, cases, readings))


def readings_of(judgement: Judgement, axes: Axes) -> Matrix:
    """A head's verdict as features: its mean level on each axis."""
    distributions = (judgement.grade.distributions[key] for key in axes)
    return np.array([np.dot(shares, range(1, len(shares) + 1)) for shares in distributions])
