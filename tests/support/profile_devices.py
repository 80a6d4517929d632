"""Stand-ins for the logins of the ready profiles, written from public clients' descriptions."""

import base64
import hashlib
import hmac
import re
from itertools import zip_longest
from urllib.parse import parse_qsl

from standin_devices import (
    USER,
    BasicDevice,
    Device,
    FormDevice,
    Guarded,
    NetgearSwitch,
    Reply,
    md5,
)


def _query(request):
    return dict(parse_qsl(request.path.partition("?")[2]))


class Genie(Guarded):
    """Netgear's CM1100: an unquoted token, and a script that sends strangers to the login."""

    def login_page(self):
        return "<script>top.location.href = '/GenieLogin.asp';</script>"

    def answer(self, request):
        if request.path == "/GenieLogin.asp":
            token = f"<input type=hidden name=webToken value={self.new_nonce()} />"
            return "<form><input type=password name=loginPassword>" + token
        if request.path == "/goform/GenieLogin":
            form = {"loginUsername": USER, "loginPassword": self.password, "login": "1"}
            return self.admit(request.form == {**form, "webToken": self.nonce}, "SessionID")
        return self.page_for(request, "SessionID")


class NetgearForm(FormDevice):
    """The CM2000, with forms other than its login."""

    def answer(self, request):
        if request.path.startswith("/goform/Login"):
            return super().answer(request)
        return self.page_for(request, "session")


class CookieWithBasic(BasicDevice):
    """Netgear's CM1200: the 401 sets a cookie, which must come back with the password."""

    def answer(self, request):
        if request.cookies.get("XSRF_TOKEN") == "17":
            return super().answer(request)
        headers = {"WWW-Authenticate": 'Basic realm="x"', "Set-Cookie": "XSRF_TOKEN=17; Path=/"}
        return Reply("", 401, headers)


class TokenInQuery(Guarded):
    """The SB8200: the password goes in the query, and so does the token that it earns."""

    def login_page(self):
        return "<form><input type=password id=password></form>"

    def answer(self, request):
        path, _, query = request.path.partition("?")
        if query.startswith("login_"):
            secret = base64.b64encode(f"{USER}:{self.password}".encode()).decode()
            sent = query, request.headers.get("Authorization")
            reply = self.admit(sent == (f"login_{secret}", f"Basic {secret}"), "sessionId")
            return reply._replace(body=self.new_nonce()) if isinstance(reply, Reply) else reply
        if query != f"ct_{self.nonce}":
            return self.login_page()
        return self.page_for(request._replace(path=path), "sessionId")


class HitronGuest(Guarded):
    """Its home page logs in by itself, as a guest."""

    def login_page(self):
        return '<script>$.post("goform/home", {user: "nologin", pws: "nologin"})</script>'

    def answer(self, request):
        if request.path == "/goform/home":
            return self.admit(request.form == {"user": "nologin", "pws": "nologin"}, "userid")
        return self.page_for(request, "userid")


class NetgearWithHash(NetgearSwitch):
    """Takes any POST that has the `hash` of one of its pages."""

    def answer(self, request):
        if request.path == "/login.cgi":
            return super().answer(request)
        if request.path == "/logout.cgi":
            return super().answer(request._replace(method="POST"))
        if request.method == "POST" and request.form.get("hash") != "4711":
            return Reply("bad hash", 400)
        return self.page_for(request, "SID")


class Gambit(Guarded):
    """Netgear's GS316EP: a token that goes in a cookie and in every query or form."""

    def login_page(self):
        return '<script>top.location.href = "/wmi/login";</script>'

    def answer(self, request):
        if request.path == "/":
            return f"<input type=hidden id=rand value={self.new_nonce()} disabled>"
        if request.path == "/homepage.html":
            self.attempts += 1
            salted = "".join(map("".join, zip_longest(self.password, self.nonce, fillvalue="")))
            if request.form != {"LoginPassword": md5(salted)}:
                return self.login_page()
            self.sessions.add("t0ken")
            return "<form><input type=hidden name=Gambit value=t0ken></form>"
        if {**_query(request), **request.form}.get("Gambit") != "t0ken":
            return self.login_page()
        if "logout" in request.path:
            self.sessions.clear()
        return self.page_for(request._replace(path=request.path.partition("?")[0]), "gambitCookie")


class NetgearJgs(Guarded):
    def login_page(self):
        return "<script>parent.location.href='/login.htm';</script>"

    def answer(self, request):
        if request.path != "/login.htm":
            return self.page_for(request, "SID")
        once = self.password + "\0"
        padded = (once * (2048 // len(once))).ljust(2048, "\0")
        digest = hmac.new(b"YOU_CAN_NOT_PASS", padded.encode(), "md5").hexdigest()
        return self.admit(request.body == f"submitId=pwdLogin&password={digest}&submitEnd=", "SID")


class EasySmart(Guarded):
    """TP-Link: the session goes by the client's address, and a login answers with its own page."""

    code = 0

    def login_page(self, code=None):
        return f"<script>var logonInfo = new Array(\n{code or self.code},\n0,0);</script>"

    def answer(self, request):
        if request.path == "/logon.cgi":
            self.attempts += 1
            form = {"username": USER, "password": self.password, "cpassword": "", "logon": "Login"}
            if request.form != form:
                return self.login_page(1)
            self.sessions.add("by address")
        elif request.path == "/Logout.htm":
            self.sessions.clear()
        elif self.sessions:
            return super().answer(request)
        return self.login_page()


class Zyxel(Guarded):
    """One session at a time. system_data.js needs none, and says how to write the password."""

    is_shifted = True

    def login_page(self):
        return "<script>alert('Incorrect password, please try again.')</script>"

    def answer(self, request):
        if request.path == "/system_data.js":
            return super().answer(request)
        if request.path == "/login.cgi":
            sent = request.form["password"]
            if self.is_shifted:
                letters = sent[1::2] if len(sent) % 2 and sent[::2].isalnum() else ""
                sent = "".join(chr(ord(letter) + len(letters)) for letter in letters)
            return self.admit(sent == self.password and not self.sessions, "token")
        if request.path == "/logout.html":
            self.sessions.discard(request.cookies.get("token"))
            return "bye"
        return self.page_for(request, "token")


class OldZyxel(Zyxel):
    is_shifted = False


class DLink(Guarded):
    """The password goes in a form once, and in a cookie every time."""

    def login_page(self):
        return "<form action=/main><input type=password name=password></form>"

    def answer(self, request):
        user = {"username": USER, "password": self.password}
        cookies = {name: it.encode("latin-1").decode() for name, it in request.cookies.items()}
        if request.path == "/main":
            self.attempts += 1
            if request.form == {**user, "loginfo": "on"}:
                self.sessions.add("by address")
                return "ok"
        return super().answer(request) if self.sessions and cookies == user else self.login_page()


class BlNet(Guarded):
    def login_page(self):
        return "<title>BL-Net Zugang verweigert</title>"

    def answer(self, request):
        if request.path == "/main.html":
            correct = request.form == {"blu": "1", "blp": self.password, "bll": "Login"}
            return self.admit(correct and not self.sessions, "TAID", '"')
        if request.path == "/main.html?blL=1":
            self.sessions.discard(request.cookies.get("TAID"))
            return "bye"
        return self.page_for(request, "TAID")


class SfrBox(Guarded):
    """Anyone may read. A write needs a token that has been signed with the password."""

    def answer(self, request):
        query = _query(request)
        granted = '<rsp stat="ok"><auth token="t0ken" method="passwd"/></rsp>'
        if query["method"] == "auth.getToken":
            return granted
        if query["method"] == "auth.checkToken":
            self.attempts += 1
            hashes = (hashlib.sha256(it.encode()).hexdigest() for it in (USER, self.password))
            signed = "".join(hmac.new(b"t0ken", it.encode(), "sha256").hexdigest() for it in hashes)
            if (query["token"], query["hash"]) == ("t0ken", signed):
                self.sessions.add("t0ken")
                return granted
        if "token" in query and query["token"] not in self.sessions:
            return '<rsp stat="fail"><err code="204" msg="Invalid login and/or password"/></rsp>'
        return super().answer(request)


class Denon(Device):
    """AppCommand.xml takes up to five commands, posted as XML."""

    def answer(self, request):
        commands = re.findall(r'<cmd id="1">Get\w+</cmd>', request.body)
        if request.path == "/goform/AppCommand.xml" and not 0 < len(commands) <= 5:
            return Reply("", 400)
        return super().answer(request)
