"""Reading what the editor wrote, with every mistake in every file reported at once."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from scorer.errors import AxyError, Problems
from scorer.magazine import limits, paths, yaml_files
from scorer.magazine.cell import thread
from scorer.magazine.connection import JudgeSettings
from scorer.magazine.documents import Model, Question, Site
from scorer.magazine.files import read_bytes
from scorer.magazine.policy import Mistake, Policy
from scorer.magazine.text import nfc, sha256, slug, suggestion, well_formed
from scorer.magazine.yaml_files import YamlFile

IMAGE_TYPES = {
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".gif": "image/gif",
    ".webp": "image/webp",
}


class Documents:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.problems: list[str] = []
        self.question_paths: dict[str, Path] = {}
        self.image_paths: dict[str, Path] = {}
        """By the image's digest."""
        # Each folder is listed once and each image hashed once, however many questions show it.
        self._listings: dict[Path, dict[str, Path]] = {}
        self._digests: dict[Path, str] = {}

        policy, self.site, self.models = self._policy(), self._site(), self._models()
        self.questions = self._questions(policy)
        if self.problems or policy is None:
            raise Problems("Mistakes in the magazine's files", self.problems)
        self.policy = policy

    @contextmanager
    def _noting(self) -> Iterator[None]:
        try:
            yield
        except Problems as error:
            self.problems += error.problems
        except AxyError as error:
            self.problems.append(str(error))

    def _read(self, path: Path) -> YamlFile:
        return yaml_files.read(path, path.relative_to(self.root).as_posix())

    def _paths(self, *patterns: str) -> Iterator[Path]:
        """YAML files, less hidden ones and any whose id another has taken."""
        taken: dict[str, Path] = {}
        for path in sorted(path for pattern in patterns for path in self.root.glob(pattern)):
            if path.suffix.lower() in (".yaml", ".yml") and not path.name.startswith("."):
                if well_formed(name := path.relative_to(self.root).as_posix()) != name:
                    self.problems.append(f"{name}: rename the file; its name is not UTF-8 text")
                elif (first := taken.setdefault(slug(path.stem), path)) == path:
                    yield path
                else:
                    other = first.relative_to(self.root).as_posix()
                    self.problems.append(f"{name}: has the same id as {other}")
            elif path.name.lower().endswith(".yaml.txt") and not path.with_suffix("").exists():
                name = well_formed(path.relative_to(self.root).as_posix())
                self.problems.append(f"{name}: take .txt off the name, or axy cannot read it")

    def _policy(self) -> Policy | None:
        judges = {}
        for path in self._paths(f"{paths.JUDGES}/*"):
            with self._noting():
                judge = self._read(path).parse_leniently(JudgeSettings, self.problems)
                key = judge.name if judge.name and slug(judge.name) == path.stem else path.stem
                judges[key] = judge
        with self._noting():
            file = self._read(self.root / paths.POLICY)
            policy = file.parse_leniently(Policy, self.problems)
            policy = policy.replace(judges=judges | policy.judges)
            self.problems += file.locate(policy.mistakes())
            return policy
        return None

    def _site(self) -> Site:
        with self._noting():
            if (path := self.root / paths.SITE).exists():
                return self._read(path).parse_leniently(Site, self.problems)
        return Site()

    def _models(self) -> dict[str, Model]:
        models, files, ids = {}, {}, []
        for path in self._paths(f"{paths.MODELS}/*"):
            ids.append(slug(path.stem))
            with self._noting():
                file = self._read(path)
                given = {"id": slug(path.stem), "name": file.data.get("name", path.stem)}
                model = file.parse_leniently(Model, self.problems, given)
                models[model.id], files[model.id] = model, file
        for key, model in models.items():
            self.problems += files[key].locate(_predecessor_mistakes(model, models, ids))
        return dict(sorted(models.items()))

    def _questions(self, policy: Policy | None) -> dict[str, Question]:
        questions, files = {}, {}
        for path in self._paths(*(f"{paths.questions(area)}/**/*" for area in paths.AREAS)):
            self.question_paths[slug(path.stem)] = path
            with self._noting():
                file = self._read(path)
                question = self._question(path, file, policy)
                questions[question.id], files[question.id] = question, file
        for key, question in questions.items():
            self.problems += files[key].locate(self._thread_mistakes(question, questions))
        return dict(sorted(questions.items()))

    def _question(self, path: Path, file: YamlFile, policy: Policy | None) -> Question:
        private = path.is_relative_to(self.root / paths.PRIVATE)
        category = nfc(str(file.data.get("category") or path.parent.name))
        given = {
            "id": slug(path.stem),
            "category": policy.category_id(category) if policy else category,
        }
        question = file.parse_leniently(Question, self.problems, given)
        hidden = paths.questions(paths.PRIVATE)
        if question.private and not private:
            message = (
                f"{paths.CONTENT}/ is published; delete this line, and have `axy rotate --hide "
                f"{question.id}` move the file under {hidden}/ with its answers"
            )
            self.problems += file.locate([(("private",), message)])
        elif not private and nfc(path.parent.name).lower() in ("private", "비공개"):
            message = f"this folder is published; private questions go under {hidden}/"
            self.problems.append(f"{file.name}: {message}")
        digests = []
        for position, name in enumerate(question.images):
            try:
                digests.append(self._image(path.parent, name))
            except AxyError as error:
                self.problems += file.locate([(("images", position), str(error))])
        label = question.label or (nfc(path.stem) if path.stem != question.id else None)
        return question.replace(private=private, image_digests=tuple(digests), label=label)

    def _image(self, folder: Path, name: str) -> str:
        path = folder / name
        if path.suffix.lower() not in IMAGE_TYPES or "\0" in name:
            raise AxyError(f"'{name}' is not one of {', '.join(IMAGE_TYPES)}")
        if path.parent not in self._listings:
            self._listings[path.parent] = {nfc(file.name): file for file in path.parent.glob("*")}
        image = self._listings[path.parent].get(path.name, path)
        if (real := image.resolve()) not in self._digests:
            if not real.is_relative_to(self.root.resolve()):
                raise AxyError(f"'{name}' lies outside the magazine")
            if not real.is_file():
                raise AxyError(f"no image '{name}' beside the question's file")
            self._digests[real] = sha256(read_bytes(image, limits.IMAGE_BYTES))
        self.image_paths[self._digests[real]] = image
        return self._digests[real]

    def _thread_mistakes(
        self, question: Question, questions: dict[str, Question]
    ) -> Iterator[Mistake]:
        if question.follows is None:
            return
        if question.follows not in self.question_paths:
            hint = suggestion(question.follows, self.question_paths)
            yield ("follows",), f"no question '{question.follows}'; {hint}"
        elif earlier := questions.get(question.follows):
            if len(thread(question, questions)) > len(questions):
                yield ("follows",), "these questions follow each other in a circle"
            elif (earlier.category, earlier.private) != (question.category, question.private):
                yield ("follows",), "a thread stays in one category, all public or all private"


def _predecessor_mistakes(
    model: Model, models: dict[str, Model], ids: list[str]
) -> Iterator[Mistake]:
    if model.after and model.after not in ids:
        yield ("after",), f"no model '{model.after}'; {suggestion(model.after, ids)}"
    earlier: Model | None = model
    for _ in models:
        earlier = models.get(earlier.after or "") if earlier else None
        if earlier is model:
            yield ("after",), "a model cannot come after itself or one of its successors"
            return
