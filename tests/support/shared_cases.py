"""The cases in ../shared/cases/: a page, fields, and their model-labelled values."""

import json

from runtimes import SHARED

FILES = ("pages", "small", "doubtful", "replies")


def load(name):
    """Each case, with its `name` and its `body` in bytes. None exist without ../shared."""
    path = SHARED / "cases" / f"{name}.json"
    cases = json.loads(path.read_text(encoding="utf-8")) if path.exists() else []
    for case in cases:
        if "page" in case:
            case["name"] = case["page"]
            folder = "replies" if name == "replies" else "pages"
            case["body"] = (SHARED / folder / case["page"]).read_bytes()
        else:
            case["body"] = case["html"].encode(case.get("encode", "utf-8"))
    return cases


def check(case, values, errors):
    """A field in `or_error` may fail instead."""
    failing = {
        **{it: "" for it in case.get("or_error", ()) if it in errors},
        **case.get("errors", {}),
    }
    expected = {**dict.fromkeys(failing), **case["expect"]}
    expected.update({name: None for name in case.get("or_error", ()) if name in errors})
    assert values == expected
    assert errors.keys() == failing.keys()
    for name, text in failing.items():
        assert text in errors[name]
