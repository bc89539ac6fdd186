"""Kills, Ctrl-C, a disk that takes no more, and other processes, against real processes."""

import os
import resource
import signal
import subprocess
import sys

import pytest

from scorer.magazine.paths import JOURNAL
from tests.support.cli import AXY
from tests.support.magazines import TOP
from tests.support.vendor import Vendor

# Runs axy, and sends itself a signal just before its Nth rename, removal or truncation.
SIGNALLED = """
import os, signal, sys
from site_src.cli import main
signal.signal(signal.SIGINT, signal.default_int_handler)
sent, left = int(sys.argv.pop(1)), int(sys.argv.pop(1))
def count(event, arguments):
    global left
    if event in ("os.rename", "os.remove", "os.truncate") and "magazine" in str(arguments[0]):
        left -= 1
        if left == 0:
            os.kill(os.getpid(), sent)
sys.addaudithook(count)
sys.dont_write_bytecode = True
main()
"""
CELLS = [(model, question) for model in ("owl", "wren", "crow") for question in ("q1", "hidden")]


def start(folder, command, *arguments, **options):
    words = [*command, "-C", folder.root, *arguments]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    return subprocess.Popen([str(word) for word in words], encoding="utf-8", **pipes)


def finish(process, status):
    errors = process.communicate(timeout=60)[1]
    assert process.returncode == status and "Traceback" not in errors, errors
    return errors


def signalled(sent, step):
    return [sys.executable, "-c", SIGNALLED, int(sent), step]


def kill(folder, step, *arguments):
    finish(start(folder, signalled(signal.SIGKILL, step), *arguments), -signal.SIGKILL)


def contents(folder):
    paths = [path for path in folder.root.rglob("*") if ".axy" not in path.parts]
    return {path: path.read_bytes() for path in paths if path.is_file()}


@pytest.fixture
def importing(folder):
    """An import that adds two models' files and appends to old and new files of answers."""
    folder.question("q1")
    folder.question("hidden", private=True)
    folder.question("q2")
    folder.model("owl")
    folder.grade({("owl", "q2"): TOP})
    table = folder.root.parent / "답 변.csv"
    rows = "".join(f"{model},{question},{'답 ' * 500}\n" for model, question in CELLS)
    table.write_text(f"model,question,text\n{rows}", encoding="utf-8")
    return "import", "answers", table


@pytest.mark.parametrize("step", [1, 2, 3])
def test_a_killed_import_leaves_nothing(folder, importing, step):
    before = contents(folder)
    kill(folder, step, *importing)
    assert contents(folder) != before
    assert "Took back" in folder.axy("board").stderr
    assert contents(folder) == before
    folder.axy(*importing)
    assert len(folder.open().answers) == len(CELLS) + 1


def test_a_killed_rotation_is_taken_back_even_if_that_is_killed_too(folder, importing):
    folder.axy(*importing)
    before = contents(folder)
    kill(folder, 3, "rotate", "--retire", "q1", "--reveal", "hidden")
    kill(folder, 3, "board")
    assert contents(folder) != before
    folder.axy("board")
    assert contents(folder) == before


def test_an_edit_made_after_the_kill_stays(folder, importing):
    kill(folder, 3, *importing)
    folder.model("wren", aliases=["edited"])
    assert list(folder.open().models) == ["owl", "wren"]
    assert len(folder.open().answers) == 1


def test_a_writer_that_opened_earlier_undoes_the_kill_before_it_appends(folder, importing):
    running = folder.open()
    [first] = running.answers
    kill(folder, 3, *importing)
    running.add_answers([first.replace(text="later")])
    assert [answer.text for answer in folder.open().answers] == [first.text, "later"]


def test_a_reader_waits_for_a_living_writer(folder, importing):
    writer = start(folder, signalled(signal.SIGSTOP, 3), *importing)
    os.waitpid(writer.pid, os.WUNTRACED)
    reader = start(folder, AXY, "board")
    try:
        assert "Waiting for another axy process" in reader.stderr.readline()
    finally:
        writer.send_signal(signal.SIGCONT)
    finish(writer, 0)
    assert "Took back" not in finish(reader, 0)
    assert len(folder.open().answers) == len(CELLS) + 1


def test_ctrl_c_takes_an_import_back(folder, importing):
    before = contents(folder)
    assert "Aborted" in finish(start(folder, signalled(signal.SIGINT, 2), *importing), 1)
    assert contents(folder) == before


def test_a_write_that_stops_halfway_takes_an_import_back(folder, importing):
    before = contents(folder)
    process = start(
        folder,
        [sys.executable, "-B", "-m", "site_src"],
        *importing,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1500, 1500)),
    )
    assert "owl.jsonl: File too large" in finish(process, 1)
    assert contents(folder) == before


def test_a_journal_cannot_name_a_file_outside_the_magazine(folder):
    mine = folder.write("../mine.txt", "mine")
    folder.write(f"{JOURNAL}/steps.jsonl", '{"kind":"append","name":"../mine.txt","length":9}\n')
    assert "outside the magazine" in folder.axy("board", status=1).stderr
    assert mine.exists()


def test_a_c_locale_and_a_closed_pipe(folder, importing):
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    finish(start(folder, AXY, *importing, env=ascii_only), 0)
    reading, writing = os.pipe()
    os.close(reading)
    process = start(folder, AXY, "board", stdout=writing)
    os.close(writing)
    assert finish(process, 1) == ""


DEEP_BY_ALIAS = "a0: &a0 x\n" + "".join(
    f"a{n + 1}: &a{n + 1} {'[' * 30}*a{n}{']' * 30}\n" for n in range(90)
)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("prompt: x\nfacts:\n\t- y\n", "q.yaml:3: not valid YAML: indent with spaces"),
        ("```yaml\nprompt: x\n```\n", "q.yaml:1: not valid YAML: remove the code fence"),
        ("prompt: x\nreference:\xa0y\nfacts: []\n", "q.yaml:2: not valid YAML: retype the no-"),
        ("prompt: 질문: 세율은?\n", "q.yaml:1: not valid YAML: put text that holds ': ' in"),
        ("prompt: x\nreference:\n", "q.yaml:2: reference: has no value"),
        ('prompt: x\nimages: ["a\\0.png"]\n', "q.yaml:2: images.0:"),
        (f"{DEEP_BY_ALIAS}category: *a90\n", "nested past the limit"),
    ],
    ids=["tab", "fence", "no-break space", "colon", "empty", "nul", "deep by alias"],
)
def test_slips_in_yaml_are_named(folder, text, message):
    folder.write("content/questions/p1/q.yaml", text)
    assert message in folder.axy("board", status=1).stderr


# Runs axy, and reports on stderr each file that it syncs, with its size then, and each commit.
SYNCS = """
import os, sys
from site_src.cli import main
def fsync(descriptor):
    status = os.fstat(descriptor)
    print("synced", status.st_ino, status.st_size, file=sys.stderr)
def commit(event, arguments):
    if event == "os.remove" and str(arguments[0]).endswith("steps.jsonl"):
        status = os.stat(arguments[0])
        print("commit", status.st_ino, status.st_size, file=sys.stderr)
os.fsync = fsync
sys.addaudithook(commit)
main()
"""


def whole(path):
    return f"synced {path.stat().st_ino} {path.stat().st_size}\n"


def test_a_release_and_its_journal_are_on_the_disk_before_it_counts(folder, importing):
    (folder.root / "content/questions/p1/q1.yaml").unlink()
    said = finish(start(folder, [sys.executable, "-c", SYNCS], "release"), 0)
    before, _, after = said.partition("commit ")
    assert f"synced {after.splitlines()[0]}\n" in before
    for name in ("private/salts.jsonl", "content/episodes/001/snapshot-1.json"):
        assert whole(folder.root / name) in before and whole((folder.root / name).parent) in before


def test_a_runs_records_are_on_the_disk_when_it_ends(folder):
    for number in range(5):
        folder.question(f"q{number}")
    with Vendor() as vendor:
        folder.model("owl", **vendor.connection())
        said = finish(start(folder, [sys.executable, "-c", SYNCS], "ask"), 0)
    assert whole(folder.root / "content/answers/owl.jsonl") in said
