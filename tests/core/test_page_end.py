"""Where a page ends: a reply with no length may have been cut, and a closed page is over."""

from random import Random

import pytest
import shared_cases

UNSIZED = {"sized": False}


def read(runtime, body, field, headers=UNSIZED):
    [runs] = runtime.call(
        "page_end_probe.replies", [body.encode()], {"v": field}, (1, 256), headers
    )
    assert runs[0] == runs[1]
    values, kinds = runs[0]
    return values["v"], kinds.get("v")


ALL_CELLS = {"css": "td", "all": True}


@pytest.mark.parametrize(
    ("body", "field", "whole"),
    [
        ("<table><tr><td>T</td><td>12", {"label": "T"}, "12"),
        ("<table><tr><th>T</th></tr><tr><td>12", {"column": "T"}, "12"),
        ("<h1>x</h1><p>12\n", "p", "12"),
        ("<div><b>T</b> 12", {"label": "T"}, "12"),
        ("<body><b>T</b> 12", {"label": "T"}, "12"),
        ("<h1>x</h1><p>1,12", {"css": "p", "split": ",", "part": 1}, "12"),
        ("<h1>x</h1><textarea name=a>12", {"input": "a"}, "12"),
        ("<title>12", "title", "12"),
        ("<script>var a=12", {"js": "a"}, "12"),
        ("<html></html><script>var a=12", {"js": "a"}, "12"),
        ("<table><tr><td>1</td></tr>", ALL_CELLS, ["1"]),
        ("<table><tr><td>1</td></tr>", {"css": "td", "index": -1}, "1"),
        ("<ul><li>1</li>", "li:last-child", "1"),
        ("<ul><li>1</li>", {"each": "li", "fields": {"n": {}}}, [{"n": "1"}]),
        ("<table><tr><th>T</th></tr><tr><td>1</td></tr>", {"table": "T"}, [{"T": "1"}]),
        ("<h1>x</h1><form><input name=a value=1>", {"form": "form"}, {"a": "1"}),
        ("<div><i>1</i>", {"any": ["u", "i"]}, "1"),
    ],
)
def test_a_value_that_may_go_on_fails_unless_the_reply_has_a_length(runtime, body, field, whole):
    assert read(runtime, body, field) == (None, "cut")
    assert read(runtime, body, field, {"sized": True}) == (whole, None)


@pytest.mark.parametrize(
    ("body", "field", "expected"),
    [
        ("42", "body", "42"),
        ("<p>42", "p", "42"),
        ("<b>T</b> 42", {"label": "T"}, "42"),
        ("<html><body><table><tr><td>T<td>42", {"label": "T"}, "42"),
        ("<div><b>T</b> 42<br>", {"label": "T"}, "42"),
        ("<div><b>42</b> and", "b", "42"),
        ("<h1>x</h1><p title=42>and", {"css": "p", "attr": "title"}, "42"),
        ("<script>var a=42; var b", {"js": "a"}, "42"),
        ("<h1>x</h1><table><tr><td>42</body></html>", "td", "42"),
        ("<body><center><table><td>42</table></body><script></script>", ALL_CELLS, ["42"]),
        ("<html><body><table><td>42</table>", ALL_CELLS, ["42"]),
        ("<center><table><td>42</table>", {**ALL_CELLS, "within": "table"}, ["42"]),
    ],
)
def test_what_still_reads(runtime, body, field, expected):
    assert read(runtime, body, field) == (expected, None)


@pytest.mark.parametrize("field", [{"css": "p", "attr": "title"}, {"js": "a"}, {"any": ["u", "i"]}])
def test_what_had_not_begun_is_not_found(runtime, field):
    assert read(runtime, "<div><b>x</b><p title='12", field) == (None, "not_found")


PAGE = b"""<html><head><title>Roof 12</title><script>var pac=1234, on=true,
list=[10,20];</script></head><body><div><p id=e data-n="5678">12 345.6 kWh</p>
<b>Volts</b> 230.4<br><span>7;89;10</span>
<table><tr><th>Port</th><th>Bytes</th></tr><tr><td>A</td><td>1234</td></tr>
<tr><td>B</td><td>5678</td></tr></table>
<form><input name=a value=123><select name=s><option>10</option><option selected>20</option>
</select><input type=radio name=r value=1 checked><input type=radio name=r value=2 checked>
</form></div></body></html>"""
FIELDS = {
    "title": "title",
    "number": {"js": "pac"},
    "flag": {"js": "on"},
    "array": {"js": "list"},
    "text": "#e",
    "attribute": {"css": "#e", "attr": "data-n"},
    "between": {"between": ["Volts</b> ", "<"]},
    "bare": {"label": "Volts"},
    "piece": {"css": "span", "split": ";", "part": -1},
    "cell": {"label": "B"},
    "column": {"column": "Bytes", "all": True},
    "last": {"css": "td", "index": -1},
    "table": {"table": "Port"},
    "each": {"each": "tr", "fields": {"first": ":first-child"}},
    "select": {"input": "s"},
    "radio": {"input": "r"},
    "form": {"form": "form"},
    "any": {"any": ["option[selected]", "#e"]},
}


def test_a_cut_anywhere_gives_the_right_value_or_an_error(runtime):
    [[(right, kinds)]] = runtime.call("page_end_probe.replies", [PAGE], FIELDS, headers=UNSIZED)
    assert kinds == {}
    results = runtime.call("page_end_probe.cuts", PAGE, FIELDS, 1)
    for end, (values, kinds) in enumerate(results):
        wrong = {name: it for name, it in values.items() if it != right[name] and name not in kinds}
        assert wrong == {}, PAGE[:end]


@pytest.mark.slow
def test_whole_pages_read_the_same_with_no_length(micropython, shared):
    for case in shared_cases.load("pages"):
        arguments = "page_end_probe.replies", [case["body"]], case["fields"]
        sized, unsized = (
            micropython.call(*arguments, headers={"sized": it}, **case.get("options", {}))
            for it in (True, False)
        )
        assert unsized == sized, case["name"]


@pytest.mark.slow
def test_a_saved_page_cut_in_a_value_gives_the_right_one_or_an_error(micropython, shared):
    random = Random(1)
    cut_values = 0
    for case in shared_cases.load("pages") + shared_cases.load("replies"):
        body, right = case["body"], case["expect"]
        if not case["name"].endswith((".html", ".xml")):
            continue
        ends = [random.randrange(len(body)) for _ in range(4)]
        ends += [body.find(str(it).encode()) + 1 for it in right.values()]
        prefixes = [body[:end] for end in ends]
        results = micropython.call(
            "page_end_probe.replies",
            prefixes,
            case["fields"],
            headers=UNSIZED,
            **case.get("options", {}),
        )
        for end, [(values, kinds)] in zip(ends, results, strict=True):
            cut_values += "cut" in kinds.values()
            wrong = [name for name in right if values[name] != right[name] and name not in kinds]
            assert wrong == [], (case["name"], end)
    assert cut_values > 50


def test_close_can_be_told_that_a_reply_had_no_length(runtime):
    pages = [b"<h1>x</h1><p>12", b"<h1>x</h1><p>12</p>"]
    results = runtime.call("page_end_probe.fed_in_turn", pages, {"v": "p"}, sized=False)
    assert results == [{"v": None}, {"v": "12"}]


@pytest.mark.parametrize("first_is_read", [False, True])
def test_feeding_after_the_end_starts_a_new_page(runtime, first_is_read):
    pages = [b"<p>1</p>", b"<p>2", b"", b"<p>3</p>", b"<i>"]
    results = runtime.call("page_end_probe.fed_in_turn", pages, {"v": "p"}, first_is_read)
    assert [it["v"] for it in results] == ["1", "2", None, "3", None]
