"""Private questions and secrets stay out of git, the site and the bundle."""

import shutil
import subprocess

import pytest

from tests.support.magazines import TOP
from tests.support.pairs import plain_pairs, write_rows
from tests.support.vendor import Vendor

LAW = "소득세법에 따라 납부 기한은 다음 해 오월 말일까지입니다."
FACT = "비공개 문항의 공제 한도는 칠천칠백칠십칠만 원이다."
PROMPT = "아무도 모르는 비공개 질문을 여기에 길게 적어 둡니다."


def holders(folder, text):
    files = (path for path in folder.rglob("*") if path.is_file())
    return [path.name for path in files if text.encode() in path.read_bytes()]


@pytest.mark.parametrize(
    ("parameters", "secret"),
    [
        ({"provider": {"api_key": "swordfish"}}, "swordfish"),
        ({"provider": {"headers": {"X-Own": "swordfish"}}}, "swordfish"),
        ({"provider": {"only": ["a1b2c3d4e5f6a7b8c9d0"]}}, "a1b2c3d4e5f6a7b8c9d0"),
    ],
)
def test_a_secret_in_parameters_is_sent_and_not_published(folder, tmp_path, parameters, secret):
    folder.question("q")
    with Vendor() as vendor:
        keys = vendor.connection(parameters=parameters | {"reasoning_effort": "minimal"})
        folder.model("owl", **keys)
        folder.set("judges.editor", keys)
        for command in ("ask", "score", "release"):
            folder.axy(command)
        folder.axy("calibrate", write_rows(tmp_path / "votes.jsonl", plain_pairs(2)))
    assert all(secret in str(call.body) for call in vendor.calls)
    folder.axy("build")
    folder.axy("verify", folder.root / "public")
    assert not holders(folder.root / "public", secret)
    assert holders(folder.root / "content", secret) == ["owl.yaml"]
    assert "owl.html" in holders(folder.root / "public", "minimal")


@pytest.fixture
def ready(folder):
    folder.model("owl")
    for question in ("q1", "q2"):
        folder.question(question, reference=f"{LAW} {question}의 나머지입니다.")
    folder.grade({("owl", "q1"): TOP, ("owl", "q2"): TOP})
    return folder


def hide(folder, question):
    (target := folder.root / "private/questions/p1").mkdir(parents=True)
    shutil.move(folder.root / f"content/questions/p1/{question}.yaml", target)


@pytest.mark.parametrize("command", ["status", "board"])
def test_any_command_takes_a_newly_private_questions_records_out_of_git(ready, command):
    ready.set("policy.double_coding.enabled", True)
    ready.grade({("owl", "q1"): TOP, ("owl", "q2"): TOP}, judge="second")
    ready.axy("double-code", status=1)
    with (ready.root / "content/answers/owl.jsonl").open("a") as file:
        file.write('{"question":"q2","text":"torn by a cra')
    hide(ready, "q2")
    assert "Moved 5 records" in ready.axy(command).stderr
    assert not holders(ready.root / "content", '"q2"')
    assert (ready.root / "private/.gitignore").read_text() == "*\n"
    assert ready.json("status")["scored"] == 2


def test_git_stages_nothing_of_a_hidden_thread(ready):
    for name in ("own", "shared"):
        ready.write(f"content/questions/p1/{name}.png", f"the {name} picture")
    ready.question("q1", images=["shared.png"])
    ready.write("content/scans/far.png", "its own picture, kept elsewhere")
    ready.question("q2", prompt=PROMPT, images=["own.png", "shared.png", "../../scans/far.png"])
    ready.question("q3", follows="q2")
    ready.model("owl", vision=True)
    ready.grade({("owl", key): TOP for key in ("q1", "q2", "q3")})
    assert ready.json("rotate", "--hide", "q3")["hide"] == ["q2", "q3"]
    script = "git init -q && git add -A && git diff --cached"
    staged = subprocess.check_output(script, shell=True, cwd=ready.root, encoding="utf-8")
    assert [text for text in (PROMPT, '"q2"', '"q3"', "own picture") if text in staged] == []
    assert '"q1"' in staged and "shared picture" in staged
    assert ready.json("status")["scored"] == 3
    assert "Private already" in ready.axy("rotate", "--hide", "q2", status=1).stderr
    ready.axy("release")
    assert "Released already" in ready.axy("rotate", "--hide", "q1", status=1).stderr


def test_a_released_questions_records_stay_where_a_checkout_needs_them(ready):
    ready.axy("release")
    hide(ready, "q2")
    assert "not private: q2" in ready.axy("status").stdout
    shutil.rmtree(ready.root / "private")
    ready.axy("build")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("content/episodes/001/article.md", f"본문입니다. {FACT}"),
        ("content/episodes/001/article.md", FACT.replace("공제", "[공제](https://example.org/a)")),
        ("content/site.yaml", {"notice": PROMPT}),
        ("templates/static/note.txt", PROMPT),
    ],
)
def test_private_text_in_the_editors_files_fails_the_build(ready, name, text):
    ready.question("hidden", private=True, prompt=PROMPT, facts=[FACT])
    ready.axy("release")
    ready.write(name, text)
    said = ready.axy("build", status=1).stderr
    assert f"{name} holds text of the private question 'hidden'" in said
    assert not (ready.root / "public").exists()


def test_a_private_prompt_in_a_repeat_blocks_the_release_and_a_draft(ready):
    ready.question("hidden", private=True, prompt=PROMPT)
    ready.answer({("owl", "q1"): f"앞의 질문은 {PROMPT}"}, repeat=1)
    assert "the answer for owl/q1#1" in ready.axy("release", status=1).stderr
    assert "the answer for owl/q1#1" in ready.axy("build", "--draft", status=1).stderr


def test_a_sentence_that_was_released_does_not_block_once_its_question_retires(ready):
    ready.question("q2", reference="다른 기준 답안")
    ready.grade({("owl", "q2"): TOP})
    ready.question("hidden", private=True, reference=f"{LAW} {FACT}")
    ready.axy("release")
    (ready.root / "content/questions/p1/q1.yaml").unlink()
    ready.axy("release")
    ready.axy("build")
