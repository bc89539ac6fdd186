"""The search page and its index."""

import json
from collections.abc import Iterator

from site_src.output import File
from site_src.pages.archive import last_seen
from site_src.pages.episode import Episode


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
        texts = (model.maker, model.description, *model.aliases)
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
