import signal
import socket

import httpx
import pytest

from site_src.desk.server import words
from tests.support.desk import TOKEN, Desk, running_desk
from tests.support.magazines import TOP


@pytest.mark.parametrize(
    "flaw",
    [
        {"query": {"token": ""}},
        {"query": {"token": "틀린 토큰"}},
        {"headers": {"Host": "rebound.example"}},
        {"headers": {"Host": "rebound.example", "Origin": "http://rebound.example"}},
        {"headers": {"Origin": "https://page.example"}},
        {"headers": {"Origin": "http://localhost:8000"}},
        {"headers": {"Origin": "null"}},
    ],
)
def test_only_the_desks_own_pages_get_in(desk, answered, flaw):
    cell = desk.cell("heron", "q1")
    step = {"version": cell["version"], "revision": cell["revision"], "grade": {"levels": TOP}}
    form = {"name": "x", "question": "q1", "text": "답", "date": "2026-06-01", "web_search": "on"}
    replies = [
        desk.send("POST", f"/api/cells/{cell['handle']}", 403, json=step, **flaw),
        desk.send("POST", "/paste", 403, data=form, **flaw),
        *(desk.send("GET", path, 403, **flaw) for path in ("/", "/paste", "/graded", "/missing")),
    ]
    assert not any(TOKEN in reply.text for reply in replies)
    assert not desk.verdicts().current and len(answered.open().models) == 2


@pytest.mark.parametrize("path", ["/assets/missing.css", "/desk/../en.yaml"])
def test_a_missing_asset_does_not_hand_out_the_token(desk, path):
    assert TOKEN not in desk.send("GET", path, 404, query={"token": ""}).text


def test_the_command_prints_an_address_and_ends_on_ctrl_c(answered):
    with running_desk(answered, "--judge", "Second", stop=signal.SIGINT) as process:
        assert process.address.startswith("http://127.0.0.1:")
        page = httpx.get(process.address, trust_env=False)
    assert "<b>second</b>" in page.text
    assert "frame-ancestors 'none'" in page.headers["Content-Security-Policy"]
    assert process.returncode == 0
    assert "Next: " in process.messages and "token" not in process.messages


def test_the_command_refuses_a_model_judge_a_typo_and_a_busy_port(answered):
    assert "is a model judge" in answered.axy("desk", "--judge", "tiny", status=1).stderr
    assert "did you mean 'editor'" in answered.axy("desk", "--judge", "editr", status=1).stderr
    with socket.create_server(("127.0.0.1", 0)) as taken:
        refused = answered.axy("desk", "--port", taken.getsockname()[1], status=1)
    assert "another --port" in refused.stderr


def test_an_empty_magazine_opens(folder):
    desk = Desk(folder)
    assert desk.queues()["queues"]["ungraded"] == {"cells": [], "done": []}
    assert "axy import questions" in desk.send("GET", "/paste").text


def test_both_languages_have_every_string():
    def shape(strings):
        return {k: shape(v) if isinstance(v, dict) else type(v) for k, v in strings.items()}

    korean, english = (words(each) | {"anchor_translations": {}} for each in ("ko", "en"))
    assert shape(korean) == shape(english)
