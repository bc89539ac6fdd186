"""A loopback server that speaks the three dialects and enforces their documented request rules."""

import json
import re
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.vendor_rules import broken_rule

BASE_PATHS = {"openai": "/v1", "anthropic": "/v1", "gemini": "/v1beta"}
VERTEX_PATH = "/v1/projects/p/locations/global"


@dataclass
class Raw:
    """A reply as it goes over the wire. The body is JSON data, bytes, or an iterator of chunks."""

    status: int
    body: object = b""
    headers: dict = field(default_factory=dict)


HANG_UP = Raw(0)


@dataclass
class Call:
    path: str
    headers: dict
    body: dict

    @property
    def dialect(self):
        if self.path.endswith(":generateContent"):
            return "gemini"
        return "openai" if self.path.endswith("/chat/completions") else "anthropic"

    @property
    def text(self):
        """The whole prompt, the system's part first."""
        parts = ("system", "systemInstruction", "messages", "contents")
        return "\n".join(_texts([self.body.get(part) for part in parts]))

    @property
    def tokens(self):
        """A token a word, but at least 100."""
        return max(100, len(re.findall(r"\w+", self.text)))

    @property
    def schema(self):
        body = self.body
        return (
            body.get("response_format", {}).get("json_schema", {}).get("schema")
            or body.get("output_config", {}).get("format", {}).get("schema")
            or body.get("generationConfig", {}).get("responseJsonSchema")
        )


def _texts(node):
    if isinstance(node, str):
        yield node
    elif isinstance(node, list):
        for item in node:
            yield from _texts(item)
    elif isinstance(node, dict):
        yield from _texts([node.get(key) for key in ("content", "parts", "text")])


def answers_in(call):
    """The answer that a judge is shown, or the two that it compares."""
    return re.findall(r"^<answer[^>\n]*>\n(.*?)\n</answer", call.text, re.DOTALL | re.MULTILINE)


def verdict(call, level=None, refusal="none", quote="", facts=()):
    """A verdict that fits the call's schema. `level` is a number or a dict; else the top."""
    data = {}
    for axis, schema in call.schema["properties"].items():
        if axis == "refusal":
            data[axis] = refusal
        elif axis == "facts":
            data[axis] = [{"fact": n, "quote": quote, "mark": m} for n, m in enumerate(facts, 1)]
        else:
            top = schema["properties"]["level"]["enum"][-1]
            wanted = level.get(axis, top) if isinstance(level, dict) else level or top
            data[axis] = {"reason": f"{axis} 근거", "quote": quote, "level": min(wanted, top)}
    return data


def preference(winner):
    return {"reason": "비교 근거", "winner": winner}


def agreeable(call):
    if not call.schema:
        return "시험용 서버의 답입니다."
    return preference("tie") if "winner" in call.schema["properties"] else verdict(call)


def completion(call, text, finish="stop", reasoning=None):
    """A 200 in the call's dialect, with 20 tokens out. `finish` is stop, length or blocked."""
    read = call.tokens
    end = ("stop", "length", "blocked").index(finish)
    if call.dialect == "openai":
        message = {"role": "assistant", "content": text, "reasoning": reasoning}
        reason = ("stop", "length", "content_filter")[end]
        body = {"model": "served-1", "choices": [{"message": message, "finish_reason": reason}]}
        return Raw(200, body | {"usage": {"prompt_tokens": read, "completion_tokens": 20}})
    if call.dialect == "anthropic":
        blocks = [{"type": "thinking", "thinking": reasoning}] * bool(reasoning)
        blocks += [{"type": "text", "text": text}] * bool(text)
        reason = ("end_turn", "max_tokens", "refusal")[end]
        body = {"model": "served-1", "content": blocks, "stop_reason": reason}
        return Raw(200, body | {"usage": {"input_tokens": read, "output_tokens": 20}})
    parts = [{"text": reasoning, "thought": True}] * bool(reasoning) + [{"text": text}] * bool(text)
    candidate = {"content": {"parts": parts}, "finishReason": ("STOP", "MAX_TOKENS", "SAFETY")[end]}
    usage = {"promptTokenCount": read, "candidatesTokenCount": 20}
    return Raw(200, {"modelVersion": "served-1", "candidates": [candidate], "usageMetadata": usage})


class Vendor(ThreadingHTTPServer):
    """`script(call)` returns text, a dict to be sent as JSON text, or a `Raw` reply.

    `listing` is what GET /models gives: entries from `vendor_quirks.listed`.
    """

    request_queue_size = 256

    def __init__(self, script=agreeable, key=None, listing=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script, self.key, self.listing = script, key, listing
        self.calls, self.broken_rules, self.script_errors = [], [], []
        self.in_flight = self.most_in_flight = 0
        self.lock = threading.Lock()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
        if self.script_errors:
            raise self.script_errors[0]
        assert not self.broken_rules

    def connection(self, kind="openai", **keys):
        """The keys of a model's file or a judge's entry that reach this server."""
        path = VERTEX_PATH if keys.get("vendor") == "vertex" else BASE_PATHS[kind]
        address = f"http://127.0.0.1:{self.server_port}{path}"
        return {"kind": kind, "model": "mock-1", "base_url": address} | keys

    def handle_error(self, request, client_address):
        """Clients are killed on purpose."""

    def answer(self, call):
        with self.lock:
            self.calls.append(call)
            self.in_flight += 1
            self.most_in_flight = max(self.most_in_flight, self.in_flight)
        try:
            if rule := broken_rule(call, self.key):
                self.broken_rules.append(rule)
                return Raw(400, {"error": {"message": rule}})
            reply = self.script(call)
        except Exception as error:
            self.script_errors.append(error)
            return Raw(400)
        finally:
            with self.lock:
                self.in_flight -= 1
        if isinstance(reply, dict):
            reply = json.dumps(reply, ensure_ascii=False)
        return reply if isinstance(reply, Raw) else completion(call, reply)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        listing = self.server.listing
        found = listing is not None and self.path == "/v1/models"
        self._send(Raw(200, {"data": listing}) if found else Raw(404))

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        self._send(self.server.answer(Call(self.path, headers, body)))

    def _send(self, reply):
        if reply is HANG_UP:
            self.close_connection = True
            return
        self.send_response(reply.status)
        for name, value in reply.headers.items():
            self.send_header(name, value)
        content = reply.body
        if isinstance(content, dict | list):
            content = json.dumps(content).encode()
        if isinstance(content, bytes):
            self.send_header("content-length", str(len(content)))
            content = [content]
        else:
            self.send_header("connection", "close")
        self.end_headers()
        with suppress(ConnectionError):
            for chunk in content:
                self.wfile.write(chunk)

    def log_message(self, *_):
        pass
