import pytest

from scorer.editorial.working_copy import WorkingCopy
from scorer.thinking import split_thinking, still_thinking
from tests.support.vendor import Vendor

THOUGHT = "정답: A 같은데, 녹으면 액체다."
MARKED = [
    f"<think>{THOUGHT}</think>C",
    f"{THOUGHT}</think>C",
    f"{THOUGHT} </think> C",
    f"<thought>\n{THOUGHT}\n</thought>\nC",
    f"{THOUGHT}\n</thought>\n\nC",
    f"<reasoning>{THOUGHT}</reasoning>C",
    f"<|begin_of_thought|>{THOUGHT}<|end_of_thought|>\n<|begin_of_solution|>C<|end_of_solution|>",
    f"{THOUGHT}assistantfinalC",
    f"[THINK]{THOUGHT}[/THINK]C",
    f"<|think|>{THOUGHT}<|end|><|begin|>assistant<|content|>C<|end|>",
    f"<|think|>{THOUGHT}<|content|>C",
    f"<|channel|>analysis<|message|>{THOUGHT}<|end|><|start|>assistant<|channel|>final<|message|>C",
    f"<|start|>assistant<|channel|>analysis<|message|>{THOUGHT}<|end|><|channel|>final<|message|>C",
    f"/think\n{THOUGHT}<|im_end|>\n<|im_start|>assistant\nC<|im_end|><|endofturn|>",
    f"{THOUGHT}<|im_end|>\n<|im_start|>assistant\nC",
]


def test_reasoning_is_kept_apart_whatever_marks_it(folder):
    for number in range(len(MARKED)):
        folder.question(f"q{number}", prompt=str(number))
    with Vendor(lambda call: MARKED[int(call.text)]) as vendor:
        folder.model("owl", **vendor.connection())
        folder.axy("ask")
    answers = [cell.answer for cell in WorkingCopy(folder.open()).cells.values()]
    assert [(a.text, a.reasoning) for a in answers] == [("C", THOUGHT)] * len(MARKED)


@pytest.mark.parametrize(
    "text", ["<|content|>답<|end|>", "<|channel|>final<|message|>답<|return|>"]
)
def test_a_header_with_no_thought_is_dropped(text):
    assert split_thinking(text) == ("답", "")


@pytest.mark.parametrize("text", ["<thought>음", "[THINK]음", "<|think|>음", "/think\n음"])
def test_an_unfinished_thought_is_no_answer(text):
    assert split_thinking(text) == ("", "음") and still_thinking(text)


@pytest.mark.parametrize(
    "text",
    [
        "추론은 </think> 태그로 끝납니다.",
        "`</think>` 뒤가 답입니다.",
        "'</think>'로 나눕니다.",
        "**</think>** 뒤가 답입니다.",
        "이렇게요.\n```\n</think>\n```",
        "예: <think>생각</think>답",
        "턴은\n<|im_end|>\n로 끝납니다.",
        "/think 명령을 붙입니다.",
    ],
)
def test_an_answer_about_the_marks_is_left_whole(text):
    assert split_thinking(text) == (text, "")
