"""Fuzz the reading of XML.

Any bytes give the same in viper and in plain Python, whose pointers are checked, at any chunk size.
Where ElementTree accepts them, the elements and text are its own.
"""

import os
import sys
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

import atheris

ROOT = Path(__file__).resolve().parents[2]
sys.path[:0] = [str(ROOT / folder) for folder in ("lib", "tools", "tests/support", "tests/probes")]
os.environ["HTMLPARSE_CHECK_POINTERS"] = "1"

FIELDS = {
    "text": "v",
    "all": {"css": "r > *", "all": True},
    "attribute": {"css": "[n]", "attr": "n"},
    "label": {"label": "T"},
    "records": {"each": "p", "fields": {"v": "v"}},
    "script": {"js": "a"},
}

with atheris.instrument_imports(
    include=["htmlparse_core", "htmlparse_fields._engine"],
    exclude=["htmlparse_core._standin"],
    enable_loader_override=False,
):
    import page_end_probe
    import parser_probe

    page_end_probe.replies([b"<?xml ?><r><v>"], FIELDS)  # loads what is loaded on demand

import parser_support  # noqa: E402
import runtimes  # noqa: E402
import xml_documents  # noqa: E402

LONGEST_PAGE = 48  # in bytes of input, before they are spelt out
NAMES = ["r", "v", "p", "td", "br", "script", "body", "html", "_x", "select"]
TAGS = [form % name for name in NAMES for form in ("<%s>", "</%s>", "<%s/>", "<%s n='1'>")]
SOUND = [*TAGS, *xml_documents.TEXTS, "T", "a=1;"]
BROKEN = "< > </ /> <? ?> <! <!-- --> <![CDATA[ ]]> [ ] ' \" & <!DOCTYPE html encoding=".split()
BROKEN += ["<?xml ", *xml_documents.DOCTYPES]
# The first byte picks a spelling: bytes as they are, pieces of any markup, or whole tags and texts.
SPELLINGS = [
    [bytes([byte]) for byte in range(256)],
    [piece.encode() for piece in (BROKEN + SOUND) * 4],
    [piece.encode() for piece in SOUND * 5],
]


def check(viper, data):
    if len(data) < 2:
        return
    spelling = SPELLINGS[min(data[0] & 3, 2)]
    body = b"".join(spelling[byte] for byte in data[1:LONGEST_PAGE])
    is_sound = spelling is SPELLINGS[2]
    if is_sound:
        body = b"<r>%s</r>" % body
    sizes = (256, 1 + (data[0] >> 4))

    headers = {"content_type": "text/xml" if data[0] & 4 else "", "sized": bool(data[0] & 8)}
    whole, in_parts = page_end_probe.next_reply(body, FIELDS, sizes, headers)
    assert in_parts == whole
    assert viper.call("page_end_probe.next_reply", body, FIELDS, sizes, headers) == [whole, whole]

    if body.startswith((b"\xff\xfe", b"\xfe\xff")):  # Parser refuses UTF-16
        return
    [heard] = parser_support.events_of_each(viper, [body], sizes, xml=True)
    assert parser_probe.events([body], [0], xml=True) == [[heard]]
    if is_sound:
        try:
            expected = xml_documents.outline(ElementTree.fromstring(body))
        except ElementTree.ParseError:
            return
        assert parser_support.outline(heard) == f"<html><body>{expected}</body></html>"


if __name__ == "__main__":
    with runtimes.start("micropython") as unix:
        atheris.Setup(sys.argv, partial(check, unix))
        atheris.Fuzz()
