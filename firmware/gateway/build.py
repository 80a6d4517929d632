"""Compile a checked device into the object that polls it.

device = build_device(check_device(entry, folder, profiles, where))
values, errors = device.poll()      # or DeviceError
"""

import htmlparse_fields._compile.check  # noqa: F401  # first, as nested imports take much stack
from htmlparse_mp import Buffers, Limits

from ._config import ConfigError as ConfigError
from ._config.device import compile_device
from ._config.entities import Entities as Entities
from ._device.extractors import Extractors
from ._device.poll import Device as Device
from ._device.poll import DeviceError as DeviceError
from ._start.link import link_device

if False:
    from typing import Any

    from ._config.settings import Settings


def build_device(
    settings: "Settings", buffers: "Any" = None, entities: "Entities | None" = None
) -> Device:
    """Raises ConfigError. Devices may share `buffers`; `entities` collects `publish` options."""
    buffers = buffers or Buffers(Limits())
    readings: "list[Any]" = []

    def add(reading: "Any") -> int:
        readings.append(reading)
        return len(readings) - 1

    compiled = compile_device(settings, buffers.limits, entities or Entities(), add)
    extractors = Extractors(buffers, readings)
    for number in range(len(readings)):
        extractors.take(number)
    return link_device(compiled, extractors)
