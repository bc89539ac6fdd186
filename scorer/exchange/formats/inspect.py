"""Inspect's logs. The first epoch is scored, and later ones are shown as variation."""

import datetime
import io
import math
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import Field, PositiveInt

from scorer.errors import AxyError
from scorer.exchange.formats import chat
from scorer.exchange.imported import (
    GENERAL,
    NewAnswer,
    NewQuestion,
    ToolRecord,
    ToolResults,
    ToolScore,
    at,
    chosen,
    day,
    new_question,
)
from scorer.tables.files import check_unpacked_size, decode, files_at, parse_values, read_file
from scorer.tables.rows import parse
from scorer.tables.workbooks import ZIP_ERRORS

if sys.version_info >= (3, 14):
    import zipfile

    from compression.zstd import ZstdError
else:
    from backports.zstd import ZstdError, zipfile


class _OutputChoice(ToolRecord):
    content: Any = at("message.content")
    stop_reason: str | None = None


class _LogScore(ToolRecord):
    value: Any = None
    explanation: str | None = None


class _LogSample(ToolRecord):
    id: str
    epoch: PositiveInt = 1
    input: str | list[dict[str, Any]]
    options: list[str] | None = at("choices")
    target: str | list[str] | None = None
    choices: list[_OutputChoice] | None = at("output.choices")
    completion: str | None = at("output.completion")
    output_error: str | None = at("output.error")
    error: Any = at("error.message", "error")
    scores: dict[str, _LogScore] | None = None
    category: Any = at("metadata.category", "metadata.subject")
    attachments: dict[str, str] = {}

    def resolve(self, text: str) -> str:
        """Long texts are logged once, and referred to."""
        kind, _, key = text.partition("://")
        return self.attachments.get(key, text) if kind == "attachment" else text


class _Log(ToolRecord):
    model: str | None = at("eval.model")
    task: str | None = at("eval.task")
    created: datetime.datetime | None = at("eval.created")
    temperature: float | None = at(
        "plan.config.temperature", "eval.model_generate_config.temperature"
    )
    headline_scorer: str | None = at("results.headline.scorer")
    headline_score: str | None = at("results.headline.score")
    entries: list[tuple[str, _LogSample]] = Field(default_factory=list)
    """The samples, each with its place."""


def _read_log(file: Path) -> _Log | None:
    """None for a JSON file that is no log, such as the listing that Inspect keeps beside them."""
    data = read_file(file)
    if data.startswith(b"PK"):
        members = dict(_members(data, file))
        header = members.get("header.json") or members.get("_journal/start.json")
        samples = [sample for name, sample in members.items() if name.startswith("samples/")]
    elif file.suffix.lower() == ".eval":
        raise AxyError(f"{file}: not an Inspect log, or damaged")
    else:
        header = _value(data, file)
        samples = header.get("samples") or [] if isinstance(header, dict) else []
    if not (isinstance(header, dict) and "eval" in header and isinstance(samples, list)):
        return None
    log = parse(_Log, header | {"entries": []}, file)
    for number, sample in enumerate(samples, 1):
        place = f"{file}, sample {number}"
        log.entries.append((place, parse(_LogSample, sample, place)))
    return log


def _value(data: bytes, name: object) -> Any:
    values = parse_values(decode(data, name), name)
    return values[0][1] if values else None


def _members(data: bytes, file: Path) -> Iterator[tuple[str, Any]]:
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        check_unpacked_size((member.file_size for member in archive.infolist()), file)
        for name in sorted(set(archive.namelist())):
            if name.endswith(".json") and name.startswith(("header", "_journal/start", "samples/")):
                yield name, _value(archive.read(name), f"{file}, {name}")
    except (zipfile.BadZipFile, ZstdError, *ZIP_ERRORS) as error:
        raise AxyError(f"{file}: not an Inspect log, or damaged ({error})") from None


WORDS = {"c": 1, "p": 0.5, "i": 0, "n": 0, "yes": 1, "no": 0, "true": 1, "false": 0}
TOTALS = ("total", "overall", "score")
# Older versions mark a grader's unreadable reply as incorrect, with this explanation.
GRADER_FAILURE = "Grade not found in model output"
# The error's own text may hold a key, an address or a path, and a failure is published.
CALL_FAILED = "Inspect recorded an error"


def read(path: Path, score: str | None = None) -> ToolResults:
    logs = [log for file in files_at(path, [".eval", ".json"]) if (log := _read_log(file))]
    if not any(log.entries for log in logs):
        raise AxyError(f"{path}: no Inspect log (.eval or .json) with samples here")
    logs.sort(key=lambda log: log.created.timestamp() if log.created else 0)
    results = ToolResults("Inspect", "unknown", [], [])
    metrics = _metrics(logs, score, results)
    results.judge = ", ".join(sorted(set(metrics.values()))) or results.judge
    one_task = len({log.task for log in logs}) == 1
    questions: dict[str, NewQuestion] = {}
    answers: dict[tuple[str, str, int], NewAnswer] = {}
    for log in logs:
        for place, sample in log.entries:
            plain_id = one_task and not sample.id.isdigit()
            name = sample.id if plain_id else f"{(log.task or 'q').rpartition('/')[2]}-{sample.id}"
            new = _question(place, name, log, sample)
            if questions.setdefault(name, new) is new or questions[name].question != new.question:
                results.questions.append(new)
            answer = NewAnswer(
                place,
                log.model or "unknown",
                name,
                _answer_keys(log, sample),
                score=_score(log, sample, metrics.get(log.task)),
            )
            slot = answer.model, name, sample.epoch
            if slot in answers and answers[slot].keys.get("text") != answer.keys.get("text"):
                results.notes.append(
                    "Where several logs hold one model's answer, the latest counts."
                )
            if "text" in answer.keys or slot not in answers:
                answers[slot] = answer
    results.answers = list(answers.values())
    return results


def _values(sample: _LogSample) -> dict[str, _LogScore]:
    """A sample's scores by name. Each part of a score that has several is `scorer.part`."""
    values = {}
    for scorer, score in (sample.scores or {}).items():
        named = score.value.items() if isinstance(score.value, dict) else [(None, score.value)]
        for part, value in named:
            name = scorer if part is None else f"{scorer}.{part}"
            values[name] = _LogScore(value=value, explanation=score.explanation)
    return values


def _metrics(logs: list[_Log], wanted: str | None, results: ToolResults) -> dict[str | None, str]:
    """Each task's score: the one asked for, else a total, else the headline, else the first."""
    metrics = {}
    for task in dict.fromkeys(log.task for log in logs):
        own = [log for log in logs if log.task == task]
        names = Counter(n for log in own for _, sample in log.entries for n in _values(sample))
        headline = own[-1].headline_scorer, f"{own[-1].headline_scorer}.{own[-1].headline_score}"
        ranks = {n: (n.rpartition(".")[2].lower() not in TOTALS, n not in headline) for n in names}
        if names:
            metrics[task] = chosen(sorted(names, key=ranks.__getitem__), wanted, results)
    return metrics


def _question(place: str, name: str, log: _Log, sample: _LogSample) -> NewQuestion:
    given = sample.input
    messages = [{"role": "user", "content": given}] if isinstance(given, str) else given
    options = [f"{chr(ord('A') + n)}) {text}" for n, text in enumerate(sample.options or ())]
    prompt = chat.transcript(messages, sample.resolve)
    targets = [sample.target] if isinstance(sample.target, str) else sample.target or []
    return new_question(
        place,
        name,
        chat.images(messages, place, sample.resolve),
        category=str(sample.category or "").strip() or log.task or GENERAL,
        prompt="\n\n".join([prompt, "\n".join(options)]) if options else prompt,
        reference="\n".join(map(sample.resolve, targets)),
    )


def _answer_keys(log: _Log, sample: _LogSample) -> dict[str, Any]:
    keys = {"date": day(log.created), "repeat": sample.epoch - 1}
    choice = sample.choices[0] if sample.choices else None
    content = choice.content if choice else None
    text = sample.resolve(sample.completion or "") or "\n".join(
        chat.parts(content, "text", sample.resolve)
    )
    if sample.output_error or not (text or (choice and not sample.error)):
        failed = sample.output_error or sample.error
        return keys | {"failure": CALL_FAILED if failed else "Inspect recorded no output"}
    stop_reason = choice.stop_reason if choice else None
    return keys | {
        "text": text,
        "reasoning": "\n".join(chat.parts(content, "reasoning", sample.resolve)),
        "finish_reason": stop_reason,
        "cut_off": stop_reason in ("max_tokens", "model_length"),
        "blocked": stop_reason == "content_filter",
        "requested_temperature": log.temperature,
    }


def _score(log: _Log, sample: _LogSample, metric: str | None) -> ToolScore | None:
    date = day(log.created)
    if sample.error:
        return ToolScore(None, CALL_FAILED, date)
    if metric is None:
        return None
    recorded = _values(sample).get(metric, _LogScore())
    reason = sample.resolve(recorded.explanation or "")
    value = None if reason.startswith(GRADER_FAILURE) else _number(recorded.value)
    if value is None and recorded.value is not None:
        reason = f"Inspect recorded no grade, but {recorded.value!r:.60}. {reason}"
    return ToolScore(value, reason, date)


def _number(value: object) -> float | None:
    word = str(value).strip().lower()
    try:
        number = float(WORDS.get(word, word))
    except ValueError:
        return None
    return number if math.isfinite(number) else None
