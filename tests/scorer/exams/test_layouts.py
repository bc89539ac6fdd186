import csv
import json
import unicodedata
from collections import Counter

import pytest

from scorer.exams.question_set import Selection, read_question_set
from tests.support.exams import LAYOUTS, LETTERS, records, sums, write, write_mmlu


@pytest.mark.parametrize("suffix", [".csv", ".json", ".jsonl", ".parquet"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_gives_the_right_keys(tmp_path, layout, suffix):
    # No key is the first or the last choice, so only the layout can tell what keys count from.
    question_set = read_question_set(
        write(tmp_path / f"set{suffix}", records(layout, sums(2))), Selection()
    )
    assert [item.choices[item.key] for item in question_set.items] == ["sum 2", "sum 4"]


@pytest.mark.parametrize(
    "cell",
    ['["a, b", "it\'s", "None"]', "['a, b', \"it's\", 'None']", "['a, b' \"it's\"\n 'None']"],
)
def test_a_list_in_a_cell_is_read_as_json_python_or_numpy_spell_it(tmp_path, cell):
    path = write(tmp_path / "s.csv", [{"question": "q", "choices": cell, "answer": 1}])
    assert read_question_set(path, Selection()).items[0].choices == ("a, b", "it's", "None")


def test_an_ambiguous_key_is_refused_until_its_base_is_given(tmp_path, exam, refusal):
    rows = [{"question": q, "options": o, "answer": k + 1} for q, o, k in sums(2)]
    path = write(tmp_path / "s.jsonl", rows)
    message = refusal(path)
    assert "s.jsonl:1" in message and "ambiguous" in message and "--key-base" in message
    assert exam(path, "--key-base", 1)["accuracy"] == 1
    assert exam(path, "--key-base", 0)["accuracy"] == 0


@pytest.mark.parametrize("base", [0, 1])
def test_a_key_at_either_end_settles_the_base(tmp_path, exam, base):
    rows = [{"question": q, "options": o, "answer": k + base} for q, o, k in sums(4)]
    assert exam(write(tmp_path / "s.jsonl", rows))["accuracy"] == 1


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"question": "q", "choices": ["a", "b"], "answer": 2}, "pass --key-base 1"),
        ({"question": "q", "choices": ["a", "b"], "answer": "C"}, "none of the 2 choices"),
        ({"question": "q", "choices": ["a", "b"], "answer": None}, "answer is empty"),
        ({"question": "q", "choices": ["a"], "answer": 0}, "1 choices"),
        ({"question": "q", "choices": "a or b", "answer": 0}, "is not a list"),
        ({"question": "q", "options": ["a", "b"], "answer": "A", "answer_index": 1}, "answer is A"),
        ({"question": "q", "answer": "A"}, "no choices"),
        ({"question": "q", "choices": ["a", "b"]}, "no key"),
        ({"text": "q"}, "no column 'question'"),
        ({"question": "q" * 100_001, "choices": ["a", "b"], "answer": 0}, "past the limit"),
    ],
)
def test_a_mistake_is_named_before_anything_is_asked(tmp_path, refusal, row, cause):
    assert cause in refusal(write(tmp_path / "s.json", [row]))


def test_unknown_subjects_and_columns_get_a_suggestion(tmp_path, refusal):
    path = write(tmp_path / "law.csv", records("cais", sums(2), level="easy"))
    assert "did you mean 'law'" in refusal(path, "--subject", "lawn")
    assert "did you mean 'level'" in refusal(path, "--by", "levels")


@pytest.mark.parametrize(
    ("test", "dev", "given"),
    [
        ("test/law_test.csv", "dev/law_dev.csv", "."),
        ("test/law_test.csv", "dev/law_dev.csv", "test"),
        ("test/law.csv", "dev/law.csv", "test/law.csv"),
        ("Law-test.csv", "Law-dev.csv", "Law-test.csv"),
        ("law/test-00000-of-00001.csv", "law/dev-00000-of-00001.csv", "."),
    ],
)
def test_examples_come_from_the_subjects_dev_set(tmp_path, exam, vendor, test, dev, given):
    root = tmp_path / "set"
    write_mmlu(root / test, sums(1))
    write_mmlu(root / dev, sums(1) + sums(5, start=100))
    write_mmlu(root / "dev/art_dev.csv", sums(5, start=200))
    report = exam(root / given, "--shots", 2, "--subject", "LAW")
    assert (report["questions"], report["shots"]) == (1, 2)
    asked = [line for line in vendor.calls[0].text.splitlines() if line.startswith("What")]
    assert asked == ["What is 100 + 100?", "What is 101 + 101?", "What is 1 + 1?"]


def test_two_editions_in_one_folder_are_pointed_out_and_shards_are_not(tmp_path, capsys):
    for shard in (0, 1):
        write(tmp_path / f"ko/test-0000{shard}-of-00002.jsonl", records("mmmlu", sums(1, shard)))
    assert len(read_question_set(tmp_path, Selection()).items) == 2 and not capsys.readouterr().err
    write(tmp_path / "en/test.jsonl", records("mmmlu", sums(2)))
    read_question_set(tmp_path, Selection())
    assert "counted together" in capsys.readouterr().err


def test_a_set_of_ones_own_does_not_take_a_published_name(tmp_path):
    def name(file):
        return read_question_set(write_mmlu(tmp_path / "a/b" / file, sums(2)), Selection()).name

    assert (name("our-quiz.csv"), name("virology_test.csv")) == ("our-quiz", "MMLU")


def test_the_published_sets_are_read_with_their_keys(outside_data):
    def keys(name, subject):
        question_set = read_question_set(outside_data / name, Selection())
        return [LETTERS[item.key] for item in question_set.items if subject in (None, item.subject)]

    def rows(name):
        with (outside_data / name).open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    assert keys("kmmlu", "Law") == [
        LETTERS[int(r["answer"]) - 1] for r in rows("kmmlu/Law-test.csv")
    ]
    assert keys("cmmlu", None) == [row["Answer"] for row in rows("cmmlu/test/agronomy.csv")]
    pro = json.loads(next(outside_data.glob("mmlu-pro/*.json")).read_bytes())
    assert keys("mmlu-pro", None) == [row["answer"] for row in pro]
    subject = "high_school_computer_science"
    assert Counter(keys("mmlu-redux", subject)) == Counter(keys("mmlu", subject))


def test_virology_has_57_faulty_questions(outside_data, exam, vendor):
    vendor.script = lambda call: "A"
    virology = exam(outside_data / "mmlu-redux", "--subject", "virology")["subjects"]["virology"]
    assert (virology["faulty"], virology["without_faulty"]["questions"]) == (57, 43)


def test_keys_under_korean_headers_are_not_taken_to_count_from_zero(tmp_path, refusal, exam):
    rows = [{"문제": q, "보기": o, "정답": k + 1} for q, o, k in sums(6) if k < 3]
    path = write(tmp_path / "s.jsonl", rows)
    assert "--key-base" in refusal(path)
    assert exam(path, "--key-base", 1)["accuracy"] == 1


def test_spellings_of_a_subject_are_one_and_hangul_is_composed(tmp_path, exam, vendor):
    rows = records("cais", sums(3))
    for row, subject in zip(rows, ["Tax", "TAX", "Ｔａｘ"], strict=True):
        row["subject"] = subject
    rows[0]["question"] = rows[0]["choices"][0] = unicodedata.normalize("NFD", "세금")
    assert list(exam(write(tmp_path / "s.csv", rows))["subjects"]) == ["Tax"]
    assert any("세금\nA. 세금" in call.text for call in vendor.calls)


def test_the_model_is_shown_a_passage_and_a_box(tmp_path, exam, vendor):
    rows = records("mmmlu", sums(1), paragraph="가게는 월요일에 쉰다.", 보기="ㄱ. 연다")
    assert exam(write(tmp_path / "s.csv", rows))["accuracy"] == 1
    assert "\n가게는 월요일에 쉰다.\nWhat is 1 + 1?\nㄱ. 연다\nA. " in vendor.calls[0].text


@pytest.mark.parametrize(
    "extra",
    [
        {"story": "가게는 월요일에 쉰다."},
        {"image": "map.png"},
        {"premise": "비가 왔다"},
        {"source_text": "눈이 온다"},
        {"turns": ["가: 오늘은 뭐 해요?", "나: 쉬어요."]},
        {"has_image": True},
    ],
)
def test_a_column_that_could_be_part_of_a_question_is_never_dropped(tmp_path, exam, refusal, extra):
    [column] = extra
    path = write(tmp_path / "s.json", records("cais", sums(2), 해설="둘을 더하면 됩니다.", **extra))
    assert f"--ignore {column}" in refusal(path)
    assert exam(path, "--ignore", column)["accuracy"] == 1


@pytest.mark.parametrize("suffix", [".json", ".csv"])
def test_all_keys_together_tell_texts_from_positions(tmp_path, refusal, suffix):
    def write_keys(*keyed):
        rows = [{"question": "q", "choices": own.split(), "answer": key} for own, key in keyed]
        return write(tmp_path / f"s{suffix}", rows)

    def keys(*keyed):
        return [item.key for item in read_question_set(write_keys(*keyed), Selection()).items]

    assert keys(("1 2 3", "2"), ("해 달", "달"), ("B A", "A")) == [1, 1, 1]
    assert keys(("1 2 3", "2"), ("12 24", "24")) == [1, 1]
    assert keys(("1 2 3", "2"), ("해 달", "0")) == [2, 0]
    assert "ambiguous" in refusal(write_keys(("1 2 3", "2")))
    assert "whose texts" in refusal(write_keys(("해 달", "달"), ("물 불", "1")))


def test_columns_about_a_question_are_named_and_stop_nothing(tmp_path, folder, vendor):
    about = {"question_number": 3, "num_choices": 4, "has_image": False, "is_suitable": "yes"}
    about |= {"question_category": "산수", "문제은행": "1회", "answer_text": "둘을 더한 값이다."}
    path = write(tmp_path / "s.csv", records("cais", sums(2), **about))
    said = folder.axy("exam", path, "--model", "owl").stderr
    assert f"not shown: {', '.join(about)}." in said


@pytest.mark.parametrize("headers", ["①②③④", ["1번", "2번", "3번", "4번"]])
def test_choices_may_be_headed_by_their_numbers(tmp_path, exam, headers):
    rows = [{"문제": q, **dict(zip(headers, o, strict=True)), "정답": k + 1} for q, o, k in sums(4)]
    assert exam(write(tmp_path / "s.csv", rows))["accuracy"] == 1


@pytest.mark.parametrize(("reply", "accuracy"), [("A", 0), ("B", 1), ("C", 1)])
def test_either_of_two_choices_with_the_keys_text_is_right(tmp_path, exam, vendor, reply, accuracy):
    vendor.script = lambda call: reply
    rows = [{"question": "q", "choices": ["돌", "물", "물 "], "answer": "물"}]
    assert exam(write(tmp_path / "s.json", rows))["accuracy"] == accuracy
