"""Who sits an exam: a contestant, a judge, a GGUF file or a Hugging Face name."""

from dataclasses import dataclass
from pathlib import Path

from scorer.errors import AxyError
from scorer.magazine.connection import Connection, as_path
from scorer.magazine.documents import Model
from scorer.magazine.folder import Magazine
from scorer.magazine.store import Store
from scorer.magazine.text import slug, suggestion
from scorer.models.gguf.files import cache_folder
from scorer.models.names import resolve_name


@dataclass(frozen=True)
class Candidate:
    name: str
    """As the user gave it."""
    connection: Connection
    root: Path
    magazine: Magazine | None
    contestant: Model | None
    """The magazine's model on whose page the result belongs."""

    @property
    def scratch(self) -> Store:
        """Where replies wait for a resumed run, out of git and out of the current folder."""
        if self.magazine and (self.contestant or self.connection.kind != "gguf"):
            return self.magazine.store
        return Store(cache_folder().parent)


def find_candidate(name: str, root: Path, layout: str | None = None) -> Candidate:
    """`root` need not be a magazine, unless it was named with `-C`."""
    magazine = Magazine(root) if root != Path() or (root / "scoring.yaml").is_file() else None
    models = list(magazine.models.values()) if magazine else []
    judges = magazine.policy.judges if magazine else {}
    named = [model for model in models if slug(name) in (model.id, slug(model.name))]
    named += [model for model in models if model.model == name and name not in judges]
    connection: Connection
    if reachable := [model for model in named if model.kind != "manual"]:
        connection, named = reachable[0], reachable
    else:
        try:
            connection = resolve_name(name, root, judges)[1]
        except AxyError:
            if name.lower().endswith(".gguf"):
                raise
            if not named:
                hint = suggestion(name, [*(model.id for model in models), *judges])
                raise AxyError(
                    f"'{name}' is no contestant, judge, .gguf file or Hugging Face name "
                    f"such as openai-community/gpt2; {hint}"
                ) from None
            connection = named[0]
    if connection.kind == "manual":
        raise AxyError(f"'{name}' cannot be asked: its `kind` is manual. Give it a connection")
    same = named[:1] or [model for model in models if _is_same(model, connection, root)]
    if layout:
        connection = connection.replace(layout=layout)
    return Candidate(name, connection, root, magazine, same[0] if len(same) == 1 else None)


def _is_same(model: Model, connection: Connection, root: Path) -> bool:
    """Whether a contestant is reached the same way, or lists the name among its aliases."""

    def reach(c: Connection) -> tuple[object, ...]:
        place = (root / as_path(c.model or "")).resolve()
        return c.kind, place, c.file, c.base_url, c.parameters

    return reach(model) == reach(connection) or connection.model in model.aliases
