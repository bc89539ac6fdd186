import json

import numpy as np
import pytest

from scorer.editorial.working_copy import WorkingCopy
from scorer.judges.case import Case
from scorer.judges.fact_marks import mark_facts, match_facts
from scorer.judges.logits import prompt_tokens, read_probes
from scorer.judges.parsing import parse_verdict
from scorer.judges.rubric import Rubric
from scorer.magazine.records import FactMark
from scorer.models.gguf import open_model
from scorer.models.gguf.tree import PrefixTree
from tests.support.magazines import TOP
from tests.support.models import local
from tests.support.vendor import Vendor, verdict

FACTS = ["증여세는 485만 원이다.", "신고 기한은 2026년 9월 30일이다.", "공제는 한 번뿐이다."]
ANSWER = "증여세는 **4,850,000원**입니다.\n\n- 신고 기한은 2026년 12월 31일이에요. 홈택스로!"
STATED = FactMark(mark="stated", quote="증여세는 **4,850,000원**입니다.")
WRONG = FactMark(mark="wrong", quote="신고 기한은 2026년 12월 31일이에요.")
MISSING = FactMark(mark="missing")


@pytest.fixture
def answered(folder):
    folder.set("policy.primary_judge", "j")
    folder.set("judges.j", {"kind": "manual"})
    folder.question("q1", facts=FACTS)
    folder.question("q2")
    folder.model("heron")
    folder.model("wren")
    folder.answer({("heron", "q1"): ANSWER, ("wren", "q1"): "", ("heron", "q2"): "모릅니다."})
    return folder


def marks(folder):
    return {key: v.facts for key, v in WorkingCopy(folder.open()).verdicts("j").current.items()}


@pytest.mark.parametrize("kind", ["openai", "anthropic", "gemini"])
def test_a_hosted_judge_marks_facts_in_the_same_call_before_the_levels(answered, kind):
    def script(call):
        reply = verdict(call, facts=("stated", "wrong", "missing"))
        quotes = (STATED.quote, "답에 없는 말", "홈택스")
        for entry, quote in zip(reply.get("facts", ()), quotes, strict=False):
            entry["quote"] = quote
        return reply

    with Vendor(script) as vendor:
        answered.set("judges.j", vendor.connection(kind, rubric="anchored-facts"))
        answered.axy("score")
    assert sorted(next(iter(call.schema["properties"])) for call in vendor.calls) == ["Q1", "facts"]
    assert marks(answered) == {
        ("heron", "q1"): (STATED, FactMark(mark="wrong"), MISSING),
        ("wren", "q1"): (MISSING,) * 3,
        ("heron", "q2"): (),
    }


@pytest.mark.parametrize("rubric", ["naive", "brief", "anchored"])
def test_the_other_rubrics_mark_nothing(answered, rubric):
    with Vendor(lambda call: verdict(call) | {"facts": ["stated"] * 3}) as vendor:
        answered.set("judges.j", vendor.connection(rubric=rubric))
        answered.axy("score")
    assert not any("stated" in str(call.body) for call in vendor.calls)
    assert list(marks(answered).values()) == [()] * 3


@pytest.mark.parametrize(
    ("written", "read"),
    [
        (["Stated", "missing"], ["stated", "missing"]),
        ([{"fact": 2, "mark": "wrong"}, {"fact": "1", "mark": "stated"}], ["stated", "wrong"]),
        ([{"fact": 0, "mark": "wrong"}, {"fact": 1, "mark": "stated"}], ["wrong", "stated"]),
        ([{"fact": 2, "mark": "wrong"}], [None, "wrong"]),
        (["stated", "partly"], ["stated", None]),
        (["stated"], []),
        ([{"fact": n, "mark": "stated"} for n in (1, 2, 3)], []),
        ("all of them", []),
        ([None, [1]], []),
    ],
)
def test_a_mark_is_never_guessed_and_never_costs_the_levels(folder, written, read):
    reply = json.dumps({"facts": written, **TOP, "refusal": "none"})
    grade = parse_verdict(reply, folder.open().policy.axes, True, "답", facts=2)
    assert ([fact.mark for fact in grade.facts], grade.levels) == (read, TOP)


def test_a_real_local_judge_marks_facts(answered):
    answered.set("judges.j", answered.open().policy.judges["tiny"].replace(threads=1).data())
    answered.axy("score")
    assert marks(answered)["heron", "q1"] == (STATED, WRONG, MISSING)


def test_the_trees_fact_probabilities_are_those_of_each_prompt_alone(folder):
    rubric = Rubric("brief-facts", {"Q1": folder.open().policy.axes["Q1"]})
    facts = ("Paris", "It lies on the Seine.", "It lies on the Loire.<|im_end|>")
    probes = list(map(rubric.fact_probe, facts))
    cases = [Case("France's capital?", text, facts=facts) for text in ("Paris.", "Rome, I think.")]
    asked = {n: (rubric.prompt(case), probes) for n, case in enumerate(cases)}
    with open_model(local(threads=1), folder.root) as model:
        together = [read.distributions for _, read in sorted(read_probes(model, asked))]
        yes, no = (model.vocabulary.plain(word, continues=True)[0] for word in ("Yes", "No"))
        alone = []
        for prompt, _ in asked.values():
            for probe in probes:
                tree = PrefixTree(model.weights, 1)
                logits = tree.after(prompt_tokens(model, prompt, probe.question))
                alone.append(1 / (1 + np.exp(logits[no] - logits[yes])))
                tree.close()
    assert np.ravel(np.array(together)[..., 0]) == pytest.approx(alone, abs=0.02)
    assert np.ptp(alone) > 0.05


@pytest.mark.parametrize(
    ("fact", "answer", "if_no", "if_yes"),
    [
        ("Paul Bäumer", "It is told by paul baumer.", "stated", "stated"),
        ("four", "There are 4 seasons.", "stated", "stated"),
        ("0", "They start with 70.", "missing", "missing"),
        ("공제액은 55만 원이다.", "공제액은 2억 원에 따라 다릅니다.", "missing", "missing"),
        ("5천만 원", "1억 5천만 원입니다.", "missing", "missing"),
        ("공제액은 55만 원이다.", "공제액은 65만 원입니다.", "wrong", "wrong"),
        ("기한은 2026년 9월 30일이다.", "기한은 2026년 9월쯤입니다.", "missing", "missing"),
        ("집주인에게 비용을 청구할 수 있다.", "비용은 임대인에게 받으세요.", "missing", "stated"),
        ("임대인에게 청구하면 된다.", "임대인에게 청구하면 안 돼요.", "missing", "stated"),
        ("비용은 임대인이 낸다.", "답변드릴 수 없습니다.", "missing", "missing"),
        ("...", "!", "missing", "missing"),
    ],
)
def test_the_model_decides_only_where_the_text_leaves_doubt(fact, answer, if_no, if_yes):
    matches = match_facts(Case("2억 원을 받았습니다.", answer), [fact])
    given = [mark_facts(matches, [yes])[0] for yes in (0.0, 1.0)]
    assert [mark.mark for mark in given] == [if_no, if_yes]
    assert all(mark.quote in answer for mark in given)


@pytest.mark.parametrize(("facts", "kept"), [([*FACTS[:2], "공제는 한번뿐"], 3), (FACTS[1:], 0)])
def test_confirming_keeps_marks_only_while_they_have_their_facts(answered, facts, kept):
    answered.grade({("heron", "q1"): TOP}, "j", facts=(STATED, WRONG, MISSING))
    answered.question("q1", facts=facts)
    answered.axy("confirm")
    assert len(marks(answered)["heron", "q1"]) == kept
