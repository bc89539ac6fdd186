"""A table of answers."""

from pathlib import Path

from scorer.exchange import headers
from scorer.exchange.incoming import NewAnswer
from scorer.exchange.merging import Outcome, importing
from scorer.exchange.new_answers import merge_answers
from scorer.magazine.folder import Magazine
from scorer.tables.reader import read_table
from scorer.tables.rows import NOTHING_IMPORTED, Row, convert_rows


def import_answers(magazine: Magazine, path: Path, replace: bool) -> Outcome:
    table = read_table(path, headers.ANSWERS, ("model", "question", "text"))
    outcome = Outcome.of(path, table, headers.ANSWERS)
    incoming = convert_rows(table.rows, _answer, NOTHING_IMPORTED)
    if empty := [new.place for new in incoming if not new.keys["text"].strip()]:
        outcome.note(f"Empty answers, which count as given: {len(empty)}, the first at {empty[0]}.")
    with importing(magazine) as magazine:
        merge_answers(magazine, incoming, replace, outcome, "table")
    return outcome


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
