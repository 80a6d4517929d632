"""Levels that a page draws in place of writing them: bars, and images that are stretched."""

import re
from typing import NamedTuple

from ._candidate import Field
from ._document import Node
from ._quantities import publish_number
from ._wording import words_of

_BAR = re.compile(r"\b(?:ink|toner\w*|tank|\w*level|bar|gauge|meter|progress|fill|remain\w*)\b")
_NO_BAR = re.compile(r"\b(?:ico?n|logo|nav|menu|title|tool|side|scroll|top|status|bg|frame)\b")
# Each takes one number. The last is where a gradient changes its colour.
_IN_STYLE = (
    r"(?:^|[; ])width: ?([\d.]+)%",
    r"(?:^|[; ])height: ?([\d.]+)%",
    r" 0%,[^%]* ([\d.]+)%",
)


class Gauge(NamedTuple):
    field: Field  # less its `css`
    shown: str


def gauge(node: Node) -> Gauge | None:
    attrs = node.attrs
    if node.tag in ("progress", "meter") or attrs.get("role") == "progressbar":
        name = "value" if "value" in attrs else "aria-valuenow"
        is_percent = attrs.get("max", attrs.get("aria-valuemax")) == "100"
        if name in attrs:
            return _gauge({"attr": name}, attrs[name], "%" * is_percent)
    if node.text_end - node.text_start > 1 or not attrs.keys() & {"style", "height", "width"}:
        return None
    file = attrs.get("src", "").rpartition("/")[2]
    words = words_of(" ".join((attrs.get("class", ""), attrs.get("id", ""), file)))
    if not _BAR.search(words) or _NO_BAR.search(words):
        return None
    if node.children:  # the track that a bar lies in
        return None
    for pattern in reversed(_IN_STYLE):
        found = re.search(pattern, attrs.get("style", ""))
        if found and (found[1] != "100" or attrs["style"].count("%") != 2):
            return _gauge({"attr": "style", "match": pattern}, found[1], "%")
    sizes = [name for name in ("height", "width") if attrs.get(name, "").isdecimal()]
    if node.tag == "img" and len(sizes) == 1:  # in pixels, and nothing says how many are full
        return _gauge({"attr": sizes[0]}, attrs[sizes[0]], "")
    return None


def _gauge(field: Field, shown: str, unit: str) -> Gauge:
    return Gauge(field | {"type": "float", "publish": publish_number("level", unit)}, shown)
