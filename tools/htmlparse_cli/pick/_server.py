"""Serve pick's own page on loopback, and answer no other.

Every address starts with a token that only the terminal shows. The Host header stops a site that
points its own name at 127.0.0.1, and Origin one that has learnt the token.
"""

import json
import secrets
import sys
from collections.abc import Callable, Mapping
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from socketserver import ThreadingTCPServer
from typing import Any

from ._refusals import REFUSALS, kind_of

_LOOPBACK = "127.0.0.1"
_STATIC = {path.name: path for path in Path(__file__).with_name("static").iterdir()}
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_LARGEST_REQUEST = 1 << 20
_NOTHING = "default-src 'none'; base-uri 'none'; form-action 'none'; "
_OWN_POLICY = _NOTHING + (
    "script-src 'self'; style-src 'self'; connect-src 'self'; frame-src 'self'; img-src data:;"
    " frame-ancestors 'none'"
)
_FRAME_POLICY = _NOTHING + "style-src 'unsafe-inline'; img-src data:; frame-ancestors 'self'"

Routes = Mapping[tuple[str, str], Callable[[dict[str, Any]], Any]]  # by method and name


class Server(ThreadingTCPServer):
    daemon_threads = True
    allow_reuse_address = sys.platform != "win32"  # where it would let another program share it

    def __init__(self, port: int, routes: Routes) -> None:
        super().__init__((_LOOPBACK, port), _Handler)
        self.routes = routes
        self.token = secrets.token_urlsafe(24)
        port = self.server_address[1]
        self.hosts = (f"{_LOOPBACK}:{port}", f"localhost:{port}")
        self.url = f"http://{self.hosts[0]}/{self.token}/"

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exc_info()[1], ConnectionError):  # as on a reload
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    server: Server
    timeout = 30

    def do_GET(self) -> None:
        path, _, query = self.path.partition("?")
        token, slash, name = path[1:].partition("/")
        if not slash or not self._is_own(token):
            self._send(HTTPStatus.FORBIDDEN, b"Open the address that htmlparse pick printed.\n")
        elif route := self.server.routes.get((self.command, name.removeprefix("api/"))):
            self._call(route)
        elif self.command == "GET" and (file := _STATIC.get(name or "index.html")):
            body = file.read_bytes()
            if query == "quirks":  # as a browser lays out a page with no doctype
                body = body.removeprefix(b"<!doctype html>")
            policy = _FRAME_POLICY if name == "frame.html" else _OWN_POLICY
            self._send(HTTPStatus.OK, body, _TYPES.get(file.suffix, "text/plain"), policy)
        else:
            self._problem(HTTPStatus.NOT_FOUND, "there is no such page")

    do_POST = do_GET

    def log_message(self, format: str, *args: Any) -> None:
        """Every line would hold the token."""

    def _is_own(self, token: str) -> bool:
        host, origin = self.headers["Host"], self.headers["Origin"]
        return (
            secrets.compare_digest(token.encode(), self.server.token.encode())
            and host in self.server.hosts
            and (origin == f"http://{host}" or origin is None and self.command == "GET")
        )

    def _call(self, route: Callable[[dict[str, Any]], Any]) -> None:
        body = self._body() if self.command == "POST" else {}
        if body is None:
            return self._problem(HTTPStatus.BAD_REQUEST, "send a JSON object of up to 1 MB")
        try:
            answer = route(body)
        except REFUSALS as error:
            return self._problem(HTTPStatus.UNPROCESSABLE_ENTITY, str(error), kind_of(error))
        except Exception:
            self._problem(HTTPStatus.INTERNAL_SERVER_ERROR, "A fault in pick: see the terminal.")
            raise
        self._send(HTTPStatus.OK, json.dumps(answer).encode(), "application/json")

    def _body(self) -> dict[str, Any] | None:
        try:
            size = int(self.headers.get("Content-Length", ""))
            body = json.loads(self.rfile.read(size)) if 0 < size <= _LARGEST_REQUEST else None
        except (ValueError, RecursionError):
            return None
        return body if isinstance(body, dict) else None

    def _problem(self, status: HTTPStatus, sentence: str, kind: str = "refused") -> None:
        body = json.dumps({"problem": sentence, "kind": kind})
        self._send(status, body.encode(), "application/json")

    def _send(
        self, status: HTTPStatus, body: bytes, kind: str = "text/plain", policy: str = _OWN_POLICY
    ) -> None:
        self.send_response(status)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Content-Security-Policy", policy)
        self.send_header("Cache-Control", "no-store")
        self.send_header("Cross-Origin-Resource-Policy", "same-origin")
        self.send_header("Referrer-Policy", "same-origin")
        self.send_header("X-Content-Type-Options", "nosniff")
        self.end_headers()
        self.wfile.write(body)
