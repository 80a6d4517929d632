"""Make HAR files, and a device on loopback that answers as one of them did."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

ORIGIN = "http://192.0.2.5"
FORM = "application/x-www-form-urlencoded"


def entry(path, text="", *, kind="text/html", status=200, post=None, sent=None, got=None, **more):
    """`sent` and `got` are headers; `more` is `method`, or members of the reply's content."""
    if not isinstance(text, str | None):
        text, kind = json.dumps(text), "application/json"
    request = {
        "method": more.pop("method", "GET" if post is None else "POST"),
        "url": path if "://" in path else ORIGIN + path,
        "headers": _listed(sent or {}),
    }
    if isinstance(post, str):
        request["postData"] = {"mimeType": "text/xml" if post[:1] == "<" else FORM, "text": post}
    elif post is not None:
        request["postData"] = {"mimeType": "application/json", "text": json.dumps(post)}
    content = {"mimeType": kind, "size": -1} | ({} if text is None else {"text": text}) | more
    headers = _listed({"Content-Type": kind} | (got or {}))
    return {
        "request": request,
        "response": {"status": status, "headers": headers, "content": content},
    }


def _listed(headers):
    return [{"name": name, "value": value} for name, value in headers.items()]


def save(folder, *entries, creator="Firefox", encoding="utf-8", name="device.har"):
    log = {"version": "1.2", "creator": {"name": creator}, "entries": entries}
    path = folder / name
    path.write_text(json.dumps({"log": log}, ensure_ascii=False), encoding=encoding)
    return path


@contextmanager
def serving(answer):
    """`answer(method, target, headers, body)` gives a status, headers and text. Yields the URL."""

    class Handler(BaseHTTPRequestHandler):
        def respond(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
            status, headers, text = answer(self.command, self.path, self.headers, body)
            self.send_response(status)
            for name, value in (headers | {"Content-Length": len(text.encode())}).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(text.encode())

        do_GET = do_POST = respond

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
