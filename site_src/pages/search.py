"""The search page and its index."""

import json
import re
from collections.abc import Iterator
from urllib.parse import quote

from site_src.markdown import plain, render_prose
from site_src.output import File
from site_src.pages.archive import last_seen
from site_src.pages.episode import Episode

_PLACEHOLDER = re.compile(r"\{\w+\}")


def pages(episodes: list[Episode]) -> Iterator[File]:
    latest = episodes[-1]
    yield latest.page("/search.html", "search.html")
    entries = [
        {
            "url": address[1:],
            "kind": kind,
            "title": title,
            "text": " ".join(" ".join(texts).split()),
        }
        for address, kind, title, *texts in _entries(episodes)
    ]
    # A script, since a page opened from a folder may not fetch JSON.
    index = json.dumps(entries, ensure_ascii=False, separators=(",", ":"))
    yield "/search-index.js", f"const searchIndex = {index};\n"


def _entries(episodes: list[Episode]) -> Iterator[tuple[str, ...]]:
    """An address, a kind, a title, and any texts."""
    strings = episodes[-1].theme.strings
    questions, models = last_seen(episodes)
    for key, episode in models.items():
        model = episode.snapshot.models[key]
        names = dict.fromkeys((model.maker, key, model.model or "", *model.aliases))
        indices = dict.fromkeys(entry.index for entry in episode.publication.indices.of(key))
        texts = (model.description, *names, *indices)
        yield episode.urls.model(key), strings.model, model.name, *texts
    for key, episode in questions.items():
        question = episode.snapshot.questions[key]
        kind = f"{strings.question} · {episode.category_name(question.category)}"
        texts = (question.prompt, question.reference.replace("**", ""), *question.facts)
        yield episode.urls.question(key), kind, episode.titles[key], *texts, question.name
    for episode in reversed(episodes):
        article = episode.article
        yield episode.urls.home, episode.label, article.title, article.summary, article.text
    for address, article in episodes[-1].further_pages.items():
        yield address, strings.article, article.title, article.summary, article.text
    yield from _reference_entries(episodes[-1])


def _reference_entries(latest: Episode) -> Iterator[tuple[str, ...]]:
    strings = latest.theme.strings
    for key in latest.categories:
        yield latest.urls.category(key), strings.category, latest.category_name(key), ""
    for group in strings.glossary_groups.values():
        for term, meaning in group["terms"].items():
            anchor = quote(term.lower().replace(" ", "-"))
            yield f"/glossary.html#{anchor}", strings.glossary, term, meaning
    for address, kind, sections in (
        ("/methodology.html", strings.methodology, strings.reading | strings.rules),
        ("/verify.html", strings.verify, strings.verify_sections),
    ):
        for anchor, section in sections.items():
            text = plain(render_prose(f"{section['text']}\n\n{section.get('more', '')}"))
            yield f"{address}#{anchor}", kind, section["title"], _PLACEHOLDER.sub("…", text)
