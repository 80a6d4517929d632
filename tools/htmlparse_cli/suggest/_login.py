"""Fetch a page, through its login form if it has one, with the gateway's own login code."""

import argparse
import re
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from gateway.build import DeviceError, build_device
from gateway.config import check_device

from .._errors import UserError
from .._page_stream import PageStream
from .._profile import apply_options
from .._source import Source, credentials, is_url
from ._controls import Control
from ._document import Node
from ._selectors import quoted
from ._survey import Survey
from ._wording import MEASURE, words_of

Settings = dict[str, Any]

_LOGGING_IN = re.compile(
    r"""log\ ?[io]n | log\ ?into | sign\ ?in | auth | anmeld | einlogg | connexion | se\ connecter
    | identifi | iniciar | acced | accesso | entrar | inlogg | aanmeld | logga | loguj | logowan
    | prihla | belep | giris | вход | воити | 登录 | 登入 | ログイン | 로그인""",
    re.VERBOSE,
)
# A form with these changes the device, and must never be sent a password.
_CHANGING = re.compile(
    r"sav(?:e|ing)|apply|speicher|ubernehm|chang|andern|\bnew|\bneu|ssid|psk|\bset"
)
_COMPUTES = re.compile(rb"md5|sha-?(?:1|256|512)|crypt|hmac|btoa|base64|pbkdf|\brsa", re.IGNORECASE)
_TYPED = ("text", "email", "tel")
_MET = "the device answers with a login form"
_BY_HAND = "write its login by hand (docs/logins.md), or record it (docs/recordings.md)"


class Fetched(NamedTuple):
    survey: Survey
    login: Settings  # the keys for a profile, if it had to log in


class _Form(NamedTuple):
    node: Node | None
    password: Control
    others: list[Control]


def fetch(arguments: argparse.Namespace) -> Fetched:
    """Raises UserError if a URL leads to a login form, and no further."""
    with PageStream(arguments) as page:
        survey = Survey(page.whole())
    form = _login_form(survey) if is_url(arguments.source) else None
    if not form:
        return Fetched(survey, {})
    auth = credentials(arguments)
    if not auth:
        raise UserError(f"{_MET}: give --user and --password")
    login = _login(survey, form, arguments.source)
    survey = _behind(login, auth, arguments)
    return Fetched(survey, login)


def is_login_page(survey: Survey) -> bool:
    return _login_form(survey) is not None


def login_for(survey: Survey, url: str) -> Settings:
    """A profile's keys, if this is a login page. Raises UserError if they cannot be told."""
    form = _login_form(survey)
    return _login(survey, form, url) if form else {}


def asks_for_a_password(survey: Survey) -> bool:
    """And for little else. It may yet be a form that sets one, so none is ever sent to it."""
    kinds = [it.kind for it in survey.controls.all if it.kind != "password" or not it.value]
    return kinds.count("password") == 1 and sum(kind in _TYPED for kind in kinds) < 2


def _login_form(survey: Survey) -> _Form | None:
    document, controls = survey.document, survey.controls.all
    passwords = [it for it in controls if it.kind == "password"]
    readings = sum(bool(it["unit"] and " " in it[0]) for it in MEASURE.finditer(document.text))
    if len(passwords) != 1 or readings > 2:
        return None
    password, forms = passwords[0], document.by_tag["form"]
    # A form that is written straight into a table holds nothing, and yet owns what follows.
    form = next((it for it in reversed(forms) if it.start < password.node.start), None)
    end = next((it.start for it in forms if it.start > password.node.start), len(document.data))
    others = [it for it in controls if (form.start if form else 0) <= it.node.start < end]
    others.remove(password)
    buttons = [
        f"{it.value} {document.text_of(it.node)}"
        for it in others
        if it.is_button or it.kind == "button"
    ]
    names = [it.node.attrs.get("name", "") for it in (password, *others) if it.kind != "hidden"]
    titles = (it for tag in ("title", "h1", "h2", "h3", "legend") for it in document.by_tag[tag])
    signs = [
        *buttons,
        *names,
        *map(document.text_of, titles),
        urlsplit(document.page.url or "").path,
    ]
    signs += (form.attrs.get(key, "") for key in ("id", "name", "class", "action")) if form else ()
    if sum(it.kind in _TYPED for it in others) > 2 or _CHANGING.search(
        words_of(" ".join(buttons + names))
    ):
        return None
    return _Form(form, password, others) if _LOGGING_IN.search(words_of(" ".join(signs))) else None


def _login(survey: Survey, form: _Form, url: str) -> Settings:
    """A try that cannot work is not made: it might lock the account."""
    document, name = survey.document, form.password.node.attrs.get("name")
    code = [document.data[slice(*span)] for span in survey.scripts.spans]
    code += (it.attrs.get("src", "").encode() for it in document.by_tag["script"])
    code += [form.node.attrs.get("onsubmit", "").encode()] if form.node else []
    if not form.node or not name or any(map(_COMPUTES.search, code)):
        raise UserError(f"{_MET} that a script sends: {_BY_HAND}")
    named = [it for it in form.others if it.node.attrs.get("name")]
    users = [it for it in named if it.kind in _TYPED] or [
        it
        for it in named
        if it.kind == "select" and re.search("user|benutzer|role", it.node.attrs["name"], re.I)
    ]
    if len(users) > 1:
        raise UserError(f"{_MET} that asks for more than a user and a password: {_BY_HAND}")
    data = {it.node.attrs["name"]: "${user}" for it in users} | {name: "${password}"}
    for button in [it for it in named if _submits(it)][:1]:
        data[button.node.attrs["name"]] = button.value.replace("${", "$${")

    forms = document.by_tag["form"]
    selector = "form" if len(forms) == 1 else survey.selectors.unique(form.node)
    action = form.node.attrs.get("action", "")
    if not selector and sum(it.attrs.get("action") == action for it in forms) == 1:
        selector = f"form[action={quoted(action)}]"
    if not selector and form.node is not forms[0]:
        raise UserError(f"{_MET} that nothing tells from its other forms: {_BY_HAND}")
    request: Settings = {"form": selector or "form", "data": data}
    reached = urlsplit(document.page.url or url)
    if reached.path != (urlsplit(url).path or "/") and not reached.query:
        request = {"path": reached.path.replace("${", "$${")} | request
    if form.node.attrs.get("method", "").lower() != "post":
        request["method"] = "GET"
    login_page = {"css": f"input[type=password i][name={quoted(name)}]", "attr": "name"}
    return {"login": [request], "login_page": login_page}


def _submits(control: Control) -> bool:
    kind = control.node.attrs.get("type", "submit") if control.kind == "button" else control.kind
    return kind == "submit"


def _behind(login: Settings, auth: list[str], arguments: argparse.Namespace) -> Survey:
    """Polls once, as the gateway will, and then reads the page whole in the same session."""
    entry = login | {"name": "device", "url": arguments.source, "auth": auth}
    entry["fields"] = {"anything": {"css": "title", "default": None}}
    settings = check_device(entry, ".", [], "the login")
    apply_options(settings, argparse.Namespace(**vars(arguments), page=None))
    device = build_device(settings)
    try:
        device.poll()
    except DeviceError as error:
        # To a refused login the gateway adds when it would try again.
        cause = error.__context__ if isinstance(error.__context__, DeviceError) else error
        raise UserError(
            f"{_MET}, and {cause}. Check --user and --password, and that SOURCE is the page"
            " with the values, not the login page"
        ) from error
    reply = device.session.get(settings["url"], headers=dict(arguments.header))
    content_type = "text/javascript" if arguments.script else reply.content_type or ""
    source = Source("the page", reply, arguments.charset or reply.charset, content_type, reply.url)
    with PageStream(arguments, source) as page:
        return Survey(page.whole())
