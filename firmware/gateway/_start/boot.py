"""Start the gateway, in steps that each make way for the next."""

from .. import _overlay
from .._config import ConfigError
from .._system import log
from .stages import load_all

if False:
    from typing import Any

    from .._app import Gateway


def start(arguments: "list[str]") -> "Gateway | None":
    """None if the gateway cannot run, once the reason has been logged."""
    try:
        assemble = _overlay.load("gateway._start.assemble")
        path, board_path, profiles = assemble.find_files(*arguments[:2])
        plan = _overlay.load("gateway._start.stored").read_plan(path, board_path)
        replan: "Any" = not plan and _overlay.load("gateway._start.replan")
        header, parts = plan or replan.make_plan(path, board_path, profiles)
        gateway: "Gateway" = assemble.from_plan(path, header, parts)
        extractors, planned = gateway.jobs[0].device.extractors, header["overlay"]
        del header, plan
        _overlay.drop_start("gateway._start.assemble")
        if replan:
            replan.finish_plan(path, planned, parts, extractors)
            del replan
        load_all(planned, extractors)
        return gateway
    except ConfigError as error:
        log("cannot start", error)
    except MemoryError:
        log("cannot start", "the config needs more memory than there is; read fewer devices")
    return None
