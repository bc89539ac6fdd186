"""The editor's Markdown: front matter, embeds, links and images."""

import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import groupby
from urllib.parse import quote, unquote, urlsplit

from markdown_it.token import Token
from markupsafe import Markup

from scorer.errors import AxyError, Problems
from scorer.magazine import limits, paths, yaml_files
from scorer.magazine.base import Prose, Record
from scorer.magazine.documents import WebAddress
from scorer.magazine.loading import IMAGE_TYPES
from scorer.magazine.store import Store
from scorer.magazine.text import nfc, sha256, slug
from site_src.markdown import OUTSIDE_LINK, parse_prose, plain, render
from site_src.output import File

# These stand within a sentence. Any other embed parts the paragraph that holds it.
INLINE_EMBEDS = {"score"}
# Turns the words between double braces into HTML.
Embed = Callable[[list[str]], str]

_FRONT_MATTER = re.compile(r"\A---[ \t]*\n(.*?)^---[ \t]*$", re.DOTALL | re.MULTILINE)
_BRACES = re.compile(r"\{\{[^{}]*\}\}")
_BREAKS = ("softbreak", "hardbreak")


class FrontMatter(Record):
    title: Prose = ""
    summary: Prose = ""
    """A sentence or two under the title."""
    author: Prose = ""
    date: Prose = ""
    """Not shown: an episode is dated by its release."""
    video: WebAddress | None = None


@dataclass(frozen=True)
class Article:
    name: str
    title: str
    summary: str
    author: str
    video: str | None
    tokens: list[Token]
    images: list[File]
    links: dict[str, str]
    """Each address in the site that it links to, with the file and line of the link."""

    @property
    def text(self) -> str:
        return _BRACES.sub("", plain(render(self.tokens)))

    @property
    def embeds(self) -> list[list[str]]:
        return [token.content.split() for token in _walk(self.tokens) if token.type == "embed"]

    def opening(self, paragraphs: int, embed: Embed | None = None) -> Markup:
        """The first paragraphs of running text. Without `embed`, those that need none."""
        found = [
            self.tokens[at : at + 3]
            for at, token in enumerate(self.tokens)
            if token.type == "paragraph_open" and not token.level
            if embed or all(child.type != "embed" for child in _walk(self.tokens[at : at + 3]))
        ]
        tokens = [token for paragraph in found[:paragraphs] for token in paragraph]
        return render(self._filled(tokens, embed) if embed else tokens)

    def body(self, embed: Embed) -> Markup:
        runs = groupby(self._filled(self.tokens, embed), lambda t: t.type == "html_inline")
        return Markup("").join(
            render([*run]) if is_embed else Markup('<div class="prose">%s</div>') % render([*run])
            for is_embed, run in runs
        )

    def _filled(self, tokens: list[Token], embed: Embed) -> list[Token]:
        """A copy of the tokens, with HTML in place of each embed."""
        problems = []

        def filled(token: Token) -> Token:
            if token.type != "embed":
                return token.copy(children=token.children and [*map(filled, token.children)])
            try:
                return Token("html_inline", "", 0, content=embed(token.content.split()))
            except AxyError as error:
                problems.append(f"{token.meta['place']}: {error}")
                return token

        tokens = [*map(filled, tokens)]
        if problems:
            raise Problems("Embeds that cannot be shown", problems)
        return tokens


def address_of(name: str) -> str:
    """Where the site shows this Markdown file of the magazine."""
    folder, file = posixpath.split(name.removeprefix(paths.CONTENT))
    if name.startswith(f"{paths.EPISODES}/"):
        return f"{folder}/index.html"
    return f"{folder}/{slug(file.removesuffix('.md'))}.html"


def read(store: Store, name: str, default_title: str) -> Article:
    """An article that does not exist is an empty one."""
    text = nfc(store.read_text(name)) if store.exists(name) else ""
    front = FrontMatter()
    if match := _FRONT_MATTER.match(text):
        # Blank lines stand in for what is cut, so that messages give the file's line numbers.
        front = yaml_files.load(f"\n{match[1]}".encode(), name).parse(FrontMatter)
        text = "\n" * match[0].count("\n") + text[match.end() :]
    tokens, title = parse_prose(text), front.title
    if tokens and tokens[0].markup in ("#", "="):
        heading = plain(render(tokens[:3]))
        if title in ("", heading):
            title, tokens = heading, tokens[3:]
    if braces := _BRACES.search(f"{title} {front.summary}"):
        raise AxyError(f"{name}: {braces[0]}: a title or a summary cannot hold an embed.")
    _note_places(tokens, name)
    _name_headings(tokens)
    images, links = list(_images(store, name, tokens)), dict(_links(name, tokens))
    tokens = list(_with_embeds_apart(tokens))
    title = title or default_title
    return Article(name, title, front.summary, front.author, front.video, tokens, images, links)


def _walk(tokens: list[Token]) -> Iterator[Token]:
    for token in tokens:
        yield token
        yield from token.children or ()


def _note_places(tokens: list[Token], name: str) -> None:
    for token in tokens:
        line = token.map[0] + 1 if token.map else 0
        for child in token.children or ():
            child.meta["place"] = f"{name}:{line}"
            line += child.type in _BREAKS


def _name_headings(tokens: list[Token]) -> None:
    """Anchors as GitHub makes them, so that `## 누가 앞섰나?` is `#누가-앞섰나`."""
    seen: Counter[str] = Counter()
    for at, token in enumerate(tokens):
        if token.type == "heading_open":
            words = _BRACES.sub("", plain(render([tokens[at + 1]]))).strip().lower()
            anchor = re.sub(r"[^\w -]", "", words).replace(" ", "-") or "section"
            token.attrs["id"] = f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor
            seen[anchor] += 1


def _is_block_embed(token: Token) -> bool:
    return token.type == "embed" and INLINE_EMBEDS.isdisjoint(token.content.split()[:1])


def _with_embeds_apart(tokens: list[Token]) -> Iterator[Token]:
    """A paragraph that holds a board or a chart becomes the text before it, it, and the rest."""
    at = 0
    while at < len(tokens):
        opening, inner = tokens[at], tokens[at + 1].children if at + 1 < len(tokens) else None
        if not (embeds := list(filter(_is_block_embed, inner or ()))):
            yield opening
            at += 1
            continue
        for embed in embeds:
            if opening.type != "paragraph_open" or opening.level or embed.level:
                raise AxyError(
                    f"{embed.meta['place']}: {embed.markup} cannot stand in a list, a quote, "
                    "a table, a heading, a link or bold text. Move it to a line of its own."
                )
        for is_embed, group in groupby(inner or (), _is_block_embed):
            run = list(group)
            if is_embed:
                yield from run
            elif render(run).replace("<br>", "").strip():
                yield from (opening, tokens[at + 1].copy(children=run), tokens[at + 2])
        at += 3


def _links(name: str, tokens: list[Token]) -> Iterator[tuple[str, str]]:
    """Write each link from the site's root, so that it also holds on the front page."""
    for link in _walk(tokens):
        if link.type == "image":
            yield str(link.attrs["src"]), link.meta["place"]
        if link.type != "link_open" or OUTSIDE_LINK.match(href := str(link.attrs["href"])):
            continue
        own, (_, _, path, query, anchor) = address_of(name), urlsplit(href)
        is_folder = path.rpartition("/")[2] in ("", ".", "..")
        # Joined without the leading slash, a link that climbs out of the site stays outside it.
        path = posixpath.join(posixpath.dirname(own[1:]), path) if path else own
        path = f"/{posixpath.normpath(path.lstrip('/'))}".removesuffix("/.")
        if path.endswith(".md"):
            path = address_of(paths.CONTENT + unquote(path))
        elif path != own and (is_folder or posixpath.dirname(path) == "/episodes"):
            path += "/index.html"
        link.attrs["href"] = address = f"{path}{query and '?'}{query}{anchor and '#'}{anchor}"
        yield address, link.meta["place"]


def _images(store: Store, name: str, tokens: list[Token]) -> Iterator[File]:
    """Publish each image that lies beside the article, and point the article at it."""
    for image in _walk(tokens):
        if image.type == "image" and not (link := str(image.attrs["src"])).startswith("/"):
            file = posixpath.normpath(posixpath.join(posixpath.dirname(name), unquote(link)))
            suffix = posixpath.splitext(file)[1].lower()
            is_public = file.startswith(f"{paths.CONTENT}/")
            if not (is_public and suffix in IMAGE_TYPES and store.exists(file)):
                raise AxyError(
                    f"{image.meta['place']}: {unquote(link)}: an image has to be a PNG, JPEG, GIF "
                    "or WebP file beside the article, since pages load nothing from other hosts."
                )
            data = store.read_bytes(file, limits.IMAGE_BYTES)
            image.attrs["src"] = address = quote(f"/images/{sha256(data)[:16]}{suffix}")
            yield address, data
