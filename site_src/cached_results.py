"""Results that keep each model's part in the cache, so that its records need no reading."""

from dataclasses import astuple, replace
from functools import cache, cached_property, partial
from typing import Any

from scorer.magazine.records import CellKey
from scorer.magazine.snapshot import Snapshot
from scorer.results.points import AxisPoints, CellResult
from scorer.results.summary import Results, TemperatureException
from site_src.cache import Cache

# A model's cells, its temperature exceptions, and whether it is a specimen, as plain values.
Part = tuple[list[Any], list[Any], bool]


class CachedResults(Results):
    def __init__(self, store: Cache, snapshot: Snapshot) -> None:
        super().__init__(snapshot)
        self._store = store

    @cached_property
    def cells(self) -> dict[CellKey, CellResult]:
        result = cache(_from_plain)
        return {
            CellKey(model, question): result(cells[position])
            for position, question in enumerate(self.snapshot.questions)
            for model, (cells, _, _) in self._parts.items()
        }

    @cached_property
    def temperature_exceptions(self) -> dict[str, list[TemperatureException]]:
        return {
            model: [TemperatureException(*exception) for exception in exceptions]
            for model, (_, exceptions, _) in self._parts.items()
            if exceptions
        }

    @cached_property
    def specimens(self) -> set[str]:
        return {model for model, (_, _, is_specimen) in self._parts.items() if is_specimen}

    @cached_property
    def _parts(self) -> dict[str, Part]:
        manifest, store = self.snapshot.manifest, self._store
        shared = store.name((manifest.policy, [question.digest for question in manifest.questions]))
        keys = {}
        for model in manifest.models:
            places = [f"{model.id}/{question}" for question in self.snapshot.questions]
            records = [*map(manifest.answers.get, places), *map(manifest.verdicts.get, places)]
            overrides = [override for override in manifest.overrides if override.model == model.id]
            keys[model.id] = f"{shared}{model.digest}{overrides}{''.join(map(str, records))}"
        missing = {model for model, key in keys.items() if not store.holds(key)}
        together = Results(_only(self.snapshot, missing))

        def part(model: str) -> Part:
            # A damaged entry turns out to be missing only now.
            results = together if model in missing else Results(_only(self.snapshot, {model}))
            cells = [results.cells[CellKey(model, q)] for q in self.snapshot.questions]
            exceptions = results.temperature_exceptions.get(model, [])
            return [*map(_to_plain, cells)], [*map(astuple, exceptions)], model in results.specimens

        return {model: store.get(key, partial(part, model)) for model, key in keys.items()}


def _only(snapshot: Snapshot, models: set[str]) -> Snapshot:
    """As much of a snapshot as these models' cells follow from."""
    kept = tuple(model for model in snapshot.manifest.models if model.id in models)
    keys = [CellKey(model.id, question) for model in kept for question in snapshot.questions]
    return replace(
        snapshot,
        manifest=snapshot.manifest.replace(models=kept),
        answers={key: answer for key in keys if (answer := snapshot.answers.get(key))},
        verdicts={key: verdict for key in keys if (verdict := snapshot.verdicts.get(key))},
    )


def _to_plain(cell: CellResult) -> tuple[Any, ...]:
    return cell.state, cell.points, tuple(map(tuple, cell.axes)), cell.refusal, cell.reason


def _from_plain(plain: tuple[Any, ...]) -> CellResult:
    cell = CellResult(*plain)
    return cell._replace(axes=tuple(map(AxisPoints._make, cell.axes)))
