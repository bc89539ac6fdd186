"""The page that stands at an unchanged answer's older addresses, and leads to its latest one.

Its text is fixed, so that `axy verify` can tell that it shows nothing of its own.
"""

import re

# The script keeps a link's #anchor, which a refresh drops.
_PAGE = (
    '<!doctype html><html lang="{language}"><title>{model}</title>'
    '<meta http-equiv="refresh" content="0; url={target}">'
    '<a href="{target}">{episode}/{model}</a>'
    '<script src="../../../../assets/forward.js"></script>\n'
)
_TARGET = re.compile(rb'http-equiv="refresh" content="0; url=\.\./\.\./\.\./([\w.-]+)/')


def page(language: str, episode: str, model: str, thread: str) -> bytes:
    """Leads to this episode's page of a model's answers to a thread, from any other episode's."""
    target = f"../../../{episode}/answers/{model}/{thread}.html"
    return _PAGE.format(language=language, episode=episode, model=model, target=target).encode()


def episode_of(content: bytes) -> str | None:
    """The episode that a page forwards to, if it does."""
    found = _TARGET.search(content, 0, 512)
    return found[1].decode() if found else None
