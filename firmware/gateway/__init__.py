"""Poll devices' web pages, and publish their values to MQTT.

The heap decides how the package is divided. Little stays loaded: each stage of a poll loads its
own code, and drops it for the next. docs/design.md has the stages.

    set-up       _boot, _schema, config, _files, build, _entities, _templates, _recipes, _tls
    resident     _system, _loop, _device, _extractors, _values
    if used      _mqtt or _console, _totals, _hook, hooks
    for a moment _login, _requests, _client, _link, _discovery, _broker, _board
"""

import sys
import time

from ._system import call_and_unload


def run() -> None:
    """Run for ever, unless the config is bad or Ctrl-C is pressed."""
    gateway = call_and_unload("_boot", "start", sys.argv[1:])
    if gateway:
        try:
            call_and_unload("_board", "start", gateway.board)
            while True:
                time.sleep_ms(gateway.step())
        except KeyboardInterrupt:
            gateway.output.close()
            call_and_unload("_board", "interrupted", gateway.board)
    elif sys.argv:  # On a board, which has no arguments, exiting would start main.py again.
        sys.exit(2)
