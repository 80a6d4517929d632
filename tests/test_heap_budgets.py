"""What the library keeps fits the budgets in boards/, and a page's length costs nothing."""

import pytest
from heap_support import budgets, library_heap, parser_heap, shared_cases

from build import board_names

START = b"<!DOCTYPE html><html><head><meta charset=utf-8></head><body>"
UNWANTED = b"""<div class="row wide" id=r1 data-x='a>b'><!-- note -->
<p>Caf\xc3\xa9 &amp; &#176;C&nbsp;
<b><i>misnested</b></i><p>next</span><ul><li>one<li><a href="/?a=1&amp;b=2">two</ul>
<table><form><tr><td><font>Lock<td>1</td><input type=hidden></form></table></form>
<script>if (a < b) c = "</div>";</script><style>p > b { color: red }</style>
<svg><path d="M0 0"/><![CDATA[x]]></svg><select><option>1<option>2</select>
<x-y @z>\r\n</x-y></div>"""
END = b"<h6 id=power>219 W</h6>"
FIELDS = {"power": {"css": "h6#power", "type": "int"}}


def tightest(budget):
    return min(budgets(board)[budget] for board in board_names() if budgets(board))


def test_parser_fits_its_budget(arm):
    heap = parser_heap(arm)
    assert heap.machine_code > 0
    assert heap.total <= tightest("parser_heap"), heap


@pytest.mark.parametrize(
    "case", shared_cases() or [None], ids=lambda case: case.page.name if case else "absent"
)
def test_library_with_a_saved_pages_fields_fits_its_budget(arm, shared, case):
    heap = library_heap(arm, case)
    assert heap.machine_code > 0
    assert heap.total <= tightest("library_heap"), heap


@pytest.mark.parametrize(
    "field",
    ["h6", "#power", "body > h6:nth-child(n+2)", {"css": "h6", "after": "<body>"}],
    ids=str,
)
def test_markup_that_no_field_wants_allocates_nothing(compiled, field):
    values = compiled.call(
        "heap_lock_probe.extractor_under_lock", {"power": field}, START, UNWANTED * 9, END
    )
    assert values == {"power": "219 W"}


def test_markup_outside_a_parsers_tags_allocates_nothing(compiled):
    names = compiled.call("heap_lock_probe.parser_under_lock", ["h6"], START, UNWANTED * 9, END)
    assert names == [b"h6"]


def test_the_lock_notices_a_value_being_made(compiled):
    outcome = compiled.call("heap_lock_probe.extractor_under_lock", FIELDS, START, END, b"")
    assert outcome == "allocated"


def test_10_mb_page_allocates_no_more_than_10_kb_in_a_small_heap(compiled, tmp_path):
    allocated = []
    longest = 500_000 if compiled.name == "arm" else 10_000_000  # emulation is slow
    with compiled.fresh("-X", "heapsize=128K") as small:
        for size in 10_000, longest:
            page = tmp_path / "page.html"
            page.write_bytes(START + UNWANTED * (size // len(UNWANTED)) + END)
            values, used = small.call("heap_lock_probe.allocated_by_reading", FIELDS, str(page))
            assert values == {"power": 219}
            allocated.append(used)
    assert allocated[1] <= allocated[0]
