"""`axy init --from bundle`"""

from scorer.bundle import layout
from scorer.bundle.publication import gather
from scorer.bundle.write import Bundle
from tests.support import bundles
from tests.support.cli import axy, axy_json
from tests.support.magazines import TOP, Folder
from tests.support.vendor import Vendor, verdict


def _scores(folder, *options):
    return {row["model"]: row["score"] for row in folder.json("board", *options)["rows"]}


def _from_bundle(root, path, *options):
    axy("init", root, "--from", "bundle", path, *options)
    return Folder(root)


def test_a_reader_gets_the_same_board_and_judges_the_answers_again(history, tmp_path):
    reader = _from_bundle(tmp_path / "reader", history.grown / layout.ZIP)
    assert _scores(reader) == _scores(history.folder)
    Bundle(gather(reader.open())).write(tmp_path / "data")
    assert axy_json("verify", tmp_path / "data", "--against", history.grown)["ok"]
    with Vendor(lambda call: verdict(call, level=1)) as vendor:
        reader.set("judges.mine", vendor.connection())
        reader.axy("score", "--judge", "mine")
    assert len(vendor.calls) == 21
    assert _scores(reader, "--judge", "mine")["Fox"] == 0


def test_a_bundles_rubric_and_connections_are_only_records(folder, tmp_path):
    folder.model("owl", kind="gguf", model="stranger/weights")
    folder.question("q1")
    folder.answer({("owl", "q1"): "{{ 7 * 7 }}"})
    folder.write("templates/rubrics/own.jinja", folder.open().rubric_source("brief") + "{# own #}")
    with Vendor() as vendor:
        folder.set("judges.theirs", vendor.connection(rubric="own"))
        folder.set("policy.primary_judge", "theirs")
        folder.axy("score")
    folder.axy("release")
    Bundle(gather(folder.open())).write(tmp_path / "data")
    assert b"{# own #}" in (tmp_path / "data" / layout.SNAPSHOTS).read_bytes()

    reader = _from_bundle(tmp_path / "reader", tmp_path / "data")
    magazine = reader.open()
    assert magazine.policy.judges["theirs"].kind == magazine.models["owl"].kind == "manual"
    assert not (reader.root / "templates").exists()
    assert _scores(reader) == {"owl": 100}


def test_axys_own_judge_stays_runnable_under_any_bundled_rubric(folder, tmp_path):
    folder.set("judges.tiny.rubric", "brief")
    folder.model("owl")
    folder.question("q1")
    folder.grade({("owl", "q1"): TOP})
    folder.axy("release")
    Bundle(gather(folder.open())).write(tmp_path / "data")
    tiny = _from_bundle(tmp_path / "reader", tmp_path / "data").open().policy.judges["tiny"]
    assert (tiny.kind, tiny.rubric) == ("gguf", "brief")


def test_the_readers_judge_can_be_the_primary_one(history, tmp_path):
    reader = _from_bundle(tmp_path / "reader", history.first, "--judge", "small")
    assert reader.open().policy.rules.primary_judge == "small"
    assert set(_scores(reader).values()) == {None}
    assert _scores(reader, "--judge", "editor")["Owl"] > 0


def test_a_bundle_that_does_not_verify_makes_no_magazine(first, tmp_path):
    bundles.edit_text(first / layout.ANSWERS, "3.3%", "3.4%")
    refused = axy("init", tmp_path / "reader", "--from", "bundle", first, status=1)
    assert "does not verify" in refused.output and not (tmp_path / "reader").exists()
