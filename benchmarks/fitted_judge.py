"""The fitted judge beside the fastest peer, on `tiny` and on a model of Qwen2.5-1.5B's shape.

Both judge the same Korean answers after a warm-up. A head's numbers do not affect its time, so
blank heads for every axis and for refusals stand at each depth that `fit` may choose.
"""

import tempfile
import time
from pathlib import Path

import click

from benchmarks import local_judge, report
from benchmarks.timing_model import timing_model
from scorer.judges.case import Case, Judgement
from scorer.judges.fitted import FittedJudge, Head, Readout, save_fitted
from scorer.judges.hidden_states import PROMPT, extract
from scorer.magazine.connection import JudgeSettings
from scorer.magazine.folder import Magazine
from scorer.magazine.paths import SHIPPED
from scorer.magazine.store import Store
from scorer.models.gguf import open_model
from scorer.models.gguf.files import TINY, fetch_source
from scorer.models.runner import Runner
from scorer.studies.readouts import candidate_depths

# Cases are judged in the order of their questions, so this one comes first.
WARM_UP = Case(question="", answer=local_judge.WARM_UP.answer)


def blank_heads(judge: JudgeSettings, scales: dict[str, int]) -> list[Head]:
    with open_model(judge, Path()) as model:
        [(_, found)] = extract(model, [WARM_UP], [1], with_reference=False)
        depths, sha256 = candidate_depths(model.weights.layers), model.source.sha256
    row = (0.0,) * found.by_depth.shape[1]
    return [
        Head(
            format=1,
            model_sha256=sha256,
            prompt=PROMPT,
            axes=dict.fromkeys(scales, Readout(depth=depth, penalty=1, weights=[row], bias=[1])),
            scales=scales,
            refusal=Readout(depth=depth, penalty=1, weights=[row, row], bias=[0, 0]),
            refusal_classes=("none", "partial"),
        )
        for depth in depths
    ]


def compare(name: str, path: Path, count: int) -> None:
    peer = local_judge.run("the fastest peer", path, count)
    judge, axes = JudgeSettings(kind="gguf", model=str(path)), Magazine(SHIPPED).policy.axes
    cases = [WARM_UP, *local_judge.korean_cases(count)]
    for head in blank_heads(judge, {key: len(a.grading_levels) for key, a in axes.items()}):
        with tempfile.TemporaryDirectory() as root:
            save_fitted(Store(Path(root)), head)
            fitted = FittedJudge(judge.replace(head=head.digest), axes, Path(root))
            readings = fitted.grade(cases, Runner(Path(root)))
            assert next(readings)[0] == 0
            wall, cpu = time.perf_counter(), time.process_time()
            timed = [next(readings)[1] for _ in range(count)]
            seconds, cpu_seconds = time.perf_counter() - wall, time.process_time() - cpu
            readings.close()
        assert all(isinstance(reading, Judgement) for reading in timed)
        made = timed[0].provenance
        report.target(
            f"Fitted judge on {name}, {made['layers']} layers, against the fastest peer",
            peer["seconds"] / seconds,
            f"{count / seconds:.3f} and {count / peer['seconds']:.3f} answers a second, "
            f"{peer['cpu_seconds'] / cpu_seconds:.2f}x by CPU time; "
            f"{count} answers, {made['layout']} on {made['device']}",
            at_least=2,
        )


@click.command(help=__doc__)
@click.option("--answers", default=4, help="Answers to time. A GPU needs 100 or more.")
def main(answers: int) -> None:
    compare("tiny", fetch_source(JudgeSettings(kind="gguf", model=TINY), Path()).path, answers)
    compare("the 1.5B shape", timing_model(), answers)


if __name__ == "__main__":
    main()
