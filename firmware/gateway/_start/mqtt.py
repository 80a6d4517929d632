"""Build the Publisher from the config's "mqtt"."""

import hashlib
from binascii import hexlify

from .. import _overlay
from .._mqtt.publisher import Publisher
from .._system import const

if False:
    from .._config.settings import Settings

_LONGEST_CLIENT_ID = const(23)  # a broker must accept this many letters and digits


def link_publisher(mqtt: "Settings", name: str, identity: str) -> Publisher:
    publisher = Publisher(mqtt, name)
    digest = hashlib.sha256((identity + "/" + name).encode()).digest()
    mqtt["identity"] = (b"htmlparse" + hexlify(digest))[:_LONGEST_CLIENT_ID]
    if mqtt.get("tls"):
        publisher.tls = _overlay.load("gateway._start.tls_context").context_for(mqtt.pop("tls"))
    mqtt["port"] = mqtt.get("port") or (8883 if publisher.tls else 1883)
    mqtt.setdefault("keepalive", 60)
    if mqtt.get("discovery", True) is True:
        mqtt["discovery"] = "homeassistant"
    return publisher
