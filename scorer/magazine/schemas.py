"""JSON Schemas of records, and of the YAML files that an editor writes."""

import ast
import inspect
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core.core_schema import ModelSchema

from scorer.magazine.base import Record
from scorer.magazine.connection import Judge
from scorer.magazine.documents import Model, Question, Site
from scorer.magazine.policy import Policy

# Each file's type, and the keys that the loader supplies.
DOCUMENTS: dict[str, tuple[type[Record], set[str]]] = {
    "scoring": (Policy, set()),
    "site": (Site, set()),
    "model": (Model, {"id", "name"}),
    "question": (Question, {"id", "category"}),
    "judge": (Judge, set()),
}


def json_schema(kind: type) -> dict[str, Any]:
    schema = TypeAdapter(kind).json_schema(schema_generator=_Described)
    return {"$schema": _Described.schema_dialect} | schema


def document_schema(document: str) -> dict[str, Any]:
    kind, supplied = DOCUMENTS[document]
    schema = json_schema(kind)
    schema["required"] = [key for key in schema.get("required", []) if key not in supplied]
    return schema


class _Described(GenerateJsonSchema):
    """Describes fields by their docstrings, which pydantic would read at every command's start."""

    def model_schema(self, schema: ModelSchema) -> JsonSchemaValue:
        described = super().model_schema(schema)
        for kind in reversed(schema["cls"].__mro__):
            if issubclass(kind, Record):
                for name, text in _docstrings(kind).items():
                    described["properties"][name]["description"] = text
        return described


@cache
def _docstrings(kind: type) -> dict[str, str]:
    found = {}
    for pair in pairwise(_classes(inspect.getfile(kind))[kind.__name__].body):
        match pair:
            case ast.AnnAssign(ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                found[name] = inspect.cleandoc(text)
    return found


@cache
def _classes(file: str) -> dict[str, ast.ClassDef]:
    module = ast.parse(Path(file).read_bytes())
    return {node.name: node for node in module.body if isinstance(node, ast.ClassDef)}
