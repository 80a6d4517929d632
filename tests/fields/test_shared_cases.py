"""The model-labelled fields of real device pages, and the small troublesome pages."""

import json

import pytest
from fields_support import outcome
from runtimes import SHARED


def cases(name):
    path = SHARED / "cases" / name
    if not path.exists():
        return [pytest.param(None, id="absent")]
    return [
        pytest.param(case, id=case.get("page") or case["name"])
        for case in json.loads(path.read_text(encoding="utf-8"))
    ]


@pytest.mark.parametrize("case", cases("pages.json") + cases("small.json"))
def test_case(shared, runtime, case):
    if "page" in case:
        page = (shared / "pages" / case["page"]).read_bytes()
    else:
        page = case["html"].encode(case.get("encode", "utf-8"))
    values, errors = outcome(runtime, page, case["fields"], **case.get("options", {}))
    failing = case.get("errors", {})
    assert values == {**case["expect"], **dict.fromkeys(failing)}
    assert errors.keys() == failing.keys()
    for name, text in failing.items():
        assert text in errors[name]
