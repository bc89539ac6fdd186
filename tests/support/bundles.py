"""A small magazine with a history, and ways to tamper with what it publishes."""

import datetime
import hashlib
import json
import shutil
from dataclasses import replace

from scorer.bundle import layout
from scorer.bundle.verify import verified
from scorer.bundle.write import Bundle
from scorer.editorial.draft import relisted
from scorer.indices.records import AnswerSheet, ExamResult, IndexEntry
from scorer.indices.stored import add_entries, add_exam_result
from scorer.magazine.records import CellKey
from tests.support.cli import axy_json
from tests.support.magazines import TOP, Folder
from tests.support.vendor import Vendor

MODELS = {"owl": 5, "fox": 4, "mole": 2}
ANSWER = (
    "**{question}**의 답은 {model} 기준 3.3%입니다.\r\n\r\n"
    "1. 먼저 `신고`합니다.\n2. <b>5월 31일</b>까지 냅니다.\u2028\n\n"
    "| 구분 | 세율 |\n|---|---|\n| 기본 | 6% |"
)
CITED = [
    {"title": "소득세법 <b>", "url": "https://example.org/law?a=1&b=2"},
    {"title": "주소 없음"},
]
SECRET = "아무도 모르는 비공개 질문은 양도소득세 이월과세를 묻습니다"
GIF = b"GIF89a\x01\x00\x01\x00\x00\x00\x00,\x00\x00\x00\x00\x01\x00\x01\x00\x00\x02\x01\x00\x00;"


def _grade(folder, questions):
    levels = {
        (model, question): {
            axis: min(top, best - n % 2 + (axis == "Q5")) for axis, top in TOP.items()
        }
        for model, best in MODELS.items()
        for n, question in enumerate(questions)
    }
    folder.answer({(m, q): ANSWER.format(model=m, question=q) for m, q in levels}, citations=CITED)
    folder.grade(levels, reason="세율이 맞습니다.", quotes={"Q1": "3.3%입니다"})
    folder.grade(levels, judge="second")


def first_episode(root):
    """Five axes, double coding, a cross-check, a thread, an image, private questions, indices."""
    folder = Folder.create(root)
    folder.set("policy.double_coding.enabled", True)
    folder.set("policy.double_coding.minimum_cells", 8)
    folder.write("content/site.yaml", {"title": "검증", "notice": "꾸며 낸 자료입니다."})
    for model in MODELS:
        folder.model(model, name=model.title(), vision=True)
    public = [f"q{n}" for n in range(1, 7)]
    for question in public:
        folder.question(question, "P1" if question < "q5" else "P2")
    folder.question("q2", follows="q1")
    path = folder.question("q6", "P2", images=["form.gif"])
    path.with_name("form.gif").write_bytes(GIF)
    folder.question("later", private=True)
    folder.question("secret", private=True, prompt=SECRET)
    _grade(folder, [*public, "later", "secret"])
    day, sheet = datetime.date(2026, 1, 1), AnswerSheet(keys="ABCDA", chosen="ABC-B")
    exam = {"exam": "Quiz", "paper": "0" * 64, "method": "logits", "prompt_language": "en"}
    add_exam_result(
        folder.open(), ExamResult(model="owl", date=day, shots=(5, 5), sheets={"s": sheet}, **exam)
    )
    add_entries(
        folder.open(), [IndexEntry(model="fox", index="Arena", value=1200, date=day, source="A")]
    )
    with Vendor() as vendor:
        folder.set("judges.other", vendor.connection(family="other"))
        folder.set("policy.llm_cross_check_policy.judges", ["other"])
        folder.axy("cross-check")
    folder.axy("release", "--today", "2026-01-10")
    return folder


def grow(folder):
    """A correction, then a second episode in which a private question has replaced a public one."""
    folder.axy(
        *("correct", "--override", "owl", "q3", "Q1", "0", "--reason", "세율이 틀렸습니다."),
        *("--today", "2026-01-20"),
    )
    folder.axy("rotate", "--retire", "q4", "--reveal", "later", "--today", "2026-02-01")
    folder.question("q7", "P2")
    _grade(folder, ["q7"])
    folder.axy("release", "--today", "2026-02-10")


def rehash(folder, sums=layout.SUMS):
    """What a forger does after an edit: make the list of hashes fit the files."""
    names = [line[66:] for line in (folder / sums).read_text().splitlines()]
    files = [name for name in names if (folder / name).exists()]
    lines = [f"{hashlib.sha256((folder / n).read_bytes()).hexdigest()}  {n}\n" for n in files]
    (folder / sums).write_text("".join(lines))


def read_lines(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def write_lines(path, lines):
    text = (json.dumps(line, ensure_ascii=False, separators=(",", ":")) + "\n" for line in lines)
    path.write_bytes("".join(text).encode())


def edit_text(path, old, new):
    data = path.read_bytes()
    assert old.encode() in data
    path.write_bytes(data.replace(old.encode(), new.encode(), 1))


def forge(data, change):
    """Change the newest snapshot, and write every hash and result again to fit."""
    publication, _ = verified(data)
    *earlier, latest = publication.snapshots
    forged = replace(publication, snapshots=(*earlier, relisted(change(latest))))
    shutil.rmtree(data)
    Bundle(forged).write(data)


def with_manifest(snapshot, **changes):
    return replace(snapshot, manifest=snapshot.manifest.replace(**changes))


def with_verdict(snapshot, model, question, **changes):
    key = CellKey(model, question)
    verdict = snapshot.verdicts[key].replace(**changes)
    return replace(snapshot, verdicts=snapshot.verdicts | {key: verdict})


def problems(path, *options):
    """What `verify` reports of something that has to fail."""
    found = axy_json("verify", path, *options, status=1)
    assert not found["ok"]
    return found["problems"]


def said(path, *options):
    return "\n".join(f"{p['file']}: {p['where']}: {p['message']}" for p in problems(path, *options))
