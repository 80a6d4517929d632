"""A poll must fit an RP2040's stack of 8 KB. docs/design.md has the sums behind these limits."""

import re

import every_locator
import pytest
import runtimes
from gateway_support import BOARDS, write_config
from standin_devices import PASSWORD, USER, FormDevice

MOST_FRAMES = 27  # counted from Gateway.step
MOST_FRAMES_AT_AN_IMPORT = 22
NUMBER = {"type": "float"}
FIELDS = {
    **every_locator.FIELDS,
    "row": {"label": "r", "offset": "all", **NUMBER},
    "uptime": {"label": "L", "type": "seconds"},
    "nested": {"each": "ul", "fields": {"v": {"any": ["u", {"css": "i", "index": -1}], **NUMBER}}},
    "stride": {"js": "s", "split": "|", "stride": 2, "fields": {"a": {"part": 1, **NUMBER}}},
}
LOGIN = {
    "auth": [USER, PASSWORD],
    "login": [
        {
            "form": "[name=loginform]",
            "data": {"loginName": "${user}", "loginPassword": "${password}"},
        }
    ],
}


@pytest.mark.parametrize("value", [b"5", b"+5", b"n/a", b"\x965 \xb0C", b"&hearts;", b"9x" * 600])
@pytest.mark.parametrize("name", FIELDS)
def test_no_chain_of_calls_is_too_long(tmp_path, capsys, name, value):
    page = re.sub(rb"(?<=[>|] )5|(?<=[>|\[])\d+", lambda _: value, every_locator.PAGE)
    # With `after`, the search for its text lies between the reader and the tokenizer.
    late = {"css": "li", "after": "</ul>", "default": None}
    fields = {name: FIELDS[name], "late": late, "found": "title"}
    with FormDevice({"/": page}) as device, runtimes.start("cpython") as process:
        entry = {"name": "d", "url": device.url, "fields": fields, **LOGIN}
        config = write_config(tmp_path, devices=[entry])
        calls, imports = process.call(
            "stack_probe.deepest", str(config), str(BOARDS / "unix.json"), 1
        )
    assert '"problem":null' in capsys.readouterr().out
    assert len(calls) <= MOST_FRAMES, calls
    assert len(imports) <= MOST_FRAMES_AT_AN_IMPORT, imports
