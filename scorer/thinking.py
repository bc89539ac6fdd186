"""Reasoning that a model leaves in its text, and the marks that set it apart from the answer."""

import re
from collections.abc import Iterable

# The mark that opens a thought, and the one that closes it.
THOUGHT_MARKS = {
    "<think>": "</think>",
    "<thinking>": "</thinking>",
    "<thought>": "</thought>",  # EXAONE Deep
    "<reasoning>": "</reasoning>",  # gpt-oss on Bedrock
    "<|begin_of_thought|>": "<|end_of_thought|>",  # Sky-T1, OpenThinker
    "[THINK]": "[/THINK]",  # Magistral, Ministral
    "<|think|>": "<|end|>",  # Solar Open
    "<|channel|>analysis<|message|>": "<|end|>",  # gpt-oss
    "/think\n": "<|im_end|>",  # HyperCLOVA X SEED Think, after `assistant`
    "<|channel>thought": "<channel|>",  # Gemma 4
    "<|START_THINKING|>": "<|END_THINKING|>",  # Command
    "<seed:think>": "</seed:think>",
    "<mm:think>": "</mm:think>",  # MiniMax
    "<ifm|think>": "</ifm|think>",  # K2 Horizon
    "◁think▷": "◁/think▷",  # Kimi-VL
    "<|open|>think<|sep|>": "<|close|>think<|sep|>",  # Kimi K3
}
# What stands between a thought and the answer, and what follows the answer.
ANSWER_HEADERS = (
    "<|begin|>assistant",
    "<|start|>assistant",
    "<|im_start|>assistant\n",
    "<|content|>",
    "<|channel|>final<|message|>",
    "<|START_RESPONSE|>",
    "<|START_TEXT|>",
    "<|begin_of_solution|>",
    "<|open|>response<|sep|>",
)
ANSWER_ENDS = (
    *("<|end|>", "<|return|>", "<|flush|>", "<|im_end|>", "<|endofturn|>", "<|END_RESPONSE|>"),
    *("<|END_TEXT|>", "<|close|>response<|sep|>", "<|close|>message<|sep|>"),
    "<|end_of_solution|>",
)


def _any_of(marks: Iterable[str]) -> str:
    return f"(?:{'|'.join(map(re.escape, marks))})"


_CLOSING_OF = {opening.lower(): closing for opening, closing in THOUGHT_MARKS.items()}
_HEADER = _any_of(ANSWER_HEADERS)
_LEADING_HEADERS = re.compile(rf"(?:\s*{_HEADER})*")
_OPENING = re.compile(rf"\s*({_any_of(THOUGHT_MARKS)})", re.I | re.A)
_ENDS_ANY_TURN = ("<|end|>", "<|im_end|>")
THOUGHT_ENDS = tuple(mark for mark in THOUGHT_MARKS.values() if mark not in _ENDS_ANY_TURN)
# A template may open the thought itself, so that the reply only closes it.
# `assistantfinal` is what a server that drops special tokens leaves of gpt-oss's header.
# Each choice begins with plain text, which keeps the search fast.
_BARE_CLOSING = re.compile(
    "|".join(
        [
            *map(re.escape, (*THOUGHT_ENDS, "assistantfinal")),
            *(rf"{re.escape(mark)}(?=\s*{_HEADER})" for mark in _ENDS_ANY_TURN),
        ]
    )
)


def split_thinking(text: str) -> tuple[str, str]:
    """The answer and the reasoning before it. A mark that an answer talks about is just text."""
    rest = _without_headers(text)
    if opening := _OPENING.match(rest):
        rest = rest[opening.end() :]
        closing = _closing(opening[1], rest)
        if closing is None:
            return "", rest.strip()
    else:
        closing = _BARE_CLOSING.search(rest)
        if closing is None or _is_mentioned(closing):
            return (text if rest == text else _without_ends(rest)), ""
    return _without_ends(_without_headers(rest[closing.end() :])), rest[: closing.start()].strip()


def awaited_closing(text: str) -> str:
    """The mark that would close the thought in which a reply ends, or nothing."""
    opening = _OPENING.match(text := _without_headers(text))
    if opening is None or _closing(opening[1], text[opening.end() :]):
        return ""
    return _CLOSING_OF[opening[1].lower()]


def still_thinking(text: str) -> bool:
    return bool(awaited_closing(text))


def thought_opened_by(prompt: str) -> str:
    """The mark of a thought that a prompt opens at its very end, or nothing."""
    return next((m for m in THOUGHT_MARKS if prompt.rstrip().endswith(m.rstrip())), "")


def trailing_headers(text: str) -> str:
    found = re.search(rf"{_HEADER}+\Z", text)
    return found[0] if found else ""


def _closing(opening: str, thought: str) -> re.Match[str] | None:
    return re.search(f"{re.escape(_CLOSING_OF[opening.lower()])}|(?={_HEADER})", thought, re.I)


def _without_headers(text: str) -> str:
    return _LEADING_HEADERS.sub("", text, count=1)


def _without_ends(answer: str) -> str:
    answer = answer.lstrip()
    end = re.search(_any_of(ANSWER_ENDS), answer)
    only_marks = end and not re.sub(_any_of(ANSWER_ENDS), "", answer[end.start() :]).strip()
    return answer[: end.start()].rstrip() if end and only_marks else answer


def _is_mentioned(closing: re.Match[str]) -> bool:
    """Whether a closing mark is in code, in quotes, in mid-sentence or after its own opening."""
    before, after = closing.string[: closing.start()], closing.string[closing.end() :]
    line = before.rpartition("\n")[2]
    openings = [m for m, end in THOUGHT_MARKS.items() if end == closing[0]]
    return bool(
        before.count("```") % 2
        or line.replace("```", "").count("`") % 2
        or (line.endswith((*"\"'“‘(「*",)) and after.startswith((*"\"'”’)」*",)))
        or (re.search(r"[\w,:] \Z", line[-2:]) and not after.startswith("\n"))
        or any(opening in before for opening in openings)
    )
