"""YAML in and out, with mistakes reported by file, line and key."""

import json
import re
import types
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Annotated, Any, TypeVar, Union, get_args, get_origin

import yaml
from pydantic import ValidationError
from pydantic_core import ErrorDetails

from scorer.errors import AxyError, Problems
from scorer.magazine import limits, yaml_prose
from scorer.magazine.base import Record
from scorer.magazine.files import BOM, read_bytes
from scorer.magazine.policy import Mistake
from scorer.magazine.text import suggestion

R = TypeVar("R", bound=Record)
MOST_EXPLAINED = 100  # mistakes in one file
# What a line can hold that the parser's own message would not name.
_TYPOS = {
    r"^ *\t": "indent with spaces, not tabs",
    r"^```": "remove the code fence",
    r"(^ *|[:-])[\xa0\u3000]": "retype the no-break or wide space as a plain one",
    r"\S #\S": "put text that holds ' #' in quotes",
    r"^[\w -]+: +[^\s\"'{\[].*: ": "put text that holds ': ' in quotes",
}


class _Decimal(float):
    """A number that, where text is wanted, keeps its spelling: 3.10 is not 3.1."""

    def __init__(self, spelling: str) -> None:
        self.spelling = spelling

    def __str__(self) -> str:
        return self.spelling


class _Loader(yaml.CSafeLoader):
    """Leaves `no`, `010`, `1:30` and dates as typed: each key's own type decides their meaning."""

    def construct_plain(self, node: yaml.ScalarNode) -> object:
        try:
            return json.loads(node.value.lower(), parse_float=_Decimal)
        except (ValueError, RecursionError):
            return node.value


for _tag in ("bool", "int", "float", "timestamp"):
    _Loader.add_constructor(f"tag:yaml.org,2002:{_tag}", _Loader.construct_plain)


class _Dumper(yaml.SafeDumper):
    def represent_str(self, data: str) -> yaml.ScalarNode:
        # A block would not bring these line breaks back as they were.
        odd_breaks = any(character in data for character in "\r\x85\u2028\u2029")
        style = '"' if odd_breaks else "|" if "\n" in data else None
        return self.represent_scalar("tag:yaml.org,2002:str", data, style=style)


_Dumper.add_representer(str, _Dumper.represent_str)


def dump(data: object) -> bytes:
    return yaml.dump(data, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=100).encode()


@dataclass(frozen=True)
class YamlFile:
    name: str
    data: dict[str, Any]
    root: yaml.Node | None
    problems: list[str]
    """Repeated keys, and text that YAML could have cut."""

    def parse(self, kind: type[R]) -> R:
        problems: list[str] = []
        record = self.parse_leniently(kind, problems)
        if problems:
            raise Problems(self.name, problems)
        return record

    def parse_leniently(
        self, kind: type[R], problems: list[str], given: Mapping[str, object] | None = None
    ) -> R:
        """The record, even past unknown and repeated keys, which are added to `problems`.

        `given` holds the keys that come from where the file lies.
        """
        data, found = {**self.data, **(given or {})}, list(self.problems)
        try:
            record = kind.model_validate(data)
        except ValidationError as error:
            details = error.errors()
            found += self.locate({_explain(kind, d): None for d in details[:MOST_EXPLAINED]})
            if any(detail["type"] != "extra_forbidden" for detail in details):
                raise Problems(self.name, found) from None
            record = kind.model_validate(data, extra="ignore")
        problems += found
        return record

    def locate(self, mistakes: Iterable[Mistake]) -> list[str]:
        return [
            f"{self.name}:{self._line(place)}: {'.'.join(map(str, place))}: {message}"
            for place, message in islice(mistakes, MOST_EXPLAINED)
        ]

    def _line(self, place: tuple[str | int, ...]) -> int:
        node, line = self.root, 0
        for step in place:
            if isinstance(node, yaml.MappingNode):
                for key, value in node.value:
                    if key.value == step:
                        node, line = value, key.start_mark.line
            elif isinstance(node, yaml.SequenceNode) and isinstance(step, int):
                node = node.value[step]
                line = node.start_mark.line
        return line + 1


def read(path: Path, name: str) -> YamlFile:
    return load(read_bytes(path, limits.DOCUMENT_BYTES), name)


def load(source: bytes, name: str) -> YamlFile:
    loader = _Loader(source)
    try:
        _check_size(source, name)
        root = loader.get_single_node()
        problems = list(_repeated_keys(root, name))
        problems += [f"{name}:{n + 1}: {text}" for n, text in yaml_prose.restore(root, source)]
        data = loader.construct_document(root) if root else None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        typo = _typo(source, name, [error.context_mark, error.problem_mark])
        raise AxyError(typo or f"{name}:{line}: not valid YAML: {error.problem}") from None
    except yaml.reader.ReaderError as error:
        raise AxyError(f"{name}: {error.reason}; save the file as UTF-8 text") from None
    if not isinstance(data, dict | None):
        raise AxyError(f"{name}:1: expected lines of `key: value`")
    return YamlFile(name, data or {}, root, problems)


def _typo(source: bytes, name: str, marks: list[yaml.Mark | None]) -> str | None:
    """A known typo on or just above a line that the parser points at."""
    lines = source.removeprefix(BOM).splitlines()
    for number in (mark.line - above for above in (0, 1) for mark in marks if mark):
        line = lines[number][:200].decode(errors="ignore") if 0 <= number < len(lines) else ""
        for pattern, remedy in _TYPOS.items():
            if re.search(pattern, line):
                return f"{name}:{number + 1}: not valid YAML: {remedy}"
    return None


def _check_size(source: bytes, name: str) -> None:
    """Refuse what is too deep or too much before the recursive C composer builds it."""
    depth = values = 0
    for event in yaml.parse(source, Loader=_Loader):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        values += isinstance(event, yaml.NodeEvent)
        _check_limits(name, depth, values)


def _check_limits(name: str, depth: int, values: int, characters: int = 0) -> None:
    if depth > limits.YAML_DEPTH:
        raise AxyError(
            f"{name}: with aliases expanded, nested past the limit of {limits.YAML_DEPTH} levels"
        )
    if values > limits.YAML_VALUES or characters > limits.DOCUMENT_BYTES:
        raise AxyError(
            f"{name}: with aliases expanded, past the limit of {limits.YAML_VALUES:,} values "
            f"or {limits.DOCUMENT_BYTES // limits.MB} MB"
        )


def _repeated_keys(root: yaml.Node | None, name: str) -> Iterator[str]:
    """Walks the document with its aliases expanded, and so also enforces the limits on that."""
    waiting, seen, characters = [(root, 0)], 0, 0
    while waiting:
        node, depth = waiting.pop()
        depth += isinstance(node, yaml.CollectionNode)
        if isinstance(node, yaml.ScalarNode):
            characters += len(node.value)
        elif isinstance(node, yaml.SequenceNode):
            waiting += [(item, depth) for item in node.value]
        elif isinstance(node, yaml.MappingNode):
            first: dict[str, yaml.Node] = {}
            for key, value in node.value:
                waiting += [(key, depth), (value, depth)]
                if isinstance(key, yaml.ScalarNode) and first.setdefault(key.value, key) is not key:
                    line, earlier = key.start_mark.line + 1, first[key.value].start_mark.line + 1
                    yield f"{name}:{line}: {key.value}: repeated key, first on line {earlier}"
        seen += 1
        _check_limits(name, depth, seen + len(waiting), characters)


def _explain(kind: type[Record], detail: ErrorDetails) -> Mistake:
    # pydantic names the members of a union as if they were keys.
    place = tuple(step for step in detail["loc"] if not (isinstance(step, str) and "[" in step))
    if detail["type"] == "extra_forbidden":
        return place, f"unknown key; {suggestion(str(place[-1]), _keys_at(kind, place[:-1]))}"
    if detail["type"] == "missing":
        return place, "this key is required"
    if detail["input"] is None:
        return place, "has no value; give it one, or delete the line"
    if detail["type"].startswith("date_"):
        return place, "write the date as year-month-day, such as 2027-01-02"
    if detail["type"] == "tuple_type":
        return place, "expected a list"
    if detail["type"] == "string_type":
        return place, "expected text; put it in quotes"
    return place, detail["msg"].removeprefix("Value error, ")


def _keys_at(kind: Any, place: tuple[str | int, ...]) -> list[str]:
    origin, arguments = get_origin(kind), get_args(kind)
    if origin in (Annotated, Union, types.UnionType):
        return _keys_at(arguments[0], place)
    if origin in (dict, tuple):
        return _keys_at(arguments[1 if origin is dict else 0], place[1:])
    fields = {f.alias or key: f for key, f in getattr(kind, "model_fields", {}).items()}
    return _keys_at(fields[place[0]].annotation, place[1:]) if place else list(fields)
