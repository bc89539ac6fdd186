"""Serving a site on loopback, and building it again whenever the magazine changes."""

import tempfile
import threading
import time
from collections.abc import Callable
from functools import partial
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

from scorer.errors import AxyError
from scorer.magazine import episodes, paths
from scorer.magazine.folder import Magazine
from scorer.magazine.watching import stamps
from site_src.build import build

POLL_SECONDS = 0.3
_BUILD_ID, _SCRIPT = "/.axy/build", "/.axy/reload.js"
_RELOAD = f"""const shown = document.currentScript.dataset.build;
setInterval(async () => {{
  const reply = await fetch("{_BUILD_ID}").catch(() => null);
  if (reply?.ok && (await reply.text()) !== shown) location.reload();
}}, 700);
"""


class _PreviewServer(ThreadingHTTPServer):
    build_id = ""
    """Changes with every build."""


class _PreviewHandler(SimpleHTTPRequestHandler):
    server: _PreviewServer

    def do_GET(self) -> None:
        path = Path(self.translate_path(self.path))
        page = path / "index.html" if self.path.partition("?")[0].endswith("/") else path
        # A page elsewhere could otherwise read a draft, through a name that it points here.
        if urlsplit(f"//{self.headers['Host']}").hostname not in ("127.0.0.1", "localhost"):
            self.send_error(HTTPStatus.FORBIDDEN)
        elif self.path == _BUILD_ID:
            self._reply(HTTPStatus.OK, "text/plain", self.server.build_id.encode())
        elif self.path == _SCRIPT:
            self._reply(HTTPStatus.OK, "text/javascript", _RELOAD.encode())
        elif not page.exists():
            missing = Path(self.directory, "404.html").read_bytes()
            self._reply(HTTPStatus.NOT_FOUND, "text/html", missing)
        elif page.suffix == ".html" and page.is_file():
            self._reply(HTTPStatus.OK, "text/html", self._reloading(page.read_bytes()))
        else:
            super().do_GET()

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-store")
        super().end_headers()

    def log_message(self, format: str, *arguments: object) -> None:
        """The terminal is for builds and their mistakes."""

    def _reloading(self, page: bytes) -> bytes:
        own = b"script-src 'self'"
        script = f'<script src="{_SCRIPT}" data-build="{self.server.build_id}"></script></body>'
        return page.replace(own, own + b"; connect-src 'self'", 1).replace(
            b"</body>", script.encode()
        )

    def _reply(self, status: HTTPStatus, kind: str, body: bytes) -> None:
        self.send_response(status)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


def serve(
    root: Path, port: int, draft: bool, ready: Callable[[str], None], say: Callable[[str], None]
) -> None:
    """Runs until interrupted. The preview lies in a folder of its own, so public/ is untouched."""
    with tempfile.TemporaryDirectory(prefix="axy-preview-") as scratch:
        out = Path(scratch, "site")
        with _listen(port, out) as server:

            def rebuild() -> None:
                magazine = Magazine(root)
                built = build(magazine, out, draft or not episodes.manifests(magazine))
                server.build_id = str(time.time_ns())
                say(f"Built {built.pages:,} pages{', with the draft' if built.draft else ''}.")

            seen = stamps(root, *paths.SOURCES)
            rebuild()
            threading.Thread(target=server.serve_forever, daemon=True).start()
            ready(f"http://127.0.0.1:{server.server_port}/")
            while True:
                time.sleep(POLL_SECONDS)
                if (now := stamps(root, *paths.SOURCES)) != seen:
                    seen = now
                    try:
                        rebuild()
                    except (AxyError, OSError) as error:
                        say(f"Error: {error}\nThe last good build is still being served.")


def _listen(port: int, folder: Path) -> _PreviewServer:
    try:
        return _PreviewServer(("127.0.0.1", port), partial(_PreviewHandler, directory=folder))
    except OSError as error:
        raise AxyError(f"Port {port}: {error.strerror}. Name another with --port.") from None
