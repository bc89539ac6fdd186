"""A hosted judge's whole command beside the latency limit and Inspect, on loopback."""

import asyncio
import json
import math
import multiprocessing
import re
import shutil
import socket
import statistics
import sys
import tempfile
from pathlib import Path

from benchmarks import report
from scorer.editorial.working_copy import WorkingCopy
from scorer.magazine.connection import JudgeSettings
from scorer.magazine.folder import Magazine

MODELS, CELLS, AT_ONCE, LATENCY, RUNS = 12, 1008, 32, 0.1, 5
LIMIT = math.ceil(CELLS / AT_ONCE) * LATENCY

INSPECT_TASK = """
from inspect_ai import Task, task
from inspect_ai.dataset import json_dataset
from inspect_ai.model import ModelOutput
from inspect_ai.scorer import model_graded_qa
from inspect_ai.solver import solver

@solver
def recorded():
    async def solve(state, generate):
        state.output = ModelOutput.from_content("recorded", state.metadata["answer"])
        return state
    return solve

@task
def judge():
    return Task(json_dataset("cells.jsonl"), solver=recorded(), scorer=model_graded_qa())
"""


def serve(listener, calls):
    """Answer every request after the latency, with a verdict that both tools can read."""
    entry = {"reason": "근거가 되는 사실이 답에 대체로 들어 있다. " * 2, "quote": "", "level": 3}
    verdict = dict.fromkeys(("Q1", "Q3", "Q4", "Q2", "Q5"), entry) | {"refusal": "none"}
    message = {
        "role": "assistant",
        "content": json.dumps(verdict, ensure_ascii=False) + "\nGRADE: C",
    }
    body = json.dumps(
        {
            "id": "1",
            "object": "chat.completion",
            "created": 1,
            "model": "mock",
            "choices": [{"index": 0, "message": message, "finish_reason": "stop"}],
            "usage": {"prompt_tokens": 900, "completion_tokens": 200, "total_tokens": 1100},
        }
    ).encode()
    head = b"HTTP/1.1 200 OK\r\ncontent-type: application/json\r\ncontent-length: %d\r\n\r\n"

    async def talk(reader, writer):
        try:
            while True:
                headers = await reader.readuntil(b"\r\n\r\n")
                await reader.readexactly(int(re.search(rb"(?i)content-length: (\d+)", headers)[1]))
                calls.value += 1
                await asyncio.sleep(LATENCY)
                writer.write(head % len(body) + body)
        except (asyncio.IncompleteReadError, ConnectionError):
            writer.close()

    async def main():
        await (await asyncio.start_server(talk, sock=listener)).serve_forever()

    asyncio.run(main())


def make_magazine(root, address):
    """Real Korean answers: the first models that have answered every question."""
    report.timed(*report.AXY, "init", root)
    report.timed(*report.AXY, "-C", root, "import", "logickor", report.outside_data("logickor"))
    working = WorkingCopy(Magazine(root))
    unanswered = {key.model for key in working.expected if key not in working.cells}
    unanswered |= {key.model for key, cell in working.cells.items() if not cell.answer.text.strip()}
    kept = [model for model in working.models if model not in unanswered][:MODELS]
    for path in [*root.glob("content/models/*.yaml"), *root.glob("content/answers/*.jsonl")]:
        if path.stem not in kept:
            path.unlink()
    judge = JudgeSettings(
        kind="openai", model="mock", base_url=address, rubric="anchored", concurrency=AT_ONCE
    )
    Magazine(root).add_judge("mock", judge)


def time_axy(root):
    shutil.rmtree(root / "content/verdicts", ignore_errors=True)
    # With bytecode, as an installed package has it.
    env = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(report.CACHE / "bytecode")}
    run = report.timed(*report.AXY, "-C", root, "score", "--judge", "mock", env=env)
    assert len(WorkingCopy(Magazine(root)).verdicts("mock").current) == CELLS
    return run


def time_inspect(root, address):
    samples = (
        {
            "input": c.question.prompt,
            "target": c.question.reference,
            "metadata": {"answer": c.answer.text},
        }
        for c in WorkingCopy(Magazine(root)).cells.values()
    )
    (root.parent / "cells.jsonl").write_text("\n".join(map(json.dumps, samples)))
    (root.parent / "task.py").write_text(INSPECT_TASK)
    return report.timed(
        report.peer_venv("inspect", "inspect-ai", "openai") / "inspect",
        *("eval", "task.py", "--model", "openai-api/mock/mock", "--display", "none"),
        *("--max-connections", AT_ONCE),
        cwd=root.parent,
        env={"MOCK_BASE_URL": address, "MOCK_API_KEY": "none"},
    )


def main():
    calls = multiprocessing.RawValue("i", 0)
    listener = socket.create_server(("127.0.0.1", 0), backlog=256)
    address = f"http://127.0.0.1:{listener.getsockname()[1]}/v1"
    multiprocessing.Process(target=serve, args=(listener, calls), daemon=True).start()
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "magazine")
        make_magazine(root, address)
        runs = [time_axy(root) for _ in range(RUNS)]
        assert calls.value == RUNS * CELLS
        seconds = statistics.median(run.seconds for run in runs)
        cpu = statistics.median(run.cpu_seconds for run in runs)
        detail = f"{seconds:.2f} s against {LIMIT:.1f} s, median of {RUNS}; {cpu:.2f} s of CPU"
        report.target("Hosted judge over the latency limit", seconds / LIMIT, detail, at_most=1.4)
        if "--no-peer" not in sys.argv:
            peer = time_inspect(root, address)
            assert calls.value >= (RUNS + 1) * CELLS
            detail = f"{peer.seconds:.1f} s; {peer.cpu_seconds:.1f} s of CPU"
            report.target("Inspect's time over axy's", peer.seconds / seconds, detail)


if __name__ == "__main__":
    main()
