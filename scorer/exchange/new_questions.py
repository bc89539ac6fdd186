"""Adding questions to a magazine."""

from collections.abc import Iterable

from scorer.errors import AxyError
from scorer.exchange.incoming import NewQuestion
from scorer.exchange.merging import Outcome, same_text, set_aside, unedited
from scorer.magazine.documents import Question
from scorer.magazine.folder import Magazine
from scorer.magazine.text import sha256, slug
from scorer.tables.rows import NOTHING_IMPORTED, convert_rows


def merge_questions(
    magazine: Magazine, incoming: Iterable[NewQuestion], replace: bool, outcome: Outcome
) -> None:
    categories = {slug(q.category): q.category for q in magazine.questions.values()}
    first: dict[str, NewQuestion] = {}

    def merge(new: NewQuestion) -> None:
        category = magazine.policy.category_id(new.question.category)
        question = new.question.replace(
            category=categories.setdefault(slug(category), category),
            image_digests=tuple(map(sha256, new.images)),
        )
        earlier = first.setdefault(question.id, new)
        if (present := magazine.questions.get(question.id)) is None:
            magazine.add_question(question, new.images)
            outcome.added["questions"] += 1
        elif not (changed := _changed_keys(question, present)):
            outcome.unchanged["questions"] += earlier is new
        elif earlier is not new:
            raise AxyError(
                f"{new.place}: question '{question.name}' has the id of {earlier.place} "
                f"and another {changed[0]}"
            )
        else:
            _replace_question(
                magazine, NewQuestion(new.place, question, new.images), changed, replace
            )
            outcome.replaced["questions"] += 1

    convert_rows(incoming, merge, NOTHING_IMPORTED)
    convert_rows(first.values(), lambda new: _check_thread(magazine, new), NOTHING_IMPORTED)
    magazine.reopen()  # what was written must load, or it is all taken back


def _changed_keys(question: Question, present: Question) -> list[str]:
    """Of the keys that the source gives, those that differ from the question's file."""
    given = question.model_fields_set - {"id", "label", "images"}
    if not question.images:
        given -= {"image_digests"}
    return [
        key.replace("image_digests", "image")
        for key in Question.model_fields
        if key in given and not same_text(getattr(question, key), getattr(present, key))
    ]


def _replace_question(
    magazine: Magazine, new: NewQuestion, changed: list[str], allowed: bool
) -> None:
    question, present = new.question, magazine.questions[new.question.id]
    name = magazine.question_paths[question.id].relative_to(magazine.root).as_posix()
    conflict = (
        f"{new.place}: question '{question.name}' differs from {name} in {', '.join(changed)}"
    )
    if "private" in changed or not unedited(magazine, name):
        raise AxyError(f"{conflict}; change that file yourself, or give the question another id")
    if not allowed:
        raise AxyError(f"{conflict}; pass --replace, or give the question another id")
    images = new.images or tuple(image for _, image in magazine.images(present))
    set_aside(magazine, name)
    given = {key: getattr(question, key) for key in question.model_fields_set}
    magazine.add_question(present.replace(**given), images)


def _check_thread(magazine: Magazine, new: NewQuestion) -> None:
    question = magazine.questions[new.question.id]
    if question.follows and question.follows not in magazine.questions:
        raise AxyError(f"{new.place}: follows: no question '{question.follows}'")
