"""Telling from an error or an odd reply whether to retry, give up a request or stop the model."""

import math
import re
import time
from collections.abc import Mapping
from email.utils import mktime_tz, parsedate_tz

from scorer.magazine.text import printable
from scorer.models.finish_reasons import ending
from scorer.models.http.dialect import dig, list_at, text_at
from scorer.models.messages import Failure, Reply, Request
from scorer.rounding import half_up

LONGEST_WAIT = 120
DETAIL_CHARACTERS = 300
UNREACHABLE = "could not connect; check `base_url` and that the server is up"

CUT_PROMPT = (
    "the server read only part of the prompt; give it a longer context, "
    "for Ollama by starting it with OLLAMA_CONTEXT_LENGTH=16384"
)

_NO_MONEY_CODE = re.compile(
    r"insufficient_quota|credit_balance_exhausted|usage_limit_exceeded|spend_limit|billing_error"
)
_NO_MONEY_MESSAGE = re.compile(
    r"credit balance|prepayment credits|spend(ing)? limit|specified (workspace )?API usage limits",
    re.IGNORECASE,
)
_BAD_KEY_MESSAGE = re.compile(r"API key (not valid|expired)|API_KEY_INVALID", re.IGNORECASE)
_BLOCK_CODES = {"refusal", "content_policy_violation", "content_filter", "invalid_prompt"}
_BLOCK_CODES |= {"bio_policy", "cyber_policy", "data_inspection_failed"}
_BLOCK_MESSAGE = re.compile(r"content filtering policy|content exists risk", re.IGNORECASE)
_NO_MODEL_CODES = {"40080", "40082", "model_not_found"}
_UNIX_TIME_HEADERS = [f"x-upstage-ratelimit-retry-after-{of}" for of in ("requests", "tokens")]
# OpenRouter's answer when only the private or the vision questions cannot be routed.
_NO_HOST_FOR_THIS = re.compile(r"data policy|image input", re.IGNORECASE)
_NO_HOST_FOR_ANY = re.compile(r"No (allowed |available )?(endpoints|providers)", re.IGNORECASE)
_NO_SCHEMA = re.compile(r"response_format|json_schema|output_config\.format|responseJsonSchema")


def error_in(data: object) -> object:
    """The error in a body, which may have come with status 200."""
    return dig(data, "error") or dig(data, "choices", 0, "error") or dig(data, 0, "error")


def prompt_was_cut(request: Request, counted: int, is_ollama: bool) -> bool:
    """Whether the server's count of the prompt's tokens is too low for the text that was sent."""
    text = "\n".join([request.system, *(message.text for message in request.messages)])
    # A word takes a token or more, and a prompt of a few words fits any context.
    if 0 < counted < (len(re.findall(r"\w+", text)) - 100) / 2:
        return True
    # A cut leaves the context or half of it, a power of two. Text takes 3 to 5 bytes a token.
    at_context_size = any(abs(counted - 2**power) <= 2 for power in range(11, 19))
    return at_context_size and len(text.encode()) > counted * (3 if is_ollama else 5)


def classify(status: int, headers: Mapping[str, str], data: object, body: str) -> Failure | Reply:
    """A failure, or a blocked reply where the vendor reports a refusal as an error."""
    error = error_in(data) or data
    codes, message = _codes(error), text_at(error, "message") or text_at(error) or body
    if codes & _BLOCK_CODES or list_at(error, "metadata", "reasons") or _is_block(data, message):
        return Reply(text="", finish_reason="content_filter", blocked=True)
    if status < 300:
        status = _status_within(error, codes)
    detail = printable(" ".join(message[:DETAIL_CHARACTERS].split()))

    wait = _wait_hint(headers, error)
    if status == 402 and wait is not None and dig(error, "metadata", "limit_source"):
        status = 429  # OpenRouter's cap on what is in flight, which passes.
    elif _out_of_money(status, error, codes, message):
        return Failure(f"HTTP {status}: the credit or quota is used up", detail, "fatal")
    if status == 404 and _NO_HOST_FOR_THIS.search(message):
        return Failure("HTTP 404: no host takes this request's images or data policy", detail)
    if cause := _wrong_setting(status, error, message):
        return Failure(f"HTTP {status}: {cause}", detail, "fatal")
    if not _is_retryable(status, headers, error):
        return Failure(f"HTTP {status}: the request was rejected", detail)
    if wait is not None and wait > LONGEST_WAIT:
        seconds = half_up(wait, ",.0f")
        return Failure(f"HTTP {status}: the server asks to wait {seconds} s", detail, "fatal")
    cause = "rate limited" if status == 429 else "the server failed"
    return Failure(f"HTTP {status}: {cause}", detail, "transient", wait, status == 429)


def _is_block(data: object, message: str) -> bool:
    """OpenRouter puts a host's own words and finish reason inside its error."""
    passed_on = text_at(error_in(data), "metadata", "raw")
    return bool(
        _BLOCK_MESSAGE.search(f"{message} {passed_on}")
        or any(f'"{code}"' in passed_on for code in _BLOCK_CODES)
        or ending(text_at(data, "choices", 0, "native_finish_reason")) == "blocked"
    )


def _codes(error: object) -> set[str]:
    paths = [("type",), ("code",), ("metadata", "error_type"), ("details", "error_code")]
    return {str(dig(error, *path)) for path in [*paths, ("status", "code")]}


def _status_within(error: object, codes: set[str]) -> int:
    """The status that an error inside a 200 stands for."""
    if re.fullmatch(r"[45]\d\d", code := str(dig(error, "code"))):
        return int(code)
    return 401 if codes & {"invalid_api_key", "authentication_error"} else 502


def _out_of_money(status: int, error: object, codes: set[str], message: str) -> bool:
    quotas = [
        text_at(violation, "quotaId")
        for detail in list_at(error, "details")
        for violation in list_at(detail, "violations")
    ]
    return (
        status == 402
        or any(_NO_MONEY_CODE.search(code) for code in codes)
        or any("PerDay" in quota for quota in quotas)
        or (status in (400, 429) and bool(_NO_MONEY_MESSAGE.search(message)))
    )


def _wrong_setting(status: int, error: object, message: str) -> str | None:
    """A cause that would fail every request to this model."""
    if list_at(error, "metadata", "patterns"):
        return None  # The account's own guardrail objects to this one prompt.
    if status in (401, 403) or (status == 400 and _BAD_KEY_MESSAGE.search(message)):
        return "the key was refused; check the one that `api_key_env` names"
    if status == 404 and _NO_HOST_FOR_ANY.search(message):
        return (
            "no host serves this model with all that is asked; set `temperature_support: "
            "rejected`, for a judge `structured_output: false`, or less in `parameters`"
        )
    if status in (404, 405) or _codes(error) & _NO_MODEL_CODES or "not a valid model" in message:
        return "no such model or address; check `model` and `base_url`"
    if 300 <= status < 400:
        return "redirects are not followed; set `base_url` to the final address"
    if status in (400, 422):
        about = f"{text_at(error, 'param')} {message}"
        if "temperature" in about.lower():
            return "the model rejects the temperature; set `temperature_support: rejected`"
        if _NO_SCHEMA.search(about):
            return "the server rejects the JSON Schema; set `structured_output: false`"
        if "max_completion_tokens" in about and "not supported" in about:
            return "the model wants OpenAI's own field names; set `vendor: openai`"
    return None


def _is_retryable(status: int, headers: Mapping[str, str], error: object) -> bool:
    if (told := headers.get("x-should-retry")) in ("true", "false"):
        return told == "true"
    if isinstance(retryable := dig(error, "availability", "retryable"), bool):
        return retryable
    return status in (408, 409, 429) or status >= 500


def _wait_hint(headers: Mapping[str, str], error: object) -> float | None:
    if (milliseconds := _seconds(headers.get("retry-after-ms", ""))) is not None:
        return milliseconds / 1000
    after = headers.get("retry-after", "")
    if (seconds := _seconds(after)) is not None:
        return seconds
    if (date := parsedate_tz(after)) and 0 < date[0] < 10_000:
        return max(mktime_tz(date) - time.time(), 0)
    if times := [at for name in _UNIX_TIME_HEADERS if (at := _seconds(headers.get(name, "")))]:
        return max(max(times) - time.time(), 0)
    delays = (text_at(detail, "retryDelay") for detail in list_at(error, "details"))
    return _seconds(next(filter(None, delays), "").removesuffix("s"))


def _seconds(text: str) -> float | None:
    try:
        seconds = float(text)
    except ValueError:
        return None
    return seconds if 0 <= seconds < math.inf else None
