"""Compile a checked device into plain data, which _start/link.py builds a Device from."""

from htmlparse_core import SpecError
from htmlparse_fields._compile.program import compile_fields
from htmlparse_fields._compile.submission import compile_submission

from .. import _overlay
from .._device.poll import LOGIN_PAGE
from .._system import const
from . import ConfigError
from .entities import for_library
from .header_fields import as_json_field, is_header_field
from .schema import suggest
from .templates import NotReadYet, Scope, note

if False:
    from collections.abc import Callable
    from typing import Any

    from htmlparse_mp import Limits

    from .._device.poll import Request
    from .entities import Entities
    from .settings import Settings
    from .templates import Needs

    Add = Callable[[Any], int]

VARIABLES = "user password origin form"  # which no field of a login may hide
_METHODS = const("GET POST PUT PATCH DELETE")
_AS_JSON = {"charset": "utf-8", "script": False, "xml": False}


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
        "needs": compiler.needs,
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
        if _has_own_login(settings):
            device["own_login"] = True
    if login or compiler.needs or not all(isinstance(page[0], str) for page in pages):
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


def _has_own_login(settings: "Settings") -> bool:
    """Whether a 401 that names no scheme is this login's refusal, and no call for Basic."""
    holders = [settings] + settings["login"] + settings["pages"]
    return any("json" in it or "expect" in it for it in settings["login"]) or any(
        name.lower() == "authorization" for it in holders for name in it.get("headers", ())
    )


def _needs_no_text(spec: "Any") -> bool:
    """Whether a field has a value wherever it finds its place, whatever is written there."""
    if not isinstance(spec, dict):
        return True
    if "match" in spec or "map" in spec or "type" in spec:
        return False
    return any(_needs_no_text(choice) for choice in spec.get("any", [""]))


def _expectation(request: "Settings", where: str) -> "Any":
    spec = for_library(request["expect"], where + ', "expect"')
    if "expect" in request.get("fields", ()) or isinstance(spec, dict) and "default" in spec:
        raise ConfigError(where + ': "expect" cannot have a "default", or a field of its name')
    return spec


class Compiler:
    has_forms = False
    is_page = False
    typed_value = False  # in `json`, the action's "${value}" is no string

    def __init__(
        self, settings: "Settings", limits: "Limits", entities: "Entities", add: "Add"
    ) -> None:
        self.settings = settings
        self.limits = limits
        self.entities = entities
        self.add = add
        # The variables, which grow by each request's fields.
        self.known = ["origin", "user", "password"] if "auth" in settings else ["origin"]
        self.later: "list[str]" = []  # those that the rest of the login will add
        self.needs: "Needs" = {}
        self.hook: "dict[str, str] | None" = {} if "hook" in settings else None
        for name, publish in settings.get("computed", {}).items():
            entities.add(name, publish, '%s, "computed" "%s"' % (settings["where"], name))

    def requests(self, key: str) -> "list[Request]":
        settings = self.settings
        compiled: "list[Request]" = []
        self.is_page = key == "pages"
        for index, request in enumerate(settings[key]):
            where = settings["where"]
            if key != "pages" or len(settings[key]) > 1:
                where += ', "%s" %d' % (key, index + 1)
            rest = settings[key][index:] if key == "login" else ()
            self.later = [n for it in rest for part in ("fields", "let") for n in it.get(part, ())]
            more = {}
            if "if" in request:
                if request["if"] not in self.known:
                    advice = suggest(request["if"], self.known)
                    raise ConfigError('%s: "if" names no earlier field; %s' % (where, advice))
                more["if"] = request["if"]
            if "form" in request:
                if key == "pages":
                    raise ConfigError(where + ': "form" is for "login" and "logout"')
                compiled.append(self.form_fetch(request, {}, where, more))
            target = self.target(request, where)
            fields = request.get("fields", {})
            specs = specs_of(fields, "" if key == "pages" else VARIABLES, where)
            if key == "pages" and "login_page" in settings:
                specs[LOGIN_PAGE] = settings["login_page"]
            if "expect" in request:
                specs["expect"] = _expectation(request, where)
                more["expect"] = '"login" %d' % (index + 1)
            compiled.append(self.request(target, specs, request, where, more))
            self.known += list(fields)
            for name in fields if key == "pages" else ():
                if not name.startswith("_"):
                    self.entities.add_field(name, fields[name], '%s, field "%s"' % (where, name))
        return compiled

    def form_fetch(
        self, request: "Settings", fields: "Settings", where: str, more: "Any" = ()
    ) -> "Request":
        """The request that reads a form, and `fields` besides."""
        self.has_forms = True
        fetch = {"path": request.get("path", ""), "headers": request.get("headers", {})}
        fetch["let_if_used"] = request.get("let", {})  # some may need the form
        return self.request(
            self.target(fetch, where), fields, request, where, more, request["form"]
        )

    def request(
        self,
        target: "Any",
        specs: "Settings",
        given: "Settings",
        where: str,
        more: "Any" = (),
        form: "str | None" = None,
    ) -> "Request":
        """`more` is for _device/dialogue.py."""
        more, specs = dict(more), dict(specs)
        login = self.settings["login"]
        for name in () if any(given is it for it in login) else given.get("fields", ()):
            if name.startswith("_") and any(name in it.get("fields", ()) for it in login):
                note(self.needs, "tokens", name)
        of_headers = {
            name: as_json_field(specs.pop(name), self.needs, '%s, field "%s"' % (where, name))
            for name in list(specs)
            if is_header_field(specs[name])
        }
        number = self.reading(specs, given, where, form)
        if of_headers:
            more["headers"] = self.reading(of_headers, _AS_JSON, where)
        if more or "headers" in self.needs or "tokens" in self.needs:
            note(self.needs, "dialogue", True)
        return (target, number, more) if more else (target, number)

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
        scope = Scope(self.known + ["form."] * submits, self.later, self.hook, self.needs)
        staying = self._name_values(scope, request, where)
        path = "" if submits else request.get("path", "")
        if path and (path.startswith("//") or not (path[0] == "/" or path.startswith("${"))):
            raise ConfigError(where + ': "path" must start with one /; the host is in "url"')
        path = settings["origin"] + path if path.startswith("/") else path
        path = scope.compile(path, where + ', "path"') or settings["url"]
        has_body = submits or "data" in request or "json" in request
        method = request.get("method", "POST" if has_body else "GET").upper()
        if method not in _METHODS.split():
            raise ConfigError('%s: "method" must be %s' % (where, " or ".join(_METHODS.split())))
        post = method != "GET"
        if acts and submits and "method" not in request:
            method = ""  # the form's own
        data = self._body(scope, request, where, post, acts)
        headers = self._with_the_devices(scope, "headers", request, where)
        cookies = self._with_the_devices(scope, "cookies", request, where)
        if "json" in request and not any(name.lower() == "content-type" for name, _ in headers):
            headers.append(("Content-Type", "application/json"))
        self.known += staying
        lets = [[name, template, name in staying] for name, template in scope.computed]
        if isinstance(path, str) and not (acts or post or submits):
            if not (data["pairs"] or headers or cookies or lets):
                return path
        return [path, method, data, headers, cookies, submits] + lets

    def _name_values(self, scope: Scope, request: "Settings", where: str) -> "list[str]":
        """Gives those that stay for later requests."""
        shared = self.settings.get("let", {})
        own = request.get("let") or request.get("let_if_used", {})
        for given, place in ((shared, self.settings["where"]), (own, where)):
            for name, text in _pairs(given, place + ', "let"'):
                if not name or name in VARIABLES.split() + ["value"] or "." in name:
                    raise ConfigError('%s, "let": a value cannot be named "%s"' % (place, name))
                scope.lets.pop(name, None)
                if text is not None:
                    scope.lets[name] = text, '%s, "let" "%s"' % (place, name)
        names = [name for name in sorted(request.get("let", ())) if name in scope.lets]
        for name in names:
            scope.use(name)
        return [name for name in names if name not in shared and not self.is_page]

    def _body(self, scope: Scope, request: "Settings", where: str, post: bool, acts: bool) -> "Any":
        data, submits = request.get("data"), "form" in request
        if "json" in request:
            if submits or data is not None or not post:
                raise ConfigError(where + ': "json" does not go with "data", "form" or a GET')
            compile_json = _overlay.load("gateway._config.json_body").compile_json
            return compile_json(request["json"], scope, where + ', "json"', self.typed_value)
        if isinstance(data, str):
            if submits or not post:
                raise ConfigError(where + ': this "data" must be an object of names and values')
            return scope.compile(data, where + ', "data"')
        pairs = []
        for name, text in _pairs(data or (), where + ', "data"'):
            if text is not None:
                pairs.append((name, scope.compile(text, '%s, "data" "%s"' % (where, name))))
            elif acts and submits:
                pairs.append((name, True))  # a control that stays as it is
        return {"pairs": pairs}

    def _with_the_devices(
        self, scope: Scope, key: str, request: "Settings", where: str
    ) -> "list[tuple[str, Any]]":
        """The headers or cookies. The device's are left out while they lack what they need."""
        own = request.get(key, {})
        given = dict(self.settings.get(key, {}))
        given.update(own)
        pairs = []
        for name, text in _pairs(given, '%s, "%s"' % (where, key)):
            if text is None:
                continue
            scope.uses_header = False
            try:
                template = scope.compile(text, '%s, "%s" "%s"' % (where, key, name))
            except NotReadYet as error:
                if name in own:
                    raise ConfigError(str(error))
                continue
            is_optional = scope.uses_header and name not in own
            pairs.append((name, (("or", [template, None]),) if is_optional else template))
        return pairs


def _pairs(given: "Any", where: str) -> "list[tuple[str, str | None]]":
    pairs = []
    for pair in given.items() if isinstance(given, dict) else given:
        if not (isinstance(pair, (list, tuple)) and len(pair) == 2 and isinstance(pair[0], str)):
            raise ConfigError(where + ': a list must hold pairs, as in [["name", "value"]]')
        name, value = pair
        if isinstance(value, bool) or not isinstance(value, (str, int, type(None))):
            advice = '; a JSON body goes in "json"' * where.endswith('"data"')
            message = '%s: the value of "%s" must be text in quotes%s'
            raise ConfigError(message % (where, name, advice))
        pairs.append((name, None if value is None else str(value)))
    return pairs
