"""What a mark's scope names in the data."""

from collections.abc import Iterable, Mapping
from functools import cache, cached_property
from typing import Any, TypeVar

from scorer.bundle.publication import Publication
from scorer.indices.records import IndexEntry
from scorer.magazine import paths
from scorer.magazine.cell import thread
from scorer.magazine.documents import Model, Question
from scorer.magazine.policy import VIEWS
from scorer.magazine.records import Answer, CellKey, Verdict
from scorer.magazine.store import Store
from scorer.magazine.text import spellings
from scorer.results.agreement import Agreement
from scorer.results.boards import Board, Row, threads
from scorer.results.compare import HeadToHead, Profile, compare, profile
from scorer.results.facts import FactCheck, FactResult, check_facts
from scorer.results.history import Cause, History
from scorer.results.points import AxisPoints, CellResult
from scorer.results.summary import Results
from scorer.stats.kappa import Kappa
from site_src.strings import merged

T = TypeVar("T")
Scope = dict[str, str]


class Mismatch(Exception):
    """What a mark shows is not in the data."""

    def __init__(self, message: str, expected: object = None, found: object = None) -> None:
        self.message, self.expected, self.found = message, expected, found


def numbered(items: Iterable[T]) -> dict[str, T]:
    return {str(number): item for number, item in enumerate(items, 1)}


def _threads(results: Results) -> dict[str, list[str]]:
    """The ids of each conversation's questions, by that of the first."""
    questions = results.snapshot.questions
    return {
        thread(questions[ids[0]], questions)[0].id: ids for ids in threads(questions, questions)
    }


def _repeats(results: Results) -> dict[CellKey, dict[str, Answer]]:
    """Each cell's, by their numbers."""
    grouped: dict[CellKey, dict[str, Answer]] = {}
    for repeat in results.snapshot.repeats:
        grouped.setdefault(repeat.key, {})[str(repeat.repeat)] = repeat
    return grouped


class SiteData:
    """A publication, with what pages have asked of it."""

    def __init__(self, publication: Publication, digest: str) -> None:
        self.publication = publication
        self.digest = digest
        self.history = History(publication.results.values())
        self.with_retired, self.compare = cache(self.history.with_retired), cache(compare)
        self.threads, self.check_facts = cache(_threads), cache(check_facts)
        self.profile, self.move = cache(profile), cache(self.history.move)
        self.repeats = cache(_repeats)

    @cached_property
    def names(self) -> set[str]:
        """What questions, models and categories are called, which may well be a number."""
        names = set()
        for snapshot in self.publication.snapshots:
            names |= {model.name for model in snapshot.models.values()}
            for q in snapshot.questions.values():
                names |= {q.name, q.title, q.prompt.strip()}
                names.update(spellings(snapshot.policy.category(q.category).name))
        return names

    @cached_property
    def cause_names(self) -> dict[str, str]:
        """In axy's own words, which a magazine may have changed."""
        name = f"strings/{self.publication.site.language}/comparing.yaml"
        return dict(merged([(name, Store(paths.TEMPLATES).read_bytes(name))])["causes"])

    @cached_property
    def studies(self) -> dict[str, dict[str, Any]]:
        return {study.id: study.model_dump() for study in self.publication.studies}


class Lookup:
    """The model, question, board and so on that one scope names."""

    def __init__(self, data: SiteData, scope: Scope) -> None:
        self.data = data
        self.scope = scope

    def name_of(self, kind: str) -> str:
        if kind not in self.scope:
            raise Mismatch(f"has no data-{kind} around it")
        return self.scope[kind]

    def pick(self, kind: str, known: Mapping[str, T]) -> T:
        if (name := self.name_of(kind)) not in known:
            raise Mismatch(f"names the {kind} '{name}', which the data does not have here")
        return known[name]

    @cached_property
    def results(self) -> Results:
        results = self.pick("snapshot", self.data.publication.results)
        if "retired" not in self.scope:
            return results
        if not (extended := self.data.with_retired(results, self.scope["retired"])):
            raise Mismatch(f"names '{self.scope['retired']}', which had not retired by then")
        return extended

    @property
    def is_format_1(self) -> bool:
        return self.results.snapshot.manifest.format == 1

    @property
    def model(self) -> Model:
        return self.pick("model", self.results.snapshot.models)

    @property
    def question(self) -> Question:
        return self.pick("question", self.results.snapshot.questions)

    @property
    def board(self) -> Board:
        """An article may embed a board that is not among the published ones."""
        view, _, category = (name := self.name_of("board")).partition("/")
        if view not in VIEWS or (category and category not in self.results.categories):
            raise Mismatch(f"names the board '{name}', which the data does not have")
        return self.results.board(view, category or None)

    @property
    def causes(self) -> dict[str, Cause]:
        """Why the model's score moved since an earlier snapshot, or else any score on the board."""
        before, board = self.pick("since", self.data.publication.results), self.board
        rows = [self.row] if "model" in self.scope else board.rows
        moves = (self.data.move(before, self.results, row.model, board.view) for row in rows)
        return {cause: cause for move in moves if move for cause in move.causes}

    @cached_property
    def row(self) -> Row:
        return self.pick("model", {row.model: row for row in self.board.rows})

    @property
    def names(self) -> dict[str, str]:
        return {key: model.name for key, model in self.results.snapshot.models.items()}

    @property
    def shares(self) -> dict[str, float]:
        return {axis: 100 * share for axis, share in self.profile.axes.items()}

    @property
    def profile(self) -> Profile:
        """The model on the questions that it shares with a rival, or on a board's, or on all."""
        if "rival" in self.scope:
            return self.pair.profiles[0]
        questions = self.board.questions if "board" in self.scope else None
        return self.data.profile(
            self.results, self.model.id, questions or tuple(self.results.snapshot.questions)
        )

    @cached_property
    def pair(self) -> HeadToHead:
        rival = self.pick("rival", {row.model: row for row in self.board.rows})
        return self.data.compare(self.results, self.row.model, rival.model, self.board.view)

    @property
    def swapped(self) -> "Lookup":
        """The same pair, seen from the rival."""
        return Lookup(self.data, self.scope | {"model": self.pair.b, "rival": self.pair.a})

    @cached_property
    def key(self) -> CellKey:
        return CellKey(self.model.id, self.question.id)

    @property
    def cell(self) -> CellResult:
        return self.results.cells[self.key]

    @cached_property
    def axis(self) -> AxisPoints:
        return self.pick("axis", {axis.axis: axis for axis in self.cell.axes})

    @property
    def weight(self) -> float:
        category = self.scope.get("category") or self.question.category
        return self.pick("axis", self.results.policy.weights(category))

    @property
    def answer(self) -> Answer:
        if self.scope.get("repeat", "0") != "0":
            return self.pick("repeat", self.data.repeats(self.results).get(self.key, {}))
        return self._recorded(self.results.snapshot.answers, "an answer")

    @property
    def verdict(self) -> Verdict:
        return self._recorded(self.results.snapshot.verdicts, "a verdict")

    @property
    def second_verdict(self) -> Verdict:
        return self._recorded(self.results.snapshot.second_verdicts, "a second verdict")

    @property
    def checked(self) -> FactCheck:
        return self.data.check_facts(self.results, self.answer.key)

    @property
    def fact_result(self) -> FactResult:
        return self.pick("fact", numbered(self.checked.facts))

    def _recorded(self, records: Mapping[CellKey, T], what: str) -> T:
        if self.key not in records:
            raise Mismatch(f"shows {what} that the data does not have")
        return records[self.key]

    @property
    def agreement(self) -> Agreement:
        if "attempt" in self.scope:
            return self.pick("attempt", numbered(self.results.failed_attempts))
        if self.results.agreement is None:
            raise Mismatch("shows a double coding that the data does not have")
        return self.results.agreement

    @property
    def kappa(self) -> Kappa:
        if self.results.agreement is None and "attempt" not in self.scope:
            return Kappa(None, None, None, 0, None)
        agreement = self.agreement
        return self.pick("axis", agreement.axes) if "axis" in self.scope else agreement.pooled

    @property
    def study_figure(self) -> Any:
        """`data-figure` is a path within a study, such as `house/judge/kappa`."""
        found: Any = self.pick("study", self.data.studies)
        group, _, rest = self.name_of("figure").partition("/")
        for part in (group, *rest.rsplit("/", 1)):  # An axis's id may hold a slash.
            if not isinstance(found, dict) or part not in found:
                raise Mismatch("names a figure that the study does not have")
            found = found[part]
        return found

    @property
    def index(self) -> IndexEntry:
        entries = self.data.publication.indices.of(self.name_of("model"))
        return self.pick("index", {str(n): entry for n, entry in enumerate(entries)})
