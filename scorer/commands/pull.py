"""`axy pull`"""

import click

from scorer.commands.common import json_option, magazine_root, print_json
from scorer.judges.local_pull import pull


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
    pulled = pull(name, file, magazine_root(), force)
    if as_json:
        print_json(pulled)
    else:
        click.echo(f"{name} is ready, as {pulled['layout']} on {pulled['device']}.", err=True)
        click.echo(pulled["path"])
