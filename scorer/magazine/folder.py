"""A magazine folder: its documents, and the answers and verdicts recorded in it."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from scorer.errors import AxyError
from scorer.magazine import paths, yaml_files
from scorer.magazine.connection import JudgeSettings
from scorer.magazine.documents import Model, NameLookup, Question, find_model
from scorer.magazine.loading import IMAGE_TYPES, Documents
from scorer.magazine.policy import Policy
from scorer.magazine.records import Answer, CellKey, Comparison, PendingOverride, Verdict
from scorer.magazine.store import Store
from scorer.magazine.text import slug, suggestion

Logged = TypeVar("Logged", Answer, Verdict, Comparison, PendingOverride)


class Magazine(NameLookup):
    """Documents are read on opening and records on first use; `reopen` sees later changes."""

    def __init__(self, root: Path, store: Store | None = None) -> None:
        self.root = root
        self.store = store or Store(root)
        self.store.settle()
        if not paths.is_magazine(root):
            raise AxyError(
                f"{root.resolve()} is not a magazine: it has no scoring.yaml. "
                "Make one with `axy init DIR`, or name one with `axy -C DIR`."
            )
        documents = Documents(root)
        self.policy = documents.policy
        self.site = documents.site
        self.models = documents.models
        self.questions = documents.questions
        self.question_paths = documents.question_paths
        self.image_paths = documents.image_paths
        self._verdicts: dict[str, list[Verdict]] = {}

    def reopen(self) -> "Magazine":
        return Magazine(self.root, self.store)

    @property
    def private_questions(self) -> dict[str, Question]:
        return {key: question for key, question in self.questions.items() if question.private}

    def model(self, name: str) -> Model:
        return find_model(self.models, name)

    def question(self, name: str) -> Question:
        if question := self.questions.get(slug(name)):
            return question
        hint = suggestion(name, self.questions, self.question_name)
        raise AxyError(f"No question '{name}'; {hint}")

    def names(self, key: CellKey) -> dict[str, str]:
        """A cell as the editor spells it."""
        return {"model": self.model_name(key.model), "question": self.question_name(key.question)}

    def images(self, question: Question) -> list[tuple[str, bytes]]:
        """Each image's media type and bytes."""
        files = [self.image_paths[digest] for digest in question.image_digests]
        return [(IMAGE_TYPES[path.suffix.lower()], path.read_bytes()) for path in files]

    def rubric_source(self, name: str) -> str:
        return rubric_source(name, self.root)

    @cached_property
    def answer_records(self) -> list[Answer]:
        """Everything in the answer files, oldest first."""
        return self.store.read_lines([paths.answers(area, "*") for area in paths.AREAS], Answer)

    @property
    def answers(self) -> list[Answer]:
        """Every answer that was not withdrawn, replaced and failed ones included."""
        kept: list[Answer] = []
        for record in self.answer_records:
            if record.withdraws:
                kept = [a for a in kept if a.key != record.key or a.digest != record.withdraws]
            else:
                kept.append(record)
        return kept

    def verdicts(self, judge_id: str) -> list[Verdict]:
        """Every verdict that a judge ever gave, stale and failed ones included."""
        if (folder := slug(judge_id)) not in self._verdicts:
            patterns = [paths.verdicts(area, judge_id, "*") for area in paths.AREAS]
            self._verdicts[folder] = self.store.read_lines(patterns, Verdict)
        return self._verdicts[folder]

    @cached_property
    def comparisons(self) -> list[Comparison]:
        return self.store.read_lines(paths.comparisons(paths.CONTENT, "*"), Comparison)

    def overrides(self) -> list[PendingOverride]:
        return self.store.read_lines([paths.overrides(a) for a in paths.AREAS], PendingOverride)

    def forget_records(self) -> None:
        """Have records read again on their next use, as another process may have added some."""
        self._verdicts.clear()
        self.__dict__.pop("answer_records", None)
        self.__dict__.pop("comparisons", None)

    def add_answers(self, answers: Iterable[Answer]) -> None:
        self._append(answers, lambda area, answer: paths.answers(area, answer.model))
        self.__dict__.pop("answer_records", None)

    def add_verdicts(self, verdicts: Iterable[Verdict]) -> None:
        self._append(verdicts, lambda area, v: paths.verdicts(area, v.judge, v.model))
        self._verdicts.clear()

    def add_comparisons(self, comparisons: Iterable[Comparison]) -> None:
        self._append(comparisons, lambda area, c: paths.comparisons(area, c.judge))
        self.__dict__.pop("comparisons", None)

    def add_overrides(self, overrides: Iterable[PendingOverride]) -> None:
        self._append(overrides, lambda area, _: paths.overrides(area))

    def _append(self, records: Iterable[Logged], file_of: Callable[[str, Logged], str]) -> None:
        by_file = defaultdict(list)
        for record in records:
            area = paths.area(self.questions[record.question].private)
            by_file[file_of(area, record)].append(record)
        for name, group in by_file.items():
            if name.startswith(paths.PRIVATE):
                self.mark_private_records()
            self.store.append(name, group)

    def add_model(self, model: Model) -> None:
        data = {"name": model.name} | model.data()
        self.store.create(paths.model(data.pop("id")), yaml_files.dump(data))
        self.models = dict(sorted((self.models | {model.id: model}).items()))

    def add_judge(self, judge_id: str, judge: JudgeSettings, again: bool = False) -> None:
        """Add a judge beside those in scoring.yaml, which axy never rewrites."""
        judge = judge.replace(name=judge_id)
        write = self.store.write if again else self.store.create
        write(paths.judge(judge_id), yaml_files.dump({"kind": judge.kind} | judge.data()))
        self.policy = self.policy.replace(judges=self.policy.judges | {judge_id: judge})

    def add_question(self, question: Question, images: Iterable[bytes] = ()) -> None:
        """Write a question's file, with the bytes of each of its `images` beside it."""
        if question.private:
            self.keep_private_out_of_git()
        folder = f"{paths.questions(paths.area(question.private))}/{slug(question.category)}"
        implied = {"id", "private", "image_digests"}
        if question.category in (*self.policy.categories, slug(question.category)):
            implied.add("category")
        data = {key: value for key, value in question.data().items() if key not in implied}
        self.store.create(f"{folder}/{question.id}.yaml", yaml_files.dump(data))
        for name, image in zip(question.images, images, strict=True):
            self.store.write(f"{folder}/{name}", image)
        self.questions = dict(sorted((self.questions | {question.id: question}).items()))
        self.question_paths[question.id] = self.root / f"{folder}/{question.id}.yaml"

    def keep_private_out_of_git(self) -> None:
        """private/ ignores itself, so that it stays hidden whatever .gitignore says."""
        if not self.store.exists(name := f"{paths.PRIVATE}/.gitignore"):
            self.store.write(name, b"*\n")

    def mark_private_records(self) -> None:
        """Keep them out of git, and leave a mark that is in it, so that a clone knows of them."""
        self.keep_private_out_of_git()
        if not self.store.exists(paths.PRIVATE_MARK):
            self.store.write(paths.PRIVATE_MARK, b"Release only from a folder with private/.\n")


def starter_policy() -> Policy:
    return yaml_files.read(paths.STARTER / paths.POLICY, "the starter policy").parse(Policy)


def rubric_source(name: str, root: Path | None = None) -> str:
    """A rubric's Jinja source: the magazine's own file if it has one, else the bundled one."""
    folders = [root / paths.OWN_TEMPLATES, paths.TEMPLATES] if root else [paths.TEMPLATES]
    stores = [Store(folder / "rubrics") for folder in folders]
    known = {
        file.removesuffix(".jinja"): s for s in reversed(stores) for file in s.names("*.jinja")
    }
    if name not in known:
        raise AxyError(f"No rubric '{name}' in templates/rubrics/; {suggestion(name, known)}")
    return known[name].read_text(f"{name}.jinja")
