"""Pages that belong to no episode: glossary, verifying, 404, and the editor's own."""

import base64
import hashlib
import shlex
from collections.abc import Iterator

from markupsafe import Markup

from scorer.magazine.records import CellKey
from site_src.output import File
from site_src.pages import embeds
from site_src.pages.episode import Episode


def pages(latest: Episode) -> Iterator[File]:
    yield latest.page("/glossary.html", "glossary.html")
    scored = (key for key, cell in latest.results.cells.items() if cell.state == "scored")
    source = latest.theme.site.axy_source
    yield latest.page(
        "/verify.html",
        "verify.html",
        example=next(scored, CellKey("MODEL", "QUESTION")),
        source=source and shlex.quote(source),
    )
    for address, article in latest.further_pages.items():
        yield latest.page(address, "page.html", article=article, body=embeds.body(latest, article))
        yield from article.images
    # A host serves this at any depth, so it can link to no stylesheet.
    style = latest.theme.render("404.css")
    digest = base64.b64encode(hashlib.sha256(style.encode()).digest()).decode()
    yield latest.page("/404.html", "404.html", style=Markup(style), style_hash=digest)
