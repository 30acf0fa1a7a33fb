"""A server for this machine alone. It hands out a site from memory, so no path that it is asked for meets the disk."""

import sys
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from mimetypes import MimeTypes
from urllib.parse import unquote

from probwork.frontends.web.packing import Files, fingerprint

_HOST = "127.0.0.1"
# Python's own table, since that of Windows may call a script plain text.
_TYPES = MimeTypes()
# A worker does not inherit the policy that its page states, and can get one only from a header.
_WORKER_POLICY = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'"


class SiteServer(ThreadingHTTPServer):
    # On Windows, this would let two servers share a port.
    allow_reuse_address = sys.platform != "win32"
    request_queue_size = 64

    def __init__(self, site: Files, port: int = 0) -> None:
        super().__init__((_HOST, port), _Handler)
        self.site = site
        self.url = f"http://{_HOST}:{self.server_port}/"

    def handle_error(self, request: object, client_address: object) -> None:
        """A browser hangs up whenever it no longer wants a file."""
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)  # type: ignore[arg-type]


class _Handler(BaseHTTPRequestHandler):
    server: SiteServer

    def do_HEAD(self) -> None:
        self._begin_reply()

    def do_GET(self) -> None:
        self.wfile.write(self._begin_reply())

    def _begin_reply(self) -> bytes:
        name = unquote(self.path.partition("?")[0]).removeprefix("/") or "index.html"
        # Another site could otherwise read this one, by pointing a name of its own at this machine.
        is_local = self.headers.get("Host", "").partition(":")[0] in (_HOST, "localhost")
        if not is_local or name not in self.server.site:
            self.send_error(HTTPStatus.NOT_FOUND)
            return b""
        contents = self.server.site[name]
        tag = f'"{fingerprint(contents)}"'
        is_known = self.headers.get("If-None-Match") == tag
        self.send_response(HTTPStatus.NOT_MODIFIED if is_known else HTTPStatus.OK)
        self.send_header("ETag", tag)
        self.send_header("Cache-Control", "no-cache")
        self.send_header("Content-Type", _TYPES.guess_type(name)[0] or "application/octet-stream")
        self.send_header("Content-Length", str(len(contents)))
        self.send_header("X-Content-Type-Options", "nosniff")
        if name.endswith(".js"):
            self.send_header("Content-Security-Policy", _WORKER_POLICY)
        self.end_headers()
        return b"" if is_known else contents

    def log_message(self, format: str, *arguments: object) -> None:
        """Keep no log."""
