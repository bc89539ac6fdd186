"""Private questions: their seals, their reveals, and the check that none of them is published."""

import html
import re
import secrets
from collections.abc import Iterable, Iterator
from pathlib import Path

from scorer.errors import Problems
from scorer.magazine import paths
from scorer.magazine.base import Record, Slug
from scorer.magazine.folder import Magazine
from scorer.magazine.records import Answer, Comparison, PendingOverride, Verdict
from scorer.magazine.snapshot import Manifest, Reveal
from scorer.magazine.text import nfc
from scorer.results.rotation import seal

TEXT_SUFFIXES = {".html", ".xml", ".svg", ".js", ".json", ".jsonl", ".csv", ".md", ".txt"}
# Shorter runs of letters turn up by chance.
SHORTEST_PROMPT, SHORTEST_PASSAGE = 8, 20
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
_NOT_A_LETTER = re.compile(r"\\[nrt]|\\|[^\w\\]+|_")
_SENTENCE_END = re.compile(r"[.?!]\s|\n")


class Salt(Record):
    question: Slug
    salt: str


def _salts(magazine: Magazine) -> dict[str, str]:
    return {entry.question: entry.salt for entry in magazine.store.read_lines(paths.SALTS, Salt)}


def seal_all(magazine: Magazine) -> tuple[str, ...]:
    """A seal for each private question, giving it a salt if it has none."""
    private = [question for question in magazine.questions.values() if question.private]
    if not private:
        return ()
    magazine.keep_private_out_of_git()
    salted = _salts(magazine)
    magazine.store.append(
        paths.SALTS,
        [Salt(question=q.id, salt=secrets.token_hex(16)) for q in private if q.id not in salted],
    )
    salts = _salts(magazine)
    return tuple(sorted(seal(question, salts[question.id]) for question in private))


def hide_records(magazine: Magazine) -> None:
    """Move into private/ the records of questions that were public while they were prepared."""
    store = magazine.store
    if not (private := {key for key, question in magazine.questions.items() if question.private}):
        return
    kinds: dict[str, type[Answer | Verdict | Comparison | PendingOverride]] = {
        paths.answers(paths.CONTENT, "*"): Answer,
        paths.verdicts(paths.CONTENT, "*", "*"): Verdict,
        paths.comparisons(paths.CONTENT, "*"): Comparison,
        paths.overrides(paths.CONTENT): PendingOverride,
    }
    for pattern, kind in kinds.items():
        for name in store.names(pattern):
            records, hidden = store.read_lines(name, kind), paths.private_twin(name)
            if moving := [record for record in records if record.question in private]:
                store.write(hidden, _lines([*moving, *store.read_lines(hidden, kind)]))
                store.write(name, _lines(r for r in records if r.question not in private))


def _lines(records: Iterable[Record]) -> bytes:
    return b"".join(record.stored_line() + b"\n" for record in records)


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


def _private_passages(magazine: Magazine) -> dict[str, str]:
    """What must not be published, each with the id of its question."""
    private = {key: question for key, question in magazine.questions.items() if question.private}
    if not private:
        return {}
    # A private question may well share a sentence of law, or a stock refusal, with a public one.
    public = [q for q in magazine.questions.values() if not q.private]
    shared = "|".join(
        _letters(text)
        for text in (
            *(text for q in public for text in (q.prompt, q.reference, *q.facts)),
            *(answer.text for answer in magazine.answers if answer.question not in private),
        )
    )
    texts = [(a.text, a.question) for a in magazine.answers if a.question in private]
    for key, question in private.items():
        texts += [
            (part, key)
            for text in (question.prompt, question.reference)
            for part in (text, *_SENTENCE_END.split(text))
        ]
    passages = {_letters(text): key for text, key in texts}
    prompts = {_letters(q.prompt): key for key, q in private.items() if not q.follows}
    return {
        passage: key
        for passage, key in passages.items()
        if (passage in prompts and len(passage) >= SHORTEST_PASSAGE)
        or (
            len(passage) >= (SHORTEST_PROMPT if passage in prompts else SHORTEST_PASSAGE)
            and passage not in shared
        )
    }


def refuse_leaks(magazine: Magazine, texts: Iterable[tuple[str, str]]) -> None:
    """Fail if private text is in any of the named texts, which are read only if there is some."""
    if not (passages := _private_passages(magazine)):
        return
    leaks = []
    for name, text in texts:
        # With its tags, for what stands in attributes; without, for what emphasis splits.
        letters = "|".join(_letters(html.unescape(form)) for form in {text, _TAG.sub("", text)})
        found = sorted({key for passage, key in passages.items() if passage in letters})
        leaks += [f"{name} holds text of the private question '{key}'" for key in found]
    if leaks:
        raise Problems("Private text would be published", leaks)


def check_output(magazine: Magazine, folder: Path) -> None:
    """Fail if private text is in a built site."""

    def texts() -> Iterator[tuple[str, str]]:
        for path in sorted(folder.rglob("*")):
            if path.suffix in TEXT_SUFFIXES and path.is_file():
                yield path.relative_to(folder).as_posix(), path.read_text("utf-8", "replace")

    refuse_leaks(magazine, texts())
