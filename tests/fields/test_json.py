"""The `json` locator, and `path` into a script's literal, which must read alike."""

import pytest
from fields_support import error, outcome, value
from htmlparse_mp import Extractor, LimitError, Limits, SpecError, extract

PLANT = """{"sys": {"up": 12, "name": "attic"}, "a.b": 1, "1": "one", "none": null,
"rows": [["a", 10], ["b"], ["c", 30]], "empty": [], "csv": "1;2;3;4",
"switch:0": {"on": true, "w": 1.50}, "wifi": {"w": 9}, "switch:1": {"on": false, "w": -2e1},
"racks": [{"id": "x", "fans": [{"rpm": 900}, {"rpm": 950}]}, {"id": "y", "fans": []}]}"""
WATTS = {"w": {"json": "w", "type": "float"}}


@pytest.fixture(params=["json", "js"])
def read(request, runtime):
    """Values and errors of a field, in a body and in a script."""

    def read(text, field):
        if request.param == "js":
            field = {"js": "d", **{"path" if k == "json" else k: v for k, v in field.items()}}
            text = f"<script>var d = {text};</script>"
        values, errors = outcome(runtime, text, {"x": field})
        return values["x"], errors.get("x")

    return read


@pytest.mark.parametrize(
    "field, expected",
    [
        ({"json": "sys.up"}, "12"),
        ({"json": "$.sys['name']"}, "attic"),
        ({"json": '["a.b"]', "type": "int"}, 1),
        ({"json": "[1]"}, "one"),
        ({"json": 'rows["2"][1]'}, "30"),
        ({"json": '["switch:0"].w'}, "1.50"),
        ({"json": "rows"}, [["a", "10"], ["b"], ["c", "30"]]),
        ({"json": "rows[*][0]"}, ["a", "b", "c"]),
        ({"json": "rows[*][0]", "index": -1}, "c"),
        ({"json": "rows[*][0]", "index": 1}, "b"),
        ({"json": "rows[*]", "part": -1}, ["10", "b", "30"]),
        ({"json": "rows", "part": 2}, ["c", "30"]),
        ({"json": "sys[*]"}, ["12", "attic"]),
        ({"json": "empty[*]"}, []),
        ({"json": "empty", "fields": WATTS}, []),
        ({"json": "[switch:*].on", "type": "bool"}, [True, False]),
        ({"json": "racks[*].fans[*].rpm", "type": "int"}, [[900, 950], []]),
        ({"json": "csv", "split": ";", "part": 2}, "3"),
        (
            {"json": "csv", "split": ";", "stride": 2, "fields": {"b": {"part": 1}}},
            [{"b": "2"}, {"b": "4"}],
        ),
        ({"json": "rows[0]", "stride": 2, "fields": {"n": {"part": 1}}}, [{"n": "10"}]),
        (
            {"json": "[switch:*]", "key": "@name", "fields": WATTS},
            {"switch:0": {"w": 1.5}, "switch:1": {"w": -20.0}},
        ),
        ({"json": "[switch:*]", "index": 1, "fields": WATTS}, {"w": -20.0}),
        (
            {"json": "sys", "fields": {"k": {"json": "@name"}, "v": {"json": "$"}}},
            [{"k": "up", "v": "12"}, {"k": "name", "v": "attic"}],
        ),
        (
            {
                "json": "racks",
                "key": "id",
                "fields": {
                    "id": {"any": [{"json": "name"}, {"json": "id"}]},
                    "fans": {"json": "fans", "fields": {"rpm": {"json": "rpm", "type": "int"}}},
                },
            },
            {"x": {"id": "x", "fans": [{"rpm": 900}, {"rpm": 950}]}, "y": {"id": "y", "fans": []}},
        ),
    ],
)
def test_paths(read, field, expected):
    assert read(PLANT, field) == (expected, None)


@pytest.mark.parametrize(
    "field, expected, said",
    [
        ({"json": "none"}, None, "null"),
        ({"json": "none.deeper"}, None, "null"),
        ({"json": "none", "default": 0}, 0, "null"),
        ({"json": "none", "fields": WATTS}, None, "null"),
        ({"json": "up"}, None, "not found"),
        ({"json": "rows[3]"}, None, "not found"),
        ({"json": "[light:*]"}, None, "not found"),
        ({"json": "sys"}, None, "it is an object"),
        ({"json": "sys.up", "part": 0}, None, "no array"),
        ({"json": "rows[*][1]", "type": "int"}, [10, None, 30], "not found"),
        ({"json": "racks[*].fans[1].rpm"}, ["950", None], "not found"),
    ],
)
def test_what_is_not_there_fails_and_keeps_its_place(read, field, expected, said):
    found, message = read(PLANT, field)
    assert found == expected
    assert said in message


@pytest.mark.parametrize(
    "text, path, expected",
    [
        ("{a: 1, 'b': 'it\\'s', }", "b", "it's"),
        ("{0:7,1:8}", "[0]", "7"),
        ('{/* "a": 1 */ "a" // no\n : 2/**/}', "a", "2"),
        ("[1, 2, ]", "$", ["1", "2"]),
        ('{"n": NaN, "i": -Infinity, "a": , "b": 2}', "b", "2"),
        ("[1,,3]", "[2]", "3"),
        ('{"a": 1, "a": 2}', "a", "1"),
        ('{"\\u00e9\\ud83d\\ude00": "\\ud83d\\ude00\\n\\/\\u20ac"}', "é😀", "😀\n/€"),
        ('{"a": "\\ud83dx\\ude00\\u0000"}', "a", "\ufffdx\ufffd\ufffd"),
        ('{"a": "' + "x\\ud83d\\ude00" * 150 + '"}', "a", "x😀" * 150),
        ('{"a": ' + "1234567890" * 30 + ".10}", "a", "1234567890" * 30 + ".10"),
        ('{"' + "a" * 500 + '": 1, "s": "}],\\"a\\":2", "a": 3}', "a", "3"),
    ],
)
def test_what_devices_write(read, text, path, expected):
    assert read(text, {"json": path}) == (expected, None)


def test_a_value_is_bounded_but_a_text_that_is_split_is_not(read):
    text = '{"a": "' + "1," * 700 + '5"}'
    assert "limits.value" in read(text, {"json": "a"})[1]
    assert read(text, {"json": "a", "split": ",", "part": 700}) == ("5", None)


def test_references_are_decoded_where_a_number_is_read(read):
    assert read('{"t": "&minus;5 &deg;C"}', {"json": "t", "type": "int"}) == (-5, None)
    assert read('{"t": "&minus;5"}', {"json": "t"}) == ("&minus;5", None)


@pytest.mark.parametrize(
    "body, path, said",
    [
        ('{"a": 12', "a", "cut short"),
        ('{"a": "12', "a", "cut short"),
        ('{"a": [1, 2, ', "a", "cut short"),
        ('{"a": [1, 2, ', "a[*]", "cut short"),
        ('{"b": 1, ', "a", "cut short"),
        ('{"a": 21,5', "a", "cut short"),
        ('{"a": 21,5, "b": 1}', "a", "decimal comma"),
        ('{"a": 1 2}', "a", "malformed at byte 8"),
        ('{"a": "say "hi""}', "a", "malformed"),
        ("[1 2, 3]", "[1]", "malformed"),
        ('{"b": [1}, "a": 2}', "a", "malformed"),
        ('{"a": 1.2.3}', "a", "bare word"),
        ('{"a": "C:\\data"}', "a", "backslash"),
        ('{"a": "\\u12"}', "a", "backslash"),
        ('{"a": nan}', "a", "nan"),
        ("", "a", "no JSON"),
        ('<p>{"a": 1}', "a", "no JSON"),
        ("Not found", "$", "no JSON"),
    ],
)
def test_a_broken_body_gives_no_value(runtime, body, path, said):
    assert said in error(runtime, body, {"json": path})


@pytest.mark.parametrize(
    "body, path, expected",
    [
        ('{"a": 1, "b": ?? ??', "a", "1"),
        ('{"a": 1,', "a", "1"),
        ('{"a": "x"', "a", "x"),
        ('{"b": "C:\\data", "c": oops, "a": 1}\0\0', "a", "1"),
        ('\ufeff\r\n {"a": 1}', "a", "1"),
        ("42", "$", "42"),
        ('"on"\n', "$", "on"),
    ],
)
def test_a_fault_elsewhere_costs_nothing(runtime, body, path, expected):
    assert value(runtime, body, {"json": path}) == expected


def test_repeated_keys_are_matches(runtime):
    body = '{"a": {"v": 1, "v": 2}, "a": {"v": 3}}'
    assert value(runtime, body, {"json": "a.v", "all": True}) == ["1", "2", "3"]
    assert value(runtime, body, {"json": "a.v", "index": -1}) == "3"


@pytest.mark.parametrize("start", ["", "\ufeff \n"])
def test_json_mixes_with_the_locators_that_stored_configs_use(runtime, start):
    fields = {
        "json": {"json": "freq.val"},
        "js": {"js": "val", "after": '"freq"'},
        "between": {"between": ['"unit":"', '"']},
    }
    body = start + '{"day":{"unit":"<b>","val":1},"freq":{"val":50}}'
    assert outcome(runtime, body, fields) == ({"json": "50", "js": "50", "between": "<b>"}, {})


def test_one_field_reads_json_or_html(runtime):
    field = {"any": [{"json": "t"}, "#t"], "type": "int"}
    assert value(runtime, '{"t": 4}', field) == value(runtime, "<p id=t>4", field) == 4


def test_reading_stops_at_the_last_value_and_rows_are_passed_on():
    rows = []
    fields = {"a": {"json": "a"}, "r": {"json": "r", "key": "@name", "fields": WATTS}}
    extractor = Extractor(fields, Limits(results=64), on_row=lambda _, row: rows.append(row))
    extractor.feed(b'{"a": 1, "r": [' + b'{"w": 2},' * 100)
    assert not extractor.done
    extractor.feed(b"]")
    assert extractor.done
    assert rows == [{"w": 2.0, "@name": str(number)} for number in range(100)]
    assert extractor.close() == {"a": "1", "r": {}}
    assert extractor.read(b'{"r": [], "a": null}') == {"a": None, "r": {}}
    assert extractor.error_kinds == {"a": "empty"}


def test_depth_is_bounded():
    fields, limits = {"a": {"json": "[1]"}}, Limits(depth=8)
    assert extract(b"[" * 8 + b"]" * 7 + b",5]", fields, limits=limits) == {"a": "5"}
    with pytest.raises(LimitError, match="byte 8 goes past limits.depth = 8"):
        extract(b"[" * 9, fields, limits=limits)


@pytest.mark.parametrize(
    "field, said",
    [
        ({"json": "a..b"}, "lacks a name"),
        ({"json": "/a/b"}, "write it as a.b"),
        ({"json": "a[b]"}, "quoted name"),
        ({"json": "a[-1]"}, '"index": -1'),
        ({"json": 'a["b]'}, "not closed"),
        ({"json": 'a["C:\\x"]'}, "backslash as two"),
        ({"json": "a" * 121}, "120 bytes"),
        ({"json": "@name"}, "use it in `fields`"),
        ({"json": "a", "after": "b"}, "in the path"),
        ({"json": "a", "path": "b"}, "but with js"),
        ({"json": "a", "fields": {"b": "b"}}, "path from its record"),
        ({"each": "li", "fields": WATTS}, "whole reply"),
    ],
)
def test_a_wrong_path_is_refused_with_its_cure(field, said):
    with pytest.raises(SpecError) as raised:
        Extractor({"x": field})
    assert said in str(raised.value)
