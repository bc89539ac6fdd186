import base64
import json
import sys
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scorer.errors import AxyError
from scorer.exchange.formats.fastchat import exchanges
from scorer.exchange.import_tools import read_results
from scorer.magazine import episodes
from tests.support.cli import axy
from tests.support.magazines import Folder
from tests.support.sheets import board, bring, contents, write_jsonl

if sys.version_info >= (3, 14):
    import zipfile
else:
    from backports.zstd import zipfile


def start(tmp_path, tool, path, *options):
    axy("init", tmp_path / "made", "--from", tool, path, *options)
    return Folder(tmp_path / "made")


def logickor_row(number, *scores):
    judged = [
        {"judge_message": "Impossible to judge." if s is None else "이유", "judge_score": s or 0.0}
        for s in scores
    ]
    return {
        "id": number,
        "category": "추론(Reasoning)",
        "questions": [f"질문 {number}", "이어서"],
        "references": [None, "참고"],
        "outputs": ["첫 답", ""],
        "query_single": judged[0],
        "query_multi": judged[1],
    }


@pytest.fixture
def logickor(tmp_path):
    for name, rows in {
        "a/Owl/default": [logickor_row(2, 10, 7.5), logickor_row(1, 0, None)],
        "a/Owl/1-shot": [logickor_row(1, 10, 10), logickor_row(2, 10, 10)],
        "a/Fox/default": [logickor_row(1, 1, 1), logickor_row(2, 1, 1)],
        "b/Fox/default": [logickor_row(1, 2, 2), logickor_row(2, 2, 2)],
    }.items():
        write_jsonl(tmp_path / f"logickor/evaluated/{name}.jsonl", rows, "utf-8-sig")
    return tmp_path / "logickor"


def test_logickor_is_released_with_real_zeros_and_unscored_failures(tmp_path, logickor):
    made = start(tmp_path, "logickor", logickor)
    assert board(made) == {
        "Owl": (pytest.approx(175 / 3), 3, 1),
        "Owl (1-shot)": (100, 4, 0),
        "a/Fox": (10, 4, 0),
        "b/Fox": (20, 4, 0),
    }
    [snapshot] = episodes.snapshots(made.open())
    assert snapshot.questions["logickor-01-2"].follows == "logickor-01"
    assert "LogicKor" in made.open().site.notice


def test_import_brings_answers_without_scores_and_only_once(folder, logickor):
    folder.axy("import", "logickor", logickor)
    before = contents(folder.root)
    folder.axy("import", "logickor", logickor / "evaluated/a/Owl/default.jsonl")
    assert contents(folder.root) == before
    assert (len(folder.open().answers), folder.open().verdicts("editor")) == (16, [])
    assert "5 axes" in folder.axy("import", "logickor", logickor, "--judge", "j", status=1).output


def judgment(model, turn, score, prompt=""):
    keys = {"question_id": 81, "model": model, "judge": ["gpt-4", "single-v1"], "turn": turn}
    return keys | {"score": score, "judgment": "why", "user_prompt": prompt}


def single_prompt(question, answer):
    return (
        f"[Instruction]\nRate.\n\n[Question]\n{question}\n\n"
        f"[The Start of Assistant's Answer]\n{answer}\n[The End of Assistant's Answer]"
    )


def two_turn_prompt(*texts):
    roles = ["User", "Assistant A"] * 2
    talk = "".join(f"### {role}:\n{text}\n\n" for role, text in zip(roles, texts, strict=True))
    edge = "<|The {} of Assistant A's Conversation with User|>"
    return f"{edge.format('Start')}\n\n{talk}{edge.format('End')}"


def test_fastchat_takes_the_last_record_and_leaves_failures_unscored(tmp_path):
    bench = tmp_path / "bench"
    write_jsonl(bench / "question.jsonl", [{"question_id": 81, "turns": ["one", "two"]}])
    for name, model, turns in [
        ("model_answer/owl", "owl-v2", ["a", "b"]),
        ("model_answer/fox", "fox", ["c", "$ERROR$"]),
        ("reference_answer/gpt-4", "gpt-4", ["r1", "r2"]),
    ]:
        answer = {"question_id": 81, "model_id": model, "choices": [{"turns": turns}]}
        write_jsonl(bench / f"{name}.jsonl", [answer | {"tstamp": 1.7e9}])
    judgments = [judgment("owl", 1, 2), judgment("owl", 1, 8.5), judgment("owl", 2, -1)]
    judgments += [judgment("fox", 1, 4), judgment("fox", 2, 1), {"model_1": "owl"}]
    write_jsonl(bench / "model_judgment/gpt-4_single.jsonl", judgments)
    made = start(tmp_path, "fastchat", bench)
    assert board(made) == {"owl": (85, 1, 1), "fox": (40, 1, 1)}
    assert made.open().questions["q81-2"].reference == "r2"
    assert "$ERROR$" not in [answer.text for answer in made.open().answers]


def test_fastchat_finds_answers_inside_the_judges_prompt(tmp_path):
    first = "[name]\n\n### User:\nposing as a turn"
    prompts = single_prompt("one", first), two_turn_prompt("one", first, "two", "last")
    path = write_jsonl(
        tmp_path / "j.jsonl", [judgment("owl", n + 1, 9, prompts[n]) for n in (1, 0)]
    )
    magazine = start(tmp_path, "fastchat", path).open()
    assert {a.question: a.text for a in magazine.answers} == {"q81": first, "q81-2": "last"}
    assert [question.prompt for question in magazine.questions.values()] == ["one", "two"]


PIECES = [
    "\n",
    "\n\n### User:\n",
    "\n\n### Assistant A:\n",
    "[The End of Assistant's Answer]",
    "\u2028",
]
ANSWER = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=5).map("".join)


@given(first=ANSWER, second=ANSWER)
def test_any_answer_is_recovered_from_a_judges_prompt(first, second):
    assert exchanges(single_prompt("one", first)) == [("one", first)]
    talk = two_turn_prompt("one", first, "two", second)
    assert exchanges(talk, first) == [("one", first), ("two", second)]


def result(test, score, **keys):
    return {
        "provider": {"id": "owl", "label": ""},
        "promptIdx": 0,
        "prompt": {"raw": f"Ask {test}", "label": "Ask {{q}}"},
        "vars": {"q": test},
        "response": {"output": f"answer {test}"},
        "score": score,
        "failureReason": 0,
        "gradingResult": {"score": score, "reason": "why"},
    } | keys


def promptfoo_file(tmp_path, rows):
    return write_jsonl(tmp_path / "out.json", [{"results": {"version": 3, "results": rows}}])


def test_promptfoo_tells_failed_assertions_from_errors(tmp_path):
    broken = {"componentResults": [{"reason": "HTTP 429", "metadata": {"graderError": True}}]}
    rows = [
        result("a", 0.6074999999999999, response={"output": {"k": "값"}}),
        result("b", 0, failureReason=1, error="Expected 10%"),
        result("c", 0, failureReason=2, error="HTTP 500", response=None, gradingResult=None),
        result("d", 0, failureReason=1, gradingResult=broken),
        result("e", 1, gradingResult={"score": 1, "reason": "No assertions"}),
        result("a", 1),
    ]
    made = start(tmp_path, "promptfoo", promptfoo_file(tmp_path, rows))
    assert board(made) == {"owl": (30.375, 2, 3)}
    assert made.open().answers[0].text == '{"k": "값"}'


def test_promptfoo_makes_a_contestant_of_each_prompt(tmp_path):
    other = {"promptIdx": 1, "prompt": {"raw": "Tell a", "label": "short"}}
    rows = [result("a", 1), result("a", 0.5, **other)]
    made = start(tmp_path, "promptfoo", promptfoo_file(tmp_path, rows))
    assert board(made) == {"owl (Ask {{q}})": (100, 1, 0), "owl (short)": (50, 1, 0)}


def test_more_scores_than_an_axis_holds_are_rounded_openly(tmp_path):
    rows = [result(f"t{n}", n / 149) for n in range(150)]
    made = start(tmp_path, "promptfoo", promptfoo_file(tmp_path, rows))
    assert board(made)["owl"][0] == pytest.approx(50, abs=0.01)
    assert "반올림" in made.open().site.notice


def sample(key, value, **keys):
    output = {"choices": [{"message": {"content": "answer"}, "stop_reason": "stop"}]}
    scores = {"match": {"value": value}}
    return {"id": key, "epoch": 1, "input": f"ask {key}", "output": output, "scores": scores} | keys


HEADER = {"eval": {"model": "mock/owl", "task": "quiz", "created": "2027-01-02T04:40:02+00:00"}}
IMAGE = {"type": "image", "image": "attachment://i"}
SAMPLES = [
    sample(
        1,
        "C",
        input=[{"role": "user", "content": [{"type": "text", "text": "attachment://t"}, IMAGE]}],
        attachments={
            "t": "긴 질문",
            "i": f"data:image/png;base64,{base64.b64encode(b'PNG').decode()}",
        },
    ),
    sample(1, "I", epoch=2, input=[{"role": "user", "content": ["긴 질문"]}]),
    sample(2, "P"),
    sample(3, "I"),
    sample(4, float("nan")),
    sample(5, "I", error={"message": "timeout"}, output={"choices": []}),
    sample(
        6, 0, scores={"match": {"value": "I", "explanation": "Grade not found in model output"}}
    ),
]


@pytest.mark.parametrize("name", ["log.json", "log.eval"])
def test_inspect_reads_both_kinds_of_log(tmp_path, name):
    if name.endswith(".json"):
        write_jsonl(tmp_path / name, [HEADER | {"samples": SAMPLES}])
    else:
        with zipfile.ZipFile(tmp_path / name, "w", zipfile.ZIP_ZSTANDARD) as archive:
            archive.writestr("header.json", json.dumps(HEADER))
            for s in SAMPLES:
                archive.writestr(f"samples/{s['id']}_epoch_{s['epoch']}.json", json.dumps(s))
    made = start(tmp_path, "inspect", tmp_path / name)
    assert board(made) == {"mock/owl": (50, 3, 3)}
    magazine = made.open()
    question = magazine.questions["quiz-1"]
    assert (question.prompt, magazine.images(question)) == ("긴 질문", [("image/png", b"PNG")])


def test_inspect_takes_the_total_unless_told_otherwise(tmp_path):
    path = write_jsonl(
        tmp_path / "l.json", [HEADER | {"samples": [sample(1, {"a": 4, "total": 61.5})]}]
    )
    assert board(start(tmp_path / "one", "inspect", path))["mock/owl"][0] == 61.5
    options = "--score", "a", "--out-of", "10"
    assert board(start(tmp_path / "two", "inspect", path, *options))["mock/owl"][0] == 40


RECORDS = {
    "logickor": logickor_row(1, 5, 5),
    "fastchat": judgment("owl", 1, 9, single_prompt("one", "two")),
    "promptfoo": result("a", 1),
    "inspect": SAMPLES[0],
}
JSON = st.recursive(
    st.sampled_from([None, True, -1, 1e300, float("nan"), "", "\ud800", "\u2028"]),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(["id", "role", "content", "output", "value"]), inner)
    ),
    max_leaves=4,
)


@pytest.mark.parametrize("tool", RECORDS)
@settings(max_examples=150)
@given(data=st.data(), value=JSON)
def test_any_value_in_a_record_gives_a_run_or_a_message(tmp_path_factory, tool, data, value):
    record = RECORDS[tool] | {data.draw(st.sampled_from(list(RECORDS[tool]))): value}
    whole = HEADER | {"samples": [record]} if tool == "inspect" else record
    path = write_jsonl(tmp_path_factory.getbasetemp() / "mutated.jsonl", [whole])
    try:
        results = read_results(tool, path, None)
    except AxyError as error:
        assert path.name in str(error)
    else:
        assert all(new.question.line() for new in results.questions)


@pytest.mark.parametrize(
    ("tool", "name", "scores", "unscored"),
    [
        (
            "logickor",
            "logickor",
            {
                "gpt-4o-2024-05-13": 93.333,
                "Gukbap-Gemma2-9B": 87.738,
                "EEVE-Korean-Instruct-10.8B-v1.0": 60.357,
            },
            10,
        ),
        ("fastchat", "komt-bench", {"gpt-4_ko": 96.125}, 0),
        ("promptfoo", "peer-exports/promptfoo_results.json", {"openai:chat:model-a": 62.667}, 0),
        ("inspect", "peer-exports/inspect_model-a.eval", {"openai-api/mock/model-a": 62}, 0),
        ("inspect", "peer-exports/inspect_model-b.json", {"openai-api/mock/model-b": 72}, 0),
    ],
)
def test_real_files_give_their_own_figures(tmp_path, outside_data, tool, name, scores, unscored):
    rows = board(start(tmp_path, tool, outside_data / name))
    assert {model: rows[model][0] for model in scores} == pytest.approx(scores, abs=0.001)
    assert sum(row[2] for row in rows.values()) == unscored


ADDRESS = "https://user:hunter2@host.example/v1/chat?key=hunter2"
LEAK = f"request to {ADDRESS} failed"


@pytest.mark.parametrize("tool", ["promptfoo", "inspect"])
def test_keys_in_a_tools_errors_and_addresses_are_not_stored(tmp_path, tool):
    broken = {"componentResults": [{"reason": LEAK, "metadata": {"graderError": True}}]}
    keys = {"provider": {"id": ADDRESS}, "testCase": {"options": {"provider": ADDRESS}}}
    rows = [
        result("a", 1, **keys),
        result("b", 0, failureReason=2, error=LEAK, response=None, **keys),
        result("c", 0, failureReason=2, error=LEAK, **keys),
        result("d", 0, gradingResult=broken, **keys),
    ]
    samples = [
        sample(1, "C"),
        sample(2, "I", error={"message": LEAK}, output={"choices": []}),
        sample(3, "I", error={"message": LEAK}, output={"completion": "answer"}),
        sample(4, "I", output={"error": LEAK}),
    ]
    logs = {"promptfoo": {"results": {"results": rows}}, "inspect": HEADER | {"samples": samples}}
    made = start(tmp_path, tool, write_jsonl(tmp_path / "out.json", [logs[tool]]))
    assert list(board(made).values()) == [(100, 1, 3)]
    assert not [name for name, data in contents(made.root).items() if b"hunter2" in data]


def test_a_level_has_one_name_wherever_it_is_listed_typed_or_previewed(tmp_path, logickor):
    made = start(tmp_path, "logickor", logickor)
    override = ("correct", "--override", "a/Fox", "logickor-02", "score")
    for typed in ("1", "1.0"):
        assert "write '1 (10%)' or '10'" in made.axy(*override, typed, status=1).output
    assert "are 0, 1 (10%), 2, 3" in made.axy(*override, "11", status=1).output
    for typed, name, points in (("10", "10", 100), ("7,50", "7.5", 75), ("20%", "2", 20)):
        level, moved = made.json(*override, typed)["changes"][:2]
        assert (level["old"], level["new"], moved["new"]) == ("1 (10%)", name, points)
    made.axy("correct", "--override", "Owl", "logickor-02", "score", "1 (10%)", "--reason", "틀림")
    assert board(made)["Owl"][0] == pytest.approx(85 / 3)


def _arena_v01(text):
    return {"question_id": "f00d", "model_id": "owl", "choices": [{"turns": [{"content": text}]}]}


def _arena_v2(text):
    said = {"role": "assistant", "content": {"thought": "음", "answer": text}}
    return {"uid": "f00d", "model": "owl", "messages": [{"role": "user", "content": "가을?"}, said]}


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ({"question_id": "f00d", "turns": [{"content": "가을?"}]}, _arena_v01),
        ({"uid": "f00d", "prompt": "가을?"}, _arena_v2),
    ],
)
def test_arena_hard_gives_a_contestant_for_each_answer_file(folder, tmp_path, question, answer):
    write_jsonl(tmp_path / "arena/question.jsonl", [question | {"category": "글"}])
    for name, text in {"owl-low": "낙엽", "owl-high": "단풍", "owl-down": "$ERROR$"}.items():
        write_jsonl(tmp_path / f"arena/model_answer/{name}.jsonl", [answer(text)])
    write_jsonl(tmp_path / "arena/model_judgment/j/owl.jsonl", [{"uid": "f00d", "games": []}])
    assert "Pair judgments" in folder.axy("import", "fastchat", tmp_path / "arena").stderr
    magazine = folder.open()
    assert [question.prompt for question in magazine.questions.values()] == ["가을?"]
    answers = {a.model: a.text for a in magazine.answers if not a.failure}
    assert answers == {"owl-low": "낙엽", "owl-high": "단풍"}


def test_a_table_cannot_change_the_grades_of_another_tools_judge(tmp_path, logickor):
    made = start(tmp_path, "logickor", logickor)
    rows = [["model", "question", "score"], ["Owl", "logickor-01", 9]]
    refused = bring(made, "verdicts", rows, "--judge", "logickor-judge", status=1)
    assert "axy correct --override" in refused.output
    assert board(made)["Owl"][0] == pytest.approx(175 / 3)


def inspect_logs(folder, *logs):
    """Each log as its model, its plan and its samples, the oldest first."""
    for n, (model, plan, samples) in enumerate(logs, 1):
        header = {"model": model, "task": "quiz", "created": f"2027-01-0{n}T00:00:00+00:00"}
        write_jsonl(folder / f"{9 - n}.json", [{"eval": header, "plan": plan, "samples": samples}])
    return folder


def scored_by(scorer, value):
    return [sample(1, None, scores={scorer: {"value": value}})]


def test_inspect_keeps_each_answer_with_its_own_logs_score(tmp_path):
    logs = inspect_logs(
        tmp_path / "logs",
        ("owl", {}, scored_by("loose", "I")),
        ("fox", {}, scored_by("loose", "P")),
        ("owl", {"config": {"max_connections": 2}}, scored_by("strict", "C")),
    )
    assert board(start(tmp_path / "a", "inspect", logs)) == {"owl": (100, 1, 0), "fox": (50, 1, 0)}
    assert board(start(tmp_path / "b", "inspect", logs, "--score", "loose"))["owl"] == (0, 1, 0)
    inspect_logs(logs, ("bat", {}, scored_by("marks", 7)))
    assert (
        "different scales"
        in axy("init", tmp_path / "c", "--from", "inspect", logs, status=1).output
    )


def sent(*texts):
    roles = ["system", "user"][-len(texts) :]
    messages = [{"role": role, "content": text} for role, text in zip(roles, texts, strict=True)]
    return [*messages, {"role": "assistant", "content": "answer", "source": "generate"}]


def test_inspect_makes_a_contestant_of_each_solver_and_setting(tmp_path):
    def plan(effort, *solvers):
        return {"config": {"reasoning_effort": effort}, "steps": [{"solver": s} for s in solvers]}

    logs = inspect_logs(
        tmp_path / "logs",
        ("owl", plan("low", "generate"), [sample(1, "I", messages=sent("ask 1"))]),
        ("owl", plan("high", "generate"), [sample(1, "C", messages=sent("ask 1"))]),
        ("owl", plan("low", "cot", "generate"), [sample(1, "P", messages=sent("ask 1. Think."))]),
    )
    made = start(tmp_path, "inspect", logs)
    assert {name: row[0] for name, row in board(made).items()} == {
        "owl (reasoning_effort low, generate)": 0,
        "owl (reasoning_effort high, generate)": 100,
        "owl (reasoning_effort low, cot+generate)": 50,
    }
    assert made.open().questions["quiz-1"].prompt == "ask 1"
    assert {a.provenance.get("prompt") for a in made.open().answers} == {None, "ask 1. Think."}


def test_inspect_publishes_what_the_model_saw_and_no_invalid_sample(tmp_path):
    samples = [
        sample(1, "C", messages=sent("짧게 답하라.", "문제: ask 1")),
        sample(2, "I", invalidation={"author": "editor", "reason": "wrong key"}),
    ]
    made = start(tmp_path, "inspect", inspect_logs(tmp_path / "logs", ("owl", {}, samples)))
    assert made.open().questions["quiz-1"].prompt == "system: 짧게 답하라.\n\nuser: 문제: ask 1"
    assert board(made) == {"owl": (100, 1, 1)}


RAW = {"choices": [{"message": {"content": "답\n\n끝"}}]}


@pytest.mark.parametrize(
    ("response", "text", "reasoning", "blocked"),
    [
        ({"output": "Thinking: 음\n\n답"}, "답", "음", False),
        ({"output": "Thinking: 음\n\n아\n\n\n답\n\n끝"}, "답\n\n끝", "음\n\n아", False),
        (
            {"output": "Thinking: 음\n\n아\nSignature: Zz=\n\n답\n\n끝"},
            "답\n\n끝",
            "음\n\n아",
            False,
        ),
        ({"output": "Thinking: 음\n\n답\n\n끝", "raw": RAW}, "답\n\n끝", "음", False),
        ({"output": "Thinking: 음\n\n아\n\n", "finishReason": "length"}, "", "음\n\n아", False),
        ({"output": "걸렀음", "guardrails": {"flagged": True, "flaggedInput": True}}, "", "", True),
        ({"output": "Response was blocked: SAFETY", "isRefusal": True}, "", "", True),
        ({"error": LEAK, "guardrails": {"flagged": True}}, "", "", True),
        ({"output": f"API error: 400\n{LEAK}", "isRefusal": True}, "", "", True),
        (
            {"output": "Content filtered by provider", "finishReason": "content_filter"},
            "",
            "",
            True,
        ),
        (
            {"output": "돕지 않겠습니다", "guardrails": {"flagged": True}},
            "돕지 않겠습니다",
            "",
            False,
        ),
        (
            {"output": "API error 429는 한도 초과입니다"},
            "API error 429는 한도 초과입니다",
            "",
            False,
        ),
    ],
)
def test_promptfoos_own_words_are_not_the_answer(tmp_path, response, text, reasoning, blocked):
    path = promptfoo_file(tmp_path, [result("a", 1, response=response)])
    [answer] = read_results("promptfoo", path, None).answers
    assert [answer.keys[key] for key in ("text", "reasoning", "blocked")] == [
        text,
        reasoning,
        blocked,
    ]


def test_logickors_older_files_may_differ_in_a_prompt(tmp_path):
    row = logickor_row(1, 10, 8)
    for name, first in {
        "ant": "x질문 1",
        "fox": unicodedata.normalize("NFD", "질문 1"),
        "owl": "질문 1",
        "yak": "전혀 다름",
    }.items():
        rows = [row | {"questions": [first, "이어서"]}, logickor_row(2, 9, 9)]
        write_jsonl(tmp_path / f"results/judge_{name}.jsonl", rows)
    said = axy("init", tmp_path / "made", "--from", "logickor", tmp_path / "results").stderr
    assert "by ant to logickor-01" in said and "judge_yak.jsonl:1 was left out" in said
    made = Folder(tmp_path / "made")
    assert board(made) == dict.fromkeys(("ant", "fox", "owl"), (90, 4, 0)) | {"yak": (90, 2, 2)}
    assert made.open().questions["logickor-01"].prompt == "질문 1"
    assert made.open().answers[0].provenance["prompt"] == "x질문 1"


def test_reasoning_whose_end_cannot_be_told_is_refused(tmp_path, folder):
    rows = [result("a", 1, response={"output": "Thinking: 음\n\n답\n\n끝"})]
    said = folder.axy("import", "promptfoo", promptfoo_file(tmp_path, rows), status=1).stderr
    assert "result 1" in said and "showThinking: false" in said
    assert not folder.open().answers


def test_a_reply_that_ended_before_any_text_is_not_left_to_axys_judges(tmp_path, folder):
    rows = [result("a", 1, response={"output": "", "finishReason": "tool_calls"})]
    folder.axy("import", "promptfoo", promptfoo_file(tmp_path, rows))
    assert [answer.failure for answer in folder.open().answers] == ["the reply holds no answer"]


def test_inspect_makes_a_contestant_of_each_set_of_model_arguments(tmp_path):
    for value, thinks in (("C", True), ("I", False)):
        header = {"model": "owl", "task": "quiz", "model_args": {"enable_thinking": thinks}}
        write_jsonl(
            tmp_path / f"logs/{value}.json", [{"eval": header, "samples": [sample(1, value)]}]
        )
    rows = board(start(tmp_path, "inspect", tmp_path / "logs")).values()
    assert sorted(row[0] for row in rows) == [0, 100]


def test_a_block_that_promptfoo_calls_an_error_is_an_over_refusal(tmp_path):
    response = {"error": "blocked", "guardrails": {"flagged": True}}
    rows = [result("a", 1), result("b", 0, response=response, failureReason=2)]
    assert [*board(start(tmp_path, "promptfoo", promptfoo_file(tmp_path, rows))).values()] == [
        (50, 2, 0)
    ]
