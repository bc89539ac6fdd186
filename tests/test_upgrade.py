"""What version 0.1.0 stored still opens whole, and costs nothing again.

The archive was made by that version against the tests' loopback server, and never changes. It
holds a magazine of two episodes (three dialects, imports, repeats, a thread, an image, a cut-off
answer, a failed coding, a correction, private questions, a study and an exam), its built site with
the fonts emptied, and the boards that `axy board --json` printed.
"""

import json
import re
import tarfile
from pathlib import Path

import pytest

from scorer.magazine.episodes import manifests
from tests.support.cli import axy, axy_json
from tests.support.magazines import Folder
from tests.support.vendor import Vendor

TODAY = ("--today", "2027-01-09")
DIGEST = "797d7529672a71f4ef3cf2d1c44daebafa63e2d57e050b567014a3b121289019"


@pytest.fixture
def stored(tmp_path):
    with tarfile.open(Path(__file__).with_name("stored-by-0.1.0.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path


@pytest.fixture
def vendor(stored):
    """Stands in for every hosted model of the stored magazine."""
    with Vendor() as vendor:
        for path in (stored / "magazine").rglob("*.yaml"):
            here = f"127.0.0.1:{vendor.server_port}"
            path.write_text(re.sub(r"127\.0\.0\.1:\d+", here, path.read_text("utf-8")), "utf-8")
        yield vendor


@pytest.fixture
def magazine(stored, vendor):
    return Folder(stored / "magazine")


def holds(now, before):
    """Whether everything stored is still there; new keys may stand beside it."""
    if isinstance(before, dict):
        return all(key in now and holds(now[key], value) for key, value in before.items())
    if isinstance(before, list):
        return len(now) == len(before) and all(map(holds, now, before))
    return now == before


def test_the_boards_are_the_same(stored, magazine):
    for view, before in json.loads((stored / "board.json").read_bytes()).items():
        assert holds(magazine.json("board", "--view", view), before), view


def test_nothing_is_stale_or_paid_for_again(magazine, vendor):
    status = magazine.json("status", *TODAY)
    assert [status[key] for key in ("stale", "missing", "failed", "missing_answers")] == [0] * 4
    assert (status["scored"], status["next"]) == (33, "build")
    for command in ("ask", "score", "double-code", "cross-check"):
        magazine.axy(command)
    assert not magazine.json("release", *TODAY)["released"]
    assert not vendor.calls


@pytest.mark.parametrize("path", ["site", "site/data/bundle.zip"])
def test_the_stored_site_and_bundle_verify(stored, path):
    assert DIGEST in axy("verify", stored / path, "--expect", DIGEST).stdout


def test_a_rebuilt_site_keeps_its_addresses_and_history(stored, magazine):
    magazine.axy("build")
    old, new = stored / "site", magazine.root / "public"
    axy("verify", new, "--against", old)
    assert not [p for p in old.rglob("*.html") if not (new / p.relative_to(old)).exists()]


def test_a_new_episode_follows_the_stored_ones(stored, magazine):
    magazine.set("categories.P1.weights", {"Q1": 20, "Q2": 20, "Q3": 20, "Q4": 20, "Q5": 20})
    magazine.axy("cross-check")
    assert magazine.json("release", *TODAY)["number"] == 3
    assert [manifest.format for manifest in manifests(magazine.open())] == [1, 1, 1, 2]
    override = ("--override", "beta", "q0", "refusal", "over_refusal", "--reason", "거절입니다.")
    magazine.axy("correct", "--episode", "001", *override, *TODAY)
    magazine.axy("build")
    axy("verify", magazine.root / "public", "--against", stored / "site")


def test_the_stored_bundle_starts_a_magazine(stored):
    axy("init", stored / "reader", "--from", "bundle", stored / "site/data/bundle.zip")
    before = json.loads((stored / "board.json").read_bytes())["all"]
    assert holds(axy_json("-C", stored / "reader", "board", "--view", "all"), before)


def test_stored_answers_lapse_like_new_ones(magazine):
    def answers():
        return magazine.json("status", *TODAY)["answers"]

    magazine.set("max_tokens", 600, "content/models/beta.yaml")  # One answer was cut off.
    assert answers() == 32
    magazine.set("model", "another", "content/models/alpha.yaml")
    assert answers() <= 32 - 6
    magazine.question("q1", prompt="전혀 다른 질문")
    assert magazine.json("status", *TODAY)["held_back"] == 1
