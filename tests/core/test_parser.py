"""Parser's callbacks, what it shows during one, and its life from page to page."""

import pytest
from runtimes import Raised

PAGE = b"""<!DOCTYPE html><title>A &amp; B</title><!--c--><p id=x><b>21&deg;<br/><p>y</i>
<table><td>1</table><svg><g/></svg><script>a<b</script><form><div>z</form>"""
OUTER = [(kind, name) for kind in ("start", "end") for name in (b"html", b"head", b"body")]


def trace(runtime, page, *properties, size=0, **options):
    return runtime.call("parser_probe.traces", page, [size], properties, **options)[0]


def shown(runtime, page, *properties, **options):
    """(kind, data, *properties) for each callback, less those of html, head and body."""
    heard = trace(runtime, page, *properties, **options)
    return [(kind, data, *rest[1:]) for kind, data, *rest in heard if (kind, data) not in OUTER]


def test_attrs_cannot_be_read_after_the_callback(runtime):
    with pytest.raises(Raised, match="HtmlParseError.*only during on_start"):
        runtime.call("callback_probe.kept_attrs")


def test_a_dict_is_no_limits(runtime):
    with pytest.raises(Raised, match="SpecError.*Limits"):
        runtime.call("callback_probe.with_limits", {"value": 5})


def test_callbacks(runtime):
    assert trace(runtime, b"<!doctype html><P Id=a>b<!--c--><br>") == [
        ("doctype", b"html", None),
        ("start", b"html", []),
        ("start", b"head", []),
        ("end", b"head", None),
        ("start", b"body", []),
        ("start", b"p", [(b"id", b"a")]),
        ("text", b"b", None),
        ("comment", b"c", None),
        ("start", b"br", []),
        ("end", b"br", None),
        ("end", b"p", None),
        ("end", b"body", None),
        ("end", b"html", None),
    ]


@pytest.mark.parametrize("recover", [True, False])
@pytest.mark.parametrize("kind", ["start", "end", "text", "comment", "doctype"])
def test_a_callback_alone_hears_what_it_does_among_all(runtime, kind, recover):
    properties = "depth", "start", "end", "implied"
    among_all = trace(runtime, PAGE, *properties, recover=recover)
    alone = trace(runtime, PAGE, *properties, recover=recover, listen=[kind])
    assert alone and alone == [event for event in among_all if event[0] == kind]


@pytest.mark.parametrize(
    ("tag", "name", "value", "raw"),
    [
        (b"<a HREF='?a=1&amp;b=2'>", b"href", b"?a=1&b=2", b"?a=1&amp;b=2"),
        (b"<a href=x>", b"HREF", b"x", b"x"),
        (b"<a t='\xb0&deg;'>", b"t", b"\xb0\xc2\xb0", b"\xb0&deg;"),
        (b"<a t='a\r\nb' u=c>", b"t", b"a\nb", b"a\r\nb"),
        (b"<a b=1 c=2 b=3>", b"b", b"1", b"1"),
        (b"<a checked>", b"checked", b"", b""),
    ],
)
def test_attribute(runtime, tag, name, value, raw):
    assert runtime.call("callback_probe.asked", tag, name) == (value, raw, True, value)


@pytest.mark.parametrize("page", [b"<a>", b"<a bb=1 ab=2>", b"<i b=1><a>", b"</i b=1><a>"])
def test_absent_attribute(runtime, page):
    assert runtime.call("callback_probe.asked", page, b"b") == (None, None, False, b"-")


def test_attribute_asked_for_by_str_is_refused(runtime):
    with pytest.raises(Raised, match="TypeError.*bytes"):
        runtime.call("callback_probe.asked", b"<a b=1>", "b")


def test_depth_counts_the_element_itself(runtime):
    assert shown(runtime, b"<p>a<b></b></p>c", "depth") == [
        ("start", b"p", 3),
        ("text", b"a", 3),
        ("start", b"b", 4),
        ("end", b"b", 4),
        ("end", b"p", 3),
        ("text", b"c", 2),
    ]


@pytest.mark.parametrize("size", [0, 1, 3])
def test_offsets_are_those_of_the_token(runtime, size):
    tokens = [
        b"<!DOCTYPE html>",
        b"<P a='>'\r\n b>",
        b"x",
        b"<!--" + b"c" * 600 + b"-->",
        b"<?php ?>",
        b"</p >",
        b"<script>",
        b"y",
        b"</SCRIPT\n>",
        b"<br/>",
        b"<!--cut",
    ]
    page = b"\xef\xbb\xbf" + b"</>".join(tokens[:6]) + b"".join(tokens[6:])
    heard = shown(runtime, page, "start", "end", "implied", size=size)
    assert [page[start:end] for _, _, start, end, implied in heard if not implied] == tokens


@pytest.mark.parametrize("size", [0, 1, 3])
@pytest.mark.parametrize("element", [b"p", b"title"])
def test_offsets_of_text_cover_its_source(runtime, element, size):
    start, source = b"<%s>" % element, b"a &lt; b\r\nc&#176; < d" * 30
    page = start + source + b"</%s>" % element
    heard = shown(runtime, page, "start", "end", size=size, listen=["text"])
    spans = sorted({event[2:] for event in heard})
    assert b"".join(page[slice(*span)] for span in spans) == source


def test_an_implied_tag_has_the_offsets_of_its_cause(runtime):
    assert shown(runtime, b"<table><td>a</table><p>", "implied", "start", "end") == [
        ("start", b"table", False, 0, 7),
        ("start", b"tbody", True, 7, 11),
        ("start", b"tr", True, 7, 11),
        ("start", b"td", False, 7, 11),
        ("text", b"a", False, 11, 12),
        ("end", b"td", True, 12, 20),
        ("end", b"tr", True, 12, 20),
        ("end", b"tbody", True, 12, 20),
        ("end", b"table", False, 12, 20),
        ("start", b"p", False, 20, 23),
        ("end", b"p", True, 23, 23),
    ]


def test_outer_elements_are_implied_unless_written(runtime):
    written = b"<html><head></head><body></body></html>"
    assert [event[3] for event in trace(runtime, written, "implied")] == [False] * 6
    assert [event[3] for event in trace(runtime, b"", "implied")] == [True] * 6


def test_self_closing(runtime):
    heard = shown(runtime, b"<br><br/><div/>a</div><svg><g/></svg>", "self_closing")
    assert [event[1:] for event in heard if event[0] == "start"] == [
        (b"br", False),
        (b"br", True),
        (b"div", True),
        (b"svg", False),
        (b"g", True),
    ]
    assert ("text", b"a", False) in heard and ("end", b"div", False) in heard


@pytest.mark.parametrize("size", [0, 1])
def test_a_reference_is_told_from_the_pages_own_bytes(runtime, size):
    heard = shown(runtime, b"\xb0&deg;&#x20AC;&lt;\xc2&nGt;", "reference", size=size)
    decoded = [data.decode("utf-8" if reference else "latin-1") for _, data, reference in heard]
    assert "".join(decoded) == "°°€<Â≫⃒"
    assert [data for _, data, reference in heard if reference][:2] == ["°".encode(), "€".encode()]


@pytest.mark.parametrize(
    "tags", [[b"b", b"td", b"tbody"], ["TD"], [b"x-y", b"br"], b"td", "x-y", [b"x"], []], ids=str
)
@pytest.mark.parametrize("recover", [True, False])
def test_tags_restricts_starts_and_ends(runtime, tags, recover):
    page = PAGE + b"<x-y a=1><x-z></x-z></x-y>"
    names = tags if isinstance(tags, list) else [tags]
    names = [name.lower().encode() if isinstance(name, str) else name for name in names]
    everything = trace(runtime, page, "depth", "start", recover=recover)
    assert trace(runtime, page, "depth", "start", recover=recover, tags=tags) == [
        event for event in everything if event[0] not in ("start", "end") or event[1] in names
    ]


def test_without_recovery_tags_are_as_written(runtime):
    page = b" <td><p>a<br></i><body></p></p><pre>\n"
    assert [(*event[:2], event[3]) for event in trace(runtime, page, "implied", recover=False)] == [
        ("text", b" ", False),
        ("start", b"td", False),
        ("start", b"p", False),
        ("text", b"a", False),
        ("start", b"br", False),
        ("end", b"i", False),
        ("start", b"body", False),
        ("end", b"p", False),
        ("end", b"p", False),
        ("start", b"pre", False),
        ("text", b"\n", False),
    ]


def test_on_stray_hears_the_end_tags_that_close_nothing(runtime):
    page = b"<div><b></b></i></td></X-y></div>"
    assert shown(runtime, page, "start", listen=["stray"]) == [
        ("stray", b"i", 12),
        ("stray", b"td", 16),
        ("stray", b"x-y", 21),
    ]


@pytest.mark.parametrize("page", [b"\xff\xfe<\0p\0>\0", b"\xfe\xff\0<\0p\0>"], ids=["le", "be"])
@pytest.mark.parametrize("size", [0, 1])
def test_utf_16_is_refused(runtime, page, size):
    error, message, *_ = trace(runtime, page, size=size)[-1]
    assert error == "SourceError" and "UTF-16" in message


@pytest.mark.parametrize("recover", [True, False])
@pytest.mark.parametrize("size", [0, 5])
def test_stop_in_any_callback_makes_it_the_last(runtime, size, recover):
    whole, *runs = runtime.call(
        "callback_probe.stopped_at_each_callback", PAGE, size, recover=recover
    )
    assert runs == [whole[:count] for count in range(1, len(whole) + 1)]


def test_stop_spares_a_page_that_is_too_deep_further_on(runtime):
    page, limits = b"<i>" * 9, {"depth": 5}
    whole, *runs = runtime.call("callback_probe.stopped_at_each_callback", page, 0, limits=limits)
    assert whole[-1][0] == "LimitError"
    assert runs[4] == whole[:5]


@pytest.mark.parametrize("size", [0, 5])
def test_reset_after_any_callback_raised(runtime, size):
    clean, outcomes = runtime.call("callback_probe.raised_at_each_callback", PAGE, size)
    assert len(outcomes) == len(clean) > 30
    for raised, feeding_on, next_page in outcomes:
        assert raised == ("_Interrupted", "mine")
        assert feeding_on[0] == "HtmlParseError" and "reset()" in feeding_on[1]
        assert next_page == clean


@pytest.mark.parametrize("call", [("feed", b"<p>"), ("read", b"<p>"), ("reset",), ("close",)])
def test_a_callback_cannot_drive_its_own_parser(runtime, call):
    clean, errors, runs = runtime.call("callback_probe.called_from_each_callback", PAGE, *call)
    assert [error and error[0] for error in errors] == ["HtmlParseError"] * len(clean)
    assert runs == [clean] * len(clean)


def test_reset_forgets_a_page_wherever_it_was_left(runtime):
    page = b"\xef\xbb\xbf<p><form>a<table><td><pre>\nb"
    clean, *runs = runtime.call("callback_probe.after_each_prefix", PAGE + b"<pre>\r", page)
    assert runs == [clean] * (len(PAGE) + 7)


def test_a_tag_is_heard_as_soon_as_it_is_whole(runtime):
    calls = ("feed", b"<b"), ("feed", b">a"), ("feed", b""), ("feed", b"</b>&am"), ("close",)
    assert runtime.call("callback_probe.steps", *calls, recover=False) == [
        [],
        [("start", b"b"), ("text", b"a")],
        [],
        [("end", b"b")],
        [("text", b"&am")],
    ]


def test_a_closed_page_takes_no_more_until_reset(runtime):
    calls = ("feed", b"a"), ("close",), ("close",), ("feed", b"b"), ("reset",), ("feed", b"c")
    heard = runtime.call("callback_probe.steps", *calls, listen=["text"])
    assert heard == [[("text", b"a")], [], [], [], [], [("text", b"c")]]


def test_read_starts_a_page_of_its_own(runtime):
    calls = ("feed", b"<!--"), ("read", b"a"), ("read", b"b")
    heard = runtime.call("callback_probe.steps", *calls, listen=["text"])
    assert heard == [[], [("text", b"a")], [("text", b"b")]]


def test_a_str_is_refused(runtime):
    with pytest.raises(Raised, match="TypeError.*bytes, not str"):
        runtime.call("callback_probe.steps", ("feed", "<p>"))


def test_parsers_share_nothing(runtime):
    other = b"<textarea>&notin;<b></textarea><select><option a='&amp;'>x"
    expected = [trace(runtime, page, size=1) for page in (PAGE, other)]
    assert runtime.call("callback_probe.in_turns", PAGE, other) == expected
