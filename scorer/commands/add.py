from typing import Any, get_args

import click

from scorer.commands.common import json_option, open_magazine, print_json, say_next
from scorer.editorial.add import add
from scorer.magazine import paths
from scorer.magazine.connection import Kind, Vendor


@click.command("add")
@click.argument("model_id", metavar="ID")
@click.option("--like", metavar="M", help="Reach it as this model is reached. By default, --after.")
@click.option("--after", metavar="M", help="Its predecessor, with which it is compared.")
@click.option("--name", help="What readers see. By default, ID.")
@click.option("--description", help="A sentence for its page.")
@click.option("--model", help="The API's id for it, or a GGUF file. By default, from ID.")
@click.option("--vendor", type=click.Choice(get_args(Vendor)), help="Who serves it.")
@click.option("--base-url", metavar="URL", help="The API's address, unless --vendor tells it.")
@click.option(
    "--kind", type=click.Choice(get_args(Kind)), help="The API's dialect, gguf or manual."
)
@click.option("--api-key-env", metavar="NAME", help="The variable that holds the key.")
@click.option("--prices", type=(float, float), metavar="IN OUT", help="USD a million tokens.")
@click.option("--vision/--no-vision", default=None, help="Whether it reads images.")
@json_option
def command(
    model_id: str, like: str | None, after: str | None, as_json: bool, **options: Any
) -> None:
    """Write a new model's file, with prices and abilities from the vendor's listing.

    With no other option, an ID such as maker/model is reached through OpenRouter, and one such as
    claude-..., gemini-..., gpt-..., solar-... or HCX-... at its maker.
    """
    given = {key: value for key, value in options.items() if value is not None}
    if prices := given.get("prices"):
        given["prices"] = {"input": prices[0], "output": prices[1]}
    magazine = open_magazine()
    model = add(magazine, model_id, like, after, given)
    path = paths.model(model.id)
    if as_json:
        print_json(model.data() | {"path": path})
        return
    click.echo(f"Wrote {path}:\n\n{(magazine.root / path).read_text('utf-8')}")
    if model.kind == "manual":
        click.echo("It is manual: paste its answers at the desk, or import them.")
    elif not (model.prices or model.is_local):
        click.echo("--budget needs its prices: delete the file and add it with --prices IN OUT.")
    say_next("desk" if model.kind == "manual" else "run")
