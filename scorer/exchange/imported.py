"""What an importer reads out of a file, before it meets a magazine."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any

from pydantic import AliasChoices, AliasPath, BaseModel, BeforeValidator, ConfigDict, Field

from scorer.errors import AxyError
from scorer.magazine import limits
from scorer.magazine.documents import Question
from scorer.magazine.text import nfc, sha256, slug, suggestion
from scorer.models.finish_reasons import ending
from scorer.tables.rows import parse
from scorer.tables.values import as_text

GENERAL = "general"  # the category of a question that came without one
# A number may have gained a decimal point on its way through a table.
ToolId = Annotated[str, BeforeValidator(lambda x: as_text(x) if isinstance(x, float) else x)]


class ToolRecord(BaseModel):
    """A record in another tool's format, of which only the keys that axy uses are named."""

    model_config = ConfigDict(coerce_numbers_to_str=True, defer_build=True, protected_namespaces=())


def field_at(*paths: str) -> Any:
    """An optional field, read from the first of these dotted paths that is there."""
    choices = AliasChoices(*(AliasPath(*path.split(".")) for path in paths))
    return Field(None, validation_alias=choices)


@dataclass(frozen=True)
class NewQuestion:
    place: str
    question: Question
    images: tuple[bytes, ...] = ()

    def changed(self, **keys: object) -> "NewQuestion":
        return NewQuestion(self.place, self.question.replace(**keys), self.images)


def new_question(
    place: str, name: str, images: Mapping[str, bytes] | None = None, **keys: Any
) -> NewQuestion:
    """A question under the id as its source spells it. Only what is given counts as set."""
    name = nfc(name).strip()
    images = images or {}
    if not keys["prompt"].strip():
        raise AxyError(f"{place}: question '{name}' has no prompt")
    keys |= {"images": list(images), "image_digests": list(map(sha256, images.values()))}
    given = {key: value for key, value in keys.items() if value not in (None, "", [], ())}
    identity = {"id": slug(name), "label": None if slug(name) == name else name}
    return NewQuestion(place, parse(Question, identity | given, place), tuple(images.values()))


def image_name(data: bytes, suffix: str) -> str:
    """A name that no other image in a category's folder can share."""
    return f"{sha256(data)[:16]}{suffix}"


def thread_name(given: str) -> str:
    """A tool's id as a question's. A bare number gains a letter, or Excel takes 81-2 for a date."""
    return f"q{given}" if given.isdigit() else given


def turn_name(thread: str, turn: int) -> str:
    """The id of a turn, counted from 0: `q81`, then `q81-2`."""
    return f"{thread}-{turn + 1}" if turn else thread


def new_thread(
    place: str, name: str, category: str, prompts: Sequence[str], references: Sequence[str | None]
) -> list[NewQuestion]:
    return [
        new_question(
            place,
            turn_name(name, turn),
            category=category.strip() or GENERAL,
            prompt=prompt,
            reference=references[turn] if turn < len(references) else None,
            follows=turn_name(name, turn - 1) if turn else None,
        )
        for turn, prompt in enumerate(prompts)
    ]


@dataclass(frozen=True)
class ToolScore:
    """A recorded grade on its tool's own scale. Without a value, `reason` says what failed."""

    value: float | None
    reason: str = ""
    date: datetime.date | None = None


@dataclass(frozen=True)
class NewAnswer:
    place: str
    model: str
    question: str
    """Both by name, as the source spells them."""
    keys: dict[str, Any]
    """The rest of the `Answer`."""
    traits: dict[str, Any] = field(default_factory=dict)
    """What the source says of the `Model`."""
    score: ToolScore | None = None
    prompt: str = ""
    """What the model was sent, if the source says."""

    def __post_init__(self) -> None:
        if (length := len(self.keys.get("text", ""))) > limits.ANSWER_CHARACTERS:
            raise AxyError(
                f"{self.place}: an answer of {length:,} characters "
                f"is past the limit of {limits.ANSWER_CHARACTERS:,}"
            )


@dataclass
class ToolResults:
    """Another tool's results."""

    tool: str
    judge: str
    """Who gave the scores, as far as the files say."""
    questions: list[NewQuestion]
    answers: list[NewAnswer]
    top: float | None = None
    """The best score, where the tool fixes one."""
    bottom: int = 0
    mixed_scales: str = ""
    """Why the scores cannot share one axis, if they cannot."""
    notes: list[str] = field(default_factory=list)


def score_matches(score: str, wanted: str) -> bool:
    """A part of a score, `scorer.part`, also answers to `part`."""
    return wanted in (score, score.rpartition(".")[2])


def chosen_score(names: Sequence[str], wanted: str | None, results: ToolResults) -> str:
    """The recorded judge or score that `--score` names, or else the first."""
    if wanted is None:
        if len(names) > 1:
            results.notes.append(
                f"Took '{names[0]}'; --score takes another: {', '.join(names[1:13])}."
            )
        return names[0]
    for name in names:
        if score_matches(name, wanted):
            return name
    raise AxyError(f"{results.tool} recorded no score '{wanted}'; {suggestion(wanted, names)}")


def date_of(moment: datetime.datetime | None) -> datetime.date | None:
    return moment.date() if moment else None


def finish_keys(finish_reason: str | None) -> dict[str, Any]:
    """The keys of an `Answer` that say how it ended."""
    ended = ending(finish_reason)
    return {
        "finish_reason": finish_reason,
        "cut_off": ended == "cut_off",
        "blocked": ended == "blocked",
    }
