"""Small made-up magazines for tests."""

from dataclasses import dataclass
from pathlib import Path

import yaml

from scorer.editorial.working_copy import WorkingCopy
from scorer.magazine.folder import Magazine
from scorer.magazine.paths import TEMPLATES
from scorer.magazine.records import Answer, CellKey, Grade
from tests.support.cli import axy, axy_json

TOP = {"Q1": 5, "Q3": 5, "Q4": 5, "Q2": 4, "Q5": 5}
BOTTOM = dict.fromkeys(TOP, 1)


@dataclass
class Folder:
    root: Path

    @classmethod
    def create(cls, root):
        """`editor` is the primary judge and `second` the second coder; both gates are off."""
        folder = cls(root)
        policy = yaml.safe_load((TEMPLATES / "starter/scoring.yaml").read_bytes())
        policy["judges"] = {
            "editor": {"kind": "manual", "labelled_by": "model"},
            "second": {"kind": "manual", "labelled_by": "model"},
            "tiny": policy["judges"]["tiny"],
        }
        rules = policy["policy"]
        rules["primary_judge"] = "editor"
        rules["double_coding"] |= {"enabled": False, "judge": "second"}
        rules["llm_cross_check_policy"] |= {"judges": [], "waived": "A test magazine."}
        folder.write("scoring.yaml", policy)
        return folder

    def axy(self, *arguments, **options):
        return axy("-C", self.root, *arguments, **options)

    def json(self, *arguments, **options):
        return axy_json("-C", self.root, *arguments, **options)

    def open(self):
        return Magazine(self.root)

    def write(self, name, data):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if not isinstance(data, str):
            data = yaml.safe_dump(data, allow_unicode=True, sort_keys=False)
        path.write_text(data, encoding="utf-8")
        return path

    def set(self, key, value, name="scoring.yaml"):
        """Set a dotted key, such as `policy.temperature`, in a YAML file."""
        node = data = yaml.safe_load((self.root / name).read_bytes())
        *parents, last = key.split(".")
        for parent in parents:
            node = node.setdefault(parent, {})
        node[last] = value
        self.write(name, data)

    def model(self, model_id, **keys):
        self.write(f"content/models/{model_id}.yaml", {"name": model_id} | keys)

    def question(self, question_id, category="P1", private=False, **keys):
        area = "private" if private else "content"
        data = {
            "prompt": f"{question_id} 상황에서는 세금을 얼마나 내야 하나요?",
            "reference": f"{question_id} 상황의 기준 답안은 이러합니다.",
        }
        return self.write(f"{area}/questions/{category.lower()}/{question_id}.yaml", data | keys)

    def answer(self, texts, **keys):
        """Record answers, given as {(model, question): text}."""
        self.open().add_answers(
            Answer(model=model, question=question, text=text, **keys)
            for (model, question), text in texts.items()
        )

    def grade(self, levels, judge="editor", **keys):
        """Record verdicts, given as {(model, question): levels}, and any answer that is missing."""
        answered = WorkingCopy(self.open()).cells
        self.answer(
            {k: f"{k[1]} 질문에 대한 {k[0]}의 답입니다." for k in levels if k not in answered}
        )
        working = WorkingCopy(self.open())
        working.magazine.add_verdicts(
            working.verdict(working.cells[CellKey(*key)], judge, Grade(levels=given, **keys))
            for key, given in levels.items()
        )
