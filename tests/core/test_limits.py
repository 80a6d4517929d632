"""Limits: how they are given, and what happens on either side of each."""

import json

import pytest
from fields_support import error, outcome, value
from parser_support import events
from runtimes import ROOT, Raised

from build import board_names

DEFAULTS = dict(chunk=256, name=64, value=1024, capture=4096, depth=128, columns=64, results=8192)
PAGE = b"""\xef\xbb\xbf<!DOCTYPE html><title>a</titl></title>
<p a='&CounterClockwiseContourIntegral;'>
&CounterClockwiseContourIntegral;\r\n&#x00000000000000000000000000000000000041;<!--b--!c-->
<svg><![CDATA[d]]]></svg><script><!--<script></script></script><foreignobject>"""


def trace(runtime, page, **limits):
    """Each callback's (kind, data, attributes, truncated), less those of implied tags."""
    properties = "truncated", "implied"
    whole, stepped = runtime.call("parser_probe.traces", page, (0, 1), properties, limits=limits)
    assert stepped == whole
    return [event[:4] for event in whole if event[4:] != (True,)]


def raised(runtime, *call, **options):
    with pytest.raises(Raised) as caught:
        runtime.call(*call, **options)
    return caught.value


def test_defaults(runtime):
    assert runtime.call("callback_probe.limits") == DEFAULTS


def test_errors_have_one_base(runtime):
    assert runtime.call("callback_probe.bases_of_errors") == [True] * 4


@pytest.mark.parametrize("name", DEFAULTS)
def test_a_limit_that_makes_no_sense_is_refused(runtime, name):
    for limit in 0, -1, 1 << 40, 64.0, "64", True:
        refusal = raised(runtime, "callback_probe.limits", **{name: limit})
        assert refusal.type == "SpecError" and f"limits.{name} " in refusal.message


@pytest.mark.parametrize("board", board_names())
def test_load_a_board_file(runtime, board):
    path = ROOT / "boards" / f"{board}.json"
    expected = {**DEFAULTS, **json.loads(path.read_bytes())["limits"]}
    assert runtime.call("callback_probe.limits", str(path)) == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_load_keeps_the_default_of_a_limit_left_out(runtime, tmp_path, encoding):
    path = tmp_path / "büro.json"
    path.write_bytes('{"description": "Büro",\r\n"limits": {"depth": 9}}\r\n'.encode(encoding))
    assert runtime.call("callback_probe.limits", str(path)) == {**DEFAULTS, "depth": 9}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not JSON"),
        (b"{limits: {depth: 9}}", "not JSON"),
        ('{"limits": {}}'.encode("utf-16"), "UTF-8"),
        (b"[]", 'no "limits"'),
        (b'{"depth": 9}', 'no "limits"'),
        (b'{"limits": {"dept": 9}}', "'dept' is no limit"),
        (b'{"limits": {"depth": "9"}}', "limits.depth"),
    ],
)
def test_load_names_what_is_wrong(runtime, tmp_path, content, cause):
    path = tmp_path / "board.json"
    path.write_bytes(content)
    refusal = raised(runtime, "callback_probe.limits", str(path))
    assert refusal.type == "SpecError" and cause in refusal.message


def test_chunk_makes_no_difference(runtime):
    expected = events(runtime, PAGE)
    for chunk in (*range(1, 20), 33, 4096):
        assert events(runtime, PAGE, sizes=(0, 7), limits={"chunk": chunk}) == expected


def test_name_cuts_a_longer_name_and_says_so(runtime):
    name = b"abcdefghijklmnopqrstuvwx"
    for limit in range(1, len(name) + 2):
        try:
            heard = trace(runtime, b"<%s><p %s=1><b>" % (name, name), name=limit)
        except Raised as refusal:
            assert refusal.type == "SpecError" and limit < 16
            continue
        kept = heard[0][1]
        assert kept in (name[:limit], name[: max(limit, 16)])
        assert heard == [
            ("start", kept, [], kept != name),
            ("start", b"p", [(kept, b"1")], kept != name),
            ("start", b"b", [], False),
        ]


def test_an_element_with_an_overlong_name_still_nests(runtime):
    name = b"x" * 600
    assert [event[0] for event in trace(runtime, b"<%s>a</%s>b" % (name, name))] == [
        "start",
        "text",
        "end",
        "text",
    ]


def test_value_cuts_what_a_callback_gets_and_says_so(runtime):
    data = b"0123456789"
    page = b"<!doctype %s><a b=%s c=1><!--%s--><b>" % (data, data, data)
    for limit in range(1, len(data) + 2):
        kept, cut = data[:limit], limit < len(data)
        assert trace(runtime, page, value=limit) == [
            ("doctype", kept, None, cut),
            ("start", b"a", [(b"b", kept), (b"c", b"1")], cut),
            ("comment", kept, None, cut),
            ("start", b"b", [], False),
        ]


@pytest.mark.parametrize("limit", [1, 100, 1024, 4000])
def test_a_first_attribute_of_the_full_length_is_whole(runtime, limit):
    data = b"v" * limit
    assert trace(runtime, b"<a b='%s'>" % data, value=limit) == [
        ("start", b"a", [(b"b", data)], False)
    ]


def test_attributes_past_the_tags_room_are_dropped_and_it_says_so(runtime):
    pairs = [(b"a%d" % number, b"1") for number in range(300)]
    page = b"<a %s><b c=1>" % b" ".join(map(b"=".join, pairs))
    (_, _, kept, truncated), following = trace(runtime, page)
    assert truncated and 100 < len(kept) < len(pairs) and kept[:100] == pairs[:100]
    assert following == ("start", b"b", [(b"c", b"1")], False)


def test_text_has_no_limit(runtime):
    heard = events(runtime, b"<p>" + b"a&amp;\r\n" * 300, limits={"value": 1, "capture": 1})
    assert ("text", b"a&\n" * 300) in heard


@pytest.mark.parametrize("field", ["p", {"css": "p", "attr": "title"}], ids=["text", "attribute"])
@pytest.mark.parametrize("name", ["value", "capture"])
def test_a_wanted_value_is_whole_or_fails(runtime, name, field):
    page = b"<p title=0123456789>0123456789"
    for limit in range(1, 12):
        values, errors = outcome(runtime, page, {"x": field}, limits={name: limit})
        if limit >= 10 or (name == "capture" and field != "p"):
            assert values == {"x": "0123456789"}
        else:
            assert values == {"x": None} and f"limits.{name} = {limit}" in errors["x"]


def test_what_nobody_asks_for_may_be_of_any_length(runtime):
    long = b"x" * 2000
    page = b"<%s %s='%s'>%s<!--%s--><script>%s</script><p title='%s'>1" % ((long,) * 7)
    assert value(runtime, page, "p", limits={"value": 4, "capture": 4}) == "1"


def test_a_selector_does_not_guess_at_an_attribute_that_is_too_long(runtime):
    page = b"<p class='aaaa bbbb x'>1"
    assert "limits.value = 8" in error(runtime, page, "p.x", limits={"value": 8})


@pytest.mark.parametrize(
    ("page", "depth"),
    [
        (b"", 2),
        (b"<div><p><br>", 5),
        (b"<table><td>", 6),
        (b"<p><b><i></p><div><div>a", 6),
        (b"<svg><g><g/>", 5),
    ],
)
def test_depth(runtime, page, depth):
    for limit in range(1, depth):
        kind, message = trace(runtime, page, depth=limit)[-1]
        assert kind == "LimitError"
        assert f"limits.depth = {limit}" in message and "Limits(depth=" in message
    assert trace(runtime, page, depth=depth) == trace(runtime, page)


@pytest.mark.parametrize(
    "unit", [b"<p>a", b"<li><font>a</font>", b"<tr><td><b>a", b"<p><font>a", b"</div>", b"<a>a"]
)
def test_unclosed_elements_that_a_browser_closes_do_not_add_up(runtime, unit):
    heard = events(runtime, b"<table><td>" + unit * 60, sizes=(0,), limits={"depth": 12})
    assert heard[-1] == ("end", b"html")


@pytest.mark.parametrize(
    ("name", "rest"), [("depth", b"<div>" * 200), ("results", b"<p>0123456789" * 20)]
)
def test_a_limit_error_keeps_the_values_found_before(runtime, name, rest):
    fields = {"title": "title", "all": {"css": "p", "all": True}}
    page = b"<title>a</title>" + rest
    failure = raised(runtime, "fields_probe.extracted", page, fields, limits={name: 100})
    assert failure.type == "LimitError" and f"Limits({name}=" in failure.message
    assert failure.details["values"]["title"] == "a"


def test_depth_after_the_last_field_does_not_matter(runtime):
    assert value(runtime, b"<title>a</title>" + b"<div>" * 200, "title") == "a"


def test_columns(runtime):
    page = b"<table><tr><td>a<td>b<td>c<tr><td>1<td>2<td>3"
    for limit in 1, 2:
        message = error(runtime, page, {"column": "c"}, limits={"columns": limit})
        assert f"limits.columns = {limit}" in message
    assert value(runtime, page, {"column": "c"}, limits={"columns": 3}) == "3"


def test_the_manual_gives_every_default():
    manual = (ROOT / "docs/limits.md").read_text(encoding="utf-8")
    for name, default in DEFAULTS.items():
        assert f"| `{name}` | {default} " in manual
