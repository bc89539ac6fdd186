import json
import os
import shutil
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scorer.bundle import layout, limits
from scorer.bundle.report import Report
from scorer.bundle.verify import verify_bundle
from scorer.magazine.snapshot import Manifest
from scorer.magazine.text import canonical_json, sha256
from tests.support.bundles import edit_text, read_lines, rehash, said, write_lines
from tests.support.cli import axy


def _zip(path, files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return path


def test_a_bundle_that_was_zipped_again_verifies(first, tmp_path):
    (first / ".DS_Store").touch()
    axy("verify", shutil.make_archive(tmp_path / "again", "zip", first.parent, first.name))


@pytest.mark.parametrize("name", ["../out", "/out", "a/../../out", "..\\out", "C:/out"])
def test_a_path_cannot_leave_a_zip(tmp_path, name):
    assert "leads out" in said(_zip(tmp_path / "b.zip", {layout.SUMS: "", name: "x"}))


def test_a_path_in_the_hashes_is_never_opened(first, tmp_path):
    (tmp_path / "outside").write_bytes(b"x")
    with (first / layout.SUMS).open("a") as sums:
        sums.write(f"{sha256(b'x')}  ../outside\n")
    assert "../outside: : is listed in SHA256SUMS, and is gone" in said(first)


@pytest.mark.parametrize("make", [os.mkfifo, lambda path: path.symlink_to(path.parent)])
def test_links_and_pipes_are_refused(first, make):
    make(first / "records/odd")
    assert "is a link or a special file" in said(first)


def test_what_is_no_bundle_is_named(history, tmp_path):
    assert "neither a site nor a bundle" in said(tmp_path)
    assert "/public" in said(history.folder.root)
    (tmp_path / "cut.zip").write_bytes((history.first / layout.ZIP).read_bytes()[:5000])
    assert "not a readable zip" in said(tmp_path / "cut.zip")
    assert "not a bundle" in said(_zip(tmp_path / "other.zip", {"a": "b"}))
    assert "neither stored" in said(_zip(tmp_path / "bz.zip", {"a": "b"}, zipfile.ZIP_BZIP2))


def test_sizes_past_the_limits_are_refused(first, tmp_path):
    bomb = _zip(tmp_path / "bomb.zip", {layout.SUMS: bytes(limits.LINE_BYTES + 1)})
    assert "unpacked bytes for each byte" in said(bomb)
    (first / layout.ANSWERS).write_bytes(b"\n" * (limits.RECORDS + 1))
    assert "lines in records/answers.jsonl is past the limit" in said(first)
    os.truncate(first / layout.ANSWERS, limits.BUNDLE_BYTES + 1)
    assert f"past the limit of {limits.BUNDLE_BYTES:,}" in said(first)


@pytest.mark.parametrize("name", [layout.HEADER, layout.SNAPSHOTS, "results/cells.jsonl"])
def test_deep_nesting_is_refused(first, name):
    (first / name).write_bytes(b'{"a":' * 50_000 + b"1" + b"}" * 50_000)
    rehash(first)
    assert "recursion limit" in said(first)


def test_a_small_file_cannot_ask_for_a_vast_table(first):
    [line] = read_lines(first / layout.SNAPSHOTS)
    line["manifest"]["models"] += [{"id": f"m{n}", "name": "m"} for n in range(1500)]
    line["manifest"]["questions"] += [
        {"id": f"x{n}", "category": "P1", "prompt": "?"} for n in range(1500)
    ]
    write_lines(first / layout.SNAPSHOTS, [line])
    assert "cells is past the limit" in said(first)
    del line["manifest"]["models"][500:]
    write_lines(first / layout.SNAPSHOTS, [line])
    assert "results/cells.jsonl: : has another number of lines" in said(first)


def test_a_flood_of_bad_values_is_counted_and_not_described(first):
    edit_text(first / layout.SNAPSHOTS, '"models":[', '"models":[' + "0," * 5000)
    assert "5,000 values do not fit the schema" in said(first)


def test_a_later_format_asks_for_a_later_axy(first):
    edit_text(first / layout.HEADER, '"format":2', '"format":3,"new":true')
    rehash(first)
    assert "has format 3, and this axy reads formats 1 to 2" in said(first)


def test_a_bundle_cannot_steer_the_terminal(first):
    (first / "\x1b[2J").touch()
    assert "\\x1b[2J" in axy("verify", first, status=1).stdout


ODD = [None, True, 0, 1, 2, 99, -1, 10**30, 1e308, 1e-300, 0.5, "", "q1", "q2", "owl", "Q1", "P2"]
ODD += ["nobody", "9999-12-31", "0" * 64, [], {}, ["x.png"], {"Q1": 1}]
OPTIONAL = ["follows", "private", "draft", "revision", "failure", "withdrawn", "repeat", "blocked"]
OPTIONAL += ["vision", "authority", "minimum_sd", "minimum_gap", "fraction", "enabled", "refusal"]


def _containers(value):
    if isinstance(value, dict | list):
        yield value
        for child in value.values() if isinstance(value, dict) else value:
            yield from _containers(child)


def _mutate(value, random):
    # Containers with the same keys are of one kind, and each kind is as likely as another.
    kinds = {}
    for container in filter(None, _containers(value)):
        kind = next(iter(container)) if isinstance(container, dict) else str(container[0])[:9]
        kinds.setdefault(kind, []).append(container)
    target = random.choice(random.choice(list(kinds.values())))
    key = random.choice(list(target)) if isinstance(target, dict) else random.randrange(len(target))
    action = random.random()
    if action < 0.25:
        del target[key]
    elif action < 0.45 and isinstance(target, list):
        target.append(target[key])
    else:
        key = random.choice(OPTIONAL) if action < 0.45 else key
        alike = [odd for odd in ODD if action < 0.45 or type(odd) is type(target[key])]
        target[key] = random.choice(alike or ODD)


def _seal_again(lines, renamed):
    """Give each snapshot its right hash, so that the mutation reaches the arithmetic."""
    for line in lines:
        text = json.dumps(line["manifest"])
        for old, new in renamed.items():
            text = text.replace(old, new)
        line["manifest"] = json.loads(text)
        try:
            renamed[line["sha256"]] = line["sha256"] = Manifest.model_validate_json(text).digest
        except ValueError:
            return


@settings(max_examples=150)
@given(random=st.randoms(use_true_random=True))
def test_any_mutation_gives_a_report_and_never_passes_under_the_old_digest(history, random):
    data = history.grown.with_name("mutated")
    shutil.copytree(history.grown, data, dirs_exist_ok=True, ignore=shutil.ignore_patterns("*.zip"))
    digest = (data / layout.README).read_text("utf-8").partition("Digest: ")[2][:64]
    snapshots, renamed = read_lines(data / layout.SNAPSHOTS), {}
    logs = [layout.ANSWERS, layout.VERDICTS, layout.COMPARISONS, layout.EXAMS, layout.INDICES]
    name = random.choice([layout.SNAPSHOTS] * 6 + logs)
    if name == layout.SNAPSHOTS:
        _mutate(random.choice(snapshots)["manifest"], random)
    else:
        lines = (data / name).read_bytes().splitlines()
        record = json.loads(old := lines.pop(random.randrange(len(lines))))
        _mutate(record, random)
        new = canonical_json(record).encode()
        (data / name).write_bytes(b"\n".join([*lines, new]))
        renamed[sha256(old)] = sha256(new)
    _seal_again(snapshots, renamed)
    write_lines(data / layout.SNAPSHOTS, snapshots)
    rehash(data)
    verify_bundle(data, report := Report())
    changed = (data / name).read_bytes() != (history.grown / name).read_bytes()
    assert report.problems or (report.digest != digest) == changed
