"""A local judge's fact marks against people's labels on EVOUNA's Natural Questions.

Each golden answer's alternatives are a question's facts, and an answer counts as right when one
is marked as stated. The judge runs under the rubric and the axes of a new magazine.
"""

import json
import random
import re
from collections.abc import Sequence
from itertools import repeat
from pathlib import Path

import click
import numpy as np

from benchmarks import report
from scorer.judges.case import Case, Judgement
from scorer.judges.fact_marks import mark_facts, match_facts
from scorer.judges.kinds import open_judge
from scorer.magazine.folder import starter_policy
from scorer.magazine.records import FactMark
from scorer.models.runner import Runner
from scorer.progress import track
from scorer.stats.kappa import unweighted_kappa

MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
SYSTEMS = ("gpt35", "chatgpt", "gpt4", "newbing")
# The wording and the weights were chosen on the questions after these.
HELD_OUT = 400
TARGET = 0.72
RESAMPLES = 2000


def labelled(questions: int) -> list[tuple[Case, bool]]:
    rows = json.loads(report.outside_data("evouna/NQ.json").read_bytes())
    rows = [row for row in rows if not row["improper"]]
    random.Random(0).shuffle(rows)
    return [
        (Case(row["question"], answer, facts=tuple(filter(None, facts))), row[f"judge_{system}"])
        for row in rows[:questions]
        for facts in [[fact.strip() for fact in row["golden_answer"].split("/")]]
        for system in SYSTEMS
        if (answer := row[f"answer_{system}"]) and row[f"judge_{system}"] is not None
    ]


def by_text(case: Case) -> tuple[FactMark, ...]:
    """The marks with a model that has no opinion."""
    return mark_facts(match_facts(case, case.facts), repeat(0.5))


def judged(cases: Sequence[Case], model: str, threads: int | None) -> list[tuple[FactMark, ...]]:
    """An answer with no doubtful fact is not put to the model, since its levels are not needed."""
    policy = starter_policy()
    settings = policy.judges["tiny"].replace(model=model, threads=threads)
    doubtful = [c for c in cases if any(match.is_doubtful for match in match_facts(c, c.facts))]
    outcomes = open_judge(settings, policy.axes, Path()).grade(doubtful, Runner(Path()))
    marks = {}
    for index, outcome in track(outcomes, len(doubtful), "Judging"):
        if not isinstance(outcome, Judgement):
            raise click.ClickException(outcome.reason)
        marks[doubtful[index]] = outcome.grade.facts
    return [marks.get(case) or by_text(case) for case in cases]


def is_right(marks: Sequence[FactMark]) -> bool:
    return any(fact.mark == "stated" for fact in marks)


def has_a_fact_verbatim(case: Case) -> bool:
    answer, *facts = (" ".join(re.findall(r"\w+", t.lower())) for t in (case.answer, *case.facts))
    return any(fact and fact in answer for fact in facts)


def compare(labels: Sequence[tuple[Case, bool]], marks: Sequence[Sequence[FactMark]]) -> None:
    """Kappas, and each one's gap to the marks', with a bootstrap over questions."""
    cases = [case for case, _ in labels]
    judges = {
        "Fact marks": list(map(is_right, marks)),
        "The text match alone": [is_right(by_text(case)) for case in cases],
        "The fact verbatim": list(map(has_a_fact_verbatim, cases)),
    }
    people, *given = table = np.array([[label for _, label in labels], *judges.values()])
    _, question = np.unique([case.question for case in cases], return_inverse=True)
    rng, count, resampled = np.random.default_rng(0), question.max() + 1, []
    for _ in range(RESAMPLES):
        times = np.bincount(rng.integers(count, size=count), minlength=count)[question]
        drawn, *others = table.repeat(times, axis=1).tolist()
        resampled.append([unweighted_kappa(drawn, other) for other in others])
    draws = np.array(resampled, float)
    kappas = [unweighted_kappa(people.tolist(), own.tolist()) or 0.0 for own in given]
    print(f"{len(labels):,} labels on {count} questions")
    for n, name in enumerate(judges):
        low, high = np.quantile(draws[:, n], (0.025, 0.975))
        line = f"{name}: kappa {kappas[n]:.3f} ({low:.3f} to {high:.3f})"
        if n:
            low, high = np.quantile(draws[:, 0] - draws[:, n], (0.025, 0.975))
            line += f"; the marks gain {kappas[0] - kappas[n]:+.3f} ({low:+.3f} to {high:+.3f})"
        print(line)
    verdict = "met" if kappas[0] >= max(TARGET, *kappas) else "MISSED"
    print(f"[{verdict}: at least {TARGET}, and no worse than the text match alone]")


@click.command(help=__doc__)
@click.option("--model", default=MODEL, help="A GGUF file or a Hugging Face name.")
@click.option("--questions", default=HELD_OUT, type=click.IntRange(10, HELD_OUT))
@click.option("--threads", type=int)
def main(model: str, questions: int, threads: int | None) -> None:
    labels = labelled(questions)
    compare(labels, judged([case for case, _ in labels], model, threads))


if __name__ == "__main__":
    main()
