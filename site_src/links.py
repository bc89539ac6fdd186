"""Links within the site: written from its root, published as relative, and all checked."""

import html
import posixpath
import re
from collections.abc import Collection, Mapping
from urllib.parse import unquote

from scorer.errors import Problems

# Escaped text holds no quotation mark, so these match only in markup. They do not open with the
# space, at every one of which the search would stop.
_LINK = re.compile(rb'="(?:(?<= href=")|(?<= src="))([^"]*)"')
_FROM_ROOT = re.compile(rb'="/(?:(?<= href="/)|(?<= src="/))')
_ID = re.compile(rb'id="(?<= id=")([^"]*)"')
_OUTSIDE = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*:")


def anchors(page: bytes) -> list[bytes]:
    return _ID.findall(page)


def targets(address: str, page: bytes, own_anchors: Collection[bytes]) -> set[bytes]:
    """What a page links to beyond itself, with its own address before any link that is relative."""
    own = address.encode()
    return {
        link if link.startswith(b"/") else own + b" " + link
        for link in _LINK.findall(page)
        if not (link.startswith(b"#") and link[1:] in own_anchors)
    }


def relative(address: str, page: bytes) -> bytes:
    """The page with links that work from any sub-path, and from a folder."""
    if address == "/404.html":  # A host serves it at any depth, where no relative link is right.
        return page
    return _FROM_ROOT.sub(b'="' + b"../" * (address.count("/") - 1), page)


def check(
    links: Mapping[bytes, str],
    files: Collection[str],
    ids: Mapping[str, list[bytes]],
    places: Mapping[str, str],
    own_pages: Collection[str],
) -> None:
    """`links` gives, for each of the pages' `targets`, a page that has it.

    `places` gives the file and line of each link that the editor wrote. A magazine's own
    templates, whose sources `own_pages` gives, need not have the anchors that only bundled ones
    link to.
    """
    broken = []
    for target, page in links.items():
        link = html.unescape(target.decode().removeprefix(f"{page} "))
        if _OUTSIDE.match(link):
            continue
        named = f"{places.get(link, page[1:])}: {unquote(link)}"
        path, _, anchor = link.partition("#")
        path = unquote(path.partition("?")[0]) or page
        if not path.startswith("/"):
            # Without the leading slash, a link that climbs out of the site stays outside it.
            path = "/" + posixpath.normpath(posixpath.join(posixpath.dirname(page[1:]), path))
        if path not in files:
            broken.append(f"{named}: no such file in the site")
        elif anchor and path in ids and unquote(anchor).encode() not in ids[path]:
            is_own = link in places or any(f'#{anchor}"' in source for source in own_pages)
            if is_own or not own_pages:
                broken.append(f"{named}: no such anchor")
    if broken:
        raise Problems("Broken links", sorted(broken))
