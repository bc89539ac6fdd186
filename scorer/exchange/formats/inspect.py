"""Inspect's logs. The first epoch is scored, and later ones are shown as variation."""

import datetime
import io
import math
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import permutations
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import PositiveInt

from scorer.errors import AxyError
from scorer.exchange.formats import chat
from scorer.exchange.imported import (
    GENERAL,
    NewAnswer,
    NewQuestion,
    ToolId,
    ToolRecord,
    ToolResults,
    ToolScore,
    chosen_score,
    date_of,
    field_at,
    finish_keys,
    new_question,
    score_matches,
)
from scorer.magazine.text import fingerprint
from scorer.tables.files import check_unpacked_size, decode, files_at, parse_values, read_file
from scorer.tables.rows import parse
from scorer.tables.workbooks import ZIP_ERRORS

if sys.version_info >= (3, 14):
    import zipfile

    from compression.zstd import ZstdError
else:
    from backports.zstd import ZstdError, zipfile

SCORE_WORDS = {"c": 1, "p": 0.5, "i": 0, "n": 0, "yes": 1, "no": 0, "true": 1, "false": 0}
TOTALS = ("total", "overall", "score")
# Older versions mark a grader's unreadable reply as incorrect, with this explanation.
GRADER_FAILURE = "Grade not found in model output"
# The error's own text may hold a key, an address or a path, and a failure is published.
CALL_FAILED = "Inspect recorded an error"
# Settings that change how a run goes, and not who answers.
_OPERATIONAL = re.compile(
    r"max_connections|.*retries|.*timeout|.*cache.*|batch|seed|.*logprobs|adaptive.*"
)


class _OutputChoice(ToolRecord):
    content: Any = field_at("message.content")
    stop_reason: str | None = None


class _LogScore(ToolRecord):
    value: Any = None
    explanation: str | None = None


class _LogSample(ToolRecord):
    id: ToolId
    epoch: PositiveInt = 1
    input: str | list[dict[str, Any]]
    messages: list[dict[str, Any]] | None = None
    options: list[str] | None = field_at("choices")
    target: str | list[str] | None = None
    choices: list[_OutputChoice] | None = field_at("output.choices")
    completion: str | None = field_at("output.completion")
    output_error: str | None = field_at("output.error")
    error: Any = field_at("error.message", "error")
    invalidation: Any = None
    scores: dict[str, _LogScore] | None = None
    category: Any = field_at("metadata.category", "metadata.subject")
    attachments: dict[str, str] = {}

    def resolve(self, text: str) -> str:
        """Long texts are logged once, and referred to."""
        kind, _, key = text.partition("://")
        return self.attachments.get(key, text) if kind == "attachment" else text

    @cached_property
    def named_scores(self) -> dict[str, _LogScore]:
        """Each part of a score that has several is named `scorer.part`."""
        named = {}
        for scorer, score in (self.scores or {}).items():
            parts = score.value.items() if isinstance(score.value, dict) else [(None, score.value)]
            for part, value in parts:
                name = scorer if part is None else f"{scorer}.{part}"
                named[name] = _LogScore(value=value, explanation=score.explanation)
        return named


class _SolverStep(ToolRecord):
    solver: str = ""
    params: Any = field_at("params_passed", "params")


class _Log(ToolRecord):
    model: str | None = field_at("eval.model")
    task: str | None = field_at("eval.task")
    created: datetime.datetime | None = field_at("eval.created")
    temperature: float | None = field_at(
        "plan.config.temperature", "eval.model_generate_config.temperature"
    )
    generate_config: dict[str, Any] | None = field_at("eval.model_generate_config")
    model_arguments: dict[str, Any] | None = field_at("eval.model_args")
    plan_config: dict[str, Any] | None = field_at("plan.config")
    steps: list[_SolverStep] | None = field_at("plan.steps")
    headline_scorer: str | None = field_at("results.headline.scorer")
    headline_score: str | None = field_at("results.headline.score")
    file: Path
    entries: list[tuple[str, _LogSample]]
    """The samples, each with its place."""

    @cached_property
    def score_names(self) -> list[str]:
        return list({name: None for _, sample in self.entries for name in sample.named_scores})

    @property
    def settings(self) -> dict[str, object]:
        """What makes one model several contestants."""
        config = (self.generate_config or {}) | (self.plan_config or {})
        solvers = "+".join(step.solver.rpartition("/")[2] for step in self.steps or ())
        return {
            "solver": solvers,
            "model arguments": sorted((self.model_arguments or {}).items()),
            "solver parameters": [step.params for step in self.steps or () if step.params],
            **{key: value for key, value in config.items() if not _OPERATIONAL.fullmatch(key)},
        }


class _LoggedAnswer(NamedTuple):
    place: str
    log: _Log
    sample: _LogSample
    keys: dict[str, Any]
    """Those of its answer."""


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
        header = _parsed(data, file)
        samples = header.get("samples") or [] if isinstance(header, dict) else []
    if not (isinstance(header, dict) and "eval" in header and isinstance(samples, list)):
        return None
    log = parse(_Log, header | {"file": file, "entries": []}, file)
    for number, sample in enumerate(samples, 1):
        place = f"{file}, sample {number}"
        log.entries.append((place, parse(_LogSample, sample, place)))
    return log


def _parsed(data: bytes, name: object) -> Any:
    values = parse_values(decode(data, name), name)
    return values[0][1] if values else None


def _members(data: bytes, file: Path) -> Iterator[tuple[str, Any]]:
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        check_unpacked_size((member.file_size for member in archive.infolist()), file)
        for name in sorted(set(archive.namelist())):
            if name.endswith(".json") and name.startswith(("header", "_journal/start", "samples/")):
                yield name, _parsed(archive.read(name), f"{file}, {name}")
    except (zipfile.BadZipFile, ZstdError, *ZIP_ERRORS) as error:
        raise AxyError(f"{file}: not an Inspect log, or damaged ({error})") from None


def read(path: Path, score: str | None) -> ToolResults:
    logs = [log for file in files_at(path, [".eval", ".json"]) if (log := _read_log(file))]
    if not any(log.entries for log in logs):
        raise AxyError(f"{path}: no Inspect log (.eval or .json) with samples here")
    logs.sort(key=lambda log: log.created.timestamp() if log.created else 0)
    results = ToolResults("Inspect", "unknown", [], [])
    kept = _latest_answers(logs, score, results)
    used = {answer.log.file for by_model in kept.values() for answer in by_model.values()}
    logs = [log for log in logs if log.file in used]
    metrics = _score_of_each_log(logs, score, results)
    results.mixed_scales = _mixed_scales(logs, metrics)
    results.judge = ", ".join(sorted(set(metrics.values()))) or results.judge
    for name, by_model in kept.items():
        question = _question(name, list(by_model.values()))
        results.questions.append(question)
        for (model, _), (place, log, sample, keys) in by_model.items():
            sent = chat.transcript(_sent(sample), sample.resolve) if "text" in keys else ""
            grade = _score(log, sample, metrics.get(log.file))
            results.answers.append(NewAnswer(place, model, name, keys, {}, grade, sent))
    return results


def _latest_answers(
    logs: list[_Log], wanted: str | None, results: ToolResults
) -> dict[str, dict[tuple[str, int], _LoggedAnswer]]:
    """By question, then by contestant and epoch, the latest that has an answer and a score."""

    def completeness(answer: _LoggedAnswer) -> tuple[bool, bool]:
        names = answer.sample.named_scores
        return "text" in answer.keys, any(wanted is None or score_matches(n, wanted) for n in names)

    kept: dict[str, dict[tuple[str, int], _LoggedAnswer]] = defaultdict(dict)
    one_task = len({log.task for log in logs}) == 1
    for log, model in zip(logs, _contestants(logs), strict=True):
        task = (log.task or "q").rpartition("/")[2]
        for place, sample in log.entries:
            name = sample.id if one_task and not sample.id.isdigit() else f"{task}-{sample.id}"
            answer = _LoggedAnswer(place, log, sample, _answer_keys(log, sample))
            if earlier := kept[name].get((model, sample.epoch)):
                results.notes.append(
                    "Where several logs hold one model's answer, the latest counts."
                )
                answer = max(answer, earlier, key=completeness)
            kept[name][model, sample.epoch] = answer
    return kept


def _contestants(logs: list[_Log]) -> list[str]:
    """Each log's model, with the settings in which its logs of one task differ."""
    varying: dict[str | None, set[str]] = defaultdict(set)
    for one, other in permutations(logs, 2):
        if (one.model, one.task) == (other.model, other.task):
            ours, theirs = one.settings, other.settings
            differing = {key for key in ours if ours[key] != theirs.get(key)}
            if "solver" in differing:
                differing.discard("solver parameters")
            varying[one.model] |= differing

    def described(key: str, value: object) -> str:
        """A long or nested value may be a whole prompt or hold a key, so a hash stands for it."""
        text = chat.text_or_json(value)
        shown = text if re.fullmatch(r"[\w.+-]{1,60}", text) else fingerprint(text)[:6]
        return shown if key == "solver" else f"{key} {shown}"

    names = []
    for log in logs:
        own = [
            (k, v) for k, v in log.settings.items() if k in varying[log.model] and v not in ("", [])
        ]
        label = ", ".join(described(key, value) for key, value in sorted(own))
        names.append((log.model or "unknown") + (f" ({label})" if label else ""))
    return names


def _score_of_each_log(
    logs: list[_Log], wanted: str | None, results: ToolResults
) -> dict[Path, str]:
    """The name of each log's score, by its file. Logs of one task share one where they can."""
    metrics: dict[Path, str] = {}
    for task in dict.fromkeys(log.task for log in logs):
        own = [log for log in logs if log.task == task]
        if not (names := _ranked_score_names(own)):
            continue
        best = chosen_score(names, wanted, results)
        found = {
            log.file: name
            for name in ([best] if wanted else reversed(names))
            for log in own
            if name in log.score_names
        }
        if len(used := sorted(set(found.values()))) > 1:
            results.notes.append(
                f"The logs share no scorer, so each has its own: {', '.join(used)}."
            )
        metrics |= found
    return metrics


def _ranked_score_names(logs: list[_Log]) -> list[str]:
    """First those that most logs have, and among these a total, then the latest headline."""
    counts = Counter(name for log in logs for name in log.score_names)
    last = logs[-1]
    headline = last.headline_scorer, f"{last.headline_scorer}.{last.headline_score}"

    def rank(name: str) -> tuple[int, bool, bool]:
        return -counts[name], name.rpartition(".")[2].lower() not in TOTALS, name not in headline

    return sorted(counts, key=rank)


def _mixed_scales(logs: list[_Log], metrics: dict[Path, str]) -> str:
    past_one = {
        name
        for log in logs
        for _, sample in log.entries
        for name, score in sample.named_scores.items()
        if name == metrics.get(log.file) and (_number(score.value) or 0) > 1
    }
    if past_one and (within_one := set(metrics.values()) - past_one):
        return f"'{min(within_one)}' goes up to 1 and '{min(past_one)}' beyond it"
    return ""


def _input(sample: _LogSample) -> list[dict[str, Any]]:
    """The data set's own question, with its choices."""
    given = sample.input
    messages = given if given and isinstance(given, list) else [{"role": "user", "content": given}]
    if not sample.options:
        return messages
    *earlier, last = messages
    options = "".join(f"\n{chr(ord('A') + n)}) {text}" for n, text in enumerate(sample.options))
    content = last.get("content")
    parts = content if isinstance(content, list) else [content]
    return [*earlier, last | {"content": [*parts, options]}]


def _sent(sample: _LogSample) -> list[dict[str, Any]]:
    """What the model was sent before it first spoke, system message and template included."""
    messages = sample.messages or []
    said = [n for n, message in enumerate(messages) if message.get("role") == "assistant"]
    generated = [n for n in said if messages[n].get("source") == "generate"]
    # Older logs do not tell an example's answer from the model's own.
    return messages[: min(generated or said[-1:], default=len(messages))] or _input(sample)


def _question(name: str, answers: list[_LoggedAnswer]) -> NewQuestion:
    """As it was sent, or the data set's own where contestants were sent different prompts."""
    scored = [a for a in answers if "text" in a.keys and a.sample.epoch == 1] or answers[:1]
    place, log, sample, _ = scored[0]
    asked = chat.transcript(_input(sample), sample.resolve)
    for other in scored:
        if chat.transcript(_input(other.sample), other.sample.resolve) != asked:
            raise AxyError(f"{other.place} and {place} are different questions with one id")
    alike = len({chat.transcript(_sent(a.sample), a.sample.resolve) for a in scored}) == 1
    messages = _sent(sample) if alike else _input(sample)
    targets = [sample.target] if isinstance(sample.target, str) else sample.target or []
    return new_question(
        place,
        name,
        chat.images(messages, place, sample.resolve),
        category=str(sample.category or "").strip() or log.task or GENERAL,
        prompt=chat.transcript(messages, sample.resolve),
        reference="\n".join(map(sample.resolve, targets)),
    )


def _answer_keys(log: _Log, sample: _LogSample) -> dict[str, Any]:
    keys: dict[str, Any] = {"date": date_of(log.created), "repeat": sample.epoch - 1}
    if sample.invalidation is not None:
        return keys | {"failure": "Inspect marked the sample as invalid"}
    choice = sample.choices[0] if sample.choices else None
    content = choice.content if choice else None
    text = sample.resolve(sample.completion or "") or "\n".join(
        chat.parts(content, "text", sample.resolve)
    )
    if sample.output_error or not (text or (choice and not sample.error)):
        failed = sample.output_error or sample.error
        return keys | {"failure": CALL_FAILED if failed else "Inspect recorded no output"}
    keys |= finish_keys(choice.stop_reason if choice else None)
    reasoning = "\n".join(chat.parts(content, "reasoning", sample.resolve))
    return keys | {"text": text, "reasoning": reasoning, "requested_temperature": log.temperature}


def _score(log: _Log, sample: _LogSample, metric: str | None) -> ToolScore | None:
    date = date_of(log.created)
    if sample.error:
        return ToolScore(None, CALL_FAILED, date)
    if metric is None:
        return None
    recorded = sample.named_scores.get(metric, _LogScore())
    reason = sample.resolve(recorded.explanation or "")
    value = None if reason.startswith(GRADER_FAILURE) else _number(recorded.value)
    if value is None and recorded.value is not None:
        reason = f"Inspect recorded no grade, but {recorded.value!r:.60}. {reason}"
    return ToolScore(value, reason, date)


def _number(value: object) -> float | None:
    word = str(value).strip().lower()
    try:
        number = float(SCORE_WORDS.get(word, word))
    except ValueError:
        return None
    return number if math.isfinite(number) else None
