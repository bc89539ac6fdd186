"""`axy exam`"""

import datetime
from pathlib import Path
from typing import Any

import click

from scorer.commands.common import json_option, magazine_root, print_json, say_next, today_option
from scorer.commands.exam_report import print_report
from scorer.commands.spending import budget_option, dry_run_option, print_receipt
from scorer.errors import AxyError
from scorer.exams.answering import find_candidate
from scorer.exams.prompts import LANGUAGES, VARIANTS
from scorer.exams.question_set import Selection, read_question_set
from scorer.exams.report import ExamReport
from scorer.exams.run import ExamSettings, run_exam
from scorer.models.costs import Receipt
from scorer.models.runner import Runner
from scorer.progress import notice


@click.command("exam")
@click.argument("path", type=click.Path(path_type=Path))
@click.option(
    "--model",
    required=True,
    metavar="M",
    help="A contestant, a judge, a GGUF path or a Hugging Face name.",
)
@click.option("--subject", "subjects", multiple=True, help="Only this subject; may be repeated.")
@click.option("--limit", type=click.IntRange(min=1), help="Only each subject's first questions.")
@click.option(
    "--shots",
    type=click.IntRange(min=0),
    default=5,
    show_default=True,
    help="Examples from the subject's dev set.",
)
@click.option(
    "--dev",
    type=click.Path(path_type=Path),
    help="The dev set, if it does not lie beside the questions.",
)
@click.option(
    "--method",
    type=click.Choice(["logits", "generate"]),
    help="Compare the letters (local models' default), or write and parse a reply.",
)
@click.option(
    "--cot",
    "--chain-of-thought",
    "chain_of_thought",
    is_flag=True,
    help="Have the model reason before it answers.",
)
@click.option(
    "--language", type=click.Choice(LANGUAGES), help="The prompt's; by default the questions'."
)
@click.option(
    "--variants",
    type=click.IntRange(1, len(VARIANTS)),
    is_flag=False,
    flag_value=len(VARIANTS),
    default=1,
    metavar="[N]",
    help="Repeat in other prompt styles and choice orders: N runs in all, or every one.",
)
@click.option("--by", multiple=True, metavar="COLUMN", help="Split the accuracy by a column.")
@click.option("--key-base", type=click.IntRange(0, 1), help="What numeric keys count from.")
@click.option(
    "--ignore", multiple=True, metavar="COLUMN", help="A column that is no part of the questions."
)
@click.option("--name", help="What to call the set, where its files do not tell.")
@click.option("--layout", help="A local model's weight layout, such as f32.")
@click.option("--fresh", is_flag=True, help="Ask again what an earlier run has answered.")
@click.option(
    "--skip-failed", is_flag=True, help="Leave out questions whose call fails, and say so."
)
@budget_option
@dry_run_option
@today_option
@json_option
def command(
    path: Path,
    model: str,
    subjects: tuple[str, ...],
    limit: int | None,
    dev: Path | None,
    key_base: int | None,
    ignore: tuple[str, ...],
    name: str | None,
    layout: str | None,
    budget: float | None,
    dry_run: bool,
    today: datetime.date,
    as_json: bool,
    **options: Any,
) -> None:
    """Run a multiple-choice set: a file or a folder in a layout of the MMLU family.

    A contestant's result is saved as an outside index. A stopped run goes on where it was.
    """
    settings = ExamSettings(**options)
    if settings.chain_of_thought and settings.method == "logits":
        raise click.UsageError("--cot needs --method generate: logits leave no room to reason")
    ignored = (*ignore, *settings.by)
    selection = Selection(subjects, limit, settings.shots > 0, dev, key_base, ignored)
    question_set = read_question_set(path, selection, name)
    candidate = find_candidate(model, magazine_root(), layout)
    runner = Runner(magazine_root(), budget, dry_run)
    report = run_exam(question_set, candidate, settings, runner, today)
    _show(report, runner.receipt, as_json)


def _show(report: ExamReport, receipt: Receipt, as_json: bool) -> None:
    if as_json:
        print_json(report | {"receipt": receipt.data()})
    elif not report["left"]:
        print_report(report)
    print_receipt(receipt)
    if report["reused"]:
        notice(f"{report['reused']:,} replies come from an earlier run; --fresh asks again.")
    if receipt.dry_run:
        notice(f"{report['left']:,} to be asked; no model was called.")
    elif report["left"]:
        raise AxyError(
            f"{report['left']:,} questions failed or were not sent, so there is no accuracy yet. "
            "The other replies are kept, and the same command asks only the rest. "
            "--skip-failed leaves out questions that keep failing."
        )
    elif report["saved"]:
        notice("Saved as an outside index, with its letters, in content/indices and content/exams.")
        say_next("build")
    else:
        notice("Not saved: only a result of one of a magazine's contestants becomes an index.")
