"""Playwright cannot drive Debian's Firefox, so this speaks WebDriver BiDi to it."""

import json
import shutil
import subprocess

import pytest
from websockets.sync.client import connect

from tests.support.desk import Desk, served
from tests.support.desk_page import typed
from tests.support.magazines import TOP

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
ENTER, ESCAPE, LEFT = "\ue006", "\ue00c", "\ue012"
SETTLED = """new Promise((resolve) => {
  const check = () => document.querySelector("#work").ariaBusy === "false" ? resolve() : setTimeout(check, 5);
  check();
})"""  # noqa: E501


class Firefox:
    def __init__(self, socket):
        self._socket = socket
        self._send("session.new", capabilities={})
        self._tab = self._send("browsingContext.create", type="tab")["context"]

    def _send(self, method, **params):
        self._socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        reply = json.loads(self._socket.recv(timeout=120))
        assert reply["type"] == "success", reply
        return reply["result"]

    def evaluate(self, script):
        target = {"context": self._tab}
        reply = self._send("script.evaluate", expression=script, target=target, awaitPromise=True)
        return reply["result"].get("value")

    def visit(self, address):
        self._send("browsingContext.navigate", context=self._tab, url=address, wait="complete")
        self.evaluate(SETTLED)

    def type(self, keys):
        steps = [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")]
        keyboard = {"type": "key", "id": "keyboard", "actions": steps}
        self._send("input.performActions", context=self._tab, actions=[keyboard])
        self.evaluate(SETTLED)


@pytest.fixture
def firefox(tmp_path):
    if not FIREFOX:
        pytest.skip("Firefox is not on PATH; Debian's package is firefox-esr")
    command = [FIREFOX, "--headless", "--profile", tmp_path, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as process:
        try:
            address = next(line for line in process.stderr if "ws://" in line).split()[-1]
            with connect(f"{address}/session", proxy=None) as socket:
                yield Firefox(socket)
        finally:
            process.kill()


def test_grading_undoing_and_a_change_elsewhere_in_firefox(firefox, answered):
    key = ("heron", "q1")
    answered.question("q1", facts=["세율은 10%다."])
    answered.grade({answer.key: TOP for answer in answered.open().answers if answer.key != key})
    verdicts = Desk(answered).verdicts
    with served(answered) as address:
        firefox.visit(address)
        firefox.evaluate("getSelection().selectAllChildren(document.querySelector('#answer li'))")
        firefox.type(f"qa51u43211rn근거 1개{ENTER}")
        verdict = verdicts().current[key]
        assert (typed(verdict), verdict.refusal) == ("54321", "legitimate")
        assert (verdict.reason, verdict.facts[0].mark) == ("근거 1개", "stated")
        assert verdict.quotes == {"Q1": "기한은 석 달입니다."}

        firefox.type(ENTER)
        firefox.type(LEFT)
        answered.grade({key: TOP})
        firefox.type("12312")
        assert "another tab" in firefox.evaluate("document.querySelector('#problem').innerText")
        firefox.type(f"{ESCAPE}2")
        assert typed(verdicts().current[key]) == "25545"
