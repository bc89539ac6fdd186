import os
import re
import shlex
import subprocess
import zlib
from pathlib import Path

import httpx
import pytest

from scorer.magazine.paths import SHIPPED
from scorer.models.http.hosted import HostedBackend
from site_src.cli import COMMANDS
from site_src.verify import fields
from tests.support.cli import AXY, axy, axy_json
from tests.support.vendor import Vendor, answers_in, preference, verdict
from tests.support.vendor_quirks import listed

DOCS = SHIPPED / "docs"
PAGES = [*SHIPPED.glob("*.md"), *DOCS.glob("*.md")]
# What the guide has the editor do: save a file, replace some text, or type commands.
STEP = re.compile(
    r"as `(?P<name>[\w.]+)`:\s+```(?:csv|text)\n(?P<text>.*?)```"
    r"|^\| `(?P<old>[^`]+)` \| `(?P<new>[^`]+)` \|$"
    r"|^```sh\n(?P<commands>.*?)```",
    re.DOTALL | re.MULTILINE,
)
COMMAND = re.compile(r"(?:^|(?<=`)|(?<=&& ))((?:axy|cd) [^`&#\n]*[^`&#\s])", re.MULTILINE)
GUIDE = (DOCS / "guide.md").read_text("utf-8")


def script(call):
    """Answers and judges that know each answer's worth from its text."""
    if not call.schema:
        return f"{call.body['model']}의 답입니다. ({len(call.text)})"
    worth = [2 + zlib.crc32(answer.encode()) % 4 for answer in answers_in(call)]
    if len(worth) == 2:
        return preference("AB"[worth[1] > worth[0]])
    return verdict(call, worth[0], facts=["stated"])


@pytest.fixture
def openrouter(monkeypatch):
    """Every request goes to loopback, whatever address the magazine names."""
    listing = [listed(f"acme/atlas-{n}") for n in (5, 6, 7)]
    listing += map(listed, ("deepseek/deepseek-v4-pro", "qwen/qwen3-32b"))
    with Vendor(script, key="your-key", listing=listing) as vendor:

        def to_loopback(request):
            path = request.url.path.removeprefix("/api/v1")
            request.url = httpx.URL(vendor.connection()["base_url"] + path)

        def new_client(backend):
            hooks = {"request": [to_loopback]}
            return httpx.Client(headers=backend._headers, trust_env=False, event_hooks=hooks)

        monkeypatch.setattr(HostedBackend, "_new_client", new_client)
        monkeypatch.delenv("OPENROUTER_API_KEY", raising=False)
        yield vendor


@pytest.fixture(scope="module")
def options():
    """Those that any command's help names."""
    commands = [[], *([name] for name in COMMANDS)]
    commands += [["import", name] for name in ("index", "verdicts", "promptfoo")]
    helps = [axy(*words, "--help").stdout for words in [*commands, ["export", "sheet"]]]
    return set(re.findall(r"--[a-z-]+", " ".join(helps)))


def run(command):
    """What a command prints. One that serves pages gives its first page, and is stopped."""
    words = shlex.split(command)[1:]
    if words[0] not in ("desk", "serve"):
        return axy(*words).output
    words += ["--port", "0"]
    env = os.environ | {"BROWSER": "true"}
    with subprocess.Popen([*AXY, *words], stdout=subprocess.PIPE, text=True, env=env) as server:
        try:
            address = re.search(r"http://\S+", server.stdout.readline())[0]
            page = httpx.get(address, trust_env=False, follow_redirects=True)
            return page.raise_for_status().text
        finally:
            server.terminate()


def replace_once(old, new):
    files = [path for path in Path().rglob("*.yaml") if old in path.read_text("utf-8")]
    assert [path.read_text("utf-8").count(old) for path in files] == [1], old
    files[0].write_text(files[0].read_text("utf-8").replace(old, new), "utf-8")


def test_the_guide_runs_as_written(tmp_path, monkeypatch, openrouter):
    monkeypatch.chdir(tmp_path)
    said = {}

    def follow(heading):
        for step in STEP.finditer(GUIDE.split(f"\n## {heading}\n")[1].split("\n## ")[0]):
            if step["name"]:
                Path(step["name"]).write_text(step["text"], "utf-8")
            elif step["old"]:
                replace_once(step["old"], step["new"])
            for command in COMMAND.findall(step["commands"] or ""):
                if command.startswith("cd "):
                    monkeypatch.chdir(command.removeprefix("cd "))
                else:
                    said[command] = run(command)

    follow("A first magazine")
    assert "Verified" in said["axy verify"] and not openrouter.calls
    owl, fox = axy_json("board")["rows"]
    assert (round(owl["score"] / fox["score"]), owl["tied_with"]) == (2, ["Fox"])
    replace_once("적어도 30일 전입니다.", "적어도 30일 전이에요.")
    said["axy confirm"] = run("axy confirm")
    assert not axy_json("status")["stale"]

    follow("Letting models answer and grade")
    follow("The week")
    assert "atlas-6 vs atlas-5" in Path("public/index.html").read_text("utf-8")
    assert list(Path("public/pictures").rglob("*.png"))
    said["axy desk"] = run("axy desk")  # with no person left as either coder

    follow("Correcting")
    errata = Path("public/errata.html").read_text("utf-8")
    assert "갱신요구권을 빠뜨린" in errata and "독자 제보" in errata
    assert "Verified" in run("axy verify")

    # "When a gate fails": the second coder misreads a level until its anchor is reworded.
    def misreading(call):
        misreads = "qwen" in call.body["model"] and "다른 질문에 답했다." in call.text
        return verdict(call, 5, facts=["stated"]) if misreads else script(call)

    openrouter.script = misreading
    run("axy add atlas-7 --after atlas-6")
    assert "Double coding failed" in axy("run", status=1).output
    replace_once("다른 질문에 답했다.", "묻지 않은 것에 답했다.")
    for command in ("double-code --trial", "run", "status", "rotate", "serve --draft"):
        said[f"axy {command}"] = run(f"axy {command}")
    assert "Released episode 004" in run("axy release")
    assert {command for command in COMMAND.findall(GUIDE) if "axy " in command} <= set(said)


def test_the_korean_readme_has_the_guides_week():
    week = re.search(r"## The week.*?```sh\n(.*?)```", GUIDE, re.DOTALL)[1]
    korean = COMMAND.findall((SHIPPED / "README.ko.md").read_text("utf-8"))
    assert "\n".join(COMMAND.findall(week)) in "\n".join(korean)


def test_the_command_page_names_every_command():
    topics = (DOCS / "commands.md").read_text("utf-8").split("| Topic |")[1].split("\n\n")[0]
    assert sorted(re.findall(r"`([a-z-]+)`", topics)) == sorted(COMMANDS)


@pytest.mark.parametrize("page", sorted(DOCS.glob("*.md")), ids=lambda page: page.name)
def test_every_option_that_a_page_names_exists(page, options):
    text = re.sub(r"(pip install|python -m|pytest) .*", "", page.read_text("utf-8"))
    assert set(re.findall(r"(?<![\w-])--[a-z][a-z-]+", text)) <= options


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_the_format_page_names_every_mark():
    named = set(re.findall(r"`([a-z-]+)`", (DOCS / "data-format.md").read_text("utf-8")))
    marks = {*fields.TEXTS, *fields.ELEMENTS, *fields.CHART_FILES, *fields.TABLE_FILES}
    assert marks - named == set()
