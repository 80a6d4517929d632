"""Fuzz the JSON reader and `path`: one result for any chunking, and the one that `json` gives.

Takes libFuzzer's arguments.
"""

import json
import os
import re
import sys
from pathlib import Path

import atheris

ROOT = Path(__file__).resolve().parents[2]
sys.path[:0] = [str(ROOT / "lib"), str(ROOT / "tests/support")]
os.environ["HTMLPARSE_CHECK_POINTERS"] = "1"

import json_documents  # noqa: E402

with atheris.instrument_imports(include=["htmlparse_fields"]):
    from htmlparse_mp import Extractor, LimitError, Limits

    PATHS = {"a": ["a"], "deep": ["a", "1", "b"], "all": [None], "b": ["a", None, "b"], "root": []}
    RECORD = {"b": {"json": "b"}, "in": {"json": "a", "fields": {"v": {"json": "$"}}}}
    FIELDS = {
        **{name: {"json": json_documents.path(steps)} for name, steps in PATHS.items()},
        "records": {"json": "[a*]", "key": "@name", "fields": RECORD},
        "last": {"json": "[*]", "index": -1, "part": 1},
        "piece": {"json": "b", "split": ",", "part": 1, "type": "int"},
    }
    SCRIPT_FIELDS = {
        name: {"js": "a", **{"path" if key == "json" else key: it for key, it in field.items()}}
        for name, field in FIELDS.items()
    }
    LIMITS = Limits(depth=8, results=1 << 20)
    BODY = Extractor(FIELDS, LIMITS)
    SCRIPT = Extractor({**SCRIPT_FIELDS, "b": {"js": "b", "all": True}}, LIMITS, script=True)

# The scanner's branches are in a table, where coverage cannot see them: some bytes are phrases.
PHRASES = rb'{"a": ,"b": {"b": [1, ]} null true "x" \u00e9 \ud83d \ude00 /* */ Array( .b='.split()
SPELLINGS = {0x80 + index: phrase for index, phrase in enumerate([*PHRASES, b"x" * 99] * 6)}


def read(extractor, body, size):
    extractor.reset()
    try:
        for at in range(0, len(body), size):
            extractor.feed(body[at : at + size])
        return extractor.close(), extractor.errors
    except LimitError:
        return None


def refuse(_):
    raise ValueError


def plain_json(body):
    """The document, unless it has what docs/json.md says is read otherwise."""
    if len(body) > LIMITS.value // 2 or re.search(rb"(?i)\\u(0000|d[89a-f])|\0", body):
        raise ValueError
    root = json.loads(
        body.decode(),
        parse_int=str,
        parse_float=str,
        parse_constant=refuse,
        object_pairs_hook=lambda pairs: (
            dict(pairs) if len(dict(pairs)) == len(pairs) else refuse(0)
        ),
    )
    return root if body.count(b"[") < 3 else refuse(0)


def check(data):
    if len(data) < 2:
        return
    body = b"".join(SPELLINGS.get(byte, bytes([byte])) for byte in data[1:])
    size = 1 + data[0] % 8
    assert read(SCRIPT, b"a=" + body, size) == read(SCRIPT, b"a=" + body, 256)
    whole = read(BODY, body, 256)
    assert read(BODY, body, size) == whole
    try:
        root = plain_json(body)
    except (ValueError, RecursionError):
        return
    for name, steps in PATHS.items() if whole and isinstance(root, (dict, list)) else ():
        assert whole[0][name] == json_documents.follow(root, steps)


if __name__ == "__main__":
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()
