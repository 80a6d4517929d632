"""Start the gateway, in steps that each make way for the next."""

from .. import _overlay
from .._config import ConfigError
from .._system import log
from .stages import lacks_much, load_all

if False:
    from .._app import Gateway


def start(arguments: "list[str]") -> "Gateway | None":
    """None if the gateway cannot run, once the reason has been logged."""
    try:
        stored = _overlay.load("gateway._start.stored")
        path, board_path, profiles = stored.find_files(*arguments[:2])
        plan = stored.read_plan(path, board_path)
        if not plan:
            plan = _overlay.load("gateway._start.replan").make_plan(path, board_path, profiles)
        header, parts = plan
        gateway: "Gateway" = _overlay.load("gateway._start.assemble").from_plan(path, header, parts)
        extractors, planned = gateway.jobs[0].device.extractors, header["overlay"]
        del stored, header, plan
        _overlay.drop_start("gateway._start.assemble")
        if planned["swapped"] is None or lacks_much(planned):
            _overlay.load("gateway._start.fit").fit(planned, extractors)
            _overlay.drop_start("gateway._start.fit")
        load_all(planned, extractors)
        return gateway
    except ConfigError as error:
        log("cannot start", error)
    except MemoryError:
        log("cannot start", "the config needs more memory than there is; read fewer devices")
    return None
