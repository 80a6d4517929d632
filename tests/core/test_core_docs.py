"""The examples in docs/parser.md, nesting.md, limits.md, xml.md and json.md hold."""

import re

import pytest
from fields_support import outcome
from parser_support import browser_outline, events, in_body, outline
from runtimes import ROOT

DOCS = {
    name: (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8")
    for name in ("parser", "nesting", "limits", "xml", "json")
}
PROGRAMS = re.findall(r"```python\n(.*?)```", "".join(DOCS.values()), re.DOTALL)
_CELL = r" `(<[^`]*|[^`]*<[^`]*)` \|"
REPAIRED = re.findall(rf"^\|[^|]*\|{_CELL * 2}$", DOCS["nesting"], re.MULTILINE)
DIFFERENT = re.findall(rf"^\|[^|]*\|{_CELL * 3}$", DOCS["nesting"], re.MULTILINE)
GIVES = re.findall(r"`(<[^`]*)` gives `([^`]*)`", DOCS["nesting"])


def test_every_example_is_found():
    assert len(REPAIRED + DIFFERENT) == len(re.findall(r"^\|.*`", DOCS["nesting"], re.MULTILINE))
    assert PROGRAMS and REPAIRED and DIFFERENT and GIVES


@pytest.mark.parametrize("program", PROGRAMS)
def test_program_prints_what_its_comments_say(runtime, program):
    expected = re.findall(r"^# (.*)", program, re.MULTILINE)
    assert runtime.call("callback_probe.printed_by", program) == expected != []


@pytest.mark.parametrize(("page", "expected"), REPAIRED)
def test_repaired(runtime, page, expected):
    assert in_body(outline(events(runtime, page))) == in_body(browser_outline(page)) == expected


@pytest.mark.parametrize(("page", "browser", "parser"), DIFFERENT)
def test_different(runtime, page, browser, parser):
    assert in_body(browser_outline(page)) == browser
    assert in_body(outline(events(runtime, page))) == parser != browser


@pytest.mark.parametrize(("page", "expected"), GIVES)
def test_simplified(runtime, page, expected):
    assert in_body(outline(events(runtime, page))) == expected


@pytest.mark.parametrize(
    ("page", "found"),
    [
        (
            "<table><b>X</b></table>",
            {"body > b": ["X"], "table > b": [], "table:first-child": ["X"]},
        ),
        ("<p>a<body class=on>", {"body.on": []}),
        ("<p><b class=on>a<p>X", {".on": ["a"]}),
    ],
)
def test_what_selectors_find(runtime, page, found):
    assert f"`{page}`" in DOCS["nesting"]
    fields = {selector: {"css": selector, "all": True, "default": []} for selector in found}
    assert outcome(runtime, page, fields)[0] == found


def test_names_in_svg_are_lower_case(runtime):
    heard = events(runtime, "<svg><foreignObject viewBox=1>")
    assert ("start", b"foreignobject", [(b"viewbox", b"1")], False) in heard
