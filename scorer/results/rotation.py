"""When public questions fall due, how private ones are sealed, and drift between the two."""

import calendar
import datetime
from collections.abc import Iterable, Mapping, Sequence

from scorer.magazine.documents import Question
from scorer.magazine.records import CellKey
from scorer.magazine.snapshot import DriftGap, Manifest, Snapshot
from scorer.magazine.text import canonical_json, sha256
from scorer.results.boards import observations, scope, threads
from scorer.results.points import DECIMALS, CellResult
from scorer.stats.drift import gaps

# With fewer private questions, even a flag would say too much of a private cell's score.
FEWEST_PRIVATE_TO_PUBLISH = 3


def months_after(day: datetime.date, months: int) -> datetime.date:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    if year > datetime.MAXYEAR:
        return datetime.date.max
    return datetime.date(year, month + 1, min(day.day, calendar.monthrange(year, month + 1)[1]))


def first_released(
    questions: Iterable[Question], date: datetime.date, earlier: Sequence[Manifest]
) -> dict[str, datetime.date]:
    """When each question first came out. It keeps its age if reworded, and if renamed."""
    since = {
        name: manifest.first_released.get(question.id, manifest.date)
        for manifest in reversed(earlier)
        if manifest.revision == 1
        for question in manifest.questions
        for name in (question.id, (question.prompt_hash, question.follows))
    }
    return {q.id: since.get(q.id) or since.get((q.prompt_hash, q.follows), date) for q in questions}


def due_dates(manifest: Manifest) -> dict[str, datetime.date]:
    months = manifest.policy.rules.rotation_policy.lifespan_months
    return {key: months_after(day, months) for key, day in manifest.first_released.items()}


def overdue(manifest: Manifest) -> list[str]:
    return [key for key, due in due_dates(manifest).items() if due <= manifest.date]


def seal(question: Question, salt: str) -> str:
    """What a release publishes of a private question."""
    return sha256(canonical_json([salt, question.prompt.strip(), question.image_digests]).encode())


def publishable(gaps: Iterable[DriftGap]) -> tuple[DriftGap, ...]:
    """Who was tested and flagged, with no number from which a private score would follow."""
    enough = (gap for gap in gaps if gap.private >= FEWEST_PRIVATE_TO_PUBLISH)
    return tuple(gap.replace(gap=None, low=None, high=None) for gap in enough)


def drift(snapshot: Snapshot, cells: Mapping[CellKey, CellResult]) -> list[DriftGap]:
    """Each model's gap in each category, for a snapshot that includes the private questions."""
    rules, questions, found = snapshot.policy.rules, snapshot.questions, []
    interval = rules.confidence_interval
    for category in sorted({q.category for q in questions.values() if q.private}):
        models, ids = scope(snapshot, "all", category)
        # A cell that a model cannot take says nothing of what it has seen in training.
        taken = {
            key: CellResult("unscored") if cells[key].state == "not_applicable" else cells[key]
            for key in (CellKey(model, question) for model in models for question in ids)
        }
        public, private = (
            observations(
                taken, models, threads([q for q in ids if questions[q].private == side], questions)
            )
            for side in (False, True)
        )
        for row, measured in gaps(public, private, interval.level, interval.minimum_sd).items():
            gap = round(measured.gap, DECIMALS)
            flagged = gap >= rules.rotation_policy.drift_points
            found.append(
                DriftGap(
                    model=models[row],
                    category=category,
                    gap=gap,
                    low=round(max(gap - measured.half_width, -100), DECIMALS),
                    high=round(min(gap + measured.half_width, 100), DECIMALS),
                    public=measured.public,
                    private=measured.private,
                    flagged=flagged,
                    confirmed=flagged and measured.stands_out,
                )
            )
    return found
