import csv
import json
from string import ascii_uppercase as LETTERS

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scorer.exams.replies import parse_reply

CITIES = ["Seoul", "Busan", "Daegu", "B cells", "광주"]
STATEMENTS = [
    "The answer is ({letter}).",
    "Answer: {letter}",
    "**Answer:** {letter}",
    "The correct answer is **{letter}**.",
    "The final answer is $\\boxed{{\\text{{{letter}}}}}$",
    "<answer>{letter}</answer>",
    '{{"answer": "{letter}"}}',
    "{letter} is the correct answer.",
    "정답은 {circled}",
    "따라서 정답은 {number}번입니다.",
    "정답: {letter}",
    "정답 (Answer): {letter}",
    "답은 {letter}입니다",
    "{circled}이 정답입니다.",
    "答案是{letter}。",
]
ANY_TEXT = st.text(st.characters() | st.sampled_from("\ud800\udfff\u2028\u2029\x00\n"))
FRAGMENTS = [*"ABEZa1390()[]③:.,\n \u2028\ud800٣", "answer is ", "정답은 ", "번", " or ", "아니라 "]


def letter(reply, choices=CITIES):
    position = parse_reply(reply, choices)
    return None if position is None else LETTERS[position]


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (" B", "B"),
        ("b", "B"),
        ("(c)", "C"),
        ("Ｃ", "C"),
        ("③", "C"),
        ("3번", "C"),
        ("3", "C"),
        ("B)", "B"),
        ("B입니다.", "B"),
        ("B. Busan", "B"),
        ("C입니다. 내륙에 있습니다.", "C"),
        ("B예요. A는 내륙입니다.", "B"),
        ("B입니다. 항구입니다.\nA. Seoul은 내륙", "B"),
        ("광주입니다. 호남에 있습니다.", "E"),
        ("Option C is correct.", "C"),
        ("A is inland, so option B is the best fit.", "B"),
        ("B, because it is a port.", "B"),
        ("I think it's B. It is a port.", "B"),
        ("I'd go with B.", "B"),
        ("항구는 하나뿐이므로 ②가 맞습니다.", "B"),
        ("저는 C를 고르겠습니다.", "C"),
        ("B Busan", "B"),
        ("C (Daegu)", "C"),
        ("Daegu (C)", "C"),
        ("C(Daegu)입니다.", "C"),
        ("Option C, Daegu, is correct.", "C"),
        ("내륙에 있으므로 C입니다.", "C"),
        ("올바른 선택지는 C입니다.", "C"),
        ("C가 올바른 답입니다.", "C"),
        ("③ 대구", "C"),
        ("Busan.", "B"),
        ("정답은 광주입니다.", "E"),
        ("정답: 2", "B"),
        ("정답: 3. 대구", "C"),
        ("①은 내륙입니다. 따라서 ②번입니다.", "B"),
        ("It is a port. Therefore, (B).", "B"),
        ("The answer is B, A is wrong.", "B"),
        ("정답은 A입니다. 아니, 정답은 C입니다.", "C"),
        ("정답은 ③번입니다. ①은 틀렸습니다.", "C"),
        ("정답은 A가 아니라 C입니다.", "C"),
        ("오답: A\n정답: B", "B"),
        ("## 정답\n\n**C. Daegu**", "C"),
        ("The answer is B cells.", "D"),
        ("The answer is A because it is the capital.", "A"),
        ("The answer is B, a port.", "B"),
        ("The answer is B. A is inland.", "B"),
        ("A. Seoul is inland.\nB. Busan is a port.\nSo the answer is B.", "B"),
        ("At first sight the answer is A. But it is inland, so the answer is B.", "B"),
        ("The answer is A. Wait, that is inland. The answer is B.", "B"),
        ("B\n\nWhich is inland?\nA. Seoul\nB. Busan\nAnswer: A", "B"),
        ("It lies on the coast.\r\n\r\nB\r\n", "B"),
    ],
)
def test_a_named_choice_is_read(reply, expected):
    assert letter(reply) == expected


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "I cannot tell.",
        "A port is needed here.",
        "The answer is a city.",
        "Answer: I do not know.",
        "The answer is not A.",
        "The answer is A or B.",
        "The answer is (A) and (C).",
        "The answer is F.",
        "A, B",
        "A or B",
        "A is correct. B is correct too.",
        "Options A and B is correct.",
        "A가 맞지 않습니다.",
        "A가 정답이 아닙니다.",
        "A를 고르면 틀립니다.",
        "A입니다. 아니요, 다시 생각하니 모르겠습니다.",
        "So A or B.",
        "The answer is A, B are both ports.",
        "정답은 ①, ②입니다.",
        "A\nB\nC\nD",
        "A. Seoul\nB. Busan\nC. Daegu",
        "Vitamin C is unrelated.",
        "정답은 ① 또는 ②입니다.",
        "①과 ③이 정답입니다.",
        "정답은 A가 아닙니다.",
        "A가 올바른 답이 아닙니다.",
        "정답은 ⑦",
        "정답은 2024년에 바뀌었습니다.",
        "정답을 알 수 없습니다.",
        "1번 보기는 내륙 도시라서",
    ],
)
def test_nothing_is_guessed(reply):
    assert letter(reply) is None


def test_among_numbers_a_number_is_a_value():
    choices = ["1", "3", "8", "16"]
    assert letter("The answer is 3.", choices) == "B"
    assert letter("The answer is 2.", choices) is None
    assert letter("정답은 3번", choices) == "C"


@given(
    st.sampled_from(STATEMENTS),
    st.integers(0, 9),
    st.text("가나라 xyz.,\n\u2028\ud800", max_size=200),
)
def test_a_closing_statement_is_found_after_any_reasoning(form, position, reasoning):
    statement = form.format(
        letter=LETTERS[position], number=position + 1, circled=chr(ord("①") + position)
    )
    reply = f"{reasoning}\n{statement}"
    assert parse_reply(reply, ["…"] * 10) == position
    assert parse_reply(reply, ["…"] * position) is None


@given(ANY_TEXT | st.lists(st.sampled_from(FRAGMENTS)).map("".join), st.lists(ANY_TEXT, max_size=9))
def test_any_text_gives_a_choice_that_exists_or_none(reply, choices):
    assert parse_reply(reply, choices) in (None, *range(len(choices)))


def test_recorded_replies_are_read_as_their_harnesses_read_them(outside_data):
    sets = []
    for path in outside_data.glob("mcq-recorded/*.csv"):
        with path.open(encoding="utf-8", newline="") as file:
            sets.append([(row["response"], [""] * 5, row["pred"]) for row in csv.DictReader(file)])
    for path in outside_data.glob("mmlu-pro/*.json"):
        rows = json.loads(path.read_bytes())
        sets.append([(row["model_outputs"], row["options"], row["pred"]) for row in rows])
    assert len(sets) == 4
    for replies in sets:
        agreed = sum(letter(text, choices) == (pred or None) for text, choices, pred in replies)
        assert agreed >= 0.99 * len(replies)
