"""Getting a local model ready ahead of its first use."""

from pathlib import Path

from scorer.errors import AxyError
from scorer.magazine.connection import Connection
from scorer.magazine.folder import Magazine
from scorer.magazine.paths import SHIPPED
from scorer.magazine.text import slug
from scorer.models.gguf import open_model
from scorer.models.gguf.files import fetch_source
from scorer.models.names import resolve_name


def pull(name: str, file: str | None, root: Path, again: bool) -> dict[str, str]:
    """Download, convert and load a model once, and describe the result."""
    connection = _connection(name, root)
    if connection.kind != "gguf":
        raise AxyError(f"'{name}' is of kind `{connection.kind}`, so there is nothing to download")
    connection = connection.replace(file=file or connection.file)
    fetch_source(connection, root, again)
    with open_model(connection, root) as model:
        return {"model": name, "path": str(model.source.path)} | model.provenance


def _connection(name: str, root: Path) -> Connection:
    """Outside a magazine, the judges that ship with axy are known."""
    magazine = Magazine(root if (root / "scoring.yaml").exists() else SHIPPED)
    if name not in magazine.policy.judges and slug(name) in magazine.models:
        listed = magazine.models[slug(name)]
        if listed.kind != "manual" or "/" not in name:
            return listed
    if (Path(name) / "config.json").exists():
        return Connection(kind="gguf", model=str(Path(name).resolve()))
    return resolve_name(name, root, magazine.policy.judges)[1]
