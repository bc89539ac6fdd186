"""Filling in a rubric's Jinja file, with what is being judged made harmless."""

import re
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import StrictUndefined, Template, TemplateSyntaxError
from jinja2.sandbox import SandboxedEnvironment

from scorer.errors import AxyError
from scorer.judges.case import REFUSAL, Axes, Case, Judgement, Turn
from scorer.judges.judge import Judge
from scorer.magazine.cell import PAIRWISE_RUBRIC
from scorer.magazine.folder import rubric_source
from scorer.magazine.policy import Axis, Level
from scorer.magazine.records import REFUSALS, FactMark, Grade
from scorer.magazine.text import localized, sha256
from scorer.models.messages import Failure

OVERALL = "overall"
"""The one axis of a rubric that sets `scale`."""

FACTS = "facts"
"""The key of the fact marks in a written verdict, beside those of the axes."""

_CUT = "\0"
_TAGS = "answer|question|reference|facts|earlier_answer|earlier_question|think|s|system"
# The rubrics' own tags, and the control tokens that a model server would act on in a prompt.
_MARKUP = re.compile(
    rf"<(?=[\s/]{{0,8}}(?:{_TAGS})(?:\s*/?>|\s+code\b)|[|｜]|\w+\|>|/?(?:start|end)_of_\w+>|[be]os>)"
    r"|\[(?=/?INST\]|/?SYSTEM_PROMPT\]|\|\w+\|\])",
    re.IGNORECASE,
)
_UNSEEN = Failure(
    "the judge cannot see the question's image; give the question a reference or facts, "
    "or use a judge with `vision: true`"
)
_SPECIMEN = Case(question="(the question)", answer="(the answer)")


class Prompt(NamedTuple):
    """A rubric filled in, in three parts that fewer and fewer cases share."""

    shared: str
    question: str
    answer: str


class Probe(NamedTuple):
    """A label that opens the judge's reply, and the choices that may follow it."""

    text: str
    choices: tuple[str, ...]
    question: str = ""
    """Put to the judge after the answer, before its turn begins."""


def defuse(text: str) -> str:
    """Text that can neither close its tag nor end the turn, and otherwise reads the same."""
    return _MARKUP.sub(lambda mark: "‹" if mark[0] == "<" else "［", text.replace(_CUT, "\ufffd"))


class Rubric:
    """`axes` are those that the judge is asked about: the given ones, or one overall scale."""

    def __init__(self, name: str, axes: Axes, root: Path | None = None) -> None:
        self.name = name
        self._source = rubric_source(name, root)
        self._given_axes, self._shown = axes, _describe(axes)
        self._module = self._render(_variables(_SPECIMEN) | _sides(_SPECIMEN, _SPECIMEN))
        if _SPECIMEN.answer not in str(self._module):
            raise self._mistake("it never shows {{ answer }}")
        scale = getattr(self._module, "scale", None)
        if scale is not None and not (isinstance(scale, int) and 2 <= scale <= 100):
            raise self._mistake("`scale` has to be a whole number from 2 to 100")
        self.overall = scale is not None
        self.axes = {OVERALL: _plain_scale(scale)} if scale else axes
        self._marks_facts = hasattr(self._module, "ask_fact")
        if self._marks_facts and FACTS in self.axes:
            raise self._mistake(f"it marks facts, so no axis may have the id `{FACTS}`")

    def prompt(self, case: Case, sees_images: bool = False) -> Prompt:
        return _parts(self._render(_variables(case, sees_images)))

    def pair_prompt(self, first: Case, second: Case, sees_images: bool = False) -> Prompt:
        return _parts(self._render(_variables(first, sees_images) | _sides(first, second)))

    def probes(self) -> dict[str, Probe]:
        """For a judge that is read by its logits: one for each axis, and one for the refusal."""
        probes = {
            axis["id"]: Probe(self._ask("ask_level", axis), _numbers(len(axis["levels"])))
            for axis in _describe(self.axes)
        }
        if not self.overall:
            probes[REFUSAL] = Probe(self._ask("ask_refusal"), _numbers(len(REFUSALS)))
        return probes

    def facts(self, case: Case) -> tuple[str, ...]:
        """Those that the judge is asked to mark."""
        return case.facts if self._marks_facts else ()

    def fact_probe(self, fact: str) -> Probe:
        return Probe("", ("Yes", "No"), self._ask("ask_fact", defuse(fact)))

    def on_given_axes(self, judgement: Judgement) -> Judgement:
        """An overall rating becomes the nearest level of every axis."""
        if not self.overall:
            return judgement
        ratio, given = judgement.ratios[OVERALL], judgement.grade
        levels = {key: axis.nearest(ratio) for key, axis in self._given_axes.items()}
        return replace(
            judgement,
            grade=Grade(levels=levels, reason=given.reasons.get(OVERALL, ""), facts=given.facts),
            ratios=dict.fromkeys(levels, ratio),
            provenance=judgement.provenance | {"rating": str(given.levels[OVERALL])},
        )

    def _ask(self, macro: str, *arguments: object) -> str:
        if not hasattr(self._module, macro):
            return Rubric("brief", self.axes)._ask(macro, *arguments)
        try:
            return str(getattr(self._module, macro)(*arguments)).strip()
        except Exception as error:
            raise self._mistake(f"{macro}: {error}") from error

    def _render(self, variables: dict[str, Any]) -> object:
        try:
            return _compile(self._source).make_module(
                {"axes": self._shown, "cut": _CUT} | variables
            )
        except TemplateSyntaxError as error:
            raise self._mistake(f"line {error.lineno}: {error.message}") from error
        except Exception as error:  # A template can raise anything.
            raise self._mistake(str(error)) from error

    def _mistake(self, message: str) -> AxyError:
        return AxyError(f"templates/rubrics/{self.name}.jinja: {message}")


class RubricJudge(Judge):
    """A judge that is prompted with a rubric."""

    @cached_property
    def rubric(self) -> Rubric:
        return Rubric(self.settings.rubric, self.axes, self.root)

    @cached_property
    def pairwise_rubric(self) -> Rubric:
        return Rubric(PAIRWISE_RUBRIC, self.axes, self.root)

    def check(self) -> None:
        _ = self.rubric

    def _settle(self, case: Case) -> Case | Judgement | Failure:
        settled = super()._settle(case)
        if isinstance(settled, Judgement):
            return settled.with_facts((FactMark(mark="missing"),) * len(self.rubric.facts(case)))
        is_blind = case.images and (self.settings.is_local or not self.settings.vision)
        return _UNSEEN if is_blind and not (case.reference.strip() or case.facts) else settled


@cache
def _compile(source: str) -> Template:
    environment = SandboxedEnvironment(
        undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    return environment.from_string(source)


def _parts(rendered: object) -> Prompt:
    parts = [part.strip() for part in str(rendered).split(_CUT, 2)]
    parts[-1:-1] = [""] * (3 - len(parts))
    return Prompt(*(part and part.replace(_CUT, "") + "\n\n" for part in parts))


def _variables(case: Case, sees_images: bool = False) -> dict[str, Any]:
    return {
        "question": defuse(case.question.strip()),
        "answer": defuse(case.answer.strip()),
        "reference": defuse(case.reference.strip()),
        "facts": [defuse(fact) for fact in case.facts],
        "earlier": [Turn(*(defuse(text.strip()) for text in turn)) for turn in case.earlier],
        "valid_on": case.valid_on,
        "sensitive": case.sensitive,
        "cut_off": case.cut_off,
        "unseen_images": bool(case.images) and not sees_images,
        # An answer cannot contain its own hash, so it cannot forge a closing tag that carries it.
        "seal": sha256(case.answer.encode())[:12],
    }


def _sides(first: Case, second: Case) -> dict[str, Any]:
    return {"first": _variables(first), "second": _variables(second)}


def _describe(axes: Axes) -> list[dict[str, Any]]:
    return [
        {
            "id": key,
            "name": localized(axis.name, "en"),
            "description": localized(axis.description, "en"),
            "levels": [
                {
                    "number": number,
                    "label": localized(level.label, "en"),
                    "anchor": localized(level.anchor, "en"),
                }
                for number, level in enumerate(axis.grading_levels, 1)
            ],
        }
        for key, axis in axes.items()
    ]


def _plain_scale(top: int) -> Axis:
    levels = tuple(Level(ratio=n / (top - 1), label=str(n + 1)) for n in range(top))
    return Axis(name="Rating", grading_levels=levels)


def _numbers(count: int) -> tuple[str, ...]:
    return tuple(str(number) for number in range(1, count + 1))
