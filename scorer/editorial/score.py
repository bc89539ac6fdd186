"""Judging the cells of a magazine, and recording each verdict as it arrives."""

import datetime
from collections.abc import Iterable, Sequence
from functools import cache

from scorer.editorial.working_copy import Verdicts, WorkingCopy
from scorer.judges.case import Case, Turn
from scorer.judges.grading import grade, refuse_manual
from scorer.magazine.cell import Cell
from scorer.magazine.folder import Magazine
from scorer.magazine.records import CellKey
from scorer.magazine.text import slug
from scorer.models.gguf import open_model
from scorer.models.gguf.files import find_source
from scorer.models.messages import Failure, Image
from scorer.models.names import resolve_name
from scorer.models.runner import Runner
from scorer.progress import Tally, notice, track


def case_of(magazine: Magazine, cell: Cell) -> Case:
    question, answer = cell.question, cell.answer
    return Case(
        question=question.prompt,
        answer=answer.text,
        reference=question.reference,
        facts=question.facts,
        earlier=tuple(Turn(turn.question.prompt, turn.answer.text) for turn in cell.earlier),
        images=tuple(
            _shared(image)
            for turn in (*cell.earlier, cell)
            for image in magazine.images(turn.question)
        ),
        valid_on=question.valid_on,
        sensitive=magazine.policy.category(question.category).sensitive,
        private=question.private,
        blocked=answer.blocked,
        cut_off=answer.cut_off,
    )


@cache
def _shared(image: Image) -> Image:
    """One copy in memory, however many models answered the question."""
    return image


def judge_cells(
    working: WorkingCopy,
    judge_id: str,
    keys: Iterable[CellKey],
    runner: Runner,
    limit: int | None = None,
) -> Tally:
    """Judge those of the cells that have no current verdict from this judge."""
    magazine, judge, wanted = working.magazine, working.policy.judge(judge_id), set(keys)
    refuse_manual(judge)
    locks = {f"score-{slug(judge_id)}-{key.model}" for key in wanted}
    with runner.claim(magazine.store, locks):
        magazine.forget_records()  # Another process may have done some of the work meanwhile.
        verdicts = _verdicts(working, judge_id)
        # By question, for prompt caches; failures last, so that a limit is not spent on them.
        todo = sorted(
            wanted.intersection(verdicts.unfinished),
            key=lambda key: (key in verdicts.failed, key.question, key.model),
        )
        cells = [working.cells[key] for key in todo[:limit]]
        tally = Tally(beyond_limit=len(todo) - len(cells))
        cases = [case_of(magazine, cell) for cell in cells]
        outcomes = grade(cases, judge, working.policy.axes, runner)
        for index, outcome in track(outcomes, len(cases), f"Judging with {judge_id}"):
            if runner.dry_run or (isinstance(outcome, Failure) and not outcome.attempted):
                tally.left += 1
                continue
            details: dict[str, object] = {"date": datetime.date.today(), "usage": outcome.usage}
            if isinstance(outcome, Failure):
                given, details["failure"] = None, outcome.reason
                tally.failed += 1
            else:
                given, details["provenance"] = outcome.grade, outcome.provenance
                tally.done += 1
            magazine.add_verdicts([working.verdict(cells[index], judge_id, given, **details)])
    return tally


def _verdicts(working: WorkingCopy, judge_id: str) -> Verdicts:
    """What a local judge graded before its GGUF file was replaced is stale too."""
    verdicts, judge = working.verdicts(judge_id), working.policy.judge(judge_id)
    source = find_source(judge, working.magazine.root) if judge.kind == "gguf" else None
    if source is None or not verdicts.current:
        return verdicts
    by_this_file = working.verdicts(judge_id, source.sha256)
    if replaced := len(verdicts.current) - len(by_this_file.current):
        notice(f"{replaced:,} verdicts came from another file than {source.path.name}; now stale.")
    return by_this_file


def score(
    magazine: Magazine, judge_id: str, models: Sequence[str], limit: int | None, runner: Runner
) -> Tally:
    """Judge the missing, stale and failed cells of the named models, or of all."""
    working = WorkingCopy(magazine)
    chosen = {magazine.model(name).id for name in models} or working.models.keys()
    keys = (key for key in working.judged_cells if key.model in chosen)
    return judge_cells(working, judge_id, keys, runner, limit)


def choose_judge(magazine: Magazine, name: str | None, save: bool) -> str:
    """The id of the judge that `--judge` names, added to the magazine if it is new."""
    policy = magazine.policy
    judge_id, judge = resolve_name(name or policy.rules.primary_judge, magazine.root, policy.judges)
    if judge_id not in policy.judges:
        if save:
            open_model(judge, magazine.root).close()  # A mistaken name leaves no file behind.
            magazine.add_judge(judge_id, judge)
        else:
            magazine.policy = policy.replace(judges=policy.judges | {judge_id: judge})
    return judge_id
