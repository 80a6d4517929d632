"""The properties of parser_properties.py, on seeded random pages."""

from functools import partial

import pytest
import runtimes
from hypothesis import given, settings
from hypothesis import strategies as st
from parser_properties import MARKUP, SYNTAX, check_any_page, check_tokens, check_tree, small_limits


def pages_of(pieces):
    return st.lists(st.sampled_from(pieces), min_size=3, max_size=30).map(b"".join)


@pytest.fixture(scope="module")
def plain_python():
    with runtimes.start("cpython") as started:
        yield started


@settings(max_examples=250)
@given(
    page=pages_of(SYNTAX) | pages_of(MARKUP) | pages_of(SYNTAX + MARKUP) | st.binary(),
    size=st.integers(0, 9),
    recover=st.booleans(),
    limits=st.none() | st.integers(0, 9999).map(small_limits),
)
def test_any_page(micropython, plain_python, page, size, recover, limits):
    calls = [partial(each.call, "parser_probe.traces") for each in (micropython, plain_python)]
    check_any_page(*calls, page, size, recover=recover, limits=limits)


@settings(max_examples=500)
@given(page=pages_of(SYNTAX) | pages_of(SYNTAX + MARKUP))
def test_tokens_agree_with_html5lib(micropython, page):
    check_tokens(partial(micropython.call, "parser_probe.events"), page.decode())


@settings(max_examples=500)
@given(page=pages_of(MARKUP))
def test_nesting_agrees_with_html5lib(micropython, page):
    check_tree(partial(micropython.call, "parser_probe.events"), page.decode())
