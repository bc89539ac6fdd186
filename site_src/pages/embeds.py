"""What an article can embed: `{{ board }}`, `{{ radar MODEL }}`, `{{ answer MODEL QUESTION }}`."""

from collections.abc import Mapping
from itertools import count

from markupsafe import Markup

from scorer.errors import AxyError
from scorer.magazine.policy import VIEWS
from scorer.magazine.records import CellKey
from scorer.magazine.text import slug, suggestion
from scorer.results.boards import Board
from site_src.articles import Article
from site_src.pages import board as boards
from site_src.pages.episode import Episode
from site_src.pages.highlights import highlight
from site_src.pages.model import profile

USAGE = "{{ board [VIEW or CATEGORY] }}, {{ radar MODEL }} or {{ answer MODEL QUESTION }}"


def body(episode: Episode, article: Article) -> Markup:
    numbers = count(1)
    return article.body(lambda words: _embed(episode, words, next(numbers)))


def opening(episode: Episode, paragraphs: int) -> Markup:
    return episode.article.opening(paragraphs, lambda words: _embed(episode, words, 0))


def _embed(episode: Episode, words: list[str], number: int) -> str:
    def show(macro: str, *arguments: object) -> str:
        return episode.theme.macro("parts/embeds.html", macro, episode, *arguments)

    match words:
        case ["board", *name]:
            board = _board(episode, " ".join(name))
            return show("board", board, boards.figure(episode, board, boards.EXCERPT_ROWS))
        case ["radar", first, *rest]:
            model = _known("model", " ".join([first, *rest]), episode.names)
            return show("radar", profile(episode, model), number)
        case ["answer", first, *rest, question]:
            model = _known("model", " ".join([first, *rest]), episode.names)
            key = CellKey(model, _known("question", question, episode.titles))
            if key not in episode.snapshot.answers:
                raise AxyError(f"this episode has no answer for {key}")
            return show("answer", highlight(episode, "embedded", key))
    raise AxyError(f"an embed is {USAGE}")


def _board(episode: Episode, name: str) -> Board:
    results = episode.results
    known: dict[str, Board] = {str(view): board for view, board in results.boards.items()}
    known |= results.category_boards
    if episode.board and not name:
        return episode.board
    if board := known.get(name) or known.get(episode.policy.category_id(name)):
        return board
    if name in VIEWS:
        raise AxyError(f"the view '{name}' is empty or repeats another, so it is not published")
    raise AxyError(f"this episode has no board '{name}'; {suggestion(name, known)}")


def _known(kind: str, name: str, names: Mapping[str, str]) -> str:
    """An id, given itself or its name."""
    ids = {slug(shown): key for key, shown in names.items()} | {key: key for key in names}
    if slug(name) not in ids:
        raise AxyError(f"this episode has no {kind} '{name}'; {suggestion(name, names)}")
    return ids[slug(name)]
