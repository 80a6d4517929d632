"""Write values as JSON, with every digit of a Number, and without a large block."""

import io
import json

from ._system import const
from ._values import HOLDERS, Number

if False:
    from typing import Any

_PIECE = const(400)


def json_pieces(holder: "Any") -> "list[str]":
    """A dict or list as JSON. Written straight into a stream, it makes few strs."""
    pieces: "list[str]" = []
    last = _write(holder, io.StringIO(), pieces)
    pieces.append(last.getvalue())
    return pieces


def _write(holder: "Any", out: "Any", pieces: "list[str]") -> "Any":
    """Gives the stream to go on with."""
    keyed = isinstance(holder, dict)
    out.write("{" if keyed else "[")
    before = ""
    for value in holder:
        if out.tell() > _PIECE:
            pieces.append(out.getvalue())
            out = io.StringIO()
        out.write(before)
        before = ","
        if keyed:
            json.dump(value if isinstance(value, str) else str(value), out)
            out.write(":")
            value = holder[value]
        if isinstance(value, Number):
            out.write(repr(value))
        elif isinstance(value, HOLDERS):
            out = _write(value, out, pieces)
        elif isinstance(value, float) and value - value != 0:
            out.write("null")  # JSON has no infinity and no NaN, which a hook may compute
        else:
            json.dump(value, out)
    out.write("}" if keyed else "]")
    return out
