"""The passwords, cookies and tokens of a recording, in every spelling, so that none is shown."""

import base64
import hashlib
import html
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any
from urllib.parse import quote, quote_plus, unquote, urlsplit

from .._page_stream import Page
from ._exchange import Exchange
from ._parameters import Parameter, in_body, in_query, words

HIDDEN = "HIDDEN_SECRET"
SPEAKS_OF_LOGIN = re.compile(r"log[ _-]?[io]n|sign[ _-]?in|auth|session|anmeld", re.IGNORECASE)

_PASSWORD = re.compile(
    r"\w*(?:passw(?:or[dt]|d)?|passphrase|passcode|pwd|kennwort)\w*|(?:user|admin|login)?pass"
    r"|pws?|psw|pswd|psd|pword|psk|secret|contrase\w*|clave|senha|passe|wachtwoord|haslo|heslo"
)
_USER = re.compile(r"\w*user(?:name|id)?|usr|uname|login(?:name|id)|account|benutzer\w*|usuario")
_TOKEN = re.compile(
    r"\w*(?:token|session|sessid|csrf|xsrf|nonce|apikey|cookie|credential)\w*|sid|stok|auth"
    r"|authorization|sig|signature|challenge|jwt|ticket|hash|digest|gambit|bearer|otp|totp"
)
_KEY = re.compile(
    r"(?:api|app|access|auth|private|shared|security|network|wpa|wep|wifi|wlan|write|read|station)"
    r"(?:key|code)$|community|schl(?:ue)?ssel"
)
_PASSWORD_IN_A_LOGIN = ("p", "key", "code", "pin", "response")
_USER_BY_A_LETTER = ("u", "un")
_PERHAPS_TOKEN = ("key", "code", "pin", "response", "uid", "salt")
_REDACTED = re.compile(
    r"\W*(?:redacted|removed|hidden|masked|sanitized|obfuscated)\b.*|\*{3}.*|[xX•]{4,}",
    re.IGNORECASE,
)
_RUN = re.compile(r"[A-Za-z0-9+=%]{16,}|[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}")
_CHANGE_OF_KIND = re.compile(r"(?=\d[A-Za-z]|[A-Za-z]\d)")
_LOGIN_IN_A_PATH = re.compile(r"/(?:log[io]n|signin)/[^/]+/([^/.]+)/?$", re.IGNORECASE)
_OPAQUE = re.compile(r"[A-Za-z0-9]{8,}")
_HOLDS_CREDENTIALS = re.compile(r"auth\w*|credentials?|creds|passwords?", re.IGNORECASE)
_DIGEST_PART = re.compile(r'(?:nonce|response|opaque)="?([^",\s]+)')
# As passwords these are no secret, and hiding them would take /admin/ out of every path.
_EVERYDAY = ("admin", "password", "Password", "user", "root", "guest", "default", "login", "system")
_SHORTEST = 4
_FOUND_INSIDE_WORDS = 8  # anything shorter must stand alone, or 1234 would be found in 812345
_SEARCHED_FOR_TOKENS = 4096  # replies that hand out a token are short


def is_password(parameter: Parameter) -> bool:
    parts = words(parameter.name)
    is_pin = parts[-1:] == ["pin"] and len(parameter.value) >= _SHORTEST  # and not a GPIO's
    return is_pin or any(map(_PASSWORD.fullmatch, parts))


def is_user(parameter: Parameter) -> bool:
    return bool(_USER.fullmatch("".join(words(parameter.name))))


def is_token(parameter: Parameter) -> bool:
    parts, value = words(parameter.name), parameter.value
    is_enclosed = any(map(_HOLDS_CREDENTIALS.fullmatch, parameter.within))
    if is_enclosed or _is_a_tokens_name(parameter.name):
        return len(value) > 1 and value.lower() not in ("true", "false")
    if parts and parts[-1].endswith(_PERHAPS_TOKEN) and len(value) > 5 and re.search(r"\d", value):
        return True
    return is_redacted(value) or bool(random_runs(value)) or any(_encoded_logins(parameter))


def _is_a_tokens_name(name: str) -> bool:
    parts = words(name)
    return any(map(_TOKEN.fullmatch, parts)) or bool(_KEY.search("".join(parts)))


def is_credential(parameter: Parameter) -> bool:
    return is_password(parameter) or is_user(parameter) or is_token(parameter)


def is_redacted(value: str) -> bool:
    """Whether a tool has already put this in a secret's place."""
    return bool(_REDACTED.fullmatch(value))


def random_runs(text: str) -> list[str]:
    """The parts that no person would have written as a name."""
    return [
        run
        for run in _RUN.findall(text)
        if len(_CHANGE_OF_KIND.findall(run)) > 4 or from_base64(run) or run.isdecimal()
    ]


def from_base64(text: str) -> str | None:
    try:
        plain = base64.b64decode(unquote(text), validate=True).decode("ascii")
    except ValueError:
        return None
    return plain if len(plain) >= _SHORTEST and plain.isprintable() else None


def basic_login(exchange: Exchange) -> tuple[str, str] | None:
    scheme, _, encoded = exchange.request_headers.get("authorization").partition(" ")
    if scheme.lower() != "basic":
        return None
    try:
        user, colon, password = base64.b64decode(encoded).decode(errors="replace").partition(":")
    except ValueError:
        return None
    return (user, password) if colon else None


def login_by_position(exchange: Exchange) -> list[Parameter]:
    """The user and the password, where a login sends an array: `"params": ["ann", "..."]`."""
    given = exchange.in_body
    calls = " ".join(it.value for it in given if it.name == "method")
    if not SPEAKS_OF_LOGIN.search(calls or exchange.path):
        return []
    pair = [it for it in given if it.name in ("", "params", "args")]
    return pair if len(pair) == 2 else []


class Secrets:
    def __init__(self, exchanges: list[Exchange], password: str | None = None) -> None:
        """`password` is what the user says it is, where the recording has only its hash."""
        self.passwords = dict.fromkeys([password] if password else [])
        sent = [parameter for each in exchanges for parameter in _sent(each)]
        encoded = [login for parameter in sent for login in _encoded_logins(parameter)]
        self.users = {it.value for it in sent if is_user(it)} | {user for _, user, _ in encoded}
        tokens = {text for text, _, _ in encoded}
        self._inputs = {name for it in exchanges for name in it.password_inputs if name}
        for exchange in exchanges:
            typed = [parameter.value for parameter in self.typed_passwords(exchange)]
            self.passwords |= dict.fromkeys([*typed, *_passwords(exchange)])
            self.passwords |= dict.fromkeys(filter(None, map(from_base64, typed)))
            tokens.update(_tokens(exchange))
            if typed:
                tokens.update(_handed_out(exchange, exchanges))
        self.passwords = {it: None for it in self.passwords if it and not is_redacted(it)}
        # A cookie may merely say which page was open last.
        paths = {exchange.path for exchange in exchanges if not random_runs(exchange.path)}
        tokens -= paths | {it for path in paths if not _is_opaque(it := path.rpartition("/")[2])}
        spellings = {it for token in tokens if not is_redacted(token) for it in _spellings(token)}
        for each in self.passwords:
            spellings.update(_spellings(each), _hashes(each))
        # Indexed by their start, so that time does not grow with their number.
        self._by_start: dict[bytes, list[bytes]] = defaultdict(list)
        for spelling in sorted(spellings, key=len, reverse=True):
            if len(spelling) >= _SHORTEST and spelling.decode("latin-1") not in _EVERYDAY:
                self._by_start[spelling[:_SHORTEST]].append(spelling)

    def typed_passwords(self, exchange: Exchange) -> list[Parameter]:
        given = exchange.parameters
        named = [it for it in given if is_password(it) or it.name in self._inputs]
        if named:
            return [it for it in named if not _is_switch(it)]
        if SPEAKS_OF_LOGIN.search(exchange.path):
            short = [it for it in given if it.name.lower() in _PASSWORD_IN_A_LOGIN]
            return short or login_by_position(exchange)[1:]
        if any(it.name.lower() in _USER_BY_A_LETTER for it in given):  # ?u=ann&p=...
            return [it for it in given if it.name.lower() == "p" and not _is_switch(it)]
        return login_by_position(exchange)[1:]

    def hide(self, text: str) -> str:
        return self._hide(text.encode(errors="replace")).decode(errors="replace")

    def hide_in_json(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {self.hide_in_json(key): self.hide_in_json(it) for key, it in value.items()}
        if isinstance(value, list):
            return list(map(self.hide_in_json, value))
        return self.hide(value) if type(value) is str else value

    def is_in(self, text: str) -> bool:
        return HIDDEN.lower() in self.hide(text).lower()

    def hide_in_page(self, page: Page) -> Page:
        """What is made of this page cannot hold a secret, however it is cut or respelled."""
        return replace(page, data=self._hide(page.data))

    def _hide(self, data: bytes) -> bytes:
        by_start, kept, done = self._by_start, [], 0
        for at in range(len(data) if by_start else 0):
            for spelling in by_start.get(data[at : at + _SHORTEST], ()):
                end = at + len(spelling)
                if end > done and data.startswith(spelling, at) and _counts(data, at, end):
                    kept += [data[done:at], HIDDEN.encode()] if at >= done else []
                    done = end
        return b"".join([*kept, data[done:]])


def _is_switch(parameter: Parameter) -> bool:
    """Such as `remember_password=on`."""
    return parameter.value.lower() in ("0", "1", "on", "off", "true", "false")


def _counts(data: bytes, start: int, end: int) -> bool:
    if end - start >= _FOUND_INSIDE_WORDS:
        return True
    before, after = data[max(0, start - 2) : start], data[end : end + 2]
    in_a_number = re.fullmatch(rb"\d\.", before) or re.fullmatch(rb"\.\d", after)  # 0.0000
    is_joined = before[-1:].isalnum() or after[:1].isalnum()
    return not (is_joined or in_a_number and data[start:end].isdigit())


def _sent(exchange: Exchange) -> Iterator[Parameter]:
    """Also those in a cookie, in a redirect, or packed into another's value."""
    linked = exchange.headers.get("location") + "&" + exchange.request_headers.get("referer")
    in_links = [it for query in re.split("[?#]", linked)[1:] for it in in_query(query)]
    in_path = in_query("&".join(re.findall(r";([^/;]+)", exchange.path)))
    cookies = [Parameter(*pair) for pair in exchange.cookies.items()]
    for parameter in exchange.parameters + in_links + in_path + cookies:
        yield parameter
        inner = from_base64(parameter.value) or parameter.value
        if re.search("[={]", inner.rstrip("=")):
            yield from in_body(re.sub(r":(?=\w+=)", "&", unquote(inner)))


def _passwords(exchange: Exchange) -> Iterator[str]:
    yield unquote(urlsplit(exchange.url).password or "")
    if login := basic_login(exchange):
        yield login[1]
    yield from map(unquote, _LOGIN_IN_A_PATH.findall(exchange.path))
    yield from (it[1] for it in exchange.request_headers if is_password(Parameter(*it)))
    for parameter in _sent(exchange):
        if is_password(parameter):
            yield parameter.value
            yield from_base64(parameter.value) or ""
        yield from (password for _, _, password in _encoded_logins(parameter))


def _encoded_logins(parameter: Parameter) -> Iterator[tuple[str, str, str]]:
    """Each Base64 of `user:password` in its value, with that user and password."""
    for run in [*random_runs(parameter.value), re.split(r"[\s_]", parameter.value)[-1]]:
        if login := re.fullmatch(r"([\w.@-]*):([^=]+)", from_base64(run) or ""):
            yield run, login[1], login[2]


def _tokens(exchange: Exchange) -> Iterator[str]:
    for name, value in [*exchange.cookies.items(), *exchange.cookies_set.items()]:
        is_setting = len(value) < 6 or value.isalpha() and len(value) < 12  # lang=en
        if not is_setting or is_token(Parameter(name, value)):
            yield from (value, unquote(value))
    for name, value in exchange.request_headers + exchange.headers:
        if name.lower() in ("authorization", "proxy-authorization", "www-authenticate"):
            yield from _DIGEST_PART.findall(value) or re.findall(r"^\w+ +(\S+?=*)$", value)
        elif "cookie" not in name.lower() and _is_a_tokens_name(name):
            yield from (value, *random_runs(value))
    yield from (value for _, value in exchange.request_headers if _is_opaque(value))
    yield from random_runs(exchange.path) if exchange.is_text else ()
    for parameter in _sent(exchange):
        if is_token(parameter) and not parameter.defeats_caches:
            yield from (parameter.value, *random_runs(parameter.value))
    body = exchange.body or b""
    if len(body) < _SEARCHED_FOR_TOKENS and body.lstrip()[:1] == b"{":
        for parameter in in_body(body.decode(errors="replace")):
            if _is_a_tokens_name(parameter.name) and len(parameter.value) > 7:
                yield parameter.value


def _handed_out(login: Exchange, exchanges: list[Exchange]) -> Iterator[str]:
    """What the browser first sent once a login's reply had it. That needs no telling name."""
    body = (login.body or b"").decode(errors="replace")
    reply = login.headers.get("location") + " " + body * (len(body) < _SEARCHED_FOR_TOKENS)
    known: set[str] = set()
    for each in exchanges if reply.strip() else ():
        own = (value for name, value in each.request_headers if name.lower().startswith("x-"))
        in_headers = {value.rpartition(" ")[2] for value in own}
        elsewhere = {*each.path.split("/"), *(it.value for it in each.parameters)}
        if each.number <= login.number:
            known |= in_headers | elsewhere
        else:
            sent = {*filter(_OPAQUE.fullmatch, in_headers), *filter(_is_opaque, elsewhere)}
            yield from (it for it in sent - known if it in reply and it != "XMLHttpRequest")


def _is_opaque(text: str) -> bool:
    """Whether it is not made of words, as `dashboard2` and `GetStatus` are."""
    if not _OPAQUE.fullmatch(text):
        return False
    lengths = [len(word) for word in words(text)]
    is_choppy = sum(lengths) < 2.5 * len(lengths)
    is_shouted = len(text) > 11 and text.isupper()
    return is_choppy or is_shouted or len(_CHANGE_OF_KIND.findall(text)) > 2


def _spellings(secret: str) -> Iterable[bytes]:
    data = secret.encode(errors="replace")
    in_json = json.dumps(secret)[1:-1]
    in_urls = [quote(data, ""), quote(data), quote_plus(data), quote(data, "!'()*")]
    texts = [secret, in_json, in_json.replace("/", r"\/"), secret.replace("'", r"\'"), *in_urls]
    texts += [re.sub("%..", lambda found: found[0].lower(), text) for text in in_urls]
    texts += [html.escape(secret, False), html.escape(secret).replace("&#x27;", "&#39;")]
    texts += [html.escape(secret), "".join(f"&#{ord(character)};" for character in secret)]
    if len(data) >= _SHORTEST:
        texts += [data.hex(), data.hex().upper(), base64.b64encode(data).decode().rstrip("=")]
    for lead in range(3) if len(data) >= _FOUND_INSIDE_WORDS else ():
        # Inside a longer text's Base64, the characters that come from these bytes alone.
        encoded = base64.b64encode(bytes(lead) + data).decode()
        texts.append(encoded[(lead * 8 + 5) // 6 : (lead + len(data)) * 8 // 6])
    yield from (text.encode(errors="replace") for text in texts)
    yield secret.encode("cp1252", "replace")


def _hashes(password: str) -> Iterator[bytes]:
    for name in "md5", "sha1", "sha256":
        digest = hashlib.new(name, password.encode(errors="replace")).hexdigest().encode()
        yield from (digest, digest.upper())
