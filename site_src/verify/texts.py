"""Whether visible text states a number or a text of the data."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

from markdown_it import MarkdownIt

from scorer.bundle.report import around_difference
from scorer.bundle.verify import TOLERANCE
from scorer.magazine.text import sha256
from site_src.markdown import OUTSIDE_LINK, plain, render_answer, text_content, within_limits
from site_src.verify.lookup import Mismatch

_NUMBER = re.compile(r"((?<![\d%])[-−])?(\d+(?:,\d{3}(?!\d))*)(?:\.(\d+))?")
_FENCE = re.compile(r"^ *```", re.MULTILINE)
_EMPHASIS = re.compile(r"~[*_]*~|[*_]")
_LINE_MARKER = re.compile(r"\n *(?:#{1,6} |[-*+] |\d{1,2}\. |> |---+$)", re.MULTILINE)
_TABLE_ROW = re.compile(r"\n\|[-:| ]+$|(\n\|.*)", re.MULTILINE)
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
        if "\n|" in prose:
            prose = _TABLE_ROW.sub(lambda row: (row[1] or "\n").replace("|", " "), prose)
        parts[index] = "".join(_CODE.split("".join(_BOLD.split(prose))))
    return one_line("\n".join(parts))


# For each source, the hash of the text last accepted as its rendering. Most stand on several pages.
_accepted: dict[tuple[str, bool], str] = {}


def rendered(text: str, source: str, may_be_commonmark: bool) -> None:
    """The text is what the Markdown says. Sites of format 1 showed it as plain CommonMark."""
    digest, key = sha256(text.strip().encode()), (source, may_be_commonmark)
    if _accepted.get(key) != digest and (found := one_line(text)) != _without_markers(source):
        expected = text_content(render_answer(source))
        if found == expected or not (may_be_commonmark and _is_commonmark(found, source)):
            same(found, expected, source)
    _accepted[key] = digest


@cache
def _commonmark_parser() -> MarkdownIt:
    parser = MarkdownIt("js-default").disable(["image", "reference", "emphasis", "strikethrough"])
    parser.validateLink = lambda url: bool(OUTSIDE_LINK.match(url))  # type: ignore[method-assign]
    return parser


def _commonmark(source: str) -> str:
    """The text that the library's own rules give, with the markers of emphasis left in it."""
    return text_content(_commonmark_parser().render(source)) if within_limits(source) else source


def _unmarked(text: str) -> str:
    return one_line(_EMPHASIS.sub("", text))


def _is_commonmark(found: str, source: str) -> bool:
    rest = iter(expected := _commonmark(source))
    return _unmarked(found) == _unmarked(expected) and all(letter in rest for letter in found)


def excerpt(text: str, source: str, may_be_commonmark: bool) -> None:
    """The passages between ellipses stand in the answer, in this order."""
    passages = [passage.strip() for passage in one_line(text).split("…")]
    if _holds(one_line(source), passages) or _holds(plain(render_answer(source)), passages):
        return
    if not (may_be_commonmark and _holds(_unmarked(_commonmark(source)), map(_unmarked, passages))):
        raise Mismatch("quotes what the answer does not say", None, one_line(text))


def _holds(source: str, passages: Iterable[str]) -> bool:
    end = 0
    for passage in passages:
        if (start := source.find(passage, end)) < 0:
            return False
        end = start + len(passage)
    return True
