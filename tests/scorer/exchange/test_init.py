import subprocess
import sys
import tempfile

import pytest

from scorer.magazine.folder import Magazine
from scorer.magazine.paths import SHIPPED
from tests.support.cli import axy
from tests.support.sheets import AXES, contents, write_jsonl, write_workbook


def test_an_empty_magazine_keeps_secrets_out_of_git(tmp_path):
    output = axy("init", root := tmp_path / "새 폴더/잡지").output
    assert "draft judge" in output
    assert Magazine(root).site.title == "잡지"
    assert {"private/", ".env", ".env.*", "public/", ".axy/"} <= set(
        (root / ".gitignore").read_text().split()
    )


def test_the_sample_is_copied_whole(tmp_path):
    axy("init", tmp_path / "m", "--sample")
    assert contents(tmp_path / "m/content") == contents(SHIPPED / "content")


@pytest.mark.parametrize(("judge", "second"), [("tiny", "editor"), ("editor", "second")])
def test_the_judge_is_set_and_is_not_its_own_second_coder(tmp_path, judge, second):
    axy("init", tmp_path, "--judge", judge)
    rules = Magazine(tmp_path).policy.rules
    assert (rules.primary_judge, rules.double_coding.judge) == (judge, second)
    assert (tmp_path / "scoring.yaml").read_text("utf-8").startswith("# ")


def test_the_judge_may_be_a_gguf_path_or_a_hugging_face_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "내 judge.gguf").touch()
    for root, given, model in [
        ("a", "내 judge.gguf", str(tmp_path / "내 judge.gguf")),
        ("b", "Maker/Some-1.5B", "Maker/Some-1.5B"),
    ]:
        axy("init", root, "--judge", given)
        policy = Magazine(tmp_path / root).policy
        assert policy.judge(policy.rules.primary_judge).model == model


def test_a_folder_keeps_what_it_holds(tmp_path):
    (tmp_path / ".gitignore").write_text("*.log")
    (tmp_path / "notes.txt").write_text("mine")
    axy("init", tmp_path)
    assert (tmp_path / ".gitignore").read_text().split()[:2] == ["*.log", "private/"]
    before = contents(tmp_path)
    assert before["notes.txt"] == b"mine"
    assert "overwrites nothing" in axy("init", tmp_path, "--sample", status=1).output
    assert contents(tmp_path) == before


def test_a_failure_leaves_nothing(tmp_path):
    row = {"id": 1, "questions": ["a"], "outputs": ["b", "c"], "query_single": {"judge_score": 5}}
    path = write_jsonl(tmp_path / "owl.jsonl", [row])
    axy("init", tmp_path / "a/b", "--from", "logickor", path, status=1)
    axy("init", tmp_path / "a/b", "--judge", "smal", status=1)
    assert list(tmp_path.iterdir()) == [path]


def test_no_lock_is_left_behind(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    axy("init", tmp_path / "m")
    assert list(tmp_path.iterdir()) == [tmp_path / "m"]


def test_a_spreadsheet_becomes_a_verified_site_in_eight_commands(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cells = [(model, f"q{n}") for model in ("owl", "fox") for n in range(5)]
    grades = [[*cell, *[[0.25, 1][n % 2]] * 4, [0.3, 1][n % 2]] for n, cell in enumerate(cells)]
    write_workbook(
        tmp_path / "book.xlsx",
        questions=[
            ["id", "category", "prompt"],
            *([f"q{n}", "세무", f"질문 {n}"] for n in range(5)),
        ],
        answers=[["model", "question", "text"], *([*cell, f"답 {cell}"] for cell in cells)],
        grades=[["model", "question", *sorted(AXES, key="Q2".__eq__)], *grades],
    )
    steps = [
        "init --judge editor",
        "import questions FILE",
        "import answers FILE",
        "import verdicts FILE",
        "import verdicts FILE --judge second",
        "release --waive-cross-check REASON",
        "build",
        "verify public",
    ]
    said = ""
    for step in steps:
        assert not said or f"axy {step}" in said
        said = axy(*step.replace("FILE", "book.xlsx").split()).output


def test_a_persons_grades_do_not_default_to_the_samples_model_coder(tmp_path):
    axy("init", tmp_path / "sample", "--sample")
    sheet = tmp_path / "grades.csv"
    sheet.write_text("model,question,Q1,Q3,Q4,Q2,Q5\nowl,p1-01,1,1,1,1,1\n")
    axy("-C", tmp_path / "sample", "import", "verdicts", sheet)
    assert (tmp_path / "sample/content/verdicts/editor/owl.jsonl").exists()


def test_a_judge_whose_id_is_a_yaml_word_is_quoted(tmp_path):
    axy("init", tmp_path / "m", "--judge", "maker/true")
    assert Magazine(tmp_path / "m").policy.rules.primary_judge == "true"


KILLED_WHILE_MOVING = """
import os
from scorer.magazine.store import Store
from site_src.cli import main
move = Store.move
Store.move = lambda *given: (move(*given), given[2] == "content" and os._exit(9))
main()
"""


def test_init_runs_again_after_a_kill_and_clears_what_was_left(tmp_path):
    (tmp_path / ".gitignore").write_text("*.log")
    killed = subprocess.run(
        [sys.executable, "-c", KILLED_WHILE_MOVING, "init", tmp_path], input=b""
    )
    assert killed.returncode == 9 and (tmp_path / "content").exists()
    axy("init", tmp_path)
    assert Magazine(tmp_path).site and not list(tmp_path.glob(".axy-*"))
    assert (tmp_path / ".gitignore").read_text().split()[:2] == ["*.log", "private/"]
