"""Check a config's Wi-Fi, broker and certificates."""

from .._system import const
from . import ConfigError
from .files import find
from .schema import check

if False:
    from typing import Any

    from .settings import Settings

_WIFI = const("ssid:text! password:text country:text hostname:text security:text")
_MQTT = const("""
    host:text! port:count user:text password:text tls:object|flag keepalive:count
    discovery:flag|text retain:flag
""")
_TLS = const("ca:name verify:flag certificate:name key:name")


def check_trust(device: "Settings", folder: str, where: str) -> None:
    trust = device["ssl"]
    if trust.lower().startswith("sha256:"):
        digits = trust[7:].replace(":", "").replace(" ", "").strip().lower()
        if len(digits) != 64 or digits.strip("0123456789abcdef"):
            raise ConfigError(where + ': "sha256:" must be followed by 64 hex digits')
    else:
        device["ssl"] = _find_certificate(trust, folder, device["files"], where)


def check_wifi(given: "Any", where: str) -> "Settings":
    wifi = check(given, _WIFI, where)
    if not 0 < len(wifi["ssid"].encode()) <= 32:
        raise ConfigError(where + ': "ssid" must have 1 to 32 bytes')
    if len(wifi.get("country", "XX").encode()) != 2:
        raise ConfigError(where + ': "country" must be two letters, such as "DE"')
    if len(wifi.get("hostname", "").encode()) > 32:
        raise ConfigError(where + ': "hostname" must have at most 32 bytes')
    if "security" in wifi:
        wifi["security"] = wifi["security"].lower()
        if wifi["security"] not in ("wpa2", "wpa3"):
            raise ConfigError(where + ': "security" must be "wpa2" or "wpa3"')
        if not wifi.get("password"):
            raise ConfigError(where + ': "security" needs a "password"')
    return wifi


def check_mqtt(given: "Any", folder: str, files: "dict[str, str]", where: str) -> "Settings":
    mqtt = check(given, _MQTT, where)
    host = mqtt["host"]
    if not host or "/" in host or " " in host or "@" in host or host.count(":") == 1:
        raise ConfigError(where + ': "host" must be a bare name or address; "port" is its own key')
    if "password" in mqtt and not mqtt.get("user"):
        raise ConfigError(where + ': "password" needs a "user"')
    if mqtt.get("keepalive", 60) < 2:
        raise ConfigError(where + ': "keepalive" must be at least 2 seconds')
    prefix = mqtt.get("discovery", True)
    if isinstance(prefix, str) and ("+" in prefix or "#" in prefix or not all(prefix.split("/"))):
        raise ConfigError(where + ': "discovery" must be true, false or a topic prefix')
    if mqtt.get("tls", False) is not False:
        where += ', "tls"'
        tls = mqtt["tls"] = check({} if mqtt["tls"] is True else mqtt["tls"], _TLS, where)
        if ("ca" in tls) != tls.get("verify", True):
            raise ConfigError(
                where + ': a board knows no authorities; give either {"ca": "FILE"}, or'
                ' {"verify": false} to trust any broker'
            )
        if ("certificate" in tls) != ("key" in tls):
            raise ConfigError(where + ': "certificate" and "key" go together')
        for key in ("ca", "certificate", "key"):
            if key in tls:
                tls[key] = _find_certificate(tls[key], folder, files, where)
    return mqtt


def _find_certificate(name: str, folder: str, files: "dict[str, str]", where: str) -> str:
    path = "/" not in name and find(name, [folder])
    if not path:
        raise ConfigError('%s: there is no file "%s" beside the config' % (where, name))
    files[name] = path
    return path
