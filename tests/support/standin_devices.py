"""Devices on loopback, each with one real family's way of logging in. The pages are ours."""

import base64
import hashlib
import secrets
import socket
import threading
from collections import namedtuple
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import zip_longest
from urllib.parse import parse_qsl

Request = namedtuple("Request", "method path form cookies headers body")
Reply = namedtuple("Reply", "body status headers", defaults=(200, {}))

USER = "admin"
PASSWORD = "s3cr&t =pä55"
STATUS = "<title>Status</title><table><tr><td>Power<td>219 W<tr><td>Total<td>9876543.21 kWh</table>"
STATUS_FIELDS = {
    "power": {"label": "Power", "type": "int"},
    "total": {"label": "Total", "type": "float"},
}
FAULTS = ("busy", "reset", "cut", "garbled", "hang", "drip")


def md5(text):
    return hashlib.md5(text.encode()).hexdigest()


def modem_page(channels=32):
    """What the arris-sb8200 profile reads."""
    down = "".join(
        f"<tr><td>{n}<td>Locked<td>{n / 10 - 1:.1f} dBmV<td>{38 + n / 10:.1f} dB<td>{n * 123457}"
        for n in range(1, channels + 1)
    )
    up = "".join(f"<tr><td>{n}<td>SC-QAM<td>4{n}.0 dBmV" for n in range(1, 5))
    return (
        "<table><tr><td>Connectivity State<td>OK</table>"
        f"<table><tr><td>Channel ID<td>Lock<td>Power<td>SNR/MER<td>Uncorrectables{down}</table>"
        f"<table><tr><td>Channel ID<td>US Channel Type<td>Power{up}</table>"
    )


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        device = self.server.device
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        body = body.decode(errors="surrogateescape")
        pairs = (pair.partition("=") for pair in self.headers.get("Cookie", "").split("; "))
        cookies = {name: value for name, _, value in pairs if name}
        form = parse_qsl(body, keep_blank_values=True)
        request = Request(self.command, self.path, dict(form), cookies, self.headers, body)
        device.requests.append(request)
        try:
            self._respond(device, request, device.fault)
        except OSError:
            pass  # the gateway hangs up once it has its fields

    do_POST = do_PUT = do_PATCH = do_DELETE = do_GET

    def _respond(self, device, request, fault):
        if fault == "reset":
            self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, b"\1\0\0\0\0\0\0\0")
            self.connection.close()
        elif fault == "hang":
            self.connection.recv(1)
        elif fault == "drip":
            self.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n")
            while not device.closed.wait(0.02):
                self.wfile.write(b" ")
        elif fault == "cut":
            self.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Length: 5000\r\n\r\n<title>Sta")
        elif fault == "garbled":
            self.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n" + bytes(range(256)) * 4)
        else:
            reply = Reply("busy", 503) if fault == "busy" else device.answer(request)
            if isinstance(reply, str) and reply in FAULTS:  # once the request has been acted on
                return self._respond(device, request, reply)
            reply = reply if isinstance(reply, Reply) else Reply(reply)
            body = reply.body.encode() if isinstance(reply.body, str) else reply.body
            headers = {"Content-Type": "text/html", "Content-Length": len(body), **reply.headers}
            head = "".join(
                f"{name}: {value}\r\n" for name, value in headers.items() if value is not None
            )
            self.wfile.write(f"HTTP/1.0 {reply.status} X\r\n{head}\r\n".encode() + body)


class Device:
    """Serves `pages` by path to anyone. Set `fault` to one of FAULTS to make it misbehave."""

    def __init__(self, pages=None, tls=None):
        self.pages = pages or {"/": STATUS}
        self.requests = []
        self.fault = None
        self.closed = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.device = self
        self._server.handle_error = lambda *_: None
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.port = self._server.server_port
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.port}"

    def answer(self, request):
        return self.pages.get(request.path, Reply("no such page", 404))

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closed.set()
        self._server.shutdown()
        self._server.server_close()


class Guarded(Device):
    """Counts `attempts` at logging in, and keeps the open `sessions`."""

    def __init__(self, pages=None):
        super().__init__(pages)
        self.password = PASSWORD
        self.attempts = 0
        self.sessions = set()
        self.nonce = None

    def new_nonce(self):
        self.nonce = secrets.token_hex(5)
        return self.nonce

    def admit(self, correct, cookie, quotes="", then=None):
        self.attempts += 1
        if not correct:
            return self.login_page()
        session = quotes + secrets.token_hex(8) + quotes
        self.sessions.add(session)
        headers = {"Set-Cookie": f"{cookie}={session}; Path=/"}
        return Reply("", 302, {**headers, "Location": then}) if then else Reply("ok", 200, headers)

    def page_for(self, request, cookie):
        if request.cookies.get(cookie) in self.sessions:
            return Device.answer(self, request)
        return self.login_page()


class BasicDevice(Guarded):
    def answer(self, request):
        sent = request.headers.get("Authorization")
        self.attempts += bool(sent)
        if sent == "Basic " + base64.b64encode(f"{USER}:{self.password}".encode()).decode():
            return super().answer(request)
        return Reply("", 401, {"WWW-Authenticate": 'Basic realm="x"'})


class FormDevice(Guarded):
    """A form with a hidden token, whose action changes at each load, as on Netgear's CM2000."""

    action = "goform/Login"

    def login_page(self):
        return f"""<form name=search action=/search><input name=q></form>
            <form name=loginform action="{self.action}?id={self.new_nonce()}&amp;x=1" method=post>
            <input type=hidden name=token value="{self.nonce}+&amp;">
            <input name=loginName><input type=password name=loginPassword>
            <input type=submit></form>"""

    def answer(self, request):
        if request.method == "POST":
            form = {"token": f"{self.nonce}+&", "loginName": USER, "loginPassword": self.password}
            correct = request.path == f"/goform/Login?id={self.nonce}&x=1" and request.form == form
            return self.admit(correct, "session", then=next(iter(self.pages)))
        return self.page_for(request, "session")


class PostDevice(Guarded):
    """Takes a name and password at one path, with no form fetched first."""

    def __init__(self, pages, path):
        super().__init__(pages)
        self.path = path

    def login_page(self):
        return f"<form action='{self.path}'><input type=password name=password></form>"

    def answer(self, request):
        if (request.method, request.path) == ("POST", self.path):
            return self.admit(request.form == {"username": USER, "password": self.password}, "id")
        return self.page_for(request, "id")


class DigitalLoggers(Guarded):
    """An MD5 challenge, and a cookie in double quotes."""

    def login_page(self):
        return f"<form><input type=hidden name=Challenge value={self.new_nonce()}>"

    def answer(self, request):
        if request.path == "/login.tgi":
            digest = md5(f"{self.nonce}{USER}{self.password}{self.nonce}")
            return self.admit(request.form == {"Username": USER, "Password": digest}, "DLILPC", '"')
        return self.page_for(request, "DLILPC")


class NetgearSwitch(Guarded):
    """An interleaved salt, one session at a time, and a `hash` on every POST for data."""

    salted = True

    def login_page(self):
        return "<title>Redirect to Login</title>"

    def answer(self, request):
        if (request.method, request.path) == ("GET", "/login.cgi"):
            salt = f"<input type=hidden id='rand' value='{self.new_nonce()}' disabled>"
            return "<form><input name=password type=hidden>" + salt * self.salted
        if request.path == "/login.cgi":
            turns = zip_longest(self.password, self.nonce, fillvalue="")
            expected = md5("".join(map("".join, turns))) if self.salted else self.password
            return self.admit(request.form == {"password": expected} and not self.sessions, "SID")
        if (request.method, request.path) == ("POST", "/logout.cgi"):
            self.sessions.discard(request.cookies.get("SID"))
            return "bye"
        if request.method == "POST":
            info = self.pages["/switch_info.htm"]
            info = info if isinstance(info, str) else info.decode()
            if list(request.form) != ["hash"] or request.form["hash"] not in info:
                return Reply("bad hash", 400)
        return self.page_for(request, "SID")


class CookieSwitch(Guarded):
    """No login request: the client computes the cookie, and must name the menu as its referrer."""

    def answer(self, request):
        self.attempts += 1
        correct = request.cookies == {"admin": md5(USER + self.password)}
        if correct and request.headers.get("Referer") == self.url + "/menu.cgi":
            return super().answer(request)
        return "<form><input type=password name=password></form>"


class Heater(FormDevice):
    """Has a relay that a GET switches, and a limit in a form. `writes` are those carried out.

    Set `then` to a Reply or to one of FAULTS, for what follows a write in place of its answer.
    """

    def __init__(self, guards=()):
        """`guards` are the starts of the paths that need a login."""
        super().__init__({"/status": ""})
        self.guards = tuple(guards)
        self.relay, self.limit = "off", "100"
        self.writes = []
        self.then = None

    def answer(self, request):
        path, _, query = request.path.partition("?")
        if path == "/goform/Login":
            return super().answer(request)
        if path == "/" or (
            path.startswith(self.guards) and request.cookies.get("session") not in self.sessions
        ):
            return self.login_page()
        if path == "/status":
            return f"<p id=relay>{self.relay}<p id=limit>{self.limit} W<p id=token>t0ken"
        if (request.method, path) == ("GET", "/power.htm"):
            return f"""<form id=f method=post><input type=hidden name=token value=t0ken>
                <input name=limit value={self.limit}><input type=password name=key value=wifi-key>
                </form>"""
        if path == "/relay":
            self.relay = dict(parse_qsl(query)).get("to", self.relay)
        elif path == "/power.htm":
            self.limit = request.form["limit"]
        elif path != "/reboot.cgi":
            return Reply("no such page", 404)
        self.writes.append(request)
        return "<p>OK" if self.then is None else self.then


HEATER = {
    "pages": [
        {
            "path": "/status",
            "fields": {"relay": "#relay", "limit": {"css": "#limit", "type": "float"}},
        }
    ],
    "actions": {
        "reboot": {"type": "button", "requests": [{"path": "/reboot.cgi", "method": "POST"}]},
        "relay": {
            "type": "switch",
            "state": "relay",
            "values": {"ON": "on", "OFF": "off"},
            "requests": [{"path": "/relay?to=${value}"}],
        },
        "limit": {
            "type": "number",
            "min": -10,
            "max": 800,
            "step": 0.1,
            "state": "limit",
            "requests": [{"path": "/power.htm", "form": "#f", "data": {"limit": "${value}"}}],
        },
    },
}
HEATER_LOGIN = {
    "auth": [USER, PASSWORD],
    "login": [
        {
            "path": "/",
            "form": "[name=loginform]",
            "data": {"loginName": "${user}", "loginPassword": "${password}"},
        }
    ],
    "login_page": "input[name=loginPassword]",
}
