"""Write the login and the pages of a profile, each after the requests that it takes tokens from."""

import json
import re
from collections.abc import Hashable, Iterable
from functools import partial
from typing import Any

from .._project import PROFILES
from ._exchange import Exchange
from ._locating import form_of
from ._login import PASSWORD, USER, Login, encodings
from ._matching import identity
from ._parameters import Parameter
from ._requests import Request, form_data, literal, path_of, written
from ._secrets import basic_login, is_redacted, is_token, is_user, random_runs
from ._tokens import Tokens
from ._visit import Visit

_BASIC = f"Basic ${{base64:{USER}:{PASSWORD}}}"
_HNAP_BY_MD5, _HNAP_BY_SHA256 = "motorola-hnap.json", "arris-hnap-sha256.json"
_HNAP_KEYS = ("timeout", "deadline", "let", "headers", "cookies", "login", "login_page")
_GIVE_AUTH = 'Give the device "auth": ["USER", "PASSWORD"], for its {}login.'
_NOT_WHOLE = "The login is not shown whole"


class Writer:
    def __init__(self, visit: Visit) -> None:
        self._visit = visit
        self._secrets = visit.secrets
        self._steps: dict[Exchange, Request] = {}
        self._pages: dict[Hashable, Request] = {}
        self._is_logging_in = False
        self._tokens = Tokens(visit.exchanges, self._can_repeat)
        self._cookies_set = {name for each in visit.exchanges for name in each.cookies_set}
        self.notes: dict[str, None] = {}

    def profile(self, pages: Iterable[tuple[Exchange, Request]]) -> dict[str, Any]:
        keys = self._http_login()
        if self._visit.is_hnap:
            keys = self._hnap_login()
        elif self._visit.login:
            keys |= self._form_login(self._visit.login)
        for exchange, reads in pages:
            self._add_page(exchange).update(reads)
            if (
                self._visit.login
                and self._visit.login.passwords[0].name in exchange.password_inputs
            ):
                keys.pop("login_page", None)
        for source, fields in self._tokens.fields.items():
            request = self._steps.get(source) or self._add_page(source)
            request["fields"] = fields | request.get("fields", {})
        return keys | {"pages": list(self._pages.values())}

    def _note(self, text: str) -> None:
        self.notes[text] = None

    def _can_repeat(self, exchange: Exchange) -> bool:
        is_login = exchange in self._visit.logins
        return exchange in self._steps if is_login else not self._visit.may_change(exchange)

    # Logins

    def _http_login(self) -> dict[str, Any]:
        own = self._visit.exchanges
        asked = " ".join(it for each in own for it in each.headers.all("www-authenticate")).lower()
        sent = {each.request_headers.get("authorization").lower().partition(" ")[0] for each in own}
        for scheme in "Digest", "Basic":
            if scheme.lower() in sent or scheme.lower() in asked:
                self._note(_GIVE_AUTH.format(f"{scheme} "))
                # A page's script may send it though the device never asks.
                is_unasked = scheme == "Basic" and not asked
                return {"headers": {"Authorization": _BASIC}} if is_unasked else {}
        return {}

    def _hnap_login(self) -> dict[str, Any]:
        self._note(
            "The login is HNAP, which needs hashing, and a recording cannot show how. It is "
            "drafted as most Motorola and Arris modems do it: see docs/logins.md."
        )
        self._note(_GIVE_AUTH.format(""))
        signatures = (each.request_headers.get("hnap_auth") for each in self._visit.exchanges)
        is_long = any(re.match("[0-9A-Fa-f]{64} ", signature) for signature in signatures)
        name = _HNAP_BY_SHA256 if is_long else _HNAP_BY_MD5
        ready = json.loads((PROFILES / name).read_text(encoding="utf-8"))
        return {key: ready[key] for key in _HNAP_KEYS if key in ready}

    def _form_login(self, login: Login) -> dict[str, Any]:
        posted, page = login.exchange, login.page
        if not all(login.template(it.value, self._visit.password) for it in login.passwords):
            self._note(
                f"The login needs hashing, and is not drafted: {self._visit.title(posted)} sends "
                "what a script computes from the password. Write it as docs/logins.md shows, or "
                "draft again with --password, by which a plain hash is recognised."
            )
            return {}
        self._is_logging_in = True
        request = page and self._as_form(login, page)
        if not request and page and page.cookies_set:
            self._add_step(page)
        self._steps[posted] = request or self._written(posted)
        self._is_logging_in = False
        keys: dict[str, Any] = {"login": list(self._steps.values())}
        name = login.passwords[0].name
        if page and login.is_scripted:
            self._note(f"The user and password were not typed: see the script of {page.path}.")
        elif re.fullmatch(r"[\w-]+", name) and (
            not page or page.body is None or name in page.password_inputs
        ):
            keys["login_page"] = f'input[type=password i][name="{name}"]'
        return keys

    def _as_form(self, login: Login, page: Exchange) -> Request | None:
        """With `form` the gateway sends the page's hidden inputs as they are each time."""
        posted = login.exchange
        if (
            posted.method != "POST"
            or not posted.sends_a_form
            or not (form := form_of(page, posted))
        ):
            return None
        selector, given = form
        changed = [
            it
            for it in posted.in_body
            if it in (login.user, *login.passwords)
            or not (it.name in given and (given[it.name] == it.value or is_redacted(it.value)))
        ]
        path = path_of(page, partial(self._fill, page))
        request = {"path": path, "form": selector}
        return request | {"data": form_data(changed, partial(self._fill, posted))}

    # Requests

    def _add_step(self, exchange: Exchange) -> None:
        if exchange not in self._steps:
            self._steps[exchange] = self._written(exchange)

    def _add_page(self, exchange: Exchange) -> Request:
        key = identity(exchange)
        if key not in self._pages:
            self._pages[key] = self._written(exchange)
        return self._pages[key]

    def _written(self, exchange: Exchange) -> Request:
        if self._visit.is_hnap:
            return self._for_hnap(exchange)
        request = written(exchange, partial(self._fill, exchange))
        cookies = self._cookies_of_scripts(exchange)
        return request | ({"cookies": cookies} if cookies else {})

    def _for_hnap(self, exchange: Exchange) -> Request:
        """Its headers are the device's, which sign the action."""
        request = written(exchange, partial(self._visit.shown, exchange))
        action = exchange.request_headers.get("soapaction").strip('"').rpartition("/")[2]
        kind = request.pop("headers", {}).get("Content-Type")
        request |= {"headers": {"Content-Type": kind}} if kind else {}
        return request | {"let": {"call": literal(action)}}

    def _cookies_of_scripts(self, exchange: Exchange) -> dict[str, str]:
        """Those that no reply set, and that come from the password or from a reply's token."""
        cookies = {}
        for name, value in exchange.cookies.items():
            cookie = Parameter(name, value)
            if name in self._cookies_set or not (is_token(cookie) or self._secrets.is_in(value)):
                continue
            if text := self._variables_for(exchange, cookie):
                cookies[name] = text
            elif not self._visit.login:
                self._note(
                    f"{_NOT_WHOLE}: the browser already had the cookie {name}. If the device "
                    "needs it, log out, and record again from the login page."
                )
        return cookies

    # Values

    def _fill(self, exchange: Exchange, parameter: Parameter) -> str | None:
        visit, typed = self._visit, self._secrets.typed_passwords(exchange)
        login = visit.logins.get(exchange) or Login(exchange, None, None, typed)
        if parameter in typed:
            text = login.template(parameter.value, visit.password)
        elif parameter == login.user or typed and is_user(parameter):
            text = USER
        elif visit.is_plain(exchange, parameter):
            return literal(parameter.value)
        elif is_user(parameter) and not is_token(parameter):
            text = USER
        else:
            text = self._variables_for(exchange, parameter)
        if text and (USER in text or PASSWORD in text):
            self._note(_GIVE_AUTH.format(""))
        return text or self._untraced(login, parameter)

    def _untraced(self, login: Login, token: Parameter) -> str | None:
        name, page = self._secrets.hide(token.name), login.page
        sent = f"{_NOT_WHOLE}: {self._visit.title(login.exchange)} sends {name or 'a token'}"
        is_hidden = page and (page.body is None or is_redacted(token.value))
        if page and is_hidden and name and token in login.exchange.parameters:
            self._note(f"{sent}, of unknown origin. The draft looks for it in {page.path}.")
            self._add_step(page)
            return self._tokens.add(page, name, {"input": name, "default": ""})
        self._note(f"{sent}, of unknown origin, which is left out.")
        return None

    def _variables_for(self, exchange: Exchange, parameter: Parameter) -> str | None:
        """The value with its secret replaced, as in `Bearer ${_token}`."""
        value = parameter.value
        parts = [value, value.rpartition(" ")[2], value.rpartition("_")[2], *random_runs(value)]
        for secret in dict.fromkeys(filter(None, parts)):
            before, _, after = value.partition(secret)
            if self._secrets.is_in(f"{before} {after}") or random_runs(f"{before} {after}"):
                continue
            token = parameter._replace(value=secret)
            if text := self._from_password(exchange, secret) or self._from_reply(exchange, token):
                return literal(before) + text + literal(after)
        return None

    def _from_password(self, exchange: Exchange, sent: str) -> str | None:
        users = [login.user.value for login in self._visit.logins.values() if login.user]
        users += [*(basic_login(exchange) or ())[:1], *self._secrets.users, "admin"]
        for password in self._secrets.passwords:
            for user in dict.fromkeys(users):
                for template, text in encodings(user, password):
                    if text == sent:
                        self._note(_GIVE_AUTH.format(""))
                        return template
        return None

    def _from_reply(self, exchange: Exchange, token: Parameter) -> str | None:
        if not (traced := self._tokens.trace(token, exchange)):
            return None
        variable, source = traced
        if source and source not in self._steps:
            (self._add_step if self._is_logging_in else self._add_page)(source)
        return variable
