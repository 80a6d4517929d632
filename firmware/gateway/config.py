"""Read config.json and the profiles that it names, and check every key. See docs/gateway.md.

What is inside a field or a `${...}` is checked when `build` compiles the device.
"""

from ._config import ConfigError as ConfigError
from ._config.settings import check_device as check_device
from ._config.settings import load as load
