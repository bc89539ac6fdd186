"""The desk's interface strings."""

from functools import cache
from typing import Any

from scorer.magazine import yaml_files
from scorer.magazine.paths import TEMPLATES


@cache
def words(language: str) -> dict[str, Any]:
    name = f"desk/{language}.yaml"
    return yaml_files.read(TEMPLATES / name, f"templates/{name}").data
