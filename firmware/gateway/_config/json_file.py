"""Read a JSON file, and say where it is wrong."""

import io
import json

from .._system import log
from . import ConfigError
from .files import read_bytes, text_of
from .separators import mend

if False:
    from typing import Any


def read_json(path: str) -> "Any":
    data, text = text_of(read_bytes(path), path)
    mended, slip, unpaired = mend(data[3:] if data.startswith(b"\xef\xbb\xbf") else data)
    if slip:
        text = text_of(mended, path)[1]
    del mended
    stream = io.StringIO(text)
    try:
        content = json.load(stream)
        line = _misread_line(data, path) or unpaired
        if not line:
            if slip:
                log("%s, line %d" % (path, slip), "warning: a comma or colon is missing or extra")
            return content
    except ValueError as error:
        # MicroPython names no line, but has read no further than the mistake.
        line = getattr(error, "lineno", 0) or text.encode()[: stream.tell() - 1].count(b"\n") + 1
        line = min(unpaired or line, _misread_line(data, None) or unpaired or line)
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
