"""The Pages workflow that `axy init` writes."""

import os
import subprocess

import pytest
import yaml

from tests.support.cli import axy


@pytest.fixture(scope="module")
def steps(tmp_path_factory):
    root = tmp_path_factory.mktemp("workflow") / "magazine"
    axy("init", root)
    workflow = yaml.safe_load((root / ".github/workflows/pages.yml").read_bytes())
    return [step["run"] for step in workflow["jobs"]["build"]["steps"] if "run" in step]


def _install(steps, source):
    script = f'python() {{ printf "%s|" "$@"; }}\n{steps[0]}'
    env = os.environ | {"AXY_SOURCE": source}
    return subprocess.run(["bash", "-ec", script], env=env, capture_output=True, text=True)


def test_it_verifies_what_it_built(steps):
    assert steps[1:] == ['axy build --url "$SITE_URL"', "axy verify public"]


@pytest.mark.parametrize("source", ["", "axy", "axy==0.1.0", "--pre axy"])
def test_it_never_installs_by_bare_name(steps, source):
    done = _install(steps, source)
    assert done.returncode == 1 and "Set the repository variable AXY_SOURCE" in done.stdout


@pytest.mark.parametrize("source", ["git+https://example.org/axy@v1", "./my axy; $(false)"])
def test_it_installs_the_named_source(steps, source):
    assert _install(steps, source).stdout == f"-m|pip|install|{source}|"
