"""Scripts with which the loopback server behaves as particular vendors do."""

import json
import threading
import time

from tests.support.vendor import Raw, agreeable, completion

EVERY_PARAMETER = ("temperature", "seed", "max_tokens", "response_format")


def listed(model, name=None, input=1, output=2, vision=False, parameters=EVERY_PARAMETER, **fees):
    """An entry of OpenRouter's listing. Prices are given for a million tokens."""
    pricing = {"prompt": f"{input / 1e6:.10f}", "completion": f"{output / 1e6:.10f}"} | fees
    return {
        "id": model,
        "name": name or model,
        "pricing": pricing,
        "architecture": {"input_modalities": ["text", "image"] if vision else ["text"]},
        "supported_parameters": list(parameters),
    }


def with_fields(call, **fields):
    """A completion with further top-level fields."""
    return Raw(200, completion(call, _text(agreeable(call))).body | fields)


def _text(reply):
    return reply if isinstance(reply, str) else json.dumps(reply)


def openrouter(supported=EVERY_PARAMETER):
    """It drops what its host lacks, unless told not to, and names that host only when asked."""

    def script(call):
        lacking = (call.body.keys() & {*EVERY_PARAMETER}) - {*supported}
        if lacking and call.body.get("provider", {}).get("require_parameters"):
            message = "No endpoints found that can handle the requested parameters."
            return Raw(404, {"error": {"code": 404, "message": message}})
        if call.headers.get("x-openrouter-metadata") != "enabled":
            return with_fields(call)
        hosts = [{"provider": "Idle", "selected": False}, {"provider": "Busy", "selected": True}]
        return with_fields(call, openrouter_metadata={"endpoints": {"available": hosts}})

    return script


def ollama(context=4096):
    """It keeps half its context of an overlong prompt, at 3.3 bytes a token."""

    def script(call):
        tokens = round(len(call.text.encode()) / 3.3)
        usage = {"prompt_tokens": tokens if tokens <= context else context // 2 + 2}
        return with_fields(call, usage=usage, system_fingerprint="fp_ollama")

    return script


def limited(allowed, seconds, says_until=False):
    """So many calls in a window, then 429s: bare ones, or with Upstage's header."""
    accepted, lock = [], threading.Lock()

    def script(call):
        with lock:
            recent = [at for at in accepted if at > time.time() - seconds]
            if len(recent) < allowed:
                accepted.append(time.time())
                return agreeable(call)
        until = {"X-Upstage-RateLimit-Retry-After-Requests": str(recent[0] + seconds)}
        return Raw(429, {"error": {"code": "too_many_requests"}}, until if says_until else {})

    return script
