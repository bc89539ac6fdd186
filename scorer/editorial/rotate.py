"""Moving questions: retiring public ones, revealing private ones, and hiding unreleased ones."""

import datetime
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from scorer.editorial.draft import Draft
from scorer.errors import AxyError
from scorer.magazine import episodes, paths
from scorer.magazine.cell import thread
from scorer.magazine.documents import Question
from scorer.magazine.folder import Magazine
from scorer.magazine.loading import IMAGE_TYPES
from scorer.magazine.text import listed, nfc, sha256
from scorer.results.rotation import due_dates, overdue


@dataclass
class Rotation:
    retire: dict[str, str] = field(default_factory=dict)
    """Why each question goes."""
    reveal: list[str] = field(default_factory=list)
    hide: list[str] = field(default_factory=list)
    to_write: dict[str, int] = field(default_factory=dict)
    """By category, how many retired questions have no private one to replace them."""
    kept: list[str] = field(default_factory=list)
    """Categories that are due and stay as they are, since nothing would be left in them."""


class Need(NamedTuple):
    date: datetime.date
    category: str
    due: int
    """How many conversations fall due that day."""
    to_write: int
    """For how many of them no private one is left."""


def forecast(draft: Draft) -> list[Need]:
    """What rotation will take, by date."""
    starts = [question for question in draft.working.questions.values() if not question.follows]
    dates = due_dates(draft.graded.manifest)
    due = Counter((dates[q.id], q.category) for q in starts if not q.private)
    spare = Counter(question.category for question in starts if question.private)
    needs = []
    for (date, category), count in sorted(due.items()):
        needs.append(Need(date, category, count, max(count - spare[category], 0)))
        spare[category] = max(spare[category] - count, 0)
    return needs


def plan(draft: Draft, flagged: bool, retire: Collection[str], reveal: Collection[str]) -> Rotation:
    """Whole threads move together. Naming questions to retire or reveal moves only those."""
    questions = draft.magazine.questions
    first = {key: thread(question, questions)[0] for key, question in questions.items()}
    for key in (*retire, *reveal):
        if questions[key].private != (key in reveal):
            raise AxyError(
                f"'{questions[key].name}' is {'public already' if key in reveal else 'private'}."
            )
    causes = dict.fromkeys(retire, "named") if retire or reveal else _due(draft, flagged)
    retired = {first[key].id: cause for key, cause in causes.items()}
    staying = {q.category for key, q in questions.items() if first[key].id not in retired}
    kept = set() if retire else {questions[key].category for key in retired} - staying
    retired = {key: cause for key, cause in retired.items() if questions[key].category not in kept}
    revealed = {first[key].id for key in reveal}
    wanted = Counter(questions[key].category for key in retired)
    wanted.subtract(questions[key].category for key in revealed)
    spare = {} if reveal else draft.magazine.private_questions
    for key, question in spare.items():
        if not question.follows and wanted[question.category] > 0:
            revealed.add(key)
            wanted[question.category] -= 1
    return Rotation(
        retire={key: retired[start.id] for key, start in first.items() if start.id in retired},
        reveal=[key for key, start in first.items() if start.id in revealed],
        to_write=dict(+wanted),
        kept=sorted(kept),
    )


def plan_hiding(draft: Draft, hide: Collection[str]) -> Rotation:
    """Make unreleased questions private, each with its thread."""
    questions = draft.magazine.questions
    first = {key: thread(q, questions)[0].id for key, q in questions.items() if not q.private}
    if private := [questions[key].name for key in hide if key not in first]:
        raise AxyError(f"Private already: {listed(private)}.")
    starts = {first[key] for key in hide}
    hidden = [key for key, start in first.items() if start in starts]
    public = episodes.released_questions(draft.released)
    if released := [questions[key].name for key in hidden if key in public]:
        raise AxyError(f"Released already, and so not private: {listed(released)}.")
    return Rotation(hide=hidden)


def _due(draft: Draft, flagged: bool) -> dict[str, str]:
    drifted = {gap.category for gap in draft.drift if gap.confirmed or (flagged and gap.flagged)}
    causes = {key: "drift" for key, q in draft.graded.questions.items() if q.category in drifted}
    return causes | dict.fromkeys(overdue(draft.graded.manifest), "overdue")


def carry_out(magazine: Magazine, rotation: Rotation) -> None:
    with magazine.store.transaction():
        moving = (*rotation.retire, *rotation.reveal, *rotation.hide)
        if not all(magazine.question_paths[key].exists() for key in moving):
            raise AxyError("Another axy process has just moved these questions; see `axy status`.")
        for key in rotation.retire:
            _move(magazine, magazine.questions[key], paths.ARCHIVE)
        for key in rotation.reveal:
            _move(magazine, magazine.questions[key], paths.CONTENT)
        if rotation.hide:
            _hide(magazine, [magazine.questions[key] for key in rotation.hide])
        rotated = magazine.reopen()
        episodes.publish_records(rotated, Draft(rotated).snapshot)


def _hide(magazine: Magazine, questions: list[Question]) -> None:
    """Their records go too, and their images unless something public shows the same."""
    magazine.keep_private_out_of_git()
    for question in questions:
        _move(magazine, question, paths.PRIVATE)
    episodes.hide_records(moved := magazine.reopen())
    images = {digest for question in questions for digest in question.image_digests}
    images -= {d for q in moved.questions.values() if not q.private for d in q.image_digests}
    store, published = magazine.store, (paths.EPISODES, paths.ARCHIVE, paths.PAGES)
    for name in store.names(f"{paths.CONTENT}/**/*"):
        is_image = Path(name).suffix.lower() in IMAGE_TYPES and not name.startswith(published)
        if is_image and sha256(store.read_bytes(name)) in images:
            store.remove(name)


def _move(magazine: Magazine, question: Question, area: str) -> None:
    """Images are copied, since another question may show them too."""
    store, path = magazine.store, magazine.question_paths[question.id].relative_to(magazine.root)
    target = Path(area, *path.parts[1:])
    for name, (_, image) in zip(question.images, magazine.images(question), strict=True):
        beside = nfc((target.parent / name).as_posix())
        if not store.exists(beside):
            store.write(beside, image)
        elif store.read_bytes(beside) != image:
            raise AxyError(f"Cannot move '{question.name}': {beside} is another image. Rename one.")
    store.move(path.as_posix(), target.as_posix())
