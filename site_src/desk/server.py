"""The desk's web server on a loopback port, and the guards that keep other web pages out."""

import hmac
import logging
import secrets
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from typing import Any

from flask import Blueprint, Flask, Response, render_template, request
from flask.typing import ResponseReturnValue
from jinja2 import StrictUndefined
from werkzeug.exceptions import HTTPException, SecurityError
from werkzeug.serving import BaseWSGIServer, make_server

from scorer.errors import AxyError
from scorer.magazine import limits, yaml_files
from scorer.magazine.paths import TEMPLATES
from scorer.magazine.records import REFUSALS
from scorer.magazine.text import localized
from scorer.progress import notice
from scorer.rounding import half_up
from site_src.desk import graded_page, grading_page, pasting
from site_src.desk.grading import NOTE_CHARACTERS
from site_src.desk.workspace import Refused, Workspace
from site_src.formatting import FACT_SIGNS
from site_src.markdown import render_answer

HOST = "127.0.0.1"
# A character takes at most four bytes, and a form sends each byte as three.
REQUEST_BYTES = 12 * limits.ANSWER_CHARACTERS + limits.MB
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    # With `no-referrer` a browser would send a form's Origin as null.
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_ASSETS = ("static", "own_assets.static")
_HTTP_PROBLEMS = {404: "not_found", 413: "too_long"}


@contextmanager
def listening(workspace: Workspace, port: int) -> Iterator[tuple[BaseWSGIServer, str]]:
    """A server that is ready to serve, and its address with a new token."""
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        raise AxyError(f"Cannot use port {port}: {error.strerror}. Pass another --port.") from None
    logging.getLogger("werkzeug").setLevel(logging.WARNING)  # Its request log would hold the token.
    token = secrets.token_hex(16)
    app = create_app(workspace, token)
    with listener, make_server(HOST, port, app, threaded=True, fd=listener.fileno()) as server:
        yield server, f"http://{HOST}:{listener.getsockname()[1]}/?token={token}"


def create_app(workspace: Workspace, token: str) -> Flask:
    app = Flask(
        __name__, template_folder=TEMPLATES / "desk", static_folder=TEMPLATES / "static/assets"
    )
    app.config.update(
        TRUSTED_HOSTS=["127.0.0.1", "localhost"],
        MAX_CONTENT_LENGTH=REQUEST_BYTES,
        MAX_FORM_MEMORY_SIZE=REQUEST_BYTES,
    )
    app.jinja_options = {"undefined": StrictUndefined, "trim_blocks": True, "lstrip_blocks": True}
    app.register_blueprint(
        Blueprint("own_assets", __name__, TEMPLATES / "desk/assets", static_url_path="/desk")
    )
    app.register_blueprint(grading_page.blueprint(workspace))
    app.register_blueprint(graded_page.blueprint(workspace))
    app.register_blueprint(pasting.blueprint(workspace))
    _guard(app, token)
    _explain_failures(app, workspace)

    @app.context_processor
    def shared() -> dict[str, Any]:
        return {
            "language": workspace.language,
            "words": words(workspace.language),
            "local": partial(localized, language=workspace.language),
            "signs": FACT_SIGNS,
            "half_up": half_up,
            "markdown": render_answer,
            "judge": workspace.judge,
            "sample_only": workspace.sample_only,
            "refusals": REFUSALS,
            "note_characters": NOTE_CHARACTERS,
        }

    return app


def _guard(app: Flask, token: str) -> None:
    """The token travels in addresses, as a cookie would reach every other port of this host."""

    @app.before_request
    def admit() -> None:
        own_origin = f"http://{request.host}"  # Raises for a host that is not trusted.
        if request.headers.get("Origin", own_origin) != own_origin:
            raise Refused("forbidden", 403)
        given = request.args.get("token", "").encode(errors="replace")
        if request.endpoint not in _ASSETS and not hmac.compare_digest(given, token.encode()):
            raise Refused("forbidden", 403)

    @app.url_defaults
    def add_token(endpoint: str, values: dict[str, Any]) -> None:
        if endpoint not in _ASSETS:
            values["token"] = token

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(HEADERS)
        response.headers.setdefault("Cache-Control", "no-store")
        return response


def _explain_failures(app: Flask, workspace: Workspace) -> None:
    """Files are named after models, so no message that holds a path reaches the browser."""

    def explain(key: str, status: int, detail: str = "") -> ResponseReturnValue:
        message = words(workspace.language)["problems"][key].format(detail=detail)
        if request.path.startswith("/api/"):
            return {"problem": key, "message": message}, status
        if status == 403 or request.endpoint in _ASSETS:  # A page's links would hold the token.
            return Response(message, status, mimetype="text/plain")
        pasted = request.form.get("text") if status == 503 else None
        return render_template("problem.html", page="", message=message, pasted=pasted), status

    @app.errorhandler(Refused)
    def refused(error: Refused) -> ResponseReturnValue:
        return explain(error.key, error.status)

    @app.errorhandler(AxyError)
    def unreadable(error: AxyError) -> ResponseReturnValue:
        notice(f"Error: {error}")
        return explain("unreadable", 503)

    @app.errorhandler(OSError)
    def not_saved(error: OSError) -> ResponseReturnValue:
        return explain("not_saved", 503, error.strerror or "")

    @app.errorhandler(HTTPException)
    def turned_down(error: HTTPException) -> ResponseReturnValue:
        if isinstance(error, SecurityError):
            return explain("forbidden", 403)
        status = error.code or 500
        return explain(_HTTP_PROBLEMS.get(status, "bad_request"), status)


@cache
def words(language: str) -> dict[str, Any]:
    """The desk's own strings, and the site's translations of the stock anchors."""
    own, site = (
        yaml_files.read(TEMPLATES / name, f"templates/{name}").data
        for name in (f"desk/{language}.yaml", f"strings/{language}/methodology.yaml")
    )
    return own | {"anchor_translations": site["anchor_translations"]}
