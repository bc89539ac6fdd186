"""Fitting the house judge to a magazine's verdicts, and measuring it on makers it has not met."""

import datetime
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from scorer import workers
from scorer.errors import AxyError
from scorer.judges.case import Axes, Case
from scorer.judges.house import House, Precedent, PrecedentList, graded_answers, question_hash
from scorer.judges.judge import settle
from scorer.judges.precedents import (
    FEWEST_FOR_WORKERS,
    FEWEST_PRECEDENTS,
    MOST_COMPARED,
    GradedAnswers,
    Learning,
)
from scorer.magazine.folder import Magazine
from scorer.magazine.records import REFUSALS, CellKey, Grade, Refusal
from scorer.magazine.text import fingerprint, slug
from scorer.stats import heads
from scorer.studies import house_card
from scorer.studies.house_card import Trial
from scorer.studies.labels import Taught
from scorer.studies.readouts import Extraction
from scorer.studies.records import Study

FEWEST_GRADES = 20
FEWEST_OF_A_CLASS = 3
FOLDS = 5


class Example(NamedTuple):
    """A graded answer, as the judge is shown it."""

    key: CellKey
    case: Case
    precedent: Precedent


Questions = Mapping[str, Sequence[Example]]


@dataclass(frozen=True)
class FittedHouse:
    house: House
    private: PrecedentList | None
    answers: int
    questions: int
    study: Study | None
    """Absent if no maker can be left out."""
    beats_head: bool
    """Whether it is at least as good as the head whose readings it takes, where there is one."""


class HouseFitting:
    def __init__(self, magazine: Magazine, taught: Taught, states: Extraction | None) -> None:
        """With `states`, a head on them reads each answer, and its levels join the features."""
        self.magazine, self.taught, self.states = magazine, taught, states
        self.axes = magazine.policy.axes
        self.examples = []
        for key, each in taught.answers.items():
            shown = settle(each.case, self.axes)
            if isinstance(shown, Case) and (not states or shown in states.features):
                precedent = Precedent(
                    model=key.model,
                    text=fingerprint(each.case.answer),
                    levels=tuple(each.levels[axis] for axis in self.axes),
                    refusal=each.refusal,
                )
                self.examples.append(Example(key, shown, precedent))
        shown_by_id = {example.key.question: example.case for example in self.examples}
        self._hashes = {key: question_hash(case) for key, case in shown_by_id.items()}

    @property
    def is_possible(self) -> bool:
        return bool(self._questions(self.examples))

    def fit(self, name: str) -> FittedHouse:
        if not self.is_possible:
            raise AxyError(
                f"Too few labels: the house judge needs {FEWEST_GRADES} graded answers, on "
                f"questions that have at least {FEWEST_PRECEDENTS} each. "
                f"'{self.taught.judge}' has graded {len(self.examples)} on "
                f"{len(self._hashes)} questions."
            )
        house, questions = self._learn(self.examples)
        hidden = {key: group for key, group in questions.items() if group[0].case.private}
        private = _listed(hidden) if hidden else None
        house = house.replace(
            public=_listed({key: group for key, group in questions.items() if key not in hidden}),
            private=private and private.digest,
        )
        counts = sum(map(len, questions.values())), len(questions)
        jobs = [partial(list[Trial], self._try(fold)) for fold in self._folds()]
        with workers.started(jobs, len(self.examples) >= FEWEST_FOR_WORKERS) as done:
            trials = [trial for fold in done for trial in fold]
        if not trials:
            return FittedHouse(house, private, *counts, None, beats_head=True)
        policy = self.magazine.policy
        figures = house_card.board_figures(policy, trials)
        study = Study(
            judge=name,
            reading="house",
            method="held_out_makers",
            # Each fitting keeps its own card, for the episodes that rest on it.
            data_set=self.taught.data_set.replace(contents=house.digest[:16]),
            date=datetime.date.today(),
            answers=len(trials),
            labels=house_card.label_figures(policy, trials),
            house=figures,
            caveats=tuple(house_card.caveats(figures, len(trials))),
        )
        return FittedHouse(house, private, *counts, study, house_card.beats_head(policy, trials))

    def _questions(self, examples: Sequence[Example]) -> Questions:
        """Those with enough precedents, or none if there are too few in all."""
        grouped = defaultdict(list)
        for example in examples:
            grouped[self._hashes[example.key.question]].append(example)
        enough = {key: group for key, group in grouped.items() if len(group) >= FEWEST_PRECEDENTS}
        for group in enough.values():
            if len(group) > MOST_COMPARED:
                group[:] = sorted(group, key=self._precedence)[:MOST_COMPARED]
        return enough if sum(map(len, enough.values())) >= FEWEST_GRADES else {}

    def _precedence(self, example: Example) -> tuple[bool, str]:
        """Active models first, and then by a lot that is the same for every question."""
        model = self.magazine.models[example.key.model]
        return not model.active, fingerprint(model.id)

    def _learn(self, examples: Sequence[Example]) -> tuple[House, Questions]:
        questions = self._questions(self._read(examples))
        counts = Counter(each.precedent.refusal for group in questions.values() for each in group)
        classes = tuple(name for name in REFUSALS[1:] if counts[name] >= FEWEST_OF_A_CLASS)
        graded = [_graded(self.axes, classes, group) for group in questions.values()]
        models = sorted({each.key.model for each in examples})
        house = House(
            format=1,
            axes=self.magazine.policy.axis_wording(),
            classes=classes,
            language=self.magazine.site.language,
            names={model: self.magazine.models[model].name for model in models},
            predictor=Learning(graded).predictor(list(self.magazine.policy.scales.values())),
            public=PrecedentList(),
        )
        return house, questions

    def _maker(self, example: Example) -> str:
        model = self.magazine.models[example.key.model]
        return slug(model.maker or model.family or model.id)

    def _folds(self) -> list[set[str]]:
        """The makers, dealt out in order of size."""
        makers = [maker for maker, _ in Counter(map(self._maker, self.examples)).most_common()]
        return [set(makers[start::FOLDS]) for start in range(min(FOLDS, len(makers)))]

    def _try(self, makers: set[str]) -> Iterator[Trial]:
        """Grade these makers' public answers with a judge that is fitted on all the others'."""
        known = [each for each in self.examples if self._maker(each) not in makers]
        new = [e for e in self.examples if self._maker(e) in makers and not e.case.private]
        if not (new and self._questions(known)):
            return
        house, questions = self._learn(known)
        tried = defaultdict(list)
        for example in self._read(known, new):
            tried[self._hashes[example.key.question]].append(example)
        for key in sorted(tried.keys() & questions.keys()):
            precedents = [each.precedent for each in questions[key]]
            own = _graded(self.axes, (), tried[key])
            graded = _graded(self.axes, house.classes, questions[key])
            given = house.judgements(self.axes, precedents, graded, own.cases, own.readings)
            usual = np.mean([each.levels for each in precedents], axis=0)
            for example, judgement in zip(tried[key], given, strict=True):
                yield Trial(
                    example.key,
                    self._maker(example),
                    self.magazine.questions[example.key.question].category,
                    recorded=self._grade(example.precedent.levels, example.precedent.refusal),
                    judged=judgement.grade,
                    by_question=self._grade(usual),
                    by_head=self._grade(example.precedent.readings) if self.states else None,
                )

    def _grade(self, levels: Sequence[float], refusal: Refusal = "none") -> Grade:
        nearest = (int(level + 0.5) for level in levels)
        return Grade(levels=dict(zip(self.axes, nearest, strict=True)), refusal=refusal)

    def _read(self, known: Sequence[Example], new: Sequence[Example] = ()) -> Sequence[Example]:
        """The new examples, or else the known, read by a head that never met their model."""
        if not self.states:
            return new or known
        views = self.states.views([each.case for each in known])
        levels = np.array([each.precedent.levels for each in known], float)
        models = np.array([each.key.model for each in known])
        if new:
            read = heads.fit_levels(views, levels, models)(self.states.views([e.case for e in new]))
        else:
            read = heads.cross_validate(heads.fit_levels, views, levels, models)
        read = read.clip(1, list(self.magazine.policy.scales.values())).round(4)
        return [
            each._replace(precedent=each.precedent.replace(readings=tuple(row)))
            for each, row in zip(new or known, read.tolist(), strict=True)
        ]


def _graded(axes: Axes, classes: Sequence[Refusal], examples: Sequence[Example]) -> GradedAnswers:
    precedents, cases = [each.precedent for each in examples], [each.case for each in examples]
    return graded_answers(axes, classes, precedents, cases)


def _listed(questions: Questions) -> PrecedentList:
    precedents = {key: tuple(each.precedent for each in group) for key, group in questions.items()}
    return PrecedentList(by_question=precedents)
