"""A small magazine that uses every feature of the site, and ways to read what it builds."""

import datetime
import html
import re
import shutil
import struct
import zlib

from scorer.editorial.double_code import draw
from scorer.indices.records import IndexEntry
from scorer.indices.stored import add_entries
from scorer.studies import records as studies
from tests.support.magazines import BOTTOM, TOP, Folder

NOTICE = "견본입니다. 세무 조언이 아닙니다."
HOSTILE_NAME = '=cmd|<img src="x">&\'' + "긴이름" * 12
HOSTILE_TEXT = (
    "<script>alert(1)</script> ![그림](http://127.0.0.1:9/a.png) [눌러](javascript:alert(1))\n\n"
    '<a href="/nowhere.html"> <!--digest--> {{ 7 * 7 }} ' + "x" * 300 + "\n\n"
    "\\[" + "a + " * 60 + "b\\] $" + "x + " * 60 + "y$[^1]\n\n- [x] 끝\n\n[^1]: www.example.org\n\n"
    "| "
    + " | ".join(["아주긴머리글"] * 12)
    + " |\n|"
    + "--:|" * 12
    + "\n\n```\n"
    + "=" * 300
    + "\n```"
)
ARTICLE = """---
title: 세금 앞에서 갈린 답
summary: 종합소득세를 물었습니다.
---

첫 문단입니다. [방법론](/methodology.html#ties)도 읽어 보세요.

{{ answer peacock p1-1 }}

## 누가 앞섰나

{{ board text_only }}

{{ radar owl }}

![표지](cover.png)
"""
LAUNCH = """---
video: https://example.org/watch?v=1
---

새 모델은 {{ score Fox 2 }}점, 세무에서는 {{ score fox-2 P1 }}점입니다.

{{ compare Fox 2 Fox }} {{ compare bat mole }}

{{ facts p1-1 }} {{ facts p1-3 }}
"""
GOOD = TOP | {"Q5": 4}
CONFIDENT = {"Q1": 1, "Q3": 4, "Q4": 1, "Q2": 3, "Q5": 5}
FOREIGN = {"Q1": 3, "Q3": 3, "Q4": 3, "Q2": 1, "Q5": 2}


def png():
    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", 8, 8, 8, 0, 0, 0, 0))
    return (
        b"\x89PNG\r\n\x1a\n"
        + header
        + chunk(b"IDAT", zlib.compress(bytes(72)))
        + chunk(b"IEND", b"")
    )


def small(folder):
    """Two models on two questions, not released."""
    for model in ("owl", "peacock"):
        folder.model(model)
    for question in ("p1-1", "p1-2"):
        folder.question(question)
        folder.grade({("owl", question): GOOD, ("peacock", question): CONFIDENT})
    return folder


def full(root):
    """Released and then corrected, with an article, a study and an outside index."""
    folder = Folder.create(root)
    site = {"title": "시험 잡지", "notice": NOTICE, "interests": ["편집자는 부엉이를 키운다."]}
    site |= {"url": "https://example.org/axy/", "repository": "https://github.com/example/axy"}
    folder.write("content/site.yaml", site)
    folder.set("policy.double_coding.enabled", True)
    folder.set("categories.T3.name", "건축 도면")
    folder.model("owl", name="부엉이", vision=True)
    folder.model("peacock", name="공작", vision=True)
    folder.model("magpie", name="까치")
    folder.model("odd", name=HOSTILE_NAME)
    texts = [f"p1-{n}" for n in range(1, 7)]
    for question in texts:
        folder.question(question)
    folder.question(
        "p1-1", title="종합소득세 신고", facts=["5월에 신고한다."], sources=["소득세법"]
    )
    folder.question("p1-2", follows="p1-1")
    folder.question("p6-1", "P6")
    folder.question("vl-1", "VL", images=["slip.png"])
    (root / "content/questions/vl/slip.png").write_bytes(png())

    folder.answer({("peacock", "p1-1"): "**부가세(VAT)**는 내지 않아도 됩니다."}, source="written")
    folder.answer({("odd", "p1-1"): HOSTILE_TEXT, ("owl", "p6-1"): "병원에 가세요."})
    for model, levels in (("owl", GOOD), ("magpie", GOOD | {"Q1": 4}), ("odd", FOREIGN)):
        folder.grade({(model, question): levels for question in texts})
    notes = {"reasons": {"Q1": "내야 합니다."}, "quotes": {"Q1": "부가세(VAT)는 내지"}}
    folder.grade({("peacock", question): CONFIDENT for question in texts}, **notes)
    folder.grade({("owl", "vl-1"): FOREIGN, ("peacock", "vl-1"): TOP, ("owl", "p6-1"): GOOD})
    folder.grade({("odd", "p1-6"): FOREIGN}, refusal="over_refusal")
    first = {verdict.key: verdict.levels for verdict in folder.open().verdicts("editor")}
    folder.grade({key: first[key] for key in draw(folder.open())}, judge="second")

    folder.write("content/episodes/001/article.md", ARTICLE)
    (root / "content/episodes/001/cover.png").write_bytes(png())
    folder.write("content/pages/about.md", "# 소개\n\n이 잡지를 소개합니다.")
    day = datetime.date(2027, 1, 2)
    entry = IndexEntry(model="owl", index="바깥지수", value=1234.5, date=day, source="어느 곳")
    add_entries(folder.open(), [entry])
    add_study(folder, "tiny")
    folder.axy("release", "--today", day)
    override = ("--override", "magpie", "p1-3", "Q1", "0", "--credit", "눈 밝은 독자")
    folder.axy("correct", *override, "--reason", "세율이 틀렸습니다.", "--today", "2027-01-09")
    return folder


def weekly(root):
    """Four episodes. The last replaces `fox` by a model without vision, and changes a weight."""
    folder = Folder.create(root)
    folder.write("content/site.yaml", {"title": "주간 시험", "notice": NOTICE})
    questions = ["p1-1", "p1-2", "p1-3", "p1-4", "p2-1", "p2-2", "vl-1"]
    for question in questions:
        folder.question(question, question.partition("-")[0].upper())
    facts = ["세금은 485만 원이다.", "기한은 9월 30일이다.", "받은 사람이 낸다."]
    folder.question("p1-1", title="증여세", reference="485만 원을 냅니다.", facts=facts)
    folder.question("p1-2", follows="p1-1")

    def add(model, levels, cost, tax, marks, **keys):
        keys = {"name": model.title(), "vision": True} | keys
        folder.model(model, **keys)
        cells = [(model, q) for q in questions if keys["vision"] or q != "vl-1"]
        texts = {cell: f"{cell[1]} 질문에 대한 **{model}**의 답입니다." for cell in cells}
        texts[model, "p1-1"] = "먼저 공제를 살펴봅니다. " * 12 + f"9월 30일까지 {tax}을 내세요."
        folder.answer(texts, usage={"cost": cost, "seconds": 2 + 100 * cost})
        folder.grade(dict.fromkeys(cells, levels) | {(model, "p1-4"): GOOD})
        folder.grade({cells[0]: levels}, facts=[{"mark": mark} for mark in marks.split()])

    add("owl", GOOD, 0.05, "485만 원", "stated stated stated")
    add("fox", CONFIDENT, 0.002, "500만 원", "wrong stated missing")
    add("mole", BOTTOM, 0, "0원", "wrong stated missing")
    folder.axy("release", "--today", "2027-01-02")
    add("bat", FOREIGN, 0.0004, "19,000달러", "wrong stated wrong", name=HOSTILE_NAME)
    override = ("--override", "bat", "p1-3", "Q1", "0", "--reason", "세율이 다릅니다.")
    folder.axy("correct", *override, "--today", "2027-01-09")
    for day in ("2027-01-09", "2027-01-16"):
        folder.model("mole", name="Mole", vision=True, description=f"{day}의 두더지")
        folder.axy("release", "--today", day)
    folder.model("fox", name="Fox", vision=True, active=False)
    second = {"name": "Fox 2", "after": "fox", "vision": False}
    add("fox-2", GOOD | {"Q1": 4}, 0.004, "485만 원", "stated stated missing", **second)
    folder.set("categories.P2.weights", dict.fromkeys(TOP, 20))
    folder.write("content/episodes/004/article.md", LAUNCH)
    folder.axy("release", "--today", "2027-01-23")
    return folder


def add_study(folder, judge):
    magazine = folder.open()
    settings = magazine.policy.judge(judge)
    names = ("overall_agreement", "accuracy", "tie_rate", "length_baseline", "over_baseline")
    figures = dict.fromkeys(names, studies.Estimate(value=0.61, low=0.55, high=0.67))
    study = studies.Study(
        judge=judge,
        settings=settings.settings(),
        rubric=settings.rubric,
        reading="logits",
        data_set=studies.DataSet(name="Votes", labelled_by="people", language="en"),
        date=datetime.date(2027, 1, 1),
        figures=studies.PairFigures(pairs=90, questions=30, judge_decided=80, agreed=50, **figures),
        histogram=[studies.Bin(low=low, high=low + 10, count=low) for low in range(0, 100, 10)],
        caveats=["prefers_long"],
    )
    studies.save(magazine, study)


def copy(folder, parent):
    return Folder(shutil.copytree(folder.root, parent / "copy"))


def build(folder, *options):
    """Build, check the pages against the data, and return the site's folder."""
    folder.axy("build", *options)
    folder.axy("verify", folder.root / "public")
    return folder.root / "public"


def files(site):
    return {
        path.relative_to(site).as_posix(): path.read_bytes()
        for path in site.rglob("*")
        if path.is_file()
    }


def text(page):
    """What a page's <main> says."""
    main = page.read_text(encoding="utf-8").partition("<main")[2].partition("</main>")[0]
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", f"<{main}")).split())
