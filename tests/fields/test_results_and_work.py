"""Results are the caller's own, and the work of reading grows no faster than the page."""

import copy
import sys

import pytest
from htmlparse_mp import Extractor, Limits, SpecError


def containers(value):
    if isinstance(value, (list, dict)):
        yield id(value)
        for item in value.values() if isinstance(value, dict) else value:
            yield from containers(item)


def test_results_share_nothing_with_the_fields_or_each_other():
    page = b"<p>a<p>a<table><tr><th>H<th>B<tr><td colspan=2>x<td>y</table>"
    fields = {
        "default": {"css": "u", "default": [[]]},
        "items": {"css": "p", "all": True, "type": "int", "default": {"a": []}},
        "map": {"css": "p", "all": True, "map": {"a": [1, {}]}},
        "records": {"each": "p", "fields": {"v": {"css": "u", "default": []}}},
        "cells": {"table": "H", "map": {"x": []}},
        "keyless": {"table": "H", "key": "none", "default": []},
        "any": {"any": ["u"], "default": []},
    }
    given = copy.deepcopy(fields)
    extractor = Extractor(fields)
    everything = [fields, extractor.read(page), extractor.read(page)]
    found = list(containers(everything))
    assert len(found) == len(set(found))
    assert fields == given and everything[1] == everything[2]


def lines_run(fields, page):
    """How many lines of Python reading the page takes, and its values."""
    extractor = Extractor(fields, limits=Limits(results=1_000_000))
    count = 0

    def trace(frame, event, argument):
        nonlocal count
        count += 1
        return trace

    earlier = sys.gettrace()
    sys.settrace(trace)
    try:
        values = extractor.read(page)
    finally:
        sys.settrace(earlier)
    assert not extractor.errors
    return count, values


def between_fields(n):
    fields = {f"k{at}": {"between": [f"k{at}=", ";"]} for at in range(n)}
    return fields, "".join(f"k{at}=1;" for at in range(n))


JOBS = {
    "negative index": lambda n: ({"x": {"css": "i", "index": -n}}, "<i>1</i>" * 2 * n),
    "negative index of a label": lambda n: (
        {"x": {"label": "L", "index": -n}},
        "<table>" + "<tr><td>L<td>1" * 2 * n,
    ),
    "index behind an open match": lambda n: (
        {"x": {"css": "i:last-child", "index": n}},
        "<i>" + "<b><i>1</i></b>" * n,
    ),
    "forms with ids": lambda n: (
        {"x": {"form": "form", "all": True}},
        "".join(f"<form id=f{at}><input name=a></form>" for at in range(n)),
    ),
    "between fields": between_fields,
}


@pytest.mark.parametrize("job", JOBS)
def test_ten_times_the_size_is_ten_times_the_work(job):
    small, large = (
        lines_run(fields, page.encode())[0] for fields, page in map(JOBS[job], (40, 400))
    )
    assert large < 13 * small


def test_a_form_that_repeats_a_name_keeps_one_list():
    """Copying the list at each control would take no more lines, but ever more bytes."""
    lists = set()

    def trace(frame, event, argument):
        values = frame.f_locals.get("values") if frame.f_code.co_name == "submission" else None
        if values and isinstance(values.get("a"), list):
            kept.append(values["a"])
            lists.add(id(values["a"]))
        return trace if frame.f_code.co_name == "submission" else None

    kept = []
    extractor, earlier = Extractor({"x": {"form": "form"}}), sys.gettrace()
    sys.settrace(trace)
    try:
        values = extractor.read(b"<form>" + b"<input name=a value=1>" * 20)
    finally:
        sys.settrace(earlier)
    assert values == {"x": {"a": ["1"] * 20}} and len(lists) == 1


@pytest.mark.parametrize("key", ["unit", "device_class", "name"])
def test_a_key_of_publish_is_shown_its_place(key):
    with pytest.raises(SpecError, match=f"'{key}' belongs inside `publish`"):
        Extractor({"x": {"css": "p", key: "W"}})
