"""`axy pull`"""

import click

from scorer.commands.common import json_option, magazine_root, print_json
from scorer.errors import AxyError
from scorer.magazine import paths
from scorer.magazine.folder import Magazine
from scorer.models.gguf import open_model
from scorer.models.gguf.files import fetch_source
from scorer.models.names import resolve_name


@click.command("pull")
@click.argument("name")
@click.option("--file", metavar="F", help="The GGUF file to take from a Hugging Face repository.")
@click.option("--force", is_flag=True, help="Download the newest revision, whatever is cached.")
@json_option
def command(name: str, file: str | None, force: bool, as_json: bool) -> None:
    """Download a local model and convert it to GGUF.

    NAME is a judge's or a model's id, a Hugging Face name, a GGUF file or a checkpoint's folder.
    The GGUF file's path is printed.
    """
    root = magazine_root()
    # Outside a magazine, the judges that ship with axy are known.
    magazine = Magazine(root if paths.is_magazine(root) else paths.SHIPPED)
    judges = magazine.policy.judges
    contestants = [] if name in judges else list(magazine.models.values())
    _, connection = resolve_name(name, root, judges, contestants)
    if not connection.is_local:
        raise AxyError(f"'{name}' is of kind `{connection.kind}`, so there is nothing to download")
    connection = connection.replace(file=file or connection.file)
    fetch_source(connection, root, again=force)
    with open_model(connection, root) as model:
        pulled = {"model": name, "path": str(model.source.path)} | model.provenance
    if as_json:
        print_json(pulled)
    else:
        click.echo(f"{name} is ready, as {pulled['layout']} on {pulled['device']}.", err=True)
        click.echo(pulled["path"])
