"""Build the Publisher from the config's "mqtt"."""

from .. import _overlay
from .._config import ConfigError
from .._mqtt.publisher import Publisher

if False:
    from .._config.settings import Settings


def link_publisher(mqtt: "Settings", name: str, identity: str) -> Publisher:
    try:
        _overlay.load("umqtt.simple")
    except ImportError:
        raise ConfigError('"mqtt" needs umqtt.simple, which `make flash` installs')
    publisher = Publisher(mqtt, name, identity)
    if mqtt.get("tls"):
        publisher.tls = _overlay.load("gateway._start.tls_context").context_for(mqtt.pop("tls"))
    mqtt["port"] = mqtt.get("port") or (8883 if publisher.tls else 1883)
    mqtt.setdefault("keepalive", 60)
    if mqtt.get("discovery", True) is True:
        mqtt["discovery"] = "homeassistant"
    return publisher
