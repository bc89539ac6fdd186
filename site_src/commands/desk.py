import threading
import webbrowser

import click

from scorer.commands.common import open_magazine, say_next


@click.command("desk")
@click.option("--judge", help="The manual judge to grade as.")
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="Any free port by default.")
@click.option("--no-open", is_flag=True, help="Print the address without opening a browser.")
def command(judge: str | None, port: int, no_open: bool) -> None:
    """Paste answers and grade them blind, in a browser."""
    from scorer.editorial.status import next_step
    from site_src.desk.server import listening
    from site_src.desk.workspace import Workspace

    workspace = Workspace(open_magazine().root, judge)
    with listening(workspace, port) as (server, address):
        click.echo(address)
        click.echo(f"Grading as '{workspace.judge}'. Ctrl-C closes the desk.", err=True)
        if not no_open:
            # A browser that runs in the terminal would block until it is closed.
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.serve_forever()
    say_next(next_step(open_magazine()))
