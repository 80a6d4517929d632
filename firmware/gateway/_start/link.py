"""Build a device, and its job, from what the plan holds for it."""

import hashlib
import sys

from htmlparse_http import Session

from .. import _overlay
from .._config import ConfigError
from .._device.job import Job
from .._device.poll import TOTALS, Device

if False:
    from typing import Any

    from .._config.settings import Settings
    from .._device.extractors import Extractors
    from .._plan import Parts


def link_job(planned: "Settings", extractors: "Extractors", parts: "Parts") -> Job:
    device = link_device(planned, extractors)
    job = Job(planned["name"], device, planned["interval_ms"], parts, planned["entities"])
    if "actions" in planned:
        job.actions = planned["actions"]
    if "totals" in planned:
        device.totals = _overlay.load(TOTALS).watch(*planned["totals"])
    return job


def link_device(planned: "Settings", extractors: "Extractors") -> Device:
    auth = planned["auth"]
    session = Session(auth, timeout=planned["timeout"], deadline=None, ssl=planned["ssl"])
    needs = planned["needs"]
    kind = _overlay.load("gateway._device.dialogue").Dialogue if "dialogue" in needs else Device
    device: "Any" = kind(session, extractors, planned["pages"], planned["deadline_ms"])
    if kind is not Device:
        device.listen(*(needs.get(key, ()) for key in ("headers", "variables", "tokens")))
    if "own_login" in planned:
        session._guesses_basic = False
    if "optional" in planned:
        device.optional = planned["optional"]
    if "login_page" in planned:
        device.login_page = planned["login_page"]
    if "login" in planned:
        device.login = planned["login"]
        device.logout = planned["logout"]
        device.keep_session = planned["keep_session"]
    if "url" in planned:
        device.url = planned["url"]
        device.variables = {"origin": planned["origin"]}
        device.variables.update(zip(("user", "password"), auth or ()))
    if "hook" in planned:
        _link_hook(device, planned)
    return device  # type: ignore[no-any-return]


def _link_hook(device: Device, planned: "Settings") -> None:
    guards = _overlay.load("gateway._device.hook")
    if not hasattr(hashlib, "md5"):  # however the hook imports it
        sys.modules["hashlib"] = guards.Hashes()
    hook = _import_hook(planned["hook"], planned["where"])
    guarded = guards.guarded
    if getattr(hook, "hashlib", None) is hashlib:
        hook.hashlib = guards.Hashes()
    device.hook = {}
    for name, where in planned["functions"].items():
        if not callable(getattr(hook, name, None)):
            raise ConfigError('%s: needs a "hook" with a function "%s"' % (where, name))
        device.hook[name] = guarded(getattr(hook, name), "hook." + name)
    if hasattr(hook, "adjust"):
        device.adjust = guarded(hook.adjust, "hook.adjust", {})
        adds = getattr(hook, "ADDS", None)
        device.hook_adds = adds if isinstance(adds, (list, tuple)) else ["*"]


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
    # CPython may make the path absolute, and has backslashes on Windows.
    if folder.lstrip("./") not in getattr(hook, "__file__", "").replace("\\", "/"):
        raise ConfigError('%s: the "hook" %s has the name of a built-in module' % (where, name))
    return hook
