"""Call a profile's own Python, so that its faults fail one device and nothing else."""

from .poll import DeviceError

if False:
    from collections.abc import Callable
    from typing import Any


def guarded(function: "Callable[..., Any]", name: str, *more: object) -> "Callable[[Any], Any]":
    def call(values: "Any") -> "Any":
        try:
            return function(values, *more)
        except MemoryError:
            raise
        except Exception as error:
            # Only a KeyError's text is shown: another may quote the password.
            detail = " %s" % error if isinstance(error, KeyError) else ""
            raise DeviceError("hook", "%s raised %s%s" % (name, type(error).__name__, detail))

    return call
