"""Private questions: their seals, their reveals, and the check that none of them is published."""

import html
import re
import secrets
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import PurePath
from typing import NamedTuple

from scorer.errors import Problems
from scorer.magazine import episodes, paths
from scorer.magazine.base import Record, Slug
from scorer.magazine.folder import Magazine
from scorer.magazine.snapshot import Manifest, Reveal, Snapshot
from scorer.magazine.text import nfc
from scorer.results.rotation import seal

TEXT_SUFFIXES = {".html", ".xml", ".svg", ".css", ".js", ".json", ".csv", ".md", ".txt", ".yaml"}
# Shorter runs of letters turn up by chance.
SHORTEST_PROMPT, SHORTEST_PASSAGE = 8, 20
_MARKUP = re.compile(r"</?[a-zA-Z][^<>]*>|\]\([^()\s]*\)")  # a tag, or a link's address
_NOT_A_LETTER = re.compile(r"\\[nrt]|\\|[^\w\\]+|_")
_SENTENCE_END = re.compile(r"[.?!]\s|\n")
_LISTS = {"answers", "verdicts", "second_verdicts", "comparisons", "draws"}  # only ids and hashes

# Each text with what a message calls it.
Texts = Iterator[tuple[str, str]]


class Passage(NamedTuple):
    question: str
    may_be_shared: bool
    """False for a whole prompt, which is not private if any public text has it."""


class Salt(Record):
    question: Slug
    salt: str


def _salts(magazine: Magazine) -> dict[str, str]:
    return {entry.question: entry.salt for entry in magazine.store.read_lines(paths.SALTS, Salt)}


def add_salts(magazine: Magazine) -> None:
    """Give a salt to each private question that has none."""
    salted = _salts(magazine)
    if new := [key for key in magazine.private_questions if key not in salted]:
        magazine.keep_private_out_of_git()
    magazine.store.append(paths.SALTS, [Salt(question=q, salt=secrets.token_hex(16)) for q in new])


def seals(magazine: Magazine) -> tuple[str, ...]:
    """The seal of each private question that has a salt."""
    salts = _salts(magazine)
    private = (q for q in magazine.private_questions.values() if q.id in salts)
    return tuple(sorted(seal(question, salts[question.id]) for question in private))


def reveals(magazine: Magazine, released: list[Manifest]) -> tuple[Reveal, ...]:
    """The salt of each public question that an earlier episode sealed."""
    salts = {reveal.question: reveal.salt for manifest in released for reveal in manifest.reveals}
    salts |= _salts(magazine)
    first_sealed = {digest: m.number for m in reversed(released) for digest in m.seals}
    return tuple(
        Reveal(question=key, salt=salts[key], episode=episode)
        for key, question in magazine.questions.items()
        if key in salts
        and not question.private
        and not magazine.policy.category(question.category).upcoming
        and (episode := first_sealed.get(seal(question, salts[key])))
    )


def _letters(text: str) -> str:
    """Text without what escaping, Markdown or wrapping would change."""
    return _NOT_A_LETTER.sub("", nfc(text)).casefold()


def _private_passages(magazine: Magazine) -> dict[str, Passage]:
    """What must not be published, by its letters."""
    if not (private := magazine.private_questions):
        return {}
    texts = [(a.text, a.question) for a in magazine.answers if a.question in private]
    texts += [
        (part, key)
        for key, question in private.items()
        for text in (question.prompt, question.title, question.reference, *question.facts)
        for part in (text, *_SENTENCE_END.split(text))
    ]
    passages = {
        letters: Passage(key, may_be_shared=True)
        for text, key in texts
        if len(letters := _letters(text)) >= SHORTEST_PASSAGE
    }
    for key, question in private.items():
        if not question.follows and len(letters := _letters(question.prompt)) >= SHORTEST_PROMPT:
            passages[letters] = Passage(key, may_be_shared=len(letters) < SHORTEST_PASSAGE)
    return passages


def _snapshot_texts(snapshots: Iterable[Snapshot]) -> Texts:
    """Each record once, however many episodes list it."""
    seen = set()
    for snapshot in snapshots:
        manifest = snapshot.manifest
        yield f"the snapshot of {manifest.title}", manifest.model_dump_json(exclude=_LISTS)
        verdicts = (*snapshot.verdicts.values(), *snapshot.second_verdicts.values())
        for record in (*snapshot.answers.values(), *snapshot.repeats, *verdicts):
            if record.digest not in seen:
                seen.add(record.digest)
                kind = type(record).__name__.lower()
                yield f"the {kind} for {record.place}", record.line().decode()


def _written_texts(magazine: Magazine, snapshots: Iterable[Snapshot]) -> Texts:
    """What the editor wrote for the site."""
    store = magazine.store
    yield paths.SITE, magazine.site.line().decode()
    for episode in sorted({snapshot.manifest.episode for snapshot in snapshots}):
        yield paths.article(episode), episodes.article(magazine, episode)
    for name in store.names(f"{paths.PAGES}/*.md"):
        yield f"{name} (pages/{PurePath(name).stem}.html)", store.read_text(name)
    for name in store.names(f"{paths.OWN_TEMPLATES}/**/*.*"):
        if PurePath(name).suffix in TEXT_SUFFIXES:
            yield name, store.read_bytes(name).decode(errors="replace")


def _public_texts(magazine: Magazine) -> Texts:
    """The public questions and their answers."""
    private = magazine.private_questions
    yield from ((q.id, q.line().decode()) for q in magazine.questions.values() if not q.private)
    yield from ((a.place, a.text) for a in magazine.answers if a.question not in private)


def refuse_leaks(
    magazine: Magazine,
    released: Sequence[Snapshot],
    new: Sequence[Snapshot],
    beside: Iterable[Record] = (),
) -> None:
    """Fail if private text is in anything that a site is built from.

    A private question may well share a sentence of law, or a stock refusal, with a public one or
    with what is released already. That is no leak.
    """
    if not (passages := _private_passages(magazine)):
        return
    from ahocorasick_rs import AhoCorasick

    search = AhoCorasick(list(passages))

    def found_in(texts: Texts) -> Iterator[tuple[str, str]]:
        for name, text in texts:
            # With its markup, for what stands in attributes; without, for what emphasis splits.
            forms = (_letters(html.unescape(form)) for form in {text, _MARKUP.sub("", text)})
            for passage in set(search.find_matches_as_strings("|".join(forms), overlapping=True)):
                yield name, passage

    old = set(found_in(_snapshot_texts(released)))
    records = ((f"a published {type(r).__name__.lower()}", r.line().decode()) for r in beside)
    written = _written_texts(magazine, [*released, *new])
    found = old | set(found_in(chain(_snapshot_texts(new), written, records)))
    shared = {passage for _, passage in old}
    if any(passage not in shared for _, passage in found):
        shared |= {passage for _, passage in found_in(_public_texts(magazine))}
    if leaks := {
        f"{name} holds text of the private question "
        f"'{magazine.question_name(passages[passage].question)}'"
        for name, passage in found
        if not (passage in shared and passages[passage].may_be_shared)
    }:
        heading = "Private text would be published. Take it out, or reword the private question"
        raise Problems(heading, sorted(leaks))
