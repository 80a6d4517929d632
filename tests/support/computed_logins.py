"""Devices on loopback that verify a computed login. Each has `writes`: those that it carried out.

The protocols follow the public clients that the profiles name. The hashing is CPython's.
"""

import base64
import hashlib
import hmac
import json
import secrets
import time
from urllib.parse import parse_qsl
from xml.etree import ElementTree

from standin_devices import USER, Guarded, Reply


class Verifying(Guarded):
    def __init__(self, pages=None):
        super().__init__(pages)
        self.writes = []
        self.then = None  # a Reply or a fault, in place of a write's answer

    def wrote(self, what, answer):
        self.writes.append(what)
        return answer if self.then is None else self.then


class HnapModem(Verifying):
    """`groups` are what GetMultipleHNAPs may ask for. `sessions` holds the cookies `uid`."""

    def __init__(self, groups, hash_name="md5"):
        super().__init__()
        self.groups, self._hash_name = groups, hash_name
        self._pending = {}

    def _sign(self, key, text):
        return hmac.new(key.encode(), text.encode(), self._hash_name).hexdigest().upper()

    def _is_signed(self, request, key, name):
        action = f'"http://purenetworks.com/HNAP1/{name}"'
        signature, _, stamp = request.headers["HNAP_AUTH"].partition(" ")
        return (
            request.headers["SOAPAction"] == action
            and signature == self._sign(key, stamp + action)
            and abs(int(stamp) / 1000 - time.time()) < 60
        )

    def answer(self, request):
        reply = self._answer(request)
        if self._hash_name == "md5" or not (isinstance(reply, str) and reply.startswith("{")):
            return reply
        # This firmware lets its debugging output into the first header.
        headers = {"Content-Type": None, "Content-Length": None}
        headers |= {"   3.500000 |Content-type": "text/html", "Content-length": len(reply)}
        return Reply(reply, 200, headers)

    def _answer(self, request):
        if (request.method, request.path) != ("POST", "/HNAP1/"):
            return Reply("", 404)
        assert request.headers["Content-Type"].startswith("application/json")
        [(name, asked)] = json.loads(request.body).items()
        uid = request.cookies.get("uid")
        challenge, key = self._pending.get(uid, ("", "withoutloginkey"))
        is_signed = self._is_signed(request, key, name)
        is_signed &= not uid or request.cookies.get("PrivateKey") == key

        def result(word, **more):
            return json.dumps({f"{name}Response": {**more, f"{name}Result": word}})

        if name == "Login" and asked["Action"] == "request" and is_signed:
            uid, challenge, public = (
                "/" + self.new_nonce(),
                self.new_nonce(),
                "+" + self.new_nonce(),
            )
            self._pending[uid] = challenge, self._sign(public + self.password, challenge)
            return result("OK", Challenge=challenge, Cookie=uid, PublicKey=public).replace(
                "/", r"\/"
            )
        if name == "Login":
            self.attempts += 1
            sent = asked["Username"], asked["LoginPassword"]
            if is_signed and sent == (USER, self._sign(key, challenge)):
                self.sessions.add(uid)
            return result("OK" if uid in self.sessions else "FAILED")
        if not (is_signed and uid in self.sessions):
            return result("UN-AUTH")
        if name == "GetMultipleHNAPs":
            return result("OK", **{f"{it}Response": self.groups[f"{it}Response"] for it in asked})
        if name == "GetArrisConfigurationInfo":
            return result("OK", ethSWEthEEE="1", LedStatus="2")
        return self.wrote({name: asked}, result("OK"))


class FritzBox(Verifying):
    """With no `rounds`, it asks for MD5. `devices` is XML, and may have `{state}` in it."""

    def __init__(self, devices, rounds=(300, 20)):
        super().__init__()
        self.devices, self.rounds, self.state = devices, rounds, 1
        self._salt = self.new_nonce()

    def challenge(self):
        if not self.rounds:
            return self.new_nonce()
        return f"2${self.rounds[0]}${self._salt}${self.rounds[1]}${self.new_nonce()}"

    def _response(self):
        if not self.rounds:
            text = f"{self.nonce}-{self.password}".encode("utf-16-le")
            return f"{self.nonce}-{hashlib.md5(text).hexdigest()}"
        key = self.password.encode()
        for salt, rounds in zip((self._salt, self.nonce), self.rounds, strict=True):
            key = hashlib.pbkdf2_hmac("sha256", key, bytes.fromhex(salt), rounds)
        return f"{self.nonce}${key.hex()}"

    def answer(self, request):
        path, _, query = request.path.partition("?")
        given = dict(parse_qsl(query)) | request.form
        if path == "/login_sid.lua":
            sid = "0" * 16
            if "response" in given:
                self.attempts += 1
                if (given["username"], given["response"]) == (USER, self._response()):
                    self.sessions.add(sid := secrets.token_hex(8))
            body = f"<SID>{sid}</SID><Challenge>{self.challenge()}</Challenge>"
            return f"<SessionInfo>{body}<BlockTime>0</BlockTime></SessionInfo>"
        if given.get("sid") not in self.sessions:
            return Reply("", 403)
        if given["switchcmd"] == "getdevicelistinfos":
            return self.devices.replace("{state}", str(self.state))
        self.state = {"setswitchon": 1, "setswitchoff": 0}[given["switchcmd"]]
        return self.wrote((given["ain"], self.state), f"{self.state}\n")


class HuaweiRouter(Verifying):
    """A token is good for one POST. Logging in changes the cookie."""

    HEADER = "__RequestVerificationToken"

    def __init__(self, pages, password_type="4"):
        super().__init__(pages)
        self.password_type, self.data_is_on = password_type, "1"
        self._tokens = {}

    def _token(self, session):
        self._tokens.setdefault(session, set()).add(token := secrets.token_hex(16))
        return token

    def answer(self, request):
        def response(body, **headers):
            return Reply(f'<?xml version="1.0"?>\n<response>{body}</response>', 200, headers)

        def error(code):
            return f"<error><code>{code}</code><message/></error>"

        session = request.cookies.get("SessionID")
        if request.path == "/api/webserver/SesTokInfo":
            token = self._token(session := "a/+" + secrets.token_hex(62))
            return response(f"<SesInfo>SessionID={session}</SesInfo><TokInfo>{token}</TokInfo>")
        if session not in self._tokens:
            return error(125002)
        if request.path == "/api/user/state-login":
            return response(f"<State>-1</State><password_type>{self.password_type}</password_type>")
        if request.method == "POST":
            if (token := request.headers[self.HEADER]) not in self._tokens[session]:
                return error(125003)
            self._tokens[session].remove(token)
            given = {it.tag: it.text for it in ElementTree.fromstring(request.body)}
        if request.path == "/api/user/login":
            self.attempts += 1
            expected = USER, self._secret(token), self.password_type
            if tuple(given.values()) != expected:
                return error(108006)
            self.sessions.add(session := secrets.token_hex(64))
            tokens = [self._token(session) for _ in range(32)]
            headers = {self.HEADER: "#".join(tokens), self.HEADER + "one": tokens[0]}
            return response("OK", **headers, **{"Set-Cookie": f"SessionID={session};path=/"})
        if session not in self.sessions:
            return error(100003)
        if request.method == "GET":
            pages = {"/api/dialup/mobile-dataswitch": f"<dataswitch>{self.data_is_on}</dataswitch>"}
            return response({**self.pages, **pages}[request.path])
        if request.path == "/api/user/logout":
            self.sessions.remove(session)
            return response("OK")
        self.data_is_on = given.get("dataswitch", self.data_is_on)
        answer = response("OK", **{self.HEADER: self._token(session)})
        return self.wrote((request.path, given), answer)

    def _secret(self, token):
        def encoded(text):
            return base64.b64encode(text.encode()).decode()

        def hashed(text):
            return encoded(hashlib.sha256(text.encode()).hexdigest())

        if self.password_type == "4":
            return hashed(USER + hashed(self.password) + token)
        return encoded(self.password)


class BearerApi(Verifying):
    """Refuses with a 401 that has `challenge` as its WWW-Authenticate, if any."""

    challenge = None

    def __init__(self):
        super().__init__()
        self.settings = {"limit": 100, "on": False}

    def answer(self, request):
        refusal = Reply("{}", 401, {"WWW-Authenticate": self.challenge})
        if request.path == "/api/login":
            self.attempts += 1
            if json.loads(request.body) != {"username": USER, "password": self.password}:
                return refusal
            self.sessions.add(token := "t" + self.new_nonce())
            return json.dumps({"token": token})
        if request.headers.get("Authorization", "").removeprefix("Bearer ") not in self.sessions:
            return refusal
        if request.method == "GET":
            return json.dumps(self.settings)
        self.settings |= json.loads(request.body)
        return self.wrote((request.method, request.body), "{}")


BEARER = {
    "login": [
        {
            "path": "/api/login",
            "json": {"username": "${user}", "password": "${password}"},
            "expect": {"json": "token"},
            "fields": {"token": {"json": "token"}},
        }
    ],
    "headers": {"Authorization": "Bearer ${token}"},
    "pages": [
        {
            "path": "/api/settings",
            "fields": {
                "limit": {"json": "limit", "type": "float"},
                "on": {"json": "on", "type": "bool"},
            },
        }
    ],
}

OUTLET = "11657 0240192"
FRITZ_DEVICES = f"""<devicelist version="1">
<device identifier="{OUTLET}"><present>1</present><name>Kettle</name>
<switch><state>{{state}}</state></switch><simpleonoff><state>1</state></simpleonoff>
<powermeter><voltage>230100</voltage><power>1999370</power><energy>123456789</energy></powermeter>
<temperature><celsius>-5</celsius></temperature></device>
<device identifier="09995 0000001"><present>1</present><name>Hall</name><batterylow>1</batterylow>
<hkr><tist>40</tist><tsoll>253</tsoll></hkr><button><name>Top</name></button></device>
</devicelist>"""
HUAWEI_PAGES = {
    "/api/device/signal": "<rsrq>-14.5dB</rsrq><rsrp>-86dBm</rsrp><sinr>10dB</sinr><rscp></rscp>",
    "/api/monitoring/traffic-statistics": (
        "<CurrentConnectTime>120</CurrentConnectTime><CurrentDownload>5</CurrentDownload>"
        "<CurrentDownloadRate>368</CurrentDownloadRate><CurrentUploadRate>10</CurrentUploadRate>"
        "<TotalUpload>554</TotalUpload><TotalDownload>5541561494561</TotalDownload>"
    ),
}


def hnap_groups(get, prefix):
    down = "1^Locked^256QAM^41^639000000^-1.5^39.4^105^15^|+|2^Locked^OFDM PLC^193^9^ 0.1^43^7^8^"
    down += "|+|3^Not Locked^Unknown^0^0^ 0.0^ 0.0^0^0^"
    up = "1^Locked^SC-QAM^3^6400000^29200000^46.5^|+|2^Locked^OFDMA^41^4^3^43.8^"
    up += "|+|3^Not Locked^Unknown^0^0^0^0.0^|+|4^Not Locked^Unknown^0^0^0^-inf^"
    return {
        f"{get}StartupSequenceResponse": {f"{prefix}ConnectivityStatus": "OK"},
        f"{get}ConnectionInfoResponse": {f"{prefix}SystemUpTime": "1 days 00h:00m:05s"},
        f"{get}SoftwareResponse": {f"{prefix}SystemUpTime": "1 day(s) 00h:00m:05s"},
        f"{get}DownstreamChannelInfoResponse": {f"{prefix}DownstreamChannel": down},
        f"{get}UpstreamChannelInfoResponse": {f"{prefix}UpstreamChannel": up},
    }


MOTOROLA = hnap_groups("GetMotoStatus", "MotoConn")
ARRIS = hnap_groups("GetCustomerStatus", "CustomerConn")
