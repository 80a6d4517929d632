"""`htmlparse pick` as a process, and whom its server answers."""

import json
import re
import signal
import socket
import threading
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from cli_support import Watched, htmlparse, start
from htmlparse_cli.pick._server import Server
from pick_support import Session
from standin_devices import STATUS, modem_page


def ask(url, body=None, **headers):
    """As the page would. A header that is None is left out."""
    parts = urlsplit(url)
    own = {"Origin": f"http://{parts.netloc}"} if body is not None else {}
    sent = {name: value for name, value in (own | headers).items() if value is not None}
    connection = HTTPConnection(parts.netloc, timeout=60)
    connection.request("GET" if body is None else "POST", parts.path, body, sent)
    with connection.getresponse() as reply:
        return reply.status, reply.read().decode(), reply.headers


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "page.html").write_text(STATUS)
    with Server(0, Session("page.html").routes) as started:
        threading.Thread(target=started.serve_forever, args=[0.01], daemon=True).start()
        yield started
        started.shutdown()


def test_it_listens_on_loopback_and_serves_all_that_its_page_needs(server):
    assert server.socket.getsockname()[0] == "127.0.0.1"
    wanted, seen = ["", "frame.html"], set()
    for name in wanted:
        status, text, headers = ask(server.url + name)
        assert status == 200 and "default-src 'none'" in headers["Content-Security-Policy"]
        new = set(re.findall(r'(?:src=|href=|from )"(?!data:)(?:\./)?([^"]+)"', text)) - seen
        seen |= new
        wanted += new
    assert {"main.js", "replica.js", "base.css"} <= seen


@pytest.mark.parametrize(
    "headers",
    [{"Host": "rebound.example"}, {"Origin": "http://other.example"}, {"Origin": "null"}],
)
def test_another_site_gets_nothing(server, headers):
    assert ask(server.url + "api/state", **headers)[0] == 403
    assert ask(server.url + "api/draft", "{}", **headers)[0] == 403
    assert json.loads(ask(server.url + "api/state")[1])["fields"] == []


def test_it_needs_the_token_and_a_change_needs_an_origin(server):
    root = server.url.removesuffix(server.token + "/")
    assert {ask(root + it)[0] for it in ("", "api/state", "x" * 32 + "/", "main.js")} == {403}
    assert ask(server.url + "api/draft", "{}", Origin=None)[0] == 403
    assert {ask(server.url + it)[0] for it in ("api/draft", "../_server.py", "page.html")} == {404}
    assert ask(server.url + "api/draft", "{}")[0] == 200


@pytest.mark.parametrize(
    "name, body, status",
    [
        ("pick", "[]", 400),
        ("pick", "{", 400),
        ("pick", '{"spot": "0", "version": 1}', 422),
        ("pick", '{"spot": 0, "version": -1}', 422),
        ("edit", '{"kind": "field", "name": "none"}', 422),
        ("board", '{"name": "../page.html"}', 422),
        ("ready", '{"name": "../page"}', 422),
        ("read", '{"path": "/"}', 422),
        ("undo", "{}", 422),
        ("save", "{}", 422),
    ],
)
def test_a_wrong_request_gets_a_sentence(server, name, body, status):
    reply = ask(f"{server.url}api/{name}", body)
    assert reply[0] == status and json.loads(reply[1])["problem"]


def test_work_that_was_not_saved_is_printed_at_the_end(tmp_path):
    (tmp_path / "modem.html").write_text(modem_page(3))
    with Watched(start("pick", "modem.html", "--no-browser", cwd=tmp_path)) as pick:
        pick.wait_for("Ctrl+C")
        url = re.search(r"http://\S+", pick.out)[0]
        assert ask(url + "api/ready", '{"name": "arris-sb8200"}')[0] == 200
        pick.stop(signal.SIGTERM)
    assert pick.err.startswith("The ready profile arris-sb8200 reads this page")
    assert "modem.json was not saved" in pick.err
    assert "downstream" in json.dumps(json.loads(pick.out[pick.out.index("{") :]))
    assert not (tmp_path / "modem.json").exists()


def test_a_port_that_is_taken_is_named(tmp_path):
    (tmp_path / "page.html").write_text(STATUS)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = htmlparse("pick", "page.html", "--port", port, "--no-browser", cwd=tmp_path)
    assert f"cannot listen on port {port}" in result.refusal
