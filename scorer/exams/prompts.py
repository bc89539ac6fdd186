"""The text that a model is shown for one question."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from string import ascii_uppercase as LETTERS
from typing import NamedTuple

from scorer.exams.question_set import Item


class ExamPrompt(NamedTuple):
    text: str
    choices: int


class Variant(NamedTuple):
    style: str = "standard"
    rotation: int = 0
    """How many places each choice moves toward the front."""

    def __str__(self) -> str:
        return f"{self.style}, choices rotated by {self.rotation}" if self.rotation else self.style


# The first is the one that is reported and saved. Orders and styles alternate.
VARIANTS = (
    Variant(),
    Variant(rotation=1),
    Variant("labelled"),
    Variant(rotation=2),
    Variant("bare"),
    Variant(rotation=3),
)
_CHOICE = {"standard": "{}. {}", "labelled": "({}) {}", "bare": "{}) {}"}
_WORDS = {
    "en": {
        "heading": "The following are multiple choice questions (with answers) about {}.",
        "question": "Question: ",
        "answer": "Answer:",
        "bare": "The correct answer is",
        "direct": "Reply to the last question with the letter of the right choice alone.",
        "reasoned": 'Work through the last question step by step, then end with "Answer: X", '
        "where X is the letter of the right choice.",
        "reasoning": "Reasoning:",
    },
    "ko": {
        "heading": "다음은 {} 과목의 객관식 문제입니다.",
        "question": "문제: ",
        "answer": "정답:",
        "bare": "정답은",
        "direct": "마지막 문제에 알맞은 보기의 알파벳 하나로만 답하세요.",
        "reasoned": '마지막 문제를 차근차근 푼 뒤 끝에 "정답: X"라고 쓰세요. '
        "X는 보기의 알파벳입니다.",
        "reasoning": "풀이:",
    },
    "zh": {
        "heading": "以下是关于{}的单项选择题。",
        "question": "题目：",
        "answer": "答案:",
        "bare": "正确答案是",
        "direct": "请只用正确选项的字母回答最后一题。",
        "reasoned": "请逐步分析最后一题，最后写“答案: X”，X是正确选项的字母。",
        "reasoning": "分析:",
    },
}
LANGUAGES = tuple(_WORDS)
_REFERS_TO_OTHERS = re.compile(
    r"(?i)\b(?:of|the) (?:above|these)\b|\b[a-e],? (?:and|or|nor) [a-e]\b"
    r"|위의? (?:모두|모든|보기|어느)|이상 모두|以上"
)


@dataclass(frozen=True)
class Wording:
    language: str
    generate: bool = False
    chain_of_thought: bool = False

    def prompt(self, item: Item, examples: Sequence[Item], variant: Variant) -> str:
        """In the standard style for logits, this is the prompt of MMLU's authors."""
        words = _WORDS[self.language]
        cue = words["bare" if variant.style == "bare" else "answer"]
        top = []
        if variant.style != "bare":
            top.append(words["heading"].format(item.subject.replace("_", " ")))
        if self.generate:
            top.append(words["reasoned" if self.chain_of_thought else "direct"])
        blocks = ["\n".join(top)] if top else []
        for example in examples:
            reasoning = example.row.text("cot").removeprefix("A: ") if self.chain_of_thought else ""
            worked = f"{words['reasoning']} {reasoning}\n" if reasoning else ""
            blocks.append(f"{self._asked(example, variant)}{worked}{cue} {LETTERS[example.key]}")
        last = words["reasoning"] if self.chain_of_thought else cue
        return "\n\n".join([*blocks, self._asked(item, variant) + last])

    def _asked(self, item: Item, variant: Variant) -> str:
        lead = _WORDS[self.language]["question"] if variant.style == "labelled" else ""
        lines = map(_CHOICE[variant.style].format, LETTERS, item.choices)
        return "\n".join([lead + item.question, *lines, ""])


def rotated(item: Item, variant: Variant) -> Item:
    """The question as this variant shows it. "All of the above" and its like keep their order."""
    if not variant.rotation or any(map(_REFERS_TO_OTHERS.search, item.choices)):
        return item
    count = len(item.choices)
    shift = variant.rotation % count
    choices = item.choices[shift:] + item.choices[:shift]
    return replace(item, choices=choices, key=(item.key - shift) % count)
