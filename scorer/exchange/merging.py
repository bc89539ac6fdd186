"""Adding imported records to a magazine: all or nothing, nothing twice, and with a report."""

import uuid
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal, Self

from scorer.editorial.working_copy import WorkingCopy
from scorer.errors import AxyError
from scorer.exchange.imported import NewAnswer, NewQuestion
from scorer.magazine import paths, yaml_files
from scorer.magazine.cell import is_vision, prompts_hash
from scorer.magazine.connection import JudgeSettings
from scorer.magazine.documents import Model, Question
from scorer.magazine.folder import Magazine
from scorer.magazine.records import Answer, CellKey, Grade, Verdict
from scorer.magazine.text import nfc, slug
from scorer.models.names import default_manual_judge, listed_judge
from scorer.tables.reader import Table, header_key
from scorer.tables.rows import convert_rows, parse
from scorer.tables.values import plain, same_text, storable_name

# What a file may say of an answer, beside its text.
_DETAILS = {"date", "requested_temperature", "applied_temperature", "product", "web_search"}
OWN_GRADES_ONLY = (
    "Only grades that it gave go under its name: overrule one with `axy correct --override "
    "MODEL QUESTION AXIS LEVEL`, or name whoever gave these with --judge NAME."
)


@dataclass
class ImportReport:
    added: Counter[str] = field(default_factory=Counter)
    replaced: Counter[str] = field(default_factory=Counter)
    unchanged: Counter[str] = field(default_factory=Counter)
    """Each by kind: `questions`, `models`, `answers`, `verdicts`."""
    notes: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, path: Path, table: Table) -> Self:
        """The start of a table's import."""
        if not table.rows:
            raise AxyError(f"{path} has a header and no rows")
        return cls(notes=table.notes())

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)


@contextmanager
def importing(magazine: Magazine) -> Iterator[Magazine]:
    """The magazine as it stands once other writers are locked out. A failure undoes everything."""
    with magazine.store.transaction():
        yield magazine.reopen()


def _keys_if_unedited(magazine: Magazine, name: str) -> dict[str, object] | None:
    """A YAML file's keys if it is just as axy would write it, so that no comment can be lost."""
    if not magazine.store.exists(name):
        return None
    source = magazine.store.read_text(name).encode()
    data = yaml_files.load(source, name).data
    return data if yaml_files.dump(data) == source else None


def _keep_old_file(magazine: Magazine, name: str) -> None:
    magazine.store.move(name, f"{paths.REPLACED}/{uuid.uuid4().hex}/{name.rpartition('/')[2]}")


def _given(document: Question | Model) -> dict[str, object]:
    """The keys that the source gave, in the order of the document's fields."""
    return {key: value for key, value in document if key in document.model_fields_set}


def _changed_keys(given: Mapping[str, object], present: Question | Model) -> list[str]:
    return [key for key, value in given.items() if not same_text(value, getattr(present, key))]


class Names:
    """Finds models and questions as a source spells them, and remembers each spelling."""

    def __init__(self, magazine: Magazine, report: ImportReport) -> None:
        self.magazine, self.report = magazine, report
        self._models: dict[str, Model] = {}

    def known_model(self, name: str) -> Model | None:
        """By id or name, whatever its case or the width of its letters."""
        if name not in self._models:
            models = self.magazine.models
            by_name = {slug(plain(model.name)): model for model in models.values()}
            if not (model := models.get(slug(name)) or by_name.get(slug(plain(name)))):
                return None
            if nfc(name) != model.name:
                self.report.note(f"'{name}' was taken as the model '{model.name}'.")
            self._models[name] = model
        return self._models[name]

    def question_id(self, name: str) -> str | None:
        """By id, or else by the prompt itself."""
        return slug(name) if slug(name) in self.magazine.questions else self._prompts.get(name)

    @cached_property
    def _prompts(self) -> dict[str, str]:
        questions = self.magazine.questions.values()
        counts = Counter(question.prompt.strip() for question in questions)
        return {q.prompt.strip(): q.id for q in questions if counts[q.prompt.strip()] == 1}

    def key(self, place: str, model: str, question: str) -> CellKey:
        try:
            found = self.known_model(model) or self.magazine.model(model)
            return CellKey(
                found.id, self.question_id(question) or self.magazine.question(question[:200]).id
            )
        except AxyError as error:
            raise AxyError(f"{place}: {error}") from None


def merge_questions(
    magazine: Magazine, imported: Iterable[NewQuestion], replace: bool, report: ImportReport
) -> None:
    categories = {slug(q.category): q.category for q in magazine.questions.values()}
    first: dict[str, NewQuestion] = {}

    def merge(new: NewQuestion) -> None:
        category = magazine.policy.category_id(new.question.category)
        new = new.changed(category=categories.setdefault(slug(category), category))
        question = new.question
        earlier = first.setdefault(question.id, new)
        if (present := magazine.questions.get(question.id)) is None:
            magazine.add_question(question, new.images)
            report.added["questions"] += 1
        elif not (changed := _question_changes(question, present)):
            report.unchanged["questions"] += earlier is new
        elif earlier is not new:
            raise AxyError(
                f"{new.place}: question '{question.name}' has the id of {earlier.place} "
                f"and another {changed[0]}"
            )
        else:
            _replace_question(magazine, new, changed, replace)
            report.replaced["questions"] += 1

    convert_rows(imported, merge)
    convert_rows(first.values(), lambda new: _check_thread(magazine, new))
    magazine.reopen()  # what was written must load, or it is all taken back


def _question_changes(question: Question, present: Question) -> list[str]:
    """An id's spelling and an image's file name make no difference."""
    changed = _changed_keys(_given(question), present)
    return [
        key.replace("image_digests", "image") for key in changed if key not in ("label", "images")
    ]


def _replace_question(
    magazine: Magazine, new: NewQuestion, changed: list[str], allowed: bool
) -> None:
    question, present = new.question, magazine.questions[new.question.id]
    name = magazine.question_paths[question.id].relative_to(magazine.root).as_posix()
    conflict = (
        f"{new.place}: question '{question.name}' differs from {name} in {', '.join(changed)}"
    )
    if "private" in changed or not _keys_if_unedited(magazine, name):
        raise AxyError(f"{conflict}; change that file yourself, or give the question another id")
    if not allowed:
        raise AxyError(f"{conflict}; pass --replace, or give the question another id")
    images = new.images or tuple(image for _, image in magazine.images(present))
    _keep_old_file(magazine, name)
    magazine.add_question(present.replace(**_given(question)), images)


def _check_thread(magazine: Magazine, new: NewQuestion) -> None:
    question = magazine.questions[new.question.id]
    if question.follows and question.follows not in magazine.questions:
        raise AxyError(f"{new.place}: follows: no question '{question.follows}'")


def merge_answers(
    magazine: Magazine,
    imported: Sequence[NewAnswer],
    replace: bool,
    report: ImportReport,
    origin: str,
) -> dict[CellKey, NewAnswer]:
    """Returns what the source has for each cell, repeats aside."""
    names = Names(magazine, report)
    needs_vision = {
        key
        for key, question in magazine.questions.items()
        if is_vision(question, magazine.questions, magazine.policy)
    }
    _add_models(names, imported, needs_vision)
    working = WorkingCopy(magazine)
    present = {
        (a.key, a.repeat): a
        for a in (*magazine.answers, *(cell.answer for cell in working.cells.values()))
        if not a.failure
    }
    failed = {(a.key, a.repeat) for a in magazine.answers if a.failure}
    first: dict[tuple[CellKey, int], tuple[NewAnswer, Answer]] = {}
    fresh: list[Answer] = []

    def merge(new: NewAnswer) -> None:
        key = names.key(new.place, new.model, new.question)
        answer = _as_answer(magazine, key, new, origin)
        slot = key, answer.repeat
        whose = f"{new.place}: the answer of {new.model} to {new.question}"
        earlier, earlier_answer = first.setdefault(slot, (new, answer))
        if earlier is not new:
            if not same_text(earlier_answer.text, answer.text):
                raise AxyError(f"{whose} differs from the one at {earlier.place}; keep one")
        elif key.question in needs_vision and not magazine.models[key.model].vision:
            report.note(
                f"Left out the answers of '{new.model}' to vision questions: it has no vision. "
                f"If it has, set `vision: true` in {paths.model(key.model)}; import again."
            )
        elif slot not in present and not (answer.failure and slot in failed):
            fresh.append(answer)
            report.added["failed answers" if answer.failure else "answers"] += 1
        elif answer.failure:
            report.unchanged["answers"] += 1
        elif same_text(present[slot].text, answer.text):
            fresh.extend(_amended(present[slot], answer, replace, report))
        elif replace:
            fresh.append(answer)
            report.replaced["answers"] += 1
        else:
            raise AxyError(f"{whose} differs from the recorded one; pass --replace to take it")

    convert_rows(imported, merge)
    magazine.add_answers(fresh)
    if own := [new for new, answer in first.values() if "prompt" in answer.provenance]:
        report.note(
            f"Answers whose prompt differs from their question's: {len(own):,}, the first by "
            f"{own[0].model} to {own[0].question}. Each one's page shows the prompt that it got."
        )
    return {key: new for (key, repeat), (new, _) in first.items() if not repeat}


def _as_answer(magazine: Magazine, key: CellKey, new: NewAnswer, origin: str) -> Answer:
    question, provenance = magazine.questions[key.question], {"imported_from": origin}
    if new.prompt and not same_text(new.prompt, question.prompt):
        provenance["prompt"] = new.prompt
    keys = {"provenance": provenance, "asked": prompts_hash(question, magazine.questions)}
    return parse(Answer, key._asdict() | new.keys | keys, new.place)


def _amended(present: Answer, given: Answer, replace: bool, report: ImportReport) -> list[Answer]:
    """The recorded answer with the file's details, if they differ. Its verdicts stay current."""
    details = given.model_dump(include=_DETAILS, exclude_none=True)
    if (amended := present.replace(**details)).data() != present.data():
        if replace:
            report.replaced["answers"] += 1
            return [amended]
        report.note(
            "Some unchanged answers come with another date, temperature, product or web search; "
            "--replace takes those."
        )
    report.unchanged["answers"] += 1
    return []


def merge_model(
    magazine: Magazine, place: str, model: Model, replace: bool, report: ImportReport
) -> None:
    if (present := magazine.models.get(model.id)) is None:
        magazine.add_model(model)
        report.added["models"] += 1
        return
    if not (changed := sorted(_changed_keys(_given(model), present))):
        report.unchanged["models"] += 1
        return
    name = paths.model(model.id)
    conflict = f"{place}: '{model.name}' differs from {name} in {', '.join(changed)}"
    if not _keys_if_unedited(magazine, name):
        raise AxyError(f"{conflict}; change that file yourself")
    if not replace:
        raise AxyError(f"{conflict}; pass --replace")
    _keep_old_file(magazine, name)
    magazine.add_model(present.replace(**_given(model)))
    report.replaced["models"] += 1


def _add_models(names: Names, imported: Sequence[NewAnswer], needs_vision: set[str]) -> None:
    by_model = defaultdict(list)
    for new in imported:
        by_model[nfc(new.model)].append(new)
    added: dict[str, str] = {}

    def add(name: str) -> None:
        answers, place = by_model[name], by_model[name][0].place
        if (other := added.get(slug(name), name)).casefold() != name.casefold():
            raise AxyError(
                f"{place}: the models '{name}' and '{other}' would share the id '{slug(name)}'; "
                "spell them alike, or further apart"
            )
        has_vision = any(
            new.keys.get("text") and names.question_id(new.question) in needs_vision
            for new in answers
        )
        keys = {"id": slug(name), "name": name, "vision": has_vision} | _traits(answers)
        if known := names.known_model(name):
            _reconcile_model(names, known, keys)
            return
        for model in names.magazine.models.values():
            if header_key(model.name) == header_key(name):
                names.report.note(f"'{name}' is a new model, though it looks like '{model.name}'.")
        names.magazine.add_model(parse(Model, keys, place))
        added[slug(name)] = name
        names.report.added["models"] += 1

    convert_rows(by_model, add)


def _reconcile_model(names: Names, model: Model, keys: dict[str, object]) -> None:
    """Give vision to a model whose unedited file is silent on it. Nothing else is changed."""
    name = paths.model(model.id)
    if keys["vision"] and not model.vision:
        written = _keys_if_unedited(names.magazine, name)
        if written and "vision" not in written:
            _keep_old_file(names.magazine, name)
            names.magazine.add_model(model.replace(vision=True))
            names.report.note(f"'{model.name}' reads images, so {name} now says `vision: true`.")
    for key in ("family", "maker"):
        if key in keys and keys[key] != getattr(model, key):
            names.report.note(f"{name} was left as it is, without the {key} '{keys[key]}'.")


def _traits(answers: list[NewAnswer]) -> dict[str, object]:
    """What one model's answers say of it, on which they have to agree."""
    traits: dict[str, object] = {}
    for new in answers:
        for key, value in new.traits.items():
            if value not in (None, "") and traits.setdefault(key, value) != value:
                raise AxyError(
                    f"{new.place}: {key} of '{new.model}' is {value!r} here, "
                    f"and {traits[key]!r} in an earlier row"
                )
    return traits


def recording_judge(
    magazine: Magazine,
    name: str | None,
    labelled_by: Literal["person", "model"] | None,
    report: ImportReport,
) -> str:
    """The judge named, added as a manual one if new. A model that axy runs is refused."""
    policy = magazine.policy
    if not name or not name.strip():
        return default_manual_judge(policy)
    if (judge_id := listed_judge(name, policy.judges)) is None:
        judge_id = storable_name(name).strip()
        magazine.add_judge(judge_id, JudgeSettings(labelled_by=labelled_by))
        report.note(f"Added the manual judge '{judge_id}' in {paths.JUDGES}/.")
    elif policy.judges[judge_id].kind != "manual":
        raise AxyError(f"'{judge_id}' is a model that axy runs. {OWN_GRADES_ONLY}")
    return judge_id


def merge_verdicts(
    working: WorkingCopy, judge_id: str, verdicts: Iterable[Verdict], report: ImportReport
) -> None:
    """Record what is new. A changed grade supersedes the earlier one, which stays on file."""
    present, fresh = working.verdicts(judge_id), []
    for verdict in verdicts:
        current = present.current.get(verdict.key)
        if _adds_nothing(verdict, current or present.failed.get(verdict.key)):
            report.unchanged["verdicts"] += 1
            continue
        kind = "judge failures" if verdict.failure else "verdicts"
        (report.replaced if current else report.added)[kind] += 1
        fresh.append(verdict)
    working.magazine.add_verdicts(fresh)


def _adds_nothing(verdict: Verdict, present: Verdict | None) -> bool:
    if present is None or verdict.failure:
        return present is not None
    same_reason = not verdict.whole_reason or same_text(verdict.whole_reason, present.whole_reason)
    same_quotes = verdict.quotes.items() <= present.quotes.items()
    return same_grade(verdict, present) and same_reason and same_quotes


def same_grade(one: Grade, other: Grade) -> bool:
    return (one.levels, one.refusal, one.facts) == (other.levels, other.refusal, other.facts)
