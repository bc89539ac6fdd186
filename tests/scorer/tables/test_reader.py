import datetime
import json
import unicodedata
import zipfile
from pathlib import Path

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from scorer.errors import AxyError
from scorer.tables import files
from scorer.tables.reader import read_grid, read_table
from scorer.tables.rows import TableRow
from scorer.tables.writer import CELL_UNITS, cell_parts, unguarded, write_table
from tests.support.sheets import csv_text, write_csv, write_workbook

COLUMNS = {"id": ["번호"], "text": ["답변"]}
BODY = [["a", "네, 맞아요;\n둘째 줄"], ["b", '"따옴표"']]
CLEAN = [["id", "text"], *BODY]
OBJECTS = [{"ID": key, "답변": text} for key, text in BODY]


def cells(path):
    rows = read_table(path, COLUMNS, ["id", "text"]).rows
    return [[row.verbatim("id"), row.verbatim("text")] for row in rows]


FORMS = {
    "bom.csv": csv_text(CLEAN).encode("utf-8-sig"),
    "cp949.csv": csv_text([["번호", "답변"], *BODY]).encode("cp949"),
    "utf16.txt": csv_text(CLEAN, "\t").encode("utf-16"),
    "utf16-no-mark.csv": csv_text(CLEAN).encode("utf-16-le"),
    "semicolons.csv": ("sep=;\n" + csv_text(CLEAN, ";")).encode(),
    "cased.CSV": csv_text([[" Id ", "TEXT (required)"], *BODY]).encode(),
    "decomposed.csv": csv_text([["id", unicodedata.normalize("NFD", "답변")], *BODY]).encode(),
    "title.csv": csv_text([["text, 1월"], [], *CLEAN[:2], ["", ""], CLEAN[0], CLEAN[2]]).encode(),
    "lines.jsonl": "\r\n\r\n".join(map(json.dumps, OBJECTS)).encode("utf-8-sig"),
    "list.json": json.dumps(OBJECTS, indent=2).encode("utf-16"),
    "wrapped.json": json.dumps({"answers": OBJECTS}).encode(),
}


@pytest.mark.parametrize("name", FORMS)
def test_files_as_people_save_them_read_like_clean_ones(tmp_path, name):
    (tmp_path / name).write_bytes(FORMS[name])
    assert cells(tmp_path / name) == BODY


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("네", "cp949"),
        ("똠방각하", "cp949"),
        ("大韓民國", "cp949"),
        ("It’s", "cp1252"),
        ("café", "cp1252"),
    ],
)
def test_a_short_file_keeps_its_encoding(tmp_path, text, encoding):
    path = write_csv(tmp_path / "t.csv", [CLEAN[0], ["a", text]], encoding=encoding)
    assert cells(path) == [["a", text]]


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("t.csv", "id,text\na,가나다라마\nb,".encode() + b"\xff", r"t.csv:3: not UTF-8"),
        ("t.csv", b'id,text\na,"x\ny"\nb,one, two\n', r"t.csv:4: 3 cells under 2"),
        ("t.csv", b'id,text\na,"open\nb,x\n', r"t.csv:2: a cell opens with a quotation"),
        ("t.csv", b"id,text,Text\na,b,c\n", r"t.csv:1: two columns are both 'text'"),
        ("t.csv", b"id,body\na,b\n", r"t.csv:1: no column 'text' among 'id', 'body'"),
        ("t.csv", b"id,text" + b"," * 20_000, "t.csv:1: past the limit of 16,384 columns"),
        ("t.json", b"[" + b"{}," * 10_000_000, "past the limit of 20,000,000 JSON values"),
        ("t.csv", b"", "is empty"),
        ("t.jsonl", b'{"id": 1, "text": "a"}\n{"id": 2,\n', r"t.jsonl:3: not valid JSON"),
        ("t.jsonl", b'{"id": 1, "text": "a", "text": "b"}', "'text' stands twice"),
        ("t.jsonl", b'{"id": 1, "text": ["a"]}', "expected text"),
        ("t.json", b"[" * 100_000, "nested past the limit"),
        ("t.json", b"[" * 150 + b"]" * 150, "nested past the limit"),
        ("t.xlsx", b"PK\x03\x04 cut short", "not a workbook"),
        ("t.parquet", b"PAR1 cut short", "not a Parquet file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_doubtful_file_is_refused_with_its_place_and_cause(tmp_path, name, data, message):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(AxyError, match=message):
        cells(tmp_path / name)


def test_a_workbook_gives_the_sheet_that_holds_the_table(tmp_path):
    path = write_workbook(
        tmp_path / "t.xlsx", notes=[["memo"]], data=[["제목"], CLEAN[0], [7, 0.5]]
    )
    assert cells(path) == [["7", "0.5"]]
    assert read_table(path, COLUMNS, ["id"]).rows[0].place.endswith("sheet data, row 3")
    with pytest.raises(AxyError, match="the sheets one and two each hold"):
        cells(write_workbook(path, one=CLEAN, two=CLEAN))


def test_merged_cells_fill_down_and_error_cells_are_not_text(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, CLEAN[0])
        sheet.merge_range("A2:A3", "a")
        sheet.write("B2", "x")
        sheet.write_formula("B3", "=-text", None, "#NAME?")
    rows = read_table(tmp_path / "t.xlsx", COLUMNS).rows
    assert [row.text("id") for row in rows] == ["a", "a"]
    with pytest.raises(AxyError, match=r"row 3: text: the cell shows the error #NAME\?"):
        rows[1].verbatim("text")


def test_workbooks_past_the_limits_are_refused_before_unpacking(tmp_path, monkeypatch):
    with xlsxwriter.Workbook(tmp_path / "far.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "id")
        sheet.write("XFD1048576", "x")
    with pytest.raises(AxyError, match="values reach XFD1048576"):
        cells(tmp_path / "far.xlsx")
    monkeypatch.setattr(files, "FILE_BYTES", 2**20)
    with zipfile.ZipFile(tmp_path / "big.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b" " * 2**21)
    with pytest.raises(AxyError, match="unpacks past the limit of 1 MB"):
        cells(tmp_path / "big.xlsx")


def test_parquet_keeps_lists(tmp_path):
    from arro3.core import Array, DataType, Table, list_array
    from arro3.io import write_parquet

    listed = list_array(Array([0, 2], DataType.int32()), Array(["x", "y"], DataType.string()))
    table = Table.from_pydict({"번호": Array([7], DataType.int64()), "text": listed})
    write_parquet(table, tmp_path / "t.parquet")
    [row] = read_table(tmp_path / "t.parquet", COLUMNS).rows
    assert row.cells == {"id": 7, "text": ["x", "y"]}


def test_a_grid_needs_no_header(tmp_path):
    rows = [["one, two, three", " a", " b", " c"], ["four", "d", "e", "f"]]
    assert [line.cells for line in read_grid(write_csv(tmp_path / "t.csv", rows, ";"))] == rows


@pytest.mark.parametrize(
    "typed",
    [
        *("2027-01-22", "2027. 1. 22.", "2027년 1월 22일 (금)", "2027/1/22 오후 3:00", "20270122"),
        *("22/01/2027", "1/22/2027", "22 Jan 2027", "January 22, 2027", "２０２７-01-22", 46409.0),
        datetime.datetime(2027, 1, 22, 9),
    ],
)
def test_dates_as_people_type_them(typed):
    assert TableRow("t:2", {"on": typed}).date("on") == datetime.date(2027, 1, 22)


@pytest.mark.parametrize("typed", ["0.75", "0,75", " 75 %", ".75", "０.７５", 0.75])
def test_numbers_as_people_type_them(typed):
    assert TableRow("t:2", {"n": typed}).number("n") == 0.75


@pytest.mark.parametrize(
    ("kind", "typed", "cause"),
    [
        ("date", "01/02/2027", "day first or month first"),
        ("date", "2027-02-30", "not a day"),
        ("number", "1,234", "could be 1234 or 1.234"),
        ("number", "inf", "not a number"),
        ("flag", "maybe", "neither"),
    ],
)
def test_ambiguous_values_are_not_guessed(kind, typed, cause):
    with pytest.raises(AxyError, match=f"t:2: c: '{typed}' .*{cause}"):
        getattr(TableRow("t:2", {"c": typed}), kind)("c")


AWKWARD = ["=1+1", "'=a", " @x", "\u2028", "\r\n", '"', ",", "_x000D_", "<r>&</r>", "😀", "\t"]
TEXTS = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=4), max_size=4).map("".join)


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx", ".jsonl", ".json"])
@given(texts=st.lists(TEXTS, min_size=1, max_size=4))
def test_what_is_written_reads_back_and_never_runs(tmp_path_factory, suffix, texts):
    path = tmp_path_factory.getbasetemp() / f"written{suffix}"
    write_table(path, CLEAN[0], [["a", text] for text in texts])
    read = [text for _, text in cells(path)]
    if suffix in (".csv", ".tsv"):
        assert not any(text.lstrip().startswith(("=", "+", "-", "@")) for text in read)
        read = [unguarded(text) for text in read]
    assert read == texts


@pytest.mark.parametrize("suffix", [".csv", ".jsonl", ".xlsx"])
@given(data=st.binary(max_size=40), start=st.sampled_from([b"", b"id,text\n", b'{"id":1,"text":"']))
def test_any_bytes_give_storable_text_or_a_message(tmp_path_factory, suffix, data, start):
    path = tmp_path_factory.getbasetemp() / f"noise{suffix}"
    path.write_bytes(start + data)
    try:
        read = cells(path)
    except AxyError as error:
        assert path.name in str(error)
    else:
        assert json.loads(json.dumps(read, ensure_ascii=False).encode()) == read


def test_long_text_is_split_to_fit_excel_without_loss():
    text = "a" + "😀" * 40_000
    parts = cell_parts(text)
    assert "".join(parts) == text
    assert max(len(part.encode("utf-16-le")) // 2 for part in parts) < CELL_UNITS


def test_the_older_excel_format_is_read_with_its_merged_cells_and_dates():
    path = Path(__file__).with_name("answers.xls")
    assert cells(path) == [["7", "네, 맞아요;\n둘째 줄"], ["7", "0.5"]]
    assert read_table(path, COLUMNS).rows[0].date("date") == datetime.date(2027, 1, 22)


def test_an_opendocument_sheet_is_refused_with_the_way_out(tmp_path):
    with zipfile.ZipFile(tmp_path / "t.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
    with pytest.raises(AxyError, match=r"t.ods: .*save it as .xlsx"):
        cells(tmp_path / "t.ods")
