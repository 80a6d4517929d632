"""Pages on which the nearest match would be a wrong value."""

import pytest
from fields_support import error, outcome, value
from runtimes import Raised

TITLED = "<table><tr><th colspan=2>Power<tr><th>Ch<th>Power<tr><td>1<td>5</table>"
LOCKED = (
    "<table><tr><th>Ch<th>Locked<th>X<tbody id=b><tr><td>1<td>yes<td>Locked<tr><td>2<td>no<td>q"
)
TWO_PARTS = (
    "<table><tr><th colspan=2>Down<tr><td>Ch<td>Power<tr><td>1<td>2"
    "<tr><th colspan=2>Up<tr><td>Power<td>Ch<tr><td>40<td>7</table>"
)
STACKED = (
    "<table><tr><th rowspan=2>Port<th colspan=2>Speed<tr><th>Set<th>Now<tr><td>1<td>auto<td>10"
)


@pytest.mark.parametrize(
    "page, field, expected",
    [
        ("<dl><dt>Gateway<dd>::<dt>DNS<dd>x</dl>", {"label": "Gateway"}, "::"),
        ("<b>Gateway:</b> ::<br><b>DNS:</b> x", {"label": "Gateway"}, "::"),
        ("<span>Prefix:</span><span>fe80::</span>", {"label": "Prefix"}, "fe80::"),
        (TITLED, {"column": "Power", "row": "1"}, "5"),
        (TITLED, {"column": "Power"}, "5"),
        (TITLED, {"table": "Ch", "fields": {"p": {"column": "Power"}}}, [{"p": "5"}]),
        (STACKED, {"table": "Now", "fields": {"p": {"column": "Port"}}}, [{"p": "1"}]),
        (LOCKED, {"column": "Locked", "within": "#b", "all": True}, ["yes", "no"]),
        (
            LOCKED,
            {"table": "Ch", "fields": {"p": {"any": [{"column": "Locked"}, {"column": "Z"}]}}},
            [{"p": "yes"}, {"p": "no"}],
        ),
        (
            TWO_PARTS,
            {"each": "table", "fields": {"p": {"column": "Power", "section": "Up"}}},
            [{"p": "40"}],
        ),
        ('<select name=s size="          1"><option>a</select>', {"input": "s"}, "a"),
        (
            "<fieldset disabled><div><form><input name=a value=1></form></div></fieldset>",
            {"each": "div", "fields": {"f": {"form": "form"}}},
            [{"f": {}}],
        ),
    ],
)
def test_the_right_value(runtime, page, field, expected):
    assert value(runtime, page, field) == expected


@pytest.mark.parametrize(
    "page",
    ["<dl><dt>Power<dd></dd><dt>Phase 2<dd>5</dl>", "<b>Power:</b> <br><b>Phase 2:</b> 6"],
)
def test_the_next_label_is_no_value(runtime, page):
    assert "not found" in error(runtime, page, {"label": "Power", "type": "int"})


def test_a_greater_value_limit_leaves_room_for_every_source(runtime):
    page = "<script>w=[1,2]</script><textarea name=t>" + "x" * 5000
    fields = {"t": {"table": "No", "default": []}, "w": {"js": "w"}, "x": {"input": "t"}}
    values, _ = outcome(runtime, page, fields, limits={"value": 6000})
    assert values == {"t": [], "w": ["1", "2"], "x": "x" * 5000}


@pytest.mark.parametrize(
    "page, field", [("<form></form>", {"form": "form"}), ("<table><th>A</table>", {"table": "A"})]
)
def test_empty_matches_count_against_the_limit(runtime, page, field):
    with pytest.raises(Raised, match="limits.results"):
        outcome(runtime, page * 100, {"x": {**field, "all": True}}, limits={"results": 100})


def test_a_form_counts_once_beside_another_forms_control(runtime):
    controls = "".join(f"<input name=wl_setting_{n:03} value=12345678>" for n in range(150))
    page = f"<form id=a>{controls}</form><input form=b name=x>"
    assert len(value(runtime, page, {"form": "#a"})) == 150
