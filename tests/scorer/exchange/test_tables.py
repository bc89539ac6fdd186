import datetime
import json
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scorer.editorial.working_copy import WorkingCopy
from scorer.magazine import limits
from scorer.magazine.text import well_formed
from tests.support.magazines import TOP, Folder
from tests.support.sheets import (
    ANSWERS,
    AXES,
    QUESTIONS,
    board,
    bring,
    contents,
    write_jsonl,
    write_workbook,
)

GRADES = ["model", "question", *AXES]


@pytest.fixture
def answered(folder):
    bring(folder, "questions", QUESTIONS)
    bring(folder, "answers", ANSWERS)
    return folder


def texts(folder):
    magazine = folder.open()
    cells = WorkingCopy(magazine).cells
    return {(magazine.models[m].name, q): cell.answer.text for (m, q), cell in cells.items()}


def test_one_korean_workbook_gives_questions_answers_and_grades(folder, tmp_path):
    book = write_workbook(
        tmp_path / "1월.xlsx",
        질문=[
            ["번호", "분류", "질문", "기준일", "출처"],
            [1, "세무", "세율은?", "2027. 1. 2.", "부가가치세법"],
        ],
        답변=[["모델", "질문", "답변", "온도"], ["올빼미", 1, "10%", "0,7"]],
        채점=[
            ["모델", "문항", "정확성", "한국 맥락", "Intent", "Q4 신중함", "q5", "거절"],
            ["올빼미", 1, "맞음", 0.6, "75%", "careful", 0, "부분 거절"],
        ],
    )
    for kind in ("questions", "answers", "verdicts"):
        folder.axy("import", kind, book)
    question = folder.open().questions["1"]
    assert (question.category, question.valid_on) == ("P1", datetime.date(2027, 1, 2))
    assert folder.open().answers[0].applied_temperature == 0.7
    assert folder.open().verdicts("editor")[0].refusal == "partial"
    assert board(folder) == {"올빼미": (30 + 0.6 * 35 + 0.75 * 12 + 13, 1, 0)}


def test_answers_are_verbatim_and_importing_twice_changes_nothing(answered):
    assert texts(answered) == {(model, question): text for model, question, text in ANSWERS[1:]}
    grades = [GRADES, ["Owl 2", "tax-1", 1, 1, 1, 1, 1]]
    bring(answered, "verdicts", grades)
    before = contents(answered.root)
    for kind, rows in (("questions", QUESTIONS), ("answers", ANSWERS), ("verdicts", grades)):
        resaved = [
            [unicodedata.normalize("NFD", str(cell)).replace("\n", "\r\n") for cell in row]
            for row in rows
        ]
        assert "Added" not in bring(answered, kind, resaved).output
    assert contents(answered.root) == before


def test_another_text_needs_replace_and_makes_the_verdict_stale(answered):
    bring(answered, "verdicts", [GRADES, ["여우", "tax-2", 1, 1, 1, 1, 1]])
    before, rows = (
        contents(answered.root),
        [ANSWERS[0], ["곰", "tax-1", "새"], ["여우", "tax-2", "5월"]],
    )
    assert "answers.csv:3" in (output := bring(answered, "answers", rows, status=1).output)
    assert "--replace" in output
    assert contents(answered.root) == before
    bring(answered, "answers", rows, "--replace")
    assert texts(answered)["여우", "tax-2"] == "5월"
    assert len(WorkingCopy(answered.open()).verdicts("editor").stale) == 1


def test_replace_rewrites_a_question_only_if_nobody_edited_its_file(answered):
    rows = [QUESTIONS[0][:3], ["tax-1", "세무", "고친 질문"]]
    assert "--replace" in bring(answered, "questions", rows, status=1).output
    bring(answered, "questions", rows, "--replace")
    question = answered.open().questions["tax-1"]
    assert (question.prompt, question.reference) == ("고친 질문", "10%")
    path = answered.open().question_paths["tax-1"]
    path.write_bytes(edited := path.read_bytes() + b"# checked\n")
    assert "yourself" in bring(answered, "questions", QUESTIONS, "--replace", status=1).output
    assert path.read_bytes() == edited


@pytest.mark.parametrize(
    ("kind", "rows", "message"),
    [
        (
            "questions",
            [QUESTIONS[0], ["A b", "x", "one"], ["a-b", "x", "two"]],
            ":3: question 'a-b'",
        ),
        ("questions", [QUESTIONS[0], ["a", "x", "one"], ["b", "x", " "]], ":3: prompt is empty"),
        ("questions", [[*QUESTIONS[0], "follows"], ["a", "x", "?", "", "b"]], ":2: follows: no"),
        ("questions", [[*QUESTIONS[0], "follows"], ["a", "x", "?", "", "a"]], "circle"),
        ("questions", [[*QUESTIONS[0], "image"], ["a", "x", "?", "", "no.png"]], ":2: image"),
        ("answers", [ANSWERS[0], ["A b", "tax-1", "x"], ["a-b", "tax-2", "y"]], "share the id"),
        ("answers", [ANSWERS[0], ["a", "tax-1", "x"], ["a", "tax-1", "y"]], "answers.csv:2; keep"),
        ("answers", [ANSWERS[0], ["a", "tax-1", "x"], ["a", "tax-3", "y"]], ":3: No question"),
        ("answers", [ANSWERS[0], ["a", "tax-1", "x" * (limits.ANSWER_CHARACTERS + 1)]], "limit"),
        ("answers", [ANSWERS[0]], "no rows"),
        ("verdicts", [GRADES, ["여우", "tax-1", 1, 0.5, 1, 1, 1]], ":2: Q2: '0.5' is no level"),
        ("verdicts", [GRADES, ["여우", "tax-1", 4, 1, 1, 1, 1]], ":2: Q1: '4' is no level"),
        ("verdicts", [GRADES, ["여우", "tax-1", 1, "", 1, 1, 1]], ":2: no grade for Q2"),
        ("verdicts", [GRADES, ["곰", "tax-1", 1, 1, 1, 1, 1]], ":2: No model '곰'"),
        ("verdicts", [GRADES, *(["여우", "tax-1", *[n] * 5] for n in (0, 1))], "other grades"),
        ("verdicts", [[*GRADES, "judge"], ["여우", "tax-1", *[1] * 5, "tiny"]], "a model judge"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_mistake_is_placed_and_nothing_is_imported(answered, kind, rows, message):
    before = contents(answered.root)
    assert message in bring(answered, kind, rows, status=1).output
    assert contents(answered.root) == before


def test_private_questions_and_their_answers_stay_out_of_content(folder):
    bring(
        folder,
        "questions",
        [["id", "category", "prompt", "공개 여부"], ["s", "세무", "비밀", "비공개"]],
    )
    bring(folder, "answers", [ANSWERS[0], ["owl", "s", "비밀 답"]])
    holders = [name for name, data in contents(folder.root).items() if "비밀".encode() in data]
    assert sorted(holders) == ["private/answers/owl.jsonl", "private/questions/p1/s.yaml"]


def test_an_answer_to_an_image_implies_vision_unless_the_table_denies_it(folder, tmp_path):
    (tmp_path / "표.png").write_bytes(b"\x89PNG")
    bring(
        folder, "questions", [["id", "category", "prompt", "image"], ["v", "세무", "?", "표.png"]]
    )
    rows = [[*ANSWERS[0], "vision"], ["owl", "v", "보입니다", ""], ["mole", "v", "안 보임", "no"]]
    assert "Left out the answers of 'mole'" in bring(folder, "answers", rows).output
    magazine = folder.open()
    assert magazine.images(magazine.questions["v"]) == [("image/png", b"\x89PNG")]
    assert texts(folder) == {("owl", "v"): "보입니다"}
    folder.model("bat", vision=False)
    folder.model("fox")
    bring(folder, "answers", [ANSWERS[0], ["bat", "v", "안 보임"], ["fox", "?", "보임"]])
    assert texts(folder) == {("owl", "v"): "보입니다", ("fox", "v"): "보임"}


def test_grades_go_to_a_manual_judge_unless_another_is_named(answered):
    answered.set("policy.primary_judge", "tiny")
    rows = [GRADES, ["여우", "tax-1", 1, 1, 1, 1, 1]]
    bring(answered, "verdicts", rows)
    bring(answered, "verdicts", rows, "--judge", "김 기자", "--labelled-by", "model")
    magazine = answered.open()
    assert [len(magazine.verdicts(judge)) for judge in ("tiny", "second", "김 기자")] == [0, 1, 1]
    assert magazine.policy.judge("김 기자").kind == "manual"


def test_a_number_that_is_both_a_label_and_a_ratio_is_settled_by_its_column(answered):
    levels = [{"ratio": n / 10, "label": str(n)} for n in range(11)]
    answered.set("axes", {"score": {"name": "점수", "grading_levels": levels}})
    answered.set("default_weights", {"score": 100})
    answered.set("categories", {})
    answered.set("policy.refusal_handling", {})
    rows = [["model", "question", "score"], ["여우", "tax-1", 1]]
    assert "write '1 (10%)' or '10'" in bring(answered, "verdicts", rows, status=1).output
    for other, mean in ((7, 40), (0.7, 85)):
        bring(answered, "verdicts", [*rows, ["여우", "tax-2", other]])
        assert board(answered)["여우"][0] == mean


ODD = st.sampled_from(["\ud800", "\udfff", "\u2028", "\x85", "\0", "\r\n", "../", ": ", "#", "가"])
ANY_TEXT = st.lists(ODD | st.text(max_size=3), max_size=5).map("".join)


@settings(max_examples=25)
@given(name=ANY_TEXT, text=ANY_TEXT)
def test_any_name_and_text_survive_an_import(tmp_path_factory, name, text):
    place = tmp_path_factory.mktemp("any")
    folder, name = Folder.create(place / "magazine"), f"x{name}x"
    record = {"id": name, "category": name, "prompt": name, "model": name, "text": text}
    path = write_jsonl(place / "rows.jsonl", [record | {"question": name}])
    for kind in ("questions", "answers") * 2:
        folder.axy("import", kind, path)
    magazine = folder.open()
    [question], [model], [answer] = (
        magazine.questions.values(),
        magazine.models.values(),
        magazine.answers,
    )
    assert answer.text == well_formed(json.loads(json.dumps(text)))
    typed = unicodedata.normalize("NFC", well_formed(name)).replace("\r\n", "\n")
    assert question.name == question.prompt == question.category == model.name == typed


def test_replace_takes_new_details_of_an_unchanged_text(folder):
    bring(folder, "questions", QUESTIONS)
    bring(folder, "answers", [[*ANSWERS[0], "date"], [*ANSWERS[1], "2027-01-01"]])
    folder.grade({("owl-2", "tax-1"): TOP})
    rows = [[*ANSWERS[0], "temperature"], ["Owl 2", "tax-1", "10%입니다.", "0.7"]]
    assert "--replace" in bring(folder, "answers", rows).stderr
    assert "Replaced: 1 answer." in bring(folder, "answers", rows, "--replace").stdout
    assert "Unchanged: 1 answer." in bring(folder, "answers", rows, "--replace").stdout
    working = WorkingCopy(folder.open())
    answer = working.cells["owl-2", "tax-1"].answer
    assert (answer.applied_temperature, str(answer.date)) == (0.7, "2027-01-01")
    assert len(working.verdicts("editor").current) == 1


def test_a_sheet_shows_an_answer_without_reasoning_or_its_models_name(folder, tmp_path):
    bring(folder, "questions", QUESTIONS)
    bring(folder, "answers", [ANSWERS[0], ["Owl 2", "tax-1", "<think>음</think>Owl 2: 10%"]])
    folder.axy("export", "sheet", tmp_path / "sheet.jsonl")
    assert json.loads((tmp_path / "sheet.jsonl").read_bytes())["answer"] == "▒▒▒: 10%"


@pytest.mark.parametrize(
    ("column", "marks", "private"),
    [
        ("공개", ["O", ""], None),
        ("private", ["x", ""], None),
        ("공개", ["X", ""], [True, False]),
        ("비밀", ["O", "X"], [True, False]),
        ("visibility", ["private", "public"], [True, False]),
    ],
)
def test_a_question_is_never_published_on_a_guess(folder, column, marks, private):
    rows = [[*row, mark] for row, mark in zip(QUESTIONS, [column, *marks], strict=True)]
    bring(folder, "questions", rows, status=0 if private else 1)
    assert [question.private for question in folder.open().questions.values()] == (private or [])


def test_a_judges_name_need_not_be_utf_8(folder, tmp_path):
    bring(folder, "questions", QUESTIONS)
    bring(folder, "answers", ANSWERS)
    folder.axy("export", "sheet", tmp_path / "sheet.csv", "--judge", "j\udcff")
    grades = [["model", "question", *TOP], ["Owl 2", "tax-1", *[1] * len(TOP)]]
    bring(folder, "verdicts", grades, "--judge", "j\udcff")
    assert len(folder.open().verdicts("j\ufffd")) == 1


def prompts(folder):
    return {key: (q.prompt, q.reference) for key, q in folder.open().questions.items()}


@pytest.mark.parametrize("header", [["Q", "A"], ["question", "ground_truth"], ["질문", "answer"]])
def test_questions_without_ids_keep_theirs_when_rows_are_added(folder, header):
    rows = [["연차는 며칠?", "15일"], ["수습도 되나요?", "됩니다"]]
    assert f"{header[1]!r} as reference" in bring(folder, "questions", [header, *rows]).stderr
    before = prompts(folder)
    assert sorted(before.values()) == sorted(map(tuple, rows))
    assert {question.category for question in folder.open().questions.values()} == {"general"}
    more = [["새 질문", "답"], ["연차는 며칠?", "열닷새"], *reversed(rows)]
    assert "Added: 2 questions" in bring(folder, "questions", [header, *more]).stdout
    assert before.items() < prompts(folder).items()
    assert "Added" not in bring(folder, "questions", [header, *more]).stdout


def test_a_row_without_an_id_finds_the_question_that_is_there(answered):
    rows = [["prompt", "reference"], [QUESTIONS[1][2], "십 퍼센트"]]
    bring(answered, "questions", rows, "--replace")
    question = answered.open().questions["tax-1"]
    assert (len(prompts(answered)), question.reference, question.category) == (2, "십 퍼센트", "P1")
    assert "holds answers" in bring(answered, "questions", ANSWERS, status=1).output


@pytest.mark.parametrize("header", ["비고", "메모", "참고", "comment", "근거 (내부 메모)"])
def test_the_editors_notes_are_never_imported(folder, header):
    grades = [GRADES, ["여우", "tax-1", 1, 1, 1, 1, 1]]
    for kind, (top, *rows) in {
        "questions": [row[:3] for row in QUESTIONS],
        "answers": ANSWERS,
        "verdicts": grades,
    }.items():
        done = bring(folder, kind, [[*top, header], *([*row, "010-0000-1234"] for row in rows)])
        assert f"not read: '{header}'" in done.stderr
    assert not [name for name, data in contents(folder.root).items() if b"0000-1234" in data]


@pytest.mark.parametrize(
    ("header", "cells", "cause"),
    [
        ("거절 구분", ["과잉 거절"], None),
        ("refused", ["over_refusal"], None),
        ("refused", ["yes"], "not one of none, legitimate"),
        ("답변을 거부했나", ["O"], "could change the grade"),
        ("비고", ["거절함"], "could change the grade"),
        ("감점", [10], "could change the grade"),
        ("정확성 (재채점)", [0], "could change the grade"),
    ],
)
def test_a_column_that_could_change_a_grade_is_read_or_refused(answered, header, cells, cause):
    rows = [[*GRADES, header], ["여우", "tax-1", 1, 1, 1, 1, 1, *cells]]
    assert (cause or "Added") in bring(answered, "verdicts", rows, status=int(bool(cause))).output
    refusals = [verdict.refusal for verdict in answered.open().verdicts("editor")]
    assert refusals == ([] if cause else ["over_refusal"])


def test_grades_never_go_under_the_name_of_a_model_that_axy_runs(answered):
    rows = [GRADES, ["여우", "tax-1", 1, 1, 1, 1, 1]]
    output = bring(answered, "verdicts", rows, "--judge", "TINY", status=1).output
    assert "axy correct --override" in output
    assert answered.open().verdicts("tiny") == []


MODELS = [
    ["이름", "제작사", "after", "kind", "model", "input price", "output price", "aliases"],
    ["Owl 3", "숲", "Fox 1", "OpenAI", "forest/owl-3", "0,5", "$2", "owl3, owl-2027"],
    ["Fox 1", "들"],
    ["여우", "", "owl 2"],
]


def test_a_sheet_of_models_names_predecessors_in_any_order(answered):
    assert "--replace" in bring(answered, "models", MODELS, status=1).output
    bring(answered, "models", MODELS, "--replace")
    magazine = answered.open()
    owl = magazine.model("Owl 3")
    assert (owl.after, owl.model, owl.prices.input) == ("fox-1", "forest/owl-3", 0.5)
    assert owl.kind == "openai"
    assert (owl.aliases, magazine.model("여우").after) == (("owl3", "owl-2027"), "owl-2")
    assert "Unchanged: 3 models" in bring(answered, "models", MODELS).stdout


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([["model", "after"], ["a", "b"]], ":2: after: No model 'b'"),
        ([["model", "after"], ["a", "b"], ["b", "a"]], "cannot come after"),
        ([["model"], ["a b"], ["A-B"]], ":3: 'A-B' has the id"),
        ([["model", "api_key_env"], ["a", "sk-made-up"]], "never a key"),
        (ANSWERS, "no list of models"),
    ],
)
def test_a_mistake_in_a_sheet_of_models_imports_nothing(folder, rows, message):
    assert message in bring(folder, "models", rows, status=1).output
    assert folder.open().models == {}


@pytest.mark.parametrize(
    "last", [["Total", "", 6144], ["합 계", "2개", ""], ["※ 1월 기준", "", ""]]
)
def test_a_total_or_a_footnote_is_no_model(folder, last):
    rows = [["name", "maker", "max_tokens"], ["Mean", "곰", "4,096"], ["Owl", "", "2.048"], last]
    assert f"Rows that were not read: '{last[0]}'" in bring(folder, "models", rows).stderr
    assert {m.name: m.max_tokens for m in folder.open().models.values()} == {
        "Mean": 4096,
        "Owl": 2048,
    }


def test_a_subject_called_public_and_answers_about_secrecy_mark_nothing(folder):
    rows = [
        ["domain", "질의", "답변 내용", "owl_answer"],
        ["public", "예산은?", "100억", ""],
        ["finance", "상장은?", "심사 뒤", "비공개 회사는 다릅니다"],
    ]
    bring(folder, "questions", rows)
    found = {q.reference: q.private for q in folder.open().questions.values()}
    assert found == {"100억": False, "심사 뒤": False}


@pytest.mark.parametrize("headers", [["A", "B"], ["choices", "answer"]])
def test_a_question_does_not_come_in_without_its_choices(folder, headers):
    said = bring(folder, "questions", [["Q", *headers], ["얼음은?", "돌", "물"]], status=1).stderr
    assert "axy exam" in said


def test_a_workbooks_true_is_stored_as_it_is_shown(folder, tmp_path):
    path = write_workbook(tmp_path / "q.xlsx", sheet=[["id", "Q", "A"], ["q1", "참인가요?", True]])
    folder.axy("import", "questions", path)
    assert folder.open().questions["q1"].reference == "TRUE"


def test_an_evasion_in_an_unread_column_stops_the_import(answered):
    rows = [[*GRADES, "응답 유형"], ["Owl 2", "tax-1", *[1] * 5, "답변 회피"]]
    assert "could change the grade" in bring(answered, "verdicts", rows, status=1).stderr
