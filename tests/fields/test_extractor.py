"""extract() and Extractor: sources, callbacks, reuse, errors and limits."""

import pytest
from every_locator import FIELDS, PAGE, VALUES
from fields_support import error, outcome, value
from runtimes import Raised

TAIL = b"<p>more</p>" * 100


def probe(runtime, function, *args, **options):
    return runtime.call("extractor_probe." + function, *args, **options)


def test_all_locators_share_one_pass(runtime):
    assert outcome(runtime, PAGE, FIELDS, sizes=(1, 2, 3, 7, 64, 256, 1000)) == (VALUES, {})


@pytest.mark.parametrize("chunk", [1, 5, 4096])
def test_any_size_of_buffer(runtime, chunk):
    assert outcome(runtime, PAGE, FIELDS, limits={"chunk": chunk}) == (VALUES, {})


def test_sixty_four_fields(runtime):
    kinds = [
        ("<p id=p{0}>{0}</p>", lambda n: f"#p{n}"),
        ("<p><b>Label {0}</b> {0}</p>", lambda n: {"label": f"Label {n}"}),
        ("<table><tr><th>H{0}<tr><td>{0}</table>", lambda n: {"column": f"H{n}"}),
        ("<input name=n{0} value={0}>", lambda n: {"input": f"n{n}"}),
        ("<script>v{0}={0}</script>", lambda n: {"js": f"v{n}"}),
        ("[{0}:{0}]", lambda n: {"between": [f"[{n}:", "]"]}),
        ("<h2>S{0}</h2><i>{0}</i>", lambda n: {"css": "i", "section": f"S{n}"}),
        ("<a data-{0}={0}></a>", lambda n: {"css": "a", "attr": f"data-{n}"}),
    ]
    page = "".join(kinds[n % 8][0].format(n) for n in reversed(range(64)))
    fields = {str(n): kinds[n % 8][1](n) for n in range(64)}
    assert outcome(runtime, page, fields) == ({name: name for name in fields}, {})


def test_sixty_four_fields_read_one_long_text_at_once(runtime):
    fields = {str(n): "p" for n in range(64)}
    values, _ = outcome(runtime, "<p>" + "x" * 1000, fields, limits={"results": 1 << 17})
    assert list(values.values()) == ["x" * 1000] * 64


# Sources


def test_bytes_of_any_kind_but_not_text(runtime):
    results = probe(runtime, "each_kind_of_bytes", b"<p>a", {"p": "p"})
    assert results == [{"p": "a"}] * 4 + ["TypeError"]


@pytest.mark.parametrize("step", [1, 256])
def test_a_stream_is_read_through_one_buffer_and_left_open(runtime, step):
    seen = probe(runtime, "read", PAGE, FIELDS, step=step, chunk=32)
    assert seen == {"result": VALUES, "read": len(PAGE), "closed": False, "buffers": [32]}


@pytest.mark.parametrize(
    ("fields", "length", "result"),
    [
        ({"x": "b"}, 14, {"x": "1"}),
        ({"x": "i"}, 14, {"x": "234"}),
        ({"x": "b"}, 999, {"x": "1"}),
        ({"x": "i"}, 999, "SourceError"),
        ({"x": "u"}, 14, "FieldError"),
        ({"x": "i:odd"}, 14, "SpecError"),
    ],
)
def test_a_response_is_always_closed_and_never_a_shorter_page(runtime, fields, length, result):
    seen = probe(runtime, "read", b"<b>1</b><i>234", fields, {"Content-Length": str(length)})
    assert (seen["result"], seen["closed"]) == (result, True)


def test_a_stream_that_breaks_is_no_shorter_page(runtime):
    assert probe(runtime, "read", b"<p>12", {"x": "p"}, breaks=True)["result"] == "SourceError"


@pytest.mark.parametrize(
    ("content_type", "body", "field"),
    [
        ("text/html; charset=ISO-8859-1", b"<meta charset=utf-8><p>\xe9", "p"),
        ("text/html; charset=ISO-8859-1", b"\xef\xbb\xbf<p>\xc3\xa9", "p"),
        ("application/x-javascript; charset=latin1", b"v='\xe9'", {"js": "v"}),
        ("text/javascript", b"\xef\xbb\xbfv='\xc3\xa9'", {"js": "v"}),
        ("Application/JSON", b'{"v": "\\u00e9"}', {"js": "v"}),
    ],
)
def test_the_content_type_is_followed(runtime, content_type, body, field):
    seen = probe(runtime, "read", body, {"x": field}, {"content-type": content_type})
    assert seen["result"] == {"x": "é"}


# Stopping early


@pytest.mark.parametrize(
    ("start", "field"),
    [
        (b"<p>1</p>", "p"),
        (b"<p>--</p>", {"css": "p", "type": "int", "default": 0}),
        (b"<a href=1>", {"css": "a", "attr": "href"}),
        (b"<ul><li>1</ul>", "li:last-child"),
        (b"<b>L</b>1<br>", {"label": "L"}),
        (b"<table><tr><td>L<td>1</td>", {"label": "L"}),
        (b"<table><tr><td>H<tr><td>1</td>", {"column": "H"}),
        (b"<table><tr><td>H<tr><td>1</table>", {"table": "H"}),
        (b"<input name=n>", {"input": "n"}),
        (b"<select name=n><option>1</select>", {"input": "n"}),
        (b"<form><input name=n></form>", {"form": "form"}),
        (b"<script>v=1;", {"js": "v"}),
        (b"[1]", {"between": ["[", "]"]}),
        (b"<b>1</b>", {"any": ["b", "u"]}),
        (b"<b>1</b>", {"each": "b", "index": 0, "fields": {"v": {}}}),
    ],
)
def test_reading_stops_once_the_field_is_settled(runtime, start, field):
    seen = probe(runtime, "read", start + TAIL, {"x": field}, step=1)
    assert isinstance(seen["result"], dict)
    assert seen["read"] == len(start)


@pytest.mark.parametrize(
    "field",
    [{"css": "p", "all": True}, {"css": "p", "index": -1}, {"any": ["u", "p"]}, {"input": "n"}],
)
def test_some_fields_need_the_whole_page(runtime, field):
    page = b"<input type=radio name=n checked>" + TAIL
    assert probe(runtime, "read", page, {"x": field})["read"] == len(page)


def test_what_follows_the_last_value_cannot_fail_the_page(runtime):
    assert value(runtime, "<p>1</p>" + "<div>" * 200, "p", sizes=(1, 4096)) == "1"


# Pushing, and using an Extractor again


def test_done_and_close(runtime):
    calls = [("done",), ("feed", b"<p>1"), ("done",), ("feed", b""), ("feed", b"2</p>"), ("done",)]
    calls += [("feed", b"<p>3</p>"), ("close",), ("close",), ("reset",), ("done",)]
    results = probe(runtime, "steps", {"x": "p"}, calls)
    expected = [False, False, True, {"x": "12"}, {"x": "12"}, False]
    assert [result for result in results if result is not None] == expected


def test_no_fields_and_no_page(runtime):
    assert outcome(runtime, "<p>", {}) == ({}, {})
    values, errors = outcome(runtime, "", FIELDS)
    assert values == dict.fromkeys(FIELDS)
    assert all(errors[name].startswith(f"{name}: not found") for name in FIELDS)


def test_results_outlast_the_next_page(runtime):
    calls = [("read", b"<p>1"), ("errors",), ("read", b"<p>2<i>3"), ("errors",)]
    fields = {"p": {"css": "p", "all": True}, "i": "i"}
    first, first_errors, second, second_errors = probe(runtime, "steps", fields, calls)
    assert (first, list(first_errors)) == ({"p": ["1"], "i": None}, ["i"])
    assert (second, second_errors) == ({"p": ["23"], "i": "3"}, {})


def test_a_pages_charset_ends_with_it(runtime):
    pages = [b"<meta charset=latin1><b>\xe4</b>\xe9", "<b>ä</b>é".encode()] * 2
    fields = {"label": {"label": "ä"}, "css": {"css": "body"}}
    results = probe(runtime, "steps", fields, [("read", page) for page in pages])
    assert results == [{"label": "é", "css": "äé"}] * 4


def test_nothing_carries_over_from_a_page_that_was_cut_anywhere(runtime):
    assert probe(runtime, "after_each_cut", PAGE, FIELDS) == [(VALUES, {})]


def test_extractors_take_turns_with_shared_buffers(runtime):
    in_turn, interrupted = probe(runtime, "sharing", PAGE, FIELDS, {"x": {"label": "L"}})
    assert in_turn == [VALUES, {"x": "5 V"}, VALUES]
    assert interrupted == "HtmlParseError"


def test_parse_float_makes_the_floats(runtime):
    fields = {"x": {"css": "p", "type": "float"}}
    result = probe(runtime, "floats_as_text", b"<p>9876543.21 kWh", fields)
    assert result["x"].startswith("float ") and float(result["x"][6:]) == 9876543.21


# Callbacks


def test_on_field_hears_each_field_once_as_it_settles(runtime):
    fields = {"gone": {"css": "u", "default": 0}, "b": "b", "i": "i"}
    values, heard = runtime.call("fields_probe.callbacks", b"<i>1</i><b>2</b>...", fields, 1)
    assert heard == [("field", "i", "1", 8), ("field", "b", "2", 16), ("field", "gone", 0, 19)]
    assert values == {"gone": 0, "b": "2", "i": "1"}


def test_on_row_hears_each_record_as_it_ends(runtime):
    fields = {"x": {"each": "p", "key": "v", "fields": {"v": {}}}, "y": {"css": "p", "all": True}}
    values, heard = runtime.call("fields_probe.callbacks", b"<p>1</p><p>2</p>...", fields, 1)
    assert heard[:2] == [("row", "x", {"v": "1"}, 8), ("row", "x", {"v": "2"}, 16)]
    assert values == {"x": {}, "y": ["1", "2"]}


@pytest.mark.parametrize(("index", "rows"), [(0, "1"), (1, "2"), (-1, "3"), (-3, "1")])
def test_on_row_hears_only_the_chosen_table(runtime, index, rows):
    page = b"".join(b"<table><tr><th>H<tr><td>%d</table>" % n for n in (1, 2, 3))
    _, heard = runtime.call("fields_probe.callbacks", page, {"x": {"table": "H", "index": index}})
    assert [row["H"] for kind, _, row, _ in heard if kind == "row"] == list(rows)


def test_rows_from_what_proves_to_be_no_literal_fail_the_field(runtime):
    field = {"js": "v", "stride": 1, "fields": {"a": {"part": 0}}}
    page = b"<script>v = [1, 2].concat(more); v = [3]</script>"
    values, heard = runtime.call("fields_probe.callbacks", page, {"x": field})
    assert values == {"x": None}
    assert {"a": "3"} not in [row for _, _, row, _ in heard]


def test_an_extractor_works_again_after_any_callback_has_raised(runtime):
    outcomes, undisturbed = probe(runtime, "after_each_raise", PAGE, FIELDS)
    assert len(undisturbed) == len(FIELDS) + 6
    assert outcomes == [("HtmlParseError", undisturbed)] * len(undisturbed)


@pytest.mark.parametrize("field", ["b", {"between": ["<b>", "<"]}, "u"])
@pytest.mark.parametrize(
    ("method", "args"), [("reset", ()), ("read", (b"<i>3",)), ("feed", (b"<i>3",)), ("close", ())]
)
def test_a_callback_cannot_disturb_its_own_page(runtime, field, method, args):
    fields = {"x": field, "y": {"css": "i", "all": True}}
    values, result = probe(runtime, "from_a_callback", b"<b>1</b><i>2</i>", fields, method, args)
    assert (values["y"], result) == (["2"], "HtmlParseError")


# Errors and limits


def test_extract_raises_for_the_fields_without_a_default(runtime):
    fields = {"ok": "p", "bad": {"css": "p", "type": "int"}, "spare": {"css": "u", "default": None}}
    with pytest.raises(Raised, match='FieldError: bad: "--"') as raised:
        runtime.call("fields_probe.extracted", b"<p>--", fields)
    assert "spare" not in raised.value.message
    assert raised.value.details["values"] == {"ok": "--", "bad": None, "spare": None}
    assert raised.value.details["errors"].keys() == {"bad", "spare"}
    assert raised.value.details["error_kinds"] == {"bad": "empty", "spare": "not_found"}


def test_extract_returns_defaults_nulls_and_lists_with_gaps(runtime):
    fields = {
        "default": {"css": "u", "default": None},
        "null": {"css": "p", "map": {"--": None}},
        "list": {"css": "p", "all": True, "type": "int"},
    }
    values = runtime.call("fields_probe.extracted", b"<p>--<p>1", fields)
    assert values == {"default": None, "null": None, "list": [None, 1]}


def test_a_value_is_whole_or_fails(runtime):
    assert value(runtime, "<p>  " + "x" * 1024 + " " * 3000, "p") == "x" * 1024
    assert "limits.value = 1024" in error(runtime, "<p>" + "x" * 1025, "p")
    assert value(runtime, "<p>" + "x" * 4000, "p", limits={"value": 4000}) == "x" * 4000
    pinned = {"value": 6000, "capture": 4096}
    assert "limits.capture" in error(runtime, "<p>" + "x" * 5000, "p", limits=pinned)


def test_a_value_inside_one_that_is_too_long(runtime):
    page = "<div>" + "x" * 1000 + "<b>" + "y" * 1000 + "</b></div>"
    assert outcome(runtime, page, {"div": "div", "b": "b"})[0] == {"div": None, "b": "y" * 1000}


@pytest.mark.parametrize(
    ("rest", "limit"), [("<div>" * 200, "limits.depth = 128"), ("<i>12345</i>" * 999, "on_row")]
)
def test_a_limit_error_keeps_the_values_so_far(runtime, rest, limit):
    fields = {"p": "p", "i": {"css": "i", "all": True}}
    page = ("<p>1</p>" + rest).encode()
    with pytest.raises(Raised, match="LimitError.*" + limit) as raised:
        runtime.call("fields_probe.extracted", page, fields)
    assert raised.value.details["values"] == {"p": "1", "i": None}
    results = probe(runtime, "steps", fields, [("read", page), ("read", b"<p>2<i>3")])
    assert results == ["LimitError", {"p": "23", "i": ["3"]}]


@pytest.mark.parametrize(
    ("item", "field"),
    [
        ("<i>12345678</i>", {"css": "i", "index": -2}),
        ("<i>12345678</i>", "i:last-child"),
        ("<i>1,2,3</i>", {"css": "i", "split": ",", "index": -1}),
        ("<p><b>L</b>12345678</p>", {"label": "L", "index": -1}),
        ("<table><td>L<td>1<td>2</table>", {"label": "L", "offset": "all", "index": -1}),
        ("<table><td>H<tr><td>12345678</table>", {"table": "H", "index": -1}),
        ("<form><input name=n value=1></form>", {"form": "form", "index": -1}),
        ("<input name=n form=other><form></form>", {"form": "form", "index": -1}),
        ("<p><i>12345678</i></p>", {"each": "p", "index": -1, "fields": {"v": "i"}}),
        ("<script>v=[1,2];v=[1,2]+x</script>", {"js": "v", "index": -1}),
    ],
)
def test_matches_that_are_passed_over_do_not_count_as_results(runtime, item, field):
    count = 40 if "form=other" not in item else 2
    assert value(runtime, item * count, field, limits={"results": 200}) is not None


@pytest.mark.parametrize(
    ("field", "hint"),
    [
        ({"lable": "a"}, "did you mean 'label'"),
        ({"css": "a", "typ": "int"}, "did you mean 'type'"),
        ({"selector": "a"}, "did you mean 'css'"),
        ({"css": "a", "zzz": 1}, "'zzz' is no key"),
        ({"css": "a", "label": "b"}, "two locators"),
        ({"type": "int"}, "needs one of the locators"),
        (["a"], "must be a selector"),
        (None, "must be a selector"),
        ({"input": "a", "attr": "b"}, "'attr' does not go with 'input'"),
        ({"css": "a", "row": "b"}, "but with column"),
        ({"label": " : "}, "no text"),
        ({"label": 5}, "must be a text"),
        ({"label": "a", "offset": 0}, "counts from 1"),
        ({"column": "a", "offset": "all"}, "use `table`"),
        ({"column": "a", "offset": -1}, "whole number"),
        ({"css": "a", "index": "1"}, "whole number"),
        ({"css": "a", "index": True}, "whole number"),
        ({"css": "a", "all": "true"}, "true or false"),
        ({"css": "a", "all": True, "index": 0}, "both"),
        ({"css": "a", "part": 1}, "needs `split`"),
        ({"css": "a", "split": ""}, "not empty"),
        ({"between": "ab"}, "two texts"),
        ({"between": ["a", ""]}, "two texts"),
        ({"any": []}, "list of fields"),
        ({"any": ["a", {"lable": "b"}]}, "did you mean"),
        ({"each": "a"}, "needs `fields`"),
        ({"each": "a", "fields": {"v": {"lable": "b"}}}, "field 'v'"),
        ({"each": "a", "key": "w", "fields": {"v": "b"}}, "none of its fields"),
        ({"each": "a", "type": "int", "fields": {"v": "b"}}, "sub-fields"),
        ({"js": "a", "stride": 2}, "`fields`"),
        ({"js": "a", "stride": 2, "fields": {"v": {"part": 2}}}, "from 0 to 1"),
        ({"js": "a", "stride": 2, "fields": {"v": {"part": 1.0}}}, "from 0 to 1"),
        ({"js": "a", "stride": 2, "fields": {"v": {"part": 0, "css": "b"}}}, "'css'"),
        ({"js": "a", "stride": 0, "fields": {"v": {"part": 0}}}, "from 1"),
    ],
)
def test_a_bad_field_is_refused_with_a_hint(runtime, field, hint):
    with pytest.raises(Raised, match="SpecError: field 'x': ") as raised:
        outcome(runtime, "", {"x": field})
    assert hint in raised.value.message


def test_the_fields_must_be_a_dict(runtime):
    with pytest.raises(Raised, match="SpecError.*must be a dict"):
        outcome(runtime, "", ["title"])
