import shlex
from dataclasses import asdict
from pathlib import Path

import click

from scorer.commands.common import json_option, open_magazine, print_json, say_next
from scorer.magazine import paths
from site_src.charts import renderer

draft_option = click.option(
    "--draft", is_flag=True, help="Add the working folder as the next episode, marked and noindex."
)


def _address(_context: click.Context, _option: click.Parameter, url: str | None) -> str | None:
    if url is None:
        return None
    from scorer.magazine.documents import Site

    try:
        return Site(url=url).url
    except ValueError:
        raise click.BadParameter("it has to begin with http:// or https://") from None


@click.command("build")
@draft_option
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Where to write the site; the magazine's public/ by default.",
)
@click.option("--url", callback=_address, help="The site's address, in place of site.yaml's.")
@json_option
def command(draft: bool, out: Path | None, url: str | None, as_json: bool) -> None:
    """Render released episodes to public/."""
    renderer.start()  # It starts up while the imports below run.
    from site_src.build import build

    magazine = open_magazine()
    out = out or magazine.root / paths.OUTPUT
    built = build(magazine, out, draft, url)
    if as_json:
        print_json(asdict(built))
    else:
        click.echo(f"Built {built.pages:,} pages in {out}\nDigest: {built.digest}")
    if not (url or magazine.site.url):
        click.echo(
            f"The sitemap and share cards need `url` in {paths.SITE}, or --url.",
            err=True,
        )
    say_next("release" if draft else f"verify {shlex.quote(str(out))}")
