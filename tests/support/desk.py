"""The desk for tests: as a process of its own, in a thread, or behind a client."""

import signal
import subprocess
from contextlib import contextmanager
from threading import Thread

from scorer.editorial.blinding import pseudonym
from scorer.editorial.working_copy import WorkingCopy
from site_src.desk.server import create_app, listening
from site_src.desk.workspace import Workspace
from tests.support.cli import AXY

TOKEN = "a-token"


@contextmanager
def running_desk(folder, *arguments, stop=signal.SIGKILL):
    """Yields the process, with the address that it printed as `address`."""
    command = [*AXY, "-C", folder.root, "desk", "--no-open", *arguments]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(command, **pipes) as process:
        try:
            process.address = process.stdout.readline().strip()
            assert process.address, process.stderr.read()
            yield process
        finally:
            process.send_signal(stop)
            process.messages = process.stderr.read()


@contextmanager
def served(folder, judge=None, port=0):
    """Yields the address of a desk that runs in a thread, which starts far sooner."""
    with listening(Workspace(folder.root, judge), port) as (server, address):
        thread = Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        try:
            yield address
        finally:
            server.shutdown()
            thread.join()


class Desk:
    def __init__(self, folder, judge=None):
        self.folder = folder
        self.workspace = Workspace(folder.root, judge)
        self.client = create_app(self.workspace, TOKEN).test_client()
        self.responses = []

    def send(self, method, path, status=200, query=None, **options):
        query = {"token": TOKEN} | (query or {})
        response = self.client.open(path, method=method, query_string=query, **options)
        assert response.status_code == status, response.text
        self.responses.append(response)
        return response

    def queues(self, name=""):
        return self.send("GET", "/api/queues", query={"name": name}).json

    def queue(self, name):
        """The queue's cells as (model, question), which only a test can tell."""
        handles = self.queues(name)["queues"][name]
        with self.workspace.reading() as state:
            return {part: [state.keys[h] for h in cells] for part, cells in handles.items()}

    def left(self, name):
        queue = self.queue(name)
        return [key for key in queue["cells"] if key not in queue["done"]]

    def cell(self, model, question, queue="", status=200):
        with self.workspace.reading() as state:
            handle = pseudonym(state.secret, model, question)
        reply = self.send("GET", f"/api/cells/{handle}", status, {"queue": queue})
        return reply.json | {"queue": queue}

    def step(self, cell, status=200, checked=False, **change):
        """Change the grade as a page that shows `cell` would, and update `cell` as it would."""
        merged = {k: cell["grade"][k] | change[k] for k in ("levels", "quotes") if k in change}
        return self.save(cell, cell["grade"] | change | merged, status, checked)

    def save(self, cell, grade, status=200, checked=False):
        body = {key: cell[key] for key in ("version", "revision")}
        body |= {"grade": grade, "checked": checked}
        path, query = f"/api/cells/{cell['handle']}", {"queue": cell["queue"]}
        reply = self.send("POST", path, status, query, json=body).json
        if status == 200:
            cell |= reply | {"grade": grade}
        return reply

    def paste(self, status=303, **fields):
        form = {"date": "2026-06-01", "web_search": "off"} | fields
        return self.send("POST", "/paste", status, data=form)

    def verdicts(self):
        """As another command would find them."""
        return WorkingCopy(self.folder.open()).verdicts(self.workspace.judge)
