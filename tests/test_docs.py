import re
import shlex

import pytest

from scorer.magazine.paths import SHIPPED
from site_src.cli import COMMANDS
from site_src.verify import fields
from tests.support.cli import axy, axy_json

DOCS = SHIPPED / "docs"
PAGES = [*SHIPPED.glob("*.md"), *DOCS.glob("*.md")]


def test_the_tutorial_runs_as_written(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = (DOCS / "tutorial.md").read_text("utf-8")
    for name, table in re.findall(r"as `(\w+\.csv)`.*?```csv\n(.*?)```", text, re.DOTALL):
        (tmp_path / name).write_text(table, "utf-8")
    commands = re.findall(r"^axy (.*)", text, re.MULTILINE)
    assert len(commands) == 8
    for command in commands:
        said = axy(*shlex.split(command)).stdout
    assert "Verified" in said
    owl, fox = axy_json("-C", "first", "board")["rows"]
    assert (round(owl["score"] / fox["score"]), owl["tied_with"]) == (2, ["Fox"])


def test_the_command_page_names_every_option():
    rows = dict(
        re.findall(r"^\| `([a-z-]+)(.*)", (DOCS / "commands.md").read_text("utf-8"), re.MULTILINE)
    )
    assert list(rows) == list(COMMANDS)
    shared = {"--help", "--json", "--today", "--budget", "--dry-run"}
    for name, row in rows.items():
        options = set(re.findall(r"^  (--[a-z-]+)", axy(name, "--help").stdout, re.MULTILINE))
        assert options - shared <= set(re.findall(r"--[a-z-]+", row)), name


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_the_publishing_page_names_every_mark():
    named = set(re.findall(r"`([a-z-]+)`", (DOCS / "publishing.md").read_text("utf-8")))
    marks = {*fields.TEXTS, *fields.ELEMENTS, *fields.CHART_FILES, *fields.TABLE_FILES}
    assert marks - named == set()
