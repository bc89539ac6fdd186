"""Reasoning that a model leaves in its text, in a `<think>` block."""

import re

_OPENING = re.compile(r"\s*<(think|thinking)>", re.IGNORECASE)
# Some chat templates open the block themselves, so the reply only closes it.
_BARE_CLOSING = re.compile(r"^</think>[ \t\r]*$", re.MULTILINE)


def split_thinking(text: str) -> tuple[str, str]:
    """The answer and the reasoning before it. A tag in the middle of an answer is just text."""
    if opening := _OPENING.match(text):
        rest = text[opening.end() :]
        closing = re.search(f"</{opening[1]}>", rest, re.IGNORECASE)
        if closing is None:
            return "", rest.strip()
        return rest[closing.end() :].lstrip(), rest[: closing.start()].strip()
    closing = _BARE_CLOSING.search(text)
    if closing and not any(mark in text[: closing.start()] for mark in ("<think>", "```")):
        return text[closing.end() :].lstrip(), text[: closing.start()].strip()
    return text, ""


def still_thinking(text: str) -> bool:
    """Whether the text ends inside the block that it opened."""
    opening = _OPENING.match(text)
    return opening is not None and f"</{opening[1]}>".lower() not in text.lower()
