"""Poll devices' web pages, and publish their values to MQTT.

`run`, `config`, `build` and `hooks` are public. The rest imports only downwards:

    _start/     read the plan, or have one made, and build the gateway from it
    _config/    check the config and its profiles, and compile them into a plan
    _app        the loop
    _mqtt/ or _console, _device/, _board and _hardware
    _overlay    load code on demand, and unload what the plan has no room for
    _json_text, _paths, _plan, _values, _system
"""

import sys
import time

from . import _overlay


def run() -> None:
    """Run for ever, unless the config is bad or Ctrl-C is pressed."""
    gateway = _overlay.start(sys.argv[1:])
    if gateway:
        try:
            _overlay.call("gateway._hardware", "pause", gateway.board)
            _overlay.call("gateway._hardware", "start", gateway.board)
            while True:
                time.sleep_ms(gateway.step())
        except KeyboardInterrupt:
            gateway.output.close()
            _overlay.call("gateway._hardware", "interrupted", gateway.board)
    elif sys.argv:  # On a board, which has no arguments, exiting would start main.py again.
        sys.exit(2)
