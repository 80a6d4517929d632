"""Call a profile's own Python, so that its faults fail one device and nothing else."""

import hashlib

import htmlparse_http as http

from .._values import Number, leaves
from .poll import DeviceError
from .totals import Totals, is_zero, key_of

if False:
    from collections.abc import Callable
    from typing import Any

    from .._values import Values


def guarded(function: "Callable[..., Any]", name: str, *more: object) -> "Callable[..., Any]":
    def call(values: "Any", *arguments: object) -> "Any":
        try:
            return function(values, *(more + arguments))
        except MemoryError:
            raise
        except _NoSuchHash as error:
            raise DeviceError("unsupported", "%s: %s" % (name, error.args[0]))
        except Exception as error:
            # Only a KeyError's text is shown: another may quote the password.
            detail = " %s" % error if isinstance(error, KeyError) else ""
            raise DeviceError("hook", "%s raised %s%s" % (name, type(error).__name__, detail))

    return call


class _NoSuchHash(AttributeError):
    pass


class Hashes:
    """Takes the place of a hook's `hashlib`, to supply MD5 and to name another missing hash."""

    def __getattr__(self, name: str) -> object:
        if hasattr(hashlib, name):
            return getattr(hashlib, name)
        if name == "md5":
            return http._md5.Md5
        raise _NoSuchHash("this firmware has no %s: it does have sha256" % name)


class HookedTotals(Totals):
    """Keeps a total's zero from the hook, and holds back what the hook made of any other zero."""

    def __init__(self, adjust: "Callable[[Values], None]", *arguments: "Any") -> None:
        super().__init__(*arguments)
        self._adjust = adjust
        self._published: "dict[str, float]" = {}  # the totals that the hook has added

    def look_through(
        self, values: "Values", errors: "dict[str, str]", lasted: "dict[int, int]"
    ) -> None:
        super().look_through(values, errors, lasted)
        added = [name for name in self._fields if name not in values]
        has_zero = any(
            is_zero(holder[path[-1]]) and not self.watches(path) for holder, path in leaves(values)
        )
        self._adjust(values)
        for name in added:
            if isinstance(values.get(name), (int, float, Number)) and not is_zero(values[name]):
                number = float(values[name])
                has_fallen = has_zero and number < self._published.get(name, number)
                if not (has_fallen and self.holds(values, (name,), errors, lasted)):
                    self._published[name] = number
                    self._zeros.pop(key_of((name,)), None)
        super().look_through(values, errors, lasted)
