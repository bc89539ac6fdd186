"""The desk for tests: as a process of its own, or behind a client in this one."""

import signal
import subprocess
from contextlib import contextmanager

from scorer.editorial.working_copy import WorkingCopy
from site_src.desk.server import create_app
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
        return self.send("POST", "/api/queues", query={"name": name}).json

    def queue(self, name):
        """The queue's cells as (model, question), which only a test can tell."""
        handles = self.queues(name)["queues"][name]
        with self.workspace.reading() as state:
            return {part: [state.keys[h] for h in cells] for part, cells in handles.items()}

    def cell(self, model, question):
        with self.workspace.reading() as state:
            handle = state.handles[model, question]
        return self.send("GET", f"/api/cells/{handle}").json

    def step(self, cell, status=200, **step):
        body = {"version": cell["version"]} | step
        return self.send("POST", f"/api/cells/{cell['handle']}", status, json=body).json

    def undo(self, status=200):
        return self.send("POST", "/api/undo", status).json

    def paste(self, status=303, **fields):
        form = {"date": "2026-06-01", "web_search": "off"} | fields
        return self.send("POST", "/paste", status, data=form)

    def verdicts(self):
        """As another command would find them."""
        return WorkingCopy(self.folder.open()).verdicts(self.workspace.judge)
