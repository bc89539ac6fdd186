"""What an article can embed between double braces."""

from collections.abc import Mapping
from contextlib import suppress
from itertools import count

from markupsafe import Markup

from scorer.errors import AxyError
from scorer.magazine.policy import VIEWS
from scorer.magazine.records import CellKey
from scorer.magazine.text import slug, suggestion
from scorer.results.boards import Board, Row, row_of
from site_src.articles import Article
from site_src.pages import board as boards
from site_src.pages.compare import Matchup, matchup
from site_src.pages.episode import Episode
from site_src.pages.highlights import Highlight, highlight
from site_src.pages.model import AxisShares, profile
from site_src.pages.question import grid

USAGE = (
    "{{ board [VIEW or CATEGORY] }}, {{ radar MODEL }}, {{ answer MODEL QUESTION }}, "
    "{{ compare MODEL MODEL }}, {{ facts QUESTION }} or {{ score MODEL [VIEW or CATEGORY] }}"
)


def body(episode: Episode, article: Article) -> Markup:
    numbers = count(1)
    return article.body(lambda words: _embed(episode, words, next(numbers)))


def opening(episode: Episode, paragraphs: int) -> Markup:
    return episode.article.opening(paragraphs, lambda words: _embed(episode, words, 0))


def subjects(episode: Episode, article: Article) -> list[Matchup | AxisShares | Highlight]:
    """The pairs, radars and answers that an article shows. `body` reports its mistakes."""
    found = []
    for words in article.embeds:
        with suppress(AxyError):
            found.append(_subject(episode, words))
    return list(filter(None, found))


def _embed(episode: Episode, words: list[str], number: int) -> str:
    def show(part: str, macro: str, *arguments: object) -> str:
        return episode.theme.macro(f"parts/{part}.html", macro, episode, *arguments)

    match _subject(episode, words), words:
        case Matchup() as pair, _:
            return show("pairs", "embed", pair, number)
        case AxisShares() as shares, _:
            return show("embeds", "radar", shares, number)
        case Highlight() as answer, _:
            return show("embeds", "answer", answer)
        case _, ["board", *name]:
            board = _board(episode, " ".join(name))
            return show(
                "embeds", "board", board, boards.figure(episode, board, boards.EXCERPT_ROWS)
            )
        case _, ["facts", first, *rest]:
            question = _known(episode, "question", " ".join([first, *rest]), episode.titles)
            return show(
                "grid", "embed", episode.snapshot.questions[question], grid(episode, question)
            )
        case _, ["score", first, *rest]:
            return show("news", "score", *_score(episode, [first, *rest])).strip()
    raise AxyError(f"an embed is {USAGE}")


def _subject(episode: Episode, words: list[str]) -> Matchup | AxisShares | Highlight | None:
    match words:
        case ["radar", first, *rest]:
            return profile(
                episode, _known(episode, "model", " ".join([first, *rest]), episode.names)
            )
        case ["answer", first, *rest, question]:
            model = _known(episode, "model", " ".join([first, *rest]), episode.names)
            key = CellKey(model, _known(episode, "question", question, episode.titles))
            if key not in episode.snapshot.answers:
                raise AxyError(f"this episode has no answer for {episode.snapshot.cell_name(key)}")
            return highlight(episode, "embedded", key)
        case ["compare", _, _, *_]:
            a, rest_of_it = _model_and_rest(episode, words[1:-1])
            earlier = [other for other in episode.others.values() if other.number <= episode.number]
            names = {key: name for other in earlier for key, name in other.names.items()}
            b = _known(episode, "model", " ".join([*rest_of_it, words[-1]]), names)
            if not (pair := matchup(episode, a, b)):
                raise AxyError(f"{a} and {b} are not two models with scores for the same question")
            return pair
    return None


def _score(episode: Episode, words: list[str]) -> tuple[Board, Row]:
    model, rest = _model_and_rest(episode, words)
    place = episode.fair_row(model)
    board = place[0] if place and not rest else _board(episode, " ".join(rest))
    if not (row := row_of(board, model)) or row.score is None:
        raise AxyError(f"{model} has no score on the board '{episode.board_id(board)}'")
    return board, row


def _model_and_rest(episode: Episode, words: list[str]) -> tuple[str, list[str]]:
    """A name may have several words, so the longest that is a model's is taken."""
    for end in range(len(words), 1, -1):
        with suppress(AxyError):
            return _known(episode, "model", " ".join(words[:end]), episode.names), words[end:]
    return _known(episode, "model", words[0], episode.names), words[1:]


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


def _known(episode: Episode, kind: str, name: str, names: Mapping[str, str]) -> str:
    """An id, given itself or its name."""
    ids = {slug(shown): key for key, shown in names.items()} | {key: key for key in names}
    if slug(name) not in ids:
        name_of = episode.snapshot.model_name if kind == "model" else episode.snapshot.question_name
        raise AxyError(f"this episode has no {kind} '{name}'; {suggestion(name, names, name_of)}")
    return ids[slug(name)]
