"""The features of labelled answers, kept in the user's cache so that no pass is run twice."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from scorer.errors import AxyError
from scorer.judges.case import Case
from scorer.magazine.connection import Judge
from scorer.magazine.files import write_whole
from scorer.magazine.text import fingerprint
from scorer.models.gguf import open_model
from scorer.models.gguf.files import cache_folder
from scorer.models.messages import Failure
from scorer.progress import notice, track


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
    cases: Sequence[Case], judge: Judge, root: Path, with_reference: bool
) -> Extraction:
    with open_model(judge, root) as model:
        from scorer.judges.fitted_features import PROMPT, extract, lead_in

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
