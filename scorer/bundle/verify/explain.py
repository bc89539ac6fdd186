"""One cell's arithmetic, from levels to points."""

from typing import Any

from scorer.bundle.publication import Publication, snapshot_id
from scorer.errors import AxyError
from scorer.magazine.documents import find_model
from scorer.magazine.records import CellKey
from scorer.magazine.text import localized, slug, suggestion
from scorer.results.points import DECIMALS
from scorer.results.summary import Results

_STATES = {
    "unscored": "Unscored: {reason}. It counts neither as a zero nor in the mean.",
    "not_applicable": "N/A: the question needs vision, which this model lacks.",
    "demonstration": "A demonstration corner, which has no scores.",
}


def explain(publication: Publication, model: str, question: str) -> dict[str, Any]:
    """The cell as it stands in the newest episode that has it."""
    episodes = list(publication.episodes.values())
    models = {key: m for results in episodes for key, m in results.snapshot.models.items()}
    questions = {key: q.name for each in episodes for key, q in each.snapshot.questions.items()}
    key = CellKey(find_model(models, model).id, slug(question))
    if key.question not in questions:
        hint = suggestion(question, sorted(questions), questions.__getitem__)
        raise AxyError(f"No question '{question}'; {hint}")
    for results in reversed(episodes):
        if key in results.cells:
            return _arithmetic(results, key, publication.site.language)
    raise AxyError(f"No episode has both '{model}' and '{question}'.")


def _arithmetic(results: Results, key: CellKey, language: str) -> dict[str, Any]:
    snapshot, cell = results.snapshot, results.cells[key]
    verdict, axes = snapshot.verdicts.get(key), results.policy.axes
    return {
        "snapshot": snapshot_id(snapshot.manifest),
        "model": snapshot.models[key.model].name,
        "question": snapshot.questions[key.question].name,
        "category": snapshot.questions[key.question].category,
        "judge": verdict and verdict.judge,
        **cell._asdict(),
        "axes": [
            axis._asdict()
            | {
                "label": localized(axes[axis.axis].grading_levels[axis.level - 1].label, language),
                "deducted": round(axis.ratio * axis.weight - axis.points, DECIMALS),
            }
            for axis in cell.axes
        ],
    }


def in_words(cell: dict[str, Any]) -> list[str]:
    lines = ["{model} on {question} ({category}), snapshot {snapshot}".format_map(cell)]
    if cell["state"] != "scored":
        return [*lines, _STATES[cell["state"]].format_map(cell)]
    lines.append("Judged by {judge}; refusal class: {refusal}".format_map(cell))
    for axis in cell["axes"]:
        line = "  {axis}: level {level} ({label}), {ratio:g} x {weight:g}"
        if axis["deducted"]:
            line += " - {deducted:g} by the refusal rule"
        line += " = {points:g}"
        if axis["level"] != axis["judged_level"]:
            line += ", corrected by the editor from level {judged_level}"
        lines.append(line.format_map(axis))
    terms = " + ".join(f"{axis['points']:g}" for axis in cell["axes"])
    return [*lines, f"Points: {terms} = {cell['points']:g}"]
