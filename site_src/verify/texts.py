"""Whether visible text states a number or a text of the data."""

import re
from functools import lru_cache

from scorer.bundle.report import around_difference
from scorer.bundle.verify import TOLERANCE
from site_src.markdown import plain, render_answer
from site_src.verify.lookup import Mismatch

_NUMBER = re.compile(r"((?<![\d%])[-−])?(\d+(?:,\d{3}(?!\d))*)(?:\.(\d+))?")
_FENCE = re.compile(r"^ *```.*$", re.MULTILINE)
_LINE_MARKER = re.compile(r"\n *(?:#{1,6} |[-*+] |\d{1,2}\. |> |---+$)", re.MULTILINE)
_BOLD = re.compile(r"\*\*([^*\n]+)\*\*")
_CODE = re.compile(r"`([^`\n]+)`")


def one_line(text: str) -> str:
    return " ".join(text.replace("\0", "").split())


@lru_cache(maxsize=4096)
def _states(text: str, values: tuple[float | None, ...], coarsest: float) -> bool:
    shown, wanted = _NUMBER.findall(text), [value for value in values if value is not None]
    return len(shown) == len(wanted) and all(
        abs(float(f"{minus and '-'}{whole.replace(',', '')}.{decimals}") - value)
        <= min(10.0 ** -len(decimals), coarsest) / 2 + TOLERANCE
        for (minus, whole, decimals), value in zip(shown, wanted, strict=True)
    )


def numbers(text: str, *values: float | None, coarsest: float = 1) -> None:
    """The text holds these numbers and no others, each rounded to `coarsest` or finer."""
    if not _states(text, values, coarsest):
        expected = values[0] if len(values) == 1 else list(values)
        raise Mismatch("shows another number", expected, one_line(text))


def same(text: str, *accepted: str) -> None:
    """The text is one of these, however it is wrapped."""
    if text not in accepted and one_line(text) not in map(one_line, accepted):
        raise Mismatch("shows another text", *around_difference(accepted[0], one_line(text)))


def _as_parsed(text: str) -> str:
    """HTML can carry neither a NUL nor a bare carriage return."""
    lines = text.replace("\r\n", "\n").replace("\r", "\n")
    return lines.replace("\0", "").replace("\ufffd", "").strip("\n")


def verbatim(text: str, source: str) -> None:
    if text != source and (found := _as_parsed(text)) != (expected := _as_parsed(source)):
        raise Mismatch("shows another text", *around_difference(expected, found))


def _without_markers(source: str) -> str:
    """Markdown less its commonest markers, at a small part of the cost of rendering it."""
    parts = _FENCE.split(source) if "```" in source else [source]
    for index in range(0, len(parts), 2):
        prose = _LINE_MARKER.sub("\n", f"\n{parts[index]}")
        parts[index] = "".join(_CODE.split("".join(_BOLD.split(prose))))
    return one_line("\n".join(parts))


def rendered(text: str, source: str) -> None:
    """The text is what the Markdown says."""
    if (found := one_line(text)) != _without_markers(source):
        same(found, plain(render_answer(source)), source)


def excerpt(text: str, source: str) -> None:
    """The passages between ellipses stand in the answer, in this order."""
    passages = [passage.strip() for passage in one_line(text).split("…")]
    if not (_holds(one_line(source), passages) or _holds(plain(render_answer(source)), passages)):
        raise Mismatch("quotes what the answer does not say", None, one_line(text))


def _holds(source: str, passages: list[str]) -> bool:
    end = 0
    for passage in passages:
        if (start := source.find(passage, end)) < 0:
            return False
        end = start + len(passage)
    return True
