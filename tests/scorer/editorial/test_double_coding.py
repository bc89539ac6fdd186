import hashlib
import json
import random

import pytest

from scorer.editorial.working_copy import WorkingCopy
from tests.support.magazines import BOTTOM, TOP
from tests.support.vendor import Vendor


def varied(key, seed=""):
    chance = random.Random(f"{key}{seed}")
    return {axis: chance.randint(2, top) for axis, top in TOP.items()}


def sample(folder, status=1):
    return [
        (cell["model"], cell["question"])
        for cell in folder.json("double-code", status=status)["sample"]
    ]


def add_model(folder, model, levels=varied):
    folder.model(model)
    folder.grade({(model, f"q{n}"): levels((model, f"q{n}")) for n in range(21)})


@pytest.fixture
def coded_once(folder):
    folder.set("policy.double_coding.enabled", True)
    for n in range(21):
        folder.question(f"q{n}")
    for model in "abcdef":
        add_model(folder, model)
    return folder


def code_again(folder, levels):
    folder.grade({key: levels(key) for key in sample(folder)}, judge="second")


def test_the_sample_is_the_fifth_with_the_lowest_hashes(coded_once):
    cells = WorkingCopy(coded_once.open()).cells
    order = sorted(
        cells, key=lambda k: hashlib.sha256(f"1:{k}:{cells[k].answer_hash}".encode()).digest()
    )
    assert sample(coded_once) == sorted(order[:26])  # 126 / 5, rounded up
    assert "26 of 26 cells left" in coded_once.axy("double-code", status=1).stderr


@pytest.mark.parametrize(
    ("key", "value", "size"),
    [("fraction", 0.5, 63), ("fraction", 0.01, 20), ("minimum_cells", 999, 126)],
)
def test_the_policy_sets_the_samples_size(coded_once, key, value, size):
    coded_once.set(f"policy.double_coding.{key}", value)
    assert len(sample(coded_once)) == size


def test_a_cell_once_drawn_stays_in(coded_once):
    drawn = {}
    for model in "ghij":
        add_model(coded_once, model)
        drawn[model] = set(sample(coded_once))
    assert drawn["g"] <= drawn["h"] <= drawn["i"] <= drawn["j"]
    assert len(drawn["j"]) > 42


def test_agreement_passes_and_stands_while_no_cell_is_new(coded_once):
    assert "Kappa is missing" in coded_once.axy("release", status=1).stderr
    code_again(coded_once, varied)
    report = coded_once.json("double-code")
    assert (report["kappa"], report["axes"]["Q1"]["kappa"], report["passed"]) == (1, 1, True)
    coded_once.axy("release")
    coded_once.set("categories.P1.weights", dict.fromkeys(TOP, 20))
    report = coded_once.json("double-code")
    assert (report["sample"], report["kappa"], report["episode"]) == ([], 1, 1)
    coded_once.axy("release")
    add_model(coded_once, "g")
    assert {model for model, _ in sample(coded_once)} == {"g"}


@pytest.mark.parametrize(
    "second",
    [
        lambda key: varied(key) | {"Q1": 3},
        lambda key: varied(key) | {"Q1": varied(key, "other")["Q1"]},
    ],
    ids=["constant", "random"],
)
def test_a_judge_that_misses_q1_fails_although_the_pool_passes(coded_once, second):
    code_again(coded_once, second)
    report = coded_once.json("double-code", status=1)
    assert report["kappa"] >= 0.6 and report["axes"]["Q1"]["kappa"] < 0.4 and not report["passed"]
    assert "Q1 정확성" in coded_once.axy("double-code", status=1).stdout
    blocked = coded_once.axy("release", status=1).stderr
    assert "Weakest axes: Q1" in blocked and "Cells furthest apart" in blocked
    coded_once.set("policy.double_coding.minimum_axis_kappa", {})
    assert coded_once.json("double-code")["passed"]
    coded_once.set("policy.double_coding.minimum_kappa", 0.99)
    assert not coded_once.json("double-code", status=1)["passed"]


def test_spotting_junk_alone_fails(coded_once):
    for model in "abc":
        add_model(coded_once, model, lambda key: BOTTOM)
    code_again(coded_once, lambda key: BOTTOM if key[0] in "abc" else TOP)
    report = coded_once.json("double-code", status=1)
    assert report["kappa"] == 0 and report["reported_apart"] > 5


def test_two_constant_coders_do_not_pass(coded_once):
    for model in "abcdef":
        add_model(coded_once, model, lambda key: TOP)
    code_again(coded_once, lambda key: TOP)
    assert coded_once.json("double-code", status=1)["kappa"] is None
    assert "undefined" in coded_once.axy("release", status=1).stderr


def test_a_failed_attempt_is_published(coded_once):
    code_again(coded_once, lambda key: varied(key, "other"))
    code_again(coded_once, varied)
    coded_once.axy("release")
    released = json.loads((coded_once.root / "content/episodes/001/snapshot-1.json").read_bytes())
    assert len(released["manifest"]["failed_codings"]) == 1


def test_the_second_coder_is_neither_the_first_nor_fitted_on_the_sample(coded_once):
    learnt = [cell.answer_hash for cell in WorkingCopy(coded_once.open()).cells.values()]
    coded_once.set("judges.second.fitted_on", learnt)
    assert "was fitted on" in coded_once.axy("double-code", status=1).stderr
    coded_once.set("policy.double_coding.judge", "editor")
    assert "two different judges" in coded_once.axy("release", status=1).stderr


def test_a_hosted_second_judge_codes_only_the_sample(coded_once):
    with Vendor() as vendor:
        coded_once.set("judges.second", vendor.connection())
        report = coded_once.json("double-code", status=1)
    assert (len(vendor.calls), report["uncoded"], report["kappa"]) == (26, [], 0)


def test_disagreeing_on_what_is_junk_fails(coded_once):
    drawn = sample(coded_once)
    code_again(coded_once, lambda key: varied(key) if key in drawn[:4] else BOTTOM)
    report = coded_once.json("double-code", status=1)
    assert report["kappa"] == 1 and "22 of 26" in report["shortfalls"][0]


def test_a_lone_new_cell_joins_the_last_coding(coded_once):
    code_again(coded_once, varied)
    coded_once.axy("release")
    coded_once.question("q0", prompt="오타를 고친 질문")
    coded_once.axy("confirm")
    assert sample(coded_once, status=0) == []
    coded_once.axy("release")
    coded_once.question("new")
    for judge in ("editor", "second"):
        coded_once.grade({("a", "new"): TOP}, judge=judge)
    report = coded_once.json("double-code")
    assert (len(report["sample"]), report["n"], report["episode"]) == (1, 27, 3)
    coded_once.axy("release")
    coded_once.axy("build")
    coded_once.axy("verify", coded_once.root / "public")


def test_cells_that_a_correction_judged_again_are_in_the_next_pool(coded_once):
    code_again(coded_once, varied)
    coded_once.axy("release")
    add_model(coded_once, "a", lambda key: varied(key, "other"))
    coded_once.axy("correct", "--reason", "다시 채점했습니다.")
    assert coded_once.json("status")["next"] == "build"
    assert {model for model, _ in sample(coded_once)} == {"a"}


def test_a_failure_seen_in_status_is_an_attempt_too(coded_once):
    drawn = sample(coded_once)
    coded_once.grade({key: varied(key, "other") for key in drawn}, judge="second")
    assert "Double coding failed" in coded_once.axy("status").stdout
    assert (coded_once.root / "content/double-coding/failed.jsonl").exists()


def test_a_question_made_private_after_the_draw_leaves_no_trace_in_the_site(coded_once):
    coded_once.question("secret", prompt="나중에 비공개로 돌리는 질문입니다.")
    coded_once.grade({(model, "secret"): varied(model) for model in "abcdef"})
    sample(coded_once)
    (coded_once.root / "content/questions/p1/secret.yaml").unlink()
    coded_once.question("secret", private=True, prompt="나중에 비공개로 돌리는 질문입니다.")
    code_again(coded_once, varied)
    coded_once.axy("release")
    folders = ("answers", "verdicts", "episodes")
    paths = [p for name in folders for p in (coded_once.root / "content" / name).rglob("*.*")]
    assert not [path for path in paths if b"secret" in path.read_bytes()]
    assert coded_once.json("status")["scored"] == 132


def files(folder):
    kept = (path for path in folder.root.rglob("*") if path.is_file())
    return {path: path.read_bytes() for path in kept if ".axy" not in path.parts}


def test_a_dry_run_writes_no_draw_and_no_failure(coded_once):
    before = files(coded_once)
    drawn = coded_once.json("double-code", "--dry-run", status=1)["sample"]
    assert len(drawn) == 26 and files(coded_once) == before
    keys = [(cell["model"], cell["question"]) for cell in drawn]
    coded_once.grade({key: varied(key, "other") for key in keys}, judge="second")
    before = files(coded_once)
    assert coded_once.json("double-code", "--dry-run")["kappa"] is None
    assert files(coded_once) == before


def test_a_wrong_sheet_that_nobody_saw_fail_is_no_attempt(coded_once, tmp_path):
    drawn = sample(coded_once)
    axes = coded_once.open().policy.axes
    for seed in ("wrong", ""):
        rows = [
            {"model": key[0], "question": key[1]}
            | {a: axes[a].grading_levels[n - 1].label["ko"] for a, n in varied(key, seed).items()}
            for key in drawn
        ]
        (sheet := tmp_path / "sheet.json").write_text(json.dumps(rows))
        said = coded_once.axy("import", "verdicts", sheet, "--judge", "second", "--replace")
        assert "Next:" in said.stderr
    coded_once.axy("release")
    released = json.loads((coded_once.root / "content/episodes/001/snapshot-1.json").read_bytes())
    assert released["manifest"]["failed_codings"] == []


@pytest.mark.parametrize("model", ["mock-1", "maker/Mock-1:free", "mock-1-Q4_K_M.gguf"])
def test_the_primarys_own_model_under_another_rubric_needs_a_waiver(folder, model):
    folder.set("policy.double_coding.enabled", True)
    folder.model("owl")
    folder.question("q")
    folder.answer({("owl", "q"): "답"})
    waive = ("release", "--waive-double-coding", "모델이 하나뿐입니다.")
    with Vendor() as vendor:
        folder.set("judges.editor", vendor.connection())
        folder.axy("score")
        assert "Leave it out" in folder.axy(*waive, status=1).stderr
        folder.set("judges.second", vendor.connection(model=model, rubric="anchored"))
        for command in ("double-code", "release"):
            assert "its own model" in folder.axy(command, status=1).stderr
    assert len(vendor.calls) == 1
    folder.axy(*waive)
    assert folder.json("status")["next"] == "build"
    if model == "mock-1":
        folder.axy("build")
        folder.axy("verify", folder.root / "public")
        board = (folder.root / "public/episodes/001/boards/all.html").read_text("utf-8")
        assert "모델이 하나뿐입니다." in board and "κ" not in board
