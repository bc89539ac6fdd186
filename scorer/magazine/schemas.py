"""JSON Schemas of records, and of the YAML files that an editor writes."""

from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema

from scorer.magazine.base import Record
from scorer.magazine.connection import JudgeSettings
from scorer.magazine.documents import Model, Question, Site
from scorer.magazine.policy import Policy

# Each file's type, and the keys that the loader supplies.
DOCUMENTS: dict[str, tuple[type[Record], set[str]]] = {
    "scoring": (Policy, set()),
    "site": (Site, set()),
    "model": (Model, {"id", "name"}),
    "question": (Question, {"id", "category"}),
    "judge": (JudgeSettings, set()),
}


def json_schema(kind: type) -> dict[str, Any]:
    return {"$schema": GenerateJsonSchema.schema_dialect} | TypeAdapter(kind).json_schema()


def document_schema(document: str) -> dict[str, Any]:
    kind, supplied = DOCUMENTS[document]
    schema = json_schema(kind)
    schema["required"] = [key for key in schema.get("required", []) if key not in supplied]
    return schema
