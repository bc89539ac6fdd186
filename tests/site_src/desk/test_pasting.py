import pytest

from scorer.editorial.working_copy import WorkingCopy
from scorer.magazine.cell import asked_hash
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
