"""What a workbook shows is what is imported, and what it marks private stays so."""

import datetime
import subprocess

import pytest
import xlsxwriter

from scorer.tables.number_formats import formatted
from tests.support.cli import axy
from tests.support.sheets import ANSWERS, write_csv, write_workbook

NEW_YEAR = datetime.date(2027, 1, 1)
HEADER = ["id", "prompt", "reference"]


def workbook(path, rows, hidden=()):
    """A cell given as a pair is a value and its number format."""
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        for y, row in enumerate(rows):
            sheet.set_row(y, options={"hidden": y in hidden})
            for x, cell in enumerate(row):
                value, code = cell if isinstance(cell, tuple) else (cell, "General")
                sheet.write(y, x, value, book.add_format({"num_format": code}))
    return path


SHOWN = [
    (0.05, 9, "5%"),
    (0.885, "0.0%", "88.5%"),
    (52 / 24, "[h]:mm", "52:00"),
    (0.375, 20, "9:00"),
    (0.625, "[$-412]AM/PM\\ h:mm;@", "오후 3:00"),
    (1_500_000, '#,##0"원"', "1,500,000원"),
    (-1500, "#,##0;[Red](#,##0)", "(1,500)"),
    (1500, '_-[$₩-412]* #,##0_-;-[$₩-412]* #,##0_-;_-[$₩-412]* "-"_-;_-@_-', "₩1,500"),
    (1.1, "0.00", "1.10"),
    (49_500.00000000001, "General", "49500"),
    (7, "000", "007"),
    (1.5, "# ?/?", "1 1/2"),
    (14, 'General"일"', "14일"),
    (NEW_YEAR, 14, "2027-01-01"),
    (NEW_YEAR, 31, "2027년 01월 01일"),
    (NEW_YEAR, 'm"월" d"일"', "1월 1일"),
]


def test_a_cell_is_imported_as_it_is_shown(folder, tmp_path):
    rows = [[f"q{n:02}", f"질문 {n}", (value, code)] for n, (value, code, _) in enumerate(SHOWN)]
    folder.axy("import", "questions", workbook(tmp_path / "q.xlsx", [HEADER, *rows]))
    references = [question.reference for question in folder.open().questions.values()]
    assert references == [shown for _, _, shown in SHOWN]


def test_a_number_that_is_shown_rounded_keeps_its_value():
    assert formatted(0.885, "0%")[:2] == ("89%", "88.5%")


def test_an_id_that_became_a_date_is_recovered_or_refused(folder, tmp_path):
    path = workbook(tmp_path / "q.xlsx", [HEADER, [(NEW_YEAR, "d-mmm"), "질문"]])
    assert "made the date '1-Jan'" in folder.axy("import", "questions", path, status=1).output
    folder.axy("import", "questions", workbook(path, [HEADER, [(NEW_YEAR, "m-d"), "질문"]]))
    assert list(folder.open().questions) == ["1-1"]


def test_another_sheet_is_never_skipped_unmentioned(folder, tmp_path):
    first, path = [HEADER, ["a", "하나"]], tmp_path / "q.xlsx"
    write_workbook(path, 세무=first, 노무=[["Q"], ["둘"]])
    assert "세무 and 노무" in folder.axy("import", "questions", path, status=1).output
    write_workbook(path, 세무=first, 노무=[["b", "둘"]], 답변=ANSWERS)
    assert (
        "Sheets that were not read: '노무', '답변'"
        in folder.axy("import", "questions", path).stderr
    )


def privacy(folder):
    return [question.private for question in folder.open().questions.values()]


@pytest.mark.parametrize(
    ("header", "marks", "private"),
    [
        ("공개/비공개", ["비공개", "공개"], [True, False]),
        ("private (비공개)", ["yes", ""], [True, False]),
        ("구분", ["비공개 문항", ""], [True, False]),
        ("분류", ["비공개", "세무"], [True, False]),
        ("", ["(Private)", ""], [True, False]),
        ("비고", ["비밀번호 문의", ""], [False, False]),
        ("공개/비공개", ["O", "X"], []),
        ("구분", ["", "공개"], []),
        ("비고", ["3월까지 비공개로 둘 것", ""], []),
        ("title", ["[비공개] 연차", ""], []),
        ("private", ['=IF(A2="a","비공개","")', "no"], []),
        ("", ['="비공개"', ""], []),
    ],
)
def test_a_private_mark_is_heeded_wherever_it_stands(folder, tmp_path, header, marks, private):
    rows = [[*HEADER, header], ["a", "하나", "", marks[0]], ["b", "둘", "", marks[1]]]
    folder.axy("import", "questions", workbook(tmp_path / "q.xlsx", rows), status=int(not private))
    assert privacy(folder) == private


def test_a_hidden_row_or_a_private_sheet_needs_a_mark(folder, tmp_path):
    rows, path = [[*HEADER, "private"], ["a", "하나"], ["b", "둘"]], tmp_path / "q.xlsx"
    refused = folder.axy("import", "questions", workbook(path, rows, hidden=[1]), status=1)
    assert "row 2: the row is hidden" in refused.output
    for sheets in ({"비공개": rows}, {"질문": [["비공개 문항 모음"], *rows]}):
        folder.axy("import", "questions", write_workbook(path, **sheets), status=1)
    rows[1] += ["", "O"]
    folder.axy("import", "questions", workbook(path, rows, hidden=[1]))
    assert privacy(folder) == [True, False]


def test_git_stages_no_table_with_private_questions(tmp_path):
    def git(*words):
        return subprocess.run(["git", *words], cwd=tmp_path, capture_output=True, check=True).stdout

    axy("init", tmp_path, "--judge", "editor")
    git("init")
    (tables := tmp_path / "tables").mkdir()
    (tables / "scan.png").write_bytes(b"unseen")
    questions = [[*HEADER, "private", "image"], ["a", "unseen", "", "yes", "scan.png"]]
    write_csv(tmp_path / "never imported.csv", questions)
    for kind, rows in {
        "questions": questions,
        "answers": [ANSWERS[0], ["m", "a", "unseen"]],
    }.items():
        axy("-C", tmp_path, "import", kind, write_csv(tables / f"[{kind}] 1.csv", rows))
    axy("-C", tmp_path, "export", "sheet", tables / "sheet.jsonl")
    git("add", "-A")
    assert b"unseen" not in git("diff", "--cached")
    git("add", "-f", "tables")
    refused = axy("-C", tmp_path, "import", "questions", tables / "[questions] 1.csv", status=1)
    assert "git rm --cached" in refused.output
