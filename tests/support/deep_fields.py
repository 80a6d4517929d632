"""Every locator, and pages whose odd values take each to its deepest calls."""

import re

import every_locator

_NUMBER = {"type": "float"}
FIELDS = {
    **every_locator.FIELDS,
    "row": {"label": "r", "offset": "all", **_NUMBER},
    "uptime": {"label": "L", "type": "seconds"},
    "nested": {"each": "ul", "fields": {"v": {"any": ["u", {"css": "i", "index": -1}], **_NUMBER}}},
    "stride": {"js": "s", "split": "|", "stride": 2, "fields": {"a": {"part": 1, **_NUMBER}}},
}
_ODD_VALUES = (
    b"5",
    b"+5",
    b"n/a",
    b"\x965 \xb0C",
    b"&hearts;",
    b"\\u20ac<sup>2</sup>",
    b"9x" * 600,
)
PAGES = {
    f"/{number}": re.sub(rb"(?<=[>|] )5|(?<=[>|\[])\d+", lambda _, it=value: it, every_locator.PAGE)
    for number, value in enumerate(_ODD_VALUES)
}
# With `after`, the search for its text lies between the reader and the tokenizer.
SEARCHING = {"css": "li", "after": "</ul>", "default": None}
