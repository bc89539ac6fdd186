"""Markdown as Korean answers and articles write it, which docs/site.md describes.

An answer is untrusted, and loses or changes no letter or digit outside its formulas.
"""

import html
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache, partial

from markdown_it import MarkdownIt, rules_block
from markdown_it.parser_block import RuleFuncBlockType as BlockRule
from markdown_it.rules_block import StateBlock
from markdown_it.rules_block.table import escapedSplit, getLine
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline.state_inline import Scanned, StateInline
from markdown_it.token import Token
from markupsafe import Markup

from scorer.magazine.text import HANGUL, sha256
from site_src import formulas

# Past any of these limits a text is shown whole, as typed.
LONGEST_RENDERED = 100_000
DEEPEST_NESTING = 40
LARGEST_GRID = 50_000
MOST_BRACKETS = 5_000

OUTSIDE_LINK = re.compile(r"(?:https?://|mailto:)\S", re.IGNORECASE)
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:|//", re.IGNORECASE)
_OPERAND = re.compile(r"[\w)\]%]")
# With no set among its alternatives, the search skips to their first characters.
_MARKUP = re.compile(r"\n|\\|`|\*|_|\[|\]|<|&|\$|~~|!\[|\{\{|https?://|www\.")
_TAG = re.compile(r"<[^>]*>")
_MATH = re.compile(r'<math alttext="([^"]*)".*?</math>', re.DOTALL)

_DATE = re.compile(r"\d{4}|0\d|\d+\. ?\d{1,2}\.(?!\d)")
_UNDERLINE = re.compile(r"\n(?<!\n\n)[ \t>]*+[-=]++[ \t]*+$", re.MULTILINE)
_OPEN_CELL = re.compile(r"(?:[^`$\\]|`[^`]*`|\$[^$]*\$|\\\(.*?\\\)|\\[^(])*+.")
_MOST_INNER_PIPES = 20
_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)
_TASK = re.compile(r"\[([ xX])\] ")
_EMBED = re.compile(r"\{\{([^{}]*)\}\}")
_FOOTNOTE = re.compile(r"\[\^([\w-]{1,30})\]")
_DEFINITION = re.compile(r"^ *\[([^\[\]\n]+)\]: *<?(https?://[^\s<>]+)", re.MULTILINE)
_REFERENCE = re.compile(r"(?:\[([^\[\]\n\\`*_~<$]+)\])?\[([^\[\]\n]+)\](?![(:])")
# Hangul belongs to an address where it opens a part, as in /법령/소득세법, unless it is a particle.
_PARTICLE = r"(?:에서|에서는|에|을|를|으로|로|의|은|는|이|가|와|과|입니다)\b"
_ADDRESS = re.compile(
    r"(?<![A-Za-z0-9@./])(?:https?://|www\.)[A-Za-z0-9]"
    rf"(?:(?<=[/=#])(?!{_PARTICLE})[가-힣]\w*|_\([\w%.,-]*\)"
    r"|[-.,;:!?_~]*+[A-Za-z0-9/=#%&+@])*"
)


def render_answer(text: str) -> Markup:
    """Text from anyone, to stand under a second-level heading. It loads and runs nothing."""
    tokens = _parse(text, trusted=False)
    for token in tokens:
        if token.type in ("heading_open", "heading_close"):
            token.tag = "h3" if token.tag <= "h2" else "h4"
    _keep_numbers(tokens)
    for link, following in _links(tokens):
        link.attrs["rel"] = "nofollow ugc noreferrer"
        if following.type == "link_close":
            link.attrs["aria-label"] = link.attrs["href"]
    return render(tokens, trusted=False)


render_repeated = lru_cache(maxsize=1024)(render_answer)  # For a text that many pages show.


def parse_prose(text: str) -> list[Token]:
    """The editor's text, which may link within the site, and hold images and `embed` tokens."""
    tokens = _parse(text, trusted=True)
    for token in tokens:
        if token.tag == "h1":
            token.tag = "h2"
    return tokens


def render_prose(text: str) -> Markup:
    return render(parse_prose(text))


def render(tokens: Sequence[Token], trusted: bool = True) -> Markup:
    parser = _parser(trusted)
    rendered: str = parser.renderer.render(tokens, parser.options, {})
    if "<table>" in rendered:
        # The pages' Content Security Policy allows no style attribute.
        rendered = rendered.replace(' style="text-align:', ' class="align-')
        rendered = rendered.replace("<table>", '<div class="scroll" tabindex="0"><table>')
        rendered = rendered.replace("</table>", "</table></div>")
    return Markup(rendered)


def text_content(rendered: str) -> str:
    """The characters between the tags, on one line."""
    return " ".join(html.unescape(_TAG.sub("", rendered)).split())


def plain(rendered: str) -> str:
    """One line of text to quote. Formulas are in LaTeX, or one half would read as 12."""
    return text_content(_MATH.sub(r"\1", rendered))


def within_limits(text: str, trusted: bool = False) -> bool:
    is_short = trusted or len(text) <= LONGEST_RENDERED
    return is_short and text.count("[") <= MOST_BRACKETS and _grid(text) <= LARGEST_GRID


def _parse(text: str, trusted: bool) -> list[Token]:
    if within_limits(text, trusted):
        tokens = _parser(trusted).parse(text)
        # The parser drops what lies deeper than its limit.
        if all(token.level <= DEEPEST_NESTING for token in tokens):
            return tokens
    return [Token("code_block", "code", 0, content=text)]


def _grid(text: str) -> int:
    """Lines times the most columns or quote marks, since one wide line can widen all after it."""
    lines = text.splitlines() if "|" in text or ">" in text else [""]
    marks = (line.count("|") + line.count(">", 0, 2 * DEEPEST_NESTING) for line in lines)
    return len(lines) * max(marks)


def _links(tokens: Sequence[Token]) -> Iterator[tuple[Token, Token]]:
    """Each link's opening token, with the one after it."""
    for children in filter(None, (token.children for token in tokens)):
        for position, child in enumerate(children):
            if child.type == "link_open":
                yield child, children[position + 1]


def _keep_numbers(tokens: Sequence[Token]) -> None:
    """A browser would count a list's items up from the first, whatever numbers they were given."""
    expected: dict[int, int] = {}
    for token in tokens:
        if token.type == "ordered_list_open":
            expected[token.level + 1] = int(token.attrs.get("start", 1))
        elif token.type == "list_item_open" and token.info:
            if (number := int(token.info)) != expected[token.level]:
                token.attrs["value"] = number
            expected[token.level] = number + 1


class _Parser(MarkdownIt):
    def __init__(self, trusted: bool) -> None:
        options = {"html": False, "breaks": not trusted, "maxNesting": DEEPEST_NESTING + 2}
        super().__init__("js-default", options)
        self.trusted = trusted
        block, inline = self.block.ruler, self.inline.ruler
        block.at("table", _table, {"alt": ["paragraph", "reference"]})
        block.at("list", _list, {"alt": ["paragraph", "reference", "blockquote"]})
        block.at("reference", _link_definition)
        block.at("lheading", _underlined_heading)
        block.after("list", "date", _date_ends_list, {"alt": ["list"]})
        block.after("code", "formula", _formula_lines, {"alt": ["paragraph"]})
        block.getRules = _by_first_character(block.getRules)  # type: ignore[assignment,method-assign]
        self.disable(["html_block", "html_inline", "linkify", "replacements", "smartquotes"])
        self.core.ruler.at("inline", _parse_inline)
        self.inline.terminator_re = _MARKUP
        inline.before("escape", "additions", _inline_addition)
        self.add_render_rule("embed", lambda _, tokens, at, *__: html.escape(tokens[at].markup))
        if not trusted:
            # Link definitions and entities would lose their letters.
            self.disable(["image", "reference", "entity"])
            self.add_render_rule("fence", _labelled_code)

    def validateLink(self, url: str) -> bool:
        return bool(OUTSIDE_LINK.match(url)) or (self.trusted and not _SCHEME.match(url))

    def normalizeLinkText(self, link: str) -> str:
        return link


_parser = cache(_Parser)


def _labelled_code(_renderer: object, tokens: Sequence[Token], at: int, *_: object) -> str:
    label, code = html.escape(tokens[at].info.strip()), html.escape(tokens[at].content)
    label = label and f"<small>{label}\n</small>"
    return f"<pre>{label}<code>{code}</code></pre>\n"


# Block rules. Each says whether its kind of block opens at `line`; `silent` only asks.


def _is_date(state: StateBlock, line: int) -> bool:
    return bool(_DATE.match(state.src, state.bMarks[line] + state.tShift[line]))


def _list(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    return not _is_date(state, line) and rules_block.list_block(state, line, end, silent)


def _date_ends_list(state: StateBlock, line: int, _end: int, silent: bool) -> bool:
    return silent and _is_date(state, line)


def _underlined_heading(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """The library reads every paragraph once more to look for an underline, which few have."""
    if "has_underline" not in state.env:
        state.env["has_underline"] = bool(_UNDERLINE.search(state.src))
    return state.env["has_underline"] and rules_block.lheading(state, line, end, silent)


def _link_definition(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    is_footnote = _FOOTNOTE.match(getLine(state, line))
    return not is_footnote and rules_block.reference(state, line, end, silent)


def _table(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """The library drops the cells that a row has beyond its header's."""
    start = len(state.tokens)
    has_pipe = state.src.find("|", state.bMarks[line], state.eMarks[line]) >= 0
    if not (has_pipe and rules_block.table(state, line, end, silent)):
        return False
    rows: dict[int, list[Token]] = {}
    for token in state.tokens[start:]:
        if token.type == "inline" and token.map:
            token.meta["in_table"] = True
            rows.setdefault(token.map[0], []).append(token)
    for number, row in rows.items():
        cells = escapedSplit(getLine(state, number).strip().removeprefix("|"))
        if "".join(cells[len(row) :]).strip():
            for token, cell in zip(row, _fitted(cells, len(row)), strict=True):
                token.content = cell.strip()
    return True


def _fitted(cells: list[str], columns: int) -> list[str]:
    """A pipe within code or a formula parts no cells. Any other surplus joins the last cell."""
    cells = cells if cells[-1] else cells[:-1]
    surplus = min(len(cells) - columns, _MOST_INNER_PIPES)
    fitted = cells[:1]
    for cell in cells[1:]:
        if len(fitted) == columns or (surplus > 0 and _OPEN_CELL.match(fitted[-1])):
            fitted[-1] += f"|{cell}"
            surplus -= 1
        else:
            fitted.append(cell)
    return fitted


def _formula_lines(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """A formula over several lines is one paragraph, though a line of it be `=` or `- b`."""
    start = state.bMarks[line] + state.tShift[line]
    if not state.src.startswith(("$$", "\\[", "\\begin"), start) or state.is_code_block(line):
        return False
    formula = formulas.match(state.src, start, state.eMarks[end - 1])
    after = line + 1 + formula[0].count("\n") if formula else 0
    if after < line + 2 or any(
        state.isEmpty(n) or state.sCount[n] < state.blkIndent for n in range(line, after)
    ):
        return False
    if silent:
        # If the paragraph so far has opened a formula, this line closes that one.
        return state.src.count("$$", state.bMarks[state.line], start) % 2 == 0
    state.push("paragraph_open", "p", 1).map = [line, after]
    inline = state.push("inline", "", 0)
    inline.content = state.getLines(line, after, state.blkIndent, False).strip()
    inline.map = [line, after]
    state.push("paragraph_close", "p", -1)
    state.line = after
    return True


# The characters that can open each kind of block. Any other kind may open with anything.
_OPENERS: dict[BlockRule, str] = {
    rules_block.blockquote: ">",
    rules_block.fence: "`~",
    rules_block.heading: "#",
    rules_block.hr: "*-_",
    _date_ends_list: "0123456789",
    _formula_lines: "$\\",
    _link_definition: "[",
    _list: "*-+0123456789",
}


def _by_first_character(
    rules_of: Callable[[str], list[BlockRule]],
) -> Callable[[str], list[BlockRule]]:
    """The library tries every rule on every line. This tries only those that could open there."""

    @cache
    def rules_at(chain: str, first: str) -> list[BlockRule]:
        return [rule for rule in rules_of(chain) if first in _OPENERS.get(rule, first)]

    def try_rules(chain: str, state: StateBlock, line: int, end: int, silent: bool) -> bool:
        start = state.bMarks[line] + state.tShift[line]
        for rule in rules_at(chain, state.src[start : start + 1]):
            if rule(state, line, end, silent):
                return True
        return False

    @cache
    def one_rule(chain: str = "") -> list[BlockRule]:
        return [partial(try_rules, chain)]

    return one_rule


# Inline rules.


class _KoreanInline(StateInline):
    def scanDelims(self, start: int, canSplitWord: bool) -> Scanned:
        """CommonMark's rule, but for particles that touch a marker and for `*` as an operator."""
        can_open, can_close, length = super().scanDelims(start, canSplitWord)
        if not canSplitWord:
            return Scanned(can_open, can_close, length)
        before = self.src[start - 1] if start else " "
        after = self.src[start + length : min(start + length + 1, self.posMax)] or " "
        if length == 1:
            return Scanned(can_open and not _OPERAND.match(before), can_close, length)
        can_open = can_open or bool(HANGUL.match(before) and not after.isspace())
        can_close = can_close or bool(HANGUL.match(after) and not before.isspace())
        return Scanned(can_open, can_close, length)


def _parse_inline(state: StateCore) -> None:
    inline, env = state.md.inline, state.env
    definitions = _DEFINITION.findall(state.src) if "]:" in state.src else []
    env["addresses"] = {label.casefold(): address for label, address in definitions}
    env["footnotes"] = []
    for at, token in enumerate(state.tokens):
        if token.type != "inline":
            continue
        if not _MARKUP.search(text := token.content):
            token.children = [Token("text", "", 0, content=text)]
            continue
        if at > 1 and state.tokens[at - 2].type == "list_item_open" and (task := _TASK.match(text)):
            text = f"{'☐' if task[1] == ' ' else '☑'} {text[task.end() :]}"
            state.tokens[at - 2].attrs["class"] = "task"
        token.children, env["in_table"] = [], "in_table" in token.meta
        inner = _KoreanInline(text, state.md, env, token.children)
        inline.tokenize(inner)
        for rule in inline.ruler2.getRules(""):
            rule(inner)
    if env["footnotes"]:
        _link_footnotes(env["footnotes"], state.src)


def _inline_addition(state: StateInline, silent: bool) -> bool:
    """What CommonMark lacks: formulas, bare addresses, references, footnotes, <br> and embeds."""
    span, first = (state.src, state.pos, state.posMax), state.src[state.pos]
    may_link = not (silent or state.linkLevel)
    if first in "$\\" and (found := formulas.match(*span)):
        if not silent:
            state.push("html_inline", "", 0).content = formulas.typeset(found)
    elif first in "hw" and may_link and (found := _ADDRESS.match(*span)):
        _push_link(state, found[0], found[0] if first == "h" else f"https://{found[0]}")
    elif first == "[" and may_link and (found := _FOOTNOTE.match(*span)):
        token = state.push("html_inline", "", 0)
        before = state.src[state.pos - 1 : state.pos]
        is_note = before in "\n" and state.src.startswith(":", found.end())
        state.env["footnotes"].append((token, found[1], is_note))
    elif first == "[" and may_link and (found := _reference(state)):
        address = state.env["addresses"][found[2].casefold()]
        _push_link(state, found[1] or f"[{found[2]}]", address)
        if found[1]:
            state.push("html_inline", "", 0).content = f"<sup>[{html.escape(found[2])}]</sup>"
    elif first == "<" and state.env.get("in_table") and (found := _BREAK.match(*span)):
        if not silent:
            state.push("hardbreak", "br", 0)
    elif first == "{" and state.md is _parser(True) and (found := _EMBED.match(*span)):
        if not silent:
            token = state.push("embed", "", 0)
            token.markup, token.content = found[0], found[1]
    else:
        return False
    state.pos = found.end()
    return True


def _reference(state: StateInline) -> re.Match[str] | None:
    """`[text][label]` or `[label]`, whose definition stays on the page. `[1][2]` is two of them."""
    addresses = state.env["addresses"]
    if state.md is _parser(True) or not addresses:
        return None
    found = _REFERENCE.match(state.src, state.pos, state.posMax)
    if found and found[1] and found[1].casefold() in addresses:
        found = _REFERENCE.match(state.src, state.pos, found.end(1) + 1)
    return found if found and found[2].casefold() in addresses else None


def _push_link(state: StateInline, text: str, address: str) -> None:
    state.push("link_open", "a", 1).attrs["href"] = state.md.normalizeLink(address)
    state.push("text", "", 0).content = text
    state.push("link_close", "a", -1)


def _link_footnotes(footnotes: list[tuple[Token, str, bool]], source: str) -> None:
    """Notes keep their places and labels. The hash keeps apart those of two texts on a page."""
    prefix = f"note-{sha256(source.encode(errors='replace'))[:8]}"
    defined = {label for _, label, is_note in footnotes if is_note}
    for token, label, is_note in footnotes:
        if is_note:
            token.content = f'<span class="footnote" id="{prefix}-{label}">[{label}]</span>'
        elif label in defined:
            token.content = f'<sup><a href="#{prefix}-{label}">[{label}]</a></sup>'
        else:
            token.content = f"[^{label}]"
