"""Compile a checked device into plain data, which _start/link.py builds a Device from."""

from htmlparse_core import SpecError
from htmlparse_fields._compile.program import compile_fields
from htmlparse_fields._compile.submission import compile_submission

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

VARIABLES = "user password origin form"  # which no field of a login may hide


def compile_device(
    settings: "Settings", limits: "Limits", entities: "Entities", add: "Add"
) -> "Settings":
    """`add` takes a request's reading, its compiled fields and options, and gives it a number."""
    compiler = Compiler(settings, limits, entities, add)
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
    if compiler.has_forms:
        device["forms"] = True
    if "hook" in settings:
        device.update(hook=settings["hook"], functions=compiler.hook, where=settings["where"])
    if "login_page" in settings:
        found_anyway = _needs_no_text(settings["login_page"])
        device["login_page"] = ("limit", "charset") if found_anyway else ()
    for page in settings["pages"]:
        for name, spec in page["fields"].items():
            if isinstance(spec, dict) and "default" in spec:
                device.setdefault("optional", {})[name] = "fields" in spec
    return device


def specs_of(fields: "Settings", reserved: str, where: str) -> "Settings":
    """A request's fields, as the library takes them."""
    for name in fields:
        if name in [LOGIN_PAGE, ""] + reserved.split():
            raise ConfigError('%s: a field cannot be named "%s"' % (where, name))
    return {name: for_library(fields[name], '%s, field "%s"' % (where, name)) for name in fields}


def _needs_no_text(spec: "Any") -> bool:
    """Whether a field has a value wherever it finds its place, whatever is written there."""
    if not isinstance(spec, dict):
        return True
    if "match" in spec or "map" in spec or "type" in spec:
        return False
    return any(_needs_no_text(choice) for choice in spec.get("any", [""]))


class Compiler:
    has_forms = False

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
                compiled.append(self.form_fetch(request, {}, where))
            target = self.target(request, where)
            fields = request.get("fields", {})
            specs = specs_of(fields, "" if key == "pages" else VARIABLES, where)
            if key == "pages" and "login_page" in settings:
                specs[LOGIN_PAGE] = settings["login_page"]
            compiled.append((target, self.reading(specs, request, where)))
            self.known += list(fields)
            for name in fields if key == "pages" else ():
                if not name.startswith("_"):
                    self.entities.add_field(name, fields[name], '%s, field "%s"' % (where, name))
        return compiled

    def form_fetch(self, request: "Settings", fields: "Settings", where: str) -> "Request":
        """The request that reads a form, and `fields` besides."""
        self.has_forms = True
        fetch = {"path": request.get("path", ""), "headers": request.get("headers", {})}
        return self.target(fetch, where), self.reading(fields, request, where, request["form"])

    def reading(
        self, fields: "Settings", given: "Settings", where: str, form: "str | None" = None
    ) -> "int | None":
        if not fields and form is None:
            return None
        options = {}
        for key in ("charset", "script", "xml"):
            if key in given or key in self.settings:
                options[key] = given.get(key, self.settings.get(key))
        if options.get("xml") and options.get("script"):
            raise ConfigError(where + ': "xml" and "script" cannot both be true')
        try:
            if form is None:
                program = compile_fields(fields, self.limits, False)
            else:
                program = compile_submission(form, fields, self.limits)
        except SpecError as error:
            raise ConfigError("%s: %s" % (where, error))
        return self.add({"program": program, "options": options})

    def target(self, request: "Settings", where: str, acts: bool = False) -> "Any":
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
        method = request.get("method", "POST" if submits or data is not None else "GET").upper()
        post = method != "GET"
        if acts and submits and "method" not in request:
            method = ""  # the form's own
        if isinstance(data, str):
            if submits or not post:
                raise ConfigError(where + ': this "data" must be an object of names and values')
            data = compile_template(data, known, self.hook, where + ', "data"')
        else:
            data = {"pairs": self._pairs(data or (), known, where + ', "data"', acts and submits)}
        sent = []
        for key in ("headers", "cookies"):
            given = dict(settings.get(key, {}))
            given.update(request.get(key, {}))
            sent.append(self._pairs(given, known, '%s, "%s"' % (where, key)))
        if isinstance(path, str) and not (acts or post or submits or data["pairs"] or any(sent)):
            return path
        return [path, method, data, sent[0], sent[1], submits]

    def _pairs(
        self, given: "Any", known: "list[str]", where: str, keeps: bool = False
    ) -> "list[tuple[str, Any]]":
        """With `keeps`, a null is a control that stays as it is."""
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
            elif keeps:
                pairs.append((name, True))
        return pairs
