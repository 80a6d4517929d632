"""Read config.json and the profiles that it names, and check every key."""

import os

from htmlparse_core import SpecError
from htmlparse_core._limits import Limits
from htmlparse_http import HttpError, split_url

from .._system import const
from . import ConfigError
from .files import find, folder_of
from .json_file import read_json
from .network import check_mqtt, check_trust, check_wifi
from .passwords import login_in
from .schema import check, suggest

if False:
    from typing import Any

    Settings = dict[str, Any]

_CONFIG = const("name:name wifi:object|flag mqtt:object ntp:text devices:list!")
_PROFILE = const("""
    description:text manufacturer:text model:text
    fields:object pages:list login:list logout:list login_page:text|object keep_session:flag
    headers:object cookies:object let:object charset:text script:flag xml:flag hook:name
    computed:object
    interval:seconds timeout:seconds deadline:seconds hold_zero:count ssl:text|flag actions:object
""")
_DEVICE = const(
    "name:name! url:text! auth:list profile:name allow:list|flag"
)  # and those of a profile
_REQUEST = const("""
    path:text method:text data:object|list|text json:object|list headers:object cookies:object
    let:object form:text fields:object charset:text script:flag xml:flag
""")
_ACTION = const("""
    type:=button|=switch|=number|=select! requests:list! state:text publish:object|flag
    values:object|list min:number|text max:number|text step:number|text each:count|list|=allowed
""")


def read_files(path: str, board_path: str, profiles: str) -> "tuple[Settings, Settings, Limits]":
    """The arguments of `compile_plan`."""
    board = read_json(board_path)
    try:
        limits = Limits(**board["limits"])
    except (KeyError, TypeError, SpecError) as error:
        raise ConfigError('%s: the "limits" are missing or wrong: %s' % (board_path, error))
    return load(path, board, [profiles]), board, limits


def load(path: str, board: "Settings", profiles: "list[str]") -> "Settings":
    """The config, with each device as `check_device` gives it.

    `board` is a board file's content, and `profiles` the folders of the ready profiles. Under
    "files" are the other files that the config needs: their paths, by their names on a board.
    """
    config = check(read_json(path), _CONFIG, path)
    folder = folder_of(path)
    files = config["files"] = {}
    wifi = config.get("wifi", board.get("architecture", "host") != "host")
    if isinstance(wifi, dict):
        config["wifi"] = check_wifi(wifi, path + ', "wifi"')
    elif wifi:
        raise ConfigError(path + ': a board needs "wifi": {"ssid": ..., "password": ...}')
    if "mqtt" in config:
        config["mqtt"] = check_mqtt(config["mqtt"], folder, files, path + ', "mqtt"')
    if not config["devices"]:
        raise ConfigError(path + ': "devices" is empty')
    devices: "list[Settings]" = []
    for entry in config["devices"]:
        name = entry.get("name") if isinstance(entry, dict) else None
        where = "%s, device %s" % (path, '"%s"' % name if name else len(devices) + 1)
        if any(name == other["name"] for other in devices):
            raise ConfigError(where + ': two devices have this "name"')
        devices.append(check_device(entry, folder, profiles, where))
        files.update(devices[-1]["files"])
    config["devices"] = devices
    return config


def check_device(entry: "Any", folder: str, profiles: "list[str]", where: str) -> "Settings":
    """One of "devices", merged with its profile, with all of its fields under "pages".

    `folder` holds the user's own files, and `where` begins every message.
    """
    own = _check_requests(check(entry, _DEVICE + _PROFILE, where), where)
    folders = [folder + "/profiles", folder] + profiles
    files: "dict[str, str]" = {}
    device: "Settings" = {"login": [], "pages": [], "logout": [], "where": where, "files": files}
    profile = {}
    if "profile" in own:
        name = own["profile"] if own["profile"].endswith(".json") else own["profile"] + ".json"
        path = files["profiles/" + name] = _find_profile(name, folders, where)
        profile = _check_requests(check(read_json(path), _PROFILE, path), path)
    actions = _allowed_actions(profile.pop("actions", {}), own, where)
    for layer in (profile, own):
        for key, value in layer.items():
            if key in ("headers", "cookies", "let", "computed") and key in device:
                device[key].update(value)
            else:
                device[key] = value
        _place_fields(device, where)
    device["actions"] = actions
    if not any(page["fields"] for page in device["pages"]):
        raise ConfigError(where + ': there is nothing to read; give "fields" or a "profile"')
    if device["logout"] and not device["login"] and "login" not in own:
        raise ConfigError(where + ': "logout" needs a "login"')
    if isinstance(device.get("login_page"), dict) and "default" in device["login_page"]:
        raise ConfigError(where + ': "login_page" cannot have a "default"')
    _check_url(device, where)
    if "hook" in device:
        _find_hook(device, folders, where)
    if isinstance(device.get("ssl"), str):
        check_trust(device, folder, where + ', "ssl"')
    return device


def _check_requests(device: "Settings", where: str) -> "Settings":
    for key in ("login", "pages", "logout"):
        schema = _REQUEST + "if:text " * (key != "pages") + "expect:text|object" * (key == "login")
        for index, request in enumerate(device.get(key, ())):
            device[key][index] = check(request, schema, '%s, "%s" %d' % (where, key, index + 1))
    for name, action in device.get("actions", {}).items():
        if action is not None:
            device["actions"][name] = _check_action(name, action, '%s, action "%s"' % (where, name))
    return device


def _check_action(name: str, given: "Any", where: str) -> "Settings":
    """Leaves `each` as a list of texts, or as "allowed"."""
    action = check(given, _ACTION, where)
    action["requests"] = [
        check(request, _REQUEST + "expect:text|object", '%s, "requests" %d' % (where, index + 1))
        for index, request in enumerate(action["requests"])
    ]
    names = [name]
    if action.get("each", "allowed") != "allowed":
        items = action["each"]
        items = range(1, min(items, 100) + 1) if isinstance(items, int) else items
        if not items or any(type(item) not in (str, int) or "$" in str(item) for item in items):
            raise ConfigError(where + ': "each" must be a count, or a list of numbers or names')
        action["each"] = [str(item) for item in items]
        names += ["%s_%s" % (name, item) for item in items]
    for name in names:
        check({"name": name}, "name:name", where)
    if action.get("publish") is True:
        del action["publish"]
    return action


def _allowed_actions(offered: "Settings", own: "Settings", where: str) -> "Settings":
    """The device's own actions, and those of its profile that it allows."""
    actions = own.pop("actions", {})
    allow = own.pop("allow", False) or []
    names = list(actions)
    for layer in (offered, actions):
        for name, action in layer.items():
            if action and action.get("each") == "allowed":
                action["each"] = _allowed_items(name, () if allow is True else allow, where)
    for name, action in actions.items():
        names += ["%s_%s" % (name, item) for item in (action or {}).get("each", ())]
    for name, action in offered.items():
        if action is None:
            continue
        items = {"%s_%s" % (name, item): item for item in action.get("each", ())}
        names += [name] + list(items)
        if allow is not True and name not in allow:
            action["each"] = [items[it] for it in allow if isinstance(it, str) and it in items]
        if action.get("each", True):
            actions.setdefault(name, action)
    for name in () if allow is True else allow:
        if name not in names:
            advice = suggest(str(name), names)
            raise ConfigError('%s: "allow" names no action "%s"; %s' % (where, name, advice))
    return {name: action for name, action in actions.items() if action is not None}


def _allowed_items(name: str, allow: "Any", where: str) -> "list[str]":
    """For an action whose items only the device's owner knows, such as outlets' serial numbers."""
    items = []
    for entry in allow:
        if entry == name or isinstance(entry, str) and entry.startswith(name + "_"):
            item = entry[len(name) + 1 :]
            if not item or "$" in item:
                raise ConfigError('%s: in "allow", name each one, as "%s_ID"' % (where, name))
            items.append(check({"allow": entry}, "allow:name", where)["allow"][len(name) + 1 :])
    return items


def _place_fields(device: "Settings", where: str) -> None:
    """A field replaces its namesake on any page, or else joins the first page. Null removes it."""
    pages = device["pages"] = device["pages"] or [{}]
    homes = {}
    tokens = [name for it in device["login"] for name in it.get("fields", ()) if name[:1] == "_"]
    for page in pages:
        for name in page.setdefault("fields", {}):
            if name in homes and name not in tokens:
                raise ConfigError('%s: two pages have a field "%s"' % (where, name))
            homes[name] = page
    for name, spec in device.pop("fields", {}).items():
        if spec is None and name not in homes:
            advice = suggest(name, list(homes))
            raise ConfigError('%s: there is no field "%s" to remove; %s' % (where, name, advice))
        homes.get(name, pages[0])["fields"][name] = spec
    for page in list(pages):
        fields = page["fields"]
        page["fields"] = {name: spec for name, spec in fields.items() if spec is not None}
        if fields and not page["fields"]:
            pages.remove(page)


def _check_url(device: "Settings", where: str) -> None:
    """Leaves the credentials in "auth", and the URL without them."""
    device_url = device["url"]
    try:
        url = split_url(device_url)
    except HttpError as error:
        raise ConfigError('%s, "url": %s' % (where, error))
    if url.scheme not in ("http", "https") or not url.host:
        raise ConfigError(where + ': "url" must start with http:// or https:// and a host')
    # In `me:P@ss#1@host`, part of the password passes for a host, which would be published.
    if "@" in url.path + (url.query or "") + (url.fragment or ""):
        raise ConfigError(where + ': "url" has a stray @; write it as %40, or a login as "auth"')
    host = "[%s]" % url.host if ":" in url.host else url.host
    device["origin"] = "%s://%s%s" % (url.scheme, host, ":%d" % url.port if url.port else "")
    device["url"] = device["origin"] + (url.path or "/") + ("?" + url.query if url.query else "")
    if url.user or url.password:
        try:
            login = login_in(device_url)
        except UnicodeError:
            raise ConfigError(where + ': the login in "url" is not UTF-8; give it as "auth"')
        if device.setdefault("auth", login) is not login:
            raise ConfigError(where + ': give the password in "auth" or in "url", not in both')
    auth = device.get("auth", ["", ""])
    if (
        len(auth) < 2
        or auth[2:] not in ([], ["basic"])
        or not all(isinstance(x, str) for x in auth)
    ):
        raise ConfigError(where + ': "auth" must be ["user", "password"], both in quotes')


def _find_profile(name: str, folders: "list[str]", where: str) -> str:
    path = find(name, folders)
    if not path:
        listed = (os.listdir(folder) for folder in folders[:1] + folders[2:] if find("", [folder]))
        names = [file[:-5] for files in listed for file in files if file.endswith(".json")]
        advice = suggest(name[:-5], names)
        raise ConfigError('%s: there is no "profile" named "%s"; %s' % (where, name[:-5], advice))
    return path


def _find_hook(device: "Settings", folders: "list[str]", where: str) -> None:
    name = device["hook"][:-3] if device["hook"].endswith(".py") else device["hook"]
    for folder in folders:
        for file in (name + ".py", name + ".mpy"):
            if "." not in name and find(file, [folder]):
                device["files"]["profiles/" + file] = folder + "/" + file
                device["hook"] = (folder, name)
                return
    raise ConfigError('%s: there is no "hook" file profiles/%s.py' % (where, name))
