"""Records that two git branches appended to one file."""

import json
import subprocess

import pytest

from scorer.editorial.working_copy import WorkingCopy
from scorer.magazine.paths import TEMPLATES
from tests.support.magazines import BOTTOM, TOP

CELL = ("owl", "q")


@pytest.fixture
def graded(folder):
    folder.model("owl")
    folder.question("q")
    folder.grade({CELL: TOP | {"Q1": 1}})
    return folder


def git(folder, *arguments):
    author = ("-c", "user.name=Editor", "-c", "user.email=editor@example.org")
    subprocess.run(["git", *author, *arguments], cwd=folder.root, check=True, capture_output=True)


@pytest.mark.parametrize(("ours", "theirs"), [("older", "newer"), ("newer", "older")])
def test_the_newer_grade_and_answer_win_whichever_way_the_branches_merge(graded, ours, theirs):
    graded.question("other")
    graded.write(".gitattributes", (TEMPLATES / "starter/gitattributes").read_text("utf-8"))
    for arguments in (("init", "-b", "start"), ("add", "-A"), ("commit", "-m", "Start")):
        git(graded, *arguments)
    for branch, levels in (("older", BOTTOM), ("newer", TOP)):
        git(graded, "switch", "-c", branch, "start")
        graded.grade({CELL: levels})
        graded.answer({("owl", "other"): branch})
        git(graded, "commit", "-am", "Grade again")
    git(graded, "switch", ours)
    git(graded, "merge", "--no-edit", theirs)
    assert graded.json("board")["rows"][0]["score"] == 100
    assert WorkingCopy(graded.open()).cells["owl", "other"].answer.text == "newer"


def test_a_grade_replaces_one_from_a_machine_whose_clock_runs_ahead(graded):
    path = graded.root / "content/verdicts/editor/owl.jsonl"
    path.write_text(json.dumps(json.loads(path.read_bytes()) | {"saved": "2999-01-01T00:00:00Z"}))
    working = WorkingCopy(graded.open())
    [verdict] = working.verdicts("editor").current.values()
    working.magazine.add_verdicts([verdict.replace(levels=TOP)])
    assert graded.json("board")["rows"][0]["score"] == 100


def test_the_time_of_saving_is_not_published(graded):
    graded.axy("release")
    graded.axy("build")
    data = [*(graded.root / "public/data").glob("*/*.json*")]
    assert data and not [path for path in data if b'"saved"' in path.read_bytes()]
