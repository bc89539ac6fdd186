"""`axy score` with a GGUF judge and with a fitted one, beside its peers, all from start to exit.

The models are `tiny` and one of Qwen2.5-1.5B's shape, and the magazine is a new one that holds
real Korean answers. The peers get the file as downloaded, and axy's prompts already tokenised.
"""

import json
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import click

from benchmarks.report import AXY, Run, outside_data, target, timed
from benchmarks.timing_model import timing_model
from scorer.editorial.score import case_of
from scorer.editorial.working_copy import WorkingCopy
from scorer.judges.case import Case
from scorer.judges.head import Head, Readout, save_fitted
from scorer.judges.hidden_states import PROMPT, extract
from scorer.judges.logits import prompt_tokens
from scorer.judges.rubric import Rubric
from scorer.magazine.folder import Magazine
from scorer.models.gguf import open_model
from scorer.models.gguf.files import TINY
from scorer.models.gguf.hardware import FLOATS
from scorer.studies.readouts import candidate_depths
from scorer.tables.files import read_objects

MODELS = {"tiny": lambda: TINY, "1.5b": timing_model}
ANSWERS, REASONS_EVERY = 24, 5
# The peers would otherwise inherit axy's setting.
OPENMP_DEFAULT = {"GOMP_SPINCOUNT": "300000"}


class PeerSeconds(NamedTuple):
    fastest: float
    usual: float


def new_magazine(root: Path, model: object, count: int) -> Path:
    """First-turn answers of 300 to 1,200 characters, four or more to a question.

    Each of LogicKor's six topics has seven questions, which are taken from the last one back.
    """
    answers: dict[str, dict[str, None]] = {}
    for file in sorted(outside_data("logickor").glob("evaluated/*/*/default.jsonl")):
        for _, row in read_objects(file):
            text = row["outputs"][0] or ""
            if -row["id"] % 7 < count / ANSWERS and 300 <= len(text) <= 1200:
                answers.setdefault(row["questions"][0], {})[text] = None
    questions = [{"id": f"q{n}", "category": "코드", "prompt": q} for n, q in enumerate(answers)]
    rows = [
        {"model": f"m{rank:02}", "question": f"q{n}", "text": text}
        for n, texts in enumerate(answers.values())
        for rank, text in enumerate(texts)
    ]
    rows = sorted(rows, key=lambda row: row["model"])[:count]
    timed(*AXY, "init", root, "--judge", model)
    for kind, table in (("questions", questions), ("answers", rows)):
        (file := root / f"{kind}.json").write_text(json.dumps(table))
        timed(*AXY, "-C", root, "import", kind, file)
    return root


def time_peers(root: Path, reasons_every: int = REASONS_EVERY) -> PeerSeconds:
    """One run, which writes reasons for some answers. The fastest peer is that run less the
    writing, and the usual way is that run with as much writing for every answer.
    """
    working = WorkingCopy(Magazine(root))
    judge = working.policy.judge(working.policy.rules.primary_judge)
    rubric = Rubric(judge.rubric, working.policy.axes)
    cells = [working.cells[key] for key in sorted(working.cells, key=lambda key: key.question)]
    prompts = [rubric.prompt(case_of(working.magazine, cell)) for cell in cells]
    reasoned = [*range(0, len(prompts), reasons_every)]
    with open_model(judge, root) as model:
        plain = model.vocabulary.plain
        job = {
            "model": str(model.source.path),
            "threads": model.weights.threads,
            "prompts": [prompt_tokens(model, prompt).tolist() for prompt in prompts],
            "labels": [plain(f"{p.text} ", True).tolist() for p in rubric.probes().values()],
            "reasoned": reasoned,
        }
    (file := root / "peer.json").write_text(json.dumps(job))
    run = timed(sys.executable, "-m", "benchmarks.local_peers", file, env=OPENMP_DEFAULT)
    writing = float(run.output.split()[-1])
    fastest = run.seconds - writing
    return PeerSeconds(fastest, fastest + writing * len(prompts) / len(reasoned))


def add_blank_head(magazine: Magazine) -> None:
    """A head's numbers do not affect its time. This one is as deep as `fit` ever goes."""
    judge = magazine.policy.judge(magazine.policy.rules.primary_judge)
    with open_model(judge, magazine.root) as model:
        [(_, found)] = extract(model, [Case("?", "!")], [1], with_reference=False)
        depth, sha256 = max(candidate_depths(model.weights.layers)), model.source.sha256
    row, scales = (0.0,) * found.by_depth.shape[1], magazine.policy.scales
    head = Head(
        format=1,
        model_sha256=sha256,
        prompt=PROMPT,
        axes=dict.fromkeys(scales, Readout(depth=depth, penalty=1, weights=[row], bias=[1])),
        scales=scales,
        refusal=Readout(depth=depth, penalty=1, weights=[row, row], bias=[0, 0]),
        refusal_classes=("none", "partial"),
    )
    save_fitted(magazine.store, head)
    magazine.add_judge("fitted", judge.replace(head=head.digest))


def time_score(root: Path, judge: str) -> tuple[Run, dict[str, str]]:
    """The run, and how its verdicts say that they were made."""
    run = timed(*AXY, "-C", root, "score", "--judge", judge)
    verdicts = WorkingCopy(Magazine(root)).verdicts(judge)
    assert not verdicts.unfinished
    return run, next(iter(verdicts.current.values())).provenance


def compare(name: str, root: Path, reasons_every: int) -> None:
    add_blank_head(magazine := Magazine(root))
    judge, count = magazine.policy.rules.primary_judge, len(magazine.answers)
    with open_model(magazine.policy.judge(judge), root) as model:
        weights_mb = model.path.stat().st_size / 2**20
        as_the_peer = model.path == model.source.path and model.provenance["layout"] in FLOATS
    ours, made = time_score(root, judge)
    peers = time_peers(root, reasons_every)
    fitted, head = time_score(root, "fitted")
    lead = 3.5 if made["device"] != "cpu" else 1 if as_the_peer else 1.25
    for work, run, seconds, required in (
        ("against the usual way", ours, peers.usual, 2.5),
        ("against the fastest peer", ours, peers.fastest, lead),
        (f"fitted at {head['layers']} layers, against the fastest peer", fitted, peers.fastest, 2),
    ):
        detail = f"{count} answers in {run.seconds:.1f} s and {seconds:.1f} s"
        detail += f", {made['layout']} on {made['device']}"
        target(f"Local judge on {name}, {work}", seconds / run.seconds, detail, at_least=required)
    target(
        f"Local judge on {name}, memory against weights plus 1 GB",
        ours.peak_mb / (weights_mb + 1024),
        f"{ours.peak_mb:.0f} MB at the peak, {weights_mb:.0f} MB of weights",
        at_most=1,
    )


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice(MODELS))
@click.option("--answers", default=ANSWERS, help="Answers to time. A GPU needs 100 or more.")
@click.option("--reasons-every", default=REASONS_EVERY, help="With 1, no time is estimated.")
def main(names: tuple[str, ...], answers: int, reasons_every: int) -> None:
    for name in names or MODELS:
        with tempfile.TemporaryDirectory() as scratch:
            compare(name, new_magazine(Path(scratch, name), MODELS[name](), answers), reasons_every)


if __name__ == "__main__":
    main()
