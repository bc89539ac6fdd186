import signal
from contextlib import suppress
from functools import partial

import click

from scorer.commands.common import open_magazine
from site_src.commands.build import draft_option


@click.command("serve")
@draft_option
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    show_default=True,
    help="The port on 127.0.0.1; 0 picks a free one.",
)
def command(draft: bool, port: int) -> None:
    """Preview the site, rebuilding on change. With nothing released, it shows the draft."""
    from site_src.preview import serve

    def ready(address: str) -> None:
        click.echo(address)
        click.echo("Watching for changes; Ctrl-C stops.", err=True)

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        serve(open_magazine().root, port, draft, ready, say=partial(click.echo, err=True))
