"""Start the gateway, in steps that each make way for the next."""

from .. import _overlay
from .._config import ConfigError
from .._system import log
from .stages import load_all

if False:
    from .._app import Gateway


def start(arguments: "list[str]") -> "Gateway | None":
    """None if the gateway cannot run, once the reason has been logged."""
    gateway: "Gateway"
    try:
        gateway, planned = _overlay.load("gateway._start.assemble").from_files(*arguments[:2])
        _overlay.drop_start("gateway._start.assemble")
        load_all(planned, gateway.jobs[0].device.extractors)
        return gateway
    except ConfigError as error:
        log("cannot start", error)
    except MemoryError:
        log("cannot start", "the config needs more memory than there is; read fewer devices")
    return None
