"""Released snapshots and articles, as they lie in content/episodes/."""

import json
import re
from contextlib import nullcontext
from functools import lru_cache
from itertools import chain, count

from pydantic import ValidationError

from scorer.errors import AxyError
from scorer.magazine import limits, paths
from scorer.magazine.base import Digest, Record
from scorer.magazine.files import BOM, describe, whole_lines
from scorer.magazine.folder import Magazine
from scorer.magazine.records import Answer, Verdict
from scorer.magazine.snapshot import Manifest, Snapshot, resolve
from scorer.magazine.text import nfc, sha256, slug

_QUESTION_ID = re.compile(rb'"question": ?"([a-z0-9._-]+)"')
_TEXT_ENDINGS = (".md", ".markdown", ".txt")


class _SnapshotFile(Record):
    sha256: Digest
    manifest: Manifest


def manifests(magazine: Magazine) -> list[Manifest]:
    """Every released snapshot's manifest, by episode and revision."""
    names = magazine.store.names(paths.snapshot("*", "*"))
    found = [_parse_manifest(name, magazine.store.read_bytes(name)) for name in names]
    found.sort(key=lambda manifest: (manifest.number, manifest.revision))
    check_chain(found)
    return found


@lru_cache(maxsize=1024)  # Each step of a command reads them all again.
def _parse_manifest(name: str, data: bytes) -> Manifest:
    try:
        file = _SnapshotFile.model_validate_json(data.removeprefix(BOM))
    except ValidationError as error:
        raise AxyError(f"{name}: not a snapshot that this axy reads: {describe(error)}") from None
    if file.manifest.digest != file.sha256:
        raise AxyError(f"{name} changed after its release. Restore it, then use `axy correct`.")
    return file.manifest


def check_chain(released: list[Manifest]) -> None:
    """Each snapshot names the one that it builds on, so none can be dropped or swapped unseen."""
    places = {manifest.digest: (manifest.number, manifest.revision) for manifest in released}
    if len(set(places.values())) < len(released):
        raise AxyError("Two snapshots claim to be the same revision of one episode.")
    for manifest in released:
        number, revision = places.get(manifest.previous or "", (0, 0))
        if manifest.revision > 1:
            linked = (number, revision) == (manifest.number, manifest.revision - 1)
        else:
            linked = number == manifest.number - 1 and bool(number) == bool(manifest.previous)
        if not linked:
            raise AxyError(f"The snapshot that {manifest.title} builds on changed or is gone.")


def next_id(magazine: Magazine, released: list[Manifest]) -> str:
    """The folder of the first article that is not released, or else the episode's number."""
    taken = {manifest.episode for manifest in released}
    written = [name.split("/")[-2] for name in magazine.store.names(paths.article("*"))]
    numbers = (f"{number:03}" for number in count(len(taken) + 1))
    free = (n for n in chain(written, numbers) if n not in taken and not _released_as(n, released))
    if (episode := next(free)) != slug(episode):
        raise AxyError(f"Rename {paths.EPISODES}/{episode}: an episode's id is lower-case ASCII.")
    return episode


def _released_as(folder: str, released: list[Manifest]) -> str | None:
    """The released episode that a folder's name stands for, as `1` or `1호` does for `001`."""

    def number(name: str) -> int | None:
        match = re.fullmatch(r"(?:ep|episode|제)?[ _-]*(\d{1,9})[ ]?[호회화]?", nfc(name).lower())
        return int(match[1]) if match else None

    for manifest in released:
        own = number(manifest.episode)
        if slug(folder) == manifest.episode or number(folder) == (
            manifest.number if own is None else own
        ):
            return manifest.episode
    return None


def misplaced_articles(magazine: Magazine, released: list[Manifest]) -> list[str]:
    """A remedy for each article that no episode would show because of its name or folder."""
    taken, store, found = {manifest.episode for manifest in released}, magazine.store, []
    for name in (*store.names(f"{paths.EPISODES}/*.md"), *store.names(f"{paths.EPISODES}/*/*")):
        folder, _, file = name.removeprefix(f"{paths.EPISODES}/").partition("/")
        if not file:
            episode = _released_as(folder.removesuffix(".md"), released)
        elif file.lower().startswith("article.") and file.lower().endswith(_TEXT_ENDINGS):
            episode = folder if folder in taken else _released_as(folder, released) or folder
        else:
            continue
        is_in_place = episode == folder and store.exists(paths.article(folder))
        if episode and not is_in_place:
            found.append(f"No episode shows {name}. Move its text to {paths.article(episode)}.")
    return found


def snapshots(magazine: Magazine, released: list[Manifest] | None = None) -> list[Snapshot]:
    """Released snapshots with their records: all of them, or those of the manifests given."""
    released = manifests(magazine) if released is None else released
    if not released:
        return []
    verdicts = [verdict for judge in judges(released) for verdict in magazine.verdicts(judge)]
    logged = (*magazine.answer_records, *verdicts, *magazine.comparisons)
    records = {record.digest: record for record in logged}
    return [resolve(manifest, records) for manifest in released]


def released_questions(released: list[Manifest]) -> set[str]:
    return {question.id for manifest in released for question in manifest.questions}


def judges(released: list[Manifest]) -> set[str]:
    """Those whose verdicts these snapshots can list."""
    rules = [manifest.policy.rules for manifest in released]
    return {judge for own in rules for judge in (own.primary_judge, own.double_coding.judge)}


def save(magazine: Magazine, snapshot: Snapshot) -> None:
    """Write a snapshot, after everything that it needs in a checkout without private/."""
    manifest, store = snapshot.manifest, magazine.store
    name = paths.snapshot(manifest.episode, manifest.revision)
    with store.transaction():
        if store.exists(name):
            raise AxyError("Another axy process has just released this; see `axy status`.")
        check_chain([*manifests(magazine), manifest])
        publish_records(magazine, snapshot)
        for question in manifest.questions:
            for digest, file in zip(question.image_digests, question.image_files, strict=True):
                if not store.exists(paths.released_image(file)):
                    store.write(
                        paths.released_image(file), magazine.image_paths[digest].read_bytes()
                    )
        data = {"sha256": manifest.digest, "manifest": manifest.model_dump(mode="json")}
        store.write(name, (json.dumps(data, ensure_ascii=False, indent=1) + "\n").encode())


def hide_records(magazine: Magazine) -> int:
    """Move into private/ the records of unreleased questions that turned private; count them."""
    store = magazine.store
    if not (private := set(magazine.private_questions)):
        return 0

    def mentions(data: bytes) -> bool:
        return any(key.decode() in private for key in _QUESTION_ID.findall(data))

    if names := [name for name in store.names(paths.LOGS) if mentions(store.read_bytes(name))]:
        private -= released_questions(manifests(magazine))
    moved = 0
    with store.transaction() if names and private else nullcontext():
        for name in names:
            lines, hidden = whole_lines(store.root / name), paths.private_twin(name)
            if moving := [line for line in lines if mentions(line)]:
                magazine.mark_private_records()
                store.write(hidden, b"".join([*moving, *whole_lines(store.root / hidden)]))
                store.write(name, b"".join(line for line in lines if not mentions(line)))
                moved += len(moving)
    return moved


def publish_records(magazine: Magazine, snapshot: Snapshot) -> None:
    """Copy out of private/ the records of questions that have turned public."""
    store = magazine.store
    if not store.exists(paths.PRIVATE):
        return
    public = {a.digest for a in store.read_lines(paths.answers(paths.CONTENT, "*"), Answer)}
    public |= {v.digest for v in store.read_lines(paths.verdicts(paths.CONTENT, "*", "*"), Verdict)}
    answers = (*snapshot.answers.values(), *snapshot.repeats)
    verdicts = (*snapshot.verdicts.values(), *snapshot.second_verdicts.values())
    magazine.add_answers(answer for answer in answers if answer.digest not in public)
    magazine.add_verdicts(verdict for verdict in verdicts if verdict.digest not in public)


def image(magazine: Magazine, file: str) -> bytes:
    """An image by its name in `Question.image_files`, whether released or still in a draft."""
    digest, name = file.partition(".")[0], paths.released_image(file)
    if digest in magazine.image_paths and not magazine.store.exists(name):
        return magazine.image_paths[digest].read_bytes()
    if sha256(data := magazine.store.read_bytes(name, limits.IMAGE_BYTES)) != digest:
        raise AxyError(f"{name} changed after its release. Restore it.")
    return data


def article(magazine: Magazine, episode: str) -> str:
    """An episode's Markdown with its front matter, or nothing."""
    name = paths.article(episode)
    return magazine.store.read_text(name) if magazine.store.exists(name) else ""
