"""What the library keeps fits the budgets in boards/, and a Parser adds only what it reports."""

import pytest
from library_heap import budgets, of_fields, of_parser, saved_pages
from runtimes import Raised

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


def tightest(budget):
    return min(budgets(board)[budget] for board in board_names() if budgets(board))


def test_parser_fits_its_budget(arm):
    heap = of_parser(arm.name)
    assert heap.machine_code > 0
    assert heap.total <= tightest("parser_heap"), heap


@pytest.mark.parametrize(
    "case", saved_pages() or [None], ids=lambda case: case.name if case else "absent"
)
def test_library_with_a_saved_pages_fields_fits_its_budget(arm, shared, case):
    heap = of_fields(arm.name, case)
    assert heap.machine_code > 0
    assert heap.total <= tightest("library_heap"), heap


def test_markup_outside_a_parsers_tags_allocates_nothing(compiled):
    assert compiled.call("heap_lock_probe.names_heard", ["h6"], START, UNWANTED * 9, END) == [b"h6"]


def test_nor_does_a_new_parsers_first_chunk(compiled):
    assert compiled.call("heap_lock_probe.names_heard", ["h6"], b"", START, END) == [b"h6"]


def test_the_lock_notices_a_name_being_made(compiled):
    with pytest.raises(Raised, match="MemoryError"):
        compiled.call("heap_lock_probe.names_heard", None, START, UNWANTED, END)
