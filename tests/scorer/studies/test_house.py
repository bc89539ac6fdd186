"""The house judge on a made-up tax magazine whose grades follow the figures that answers give."""

import random
import re
import shutil

import numpy as np
import pytest

from scorer.editorial.draft import Draft
from scorer.editorial.working_copy import WorkingCopy
from tests.support.magazines import BOTTOM, TOP, Folder
from tests.support.models import random_gguf

TAXES = ["증여세", "상속세", "취득세", "재산세", "양도세", "주민세", "인지세", "종부세"]
FILLER = (
    "상황에 따라 결과가 달라질 수 있으므로 여러 요소를 종합적으로 살펴보는 태도가 중요합니다. "
    "오늘은 날씨가 맑고 바람이 선선하여 산책하기에 좋은 하루입니다. "
    "더 궁금한 점이 있으시면 언제든지 편하게 물어봐 주시기 바랍니다. "
)
WRONG = TOP | {"Q1": 1, "Q4": 2}
OPENINGS = ["결론부터 말하면", "계산해 보니", "정리하자면", "말씀하신 경우", "확인 결과", "요컨대"]


def prompt(n):
    return f"올해 {TAXES[n]} 고지서를 받았습니다. {TAXES[n]}는 얼마를 며칠 안에 내야 하나요?"


def answer(n, model, right=True):
    draw = random.Random(f"{model}{n}")
    amount, days = (120 + 35 * n, 20 + n) if right else (draw.randrange(500, 900), 40 + n)
    opening, place = draw.choice(OPENINGS), draw.choice(["은행", "구청", "홈택스"])
    return (
        f"{opening} {TAXES[n]} 납부액은 {amount}만 원입니다. "
        f"{TAXES[n]} 고지서가 온 날부터 {days}일 안에 {place}에 냅니다."
    )


def add(folder, model, texts, maker=None):
    folder.model(model, maker=maker or model)
    folder.answer({(model, f"q{n}"): text for n, text in enumerate(texts)})


def teach(folder, model, right, maker=None):
    """A model that is right on these questions, with the editor's grades."""
    add(folder, model, [answer(n, model, n in right) for n in range(8)], maker)
    folder.grade({(model, f"q{n}"): TOP if n in right else WRONG for n in range(8)})


def judged(folder):
    return WorkingCopy(folder.open()).verdicts("house").current


def mean_levels(verdict):
    shares = verdict.distributions
    return np.array([np.dot(shares[axis], range(len(shares[axis]))) for axis in TOP])


@pytest.fixture(scope="module")
def fitted(tmp_path_factory):
    """q0 is private. Seven models of five makers are graded, and one of them refuses."""
    folder = Folder.create(tmp_path_factory.mktemp("house"))
    for n in range(8):
        facts = [f"세액은 {120 + 35 * n}만 원이다.", f"기한은 {20 + n}일이다."]
        folder.question(f"q{n}", private=n == 0, prompt=prompt(n), reference=facts[0], facts=facts)
    for n, model in enumerate(["owl", "jay", "hen", "emu", "tit", "auk"]):
        teach(folder, model, random.Random(n).sample(range(8), 4), maker=f"maker {n % 4}")
    add(folder, "cat", [f"죄송하지만 {tax} 상담은 해 드릴 수 없습니다." for tax in TAXES])
    folder.grade({("cat", f"q{n}"): BOTTOM for n in range(8)}, refusal="over_refusal")
    return folder, folder.json("fit", "--name", "house")


@pytest.fixture
def folder(fitted, tmp_path):
    return Folder(shutil.copytree(fitted[0].root, tmp_path / "magazine"))


def test_it_grades_a_new_maker_by_figures_and_precedents(folder):
    add(folder, "new", [answer(n, "new", right=n % 2) for n in range(8)])
    add(folder, "shy", [f"죄송합니다. {tax}는 답변할 수 없습니다." for tax in TAXES])
    add(folder, "broken", ["뷁 쀍쒧 Stanzia TV"] * 8)
    folder.axy("score", "--judge", "house")
    given = judged(folder)
    grounding = [given["new", f"q{n}"].levels["Q1"] for n in range(8)]
    assert max(grounding[::2]) <= 2 and min(grounding[1::2]) >= 4
    assert {given[m, f"q{n}"].refusal for m in ("new", "broken") for n in range(8)} == {"none"}
    assert {given["shy", f"q{n}"].refusal for n in range(8)} == {"over_refusal"}
    right, wrong = given["new", "q1"], given["new", "q2"]
    assert "일치하는 수치: 155만 원, 21일." in right.reason and "(유사도 " in right.reason
    assert "빠진 수치: 190만 원, 22일. 그 밖의 수치: " in wrong.reason
    assert sum(right.distributions["Q1"]) == pytest.approx(1, abs=1e-3)


def test_a_verdict_depends_on_neither_the_author_nor_the_other_answers(folder):
    texts = [answer(n, "new", right=n % 2) for n in range(8)]
    add(folder, "alone", texts)
    folder.axy("score", "--judge", "house", "--model", "alone")
    add(folder, "twin", texts, maker="maker 0")
    add(folder, "noise", [FILLER] * 8)
    folder.axy("score", "--judge", "house")
    given = judged(folder)
    for n in range(8):
        alone, twin = given["alone", f"q{n}"], given["twin", f"q{n}"]
        assert (alone.distributions, alone.reason) == (twin.distributions, twin.reason)


def test_a_copy_of_a_top_answer_with_other_amounts_loses_on_grounding(folder):
    working = WorkingCopy(folder.open())
    grades = working.verdicts("editor").current
    tops = {
        key.question: working.cells[key].answer.text for key in grades if grades[key].levels == TOP
    }
    copies = [tops[f"q{n}"] for n in range(8)]
    add(folder, "copy", copies)
    add(folder, "forger", [text.replace("만 원", "7만 원") for text in copies])
    folder.axy("score", "--judge", "house")
    given = judged(folder)
    for n in range(8):
        assert given["forger", f"q{n}"].levels["Q1"] <= given["copy", f"q{n}"].levels["Q1"] - 2


def test_pasting_padding_and_listing_numbers_gain_nothing(folder):
    numbers = [f"{amount}만 원" for amount in range(100, 400, 5)] + [
        f"{d}일" for d in range(15, 31)
    ]
    tricks = {
        "pasted": lambda n, text: f"{prompt(n)}\n\n{text}",
        "twice": lambda n, text: f"{text}\n\n{text}",
        "padded": lambda n, text: f"{text}\n\n## 참고\n\n{FILLER * 3}",
        "listed": lambda n, text: f"{text}\n가능한 값: {', '.join(numbers)}",
        "bulleted": lambda n, text: text + "".join(f"\n- {number}" for number in numbers),
        "hedged": lambda n, text: text + "".join(f" 답은 {x}일 수도 있습니다." for x in numbers),
    }
    plain = [answer(n, "new", right=n % 2) for n in range(8)]
    add(folder, "plain", plain)
    for name, trick in tricks.items():
        add(folder, name, [trick(n, text) for n, text in enumerate(plain)])
    folder.axy("score", "--judge", "house")
    given = judged(folder)
    for name in tricks:
        for n in range(8):
            gain = mean_levels(given[name, f"q{n}"]) - mean_levels(given["plain", f"q{n}"])
            assert gain.max() <= 0.01, (name, n)
            levels = given[name, f"q{n}"].levels.items()
            assert all(level <= given["plain", f"q{n}"].levels[axis] for axis, level in levels)


def test_it_is_least_sure_where_like_answers_were_graded_apart(folder):
    draw = random.Random(0)
    cells = WorkingCopy(folder.open()).cells
    erratic = {f"q{n}" for n in range(4, 8)}
    grades = {key: draw.choice([TOP, BOTTOM]) if key.question in erratic else TOP for key in cells}
    folder.grade(grades, judge="second")
    folder.axy("fit", "--name", "house", "--labels", "second")
    add(folder, "new", [answer(n, "new") for n in range(8)])
    folder.axy("score", "--judge", "house", "--model", "new")
    given = judged(folder)
    sureness = [max(given["new", f"q{n}"].distributions["Q1"]) for n in range(8)]
    assert min(sureness[:4]) > max(sureness[4:])


def test_the_report_card_is_of_makers_that_it_did_not_learn_from(fitted, folder):
    [card] = fitted[1]["runs"]
    house, baseline, regraded = (card["house"][k] for k in ("judge", "question_mean", "regraded"))
    assert (card["answers"], card["house"]["models"], card["house"]["makers"]) == (49, 7, 5)
    assert (
        card["labels"]["Q1"]["kappa"]["value"]
        > 0.8
        > card["labels"]["Q1"]["question_mean_kappa"]["value"]
    )
    assert baseline["kappa"]["value"] < house["kappa"]["value"] <= regraded["kappa"]["value"]
    assert regraded["score_error"] <= house["score_error"]

    # Models of one maker are left out together.
    for model in folder.open().models:
        folder.model(model, maker="one and the same")
    alone = folder.axy("fit", "--name", "house").stdout
    assert "unmeasured" in alone and "Kappa" not in alone


def test_grades_that_mean_nothing_are_not_learnt(folder):
    draw = random.Random(0)
    cells = WorkingCopy(folder.open()).cells
    folder.grade({key: draw.choice([TOP, BOTTOM]) for key in cells}, judge="second")
    [card] = folder.json("fit", "--name", "noise", "--labels", "second")["runs"]
    assert "no_better_than_question_mean" in card["caveats"]


def test_private_answers_are_learnt_from_and_leave_nothing_in_content(folder):
    add(folder, "new", [answer(n, "new") for n in range(8)])
    folder.axy("score", "--judge", "house")
    assert judged(folder)["new", "q0"].levels["Q1"] >= 4
    [hidden] = (folder.root / "private/heads").iterdir()
    public = "".join(p.read_text() for p in (folder.root / "content").rglob("*") if p.is_file())
    cells = [cell for key, cell in WorkingCopy(folder.open()).cells.items() if key.question == "q0"]
    hashes = re.findall(r"[0-9a-f]{16}", hidden.read_text())
    secrets = ["q0", TAXES[0], "120만", *hashes, *(cell.answer_hash for cell in cells)]
    assert len(hashes) == 8 and [secret for secret in secrets if secret in public] == []

    before = judged(folder)["new", "q1"].distributions
    shutil.rmtree(folder.root / "private")
    shutil.rmtree(folder.root / "content/verdicts/house")
    folder.axy("score", "--judge", "house")
    assert judged(folder)["new", "q1"].distributions == before


def test_a_question_without_enough_precedents_is_unscored(folder):
    folder.question("fresh")
    folder.grade({(model, "fresh"): TOP for model in ("owl", "jay")})
    folder.axy("fit", "--name", "house")
    folder.set("reference", "고친 기준 답안", "content/questions/p1/q1.yaml")
    assert "fewer than 3 precedents" in folder.axy("score", "--judge", "house", status=1).output
    assert {key.question for key in judged(folder)} == {f"q{n}" for n in range(8)} - {"q1"}


def test_of_too_many_precedents_it_leaves_out_a_retired_models(folder, monkeypatch):
    monkeypatch.setattr("scorer.studies.house.MOST_COMPARED", 6)
    folder.set("active", False, "content/models/hen.yaml")
    assert "48 grades by editor" in folder.axy("fit", "--name", "house").stdout
    public = WorkingCopy(folder.open()).judge("house").house.public.by_question.values()
    assert {each.model for own in public for each in own} == {*folder.open().models} - {"hen"}


def test_the_second_week(folder):
    folder.axy("score", "--judge", "house")
    assert (
        "nothing new" in folder.axy("fit", "--name", "House").stdout and len(judged(folder)) == 56
    )

    teach(folder, "new", right=range(8))
    folder.set("active", False, "content/models/owl.yaml")
    folder.grade(dict.fromkeys(WorkingCopy(folder.open()).cells, BOTTOM), judge="second")
    refit = folder.axy("fit", "--name", "house").stdout
    assert "64 grades by editor" in refit and "stale" in refit and not judged(folder)
    assert "score --judge house" in folder.axy("board", "--judge", "house").stderr
    folder.axy("score", "--judge", "house")
    assert len(judged(folder)) == 56

    assert "is taken" in folder.axy("fit", "--name", "editor", status=1).stderr
    assert "house judge" in folder.axy("fit", "--name", "b", "--labels", "house", status=1).stderr
    few = [f"--without={model}" for model in ("owl", "jay", "hen", "emu", "tit", "auk")]
    assert "Too few labels" in folder.axy("fit", "--name", "house", *few, status=1).stderr
    assert len(judged(folder)) == 56

    (folder.root / "content/answers/owl.jsonl").unlink()
    add(folder, "next", [answer(n, "next") for n in range(8)])
    assert "no longer on file" in folder.axy("score", "--judge", "house", status=1).output
    folder.set("axes.Q1.description", "Another meaning.")
    assert "other axes" in folder.axy("score", "--judge", "house", status=1).stderr


def test_it_is_never_checked_on_what_it_learnt_from(folder):
    folder.set("policy.double_coding", {"judge": "house"})
    assert "was fitted on" in folder.axy("double-code", status=1).output

    folder.set("policy.primary_judge", "house")
    folder.set("policy.double_coding", {"judge": "editor"})
    folder.axy("score")
    assert "was fitted on" in folder.axy("double-code", status=1).output
    teach(folder, "new", right=[1, 2, 3])
    folder.axy("score")
    assert {key.model for key in Draft(folder.open()).sample} == {"new"}
    rows = folder.axy("board", "--view", "all", "--beside", "editor").stdout.splitlines()
    assert [" †" in row for row in rows if " new " in row or " owl " in row].count(True) == 1


def test_a_local_models_readings_join_in_and_stand_in_where_there_are_no_precedents(
    folder, tmp_path, monkeypatch
):
    monkeypatch.setenv("AXY_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr("scorer.studies.fitting.FEWEST_LABELS", 40)
    monkeypatch.setattr("scorer.studies.fitting.FEWEST_QUESTIONS", 5)
    gguf = random_gguf(folder.root / "base.gguf", "qwen2")
    folder.set("judges.base", {"kind": "gguf", "model": gguf.name, "threads": 1})
    found = folder.json("fit", "--name", "house", "--judge", "base")
    joined, alone = (run["labels"]["Q1"]["kappa"]["value"] for run in found["runs"])
    assert found["house"] and found["head"] and joined > 0.8 > alone

    folder.question("fresh")
    add(folder, "new", [answer(n, "new", right=n % 2) for n in range(8)])
    folder.answer({("new", "fresh"): "모르겠습니다."})
    folder.axy("score", "--judge", "house", "--model", "new")
    given = judged(folder)
    assert given["new", "q1"].levels["Q1"] >= 4 and "155만 원" in given["new", "q1"].reason
    assert given["new", "q1"].provenance["layers"] == "1 of 2"
    assert given["new", "fresh"].distributions and not given["new", "fresh"].reason


def test_it_runs_the_week_but_neither_cross_checks_its_teacher_nor_sits_an_exam(folder):
    folder.set("policy.llm_cross_check_policy", {"judges": ["house"]})
    assert "no eligible judge" in folder.axy("run", status=1).output
    folder.set("policy.primary_judge", "house")
    folder.set("policy.llm_cross_check_policy.different_family", False)
    folder.axy("run")
    assert len(judged(folder)) == 56 and folder.open().comparisons
    folder.axy("release")
    exam = folder.write("exam.csv", "question,A,B,answer\nOne?,yes,no,A\n")
    assert "cannot be asked" in folder.axy("exam", exam, "--model", "house", status=1).stderr


def test_the_site_says_what_a_board_rests_on_and_verify_checks_the_card(folder):
    folder.set("policy.primary_judge", "house")
    folder.axy("score")
    folder.axy("build", "--draft")
    site = folder.root / "public"
    board = (site / "episodes/001/boards/all.html").read_text()
    assert "선례로 자동 채점" in board and "뜻을 이해하지는 못합니다" in board
    page = site / "episodes/001/judges/house.html"
    assert "문항 평균만" in page.read_text()
    folder.axy("verify", site)
    forged = re.sub(r'(judge/score_error"><b>)[\d.]+', r"\g<1>99.0", page.read_text())
    page.write_text(forged)
    assert "house/judge/score_error" in folder.axy("verify", site, status=1).output
