"""The examples in docs/fields.md and docs/library.md."""

import json
import re

import pytest
from fields_support import outcome
from runtimes import ROOT

FIELDS = (ROOT / "docs/fields.md").read_text(encoding="utf-8")
LIBRARY = (ROOT / "docs/library.md").read_text(encoding="utf-8")
ROWS = re.findall(r"^\| `(.+)` \| `(.+)` \| `(.+)` \|$", FIELDS, re.MULTILINE)
BLOCKS = re.findall(r"```html\n(.*?)```" + r"\n```json\n(.*?)```" * 2, FIELDS, re.DOTALL)
PROGRAMS = re.findall(r"```python\n(.*?)```", LIBRARY, re.DOTALL)


def test_every_example_is_found():
    assert len(ROWS) == FIELDS.count("\n| `<") > 0
    assert len(BLOCKS) == FIELDS.count("```html") > 0
    assert PROGRAMS


@pytest.mark.parametrize(("page", "field", "expected"), ROWS + BLOCKS)
def test_field(runtime, page, field, expected):
    values, errors = outcome(runtime, page, {"x": json.loads(field)})
    assert values == {"x": json.loads(expected)}
    assert not errors or "default" in field


@pytest.mark.parametrize("program", PROGRAMS)
def test_program_prints_what_its_comments_say(runtime, program):
    expected = re.findall(r"^# (.*)", program, re.MULTILINE)
    assert runtime.call("callback_probe.printed_by", program) == expected != []
