import os
import subprocess
import sys

import pytest

from site_src.cli import COMMANDS
from tests.support.cli import AXY, axy
from tests.support.magazines import TOP, Folder


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help(name):
    assert f"Usage: axy {name}" in axy(name, "--help").stdout


def test_help_lists_the_commands_by_step_with_the_judge_lab_last():
    steps = axy("--help").stdout.split("\n\n")[3:]
    assert steps[0].startswith("Set up:\n  init ")
    assert steps[-1].startswith("Judge lab and exams:\n  calibrate ")
    assert all(f"\n  {name} " in "".join(steps) for name in COMMANDS)


def test_every_command_finds_a_judge_by_the_same_name(folder, tmp_path):
    folder.model("owl")
    folder.question("q")
    folder.grade({("owl", "q"): TOP}, judge="second")
    named = ("--judge", "SECOND")
    assert folder.json("board", *named)["rows"][0]["score"] == 100
    assert folder.json("export", "results", tmp_path / "results.csv", *named)["rows"] == 1
    assert folder.json("export", "sheet", tmp_path / "sheet.csv", "--all", *named)["rows"] == 1
    folder.question("q", reference="오타를 고친 기준 답안")
    assert len(folder.json("confirm", *named)["confirmed"]) == 1
    assert "did you mean 'second'" in folder.axy("board", "--judge", "secnd", status=1).stderr
    (tmp_path / "new.gguf").touch()
    assert "axy score" in folder.axy("board", "--judge", tmp_path / "new.gguf", status=1).stderr


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", *AXY[1:], "--help"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert not [name for name in ("pydantic", "numpy", "yaml", "rich") if name in imported]


def test_mistakes_exit_with_1_and_wrong_usage_with_2(tmp_path):
    assert "axy init DIR" in axy("-C", tmp_path, "board", status=1).stderr
    assert "board" in axy("bord", status=2).stderr


@pytest.mark.parametrize(
    ("typed", "offered"), [("axy rel", "release"), ("axy board --view t", "text_only")]
)
def test_shell_completion(typed, offered):
    words = {
        "_AXY_COMPLETE": "bash_complete",
        "COMP_WORDS": typed,
        "COMP_CWORD": str(typed.count(" ")),
    }
    completed = subprocess.run(
        AXY, env=os.environ | words, capture_output=True, text=True, check=True
    )
    assert completed.stdout.split() == [f"plain,{offered}"]


def test_a_c_locale_and_a_hangul_path(tmp_path):
    folder = Folder.create(tmp_path / "우리 잡지")
    folder.model("owl", name="부엉이")
    folder.question("q")
    folder.grade({("owl", "q"): TOP})
    c_locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [*AXY, "-C", folder.root, "board", "--category", "세무"]
    printed = subprocess.run(command, env=os.environ | c_locale, capture_output=True, check=True)
    assert "부엉이" in printed.stdout.decode()
