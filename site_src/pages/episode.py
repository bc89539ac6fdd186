"""An episode as its pages see it: `ed` in templates."""

import datetime
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from itertools import pairwise
from pathlib import PurePosixPath
from typing import NamedTuple

from scorer.bundle.publication import Publication, snapshot_id
from scorer.errors import AxyError
from scorer.magazine import paths
from scorer.magazine.cell import thread
from scorer.magazine.documents import Question
from scorer.magazine.folder import Magazine, starter_policy
from scorer.magazine.records import Answer, CellKey
from scorer.magazine.text import nfc, slug
from scorer.results.boards import Board, Row, row_of
from scorer.results.changes import Changes
from scorer.results.compare import shared_board
from scorer.results.facts import check_facts
from scorer.results.history import History, Move, same_cells
from scorer.results.rotation import due_dates
from scorer.results.summary import Results
from site_src import articles
from site_src.articles import Article
from site_src.formatting import board_id, shorten, tie_text
from site_src.output import File
from site_src.pages import judge_notes
from site_src.pages.urls import Urls
from site_src.theme import Theme

TITLE_EMS = 32
_starter_policy = cache(starter_policy)


class Frame(NamedTuple):
    """What the header and footer of every page depend on."""

    label: str
    is_draft: bool
    noindex: bool
    home: str
    board: str | None
    models: str
    questions: str
    methodology: str
    card: str
    pages: tuple[tuple[str, str], ...]
    """The address and title of each further page."""


@dataclass(frozen=True)
class Revision:
    before: Results
    after: Results
    changes: Changes

    @property
    def anchor(self) -> str:
        return "e-" + snapshot_id(self.after.snapshot.manifest).replace("/", "-")

    @cached_property
    def touched(self) -> set[CellKey]:
        """The cells of which anything changed, if only a reason or their question's title."""
        return self.after.cells.keys() - same_cells(self.before, self.after)

    @cached_property
    def moved(self) -> set[CellKey]:
        """The cells whose answer or points changed."""
        return {change.key for change in self.changes.cells}

    @cached_property
    def models(self) -> set[str]:
        """Those whose cells, ranks or ties changed."""
        return {key.model for key in self.touched} | {row.new.model for row in self.changes.rows}


class Episode:
    def __init__(
        self,
        results: Results,
        publication: Publication,
        theme: Theme,
        magazine: Magazine,
        further_pages: dict[str, Article],
        history: History,
        others: Mapping[int, "Episode"],
    ) -> None:
        """`others` has every episode by its number, this one too."""
        self.history, self.others = history, others
        self.results, self.publication, self.theme = results, publication, theme
        self.snapshot, self.policy = results.snapshot, results.policy
        self.manifest = self.snapshot.manifest
        self.number, self.snapshot_id = self.manifest.number, snapshot_id(self.manifest)
        self.further_pages = further_pages
        self.label: str = theme.strings.episode_label.format(self.manifest.number)
        self.urls = Urls(self.manifest.episode, self.threads)
        self.names = {key: model.name for key, model in self.snapshot.models.items()}
        self.titles = {key: _title(q) for key, q in self.snapshot.questions.items()}
        self.debuts = history.debuts(results)
        rows = results.board("all").rows if self.number > 1 else ()
        self.newcomers = [row.model for row in rows if row.model in self.debuts]
        """The best first. The first episode has none."""
        self.board = next(iter(results.boards.values()), None)
        self._printed_in: dict[str, Episode] = {}
        self.check_facts = cache(partial(check_facts, results))
        self._ties: dict[tuple[str, str], str] = {}
        self.written = results.specimens
        self.judges = {
            key: judge_notes.note(self.manifest, key, publication.studies, self.urls.judge(key))
            for key in self.policy.judges
        }
        self.roles = judge_notes.roles(self.policy, theme.strings)
        self.coders_note = judge_notes.coders_note(self.policy, theme.strings)
        self.read_article(magazine)

    def read_article(self, magazine: Magazine) -> None:
        strings, counts = self.theme.strings, {"questions": len(self.titles)}
        if len(self.newcomers) == 1:
            untitled = strings.untitled_launch.format(name=self.names[self.newcomers[0]], **counts)
        else:
            wording = strings.untitled_launches if self.newcomers else strings.untitled_episode
            untitled = wording.format(models=len(self.newcomers or self.names), **counts)
        self.article = articles.read(magazine.store, paths.article(self.manifest.episode), untitled)

    def page(self, address: str, template: str, /, **context: object) -> File:
        """Its pages link to all its errata, unless `corrections` names those that changed one."""
        is_own = address.startswith(f"{self.urls.base}/")
        shared = {"frame": self.frame, "address": address, "ed": self}
        shared["corrections"] = self.revisions if is_own else []
        shared["newer"] = self._newer(address) if is_own and self.is_back_issue else None
        return address, self.theme.render(template, **shared | context)

    def _newer(self, address: str) -> str:
        """The same page in the latest released episode, or else its article."""
        latest = self.latest
        same = latest.urls.base + address.removeprefix(self.urls.base)
        return same if same in latest.addresses else latest.urls.home

    @property
    def is_newest(self) -> bool:
        """Whether the pages outside any episode show this one."""
        return self.number == len(self.others)

    @property
    def is_back_issue(self) -> bool:
        return self.number < self.latest.number

    @cached_property
    def latest(self) -> "Episode":
        """The newest that is released."""
        return next((e for e in reversed([*self.others.values()]) if not e.manifest.draft), self)

    @cached_property
    def addresses(self) -> set[str]:
        """Of the pages that other episodes may have too."""
        urls = self.urls
        return {
            *(urls.models, urls.questions, urls.methodology),
            *map(urls.board, self.results.boards.values()),
            *map(urls.category, self.categories),
            *map(urls.model, self.names),
            *map(urls.question, self.threads),
            *(urls.answer(*key) for key in self.snapshot.answers),
        }

    def unchanged_until(self, keys: Iterable[CellKey | str]) -> "Episode":
        """The last episode that has these cells or questions as this one does."""
        return self.others[self.history.unchanged_until(self.results, keys)]

    def unchanged_since(self, keys: Sequence[CellKey | str]) -> list["Episode"]:
        """The episodes for which this is that last one, oldest first."""
        same: list[Episode] = []
        while (each := self.others.get(self.number - len(same))) and (
            each.unchanged_until(keys) is self
        ):
            same.insert(0, each)
        return same

    def printed_in(self, model: str) -> "Episode":
        """The episode whose page of a model has its charts and answers: this, or a later one."""
        if model not in self._printed_in:
            last = self.unchanged_until(CellKey(model, question) for question in self.titles)
            is_same = len(last.titles) == len(self.titles) and model not in self.debuts
            self._printed_in[model] = last if is_same else self
        return self._printed_in[model]

    def answers_in(self, model: str, category: str) -> str:
        return f"{self.printed_in(model).urls.model(model)}#answers-{slug(category)}"

    def fair_row(self, model: str) -> tuple[Board, Row] | None:
        """Its row on the first board that has it, if possible one with no question beyond it."""
        board = shared_board(self.results, model)
        row = row_of(board, model)
        return (board, row) if row and board.view in self.results.boards else None

    def left_out(self, board: Board) -> list[str]:
        """The models that a board does not have, the new ones first."""
        absent = self.names.keys() - {row.model for row in board.rows}
        return [model for model in dict.fromkeys([*self.newcomers, *self.names]) if model in absent]

    def moves(self, board: Board) -> list[Move]:
        """The scores that differ from the last episode's as its readers first saw them."""
        if self.number == 1 or board.category:
            return []
        before = self.history.revisions[self.number - 1][0]
        moves = (self.history.move(before, self.results, r.model, board.view) for r in board.rows)
        return list(filter(None, moves))

    @cached_property
    def headline(self) -> str:
        """The new models in a line, for cards and the feed."""
        names = ", ".join(self.names[model] for model in self.newcomers)
        return names and f"{self.theme.strings.new_models}: {names}"

    def corrections_of(self, keys: Sequence[CellKey]) -> list[Revision]:
        return [revision for revision in self.revisions if not revision.touched.isdisjoint(keys)]

    @cached_property
    def due(self) -> dict[str, datetime.date]:
        """When each question has to be replaced."""
        return due_dates(self.manifest)

    @cached_property
    def repeats(self) -> dict[CellKey, list[Answer]]:
        grouped = defaultdict(list)
        for repeat in self.snapshot.repeats:
            grouped[repeat.key].append(repeat)
        return dict(grouped)

    @cached_property
    def frame(self) -> Frame:
        urls = self.urls
        return Frame(
            self.label,
            self.manifest.draft,
            self.publication.snapshots[-1].manifest.draft,
            urls.home,
            urls.board(self.board) if self.board else None,
            urls.models,
            urls.questions,
            urls.methodology,
            urls.card,
            tuple((address, page.title) for address, page in self.further_pages.items()),
        )

    @cached_property
    def notice(self) -> str:
        """For cards and downloads, which travel without their page."""
        draft = self.theme.strings.draft_notice if self.manifest.draft else ""
        return f"{draft} {self.theme.site.notice}".strip()

    @cached_property
    def source(self) -> str:
        return f"{self.theme.site.title} {self.label}, {self.theme.date(self.manifest.date)}"

    @cached_property
    def threads(self) -> dict[str, list[Question]]:
        """Each conversation's turns, by the id of the first, in the order of categories."""
        questions = self.snapshot.questions
        order = {key: position for position, key in enumerate(self.results.categories)}
        paths = sorted(
            (thread(question, questions) for question in questions.values()),
            key=lambda turns: (order[turns[0].category], [_natural(turn.id) for turn in turns]),
        )
        grouped = defaultdict(list)
        for turns in paths:
            grouped[turns[0].id].append(turns[-1])
        return dict(grouped)

    @cached_property
    def categories(self) -> dict[str, list[Question]]:
        """The questions of each category, then the categories in preparation, which have none."""
        grouped: dict[str, list[Question]] = {key: [] for key in self.results.categories}
        for turns in self.threads.values():
            for turn in turns:
                grouped[turn.category].append(turn)
        upcoming = [key for key, category in self.policy.categories.items() if category.upcoming]
        if self.manifest.format > 1:
            starter = _starter_policy().categories
            # One that stands as `axy init` wrote it is no announcement by the editor.
            upcoming = [key for key in upcoming if self.policy.categories[key] != starter.get(key)]
        return grouped | {key: [] for key in upcoming if key not in grouped}

    @cached_property
    def temperature_notes(self) -> dict[str, str]:
        """By model, for those whose answers were not all sampled at the policy's temperature."""
        causes = self.theme.strings.temperature_causes
        return {
            model: ", ".join(causes[e.cause].format(e.applied) for e in exceptions)
            for model, exceptions in self.results.temperature_exceptions.items()
            if model not in self.written
        }

    @cached_property
    def shared_temperature_note(self) -> str | None:
        """An exception that holds for every model is said once."""
        notes = set(map(self.temperature_notes.get, self.names))
        return notes.pop() if len(notes) == 1 else None

    @cached_property
    def revisions(self) -> list[Revision]:
        own = self.history.revisions[self.number]
        return [Revision(old, new, Changes(old, new)) for old, new in pairwise(own)]

    @property
    def first_date(self) -> datetime.date:
        """The day of its release, which a correction does not change."""
        return self.history.revisions[self.number][0].snapshot.manifest.date

    @property
    def judge(self) -> judge_notes.JudgeNote:
        return self.judges[self.policy.rules.primary_judge]

    def category_name(self, category: str) -> str:
        return self.theme.local(self.policy.category(category).name)

    def board_name(self, board: Board) -> str:
        if board.category:
            return self.category_name(board.category)
        return str(self.theme.strings.views[board.view])

    def board_id(self, board: Board) -> str:
        return board_id(board)

    def ties(self, board: Board, row: Row) -> str:
        if (place := (self.board_id(board), row.model)) not in self._ties:
            self._ties[place] = tie_text(board, row, self.names)
        return self._ties[place]


def all_episodes(magazine: Magazine, publication: Publication, theme: Theme) -> list[Episode]:
    """Oldest first."""
    further: dict[str, Article] = {}
    for name in magazine.store.names(f"{paths.PAGES}/*.md"):
        stem = nfc(PurePosixPath(name).stem)
        if (address := articles.address_of(name)) in further:
            raise AxyError(
                f"{name} and {further[address].name} would share an address; rename one."
            )
        further[address] = articles.read(magazine.store, name, stem)
    history, episodes = History(publication.results.values()), dict[int, Episode]()
    for number, results in history.episodes.items():
        episodes[number] = Episode(
            results, publication, theme, magazine, further, history, episodes
        )
    return list(episodes.values())


def _title(question: Question) -> str:
    return question.title or shorten(question.prompt, TITLE_EMS) or question.name


def _natural(question_id: str) -> str:
    """Puts 2 before 10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(12), question_id)
