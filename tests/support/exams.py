"""Made-up multiple-choice sets in each published layout, and a server that knows their keys."""

import csv
import json
import re

from arro3.io import infer_json_schema, read_json, write_parquet

LETTERS = "ABCDEFGHIJ"


def sums(count, start=1):
    """Questions whose right choice is `sum N`, with the key moving through the positions."""
    questions = []
    for n in range(start, start + count):
        options = [f"wrong {n}-{position}" for position in range(4)]
        options[n % 4] = f"sum {2 * n}"
        questions.append((f"What is {n} + {n}?", options, n % 4))
    return questions


def _columns(options, prefix=""):
    names = [prefix + letter.lower() if prefix else letter for letter in LETTERS]
    return dict(zip(names, options, strict=False))


LAYOUTS = {
    "cais": lambda q, o, k: {"question": q, "choices": o, "answer": k},
    "pro": lambda q, o, k: {"question": q, "options": o, "answer": LETTERS[k], "answer_index": k},
    "kmmlu": lambda q, o, k: {"question": q, "answer": k + 1, **_columns(o), "Human Accuracy": 0},
    "cmmlu": lambda q, o, k: {"": 0, "Question": q, **_columns(o), "Answer": LETTERS[k]},
    "kmmlu-pro": lambda q, o, k: {"question": q, "options": o, "solution": str(k + 1)},
    "kormed": lambda q, o, k: {"question": q, **_columns([*o, "none"]), "answer": k + 1},
    "global": lambda q, o, k: {"question": q, **_columns(o, "option_"), "answer": LETTERS[k]},
    "mmmlu": lambda q, o, k: {"Question": q, **_columns(o), "Answer": LETTERS[k], "Subject": "s"},
}


def records(layout, questions, **more):
    return [LAYOUTS[layout](*question) | more for question in questions]


def write(path, rows):
    """Records in the format that the name asks for; lists become a CSV with no header."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".csv":
        if isinstance(rows[0], dict):
            rows = [list(rows[0]), *(row.values() for row in rows)]
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
    elif path.suffix == ".json":
        path.write_text(json.dumps(rows))
    else:
        path.write_text("\n".join(map(json.dumps, rows)))
    if path.suffix == ".parquet":
        write_parquet(read_json(path, infer_json_schema(path)).read_all(), path)
    return path


def write_mmlu(path, questions):
    return write(path, [[q, *options, LETTERS[key]] for q, options, key in questions])


def knowing(call):
    """The letter of the last question's right choice."""
    return re.findall(r"^\(?([A-J])[.)] sum", call.text, re.MULTILINE)[-1]
