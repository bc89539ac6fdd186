import pytest

from scorer.editorial.working_copy import WorkingCopy
from scorer.magazine.records import Grade
from scorer.tables.reader import read_table
from scorer.tables.writer import write_table
from tests.support.magazines import TOP
from tests.support.sheets import ANSWERS, AXES, QUESTIONS, board, bring, contents, write_csv


@pytest.fixture
def answered(folder):
    bring(folder, "questions", QUESTIONS)
    bring(folder, "answers", ANSWERS)
    return folder


def fill(path, grade):
    """Write a sheet again with each row's grade on every axis."""
    table = read_table(path, {}, ["code"])
    rows = [
        [grade(row) if name[:2] in AXES else row.cells[name] for name in table.columns]
        for row in table.rows
    ]
    write_table(path, table.columns, rows)
    return table


@pytest.mark.parametrize("name", ["sheet.xlsx", "sheet.csv"])
def test_a_blind_sheet_names_no_model_and_comes_back_to_the_right_cells(answered, tmp_path, name):
    answered.axy("export", "sheet", path := tmp_path / name)
    table = fill(path, lambda row: int("10%" in row.text("answer") or "5월" in row.text("answer")))
    shown = str([row.cells for row in table.rows]).lower()
    assert not any(word in shown for word in ("owl", "여우", *answered.open().models))
    answered.axy("import", "verdicts", path)
    assert board(answered) == {"Owl 2": (100, 2, 0), "여우": (0, 2, 0)}
    assert "may hold grades" in answered.axy("export", "sheet", path, status=1).output
    assert "--all" in answered.axy("export", "sheet", tmp_path / "more.csv", status=1).output


def test_the_order_does_not_follow_the_models(folder, tmp_path):
    bring(folder, "questions", [QUESTIONS[0][:3], *([f"q{n}", "세무", "?"] for n in range(12))])
    bring(folder, "answers", [ANSWERS[0], *([m, f"q{n}", m] for n in range(12) for m in "ab")])
    folder.axy("export", "sheet", path := tmp_path / "sheet.csv")
    firsts = [row.text("answer") for row in read_table(path, {}, ["code"]).rows[::2]]
    assert set(firsts) == {"a", "b"}


def test_a_row_whose_answer_changed_is_refused(answered, tmp_path):
    answered.axy("export", "sheet", path := tmp_path / "sheet.csv")
    fill(path, lambda row: 1)
    bring(answered, "answers", [ANSWERS[0], ["여우", "tax-2", "다른 답"]], "--replace")
    assert "changed after this sheet" in answered.axy("import", "verdicts", path, status=1).output
    assert answered.open().verdicts("editor") == []


def test_the_sample_sheet_goes_to_the_second_coder(answered, tmp_path):
    answered.set("policy.double_coding.enabled", True)
    answered.set("policy.double_coding.minimum_cells", 3)
    grades = [[model, question, *[1] * 5] for model, question, _ in ANSWERS[1:]]
    bring(answered, "verdicts", [["model", "question", *AXES], *grades])
    answered.axy("export", "sheet", path := tmp_path / "sheet.xlsx", "--sample")
    fill(path, lambda row: 0)
    answered.axy("import", "verdicts", path)
    magazine = answered.open()
    assert (len(magazine.verdicts("editor")), len(magazine.verdicts("second"))) == (4, 3)
    assert answered.json("double-code", status=1)["uncoded"] == []


def test_an_answer_past_excels_cell_runs_on_in_further_columns(answered, tmp_path):
    text = "가나다라" * 20_000
    bring(answered, "answers", [ANSWERS[0], ["곰", "tax-1", text]])
    answered.axy("export", "sheet", path := tmp_path / "sheet.xlsx")
    rows = read_table(path, {}, ["code"]).rows
    joined = ["".join(v for k, v in row.cells.items() if k.startswith("answer")) for row in rows]
    assert text in joined


def test_results_come_back_unchanged_after_korean_excel_saves_them(answered, tmp_path):
    grades = [["model", "question", *AXES, "reason"], ["여우", "tax-1", 0.5, 0.3, 1, 0, 1, "=틀림"]]
    bring(answered, "verdicts", grades)
    answered.axy("export", "results", path := tmp_path / "results.csv")
    table, before = read_table(path, {}, ["points"]), contents(answered.root)
    assert sorted(row.text("points") for row in table.rows) == ["", "", "", "47.5"]
    write_csv(path, [table.columns, *(row.cells.values() for row in table.rows)], ";", "cp949")
    assert "Unchanged: 1 verdict" in answered.axy("import", "verdicts", path).output
    assert contents(answered.root) == before


def test_results_hold_reasons_answers_and_the_levels_that_make_the_points(answered, tmp_path):
    working = WorkingCopy(answered.open())
    grade = Grade(levels=TOP, reasons={"Q1": "세율이 맞다", "Q2": "국내 기준"})
    verdicts = [working.verdict(cell, "editor", grade) for cell in working.cells.values()]
    working.magazine.add_verdicts(verdicts)
    answered.axy("release", "--waive-cross-check", "없음")
    answered.axy("correct", "--override", "Owl 2", "tax-1", "Q1", "0", "--reason", "틀림")
    answered.axy("export", "results", path := tmp_path / "results.xlsx")
    rows = {row.text("answer"): row for row in read_table(path, {}, ["points"]).rows}
    shown = [rows["10%입니다."].text(key) for key in ("points", "Q1", "overridden", "reason")]
    assert shown == ["70", "틀림", "Q1 was 맞음", "Q1: 세율이 맞다\nQ2: 국내 기준"]
    before = contents(answered.root)
    answered.axy("import", "verdicts", path)
    assert (
        "blind sheet"
        in answered.axy("import", "verdicts", path, "--judge", "second", status=1).output
    )
    assert contents(answered.root) == before


def test_fact_marks_go_out_in_the_sheet_and_come_back(folder, tmp_path):
    bring(folder, "questions", [["id", "prompt", "facts"], ["a", "?", "10%\n5월"], ["b", "!"]])
    bring(folder, "answers", [ANSWERS[0], ["owl", "a", "10%, 6월"], ["owl", "b", "네"]])
    folder.axy("export", "sheet", path := tmp_path / "sheet.xlsx")
    rows = {row.text("question"): row.cells for row in fill(path, lambda row: 1).rows}
    assert rows["a"]["reference"] == "fact 1: 10%\nfact 2: 5월"
    folder.axy("import", "verdicts", path)
    header = ["model", "question", *AXES, "fact 1", "사실 2"]
    for question, marks, cause in [("b", ["stated"], "past the last"), ("a", ["X"], "not one of")]:
        wrong = [header, ["owl", question, *[1] * 5, *marks]]
        assert cause in bring(folder, "verdicts", wrong, status=1).output
    bring(folder, "verdicts", [header, ["owl", "a", *[1] * 5, "Stated", "틀림"]])
    bring(folder, "verdicts", [header, ["owl", "a", *[0] * 5]])
    folder.axy("export", "results", path := tmp_path / "results.csv")
    rows = read_table(path, {}, ["points"]).rows
    shown = [[row.text(key) for key in ("points", "fact 1", "fact 2")] for row in rows]
    assert shown == [["0.0", "stated", "wrong"], ["100.0", "", ""]]
    assert "Unchanged: 2 verdicts" in folder.axy("import", "verdicts", path).stdout


def test_marks_alone_join_a_grade_and_leave_its_levels_reasons_and_quotes(folder):
    bring(folder, "questions", [["id", "prompt", "facts"], ["a", "?", "10%\n5월"]])
    bring(folder, "answers", [ANSWERS[0], ["owl", "a", "10%, 6월"]])
    marks = [
        ["model", "question", "fact 1", "fact 2", "fact 2 quote", *AXES],
        ["owl", "a", "stated", "wrong", "6월"],
    ]
    assert "no grade yet" in bring(folder, "verdicts", marks, status=1).output
    header = ["model", "question", *AXES, "refusal", "Q1 reason", "Q1 quote"]
    graded = ["owl", "a", *[1] * 5, "partial", "세율은 맞다"]
    assert "does not say" in bring(folder, "verdicts", [header, [*graded, "7월"]], status=1).output
    bring(folder, "verdicts", [header, [*graded, "10%"]])
    bring(folder, "verdicts", marks)
    assert "Unchanged: 1 verdict" in bring(folder, "verdicts", marks).stdout
    magazine = folder.open()
    before, after = magazine.verdicts(magazine.policy.rules.primary_judge)
    assert (after.levels, after.refusal) == (before.levels, "partial")
    assert (after.reasons, after.quotes) == ({"Q1": "세율은 맞다"}, {"Q1": "10%"})
    assert [(fact.mark, fact.quote) for fact in after.facts] == [("stated", ""), ("wrong", "6월")]
