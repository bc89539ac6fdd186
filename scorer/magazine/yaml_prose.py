"""Keeping the editor's sentences whole where YAML would cut them: at a `#`, or at a comma in [ ].

What can only be text is kept as typed. What could be read both ways is reported as a mistake.
"""

import json
import re
from collections.abc import Iterator
from itertools import pairwise

import yaml

PROSE_KEYS = {
    *("prompt", "reference", "facts", "title", "sources", "label", "anchor", "name", "maker"),
    *("description", "notice", "publisher", "interests", "waived", "ko", "en"),
}
_LINE_BREAK = re.compile("\r\n|[\r\n\x85\u2028\u2029]")
_COMMENT = re.compile(r"\s+#(\s.*)?$")
_STOPS = (".", "!", "?")
# A line's number from 0, and what is wrong there.
LineProblem = tuple[int, str]


def restore(root: yaml.Node | None, source: bytes) -> Iterator[LineProblem]:
    """Mend the document's unquoted prose in place, and yield what cannot be decided."""
    lines = _LINE_BREAK.split(source.decode(json.detect_encoding(source)))
    waiting, seen = [("", root, False)], set()
    while waiting:
        key, node, in_brackets = waiting.pop()
        if node in seen or key == "parameters":
            continue
        seen.add(node)
        if isinstance(node, yaml.MappingNode):
            waiting += [(str(k.value), value, bool(node.flow_style)) for k, value in node.value]
        elif isinstance(node, yaml.SequenceNode):
            if node.flow_style and key in PROSE_KEYS:
                _rejoin(node, lines)
                if key == "facts":
                    yield from _split_sentences(node)
            waiting += [(key, item, bool(node.flow_style)) for item in node.value]
        elif node and key in PROSE_KEYS and _is_unquoted(node):
            yield from _after_hash(key, node, lines, in_brackets)


def _is_unquoted(node: yaml.Node) -> bool:
    return isinstance(node, yaml.ScalarNode) and not node.style and bool(node.value)


def _rest_of_line(node: yaml.Node, lines: list[str]) -> str:
    return lines[node.end_mark.line][node.end_mark.column :]


def _extend(node: yaml.Node, text: str) -> None:
    node.value, node.tag = node.value + text, yaml.resolver.Resolver.DEFAULT_SCALAR_TAG


def _after_hash(
    key: str, node: yaml.Node, lines: list[str], in_brackets: bool
) -> Iterator[LineProblem]:
    """`서식 #3` is text and `# note` a comment; `#맛집` could be either."""
    rest = _COMMENT.sub("", _rest_of_line(node, lines)).rstrip()
    if re.match(r"\s#\d", rest) and not in_brackets:
        _extend(node, rest)
    elif re.match(r"\s#+[^\s#]", rest):
        remedy = "put the text in quotes, or a space after the # of a comment"
        yield node.end_mark.line, f"{key}: YAML would drop '{rest.strip()[:30]}'; {remedy}"


def _rejoin(items: yaml.SequenceNode, lines: list[str]) -> None:
    """A comma within a number or within parentheses does not start the next item."""
    joined: list[yaml.Node] = []
    for item in items.value:
        last = joined[-1] if joined else None
        if last and _is_unquoted(last) and _is_unquoted(item):
            comma = re.match(r"\s*,\s*", _rest_of_line(last, lines))
            between = comma[0] if comma else ", "
            in_number = re.fullmatch(r"\d,\d", last.value[-1] + between + item.value[0])
            if in_number or last.value.count("(") > last.value.count(")"):
                _extend(last, between + item.value)
                last.end_mark = item.end_mark
                continue
        joined.append(item)
    items.value = joined


def _split_sentences(facts: yaml.SequenceNode) -> Iterator[LineProblem]:
    """`[기한은 14일이고, 늦출 수 있다.]` is one sentence or two facts."""
    for fact, following in pairwise(facts.value):
        if (
            _is_unquoted(fact)
            and _is_unquoted(following)
            and fact.end_mark.line == following.start_mark.line
            and not fact.value.endswith((*_STOPS, "다"))
            and following.value.endswith(_STOPS)
        ):
            remedy = "put each fact in quotes, or on a line of its own that starts with '- '"
            yield fact.end_mark.line, f"facts: does a fact end at '{fact.value[-30:]},'? {remedy}"
