"""Keep passwords out of the plan, and take them from the config at each start."""

import htmlparse_http

if False:
    from .settings import Settings


def take_out(header: "Settings") -> None:
    """Leave True in the place of each."""
    for holder in (header["board"]["wifi"], header["mqtt"]):
        if isinstance(holder, dict) and "password" in holder:
            holder["password"] = True
    for device in header["devices"]:
        device["auth"] = bool(device["auth"])


def put_back(header: "Settings", config: "Settings") -> None:
    """`config` is config.json as it is written."""
    for holder, key in ((header["board"]["wifi"], "wifi"), (header["mqtt"], "mqtt")):
        if isinstance(holder, dict) and "password" in holder:
            holder["password"] = config[key]["password"]
    for device, entry in zip(header["devices"], config["devices"]):
        device["auth"] = entry.get("auth") or login_in(entry["url"]) if device["auth"] else None


def login_in(url: str) -> "list[str]":
    parts = htmlparse_http.split_url(url)
    return [htmlparse_http.unquote(part or "").decode() for part in (parts.user, parts.password)]
