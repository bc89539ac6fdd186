"""Templates, strings and static files: the bundled ones, under a magazine's own."""

import datetime
import re
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from pathlib import Path
from types import CodeType, SimpleNamespace
from typing import Any

import jinja2
from markupsafe import Markup, escape

from scorer.errors import AxyError
from scorer.magazine.documents import Site
from scorer.magazine.paths import TEMPLATES
from scorer.magazine.store import Store
from scorer.magazine.text import localized, sha256
from site_src.cache import Cache
from site_src.markdown import render_answer, render_prose
from site_src.strings import merged

ABSENT = "–"
_STRING = re.compile(r"\{\{ t\.(\w+) \}\}")
_AMOUNT = re.compile(r"\d[\d,.]*[천만억조]+ [원명개건]")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class Theme:
    def __init__(self, root: Path, site: Site, cache_folder: Path) -> None:
        self.site = site
        self._stores = [Store(TEMPLATES), Store(root / "templates")]
        self._templates = {
            name.removeprefix("site/"): store.read_text(name)
            for name, store in self._found("site/**/*").items()
        }
        self._strings = [
            (f"templates/{name}", store.read_bytes(name))
            for store in self._stores
            for name in store.names(f"strings/{site.language}/*.yaml")
        ]
        version = sha256(repr((self._templates, self._strings, site.digest)).encode())
        self.cache = Cache(cache_folder, version)

    @cached_property
    def strings(self) -> SimpleNamespace:
        return SimpleNamespace(**self.cache.get("strings", partial(merged, self._strings)))

    def static_files(self) -> Iterator[tuple[str, bytes]]:
        for name, store in self._found("static/**/*").items():
            data = store.read_bytes(name)
            is_text = name.endswith((".css", ".js", ".svg", ".txt", ".html"))
            yield name.removeprefix("static"), data.replace(b"\r\n", b"\n") if is_text else data

    def load(self, template: str) -> jinja2.Template:
        with self._explained():
            return self._environment.get_template(template)

    def render(self, template: str, /, **context: object) -> str:
        with self._explained():
            text = self.load(template).render(context)
        return _NOT_XML.sub("", text) if template.endswith((".svg", ".xml")) else text

    def macro(self, template: str, name: str, /, *arguments: object) -> str:
        with self._explained():
            return str(getattr(self.load(template).module, name)(*arguments))

    def local(self, text: str | dict[str, str]) -> str:
        return localized(text, self.site.language)

    def date(self, day: datetime.date | None) -> str:
        return str(self.strings.date.format(day)) if day else ABSENT

    @cached_property
    def _environment(self) -> jinja2.Environment:
        environment = _Environment(
            loader=jinja2.FunctionLoader(self._source),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )
        environment.compiled = self.cache
        environment.globals |= {"t": self.strings, "site": self.site}
        environment.filters |= {
            "local": self.local,
            "date": self.date,
            "fixed": fixed,
            "percent": percent,
            "short": short,
            "headline": headline,
            "answer": render_answer,
            "prose": render_prose,
        }
        return environment

    def _source(self, name: str) -> tuple[str, str, None] | None:
        if name not in self._templates:
            return None
        # Indentation is for the template's reader; thousands of pages would repeat it.
        source = "\n".join(line.lstrip(" ") for line in self._templates[name].split("\n"))
        return _STRING.sub(self._written_in, source), f"templates/site/{name}", None

    def _written_in(self, use: re.Match[str]) -> str:
        """A plain string as part of the template, which saves escaping it on every page."""
        text = getattr(self.strings, use[1], None)
        is_plain = isinstance(text, str) and not {"{", "\n"} & set(text)
        return str(escape(text)) if is_plain else use[0]

    def _found(self, pattern: str) -> dict[str, Store]:
        return {
            name: store
            for store in self._stores
            for name in store.names(pattern)
            if (store.root / name).is_file()
        }

    @contextmanager
    def _explained(self) -> Iterator[None]:
        """A mistake in a template is the editor's to mend, so name its file and line."""
        try:
            yield
        except (AxyError, OSError):
            raise
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            places = [f"{f.filename}:{f.lineno}" for f in frames if f.filename.startswith("templ")]
            if not places:
                raise
            raise AxyError(f"{places[-1]}: {type(error).__name__}: {error}") from error


class _Environment(jinja2.Environment):
    compiled: Cache

    def compile(self, source: Any, name: Any = None, filename: Any = None, *_: Any) -> CodeType:  # type: ignore[override]
        return self.compiled.get(name, partial(super().compile, source, name, filename))


def fixed(value: float | None, decimals: int = 1) -> str:
    return ABSENT if value is None else f"{value:z.{decimals}f}"


def percent(share: float | None, decimals: int = 0) -> str:
    return ABSENT if share is None else f"{share * 100:z.{decimals}f}%"


def headline(text: str) -> Markup:
    """A line never breaks between an amount and its unit, as in 485만 원."""
    return Markup(_AMOUNT.sub(r'<span class="unbroken">\g<0></span>', str(escape(text))))


def short(value: float) -> str:
    """A number without trailing zeros."""
    return f"{value:z.4f}".rstrip("0").rstrip(".")
