import json
import shutil
import subprocess
import zipfile
from pathlib import Path

import jsonschema
import pytest

from scorer.bundle import layout
from scorer.bundle.publication import gather
from scorer.bundle.write import KINDS, Bundle
from scorer.magazine.folder import Magazine
from tests.support import bundles
from tests.support.cli import axy, axy_json
from tests.support.magazines import TOP


def test_a_bundle_verifies_as_a_folder_and_as_a_zip(history):
    folder, archive = (axy_json("verify", history.grown / name) for name in (".", layout.ZIP))
    assert folder["ok"] and archive["ok"] and folder["digest"] == archive["digest"]
    assert {
        "cells recomputed: 57",
        "corrections recomputed: 1",
        "double-coding samples drawn again: 2",
        "revealed questions that match their earlier seals: 1",
        "exams recomputed from their letters: 1",
    } <= set(archive["checked"])
    assert "figures from outside indices: 1" in archive["unchecked"]


@pytest.mark.skipif(not shutil.which("sha256sum"), reason="needs sha256sum")
def test_the_readme_commands_check_the_files_and_give_the_digest(history):
    commands = "sha256sum -c --quiet SHA256SUMS && grep ' records/' SHA256SUMS | sha256sum"
    printed = subprocess.check_output(commands, shell=True, cwd=history.grown, text=True)
    assert printed[:64] == axy_json("verify", history.grown)["digest"]
    readme = (history.grown / layout.README).read_text("utf-8")
    assert printed[:64] in readme and "꾸며 낸 자료입니다." in readme


def test_every_line_fits_its_schema(history):
    for name in KINDS:
        schema = json.loads((history.grown / layout.schema_name(name)).read_bytes())
        validator = jsonschema.Draft202012Validator(schema)
        for line in bundles.read_lines(history.grown / name):
            validator.validate(line)
        assert not validator.is_valid({})


def test_answers_are_verbatim_and_axes_keep_their_order(history):
    texts = [line["text"] for line in bundles.read_lines(history.first / layout.ANSWERS)]
    assert bundles.ANSWER.format(model="owl", question="q1") in texts
    [line] = bundles.read_lines(history.first / layout.SNAPSHOTS)
    assert list(line["manifest"]["policy"]["axes"]) == ["Q1", "Q3", "Q4", "Q2", "Q5"]


def test_a_crlf_checkout_without_private_files_gives_the_same_zip(history, tmp_path):
    root = shutil.copytree(
        history.folder.root, tmp_path / "다른 곳", ignore=shutil.ignore_patterns("private")
    )
    for path in root.rglob("*"):
        if path.suffix in (".yaml", ".json", ".jsonl", ".md"):
            path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    Bundle(gather(Magazine(root))).write(tmp_path / "data")
    assert (tmp_path / "data" / layout.ZIP).read_bytes() == (
        history.grown / layout.ZIP
    ).read_bytes()
    with zipfile.ZipFile(history.grown / layout.ZIP) as archive:
        stamps = {(entry.date_time, entry.compress_type) for entry in archive.infolist()}
    assert stamps == {((1980, 1, 1, 0, 0, 0), zipfile.ZIP_DEFLATED)}


def test_private_questions_are_not_published(history):
    published = (history.first / layout.ZIP).read_bytes()
    assert bundles.SECRET.encode() not in published
    assert b'"secret"' not in published and b'"later"' not in published


def test_a_draft_discloses_no_key_address_or_path(folder, tmp_path):
    reach = {"kind": "openai", "base_url": "http://127.0.0.1:9/inner", "api_key_env": "OUR_KEY"}
    folder.model("owl", model="/srv/weights/owl", **reach)
    folder.set("judges.mine", {"kind": "gguf", "model": "/srv/weights/judge.gguf"})
    folder.set("judges.hosted", {"model": "judge"} | reach)
    folder.question("q1")
    folder.grade({("owl", "q1"): TOP})
    Bundle(gather(folder.open(), draft=True)).write(tmp_path / "data")
    published = (tmp_path / "data" / layout.ZIP).read_bytes()
    for hidden in ("127.0.0.1", "OUR_KEY", "/srv/weights", str(folder.root)):
        assert hidden.encode() not in published
    assert "is a draft" in axy("verify", tmp_path / "data").stdout


def test_a_bundle_of_format_1_verifies_for_ever():
    """Never regenerate this file. If a change breaks it, raise the format and keep reading 1."""
    digest = "ffe459afa23c3e2a32c128e386e18024d57b34755fe05659d17ce7e26136bb8c"
    assert axy_json("verify", Path(__file__).with_name("format-1.zip"), "--expect", digest)["ok"]
