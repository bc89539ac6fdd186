"""Templates, strings and static files: the bundled ones, under a magazine's own."""

import datetime
import operator
import re
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property, lru_cache
from pathlib import Path
from types import SimpleNamespace

import jinja2

from scorer.errors import AxyError
from scorer.magazine import paths
from scorer.magazine.documents import Site
from scorer.magazine.store import Store
from scorer.magazine.text import localized, slug
from site_src.charts.cache import ChartCache
from site_src.formatting import (
    ABSENT,
    FACT_SIGNS,
    first_few,
    fixed,
    headline,
    percent,
    short,
    signed,
    significant,
)
from site_src.jinja import Environment
from site_src.markdown import render_prose, render_repeated
from site_src.strings import merged

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class Theme:
    def __init__(self, root: Path, site: Site) -> None:
        self.site = site
        self._stores = [Store(paths.TEMPLATES), Store(root / paths.OWN_TEMPLATES)]
        found, own = self._found("site/**/*"), self._stores[1]
        self._templates = {
            name.removeprefix("site/"): store.read_text(name) for name, store in found.items()
        }
        is_apart = own.root.resolve() != paths.TEMPLATES  # In the sample, they are one folder.
        self.own_pages = [own.read_text(name) for name in found if is_apart and found[name] is own]
        """The source of each of the magazine's own templates."""
        strings = merged(
            (f"{paths.OWN_TEMPLATES}/{name}", store.read_bytes(name))
            for store in self._stores
            for name in store.names(f"strings/{site.language}/*.yaml")
        )
        self.strings = SimpleNamespace(**strings)
        self.cache = ChartCache(root / paths.SITE_CACHE)

    def static_files(self) -> Iterator[tuple[str, bytes]]:
        for name, store in self._found("static/**/*").items():
            data = store.read_bytes(name)
            is_text = name.endswith((".css", ".js", ".svg", ".txt", ".html"))
            yield name.removeprefix("static"), data.replace(b"\r\n", b"\n") if is_text else data

    def render(self, template: str, /, **context: object) -> str:
        with self._explained():
            text = self._environment.get_template(template).render(context)
        return _NOT_XML.sub("", text) if template.endswith((".svg", ".xml")) else text

    def macro(self, template: str, name: str, /, *arguments: object) -> str:
        with self._explained():
            return str(getattr(self._environment.get_template(template).module, name)(*arguments))

    def local(self, text: str | dict[str, str]) -> str:
        return localized(text, self.site.language)

    def date(self, day: datetime.date | None) -> str:
        return str(self.strings.date.format(day)) if day else ABSENT

    @cached_property
    def _environment(self) -> jinja2.Environment:
        environment = Environment(
            loader=jinja2.FunctionLoader(self._source),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
            optimized=False,  # Looking for constants takes longer than it saves.
            cache_size=-1,
        )
        environment.globals |= {
            "t": self.strings,
            "site": self.site,
            "signs": FACT_SIGNS,
            "slug": slug,
            # `reused(macro, ...)` renders a part that many pages have once for the same arguments.
            "reused": lru_cache(maxsize=4096)(operator.call),
        }
        environment.filters |= {
            "local": self.local,
            "date": self.date,
            "fixed": fixed,
            "percent": percent,
            "short": short,
            "first_few": first_few,
            "signed": signed,
            "significant": significant,
            "headline": headline,
            "answer": render_repeated,
            "prose": render_prose,
        }
        return environment

    def _source(self, name: str) -> tuple[str, str, None] | None:
        if name not in self._templates:
            return None
        # Indentation is for the template's reader; thousands of pages would repeat it.
        source = "\n".join(line.lstrip(" ") for line in self._templates[name].split("\n"))
        return source, f"{paths.OWN_TEMPLATES}/site/{name}", None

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
            places = [
                f"{f.filename}:{f.lineno}"
                for f in frames
                if f.filename.startswith(paths.OWN_TEMPLATES)
            ]
            if not places:
                raise
            raise AxyError(f"{places[-1]}: {type(error).__name__}: {error}") from error
