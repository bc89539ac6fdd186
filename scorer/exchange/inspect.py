"""Inspect's logs. The first epoch is scored, and later ones are shown as variation."""

import math
from collections import Counter
from pathlib import Path
from typing import Any

from scorer.errors import AxyError
from scorer.exchange import conversations
from scorer.exchange.incoming import (
    GENERAL,
    NewAnswer,
    NewQuestion,
    Run,
    Score,
    chosen,
    day,
    new_question,
)
from scorer.exchange.inspect_logs import Log, RecordedScore, Sample, read_log
from scorer.tables.folders import files_at

WORDS = {"c": 1, "p": 0.5, "i": 0, "n": 0, "yes": 1, "no": 0, "true": 1, "false": 0}
TOTALS = ("total", "overall", "score")
# Older versions mark a grader's unreadable reply as incorrect, with this explanation.
GRADER_FAILURE = "Grade not found in model output"
# The error's own text may hold a key, an address or a path, and a failure is published.
CALL_FAILED = "Inspect recorded an error"


def read(path: Path, score: str | None = None) -> Run:
    logs = [log for file in files_at(path, [".eval", ".json"]) if (log := read_log(file))]
    if not any(log.entries for log in logs):
        raise AxyError(f"{path}: no Inspect log (.eval or .json) with samples here")
    logs.sort(key=lambda log: log.created.timestamp() if log.created else 0)
    run = Run("Inspect", "unknown", [], [])
    metrics = _metrics(logs, score, run)
    run.judge = ", ".join(sorted(set(metrics.values()))) or run.judge
    one_task = len({log.task for log in logs}) == 1
    questions: dict[str, NewQuestion] = {}
    answers: dict[tuple[str, str, int], NewAnswer] = {}
    for log in logs:
        for place, sample in log.entries:
            plain_id = one_task and not sample.id.isdigit()
            name = sample.id if plain_id else f"{(log.task or 'q').rpartition('/')[2]}-{sample.id}"
            new = _question(place, name, log, sample)
            if questions.setdefault(name, new) is new or questions[name].question != new.question:
                run.questions.append(new)
            answer = NewAnswer(
                place,
                log.model or "unknown",
                name,
                _answer_keys(log, sample),
                score=_score(log, sample, metrics.get(log.task)),
            )
            slot = answer.model, name, sample.epoch
            if slot in answers and answers[slot].keys.get("text") != answer.keys.get("text"):
                run.notes.append("Where several logs hold one model's answer, the latest counts.")
            if "text" in answer.keys or slot not in answers:
                answers[slot] = answer
    run.answers = list(answers.values())
    return run


def _values(sample: Sample) -> dict[str, RecordedScore]:
    """A sample's scores by name. Each part of a score that has several is `scorer.part`."""
    values = {}
    for scorer, score in (sample.scores or {}).items():
        named = score.value.items() if isinstance(score.value, dict) else [(None, score.value)]
        for part, value in named:
            name = scorer if part is None else f"{scorer}.{part}"
            values[name] = RecordedScore(value=value, explanation=score.explanation)
    return values


def _metrics(logs: list[Log], wanted: str | None, run: Run) -> dict[str | None, str]:
    """Each task's score: the one asked for, else a total, else the headline, else the first."""
    metrics = {}
    for task in dict.fromkeys(log.task for log in logs):
        own = [log for log in logs if log.task == task]
        names = Counter(n for log in own for _, sample in log.entries for n in _values(sample))
        headline = own[-1].headline_scorer, f"{own[-1].headline_scorer}.{own[-1].headline_score}"
        ranks = {n: (n.rpartition(".")[2].lower() not in TOTALS, n not in headline) for n in names}
        if names:
            metrics[task] = chosen(sorted(names, key=ranks.__getitem__), wanted, run)
    return metrics


def _question(place: str, name: str, log: Log, sample: Sample) -> NewQuestion:
    given = sample.input
    messages = [{"role": "user", "content": given}] if isinstance(given, str) else given
    options = [f"{chr(ord('A') + n)}) {text}" for n, text in enumerate(sample.options or ())]
    prompt = conversations.transcript(messages, sample.resolve)
    targets = [sample.target] if isinstance(sample.target, str) else sample.target or []
    return new_question(
        place,
        name,
        conversations.images(messages, place, sample.resolve),
        category=str(sample.category or "").strip() or log.task or GENERAL,
        prompt="\n\n".join([prompt, "\n".join(options)]) if options else prompt,
        reference="\n".join(map(sample.resolve, targets)),
    )


def _answer_keys(log: Log, sample: Sample) -> dict[str, Any]:
    keys = {"date": day(log.created), "repeat": sample.epoch - 1}
    choice = sample.choices[0] if sample.choices else None
    content = choice.content if choice else None
    text = sample.resolve(sample.completion or "") or "\n".join(
        conversations.parts(content, "text", sample.resolve)
    )
    if sample.output_error or not (text or (choice and not sample.error)):
        failed = sample.output_error or sample.error
        return keys | {"failure": CALL_FAILED if failed else "Inspect recorded no output"}
    stop_reason = choice.stop_reason if choice else None
    return keys | {
        "text": text,
        "reasoning": "\n".join(conversations.parts(content, "reasoning", sample.resolve)),
        "finish_reason": stop_reason,
        "cut_off": stop_reason in ("max_tokens", "model_length"),
        "blocked": stop_reason == "content_filter",
        "requested_temperature": log.temperature,
    }


def _score(log: Log, sample: Sample, metric: str | None) -> Score | None:
    date = day(log.created)
    if sample.error:
        return Score(None, CALL_FAILED, date)
    if metric is None:
        return None
    recorded = _values(sample).get(metric, RecordedScore())
    reason = sample.resolve(recorded.explanation or "")
    value = None if reason.startswith(GRADER_FAILURE) else _number(recorded.value)
    if value is None and recorded.value is not None:
        reason = f"Inspect recorded no grade, but {recorded.value!r:.60}. {reason}"
    return Score(value, reason, date)


def _number(value: object) -> float | None:
    word = str(value).strip().lower()
    try:
        number = float(WORDS.get(word, word))
    except ValueError:
        return None
    return number if math.isfinite(number) else None
