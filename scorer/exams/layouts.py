"""The column layouts of the published sets, and where each keeps its choices and its key."""

import ast
import json
import re
import shlex
import warnings
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import mode
from string import ascii_uppercase as LETTERS

from scorer.errors import AxyError
from scorer.magazine.text import well_formed
from scorer.tables.reader import JSON_SUFFIXES, MissingColumns, header_key, read_grid, read_table
from scorer.tables.rows import TableRow, shortened
from scorer.tables.values import as_text, as_typed, plain

LETTER_COLUMNS = LETTERS[:10]
QUESTION_CHARACTERS = 100_000
_CHOICE_WORDS = ("option", "choice", "보기", "선택지", "선지")
COLUMNS = {
    "question": ["문제", "질문", "문항"],
    "passage": ["paragraph", "context", "article", "지문", "제시문", "본문", "flores_passage"],
    "choices": [],  # The Hub's own spelling, which alone implies keys from 0.
    "options": ["선택지", "보기"],
    "box": ["보기"],  # Beside the choices, 보기 is a box of statements that the question is about.
    **{
        letter: [
            *(f"{prefix}{label}" for prefix in _CHOICE_WORDS for label in (letter, number)),
            f"{number}번",
            chr(ord("①") + number - 1),
        ]
        for number, letter in enumerate(LETTER_COLUMNS, 1)
    },
    "answer": ["정답", "답", "key", "answer_key"],
    "answer_index": [],
    "solution": [],
    "subject": ["category", "과목", "분야"],
    "group": ["subject_category", "supercategory"],
    "license_name": [],
    "human_accuracy": [],
    "error_type": [],
    "correct_answer": [],
    "cot": ["cot_content", "chain_of_thought"],
    "cultural_sensitivity_label": [],
}
# Headers of what describes a question, such as `question_type` or 해설.
_ABOUT_QUESTION = re.compile(
    r"(^|[\W_])(id|idx|no|src|url|note|memo|tag|name|pred)s?$|(번호|유형|출처)$"
    r"|(number|type|category|topic|level|source|reference|reason|output|response|prediction)s?$"
    r"|^(answer|정답)|explan|rationale|reasoning$|comment|remark|해설|풀이|비고|메모"
)
# Failing that, one with any of these words may hold a part of it, as may any column of sentences.
_PART_OF_QUESTION = re.compile(
    r"question|passage|context|paragraph|premise|statement|sentence|dialog|choice|option|image"
    r"|figure|(?<![a-z])(table|text)|instruction|hint"
    r"|(문제|질문|자료|조건|전제|대화|예문)\W*\d*$|지문|보기|선택|선지|그림|이미지|사진|도표|^표$"
)
_NUMBER_OR_NO = re.compile(r"[\d.]+|false|no|n|x")
_SENTENCE = re.compile(r"\S+\s+\S+\s+\S.*[.?!다요]\s*$|(\S+\s+){8}|.*[。？]", re.S)
_QUOTED = re.compile(r"""'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*\"""")
RowWithChoices = tuple[TableRow, tuple[str, ...]]


@dataclass(frozen=True)
class Layout:
    family: str
    """The published set that has these columns; empty if none has."""
    key_column: str = "answer"
    key_base: int | None = None
    """What a numeric key counts from, where the layout settles it."""


def read_rows(path: Path) -> tuple[Layout, list[TableRow]]:
    try:
        table = read_table(path, COLUMNS, required=["question"])
        if "보기" in table.headers.get("options", "") and {"choices", "A"} & set(table.columns):
            table = read_table(path, COLUMNS | {"options": []}, required=["question"])
    except MissingColumns:
        if rows := _headerless(path):
            return Layout("MMLU"), rows
        raise
    return _layout(path, table.columns), table.rows


def check_other_columns(rows: Iterable[TableRow], ignored: Collection[str]) -> list[str]:
    """The columns that the model is not shown. One that could be part of a question is refused."""
    unread: dict[str, None] = {}
    passed_over = set(map(header_key, ignored))
    for row in rows:
        for column, cell in row.cells.items():
            if column in COLUMNS or header_key(column) in passed_over:
                continue
            if not (texts := _texts(cell)):
                continue
            if _could_be_part(plain(column), texts):
                raise row.error(
                    f"'{column}' could be part of the question, and the model would not see it. "
                    f"If it is text to read first, head it `passage`; if it is no part, pass "
                    f"--ignore {shlex.quote(column)}"
                )
            unread[column] = None
    return list(unread)


def _could_be_part(header: str, texts: list[str]) -> bool:
    if _ABOUT_QUESTION.search(header) or all(_NUMBER_OR_NO.fullmatch(plain(t)) for t in texts):
        return False
    return bool(_PART_OF_QUESTION.search(header)) or any(_SENTENCE.match(t[:1000]) for t in texts)


def _texts(cell: object) -> list[str]:
    """A cell's text or its list's items, also where a CSV file spells the list out."""
    text = as_text(cell).strip()
    if text.startswith(("[", "{")) and text.endswith(("]", "}")):
        return [quoted[1:-1] for quoted in _QUOTED.findall(text[:QUESTION_CHARACTERS])]
    return [text] if text else []


def question_of(row: TableRow) -> str:
    """The question, after its passage and before its box."""
    parts = row.text("passage"), row.required("question"), row.text("box")
    return "\n".join(filter(None, parts))


def _headerless(path: Path) -> list[TableRow]:
    """MMLU's own files: the question, its choices and the key."""
    lines = [] if path.suffix.lower() in (*JSON_SUFFIXES, ".parquet") else read_grid(path)
    filled = [
        max((n for n, cell in enumerate(line.cells, 1) if as_text(cell).strip()), default=0)
        for line in lines
    ]
    keyed = [
        width
        for line, width in zip(lines, filled, strict=True)
        if width > 3 and len(as_text(line.cells[width - 1]).strip()) == 1
    ]
    if 2 * len(keyed) <= len(lines):
        return []
    width = mode(keyed)
    names = ["question", *LETTER_COLUMNS[: width - 2], "answer"]
    rows: list[TableRow] = []
    for line, own_width in zip(lines, filled, strict=True):
        if own_width > len(names):
            raise AxyError(f"{line.place}: {own_width} cells where other rows have {len(names)}")
        if rows or own_width > 1:  # anything less at the top is a title
            rows.append(TableRow(line.place, dict(zip(names, line.cells, strict=False))))
    return rows


def _layout(path: Path, columns: Collection[str]) -> Layout:
    has = set(columns)
    if not has & {"choices", "options"} and not has >= {"A", "B"}:
        raise AxyError(
            f"{path}: no choices among the columns {', '.join(columns)}. "
            "Give a list in `choices` or `options`, or one column each from `A`"
        )
    if "answer_index" in has:
        return Layout("MMLU-Pro", "answer_index", 0)
    if "solution" in has and "answer" not in has:
        return Layout("KMMLU-Pro", "solution", 1)
    if "answer" not in has:
        raise AxyError(f"{path}: no key among the columns {', '.join(columns)}. Name it `answer`")
    if "choices" in has:
        return Layout("MMLU-Redux" if "error_type" in has else "MMLU", key_base=0)
    if "options" in has:
        return Layout("")
    if "human_accuracy" in has:
        return Layout("KMMLU", key_base=1)
    if "E" in has and "F" not in has:
        return Layout("KorMedMCQA", key_base=1)
    if "cultural_sensitivity_label" in has:
        return Layout("Global-MMLU")
    return Layout("MMMLU" if "subject" in has else "CMMLU")


def choices_of(row: TableRow) -> tuple[str, ...]:
    column = next((name for name in ("choices", "options") if name in row.cells), None)
    if column:
        texts = [as_text(choice) for choice in _listed(row, column)]
    else:
        texts = [row.verbatim(letter) for letter in LETTER_COLUMNS]
    padding = ("", "N/A") if "answer_index" in row.cells else ("",)
    while texts and texts[-1].strip() in padding:
        texts.pop()
    if not 2 <= len(texts) <= len(LETTERS):
        raise row.error(f"{len(texts)} choices; a question needs 2 to {len(LETTERS)}")
    return tuple(map(as_typed, texts))


def _listed(row: TableRow, column: str) -> list[object]:
    """A list as JSON holds it, or as a CSV cell spells it: in JSON's, Python's or NumPy's way."""
    if isinstance(value := row.cells[column], list):
        return value
    text = row.required(column)
    if len(text) <= QUESTION_CHARACTERS:
        with suppress(ValueError, RecursionError):
            if isinstance(parsed := json.loads(text, strict=False), list):
                return [well_formed(as_text(choice)) for choice in parsed]
        if re.fullmatch(r"\[[\s,]*\]", _QUOTED.sub("", text)):
            with suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
                return [well_formed(ast.literal_eval(quoted)) for quoted in _QUOTED.findall(text)]
    raise row.error(f'{column}: {shortened(text)} is not a list such as ["yes", "no"]')


def column_named(name: str, columns: Collection[str]) -> str | None:
    """The column that the user means, whether by the file's spelling or by ours."""
    wanted = header_key(name)
    exact = [column for column in columns if header_key(column) == wanted]
    spelt = [c for c in columns if wanted in map(header_key, COLUMNS.get(c, ()))]
    return next(iter(exact + spelt), None)
