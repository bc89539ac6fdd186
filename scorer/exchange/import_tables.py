"""Importing tables of questions, of answers and of models."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from scorer.errors import AxyError
from scorer.exchange.git import keep_out_of_git
from scorer.exchange.imported import GENERAL, NewAnswer, NewQuestion, image_name, new_question
from scorer.exchange.merging import (
    ImportReport,
    Names,
    importing,
    merge_answers,
    merge_model,
    merge_questions,
)
from scorer.exchange.privacy import private_marks
from scorer.magazine import limits
from scorer.magazine.documents import Model, Question, find_model
from scorer.magazine.files import read_bytes
from scorer.magazine.folder import Magazine
from scorer.magazine.loading import IMAGE_TYPES
from scorer.magazine.text import fingerprint, nfc, slug
from scorer.tables.reader import Columns, Table, header_key, read_table, spelled
from scorer.tables.rows import TableRow, convert_rows, parse, shortened
from scorer.tables.values import as_text, parse_number, says_nothing

# How people head their columns. Where a table has two spellings, the earlier one counts.
# A header that could as well hold the editor's own notes, such as 비고 or 참고, is never listed.
_QUESTION_ID = spelled(
    "question id, 질문 ID, 문항 ID, 문제 ID, 질문 번호, 문항 번호, 문제 번호, qid"
)
_ANSWER = spelled("answer, 답변, 응답, 답변 내용, response, output, 답안, 답, 대답")
QUESTION_HEADERS = (*_QUESTION_ID, *spelled("question, 질문, 문항, 문제"))
MODEL_HEADERS = spelled("모델, model name, 모델명, 모델 이름, model id, 모델 ID")
DATE_HEADERS = spelled("날짜, 일자, 일시, 수집일, 답변일, 작성일, 채점일")

QUESTION_COLUMNS: Columns = {
    "id": (*_QUESTION_ID, *spelled("아이디, 식별자, 번호, no")),
    "category": spelled("분류, 분야, 카테고리, 범주, 영역, 주제, domain"),
    "prompt": spelled(
        """프롬프트, 질문 내용, question text, question, 질문, 문제, 문항, query, Q, 질의 내용,
        질의, user input, 내용"""
    ),
    "title": ("제목",),
    "reference": spelled(
        """reference answer, 기준 답안, 모범 답안, 참고 답안, 참조 답안, 기준 답변, 모범 답변,
        참고 답변, 정답, ground truth, ground truths, expected answer, target answer, gold answer,
        correct answer, answer, 답변, 답안, 답, A, references, 답변 내용, 회신 내용, 회신"""
    ),
    "facts": spelled("필수 사실, 핵심 사실, 사실"),
    "sources": spelled("source, 출처, 근거"),
    "valid_on": spelled("기준일, 기준 일자, 기준 날짜, 확인일, 검증일, 유효일"),
    "valid_until": spelled("만료일, 유효 기한"),
    "image": spelled("images, 이미지, 그림, 사진"),
    "private": spelled("비공개, 비공개 여부, 비공개 문항, 비밀, hidden, is private, secret"),
    "public": spelled("공개, 공개 여부, 공개 범위, is public, visibility"),
    "follows": spelled("앞 질문, 이전 질문, 선행 질문"),
    "model": MODEL_HEADERS,  # never imported: it tells a table of answers or grades
}
_TRAITS: Columns = {
    "family": spelled("계열, 모델 계열, 패밀리"),
    "maker": spelled("제작사, 개발사, 제조사"),
    "vision": spelled("비전, 시각, 이미지 지원, 이미지 입력"),
}
ANSWER_COLUMNS: Columns = {
    "model": MODEL_HEADERS,
    "question": QUESTION_HEADERS,
    "text": (*_ANSWER, *spelled("본문, 텍스트, 내용")),
    **_TRAITS,
    "date": DATE_HEADERS,
    "temperature": spelled("온도, temp"),
    "product": spelled("제품, 서비스"),
    "web_search": ("웹 검색",),
}
MODEL_COLUMNS: Columns = {
    "name": spelled("model name, 이름, 모델명, 모델 이름, name, model, 모델"),
    "id": spelled("아이디, 식별자, model id, 모델 ID"),
    **_TRAITS,
    "after": spelled("predecessor, 이전 모델, 전작"),
    "description": spelled("설명, 소개"),
    "aliases": spelled("alias, 별칭"),
    "active": ("활성",),
    "kind": (),
    "model": spelled("api model, API 모델"),
    "base_url": (),
    "api_key_env": (),
    "max_tokens": (),
    "input_price": spelled("입력 가격, 입력 단가"),
    "output_price": spelled("출력 가격, 출력 단가"),
}


def import_questions(magazine: Magazine, path: Path, replace: bool) -> ImportReport:
    table = read_table(path, QUESTION_COLUMNS, ["prompt"], unlike=["model"])
    report = ImportReport.of(path, table)
    _refuse_other_tables(path, table)
    marks = private_marks(path, table, QUESTION_COLUMNS)
    with importing(magazine) as magazine:
        imported = convert_rows(
            zip(table.rows, marks, strict=True), lambda marked: _question(*marked, path.parent)
        )
        unnamed = [n for n, row in enumerate(table.rows) if not row.text("id")]
        uncategorised = [n for n, row in enumerate(table.rows) if not row.text("category")]
        ids = _stable_ids([imported[n].question for n in unnamed], magazine.questions.values())
        for n, made in zip(unnamed, ids, strict=True):
            imported[n] = imported[n].changed(id=made)
        for n in uncategorised:
            if present := magazine.questions.get(imported[n].question.id):
                imported[n] = imported[n].changed(category=present.category)
        merge_questions(magazine, imported, replace, report)
        private = [
            row
            for row, new in zip(table.rows, imported, strict=True)
            if magazine.questions[new.question.id].private
        ]
        if private:
            images = [image for row in private for image in _image_paths(row, path.parent)]
            report.notes.append(f"Private questions: {len(private)} of {len(imported)}.")
            report.notes += keep_out_of_git(magazine.root, [path, *images])
    if unnamed:
        report.note(f"Questions with no id, which got one from their wording: {len(unnamed)}.")
    if uncategorised:
        report.note(
            f"Questions with no category: {len(uncategorised)}. New ones go in '{GENERAL}'."
        )
    return report


def _refuse_other_tables(path: Path, table: Table) -> None:
    """Tables of answers, of grades and of exam questions have a column of prompts too."""
    reference = header_key(table.headers.get("reference", ""))
    may_be_answers = reference in map(header_key, (*_ANSWER, "A"))
    if "model" in table.columns and (may_be_answers or "id" not in table.columns):
        raise AxyError(
            f"{path} has the column '{table.headers['model']}', so it holds answers or grades; "
            "see `axy import --help`, or delete that column"
        )
    headers = {reference, *map(header_key, table.columns)}
    if headers >= {"a", "b"} or headers & {"choices", "options", "선택지"}:
        raise AxyError(
            f"{path} has choices, which the models would not see; "
            "run it with `axy exam`, or move the choices into the prompt"
        )


def _question(row: TableRow, private: bool | None, folder: Path) -> NewQuestion:
    return new_question(
        row.place,
        row.name("id") or "unnamed",
        dict(_image(row, path) for path in _image_paths(row, folder)),
        category=row.text("category") or GENERAL,
        prompt=row.required("prompt"),
        title=row.text("title"),
        reference=_reference(row),
        facts=_listed(row, "facts", r"\n"),
        sources=_listed(row, "sources", r"\n|;\s|\s\|\s|[;|,]\s*(?=https?://)"),
        valid_on=row.date("valid_on"),
        valid_until=row.date("valid_until"),
        follows=None if says_nothing(row.text("follows")) else row.name("follows"),
        private=private,
    )


def _stable_ids(questions: Sequence[Question], present: Iterable[Question]) -> list[str]:
    """Ids that do not depend on a row's position. A question that is there already keeps its own.

    Rows that ask the same are told apart by their references.
    """

    def asked(question: Question) -> str:
        return fingerprint(question.prompt.split(), question.image_digests, question.follows)

    def whole(question: Question) -> str:
        return fingerprint(asked(question), question.reference.split())

    alike = Counter({whole(question): asked(question) for question in questions}.values())
    known = {key(question): question.id for question in present for key in (asked, whole)}
    keys = [(asked if alike[asked(q)] == 1 else whole)(q) for q in questions]
    return [
        known.get(whole(question)) or known.get(key) or f"q-{key[:10]}"
        for question, key in zip(questions, keys, strict=True)
    ]


def _reference(row: TableRow) -> str:
    """Data sets may list several right answers."""
    listed = row.cells.get("reference")
    if isinstance(listed, list) and all(isinstance(each, str) for each in listed):
        return "\n".join(listed)
    return row.text("reference")


def _listed(row: TableRow, column: str, separator: str) -> list[object]:
    """A JSON list as it is, or a cell's text in pieces."""
    if isinstance(value := row.cells.get(column), list):
        return value
    if isinstance(value, dict):
        return [value]
    pieces = re.split(separator, row.text(column))
    return [piece.strip() for piece in pieces if not says_nothing(piece)]


def _image_paths(row: TableRow, folder: Path) -> list[Path]:
    """Paths start from the table's folder. A file's name may have its Hangul decomposed."""
    paths = []
    for name in _listed(row, "image", r"[\n;|]"):
        path = folder / nfc(as_text(name)).replace("\\", "/")
        with suppress(OSError, ValueError):
            path = next((p for p in path.parent.iterdir() if nfc(p.name) == path.name), path)
        paths.append(path)
    return paths


def _image(row: TableRow, path: Path) -> tuple[str, bytes]:
    """An image under a name that no other image can share."""
    if path.suffix.lower() not in IMAGE_TYPES:
        raise row.error(f"image: {shortened(path.name)} is not one of {', '.join(IMAGE_TYPES)}")
    try:
        data = read_bytes(path, limits.IMAGE_BYTES)
    except (OSError, ValueError):
        raise row.error(f"image: cannot read {path}; paths start from the table's folder") from None
    except AxyError as error:
        raise row.error(f"image: {error}") from None
    return image_name(data, path.suffix.lower()), data


def import_answers(magazine: Magazine, path: Path, replace: bool) -> ImportReport:
    table = read_table(path, ANSWER_COLUMNS, ("model", "question", "text"))
    report = ImportReport.of(path, table)
    imported = convert_rows(table.rows, _answer)
    if empty := [new.place for new in imported if not new.keys["text"].strip()]:
        report.note(f"Empty answers, which count as given: {len(empty)}, the first at {empty[0]}.")
    with importing(magazine) as magazine:
        cells = merge_answers(magazine, imported, replace, report, "table")
        if any(magazine.questions[key.question].private for key in cells):
            report.notes += keep_out_of_git(magazine.root, [path])
    return report


def _answer(row: TableRow) -> NewAnswer:
    if row.cells.get("text") is None:
        raise row.error("text is missing")
    temperature = row.number("temperature")
    if temperature is not None and not 0 <= temperature <= 2:
        raise row.error(f"temperature: {temperature:g} is not between 0 and 2")
    return NewAnswer(
        row.place,
        row.required("model"),
        row.name("question") or row.required("question"),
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


def import_models(magazine: Magazine, path: Path, replace: bool) -> ImportReport:
    columns = {**MODEL_COLUMNS, "question": QUESTION_HEADERS}
    table = read_table(path, columns, ["name"], unlike=["question"])
    report = ImportReport.of(path, table)
    if "question" in table.columns:
        raise AxyError(
            f"{path} has the column '{table.headers['question']}', so it is no list of models"
        )
    with importing(magazine) as magazine:
        names = Names(magazine, report)
        rows = convert_rows(table.rows, lambda row: (row, _model(row, names)))
        known = magazine.models | {model.id: model for _, model in rows}

        def merge(entry: tuple[TableRow, Model]) -> None:
            row, model = entry
            if not says_nothing(after := row.text("after")):
                try:
                    model = model.replace(after=find_model(known, after).id)
                except AxyError as error:
                    raise row.error(f"after: {error}") from None
            if (first := next(r for r, other in rows if other.id == model.id)) is not row:
                raise row.error(f"'{model.name}' has the id of {first.place}; keep one row")
            merge_model(magazine, row.place, model, replace, report)

        convert_rows(rows, merge)
        magazine.reopen()  # what was written must load, or it is all taken back
    return report


def _model(row: TableRow, names: Names) -> Model:
    """Only what the row gives counts as set."""
    name = row.required("name")
    texts = ("family", "maker", "description", "kind", "model", "base_url")
    keys: dict[str, object] = {
        key: row.text(key) for key in texts if not says_nothing(row.text(key))
    }
    if "kind" in keys:
        keys["kind"] = row.text("kind").lower()
    if not re.fullmatch(r"([A-Z_][A-Z\d_]*)?", key_name := row.text("api_key_env")):
        raise row.error(
            "api_key_env: give the variable's name, such as OPENAI_API_KEY, and never a key"
        )
    prices = {side: row.parsed(f"{side}_price", _price) for side in ("input", "output")}
    if list(prices.values()).count(None) == 1:
        raise row.error("give both input_price and output_price, or neither")
    keys |= {
        "api_key_env": key_name,
        "vision": row.flag("vision"),
        "active": row.flag("active"),
        "max_tokens": row.parsed("max_tokens", _count),
        "aliases": _listed(row, "aliases", r"[\n;|,]"),
        "prices": None if None in prices.values() else prices,
    }
    given = {key: value for key, value in keys.items() if value not in (None, "", [])}
    if row.name("id"):
        return parse(Model, given | {"id": slug(row.name("id")), "name": name}, row.place)
    known = names.known_model(name)
    identity = {"id": known.id, "name": known.name} if known else {"id": slug(name), "name": name}
    return parse(Model, given | identity, row.place)


def _price(text: str) -> float:
    """US dollars for a million tokens, with or without the sign."""
    return parse_number(text.removeprefix("$"))


def _count(text: str) -> float:
    """A count has no decimals, so `4,096` and `4.096` mean the same."""
    return parse_number(re.sub(r"[.,](?=\d{3}\b)", "", text))
