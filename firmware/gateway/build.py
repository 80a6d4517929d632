"""Compile a checked device into the object that polls it.

device = build_device(check_device(entry, folder, profiles, where))
values, errors = device.poll()      # or DeviceError
"""

import sys

from htmlparse_http import Session
from htmlparse_mp import Buffers, Limits

from ._device import LOGIN_PAGE, Device
from ._device import DeviceError as DeviceError
from ._entities import Entities, for_library
from ._recipes import Recipes
from ._schema import ConfigError
from ._templates import compile_template

if False:
    from typing import Any

    from ._device import Request
    from .config import Settings


def build_device(
    settings: "Settings", buffers: "Any" = None, entities: "Entities | None" = None
) -> Device:
    """Raises ConfigError. Devices may share `buffers`; `entities` collects `publish` options."""
    recipes = Recipes(buffers or Buffers(Limits()))
    device = _draft_device(settings, entities or Entities(), recipes)
    recipes.check()
    return device


def _draft_device(settings: "Settings", entities: Entities, recipes: Recipes) -> Device:
    """The device's fields are added to `recipes`, and have yet to be checked there."""
    compiler = _Compiler(settings, entities, recipes)
    login = compiler.requests("login")
    pages = compiler.requests("pages")
    logout = compiler.requests("logout") if login else []
    auth = settings.get("auth")
    timeout = settings.get("timeout", 10)
    session = Session(auth, timeout=timeout, deadline=None, ssl=settings.get("ssl"))
    deadline_ms = int(settings.get("deadline", 30) * 1000)
    device = Device(session, recipes.extractors, pages, deadline_ms)
    if login:
        device.login = login
        device.logout = logout
        device.keep_session = settings.get("keep_session", not logout)
        if not device.keep_session and not logout:
            raise ConfigError(settings["where"] + ': "keep_session": false needs a "logout"')
    if login or not all(isinstance(target, str) for target, _ in pages):
        device.url = settings["url"]
        device.variables = compiler.variables
    if hasattr(compiler.hook, "adjust"):
        from ._hook import guarded

        device.adjust = guarded(compiler.hook.adjust, "hook.adjust", {})
    return device


class _Compiler:
    def __init__(self, settings: "Settings", entities: Entities, recipes: Recipes) -> None:
        self.settings = settings
        self.entities = entities
        self.recipes = recipes
        self.variables = {"origin": settings["origin"]}
        self.variables.update(zip(("user", "password"), settings.get("auth", ())))
        self.known = list(self.variables)  # grows by each request's fields
        where = settings["where"]
        self.hook: "Any" = _import_hook(settings["hook"], where) if "hook" in settings else None
        for name, publish in settings.get("computed", {}).items():
            entities.add(name, publish, '%s, "computed" "%s"' % (where, name))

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
                reader = self._extractor(form, request, where, passwords=True)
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
            compiled.append((target, self._extractor(specs, request, where, passwords=False)))
            self.known += list(fields)
            for name in fields if key == "pages" else ():
                if not name.startswith("_"):
                    self.entities.add_field(name, fields[name], '%s, field "%s"' % (where, name))
        return compiled

    def _extractor(
        self, fields: "Settings", given: "Settings", where: str, passwords: bool
    ) -> "int | None":
        charset = given.get("charset", self.settings.get("charset"))
        script = given.get("script", self.settings.get("script", False))
        return self.recipes.add([fields, charset, script, passwords], where) if fields else None

    def _target(self, request: "Settings", where: str) -> "Any":
        """A URL if that says it all, or else what _requests.fill_in takes."""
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
            data = self._pairs(data or (), known, where + ', "data"')
        sent = []
        for key in ("headers", "cookies"):
            given = dict(settings.get(key, {}))
            given.update(request.get(key, {}))
            sent.append(self._pairs(given, known, '%s, "%s"' % (where, key)))
        if isinstance(path, str) and not (post or submits or data or sent[0] or sent[1]):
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


def _import_hook(location: "tuple[str, str]", where: str) -> "Any":
    folder, name = location
    # The module is kept out of sys.modules, where it could hide another of its name.
    namesake = sys.modules.pop(name, None)
    sys.path.insert(0, folder)
    try:
        hook = __import__(name)
    except MemoryError:
        raise
    except Exception as error:
        raise ConfigError('%s: the "hook" %s does not load: %r' % (where, name, error))
    finally:
        sys.path.pop(0)
        sys.modules.pop(name, None)
        if namesake:
            sys.modules[name] = namesake
    if folder not in getattr(hook, "__file__", ""):
        raise ConfigError('%s: the "hook" %s has the name of a built-in module' % (where, name))
    return hook
