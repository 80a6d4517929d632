"""What `js` makes of null, of other kinds of script, and of a path through code."""

import pytest
from fields_support import error, outcome, value


def script(source):
    return f"<script>{source}</script>"


@pytest.mark.parametrize(
    "source",
    [
        "a = {v: null}; b = {v: 5}",
        "a = {v: undefined}; b = {v: 5}",
        "a = {v: -nan}; b = {v: 5}",
        "a = {v: , w: 1}; b = {v: 5}",
        "a.v = null; b.v = 5",
        "c[0].v = null; c[1].v = 5",
        "var v = ; function f() { v = 5 }",
        "var v =\nvar w = 1; v = 5",
        "var v = null",
        "v =</script><script>v = 5",
        "var v = null; v = 1 + w",
    ],
)
def test_no_value_is_not_the_next_one(runtime, source):
    assert "null" in error(runtime, script(source), {"js": "v"})


@pytest.mark.parametrize(
    "source",
    [
        "var v = null; v = 5",
        "var v = null; v = undefined; v = f(); show({v: 5})",
        "this.v = null; v = 5",
        "a.v = null; b.v = 7; a.v = 5",
        "c[0].v = null; c[0].v = 5",
        "a = {v: null || 1}; v = 5",
    ],
)
def test_what_is_null_at_first_gives_its_later_value(runtime, source):
    assert value(runtime, script(source), {"js": "v"}) == "5"


def test_null_keeps_its_place(runtime):
    for source, field in [
        ("v = [1, null, 3]", {"js": "v"}),
        ("v = new Array(1, , 3)", {"js": "v"}),
        ("f({v: 1}, {v: null}, {v: 3})", {"js": "v", "all": True}),
        ("a.v = 1; b.v = null; c.v = 3", {"js": "v", "all": True}),
        ("f({v: {w: 1}}, {v: null}, {v: {w: 3}})", {"js": "v", "path": "w", "all": True}),
    ]:
        values, errors = outcome(runtime, script(source), {"x": field})
        assert values["x"] == ["1", None, "3"]
        assert "null" in errors["x"]


def test_a_variable_that_is_cleared_keeps_its_values(runtime):
    page = script("v = null; v = 1; v = null; v = 2; v = null")
    assert value(runtime, page, {"js": "v", "all": True}) == ["1", "2"]
    assert value(runtime, page, {"js": "v", "index": -1}) == "2"


@pytest.mark.parametrize("kind", ["text/template", "text/html", "text/x-jsrender-template"])
def test_a_template_is_no_script(runtime, kind):
    assert (
        value(runtime, f"<script type={kind}>v = 1</script>" + script("v = 2"), {"js": "v"}) == "2"
    )


@pytest.mark.parametrize("kind", ["", " ", "Text/JavaScript", "module", "application/ld+json"])
def test_scripts_and_json_are_read(runtime, kind):
    assert value(runtime, f'<script type="{kind}">{{"v": 1}}</script>', {"js": "v"}) == "1"


def test_only_a_page_with_no_script_is_told_of_the_option(runtime):
    assert "`script`" in error(runtime, "var v = 1;", {"js": "v"})
    assert "`script`" not in error(runtime, script("var w = 1;"), {"js": "v"})


def test_references_are_decoded_in_numbers(runtime):
    page = script('v = ["&minus;5 &deg;C", "&#8722;12&nbsp;V"]')
    assert value(runtime, page, {"js": "v", "type": "int"}) == [-5, -12]


@pytest.mark.parametrize(
    "source, path",
    [
        ("d = new Array(new Array(1, 2), new Array(3, 5))", "[1][1]"),
        ("d = {f: function () { return /[,]/; }, g() {}, n: a ? b : c, v: '' + '5'}", "v"),
        ("d = [x + 1, f(2, 3), 5]", "[2]"),
        ("d = null; d = {}; d = {new: 5}", "new"),
        ("d = {w: 1}.w; d = {v: 5}\nvar e", "v"),
    ],
)
def test_a_path_passes_over_code(runtime, source, path):
    assert value(runtime, script(source), {"js": "d", "path": path}) == "5"


@pytest.mark.parametrize(
    "source, path",
    [
        ("d = {v: 1 + x, w: 5}", "v"),
        ("d = [...rest, 5]", "[1]"),
        ("d = [1, 2].map(f)", "[0]"),
        ("d = [1, 2].map(f)", "[*]"),
        ("d = new Array(8)", "[0]"),
        ("d = {v: 12", "v"),
        ("a = {d: {}}; b = {d: {v: 5}}", "v"),
    ],
)
def test_a_path_gives_nothing_that_code_would_change(runtime, source, path):
    error(runtime, script(source), {"js": "d", "path": path})


def test_fields_may_want_the_same_text(runtime):
    fields = {"a": {"js": "d", "path": "e.v"}, "b": {"js": "e", "path": "v"}, "c": {"js": "v"}}
    page = script('d = {e: {v: "\\u00e9"}}')
    assert outcome(runtime, page, fields) == (dict.fromkeys("abc", "é"), {})
