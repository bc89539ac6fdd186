"""A magazine made of another tool's results."""

import datetime
from collections import Counter
from pathlib import Path

from scorer.editorial.release import Blocked, release
from scorer.errors import AxyError
from scorer.exchange.incoming import Run
from scorer.exchange.merging import Outcome
from scorer.exchange.runs import merge_run
from scorer.exchange.scales import Scale, scale_of
from scorer.exchange.starting import building, starter_policy
from scorer.magazine import yaml_files
from scorer.magazine.connection import Judge
from scorer.magazine.folder import Magazine
from scorer.magazine.text import slug


def start_from(root: Path, run: Run, out_of: float | None, today: datetime.date) -> Outcome:
    """One axis on the tool's own scale, and one episode released."""
    scale = scale_of(run, out_of)
    with building(root) as store:
        store.write("scoring.yaml", yaml_files.dump(_imported_policy(run, scale)))
        store.write("content/site.yaml", yaml_files.dump(_imported_site(run, scale)))
        magazine = Magazine(store.root, store)
        outcome = merge_run(magazine, run, False, magazine.policy.rules.primary_judge, scale)
        try:
            release(magazine, today, imported_from=run.tool.lower())
        except Blocked as error:
            messages = " ".join(finding.message for finding in error.findings)
            raise AxyError(f"These results cannot be released. {messages}") from None
    return outcome


def _imported_policy(run: Run, scale: Scale) -> dict[str, object]:
    threads = {q.question.id: q.question.category for q in run.questions if not q.question.follows}
    categories = {slug(name): name for name in threads.values()}
    own = starter_policy().judges
    judge_id = f"{run.tool.lower()}-judge"
    recorded = Judge(name=f"{run.judge} ({run.tool})", labelled_by="model")
    judges = {judge_id: recorded} | {key: own[key] for key in ("small", "tiny", "editor")}
    rules = {
        "primary_judge": judge_id,
        "questions_per_category": min(Counter(threads.values()).values()),
        "double_coding": {"enabled": False},
        "authority_disclosure": {
            "B": {"label": {"ko": "가져온 자료, 검증 안 함", "en": "Imported, not checked"}}
        },
        "llm_cross_check_policy": {"waived": f"{run.tool}에서 가져온 점수를 그대로 실었습니다."},
    }
    temperatures = {answer.keys.get("requested_temperature") for answer in run.answers}
    if len(temperatures) == 1 and (used := temperatures.pop()) is not None and 0 <= used <= 2:
        rules["temperature"] = used
    return {
        "version": 1,
        "axes": {"score": scale.axis(run.tool).data()},
        "default_weights": {"score": 100},
        "categories": {name: {"name": name} for name in categories.values()},
        "judges": {key: {"kind": judge.kind} | judge.data() for key, judge in judges.items()},
        "policy": rules,
    }


def _imported_site(run: Run, scale: Scale) -> dict[str, str]:
    rounding = " 점수는 만점의 100분의 1 단위로 반올림했습니다." if scale.rounded else ""
    return {
        "title": f"{run.tool} 결과",
        "description": f"{run.tool}에 기록된 답변과 점수를 100점 만점으로 보여 줍니다.",
        "notice": f"출처: {run.tool} 결과. 채점: {run.judge} (재채점 없음).{rounding}",
    }
