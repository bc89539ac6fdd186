"""Fitting each part of a head to a model's states, with its agreement on held-out questions."""

import io
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from scorer.errors import AxyError
from scorer.judges.case import Case
from scorer.judges.head import Readout
from scorer.magazine.connection import JudgeSettings
from scorer.magazine.files import write_whole
from scorer.magazine.records import REFUSALS, Refusal
from scorer.magazine.text import fingerprint
from scorer.models.gguf import open_model
from scorer.models.gguf.files import cache_folder
from scorer.models.messages import Failure
from scorer.progress import notice, track
from scorer.stats import heads
from scorer.studies.labels import Labelled
from scorer.studies.pairs import VotedPair, distinct_cases, question_key, vote_by
from scorer.studies.records import LabelFigures
from scorer.studies.report_card import (
    Codes,
    KappaOf,
    class_kappa,
    kappa_estimate,
    label_agreement,
    level_kappa,
)

FEWEST_REFUSALS = 10


@dataclass(frozen=True)
class Extraction:
    model_sha256: str
    prompt: str
    layers: int
    depths: list[int]
    features: dict[Case, NDArray[np.float32]]
    """By depth, for each case that the model could read."""

    def views(self, cases: Sequence[Case]) -> list[NDArray[np.float32]]:
        return list(np.stack([self.features[case] for case in cases], axis=1))


def candidate_depths(layers: int) -> list[int]:
    """Up to halfway: any deeper would cost the judge its speed."""
    return sorted({max(1, layers * tenths // 10) for tenths in (3, 4, 5)})


def extract_features(
    cases: Sequence[Case], judge: JudgeSettings, root: Path, with_reference: bool
) -> Extraction:
    with open_model(judge, root) as model:
        from scorer.judges.hidden_states import PROMPT, extract, lead_in

        if (layers := model.weights.layers) < 2:
            raise AxyError(f"{judge.model} has a single layer, so it has no state halfway up")
        depths = candidate_depths(layers)
        setting = fingerprint(model.source.sha256, model.provenance["layout"], PROMPT, depths)
        folder = cache_folder().with_name("states") / setting
        paths = {
            case: folder / f"{fingerprint(lead_in(case, with_reference), case.answer)}.npy"
            for case in cases
        }
        todo = [case for case, path in paths.items() if not path.exists()]
        passes = extract(model, todo, depths, with_reference)
        failures = []
        for index, found in track(passes, len(todo), "Reading states"):
            if isinstance(found, Failure):
                failures.append(found)
            else:
                np.save(data := io.BytesIO(), found.by_depth)
                write_whole(paths[todo[index]], data.getvalue())
        if failures:
            notice(f"Left out {len(failures):,} answers. The first: {failures[0]}")
        features = {case: np.load(path) for case, path in paths.items() if path.exists()}
        return Extraction(model.source.sha256, PROMPT, layers, depths, features)


def from_pairs(found: Extraction, pairs: Sequence[VotedPair]) -> tuple[Readout, list[float]]:
    """The readout, and its held-out vote on each pair. People's ties teach it too.

    Votes give a score no origin or unit, so the answers that it learnt from are given a mean
    of 0 and a standard deviation of 1. As log odds, that leaves room for better and worse ones.
    """
    sides = found.views([pair.a for pair in pairs]), found.views([pair.b for pair in pairs])
    differences = [a - b for a, b in zip(*sides, strict=True)]
    margins = np.array([[2 * pair.vote - 1] for pair in pairs])
    questions = _questions([pair.a for pair in pairs])
    held_out = heads.cross_validate(heads.fit_ranking, differences, margins, questions)
    linear = heads.fit_ranking(differences, margins, questions)
    scores = linear(found.views(distinct_cases(pairs)))
    unit = 1 / max(float(scores.std()), 1e-9)
    linear = linear.then(np.array([[unit]]), -unit * scores.mean(0))
    return _readout(linear, found), [vote_by(margin, 0) for margin in held_out[:, 0]]


def from_levels(
    found: Extraction, answers: Sequence[Labelled], axis: str, scale: int
) -> tuple[Readout, LabelFigures]:
    levels = np.array([each.levels[axis] for each in answers])

    def nearest(predictions: heads.Matrix) -> Codes:
        return np.asarray(predictions[:, 0].clip(1, scale) + 0.5, np.int64)

    kappa = partial(level_kappa, scales=[scale])
    return _fit(found, answers, heads.fit_levels, levels[:, None] * 1.0, nearest, kappa)


def refusal_classes(answers: Sequence[Labelled]) -> tuple[Refusal, ...]:
    """The classes that occur, or none unless both refusals and attempts are common enough."""
    counts = Counter(each.refusal for each in answers)
    enough = min(counts["none"], len(answers) - counts["none"]) >= FEWEST_REFUSALS
    return tuple(name for name in REFUSALS if counts[name] and enough)


def from_refusals(
    found: Extraction, answers: Sequence[Labelled], classes: Sequence[Refusal]
) -> tuple[Readout, LabelFigures]:
    one_hot = np.array([[each.refusal == name for name in classes] for each in answers], float)
    readout, figures = _fit(
        found, answers, heads.fit_classes, one_hot, lambda logits: logits.argmax(1), class_kappa
    )
    if rivalled := [each for each in answers if each.recorded]:
        labels = np.array([(each.refusal, each.recorded) for each in rivalled])
        questions = _questions([each.case for each in rivalled])
        rival = kappa_estimate(class_kappa, labels[:, 0], labels[:, 1], questions)
        figures = figures.replace(recorded_kappa=rival)
    return readout, figures


def _fit(
    found: Extraction,
    answers: Sequence[Labelled],
    learn: heads.Learner,
    targets: heads.Matrix,
    decide: Callable[[heads.Matrix], Codes],
    kappa: KappaOf,
) -> tuple[Readout, LabelFigures]:
    """A readout for single answers' labels, beside the same learner given only their lengths."""
    cases = [each.case for each in answers]
    views, questions, labels = found.views(cases), _questions(cases), decide(targets)
    lengths = np.log([[len(case.answer)] for case in cases])
    by_length = [np.hstack([lengths, (lengths - lengths.mean()) ** 2])]
    held_out, baseline = (
        decide(heads.cross_validate(learn, given, targets, questions))
        for given in (views, by_length)
    )
    figures = label_agreement(
        labels == held_out,
        questions,
        kappa=kappa_estimate(kappa, labels, held_out, questions),
        length_kappa=kappa_estimate(kappa, labels, baseline, questions),
    )
    return _readout(learn(views, targets, questions), found), figures


def _questions(cases: Sequence[Case]) -> NDArray[np.str_]:
    return np.array([question_key(case) for case in cases])


def _readout(linear: heads.Linear, found: Extraction) -> Readout:
    return Readout(
        depth=found.depths[linear.view],
        penalty=linear.penalty,
        weights=tuple(tuple(float(f"{w:.6g}") for w in row) for row in linear.weights.T),
        bias=tuple(linear.bias.tolist()),
    )
