"""Answer keys: letters, circled numbers, a choice's text, or numbers from 0 or from 1."""

import re
from collections.abc import Sequence
from string import ascii_uppercase as LETTERS

from scorer.exams.layouts import Layout, RowWithChoices
from scorer.tables.reader import header_key
from scorer.tables.rows import TableRow, shortened
from scorer.tables.values import plain

_CIRCLED = "①②③④⑤⑥⑦⑧⑨⑩"
_NUMBER = re.compile(r"([0-9]{1,3})(?:\.0)?")
_LETTER = re.compile(r"\(?([a-z])[).]?")
_CORRECTABLE = ("wronggroundtruth", "multiplecorrectanswers")


def key_base(layout: Layout, rows: Sequence[RowWithChoices]) -> int | None:
    """What numeric keys count from, or None if keys are the choices' own texts.

    All rows decide together. A key that can only be a text makes every key one. Otherwise, where
    the layout is silent, a key of 0 or one that equals the number of choices settles the base.
    """
    keyed = [(row, row.text(layout.key_column), choices) for row, choices in rows]
    if any(
        _by_text(text, choices) is not None
        and all(_by_label(text, choices, b) is None for b in (0, 1))
        for _, text, choices in keyed
    ):
        return None
    numbered = [
        (row, int(n[1]), choices) for row, text, choices in keyed if (n := _NUMBER.fullmatch(text))
    ]
    if layout.key_base is not None:
        base = layout.key_base
    elif not numbered or any(key == 0 for _, key, _ in numbered):
        base = 0
    elif any(key == len(choices) for _, key, choices in numbered):
        base = 1
    else:
        row, key, _ = numbered[0]
        raise row.error(
            f"the key {key} is ambiguous: neither the columns nor the other keys tell whether "
            "the first choice is 0 or 1. Say which with --key-base 0 or --key-base 1"
        )
    # The Hub's columns are also those of sets that give texts. A JSON number is a position.
    if layout.family in ("", "MMLU") and all(
        isinstance(row.cells.get("answer"), str) and _by_text(text, choices) is not None
        for row, text, choices in keyed
    ):
        for row, key, choices in numbered:
            if _by_text(str(key), choices) != key - base:
                raise row.error(
                    f"the key {key} is ambiguous: every key could be a choice's text or its "
                    "position. Write the keys as letters, or pass --key-base if they are positions"
                )
    return base


def key_of(row: TableRow, layout: Layout, choices: Sequence[str], base: int | None) -> int:
    column = layout.key_column
    if column == "answer_index" and not row.text(column):
        column = "answer"
    text = row.required(column)
    if (key := _position(text, choices, base)) is None:
        hint = ""
        if _NUMBER.fullmatch(text) and base is None:
            hint = ", whose texts the other keys are"
        elif _NUMBER.fullmatch(text) and base is not None:
            other = 1 - base
            hint = f", counting from {base}; if keys count from {other}, pass --key-base {other}"
        raise row.error(f"{column}: {shortened(text)} is none of the {len(choices)} choices{hint}")
    letter = row.text("answer")
    if column == "answer_index" and letter in tuple(LETTERS) and letter != LETTERS[key]:
        raise row.error(f"answer is {letter}, but answer_index {text} is {LETTERS[key]}")
    return key


def fault_of(row: TableRow) -> str | None:
    """What MMLU-Redux's reviewers found wrong; empty if nothing, None if they did not look."""
    if not (fault := row.text("error_type")):
        return None
    return "" if header_key(fault) == "ok" else "_".join(fault.lower().split())


def corrected_keys(row: TableRow, choices: Sequence[str], base: int | None) -> frozenset[int]:
    """The choices that a review accepts in place of a faulty key, if that mends the fault."""
    if header_key(row.text("error_type")) not in _CORRECTABLE:
        return frozenset()
    text = row.text("correct_answer")
    for parts in ([text], re.split(r"\s*(?:[,;/&]|\band\b|\bor\b)\s*", text.strip("[]"))):
        keys = [_position(part, choices, base) for part in parts if part]
        if None not in keys:
            return frozenset(key for key in keys if key is not None)
    return frozenset()


def _position(text: str, choices: Sequence[str], base: int | None) -> int | None:
    by_text, by_label = _by_text(text, choices), _by_label(text, choices, base)
    if base is None:
        return by_label if by_text is None else by_text
    return by_text if by_label is None and not _NUMBER.fullmatch(text) else by_label


def _by_text(text: str, choices: Sequence[str]) -> int | None:
    """The first choice with this text."""
    return next((n for n, choice in enumerate(choices) if choice.strip() == text), None)


def _by_label(text: str, choices: Sequence[str], base: int | None) -> int | None:
    position = -1
    if text in tuple(_CIRCLED):
        position = _CIRCLED.index(text)
    elif number := _NUMBER.fullmatch(text):
        position = -1 if base is None else int(number[1]) - base
    elif number := _NUMBER.fullmatch(text.removesuffix("번")):
        position = int(number[1]) - 1
    elif letter := _LETTER.fullmatch(plain(text)):
        position = LETTERS.index(letter[1].upper())
    return position if 0 <= position < len(choices) else None
