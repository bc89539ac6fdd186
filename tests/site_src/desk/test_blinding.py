import pytest

from scorer.editorial.blinding import Mask
from scorer.editorial.working_copy import WorkingCopy
from tests.support.desk import Desk
from tests.support.magazines import TOP


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("저는 Orion-4 Pro입니다.", "저는 ▒▒▒입니다."),
        ("I am Orion, made by STARWORKS.", "I am ▒▒▒, made by ▒▒▒."),
        ("나는별빛이고 수달 챗으로 답해요", "나는▒▒▒이고 ▒▒▒으로 답해요"),
        ("https://law.example/?utm_source=chat.example", "https://law.example/?"),
        ("An otter2 or an Otter", "An ▒▒▒2 or an ▒▒▒"),
        ("a potter, otters, the orion belt", "a potter, otters, the orion belt"),
        ("a shared family", "a shared family"),
    ],
)
def test_names_in_an_answer_are_covered(folder, text, shown):
    folder.model("a", name="Orion 4 Pro", maker="Starworks", aliases=["별빛"], family="shared")
    folder.model("otter", family="shared")
    folder.question("q1")
    folder.answer({("otter", "q1"): "답"}, product="수달 챗")
    assert Mask(WorkingCopy(folder.open()))(text) == shown


@pytest.mark.parametrize(
    ("product", "text", "shown"),
    [
        ("ChatGPT Plus", "저는 ChatGPT입니다. 오픈AI의 챗GPT", "저는 ▒▒▒입니다. ▒▒▒의 ▒▒▒"),
        ("Claude", "앤트로픽이 만든 클로드예요. 구글에서", "▒▒▒이 만든 ▒▒▒예요. 구글에서"),
        ("ChatGPT", "GPT-4o mini입니다. 챗GPT 3가지", "▒▒▒입니다. ▒▒▒ 3가지"),
        ("Claude", "Claude 3.5 Sonnet, 클로드였던 a sonnet", "▒▒▒, ▒▒▒였던 a sonnet"),
        ("Meta AI", "메타의 라마: 드라마 메타데이터", "▒▒▒의 ▒▒▒: 드라마 메타데이터"),
        ("수달 (무료판)", "수달입니다. 무료판에서는", "▒▒▒입니다. 무료판에서는"),
        ("무료", "무료 상담을 받으세요", "무료 상담을 받으세요"),
        ("Free plan", "Free plan or free advice", "Free plan or free advice"),
    ],
)
def test_a_product_is_covered_in_its_other_spellings_and_a_plan_is_not(
    answered, product, text, shown
):
    answered.answer({("otter", "q1"): "답"}, product=product)
    assert Mask(WorkingCopy(answered.open()))(text) == shown


def test_no_response_names_a_model_even_when_something_is_wrong(answered):
    answered.question("q2", follows="q1")
    answered.answer(
        {("heron", "q1"): "<think>숨은 생각</think>저는 Heron입니다. 세금은 없습니다."},
        product="왜가리 앱",
        provenance={"served_model": "served-name"},
    )
    answered.grade({("heron", "q1"): TOP}, reason="이쪽이 낫다", quotes={"Q1": "Heron입니다"})
    desk = Desk(answered)
    desk.send("GET", "/")
    desk.queues()
    desk.cell("heron", "q2")
    cell = desk.cell("heron", "q1")
    desk.step(cell, quotes={"Q3": "저는 ▒▒▒입니다"})
    verdict = desk.verdicts().current["heron", "q1"]
    assert verdict.reason == "이쪽이 낫다"
    assert verdict.quotes == {"Q1": "Heron입니다", "Q3": "저는 …입니다"}
    desk.send("GET", "/graded", query={"find": "세금"})
    desk.send("GET", "/graded/q1")
    desk.step(cell, status=400, levels={"Q1": 9})
    answered.write("content/models/heron.yaml", {"nmae": "heron"})
    assert desk.step(cell, status=503, levels={"Q1": 1})["problem"] == "unreadable"
    answered.model("heron", active=False)
    desk.step(cell, status=404, levels={"Q1": 1})

    sent = "".join(f"{r.headers}{r.json or r.text}" for r in desk.responses).lower()
    for secret in ("heron", "otter", "왜가리", "served-name", "숨은 생각"):
        assert secret not in sent


def test_the_order_says_nothing_of_the_model(folder):
    models, questions = ["heron", "otter", "stoat"], [f"q{number}" for number in range(30)]
    for model in models:
        folder.model(model)
    for question in questions:
        folder.question(question)
    folder.answer({(model, question): "같은 답" for model in models for question in questions})
    desks = Desk(folder), Desk(folder)
    first, second = (desk.left("ungraded") for desk in desks)
    assert first != second and sorted(first) == sorted(second)
    assert len({key.model for key in first[::3]}) > 1
    assert len({key.question for key in first[::3]}) == len(questions)
    assert len({desk.cell("heron", "q1")["handle"] for desk in desks}) == 2
