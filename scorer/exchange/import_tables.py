"""Importing tables of questions and of answers."""

import re
from pathlib import Path

from scorer.errors import AxyError
from scorer.exchange.formats.chat import image_name
from scorer.exchange.imported import NewAnswer, NewQuestion, new_question
from scorer.exchange.merging import ImportReport, importing, merge_answers, merge_questions
from scorer.magazine import limits
from scorer.magazine.files import read_bytes
from scorer.magazine.folder import Magazine
from scorer.magazine.loading import IMAGE_TYPES
from scorer.magazine.text import nfc
from scorer.tables.reader import Columns, header_key, read_table
from scorer.tables.rows import NOTHING_IMPORTED, Row, as_text, convert_rows, shortened
from scorer.tables.values import plain, says_nothing

# How people head their columns. Where a table has two spellings, the earlier one counts.
_QUESTION_ID = (
    "question id",
    "질문 ID",
    "문항 ID",
    "문제 ID",
    "질문 번호",
    "문항 번호",
    "문제 번호",
    "qid",
)
QUESTION_HEADERS = (*_QUESTION_ID, "question", "질문", "문항", "문제")
MODEL_HEADERS = ("모델", "model name", "모델명", "모델 이름", "model id", "모델 ID")
DATE_HEADERS = ("날짜", "일자", "일시", "수집일", "답변일", "작성일", "채점일")

QUESTION_COLUMNS: Columns = {
    "id": (*_QUESTION_ID, "아이디", "식별자", "번호", "no"),
    "category": ("분류", "분야", "카테고리", "범주", "영역", "주제"),
    "prompt": (
        "프롬프트",
        "질문 내용",
        "question text",
        "question",
        "질문",
        "문제",
        "문항",
        "내용",
    ),
    "title": ("제목",),
    "reference": (
        *("reference answer", "기준 답안", "모범 답안", "참고 답안", "참조 답안"),
        *("기준 답변", "모범 답변", "참고 답변", "정답", "참고", "참조", "references"),
    ),
    "facts": ("필수 사실", "핵심 사실", "사실"),
    "sources": ("source", "출처", "근거"),
    "valid_on": ("기준일", "기준 일자", "기준 날짜", "확인일", "검증일", "유효일"),
    "valid_until": ("만료일", "유효 기한"),
    "image": ("images", "이미지", "그림", "사진"),
    "private": ("비공개", "비공개 여부", "비공개 문항", "비밀", "hidden", "is private", "secret"),
    "public": ("공개", "공개 여부", "공개 범위", "is public", "visibility"),
    "follows": ("앞 질문", "이전 질문", "선행 질문"),
}
ANSWER_COLUMNS: Columns = {
    "model": MODEL_HEADERS,
    "question": QUESTION_HEADERS,
    "text": (
        *("answer", "답변", "응답", "답변 내용", "response", "output"),
        *("답안", "답", "대답", "본문", "텍스트", "내용"),
    ),
    "family": ("계열", "모델 계열", "패밀리"),
    "maker": ("제작사", "개발사", "제조사"),
    "vision": ("비전", "시각", "이미지 지원", "이미지 입력"),
    "date": DATE_HEADERS,
    "temperature": ("온도", "temp"),
    "product": ("제품", "서비스"),
    "web_search": ("웹 검색",),
}


_PRIVACY_WORDS = {"private": True, "비공개": True, "public": False, "공개": False}


def import_questions(magazine: Magazine, path: Path, replace: bool) -> ImportReport:
    table = read_table(path, QUESTION_COLUMNS, ("id", "category", "prompt"))
    report = ImportReport.of(path, table, QUESTION_COLUMNS)
    imported = convert_rows(table.rows, lambda row: _question(row, path.parent), NOTHING_IMPORTED)
    _refuse_unclear_privacy(table.rows)
    with importing(magazine) as magazine:
        merge_questions(magazine, imported, replace, report)
    return report


def _question(row: Row, folder: Path) -> NewQuestion:
    images = dict(_image(row, folder, name) for name in _listed(row, "image", r"[\n;|]"))
    return new_question(
        row.place,
        row.required("id"),
        images,
        category=row.required("category"),
        prompt=row.required("prompt"),
        title=row.text("title"),
        reference=row.text("reference"),
        facts=_listed(row, "facts", r"\n"),
        sources=_listed(row, "sources", r"\n|;\s|\s\|\s|[;|,]\s*(?=https?://)"),
        valid_on=row.date("valid_on"),
        valid_until=row.date("valid_until"),
        follows=None if says_nothing(row.text("follows")) else row.text("follows"),
        private=_is_private(row),
    )


def _listed(row: Row, column: str, separator: str) -> list[object]:
    """A JSON list as it is, or a cell's text in pieces."""
    if isinstance(value := row.cells.get(column), list):
        return value
    if isinstance(value, dict):
        return [value]
    pieces = re.split(separator, row.text(column))
    return [piece.strip() for piece in pieces if not says_nothing(piece)]


def _is_private(row: Row) -> bool | None:
    for column in ("private", "public"):
        if (word := header_key(row.text(column))) in _PRIVACY_WORDS:
            return _PRIVACY_WORDS[word]
        if (flag := row.flag(column)) is not None:
            return flag == (column == "private")
    return None


def _refuse_unclear_privacy(rows: list[Row]) -> None:
    """An empty cell means public, unless the marks in the others suggest the opposite."""
    if not (blank := [row for row in rows if _is_private(row) is None]):
        return
    if any(row.text("public") for row in rows) and all(_is_private(r) is not True for r in rows):
        raise blank[0].error("public is empty, while other rows say yes; put yes or no in each")
    marks = {plain(row.text("private")) for row in rows} - {""}
    if marks and marks <= {"x", "×"}:
        row = next(row for row in rows if row.text("private"))
        raise row.error("private: among empty cells, X could mean yes or no; write which")


def _image(row: Row, folder: Path, name: object) -> tuple[str, bytes]:
    """An image by its path from the table's folder, and a name that no other image can share."""
    path = folder / nfc(as_text(name)).replace("\\", "/")
    if path.suffix.lower() not in IMAGE_TYPES:
        raise row.error(f"image: {shortened(path.name)} is not one of {', '.join(IMAGE_TYPES)}")
    try:
        beside = {nfc(other.name): other for other in path.parent.iterdir()}
        data = read_bytes(beside.get(path.name, path), limits.IMAGE_BYTES)
    except (OSError, ValueError):
        raise row.error(f"image: cannot read {path}; paths start from the table's folder") from None
    except AxyError as error:
        raise row.error(f"image: {error}") from None
    return image_name(data, path.suffix.lower()), data


def import_answers(magazine: Magazine, path: Path, replace: bool) -> ImportReport:
    table = read_table(path, ANSWER_COLUMNS, ("model", "question", "text"))
    report = ImportReport.of(path, table, ANSWER_COLUMNS)
    imported = convert_rows(table.rows, _answer, NOTHING_IMPORTED)
    if empty := [new.place for new in imported if not new.keys["text"].strip()]:
        report.note(f"Empty answers, which count as given: {len(empty)}, the first at {empty[0]}.")
    with importing(magazine) as magazine:
        merge_answers(magazine, imported, replace, report, "table")
    return report


def _answer(row: Row) -> NewAnswer:
    if row.cells.get("text") is None:
        raise row.error("text is missing")
    temperature = row.number("temperature")
    if temperature is not None and not 0 <= temperature <= 2:
        raise row.error(f"temperature: {temperature:g} is not between 0 and 2")
    return NewAnswer(
        row.place,
        row.required("model"),
        row.required("question"),
        {
            "text": row.verbatim("text"),
            "date": row.date("date"),
            "requested_temperature": temperature,
            "applied_temperature": temperature,
            "product": row.text("product") or None,
            "web_search": row.flag("web_search"),
        },
        {"family": row.text("family"), "maker": row.text("maker"), "vision": row.flag("vision")},
    )
