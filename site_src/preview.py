"""Serving a site on loopback, and building it again whenever the magazine changes."""

import tempfile
import threading
import time
from collections.abc import Callable
from functools import partial
from html import escape
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

from scorer.errors import AxyError
from scorer.magazine import episodes, paths
from scorer.magazine.folder import Magazine
from scorer.magazine.watching import Stamps, stamps
from site_src.build import SiteBuild

POLL_SECONDS = 0.3
_BUILD_ID, _SCRIPT, _STYLE = "/.axy/build", "/.axy/reload.js", "/.axy/error.css"
_RELOAD = f"""const shown = document.currentScript.dataset.build;
setInterval(async () => {{
  const reply = await fetch("{_BUILD_ID}").catch(() => null);
  if (reply?.ok && (await reply.text()) !== shown) location.reload();
}}, 700);
"""
_ERROR_CSS = """#build-error {
  position: fixed; inset: 0 0 auto; z-index: 9; max-height: 50vh; margin: 0; padding: 1rem;
  overflow: auto; background: #ffe066; color: #000; font: 1rem/1.6 sans-serif;
  white-space: pre-wrap;
}
"""
_NO_SITE = b"<!doctype html><title>axy</title><body></body>"


class _PreviewServer(ThreadingHTTPServer):
    build_id = ""
    """Changes with every attempt at a build."""
    error = ""
    """Why the last attempt failed. Every page shows it."""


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
        elif self.path == _STYLE:
            self._reply(HTTPStatus.OK, "text/css", _ERROR_CSS.encode())
        elif not page.exists():
            missing = Path(self.directory, "404.html")
            content = missing.read_bytes() if missing.exists() else _NO_SITE
            self._reply(HTTPStatus.NOT_FOUND, "text/html", self._reloading(content))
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
        """The page with a script that reloads it after a build, and any error of that build."""
        added = f'<script src="{_SCRIPT}" data-build="{self.server.build_id}"></script>'
        if error := escape(self.server.error):
            added += f'<link rel="stylesheet" href="{_STYLE}">'
            added += f'<pre id="build-error" role="alert" lang="en">{error}</pre>'
        page = page.replace(b"default-src 'none'", b"default-src 'self'", 1)
        page = page.replace(b"style-src 'sha256", b"style-src 'self' 'sha256", 1)
        return page.replace(b"</body>", f"{added}</body>".encode(errors="replace"))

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
            address = f"http://127.0.0.1:{server.server_port}/"
            last: SiteBuild | None = None
            shown: Stamps = {}  # The files as of the last good build.

            def rebuild(now: Stamps) -> None:
                nonlocal last, shown
                edited = {name for name, stamp in now.items() if shown.get(name) != stamp}
                try:
                    if last and now.keys() == shown.keys() and last.rewrite_articles(edited, out):
                        say("Built the article again.")
                    else:
                        magazine = Magazine(root)
                        site = SiteBuild(
                            magazine, draft or not episodes.manifests(magazine), address
                        )
                        built, last = site.write(out), site
                        say(f"Built {built.pages:,} pages{', with the draft' * built.draft}.")
                    server.error, shown = "", now
                except (AxyError, OSError) as error:
                    kept = " This is the last good build." if out.exists() else ""
                    server.error = f"Error: {error}\nMend it and save, and the page reloads.{kept}"
                    say(server.error)
                server.build_id = str(time.time_ns())

            rebuild(seen := stamps(root, *paths.SOURCES))
            threading.Thread(target=server.serve_forever, daemon=True).start()
            ready(address)
            while True:
                time.sleep(POLL_SECONDS)
                if (now := stamps(root, *paths.SOURCES)) != seen:
                    rebuild(seen := now)


def _listen(port: int, folder: Path) -> _PreviewServer:
    try:
        return _PreviewServer(("127.0.0.1", port), partial(_PreviewHandler, directory=folder))
    except OSError as error:
        raise AxyError(f"Port {port}: {error.strerror}. Name another with --port.") from None
