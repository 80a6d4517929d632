"""Read JSON files as editors save them."""

import io
import json
import os
import re
import struct

from ._schema import ConfigError
from ._system import const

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


def read_json(path: str) -> "Any":
    data = read_bytes(path)
    order = _UTF16_ORDERS.get(data[:2])
    try:
        if order:  # what Notepad calls "Unicode", and PowerShell writes for `>`
            units = struct.unpack_from("%s%dH" % (order, len(data) // 2 - 1), data, 2)
            data = "".join(chr(unit) if unit < 128 else "\\u%04x" % unit for unit in units).encode()
        text = (data[3:] if data.startswith(_UTF8_MARK) else data).decode()
        text = re.sub(_SURROGATE_PAIR, _one_character, text)  # MicroPython would keep the halves
    except ValueError:
        raise ConfigError(path + ": this is not UTF-8 text; save it as UTF-8")
    stream = io.StringIO(text)
    try:
        content = json.load(stream)
        line = _misread_line(data, path)
        if not line:
            return content
    except ValueError as error:
        # MicroPython names no line, but has read no further than the mistake.
        line = getattr(error, "lineno", 0) or text.encode()[: stream.tell() - 1].count(b"\n") + 1
        line = min(line, _misread_line(data, None) or line)
    raise ConfigError(
        "%s, line %d: this is not JSON; look for a comment, curly or single quotes, a backslash"
        " that is not doubled, or a missing or extra quote, value, comma or bracket" % (path, line)
    )


def _misread_line(data: bytes, path: "str | None") -> int:
    """The line of the first mistake that MicroPython's json gives another meaning, or 0.

    It drops a lone backslash, so that a password or a pattern changes, runs on past a missing
    quote, and takes the next key for a missing value. Any json keeps only the last of a key that
    is repeated, so with a `path` that is refused here.
    """
    in_string = False
    at = start = 0
    last = b""
    keys: "list[list[bytes]]" = [[]]  # of each object that is open
    while at < len(data):
        byte = data[at : at + 1]
        if in_string and byte == b"\\":
            at += 1
            escape = data[at : at + 5]
            is_code = escape[:1] == b"u" and not escape[1:].lower().strip(b"0123456789abcdef")
            wrong = not is_code and escape[:1] not in b'"\\/bfnrt'
        elif in_string:
            wrong = byte == b"\n"
        else:
            wrong = last == b":" and byte in b",}"
            last = byte.strip() or last
            if byte == b'"':
                start = at
            elif byte == b"{":
                keys.append([])
            elif byte == b"}" and len(keys) > 1:
                keys.pop()
            elif byte == b":":
                key = data[start:at].strip()
                if path and key in keys[-1] and key != b'"comment"':
                    where = path, data[:at].count(b"\n") + 1, key.decode()
                    raise ConfigError("%s, line %d: the key %s is there twice; keep one" % where)
                keys[-1].append(key)
        if wrong:
            return data[:at].count(b"\n") + 1
        in_string = in_string != (byte == b'"')
        at += 1
    return 0


def _one_character(pair: "Any") -> str:
    high, low = (int(pair.group(half), 16) & 0x3FF for half in (1, 2))
    return chr(0x10000 + (high << 10) + low)
