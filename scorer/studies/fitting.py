"""Fitting a judge to labels, and adding it to a magazine with its report card."""

import datetime
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from scorer.editorial.working_copy import WorkingCopy
from scorer.errors import AxyError
from scorer.judges.case import REFUSAL, Case, Judgement
from scorer.judges.head import Head, save_fitted
from scorer.judges.judge import settle
from scorer.magazine import paths
from scorer.magazine.connection import JudgeSettings
from scorer.magazine.folder import Magazine
from scorer.magazine.policy import Axis
from scorer.magazine.text import slug
from scorer.models.messages import Failure
from scorer.models.names import listed_judge, resolve_name
from scorer.studies import readouts, records, report_card
from scorer.studies.calibration import RECORDED
from scorer.studies.house import FittedHouse, HouseFitting
from scorer.studies.labels import Labelled, Labels, from_verdicts
from scorer.studies.pairs import TIE, VotedPair, distinct_cases, question_key, vote_by
from scorer.studies.readouts import Extraction, extract_features
from scorer.studies.records import Caveat, DataSet, LabelFigures, Study

FEWEST_LABELS, FEWEST_QUESTIONS = 50, 10
Settled = Mapping[Case, Case | Judgement | Failure]


@dataclass(frozen=True)
class Fitted:
    judge: JudgeSettings
    studies: list[Study]
    head: Head | None = None
    states: Extraction | None = None
    house: FittedHouse | None = None
    replaces: JudgeSettings | None = None


def fit_to_files(magazine: Magazine, labels: Labels, base: str, name: str) -> Fitted:
    _require_free(magazine, name)
    fitted = _fit_head(magazine, labels, _base_judge(magazine, base), name)
    return _save(magazine, name, fitted, labels.cases)


def fit_to_verdicts(
    magazine: Magazine,
    name: str,
    base: str | None,
    teacher: str | None,
    without: Sequence[str],
    described: Mapping[str, str | None],
) -> Fitted:
    """The house judge. With a `base` it takes a head's readings, unless the head alone is better.

    A judge that was fitted to verdicts before is replaced, and keeps its teacher by default.
    """
    listed = listed_judge(name, magazine.policy.judges)
    earlier = magazine.policy.judges[listed] if listed else None
    if listed and earlier and earlier.learnt_from and magazine.store.exists(paths.judge(listed)):
        name, teacher = listed, teacher or earlier.learnt_from
    else:
        _require_free(magazine, name)
    taught = from_verdicts(magazine, teacher, without, described)
    if taught.judge == name:
        raise AxyError(f"'{name}' cannot learn from itself; name another judge with --labels.")

    fitted = Fitted(JudgeSettings(kind="house"), studies=[])
    if base:
        # A head is published, so it reads private answers and does not learn from them.
        labels = Labels(answers=taught.public, answers_set=taught.data_set)
        private = [each.case for each in taught.answers.values() if each.case.private]
        fitted = _fit_head(magazine, labels, _base_judge(magazine, base), name, private)
    fitting = HouseFitting(magazine, taught, fitted.states)
    if (not base or fitting.is_possible) and (house := fitting.fit(name)).beats_head:
        studies = [house.study, *fitted.studies] if house.study else fitted.studies
        judge = fitted.judge.replace(house=house.house.digest)
        fitted = replace(fitted, judge=judge, studies=studies, house=house)

    # It shares its teacher's leanings, so it is of that family and does not cross-check it.
    family = fitted.judge.family or magazine.policy.judge(taught.judge).family or taught.judge
    judge = fitted.judge.replace(learnt_from=taught.judge, family=family)
    fitted = replace(fitted, judge=judge, replaces=earlier)
    return _save(magazine, name, fitted, [each.case for each in taught.public])


def _save(magazine: Magazine, name: str, fitted: Fitted, learnt: Sequence[Case]) -> Fitted:
    """What an earlier fitting stored is kept, since released episodes name it."""
    judge, store = fitted.judge.replace(fitted_on=_cells_among(magazine, learnt)), magazine.store
    studies = [study.replace(settings=judge.settings()) for study in fitted.studies]
    is_new = not fitted.replaces or fitted.replaces.settings() != judge.settings()
    with store.transaction():
        if fitted.head:
            save_fitted(store, fitted.head)
        if fitted.house:
            save_fitted(store, fitted.house.house)
            if fitted.house.private:
                magazine.keep_private_out_of_git()
                save_fitted(store, fitted.house.private, private=True)
        for study in studies:
            if is_new or not store.exists(study.file):
                records.save(magazine, study)
        magazine.add_judge(name, judge, again=bool(fitted.replaces))
    return replace(fitted, judge=magazine.policy.judge(name), studies=studies)


def _fit_head(
    magazine: Magazine,
    labels: Labels,
    judge: JudgeSettings,
    name: str,
    unlabelled: Sequence[Case] = (),
) -> Fitted:
    axes, given = magazine.policy.axes, labels.cases
    settled = {case: settle(case, axes) for case in (*given, *unlabelled)}
    cases = {case: shown for case, shown in settled.items() if isinstance(shown, Case)}
    _usable(labels, cases)
    with_reference = any(case.reference or case.facts for case in given)
    found = extract_features(list(cases.values()), judge, magazine.root, with_reference)
    cases = {case: shown for case, shown in cases.items() if shown in found.features}
    pairs, answers = _usable(labels, cases)

    head = Head(
        format=1,
        model_sha256=found.model_sha256,
        prompt=found.prompt,
        reads_reference=with_reference,
        questions=tuple(sorted({question_key(case) for case in given if case in cases})),
    )
    studies = []
    if labels.pairs_set:
        overall, votes = readouts.from_pairs(found, list(pairs.values()))
        head = head.replace(overall=overall)
        held_out = dict(zip(pairs, votes, strict=True))
        studies.append(_pairs_study(name, labels.pairs_set, labels.pairs, held_out, settled))
    if labels.answers_set:
        head, agreement = _with_answers(head, found, answers, axes)
        studies.append(_answers_study(name, labels.answers_set, agreement, len(answers)))
    return Fitted(judge.replace(head=head.digest), studies, head, found)


def _require_free(magazine: Magazine, name: str) -> None:
    if not name.strip() or slug(name) in {RECORDED, *map(slug, magazine.policy.judges)}:
        raise AxyError(f"'{name}' is taken; choose another --name, so that no verdict goes stale")


def _base_judge(magazine: Magazine, base: str) -> JudgeSettings:
    base, judge = resolve_name(base, magazine.root, magazine.policy.judges)
    if not judge.is_local:
        raise AxyError(f"'{base}' is not a local judge, and only those show their hidden states")
    plain = JudgeSettings()
    return judge.replace(rubric=plain.rubric, reading=plain.reading, house=None, learnt_from=None)


def _usable(
    labels: Labels, cases: Mapping[Case, Case]
) -> tuple[dict[int, VotedPair], list[Labelled]]:
    """Pairs by position, and answers, as the model is shown them. Too few are refused."""
    pairs = {
        position: replace(pair, a=cases[pair.a], b=cases[pair.b])
        for position, pair in enumerate(labels.pairs)
        if pair.a in cases and pair.b in cases
    }
    answers = [
        replace(each, case=cases[each.case]) for each in labels.answers if each.case in cases
    ]
    if labels.pairs_set:
        decided = {frozenset((p.a, p.b)): p.a for p in pairs.values() if p.vote != TIE}
        _require_enough(list(decided.values()), "distinct decided pairs")
    if labels.answers_set:
        _require_enough([each.case for each in answers], "labelled answers")
        varied = len({tuple(sorted(each.levels.items())) for each in answers}) > 1
        if not (varied or readouts.refusal_classes(answers)):
            raise AxyError(
                "Too few labels differ to learn anything: a head needs more than one level, "
                f"or {readouts.FEWEST_REFUSALS} refusals and as many answers that are not"
            )
    return pairs, answers


def _require_enough(cases: Sequence[Case], what: str) -> None:
    questions = len(set(map(question_key, cases)))
    if len(cases) < FEWEST_LABELS or questions < FEWEST_QUESTIONS:
        raise AxyError(
            f"Too few labels: {len(cases)} {what} on {questions} questions. A head needs at "
            f"least {FEWEST_LABELS} on {FEWEST_QUESTIONS} questions, and does better with hundreds."
        )


def _with_answers(
    head: Head, found: Extraction, answers: Sequence[Labelled], axes: Mapping[str, Axis]
) -> tuple[Head, dict[str, LabelFigures]]:
    scales = {key: len(axes[key].grading_levels) for key in axes if key in answers[0].levels}
    by_axis, agreement = {}, {}
    for key, scale in scales.items():
        by_axis[key], agreement[key] = readouts.from_levels(found, answers, key, scale)
    if classes := readouts.refusal_classes(answers):
        refusal, agreement[REFUSAL] = readouts.from_refusals(found, answers, classes)
        head = head.replace(refusal=refusal, refusal_classes=classes)
    return head.replace(axes=by_axis, scales=scales), agreement


def _held_out_study(name: str, data_set: DataSet) -> Study:
    today = datetime.date.today()
    return Study(
        judge=name, reading="head", method="cross_validated", data_set=data_set, date=today
    )


def _pairs_study(
    name: str,
    data_set: DataSet,
    pairs: Sequence[VotedPair],
    held_out: Mapping[int, float],
    settled: Settled,
) -> Study:
    def by_rule(pair: VotedPair) -> float | None:
        """An empty answer gets the lowest score without the head, as it does from any judge."""
        sides = settled[pair.a], settled[pair.b]
        empty = [isinstance(side, Judgement) for side in sides]
        unreadable = any(isinstance(side, Failure) for side in sides) or not any(empty)
        return None if unreadable else vote_by(*reversed(empty))

    votes = [held_out[i] if i in held_out else by_rule(pair) for i, pair in enumerate(pairs)]
    found = report_card.pair_figures(pairs, votes)
    caveats = chain(report_card.pair_caveats(found) if found else (), ["one_score_for_all_axes"])
    return _held_out_study(name, data_set).replace(
        figures=found, answers=len(distinct_cases(pairs)), caveats=tuple(caveats)
    )


def _answers_study(
    name: str, data_set: DataSet, agreement: dict[str, LabelFigures], answers: int
) -> Study:
    def caveats() -> Iterator[Caveat]:
        kappas = [(each.kappa, each.length_kappa) for each in agreement.values() if each.kappa]
        if answers < report_card.ENOUGH_PAIRS:
            yield "too_few_pairs"
        if any(kappa.low <= 0 for kappa, _ in kappas):
            yield "no_better_than_chance"
        if any(length and kappa.low <= length.value for kappa, length in kappas):
            yield "no_better_than_length"

    return _held_out_study(name, data_set).replace(
        labels=agreement, answers=answers, caveats=tuple(caveats())
    )


def _cells_among(magazine: Magazine, cases: Sequence[Case]) -> tuple[str, ...]:
    """The public cells whose answers were learnt from, whether by a verdict or from a file."""
    texts = {tuple(case.answer.split()) for case in cases}
    cells = (
        cell
        for cell in WorkingCopy(magazine, magazine.models).cells.values()
        if not cell.question.private
    )
    learnt = {cell.answer_hash for cell in cells if tuple(cell.answer.text.split()) in texts}
    return tuple(sorted(learnt))
