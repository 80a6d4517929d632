"""Compile a checked device into plain data, which _start/link.py builds a Device from."""

from htmlparse_core import SpecError
from htmlparse_fields._compile.program import compile_fields

from .._device.poll import LOGIN_PAGE
from . import ConfigError
from .entities import for_library
from .templates import compile_template

if False:
    from collections.abc import Callable
    from typing import Any

    from htmlparse_mp import Limits

    from .._device.poll import Request
    from .entities import Entities
    from .settings import Settings

    Add = Callable[[Any], int]


def compile_device(
    settings: "Settings", limits: "Limits", entities: "Entities", add: "Add"
) -> "Settings":
    """`add` takes a request's reading, its compiled fields and options, and gives it a number."""
    compiler = _Compiler(settings, limits, entities, add)
    login = compiler.requests("login")
    pages = compiler.requests("pages")
    logout = compiler.requests("logout") if login else []
    device = {
        "pages": pages,
        "auth": settings.get("auth"),
        "ssl": settings.get("ssl"),
        "timeout": settings.get("timeout", 10),
        "deadline_ms": int(settings.get("deadline", 30) * 1000),
    }
    if login:
        keep_session = settings.get("keep_session", not logout)
        if not keep_session and not logout:
            raise ConfigError(settings["where"] + ': "keep_session": false needs a "logout"')
        device.update(login=login, logout=logout, keep_session=keep_session)
    if login or not all(isinstance(target, str) for target, _ in pages):
        device.update(url=settings["url"], origin=settings["origin"])
    if "hook" in settings:
        device.update(hook=settings["hook"], functions=compiler.hook, where=settings["where"])
    return device


class _Compiler:
    def __init__(
        self, settings: "Settings", limits: "Limits", entities: "Entities", add: "Add"
    ) -> None:
        self.settings = settings
        self.limits = limits
        self.entities = entities
        self.add = add
        # The variables, which grow by each request's fields.
        self.known = ["origin", "user", "password"] if "auth" in settings else ["origin"]
        self.hook: "dict[str, str] | None" = {} if "hook" in settings else None
        for name, publish in settings.get("computed", {}).items():
            entities.add(name, publish, '%s, "computed" "%s"' % (settings["where"], name))

    def requests(self, key: str) -> "list[Request]":
        settings = self.settings
        compiled: "list[Request]" = []
        for index, request in enumerate(settings[key]):
            where = settings["where"]
            if key != "pages" or len(settings[key]) > 1:
                where += ', "%s" %d' % (key, index + 1)
            if "form" in request:
                if key == "pages":
                    raise ConfigError(where + ': "form" is for "login" and "logout"')
                selector = request["form"]
                form = {
                    "form": {"form": selector},
                    "form_action": {"css": selector, "attr": "action"},
                }
                fetch = {"path": request.get("path", ""), "headers": request.get("headers", {})}
                reader = self._reading(form, request, where, passwords=True)
                compiled.append((self._target(fetch, where), reader))
            target = self._target(request, where)
            fields = request.get("fields", {})
            specs = {
                name: for_library(fields[name], '%s, field "%s"' % (where, name)) for name in fields
            }
            for name in fields:
                if (
                    name in (LOGIN_PAGE, "")
                    or key != "pages"
                    and name in ("user", "password", "origin", "form")
                ):
                    raise ConfigError('%s: a field cannot be named "%s"' % (where, name))
            if key == "pages" and "login_page" in settings:
                specs[LOGIN_PAGE] = settings["login_page"]
            compiled.append((target, self._reading(specs, request, where, passwords=False)))
            self.known += list(fields)
            for name in fields if key == "pages" else ():
                if not name.startswith("_"):
                    self.entities.add_field(name, fields[name], '%s, field "%s"' % (where, name))
        return compiled

    def _reading(
        self, fields: "Settings", given: "Settings", where: str, passwords: bool
    ) -> "int | None":
        if not fields:
            return None
        options = {}
        for key in ("charset", "script", "xml"):
            if key in given or key in self.settings:
                options[key] = given.get(key, self.settings.get(key))
        if options.get("xml") and options.get("script"):
            raise ConfigError(where + ': "xml" and "script" cannot both be true')
        try:
            program = compile_fields(fields, self.limits, passwords)
        except SpecError as error:
            raise ConfigError("%s: %s" % (where, error))
        return self.add({"program": program, "options": options})

    def _target(self, request: "Settings", where: str) -> "Any":
        """A URL if that says it all, or else what _device/requests.py takes."""
        settings = self.settings
        submits = "form" in request
        known = self.known + ["form."] if submits else self.known
        path = "" if submits else request.get("path", "")
        if path and (path.startswith("//") or not (path[0] == "/" or path.startswith("${"))):
            raise ConfigError(where + ': "path" must start with one /; the host is in "url"')
        path = settings["origin"] + path if path.startswith("/") else path
        path = compile_template(path, known, self.hook, where + ', "path"') or settings["url"]
        data = request.get("data")
        post = (
            request.get("method", "POST" if submits or data is not None else "GET").upper()
            == "POST"
        )
        if isinstance(data, str):
            if submits or not post:
                raise ConfigError(where + ': this "data" must be an object of names and values')
            data = compile_template(data, known, self.hook, where + ', "data"')
        else:
            data = {"pairs": self._pairs(data or (), known, where + ', "data"')}
        sent = []
        for key in ("headers", "cookies"):
            given = dict(settings.get(key, {}))
            given.update(request.get(key, {}))
            sent.append(self._pairs(given, known, '%s, "%s"' % (where, key)))
        if isinstance(path, str) and not (post or submits or data["pairs"] or sent[0] or sent[1]):
            return path
        return path, post, data, sent[0], sent[1], submits

    def _pairs(self, given: "Any", known: "list[str]", where: str) -> "list[tuple[str, Any]]":
        pairs = []
        for pair in given.items() if isinstance(given, dict) else given:
            if not (
                isinstance(pair, (list, tuple)) and len(pair) == 2 and isinstance(pair[0], str)
            ):
                raise ConfigError(where + ': a list must hold pairs, as in [["name", "value"]]')
            name, value = pair
            if isinstance(value, bool) or not isinstance(value, (str, int, type(None))):
                raise ConfigError('%s: the value of "%s" must be text in quotes' % (where, name))
            if value is not None:
                template = compile_template(str(value), known, self.hook, '%s "%s"' % (where, name))
                pairs.append((name, template))
        return pairs
