"""Interface strings: the bundled ones, under whichever a magazine rewords."""

from collections.abc import Iterable, Iterator
from string import Formatter
from typing import Any

from scorer.errors import Problems
from scorer.magazine import yaml_files
from scorer.magazine.policy import Mistake


def merged(files: Iterable[tuple[str, bytes]]) -> dict[str, Any]:
    """A later file need hold only the keys that it changes."""
    strings: dict[str, Any] = {}
    for name, source in files:
        file = yaml_files.load(source, name)
        if problems := file.problems + file.locate(_merge(strings, file.data, ())):
            raise Problems(name, problems)
    return strings


def _merge(old: dict[str, Any], new: dict[str, Any], place: tuple[str, ...]) -> Iterator[Mistake]:
    for key, value in new.items():
        was = old.setdefault(key, value)
        if was is value:
            continue
        if isinstance(was, dict) and isinstance(value, dict):
            yield from _merge(was, value, (*place, key))
        elif not (isinstance(was, str) and isinstance(value, str)):
            yield (*place, key), "expected keys" if isinstance(was, dict) else "expected text"
        elif not _fits(value, was):
            yield (*place, key), f"only these braces can be filled in: {was}"
        else:
            old[key] = value


def _fits(text: str, original: str) -> bool:
    """Whether the values that the original takes are enough for this text."""

    def fields(template: str) -> list[str]:
        names = (name for _, name, _, _ in Formatter().parse(template) if name is not None)
        return [name.partition(".")[0] or str(position) for position, name in enumerate(names)]

    try:
        return set(fields(text)) <= set(fields(original))
    except ValueError:
        return False
