"""Call a profile's own Python, so that its faults fail one device and nothing else."""

import hashlib

import htmlparse_http as http

from .poll import DeviceError

if False:
    from collections.abc import Callable
    from typing import Any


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
