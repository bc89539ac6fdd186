"""The local judge beside its peers, on `tiny` and on a model of Qwen2.5-1.5B's shape.

Each contender has a process of its own and the file as a user would download it. It is timed on
real Korean answers after a warm-up, which loads the model and evaluates the rubric.
"""

import json
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from sys import executable

import click

from benchmarks import local_peers, report
from benchmarks.timing_model import timing_model
from scorer.judges.case import Case
from scorer.judges.logits import prompt_tokens, read_probes
from scorer.judges.rubric import Prompt, Rubric
from scorer.magazine.connection import JudgeSettings
from scorer.magazine.folder import Magazine
from scorer.magazine.paths import SHIPPED
from scorer.models.gguf import open_model
from scorer.models.gguf.files import TINY, fetch_source
from scorer.models.gguf.hardware import FLOATS
from scorer.tables.files import read_objects

PEERS = {
    "the fastest peer": (local_peers.top_token, 1.25),
    "one token with logprobs": (local_peers.logprobs, None),
    "the usual way": (local_peers.reasons_first, 2.5),
}
ANSWERS_A_QUESTION = 4
WARM_UP = Case(question="안녕하세요?", answer="네, 안녕하세요.")


def korean_cases(count: int) -> list[Case]:
    """LogicKor's first-turn answers of 300 to 1,200 characters, a few to each question."""
    answers: dict[str, dict[str, None]] = {}
    for file in sorted(report.outside_data("logickor").glob("evaluated/*/*/default.jsonl")):
        for _, row in read_objects(file):
            if 300 <= len(text := row["outputs"][0] or "") <= 1200:
                answers.setdefault(row["questions"][0], {})[text] = None
    return [
        Case(question, text)
        for question, texts in answers.items()
        for text in list(texts)[:ANSWERS_A_QUESTION]
    ][:count]


def measure(contender: str, path: Path, count: int) -> dict[str, object]:
    """Time one contender in this process."""
    rubric = Rubric("brief", Magazine(SHIPPED).policy.axes)
    warm_up, *prompts = map(rubric.prompt, [WARM_UP, *korean_cases(count)])
    probes = rubric.probes()
    with open_model(JudgeSettings(kind="gguf", model=str(path)), Path()) as model:
        if contender == "axy":
            times = _time(
                lambda some: list(
                    read_probes(model, {n: (p, [*probes.values()]) for n, p in enumerate(some)})
                ),
                [warm_up] * 2,
                prompts,
            )
            # With weights in the peer's own layout, the target is only to be no slower.
            as_the_peer = model.path.samefile(path) and model.provenance["layout"] in FLOATS
            size = model.path.stat().st_size / 2**20
            return times | model.provenance | {"weights_mb": size, "as_the_peer": as_the_peer}
        tokens = {prompt: prompt_tokens(model, prompt).tolist() for prompt in (warm_up, *prompts)}
        suffixes = [model.vocabulary.plain(f"{p.text} ", True).tolist() for p in probes.values()]
    peer = PEERS[contender][0](path)
    return _time(lambda some: [peer(tokens[p], suffixes) for p in some], [warm_up] * 2, prompts)


def _time(
    judge: Callable[[Sequence[Prompt]], object], warm_up: list[Prompt], prompts: list[Prompt]
) -> dict[str, object]:
    judge(warm_up)
    wall, cpu = time.perf_counter(), time.process_time()
    judge(prompts)
    return {"seconds": time.perf_counter() - wall, "cpu_seconds": time.process_time() - cpu}


def run(contender: str, path: Path, count: int) -> dict[str, object]:
    with tempfile.TemporaryDirectory() as scratch:
        result = Path(scratch, "result.json")
        child = ["--answers", count, "--child", contender, path, result]
        peak = report.timed(executable, "-m", "benchmarks.local_judge", *child).peak_mb
        return json.loads(result.read_text()) | {"peak_mb": peak}


def compare(name: str, path: Path, count: int, rounds: int) -> None:
    """Contenders take turns, since a shared machine drifts, and each keeps its median."""
    runs = [{who: run(who, path, count) for who in ("axy", *PEERS)} for _ in range(rounds)]
    ours, *peers = (
        sorted((turn[who] for turn in runs), key=lambda found: found["seconds"])[rounds // 2]
        for who in runs[0]
    )
    for (peer, (_, required)), theirs in zip(PEERS.items(), peers, strict=True):
        if peer == "the fastest peer":
            required = 4 if ours["device"] != "cpu" else 1 if ours["as_the_peer"] else required
        report.target(
            f"Local judge on {name}, against {peer}",
            theirs["seconds"] / ours["seconds"],
            f"{count / ours['seconds']:.3f} and {count / theirs['seconds']:.3f} answers a second, "
            f"{theirs['cpu_seconds'] / ours['cpu_seconds']:.2f}x by CPU time; "
            f"{count} answers, {ours['layout']} on {ours['device']}",
            at_least=required,
        )
    report.target(
        f"Local judge on {name}, memory against weights plus 1 GB",
        ours["peak_mb"] / (ours["weights_mb"] + 1024),
        f"{ours['peak_mb']:.0f} MB at the peak, {ours['weights_mb']:.0f} MB of weights",
        at_most=1,
    )


@click.command(help=__doc__)
@click.option("--answers", default=4, help="Answers to time; tiny gets thrice. A GPU needs 100.")
@click.option("--child", type=(str, Path, Path), hidden=True)
def main(answers: int, child: tuple[str, Path, Path] | None) -> None:
    if child:
        contender, path, result = child
        result.write_text(json.dumps(measure(contender, path, answers)))
    else:
        compare(
            "tiny",
            fetch_source(JudgeSettings(kind="gguf", model=TINY), Path()).path,
            3 * answers,
            3,
        )
        compare("the 1.5B shape", timing_model(), answers, 1)


if __name__ == "__main__":
    main()
