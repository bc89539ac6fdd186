"""Grade many cases with any judge: hosted, local or fitted."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from scorer.errors import AxyError
from scorer.judges import local, parsing, written
from scorer.judges.case import REFUSAL, Case, Judgement, Probe, Prompt, Reading
from scorer.judges.rubric import OVERALL, Rubric
from scorer.judges.rules import settle
from scorer.magazine.connection import Judge
from scorer.magazine.policy import Axis
from scorer.magazine.records import REFUSALS, Grade
from scorer.models.messages import Failure
from scorer.models.runner import DRY_RUN, Runner

Axes = Mapping[str, Axis]
Graded = Iterator[tuple[int, Judgement | Failure]]
Readings = Iterator[tuple[int, Reading | Failure]]


def grade(cases: Sequence[Case], judge: Judge, axes: Axes, runner: Runner) -> Graded:
    """Each case's index and outcome, once, in the order in which they are ready."""
    refuse_manual(judge)
    open_cases: dict[int, Case] = {}
    for index, case in enumerate(cases):
        settled = settle(case, axes)
        if isinstance(settled, Case):
            open_cases[index] = settled
            continue
        if isinstance(settled, Failure):
            runner.receipt.note(judge, settled)
        yield index, settled
    if not open_cases:
        return
    if judge.head:
        yield from _by_head(open_cases, judge, axes, runner)
        return
    rubric = Rubric(judge.rubric, axes, runner.root)
    method = _by_logits if reads_logits(judge) else _by_writing
    for index, outcome in method(open_cases, judge, rubric, runner):
        if rubric.overall and isinstance(outcome, Judgement):
            outcome = _spread(outcome, axes)
        yield index, outcome


def refuse_manual(judge: Judge) -> None:
    if judge.kind == "manual":
        raise AxyError(
            "This judge is manual. Grade in a browser with `axy desk`, or write a blind sheet "
            "with `axy export` and bring it back with `axy import verdicts`."
        )


def reads_logits(judge: Judge) -> bool:
    return judge.kind == "gguf" and judge.reading != "generate"


def read_logits(
    prompts: Mapping[int, Prompt], probes: Mapping[str, Probe], judge: Judge, runner: Runner
) -> Readings:
    order = sorted(prompts, key=lambda index: prompts[index].question)

    def read() -> Readings:
        return local.read([prompts[index] for index in order], probes, judge, runner.root)

    return _in_process(order, read, judge, runner)


def _in_process(
    indices: Sequence[int], read: Callable[[], Readings], judge: Judge, runner: Runner
) -> Readings:
    """Readings under the caller's indices, entered on the receipt. A dry run loads no model."""
    if runner.dry_run:
        runner.receipt.calls += len(indices)
        yield from ((index, DRY_RUN) for index in indices)
        return
    for position, outcome in read():
        runner.receipt.add_local(judge, outcome)
        yield indices[position], outcome


def _by_head(cases: dict[int, Case], judge: Judge, axes: Axes, runner: Runner) -> Graded:
    def read() -> Readings:
        from scorer.judges import fitted

        return fitted.read(list(cases.values()), judge, axes, runner.root)

    return _from_readings(_in_process(list(cases), read, judge, runner), axes)


def _by_logits(cases: dict[int, Case], judge: Judge, rubric: Rubric, runner: Runner) -> Graded:
    prompts = {index: rubric.prompt(case) for index, case in cases.items()}
    return _from_readings(read_logits(prompts, rubric.probes(), judge, runner), rubric.axes)


def _from_readings(readings: Readings, axes: Axes) -> Graded:
    for index, reading in readings:
        if isinstance(reading, Failure):
            yield index, reading
            continue
        classes = reading.distributions.get(REFUSAL, (1.0,))
        given = Grade(refusal=REFUSALS[classes.index(max(classes))])
        judgement = _judgement(given, reading.distributions, axes)
        yield index, replace(judgement, provenance=reading.provenance, usage=reading.usage)


def _by_writing(cases: dict[int, Case], judge: Judge, rubric: Rubric, runner: Runner) -> Graded:
    axes, with_refusal = rubric.axes, not rubric.overall
    form = written.Form(
        parsing.verdict_format(axes, with_refusal),
        parsing.verdict_schema(axes, with_refusal, written.longest_string(judge)),
        lambda index, text: parsing.parse_verdict(text, axes, with_refusal, cases[index].answer),
    )
    prompts = ((index, case, rubric.prompt(case, judge.vision)) for index, case in cases.items())
    for index, outcome in written.collect(prompts, form, judge, runner):
        if isinstance(outcome, Failure):
            yield index, outcome
            continue
        given, reply = outcome
        distributions = parsing.level_distributions(reply.tokens, given.levels, axes)
        judgement = _judgement(given, distributions, axes)
        yield index, replace(judgement, provenance=reply.provenance, usage=reply.usage)


def _judgement(given: Grade, distributions: Mapping[str, Sequence[float]], axes: Axes) -> Judgement:
    """Where an axis has a distribution, its level is the one nearest the mean position."""
    kept = {key: tuple(round(p, 4) for p in shares) for key, shares in distributions.items()}
    levels, ratios = {}, {}
    for key, axis in axes.items():
        if key in kept:
            mean = sum(position * p for position, p in enumerate(kept[key], 1)) / sum(kept[key])
            levels[key] = int(mean + 0.5)
            shares = zip(axis.grading_levels, distributions[key], strict=True)
            ratios[key] = sum(level.ratio * p for level, p in shares)
        else:
            levels[key] = given.levels[key]
            ratios[key] = axis.grading_levels[levels[key] - 1].ratio
    return Judgement(given.replace(levels=levels, distributions=kept), ratios)


def _spread(overall: Judgement, axes: Axes) -> Judgement:
    """One overall rating as the nearest level of every axis."""
    ratio, given = overall.ratios[OVERALL], overall.grade

    def nearest(axis: Axis) -> int:
        gaps = [abs(level.ratio - ratio) for level in axis.grading_levels]
        return gaps.index(min(gaps)) + 1

    levels = {key: nearest(axis) for key, axis in axes.items()}
    return replace(
        overall,
        grade=Grade(levels=levels, reason=given.reasons.get(OVERALL, "")),
        ratios=dict.fromkeys(axes, ratio),
        provenance=overall.provenance | {"rating": str(given.levels[OVERALL])},
    )
