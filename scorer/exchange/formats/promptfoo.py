"""promptfoo's JSON export. Each provider with each prompt is one contestant."""

import datetime
import re
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

from scorer.errors import AxyError
from scorer.exchange.formats import chat
from scorer.exchange.imported import (
    GENERAL,
    NewAnswer,
    NewQuestion,
    ToolRecord,
    ToolResults,
    ToolScore,
    chosen_score,
    date_of,
    field_at,
    finish_keys,
    new_question,
    thread_name,
)
from scorer.magazine.text import canonical_json, nfc, sha256, slug
from scorer.models.finish_reasons import ending
from scorer.tables.files import files_at, parse_values, read_values
from scorer.tables.rows import parse

ERROR = 2  # the `failureReason` of a call that failed, as against an assertion
OVERALL = "score"
PROMPT_VARS = ("question", "prompt", "input", "query")
REFERENCE_VARS = ("reference", "expected", "expected_output", "ground_truth", "answer")
# An error's own text and a provider's address may hold a key, and both would be published.
CALL_FAILED = "promptfoo recorded an error"
# What promptfoo puts in place of the output of a call that the vendor blocked.
_BLOCK_NOTICE = re.compile(
    r"API (call )?error\b|Invalid prompt\b|(The )?(Content|Response) (was )?(filtered|blocked)\b",
    re.I,
)
THINKING = "Thinking: "
_SIGNED_THINKING = re.compile(
    r"(?:\A|(?<=\n\n))(?:Thinking: (.*?)\nSignature: \S*|Redacted Thinking: \S+)(?:\n\n|\Z)", re.S
)
_CREDENTIALS = re.compile(r"(?<=://)[^/]*@|\?.*")


class _GradingResult(ToolRecord):
    score: float | None = None
    reason: str | None = None
    grader_error: bool | None = field_at("metadata.graderError")
    components: list["_GradingResult"] | None = field_at("componentResults")


class _TestResult(ToolRecord):
    provider: str | None = field_at("provider.id", "provider")
    provider_label: str | None = field_at("provider.label")
    prompt: str | None = field_at("prompt.raw")
    prompt_label: str | None = field_at("prompt.label", "prompt.display")
    column: int | None = field_at("promptIdx")
    variables: dict[str, Any] | None = field_at("vars", "testCase.vars")
    metadata: dict[str, Any] | None = field_at("testCase.metadata")
    description: str | None = field_at("testCase.description")
    grader: Any = field_at("testCase.options.provider.id", "testCase.options.provider")
    output: Any = field_at("response.output")
    raw: Any = field_at("response.raw")
    flagged: bool | None = field_at("response.guardrails.flagged", "response.isRefusal")
    prompt_flagged: bool | None = field_at("response.guardrails.flaggedInput")
    flagged_because: Any = field_at("response.guardrails.reason")
    finish_reason: str | None = field_at("response.finishReason")
    error: Any = field_at("error", "response.error")
    failure_reason: int | None = field_at("failureReason")
    score: float | None = None
    named_scores: dict[str, float | None] | None = field_at("namedScores")
    grading: _GradingResult | None = field_at("gradingResult")

    def variable(self, *names: str) -> str:
        """The first of these that the test's variables or metadata hold."""
        known = (self.metadata or {}) | (self.variables or {})
        values = [known[name] for name in names if known.get(name) not in (None, "")]
        return chat.text_or_json(values[0]) if values else ""


class _ExportFile(ToolRecord):
    rows: list[Any] | None = field_at("results.results", "results")
    timestamp: datetime.datetime | None = field_at("results.timestamp", "timestamp")
    providers: Any = field_at("config.providers")

    def temperature(self, row: _TestResult) -> object:
        """What the configuration asked of a row's provider."""
        asked = [
            provider["config"].get("temperature")
            for provider in (self.providers if isinstance(self.providers, list) else [])
            if isinstance(provider, dict) and isinstance(provider.get("config"), dict)
            if (provider.get("id"), provider.get("label") or "")
            == (row.provider, row.provider_label or "")
        ]
        return asked[0] if len(asked) == 1 and isinstance(asked[0], int | float) else None


class _PlacedResult(NamedTuple):
    place: str
    export: _ExportFile
    row: _TestResult

    @property
    def column(self) -> tuple[str, str, int]:
        provider = _provider_name(self.row.provider_label or self.row.provider or "unknown")
        return provider, self.row.prompt_label or "", self.row.column or 0


def read(path: Path, score: str | None) -> ToolResults:
    entries = [entry for file in files_at(path, [".json", ".jsonl"]) for entry in _entries(file)]
    if not entries:
        raise AxyError(
            f"{path}: no results of promptfoo at results.results[]; "
            "write them with `promptfoo eval -o results.json`"
        )
    graders = {
        _provider_name(entry.row.grader) for entry in entries if isinstance(entry.row.grader, str)
    }
    results = ToolResults("promptfoo", ", ".join(sorted(graders)) or "assertions", [], [])
    named = {name: None for entry in entries for name in entry.row.named_scores or ()}
    metric = chosen_score([OVERALL, *named], score, results)
    if metric == OVERALL and all((entry.row.score or 0) <= 1 for entry in entries):
        results.top = 1
    models = _contestants({entry.column for entry in entries})
    one_prompt = len({entry.row.prompt_label for entry in entries}) == 1
    questions: dict[str, NewQuestion] = {}
    repeats: Counter[tuple[str, str]] = Counter()
    for entry in entries:
        new = _question(entry, one_prompt)
        if questions.setdefault(new.question.id, new).question != new.question:
            new = _question(entry, one_prompt, by_content=True)
            questions.setdefault(new.question.id, new)
        cell = models[entry.column], new.question.name
        keys = _answer_keys(entry) | {"repeat": repeats[cell]}
        sent = chat.transcript(_messages(entry.row.prompt or ""))
        results.answers.append(NewAnswer(entry.place, *cell, keys, {}, _score(entry, metric), sent))
        repeats[cell] += 1
    results.questions = list(questions.values())
    return results


def _provider_name(given: str) -> str:
    return _CREDENTIALS.sub("", given) if "://" in given else given


def _entries(file: Path) -> list[_PlacedResult]:
    """An export's rows, or those of a JSONL export, which has one a line."""
    entries = []
    for place, value in read_values(file):
        if isinstance(value, dict) and "provider" in value:
            entries.append(_PlacedResult(place, _ExportFile(), parse(_TestResult, value, place)))
        elif isinstance(value, dict) and "results" in value:
            export = parse(_ExportFile, value, file)
            for number, row in enumerate(export.rows or (), 1):
                place = f"{file}, result {number}"
                entries.append(_PlacedResult(place, export, parse(_TestResult, row, place)))
    return entries


def _contestants(columns: set[tuple[str, str, int]]) -> dict[tuple[str, str, int], str]:
    """A provider's name, with as much more as it takes to tell its columns apart."""
    providers = Counter(provider for provider, _, _ in columns)
    labels = {column: f"{column[0]} ({' '.join(column[1].split())[:40]})" for column in columns}
    taken = Counter(map(slug, labels.values()))

    def name(column: tuple[str, str, int]) -> str:
        provider, _, number = column
        if providers[provider] == 1:
            return provider
        is_unique = taken[slug(labels[column])] == 1
        return labels[column] if is_unique else f"{provider} (column {number + 1})"

    return {column: name(column) for column in columns}


def _question(entry: _PlacedResult, one_prompt: bool, by_content: bool = False) -> NewQuestion:
    """With one prompt, as it was sent. With several, the test's variables are the question."""
    row = entry.row
    variables = {k: chat.text_or_json(v) for k, v in (row.variables or {}).items()}
    messages = _messages(row.prompt or "")
    if row.prompt and (one_prompt or not variables):
        prompt = chat.transcript(messages)
    else:
        listed = "\n".join(f"{name}: {value}" for name, value in variables.items())
        prompt = row.variable(*PROMPT_VARS) or listed
    # A test's position shifts from export to export, and its content does not.
    name = "" if by_content else row.variable("id")
    parts = [prompt, variables, row.variable("category"), row.description]
    content = sha256(nfc(canonical_json(parts)).encode())
    return new_question(
        entry.place,
        thread_name(name) if name else f"q-{content[:8]}",
        chat.images(messages, entry.place),
        category=row.variable("category").strip() or GENERAL,
        title=row.description,
        prompt=prompt,
        reference=row.variable(*REFERENCE_VARS),
    )


def _messages(prompt: str) -> list[dict[str, Any]]:
    """A chat prompt is logged as JSON text."""
    try:
        values = parse_values(prompt, "") if prompt.lstrip().startswith("[") else []
    except AxyError:
        values = []
    if len(values) == 1 and chat.is_conversation(values[0][1]):
        return list(values[0][1])
    return [{"role": "user", "content": prompt}]


def _answer_keys(entry: _PlacedResult) -> dict[str, Any]:
    row = entry.row
    keys: dict[str, Any] = {"date": date_of(entry.export.timestamp)}
    output = "" if row.output is None else chat.text_or_json(row.output)
    is_notice = _is_block_notice(row, output)
    if not is_notice and (row.output is None or (row.failure_reason == ERROR and not output)):
        return keys | {"failure": CALL_FAILED if row.error else "promptfoo has no output"}
    keys |= finish_keys(row.finish_reason)
    keys["text"], keys["reasoning"] = ("", "") if is_notice else _split_thinking(output, entry)
    keys["blocked"] |= is_notice
    return keys | {"requested_temperature": entry.export.temperature(row)}


def _is_block_notice(row: _TestResult, output: str) -> bool:
    """Whether the vendor blocked the call and the output, if any, is not the model's."""
    is_blocked = row.flagged or ending(row.finish_reason) == "blocked"
    is_notice = row.prompt_flagged or _BLOCK_NOTICE.match(output)
    return bool(is_blocked and (is_notice or output in ("", row.flagged_because)))


def _split_thinking(output: str, entry: _PlacedResult) -> tuple[str, str]:
    """The answer, and the reasoning that promptfoo puts before it.

    Anthropic's ends in a signature. Other vendors' ends in an empty line, which settles it only
    where the raw reply is kept, or one gap is the only one or wider than all the others.
    """
    if _SIGNED_THINKING.match(output):
        reasoning = "\n\n".join(_SIGNED_THINKING.findall(output))
        return _SIGNED_THINKING.sub("", output), reasoning.strip()
    if not (output.startswith(THINKING) and "\n\n" in output):
        return output, ""
    body = output.removeprefix(THINKING).lstrip()
    match entry.row.raw:
        case {"choices": [{"message": {"content": str(said)}}, *_]} if body.endswith(said):
            return said.lstrip(), body.removesuffix(said).strip()
    if body.endswith("\n\n") and ending(entry.row.finish_reason) == "cut_off":
        return "", body.strip()
    for gap in (r"\n{2,}", r"\n{3,}"):
        if len(parts := re.split(gap, body)) == 2:
            return parts[1], parts[0]
    raise AxyError(
        f"{entry.place}: the output starts with the model's reasoning, and nothing marks where "
        "its answer begins. Put `showThinking: false` in that provider's `config`, and run "
        "`promptfoo eval -o results.json` again"
    )


def _score(entry: _PlacedResult, metric: str) -> ToolScore | None:
    row, date = entry.row, date_of(entry.export.timestamp)
    if row.failure_reason == ERROR or (row.error and not row.grading):
        was_blocked = _is_block_notice(row, chat.text_or_json(row.output or ""))
        return ToolScore(0 if was_blocked else None, CALL_FAILED, date)
    # promptfoo gives full marks to a test with nothing to check.
    if not row.grading or row.grading.reason == "No assertions":
        return None
    checks = row.grading.components or [row.grading]
    if any(check.grader_error for check in (*checks, row.grading)):
        return ToolScore(None, f"{CALL_FAILED} of its grader", date)
    overall = row.grading.score if row.score is None else row.score
    value = overall if metric == OVERALL else (row.named_scores or {}).get(metric)
    reasons = dict.fromkeys(check.reason for check in checks if check.reason)
    return ToolScore(value, "" if value is None else "\n\n".join(reasons), date)
