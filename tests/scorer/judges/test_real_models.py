"""`ask` and `score` with `tiny`, behind a real llama.cpp server and in process."""

import re
import subprocess
import sys

import pytest

from scorer.editorial.working_copy import WorkingCopy
from scorer.judges.case import Case
from scorer.judges.kinds import open_judge
from scorer.magazine.records import FACT_MARKS
from scorer.models.runner import Runner
from tests.support.models import gguf_path, local, random_gguf

AXIS = {
    "name": "Right",
    "grading_levels": [{"ratio": 0, "label": "no"}, {"ratio": 1, "label": "yes"}],
}


@pytest.fixture
def small(folder):
    """One axis and one English question, so that a written verdict is short."""
    policy = {"axes": {"A": AXIS}, "default_weights": {"A": 100}}
    rules = {"primary_judge": "j", "double_coding": {"enabled": False}}
    folder.write("scoring.yaml", policy | {"judges": {"j": {"kind": "manual"}}, "policy": rules})
    folder.question("q1", prompt="What is the capital of France?", reference="Paris.")
    return folder


@pytest.fixture
def server():
    options = ["--host", "127.0.0.1", "--port", "0", "--n_threads", "1", "--n_threads_batch", "1"]
    options += ["--verbose", "false", "--logits_all", "false"]
    command = [sys.executable, "-m", "llama_cpp.server", "--model", gguf_path(), *options]
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            yield next(
                found[0] for line in process.stderr if (found := re.search(r"http://\S+", line))
            )
        finally:
            process.kill()


def ask_and_score(folder, keys, **judge_keys):
    folder.model("tiny", max_tokens=24, **keys)
    folder.set("judges.j", keys | judge_keys | {"reading": "generate"})
    folder.axy("ask")
    folder.axy("score")
    working = WorkingCopy(folder.open())
    answer, verdict = (
        working.cells["tiny", "q1"].answer,
        working.verdicts("j").current["tiny", "q1"],
    )
    assert "Paris" in answer.text and answer.applied_temperature == 0.7
    assert verdict.levels["A"] in (1, 2) and verdict.usage.output_tokens > 10
    assert str(gguf_path().parent) not in f"{answer} {verdict}"
    return verdict


def test_behind_a_server(small, server):
    address = {"base_url": f"{server}/v1", "vendor": "llama-cpp-python"}
    ask_and_score(small, {"kind": "openai", "model": "tiny"} | address)


def test_in_process(small):
    small.question("q1", prompt="What is the capital of France?", facts=["Paris"])
    verdict = ask_and_score(small, local(threads=1).data(), rubric="brief-facts")
    assert [fact.mark in FACT_MARKS for fact in verdict.facts] == [True]


def test_a_gguf_path_becomes_a_judge(small):
    small.model("owl")
    small.answer({("owl", "q1"): "Paris."})
    judge = small.json("score", "--judge", gguf_path())["judge"]
    assert small.json("score", "--judge", gguf_path())["judged"] == 0
    (verdict,) = small.open().verdicts(judge)
    assert sum(verdict.distributions["A"]) == pytest.approx(1, abs=1e-3)


def test_replacing_the_file_makes_its_verdicts_stale(small, tmp_path):
    small.model("owl")
    small.answer({("owl", "q1"): "Paris."})
    small.set("judges.j", local(random_gguf(tmp_path / "judge.gguf"), threads=1).data())
    small.axy("score")
    random_gguf(tmp_path / "judge.gguf", "qwen2")
    again = small.axy("score")
    assert "another file" in again.stderr and again.stdout == "1 judged.\n"


def test_a_local_judge_compares_a_pair(small):
    pair = Case("The capital of France?", "Paris."), Case("The capital of France?", "Rome.")
    judge = open_judge(local(threads=1), small.open().policy.axes, small.root)
    ((_, outcome),) = judge.compare([pair], Runner(small.root))
    assert outcome.winner in ("first", "second", "tie") and outcome.provenance["model_sha256"]
