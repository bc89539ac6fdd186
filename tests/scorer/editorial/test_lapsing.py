"""An answer is tied to who was asked, and to what."""

import json

import pytest

from scorer.editorial.working_copy import WorkingCopy
from scorer.magazine.cell import asked_hash
from scorer.magazine.connection import Connection
from tests.support.magazines import TOP
from tests.support.models import random_gguf
from tests.support.pairs import write_rows
from tests.support.sheets import write_jsonl
from tests.support.vendor import Vendor, agreeable, completion

MODEL = "content/models/solar.yaml"
KEYED = {"provider": {"api_key": "one"}}


def texts(folder):
    return {str(key): cell.answer.text for key, cell in WorkingCopy(folder.open()).cells.items()}


def finding(folder, kind):
    return next(f for f in folder.json("status")["findings"] if f["kind"] == kind)


@pytest.fixture
def vendor(folder):
    """A hosted contestant that answers with its own name, and a hosted judge."""
    with Vendor(lambda call: agreeable(call) if call.schema else call.body["model"]) as vendor:
        folder.model("solar", **vendor.connection(model="mini", parameters=KEYED))
        folder.set("judges.editor", vendor.connection())
        folder.question("q1")
        folder.question("q2")
        yield vendor


def test_another_models_answers_are_not_released_as_this_ones(folder, vendor):
    folder.axy("ask", "--limit", 1)
    folder.set("model", "pro", MODEL)
    assert "1 lapsed when its model" in finding(folder, "answers")["message"]
    assert folder.json("ask")["answered"] == 2
    assert texts(folder) == {"solar/q1": "pro", "solar/q2": "pro"}
    folder.set("model", "mini", MODEL)
    assert texts(folder) == {"solar/q1": "mini"}


@pytest.mark.parametrize(
    ("key", "value", "kept"),
    [
        ("kind", "anthropic", 0),
        ("parameters.reasoning_effort", "high", 0),
        ("base_url", "http://localhost:1/another-deployment/v1", 0),
        ("base_url", "http://localhost:1/v1/", 2),
        ("parameters.provider.api_key", "two", 2),
        ("name", "솔라", 2),
        ("max_tokens", 9999, 2),
        ("prices", {"input": 1, "output": 2}, 2),
        ("kind", "manual", 2),
    ],
)
def test_only_what_changes_the_contestant_makes_answers_lapse(folder, vendor, key, value, kept):
    folder.axy("ask")
    folder.set(key, value, MODEL)
    assert len(texts(folder)) == kept


def test_answers_lapse_when_the_gguf_file_is_replaced(folder, tmp_path, monkeypatch):
    monkeypatch.setenv("AXY_CACHE", str(tmp_path / "cache"))
    path = random_gguf(tmp_path / "own.gguf")
    folder.model("own", kind="gguf", model=str(path), max_tokens=8, threads=1)
    folder.question("q1")
    folder.axy("ask")
    assert len(texts(folder)) == 1
    path.write_bytes(path.read_bytes() + bytes(32))
    assert not texts(folder)


def test_a_correction_takes_no_answer_of_another_contestant(folder, vendor):
    for command in ("ask", "score", "release"):
        folder.axy(command)
    folder.set("model", "pro", MODEL)
    folder.axy("ask")
    folder.axy("score")
    assert "Nothing differs" in folder.axy("correct", "--reason", "고침", status=1).stderr


def test_cut_off_answers_are_reported_and_asked_again_with_more_room(folder, vendor):
    def script(call):
        is_cut = "q1" in call.text and call.body["max_tokens"] < 500
        return completion(call, *(("반쯤", "length") if is_cut else ("전부", "stop")))

    vendor.script = script
    folder.set("max_tokens", 100, MODEL)
    assert "1 answers of solar were cut off" in folder.axy("ask").stderr
    assert "Raise `max_tokens`" in finding(folder, "cut_off")["message"]
    for limit, asked in ((100, 0), (50, 0), (200, 1), (200, 0), (None, 1), (9999, 0)):
        folder.set("max_tokens", limit, MODEL)
        assert folder.json("ask")["answered"] == asked, limit
    assert set(texts(folder).values()) == {"전부"}


@pytest.fixture
def bring(folder, tmp_path):
    def bring(answers, *options):
        rows = [{"model": "fox", "question": key, "text": text} for key, text in answers.items()]
        folder.axy("import", "answers", write_rows(tmp_path / "answers.jsonl", rows), *options)

    folder.question("q1")
    folder.question("q2", follows="q1")
    folder.question("q3")
    bring({"q1": "첫 답", "q2": "둘째 답", "q3": "셋째 답"})
    return bring


def test_imported_answers_are_held_back_until_a_typo_is_confirmed(folder, bring):
    with Vendor() as vendor:
        folder.set("judges.editor", vendor.connection())
        folder.question("q1", prompt="고친 질문")
        bring({"q1": "첫 답"}, "--replace")  # The old file says nothing of the new prompt.
        assert folder.json("score")["judged"] == 1
        status = folder.json("status")
        assert (status["held_back"], status["next"]) == (2, "confirm --question q1")
        assert "held back" in folder.axy("release", status=1).stderr
        assert len(folder.json("confirm")["answers"]) == 2
        assert folder.json("score")["judged"] == 2
    folder.axy("release")


def test_a_new_question_takes_new_answers_and_undoing_it_costs_nothing(folder, bring):
    folder.question("q3", prompt="전혀 다른 질문")
    bring({"q3": "새 답"}, "--replace")
    assert texts(folder)["fox/q3"] == "새 답"
    folder.question("q3")
    assert texts(folder)["fox/q3"] == "셋째 답"


def test_an_erratum_for_a_prompt_needs_its_answers_confirmed(folder, bring):
    folder.grade({("fox", key): TOP for key in ("q1", "q2", "q3")})
    folder.axy("release")
    folder.question("q3", prompt="고친 질문")
    assert "`axy confirm` keeps" in folder.axy("correct", status=1).stderr
    folder.axy("confirm", "--question", "q3")
    assert [change["what"] for change in folder.json("correct")["changes"]] == ["prompt"]
    folder.axy("correct", "--reason", "오타를 고쳤습니다.")
    folder.axy("build")
    folder.axy("verify", folder.root / "public")


@pytest.mark.parametrize(("text", "reason"), [("", "tool_calls"), ("반", "MALFORMED_RESPONSE")])
def test_an_unfinished_reply_that_was_stored_as_an_answer_is_asked_again(
    folder, vendor, text, reason
):
    folder.axy("ask")
    stored = next(folder.root.glob("content/**/solar*.jsonl"))
    first, second = map(json.loads, stored.read_text("utf-8").splitlines())
    lines = first | {"text": text, "finish_reason": reason}, second
    write_jsonl(stored, lines)
    assert len(texts(folder)) == 1
    assert "1 were broken off" in finding(folder, "answers")["message"]
    assert folder.json("ask")["answered"] == 1


@pytest.mark.parametrize("reason", ["COMPLETE", "tool_calls", "pause_turn"])
def test_stored_text_that_ended_for_another_reason_is_not_paid_for_again(folder, vendor, reason):
    question = folder.open().questions["q1"]
    stored = {"source": "asked", "asked": asked_hash(question, None), "finish_reason": reason}
    folder.answer({("solar", "q1"): "답"}, **stored)
    assert folder.json("ask", "--question", "q1")["answered"] == 0
    assert texts(folder) == {"solar/q1": "답"}


@pytest.mark.parametrize(
    ("served", "kept"),
    [
        (["mini-0422", "pro-0711"], ["solar/q2"]),
        (["pro-0422", "pro-0711"], ["solar/q1", "solar/q2"]),
        (["pro", "its-new-name"], ["solar/q1", "solar/q2"]),
        (["an-alias-1", "an-alias-2"], ["solar/q1", "solar/q2"]),
    ],
)
def test_answers_that_name_no_contestant_go_by_the_served_model(folder, vendor, served, kept):
    """As version 0.1.0 stored them."""
    folder.set("model", "pro", MODEL)
    for question, name in zip(folder.open().questions.values(), served, strict=True):
        stored = {"asked": asked_hash(question, None), "provenance": {"served_model": name}}
        folder.answer({("solar", question.id): "답"}, source="asked", **stored)
    assert list(texts(folder)) == kept


def test_another_vendors_address_is_another_contestant():
    local, hosted = (Connection(kind="openai", model="m", vendor=v) for v in ("ollama", "upstage"))
    assert local.contestant != hosted.contestant
