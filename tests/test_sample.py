"""The sample magazine shows every feature and claims nothing that did not happen."""

import shutil

from scorer.magazine import episodes
from scorer.magazine.folder import Magazine
from scorer.magazine.paths import SHIPPED, TEMPLATES
from scorer.magazine.policy import VIEWS
from scorer.magazine.records import REFUSALS
from scorer.results.gates import broken_gates
from scorer.results.summary import Results
from tests.support.cli import axy, axy_json
from tests.support.sites import text


def test_its_first_episode_shows_every_feature():
    snapshot, _ = episodes.snapshots(Magazine(SHIPPED))
    assert snapshot.manifest.digest.startswith("31a75eab7eae67a5")
    results = Results(snapshot)
    rows = results.board("all").rows
    scored = [cell for cell in results.cells.values() if cell.state == "scored"]
    assert broken_gates(results) == []
    assert rows[0].tied_with == (rows[1].model,) and rows[2].rank_min == 3
    assert set(results.boards) == set(VIEWS)
    assert {cell.refusal for cell in scored} == set(REFUSALS)
    assert {a.level for cell in scored for a in cell.axes if a.axis == "Q2"} == {1, 2, 3, 4}
    assert "P6" in results.categories and "P6" not in results.category_boards
    for answer in snapshot.answers.values():
        assert (answer.source == "written") == ("견본" in snapshot.models[answer.model].name)


def test_its_second_episode_is_a_launch():
    _, snapshot = episodes.snapshots(Magazine(SHIPPED))
    agreement = Results(snapshot).agreement
    assert agreement.passed and agreement.coding.earlier and list(agreement.leans) == ["peacock-2"]
    assert snapshot.models["peacock-2"].after == "peacock"
    assert sum(bool(question.follows) for question in snapshot.questions.values()) == 1
    assert all(verdict.facts for verdict in snapshot.verdicts.values())
    for answer in snapshot.answers.values():
        assert (answer.source == "written") == ("견본" in snapshot.models[answer.model].name)


def test_a_copy_builds_and_verifies_with_the_notice_everywhere(tmp_path):
    axy("init", tmp_path, "--sample")
    assert axy_json("-C", tmp_path, "status", "--today", "2027-01-02")["next"] == "build"
    for folder in ("site", "strings"):  # As in a checkout, where they override themselves.
        shutil.copytree(TEMPLATES / folder, tmp_path / "templates" / folder)
    axy("-C", tmp_path, "build")
    site = tmp_path / "public"
    axy("verify", site)
    files = [path for suffix in ("html", "csv", "svg") for path in site.rglob(f"*.{suffix}")]
    unmarked = [path.name for path in files if "견본입니다" not in path.read_text("utf-8")]
    assert unmarked == ["icon.svg"]
    assert "MMLU" in (site / "episodes/001/models/smollm2-135m-instruct.html").read_text("utf-8")
    methodology = text(site / "methodology.html")
    assert "같은 모델(또는 같은 계열)이 채점" in text(site / "index.html")
    assert "같은 모델(또는 같은 계열)이 채점" in methodology
    assert "가장 나빴던 시험은 LLMBar GPTInst" in methodology
    model = text(site / "episodes/001/models/smollm2-135m-instruct.html")
    assert "MMLU 가운데 high_school_computer_science 정답률 32 %" in model
