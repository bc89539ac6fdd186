import pytest

from tests.support.browser import browser  # noqa: F401
from tests.support.desk import Desk
from tests.support.magazines import BOTTOM, TOP
from tests.support.vendor import Vendor, answers_in, preference


@pytest.fixture
def answered(folder):
    """Two models with answers to three questions, and no verdicts."""
    folder.write("content/site.yaml", {"language": "en"})
    for model in ("heron", "otter"):
        folder.model(model)
    for number in (1, 2, 3):
        folder.question(f"q{number}")
        folder.answer(
            {
                ("heron", f"q{number}"): f"세율은 **{number}0%**입니다.\n\n- 기한은 석 달입니다.",
                ("otter", f"q{number}"): f"{number}번은 세무사에게 물어보세요.",
            }
        )
    return folder


@pytest.fixture
def desk(answered):
    return Desk(answered)


@pytest.fixture
def disputed(answered):
    """All graded in heron's favour, and a cross-check that disagrees on q2."""
    cells = [answer.key for answer in answered.open().answers]
    answered.grade({key: TOP if key.model == "heron" else BOTTOM for key in cells})

    def prefers_otter_on_q2(call):
        first = answers_in(call)[0]
        return preference("A" if "2번" in first or "10%" in first or "30%" in first else "B")

    with Vendor(prefers_otter_on_q2) as vendor:
        answered.set("judges.other", vendor.connection(family="other"))
        answered.set("policy.llm_cross_check_policy", {"judges": ["other"]})
        answered.axy("cross-check")
    return answered


@pytest.fixture
def doubted(answered):
    """A model judge gave three answers top levels, and wavered over two of them."""
    answered.set("policy.primary_judge", "tiny")
    answered.set("judges.editor.labelled_by", "person")
    spreads = {
        ("heron", "q1"): (0.3, 0.3, 0, 0, 0.4),
        ("otter", "q3"): (0.8, 0, 0, 0, 0.2),
        ("otter", "q1"): (0, 0, 0, 0, 1),
    }
    for key, shares in spreads.items():
        answered.grade({key: TOP}, "tiny", distributions={"Q1": shares}, reason="heron보다 낫다")
    return answered
