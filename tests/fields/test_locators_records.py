"""`each`, `stride`, `key` and `any`."""

import pytest
from fields_support import error, outcome, value
from runtimes import Raised

TANKS = """<b>outside</b><ul>
<li class=tank id=k><b>Black</b><img height=40>
<li class=tank id=c><b>Cyan</b><img height=7>
<li><b>Waste</b></ul>"""
TANK = {"colour": "b", "level": {"css": "img", "attr": "height", "type": "int"}}
BLACK, CYAN = {"colour": "Black", "level": 40}, {"colour": "Cyan", "level": 7}


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({}, [BLACK, CYAN]),
        ({"key": "colour"}, {"Black": BLACK, "Cyan": CYAN}),
        ({"key": "level"}, {"40": BLACK, "7": CYAN}),
        ({"index": 0}, BLACK),
        ({"index": 1}, CYAN),
        ({"index": -1}, CYAN),
        ({"after": "Black"}, [CYAN]),
        ({"within": "ul"}, [BLACK, CYAN]),
        ({"each": "li:not(:last-child)"}, [BLACK, CYAN]),
    ],
)
def test_each(runtime, keys, expected):
    assert value(runtime, TANKS, {"each": "li.tank", "fields": TANK, **keys}) == expected


def test_a_sub_field_without_a_locator_reads_the_records_element(runtime):
    fields = {"id": {"attr": "id"}, "text": {}}
    assert value(runtime, TANKS, {"each": ".tank", "fields": fields}) == [
        {"id": "k", "text": "Black"},
        {"id": "c", "text": "Cyan"},
    ]


def test_a_sub_field_does_not_find_the_records_own_element(runtime):
    page = "<div>a<div>b</div></div>"
    assert value(runtime, page, {"each": "body > div", "fields": {"v": "div"}}) == [{"v": "b"}]


def test_a_sub_field_that_fails_is_none_and_is_named(runtime):
    values, errors = outcome(runtime, TANKS, {"x": {"each": "li", "fields": TANK}})
    assert values == {"x": [BLACK, CYAN, {"colour": "Waste", "level": None}]}
    assert errors["x"].startswith("x: level: not found")


def test_a_sub_field_may_have_a_default(runtime):
    fields = {"level": {**TANK["level"], "default": 0}}
    records = value(runtime, TANKS, {"each": "li", "fields": fields})
    assert records == [{"level": 40}, {"level": 7}, {"level": 0}]


def test_no_records(runtime):
    assert "not found: each 'dd'" in error(runtime, TANKS, {"each": "dd", "fields": TANK})


def test_a_record_inside_another_is_skipped_with_an_error(runtime):
    page = "<div><b>1</b><div><b>2</b></div></div><div><b>3</b></div>"
    values, errors = outcome(runtime, page, {"x": {"each": "div", "fields": {"v": "b"}}})
    assert values == {"x": [{"v": "1"}, {"v": "3"}]}
    assert "inside another" in errors["x"]


@pytest.mark.parametrize(("second", "cause"), [("<b>a</b>", "repeated"), ("", "missing")])
def test_a_record_never_replaces_another(runtime, second, cause):
    field = {"each": "p", "key": "k", "fields": {"k": {"css": "b", "default": None}, "v": "i"}}
    values, errors = outcome(runtime, f"<p><b>a</b><i>1</i><p>{second}<i>2</i>", {"x": field})
    assert values == {"x": {"a": {"k": "a", "v": "1"}}}
    assert cause in errors["x"]


@pytest.mark.parametrize(
    ("markup", "field"),
    [
        ("<b>L</b> {}", {"label": "L"}),
        ("<b>L</b><i>{}</i>", {"label": "L"}),
        ("<table><tr><td>L<td>{}</table>", {"label": "L"}),
        ("<table><tr><th>H<tr><td>{}</table>", {"column": "H"}),
        ("<table><tr><th>A<th>H<tr><td>r<td>{}</table>", {"column": "H", "row": "r"}),
        ("<input name=n value={}>", {"input": "n"}),
        ("<input name=n type=radio checked value={}>", {"input": "n"}),
        ("<select name=n><option>{}</select>", {"input": "n"}),
        ("<script>v={}</script>", {"js": "v"}),
        ("[{}]", {"between": ["[", "]"]}),
        ("[0] go [{}]", {"between": ["[", "]"], "after": "go"}),
        ("<i>0</i><i>{}</i>", {"css": "i", "index": 1}),
        ("<i>0</i><i>{}</i>", {"css": "i", "index": -1}),
        ("<i>0</i><i>{}</i>", "i:last-child"),
        ("<i>0</i><p><i>{}</i></p>", {"css": "i", "within": "p"}),
        ("<i>0</i><h2>S</h2><i>{}</i>", {"css": "i", "section": "S"}),
        ("<i>0</i>go<i>{}</i>", {"css": "i", "after": "go"}),
        ("<i>0,{}</i>", {"css": "i", "split": ",", "part": 1}),
        ("<i>{}</i>", {"any": ["u", "i"]}),
        ("[{}]", {"any": ["u", {"between": ["[", "]"]}]}),
    ],
)
def test_a_sub_field_sees_only_its_record(runtime, markup, field):
    outside = f"<div>{markup.format(9)}</div>"
    bodies = (markup.format(1), "", markup.format(2))
    page = outside + outside.join(f"<section>{body}</section>" for body in bodies) + outside
    values, _ = outcome(runtime, page, {"x": {"each": "section", "fields": {"v": field}}})
    assert values == {"x": [{"v": "1"}, {"v": None}, {"v": "2"}]}


@pytest.mark.parametrize(
    ("page", "field"),
    [
        ("<li><b>L</b></li><li>1</li>", {"label": "L"}),
        ("<li>[1</li><li>]</li>", {"between": ["[", "]"]}),
        ("<li>go</li><li><i>1</i></li>", {"css": "i", "after": "go"}),
        ("<li><h2>S</h2></li><li><i>1</i></li>", {"css": "i", "section": "S"}),
    ],
)
def test_nothing_carries_over_to_the_next_record(runtime, page, field):
    values, _ = outcome(runtime, page, {"x": {"each": "li", "fields": {"v": field}}})
    assert values == {"x": [{"v": None}, {"v": None}]}


def test_a_sub_field_may_be_within_an_element_around_its_record(runtime):
    field = {"each": "li", "fields": {"v": {"css": "i", "within": "ul"}}}
    assert value(runtime, "<ul><li><i>1</i><li><i>2</i></ul>", field) == [{"v": "1"}, {"v": "2"}]


def test_rows_as_records_keep_their_tables_headings(runtime):
    page = "<table><tr><th>A<th>H<tr class=r><td>a<td>1<tr class=r><td>b<td>2</table>"
    field = {"each": "tr.r", "fields": {"v": {"column": "H"}}}
    assert value(runtime, page, field) == [{"v": "1"}, {"v": "2"}]


def test_records_hold_lists_forms_and_records(runtime):
    card = "<div><p><i>{0}</i><p><i>0</i><form><input name=a value={0}></form>"
    card += "<table><tr><th>H<tr><td>{0}</table></div>"
    fields = {
        "list": {"css": "i", "all": True},
        "each": {"each": "p", "key": "v", "fields": {"v": "i"}},
        "form": {"form": "form"},
        "table": {"table": "H"},
    }
    assert value(runtime, card.format(1) + card.format(2), {"each": "div", "fields": fields}) == [
        {
            "list": [n, "0"],
            "each": {n: {"v": n}, "0": {"v": "0"}},
            "form": {"a": n},
            "table": [{"H": n}],
        }
        for n in "12"
    ]


PAIR = {"id": {"part": 0}, "db": {"part": 2, "type": "float"}}
PAIRS = [{"id": "1", "db": 0.5}, {"id": "2", "db": -1.5}]


@pytest.mark.parametrize(
    ("page", "field"),
    [
        ("<script>v='2|1|x|0.5|2|y|-1.5'</script>", {"js": "v", "split": "|", "skip": 1}),
        ("<script>v='1|x|0.5|2|y|-1.5|'</script>", {"js": "v", "split": "|"}),
        ("<script>v=[2,1,'x',0.5,2,null,-1.5]</script>", {"js": "v", "skip": 1}),
        ("<p>1, x, 0.5, 2, y, -1.5", {"css": "p", "split": ","}),
        ("<input id=v value=1,x,0.5,2,y,-1.5>", {"input": "v", "split": ","}),
        ("<p title=1,x,0.5,2,y,-1.5>", {"css": "p", "attr": "title", "split": ","}),
        ("<b>L</b> 1,x,0.5,2,y,-1.5<br>", {"label": "L", "split": ","}),
        ("<table><td>L<td>1,x,0.5,2,y,-1.5", {"label": "L", "split": ","}),
        ("[1,x,0.5,2,y,-1.5]", {"between": ["[", "]"], "split": ","}),
        ("<p>1," + "x" * 3000 + ",0.5,2,y,-1.5", {"css": "p", "split": ","}),
    ],
)
def test_stride(runtime, page, field):
    field = {**field, "stride": 3, "fields": PAIR}
    assert value(runtime, page, field) == PAIRS
    assert value(runtime, page, {**field, "key": "id"}) == {"1": PAIRS[0], "2": PAIRS[1]}
    values, heard = runtime.call("fields_probe.callbacks", page.encode(), {"x": field})
    assert values == {"x": []}
    assert [row for kind, _, row, _ in heard if kind == "row"] == PAIRS


def test_references_in_the_pieces_of_between_are_decoded_for_a_number(runtime):
    field = {"between": ["[", "]"], "split": ",", "stride": 3, "fields": PAIR}
    assert value(runtime, "[1,x,0.5,2,y,&minus;1.5]", field) == PAIRS


@pytest.mark.parametrize(
    ("page", "field"),
    [
        ("<script>v=['1,2', '3']</script>", {"js": "v"}),
        ("<select name=v multiple><option selected>1,2</select>", {"input": "v"}),
        ("<input name=v type=checkbox>", {"input": "v"}),
    ],
)
def test_records_are_cut_from_one_text(runtime, page, field):
    error(
        runtime,
        page,
        {**field, "split": ",", "stride": 1, "key": "a", "fields": {"a": {"part": 0}}},
    )


def test_pieces_left_over_are_reported(runtime):
    field = {"css": "p", "split": ",", "stride": 3, "fields": PAIR}
    values, errors = outcome(runtime, "<p>1,x,0.5,2,y", {"x": field})
    assert values == {"x": PAIRS[:1]}
    assert "2 piece(s) are left over" in errors["x"]
    assert "`stride`" in error(runtime, "<p>1,x", field)


def test_a_piece_that_fails_is_none_or_its_default(runtime):
    fields = {"a": {"part": 0, "type": "int"}, "b": {"part": 1, "type": "int", "default": 0}}
    field = {"css": "p", "split": ",", "stride": 2, "fields": fields}
    values, errors = outcome(runtime, "<p>1,--,N/A,2", {"x": field})
    assert values == {"x": [{"a": 1, "b": 0}, {"a": None, "b": 2}]}
    assert errors["x"].startswith("x: a: ") and "N/A" in errors["x"]


@pytest.mark.parametrize(
    ("field", "expected"),
    [
        ({"any": ["b", "i"]}, "2"),
        ({"any": ["u", "i", "b"]}, "1"),
        ({"any": ["u", {"any": ["s", "b"]}]}, "2"),
        ({"any": ["p", "b"], "type": "int"}, 2),
        ({"any": [{"css": "i", "type": "float"}, "b"], "type": "int"}, 1.0),
        ({"any": ["u", "i"], "all": True}, ["1", "3"]),
        ({"any": ["u", "i"], "after": "2"}, "3"),
        ({"any": [{"css": "i", "index": -1}, "b"]}, "3"),
        ({"any": [{"js": "v"}, {"label": "2"}]}, "3"),
        ({"any": [{"table": "H"}, {"each": "i", "fields": {"v": {}}}]}, [{"v": "1"}, {"v": "3"}]),
        ({"any": [{"css": "u", "default": 0}, "b"]}, "2"),
    ],
)
def test_any_takes_the_first_in_the_list_that_has_a_value(runtime, field, expected):
    got = value(runtime, "<p>--</p><i>1</i><b>2</b><i>3</i>", field)
    assert (got, type(got)) == (expected, type(expected))


def test_any_names_what_became_of_each_choice(runtime):
    field = {"any": [{"label": "Power"}, "p"], "type": "int"}
    sentence = error(runtime, "<p>--", field)
    assert "label 'Power'" in sentence and '"--"' in sentence
    assert outcome(runtime, "<p>--", {"x": {**field, "default": 0}})[0] == {"x": 0}


def test_only_the_chosen_records_go_to_on_row(runtime):
    field = {"any": [{"table": "A"}, {"table": "B"}]}
    page = b"<table><tr><th>B<tr><td>1</table><table><tr><th>A<tr><td>2</table>"
    values, heard = runtime.call("fields_probe.callbacks", page, {"x": field})
    assert values == {"x": []}
    assert [event[:3] for event in heard] == [("row", "x", {"A": "2"}), ("field", "x", [])]


def test_rows_under_any_are_held_until_the_choice_is_known(runtime):
    page = b"<table><tr><th>H" + b"<tr><td>1" * 100
    fields = {"x": {"any": [{"table": "Other"}, {"table": "H"}]}}
    assert len(runtime.call("fields_probe.callbacks", page, fields)[1]) == 101
    with pytest.raises(Raised, match="LimitError.*limits.results"):
        runtime.call("fields_probe.callbacks", page, fields, limits={"results": 500})
