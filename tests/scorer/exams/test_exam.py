import subprocess
import threading

import pytest

from scorer.indices.records import exam_problems
from scorer.indices.stored import published_indices
from scorer.stats.proportions import mean_share, wilson_interval
from tests.support.cli import AXY, axy, axy_json
from tests.support.exams import knowing, records, sums, write, write_mmlu
from tests.support.models import GPT2, gguf_path, random_gguf
from tests.support.vendor import Raw, completion


def test_intervals_match_published_examples():
    # Newcombe (1998), Statistics in Medicine 17, table II.
    assert wilson_interval(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert wilson_interval(0, 20) == pytest.approx((0, 0.1611), abs=1e-4)
    assert mean_share([(10, 50), (30, 50)]) == pytest.approx((0.4, *wilson_interval(40, 100)))


def test_micro_macro_groups_and_splits(tmp_path, exam, vendor, folder):
    rows = records("global", sums(8), subject="anatomy", cultural_sensitivity_label="CA")
    rows += records("global", sums(2, 20), subject="astronomy", cultural_sensitivity_label="CS")
    vendor.script = lambda call: "No idea." if "astronomy" in call.text else knowing(call)
    path = write(tmp_path / "s.jsonl", rows)
    report = exam(path, "--by", "cultural_sensitivity_label")
    assert (report["accuracy"], report["macro"]["accuracy"]) == (0.8, 0.5)
    assert (report["questions"], report["unanswered"], report["chance"]) == (10, 2, 0.25)
    assert {k: v["accuracy"] for k, v in report["groups"].items()} == {"Other": 1, "STEM": 0}
    split = report["by"]["cultural_sensitivity_label"]
    assert (split["CA"]["accuracy"], split["CS"]["accuracy"]) == (1, 0)
    text = folder.axy("exam", path, "--model", "owl").stdout
    assert "Global-MMLU, owl: 80.0% (49.0–94.3)" in text and "2 unanswered" in text


def test_people_are_compared_on_the_questions_that_have_their_figure(tmp_path, exam):
    rows = records("kmmlu", sums(3))
    rows[0]["Human Accuracy"], rows[1]["Human Accuracy"] = 0.5, 0.75
    human = exam(write(tmp_path / "s.csv", rows))["human"]
    assert human == {"accuracy": 0.625, "questions": 2, "model_accuracy": 1}


def test_faulty_questions_are_left_out_or_corrected(tmp_path, exam):
    rows = records("cais", sums(4), error_type="OK", correct_answer="")
    rows[1] |= {"answer": 0, "error_type": "Wrong Groundtruth", "correct_answer": "C"}
    rows[2] |= {"answer": 0, "error_type": "multiple_correct_answers", "correct_answer": "0, 3"}
    rows[3] |= {"answer": 1, "error_type": "bad_question_clarity"}
    report = exam(write(tmp_path / "s.csv", rows))
    assert (report["accuracy"], report["faulty"]) == (0.25, 3)
    assert [report["without_faulty"][key] for key in ("correct", "questions")] == [1, 1]
    assert [report["corrected"][key] for key in ("correct", "questions")] == [3, 3]


@pytest.mark.parametrize(
    ("right", "passed"), [((2, 4), True), ((3, 3), True), ((1, 5), False), ((2, 3), False)]
)
def test_the_pass_rule(tmp_path, exam, right, passed):
    rows = []
    for subject, count in enumerate(right):
        own = records(
            "kmmlu-pro", sums(5, 10 * subject), subject=f"s{subject}", license_name="세무사"
        )
        rows += own[:count] + [r | {"solution": int(r["solution"]) % 4 + 1} for r in own[count:]]
    rule = exam(write(tmp_path / "s.csv", rows))["pass_rule"]
    assert rule["passed"] is rule["licences"]["세무사"]["passed"] is passed


def test_variants_move_the_key_with_its_choice(tmp_path, exam, vendor):
    path = write_mmlu(tmp_path / "s.csv", [q for q in sums(8) if q[2] == 0])
    variants = exam(path, "--variants")["variants"]
    assert (len(variants["runs"]), variants["min"], variants["spread"]) == (6, 1, 0)
    assert len({call.text for call in vendor.calls}) == 12
    vendor.script = lambda call: "A"
    report = exam(path, "--variants", "--fresh")
    assert (report["accuracy"], report["variants"]["mean"]) == (1, 0.5)


def test_korean_questions_get_a_korean_prompt_with_room_to_reason(tmp_path, exam, vendor):
    vendor.script = lambda call: "<think>정답은 ①?</think>부산은 항구이므로 정답은 ③"
    path = write_mmlu(
        tmp_path / "지리.csv", [("항구 도시는?", ["서울", "대구", "부산", "광주"], 2)]
    )
    report = exam(path, "--cot")
    assert report["accuracy"] == 1 and "chain of thought" in report["conditions"]
    assert vendor.calls[0].text.endswith("D. 광주\n풀이:")
    assert vendor.calls[0].body["temperature"] == 0


def test_a_result_is_saved_once_with_letters_and_no_text(tmp_path, exam, folder):
    path = write_mmlu(tmp_path / "virology_test.csv", sums(4))
    assert exam(path)["saved"] and exam(path)["reused"] == 4
    indices = published_indices(folder.open())
    (entry,), (result,) = indices.entries, indices.exam_results
    assert (entry.model, entry.index, entry.value) == ("owl", "MMLU", 100)
    assert "0-shot" in entry.conditions["en"] and result.sheets["virology"].chosen == "BCDA"
    saved = "".join(p.read_text("utf-8") for p in folder.root.glob("content/*/owl.jsonl"))
    assert saved.count("\n") == 2
    assert not any(text in saved for text in ("What is", "sum 2", str(tmp_path), "127.0.0.1"))

    assert exam_problems(indices) == []
    (problem,) = exam_problems(indices.replace(entries=(entry.replace(value=99),)))
    assert "value is 99" in problem
    assert "letters changed" in exam_problems(indices.replace(exam_results=()))[0]


def test_a_failure_is_no_score_and_only_it_is_asked_again(tmp_path, exam, vendor, folder):
    vendor.script = lambda call: Raw(500) if "2 + 2" in call.text else knowing(call)
    path = write_mmlu(tmp_path / "s.csv", sums(4))
    report = exam(path, status=1)
    assert (report["accuracy"], report["left"]) == (None, 1)
    assert not published_indices(folder.open()).entries
    vendor.script = knowing
    assert exam(path)["accuracy"] == 1 and len(vendor.calls) == 5


def test_a_killed_run_goes_on_where_it_was(tmp_path, exam, vendor, folder):
    folder.model("owl", **vendor.connection(concurrency=1))
    path, reached, killed = (
        write_mmlu(tmp_path / "s.csv", sums(6)),
        *(threading.Event() for _ in "ab"),
    )

    def stall(call):
        if len(vendor.calls) == 4:
            reached.set()
            killed.wait(60)
        return knowing(call)

    vendor.script = stall
    with subprocess.Popen([*AXY, "-C", folder.root, "exam", path, "--model", "owl"]) as process:
        assert reached.wait(60)
        process.kill()
    killed.set()
    report = exam(path)
    assert (report["accuracy"], report["reused"], len(vendor.calls)) == (1, 3, 7)


def test_a_dry_run_sends_nothing(tmp_path, exam, vendor):
    report = exam(write_mmlu(tmp_path / "s.csv", sums(3)), "--dry-run")
    assert report["receipt"]["calls"] == 3 and not vendor.calls and not report["saved"]


def test_a_dry_run_downloads_no_model(tmp_path, folder):
    folder.model("far", kind="gguf", model="./not/here")
    path = write_mmlu(tmp_path / "s.csv", sums(3))
    assert folder.json("exam", path, "--model", "far", "--dry-run")["left"] == 3


def test_who_can_sit(tmp_path, folder, vendor, refusal):
    path = write_mmlu(tmp_path / "s.csv", sums(1))
    assert "--method generate" in refusal(path, "--method", "logits")
    assert "manual" in refusal(path, "--model", "editor")
    assert "did you mean 'owl'" in refusal(path, "--model", "owls")
    assert "No GGUF file" in refusal(path, "--model", "gone.gguf")
    folder.set("judges.same", vendor.connection())
    folder.set("judges.other", vendor.connection(model="mock-2"))
    assert folder.json("exam", path, "--model", "same")["saved"]
    assert not folder.json("exam", path, "--model", "other")["saved"]


@pytest.mark.parametrize("method", ["logits", "generate"])
def test_a_local_model_outside_a_magazine_keeps_the_end_of_long_prompts(
    tmp_path, monkeypatch, method
):
    model = random_gguf(tmp_path / "m.gguf", max_position_embeddings=512)
    _, options, key = sums(1)[0]
    long = [(f"{start} {'and so on ' * 80}?", options, key) for start in ("First", "Second")]
    path = write_mmlu(tmp_path / "s.csv", sums(2) + long)
    (here := tmp_path / "here").mkdir()
    monkeypatch.chdir(here)
    monkeypatch.setenv("AXY_CACHE", str(tmp_path / "cache"))
    report = axy_json("exam", path, "--model", model, "--method", method)
    assert (report["questions"], report["truncated"], report["saved"]) == (4, 2, False)
    assert len(set(report["sheets"]["s"]["chosen"][2:])) == 1
    assert not list(here.iterdir())
    assert "4 replies come from" in axy("exam", path, "--model", model, "--method", method).stderr


def test_gpt2_copies_the_letter_that_its_examples_repeat(tmp_path, folder):
    folder.model("gpt2", kind="gguf", model=GPT2)
    for subject, key in (("b", 1), ("d", 3)):
        same = [("Which?", ["w", "x", "y", f"z{n}"], key) for n in range(6)]
        write_mmlu(tmp_path / f"set/dev/{subject}.csv", same[:5])
        write_mmlu(tmp_path / f"set/test/{subject}.csv", same[5:])
    report = folder.json("exam", tmp_path / "set", "--model", GPT2)
    assert (report["accuracy"], report["method"], report["saved"]) == (1, "logits", True)
    assert str(gguf_path(GPT2).parent) not in (folder.root / "content/exams/gpt2.jsonl").read_text()


def test_a_question_that_always_fails_is_left_out_only_on_request(tmp_path, exam, vendor, folder):
    vendor.script = lambda call: Raw(400) if "2 + 2" in call.text else knowing(call)
    path = write_mmlu(tmp_path / "s.csv", sums(4))
    assert "--skip-failed" in folder.axy("exam", path, "--model", "owl", status=1).stderr
    report = exam(path, "--skip-failed", "--variants", 2)
    assert (report["accuracy"], report["questions"], report["failed"]) == (1, 3, 1)
    indices = published_indices(folder.open())
    assert "1 left out" in indices.entries[0].conditions["en"] and not exam_problems(indices)


@pytest.mark.parametrize(("status", "failing"), [(401, "3 + 3"), (400, "What is")])
def test_a_stopped_model_or_one_that_answers_nothing_has_no_result(
    tmp_path, exam, vendor, status, failing
):
    vendor.script = lambda call: Raw(status) if failing in call.text else knowing(call)
    path = write_mmlu(tmp_path / "s.csv", sums(3))
    assert exam(path, "--skip-failed", status=1)["accuracy"] is None


def test_reasoning_that_fills_the_reply_is_a_failure_and_no_wrong_answer(tmp_path, exam, vendor):
    vendor.script = lambda call: completion(call, "<think>음", "length")
    report = exam(write_mmlu(tmp_path / "s.csv", sums(1)), status=1)
    assert (report["accuracy"], report["left"], report["saved"]) == (None, 1, False)
    assert "raise `max_tokens`" in next(iter(report["receipt"]["problems"]))
