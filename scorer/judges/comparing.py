"""Compare pairs of answers with any judge, blind and in the order given."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from scorer.judges import parsing, written
from scorer.judges.case import Case, Judgement, Preference, Probe, Winner
from scorer.judges.grading import Axes, grade, read_logits, reads_logits, refuse_manual
from scorer.judges.rubric import Rubric
from scorer.judges.rules import settle
from scorer.magazine.cell import PAIRWISE_RUBRIC
from scorer.magazine.connection import Judge
from scorer.models.messages import Failure
from scorer.models.runner import Runner

Pairs = dict[int, tuple[Case, Case]]
Compared = Iterator[tuple[int, Preference | Failure]]
_PROBE = Probe("The better answer (A, B, or C for a tie) is", ("A", "B", "C"))


def compare(
    pairs: Sequence[tuple[Case, Case]], judge: Judge, axes: Axes, runner: Runner
) -> Compared:
    """Each pair's index and outcome, once. An empty or blocked answer loses without a call."""
    refuse_manual(judge)
    open_pairs: Pairs = {}
    for index, pair in enumerate(pairs):
        first, second = (settle(case, axes) for case in pair)
        if isinstance(first, Case) and isinstance(second, Case):
            open_pairs[index] = first, second
        elif failures := [side for side in (first, second) if isinstance(side, Failure)]:
            yield index, failures[0]
        else:
            lead = isinstance(first, Case) - isinstance(second, Case)
            yield index, Preference(_winner(lead), {"rule": "empty or blocked"})
    if open_pairs:
        method = _by_scores if judge.head else _by_logits if reads_logits(judge) else _by_writing
        yield from method(open_pairs, judge, axes, runner)


def _winner(lead: float) -> Winner:
    return "first" if lead > 0 else "second" if lead < 0 else "tie"


def _by_writing(pairs: Pairs, judge: Judge, axes: Axes, runner: Runner) -> Compared:
    rubric = Rubric(PAIRWISE_RUBRIC, axes, runner.root)
    form = written.Form(
        parsing.WINNER_FORMAT,
        parsing.winner_schema(written.longest_string(judge)),
        lambda index, text: parsing.parse_winner(text, [case.answer for case in pairs[index]]),
    )
    prompts = (
        (index, replace(a, private=a.private or b.private), rubric.pair_prompt(a, b, judge.vision))
        for index, (a, b) in pairs.items()
    )
    for index, outcome in written.collect(prompts, form, judge, runner):
        if isinstance(outcome, Failure):
            yield index, outcome
        else:
            yield index, Preference(outcome.value, outcome.reply.provenance)


def _by_logits(pairs: Pairs, judge: Judge, axes: Axes, runner: Runner) -> Compared:
    rubric = Rubric(PAIRWISE_RUBRIC, axes, runner.root)
    prompts = {index: rubric.pair_prompt(*pair) for index, pair in pairs.items()}
    for index, reading in read_logits(prompts, {"winner": _PROBE}, judge, runner):
        if isinstance(reading, Failure):
            yield index, reading
        else:
            first, second, tie = reading.distributions["winner"]
            lead = first - second if tie < max(first, second) else 0
            yield index, Preference(_winner(lead), reading.provenance)


def _by_scores(pairs: Pairs, judge: Judge, axes: Axes, runner: Runner) -> Compared:
    """A fitted judge sees one answer at a time, so the order cannot sway it."""
    cases = list(dict.fromkeys(case for pair in pairs.values() for case in pair))
    graded = {cases[index]: outcome for index, outcome in grade(cases, judge, axes, runner)}
    for index, (a, b) in pairs.items():
        first, second = graded[a], graded[b]
        if isinstance(first, Judgement) and isinstance(second, Judgement):
            yield index, Preference(_winner(first.score() - second.score()), first.provenance)
        else:
            yield index, next(side for side in (first, second) if isinstance(side, Failure))
