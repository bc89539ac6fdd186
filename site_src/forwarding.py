"""The page at the older addresses of an unchanged answer or question, which leads to its last.

Its text is fixed, so that `axy verify` can tell that it shows nothing of its own.
"""

import re

# The script keeps a link's #anchor, which a refresh drops.
_PAGE = (
    '<!doctype html><html lang="{language}"><title>{episode}</title>'
    '<meta http-equiv="refresh" content="0; url={target}"><a href="{target}">{episode}</a>'
    '<script src="{up}../assets/forward.js"></script>\n'
)
_TARGET = re.compile(rb'http-equiv="refresh" content="0; url=(?:\.\./)+([\w.-]+)/')


def page(language: str, episode: str, path: str) -> bytes:
    """Leads to a path within this episode, like `questions/q1.html`, from the same in another."""
    up = "../" * (path.count("/") + 1)
    target = f"{up}{episode}/{path}"
    return _PAGE.format(language=language, episode=episode, target=target, up=up).encode()


def episode_of(content: bytes) -> str | None:
    """The episode that a page forwards to, if it does."""
    found = _TARGET.search(content, 0, 512)
    return found[1].decode() if found else None
