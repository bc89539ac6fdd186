"""One attempt at one request over HTTP, under a deadline and a limit on the reply's size."""

import json
import re
import socket
import ssl
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from functools import cache
from io import BytesIO
from pathlib import Path

import httpx
import imagesize

from scorer.errors import AxyError
from scorer.magazine import limits
from scorer.magazine.connection import Connection, without_folder
from scorer.models.costs import priced, prompt_bytes
from scorer.models.finish_reasons import finished
from scorer.models.http import anthropic, faults, gemini, openai
from scorer.models.http.dialect import Dialect, Json, dig, list_at, text_at
from scorer.models.http.endpoint import max_tokens, resolve
from scorer.models.http.vendors import Traits
from scorer.models.messages import Failure, Reply, Request
from scorer.progress import notice

REPLY_BYTES = 32 * limits.MB
CONNECT_SECONDS = 10
LISTING_SECONDS = 30

_DIALECTS: dict[str, Dialect] = {"openai": openai, "anthropic": anthropic, "gemini": gemini}
_LOOPBACK = re.compile(r"localhost|127(\.\d+){3}|::1")
# A shorter key is a placeholder such as EMPTY, which an answer may well contain.
_SECRET_LENGTH = 12
# Each of these would make the record untrue, the reply unreadable or a budget no bound.
_RESERVED = {"temperature", "stream", "n", "candidateCount", "models", "fallbacks"}
_RESERVED |= {"model", "messages", "contents", "seed"}
_RESERVED |= {"max_tokens", "max_completion_tokens", "maxOutputTokens"}


class HostedBackend:
    """Safe to call from many threads."""

    def __init__(self, connection: Connection, root: Path, needs_key: bool = True) -> None:
        _check_parameters(connection.parameters)
        self._connection = connection
        self._endpoint = resolve(connection, root, needs_key)
        self._dialect = _DIALECTS[connection.kind]
        try:
            self._url = httpx.URL(self._dialect.url(self._endpoint))
        except (httpx.InvalidURL, UnicodeError):
            raise AxyError("`base_url` is not a valid address") from None
        self._headers = self._dialect.headers(self._endpoint) | {
            **self._endpoint.traits.headers,
            "content-type": "application/json",
            "accept-encoding": "identity",  # so that the size limit holds before any decoding
        }
        # A client for each call in flight: a shared pool scans all its connections on every call.
        try:
            self._idle = [self._new_client()]
        except (ImportError, ValueError, httpx.InvalidURL):
            raise AxyError("the environment names a proxy that axy cannot use") from None

    def complete(self, request: Request) -> Reply | Failure:
        connection, traits = self._connection, self._endpoint.traits
        if unfit := _unfit_images(request, traits):
            return Failure(f"the vendor takes {unfit}; change the question's images")
        request = replace(
            request,
            temperature=request.temperature if traits.temperature_support == "applied" else None,
            seed=request.seed if traits.takes_seed else None,
            max_tokens=max_tokens(connection, request.max_tokens),
            schema=request.schema if connection.structured_output else None,
        )
        start, body = time.monotonic(), self._body(request)
        received = self._send(self._url, json.dumps(body).encode(), connection.timeout)
        reply = received if isinstance(received, Failure) else self._read(*received, request)
        if isinstance(reply, Failure):
            return reply
        reply = self._with_usage(reply, request, time.monotonic() - start)
        if reply.truncated:
            return Failure(faults.CUT_PROMPT, usage=reply.usage)
        may_be_dropped = dig(body, "provider", "require_parameters") is False
        applied = None if may_be_dropped else request.temperature
        provenance = {k: without_folder(v)[:200] for k, v in reply.provenance.items() if v}
        return finished(replace(reply, applied_temperature=applied, provenance=provenance))

    def listing(self) -> list[Json] | Failure:
        """The entries of the models that an endpoint in OpenAI's dialect offers."""
        path = self._url.path.removesuffix("/chat/completions")
        received = self._send(self._url.copy_with(path=f"{path}/models"), None, LISTING_SECONDS)
        if isinstance(received, Failure):
            return received
        response, body = received
        entries = [entry for entry in list_at(_parsed(body), "data") if text_at(entry, "id")]
        return entries or Failure(f"HTTP {response.status_code}, with no list of models")

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    def _with_usage(self, reply: Reply, request: Request, seconds: float) -> Reply:
        """With its size, searches, time and cost."""
        connection, usage = self._connection, reply.usage
        searched = self._endpoint.traits.searches_web or bool(reply.citations or usage.web_searches)
        # OpenAI's dialect need not count searches, so one is assumed.
        searches = usage.web_searches or int(searched and connection.kind == "openai")
        usage = usage.replace(
            input_bytes=prompt_bytes(request), web_searches=searches, seconds=round(seconds, 3)
        )
        usage = priced(usage, connection.prices, reply.cache_write_tokens)
        return replace(reply, web_search=searched, usage=usage)

    def _body(self, request: Request) -> Json:
        traits = self._endpoint.traits
        body = _merged(self._dialect.body(request, self._endpoint), traits.body)
        body = _merged(body, self._connection.parameters)
        if request.private and traits.may_route:
            return _merged(body, {"provider": {"data_collection": "deny"}})
        return body

    def _new_client(self) -> httpx.Client:
        return httpx.Client(
            headers=self._headers,
            verify=_tls_context(self._url.scheme),
            trust_env=not _LOOPBACK.fullmatch(self._url.host),
        )

    def _send(
        self, url: httpx.URL, content: bytes | None, seconds: float
    ) -> tuple[httpx.Response, str] | Failure:
        deadline = time.monotonic() + seconds
        timeout = httpx.Timeout(seconds, connect=min(CONNECT_SECONDS, seconds))
        method = "POST" if content else "GET"
        try:
            client = self._idle.pop()
        except IndexError:
            client = self._new_client()
        try:
            with (
                client.stream(method, url, content=content, timeout=timeout) as response,
                _reading_until(deadline, response),
            ):
                body = bytearray()
                for chunk in response.iter_raw():
                    body += chunk
                    if len(body) > REPLY_BYTES:
                        return _too_long(f"{REPLY_BYTES // limits.MB} MB")
                return response, self._without_key(body.decode("utf-8-sig", "replace"), response)
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
            return Failure(faults.UNREACHABLE, str(error), "transient")
        except httpx.TimeoutException:
            reason = f"no reply within `timeout` ({seconds:g} s)"
            return Failure(reason, kind="transient", maybe_billed=True)
        except httpx.HTTPError as error:
            reason = "the connection broke"
            return Failure(reason, type(error).__name__, "transient", maybe_billed=True)
        finally:
            self._idle.append(client)

    def _without_key(self, body: str, response: httpx.Response) -> str:
        key = self._endpoint.key
        if len(key) >= _SECRET_LENGTH or (len(key) > 3 and not response.is_success):
            return body.replace(key, "[key]").replace(key.replace("/", r"\/"), "[key]")
        return body

    def _read(self, response: httpx.Response, body: str, request: Request) -> Reply | Failure:
        data = _parsed(body)
        if not response.is_success or faults.error_in(data):
            outcome = faults.classify(response.status_code, response.headers, data, body)
            if isinstance(outcome, Failure) and list_at(data, "choices"):
                return replace(outcome, maybe_billed=True)
            return outcome
        reply = self._dialect.reply(data, request) if isinstance(data, dict) else None
        if reply is None:
            return Failure("the reply holds no completion", kind="transient", maybe_billed=True)
        if max(len(reply.text), len(reply.reasoning)) > limits.ANSWER_CHARACTERS:
            return _too_long(f"{limits.ANSWER_CHARACTERS:,} characters")
        traits = self._endpoint.traits
        is_ollama = traits.vendor == "ollama" or dig(data, "system_fingerprint") == "fp_ollama"
        if traits.may_cut_prompts and faults.prompt_was_cut(
            request, reply.usage.input_tokens, is_ollama
        ):
            return replace(reply, truncated=True)
        return reply


def listed_models(connection: Connection, root: Path) -> dict[str, Json]:
    """What the endpoint says of each model that it offers, as the keys of a model's file."""
    with closing(HostedBackend(connection, root, needs_key=False)) as backend:
        listing = backend.listing()
    if isinstance(listing, Failure):
        notice(f"The endpoint gave no listing ({listing.reason}).")
        return {}
    return {entry["id"]: openai.listed_settings(entry) for entry in listing}


def _parsed(body: str) -> object:
    try:
        return json.loads(body)
    except (ValueError, RecursionError):
        return None


def _unfit_images(request: Request, traits: Traits) -> str | None:
    """The vendor's limit that the request's images break."""
    for message in request.messages:
        if traits.images_a_turn and len(message.images) > traits.images_a_turn:
            return f"at most {traits.images_a_turn} image in a turn"
        for media_type, image in message.images:
            if media_type in traits.refused_image_types:
                return f"no {media_type}"
            if (side := traits.longest_image_side) and max(imagesize.get(BytesIO(image))) > side:
                return f"no image with a side over {side:,} pixels"
    return None


@contextmanager
def _reading_until(deadline: float, response: httpx.Response) -> Iterator[None]:
    """Cut the connection at the deadline: httpx's own timeout starts again with each byte."""
    connection = response.extensions["network_stream"].get_extra_info("socket")

    def cut() -> None:
        with suppress(OSError):
            connection.shutdown(socket.SHUT_RDWR)

    timer = threading.Timer(deadline - time.monotonic(), cut)
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        if time.monotonic() >= deadline:
            raise httpx.ReadTimeout("deadline")


def _too_long(limit: str) -> Failure:
    return Failure(f"the reply is past the limit of {limit}", maybe_billed=True)


@cache
def _tls_context(scheme: str) -> ssl.SSLContext:
    """Loading the certificates is slow, so do it once, and not at all for plain HTTP."""
    if scheme == "https":
        return httpx.create_ssl_context()
    return ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def _check_parameters(parameters: Json) -> None:
    config = dig(parameters, "generationConfig")
    if reserved := _RESERVED & {*parameters, *(config if isinstance(config, dict) else ())}:
        raise AxyError(
            f"`parameters` may not set {', '.join(sorted(reserved))}: axy records what it sends, "
            "from `model`, `max_tokens`, `temperature_support` and the policy's temperature"
        )


def _merged(base: Json, extra: Json) -> Json:
    merged = base | extra
    for key in base.keys() & extra.keys():
        if isinstance(base[key], dict) and isinstance(extra[key], dict):
            merged[key] = _merged(base[key], extra[key])
        elif isinstance(base[key], list) and isinstance(extra[key], list):
            merged[key] = base[key] + extra[key]
    return merged
