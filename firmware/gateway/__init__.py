"""Poll devices' web pages, and publish their values to MQTT.

The heap decides how the package is divided. Modules that only set things up are dropped once
they have run, and those for a feature load only when the config uses it.

    set-up       _boot, _schema, config, _files, build, _entities, _templates, _extractors, _tls
    resident     _system, _loop, _device, _values
    if used      _mqtt and _link or _console, _totals, _requests, _login, _hook, hooks
    for a moment _board, _broker, _discovery
"""

import sys

from ._system import call_and_unload


def run() -> None:
    """Run for ever, unless the config is bad or Ctrl-C is pressed."""
    gateway = call_and_unload("_boot", "start", sys.argv[1:])
    if gateway:
        gateway.run()
    elif sys.argv:  # On a board, which has no arguments, exiting would start main.py again.
        sys.exit(2)
