import json

import pytest
import xlsxwriter

from scorer.indices.records import IndexEntry
from scorer.indices.stored import published_indices
from tests.support.exams import write
from tests.support.sheets import write_csv

ROW = {
    "model": "Owl-2026",
    "index": "MMLU",
    "value": "88.5",
    "interval": "",
    "date": "2026-11-03",
    "source": "A report, https://example.org/r",
    "conditions": "5-shot",
}
ARENA = {
    category: {
        name: {"rating": rating, "rating_q025": rating - 8, "rating_q975": rating + 9}
        for name in ("owl-2026", "owl-2026-mini")
    }
    for category, rating in (("full", 1400.126), ("korean", 1350), ("math", 1300))
}
ANALYSIS = {
    "intelligence_index_version": "4.1",
    "data": [
        {
            "id": "0c1f",
            "slug": "owl-2026",
            "name": "Owl (high)",
            "evaluations": {
                "artificial_analysis_intelligence_index": 61.37,
                "artificial_analysis_coding_index": None,
            },
        }
    ],
}


@pytest.fixture
def bring(folder, tmp_path):
    folder.model("owl", aliases=["owl-2026"])

    def run(data, *options, name="index.csv", status=0):
        path = write(tmp_path / name, data)
        result = folder.axy("import", "index", path, "--json", *options, status=status)
        return result.stderr if status else json.loads(result.stdout)

    return run


def entries(folder):
    return published_indices(folder.open()).entries


def test_names_match_through_aliases_and_are_never_guessed(bring, folder):
    rows = [ROW, ROW | {"model": "owl-2025"}, ROW | {"model": "owl 2026"}]
    assert bring(rows) == {
        "added": 1,
        "unchanged": 0,
        "unmatched": ["owl 2026", "owl-2025"],
        "withheld": 0,
    }
    (entry,) = entries(folder)
    assert (entry.model, entry.value, entry.url) == ("owl", 88.5, "https://example.org/r")
    assert bring(rows)["added"] == 0


@pytest.mark.parametrize(
    "interval",
    [
        "±1.5",
        "1.5",
        "+/- 1.5%",
        "87–90",
        "87-90",
        "87.0 ~ 90.0",
        "[87, 90]",
        "87.0,90.0",
        "+1.5/-1.5",
    ],
)
def test_intervals_as_people_type_them(bring, folder, interval):
    bring([ROW | {"value": "88.5%", "interval": interval}])
    (entry,) = entries(folder)
    assert (entry.low, entry.value, entry.high, entry.scale) == (87, 88.5, 90, "%")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"source": ""}, "source is empty"),
        ({"date": ""}, "date is empty"),
        ({"value": "high"}, "is not a number"),
        ({"interval": "1–2"}, "does not hold"),
        ({"interval": "wide"}, "is none of"),
        ({"value": "12"}, "another figure"),
        ({"source": "axy exam"}, "disclosed letters"),
        ({"url": "javascript:alert(1)"}, "url"),
    ],
)
def test_a_bad_row_stops_the_whole_import(bring, folder, change, cause):
    message = bring([ROW | {"url": ""}, ROW | {"url": ""} | change], status=1)
    assert cause in message and "index.csv:3" in message
    assert not entries(folder)


def test_a_name_in_two_models_files_is_refused(bring, folder):
    folder.model("hawk", aliases=["OWL-2026"])
    assert "names hawk and owl" in bring([ROW], status=1)


def test_the_latest_figure_stands_and_other_conditions_stand_beside_it(bring, folder):
    bring([ROW, ROW | {"value": 80, "conditions": "0-shot"}])
    bring([ROW | {"value": 70, "date": "2025-01-20"}])
    assert [entry.value for entry in entries(folder)] == [80, 88.5]
    bring([ROW | {"value": 89}])
    assert [entry.value for entry in entries(folder)] == [80, 89]
    bring([ROW])
    assert [entry.value for entry in entries(folder)] == [80, 88.5]


def test_lmarena_gives_its_overall_and_korean_ratings(bring, folder):
    name = "leaderboard-text.json"
    assert "--date" in bring(ARENA, name=name, status=1)
    assert "did you mean 'korean'" in bring(ARENA, "--category", "korea", name=name, status=1)
    assert bring(ARENA, "--date", "2025-12-20", name=name)["unmatched"] == ["owl-2026-mini"]
    assert [(e.index, e.value, e.high) for e in entries(folder)] == [
        ("LMArena text (full)", 1400.13, 1409.13),
        ("LMArena text (korean)", 1350, 1359),
    ]


def test_lmarenas_table_carries_its_own_date(bring, folder):
    row = {"model_name": "owl-2026", "rating": 1400, "rating_lower": 1390, "rating_upper": 1410}
    row |= {"category": "overall", "leaderboard_publish_date": "2026-10-01"}
    bring([row], name="latest.parquet")
    assert [(e.low, str(e.date)) for e in entries(folder)] == [(1390, "2026-10-01")]


def test_the_published_catalogue(folder, outside_data):
    folder.model("gemini", aliases=["gemini-2.5-pro"])
    path = outside_data / "lmarena/leaderboard-text.json"
    done = folder.json("import", "index", path, "--date", "2025-12-01", "--category", "korean")
    assert (done["added"], len(done["unmatched"])) == (1, 172)


def test_artificial_analysis_is_a_link_until_it_is_licensed(bring, folder):
    assert bring(ANALYSIS, "--date", "2026-12-01", name="models.json")["withheld"] == 1
    bring([ROW | {"source": "artificialanalysis.ai", "conditions": "up from 77.7"}])
    published = json.dumps(published_indices(folder.open()).data())
    stored = folder.open().store.read_lines("content/indices/*.jsonl", IndexEntry)
    assert [(entry.value, entry.conditions) for entry in stored] == [(None, "")] * 2
    assert not any(figure in published for figure in ("61.37", "88.5", "77.7"))
    assert entries(folder)[0].url == "https://artificialanalysis.ai/models/owl-2026"
    folder.write("content/site.yaml", {"licensed_indices": ["artificial-analysis"]})
    assert [entry.value for entry in entries(folder)] == [61.37, 88.5]


def test_a_slug_that_is_a_number_is_read(folder, tmp_path):
    folder.model("owl")
    model = {"name": "owl", "slug": 7, "evaluations": {"artificial_analysis_math_index": 50}}
    (path := tmp_path / "a.json").write_text(json.dumps({"data": [model]}))
    assert folder.json("import", "index", path, "--date", "2027-01-01")["added"] == 1


def test_an_index_keeps_its_first_spelling(folder, tmp_path):
    folder.model("owl")
    for index, value, date in [("MMLU", 50, "2026-01-01"), ("mmlu", 60, "2026-02-01")]:
        row = {"model": "owl", "index": index, "value": value, "date": date, "source": "s"}
        folder.axy("import", "index", write(tmp_path / "i.csv", [row]))
    assert [(e.index, e.value) for e in published_indices(folder.open()).entries] == [("MMLU", 60)]


def test_a_workbooks_percentage_keeps_its_scale_and_its_digits(folder, tmp_path):
    folder.model("owl", aliases=["owl-2026"])
    with xlsxwriter.Workbook(path := tmp_path / "index.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ROW)
        sheet.write_row(1, 0, ROW.values())
        sheet.write_row(1, 2, [0.885, 0.015], book.add_format({"num_format": "0%"}))
    folder.axy("import", "index", path)
    (entry,) = entries(folder)
    assert (entry.low, entry.value, entry.high, entry.scale) == (87, 88.5, 90, "%")


@pytest.mark.parametrize(
    ("typed", "other", "separator", "value"),
    [
        ("1.412", "88,5", ";", 1412),
        ("1,412", "88,5", ";", 1.412),
        ("1,412", "88.5", ",", 1412),
        ("1.412", "88.5", ";", 1.412),
        ("1.412", "88", ",", 1.412),
        ("1.412", "88", ";", None),
        ("1,412", "88", ",", None),
    ],
)
def test_a_figure_follows_its_files_decimal_mark(folder, tmp_path, typed, other, separator, value):
    folder.model("owl", aliases=["owl-2026"])
    rows = [ROW | {"index": "Arena", "value": typed}, ROW | {"value": other}]
    path = write_csv(tmp_path / "index.csv", [ROW, *(row.values() for row in rows)], separator)
    done = folder.axy("import", "index", path, status=0 if value else 1)
    assert entries(folder)[0].value == value if value else "could be 1412 or 1.412" in done.output


def test_an_arena_may_be_named_by_its_folder(bring, folder):
    row = {
        "model_name": "owl-2026",
        "category": "overall",
        "leaderboard_publish_date": "2026-11-03",
    }
    for arena, rating in {"text": 1400, "vision_style_control": 1200, "text_to_image": 900}.items():
        bring([row | {"rating": rating}], name=f"{arena}/latest-00000-of-00001.csv")
    assert [(e.index, e.value, "style" in e.conditions) for e in entries(folder)] == [
        ("LMArena text (overall)", 1400, False),
        ("LMArena text-to-image (overall)", 900, False),
        ("LMArena vision (overall)", 1200, True),
    ]


def test_a_second_file_that_names_no_arena_replaces_nothing(bring, folder):
    row = {"model_name": "owl-2026", "category": "overall", "rating": 1400}
    for _ in range(2):
        bring([row], "--date", "2026-11-03", name="latest.csv")
    said = bring([row | {"rating": 1200}], "--date", "2026-11-04", name="other.csv", status=1)
    assert "vision.csv" in said and [e.value for e in entries(folder)] == [1400]


def test_a_column_that_was_not_read_is_named(folder, tmp_path):
    folder.model("owl", aliases=["owl-2026"])
    path = write(tmp_path / "index.csv", [ROW | {"shots": "5"}])
    assert "Columns that were not read: 'shots'" in folder.axy("import", "index", path).stderr
