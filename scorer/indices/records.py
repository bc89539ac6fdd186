"""What is stored about outside indices, and how an exam's entry follows from its letters."""

import datetime
from operator import eq
from typing import Annotated, Literal, Self

from pydantic import Field, NonNegativeInt, StringConstraints, model_validator

from scorer.magazine.base import Appended, Digest, Localized, Prose, Record, Slug
from scorer.magazine.documents import WebAddress
from scorer.magazine.text import slug
from scorer.rounding import half_up
from scorer.stats.proportions import wilson_interval

Method = Literal["logits", "generate"]
UNANSWERED = "-"


class IndexEntry(Appended):
    """One model's figure on one index."""

    model: Slug
    index: Prose = Field(min_length=1)
    value: float | None = None
    """Absent where the source restricts republishing: readers get the link alone."""
    low: float | None = None
    high: float | None = None
    scale: Localized = ""
    """What the figure is measured in, such as `0–100` or `rating`."""
    date: datetime.date
    source: Prose = Field(min_length=1)
    url: WebAddress | None = None
    conditions: Localized = ""
    sitting: Digest | None = None
    """The digest of the exam result that the figure was computed from."""


class AnswerSheet(Record):
    """One subject's answer sheet: a character for each question, in the order of the file."""

    keys: Annotated[str, StringConstraints(pattern=r"^[A-Z]+$")]
    chosen: Annotated[str, StringConstraints(pattern=r"^[A-Z-]+$")]
    """`-` where the reply named no choice."""

    @model_validator(mode="after")
    def _one_letter_for_each_key(self) -> Self:
        if len(self.keys) != len(self.chosen):
            raise ValueError(f"{len(self.chosen)} chosen letters for {len(self.keys)} keys")
        return self


class ExamResult(Record):
    """One model on one exam. It holds neither a question's text nor a local path."""

    model: Slug
    exam: Prose
    date: datetime.date
    paper: Digest
    """A hash of the questions, choices and keys, to tell editions apart."""
    method: Method
    shots: tuple[NonNegativeInt, NonNegativeInt]
    """The fewest and the most examples that a question had before it."""
    prompt_language: str
    chain_of_thought: bool = False
    limit: NonNegativeInt | None = None
    """Only this many questions from the start of each subject were asked."""
    truncated: NonNegativeInt = 0
    """How many prompts lost their beginning to the context's length."""
    failed: NonNegativeInt = 0
    """How many questions are on no sheet, because asking them failed."""
    provenance: dict[str, str] = Field(default_factory=dict)
    sheets: dict[Prose, AnswerSheet] = Field(min_length=1)
    """By subject."""


class Indices(Record):
    """What a site may publish."""

    entries: tuple[IndexEntry, ...] = ()
    exam_results: tuple[ExamResult, ...] = ()

    def of(self, model_id: str) -> list[IndexEntry]:
        return [entry for entry in self.entries if entry.model == model_id]

    def subjects(self, entry: IndexEntry) -> list[str]:
        """The subjects behind an exam's figure, unless its one subject is the exam itself."""
        sheets = next((r.sheets for r in self.exam_results if r.digest == entry.sitting), {})
        return [] if [*map(slug, sheets)] == [slug(entry.index)] else sorted(sheets)


SOURCE = "axy exam"
NAMED_SUBJECTS = 3
# `verify` compares conditions word for word, so this wording is part of the file format.
_WORDS = {
    "ko": {
        "scale": "정답률 %",
        "subjects": "{}과목",
        "questions": "{}문항",
        "limit": "과목마다 앞 {}문항까지",
        "shots": "예시 {}개",
        "logits": "보기 글자의 확률 비교",
        "generate": "생성한 답에서 보기 추출",
        "chain_of_thought": "풀이 과정 먼저 작성",
        "prompt_language": "프롬프트 언어 {}",
        "unanswered": "무응답 {}문항은 오답 처리",
        "truncated": "길어서 앞을 자른 프롬프트 {}개",
        "failed": "호출에 실패한 {}문항은 제외",
        "interval": "95% 윌슨 구간",
    },
    "en": {
        "scale": "% correct",
        "subjects": "{} subjects",
        "questions": "n = {}",
        "limit": "the first {} of each subject",
        "shots": "{}-shot",
        "logits": "letter logits",
        "generate": "generated and parsed",
        "chain_of_thought": "chain of thought",
        "prompt_language": "prompt language {}",
        "unanswered": "{} unanswered, counted as wrong",
        "truncated": "{} cut to fit the context",
        "failed": "{} left out because the call failed",
        "interval": "95% Wilson interval",
    },
}


def _tally(result: ExamResult) -> tuple[int, int]:
    """How many answers were right, and how many questions there were."""
    keys = "".join(sheet.keys for sheet in result.sheets.values())
    chosen = "".join(sheet.chosen for sheet in result.sheets.values())
    return sum(map(eq, keys, chosen)), len(keys)


def _percent_right(result: ExamResult) -> float:
    right, asked = _tally(result)
    return 100 * right / asked


def exam_entry(result: ExamResult) -> IndexEntry:
    """The share of all questions answered as keyed, in percent."""
    low, high = wilson_interval(*_tally(result))
    return IndexEntry(
        model=result.model,
        index=result.exam,
        value=float(half_up(_percent_right(result), ".2f")),
        low=round(100 * low, 2),
        high=round(100 * high, 2),
        scale={language: words["scale"] for language, words in _WORDS.items()},
        date=result.date,
        source=SOURCE,
        conditions={language: conditions(result, language) for language in _WORDS},
        sitting=result.digest,
    )


def conditions(result: ExamResult, language: str) -> str:
    """Everything that moves an exam's figure, on one line."""
    words, sheets = _WORDS[language], result.sheets
    facts = {
        "questions": sum(len(sheet.keys) for sheet in sheets.values()),
        "limit": result.limit,
        "shots": "–".join(map(str, sorted(set(result.shots)))),
        result.method: True,
        "chain_of_thought": result.chain_of_thought,
        "prompt_language": result.prompt_language,
        "unanswered": sum(sheet.chosen.count(UNANSWERED) for sheet in sheets.values()),
        "truncated": result.truncated,
        "failed": result.failed,
        "interval": True,
    }
    few = len(sheets) <= NAMED_SUBJECTS
    subjects = ", ".join(sorted(sheets)) if few else words["subjects"].format(len(sheets))
    stated = [words[key].format(fact) for key, fact in facts.items() if fact]
    return "; ".join(filter(None, [subjects, *stated, result.provenance.get("layout")]))


def exam_problems(indices: Indices) -> list[str]:
    """Each exam figure that does not follow from disclosed letters."""
    exam_results = {result.digest: result for result in indices.exam_results}
    problems = []
    for entry in indices.entries:
        if entry.sitting is None and entry.source != SOURCE:
            continue
        name = f"{entry.index} for {entry.model}"
        if entry.sitting not in exam_results:
            problems.append(f"{name}: its disclosed letters changed or are gone")
            continue
        recomputed = exam_entry(result := exam_results[entry.sitting])
        if entry.value == round(_percent_right(result), 2):  # Format 1 rounded halves to even.
            recomputed = recomputed.replace(value=entry.value)
        problems += [
            f"{name}: {field} is {getattr(entry, field)}, but its letters give {value}"
            for field, value in recomputed
            if field != "saved" and getattr(entry, field) != value
        ]
    return problems
