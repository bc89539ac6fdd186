"""What an answer made of a question's required facts: the judge's marks, and its figures."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from scorer.figures import Figure, match_figures, states, texts_of
from scorer.magazine.cell import thread
from scorer.magazine.records import CellKey, FactState
from scorer.results.summary import Results
from scorer.thinking import split_thinking


class FactResult(NamedTuple):
    mark: FactState | None
    """The judge's."""
    found: int
    """How many of the fact's figures the answer has. This is a text match, never a judgment."""
    figures: int


@dataclass(frozen=True)
class FactCheck:
    facts: tuple[FactResult, ...]
    """One for each required fact."""
    found: tuple[str, ...] = ()
    """The reference's figures that the answer has, those of the facts first."""
    missed: tuple[str, ...] = ()
    others: tuple[str, ...] = ()
    """Its figures that neither the reference nor the question has, less bare numbers."""


def check_facts(results: Results, key: CellKey) -> FactCheck:
    """Without a figure in the reference or the facts, there is nothing to match."""
    snapshot = results.snapshot
    question, answer = snapshot.questions[key.question], snapshot.answers[key]
    given = snapshot.verdicts[key].facts if results.cells[key].state == "scored" else ()
    marks = [fact.mark for fact in given] or [None] * len(question.facts)
    asked = "\n".join(turn.prompt for turn in thread(question, snapshot.questions))
    if not _figures_in(asked, "\n".join([*question.facts, question.reference])):
        return FactCheck(tuple(FactResult(mark, 0, 0) for mark in marks))
    said, _ = split_thinking(answer.text)
    match = match_figures(asked, question.reference, question.facts, said)
    facts = []
    for fact, mark in zip(question.facts, marks, strict=False):
        wanted = _figures_in(asked, fact)
        found = sum(any(states(known, figure) for known in match.found) for figure in wanted)
        facts.append(FactResult(mark, found, len(wanted)))
    others = [figure for figure in match.others if figure.kind != "number"]
    # Beside figures with units, a lone digit tells a reader nothing.
    shortest = 2 if any(figure.kind != "number" for figure in match.found + match.missed) else 1
    lists = (match.found, match.missed, others)
    texts = (tuple(text for text in texts_of(own) if len(text) >= shortest) for own in lists)
    return FactCheck(tuple(facts), *texts)


@lru_cache(maxsize=4096)
def _figures_in(asked: str, text: str) -> tuple[Figure, ...]:
    """Less those that the question gives."""
    return match_figures(asked, text, (), "").missed
