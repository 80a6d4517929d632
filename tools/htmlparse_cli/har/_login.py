"""Find the request of a recording that logs in, and what was done to the password."""

import base64
import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

from ._changes import named_change
from ._exchange import Exchange
from ._parameters import Parameter, words
from ._redirects import LOST_PATH
from ._secrets import (
    SPEAKS_OF_LOGIN,
    Secrets,
    from_base64,
    is_credential,
    is_redacted,
    is_user,
    login_by_position,
)

USER, PASSWORD = "${user}", "${password}"

# A form that has one of these stores a password, and does not check it.
_OF_A_SETTING = frozenset(
    """new old confirm repeat retype again ssid wpa wep psk wifi wlan ppp pppoe ddns dyndns smtp
    mqtt vpn sip ftp server broker change""".split()
)
_OF_AN_ACCOUNT = frozenset("account accounts user users config setup settings security".split())
_ON_A_BUTTON = tuple("submit apply send do on off default open start connect create unlock".split())
_USER_IN_A_LOGIN = ("u", "un", "name", "login", "email", "id")
_HASH = re.compile(r"(?:.*[-$:])?(?:[0-9a-fA-F]{8}){4,}|[A-Za-z0-9+/]{22,}==?|[A-Za-z0-9+/]{64,}")
_HASHING = re.compile(rb"(?:md5|sha_?\d+|hmac|encrypt)\w*\s*\(|CryptoJS|sjcl\.", re.IGNORECASE)
_ENCODING = re.compile(rb"btoa\s*\(|base64|encode64", re.IGNORECASE)
_TITLE = re.compile(rb"<title[^<>]*>([^<]*)", re.IGNORECASE)
_VISIBLE_INPUT = re.compile(
    rb"""<select\b|<input\b(?![^<>]*type\s*=\s*["']?(?:hidden|submit|button|image|reset))""", re.I
)
_MOST_INPUTS = 5  # a user, a password, its stand-in, a language and "remember me"


@dataclass
class Login:
    exchange: Exchange
    page: Exchange | None  # that has its form, or whose script sent it
    user: Parameter | None
    passwords: list[Parameter]

    @property
    def is_scripted(self) -> bool:
        """Whether nothing was typed: the page's script has the password in it."""
        sent = self.passwords[0].value
        if not self.page or self.page.password_inputs or is_redacted(sent) or not sent:
            return False
        return self.page_has(f'"{sent}"') or self.page_has(f"'{sent}'")

    def page_has(self, text: str) -> bool:
        return bool(self.page and text.encode() in (self.page.body or b""))

    def template(self, sent: str, known: str | None) -> str | None:
        """How `sent` is made from the password. None if that cannot be told."""
        if known is not None:
            user = self.user.value if self.user else ""
            if found := next((way for way, text in encodings(user, known) if text == sent), None):
                return found
        source = self.page and self.page.body or b""
        if is_redacted(sent):
            return None if _HASHING.search(source) else PASSWORD
        if from_base64(sent) and (sent.endswith("=") or _ENCODING.search(source)):
            return f"${{base64:{PASSWORD}}}"
        return None if _HASH.fullmatch(sent) or known is not None else PASSWORD


def encodings(user: str, password: str) -> Iterator[tuple[str, str]]:
    """The ways in which pages commonly send a password, and what each gives."""
    both = ((USER + mark + PASSWORD, user + mark + password) for mark in ("", ":"))
    for template, text in (PASSWORD, password), *both:
        data = text.encode(errors="replace")
        yield template, text
        yield f"${{base64:{template}}}", base64.b64encode(data).decode()
        for name in "md5", "sha1", "sha256":
            digest = hashlib.new(name, data).hexdigest()
            yield f"${{{name}:{template}}}", digest
            yield f"${{upper:${{{name}:{template}}}}}", digest.upper()


def is_login_page(exchange: Exchange) -> bool:
    body = exchange.body or b""
    if not exchange.password_inputs or len(_VISIBLE_INPUT.findall(body)) > _MOST_INPUTS:
        return False
    titles = b" ".join(_TITLE.findall(body)).decode("latin-1")
    return bool(SPEAKS_OF_LOGIN.search(exchange.path + titles) or b"<td" not in body.lower())


def logins(exchanges: list[Exchange], secrets: Secrets) -> Iterator[Login]:
    shown: list[Exchange] = []
    for exchange in exchanges:
        passwords = secrets.typed_passwords(exchange)
        if passwords and exchange.method in ("GET", "POST") and not _stores_it(exchange):
            page = _page_of(exchange, passwords, shown)
            if exchange.path != LOST_PATH and _opens_a_session(exchange, page):
                yield Login(exchange, page, _user(exchange, passwords, page), passwords)
        elif exchange.method == "GET" and "html" in exchange.content_type:
            if exchange.succeeded or exchange.password_inputs:
                shown.append(exchange)


def _stores_it(exchange: Exchange) -> bool:
    """To repeat that as a login would be to write."""
    names = [exchange.path, *(name for it in exchange.parameters for name in (*it.within, it.name))]
    if _OF_A_SETTING.intersection(words(" ".join(names))):
        return True
    return named_change(exchange, _ON_A_BUTTON) is not None


def _page_of(posted: Exchange, typed: list[Parameter], shown: list[Exchange]) -> Exchange | None:
    names, referer = {it.name for it in typed}, posted.request_headers.get("referer")

    def likelihood(page: Exchange) -> tuple[bool, bool, int]:
        return not names.isdisjoint(page.password_inputs), page.url == referer, page.number

    return max(shown, key=likelihood, default=None)


def _opens_a_session(exchange: Exchange, page: Exchange | None) -> bool:
    others = (f"{' '.join(it.within)} {it.name} {it.value}" for it in exchange.parameters)
    action = exchange.request_headers.get("soapaction")
    if SPEAKS_OF_LOGIN.search(f"{exchange.path} {action}") or exchange.cookies_set:
        return True
    if re.search(r"(?i)log[_ -]?[io]n|sign[_ -]?in", " ".join(others)):
        return True
    if not page or exchange.method != "POST":
        return False
    # Chrome may have left the cookie out. A page of settings would not be the recording's first.
    titles = b" ".join(_TITLE.findall(page.body or b"")).decode("latin-1")
    says_so = bool(SPEAKS_OF_LOGIN.search(page.path + titles))
    is_entrance = page.path == "/" or page.number <= 2 and not words(page.path)[:-2]
    if says_so or is_entrance and is_login_page(page):
        return True
    # A script may build the form. But it may build that of an account's settings too.
    is_bare = all(is_credential(it) or not it.value for it in exchange.parameters)
    is_setting = _OF_AN_ACCOUNT.intersection(words(exchange.path))
    return is_entrance and not page.password_inputs and is_bare and not is_setting


def _user(
    exchange: Exchange, passwords: list[Parameter], page: Exchange | None
) -> Parameter | None:
    others = [it for it in exchange.parameters if it not in passwords and it.value]
    likely = (
        it
        for it in others
        if it.name.lower() in _USER_IN_A_LOGIN
        if not it.value.isdecimal() and not SPEAKS_OF_LOGIN.search(it.value)
    )
    typed = (it for it in others if page and it.name in page.text_inputs[:1])
    return next(
        chain(filter(is_user, others), likely, typed, login_by_position(exchange)[:1]), None
    )
