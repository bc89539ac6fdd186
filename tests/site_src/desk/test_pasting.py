import pytest

from scorer.editorial.working_copy import WorkingCopy
from scorer.magazine.cell import asked_hash
from tests.support.desk import Desk
from tests.support.magazines import TOP


def cells(folder):
    return WorkingCopy(folder.open()).cells


def test_a_paste_makes_the_model_and_keeps_the_text(desk, answered):
    text = "\r\n  첫 줄 </textarea>\r\n\r\n둘째\u2028줄 \r\n"
    form = {"name": " 새 챗봇 ", "maker": "새 회사", "question": "q2", "text": text}
    reply = desk.paste(**form, product="앱 무료판", web_search="on")
    model = answered.open().model("새 챗봇")
    assert (model.name, model.maker, model.kind) == ("새 챗봇", "새 회사", "manual")
    cell = cells(answered)[model.id, "q2"]
    assert cell.answer.data() == {
        "model": model.id,
        "question": "q2",
        "text": "\n  첫 줄 </textarea>\n\n둘째\u2028줄 \n",
        "source": "pasted",
        "asked": asked_hash(cell.question, None),
        "date": "2026-06-01",
        "product": "앱 무료판",
        "web_search": True,
    }
    following = desk.client.get(reply.location).text
    assert '<option value="q3" selected>' in following and 'value="앱 무료판"' in following

    desk.paste(**form, product="앱 무료판", web_search="on")
    assert sum(answer.model == model.id for answer in answered.open().answers) == 1


def test_replacing_needs_confirmation_of_the_answer_in_force(desk, answered):
    key, form = ("heron", "q1"), {"model": "heron", "question": "q1", "text": "새 <b>답</b>"}
    answered.grade({key: TOP})
    old = cells(answered)[key].answer
    page = desk.paste(409, **form).text
    assert old.digest in page and "새 &lt;b&gt;답" in page and "세율은" not in page
    desk.paste(409, **form, replace="on")
    assert cells(answered)[key].answer == old
    desk.paste(**form, replace=old.digest)
    assert cells(answered)[key].answer.text == form["text"]
    assert key in desk.verdicts().stale


@pytest.mark.parametrize(
    ("fields", "status", "cause"),
    [
        ({"text": " \r\n"}, 400, "is empty"),
        ({"text": "a" * 1_000_001}, 413, "too long"),
        ({"name": " "}, 400, "Choose a model"),
        ({"name": "a" * 201}, 400, "200 characters"),
        ({"model": "nobody"}, 400, "gone or retired"),
        ({"question": "q9"}, 400, "Choose a question"),
        ({"question": "picture"}, 400, "reads images"),
        ({"question": "later"}, 400, "follows another"),
        ({"shown": "q1:another-wording"}, 409, "question changed"),
        ({"date": "2999-01-01"}, 400, "today or earlier"),
        ({"date": "yesterday"}, 400, "today or earlier"),
        ({"web_search": ""}, 400, "web search was on"),
    ],
)
def test_a_bad_paste_is_handed_back_and_records_nothing(desk, answered, fields, status, cause):
    answered.question("picture", category="VL")
    answered.question("later", follows="q1")
    form = {"name": "newcomer", "question": "q1", "text": "붙인 답"} | fields
    page = desk.paste(status, **form).text
    assert cause in page and form["text"].strip() in page
    assert len(answered.open().models) == 2 and len(answered.open().answers) == 6


def test_a_broken_magazine_hands_the_pasted_text_back(desk, answered):
    answered.write("content/site.yaml", {"titel": "오타"})
    assert "붙인 답" in desk.paste(503, name="newcomer", question="q1", text="붙인 답").text


def test_the_longest_answer_fits_and_a_private_one_stays_private(desk, answered):
    answered.question("secret", private=True)
    desk.paste(model="heron", question="secret", text="가" * 1_000_000)
    assert len(cells(answered)["heron", "secret"].answer.text) == 1_000_000
    assert (answered.root / "private/answers/heron.jsonl").exists()


def withdraw(desk, answer, status=303):
    form = {"model": answer.model, "question": answer.question, "answer": answer.digest}
    return desk.send("POST", "/paste/withdraw", status, data=form)


def test_withdrawing_brings_back_the_answer_that_was_replaced_with_its_grade(desk, answered):
    key = ("heron", "q1")
    answered.grade({key: TOP})
    old = cells(answered)[key].answer
    assert "replaced or withdrawn" in withdraw(desk, old, 409).text
    desk.paste(model="heron", question="q1", text="잘못 붙인 답", replace=old.digest)
    mistake = cells(answered)[key].answer
    withdraw(desk, mistake)
    assert cells(answered)[key].answer == old and key in desk.verdicts().current
    withdraw(desk, mistake, 409)
    assert "잘못 붙인 답" in (answered.root / "content/answers/heron.jsonl").read_text()


def test_a_withdrawn_answer_leaves_room_for_a_paste_or_an_import(desk, answered):
    for _ in range(2):
        desk.paste(name="newcomer", question="q1", text="붙인 답")
        withdraw(desk, cells(answered)["newcomer", "q1"].answer)
        assert ("newcomer", "q1") not in cells(answered)
    table = answered.write("a.csv", "model,question,answer\nnewcomer,q1,가져온 답\n")
    answered.axy("import", "answers", table)
    assert cells(answered)["newcomer", "q1"].answer.text == "가져온 답"


def test_an_answer_that_was_released_or_has_a_later_turn_is_not_withdrawn(folder):
    folder.write("content/site.yaml", {"language": "en"})
    folder.question("q1")
    folder.question("q2", follows="q1")
    desk = Desk(folder)
    for question in ("q1", "q2"):
        desk.paste(name="heron", question=question, text=f"{question}의 답")
    first, second = (cell.answer for cell in cells(folder).values())
    assert "Withdraw that one first" in withdraw(desk, first, 409).text
    folder.grade(dict.fromkeys([first.key, second.key], TOP))
    folder.axy("release")
    assert "has been released" in withdraw(desk, second, 409).text
    assert len(cells(folder)) == 2
