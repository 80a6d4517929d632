"""`column` and `table`."""

import pytest
from fields_support import error, outcome, value
from runtimes import Raised

CHANNELS = """<table><tr><th colspan=3>Downstream
<tr><td><b>ID</b><td>Power:<td> SNR
<tr><td>1<td>-1.5 dBmV<td>38 dB
<tr><td>2<td>0.5 dBmV<td>39 dB
<tr><td>12<td>2.5 dBmV<td>40 dB
<tr><td>Total
</table>"""
SNR = {"id": {"column": "ID"}, "snr": {"column": "SNR", "type": "int"}}


@pytest.mark.parametrize(
    ("field", "expected"),
    [
        ({"column": "SNR"}, "38 dB"),
        ({"column": "snr:", "row": "2"}, "39 dB"),
        ({"column": "SNR", "row": 12}, "40 dB"),
        ({"column": "Power", "all": True, "type": "float"}, [-1.5, 0.5, 2.5]),
        ({"column": "SNR", "index": 1}, "39 dB"),
        ({"column": "SNR", "index": -1}, "40 dB"),
        ({"column": "ID", "all": True}, ["1", "2", "12", "Total"]),
        ({"column": "ID", "row": "total"}, "Total"),
        ({"column": "ID", "offset": 2, "row": "2"}, "39 dB"),
        ({"column": "SNR", "row": "2", "split": " ", "part": 1}, "dB"),
    ],
)
def test_column(runtime, field, expected):
    assert value(runtime, CHANNELS, field) == expected


@pytest.mark.parametrize(
    "field",
    [
        {"column": "SNR", "row": "3"},
        {"column": "SNR", "row": "Total"},
        {"column": "SNR", "row": "ID"},
        {"column": "SNR", "row": "0.5 dBmV"},
        {"column": "SNR", "offset": 1},
        {"column": "SN"},
        {"table": "SN"},
    ],
)
def test_no_such_cell(runtime, field):
    assert "not found" in error(runtime, CHANNELS, field)


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("<tr><th colspan=2>A<th>H<tr><td>a<td>b<td>1", ["1"]),
        ("<tr><th>A<th>B<th>H<tr><td colspan=2>a<td>1", ["1"]),
        ("<tr><th>A<th>H<tr><td colspan=2>1<td>b", ["1"]),
        ("<tr><th colspan=2>H<tr><td>1<td>b", ["1"]),
        ("<tr><th>A<th>H<tr><td rowspan=2>a<td>1<tr><td>2<tr><td>b<td>3", ["1", "2", "3"]),
        ("<tr><th rowspan=2>A<th colspan=2>B<tr><th>C<th>H<tr><td>a<td>c<td>1", ["1"]),
        ("<tr><th rowspan=2>H<th>B<tr><th>C<tr><td>1<td>c", ["1"]),
        ("<tr><th>H<th>B<tr><td rowspan=2>1<td>b<tr><td>c<tr><td>2", ["1", "2"]),
        ("<tr><th>A<th>H<tr><td rowspan=0>a<td>1<tr><td>2<tbody><tr><td>b<td>3", ["1", "2", "3"]),
        ("<thead><tr><th rowspan=9>A<th>H<tbody><tr><td>a<td>1", ["1"]),
        ("<tr><th>A<th>H<tr><td rowspan=2>a<td>1<tr><tr><td>b<td>2", ["1", "2"]),
        ("<tr><th>A<th>B<th>H<tr><td rowspan=2 colspan=2>a<td>1<tr><td>2", ["1", "2"]),
        ("<tr><th>A<th>H<tr><td colspan=0>a<td>1<tr><td colspan=x>b<td>2", ["1", "2"]),
        ("<tr><th>A<th>H<tr><td colspan=-2>a<td>1<tr><td colspan>b<td>2", ["1", "2"]),
        ("<tr><th>A<th>B<th>H<tr><td COLSPAN=' 2px' colspan=1>a<td>1", ["1"]),
        ("<tr><th>A<th>H<tr><td colspan=100%>1<tr><td>a<td>2", ["2"]),
        ("<tr><th>A<th>H<tr><td><table><tr><td>a<td>b</table><td>1", ["1"]),
        ("<tr><th>A<th>H<tr><td>a<td><table><tr><td>1<td>2</table>", ["1 2"]),
        ("<tr><td>a<td>b<tr><th>A<th>H<tr><td>c<td>1", ["1"]),
        ("<tr><th>H<th>H<tr><td>1<td>b", ["1"]),
        ("<tr><th>A<th>H<tr><td>H<td>1<tr><td>a<td>2", ["1", "2"]),
        ("<tr><th>A<th>H</tr><form><td>a<td><font>1</tr><td>b<td>2</div>", ["1", "2"]),
        ("<tr><th>H<tr><td>1</table><table><tr><td>a", ["1"]),
        ("<tr><th>H<tr><td>1<tr></tr><table><tr><th>A<th>H<tr><td>a<td>2", ["1", "2"]),
        ("<tr><th>H<template><tr><td>a</template><tr><td>1", ["1"]),
    ],
)
def test_which_cells_are_under_a_heading(runtime, rows, expected):
    assert value(runtime, f"<table>{rows}</table>", {"column": "H", "all": True}) == expected


def test_a_row_key_beside_a_cell_that_spans_rows(runtime):
    page = "<table><tr><th>Band<th>Ch<th>H<tr><td rowspan=2>a<td>1<td>5<tr><td>2<td>6</table>"
    assert value(runtime, page, {"column": "H", "row": "a"}) == "5"
    assert value(runtime, page, {"column": "H", "row": "2"}) == "6"
    page = page.replace("</table>", "<tr><td>b</table>")
    assert "not found" in error(runtime, page, {"column": "Band", "row": "2"})


def test_a_row_key_that_spans_the_column_is_no_value(runtime):
    page = "<table><tr><th>Port<th>H<tr><td colspan=2>1</table>"
    assert "not found" in error(runtime, page, {"column": "H", "row": "1"})


def test_a_heading_past_the_limit_fails_its_field_alone(runtime):
    page = "<table><tr>" + "<td>x" * 70 + "<td>H<tr>" + "<td>y" * 70 + "<td>1</table>"
    values, errors = outcome(runtime, page, {"far": {"column": "H"}, "near": {"column": "x"}})
    assert values == {"far": None, "near": "y"}
    assert "limits.columns" in errors["far"]
    assert value(runtime, page, {"column": "H"}, limits={"columns": 71}) == "1"


def test_a_table_is_keyed_by_its_headings(runtime):
    assert value(runtime, CHANNELS, {"table": "snr"}) == [
        {"ID": "1", "Power:": "-1.5 dBmV", "SNR": "38 dB"},
        {"ID": "2", "Power:": "0.5 dBmV", "SNR": "39 dB"},
        {"ID": "12", "Power:": "2.5 dBmV", "SNR": "40 dB"},
    ]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("<tr><th>H", []),
        ("<tr><th>H<th>H<th>H<tr><td>1<td>2<td>3", [{"H": "1", "H 2": "2", "H 3": "3"}]),
        ("<tr><th colspan=2>A<th>H<tr><td>1<td>2<td>3", [{"A": "1", "A 2": "2", "H": "3"}]),
        ("<tr><th><th>H<tr><td>1<td>2", [{"": "1", "H": "2"}]),
        ("<tr><th>H<th>B<tr><td>1<tr><td>2<td>3<td>4", [{"H": "1"}, {"H": "2", "B": "3"}]),
        ("<tr><th>A<th>H<tr><td colspan=2>1<td>2", [{"A": "1", "H": "1"}]),
        ("<tr><th>H<th>B<tr><td rowspan=2>1<td>2<tr><td>3", [{"H": "1", "B": n} for n in "23"]),
        ("<tr><th rowspan=2>H<th>B<tr><th>C<tr><td>1<td>2", [{"H": "1", "B": "2"}]),
        ("<tr><th>H<tr><tr><td>1<tr>", [{"H": "1"}]),
        ("<tr><th>A&nbsp;<br>ü<th>H<tr><td>1<td>2", [{"A ü": "1", "H": "2"}]),
        ("<tr><th>H<tr><td><table><tr><td>1<tr><td>2</table>", [{"H": "1 2"}]),
        ("<tr><td>" + "long " * 999 + "<tr><th>A<th>H<tr><td>1<td>2", [{"A": "1", "H": "2"}]),
        ("<tr><td>a<td><table><tr><th>B<th>H<tr><td>1<td>2</table>", [{"B": "1", "H": "2"}]),
        ("<tr><th>H<tr><td>1</table><table><tr><th>H<tr><td>2", [{"H": "1"}]),
    ],
)
def test_rows(runtime, rows, expected):
    assert value(runtime, f"<table>{rows}</table>", {"table": "H"}) == expected


def test_index_and_all_count_tables(runtime):
    page = "".join(f"<table><tr><th>H<tr><td>{n}</table>" for n in (1, 2, 3))
    assert value(runtime, page, {"table": "H", "index": 1}) == [{"H": "2"}]
    assert value(runtime, page, {"table": "H", "index": -1}) == [{"H": "3"}]
    assert value(runtime, page, {"table": "H", "all": True}) == [[{"H": n}] for n in "123"]


def test_a_table_without_fields_can_be_keyed_and_shaped(runtime):
    page = "<table><tr><th>Port<th>Rx<tr><td>1<td>5 B<tr><td>2<td>6 B</table>"
    assert value(runtime, page, {"table": "Rx", "key": "Port", "type": "int"}) == {
        "1": {"Port": 1, "Rx": 5},
        "2": {"Port": 2, "Rx": 6},
    }


def test_a_table_with_fields(runtime):
    records = [{"id": "1", "snr": 38}, {"id": "2", "snr": 39}, {"id": "12", "snr": 40}]
    assert value(runtime, CHANNELS, {"table": "SNR", "fields": SNR}) == records
    keyed = value(runtime, CHANNELS, {"table": "SNR", "key": "id", "fields": SNR})
    assert keyed == {record["id"]: record for record in records}


def test_any_locator_reads_a_row(runtime):
    page = """<table><tr><th>Port<th>On<tr class=a><td><a href=/1>1</a><td><input name=on value=y>
    <b>Rx</b> 5<script>v=7</script><tr><td><a href=/2>2</a><td><input name=on value=n><b>Rx</b> 6
    <script>v=8</script></table>"""
    fields = {
        "link": {"css": "a", "attr": "href"},
        "first": "td:first-child",
        "on": {"input": "on"},
        "rx": {"label": "Rx"},
        "v": {"js": "v"},
        "raw": {"between": ["href=", ">"]},
    }
    assert value(runtime, page, {"table": "Port", "fields": fields}) == [
        {"link": "/1", "first": "1", "on": "y", "rx": "5", "v": "7", "raw": "/1"},
        {"link": "/2", "first": "2", "on": "n", "rx": "6", "v": "8", "raw": "/2"},
    ]


def test_a_heading_row_that_cannot_be_held_fails_the_field(runtime):
    wide = "<table><tr><th>H" + "<th>x" * 70 + "<tr><td>1</table>"
    assert "limits.columns" in error(runtime, wide, {"table": "H"})
    long = "<table><tr><th>" + "x" * 2000 + "<th>H<tr><td>1<td>2</table>"
    assert "limits.value" in error(runtime, long, {"table": "H"})


def test_a_table_that_fails_gives_its_default_and_no_rows(runtime):
    page = b"<table><tr><th>H<th>" + b"x" * 2000 + b"<tr><td>1<td>2</table>"
    field = {"table": "H", "key": "H", "all": True, "default": 5}
    assert outcome(runtime, page, {"x": field})[0] == {"x": [5]}
    _, heard = runtime.call("fields_probe.callbacks", page, {"x": {"table": "H"}})
    assert [kind for kind, *_ in heard] == ["field"]


def test_a_key_that_is_no_heading_fails_the_field(runtime):
    assert "'Port'" in error(runtime, CHANNELS, {"table": "SNR", "key": "Port"})


def test_a_cell_that_is_too_long_fails_alone(runtime):
    page = "<table><tr><th>H<th>B<tr><td>" + "x" * 2000 + "<td>1</table>"
    values, errors = outcome(runtime, page, {"x": {"table": "H"}})
    assert values == {"x": [{"H": None, "B": "1"}]}
    assert "limits.value" in errors["x"]


@pytest.mark.parametrize("field", [{"table": "SNR"}, {"table": "SNR", "fields": SNR}])
def test_a_long_table_needs_on_row(runtime, field):
    page = b"<table><tr><th>ID<th>SNR" + b"<tr><td>1<td>38" * 600
    with pytest.raises(Raised, match="LimitError.*limits.results.*on_row"):
        outcome(runtime, page, {"x": field})
    values, heard = runtime.call("fields_probe.callbacks", page, {"x": field}, 256)
    assert values == {"x": []}
    assert [kind for kind, *_ in heard] == ["row"] * 600 + ["field"]


@pytest.mark.parametrize("end", ["</thead>", ""])
def test_sub_headings_in_a_thead_hold_no_values_even_as_td(runtime, end):
    head = "<table><thead><tr><td rowspan=2>FFT<td colspan=2>MER<tr><td>Pilot<td>Data"
    page = head + end + "<tr><td>4K<td>49<td>43<tr><td>8K<td>48<td>42"
    assert value(runtime, page, {"column": "MER", "all": True}) == ["49", "48"]
    assert value(runtime, page, {"column": "Data", "all": True}) == ["43", "42"]
    for heading in "FFT", "MER":
        assert [row["MER"] for row in value(runtime, page, {"table": heading})] == ["49", "48"]


def test_values_in_a_thead_that_never_ends_are_read(runtime):
    page = "<table><thead><tr><td>FFT<td colspan=2>MER<tr><td rowspan=2>4K<td>49<td>43"
    assert value(runtime, page, {"column": "MER"}) == "49"
