"""What an Extractor takes of MicroPython's heap and stack while it reads."""

import pytest
from every_locator import FIELDS, PAGE, VALUES
from runtimes import Raised

START = b"<!doctype html><html><head><meta charset=utf-8></head><body>"
UNWANTED = b"""<div class="wide box" id=main data-x='1 &amp; 2'><h2>Up Times</h2><!-- note -->
<p>Text &lt; &nbsp;&#176;&deg; \xc2\xb0\r\n<b>Up</b> <i>Tim</i><br>
<a href="/a?b=1&copy=2">a</a></span>
<ul><li>SN<li>SNRs</ul><img src=x.png alt=""><x-gauge @click=go></x-gauge><font><p>a</font></p>
<table><tr><th colspan=2>Up Tim<tr><td rowspan=2>1<td><font>2<tr><td>3</table>
<input name=ssi value=1><select name=s><option selected>a</select><textarea name=t>a</textarea>
<style>p { top: 0 }</style><svg><path d="M0 0"/><![CDATA[a]]></svg><pre> a </pre>
<script>var watt = "a", b = [1, /c/]; if (a < b) f({ watts2: 1 }) // watts = 1
</script></div>"""
END = b"""<p class=m id=model>5</p><h2>LAN</h2><b>Up Time</b> 5<br><input name=ssid value=5>
<table><tr><td><td>SNR<tr><td>3<td>5</table><script>watts = 5</script>[[5]]
<form id=f><input name=v value=5></form><dl><dt>5</dl>"""
MAIN_JOB = {
    "model": "#model",
    "uptime": {"label": "Up Time"},
    "snr": {"column": "SNR", "row": "3"},
    "ssid": {"input": "ssid"},
    "watts": {"js": "watts"},
}
WAITING = {
    **{name: (field, "5") for name, field in MAIN_JOB.items()},
    "path": ("body > div ~ p.m:nth-child(n+2):not([title])", "5"),
    "of type": ("dl:first-of-type > dt:last-child", "5"),
    "attribute": ({"css": "input[name^=ssid]", "attr": "value"}, "5"),
    "within": ({"css": "dt, li, b", "within": "dl"}, "5"),
    "section": ({"css": "dt, li", "section": "LAN"}, "5"),
    "after": ({"css": "dt, li", "after": "LAN"}, "5"),
    "between": ({"between": ["[[", "]]"]}, "5"),
    "table": ({"table": "SNR"}, [{"": "3", "SNR": "5"}]),
    "columns": ({"table": "SNR", "fields": {"v": {"column": "SNR"}}}, [{"v": "5"}]),
    "form": ({"form": "#f"}, {"v": "5"}),
    "each": ({"each": "dl", "fields": {"v": "dt, b"}}, [{"v": "5"}]),
    "any": ({"any": [{"label": "Außen"}, "dt"]}, "5"),
}


@pytest.mark.parametrize("size", [7, 256])
@pytest.mark.parametrize("name", WAITING)
def test_markup_that_no_field_wants_allocates_nothing(micropython, name, size):
    field, expected = WAITING[name]
    result = micropython.call(
        "allocation_probe.locked", {"x": field}, START, UNWANTED * 3, END, size
    )
    assert result == {"x": expected}


@pytest.mark.parametrize("charset", [b"utf-8", b"latin1", b"gb2312"])
@pytest.mark.parametrize("name", WAITING)
def test_nor_does_a_new_extractors_first_chunk(micropython, name, charset):
    field, expected = WAITING[name]
    start = b"<meta charset=%s><script>s = '\xb0\\'</script><div>&apos;&mdash;</div>" % charset
    if charset != b"gb2312":
        start = start.replace(b"\\", b"")
    result = micropython.call("allocation_probe.locked", {"x": field}, b"", start, END, 256)
    assert result == {"x": expected}


def test_nor_does_the_start_of_a_page(micropython):
    result = micropython.call("allocation_probe.locked", MAIN_JOB, b" ", START, END, 256)
    assert result == dict.fromkeys(MAIN_JOB, "5")


def test_nor_does_markup_that_only_a_settled_field_wanted(micropython):
    fields = {**MAIN_JOB, "li": "li", "up": {"label": "Up"}, "first": {"js": "watt"}}
    result = micropython.call("allocation_probe.locked", fields, UNWANTED, UNWANTED, END, 256)
    assert isinstance(result, dict), result


def test_the_lock_does_stop_what_allocates(micropython):
    assert isinstance(
        micropython.call("allocation_probe.locked", {"x": "li"}, START, UNWANTED, END, 256), bytes
    )


def test_ten_megabytes_take_no_more_than_ten_kilobytes(compiled):
    sizes = (10_000, 10_000_000)
    heap = "128K" if compiled.name == "arm" else "160K"  # a 64-bit object is twice as large
    with compiled.fresh("-X", "heapsize=" + heap) as small:
        short, long = small.call(
            "allocation_probe.allocated", MAIN_JOB, START, UNWANTED, END, sizes
        )
    assert short[0] == long[0] == dict.fromkeys(MAIN_JOB, "5")
    assert long[1] <= short[1] < 10_000


PAIR = {"a": {"part": 0}, "b": {"part": 1, "type": "int"}}
HEADING = b"<table><tr><th>A<th>B"
ROW = b"<tr><td rowspan=1>a<td><b>L</b> 12"


@pytest.mark.parametrize(
    ("field", "start", "row", "end"),
    [
        ({"table": "B"}, HEADING, ROW, b""),
        ({"table": "B", "key": "a", "fields": {"a": {"column": "A"}}}, HEADING, ROW, b""),
        ({"table": "B", "fields": {"l": {"label": "L"}, "gone": "i"}}, HEADING, ROW, b""),
        ({"each": "tr", "fields": {"last": "td:last-child"}}, HEADING, ROW, b""),
        ({"each": "li", "fields": {"v": {"between": ["[", "]"]}}}, b"<ul>", b"<li>[1]", b""),
        ({"each": "li", "fields": {"v": {"input": "n"}}}, b"<ul>", b"<li><input name=n>", b""),
        ({"css": "p", "split": ",", "stride": 2, "fields": PAIR}, b"<p>", b"abcdefghij,12,", b""),
    ],
)
def test_on_row_takes_constant_memory(micropython, field, start, row, end):
    with micropython.fresh("-X", "heapsize=1M") as process:
        early, late = process.call(
            "allocation_probe.live_at_rows", {"x": field}, start, row, end, (100, 800)
        )
    # A leak of one block a row would be over 10 KB; the collector may hold on to a few strays.
    assert late - early < 2000


def test_no_large_block_is_needed_after_start_up(compiled):
    rows = b"<table><tr><th>N<th>V" + b"<tr><td>1<td>2 days" * 100 + b"</table>"
    page = PAGE + rows + b"<q>" + b"\xe9" * 1024 + b"</q>&angmsdaa;"
    fields = {
        **FIELDS,
        "rows": {"table": "V", "fields": {"v": {"column": "V", "type": "seconds"}}},
        "long": "q",
        "missing": "u",
    }
    with compiled.fresh("-X", "heapsize=1M") as process:
        values = process.call("allocation_probe.in_fragments", fields, page, 4096)
    assert values == {**VALUES, "rows": [{"v": 172800}] * 100, "long": "é" * 1024, "missing": None}


DEEP = {
    "any": [
        {
            "each": "form",
            "fields": {
                "rows": {
                    "table": "H",
                    "fields": {"v": {"column": "H", "offset": 1, "match": r"(\d)", "type": "int"}},
                }
            },
        }
    ]
}


@pytest.mark.parametrize(
    ("fields", "expected"),
    [(FIELDS, VALUES), ({"x": DEEP}, {"x": [{"rows": [{"v": 6}, {"v": 8}]}]})],
)
def test_the_stack_of_an_rp2040_is_enough(compiled, fields, expected):
    """It holds 27 plain calls, and the program needs some of them."""
    with compiled.fresh() as process:
        assert process.call("allocation_probe.with_calls_left", fields, PAGE, 22) == expected
        with pytest.raises(Raised, match="RuntimeError"):
            process.call("allocation_probe.with_calls_left", fields, PAGE, 3)


def test_unloading_frees_the_heap_and_harms_no_extractor(compiled):
    with compiled.fresh() as process:
        values, freed = process.call("heap_probe.unloading", FIELDS, PAGE)
    assert values == [VALUES] * 2 and freed > 20_000


def test_a_kept_extractor_works_with_code_that_is_loaded_again(compiled):
    fields = {"icon": {"label": "L", "attr": "src"}}
    page = b"<table><td>L<td><b><img alt=a><img src=on><img src=x></b>"
    with compiled.fresh() as process:
        assert process.call("heap_probe.read_after_unload", fields, page) == {"icon": "on"}


def test_a_stale_pointer_keeps_little_of_the_code_that_compiles_fields(compiled):
    with compiled.fresh() as process:
        assert process.call("heap_probe.kept_by_a_stale_pointer", FIELDS) < 1024


def test_a_page_that_is_under_way_keeps_its_claim_on_the_buffers(compiled):
    with compiled.fresh() as process:
        assert process.call("heap_probe.feed_across_unload", False) == {"v": "online"}
        with pytest.raises(Raised, match="lost its shared buffers"):
            process.call("heap_probe.feed_across_unload", True)
