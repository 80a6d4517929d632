"""`attr`, `within`, `section`, `after`, `index`, `all` and `default`."""

import pytest
from fields_support import error, outcome, value

# Each locator, and markup in which it finds a given text.
LOCATORS = {
    "css": ("<i>{}</i>", {"css": "i"}),
    "attr": ("<a href={}></a>", {"css": "a", "attr": "href"}),
    "label": ("<p><b>L</b> {}</p>", {"label": "L"}),
    "cell": ("<table><tr><td>L<td>{}</table>", {"label": "L"}),
    "column": ("<table><tr><td>H<tr><td>{}</table>", {"column": "H"}),
    "row": ("<table><tr><td><td>H<tr><td>r<td>{}</table>", {"column": "H", "row": "r"}),
    "table": ("<table><tr><td>v<tr><td>{}</table>", {"table": "v"}),
    "input": ("<input name=n value={}>", {"input": "n"}),
    "radio": ("<form><input name=n type=radio checked value={}></form>", {"input": "n"}),
    "form": ("<form><input name=v value={}></form>", {"form": "form"}),
    "js": ("<script>v={}</script>", {"js": "v"}),
    "between": ("[{}]", {"between": ["[", "]"]}),
    "each": ("<p><i>{}</i></p>", {"each": "p", "fields": {"v": "i"}}),
    "any": ("<i>{}</i>", {"any": ["u", "i"]}),
}
PAGE = "{0}<div class=a>{1}</div>{2}<h2>S:</h2>{3}<!-- go --><div class=a>{4}</div>{5}"


def digits(found):
    return "".join(filter(str.isdigit, str(found)))


@pytest.mark.parametrize("locator", LOCATORS)
def test_every_locator_is_narrowed_alike(runtime, locator):
    markup, field = LOCATORS[locator]
    narrowings = {
        "012345": {"all": True},
        "0": {"index": 0},
        "2": {"index": 2},
        "5": {"index": -1},
        "3": {"index": -3},
        "14": {"within": ".a", "all": True},
        "1": {"within": ".a", "index": -2},
        "345": {"section": "s", "all": True},
        "45": {"after": "go", "all": True},
        "4": {"within": ".a", "section": "S", "after": "go", "all": True},
    }
    page = PAGE.format(*map(markup.format, range(6)))
    fields = {name: {**field, **keys} for name, keys in narrowings.items()}
    values, errors = outcome(runtime, page, fields)
    assert errors == {}
    assert {name: digits(found) for name, found in values.items()} == {n: n for n in narrowings}


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"index": 2}, "matches 2 time(s), too few for index 2"),
        ({"index": -3}, "matches 2 time(s), too few for index -3"),
        ({"within": "div"}, "within 'div'"),
        ({"section": "S"}, "section 'S'"),
        ({"after": "go"}, "after 'go'"),
        ({"css": "b", "all": True}, "not found: css 'b'"),
        ({"attr": "title"}, "attr 'title'"),
    ],
)
def test_the_error_names_the_narrowing(runtime, keys, cause):
    assert cause in error(runtime, "<i>1</i><i>2</i>", {"css": "i", **keys})


@pytest.mark.parametrize(
    ("page", "attr", "expected"),
    [
        ("<a HREF=' a  &amp;&copy=\r\n'>", "Href", " a  &&copy=\n"),
        ("<a href>", "href", ""),
        ("<a name=top></a><a href=b>", "href", "b"),
        ("<a href=a href=b>", "href", "a"),
        ("<a @click=a :x=b>", ":x", "b"),
        ("<a src=" + "x" * 5000 + " href=a>", "href", "a"),
        ("<a href=" + "x" * 1024 + ">", "href", "x" * 1024),
    ],
)
def test_attr(runtime, page, attr, expected):
    assert value(runtime, page, {"css": "a", "attr": attr}) == expected


def test_a_long_attribute_fails_only_the_field_that_wants_it(runtime):
    page = f"<a a={'x' * 3000} b={'x' * 3000} c={'x' * 3000} d=1>"
    values, errors = outcome(runtime, page, {name: {"css": "a", "attr": name} for name in "abcd"})
    assert values == {"a": None, "b": None, "c": None, "d": "1"}
    assert all("limits.value" in errors[name] for name in "abc")


def test_an_element_is_not_within_itself(runtime):
    assert value(runtime, "<div>a<div>b</div></div>", {"css": "div", "within": "div"}) == "b"


def test_within_lasts_until_the_outermost_element_ends(runtime):
    page = "<div><div><i>1</i></div><i>2</i></div><i>3</i>"
    assert value(runtime, page, {"css": "i", "within": "div", "all": True}) == ["1", "2"]


def test_a_label_within_an_element_has_its_value_there_too(runtime):
    page = "<div><b>L</b></div><div>1</div>"
    assert "not found" in error(runtime, page, {"label": "L", "within": "div"})


def test_within_picks_rows_of_a_column(runtime):
    page = "<table><tr><th>H<tr><td>1<tr class=up><td>2<tr><td>3</table>"
    assert value(runtime, page, {"column": "H", "within": ".up", "all": True}) == ["2"]


@pytest.mark.parametrize(
    "heading",
    [
        "<h1>WAN port</h1>",
        "<h6> wan&nbsp;<b>PORT</b>: </h6>",
        "<table><tr><th><font>WAN port</table>",
        "<table><caption>WAN port</table>",
        "<fieldset><legend>WAN port</legend>",
    ],
)
def test_section(runtime, heading):
    others = "<title>WAN port</title><a>WAN port</a><h1>WAN port 2</h1><table><td>WAN port</table>"
    page = f"{others}<i>1</i>{heading}<i>2</i>"
    assert value(runtime, page, {"css": "i", "section": "WAN port"}) == "2"


def test_a_section_chooses_among_headings_in_one_table(runtime):
    page = """<table><tr><th>Down<tr><td>ID<td>Power<tr><td>1<td>5
    <tr><th>Up<tr><td>ID<td>Rate<td>Power<tr><td>1<td>64<td>45</table>"""
    assert value(runtime, page, {"column": "Power", "row": "1", "section": "Up"}) == "45"
    assert value(runtime, page, {"column": "Power", "row": "1", "after": ">Up<"}) == "45"
    field = {"table": "Power", "section": "Up", "fields": {"v": {"column": "Power"}}}
    assert value(runtime, page, field) == [{"v": "45"}]


def test_a_section_chooses_among_rows_under_one_heading(runtime):
    page = "<table><tr><th>ID<th>Power<tr><th>Down<tr><td>1<td>5<tr><th>Up<tr><td>1<td>45</table>"
    assert value(runtime, page, {"column": "Power", "row": "1", "section": "Up"}) == "45"


@pytest.mark.parametrize(
    ("page", "after"),
    [
        ("<i>1</i>GO<i>1</i>go<i>2</i>", "go"),
        ("<i>1</i><p class=go><i>2</i>", "class=go"),
        ("<i>1 go</i><i>2</i>", "go"),
        ("<i>1</i>aaab<i>2</i>", "aab"),
        ("<i>1</i>a&b<i>1</i>a&amp;b<i>2</i>", "a&amp;b"),
        ("<i>1</i><i>2</i>", "</i>"),
        ("<i>1</i>Küche<i>2</i>", "Küche"),
    ],
)
def test_after_looks_at_the_source(runtime, page, after):
    assert value(runtime, page, {"css": "i", "after": after}) == "2"


def test_matches_are_in_the_order_in_which_they_start(runtime):
    page = "<div>a<div>b<div>c</div></div></div><div>d</div>"
    assert value(runtime, page, {"css": "div", "all": True}) == ["a b c", "b c", "c", "d"]
    assert value(runtime, page, {"css": "div", "index": -2}) == "c"


@pytest.mark.parametrize("default", [{}, {"default": 0}])
def test_an_item_that_fails_keeps_its_place(runtime, default):
    field = {"css": "p", "all": True, "type": "int", **default}
    values, errors = outcome(runtime, f"<p>1<p>--<p>{'9' * 2000}<p>4", {"x": field})
    failed = default.get("default")
    assert values == {"x": [1, failed, failed, 4]}
    assert '"--"' in errors["x"]


def test_the_first_match_counts_even_if_it_fails(runtime):
    assert '"--"' in error(runtime, "<p>--<p>2", {"css": "p", "type": "int"})


def test_a_default_stands_as_it_is_and_the_error_is_kept(runtime):
    field = {"css": "p", "type": "int", "scale": 10, "default": "off", "publish": {"unit": "W"}}
    values, errors = outcome(runtime, "<p>--", {"x": field})
    assert values == {"x": "off"}
    assert '"--"' in errors["x"]
