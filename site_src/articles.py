"""The editor's Markdown: front matter, embeds and images."""

import posixpath
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from urllib.parse import quote, unquote

from markdown_it.token import Token
from markupsafe import Markup

from scorer.errors import AxyError, Problems
from scorer.magazine import limits, paths, yaml_files
from scorer.magazine.base import Prose, Record
from scorer.magazine.loading import IMAGE_TYPES
from scorer.magazine.store import Store
from scorer.magazine.text import nfc, sha256
from site_src.markdown import parse_prose, plain, render
from site_src.output import File

_FRONT_MATTER = re.compile(r"\A---[ \t]*\n(.*?)^---[ \t]*$", re.DOTALL | re.MULTILINE)
_EMBED = re.compile(r"\{\{(.*)\}\}")


class FrontMatter(Record):
    title: Prose = ""
    summary: Prose = ""
    """The standfirst: a sentence or two under the title."""
    author: Prose = ""
    date: Prose = ""
    """Not shown: an episode is dated by its release."""


@dataclass(frozen=True)
class Article:
    name: str
    title: str
    summary: str
    author: str
    tokens: list[Token]
    images: list[File]

    @property
    def text(self) -> str:
        return _EMBED.sub("", "\n".join(map(plain, render(self.tokens).split("\n"))))

    def opening(self, paragraphs: int) -> Markup:
        """The first paragraphs of running text."""
        starts = [at for at, token in _paragraphs(self.tokens) if not _EMBED.match(token.content)]
        return render([token for at in starts[:paragraphs] for token in self.tokens[at : at + 3]])

    def body(self, embed: Callable[[list[str]], str]) -> Markup:
        """`embed` turns the words between braces into HTML."""
        parts, problems, start = [], [], 0
        for at, token in _paragraphs(self.tokens):
            if match := _EMBED.fullmatch(token.content):
                parts.append(f'<div class="prose">{render(self.tokens[start:at])}</div>')
                start = at + 3
                try:
                    parts.append(embed(match[1].split()))
                except AxyError as error:
                    problems.append(f"{self.name}:{(token.map or [0])[0] + 1}: {error}")
        if problems:
            raise Problems("Embeds that cannot be shown", problems)
        return Markup("".join([*parts, f'<div class="prose">{render(self.tokens[start:])}</div>']))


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
    images = list(_images(store, name, tokens))
    return Article(name, title or default_title, front.summary, front.author, tokens, images)


def _paragraphs(tokens: list[Token]) -> Iterator[tuple[int, Token]]:
    """Where each paragraph outside lists and quotes opens, with its text."""
    for at, token in enumerate(tokens):
        if token.type == "paragraph_open" and not token.level:
            yield at, tokens[at + 1]


def _images(store: Store, name: str, tokens: list[Token]) -> Iterator[File]:
    """Publish each image that lies beside the article, and point the article at it."""
    for image in (child for token in tokens for child in token.children or ()):
        if image.type == "image" and not (link := str(image.attrs["src"])).startswith("/"):
            file = posixpath.normpath(posixpath.join(posixpath.dirname(name), unquote(link)))
            suffix = posixpath.splitext(file)[1].lower()
            if not (
                file.startswith(f"{paths.CONTENT}/")
                and suffix in IMAGE_TYPES
                and store.exists(file)
            ):
                raise AxyError(
                    f"{name}: {unquote(link)}: an image has to be a PNG, JPEG, GIF or WebP file "
                    "beside the article, since pages load nothing from other hosts."
                )
            data = store.read_bytes(file, limits.IMAGE_BYTES)
            image.attrs["src"] = address = quote(f"/images/{sha256(data)[:16]}{suffix}")
            yield address, data
