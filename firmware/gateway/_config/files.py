"""Find files, and read them as editors save them."""

import os
import re
import struct
import sys

from .._system import const
from . import ConfigError

if sys.implementation.name == "micropython":
    from json import loads
else:
    from ._cpython import loads  # type: ignore[assignment,no-redef,unused-ignore]

if False:
    from typing import Any

_UTF8_MARK = const(b"\xef\xbb\xbf")
_UTF16_ORDERS = {b"\xff\xfe": "<", b"\xfe\xff": ">"}
_SURROGATE_PAIR = const(r"\\u([dD][89abAB]\w\w)\\u([dD][c-fC-F]\w\w)")


def folder_of(path: str) -> str:
    return path[: path.rfind("/")] or "/" if "/" in path else "."


def find(name: str, folders: "list[str]") -> "str | None":
    for folder in folders:
        try:
            os.stat(folder + "/" + name)
            return folder + "/" + name
        except OSError:
            pass
    return None


def read_bytes(path: str) -> bytes:
    try:
        with open(path, "rb") as file:
            data: bytes = file.read()
            return data
    except OSError:
        raise ConfigError(path + ": cannot read this file")


def load_json(path: str) -> "Any":
    """A file that json_file.py has passed. Starting from a plan needs no more than this."""
    return loads(text_of(read_bytes(path), path)[1])


def text_of(data: bytes, path: str) -> "tuple[bytes, str]":
    """A JSON file in UTF-8, and as the text to parse."""
    order = _UTF16_ORDERS.get(data[:2])
    try:
        if order:  # what Notepad calls "Unicode", and PowerShell writes for `>`
            units = struct.unpack_from("%s%dH" % (order, len(data) // 2 - 1), data, 2)
            data = "".join(chr(unit) if unit < 128 else "\\u%04x" % unit for unit in units).encode()
        text = (data[3:] if data.startswith(_UTF8_MARK) else data).decode()
        text = re.sub(_SURROGATE_PAIR, _one_character, text)  # MicroPython would keep the halves
    except ValueError:
        raise ConfigError(path + ": this is not UTF-8 text; save it as UTF-8")
    return data, text


def _one_character(pair: "Any") -> str:
    high, low = (int(pair.group(half), 16) & 0x3FF for half in (1, 2))
    return chr(0x10000 + (high << 10) + low)
