"""Adding answers to a magazine, and the models that gave them."""

from collections.abc import Sequence

from scorer.editorial.working_copy import WorkingCopy
from scorer.errors import AxyError
from scorer.exchange.incoming import NewAnswer
from scorer.exchange.merging import Outcome, same_text, set_aside, unedited
from scorer.exchange.names import Names
from scorer.magazine.cell import is_vision
from scorer.magazine.documents import Model
from scorer.magazine.folder import Magazine
from scorer.magazine.records import Answer, CellKey
from scorer.magazine.text import nfc, slug
from scorer.tables.reader import header_key
from scorer.tables.rows import NOTHING_IMPORTED, convert_rows, parse

DETAILS = {"date", "requested_temperature", "applied_temperature", "product", "web_search"}


def merge_answers(
    magazine: Magazine, incoming: Sequence[NewAnswer], replace: bool, outcome: Outcome, origin: str
) -> dict[CellKey, NewAnswer]:
    """Returns what the source has for each cell, repeats aside."""
    names = Names(magazine, outcome)
    needs_vision = {
        key
        for key, question in magazine.questions.items()
        if is_vision(question, magazine.questions, magazine.policy)
    }
    _add_models(names, incoming, needs_vision)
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
        keys = key._asdict() | new.keys | {"provenance": {"imported_from": origin}}
        answer = parse(Answer, keys, new.place)
        slot, whose = (
            (key, answer.repeat),
            f"{new.place}: the answer of {new.model} to {new.question}",
        )
        earlier, given = first.setdefault(slot, (new, answer))
        if earlier is not new:
            if not same_text(given.text, answer.text):
                raise AxyError(f"{whose} differs from the one at {earlier.place}; keep one")
        elif key.question in needs_vision and not magazine.models[key.model].vision:
            outcome.note(
                f"Left out the answers of '{new.model}' to vision questions: it has no vision. "
                f"If it has, set `vision: true` in content/models/{key.model}.yaml; import again."
            )
        elif slot not in present and not (answer.failure and slot in failed):
            fresh.append(answer)
            outcome.added["failed answers" if answer.failure else "answers"] += 1
        elif answer.failure:
            outcome.unchanged["answers"] += 1
        elif same_text(present[slot].text, answer.text):
            fresh.extend(_amended(present[slot], answer, replace, outcome))
        elif replace:
            fresh.append(answer)
            outcome.replaced["answers"] += 1
        else:
            raise AxyError(f"{whose} differs from the recorded one; pass --replace to take it")

    convert_rows(incoming, merge, NOTHING_IMPORTED)
    magazine.add_answers(fresh)
    return {key: new for (key, repeat), (new, _) in first.items() if not repeat}


def _amended(present: Answer, given: Answer, replace: bool, outcome: Outcome) -> list[Answer]:
    """The recorded answer with the file's details, if they differ. Its verdicts stay current."""
    details = given.model_dump(include=DETAILS, exclude_none=True)
    if (amended := present.replace(**details)).data() != present.data():
        if replace:
            outcome.replaced["answers"] += 1
            return [amended]
        outcome.note(
            "Some unchanged answers come with another date, temperature, product or web search; "
            "--replace takes those."
        )
    outcome.unchanged["answers"] += 1
    return []


def _add_models(names: Names, incoming: Sequence[NewAnswer], needs_vision: set[str]) -> None:
    by_model: dict[str, list[NewAnswer]] = {}
    for new in incoming:
        by_model.setdefault(nfc(new.model), []).append(new)
    added: dict[str, str] = {}

    def add(name: str) -> None:
        answers, place = by_model[name], by_model[name][0].place
        if (other := added.get(slug(name), name)).casefold() != name.casefold():
            raise AxyError(
                f"{place}: the models '{name}' and '{other}' would share the id '{slug(name)}'; "
                "spell them alike, or further apart"
            )
        sees = any(
            new.keys.get("text") and names.question_id(new.question) in needs_vision
            for new in answers
        )
        keys = {"id": slug(name), "name": name, "vision": sees} | _traits(answers)
        if known := names.known_model(name):
            _update(names, known, keys)
            return
        for model in names.magazine.models.values():
            if header_key(model.name) == header_key(name):
                names.outcome.note(f"'{name}' is a new model, though it looks like '{model.name}'.")
        names.magazine.add_model(parse(Model, keys, place))
        added[slug(name)] = name
        names.outcome.added["models"] += 1

    convert_rows(by_model, add, NOTHING_IMPORTED)


def _update(names: Names, model: Model, keys: dict[str, object]) -> None:
    """Give vision to a model whose unedited file is silent on it. Nothing else is changed."""
    name = f"content/models/{model.id}.yaml"
    if keys["vision"] and not model.vision:
        written = unedited(names.magazine, name)
        if written and "vision" not in written:
            set_aside(names.magazine, name)
            names.magazine.add_model(model.replace(vision=True))
            names.outcome.note(f"'{model.name}' reads images, so {name} now says `vision: true`.")
    for key in ("family", "maker"):
        if key in keys and keys[key] != getattr(model, key):
            names.outcome.note(f"{name} was left as it is, without the {key} '{keys[key]}'.")


def _traits(answers: list[NewAnswer]) -> dict[str, object]:
    traits: dict[str, object] = {}
    for new in answers:
        for key, value in new.traits.items():
            if value not in (None, "") and traits.setdefault(key, value) != value:
                raise AxyError(
                    f"{new.place}: {key} of '{new.model}' is {value!r} here, "
                    f"and {traits[key]!r} in an earlier row"
                )
    return traits
