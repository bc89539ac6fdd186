import datetime
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scorer.magazine import yaml_files
from scorer.magazine.documents import Model, Question
from scorer.magazine.paths import TEMPLATES
from scorer.magazine.policy import VIEWS, Policy
from scorer.magazine.records import REFUSALS, Answer, Basis, CellKey, Verdict
from scorer.magazine.snapshot import Manifest, Snapshot
from scorer.results.summary import Results
from tests.support.magazines import BOTTOM, TOP

# In P1, 100, 77.5 and 55 points.
STAIRS = {"a": TOP, "b": TOP | {"Q1": 2}, "c": TOP | {"Q2": 1, "Q5": 1}}


def rows(folder):
    return {row["model"]: row for row in folder.json("board")["rows"]}


def fill(folder, levels, questions):
    for model in levels:
        folder.model(model)
    for n in range(questions):
        folder.question(f"q{n}")
    folder.grade(
        {(m, f"q{n}"): given for m, given in levels.items() if given for n in range(questions)}
    )


def test_ties_do_not_chain(folder):
    # q(0.95; 3, 8) = 4.041, so the margin is 4.041 × 15 / √5 = 27.1.
    fill(folder, STAIRS, 5)
    found = [
        (r["score"], r["rank_min"], r["rank_max"], r["tied_with"]) for r in rows(folder).values()
    ]
    assert found == [(100, 1, 2, ["b"]), (77.5, 1, 3, ["a", "c"]), (55, 2, 3, ["b"])]
    assert "1-3  b" in folder.axy("board").stdout


@pytest.mark.parametrize(
    ("key", "value", "tied"),
    [("minimum_sd", 5, []), ("level", 0.8, []), ("minimum_gap", 45, ["b", "c"])],
)
def test_the_policy_decides_ties(folder, key, value, tied):
    fill(folder, STAIRS, 5)
    folder.set(f"policy.confidence_interval.{key}", value)
    assert rows(folder)["a"]["tied_with"] == tied


@pytest.mark.parametrize("levels", [{"a": TOP}, {"a": BOTTOM, "b": BOTTOM}])
@pytest.mark.parametrize("questions", [1, 3])
def test_the_smallest_tables_are_sensible(folder, levels, questions):
    fill(folder, levels, questions)
    for row in rows(folder).values():
        assert (row["rank_min"], row["rank_max"]) == (1, len(levels))
        assert 0 <= row["low"] <= row["score"] <= row["high"] <= 100
        assert row["low"] < row["high"]


def test_a_model_short_of_coverage_has_no_rank(folder):
    fill(folder, {"full": BOTTOM, "one-short": None, "two-short": None, "silent": None}, 5)
    folder.grade(
        {("one-short", f"q{n}"): TOP for n in range(4)}
        | {("two-short", f"q{n}"): TOP for n in range(3)}
    )
    found = [(m, r["score"], r["rank_min"], r["unscored"]) for m, r in rows(folder).items()]
    assert found == [
        ("one-short", 100, 1, 1),
        ("full", 0, 2, 0),
        ("two-short", 100, None, 2),
        ("silent", None, None, 5),
    ]
    folder.set("policy.confidence_interval.minimum_coverage", 0.6)
    assert rows(folder)["two-short"]["rank_min"] == 1


def test_a_thread_is_one_observation_and_is_missing_if_a_turn_is(folder):
    fill(folder, {"a": TOP, "b": TOP}, 2)
    folder.question("q0-next", follows="q0")
    folder.grade({("a", "q0-next"): BOTTOM})
    a, b = rows(folder)["a"], rows(folder)["b"]
    assert (a["score"], a["observations"], b["observations"]) == (pytest.approx(200 / 3), 2, 1)


@cache
def policy():
    return yaml_files.read(TEMPLATES / "starter/scoring.yaml", "scoring.yaml").parse(Policy)


CATEGORIES = {"q1": "P1", "q2": "P4", "q3": "T1", "q4": "P4", "q5": "VL", "q6": "VL"}
KEYS = [CellKey(model, question) for model in "abc" for question in CATEGORIES]
grades = st.tuples(
    st.fixed_dictionaries({axis: st.integers(1, top) for axis, top in TOP.items()}),
    st.sampled_from(REFUSALS),
)
tables = st.fixed_dictionaries({key: st.one_of(grades, grades, grades, st.none()) for key in KEYS})


def results(table, models="abc", questions=tuple(CATEGORIES), blind=""):
    manifest = Manifest(
        format=1,
        episode="1",
        number=1,
        date=datetime.date(2027, 1, 1),
        policy=policy(),
        models=[Model(id=model, name=model, vision=model not in blind) for model in models],
        questions=[Question(id=key, category=CATEGORIES[key], prompt=key) for key in questions],
    )
    basis = Basis(question="", answer="", axes="", judge="")
    verdicts = {
        key: Verdict(**key._asdict(), judge="j", basis=basis, levels=grade[0], refusal=grade[1])
        for key, grade in table.items()
        if grade
    }
    answers = {key: Answer(**key._asdict(), text="답") for key in table}
    return Results(Snapshot(manifest, answers, (), verdicts, {}, ()))


def score(found, view, model):
    return next(row.score for row in found.board(view).rows if row.model == model)


@given(tables, st.permutations("abc"), st.permutations(list(CATEGORIES)))
def test_order_changes_nothing(table, models, questions):
    shuffled, plain = results(table, models, questions, blind="c"), results(table, blind="c")
    assert [shuffled.board(view) for view in VIEWS] == [plain.board(view) for view in VIEWS]


@given(tables, st.sampled_from(KEYS), grades, st.sampled_from(list(TOP)))
def test_raising_a_level_never_lowers_a_score(table, key, grade, axis):
    levels, refusal = grade
    raised = levels | {axis: min(levels[axis] + 1, TOP[axis])}
    before, after = (results(table | {key: (given, refusal)}) for given in (levels, raised))
    assert score(after, "all", key.model) >= score(before, "all", key.model)


@given(tables)
def test_lacking_vision_never_raises_a_score(table):
    assert (score(results(table, blind="a"), "all", "a") or 0) <= (
        score(results(table), "all", "a") or 0
    )
