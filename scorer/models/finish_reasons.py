"""Telling from how a reply ended whether it is whole, cut off, blocked or no answer at all."""

import re
from dataclasses import replace
from typing import Literal

from scorer.models.messages import Failure, Reply
from scorer.thinking import split_thinking

NO_ANSWER = "reasoning left no room for an answer; raise `max_tokens` in the model's file"
# Every vendor's and tool's finish reasons, in lower case.
_WHOLE = {"", "stop", "end_turn", "stop_sequence", "stop_before", "eos", "eos_token"}
_CUT_OFF = {"length", "max_tokens", "model_length", "model_context_window_exceeded"}
_BLOCKED = {"content_filter", "refusal", "sensitive", "safety", "recitation", "language", "spii"}
_BLOCKED |= {"blocklist", "prohibited_content", "model_armor", "escalation", "image_safety"}
_BLOCKED |= {"image_prohibited_content", "image_recitation"}
_VENDOR_FAILED = {"error", "abort", "insufficient_system_resource", "malformed_response", "other"}


def ending(finish_reason: str | None) -> Literal["whole", "cut_off", "blocked", "unfinished"]:
    """A detail after a colon, as in Gemini's `content_filter: OTHER`, is set aside."""
    reason = (finish_reason or "").partition(":")[0].lower()
    if reason in _WHOLE:
        return "whole"
    if reason in _CUT_OFF:
        return "cut_off"
    return "blocked" if reason in _BLOCKED else "unfinished"


def finished(reply: Reply) -> Reply | Failure:
    """The reply, marked as cut off or blocked, unless its finish reason makes it a failure."""
    ended = "blocked" if reply.blocked else ending(reply.finish_reason)
    if ended != "unfinished":
        return replace(reply, cut_off=ended == "cut_off", blocked=ended == "blocked")
    reason = (reply.finish_reason or "").lower()
    named = reason if re.fullmatch(r"[a-z_]{1,40}", reason) else "an unknown reason"
    return Failure(
        f"the reply stopped unfinished, with {named}",
        kind="transient" if reason in _VENDOR_FAILED else "final",
        usage=reply.usage,
    )


def is_no_answer(text: str, finish_reason: str | None) -> bool:
    """For a stored reply: it is empty and unfinished, or the vendor says that it failed.

    Text that ended for an unknown reason may be whole, and has been paid for, so it stays.
    """
    is_empty = ending(finish_reason) == "unfinished" and not text.strip()
    return is_empty or (finish_reason or "").lower() in _VENDOR_FAILED


def is_only_reasoning(reply: Reply) -> bool:
    """Whether the reply ended before its answer began."""
    text, thinking = split_thinking(reply.text)
    began = reply.cut_off or reply.reasoning or thinking
    return bool(began) and not (text.strip() or reply.blocked)
