"""From a saved profile to a running gateway: the config, and the command."""

from pathlib import Path

from .._terminal import to_json
from ._profile import Json, Profile
from ._source import Source

_NO_ADDRESS = "http://192.0.2.7"
_CONFIG = """{
  "name": "gateway",
  "wifi": {"ssid": "my-network", "password": "my-wifi-password"},
  "mqtt": {"host": "192.0.2.2", "user": "gateway", "password": "my-mqtt-password"},
  "devices": [
    %s
  ]
}"""


def next_steps(
    source: Source, profile: Profile, path: Path, allowed: list[str]
) -> list[dict[str, str]]:
    """A profile's actions are off, but for those in `allowed`."""
    entry = _entry(source, profile, path.stem) | ({"allow": allowed} if allowed else {})
    folder = path.resolve().parent
    folder = folder.parent if folder.name == "profiles" else folder
    yours = [] if source.url else ["the device's address"]
    yours += ["its password"] * ("auth" in entry)
    if (folder / "config.json").exists():
        text = f'Add this to "devices" in {folder / "config.json"}'
        code = to_json(entry)
    else:
        text = f"Save this as config.json in {folder}"
        code = _CONFIG % to_json(entry)
        yours += ["your Wi-Fi", "your MQTT broker"]
    text += (
        f", and put in {' and '.join(filter(None, (', '.join(yours[:-1]), yours[-1])))}."
        if yours
        else "."
    )
    steps = [{"id": "config", "text": text, "code": code}]
    if source.arguments.header:
        steps.append({"text": 'What you gave with --header is not saved: add it as "headers".'})
    return steps + [
        {
            "id": "flash",
            "text": "Plug in a board and, in that folder, put the gateway on it:",
            "code": "htmlparse flash config.json",
        },
        {"id": "run", "text": "Or run it on this computer:", "code": "htmlparse run config.json"},
    ]


def _entry(source: Source, profile: Profile, name: str) -> Json:
    """A password is never in it."""
    has_paths = all("path" in request for request in profile.requests)
    url = source.url or _NO_ADDRESS + ("" if has_paths else "/status.html")
    entry: Json = {"name": name, "url": url, "profile": name}
    if source.user is not None or "${password}" in str(profile.keys):
        entry["auth"] = [source.user or "admin", "my-device-password"]
    if source.arguments.ssl is not None:
        entry["ssl"] = source.arguments.ssl
    return entry
