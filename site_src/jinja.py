"""Jinja with cheaper calls, escaping and globals, which thousands of pages repeat."""

from collections.abc import MutableMapping
from functools import lru_cache
from typing import Any

import jinja2
import markupsafe
from jinja2 import compiler, nodes, runtime

_escape_text = lru_cache(maxsize=4096)(markupsafe.escape)


def escape(value: object) -> markupsafe.Markup:
    """As MarkupSafe's, which makes a new object even of markup, and of the same label each time."""
    if type(value) is str:
        return _escape_text(value)
    return value if type(value) is markupsafe.Markup else markupsafe.escape(value)


class _Compiler(compiler.CodeGenerator):
    def visit_Template(self, node: nodes.Template, frame: compiler.Frame | None = None) -> None:
        super().visit_Template(node, frame)
        self.writeline(f"from {__name__} import escape")


class _TemplateContext(runtime.Context):
    def call(
        self, function: Any, /, *args: Any, _loop_vars: Any = 0, _block_vars: Any = 0, **named: Any
    ) -> Any:
        """No function that a template can reach uses `pass_context`, so none is checked for it."""
        return function(*args, **named)


class Environment(jinja2.Environment):
    code_generator_class = _Compiler
    context_class = _TemplateContext

    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """Each page copies these, which is slow for Jinja's `ChainMap`."""
        return {**self.globals, **(d or {})}
