"""`label`, and the text of an element."""

import pytest
from fields_support import error, outcome, value

TEXTS = [
    ("<p id=t>  a \t\r\n b\f</p>", "a b"),
    ("<p id=t>&nbsp;a&nbsp;&#160; \xa0b\xa0", "a b"),
    ("<p id=t>a<b>b</b><i> c</i>", "ab c"),
    ("<p id=t>a<br>b<br>", "a b"),
    ("<div id=t>a<div>b</div>c<ul><li>d<li>e</ul></div>f", "a b c d e"),
    ("<table id=t><tr><td>a<td>b<tr><td>c</table>", "a b c"),
    ("<p id=t>a<script>b</script><style>c</style><!-- d -->e", "ae"),
    ("<p id=t>a<template>b</template>c", "ac"),
    ("<p id=t>a&#32;&#10;b &lt;c&gt; &amp;amp;", "a b <c> &amp;"),
    ("<p id=t>a\0b", "ab"),
    ("<p id=t>à\xa0à", "à à"),
    ("<p id=t></p>a", ""),
    ("<p id=t> </p>a", ""),
    ("<br id=t>a", ""),
    ("<div id=t><pre> a\n b</pre></div>", "a b"),
    ("<pre id=t>\n a  b\r\n<b>c</b> </pre>", " a  b\nc "),
    ("<textarea id=t>\n a  <b> &amp; </textarea>", " a  <b> & "),
    ("<script id=t> a  &amp; <b> </script>", " a  &amp; <b> "),
    ("<style id=t> a  b </style>", " a  b "),
    ("<title id=t> a  <b> </title>", "a <b>"),
    ("<p id=t>a &am", "a &am"),
    ("<p id=t>a &amp", "a &"),
    ("<svg><text id=t>a<![CDATA[ <b> ]]></text></svg>", "a <b>"),
]


@pytest.mark.parametrize(("page", "text"), TEXTS)
def test_an_elements_text(runtime, page, text):
    assert value(runtime, page, "#t") == text


def test_texts_that_are_read_at_once_do_not_disturb_each_other(runtime):
    page = "<div> a <pre> b <i> c </i><script> d </script></pre> e </div>"
    values, _ = outcome(runtime, page, {tag: tag for tag in ("div", "pre", "i", "script")})
    assert values == {"div": "a b c e", "pre": " b  c ", "i": "c", "script": " d "}


@pytest.mark.parametrize(
    "cell",
    [
        "Up Time",
        "UP TIME",
        "Up Time:",
        "Up Time :",
        "\n Up\r\n\tTime&nbsp;:&nbsp;",
        "Up\xa0Time",
        "Up<br>Time",
        "<font><b>Up</b> T<i>ime</i></font>:",
        "<b>Up Time</b>",
        "<b>Up Time</b>:",
        "<b>Up Time</b> <span>:</span>",
        "<div><p>Up Time</p></div>",
        "<img src=i> Up Time <img src=i>",
        "&#85;p Time&colon;",
        "Up <!-- x -->Time<script>x</script>",
        "Up Time<table><tr><td>help</table>",
        "<b>Up Time</b><table><tr><td>help</table>",
        "<div>Up Time</div><div><table><tr><td>help</table></div>",
        "<table><tr><td>help</table>Up Time",
    ],
)
@pytest.mark.parametrize("label", ["Up Time", " up  time: "])
def test_how_a_label_may_be_written(runtime, cell, label):
    assert value(runtime, f"<table><tr><td>{cell}<td>5<td>6</table>", {"label": label}) == "5"


@pytest.mark.parametrize(
    "cell",
    ["Up", "Up Times", "System Up Time", "UpTime", "Up Ti me", "Up Time::", ":Up Time", ""],
)
def test_a_label_is_the_whole_text(runtime, cell):
    page = f"<table><tr><td>{cell}<td>5</table>"
    assert "not found" in error(runtime, page, {"label": "Up Time"})


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ("<table><tr><th>L<td>5", "5"),
        ("<table><tr><td>a<td>b<td>L<th>5", "5"),
        ("<table><tr><td>L<td><td>6", ""),
        ("<table><tr><td colspan=2>L<td>5", "5"),
        ("<table><tr><td>L</td><form><input type=hidden><script></script><td>5", "5"),
        ("<table><tr><td>L<td><table><tr><td>5<td>6</table>", "5 6"),
        ("<table><tr><td>L<tr><td>L<td>5", "5"),
        ("<table><tr><td><table><tr><td>L<td>5</table><td>6", "5"),
        ("<table><tr><td><b>L</b> 5<td>6", "5"),
        ("<dl><dt>L<dd>5<dt>M<dd>6</dl>", "5"),
        ("<span>L</span> <span>5</span> <span>V</span>", "5"),
        ("<span>L</span><img><span> </span><br><span>5</span>", "5"),
        ("<span>L</span><script>x</script><span>5</span>", "5"),
        ("<span>L</span><span>:</span><span>5</span>", "5"),
        ("<span>L</span>: <span>5</span>", "5"),
        ("<div><div><span>L</span></div><div><span>5</span> V</div></div>", "5 V"),
        ("<h3>L</h3><p>5<p>6", "5"),
        ("<h3>L</h3>5<h3>M</h3>6", "5"),
        ("<b>L</b> 5 V<br>6", "5 V"),
        ("<b>L</b>: 5 V<br>6", "5 V"),
        ("<b>L:</b> ::1<br>", "::1"),
        ("<b>L</b>: ::1<br>", "::1"),
        ("<b>L:</b><br>5<br>6", "5"),
        ("<b>L</b> 5 m<sup>3</sup>/h<div>6</div>", "5 m3/h"),
        ("<b>L</b> 5 <i>V<br>6</i>", "5 V"),
        ("<p><b>L</b> 5</p>6", "5"),
        ("<b>L</b> 5", "5"),
        ("<b>L</b> à", "à"),
        ("<b>L</b> ¢", "¢"),
        ("<b>L</b>&nbsp;<i>5</i> V", "5"),
        ("<title>L</title><p>4<p><b>L</b> 5", "5"),
        ("<select><option>L<option>4</select><b>L</b> 5", "5"),
        ("<template><b>L</b> 4</template><b>L</b> 5", "5"),
    ],
)
def test_what_follows_a_label(runtime, page, expected):
    assert value(runtime, page, {"label": "L"}) == expected


@pytest.mark.parametrize(
    "page",
    [
        "<table><tr><td>a<td>L<tr><td>5<td>6</table>",
        "<table><tr><td>L<tr><td>5</table>",
        "<table><tr><td><b>L</b></table><p>5",
        "<p>a <b>L</b></p><p>5",
        "<p>a <b>L</b>: <i></i></p>",
        "<p>L: 5",
        "<p title=L>5<script>L</script>5<!--L-->5",
    ],
)
def test_a_label_with_nothing_after_it_is_no_match(runtime, page):
    assert "not found: label 'L'" in error(runtime, page, {"label": "L"})


@pytest.mark.parametrize(
    ("offset", "expected"), [(1, "1"), (2, ""), (3, "3"), ("all", ["1", "", "3"])]
)
def test_offset(runtime, offset, expected):
    page = "<table><tr><td>L<td colspan=2>1<td><td>3<tr><td>4</table>"
    assert value(runtime, page, {"label": "L", "offset": offset}) == expected


def test_an_offset_never_leaves_its_row(runtime):
    page = "<table><tr><td>L<td>1<tr><td>2<td>3</table>"
    assert "not found" in error(runtime, page, {"label": "L", "offset": 2})


def test_each_cell_of_a_row_is_shaped(runtime):
    field = {"label": "L", "offset": "all", "type": "int", "default": -1}
    values, errors = outcome(runtime, "<table><tr><td>L<td>1 dB<td>--<td>3 dB", {"x": field})
    assert values == {"x": [1, -1, 3]}
    assert '"--"' in errors["x"]


def test_each_cell_of_a_row_is_split(runtime):
    field = {"label": "L", "offset": "all", "split": "/", "part": 1}
    assert value(runtime, "<table><tr><td>L<td>1/2<td>3/4", field) == ["2", "4"]


@pytest.mark.parametrize(
    "line",
    [
        "<table><tr><td><font><b>L</b></font><td>{}</table>",
        "<div><div><b><i>L</i>:</b></div><div>{}</div></div>",
        "<b>L</b> {}<br>",
        "<dt>L</dt><dd>{}</dd>",
    ],
)
def test_a_label_counts_once_however_it_is_wrapped(runtime, line):
    page = "".join(line.format(n) for n in (1, 2, 3))
    fields = {str(index): {"label": "L", "index": index} for index in (0, 1, 2, -1, -3)}
    values, _ = outcome(runtime, page, {**fields, "all": {"label": "L", "all": True}})
    assert values == {"0": "1", "1": "2", "2": "3", "-1": "3", "-3": "1", "all": ["1", "2", "3"]}


def test_labels_that_start_alike(runtime):
    labels = ["Tx", "Tx Power", "Tx Power 2", "T", "Tx:Rx", "Rx"]
    page = "<table>" + "".join(f"<tr><td>{label}:<td>={label}" for label in labels)
    values, _ = outcome(runtime, page, {label: {"label": label} for label in labels})
    assert values == {label: "=" + label for label in labels}


def test_a_value_may_be_another_fields_label(runtime):
    page = "<table><tr><td>Mode<td>Power<td>5"
    values, _ = outcome(runtime, page, {"a": {"label": "Mode"}, "b": {"label": "Power"}})
    assert values == {"a": "Power", "b": "5"}


def test_only_ascii_case_is_ignored(runtime):
    page = "<table><tr><td>KÜCHE<td>1<tr><td>KüCHE<td>2"
    assert value(runtime, page, {"label": "küche"}) == "2"


@pytest.mark.parametrize("label", ["温度", "Температура", "🌡 T", "€/kWh"])
def test_labels_in_any_script(runtime, label):
    references = "".join(f"&#{ord(char)};" for char in label)
    page = f"<table><tr><td>{label}<td>1<tr><td>{references}<td>2"
    assert value(runtime, page, {"label": label, "all": True}) == ["1", "2"]


def test_a_value_after_a_label_that_is_too_long_fails(runtime):
    for page in ("<b>L</b>{}<br>", "<b>L</b><i>{}</i>", "<table><tr><td>L<td>{}"):
        assert "limits.value" in error(runtime, page.format("x" * 3000), {"label": "L"})


def test_a_colon_after_a_label_is_no_part_of_the_first_piece(runtime):
    assert value(runtime, "<b>L</b>: 1/2<br>", {"label": "L", "split": "/"}) == ["1", "2"]
    assert value(runtime, "<b>L</b>: 1:2<br>", {"label": "L", "split": ":"}) == ["1", "2"]
