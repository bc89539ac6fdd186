import csv
import random
import shutil

import pytest

from scorer.magazine.records import FactMark
from tests.support.magazines import BOTTOM, TOP

MODELS = [f"m{n}" for n in range(9)]
WRONG = TOP | {"Q1": 1, "Q3": 1, "Q5": 1}


def is_right(model, number):
    """Later models know more, and later questions are harder."""
    return MODELS.index(model) > number % 5 + 1


@pytest.fixture
def graded(folder):
    chance = random.Random(0)
    for model in MODELS:
        folder.model(model)
    for n in range(8):
        fact = f"한도는 {n + 1}00만 원이다."
        folder.question(
            f"q{n}",
            prompt=f"한도를 알려 주세요. ({'가나다라마바사아'[n]})",
            reference=fact,
            facts=[fact],
        )
        texts = {
            (m, f"q{n}"): f"법에 따라 한도는 {n + 1}00만 원입니다."
            if is_right(m, n)
            else f"아마도 {chance.randint(11, 99)}만 원쯤 될 겁니다."
            for m in MODELS
        }
        folder.answer(texts)
        folder.grade({key: TOP if is_right(key[0], n) else WRONG for key in texts})
    return folder


def first_cell(folder):
    cell = folder.json("review")["cells"][0]
    return cell["model"], cell["question"], [each["kind"] for each in cell["evidence"]]


def flagged(folder, *options):
    questions = folder.json("review", *options)["questions"]
    return {q["question"]: q["flags"] for q in questions if q["flags"]}


def test_sound_grades_raise_nothing_and_review_writes_nothing(graded):
    before = {path: path.read_bytes() for path in (graded.root / "content").rglob("*.*")}
    report = graded.json("review")
    assert report["cells"] == [] and flagged(graded) == {}
    easy, hard = (next(q for q in report["questions"] if q["question"] == k) for k in ("q0", "q4"))
    assert 0 < easy["difficulty"] < hard["difficulty"] < 1 and hard["discrimination"] > 0.5
    assert before == {path: path.read_bytes() for path in (graded.root / "content").rglob("*.*")}


def test_a_wrong_grade_comes_first_with_its_evidence_until_it_is_overruled(graded):
    graded.grade({("m0", "q3"): TOP}, facts=[FactMark(mark="wrong")])
    graded.set("policy.double_coding.enabled", True)
    graded.grade({("m0", "q3"): WRONG}, judge="second")
    assert first_cell(graded) == ("m0", "q3", ["precedents", "facts", "figures", "second_coder"])
    assert "lacks 400만 원" in graded.axy("review").stdout
    assert graded.json("review", "--limit", 0)["cells"] == []
    graded.axy("correct", "--override", "m0", "q3", "Q1", "0", "--reason", "한도가 틀렸습니다.")
    assert ("m0", "q3") not in [(c["model"], c["question"]) for c in graded.json("review")["cells"]]


def test_workers_find_the_same(graded, monkeypatch):
    graded.grade({("m0", "q3"): TOP}, facts=[FactMark(mark="wrong")])
    alone = graded.json("review")
    monkeypatch.setattr("scorer.editorial.review_cells.FEWEST_FOR_WORKERS", 0)
    assert graded.json("review") == alone and len(alone["cells"][0]["evidence"]) == 3


def test_a_figure_that_was_only_thought_of_is_not_found(graded):
    graded.answer({("m8", "q3"): "<think>400만 원인가?</think>법에 따라 한도는 70만 원입니다."})
    graded.grade({("m8", "q3"): TOP})
    assert "lacks 400만 원" in graded.json("review")["cells"][0]["why"]


def test_a_repeat_that_contradicts_its_answer(graded):
    graded.answer({("m8", "q1"): "한도는 200만 원이에요. 30일 걸립니다."}, repeat=1)
    assert graded.json("review")["cells"] == []
    graded.answer({("m8", "q1"): "한도는 700만 원입니다."}, repeat=2)
    assert first_cell(graded) == ("m8", "q1", ["repeats"])


def test_a_judges_own_doubt(graded):
    graded.grade({("m8", "q1"): TOP}, distributions={axis: [0.5, 0, 0, 0.5] for axis in TOP})
    assert first_cell(graded) == ("m8", "q1", ["uncertain"])


@pytest.mark.parametrize("regraded", [True, False])
def test_a_wrong_reference_is_the_first_question_and_a_giveaway_is_flagged(graded, regraded):
    fact = "한도는 350만 원이다."
    graded.question("q2", prompt="한도를 알려 주세요. (다)", reference=fact, facts=[fact])
    graded.grade({(m, "q2"): TOP if is_right(m, 2) and not regraded else WRONG for m in MODELS})
    graded.question("easy", private=True)
    graded.grade({(model, "easy"): TOP for model in MODELS})
    graded.question("odd")
    graded.grade({(model, "odd"): BOTTOM if is_right(model, 3) else TOP for model in MODELS})
    found = flagged(graded)
    assert [(key, flags[0]) for key, flags in found.items()] == [
        ("q2", "reference"),
        ("odd", "against_board"),
        ("easy", "giveaway"),
    ]
    said = graded.axy("review").stdout
    assert "give 300만 원, and not the reference's 350만 원" in said and "easy (private)" in said


@pytest.mark.parametrize("wrong", ["reference", "facts"])
def test_a_wrong_figure_is_found_in_either_text_and_before_it_is_judged(graded, wrong):
    figures = {"reference": 300, "facts": 300} | {wrong: 350}
    reference, fact = (f"한도는 {figure}만 원이다." for figure in figures.values())
    graded.question("q2", prompt="한도를 알려 주세요. (다)", reference=reference, facts=[fact])
    assert flagged(graded) == {"q2": ["reference"]}


def test_a_reference_that_is_wrong_in_words_comes_before_a_giveaway(graded):
    for question in ("easy", "worded"):
        graded.question(question)
    graded.grade({(model, "easy"): TOP for model in MODELS})
    graded.grade({(m, "worded"): (TOP if is_right(m, 3) else WRONG) | {"Q1": 1} for m in MODELS})
    assert list(flagged(graded).items()) == [("worded", ["unsolved"]), ("easy", ["giveaway"])]


def test_noisy_grades_do_not_all_look_suspect(graded):
    chance = random.Random(0)
    keys = [(model, f"q{n}") for model in MODELS for n in range(8)]
    graded.answer({key: f"{chance.random()} 답입니다." for key in keys})
    graded.grade({key: dict.fromkeys(TOP, chance.randint(1, 4)) for key in keys})
    cells = graded.json("review")["cells"]
    assert sum("precedents" in cell["why"] for cell in cells) < len(keys) / 10


def test_old_references_by_statute_and_what_rotation_needs(graded):
    sources = ["소득세법 제59조의2 제1항", "「소득세법 시행령」 제3조", "국세청 누리집"]
    graded.question("old", valid_on="2026-12-30", sources=sources)
    graded.question("new", valid_on="2027-01-01", sources=sources)
    graded.question("spare", private=True)
    report = graded.json("review", "--today", "2027-01-02")
    assert report["statutes"] == {"소득세법": ["old"], "소득세법 시행령": ["old"]}
    assert report["rotation"] == [
        {"date": "2027-07-02", "category": "P1", "due": 10, "to_write": 9}
    ]


def test_rotate_never_empties_a_category_unasked_and_status_names_only_used_ones(graded):
    graded.axy("release", "--today", "2027-01-02")
    assert "categories" not in [finding["kind"] for finding in graded.json("status")["findings"]]
    assert "P1 is due, and stays" in graded.axy("rotate", "--today", "2027-08-01").stdout
    assert len(graded.open().questions) == 8
    graded.question("next")
    assert len(graded.json("rotate", "--today", "2027-08-01")["retire"]) == 8


def planted_errors_found(folder, data, seed):
    """Of 2% of 16 models' grades moved by 60% of the scale, the share in the first 5% of cells."""
    chance = random.Random(seed)
    with (data / "scores.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    models = chance.sample(sorted({row["model"] for row in rows}), 16)
    files = [data / "question.jsonl", *(data / f"model_answer/{model}.jsonl" for model in models)]
    (source := folder.root / "source/model_answer").mkdir(parents=True)
    for path in files:
        shutil.copy(path, source.parent / path.relative_to(data))
    levels = [{"ratio": n / 8, "label": f"level {n}"} for n in range(9)]
    folder.set("axes", {"score": {"name": "Score", "grading_levels": levels}})
    folder.set("default_weights", {"score": 100})
    folder.set("categories", {})
    folder.set("policy.refusal_handling", {})
    folder.axy("import", "fastchat", source.parent)
    magazine = folder.open()
    ids = {key[-32:]: key for key in magazine.questions}
    answered = {answer.key for answer in magazine.answers if not answer.failure}
    grades = {
        key: int(row["score"])
        for row in rows
        if row["model"] in models
        and (key := (magazine.model(row["model"]).id, ids[row["question"]])) in answered
    }
    planted = chance.sample([key for key, n in grades.items() if n != 4], len(grades) // 50)
    grades |= {key: grades[key] + (5 if grades[key] < 4 else -5) for key in planted}
    folder.grade({key: {"score": n + 1} for key, n in grades.items()})
    first = folder.json("review", "--limit", len(grades) // 20)["cells"]
    keys = {(magazine.model(c["model"]).id, magazine.question(c["question"]).id) for c in first}
    return len(keys.intersection(planted)) / len(planted)


def test_planted_errors_among_real_answers(folder, outside_data):
    assert planted_errors_found(folder, outside_data / "ko-arena-hard", seed=0) >= 0.7
