import click

from scorer.commands.common import print_json
from scorer.magazine.schemas import DOCUMENTS, document_schema


@click.command("schema")
@click.argument("document", type=click.Choice(list(DOCUMENTS)))
def command(document: str) -> None:
    """Print the JSON Schema of a YAML file, for an editor's autocompletion."""
    print_json(document_schema(document))
