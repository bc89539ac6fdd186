"""The GitHub Actions job of docs/hosted-models.md, with every address turned to loopback."""

import os
import re
import shlex
import subprocess

import yaml

from scorer.magazine.connection import Connection
from scorer.magazine.paths import SHIPPED
from scorer.models.http.hosted import HostedBackend
from scorer.models.http.vendors import traits_of
from tests.support.cli import AXY
from tests.support.vendor import Vendor
from tests.support.vendor_quirks import listed

PAGE = (SHIPPED / "docs/hosted-models.md").read_text("utf-8")
KEY = "sk-made-up-0123456789abcdef"


def test_the_matrix_job_runs_as_written(folder, monkeypatch):
    policy, workflow = map(yaml.safe_load, re.findall(r"```yaml\n(.*?)```", PAGE, re.DOTALL))
    job = workflow["jobs"]["measure"]
    folder.question("q1")
    listing = [listed("anthropic/claude-sonnet-5"), {"id": "solar-pro4"}]
    monkeypatch.setattr(HostedBackend, "listing", lambda _: listing)
    for command in re.findall(r"^axy (add .*)", PAGE, re.MULTILINE):
        folder.axy(*shlex.split(command, comments=True))

    def on_loopback(keys):
        key_name = traits_of(Connection(kind=keys["kind"], vendor=keys["vendor"])).key_name
        return keys | {"base_url": vendor.connection()["base_url"], "api_key_env": key_name}

    with Vendor(key=KEY) as vendor:
        folder.set("judges.deepseek", on_loopback(policy["judges"]["deepseek"]))
        for model in folder.open().models.values():
            folder.model(model.id, **on_loopback(model.data()))
        commands = [step["run"] for step in job["steps"] if step.get("run", "").startswith("axy")]
        script = "\n".join([f'axy() {{ {shlex.join(AXY)} "$@"; }}', *commands])
        for model in job["strategy"]["matrix"]["model"]:
            env = {name: value for name, value in os.environ.items() if "API_KEY" not in name}
            env |= {name: model if "matrix" in value else KEY for name, value in job["env"].items()}
            subprocess.run(["bash", "-ec", script], cwd=folder.root, env=env, check=True)
            uploaded = job["steps"][-1]["with"]["path"].replace("${{ matrix.model }}", model)
            assert len(list(folder.root.glob(uploaded))) == 2
    assert [bool(verdict.levels) for verdict in folder.open().verdicts("deepseek")] == [True, True]
